/* The history of one pixel: what each fragment brought, which tests it passed, and how it was blended.
 *
 * The numbers are the ones that the CPU back end's kernels computed. On Vulkan, tracing is SCRIM_ERROR_UNSUPPORTED. */
#ifndef SCRIM_TRACE_H
#define SCRIM_TRACE_H

#include <scrim/state.h>

typedef enum scrim_verdict {
    SCRIM_VERDICT_WRITTEN,
    SCRIM_VERDICT_DISCARDED, /* by the shader, or by the alpha test */
    SCRIM_VERDICT_MASKED,    /* by the sample mask, SV_Coverage or alpha-to-coverage */
    SCRIM_VERDICT_STENCIL_FAILED,
    SCRIM_VERDICT_DEPTH_FAILED,
} scrim_verdict;

/* Integer outputs and targets are given as the nearest floats. */
typedef struct scrim_trace_blend {
    bool written; /* whether the fields below are set */
    scrim_target_blend state;
    float source[4], source_factor[4], source_term[4];
    float destination[4], destination_factor[4], destination_term[4];
    float result[4]; /* as stored: masked, and rounded to the format */
} scrim_trace_blend;

/* One sample of one fragment. */
typedef struct scrim_trace_event {
    uint32_t draw;      /* counted from scrim_trace_begin() */
    uint32_t tag;       /* scrim_draw_desc.tag */
    uint32_t primitive; /* within its draw and instance, before any geometry shader */
    bool front_face;
    uint32_t sample;
    uint32_t raster_coverage, final_coverage; /* of the whole fragment: as rasterized, and after masks and discard */
    uint32_t output_mask;                     /* bit n: the shader writes SV_Target n */
    float outputs[SCRIM_MAX_TARGETS][4];
    bool depth_tested, stencil_tested;
    float depth, stored_depth;
    uint8_t stencil_before, stencil_after;
    scrim_verdict verdict;
    scrim_trace_blend blends[SCRIM_MAX_TARGETS];
} scrim_trace_event;

/* Records the draws that follow, at this pixel of layer 0 of whatever targets they draw to. */
SCRIM_API bool scrim_trace_begin(scrim_device *device, uint32_t x, uint32_t y, scrim_error *error);

/* Gives the events in the order that they took effect. They last until the next trace, or the device's end. */
SCRIM_API bool scrim_trace_end(scrim_device *device, const scrim_trace_event **events, size_t *count,
                               scrim_error *error);

#endif
