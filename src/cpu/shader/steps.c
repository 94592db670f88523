/* The steps' functions, and the table of their forms.
 *
 * The accumulator is a function's last eight parameters, which every calling convention here keeps in vector registers,
 * and each function ends by calling the next, which the compiler turns into a jump. One that leaves the straight path
 * returns its target to the loop at the bottom of this file instead. */
#include "cpu/shader/arithmetic.h"
#include "cpu/shader/strip.h"

/* About as long as a thousand simple steps take in each of the most rounds allowed: a second or two. */
#define MAX_WORK ((uint64_t)SCRIM_MAX_LOOP_ITERATIONS * 1024)

#define PARAMETERS                                                                                              \
    const step *at, char *file, const uint32_t *scalars, strip *s, vint a0, vint a1, vint a2, vint a3, vint a4, \
        vint a5, vint a6, vint a7
typedef const step *typed_step_function(PARAMETERS);

/* NOLINTBEGIN(bugprone-macro-parentheses): these paste names and declarations */
#define STEP(name) static const step *name(PARAMETERS)
#define EACH(m, ...)                                                                                            \
    m(0, __VA_ARGS__) m(1, __VA_ARGS__) m(2, __VA_ARGS__) m(3, __VA_ARGS__) m(4, __VA_ARGS__) m(5, __VA_ARGS__) \
        m(6, __VA_ARGS__) m(7, __VA_ARGS__)
#define NEXT() ((typed_step_function *)at[1].run)(at + 1, file, scalars, s, a0, a1, a2, a3, a4, a5, a6, a7)
#define LOAD(n, from) a##n = (from)[n];
#define STORE(n, to) (to)[n] = a##n;
/* After a call, so that the accumulator need not be saved across it. */
#define SPOIL(n, unused) a##n = (vint){0};

/* ---- Arithmetic ---- */

#define OPERAND_A(k, n) a##n
#define OPERAND_R(k, n) ((const vint *)(file + at->operands[k]))[n]
#define OPERAND_U(k, n) vi_splat((int32_t)scalars[at->operands[k]])
#define OPERAND_S(k, n) x
#define OPERAND_N(k, n) x
#define APPLY(n, op, i, j, k)                                    \
    {                                                            \
        const vint x = OPERAND_##i(0, n);                        \
        a##n = op_##op(x, OPERAND_##j(1, n), OPERAND_##k(2, n)); \
    }

#define DEFINE(family, op, i, j, k) \
    STEP(op##_##i##j##k) {          \
        EACH(APPLY, op, i, j, k)    \
        return NEXT();              \
    }
#define DEFINE_STORING(family, op, i, j, k)         \
    DEFINE(family, op, i, j, k)                     \
    STEP(op##_##i##j##k##_store) {                  \
        vint *result = (vint *)(file + at->result); \
        EACH(APPLY, op, i, j, k)                    \
        EACH(STORE, result)                         \
        return NEXT();                              \
    }

