/* How a shader meets its caller and its neighbours: constant buffers, signatures and geometry streams. */
#include <stdio.h>

#include "run.h"

static void assert_offsets(const scrim_variable *variables, uint32_t count, const char *expected) {
    char text[256] = "";
    for (uint32_t i = 0; i < count; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s@%u+%u", i ? " " : "", variables[i].name,
                 variables[i].offset, variables[i].size);
    assert_string_equal(text, expected);
}

static void assert_layout(const char *profile, const char *globals, const char *body, const char *expected) {
    scrim_shader *shader = compile_example(profile, globals, body, true);
    assert_int_equal(shader->info.constant_buffer_count, 1);
    assert_offsets(shader->info.constant_buffers->variables, shader->info.constant_buffers->variable_count, expected);
    scrim_shader_release(shader);
}

TEST(constants_pack_into_registers) {
    assert_layout("ps_4_0", "float a; float2 b; float2 c; float3 d; int e;", "return a;",
                  "a@0+4 b@4+8 c@16+8 d@32+12 e@44+4");
    assert_layout("ps_4_0", "float a; float b[2]; float2 c;", "return a;", "a@0+4 b@16+20 c@36+8");
    assert_layout("ps_4_0", "float a; float3x2 b; float c; row_major float3x2 d;", "return a;",
                  "a@0+4 b@16+28 c@44+4 d@48+40");
    assert_layout("ps_4_0", "float a; struct { float2 x; } b; float c;", "return a;", "a@0+4 b@16+8 c@24+4");
    assert_layout("ps_4_0", "float a; double2 b; float c;", "return a;", "a@0+4 b@16+16 c@32+4");
    assert_layout("ps_4_0", "cbuffer C { float a : packoffset(c2.z); float2 b : packoffset(c0.y); };", "return a;",
                  "a@40+4 b@4+8");
    assert_layout("ps_4_0", "float a; float2 b : register(c3);", "return a;", "a@56+4 b@48+8");
    assert_layout("ps_4_0", "#pragma pack_matrix(row_major)\nfloat2x4 a; column_major float2x4 b;", "return a[0];",
                  "a@0+32 b@32+56");
}

TEST(direct3d9_gives_registers_to_the_largest_first) {
    assert_layout("ps_3_0", "float a, unused; float4x4 b; float c[3];", "return a + b[0].y + c[2];",
                  "a@80+4 b@48+32 c@0+36");
    assert_layout("ps_3_0", "float4 unused[2] : register(c1); float2 a[2]; float b;", "return a[v.x].x + b;",
                  "a@48+24 b@0+4");
}

TEST(variables_are_reflected) {
    scrim_shader *shader = compile(
        "ps_4_0", "struct L { float3 p; row_major int2x3 m : Turn; };"
                  "cbuffer Unused { float no; }; cbuffer Frame : register(b3) { bool on = true; L lights[2][3]; };"
                  "float4 main(uniform float2 k = {5, 6}) : SV_Target { return on * k.y; }");
    const scrim_shader_info *info = scrim_shader_reflect(shader);
    assert_int_equal(info->constant_buffer_count, 2);
    const scrim_constant_buffer_info *frame = &info->constant_buffers[0], *parameters = &info->constant_buffers[1];
    assert_string_equal(frame->name, "Frame");
    assert_true(frame->slot == 3 && frame->size == 16 + 6 * 48 && *(const uint32_t *)frame->defaults == 1);
    const scrim_variable *lights = &frame->variables[1], *turn = &lights->members[1];
    assert_true(frame->variables[0].used && !lights->used);
    assert_true(lights->type_class == SCRIM_CLASS_STRUCT && lights->elements == 6 && lights->element_stride == 48);
    assert_offsets(lights->members, lights->member_count, "p@0+12 m@16+28");
    assert_true(turn->type_class == SCRIM_CLASS_MATRIX_ROWS && turn->type == SCRIM_SCALAR_INT && turn->rows == 2 &&
                turn->columns == 3);
    assert_string_equal(turn->semantic, "Turn");
    assert_string_equal(parameters->name, "$Params");
    assert_true(parameters->slot == 0 && ((const float *)parameters->defaults)[1] == 6);
    scrim_shader_release(shader);
}

/* Each element is its semantic, its type's letter, its components and its mask of those used. */
static void assert_signature(const scrim_signature_element *elements, uint32_t count, const char *expected) {
    char text[256] = "";
    for (uint32_t i = 0; i < count; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s%u:%c%u/%x", i ? " " : "", elements[i].semantic,
                 elements[i].semantic_index, "fiub"[elements[i].type], elements[i].components, elements[i].used_mask);
    assert_string_equal(text, expected);
}

TEST(semantics_number_the_registers_within_them) {
    scrim_shader *shader = compile(
        "vs_4_0",
        "struct P { float2 a : Ignored; int b; };"
        "P main(float3x2 m : World1, uint id : SV_VertexID, inout float k[2] : k, out float4 p : SV_Position) : Tex3 {"
        "    p = m[2].y; k[1] = id; P r = {1, 2, 3}; return r; }");
    const scrim_shader_info *info = scrim_shader_reflect(shader);
    assert_signature(info->inputs, info->input_count, "WORLD1:f3/0 WORLD2:f3/4 SV_VERTEXID0:u1/1 K0:f1/1 K1:f1/0");
    assert_signature(info->outputs, info->output_count, "TEX3:f2/3 TEX4:i1/1 K0:f1/1 K1:f1/1 SV_POSITION0:f4/f");
    assert_int_equal(info->inputs[2].system_value, SCRIM_SV_VERTEX_ID);
    assert_int_equal(info->outputs[4].system_value, SCRIM_SV_POSITION);
    scrim_shader_release(shader);
}

