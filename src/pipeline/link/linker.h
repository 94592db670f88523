/* What the linker's files share.
 *
 * Stages are linked from the last to the first. Each is copied through the IR builder, with its inputs replaced and its
 * outputs held in variables until the end, or until a vertex is emitted. Once it is optimized, the inputs that are left
 * tell the stage before it which outputs to write, so whatever feeds nothing is dropped all the way back. */
#ifndef SCRIM_PIPELINE_LINK_LINKER_H
#define SCRIM_PIPELINE_LINK_LINKER_H

#include "ir/builder.h"
#include "pipeline/link/link.h"

enum { NO_ELEMENT = -1 };

/* One scalar on its way from a stage to the next. */
typedef struct wire {
    uint32_t output; /* the producer's slot, as the front end numbers them */
    program_varying mode;
} wire;

typedef ARRAY(wire) wire_list;

typedef struct stage_linker {
    const link_key *key;
    link_result *result;
    arena *memory, *scratch; /* both jump on failure */
    scrim_error *error;

    scrim_stage stage;
    const scrim_shader_info *info;
    const scrim_shader_info *producer, *consumer; /* the stages on either side, or NULL */
    ir_code code;
    ir_builder *builder;

    int *sources;       /* for each input element, the producer's output element */
    wire_list incoming; /* an input's slot is its index here */
    wire_list outgoing; /* the consumer's `incoming` */
    bool reads_sample_position;

    uint32_t first_output_variable;
    int position, point_size, layer, viewport; /* output elements that the rasterizer takes */
    uint32_t *stream_outputs;                  /* the output slot of each of the program's stream words */
} stage_linker;

/* ---- signature.c ---- */

/* The output element of this semantic and stream. */
int link_find_output(const scrim_shader_info *info, const char *semantic, uint32_t index, uint32_t stream);
int link_find_system_output(const scrim_shader_info *info, scrim_system_value value, uint32_t stream);

/* Fills in `sources`. */
void link_match_signatures(stage_linker *linker);

/* "POSITION" for "SV_POSITION" and the reverse, since files mix them freely; NULL for any other semantic. */
const char *link_semantic_alias(const char *semantic);

static inline bool link_has_semantic(const scrim_signature_element *element, const char *semantic) {
    return !strcmp(element->semantic, semantic);
}

/* The stream whose vertices reach the pixel shader. */
static inline uint32_t link_stream(const stage_linker *linker, const scrim_shader_info *writer) {
    return writer->stage == SCRIM_STAGE_GEOMETRY ? linker->result->program.rasterized_stream : 0;
}

/* Component `component` of (0, 0, 0, 1). */
static inline ir_value link_default(const stage_linker *linker, scrim_scalar_type type, uint32_t component) {
    return type == SCRIM_SCALAR_FLOAT ? ir_float(linker->builder, component == 3)
                                      : ir_uint(linker->builder, component == 3);
}

/* ---- inputs.c ---- */

/* What replaces an IR_INPUT, IR_INPUT_AT or IR_INPUT_CENTROID. */
ir_value link_read_input(stage_linker *linker, const ir_instruction *instruction, const ir_value *operands);

/* A component of one of the producer's outputs, in a pixel shader. */
ir_value link_read_varying(stage_linker *linker, int element, uint32_t component);

/* Numbers the inputs that the optimized code still reads. */
bool link_number_inputs(stage_linker *linker);

/* ---- outputs.c ---- */

/* Decides, before any stage is linked, whether the last stage before the rasterizer reaches it. */
bool link_plan_rasterizing(const link_key *key, linked_program *program, scrim_error *error);

bool link_plan_outputs(stage_linker *linker);

/* Turns the output variables into the program's outputs: those of one vertex of a stream, or those of a pixel. */
void link_write_vertex(stage_linker *linker, uint32_t stream);
void link_write_pixel(stage_linker *linker);

/* ---- stream_output.c ---- */

bool link_plan_stream_output(stage_linker *linker);

/* ---- legacy.c ---- */

void link_apply_fog(stage_linker *linker, ir_value color[4]);
void link_test_alpha(const stage_linker *linker, ir_value alpha);

/* `written` is the shader's PSIZE, or IR_NONE. */
ir_value link_point_size(const stage_linker *linker, ir_value written);
ir_value link_plane_distance(const stage_linker *linker, uint32_t plane, const ir_value position[4]);

/* ---- bindings.c ---- */

/* What replaces an operation on a resource, or an IR_EXTRACT from one; IR_NONE if it stays. */
ir_value link_adapt_resource(const stage_linker *linker, const ir_instruction *instruction, const ir_value *operands);

/* Numbers the constant buffers, samplers and resources that the optimized code still reads. */
void link_number_bindings(stage_linker *linker);

#endif
