/* Draws one pixel through the installed library, as C and as C++, and exits with 0 if it is the shader's colour. */
#include <scrim/scrim.h>
#include <stdio.h>
#include <string.h>

static const char HLSL[] = "float4 vs(uint id : SV_VertexID) : SV_Position {"
                           "    return float4(id == 2 ? 3 : -1, id == 1 ? 3 : -1, 0, 1); }"
                           "float4 ps() : SV_Target { return float4(1, 0.2, 0, 1); }";

/* Static, so that they start as zeros in both languages. */
static scrim_source source;
static scrim_texture_desc texture;
static scrim_targets targets;
static scrim_subresource image;
static scrim_draw_desc draw;
static scrim_error error;

static bool bind_shader(scrim_device *device, scrim_stage stage, const char *entry, const char *profile) {
    scrim_shader *shader = scrim_shader_compile(&source, entry, profile, &error);
    const bool bound = shader && scrim_set_shader(device, stage, shader, &error);
    scrim_shader_release(shader);
    return bound;
}

int main(void) {
    source.text = HLSL;
    texture.width = 1;
    texture.target = true;
    draw.count = 3;
    unsigned char pixel[4] = {0};
    scrim_device *device = scrim_device_create(NULL, &error);
    const bool drawn =
        device && (image.texture = targets.color[0].texture = scrim_texture_create(device, &texture, &error)) &&
        scrim_set_targets(device, &targets, &error) && bind_shader(device, SCRIM_STAGE_VERTEX, "vs", "vs_4_0") &&
        bind_shader(device, SCRIM_STAGE_PIXEL, "ps", "ps_4_0") && scrim_draw(device, &draw, &error) &&
        scrim_texture_read(image, pixel, sizeof pixel, &error);
    scrim_device_destroy(device);
    printf("scrim %s: %s\n", scrim_version(), drawn ? "drawn" : error.message);
    return drawn && memcmp(pixel, "\xff\x33\x00\xff", 4) == 0 && strcmp(scrim_version(), SCRIM_VERSION) == 0 ? 0 : 1;
}
