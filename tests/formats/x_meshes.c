/* What .x files mean: the kinds of file that people really have. */
#include <math.h>

#include "support.h"

#define QUAD "4; 0;0;0;, 0;1;0;, 1;1;0;, 1;0;0;;"
#define TWO_FACES QUAD "2; 3;0,1,2;, 3;0,2,3;;"
#define RED_AND_GREEN X_MATERIAL("Red", "1;0;0;1", "") X_MATERIAL("Green", "0;1;0;1", "")

TEST(a_plain_mesh) {
    scrim_model *model = load_x(X_MESH("MeshTextureCoords {3; 0;1;, 0;0;, 1;1;;}"), NULL);
    assert_string_equal(model->format, "x");
    assert_int_equal(model->triangle_count, 1);
    assert_floats(model->bounds, 0, 0, 0, 1, 1, 0);
    assert_floats(CORNER(model, texcoords[0], 2), 1, 1);
    assert_floats(model->geometry.subsets[0].material.diffuse, 0.5f, 0.5f, 0.5f, 1);
    assert_int_equal(model->geometry.subsets[0].phase, SCRIM_PHASE_OPAQUE);
    scrim_model_destroy(model);
}

TEST(polygons_become_fans_and_unused_vertices_do_not_count) {
    scrim_model *model =
        load_x("Mesh {6; 0;0;0;, 0;1;0;, 1;2;0;, 2;1;0;, 2;0;0;, 9;9;9;; 3; 5;0,1,2,3,4;, 2;0,5;, 3;1,1,1;;}", NULL);
    assert_int_equal(model->triangle_count, 4);
    assert_memory_equal(model->geometry.indices, ((const uint32_t[]){0, 1, 2, 0, 2, 3, 0, 3, 4, 1, 1, 1}), 48);
    assert_floats(model->bounds, 0, 0, 0, 2, 2, 0);
    scrim_model_destroy(model);
}

TEST(materials_by_reference_wherever_they_are_declared) {
#define GREEN_MESH X_MESH("MeshMaterialList {1; 1; 0;; { Green }}")
    const char *const bodies[] = {
        RED_AND_GREEN GREEN_MESH, GREEN_MESH RED_AND_GREEN, "Frame {" RED_AND_GREEN GREEN_MESH "}",
        X_MATERIAL("Green", "0;0;1;1", "") RED_AND_GREEN GREEN_MESH X_MATERIAL("Green", "0;0;1;1", "")};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        scrim_model *model = load_x(bodies[i], NULL);
        assert_string_equal(model->materials[0].name, "Green");
        assert_floats(model->geometry.subsets[0].material, 0, 1, 0, 1, /* ambient */ 0, 1, 0, 1);
        scrim_model_destroy(model);
    }
    warning_log log;
    scrim_model_destroy(load_x(GREEN_MESH, &log));
    assert_string_equal(log.text, "model.x: the material \"Green\" is not in the file\n");
}

TEST(faces_are_grouped_by_material_and_a_short_list_repeats) {
    scrim_model *model =
        load_x("Mesh {" QUAD "3; 3;0,1,2;, 3;0,2,3;, 3;1,2,3;; MeshMaterialList {3; 2; 1,0;;" RED_AND_GREEN X_MATERIAL(
                   "Spare", "0;0;0;1", "") "}}",
               NULL);
    assert_int_equal(model->geometry.subset_count, 2);
    assert_string_equal(model->materials[0].name, "Red");
    assert_int_equal(model->geometry.subsets[1].first, 6);
    assert_memory_equal(model->geometry.indices, ((const uint32_t[]){0, 2, 3, 1, 2, 3, 0, 1, 2}), 36);
    scrim_model_destroy(model);

    warning_log log;
    model = load_x(X_MESH("MeshMaterialList {2; 1; 7;;" RED_AND_GREEN "}"), &log);
    assert_contains(log.text, "a material past the 2");
    assert_int_equal(model->triangle_count, 1);
    scrim_model_destroy(model);
}

TEST(a_mesh_by_reference_is_drawn_only_in_its_frames) {
#define NAMED "Mesh Tri {" X_TRIANGLE "}"
#define PLACES                                                                    \
    "Frame Tri {" X_TRANSFORM(1, 1, 1, 5, 0, 0) "{ Tri }} Frame B {" X_TRANSFORM( \
        1, 1, 1, 9, 0, 0) "{Tri <01234567-89ab-cdef-0123-456789abcdef>}}"
    const char *const bodies[] = {NAMED PLACES, PLACES NAMED};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        scrim_model *model = load_x(bodies[i], NULL);
        assert_int_equal(model->triangle_count, 2);
        assert_floats(model->bounds, 5, 0, 0, 10, 1, 0);
        scrim_model_destroy(model);
    }
}

