/* Each input becomes a vertex attribute, a wire from the stage before, a system value or a constant. */
#include "pipeline/layout.h"
#include "pipeline/link/linker.h"

/* Direct3D 9 has only floats between stages, so an integer that is declared there converts by value. */
static ir_value convert(ir_builder *builder, ir_value value, scrim_scalar_type from, scrim_scalar_type to) {
    if ((from == SCRIM_SCALAR_FLOAT) == (to == SCRIM_SCALAR_FLOAT))
        return value;
    switch (to) {
    case SCRIM_SCALAR_FLOAT: return ir_op1(builder, from == SCRIM_SCALAR_INT ? IR_I_TO_F : IR_U_TO_F, value);
    case SCRIM_SCALAR_INT: return ir_op1(builder, IR_F_TO_I, value);
    case SCRIM_SCALAR_UINT: return ir_op1(builder, IR_F_TO_U, value);
    default: return ir_op2(builder, IR_FNE, value, ir_float(builder, 0));
    }
}

static ir_value read_system(const stage_linker *linker, ir_system_value value) {
    return ir_op0(linker->builder, IR_SYSTEM, value);
}

/* ---- Vertex attributes ---- */

static const program_attribute *find_attribute(const stage_linker *linker, const scrim_signature_element *input) {
    const program_attribute *found = layout_find(linker->key->input_layout, input->semantic, input->semantic_index);
    const char *alias = link_semantic_alias(input->semantic);
    return found || !alias ? found : layout_find(linker->key->input_layout, alias, input->semantic_index);
}

static ir_value read_vertex_input(const stage_linker *linker, const scrim_signature_element *input, uint32_t slot) {
    if (input->system_value == SCRIM_SV_VERTEX_ID || input->system_value == SCRIM_SV_INSTANCE_ID)
        return read_system(linker, input->system_value == SCRIM_SV_VERTEX_ID ? IR_SV_VERTEX_ID : IR_SV_INSTANCE_ID);
    if (!is_legacy(linker->info))
        return ir_op0(linker->builder, IR_INPUT, slot);
    const program_attribute *attribute = find_attribute(linker, input);
    if (!attribute)
        return link_default(linker, input->type, slot % 4);
    return convert(linker->builder, ir_op0(linker->builder, IR_INPUT, slot),
                   format_scalar_type(format_describe(attribute->format)), input->type);
}

static bool add_attribute(const stage_linker *linker, const scrim_signature_element *input) {
    linked_program *program = &linker->result->program;
    const program_attribute *attribute = find_attribute(linker, input);
    if (!attribute)
        return FAIL_CALL(linker->error, "the vertex shader reads %s%u, %s", input->semantic, input->semantic_index,
                         linker->key->input_layout ? "which the input layout lacks" : "and no input layout is bound");
    if (program->attribute_count == SCRIM_MAX_VERTEX_ELEMENTS)
        return FAIL(linker->error, SCRIM_ERROR_LIMIT, "the vertex shader reads more than the limit of %d elements",
                    SCRIM_MAX_VERTEX_ELEMENTS);
    program->attributes[program->attribute_count++] = *attribute;
    uint8_t *alignment = &linker->result->vertex_alignments[attribute->buffer];
    *alignment = MAX(*alignment, layout_alignment(attribute->format));
    return true;
}

static bool number_attributes(stage_linker *linker) {
    uint32_t *numbers = ARENA_ARRAY(linker->scratch, uint32_t, linker->info->input_count); /* from 1 */
    for (size_t i = 0; i < linker->code.instructions.count; i++) {
        ir_instruction *instruction = &linker->code.instructions.items[i];
        if (instruction->op != IR_INPUT)
            continue;
        const uint32_t element = instruction->a / 4;
        if (!numbers[element]) {
            if (!add_attribute(linker, &linker->info->inputs[element]))
                return false;
            numbers[element] = linker->result->program.attribute_count;
        }
        instruction->a = 4 * (numbers[element] - 1) + instruction->a % 4;
    }
    return true;
}

/* ---- Wires ---- */

static uint32_t find_wire(stage_linker *linker, int element, uint32_t component, program_varying mode) {
    const wire wanted = {4 * (uint32_t)element + component, mode};
    for (uint32_t i = 0; i < linker->incoming.count; i++)
        if (!memcmp(&linker->incoming.items[i], &wanted, sizeof wanted))
            return i;
    ARENA_PUSH(linker->scratch, linker->incoming, wanted);
    return (uint32_t)linker->incoming.count - 1;
}

ir_value link_read_varying(stage_linker *linker, int element, uint32_t component) {
    return ir_op0(linker->builder, IR_INPUT, find_wire(linker, element, component, (program_varying){0}));
}

