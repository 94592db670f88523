/* Turns a stage's IR into steps, a run of straight code at a time: first its scalars, which depend on no vector, and
 * then its trees and effects in order. */
#include "base/error.h"
#include "cpu/shader/compiler.h"

enum { MAX_REGISTERS = 1 << 16, MAX_STEPS = 1 << 22 };

/* ---- Scalars ---- */

static uint32_t table_of(const compiler *c, const ir_instruction *lookup) {
    return lookup->a + (lookup->op == IR_UNIFORM ? 0 : c->code->buffer_count);
}

static void move_scalar(compiler *c, place to, place from) {
    ARENA_PUSH(c->out.memory, c->code->strip_steps, (scalar_step){STEP_MOVE, to.at, {from.at}});
}

static void compile_scalar_value(compiler *c, ir_value value) {
    const ir_instruction *instruction = instruction_at(&c->facts, value);
    const ir_value *operands = ir_operands(c->facts.code, value);
    const place result = c->values[value] =
        assembler_scalar(&c->out, instruction->op == IR_CONSTANT ? instruction->a : 0);
    uint32_t index;
    if (instruction->op == IR_CONSTANT)
        return;
    if (instruction->op == IR_LOAD) {
        move_scalar(c, result, c->variables[instruction->a]);
        return;
    }
    if (instruction->op == IR_UNIFORM && ir_is_constant(c->facts.code, operands[0], &index)) {
        if (index + instruction->b < c->code->tables.items[instruction->a].length)
            ARENA_PUSH(c->out.memory, c->code->loads, (scalar_load){result.at, instruction->a, index + instruction->b});
        return;
    }
    scalar_step scalar = {instruction->op, result.at};
    for (int n = 0; n < IR_OP_INFO[instruction->op].operand_count; n++)
        scalar.operands[n] = c->values[operands[n]].at;
    if (is_lookup(&c->facts, instruction))
        scalar = (scalar_step){STEP_LOOK_UP, result.at, {scalar.operands[0], table_of(c, instruction), instruction->b}};
    if (c->facts.values[value].variability == SAME_IN_DRAW)
        ARENA_PUSH(c->out.memory, c->code->prepared_steps, scalar);
    else
        ARENA_PUSH(c->out.memory, c->code->strip_steps, scalar);
}

static void compile_scalars_at(compiler *c, ir_value value) {
    const value_facts *about = &c->facts.values[value];
    for (uint32_t index = about->first_birth; index != IR_NONE; index = c->facts.variables[index].next_birth)
        if (!c->facts.variables[index].varying) {
            c->variables[index] = assembler_scalar(&c->out, 0);
            if (c->facts.variables[index].needs_zero)
                move_scalar(c, c->variables[index], c->zero);
        }
    const ir_instruction *instruction = instruction_at(&c->facts, value);
    if (instruction->op == IR_STORE && !c->facts.variables[instruction->a].varying)
        move_scalar(c, c->variables[instruction->a], c->values[ir_operands(c->facts.code, value)[0]]);
    else if (about->live && about->variability != VARYING)
        compile_scalar_value(c, value);
}

static void compile_scalars(compiler *c, ir_value first, ir_value end) {
    const uint32_t first_step = (uint32_t)c->code->strip_steps.count;
    for (ir_value value = first; value < end; value++)
        compile_scalars_at(c, value);
    if (c->code->strip_steps.count > first_step) {
        step *run = assembler_emit(&c->out, STEP_SCALARS, NOWHERE, NOWHERE, NOWHERE);
        run->a = first_step;
        run->b = (uint32_t)c->code->strip_steps.count - first_step;
        c->out.work += run->b;
    }
}

/* ---- Vectors ---- */

static void lease_results(compiler *c, result_group *group, uint32_t results[4]) {
    for (int n = 0; n < 4; n++)
        results[n] = group->registers[n] =
            group->last_use[n] ? assembler_lease(&c->out, group->last_use[n]) : NO_REGISTER;
}

