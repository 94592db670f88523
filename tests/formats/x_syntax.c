/* How .x files are written: the four encodings, loose syntax, numbers, errors and limits. */
#include <fenv.h>
#include <stdio.h>
#include <zlib.h>

#include "formats/number.h"
#include "support.h"

static void add_name(bytes *to, uint32_t token, const char *name) {
    add_number(to, token, 2);
    add_number(to, (uint32_t)strlen(name), 4);
    add_text(to, "%s", name);
}

static void open_object(bytes *to, const char *type, const char *name) {
    add_name(to, 1, type);
    if (name)
        add_name(to, 1, name);
    add_number(to, 10, 2);
}

static void add_list(bytes *to, size_t float_size, const double *values, size_t count) {
    add_number(to, float_size ? 7 : 6, 2);
    add_number(to, (uint32_t)count, 4);
    for (size_t i = 0; i < count; i++)
        if (float_size == 8)
            ADD(to, double, values[i]);
        else if (float_size == 4)
            ADD(to, float, (float)values[i]);
        else
            ADD(to, uint32_t, (uint32_t)values[i]);
}

/* A float size of 0 gives integers. */
#define LIST(to, float_size, ...) \
    add_list(to, float_size, (const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__})))

static const char sample_text[] =
    "template Vector { <3d82ab5e-62da-11cf-ab39-0020af71e433> FLOAT x; array DWORD rest[n]; [...] }\n"
    "Frame Root {" X_TRANSFORM(1, 1, 1, 0.25, 0, 0) "Material Paint {1;0.5;0;1;; 8; 0;0;0;; 0;0;0;; TextureFilename "
                                                    "{\"t.png\";}}" X_MESH("MeshMaterialList {1; 1; 0;; {Paint}}") "}";

static bytes sample_binary(size_t float_size) {
    bytes body = {0};
    add_number(&body, 31, 2);
    add_name(&body, 1, "Vector");
    ADD(&body, uint16_t, 10, /* a GUID */ 5, 10, 10, 10, 10, 10, 10, 10, 10, 42);
    add_name(&body, 1, "x");
    ADD(&body, uint16_t, 20, 14, 18, 18, 18, 15, 11);
    open_object(&body, "Frame", "Root");
    open_object(&body, "FrameTransformMatrix", NULL);
    LIST(&body, float_size, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0.25, 0, 0, 1);
    add_number(&body, 11, 2);
    open_object(&body, "Material", "Paint");
    LIST(&body, float_size, 1, 0.5, 0, 1, 8, 0, 0, 0, 0, 0, 0);
    open_object(&body, "TextureFilename", NULL);
    add_name(&body, 2, "t.png");
    ADD(&body, uint16_t, 20, 11, 11);
    open_object(&body, "Mesh", NULL);
    ADD(&body, uint16_t, 3, 3, 0);
    LIST(&body, float_size, 0, 0, 0, 0);
    LIST(&body, float_size, 1, 0, 1, 0, 0);
    LIST(&body, 0, 1, 3, 0, 1, 2);
    open_object(&body, "MeshMaterialList", NULL);
    LIST(&body, 0, 1, 1, 0);
    add_number(&body, 10, 2);
    add_name(&body, 1, "Paint");
    ADD(&body, uint16_t, 11, 11, 11, 11);
    return body;
}

/* Small blocks, so that each leans on the history of those before it. */
static void add_compressed(bytes *to, const bytes *body) {
    enum { BLOCK = 100 };
    add_number(to, (uint32_t)body->size + 16, 4);
    for (size_t done = 0; done < body->size; done += BLOCK) {
        uint8_t deflated[2 * BLOCK];
        z_stream stream = {body->data + done, (uInt)MIN(BLOCK, body->size - done), 0, deflated, sizeof deflated};
        assert_int_equal(deflateInit2(&stream, 9, Z_DEFLATED, -15, 8, Z_DEFAULT_STRATEGY), Z_OK);
        deflateSetDictionary(&stream, body->data, (uInt)done);
        add_number(to, stream.avail_in, 2);
        assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
        add_number(to, (uint32_t)(sizeof deflated - stream.avail_out) + 2, 2);
        add_text(to, "CK");
        add_bytes(to, deflated, sizeof deflated - stream.avail_out);
        deflateEnd(&stream);
    }
}

static const char *const encodings[] = {"txt 0032", "txt 0064", "bin 0032", "bin 0064",
                                        "tzip0032", "bzip0032", "bzip0064"};

