/* What creating, updating and reading objects refuses, and how the message names the field. */
#include "harness.h"

#define TEXTURE_REFUSED(code, text, ...) \
    REFUSED(code, text, scrim_texture_create, rig.device, &(scrim_texture_desc){__VA_ARGS__})
#define SAMPLER_REFUSED(text, ...) \
    REFUSED(INVALID_ARGUMENT, text, scrim_sampler_create, rig.device, &(scrim_sampler_desc){__VA_ARGS__})
#define COUNTED(type, ...) (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}) / sizeof(type)
#define LAYOUT_REFUSED(text, ...) \
    REFUSED(INVALID_ARGUMENT, text, scrim_input_layout_create, rig.device, COUNTED(scrim_vertex_element, __VA_ARGS__))
#define STREAM_LAYOUT_REFUSED(text, ...) \
    REFUSED(INVALID_ARGUMENT, text, scrim_stream_layout_create, rig.device, &(scrim_stream_layout_desc){__VA_ARGS__})

DRAW_TEST(refuses_bad_devices) {
    uint32_t count;
    REFUSED(INVALID_ARGUMENT, "backend 7", scrim_device_create, &(scrim_device_desc){.backend = 7});
    REFUSED(INVALID_ARGUMENT, "backend 7", scrim_list_adapters, 7, NULL, 0, &count);

    const char *chosen = getenv("SCRIM_BACKEND");
    chosen = arena_print(&rig.memory, "%s", chosen ? chosen : "");
    setenv("SCRIM_BACKEND", "metal", true);
    const bool created = scrim_device_create(NULL, &rig.error);
    setenv("SCRIM_BACKEND", chosen, true);
    harness_check_refusal(created, SCRIM_ERROR_INVALID_ARGUMENT, "SCRIM_BACKEND is 'metal'", __FILE__, __LINE__);
}

DRAW_TEST(refuses_bad_buffers) {
    REFUSED(INVALID_ARGUMENT, "size is 0", scrim_buffer_create, rig.device, &(scrim_buffer_desc){0});
    REFUSED(LIMIT, "size 65537", scrim_buffer_create, rig.device, &(scrim_buffer_desc){65537, .constant = true});
    REFUSED(LIMIT, "size 2147483648", scrim_buffer_create, rig.device, &(scrim_buffer_desc){1U << 31});

    scrim_buffer *buffer = make_buffer(NULL, 16), *constants = use_constants(SCRIM_STAGE_PIXEL, 0, NULL, 65536);
    uint8_t bytes[32] = {0};
    size_t size;
    REFUSED(INVALID_ARGUMENT, "offset 8 and size 9", scrim_buffer_update, buffer, 8, bytes, 9);
    REFUSED(INVALID_ARGUMENT, "reach past", scrim_buffer_update, buffer, 8, bytes, SIZE_MAX - 4);
    REFUSED(INVALID_ARGUMENT, "offset 17", scrim_buffer_read, buffer, 17, bytes, 0);
    REFUSED(INVALID_ARGUMENT, "data is NULL", scrim_buffer_update, buffer, 0, NULL, 4);
    REFUSED(INVALID_ARGUMENT, "buffer is NULL", scrim_buffer_read, NULL, 0, bytes, 4);
    REFUSED(INVALID_ARGUMENT, "constant buffer", scrim_buffer_filled_size, constants, &size);
}

