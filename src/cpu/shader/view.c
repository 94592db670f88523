#include "cpu/shader/view.h"

#include <stdlib.h>

enum {
    /* Larger mips are bound by memory traffic, which a copy of twice the size would add to. */
    MAX_COPIED_TEXELS = 512 * 512,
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
        if (!wanted || (size_t)mip->width * mip->height > MAX_COPIED_TEXELS) {
            copy->first_mip = index + 1;
            continue;
        }
        copy->layouts[index] = copy->layouts[index + 1] = layout_of(mip, mip->width + 2, copy->entry_count);
        copy->entry_count += (size_t)(mip->width + 2) * (mip->height + 1);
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
    for (size_t y = 0; y <= height; y++, entries += width + 2) {
        const uint8_t *upper = mip->texels + (y + height - 1) % height * width * 4;
        const uint8_t *lower = mip->texels + y % height * width * 4;
        for (size_t x = 0; x < width; x++) {
            uint32_t pair[2];
            memcpy(&pair[0], upper + 4 * x, 4);
            memcpy(&pair[1], lower + 4 * x, 4);
            entries[x + 1] = (pair[0] | (uint64_t)pair[1] << 32) ^ 0x8080808080808080;
        }
        entries[0] = entries[width];
        entries[width + 1] = entries[1];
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
        if (!copy->entries && !(copy->entries = malloc(copy->entry_count * sizeof *copy->entries)))
            break;
        copy_mip(mip, copy->entries + copy->layouts[ready - 1].offset);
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