#define FORM(code, i, j, k, run, run_and_store) \
    {code, {FROM_##i, FROM_##j, FROM_##k}, (step_function *)run, (step_function *)run_and_store},
#define LIST(family, op, i, j, k) FORM(family##_##op, i, j, k, op##_##i##j##k, NULL)
#define LIST_STORING(family, op, i, j, k) FORM(family##_##op, i, j, k, op##_##i##j##k, op##_##i##j##k##_store)

/* clang-format off */
#define UNARY(F, op) F(IR, op, A, N, N)
#define COMMUTING(F, op) F(IR, op, A, R, N) F(IR, op, A, U, N)
#define ORDERED(F, op) COMMUTING(F, op) F(IR, op, R, A, N)
#define COMPARING(F, op) ORDERED(F, op) F(IR, op, U, A, N) F(IR, op, R, U, N) F(IR, op, U, R, N)

/* Every operation has a form that asks only for the accumulator and registers. The commonest have one for each way in
 * which their operands are likely to come, and those under W can write their result as well. */
#define ARITHMETIC_FORMS(F, W) \
    W(STEP, MOVE, A, N, N) W(STEP, MOVE, R, N, N) W(STEP, MOVE, U, N, N) \
    COMMUTING(W, FADD) W(IR, FADD, R, R, N) W(IR, FADD, R, U, N) \
    COMMUTING(W, FMUL) W(IR, FMUL, R, R, N) W(IR, FMUL, R, U, N) W(IR, FMUL, A, S, N) W(IR, FMUL, R, S, N) \
    ORDERED(W, FSUB) W(IR, FSUB, U, A, N) W(IR, FSUB, R, R, N) W(IR, FSUB, R, U, N) W(IR, FSUB, U, R, N) \
    W(IR, FMAD, A, R, R) W(IR, FMAD, A, R, U) W(IR, FMAD, A, U, R) W(IR, FMAD, A, U, U) W(IR, FMAD, A, S, R) \
    W(IR, FMAD, R, R, A) W(IR, FMAD, R, U, A) W(IR, FMAD, R, S, A) W(IR, FMAD, R, S, R) \
    W(IR, FMAD, R, R, R) W(IR, FMAD, R, R, U) W(IR, FMAD, R, U, R) W(IR, FMAD, R, U, U) \
    W(STEP, FNMAD, A, R, R) W(STEP, FNMAD, A, U, R) W(STEP, FNMAD, R, R, A) F(STEP, FNMAD, A, R, U) F(STEP, FNMAD, R, R, R) \
    F(STEP, FNMAD, R, S, R) F(STEP, FNMAD, R, S, A) F(STEP, FNMAD, R, S, U) \
    W(STEP, FMSUB, A, R, R) W(STEP, FMSUB, A, U, R) W(STEP, FMSUB, R, R, A) F(STEP, FMSUB, R, U, A) F(STEP, FMSUB, R, R, R) \
    ORDERED(F, FDIV) W(IR, FDIV, U, A, N) \
    COMMUTING(W, FMIN) COMMUTING(W, FMAX) \
    W(STEP, FMIN_NUMBER, A, U, N) W(STEP, FMAX_NUMBER, A, U, N) \
    UNARY(W, FSAT) UNARY(W, FNEG) W(IR, FNEG, R, N, N) UNARY(F, FABS) F(IR, FABS, R, N, N) \
    UNARY(F, FLOOR) UNARY(F, CEIL) UNARY(F, TRUNC) UNARY(F, ROUND) UNARY(F, FRAC) \
    UNARY(W, SQRT) UNARY(W, RSQRT) UNARY(F, EXP2) UNARY(F, LOG2) UNARY(F, SIN) UNARY(F, COS) \
    COMMUTING(F, FEQ) COMMUTING(F, FNE) \
    COMPARING(W, FLT) COMPARING(F, FGE) COMPARING(W, ILT) COMPARING(F, IGE) \
    COMMUTING(W, IADD) W(IR, IADD, R, U, N) ORDERED(F, ISUB) W(IR, ISUB, R, R, N) \
    COMMUTING(F, IMUL) W(IR, IMUL, R, U, N) F(IR, UDIV, A, R, N) F(IR, UREM, A, R, N) \
    COMMUTING(F, IMIN) COMMUTING(F, IMAX) COMMUTING(F, UMIN) COMMUTING(F, UMAX) \
    COMMUTING(F, IEQ) COMMUTING(F, INE) COMMUTING(F, ULT) COMMUTING(F, UGE) \
    W(IR, AND, A, R, N) W(IR, AND, R, R, N) F(IR, AND, A, U, N) W(IR, OR, A, R, N) F(IR, OR, A, U, N) \
    COMMUTING(F, XOR) UNARY(F, NOT) \
    W(STEP, AND_NOT, R, A, N) W(STEP, AND_NOT, R, R, N) \
    COMMUTING(W, SHL) COMMUTING(F, ISHR) COMMUTING(F, USHR) \
    UNARY(F, COUNT_BITS) UNARY(F, REVERSE_BITS) UNARY(F, HIGHEST_BIT) \
    UNARY(F, F_TO_I) UNARY(F, F_TO_U) UNARY(F, I_TO_F) UNARY(F, U_TO_F) UNARY(F, F_TO_HALF) UNARY(F, HALF_TO_F) \
    W(IR, SELECT, R, A, R) W(IR, SELECT, R, R, R) W(IR, SELECT, R, U, R) F(IR, SELECT, R, A, U) F(IR, SELECT, R, R, A) \
    F(IR, SELECT, A, R, R) F(IR, SELECT, A, R, U) F(IR, SELECT, A, U, R) F(IR, SELECT, A, U, U) \
    F(IR, SELECT, U, A, R) F(IR, SELECT, U, R, A) \
    UNARY(F, DDX_COARSE) UNARY(F, DDY_COARSE) UNARY(F, DDX_FINE) UNARY(F, DDY_FINE)
/* clang-format on */

ARITHMETIC_FORMS(DEFINE, DEFINE_STORING)

/* ---- Work that is done elsewhere ---- */

#define CALLING_STEP(name, function) \
    STEP(name) {                     \
        KERNEL(function)(s, at);     \
        EACH(SPOIL, 0)               \
        return NEXT();               \
    }
#define FETCHING_STEP(name, function)            \
    STEP(name) {                                 \
        KERNEL(function)(s, at, s->handed_back); \
        EACH(LOAD, s->handed_back)               \
        return NEXT();                           \
    }

CALLING_STEP(look_up, cpu_look_up)
CALLING_STEP(clear_array, cpu_clear_array)
CALLING_STEP(store_elements, cpu_store_elements)
CALLING_STEP(emit, cpu_emit)
CALLING_STEP(texture, cpu_texture)
FETCHING_STEP(load_elements, cpu_load_elements)
FETCHING_STEP(input_at, cpu_interpolate_at)
FETCHING_STEP(input_centroid, cpu_interpolate_centroid)

STEP(run_scalars) {
    KERNEL(cpu_run_scalars)(s, s->code->strip_steps.items + at->a, at->b);
    EACH(SPOIL, 0)
    return NEXT();
}

/* ---- Lanes, and arrays at a uniform index ---- */

#define IS_LIVE(n, unused) a##n = v_lane_index() + n * LANES < (int32_t)s->lanes;
STEP(live_lanes) {
    EACH(IS_LIVE, 0)
    return NEXT();
}

/* NULL past the end. */
INLINE vint *uniform_element(const strip *s, const step *at) {
    const register_array *array = &s->code->arrays[at->a];
    const uint32_t index = s->scalars[at->operands[0]] + at->b;
    return index < array->length ? strip_register(s, array->first) + index * STRIP_VECTORS : NULL;
}

STEP(load_element) {
    static const vint ZEROS[STRIP_VECTORS];
    const vint *element = uniform_element(s, at);
    element = element ? element : ZEROS;
    EACH(LOAD, element)
    return NEXT();
}

#define STORE_ACTIVE(n, to) (to)[n] = vi_select(mask[n], a##n, (to)[n]);
STEP(store_element) {
    vint *element = uniform_element(s, at);
    const vint *mask = strip_register(s, at->operands[2]);
    if (element) {
        EACH(STORE_ACTIVE, element)
    }
    return NEXT();
}

/* ---- Jumps ---- */

INLINE const step *target_of(const strip *s, const step *jump) { return s->code->steps.items + jump->a; }

STEP(jump_if) { return scalars[at->operands[0]] ? target_of(s, at) : NEXT(); }
STEP(jump_unless) { return scalars[at->operands[0]] ? NEXT() : target_of(s, at); }
#define ANY_LANE() v_any(((a0 | a1) | (a2 | a3)) | ((a4 | a5) | (a6 | a7)))
STEP(jump_if_none) { return ANY_LANE() ? NEXT() : target_of(s, at); }

#define NARROW(n, unused) mask[n] = a##n = mask[n] & (a##n ^ leaves);
#define DEFINE_NARROWING(family, op, i, j, k)          \
    STEP(narrow_##op##_##i##j) {                       \
        vint *mask = (vint *)(file + at->operands[2]); \
        const vint leaves = vi_splat((int32_t)at->b);  \
        EACH(APPLY, op, i, j, k)                       \
        EACH(NARROW, 0)                                \
        return ANY_LANE() ? NEXT() : target_of(s, at); \
    }
#define LIST_NARROWING(family, op, i, j, k) FORM(STEP_NARROW_##op, i, j, R, narrow_##op##_##i##j, NULL)
#define NARROWING_FORMS(F) \
    F(STEP, MOVE, A, N, N) COMPARING(F, FLT) COMPARING(F, FGE) COMPARING(F, ILT) COMPARING(F, IGE)
NARROWING_FORMS(DEFINE_NARROWING)

#define IGNORE(n, unused) (void)a##n;
#define LAST_STEP(name, next)                         \
    STEP(name) {                                      \
        EACH(IGNORE, 0)                               \
        (void)at, (void)file, (void)scalars, (void)s; \
        return next;                                  \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

INLINE const step *next_round(strip *s, const step *at) {
    s->work += at->b;
    s->endless = ++s->rounds > SCRIM_MAX_LOOP_ITERATIONS || s->work > MAX_WORK;
    return s->endless ? NULL : target_of(s, at);
}

/* NOLINTBEGIN(readability-non-const-parameter): all steps have one type */
LAST_STEP(jump, target_of(s, at))
LAST_STEP(repeat, next_round(s, at))
LAST_STEP(stop, NULL)
/* NOLINTEND(readability-non-const-parameter) */

/* clang-format off */
static const step_form FORMS[] = {
    ARITHMETIC_FORMS(LIST, LIST_STORING)
    NARROWING_FORMS(LIST_NARROWING)
    FORM(STEP_LOOK_UP, R, N, N, look_up, NULL)
    FORM(STEP_CLEAR_ARRAY, N, N, N, clear_array, NULL)
    FORM(IR_LOAD_ELEMENT, R, N, N, load_elements, NULL)
    FORM(IR_LOAD_ELEMENT, U, N, N, load_element, NULL)
    FORM(IR_STORE_ELEMENT, U, A, R, store_element, NULL)
    FORM(IR_STORE_ELEMENT, R, R, R, store_elements, NULL)
    FORM(IR_EMIT, R, N, N, emit, NULL)
    FORM(STEP_TEXTURE, N, N, N, texture, NULL)
    FORM(IR_INPUT_AT, R, R, N, input_at, NULL)
    FORM(IR_INPUT_CENTROID, N, N, N, input_centroid, NULL)
    FORM(STEP_SCALARS, N, N, N, run_scalars, NULL)
    FORM(STEP_LIVE_LANES, N, N, N, live_lanes, NULL)
    FORM(STEP_JUMP, N, N, N, jump, NULL)
    FORM(STEP_JUMP_IF, U, N, N, jump_if, NULL)
    FORM(STEP_JUMP_UNLESS, U, N, N, jump_unless, NULL)
    FORM(STEP_JUMP_IF_NONE, A, N, N, jump_if_none, NULL)
    FORM(STEP_REPEAT, N, N, N, repeat, NULL)
    FORM(STEP_STOP, N, N, N, stop, NULL)
};
/* clang-format on */

const step_set KERNEL(cpu_steps) = {FORMS, COUNT_OF(FORMS), STRIP_LANES};

void KERNEL(cpu_run_steps)(strip *s) {
    const vint zero = {0};
    for (const step *at = s->code->steps.items; at;)
        at = ((typed_step_function *)at->run)(at, s->file, s->scalars, s, zero, zero, zero, zero, zero, zero, zero,
                                              zero);
}
