#include "gl_context.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "common.h"

const char *gl_context_open(void) {
    const PFNEGLQUERYDEVICESEXTPROC query_devices = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT device;
    EGLint count = 0;
    if (!query_devices || !query_devices(1, &device, &count) || !count)
        return "there is no EGL device";
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        return "EGL does not offer OpenGL";
    static const EGLint VERSION[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, VERSION);
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        return "the EGL device does not offer OpenGL 4.5";
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    return NULL;
}

void gl_context_close(void) {
    EGLDisplay display = eglGetCurrentDisplay();
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);
}

GLuint gl_build_program(const char *source, const char *const names[3]) {
    static const GLenum STAGES[] = {GL_VERTEX_SHADER, GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER};
    const GLuint program = glCreateProgram();
    char log[2048];
    GLint succeeded;
    for (size_t stage = 0; stage < COUNT_OF(STAGES); stage++) {
        if (!names[stage])
            continue;
        const char *const parts[] = {"#version 450 core\n#define ", names[stage], "\n#line 1\n", source};
        const GLuint shader = glCreateShader(STAGES[stage]);
        glShaderSource(shader, COUNT_OF(parts), parts, NULL);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &succeeded);
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        if (!succeeded)
            errx(EXIT_FAILURE, "%s: %s", names[stage], log);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &succeeded);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!succeeded)
        errx(EXIT_FAILURE, "%s: %s", names[0], log);
    return program;
}
