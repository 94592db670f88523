/* The sections that define textures, buffers, samplers and the input layout. */
#include <stdio.h>

#include "base/format.h"
#include "runner.h"

typedef struct resource {
    scrim_texture_desc texture;
    bool is_buffer, is_raw, is_structured;
    ARRAY(uint32_t) words;
} resource;

static bool read_size(scanner line, resource *r) {
    scrim_texture_desc *desc = &r->texture;
    if (!scan_text(&line, "("))
        return false;
    r->is_raw |= scan_text(&line, "raw_buffer");
    r->is_buffer = r->is_raw || scan_text(&line, "buffer");
    if (r->is_buffer)
        return true;
    if (scan_text(&line, "3d"))
        desc->type = SCRIM_TEXTURE_3D;
    else if (scan_text(&line, "2dms ,"))
        scan_uint(&line, &desc->samples);
    else if (!scan_text(&line, "2d") && !scan_text(&line, "2darray"))
        return false;
    uint32_t *const extents[] = {&desc->width, &desc->height, &desc->layers};
    for (size_t i = 0; i < COUNT_OF(extents) && scan_text(&line, ","); i++)
        scan_uint(&line, extents[i]);
    return scan_text(&line, ")");
}

/* A structured buffer may mix types, and tells them apart by the decimal point. */
static bool next_is_float(scanner line, const resource *r) {
    if (r->is_structured)
        return line.next[strspn(line.next, " \t-0123456789")] == '.';
    return !format_is_integer(format_describe(r->texture.format));
}

static bool read_resource_line(scanner line, resource *r) {
    if (scan_text(&line, "format"))
        return scan_format(&line, &r->texture.format);
    if (scan_text(&line, "size"))
        return read_size(line, r);
    if (scan_text(&line, "levels"))
        return scan_uint(&line, &r->texture.mips);
    if (scan_text(&line, "stride"))
        return r->is_raw = r->is_structured = true;
    for (uint32_t word; scan_word(&line, next_is_float(line, r), &word);)
        if (!ARRAY_PUSH(r->words, word))
            return false;
    return scan_is_over(line);
}

static scrim_buffer *create_buffer(runner *run, const resource *r) {
    const scrim_buffer_desc desc = {r->words.count * sizeof *r->words.items, r->words.items};
    return scrim_buffer_create(run->device, &desc, &run->error);
}

static scrim_texture *create_texture(runner *run, const resource *r) {
    scrim_texture_desc desc = r->texture;
    size_t size = 0;
    for (uint32_t mip = 0; mip < CLAMP(desc.mips, 1, SCRIM_MAX_MIPS); mip++)
        size += scrim_format_image_size(desc.format, mip_extent(desc.width, mip), mip_extent(desc.height, mip)) *
                mip_extent(desc.layers, desc.type == SCRIM_TEXTURE_3D ? mip : 0);
    if (r->words.count && r->words.count * sizeof *r->words.items < size)
        return NULL;
    desc.data = r->words.items;
    return scrim_texture_create(run->device, &desc, &run->error);
}

bool bind_view(runner *run, uint32_t slot, const scrim_view *view) {
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
        if (!scrim_set_view(run->device, stage, slot, view, &run->error))
            return false;
    return true;
}

static bool define_view(runner *run, uint32_t slot, const resource *r) {
    scrim_view view = {.format = r->is_buffer && !r->is_raw ? r->texture.format : SCRIM_FORMAT_UNKNOWN};
    if (r->is_buffer)
        view.buffer = create_buffer(run, r);
    else
        view.texture = create_texture(run, r);
    const bool bound = (view.buffer || view.texture) && bind_view(run, slot, &view);
    scrim_buffer_release(view.buffer);
    scrim_texture_release(view.texture);
    return bound;
}

static bool define_target(runner *run, uint32_t slot, resource *r) {
    r->texture.target = true;
    scrim_texture_release(run->targets[slot]);
    run->targets[slot] = create_texture(run, r);
    run->image.texture = NULL;
    return run->targets[slot] != NULL;
}

