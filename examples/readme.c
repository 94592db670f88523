#include <scrim/image.h>
#include <scrim/scrim.h>
#include <stdio.h>

static const char hlsl[] =
    "float4 vs(uint id : SV_VertexID, out float3 rgb : COLOR) : SV_Position {"
    "    rgb = id == uint3(0, 1, 2);"
    "    return float4(0.9 * sin(id * 2.0944), 0.9 * cos(id * 2.0944) - 0.2, 0, 1);"
    "}"
    "float4 ps(float4 at : SV_Position, float3 rgb : COLOR) : SV_Target { return float4(rgb, 1); }";

int main(void) {
    static uint8_t pixels[512][512][4];
    scrim_error e;
    scrim_device *device = scrim_device_create(NULL, &e);
    scrim_shader *vs = scrim_shader_compile(&(scrim_source){hlsl}, "vs", "vs_5_0", &e);
    scrim_shader *ps = scrim_shader_compile(&(scrim_source){hlsl}, "ps", "ps_5_0", &e);
    const scrim_texture_desc size = {.width = 512, .height = 512, .target = true};
    scrim_texture *image = device && vs && ps ? scrim_texture_create(device, &size, &e) : NULL;
    const bool ok = image && scrim_set_targets(device, &(scrim_targets){.color[0].texture = image}, &e) &&
                    scrim_set_shader(device, SCRIM_STAGE_VERTEX, vs, &e) &&
                    scrim_set_shader(device, SCRIM_STAGE_PIXEL, ps, &e) &&
                    scrim_draw(device, &(scrim_draw_desc){.count = 3}, &e) &&
                    scrim_texture_read((scrim_subresource){image}, pixels, sizeof pixels, &e) &&
                    scrim_png_write(&(scrim_pixels){pixels, 512, 512}, "triangle.png", &e);
    scrim_shader_release(vs);
    scrim_shader_release(ps);
    scrim_device_destroy(device);
    return ok ? 0 : (fprintf(stderr, "%s\n", e.message), 1);
}
