/* What the tests of file formats share: a scratch folder as the working folder, and short ways to make and load files.
 */
#ifndef SCRIM_TESTS_FORMATS_SUPPORT_H
#define SCRIM_TESTS_FORMATS_SUPPORT_H

#include <scrim/model.h>

#include "base/util.h"
#include "test.h"

/* Each test runs in an empty folder of its own. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);
#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_scratch_folder, leave_scratch_folder)

/* These make the folders on the way. */
void put_file(const char *path, const void *data, size_t size);
void put_text(const char *path, const char *text);
/* One row of texels, each 0xaabbggrr. */
void put_png(const char *path, const uint32_t *texels, uint32_t count);
void put_white_png(const char *path);

typedef struct bytes {
    uint8_t *data;
    size_t size, room;
} bytes;

void add_bytes(bytes *to, const void *data, size_t size);
/* Little-endian, of one to four bytes. */
void add_number(bytes *to, uint32_t value, size_t size);
PRINTF_LIKE(2) void add_text(bytes *to, const char *format, ...);
#define ADD(to, type, ...) add_bytes(to, (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}))

typedef struct warning_log {
    char text[4096];
    int count;
} warning_log;

scrim_warnings log_warnings(warning_log *log);

/* Loads a file that must load. Without a log, it must give no warning. */
scrim_model *load_model(const char *path, warning_log *log);
/* The same for a text .x file with this body, saved as model.x. */
scrim_model *load_x(const char *body, warning_log *log);
/* The error of a file that must not load. */
scrim_error refusal_of(const char *path);
scrim_error refusal_of_x(const char *body);

/* The bytes must give a model whose indices are in range, or be refused as a bad file. */
void check_damaged(const void *data, size_t size, const char *path);

#define X_HEADER "xof 0303txt 0032\n"
/* (0,0,0), (0,1,0), (1,0,0): clockwise for a viewer who looks along +z. */
#define X_TRIANGLE "3; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0,1,2;;\n"
#define X_MESH(children) "Mesh {" X_TRIANGLE children "}\n"
#define X_MATERIAL(name, diffuse, children) "Material " name " {" diffuse ";; 8; 0;0;0;; 0;0;0;;" children "}\n"
#define X_PAINTED(diffuse, children) X_MESH("MeshMaterialList {1; 1; 0;;" X_MATERIAL("", diffuse, children) "}")
#define X_TEXTURED(name) X_PAINTED("1;1;1;1", "TextureFilename {\"" name "\";}")
#define X_MATRIX(sx, sy, sz, x, y, z) #sx ",0,0,0, 0," #sy ",0,0, 0,0," #sz ",0," #x "," #y "," #z ",1;;"
#define X_TRANSFORM(...) "FrameTransformMatrix {" X_MATRIX(__VA_ARGS__) "}\n"

void check_floats(const void *actual, const float *expected, size_t count, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

/* Compares a struct of floats, such as a scrim_vec3, with the values given. */
#define assert_floats(actual, ...) \
    check_floats(&(actual), (const float[]){__VA_ARGS__}, COUNT_OF(((const float[]){__VA_ARGS__})), __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

/* The vertex at a corner of the index list. */
#define CORNER(model, array, corner) ((model)->geometry.array[(model)->geometry.indices[corner]])

/* The unit normal that a triangle's winding gives its front. */
scrim_vec3 front_of(const scrim_model *model, uint32_t triangle);

#endif