static bool create_resource(runner *run, scanner header, resource *r) {
    uint32_t slot;
    if (scan_text(&header, "srv") && scan_uint(&header, &slot))
        return define_view(run, slot, r);
    if (scan_text(&header, "rtv") && scan_uint(&header, &slot) && slot < SCRIM_MAX_TARGETS)
        return define_target(run, slot, r);
    if (scan_text(&header, "dsv")) {
        r->texture.format = SCRIM_FORMAT_D32_FLOAT;
        return define_target(run, DEPTH_TARGET, r);
    }
    if (!scan_text(&header, "vb") || !scan_uint(&header, &slot) || slot >= SCRIM_MAX_VERTEX_BUFFERS)
        return false;
    scrim_buffer_release(run->vertex_buffers[slot]);
    run->vertex_buffers[slot] = create_buffer(run, r);
    return run->vertex_buffers[slot] != NULL;
}

bool define_resource(runner *run, scanner header, const char *body) {
    resource r = {.texture = {.format = SCRIM_FORMAT_RGBA32_FLOAT, .width = TARGET_WIDTH, .height = TARGET_HEIGHT}};
    bool succeeded = true;
    for (; body && succeeded; body = next_line(body))
        succeeded = read_resource_line((scanner){body}, &r);
    succeeded = succeeded && create_resource(run, header, &r);
    ARRAY_FREE(r.words);
    return succeeded;
}

static bool read_sampler_line(scanner line, scrim_sampler_desc *desc) {
    scrim_filter *const filters[] = {&desc->min_filter, &desc->mag_filter, &desc->mip_filter};
    scrim_address *const addresses[] = {&desc->address_u, &desc->address_v, &desc->address_w};
    if (scan_text(&line, "comparison"))
        return scan_comparison(&line, &desc->comparison);
    if (scan_text(&line, "filter"))
        for (size_t i = 0; i < COUNT_OF(filters); i++)
            *filters[i] =
                !scan_text(&line, "linear") && scan_text(&line, "point") ? SCRIM_FILTER_POINT : SCRIM_FILTER_LINEAR;
    else if (scan_text(&line, "address"))
        for (size_t i = 0; i < COUNT_OF(addresses); i++)
            *addresses[i] =
                !scan_text(&line, "clamp") && scan_text(&line, "wrap") ? SCRIM_ADDRESS_WRAP : SCRIM_ADDRESS_CLAMP;
    return scan_is_over(line);
}

bool define_sampler(runner *run, scanner header, const char *body) {
    scrim_sampler_desc desc = {0};
    uint32_t slot;
    if (!scan_uint(&header, &slot))
        return false;
    for (; body; body = next_line(body))
        if (!read_sampler_line((scanner){body}, &desc))
            return false;
    scrim_sampler *sampler = scrim_sampler_create(run->device, &desc, &run->error);
    bool bound = sampler != NULL;
    for (scrim_stage stage = 0; bound && stage < SCRIM_STAGE_COUNT; stage++)
        bound = scrim_set_sampler(run->device, stage, slot, sampler, &run->error);
    scrim_sampler_release(sampler);
    return bound;
}

/* Each line is "slot format semantic [index]", and a slot's elements are tightly packed. */
bool define_input_layout(runner *run, const char *body) {
    run->element_count = 0;
    memset(run->strides, 0, sizeof run->strides);
    for (; body; body = next_line(body)) {
        scanner line = {body};
        if (scan_is_over(line))
            continue;
        scrim_vertex_element element = {0};
        if (run->element_count == SCRIM_MAX_VERTEX_ELEMENTS || !scan_uint(&line, &element.slot) ||
            element.slot >= SCRIM_MAX_VERTEX_BUFFERS || !scan_format(&line, &element.format))
            return false;
        const char *name = line.next + strspn(line.next, " \t");
        const size_t length = strcspn(name, " \t\r\n");
        uint32_t index = 0;
        scan_uint(&(scanner){name + length}, &index);
        char *semantic = run->semantics[run->element_count];
        snprintf(semantic, sizeof *run->semantics, "%.*s%u", (int)length, name, index);
        element.semantic = semantic;
        element.offset = run->strides[element.slot];
        run->strides[element.slot] += format_describe(element.format)->bytes;
        run->elements[run->element_count++] = element;
    }
    return true;
}