TEST(interpolation_follows_modifiers_and_types) {
    scrim_shader *shader = compile("ps_5_0", "struct I { noperspective float a : A; int b : B; };"
                                             "[earlydepthstencil] float4 main(centroid I i, sample float c : C, "
                                             "nointerpolation float d : D) : SV_Target1 { return 0; }");
    const scrim_signature_element *inputs = shader->info.inputs;
    assert_true(inputs[0].interpolation == SCRIM_INTERPOLATE_LINEAR && inputs[0].sampling == SCRIM_AT_CENTROID);
    assert_true(inputs[1].interpolation == SCRIM_INTERPOLATE_FLAT && inputs[3].interpolation == SCRIM_INTERPOLATE_FLAT);
    assert_true(inputs[2].interpolation == SCRIM_INTERPOLATE_PERSPECTIVE && inputs[2].sampling == SCRIM_AT_SAMPLE);
    assert_true(shader->info.outputs[0].system_value == SCRIM_SV_TARGET && shader->info.outputs[0].semantic_index == 1);
    assert_true(shader->info.early_depth_stencil);
    scrim_shader_release(shader);
}

TEST(direct3d9_passes_floats_and_has_its_own_system_values) {
    scrim_shader *shader = compile("ps_3_0", "float4 main(int4 n : TEXCOORD0_centroid, float face : VFACE, float2 at : "
                                             "VPOS, float4 p : POSITION, out float z : DEPTH) : COLOR {"
                                             "    z = 0; return float4(n.zw / 2, face, 0); }");
    const scrim_shader_info *info = scrim_shader_reflect(shader);
    assert_signature(info->inputs, info->input_count, "TEXCOORD0:f4/c VFACE0:b1/1 VPOS0:f2/0 POSITION0:f4/0");
    assert_true(info->inputs[0].sampling == SCRIM_AT_CENTROID && info->inputs[2].system_value == SCRIM_SV_VPOS);
    assert_true(info->outputs[0].system_value == SCRIM_SV_TARGET && info->outputs[1].system_value == SCRIM_SV_DEPTH);
    ir_invocation invocation = {0};
    run_shader(shader, &invocation);
    assert_output(&invocation, (float[]){1, 2, -1, 0}, 0, "a back face");
    scrim_shader_release(shader);
}

enum { LOG_SIZE = 128 };

static void log_vertex(void *user, uint32_t stream, const uint32_t *outputs) {
    char *log = user;
    snprintf(log + strlen(log), LOG_SIZE - strlen(log), "%u:%g ", stream, bits_float(outputs[stream * 4]));
}

static void log_cut(void *user, uint32_t stream) {
    char *log = user;
    snprintf(log + strlen(log), LOG_SIZE - strlen(log), "%u| ", stream);
}

static void assert_emits(const scrim_shader *shader, const char *expected) {
    char log[LOG_SIZE] = "";
    ir_invocation invocation = {.emit = log_vertex, .cut = log_cut, .user = log};
    for (uint32_t vertex = 1; vertex < IR_INTERPRET_VERTICES; vertex++)
        invocation.inputs[vertex][0] = float_bits((float)vertex * 10);
    run_shader(shader, &invocation);
    assert_string_equal(log, expected);
}

TEST(geometry_shaders_emit_in_order) {
    scrim_shader *shader =
        compile("gs_4_0",
                "struct V { float x : X; };"
                "void put(V v, float add, inout LineStream<V> s) { v.x += add; s.Append(v); }"
                "[maxvertexcount(2 * 3)] void main(lineadj V v[4], uint id : SV_PrimitiveID, inout LineStream<V> s) {"
                "    for (int i = v[0].x; i < 3; i++) { put(v[i], 0, s); put(v[i + 1], 0.5, s); s.RestartStrip(); } }");
    const scrim_geometry_info geometry = shader->info.geometry;
    assert_true(geometry.input == SCRIM_PRIMITIVE_LINE_ADJ && geometry.output == SCRIM_PRIMITIVE_LINE);
    assert_true(geometry.max_vertices == 6 && geometry.instances == 1);
    assert_emits(shader, "0:10 0:20.5 0| 0:20 0:30.5 0| ");
    scrim_shader_release(shader);
}

TEST(each_stream_has_its_own_outputs) {
    scrim_shader *shader = compile(
        "gs_5_0",
        "struct V { float x : X; };"
        "[instance(3)] [maxvertexcount(2)] void main(triangle V v[3], inout PointStream<V> a, inout PointStream<V> b) {"
        "    b.Append(v[2]); a.Append(v[1]); }");
    assert_true(shader->info.geometry.instances == 3 && shader->info.output_count == 2 &&
                shader->info.outputs[1].stream == 1);
    assert_emits(shader, "1:20 0:10 ");
    scrim_shader_release(shader);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constants_pack_into_registers),
        cmocka_unit_test(direct3d9_gives_registers_to_the_largest_first),
        cmocka_unit_test(variables_are_reflected),
        cmocka_unit_test(semantics_number_the_registers_within_them),
        cmocka_unit_test(interpolation_follows_modifiers_and_types),
        cmocka_unit_test(direct3d9_passes_floats_and_has_its_own_system_values),
        cmocka_unit_test(geometry_shaders_emit_in_order),
        cmocka_unit_test(each_stream_has_its_own_outputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
