/* The steps that make, change, read and release buffers and textures. */
#include "player.h"

static const scrim_format DEPTH_FORMATS[] = {SCRIM_FORMAT_D24_UNORM_S8_UINT, SCRIM_FORMAT_D32_FLOAT,
                                             SCRIM_FORMAT_D16_UNORM};

/* Half are the ones that have fast paths. */
scrim_format next_format(player *p) {
    static const scrim_format USUAL[] = {SCRIM_FORMAT_RGBA8_UNORM, SCRIM_FORMAT_BGRA8_UNORM, SCRIM_FORMAT_RGBA8_SRGB,
                                         SCRIM_FORMAT_RGBA16_FLOAT, SCRIM_FORMAT_RGBA32_FLOAT};
    uint32_t number = next_byte(p);
    if (number < 128)
        return USUAL[number % COUNT_OF(USUAL)];
    for (number -= 128; number < SCRIM_FORMAT_BGRA8_SRGB && !scrim_format_name((scrim_format)number);)
        number++;
    return (scrim_format)(number < 124 ? MIN(number, SCRIM_FORMAT_BGRA8_SRGB) : number);
}

static uint32_t content_word(uint32_t kind, uint32_t bits, size_t index) {
    const uint32_t byte = bits & 0xff;
    switch (kind) {
    case 0: /* positions in view, with a w of 1 */
        return float_bits(index % 4 == 3 ? 1 : index % 4 == 2 ? (float)byte / 255 : float_of_byte(byte % 240));
    case 1: return float_bits(float_of_byte(byte));
    case 2: /* indices, with cuts */ return byte > 240 ? UINT32_MAX : byte & 63;
    case 3: return byte > 240 ? bits | 0xffff : bits & 0x001f001f;
    default: return bits;
    }
}

/* Fills the scratch memory: with numbers straight from the input at first, and then from a generator. */
static void *next_content(player *p, size_t size) {
    const uint32_t kind = next_below(p, 5), given = next_below(p, 4) * 8;
    test_random random = {next_byte(p)};
    for (size_t i = 0; i < divide_up(size, 4); i++) {
        const uint32_t word = content_word(kind, i < given ? next_byte(p) * 0x01010101 : test_random_bits(&random), i);
        memcpy(p->scratch + 4 * i, &word, 4);
    }
    return p->scratch;
}

void make_buffer(player *p) {
    scrim_buffer **buffer = &p->buffers[next_below(p, BUFFERS)];
    const size_t size = next_rare(p, 4) ? next_byte(p) : (size_t)1024 << next_below(p, 7);
    scrim_buffer_release(*buffer);
    *buffer = scrim_buffer_create(p->device, &(scrim_buffer_desc){size, next_content(p, size)}, &p->error);
    note(p, *buffer);
}

void update_buffer(player *p) {
    scrim_buffer *buffer = NEXT_OF(p, p->buffers);
    if (!buffer)
        return;
    const size_t offset = next_number(p, 250), size = offset ? next_byte(p) : scrim_buffer_size(buffer);
    CALL(p, scrim_buffer_update, buffer, offset, next_content(p, size), size);
}

static void read_whole_buffer(player *p, scrim_buffer *buffer) {
    size_t filled = 0;
    if (!buffer || !CALL(p, scrim_buffer_filled_size, buffer, &filled))
        return;
    note_bytes(p, &filled, sizeof filled);
    if (CALL(p, scrim_buffer_read, buffer, 0, p->scratch, scrim_buffer_size(buffer)))
        note_bytes(p, p->scratch, scrim_buffer_size(buffer));
}

void read_buffer(player *p) { read_whole_buffer(p, NEXT_OF(p, p->buffers)); }

void update_constants(player *p) {
    struct {
        float numbers[8];
        uint32_t picks[4];
    } values;
    next_floats(p, values.numbers, COUNT_OF(values.numbers));
    for (size_t i = 0; i < COUNT_OF(values.picks); i++)
        values.picks[i] = next_number(p, 4);
    if (next_rare(p, 4)) {
        scrim_buffer_release(p->constants);
        const scrim_buffer_desc desc = {(size_t)16 * (1 + next_below(p, 3)), &values, .constant = true};
        p->constants = scrim_buffer_create(p->device, &desc, &p->error);
        note(p, p->constants);
    } else if (p->constants) {
        CALL(p, scrim_buffer_update, p->constants, 0, &values, scrim_buffer_size(p->constants));
    }
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
        CALL(p, scrim_set_constant_buffer, p->device, stage, 0, p->constants);
}

/* Small on the whole, but now and then over several tiles, or as long as can be. */
static void next_size(player *p, scrim_texture_desc *desc) {
    const uint32_t shape = next_below(p, 32);
    desc->width = shape == 31 ? SCRIM_MAX_TEXTURE_SIZE : shape > 22 ? 1 + next_byte(p) : 1 + next_below(p, 32);
    desc->height = shape == 30 ? SCRIM_MAX_TEXTURE_SIZE : shape > 22 ? 1 + next_byte(p) : 1 + next_below(p, 32);
    if (shape >= 30)
        *(shape == 30 ? &desc->width : &desc->height) = 1 + next_below(p, 2);
}

static void replace_texture(player *p, uint32_t slot, const scrim_texture_desc *desc) {
    scrim_texture_release(p->textures[slot]);
    p->textures[slot] = scrim_texture_create(p->device, desc, &p->error);
    note(p, p->textures[slot]);
}

