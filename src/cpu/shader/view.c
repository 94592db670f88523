#include "cpu/shader/view.h"

#include <stdlib.h>

enum {
    MAX_COPIED_TEXELS = 1024 * 1024, /* a copy is over twice the size of its mip */
    MAX_COPIED_HEIGHT = 2048,        /* so that a band's size fits in 15 bits */
    MAX_CACHED_TEXELS = 128 * 128,
    SAMPLES_TO_REPAY_A_TEXEL = 2,
};

static mip_layout layout_of(const cpu_mip *mip, uint32_t pitch, size_t offset) {
    return (mip_layout){(float)mip->width * FRACTION_ONE, (float)mip->height * FRACTION_ONE, pitch, (uint32_t)offset};
}

static void plan_copy(cpu_view *view) {
    const cpu_view_desc *desc = &view->desc;
    footprint_copy *copy = &view->copy;
    const bool wanted = desc->stable && view->format && format_is_rgba8(view->format) && desc->mips[0].layers == 1;
    for (uint32_t index = 0; index < desc->mip_count; index++) {
        const cpu_mip *mip = &desc->mips[index];
        const size_t texel_count = (size_t)mip->width * mip->height;
        if (texel_count > MAX_CACHED_TEXELS)
            copy->first_small_mip = index + 1;
        if (!wanted || texel_count > MAX_COPIED_TEXELS || mip->height > MAX_COPIED_HEIGHT) {
            copy->first_mip = index + 1;
            continue;
        }
        const uint32_t band_size = BAND_PITCH * (mip->height + 1), pitch = band_size - BAND_WIDTH;
        const uint32_t origin = FIXED_ORIGIN_TEXELS + (FIXED_ORIGIN_TEXELS >> BAND_SHIFT & 0xffff) * pitch;
        copy->layouts[index] = copy->layouts[index + 1] = layout_of(mip, pitch, copy->starts[index] - origin);
        copy->starts[index + 1] = copy->starts[index] + (size_t)(mip->width / BAND_WIDTH + 1) * band_size;
    }
    atomic_init(&copy->first_ready, desc->mip_count);
    atomic_init(&copy->demand, 0);
    atomic_flag_clear(&copy->busy);
}

cpu_view *cpu_view_create(const cpu_view_desc *desc) {
    cpu_view *view = calloc(1, sizeof *view);
    if (!view)
        return NULL;
    view->desc = *desc;
    view->desc.samples = MAX(desc->samples, 1);
    view->format = format_describe(desc->format);
    view->is_compact = true;
    const size_t texel_size = view->format ? view->format->bytes : 1;
    for (uint32_t index = 0; index < desc->mip_count; index++) {
        const cpu_mip *mip = &desc->mips[index];
        const size_t start = (uintptr_t)mip->texels - (uintptr_t)desc->mips[0].texels;
        const size_t size = texel_size * mip->width * mip->height * mip->layers * view->desc.samples;
        view->is_compact &= start % texel_size == 0 && start <= UINT32_MAX && start + size <= UINT32_MAX;
        view->layouts[index] = view->layouts[index + 1] = layout_of(mip, mip->width, start / texel_size);
        view->sizes[index] = view->sizes[index + 1] = (mip_size){mip->width, mip->height, mip->layers, (uint32_t)start};
    }
    plan_copy(view);
    return view;
}

void cpu_view_destroy(cpu_view *view) {
    if (view)
        free(view->copy.entries);
    free(view);
}

static void copy_mip(const cpu_mip *mip, uint64_t *entries) {
    const size_t width = mip->width, height = mip->height;
    for (size_t left = 0; left <= width; left += BAND_WIDTH) {
        size_t columns[BAND_PITCH];
        for (size_t x = 0; x < BAND_PITCH; x++)
            columns[x] = (left + x + width - 1) % width * 4;
        const uint8_t *upper = mip->texels + (height - 1) * width * 4;
        for (size_t y = 0; y <= height; y++) {
            const uint8_t *lower = mip->texels + (y < height ? y : 0) * width * 4;
            for (size_t x = 0; x < BAND_PITCH; x++) {
                uint32_t pair[2];
                memcpy(&pair[0], upper + columns[x], 4);
                memcpy(&pair[1], lower + columns[x], 4);
                *entries++ = (pair[0] | (uint64_t)pair[1] << 32) ^ 0x8080808080808080;
            }
            upper = lower;
        }
    }
}

/* Copies, from the smallest mip up, as many as the demand pays for. */
static void extend_copy(const cpu_view *view, footprint_copy *copy) {
    uint32_t ready = atomic_load(&copy->first_ready), demand = atomic_load(&copy->demand);
    for (; ready > copy->first_mip; ready--) {
        const cpu_mip *mip = &view->desc.mips[ready - 1];
        const uint32_t price = mip->width * mip->height * SAMPLES_TO_REPAY_A_TEXEL;
        if (demand < price)
            break;
        demand -= price;
        atomic_fetch_sub(&copy->demand, price);
        if (!copy->entries && !(copy->entries = malloc(copy->starts[view->desc.mip_count] * sizeof *copy->entries)))
            break;
        copy_mip(mip, copy->entries + copy->starts[ready - 1]);
        atomic_store(&copy->first_ready, ready - 1);
    }
}

void cpu_view_note_demand(const cpu_view *view, uint32_t lanes) {
    footprint_copy *copy = (footprint_copy *)&view->copy; /* a cache, which is no part of what the view shows */
    atomic_fetch_add_explicit(&copy->demand, lanes, memory_order_relaxed);
    if (!atomic_flag_test_and_set(&copy->busy)) {
        extend_copy(view, copy);
        atomic_flag_clear(&copy->busy);
    }
}