DRAW_TEST(refuses_bad_textures) {
    const uint32_t texel = 0;
    TEXTURE_REFUSED(INVALID_ARGUMENT, "width is 0", .height = 4);
    TEXTURE_REFUSED(INVALID_ARGUMENT, "type is 3", .type = 3, .width = 4);
    TEXTURE_REFUSED(INVALID_ARGUMENT, "format 5", .format = 5, .width = 4);
    TEXTURE_REFUSED(INVALID_ARGUMENT, "RGB32_FLOAT serves buffers", .format = SCRIM_FORMAT_RGB32_FLOAT, .width = 4);
    TEXTURE_REFUSED(INVALID_ARGUMENT, "cannot be a target", .format = SCRIM_FORMAT_BC1_UNORM, .width = 4,
                    .target = true);
    TEXTURE_REFUSED(INVALID_ARGUMENT, "volume", SCRIM_TEXTURE_3D, SCRIM_FORMAT_D16_UNORM, 4);
    TEXTURE_REFUSED(INVALID_ARGUMENT, "mips is 4", .width = 7, .height = 4, .mips = 4);
    TEXTURE_REFUSED(INVALID_ARGUMENT, "width 4 and height 2", SCRIM_TEXTURE_CUBE, .width = 4, .height = 2);
    TEXTURE_REFUSED(INVALID_ARGUMENT, "layers is 7", SCRIM_TEXTURE_CUBE, .width = 4, .height = 4, .layers = 7);
    TEXTURE_REFUSED(INVALID_ARGUMENT, "samples is 3", .width = 4, .samples = 3);
    TEXTURE_REFUSED(INVALID_ARGUMENT, "samples is 16", .width = 4, .samples = 16);
    TEXTURE_REFUSED(INVALID_ARGUMENT, "rules out mips", .width = 4, .samples = 4, .mips = 2);
    TEXTURE_REFUSED(INVALID_ARGUMENT, "rules out data", .width = 1, .samples = 4, .data = &texel);
    TEXTURE_REFUSED(INVALID_ARGUMENT, "any type but 2D", SCRIM_TEXTURE_3D, .width = 4, .samples = 4);
    TEXTURE_REFUSED(INVALID_ARGUMENT, "generate_mips", .format = SCRIM_FORMAT_R32_UINT, .width = 2, .mips = 2,
                    .generate_mips = true);
    TEXTURE_REFUSED(LIMIT, "width 16385", .width = 16385);
    TEXTURE_REFUSED(LIMIT, "height 2049", SCRIM_TEXTURE_3D, .width = 1, .height = 2049);
    TEXTURE_REFUSED(LIMIT, "layers 2049", .width = 1, .layers = 2049);
    TEXTURE_REFUSED(LIMIT, "9216 MiB", .width = 16384, .height = 16384, .layers = 9);
}

DRAW_TEST(refuses_bad_transfers) {
    scrim_texture *plain = make_texture((scrim_texture_desc){.width = 4, .height = 4, .mips = 2, .layers = 2});
    scrim_texture *volume = make_texture((scrim_texture_desc){SCRIM_TEXTURE_3D, .width = 4, .layers = 4, .mips = 2});
    scrim_texture *sampled = make_texture((scrim_texture_desc){.width = 4, .height = 4, .samples = 4});
    scrim_texture *blocks =
        make_texture((scrim_texture_desc){.format = SCRIM_FORMAT_BC1_UNORM, .width = 4, .height = 4});
    uint8_t bytes[64] = {0};
    REFUSED(INVALID_ARGUMENT, "texture is NULL", scrim_texture_update, (scrim_subresource){0}, bytes, 64);
    REFUSED(INVALID_ARGUMENT, "mip is 2", scrim_texture_update, (scrim_subresource){plain, 2}, bytes, 64);
    REFUSED(INVALID_ARGUMENT, "layer is 2", scrim_texture_read, (scrim_subresource){plain, 0, 2}, bytes, 64);
    REFUSED(INVALID_ARGUMENT, "layer is 2", scrim_texture_read, (scrim_subresource){volume, 1, 2}, bytes, 64);
    REFUSED(INVALID_ARGUMENT, "size is 63", scrim_texture_update, (scrim_subresource){plain}, bytes, 63);
    REFUSED(INVALID_ARGUMENT, "size is 15", scrim_texture_read, (scrim_subresource){plain, 1}, bytes, 15);
    REFUSED(INVALID_ARGUMENT, "pixels is NULL", scrim_texture_read, (scrim_subresource){plain}, NULL, 64);
    REFUSED(INVALID_ARGUMENT, "4 samples", scrim_texture_read, (scrim_subresource){sampled}, bytes, 64);
    REFUSED(UNSUPPORTED, "BC1_UNORM", scrim_readback_begin, (scrim_subresource){blocks});
    REFUSED(INVALID_ARGUMENT, "readback is NULL", scrim_readback_end, NULL, bytes, 64);
    REFUSED(INVALID_ARGUMENT, "size is 8", scrim_readback_end, scrim_readback_begin((scrim_subresource){plain}, NULL),
            bytes, 8);
}

