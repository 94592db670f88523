/* Seeded random shaders give in each lane what the IR's interpreter gives for that lane alone.
 *
 * The generator leans on what the executor's compiler must get right: uniform and varying values side by side,
 * variables of every reach, breaks across several constructs, and values that outlive the variable they were loaded
 * from. */
#include <stdio.h>

#include "ir/interpret.h"
#include "rig.h"

enum { SHADERS = 4000, INPUTS = 3, OUTPUTS = 4, MAX_VERTICES = 6, MAX_ITEMS = 256 };

/* What is in scope, the innermost last. */
typedef struct choices {
    uint32_t items[MAX_ITEMS], count;
} choices;

typedef struct writer {
    rig *r;
    test_random random;
    choices values, variables, exits;
    uint32_t percent_varying, array, table;
} writer;

static uint32_t roll(writer *w, uint32_t sides) { return test_random_below(&w->random, sides); }

static uint32_t offer(choices *list, uint32_t item) {
    if (list->count < MAX_ITEMS)
        list->items[list->count++] = item;
    return item;
}

static uint32_t choose(writer *w, const choices *list) {
    return list->items[list->count - 1 - roll(w, roll(w, 2) ? MIN(list->count, 3) : list->count)];
}

static ir_value number(writer *w, int depth);

static ir_value masked_number(writer *w, uint32_t mask) {
    return ir_op2(w->r->builder, IR_AND, number(w, 0), ir_uint(w->r->builder, mask));
}

static ir_value comparison(writer *w) {
    static const ir_op TESTS[] = {IR_ULT, IR_ILT, IR_IGE, IR_FLT, IR_FGE};
    const ir_op op = TESTS[roll(w, COUNT_OF(TESTS))];
    ir_value operands[2];
    for (int n = 0; n < 2; n++) {
        operands[n] = masked_number(w, 7);
        if (IR_OP_INFO[op].operand_type == IR_TYPE_F)
            operands[n] = ir_op1(w->r->builder, IR_I_TO_F, operands[n]);
        if (!roll(w, 3))
            rig_emit(w->r, IR_OUTPUT, 0, operands[n]);
    }
    return ir_emit(w->r->builder, op, operands, 0, 0);
}

static ir_value truth(writer *w) {
    ir_value test = comparison(w);
    if (!roll(w, 3))
        test = ir_op2(w->r->builder, roll(w, 2) ? IR_AND : IR_OR, test, comparison(w));
    return roll(w, 3) ? test : ir_op1(w->r->builder, IR_NOT, test);
}

/* Neighbouring words at one index, which may be past the end. */
static ir_value look_up(writer *w) {
    const uint32_t kind = roll(w, 3);
    const ir_op op = kind ? IR_LOAD_ELEMENT : IR_UNIFORM;
    const uint32_t source = kind == 0 ? 0 : kind == 1 ? w->table : w->array;
    const ir_value index = roll(w, 8) ? masked_number(w, kind ? 7 : 31) : number(w, 0);
    offer(&w->values, ir_emit(w->r->builder, op, &index, source, roll(w, 6)));
    return ir_emit(w->r->builder, op, &index, source, roll(w, 6) - 1);
}

static ir_value number(writer *w, int depth) {
    static const ir_op OPS[] = {IR_IADD, IR_ISUB, IR_IMUL, IR_XOR, IR_UMIN, IR_SELECT};
    ir_builder *builder = w->r->builder;
    if (depth > 0 && !roll(w, 8))
        return look_up(w);
    if (depth > 0) {
        const ir_op op = OPS[roll(w, COUNT_OF(OPS))];
        ir_value operands[3] = {op == IR_SELECT ? truth(w) : number(w, depth - 1)};
        for (int n = 1; n < IR_OP_INFO[op].operand_count; n++)
            operands[n] = number(w, (int)roll(w, (uint32_t)depth));
        return ir_emit(builder, op, operands, 0, 0);
    }
    if (roll(w, 100) < w->percent_varying)
        return rig_input(w->r, roll(w, INPUTS));
    switch (roll(w, 4)) {
    case 0: return rig_uniform(w->r, roll(w, RIG_CONSTANTS + 1));
    case 1: return choose(w, &w->values);
    default: return offer(&w->values, ir_op0(builder, IR_LOAD, choose(w, &w->variables)));
    }
}