static void compile_lookup(compiler *c, ir_value value) {
    const ir_instruction *instruction = instruction_at(&c->facts, value);
    const place index = cpu_value(c, ir_operands(c->facts.code, value)[0]);
    assembler_emit(&c->out, STEP_LOOK_UP, index, NOWHERE, NOWHERE)->a = (uint32_t)c->code->lookups.count;
    lookup_site site = {table_of(c, instruction), instruction->b & ~3U};
    lease_results(c, c->facts.values[value].group, site.results);
    ARENA_PUSH(c->out.memory, c->code->lookups, site);
}

static void compile_resource_op(compiler *c, ir_value value) {
    const ir_instruction *instruction = instruction_at(&c->facts, value);
    place operands[IR_TEXTURE_OPERAND_COUNT];
    cpu_operands(c, value, operands);
    for (int n = 0; n < IR_TEXTURE_OPERAND_COUNT; n++)
        if (operands[n].source == FROM_A)
            operands[n] = assembler_to_register(&c->out, ACCUMULATOR);
    texture_site site = {.op = instruction->op,
                         .kind = c->program->stages[c->stage].resources[instruction->a].kind,
                         .resource = instruction->a,
                         .sampler = instruction->b,
                         .mask = c->facts.values[value].scope->masked->parent ? mask_at(c, value).at : NO_REGISTER};
    for (int n = 0; n < IR_TEXTURE_OPERAND_COUNT; n++) {
        /* The filters read the first two coordinates, and a reference, straight from registers. */
        place operand = operands[n].source == FROM_N ? c->zero : operands[n];
        if (n <= IR_TEXTURE_V ? instruction->op != IR_FETCH && instruction->op != IR_QUERY_SIZE
                              : n == IR_TEXTURE_COMPARE && operands[n].source != FROM_N)
            operand = assembler_to_register(&c->out, operand);
        uint32_t bits;
        const bool is_no_offset = n >= IR_TEXTURE_OFFSET && n < IR_TEXTURE_DDX &&
                                  ir_is_constant(c->facts.code, ir_operands(c->facts.code, value)[n], &bits) && !bits;
        site.present |= (uint32_t)(operands[n].source != FROM_N && !is_no_offset) << n;
        site.uniform |= (uint32_t)(operand.source == FROM_U) << n;
        site.operands[n] = operand.at;
    }
    lease_results(c, c->facts.values[value].group, site.results);
    assembler_emit(&c->out, STEP_TEXTURE, NOWHERE, NOWHERE, NOWHERE)->a = (uint32_t)c->code->textures.count;
    ARENA_PUSH(c->out.memory, c->code->textures, site);
}

static bool is_held_by(const compiler *c, ir_value value, uint32_t variable) {
    return c->facts.values[value].variable == variable;
}

/* Loops are full of `if (c) x = y` and `x++`, which take the mask more cheaply than by a selection of its own. */
static bool compile_masked_update(compiler *c, ir_value stored, uint32_t variable, place mask) {
    const ir_op op = c->facts.values[stored].deferred ? instruction_at(&c->facts, stored)->op : IR_OP_COUNT;
    const ir_value *operands = ir_operands(c->facts.code, stored);
    const place target = c->variables[variable];
    uint32_t bits;
    if (op == IR_IADD && is_held_by(c, operands[0], variable) && ir_is_constant(c->facts.code, operands[1], &bits) &&
        bits == 1) {
        emit_into(c, target.at, IR_ISUB, target, mask);
        return true;
    }
    if (op != IR_SELECT || !(is_held_by(c, operands[1], variable) || is_held_by(c, operands[2], variable)))
        return false;
    const bool if_true = is_held_by(c, operands[2], variable);
    emit2(c, if_true ? IR_AND : STEP_AND_NOT, mask, cpu_value(c, operands[0]));
    mask = assembler_to_register(&c->out, ACCUMULATOR);
    assembler_emit(&c->out, IR_SELECT, mask, cpu_value(c, operands[if_true ? 1 : 2]), target);
    assembler_copy(&c->out, target.at, ACCUMULATOR);
    return true;
}

