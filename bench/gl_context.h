/* OpenGL 4.5 with no display, for the benchmark's peer and for the tests that compare with it. */
#ifndef SCRIM_BENCH_GL_CONTEXT_H
#define SCRIM_BENCH_GL_CONTEXT_H

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <stdbool.h>

/* Makes a context on the first EGL device current, with depth from 0 to 1. Returns NULL, or else what went wrong. */
const char *gl_context_open(void);
void gl_context_close(void);

/* Links the vertex, geometry and fragment shaders that `source` holds under `#ifdef` of these names, which may be NULL.
 * Ends the process with the compiler's log on failure. */
GLuint gl_build_program(const char *source, const char *const names[3]);

#endif