static bytes sample(const char *encoding) {
    bytes file = {0}, body = encoding[0] == 'b' ? sample_binary(encoding[6] == '6' ? 8 : 4) : (bytes){0};
    if (!body.size)
        add_text(&body, "\n%s", sample_text);
    add_text(&file, "xof 0303%s", encoding);
    if (encoding[1] == 'z')
        add_compressed(&file, &body);
    else
        add_bytes(&file, body.data, body.size);
    free(body.data);
    return file;
}

TEST(every_encoding_gives_the_same_model) {
    put_white_png("t.png");
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        bytes file = sample(encodings[i]);
        put_file("Any Name.X", file.data, file.size);
        scrim_model *model = load_model("Any Name.X", NULL);
        assert_floats(model->geometry.positions[0], 0.25f, 0, 0, 0.25f, 1, 0, 1.25f, 0, 0);
        assert_floats(model->geometry.subsets[0].material.diffuse, 1, 0.5f, 0, 1);
        assert_string_equal(model->materials[0].texture->path, "t.png");
        assert_string_equal(model->frames[0].name, "Root");
        scrim_model_destroy(model);
        free(file.data);
    }
}

TEST(a_file_cut_anywhere_is_refused_in_one_line) {
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        bytes file = sample(encodings[i]);
        for (size_t size = 0; size < file.size; size++) {
            scrim_error error;
            assert_null(scrim_model_decode(file.data, size, "cut.x", NULL, &error));
            assert_int_equal(error.code, SCRIM_ERROR_BAD_FILE);
            assert_contains(error.message, size > 130 ? "the file is cut short" : "cut.x:");
            assert_null(strchr(error.message, '\n'));
        }
        free(file.data);
    }
}

TEST(a_damaged_file_loads_within_its_arrays_or_is_refused) {
    test_random random = {7};
    for (size_t round = 0; round < 2000; round++) {
        bytes file = sample(encodings[round % COUNT_OF(encodings)]);
        for (uint32_t changes = 1 + test_random_below(&random, 3); changes; changes--)
            file.data[test_random_below(&random, (uint32_t)file.size)] =
                (uint8_t)(round % 2 ? test_random_bits(&random)
                                    : (uint32_t) "{}\"09-;#"[test_random_below(&random, 9)]);
        check_damaged(file.data, file.size, "damaged.x");
        free(file.data);
    }
}

TEST(loose_syntax_gives_the_clean_result) {
    const char *const texts[] = {
        "\xef\xbb\xbf" X_HEADER X_MESH(""),
        "xof 0302txt 0064\r\n// \x83\x7b\xe9 {\r\nMesh {\r\n3; # }\r\n0;0;0;,0;1;0;,1;0;0;;1;3;0,1,2;;}\r\n\x1a",
        X_HEADER "Header {1;0;1;} mesh 1st Object #2 {3 0 0 0  0 1.0f 0  +1. 0 0e0 1 3 0 1 2}}",
        X_HEADER
        "Frame Box-01.a{Mesh\n{<01234567-89ab-cdef-0123-456789abcdef> 3;;,0,0,0;;0,1,0;;1,0,0;;;1.0;3;0;1;2;;,}};",
        X_HEADER "Unknown thing {\"}\"; Nested {1;}}" X_MESH(
            "MeshNormals {0;; 0;;} MeshTextureCoords {} MeshMaterialList {0; 0;;} Extra {2;}"),
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        put_text("model.x", texts[i]);
        scrim_model *model = load_model("model.x", NULL);
        assert_int_equal(model->triangle_count, 1);
        assert_floats(model->geometry.positions[0], 0, 0, 0, 0, 1, 0, 1, 0, 0);
        scrim_model_destroy(model);
    }
}

TEST(numbers_agree_with_the_c_library) {
    test_random random = {3};
    for (int i = 0; i < 20000; i++) {
        char text[400];
        const float value = bits_float(test_random_bits(&random) & 0xff7fffff);
        if (i % 2)
            snprintf(text, sizeof text, "%.*e", i % 25, value);
        else
            snprintf(text, sizeof text, "%.*f", i % 31, i % 4 ? value : test_random_between(&random, -900, 900));
        double parsed;
        assert_ptr_equal(number_parse(text, &parsed), text + strlen(text));
        assert_int_equal(float_bits((float)parsed), float_bits((float)strtod(text, NULL)));
    }
    double parsed;
    assert_null(number_parse("information", &parsed));
    assert_null(number_parse("-.", &parsed));
}

TEST(the_rounding_mode_neither_matters_nor_changes) {
    fesetround(FE_DOWNWARD);
    scrim_model *model = load_x("Mesh {1; 0.1;0;0;; 0;;}", NULL);
    assert_int_equal(fegetround(), FE_DOWNWARD);
    fesetround(FE_TONEAREST);
    assert_int_equal(float_bits(model->geometry.positions[0].x), 0x3dcccccd);
    scrim_model_destroy(model);
}