DRAW_TEST(refuses_bad_resolves_and_mips) {
    scrim_texture_desc desc = {.width = 4, .height = 4, .mips = 2};
    const scrim_subresource plain = {make_texture(desc)};
    desc.format = SCRIM_FORMAT_D32_FLOAT;
    const scrim_subresource depth = {make_texture(desc)};
    desc.mips = 1;
    desc.samples = 4;
    const scrim_subresource sampled_depth = {make_texture(desc)};
    REFUSED(INVALID_ARGUMENT, "destination.texture has 4 samples", scrim_resolve, sampled_depth, depth);
    REFUSED(INVALID_ARGUMENT, "source.mip", scrim_resolve, plain, (scrim_subresource){plain.texture, 2});
    REFUSED(INVALID_ARGUMENT, "format RGBA8_UNORM is not the source's", scrim_resolve, plain, depth);
    REFUSED(INVALID_ARGUMENT, "size 4x4 is not the source's, 2x2", scrim_resolve, plain,
            (scrim_subresource){plain.texture, 1});
    REFUSED(INVALID_ARGUMENT, "D32_FLOAT cannot be averaged", scrim_resolve, depth, sampled_depth);
    REFUSED(INVALID_ARGUMENT, "is the source", scrim_resolve, plain, plain);
    REFUSED(INVALID_ARGUMENT, "D32_FLOAT", scrim_generate_mips, depth.texture);
    REFUSED(INVALID_ARGUMENT, "texture is NULL", scrim_generate_mips, NULL);
}

DRAW_TEST(refuses_bad_conversions) {
    uint8_t bytes[64] = {0};
    REFUSED(INVALID_ARGUMENT, "to:", scrim_format_convert, SCRIM_FORMAT_BC1_UNORM, bytes, SCRIM_FORMAT_R8_UNORM, bytes,
            1, 1);
    REFUSED(INVALID_ARGUMENT, "from:", scrim_format_convert, SCRIM_FORMAT_R8_UNORM, bytes, 1000, bytes, 1, 1);
    REFUSED(INVALID_ARGUMENT, "source is NULL", scrim_format_convert, SCRIM_FORMAT_R8_UNORM, bytes,
            SCRIM_FORMAT_R8_UNORM, NULL, 1, 1);
}

DRAW_TEST(refuses_bad_samplers) {
    SAMPLER_REFUSED("min_filter", .min_filter = SCRIM_FILTER_NONE);
    SAMPLER_REFUSED("mag_filter", .mag_filter = SCRIM_FILTER_NONE);
    SAMPLER_REFUSED("mip_filter", .mip_filter = 3);
    SAMPLER_REFUSED("address_u", .address_u = 6);
    SAMPLER_REFUSED("address_v", .address_v = 6);
    SAMPLER_REFUSED("address_w", .address_w = 6);
    SAMPLER_REFUSED("max_anisotropy", .max_anisotropy = 17);
    SAMPLER_REFUSED("comparison", .comparison = 9);
    SAMPLER_REFUSED("border_color", .border_color[3] = NAN);
    SAMPLER_REFUSED("lod_bias", .lod_bias = 16);
    SAMPLER_REFUSED("min_lod", .min_lod = NAN);
    SAMPLER_REFUSED("max_lod", .max_lod = NAN);
}

DRAW_TEST(refuses_bad_input_layouts) {
    const scrim_format floats = SCRIM_FORMAT_RG32_FLOAT;
    LAYOUT_REFUSED("elements[0].semantic", {NULL, floats});
    LAYOUT_REFUSED("elements[0].semantic", {"12", floats});
    LAYOUT_REFUSED("elements[1].semantic UV0 appears twice", {"uv", floats}, {"UV0", floats, 8});
    LAYOUT_REFUSED("elements[0].format UNKNOWN", {"UV"});
    LAYOUT_REFUSED("elements[0].format BC1_UNORM", {"UV", SCRIM_FORMAT_BC1_UNORM});
    LAYOUT_REFUSED("elements[0].slot", {"UV", floats, .slot = 16});
    LAYOUT_REFUSED("elements[0].offset is 2044", {"UV", floats, 2044});
    LAYOUT_REFUSED("elements[0].offset 2 is not a multiple of 4", {"UV", floats, 2});
    LAYOUT_REFUSED("elements[0].instance_step", {"UV", floats, .instance_step = 2});
    LAYOUT_REFUSED("elements[1].per_instance", {"A", floats}, {"B", floats, 8, .per_instance = true});
    REFUSED(INVALID_ARGUMENT, "elements is NULL", scrim_input_layout_create, rig.device, NULL, 1);
    REFUSED(INVALID_ARGUMENT, "at most 32", scrim_input_layout_create, rig.device, (scrim_vertex_element[33]){0}, 33);
    REFUSED(LIMIT, "123 letters", scrim_input_layout_create, rig.device,
            &(scrim_vertex_element){arena_print(&rig.memory, "%124s", "A"), floats}, 1);
}