TEST(an_inner_frame_applies_first) {
    scrim_model *model = load_x(
        "Frame A {" X_TRANSFORM(2, 2, 2, 0, 0, 0) "Frame B {" X_MESH("") X_TRANSFORM(1, 1, 1, 5, 0, 0) "}}", NULL);
    assert_floats(model->bounds, 10, 0, 0, 12, 2, 0);
    assert_int_equal(model->frame_count, 2);
    assert_string_equal(model->frames[1].name, "B");
    assert_int_equal(model->frames[1].parent, 0);
    assert_floats(model->frames[1].world.m[3], 10, 0, 0, 1);
    scrim_model_destroy(model);
}

TEST(normals_follow_the_inverse_transpose) {
    scrim_model *model =
        load_x("Frame {" X_TRANSFORM(4, 3, 1, 7, 7, 7) X_MESH("MeshNormals {1; 1;1;0;; 1; 3;0,0,0;;}") "}", NULL);
    assert_floats(CORNER(model, normals, 0), 0.6f, 0.8f, 0);
    scrim_model_destroy(model);
}

TEST(a_mirroring_frame_keeps_faces_outward) {
#define MIRRORED(mesh) "Frame {" X_TRANSFORM(-1, 1, 1, 0, 0, 0) mesh "}"
#define FACING_US "MeshNormals {1; 0;0;-1;; 1; 3;0,0,0;;}"
    const char *const bodies[] = {
        MIRRORED(X_MESH("")),
        MIRRORED(X_MESH(FACING_US)),
        /* wound backwards by an exporter that counts on the mirror, as the normals or the volume show */
        MIRRORED("Mesh {3; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0,2,1;;" FACING_US "}"),
        MIRRORED("Mesh {4; 0;0;0;, 0;1;0;, 1;0;0;, 0;0;1;; 4; 3;0,2,1;, 3;0,1,3;, 3;0,3,2;, 3;1,2,3;;}"),
    };
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        scrim_model *model = load_x(bodies[i], NULL);
        const scrim_vec3 front = front_of(model, 0);
        assert_floats(front, 0, 0, -1);
        if (model->geometry.normals)
            assert_floats(CORNER(model, normals, 0), 0, 0, -1);
        scrim_model_destroy(model);
    }
}

TEST(vertices_split_only_where_normals_differ) {
    scrim_model *model = load_x("Mesh {" TWO_FACES "MeshNormals {3; 0;0;-1;, 0;0;-1;, 0;2;0;; 2; 3;0,0,0;, 3;1,2,1;;}"
                                "MeshTextureCoords {4; 0;0;, 0;1;, 5;6;, 1;0;;}}",
                                NULL);
    assert_int_equal(model->geometry.vertex_count, 5);
    assert_int_equal(CORNER(model, position_ids, 4), 2);
    assert_floats(CORNER(model, normals, 2), 0, 0, -1);
    assert_floats(CORNER(model, normals, 4), 0, 1, 0);
    assert_floats(CORNER(model, texcoords[0], 4), 5, 6);
    scrim_model_destroy(model);
}

TEST(unusable_normals_are_left_for_the_mesh_to_make) {
    scrim_model *model = load_x(
        "Mesh {" QUAD "1; 4;0,1,2,3;; MeshNormals {3; 0;1;0;, 0;0;0;, 1.#QNAN0;-1.#IND00;nan;; 1; 4;0,1,2,9;;}}", NULL);
    assert_floats(model->geometry.normals[0], 0, 1, 0, /* the other three */ 0, 0, 0, 0, 0, 0, 0, 0, 0);
    scrim_model_destroy(model);
}

TEST(without_normals_vertices_part_at_creases) {
#define FOLD(z) "Mesh {4; 0;0;0;, 0;1;0;, 1;0;0;, " z ";; 2; 3;0,1,2;, 3;0,3,1;;}"
    scrim_model *gentle = load_x(FOLD("-1;0;1"), NULL), *square = load_x(FOLD("0;0;1"), NULL);
    assert_null(gentle->geometry.normals);
    assert_int_equal(gentle->geometry.vertex_count, 4);
    assert_int_equal(square->geometry.vertex_count, 6);
    scrim_model_destroy(gentle);
    scrim_model_destroy(square);
}