void make_texture(player *p) {
    const uint32_t slot = next_below(p, TEXTURES);
    scrim_texture_desc desc = {.format = next_format(p)};
    next_size(p, &desc);
    desc.type = slot == 2 ? SCRIM_TEXTURE_3D : slot == 3 ? SCRIM_TEXTURE_CUBE : SCRIM_TEXTURE_2D;
    desc.layers = next_below(p, 4);
    if (desc.type == SCRIM_TEXTURE_CUBE) {
        desc.height = desc.width = MIN(desc.width, desc.height);
        desc.layers = desc.layers / 2 * 12;
    }
    desc.samples = slot == 4 ? 1U << next_below(p, 4) : 1;
    desc.mips = desc.samples > 1 ? 1 : next_flag(p) ? SCRIM_ALL_MIPS : next_below(p, 3);
    desc.target = next_flag(p);
    desc.generate_mips = desc.mips > 1 && next_flag(p);
    const size_t most = 3 * scrim_format_image_size(desc.format, desc.width + 8, desc.height + 8) * MAX(desc.layers, 6);
    if (most <= MOST_BYTES / 4 && desc.samples == 1)
        desc.data = next_content(p, most);
    replace_texture(p, slot, &desc);
}

/* Makes a set that agrees, and binds it. */
void make_targets(player *p) {
    scrim_texture_desc desc = {.target = true};
    next_size(p, &desc);
    desc.samples = next_flag(p) ? 1U << next_below(p, 4) : 1;
    desc.layers = next_rare(p, 4) ? 3 : 1;
    scrim_targets targets = {0};
    const uint32_t count = next_rare(p, 4) ? next_below(p, 4) : 1;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = DEPTH_TEXTURE - 1 - i;
        desc.format = next_format(p);
        replace_texture(p, slot, &desc);
        targets.color[i == 2 && next_flag(p) ? SCRIM_MAX_TARGETS - 1 : i].texture = p->textures[slot];
    }
    if (!next_rare(p, 4)) {
        desc.format = NEXT_OF(p, DEPTH_FORMATS);
        desc.width += next_rare(p, 8) ? next_byte(p) : 0;
        replace_texture(p, DEPTH_TEXTURE, &desc);
        targets.depth.texture = p->textures[DEPTH_TEXTURE];
        if (targets.depth.texture)
            CALL(p, scrim_clear_depth_stencil, p->device, &targets.depth, SCRIM_CLEAR_DEPTH, 1, 0);
    }
    CALL(p, scrim_set_targets, p->device, &targets);
}

static scrim_subresource next_image(player *p) {
    scrim_subresource image = {NEXT_OF(p, p->textures)};
    image.mip = next_rare(p, 4) ? next_number(p, 4) : 0;
    image.layer = next_rare(p, 4) ? next_number(p, 6) : 0;
    return image;
}

static size_t size_of(scrim_subresource image) {
    const scrim_texture_desc *desc = scrim_texture_describe(image.texture);
    const uint32_t mip = MIN(image.mip, SCRIM_MAX_MIPS);
    return MIN(MOST_BYTES,
               scrim_format_image_size(desc->format, MAX(desc->width >> mip, 1), MAX(desc->height >> mip, 1)));
}

void update_texture(player *p) {
    const scrim_subresource image = next_image(p);
    if (image.texture)
        CALL(p, scrim_texture_update, image, next_content(p, size_of(image)), size_of(image));
}

static void read_image(player *p, scrim_subresource image) {
    if (image.texture && CALL(p, scrim_texture_read, image, p->scratch, size_of(image)))
        note_bytes(p, p->scratch, size_of(image));
}

void read_texture(player *p) { read_image(p, next_image(p)); }

void toggle_readback(player *p) {
    if (p->readback) {
        if (CALL(p, scrim_readback_end, p->readback, p->scratch, p->readback_size))
            note_bytes(p, p->scratch, p->readback_size);
        p->readback = NULL;
        return;
    }
    const scrim_subresource image = next_image(p);
    if (!image.texture)
        return;
    p->readback = scrim_readback_begin(image, &p->error);
    p->readback_size = size_of(image);
    note(p, p->readback);
}

static void read_resolved(player *p, scrim_subresource source) {
    const scrim_texture_desc *desc = scrim_texture_describe(source.texture);
    const scrim_texture_desc single = {.format = desc->format, desc->width, desc->height, .target = true};
    const scrim_subresource destination = {scrim_texture_create(p->device, &single, &p->error)};
    if (note(p, destination.texture) && CALL(p, scrim_resolve, destination, source))
        read_image(p, destination);
    scrim_texture_release(destination.texture);
}

void resolve(player *p) {
    const scrim_subresource source = next_image(p), destination = next_image(p);
    if (source.texture && next_flag(p))
        read_resolved(p, source);
    else
        CALL(p, scrim_resolve, destination, source);
}

void generate_mips(player *p) {
    scrim_texture *texture = NEXT_OF(p, p->textures);
    if (texture)
        CALL(p, scrim_generate_mips, texture);
}

void release_something(player *p) {
    const uint32_t which = next_below(p, TEXTURES + BUFFERS + 1);
    if (which < TEXTURES) {
        scrim_texture_release(p->textures[which]);
        p->textures[which] = NULL;
        return;
    }
    scrim_buffer **buffer = which < TEXTURES + BUFFERS ? &p->buffers[which - TEXTURES] : &p->constants;
    scrim_buffer_release(*buffer);
    *buffer = NULL;
}

void read_everything(player *p) {
    for (size_t i = 0; i < BUFFERS; i++)
        read_whole_buffer(p, p->buffers[i]);
    for (size_t i = 0; i < TEXTURES; i++)
        if (p->textures[i])
            (scrim_texture_describe(p->textures[i])->samples > 1 ? read_resolved
                                                                 : read_image)(p, (scrim_subresource){p->textures[i]});
}
