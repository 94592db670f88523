/* Images and models on a device. */
#include "support.h"

static scrim_device *open_device(void) {
    scrim_device *device = scrim_device_create(&(scrim_device_desc){0}, NULL);
    assert_non_null(device);
    return device;
}

static uint32_t only_texel(scrim_texture *texture, uint32_t mip, uint32_t layer) {
    uint32_t texel = 0;
    assert_true(scrim_texture_read((scrim_subresource){texture, mip, layer}, &texel, sizeof texel, NULL));
    return texel;
}

TEST(a_texture_keeps_a_full_chain_of_mips_and_otherwise_makes_one) {
    scrim_device *device = open_device();
    uint32_t texels[] = {10, 20, 30, 40, /* mip 1 */ 1, 2, /* the second layer, or mip 2 */ 100, 100, 200, 200, 3, 4};
    scrim_image image = {SCRIM_TEXTURE_2D, SCRIM_FORMAT_RGBA8_UNORM, 4, 1, 1, .layers = 2, .mips = 2, texels,
                         sizeof texels};
    scrim_texture *texture = scrim_image_create_texture(&image, device, NULL);
    assert_int_equal(scrim_texture_describe(texture)->mips, 3);
    assert_int_equal(only_texel(texture, 2, 0), 25);
    assert_int_equal(only_texel(texture, 2, 1), 150);
    scrim_texture_release(texture);

    image.layers = 1, image.mips = 3;
    texture = scrim_image_create_texture(&image, device, NULL);
    assert_int_equal(only_texel(texture, 2, 0), 100);
    scrim_texture_release(texture);
    scrim_device_destroy(device);
}

TEST(subsets_share_their_textures) {
    scrim_device *device = open_device();
    put_png("a.png", (const uint32_t[]){0x80112233}, 1);
    put_white_png("b.spa");
    warning_log log;
    scrim_model *model = load_x(X_TEXTURED("a.png") X_TEXTURED("A.PNG*b.spa") X_TEXTURED("gone.png"), &log);
    scrim_model *other = load_x(X_MESH(""), NULL);
    scrim_error error;
    scrim_model_mesh_destroy(scrim_model_mesh_create(model, device, &error));
    assert_non_null(model->textures[1].image);
    scrim_model_mesh *drawn = scrim_model_mesh_create_once(model, device, &error);
    assert_non_null(drawn);
    assert_null(model->textures[1].image);
    assert_succeeds(scrim_model_mesh_update(drawn, model, &error), error);
    assert_false(scrim_model_mesh_update(drawn, other, &error));
    scrim_model_destroy(model);
    scrim_model_destroy(other);

    const scrim_subset *first = scrim_mesh_subset(drawn->mesh, 0), *second = scrim_mesh_subset(drawn->mesh, 1);
    assert_ptr_equal(first->texture, second->texture);
    assert_int_equal(only_texel(first->texture, 0, 0), 0x80112233);
    assert_int_equal(only_texel(second->sphere_map, 0, 0), 0xffffffff);
    assert_int_equal(scrim_sampler_describe(first->sampler)->address_u, SCRIM_ADDRESS_WRAP);
    assert_int_equal(first->phase, SCRIM_PHASE_TRANSLUCENT);
    assert_null(scrim_mesh_subset(drawn->mesh, 2)->texture);
    scrim_model_mesh_destroy(drawn);
    scrim_device_destroy(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_texture_keeps_a_full_chain_of_mips_and_otherwise_makes_one),
        IN_FOLDER(subsets_share_their_textures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