static program_varying choose_mode(const stage_linker *linker, const scrim_signature_element *input,
                                   scrim_scalar_type carried) {
    if (linker->stage != SCRIM_STAGE_PIXEL)
        return (program_varying){0};
    if (carried != SCRIM_SCALAR_FLOAT || input->interpolation == SCRIM_INTERPOLATE_FLAT ||
        (linker->key->flat_shading && link_has_semantic(input, "COLOR")))
        return (program_varying){SCRIM_INTERPOLATE_FLAT};
    return (program_varying){input->interpolation, linker->key->samples > 1 ? input->sampling : SCRIM_AT_CENTER};
}

static ir_value read_wire(stage_linker *linker, const ir_instruction *instruction, const ir_value *operands) {
    const scrim_signature_element *input = &linker->info->inputs[instruction->a / 4];
    const int source = linker->sources[instruction->a / 4];
    const uint32_t component = instruction->a % 4;
    const bool legacy = is_legacy(linker->info) || is_legacy(linker->producer);
    if (source == NO_ELEMENT) {
        const bool is_diffuse = legacy && link_has_semantic(input, "COLOR") && input->semantic_index == 0;
        return is_diffuse ? link_default(linker, input->type, 3) : ir_uint(linker->builder, 0);
    }
    const scrim_signature_element *output = &linker->producer->outputs[source];
    if (component >= output->components)
        return legacy ? link_default(linker, input->type, component) : ir_uint(linker->builder, 0);

    const scrim_scalar_type carried = legacy ? output->type : input->type;
    const program_varying mode = choose_mode(linker, input, carried);
    const bool same_anywhere = mode.interpolation == SCRIM_INTERPOLATE_FLAT ||
                               (instruction->op == IR_INPUT_CENTROID && linker->key->samples == 1);
    const ir_value value = ir_emit(linker->builder, same_anywhere ? IR_INPUT : instruction->op, operands,
                                   find_wire(linker, source, component, mode), instruction->b);
    return convert(linker->builder, value, carried, input->type);
}

static uint32_t mode_rank(program_varying mode) { return mode.interpolation * (SCRIM_AT_SAMPLE + 1) + mode.sampling; }

static bool number_wires(stage_linker *linker) {
    const wire_list all = linker->incoming;
    ir_instruction *instructions = linker->code.instructions.items;
    bool *used = ARENA_ARRAY(linker->scratch, bool, all.count);
    for (size_t i = 0; i < linker->code.instructions.count; i++)
        if (ir_reads_input(instructions[i].op))
            used[instructions[i].a] = true;

    uint32_t *numbers = ARENA_ARRAY(linker->scratch, uint32_t, all.count);
    linker->incoming = (wire_list){0};
    for (uint32_t rank = 0; rank <= mode_rank((program_varying){SCRIM_INTERPOLATE_FLAT}); rank++)
        for (size_t i = 0; i < all.count; i++)
            if (used[i] && mode_rank(all.items[i].mode) == rank) {
                numbers[i] = (uint32_t)linker->incoming.count;
                ARENA_PUSH(linker->scratch, linker->incoming, all.items[i]);
            }
    for (size_t i = 0; i < linker->code.instructions.count; i++)
        if (ir_reads_input(instructions[i].op))
            instructions[i].a = numbers[instructions[i].a];
    return linker->incoming.count <= MAX_VARYINGS ||
           FAIL(linker->error, SCRIM_ERROR_LIMIT, "the %s shader reads %zu scalars per vertex, past the limit of %d",
                stage_name(linker->stage), linker->incoming.count, MAX_VARYINGS);
}

/* ---- Geometry and pixel shaders' own inputs ---- */

static bool may_shade_samples(const scrim_shader_info *info) {
    for (uint32_t i = 0; i < info->input_count; i++)
        if (info->inputs[i].sampling == SCRIM_AT_SAMPLE || info->inputs[i].system_value == SCRIM_SV_SAMPLE_INDEX)
            return true;
    return false;
}

/* Within the pixel: its centre when all its samples are covered, or none, and otherwise the first that is. */
static ir_value centroid_offset(const stage_linker *linker, uint32_t axis) {
    ir_builder *builder = linker->builder;
    const uint32_t samples = linker->key->samples;
    const ir_value coverage = read_system(linker, IR_SV_COVERAGE), center = ir_float(builder, 0.5f);
    ir_value offset = center;
    for (uint32_t sample = samples; sample-- > 0;) {
        const ir_value bit = ir_op2(builder, IR_AND, coverage, ir_uint(builder, 1U << sample));
        const ir_value place = ir_float(builder, (float)(SAMPLE_POSITIONS[samples + sample][axis] + 8) / 16);
        offset = ir_op3(builder, IR_SELECT, ir_op2(builder, IR_INE, bit, ir_uint(builder, 0)), place, offset);
    }
    const ir_value is_full = ir_op2(builder, IR_IEQ, coverage, ir_uint(builder, (1U << samples) - 1));
    return ir_op3(builder, IR_SELECT, is_full, center, offset);
}