TEST(errors_name_the_place_and_the_cause) {
    static const char *const rows[][2] = {
        {"Mesh {3; 0;0;0;, 0;1;0;, 1;0;0;;\n1; 3;0,1,7;;}",
         "model.x:3:11: face 0 has the vertex index 7, which is out of range: the mesh has 3 vertices"},
        {"Mesh {1; 0;zero;0;; 0;;}", "model.x:2:12: expected a number in Mesh, but found a name"},
        {"Mesh {4000000000; 0;0;0;;}",
         "model.x:2:17: the file is cut short: the rest of it cannot hold 4000000000 vertices"},
        {"Frame A { Mesh {" X_TRIANGLE "}", "model.x:3:2: the file is cut short inside Frame"},
        {"Frame A { Frame B { {B} } }", "model.x: the frame \"B\" contains itself"},
        {"Frame A {}", "model.x: the file holds no mesh"},
        {"Frame\xc2\xa0Z {}", "model.x:2:10: a no-break space stands by this object's type; use a plain space"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const scrim_error error = refusal_of_x(rows[i][0]);
        assert_string_equal(error.message, rows[i][1]);
    }
    static const char *const files[][3] = {
        {"a.x", "\xff\xfex", "marked as UTF-16"},
        {"a.x", "module Lexer where", "not a .x file"},
        {"a.x", "xof 0303cmp 0032", "encodings"},
        {"a.x", "", "empty"},
        {"a.glb", "version https://git-lfs.example/spec/v1", "Git LFS"},
        {"a.blend", "BLENDER", "not a kind of model"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        put_text(files[i][0], files[i][1]);
        const scrim_error error = refusal_of(files[i][0]);
        assert_contains(error.message, files[i][2]);
    }
    assert_int_equal(refusal_of("absent.x").code, SCRIM_ERROR_NOT_FOUND);
}

static void assert_past_limit(bytes *file, const char *limit) {
    scrim_error error;
    assert_null(scrim_model_decode(file->data, file->size, "big.x", NULL, &error));
    assert_contains(error.message, limit);
    assert_int_equal(error.code, SCRIM_ERROR_LIMIT);
    file->size = strlen(X_HEADER);
}

TEST(limits_are_named) {
    bytes file = {0};
    add_text(&file, X_HEADER);
    for (int i = 0; i < 5000; i++)
        add_text(&file, "Frame {");
    assert_past_limit(&file, "nested past the limit of 1000");

    for (int i = 0; i < 2000; i++)
        add_text(&file, "Frame F%d { {F%d} }", i + 1, i);
    assert_past_limit(&file, "limit of 1000 levels");

    add_text(&file, "Mesh F0 {" X_TRIANGLE "}");
    for (int i = 0; i < 40; i++)
        add_text(&file, "Frame F%d { {F%d} {F%d} }", i + 1, i, i);
    assert_past_limit(&file, "limit of 1048576 frames");

    add_text(&file, "Mesh F0 {1000;");
    for (int i = 0; i < 1000; i++)
        add_text(&file, "0;0;0;,");
    add_text(&file, "1; 3;0,1,2;;}");
    for (int i = 0; i < 17; i++)
        add_text(&file, "Frame F%d { {F%d} {F%d} }", i + 1, i, i);
    assert_past_limit(&file, "limit of 67108864 vertices");

    add_text(&file, "Frame %02000d {}", 0);
    assert_past_limit(&file, "limit of 1024 bytes");

    for (int i = 0; i < 4097; i++)
        add_text(&file, X_TEXTURED("%d.png"), i);
    assert_past_limit(&file, "limit of 4096 textures");

    file.size = 0;
    add_text(&file, "xof 0303bzip0032\xff\xff\xff\x7f");
    for (int i = 0; i < 17000; i++)
        add_text(&file, "\xff\xff%c%cCK%64s", 66, 0, "");
    assert_past_limit(&file, "inflates past the limit of 1024 MiB");
    free(file.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(every_encoding_gives_the_same_model),
        IN_FOLDER(a_file_cut_anywhere_is_refused_in_one_line),
        IN_FOLDER(a_damaged_file_loads_within_its_arrays_or_is_refused),
        IN_FOLDER(loose_syntax_gives_the_clean_result),
        IN_FOLDER(numbers_agree_with_the_c_library),
        IN_FOLDER(the_rounding_mode_neither_matters_nor_changes),
        IN_FOLDER(errors_name_the_place_and_the_cause),
        IN_FOLDER(limits_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