TEST(declared_data) {
    scrim_model *model =
        load_x(X_MESH("DeclData {2; 2;0;3;0;, 1;0;5;0;; 15; 0,0,3212836864,0,0, 0,0,3212836864,0,1065353216,"
                      "0,0,3212836864,1065353216,0;}"),
               NULL);
    assert_floats(CORNER(model, normals, 1), 0, 0, -1);
    assert_floats(model->geometry.texcoords[0][0], 0, 0, 0, 1, 1, 0);
    scrim_model_destroy(model);

    /* A DEC3N tangent along +x, a SHORT4N binormal along +y, a D3DCOLOR, and a second set in halves. */
#define PACKED "511, 2147418112,0, 4294901760, 3221240832"
    model = load_x(X_MESH("DeclData {4; 14;0;6;0;, 10;0;7;0;, 4;0;10;0;, 15;0;5;1;; 15;" PACKED "," PACKED "," PACKED
                          ";}" FACING_US "MeshTextureCoords {3; 7;8;, 0;0;, 0;0;;}"),
                   NULL);
    assert_floats(model->geometry.tangents[0], 1, 0, 0, -1);
    assert_floats(model->geometry.colors[0], 1, 0, 0, 1);
    assert_floats(model->geometry.texcoords[0][0], 7, 8);
    assert_floats(model->geometry.texcoords[1][0], 1, -2);
    scrim_model_destroy(model);

    warning_log log;
    scrim_model_destroy(load_x(X_MESH("DeclData {1; 2;0;3;0;; 3; 0,0,0;}"), &log));
    assert_contains(log.text, "DeclData holds 3 words where 9 are needed");
}

TEST(fvf_data_adds_a_color_and_further_sets) {
    scrim_model *model = load_x(X_MESH("MeshTextureCoords {3; 7;8;, 0;0;, 0;0;;}"
                                       "FVFData {322; 9; 4278255360,1065353216,0, 4278255360,0,0, 4278255360,0,0;}"),
                                NULL);
    assert_floats(model->geometry.colors[0], 0, 1, 0, 1);
    assert_floats(model->geometry.texcoords[0][0], 7, 8);
    assert_floats(model->geometry.texcoords[1][0], 1, 0);
    scrim_model_destroy(model);
}

TEST(vertex_colors) {
#define COLORED(rgba) X_MESH("MeshVertexColors {3; 2;" rgba ";;, 1;" rgba ";;, 0;" rgba ";;;}")
    scrim_model *model = load_x(COLORED("1;0;0;0") "Mesh {" TWO_FACES "MeshMaterialList {2; 2; 0,1;;" RED_AND_GREEN
                                                   "}}" COLORED("0;0;1;0.5"),
                                NULL);
    assert_floats(CORNER(model, colors, 0), 1, 0, 0, 1);
    assert_floats(CORNER(model, colors, 3), 1, 1, 1, 1);
    assert_int_equal(model->geometry.subsets[0].diffuse_source, 0);
    assert_int_equal(model->geometry.subsets[1].diffuse_source, SCRIM_SOURCE_MATERIAL);
    assert_int_equal(model->geometry.subsets[0].phase, SCRIM_PHASE_OPAQUE);
    assert_int_equal(model->geometry.subsets[3].phase, SCRIM_PHASE_TRANSLUCENT);
    scrim_model_destroy(model);
    model = load_x(COLORED("1;1;1;1") COLORED("0;0;0;0"), NULL);
    assert_null(model->geometry.colors);
    scrim_model_destroy(model);
}

TEST(alpha_0_throughout_is_unused) {
    scrim_model *model = load_x(X_PAINTED("1;1;1;0", "") X_MESH(""), NULL);
    assert_floats(model->geometry.subsets[0].material.diffuse, 1, 1, 1, 1);
    assert_int_equal(model->geometry.subsets[0].phase, SCRIM_PHASE_OPAQUE);
    scrim_model_destroy(model);
    model = load_x(X_PAINTED("1;1;1;0", "") X_PAINTED("1;1;1;0.5", ""), NULL);
    assert_floats(model->geometry.subsets[0].material.diffuse, 1, 1, 1, 0);
    assert_int_equal(model->geometry.subsets[1].phase, SCRIM_PHASE_TRANSLUCENT);
    scrim_model_destroy(model);
}

TEST(specular_needs_a_power) {
#define SHINY(power) X_MESH("MeshMaterialList {1;1;0;; Material {1;1;1;1;;" power "; .1;.2;.3;; .4;.5;.6;;}}")
    scrim_model *model = load_x(SHINY("0") SHINY("20") SHINY("0.1"), NULL);
    assert_floats(model->geometry.subsets[0].material.specular, 0, 0, 0);
    assert_floats(model->geometry.subsets[2].material.specular, 0, 0, 0);
    assert_floats(model->geometry.subsets[1].material.specular, 0.1f, 0.2f, 0.3f, 1, /* emissive */ 0.4f, 0.5f, 0.6f, 1,
                  20);
    scrim_model_destroy(model);
}