/* A back end gives the sample's place whenever it shades samples, and Direct3D only when the position asks for it. */
static ir_value read_pixel_position(stage_linker *linker, const scrim_signature_element *input, uint32_t component) {
    ir_builder *builder = linker->builder;
    const ir_value value = read_system(linker, IR_SV_POSITION_X + component);
    if (component < 2 && input->system_value == SCRIM_SV_VPOS)
        return ir_op1(builder, IR_FLOOR, value);
    if (linker->key->samples == 1)
        return value;
    linker->reads_sample_position |= input->sampling == SCRIM_AT_SAMPLE;
    if (component >= 2 || input->sampling == SCRIM_AT_SAMPLE ||
        (input->sampling == SCRIM_AT_CENTER && !may_shade_samples(linker->info)))
        return value;
    const ir_value offset =
        input->sampling == SCRIM_AT_CENTER ? ir_float(builder, 0.5f) : centroid_offset(linker, component);
    return ir_op2(builder, IR_FADD, ir_op1(builder, IR_FLOOR, value), offset);
}

static ir_value read_face(const stage_linker *linker, const scrim_signature_element *input) {
    ir_builder *builder = linker->builder;
    const ir_value is_front = read_system(linker, IR_SV_IS_FRONT_FACE);
    if (input->type != SCRIM_SCALAR_FLOAT)
        return is_front;
    return ir_op3(builder, IR_SELECT, is_front, ir_float(builder, 1),
                  ir_float(builder, link_has_semantic(input, "VFACE") ? -1 : 0));
}

/* IR_NONE for what comes from the stage before. */
static ir_value read_pixel_input(stage_linker *linker, const scrim_signature_element *input, uint32_t component) {
    switch (input->system_value) {
    case SCRIM_SV_POSITION:
    case SCRIM_SV_VPOS: return read_pixel_position(linker, input, component);
    case SCRIM_SV_IS_FRONT_FACE: return read_face(linker, input);
    case SCRIM_SV_COVERAGE: return read_system(linker, IR_SV_COVERAGE);
    case SCRIM_SV_SAMPLE_INDEX:
        return linker->key->samples > 1 ? read_system(linker, IR_SV_SAMPLE_INDEX) : ir_uint(linker->builder, 0);
    case SCRIM_SV_PRIMITIVE_ID:
        return linker->producer->stage == SCRIM_STAGE_VERTEX ? read_system(linker, IR_SV_PRIMITIVE_ID) : IR_NONE;
    default: break;
    }
    if (!linker->key->point_sprite || !link_has_semantic(input, "TEXCOORD") || input->type != SCRIM_SCALAR_FLOAT)
        return IR_NONE;
    return component < 2 ? read_system(linker, IR_SV_POINT_U + component)
                         : link_default(linker, input->type, component);
}

static ir_value read_geometry_input(const stage_linker *linker, const scrim_signature_element *input) {
    return input->system_value == SCRIM_SV_PRIMITIVE_ID     ? read_system(linker, IR_SV_PRIMITIVE_ID)
           : input->system_value == SCRIM_SV_GS_INSTANCE_ID ? read_system(linker, IR_SV_GS_INSTANCE_ID)
                                                            : IR_NONE;
}

ir_value link_read_input(stage_linker *linker, const ir_instruction *instruction, const ir_value *operands) {
    const scrim_signature_element *input = &linker->info->inputs[instruction->a / 4];
    if (linker->stage == SCRIM_STAGE_VERTEX)
        return read_vertex_input(linker, input, instruction->a);
    const ir_value own = linker->stage == SCRIM_STAGE_PIXEL ? read_pixel_input(linker, input, instruction->a % 4)
                                                            : read_geometry_input(linker, input);
    return own != IR_NONE ? own : read_wire(linker, instruction, operands);
}

bool link_number_inputs(stage_linker *linker) {
    if (linker->stage == SCRIM_STAGE_VERTEX)
        return number_attributes(linker);
    if (!number_wires(linker))
        return false;
    linked_program *program = &linker->result->program;
    for (size_t i = 0; linker->stage == SCRIM_STAGE_PIXEL && i < linker->incoming.count; i++) {
        program->varyings[program->varying_count++] = linker->incoming.items[i].mode;
        program->per_sample |= linker->incoming.items[i].mode.sampling == SCRIM_AT_SAMPLE;
    }
    return true;
}