static void compile_store(compiler *c, ir_value value) {
    const uint32_t variable = variable_of(&c->facts, instruction_at(&c->facts, value));
    const ir_value operand = ir_operands(c->facts.code, value)[0];
    const place target = c->variables[variable];
    const bool is_masked = cpu_store_needs_mask(&c->facts, value);
    if (target.source != FROM_R || c->facts.variables[variable].is_alias ||
        (is_masked && compile_masked_update(c, operand, variable, mask_at(c, value))))
        return;
    place stored = cpu_value(c, operand);
    if (stored.source == FROM_R && stored.at == target.at)
        return;
    if (is_masked) {
        assembler_emit(&c->out, IR_SELECT, mask_at(c, value), stored, target);
        stored = ACCUMULATOR;
    }
    assembler_copy(&c->out, target.at, stored);
}

static void compile_discard(compiler *c, ir_value value) {
    const place discarded = register_place(c->shader->discarded);
    place condition = cpu_value(c, ir_operands(c->facts.code, value)[0]);
    if (c->facts.values[value].scope->masked->parent) {
        emit2(c, IR_AND, condition, mask_at(c, value));
        condition = ACCUMULATOR;
    }
    emit_into(c, discarded.at, IR_OR, condition, discarded);
}

static void compile_cut(compiler *c, ir_value value) {
    const place open_strips = in_register(c->code->emitter.open_strips);
    emit2(c, IR_AND, mask_at(c, value), assembler_scalar(&c->out, 1U << instruction_at(&c->facts, value)->a));
    emit_into(c, open_strips.at, STEP_AND_NOT, open_strips, ACCUMULATOR);
}

/* The mask follows the instruction's own operands. */
static void compile_masked_effect(compiler *c, ir_value value) {
    const ir_instruction *instruction = instruction_at(&c->facts, value);
    place operands[3] = {NOWHERE, NOWHERE, NOWHERE};
    cpu_operands(c, value, operands);
    operands[IR_OP_INFO[instruction->op].operand_count] = mask_at(c, value);
    step *added = assembler_emit(&c->out, instruction->op, operands[0], operands[1], operands[2]);
    added->a = instruction->a;
    added->b = instruction->b;
}

static place variable_place(compiler *c, uint32_t variable) {
    if (c->variables[variable].source == FROM_N)
        c->variables[variable] = in_register(assembler_lease(&c->out, c->facts.variables[variable].death));
    return c->variables[variable];
}

static void keep(compiler *c, ir_value value, place result) {
    const value_facts *about = &c->facts.values[value];
    c->values[value] = about->variable == IR_NONE ? in_register(assembler_lease(&c->out, about->last_use))
                                                  : variable_place(c, about->variable);
    assembler_copy(&c->out, c->values[value].at, result);
}

static void compile_value(compiler *c, ir_value value) {
    const ir_instruction *instruction = instruction_at(&c->facts, value);
    if (ir_is_resource_op(instruction->op)) {
        compile_resource_op(c, value);
    } else if (is_lookup(&c->facts, instruction)) {
        compile_lookup(c, value);
    } else if (instruction->op != IR_LOAD) {
        cpu_compute(c, value);
        keep(c, value, ACCUMULATOR);
    } else if (is_held_by(c, value, instruction->a)) {
        c->values[value] = c->variables[instruction->a];
    } else {
        keep(c, value, c->variables[instruction->a]);
    }
}

static void compile_births(compiler *c, ir_value value) {
    for (uint32_t index = c->facts.values[value].first_birth; index != IR_NONE;
         index = c->facts.variables[index].next_birth) {
        const variable_facts *variable = &c->facts.variables[index];
        const place target = variable_place(c, index);
        if (variable->varying && variable->needs_zero)
            assembler_copy(&c->out, target.at, c->zero);
    }
}

static void compile_vectors_at(compiler *c, ir_value value) {
    const value_facts *about = &c->facts.values[value];
    const ir_op op = instruction_at(&c->facts, value)->op;
    compile_births(c, value);
    if (!about->live || about->deferred || about->variability != VARYING || op == IR_INPUT || op == IR_SYSTEM)
        return;
    if (ir_is_control(op))
        cpu_compile_control(c, value);
    else if (op == IR_STORE || op == IR_OUTPUT)
        compile_store(c, value);
    else if (op == IR_STORE_ELEMENT || op == IR_EMIT)
        compile_masked_effect(c, value);
    else if (op == IR_DISCARD)
        compile_discard(c, value);
    else if (op == IR_CUT)
        compile_cut(c, value);
    else
        compile_value(c, value);
}