DRAW_TEST(refuses_bad_stream_layouts) {
    STREAM_LAYOUT_REFUSED("strides[1]", .strides[1] = 6);
    STREAM_LAYOUT_REFUSED("strides[0]", .strides[0] = 2052);
    STREAM_LAYOUT_REFUSED("rasterized_stream", .rasterized_stream = 4);
    STREAM_LAYOUT_REFUSED("elements[0].stream", COUNTED(scrim_stream_element, {"A", .stream = 4}));
    STREAM_LAYOUT_REFUSED("elements[0].slot", COUNTED(scrim_stream_element, {"A", .slot = 4}));
    STREAM_LAYOUT_REFUSED("elements[0].first_component", COUNTED(scrim_stream_element, {"A", 4}));
    STREAM_LAYOUT_REFUSED("elements[0].component_count", COUNTED(scrim_stream_element, {"A", 2, 3}));
    STREAM_LAYOUT_REFUSED("elements[0].component_count", COUNTED(scrim_stream_element, {NULL}));
    STREAM_LAYOUT_REFUSED("elements[1].stream differs", COUNTED(scrim_stream_element, {"A"}, {"B", .stream = 1}));
}

DRAW_TEST(refuses_objects_of_another_device) {
    scrim_device *other = scrim_device_create(&(scrim_device_desc){SCRIM_BACKEND_CPU, .threads = 1}, &rig.error);
    assert_non_null(other);
    const scrim_texture_desc desc = {.width = 1, .target = true};
    scrim_texture *texture = scrim_texture_create(other, &desc, NULL);
    scrim_buffer *buffer = scrim_buffer_create(other, &(scrim_buffer_desc){16}, NULL);
    SET_REFUSED("texture belongs to another device", texture, SCRIM_STAGE_PIXEL, 0, texture);
    SET_REFUSED("texture belongs to another device", view, SCRIM_STAGE_PIXEL, 0, &(scrim_view){texture});
    SET_REFUSED("color[0].texture belongs to another device", targets, &(scrim_targets){.color[0].texture = texture});
    SET_REFUSED("another device", vertex_buffer, 0, &(scrim_vertex_binding){buffer});
    SET_REFUSED("another device", index_buffer, &(scrim_index_binding){buffer});
    SET_REFUSED("another device", stream_buffer, 0, buffer, 0);
    SET_REFUSED("another device", constant_buffer, SCRIM_STAGE_PIXEL, 0,
                scrim_buffer_create(other, &(scrim_buffer_desc){16, .constant = true}, NULL));
    SET_REFUSED("another device", sampler, SCRIM_STAGE_PIXEL, 0, scrim_sampler_create(other, NULL, NULL));
    SET_REFUSED("another device", input_layout, scrim_input_layout_create(other, NULL, 0, NULL));
    SET_REFUSED("another device", stream_layout,
                scrim_stream_layout_create(other, &(scrim_stream_layout_desc){0}, NULL));
    REFUSED(INVALID_ARGUMENT, "another device", scrim_clear_color, rig.device, &(scrim_target){texture}, (float[4]){0});
    REFUSED(INVALID_ARGUMENT, "another device", scrim_resolve, (scrim_subresource){texture},
            (scrim_subresource){make_texture(desc)});

    /* The device frees these with the rest. */
    assert_non_null(scrim_state_save(other, SCRIM_STATE_ALL, NULL));
    assert_non_null(scrim_readback_begin((scrim_subresource){texture}, NULL));
    scrim_device_destroy(other);
}
