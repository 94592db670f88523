/* OBJ, and the formats that assimp reads. Each file holds a triangle that faces its viewer; it must still face ours. */
#include "support.h"

/* (0,0,1), (1,0,1), (0,2,1): counter-clockwise, right-handed, with +y up. */
static void check_triangle(const char *path) {
    scrim_model *model = load_model(path, NULL);
    const scrim_vec3 front = front_of(model, 0);
    assert_int_equal(model->triangle_count, 1);
    assert_floats(model->bounds, 0, 0, -1, 1, 2, -1);
    assert_floats(front, 0, 0, -1);
    if (model->geometry.normals)
        assert_floats(CORNER(model, normals, 0), 0, 0, -1);
    assert_int_equal(model->geometry.subsets[0].phase, SCRIM_PHASE_OPAQUE);
    scrim_model_destroy(model);
}

#define OBJ_TRIANGLE "v 0 0 1\nv 1 0 1\nv 0 2 1\nvt 0 0\nvt 1 0\nvt 0 0.75\nvn 0 0 1\n"
#define OBJ_FACE "f 1/1/1 2/2/1 3/3/1\n"
#define PLY_HEADER "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
#define PLY_FACES "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 1\n1 0 1\n0 2 1\n"

TEST(text_formats_keep_their_faces_and_stand_upright) {
    static const char *const files[][2] = {
        {"a.obj", OBJ_TRIANGLE OBJ_FACE},
        {"with space.OBJ", "\xef\xbb\xbfv 0 0 1\r\nv 0,1e1 0 1\r\n# \xe9\r\nv 0 2 1\r\nf 1 2 3"},
        {"a.stl", "solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 1\nvertex 1 0 1\nvertex 0 2 "
                  "1\nendloop\nendfacet\nendsolid a\n"},
        {"a.ply", PLY_HEADER PLY_FACES "3 0 1 2\n"},
        {"z-up.dae",
         "<?xml version='1.0'?><COLLADA version='1.4.1'><asset><up_axis>Z_UP</up_axis></asset><library_geometries>"
         "<geometry id='g'><mesh><source id='p'><float_array id='a' count='9'>0 -1 0 1 -1 0 0 -1 2</float_array>"
         "<technique_common><accessor source='#a' count='3' stride='3'><param name='X' type='float'/>"
         "<param name='Y' type='float'/><param name='Z' type='float'/></accessor></technique_common></source>"
         "<vertices id='v'><input semantic='POSITION' source='#p'/></vertices><triangles count='1'>"
         "<input semantic='VERTEX' source='#v' offset='0'/><p>0 1 "
         "2</p></triangles></mesh></geometry></library_geometries>"
         "<library_visual_scenes><visual_scene id='s'><node id='n'><instance_geometry url='#g'/></node></visual_scene>"
         "</library_visual_scenes><scene><instance_visual_scene url='#s'/></scene></COLLADA>"},
        {"z-up.fbx",
         "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nGlobalSettings: {\nProperties70: {\n"
         "P: \"UpAxis\", \"int\", \"Integer\", \"\",2\nP: \"FrontAxis\", \"int\", \"Integer\", \"\",1\n"
         "P: \"FrontAxisSign\", \"int\", \"Integer\", \"\",-1\n}\n}\nObjects: {\nGeometry: 1, \"Geometry::g\", "
         "\"Mesh\" {\n"
         "Vertices: *9 {\na: 0,-1,0,1,-1,0,0,-1,2\n}\nPolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}\n"
         "Model: 2, \"Model::m\", \"Mesh\" {\nVersion: 232\n}\n}\nConnections: {\nC: \"OO\",2,0\nC: \"OO\",1,2\n}\n"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        put_text(files[i][0], files[i][1]);
        check_triangle(files[i][0]);
    }
}

static void add_chunk(bytes *to, uint32_t id, size_t content_size) {
    add_number(to, id, 2);
    add_number(to, (uint32_t)content_size + 6, 4);
}

TEST(a_3ds_file_is_z_up) {
    enum { POINTS = 2 + 36, FACES = 2 + 8, MESH = 12 + POINTS + FACES, OBJECT = 2 + 6 + MESH };
    bytes file = {0};
    add_chunk(&file, 0x4d4d, 12 + OBJECT);
    add_chunk(&file, 0x3d3d, 6 + OBJECT);
    add_chunk(&file, 0x4000, OBJECT);
    add_bytes(&file, "t", 2);
    add_chunk(&file, 0x4100, MESH);
    add_chunk(&file, 0x4110, POINTS);
    add_number(&file, 3, 2);
    ADD(&file, float, 0, -1, 0, 1, -1, 0, 0, -1, 2);
    add_chunk(&file, 0x4120, FACES);
    ADD(&file, uint16_t, 1, 0, 1, 2, 0);
    put_file("a.3ds", file.data, file.size);
    check_triangle("a.3ds");
    free(file.data);
}

TEST(a_pmx_file_is_left_handed_already) {
    static const float corners[][2] = {{0, 0}, {0, 2}, {1, 0}};
    bytes file = {0};
    add_text(&file, "PMX ");
    ADD(&file, float, 2);
    ADD(&file, uint8_t, 8, 1, 0, 1, 1, 1, 1, 1, 1);
    ADD(&file, uint32_t, /* names and comments */ 0, 0, 0, 0, /* vertices */ 3);
    for (size_t i = 0; i < 3; i++) {
        ADD(&file, float, corners[i][0], corners[i][1], -1, 0, 0, -1, 0, 0);
        ADD(&file, uint8_t, 0, 0, 0, 0, 0, 0);
    }
    add_number(&file, 3, 4);
    ADD(&file, uint8_t, 0, 1, 2);
    ADD(&file, uint32_t, /* textures */ 0, /* materials */ 1, 0, 0);
    ADD(&file, float, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0);
    add_number(&file, 0, 1);
    ADD(&file, float, 0, 0, 0, 0, 0);
    ADD(&file, uint8_t, 0xff, 0xff, 0, 1, 0);
    ADD(&file, uint32_t, 0, 3, /* bones */ 1, 1);
    add_text(&file, "b");
    ADD(&file, uint32_t, 0, 0, 0, 0);
    add_number(&file, 0xff, 1);
    add_number(&file, 0, 4);
    add_number(&file, 0, 2);
    ADD(&file, uint32_t, 0, 0, 0, /* morphs, frames, bodies, joints */ 0, 0, 0, 0);
    put_file("a.pmx", file.data, file.size);
    check_triangle("a.pmx");
    free(file.data);
}

TEST(obj_materials_come_through_the_resolver) {
    put_white_png("m/maps/brick.png");
    put_text(
        "m/LOOK.MTL",
        "newmtl wall\nKd 0 0 0\nmap_Kd Maps\\Brick.PNG\nnewmtl glass\nKd 1 0.5 0\nKs 0.25 0.25 0.25\nNs 30\nd 0.5\n");
    put_text("m/a.obj", "mtllib look.mtl\n" OBJ_TRIANGLE "usemtl wall\n" OBJ_FACE "usemtl glass\n" OBJ_FACE);
    scrim_model *model = load_model("m/a.obj", NULL);
    assert_string_equal(model->format, "obj");
    assert_string_equal(model->materials[0].texture->path, "m/maps/brick.png");
    assert_floats(model->geometry.subsets[0].material.diffuse, 1, 1, 1, 1);
    assert_floats(CORNER(model, texcoords[0], 1), 0, 0.25f);
    assert_floats(model->geometry.subsets[1].material.diffuse, 1, 0.5f, 0, 0.5f);
    assert_floats(model->geometry.subsets[1].material.specular, 0.25f);
    assert_floats(model->geometry.subsets[1].material.power, 30);
    assert_int_equal(model->geometry.subsets[1].phase, SCRIM_PHASE_TRANSLUCENT);
    scrim_model_destroy(model);

    warning_log log;
    put_text("elsewhere/b.obj", "mtllib ../m/look.mtl\n" OBJ_TRIANGLE "usemtl glass\n" OBJ_FACE);
    model = load_model("elsewhere/b.obj", &log);
    assert_contains(log.text, "--root .");
    assert_int_equal(model->geometry.subsets[0].phase, SCRIM_PHASE_OPAQUE);
    scrim_model_destroy(model);
}

static float area_of(const scrim_model *model) {
    float area = 0;
    for (uint32_t i = 0; i < 3 * model->triangle_count; i += 3) {
        const scrim_vec3 a = CORNER(model, positions, i), b = CORNER(model, positions, i + 1),
                         c = CORNER(model, positions, i + 2);
        area += scrim_vec3_length(scrim_vec3_cross(scrim_vec3_subtract(b, a), scrim_vec3_subtract(c, a))) / 2;
    }
    return area;
}

TEST(a_concave_polygon_keeps_its_notch_or_its_hole) {
    put_text("notch.ply",
             "ply\nformat ascii 1.0\nelement vertex 6\nproperty float x\nproperty float y\nproperty float z\n"
             "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
             "2 1 0\n1 1 0\n1 2 0\n0 2 0\n0 0 0\n2 0 0\n6 0 1 2 3 4 5\n");
    put_text("hole.obj",
             "v 0 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\nv 1 1 0\nv 1 2 0\nv 2 2 0\nv 2 1 0\nf 1 2 3 4 1 5 6 7 8 5\n");
    scrim_model *notch = load_model("notch.ply", NULL), *hole = load_model("hole.obj", NULL);
    const float areas[] = {area_of(notch), area_of(hole)};
    assert_floats(areas, 3, 8);
    assert_int_equal(notch->triangle_count, 4);
    assert_int_equal(hole->triangle_count, 8);
    scrim_model_destroy(notch);
    scrim_model_destroy(hole);

    bytes saw = {0};
    for (int i = 0; i < 5000; i++)
        add_text(&saw, "v %d %d 0\n", i, i % 4999 ? 1 + i % 2 : 0);
    add_text(&saw, "f");
    for (int i = 0; i < 5000; i++)
        add_text(&saw, " %d", (i + 7) % 5000 + 1);
    put_file("saw.obj", saw.data, saw.size);
    assert_int_equal(refusal_of("saw.obj").code, SCRIM_ERROR_LIMIT);
    free(saw.data);
}

TEST(obj_statements) {
    put_text("one.mtl", "newmtl tiled\nmap_Kd -bm 2 -s 2 4 1 -o 0.5 0 -clamp on two words.png\nKs 1\nNs 9\nillum 1\n");
    put_text("two.mtl", "newmtl thin glass\n  kd 0.25\nTr 0.75\n");
    put_white_png("two words.png");
    put_text("a.obj", "v 0 0 0 1 0 0\nv 2 0 0 2\nv 0 \\\r\n 1 0 # note\nvt 0.5 0.25\nvt 1\ng x\ns off\n"
                      "usemtl thin glass\nf -3/1 -2/1 -1/1\nusemtl tiled\nf 1/1/7 2/2/7 3/1/7\nl 1 2 3\np 1 2\n"
                      "usemtl thin glass\nf 3// 2// 1//\nmtllib one.mtl two.mtl\n");
    scrim_model *model = load_model("a.obj", NULL);
    const scrim_subset *subsets = model->geometry.subsets;
    assert_int_equal(model->geometry.subset_count, 4);
    assert_int_equal(subsets[0].count, 6);
    assert_int_equal(model->line_count, 2);
    assert_int_equal(model->point_count, 2);
    assert_floats(model->bounds, 0, 0, 0, 1, 1, 0);
    assert_floats(CORNER(model, colors, 0), 1, 0, 0, 1);
    assert_floats(CORNER(model, positions, 3), 0, 1, 0);
    assert_floats(CORNER(model, texcoords[0], 0), 0.5f, 0.75f);
    assert_floats(CORNER(model, texcoords[0], 6), 1.5f, 0);
    assert_floats(CORNER(model, texcoords[0], 8), 2.5f, 1);
    assert_floats(subsets[0].material.diffuse, 0.25f, 0.25f, 0.25f, 0.25f);
    assert_floats(subsets[1].material.specular, 0, 0, 0);
    assert_string_equal(model->materials[1].texture->path, "two words.png");
    assert_int_equal(model->materials[1].address_v, SCRIM_ADDRESS_CLAMP);
    scrim_model_destroy(model);

    warning_log log;
    put_text("one.obj", "mtllib old name.mtl\n" OBJ_TRIANGLE "usemtl tiled\n" OBJ_FACE "usemtl other\n" OBJ_FACE);
    scrim_model_destroy(load_model("one.obj", &log));
    assert_string_equal(log.text, "one.obj: the material \"other\" is in none of its libraries\n");
}

TEST(a_damaged_obj_file_loads_within_its_arrays_or_is_refused) {
    static const char whole[] =
        "v 0 0 0 1 0 0\nv 2 0 0\nv 1 1 0\nv 2 2 0\nv 0 2 0\nvt 0 1\nvt 1 0\nvn 0 0 1\nusemtl a\n"
        "f 1/1/1 2/2/1 3//1 4/1 -1\nusemtl b\nl 1/2 2 3\np 4\nusemtl a\nf 1/2 2 3\n";
    static const char likely[] = "\n\r \\/-019vtnf#";
    test_random random = {8};
    for (size_t round = 0; round < 3000; round++) {
        char text[sizeof whole];
        memcpy(text, whole, sizeof whole);
        for (uint32_t changes = test_random_below(&random, 4); changes; changes--)
            text[test_random_below(&random, sizeof whole)] = likely[test_random_below(&random, sizeof likely)];
        check_damaged(text, round % 4 ? sizeof whole - 1 : test_random_below(&random, sizeof whole), "damaged.obj");
    }
}

TEST(text_in_utf16) {
    bytes file = {0};
    add_number(&file, 0xfeff, 2);
    for (const char *c = OBJ_TRIANGLE OBJ_FACE; *c; c++)
        add_number(&file, (uint32_t)*c, 2);
    put_file("a.obj", file.data, file.size);
    check_triangle("a.obj");
    free(file.data);
}

TEST(a_point_cloud) {
    put_text("a.ply", PLY_HEADER "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n"
                                 "0 0 1 255 0 0\n1 0 1 0 255 0\n0 2 1 0 0 51\n");
    scrim_model *model = load_model("a.ply", NULL);
    assert_int_equal(model->point_count, 3);
    assert_int_equal(model->geometry.subsets[0].topology, SCRIM_TOPOLOGY_POINT_LIST);
    assert_floats(model->geometry.colors[2], 0, 0, 0.2f, 1);
    scrim_model_destroy(model);
}

TEST(bad_files_are_refused_in_one_line) {
    static const char *const files[][3] = {
        {"a.ply", PLY_HEADER PLY_FACES "4 0 1 2 9\n", "vertex index 9"},
        {"a.obj", OBJ_TRIANGLE "f 1 2 9\n", "a.obj:8:7: the vertex index 9 is out of range: the file has 3"},
        {"a.obj", OBJ_TRIANGLE "f 1 2 -4\n", "the vertex index -4"},
        {"a.obj", OBJ_TRIANGLE "f 1 2 x\n", "expected an index"},
        {"a.obj", OBJ_TRIANGLE "f 1 2", "cut short"},
        {"a.obj", "v 0 one 1\n", "a.obj:1:5: expected a number"},
        {"a.obj", "\x64\x86 a compiler's output", "no mesh"},
        {"a.gltf", "{\"asset\":", "assimp cannot read it"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        put_text(files[i][0], files[i][1]);
        const scrim_error error = refusal_of(files[i][0]);
        assert_contains(error.message, files[i][2]);
    }
}

/* ---- glTF. The JSON is written with single quotes. ---- */

typedef struct gltf_desc {
    const char *buffer, *image, *material, *attributes, *node, *rest;
} gltf_desc;

static const char *or_empty(const char *text) { return text ? text : ""; }

static bytes gltf_buffer(void) {
    bytes buffer = {0};
    size_t size = 0;
    ADD(&buffer, float, 0, 0, 1, 1, 0, 1, 0, 2, 1, /* texture coordinates */ 0, 0, 1, 0, 0, 1, /* times */ 0, 2);
    ADD(&buffer, float, /* a quarter turn about z */ 0, 0, 0, 1, 0, 0, 0.70710678f, 0.70710678f);
    ADD(&buffer, float, /* weights, or colours */ 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, /* joints */ 0, 0, 0);
    ADD(&buffer, float, /* the inverse bind matrix */ 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1);
    void *png = scrim_png_encode(&(scrim_pixels){(const uint32_t[]){0x80123456}, 1, 1}, &size, NULL);
    add_bytes(&buffer, png, size);
    free(png);
    while (buffer.size % 4)
        add_number(&buffer, 0, 1);
    return buffer;
}

static bytes gltf_json(gltf_desc d, size_t buffer_size) {
    bytes json = {0};
    add_text(
        &json,
        "{'asset':{'version':'2.0'},'extensionsUsed':['KHR_texture_transform'],'scene':0,'scenes':[{'nodes':[0,1]}],"
        "'nodes':[{%s'mesh':0},{'name':'bone','translation':[1,0,0]}],'buffers':[{%s'byteLength':%zu}],"
        "'bufferViews':[{'buffer':0,'byteLength':224},{'buffer':0,'byteOffset':224,'byteLength':%zu}],'accessors':[",
        or_empty(d.node), or_empty(d.buffer), buffer_size, buffer_size - 224);
    static const struct {
        int offset, component, count;
        const char *type;
    } accessors[] = {{0, 5126, 3, "VEC3"},   {36, 5126, 3, "VEC2"},  {60, 5126, 2, "SCALAR"}, {68, 5126, 2, "VEC4"},
                     {100, 5126, 3, "VEC4"}, {148, 5121, 3, "VEC4"}, {160, 5126, 1, "MAT4"}};
    for (size_t i = 0; i < COUNT_OF(accessors); i++)
        add_text(&json, "%s{'bufferView':0,'byteOffset':%d,'componentType':%d,'count':%d,'type':'%s'}", i ? "," : "",
                 accessors[i].offset, accessors[i].component, accessors[i].count, accessors[i].type);
    add_text(
        &json,
        "],'images':[{%s}],'samplers':[{'wrapS':33071,'wrapT':33648}],'textures':[{'source':0,'sampler':0}],%s"
        "'materials':[{%s}],'meshes':[{'primitives':[{'attributes':{%s'POSITION':0,'TEXCOORD_0':1},'material':0}]}]}",
        d.image ? d.image : "'bufferView':1,'mimeType':'image/png'", or_empty(d.rest), or_empty(d.material),
        or_empty(d.attributes));
    while (json.size % 4)
        add_text(&json, " ");
    for (size_t i = 0; i < json.size; i++)
        json.data[i] = json.data[i] == '\'' ? '"' : json.data[i];
    return json;
}

static const char *put_glb(gltf_desc desc) {
    bytes buffer = gltf_buffer(), json = gltf_json(desc, buffer.size), file = {0};
    ADD(&file, uint32_t, 0x46546c67, 2, (uint32_t)(28 + json.size + buffer.size), (uint32_t)json.size, 0x4e4f534a);
    add_bytes(&file, json.data, json.size);
    ADD(&file, uint32_t, (uint32_t)buffer.size, 0x004e4942);
    add_bytes(&file, buffer.data, buffer.size);
    put_file("a.glb", file.data, file.size);
    free(buffer.data), free(json.data), free(file.data);
    return "a.glb";
}

#define TEXTURED "'pbrMetallicRoughness':{'baseColorFactor':[1,0.5,1,0.75],'baseColorTexture':{'index':0}}"

TEST(gltf_alpha_modes_sides_and_embedded_textures) {
    check_triangle(put_glb((gltf_desc){0}));
    static const struct {
        const char *material;
        scrim_phase phase;
        float alpha, cutoff;
    } rows[] = {
        {TEXTURED, SCRIM_PHASE_OPAQUE, 1},
        {TEXTURED ",'alphaMode':'MASK','alphaCutoff':0.25,'doubleSided':true", SCRIM_PHASE_CUTOUT, 0.75f, 0.25f},
        {TEXTURED ",'alphaMode':'BLEND'", SCRIM_PHASE_TRANSLUCENT, 0.75f},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        scrim_model *model = load_model(put_glb((gltf_desc){.material = rows[i].material}), NULL);
        const scrim_subset *subset = &model->geometry.subsets[0];
        assert_int_equal(subset->phase, rows[i].phase);
        assert_floats(subset->alpha_cutoff, rows[i].cutoff);
        assert_floats(subset->material.diffuse, 1, 0.5f, 1, rows[i].alpha);
        assert_int_equal(subset->two_sided, i == 1);
        assert_true(model->materials[0].texture->embedded);
        assert_int_equal(*(const uint32_t *)model->materials[0].texture->image->data, 0x80123456);
        assert_int_equal(model->materials[0].address_u, SCRIM_ADDRESS_CLAMP);
        assert_int_equal(model->materials[0].address_v, SCRIM_ADDRESS_MIRROR);
        assert_floats(model->geometry.texcoords[0][0], 0, 0, 1, 0, 0, 1);
        scrim_model_destroy(model);
    }
}

TEST(gltf_texture_transforms_and_vertex_colors) {
    /* By the extension's equation with cosine 0.8 and sine 0.6. */
    scrim_model *model = load_model(
        put_glb((gltf_desc){
            .attributes = "'COLOR_0':4,",
            .material =
                "'pbrMetallicRoughness':{'baseColorFactor':[0.5,1,1,1],'baseColorTexture':{'index':0,'extensions':"
                "{'KHR_texture_transform':{'offset':[0.25,0.5],'rotation':0.64350111,'scale':[2,3]}}}}"}),
        NULL);
    assert_floats(model->geometry.texcoords[0][0], 0.25f, 0.5f, 1.85f, -0.7f, 2.05f, 2.9f);
    assert_floats(model->geometry.colors[0], 0.5f, 0, 0, 1);
    scrim_model_destroy(model);
}

TEST(gltf_skins_and_animations) {
    scrim_model *model = load_model(
        put_glb((gltf_desc){
            .node = "'skin':0,'translation':[9,9,9],",
            .attributes = "'WEIGHTS_0':4,'JOINTS_0':5,",
            .rest = "'skins':[{'joints':[1],'inverseBindMatrices':6}],'animations':[{'name':'Wave','samplers':"
                    "[{'input':2,'output':3}],'channels':[{'sampler':0,'target':{'node':1,'path':'rotation'}}]}],"}),
        NULL);
    assert_floats(model->bounds, 0, 0, -1, 1, 2, -1);
    assert_string_equal(model->animations[0].name, "Wave");
    assert_true(model->animations[0].duration == 2);
    scrim_model_pose(model, model->animations, 2);
    assert_floats(model->geometry.positions[0], 1, -1, -1, 1, 0, -1, -1, -1, -1);
    const scrim_vec3 front = front_of(model, 0);
    assert_floats(front, 0, 0, -1);
    scrim_model_destroy(model);
}

TEST(gltf_side_files_stay_below_the_root) {
    bytes buffer = gltf_buffer();
    bytes json = gltf_json(
        (gltf_desc){.buffer = "'uri':'../my%20data.bin',", .image = "'uri':'my%20map.png'", .material = TEXTURED},
        buffer.size);
    put_file("my data.bin", buffer.data, buffer.size);
    put_file("m/a.gltf", json.data, json.size);
    put_white_png("m/my map.png");
    const scrim_error error = refusal_of("m/a.gltf");
    assert_contains(error.message, "--root .");

    warning_log log;
    scrim_files *files = scrim_files_create(&(scrim_files_desc){.root = "."}, NULL);
    scrim_model *model = scrim_model_load("m/a.gltf", &(scrim_model_options){files, log_warnings(&log)}, NULL);
    assert_non_null(model);
    assert_string_equal(log.text, "");
    assert_string_equal(model->textures[0].path, "m/my map.png");
    assert_int_equal(scrim_files_read_count(files), 3);
    scrim_model_destroy(model);
    scrim_files_destroy(files);
    free(buffer.data), free(json.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(text_formats_keep_their_faces_and_stand_upright),
        IN_FOLDER(a_3ds_file_is_z_up),
        IN_FOLDER(a_pmx_file_is_left_handed_already),
        IN_FOLDER(obj_materials_come_through_the_resolver),
        IN_FOLDER(a_concave_polygon_keeps_its_notch_or_its_hole),
        IN_FOLDER(obj_statements),
        IN_FOLDER(a_damaged_obj_file_loads_within_its_arrays_or_is_refused),
        IN_FOLDER(text_in_utf16),
        IN_FOLDER(a_point_cloud),
        IN_FOLDER(bad_files_are_refused_in_one_line),
        IN_FOLDER(gltf_alpha_modes_sides_and_embedded_textures),
        IN_FOLDER(gltf_texture_transforms_and_vertex_colors),
        IN_FOLDER(gltf_skins_and_animations),
        IN_FOLDER(gltf_side_files_stay_below_the_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