/* ---- The whole ---- */

static bool within_limits(const compiler *c, scrim_error *error) {
    if (c->out.register_count > MAX_REGISTERS)
        return FAIL(error, SCRIM_ERROR_LIMIT, "a shader holds more than the limit of %d scalars at once",
                    MAX_REGISTERS);
    if (c->code->steps.count > MAX_STEPS)
        return FAIL(error, SCRIM_ERROR_LIMIT, "a shader compiles to more than the limit of %d steps", MAX_STEPS);
    return true;
}

static bool compile_steps(compiler *c, scrim_error *error) {
    cpu_lay_out(c);
    for (ir_value first = 0, end = 0; first < c->facts.length; first = end) {
        while (end < c->facts.length && !ir_is_control(instruction_at(&c->facts, end++)->op))
            continue;
        compile_scalars(c, first, end);
        for (ir_value value = first; value < end; value++) {
            compile_vectors_at(c, value);
            assembler_end_position(&c->out);
            if (!within_limits(c, error))
                return false;
        }
    }
    emit1(c, STEP_STOP, NOWHERE);
    return within_limits(c, error);
}

/* Kept out of its caller, whose variables setjmp() puts at risk. */
__attribute__((noinline)) static const cpu_shader *compile(const step_set *set, const linked_program *program,
                                                           scrim_stage stage, arena *memory, arena *scratch,
                                                           scrim_error *error) {
    const program_stage *source = &program->stages[stage];
    compiler c = {.program = program,
                  .stage = stage,
                  .facts = cpu_analyse(&source->code, stage, scratch),
                  .shader = ARENA_NEW(memory, cpu_shader),
                  .code = ARENA_NEW(memory, cpu_shader_code)};
    cpu_shader_code *code = c.code;
    code->buffer_count = source->constant_buffer_count;
    code->view_count = source->resource_count;
    code->sampler_count = source->sampler_count;
    c.out = assembler_create(set, code, c.facts.length + 1, memory, scratch);
    c.values = ARENA_ARRAY(scratch, place, c.facts.length + 1);
    c.variables = ARENA_ARRAY(scratch, place, c.facts.variable_count);
    c.zero = assembler_scalar(&c.out, 0);
    if (!compile_steps(&c, error))
        return NULL;

    const size_t pointers = code->buffer_count + code->view_count + code->sampler_count;
    code->scalar_copy = c.out.file_bytes / sizeof(uint32_t) + BATCH_LANES;
    c.shader->register_words = round_up(code->scalar_copy + (code->strip_steps.count ? code->scalars.count : 0), 16);
    c.shader->uniform_bytes = round_up(pointers * sizeof(void *) + code->scalars.count * sizeof(uint32_t), 16);
    c.shader->code = code;
    return c.shader;
}

/* Both arenas are outside the function that calls setjmp(), so that what it does to them survives the jump. */
static bool compile_or_run_out(const step_set *set, const linked_program *program, scrim_stage stage, arena *memory,
                               arena *scratch, const cpu_shader **shader, scrim_error *error) {
    jmp_buf failure;
    if (setjmp(failure))
        return false;
    scratch->on_failure = memory->on_failure = &failure;
    *shader = compile(set, program, stage, memory, scratch, error);
    return true;
}

const cpu_shader *cpu_shader_compile(const step_set *set, const linked_program *program, scrim_stage stage,
                                     arena *memory, scrim_error *error) {
    jmp_buf *callers = memory->on_failure;
    arena scratch = {0};
    const cpu_shader *shader = NULL;
    const bool had_memory = compile_or_run_out(set, program, stage, memory, &scratch, &shader, error);
    memory->on_failure = callers;
    scratch.on_failure = NULL;
    arena_free(&scratch);
    if (!had_memory)
        longjmp(*callers, ARENA_OUT_OF_MEMORY);
    return shader;
}
