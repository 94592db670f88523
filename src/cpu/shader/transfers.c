/* The steps that move words to or from a different place in each lane: tables, arrays, emitted vertices and inputs that
 * are interpolated on request. */
#include "cpu/shader/strip.h"

/* ---- Tables and arrays ---- */

static void gather_words(const uint32_t *words, uint32_t length, vuint first, vint *const results[4], uint32_t n) {
    for (uint32_t k = 0; k < 4; k++) {
        const vint inside = first + k < length;
        if (results[k])
            results[k][n] = length ? v_gather(words, (vint)((first + k) * 4) & inside) & inside : inside;
    }
}

void KERNEL(cpu_look_up)(strip *s, const step *at) {
    const lookup_site *site = &s->code->lookups.items[at->a];
    const word_table *table = &s->code->tables.items[site->table];
    const uint32_t *words = table_words(s, table), length = table->length, first_word = site->first_word;
    const uint32_t whole_records = length > 3 ? length - 3 : 0, vector_count = s->vector_count;
    const vuint *indices = (const vuint *)strip_register(s, at->operands[0]);
    vint *results[4];
    for (int k = 0; k < 4; k++)
        results[k] = site->results[k] == NO_REGISTER ? NULL : strip_register(s, site->results[k]);

    vuint offsets[STRIP_VECTORS];
    for (uint32_t n = 0; n < vector_count; n++)
        offsets[n] = (indices[n] + first_word) * 4;
    for (uint32_t n = 0; n < vector_count; n++) {
        if (!v_all(indices[n] + first_word < whole_records)) {
            gather_words(words, length, indices[n] + first_word, results, n);
            continue;
        }
        vfloat fields[4];
        v_load_records(words, (const uint32_t *)&offsets[n], fields);
        UNROLLED
        for (int k = 0; k < 4; k++)
            if (results[k])
                results[k][n] = (vint)fields[k];
    }
}

void KERNEL(cpu_clear_array)(strip *s, const step *at) {
    const register_array *array = &s->code->arrays[at->a];
    memset(strip_register(s, array->first), 0, array->length * sizeof(vint[STRIP_VECTORS]));
}

/* The place of each lane's element in its array, in words. */
INLINE vint element_words(vuint index, uint32_t n) {
    return (vint)(index * STRIP_LANES + n * LANES + (vuint)v_lane_index());
}

void KERNEL(cpu_load_elements)(strip *s, const step *at, vint *results) {
    const register_array *array = &s->code->arrays[at->a];
    for (uint32_t n = 0; n < STRIP_VECTORS; n++) {
        const vuint index = (vuint)strip_register(s, at->operands[0])[n] + at->b;
        const vint inside = index < array->length;
        results[n] = v_gather(strip_register(s, array->first), (element_words(index, n) & inside) * 4) & inside;
    }
}

void KERNEL(cpu_store_elements)(strip *s, const step *at) {
    const register_array *array = &s->code->arrays[at->a];
    int32_t *words = (int32_t *)strip_register(s, array->first);
    for (uint32_t n = 0; n < s->vector_count; n++) {
        const vuint index = (vuint)strip_register(s, at->operands[0])[n] + at->b;
        const vint places = element_words(index, n), values = strip_register(s, at->operands[1])[n];
        for (uint32_t lanes = v_bits(strip_register(s, at->operands[2])[n] & (index < array->length)); lanes;
             lanes &= lanes - 1)
            words[places[__builtin_ctz(lanes)]] = values[__builtin_ctz(lanes)];
    }
}

/* ---- Geometry shaders ---- */

enum { BATCH_VECTORS = BATCH_LANES / LANES };

/* Writes one vertex for these lanes of vector n. Lanes that have yet to reach it may be overwritten. */
INLINE void write_vertex(const strip *s, uint32_t n, vint *vertex, vint flags, vint lanes, bool overwrite) {
    const vertex_emitter emitter = s->code->emitter;
    const char *sources = s->file + n * sizeof(vint);
    *vertex = overwrite ? flags : vi_select(lanes, flags, *vertex);
    for (uint32_t k = 0; k < emitter.source_count; k++) {
        const vint value = *(const vint *)(sources + emitter.sources[k]);
        vertex += BATCH_VECTORS;
        *vertex = overwrite ? value : vi_select(lanes, value, *vertex);
    }
}

void KERNEL(cpu_emit)(strip *s, const step *at) {
    const cpu_shader *shader = s->shader;
    vint *counts = strip_register(s, shader->vertex_count * 4), *open = strip_register(s, s->code->emitter.open_strips);
    const int32_t stream = (int32_t)at->a, stream_bit = 1 << stream;
    for (uint32_t n = 0; n < s->vector_count; n++) {
        const vint count = counts[n];
        const vint emitting = strip_register(s, at->operands[0])[n] & (count < (int32_t)s->code->emitter.max_vertices);
        const vint flags = stream | (((open[n] & stream_bit) == 0) & EMITTED_STARTS_STRIP);
        for (uint32_t waiting = v_bits(emitting); waiting;) {
            const int32_t index = count[__builtin_ctz(waiting)];
            const vint lanes = emitting & (count == index);
            vint *vertex = strip_register(s, (shader->vertex_flags + (uint32_t)index * shader->vertex_stride) * 4) + n;
            if (v_any(count > index))
                write_vertex(s, n, vertex, flags, lanes, false);
            else
                write_vertex(s, n, vertex, flags, lanes, true);
            waiting &= ~v_bits(lanes);
        }
        open[n] |= emitting & stream_bit;
        counts[n] = count - emitting;
    }
    s->work += s->code->emitter.source_count;
}

/* ---- Interpolation. The caller's function works on whole batches. ---- */

static void interpolate(strip *s, const step *at, const float *offset_x, const float *offset_y, vint *results) {
    _Alignas(64) float values[BATCH_LANES] = {0};
    s->batch->interpolate(s->batch->user, at->a, offset_x, offset_y, values);
    memcpy(results, values + s->first_lane, sizeof(vint[STRIP_VECTORS]));
}

void KERNEL(cpu_interpolate_at)(strip *s, const step *at, vint *results) {
    _Alignas(64) float offsets[2][BATCH_LANES] = {0};
    for (int axis = 0; axis < 2; axis++)
        memcpy(offsets[axis] + s->first_lane, strip_register(s, at->operands[axis]), s->lanes * sizeof(float));
    interpolate(s, at, offsets[0], offsets[1], results);
}

void KERNEL(cpu_interpolate_centroid)(strip *s, const step *at, vint *results) {
    interpolate(s, at, NULL, NULL, results);
}