static void write_body(writer *w, int depth);

static void write_loop(writer *w, int depth) {
    ir_builder *builder = w->r->builder;
    const uint32_t counter = ir_add_variable(builder), value_count = w->values.count;
    const ir_value limit = masked_number(w, 3);
    if (roll(w, 4))
        rig_emit(w->r, IR_STORE, counter, ir_uint(builder, 0));
    const ir_value loop = offer(&w->exits, ir_op0(builder, IR_LOOP, 0));
    const ir_value count = offer(&w->values, ir_op0(builder, IR_LOAD, counter));
    rig_emit(w->r, IR_BREAK, loop, ir_op2(builder, IR_UGE, count, limit));
    write_body(w, depth);
    rig_emit(w->r, IR_STORE, counter, ir_op2(builder, IR_IADD, count, ir_uint(builder, 1)));
    ir_op0(builder, IR_END, 0);
    w->exits.count--;
    w->values.count = value_count;
    if (!roll(w, 4))
        offer(&w->values, ir_op0(builder, IR_LOAD, counter));
}

static void write_branches(writer *w, int depth) {
    const uint32_t exit_count = w->exits.count;
    const bool is_block = !roll(w, 3);
    if (is_block)
        offer(&w->exits, ir_op0(w->r->builder, IR_BLOCK, 0));
    else
        ir_op1(w->r->builder, IR_IF, truth(w));
    write_body(w, depth);
    if (!is_block && roll(w, 2)) {
        ir_op0(w->r->builder, IR_ELSE, 0);
        write_body(w, depth);
    }
    ir_op0(w->r->builder, IR_END, 0);
    w->exits.count = exit_count;
}

static void write_effect(writer *w) {
    if (w->r->stage == SCRIM_STAGE_GEOMETRY)
        ir_op0(w->r->builder, roll(w, 4) ? IR_EMIT : IR_CUT, roll(w, 2));
    else if (w->r->stage == SCRIM_STAGE_PIXEL)
        ir_op1(w->r->builder, IR_DISCARD, truth(w));
}

static void write_statement(writer *w) {
    const uint32_t kind = roll(w, 10);
    const ir_value value = kind == 0 ? truth(w) : number(w, (int)roll(w, 4));
    if (kind == 0 && w->exits.count)
        rig_emit(w->r, IR_BREAK, choose(w, &w->exits), roll(w, 8) ? value : ir_bool(w->r->builder, true));
    else if (kind == 1)
        write_effect(w);
    else if (kind == 2)
        ir_emit(w->r->builder, IR_STORE_ELEMENT, (ir_value[]){masked_number(w, 7), value}, w->array, roll(w, 2));
    else if (kind == 3)
        offer(&w->values, value);
    else if (kind < 7)
        rig_emit(w->r, IR_OUTPUT, roll(w, OUTPUTS), value);
    else
        rig_emit(w->r, IR_STORE, choose(w, &w->variables), value);
}

static void write_body(writer *w, int depth) {
    const uint32_t value_count = w->values.count, variable_count = w->variables.count;
    const uint32_t local = offer(&w->variables, ir_add_variable(w->r->builder));
    if (roll(w, 2))
        rig_emit(w->r, IR_STORE, local, number(w, 0));
    for (uint32_t left = 2 + roll(w, 6); left > 0; left--) {
        if (depth == 0 || roll(w, 4))
            write_statement(w);
        else
            (roll(w, 3) ? write_branches : write_loop)(w, depth - 1);
    }
    w->values.count = value_count;
    w->variables.count = variable_count;
}

