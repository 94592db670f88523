/* Single texels at whole coordinates, and sizes. Here alone a texture may be of any size. */
#include "cpu/shader/sampler.h"

/* Four words from (row * width + x) * size in each lane's mip. */
INLINE void load_words(const cpu_view *view, const lane_mips *mips, vint row, vint x, uint32_t size, vint inside,
                       vint words[4]) {
    const vuint rows = (vuint)(row & inside), columns = (vuint)(x & inside), widths = (vuint)mips->size[0];
    vuint offsets = mips->start + (rows * widths + columns) * size;
    const void *base = view->desc.mips[0].texels;
    qint gathered[LANES];
    if (!view->is_compact) {
        for (int lane = 0; lane < LANES; lane++)
            gathered[lane] = q_load(view->desc.mips[mips->mip[lane]].texels +
                                    ((size_t)rows[lane] * widths[lane] + columns[lane]) * size);
        base = gathered;
        offsets = (vuint)v_lane_index() * (uint32_t)sizeof *gathered;
    }
    vfloat fields[4];
    v_load_records_at(base, offsets, fields);
    UNROLLED
    for (int n = 0; n < 4; n++)
        words[n] = (vint)fields[n] & inside;
}

void KERNEL(cpu_load_texels)(const cpu_view *view, const lane_mips *mips, const vint position[3], vint inside,
                             vfloat rgba[4]) {
    static const format_info RGBA8 = {.channels = 4, .bits = {8, 8, 8, 8}, .shift = {0, 8, 16, 24}};
    vint words[4];
    const vuint row = (vuint)position[2] * (vuint)mips->size[1] + (vuint)position[1];
    load_words(view, mips, (vint)row, position[0], view->format->bytes, inside, words);
    if (view->desc.format == SCRIM_FORMAT_RGBA8_UNORM)
        texel_decode(&RGBA8, words, rgba);
    else
        texel_decode(view->format, words, rgba);
}

INLINE vint is_below(vint index, vint count) { return (vuint)index < (vuint)count; }
INLINE vint add_wrapping(vint a, vint b) { return (vint)((vuint)a + (vuint)b); }

INLINE vint element_count(const cpu_view *view) {
    return vi_splat((int32_t)(view->sizes[0].width / (view->format ? view->format->bytes : 4)));
}

static void fetch_from_buffer(const sampling *job, const lane_mips *mips, size_t n, vfloat rgba[4]) {
    const vint index = int_operand(job, IR_TEXTURE_U, n), count = element_count(job->view), zero = {0};
    const vint inside = is_below(index, count);
    if (job->view->format) {
        KERNEL(cpu_load_texels)(job->view, mips, (const vint[3]){index}, inside, rgba);
        return;
    }
    vint words[4];
    load_words(job->view, mips, zero, index, 4, inside, words);
    for (int k = 0; k < 4; k++)
        rgba[k] = (vfloat)(words[k] & is_below(add_wrapping(index, vi_splat(k)), count));
}

static void fetch_from_texture(const sampling *job, lane_mips *mips, size_t n, vfloat rgba[4]) {
    const cpu_view *view = job->view;
    const bool has_samples = job->site->kind == SCRIM_RESOURCE_TEXTURE_2D_MS;
    const vint selector = int_operand(job, IR_TEXTURE_LOD, n);
    vint inside = is_below(selector, vi_splat((int32_t)(has_samples ? view->desc.samples : view->desc.mip_count)));
    if (!has_samples && view->desc.mip_count > 1)
        *mips = find_mips(view, selector & inside);
    vint position[3];
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = axis < 2 || job->site->kind == SCRIM_RESOURCE_TEXTURE_3D
                             ? add_wrapping(int_operand(job, IR_TEXTURE_U + axis, n), texel_offset(job, axis, n))
                             : int_operand(job, IR_TEXTURE_LAYER, n);
        inside &= is_below(position[axis], mips->size[axis]);
    }
    if (has_samples)
        position[2] = (position[2] & inside) * (int32_t)view->desc.samples + (selector & inside);
    KERNEL(cpu_load_texels)(view, mips, position, inside, rgba);
}

INLINE bool is_buffer(const sampling *job) {
    return job->site->kind == SCRIM_RESOURCE_TYPED_BUFFER || job->site->kind == SCRIM_RESOURCE_RAW_BUFFER;
}

void KERNEL(cpu_fetch)(const sampling *job, const taps *at) {
    lane_mips mips = find_mips(job->view, vi_splat(0));
    FOR_EACH_VECTOR (n, at->vectors) {
        vfloat rgba[4];
        if (is_buffer(job))
            fetch_from_buffer(job, &mips, n, rgba);
        else
            fetch_from_texture(job, &mips, n, rgba);
        store_results(at, n, rgba);
    }
}

/* A mip that is not there has a size of zero. */
void KERNEL(cpu_query_size)(const sampling *job, const taps *at) {
    const cpu_view_desc *desc = &job->view->desc;
    const scrim_resource_kind kind = job->site->kind;
    const vint count = vi_splat((int32_t)(kind == SCRIM_RESOURCE_TEXTURE_2D_MS ? desc->samples : desc->mip_count));
    FOR_EACH_VECTOR (n, at->vectors) {
        const vint mip = int_operand(job, IR_TEXTURE_LOD, n),
                   exists = is_below(mip, vi_splat((int32_t)desc->mip_count));
        const lane_mips mips = find_mips(job->view, mip & exists);
        const vint width = is_buffer(job) ? element_count(job->view) : mips.size[0];
        const vint layers = kind == SCRIM_RESOURCE_TEXTURE_CUBE ? mips.size[2] / 6 : mips.size[2];
        store_results(at, n,
                      (const vfloat[4]){(vfloat)(width & exists), (vfloat)(mips.size[1] & exists),
                                        (vfloat)(layers & exists), (vfloat)count});
    }
}