TEST(a_texture_is_found_once_and_decides_the_phase) {
    put_white_png("tex.png");
    put_png("leaf.png", (const uint32_t[]){0, 0xffffffff}, 2);
    put_png("smoke.png", (const uint32_t[]){0x80ffffff}, 1);
    put_png("clear.png", (const uint32_t[]){0x00ffffff}, 1);
    scrim_model *model =
        load_x(X_TEXTURED("C:\\\\Users\\\\me\\\\Tex.PNG") X_TEXTURED("leaf.png") X_TEXTURED("smoke.png")
                   X_TEXTURED("clear.png") X_TEXTURED("tex.bmp") X_TEXTURED("leaf.png") X_TEXTURED(""),
               NULL);
    const scrim_model_material *materials = model->materials;
    assert_string_equal(materials[0].texture->name, "C:\\Users\\me\\Tex.PNG");
    assert_string_equal(materials[0].texture->path, "tex.png");
    assert_int_equal(model->texture_count, 5);
    assert_ptr_equal(materials[4].texture->image, materials[0].texture->image);
    assert_ptr_equal(materials[5].texture, materials[1].texture);
    assert_null(materials[6].texture);
    const scrim_phase phases[] = {SCRIM_PHASE_OPAQUE, SCRIM_PHASE_CUTOUT, SCRIM_PHASE_TRANSLUCENT, SCRIM_PHASE_OPAQUE};
    for (size_t i = 0; i < COUNT_OF(phases); i++)
        assert_int_equal(model->geometry.subsets[i].phase, phases[i]);
    scrim_model_destroy(model);
}

TEST(black_does_not_hide_an_opaque_texture) {
#define BLACK_WITH(name) X_PAINTED("0;0;0;1", "TextureFilename {\"" name "\";}")
    put_white_png("paint.png");
    put_png("shadow.png", (const uint32_t[]){0x80ffffff}, 1);
    scrim_model *model = load_x(BLACK_WITH("paint.png") BLACK_WITH("shadow.png"), NULL);
    assert_floats(model->geometry.subsets[0].material.diffuse, 1, 1, 1, 1);
    assert_floats(model->geometry.subsets[1].material.diffuse, 0, 0, 0, 1);
    scrim_model_destroy(model);
}

TEST(a_color_key_makes_a_cutout) {
    put_png("tree.png", (const uint32_t[]){0xff000000, 0xff00ff00}, 2);
    put_text("model.x", X_HEADER X_TEXTURED("tree.png"));
    scrim_model *model = scrim_model_load("model.x", &(scrim_model_options){.use_color_key = true}, NULL);
    assert_non_null(model);
    assert_int_equal(model->geometry.subsets[0].phase, SCRIM_PHASE_CUTOUT);
    scrim_model_destroy(model);
}

TEST(a_missing_or_bad_texture_is_one_warning) {
    warning_log log;
    put_text("bad.png", "\x89PNG");
    scrim_model *model = load_x(X_TEXTURED("gone.png") X_TEXTURED("gone.png") X_TEXTURED("bad.png"), &log);
    assert_string_equal(log.text, "model.x: the texture \"gone.png\" was not found\n"
                                  "model.x: the texture \"bad.png\" cannot be used: the PNG file is cut short\n");
    assert_null(model->textures[0].path);
    assert_null(model->textures[1].image);
    scrim_model_destroy(model);
}

TEST(sphere_maps) {
    put_white_png("tex.bmp");
    put_white_png("sphere.sph");
    put_white_png("shine.spa");
    scrim_model *model = load_x(X_TEXTURED("tex.bmp*sphere.sph") X_TEXTURED("shine.SPA"), NULL);
    assert_string_equal(model->materials[0].texture->path, "tex.bmp");
    assert_string_equal(model->materials[0].sphere_map->path, "sphere.sph");
    assert_non_null(model->materials[0].sphere_map->image);
    assert_false(model->geometry.subsets[0].sphere_map_adds);
    assert_null(model->materials[1].texture);
    assert_true(model->geometry.subsets[1].sphere_map_adds);
    scrim_model_destroy(model);
}