static rig *write_shader(uint64_t seed) {
    static const uint32_t TABLE[] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3};
    writer w = {rig_create((scrim_stage)(seed % SCRIM_STAGE_COUNT)), {seed}};
    rig *r = w.r;
    r->program.geometry.max_vertices = MAX_VERTICES;
    w.percent_varying = 2 + roll(&w, 25);
    w.array = ir_add_array(r->builder, 6, NULL);
    w.table = ir_add_array(r->builder, COUNT_OF(TABLE), TABLE);
    offer(&w.values, ir_uint(r->builder, 1));
    offer(&w.variables, ir_add_variable(r->builder));
    write_body(&w, 4);
    write_effect(&w);
    for (uint32_t word = 0; word < RIG_CONSTANTS; word++)
        r->constants[word] = test_random_bits(&w.random);
    for (uint32_t slot = 0; slot < INPUTS; slot++)
        for (uint32_t lane = 0; lane < BATCH_LANES; lane++)
            r->inputs[slot][lane] = roll(&w, slot ? 256 : 2);
    return r;
}

/* What one lane comes to. Other stages have one vertex, whose flags say whether it was discarded. */
typedef struct outcome {
    uint32_t vertex_count, flags[MAX_VERTICES], outputs[MAX_VERTICES][OUTPUTS];
} outcome;

typedef struct recorder {
    outcome result;
    bool strip_is_open[2];
} recorder;

static void record_vertex(void *user, uint32_t stream, const uint32_t *outputs) {
    recorder *record = user;
    outcome *result = &record->result;
    if (result->vertex_count == MAX_VERTICES)
        return;
    result->flags[result->vertex_count] = stream | (record->strip_is_open[stream] ? 0 : EMITTED_STARTS_STRIP);
    memcpy(result->outputs[result->vertex_count++], outputs, sizeof *result->outputs);
    record->strip_is_open[stream] = true;
}

static void record_cut(void *user, uint32_t stream) { ((recorder *)user)->strip_is_open[stream] = false; }

static outcome expected_outcome(const rig *r, uint32_t lane) {
    recorder record = {0};
    ir_invocation run = {
        .buffers[0] = {r->constants, RIG_CONSTANTS}, .emit = record_vertex, .cut = record_cut, .user = &record};
    for (uint32_t slot = 0; slot < INPUTS; slot++)
        run.inputs[0][slot] = r->inputs[slot][lane];
    assert_true(ir_interpret(r->code, &run));
    if (r->stage != SCRIM_STAGE_GEOMETRY) {
        record_vertex(&record, 0, run.outputs);
        record.result.flags[0] = run.discarded ? UINT32_MAX : 0;
    }
    return record.result;
}

static uint32_t read_register(const rig *r, cpu_register place, uint32_t offset) {
    return place == NO_REGISTER ? 0 : r->registers[place + offset];
}

static outcome actual_outcome(const rig *r, uint32_t lane) {
    const cpu_shader *shader = r->shader;
    const bool emits = r->stage == SCRIM_STAGE_GEOMETRY;
    outcome result = {emits ? read_register(r, shader->vertex_count, lane) : 1};
    assert_true(result.vertex_count <= MAX_VERTICES);
    for (uint32_t vertex = 0; vertex < result.vertex_count; vertex++) {
        const uint32_t offset = vertex * shader->vertex_stride + lane;
        result.flags[vertex] = read_register(r, emits ? shader->vertex_flags : shader->discarded, offset);
        for (uint32_t slot = 0; slot < OUTPUTS; slot++)
            result.outputs[vertex][slot] = read_register(r, shader->outputs[slot], offset);
    }
    return result;
}

TEST(each_lane_agrees_with_the_interpreter) {
    for (uint64_t seed = 0; seed < SHADERS; seed++) {
        rig *r = write_shader(seed);
        const uint32_t lanes = 1 + (uint32_t)(seed * 37 % (seed % 4 ? 12 : BATCH_LANES));
        outcome expected[BATCH_LANES];
        for (uint32_t lane = 0; lane < lanes; lane++)
            expected[lane] = expected_outcome(r, lane);
        FOR_EACH_SET (set) {
            assert_true(rig_compile(r, set) && rig_run(r, set, 0, lanes));
            for (uint32_t lane = 0; lane < lanes; lane++) {
                const outcome actual = actual_outcome(r, lane);
                if (memcmp(&actual, &expected[lane], sizeof actual) != 0) {
                    fputs(ir_print(r->code, &r->memory), stderr);
                    fail_msg("%s: seed %d differs in lane %u", set->name, (int)seed, lane);
                }
            }
        }
        rig_destroy(r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_lane_agrees_with_the_interpreter)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