TEST(a_shift_jis_name_whose_second_byte_is_a_backslash) {
    warning_log log;
    put_white_png("表/ソ.png");
    scrim_model_destroy(load_x(X_TEXTURED("\x95\\\\\x83\\.png"), &log));
    assert_contains(log.text, "--encoding");
    scrim_files *files = scrim_files_create(&(scrim_files_desc){.encoding = "cp932"}, NULL);
    scrim_model *model = scrim_model_load("model.x", &(scrim_model_options){.files = files}, NULL);
    assert_int_equal(scrim_files_read_count(files), 2);
    scrim_files_destroy(files);
    assert_non_null(model);
    assert_string_equal(model->textures[0].name, "表\\ソ.png");
    assert_string_equal(model->textures[0].path, "表/ソ.png");
    scrim_model_destroy(model);
}

TEST(an_effect_instance) {
    const char *body =
        X_PAINTED("1;1;1;1", "EffectInstance {\"a.fx\"; EffectParamString {\"tex\"; \"a.dds\";}"
                             "EffectParamFloats {\"tint\"; 2; 0.5, 3;} EffectParamDWord {\"steps\"; 7;}}");
    warning_log log;
    scrim_model *model = load_x(body, &log);
    assert_string_equal(log.text, "model.x: the effect \"a.fx\" was not found\n");
    assert_null(model->materials[0].effect->path);
    scrim_model_destroy(model);

    put_text("A.FX", "");
    model = load_x(body, NULL);
    const scrim_model_effect *effect = model->materials[0].effect;
    assert_string_equal(effect->path, "A.FX");
    assert_int_equal(effect->parameter_count, 3);
    assert_string_equal(effect->parameters[0].name, "tex");
    assert_string_equal(effect->parameters[0].string, "a.dds");
    assert_int_equal(effect->parameters[1].float_count, 2);
    assert_floats(effect->parameters[1].floats[0], 0.5f, 3);
    assert_int_equal(effect->parameters[2].integer, 7);
    scrim_model_destroy(model);
}

TEST(vertices_without_faces_are_points_and_infinities_stay_out_of_the_bounds) {
    scrim_model *model = load_x("Mesh {3; 1;2;3;, 1.#INF00;0;0;, 4;5;6;; 0;;}", NULL);
    assert_int_equal(model->point_count, 3);
    assert_int_equal(model->geometry.subsets[0].topology, SCRIM_TOPOLOGY_POINT_LIST);
    assert_true(!isfinite(model->geometry.positions[1].x));
    assert_floats(model->bounds, 1, 2, 3, 4, 5, 6);
    scrim_model_destroy(model);
}

TEST(the_demo_model_has_every_phase) {
    scrim_model *model = load_model(SCRIM_SOURCE_DIR "/assets/demo/terrarium.x", NULL);
    unsigned phases = 0;
    for (size_t i = 0; i < model->geometry.subset_count; i++)
        phases |= 1u << model->geometry.subsets[i].phase;
    assert_int_equal(phases, 1 << SCRIM_PHASE_OPAQUE | 1 << SCRIM_PHASE_CUTOUT | 1 << SCRIM_PHASE_TRANSLUCENT);
    scrim_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_plain_mesh),
        IN_FOLDER(polygons_become_fans_and_unused_vertices_do_not_count),
        IN_FOLDER(materials_by_reference_wherever_they_are_declared),
        IN_FOLDER(faces_are_grouped_by_material_and_a_short_list_repeats),
        IN_FOLDER(a_mesh_by_reference_is_drawn_only_in_its_frames),
        IN_FOLDER(an_inner_frame_applies_first),
        IN_FOLDER(normals_follow_the_inverse_transpose),
        IN_FOLDER(a_mirroring_frame_keeps_faces_outward),
        IN_FOLDER(vertices_split_only_where_normals_differ),
        IN_FOLDER(unusable_normals_are_left_for_the_mesh_to_make),
        IN_FOLDER(without_normals_vertices_part_at_creases),
        IN_FOLDER(declared_data),
        IN_FOLDER(fvf_data_adds_a_color_and_further_sets),
        IN_FOLDER(vertex_colors),
        IN_FOLDER(alpha_0_throughout_is_unused),
        IN_FOLDER(specular_needs_a_power),
        IN_FOLDER(a_texture_is_found_once_and_decides_the_phase),
        IN_FOLDER(black_does_not_hide_an_opaque_texture),
        IN_FOLDER(a_color_key_makes_a_cutout),
        IN_FOLDER(a_missing_or_bad_texture_is_one_warning),
        IN_FOLDER(sphere_maps),
        IN_FOLDER(a_shift_jis_name_whose_second_byte_is_a_backslash),
        IN_FOLDER(an_effect_instance),
        IN_FOLDER(vertices_without_faces_are_points_and_infinities_stay_out_of_the_bounds),
        IN_FOLDER(the_demo_model_has_every_phase),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
