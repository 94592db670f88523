/* The IR's operations, stated once for the builder, printer, validator and back ends.
 *
 * Every value is 32 untyped bits, and a boolean is 0 or all ones. Floats flush denormals. Each row gives the name, the
 * count of operands, how operands and result are read (Float, Int, Unsigned, Boolean, Any, or None), and flags. */
#ifndef SCRIM_IR_OPS_H
#define SCRIM_IR_OPS_H

/* clang-format off */

/* Functions of their operands alone. */
#define IR_ARITHMETIC_OPS(X) \
    X(FADD, 2, F, F, IR_COMMUTES) \
    X(FSUB, 2, F, F, 0) \
    X(FMUL, 2, F, F, IR_COMMUTES) \
    X(FDIV, 2, F, F, 0) \
    X(FMAD, 3, F, F, IR_COMMUTES)  /* a * b + c, fused */ \
    X(FMIN, 2, F, F, IR_COMMUTES)  /* min and max return the operand that is not NaN */ \
    X(FMAX, 2, F, F, IR_COMMUTES) \
    X(FNEG, 1, F, F, 0) \
    X(FABS, 1, F, F, 0) \
    X(FSAT, 1, F, F, 0)            /* NaN gives 0 */ \
    X(FLOOR, 1, F, F, 0) \
    X(CEIL, 1, F, F, 0) \
    X(TRUNC, 1, F, F, 0) \
    X(ROUND, 1, F, F, 0)           /* to nearest even */ \
    X(FRAC, 1, F, F, 0) \
    X(SQRT, 1, F, F, 0) \
    X(RSQRT, 1, F, F, IR_APPROXIMATE) \
    X(EXP2, 1, F, F, IR_APPROXIMATE) \
    X(LOG2, 1, F, F, IR_APPROXIMATE) \
    X(SIN, 1, F, F, IR_APPROXIMATE) \
    X(COS, 1, F, F, IR_APPROXIMATE) \
    X(FEQ, 2, F, B, IR_COMMUTES) \
    X(FNE, 2, F, B, IR_COMMUTES)   /* the one comparison that NaN passes */ \
    X(FLT, 2, F, B, 0) \
    X(FGE, 2, F, B, 0) \
    X(IADD, 2, I, I, IR_COMMUTES) \
    X(ISUB, 2, I, I, 0) \
    X(IMUL, 2, I, I, IR_COMMUTES) \
    X(UDIV, 2, U, U, 0)            /* by zero, UDIV and UREM give all ones */ \
    X(UREM, 2, U, U, 0) \
    X(IMIN, 2, I, I, IR_COMMUTES) \
    X(IMAX, 2, I, I, IR_COMMUTES) \
    X(UMIN, 2, U, U, IR_COMMUTES) \
    X(UMAX, 2, U, U, IR_COMMUTES) \
    X(IEQ, 2, I, B, IR_COMMUTES) \
    X(INE, 2, I, B, IR_COMMUTES) \
    X(ILT, 2, I, B, 0) \
    X(IGE, 2, I, B, 0) \
    X(ULT, 2, U, B, 0) \
    X(UGE, 2, U, B, 0) \
    X(AND, 2, U, U, IR_COMMUTES)   /* these four serve booleans too */ \
    X(OR, 2, U, U, IR_COMMUTES) \
    X(XOR, 2, U, U, IR_COMMUTES) \
    X(NOT, 1, U, U, 0) \
    X(SHL, 2, U, U, 0)             /* shifts use the low five bits of the count */ \
    X(ISHR, 2, I, I, 0) \
    X(USHR, 2, U, U, 0) \
    X(COUNT_BITS, 1, U, U, 0) \
    X(REVERSE_BITS, 1, U, U, 0) \
    X(HIGHEST_BIT, 1, U, U, 0)     /* counted from bit 0; all ones for 0 */ \
    X(F_TO_I, 1, F, I, 0)          /* toward zero and saturating; NaN gives 0 */ \
    X(F_TO_U, 1, F, U, 0) \
    X(I_TO_F, 1, I, F, 0) \
    X(U_TO_F, 1, U, F, 0) \
    X(F_TO_HALF, 1, F, U, 0)       /* toward zero, into the low 16 bits */ \
    X(HALF_TO_F, 1, U, F, 0) \
    X(SELECT, 3, A, A, 0)          /* a boolean, the value if true, the value if false */

/* Differences across a 2x2 quad. */
#define IR_DERIVATIVE_OPS(X) \
    X(DDX_COARSE, 1, F, F, IR_USES_QUAD) \
    X(DDY_COARSE, 1, F, F, IR_USES_QUAD) \
    X(DDX_FINE, 1, F, F, IR_USES_QUAD) \
    X(DDY_FINE, 1, F, F, IR_USES_QUAD)

/* `a` and `b` are the instruction's immediates. The sum (operand + b) wraps at 32 bits. */
#define IR_DATA_OPS(X) \
    X(CONSTANT, 0, N, A, 0)                /* a: the bits */ \
    X(INPUT, 0, N, A, 0)                   /* a: slot; b: a geometry shader's vertex */ \
    X(INPUT_AT, 2, F, F, 0)                /* a: slot, interpolated at an x and y offset from the centre, in pixels */ \
    X(INPUT_CENTROID, 0, N, F, 0)          /* a: slot, interpolated at the centroid */ \
    X(SYSTEM, 0, N, A, 0)                  /* a: ir_system_value */ \
    X(UNIFORM, 1, U, A, 0)                 /* word (operand + b) of constant buffer a; 0 past its end */ \
    X(LOAD, 0, N, A, IR_READS_STATE)       /* a: variable */ \
    X(STORE, 1, A, N, IR_HAS_EFFECT)       /* a: variable */ \
    X(LOAD_ELEMENT, 1, U, A, IR_READS_STATE) /* element (operand + b) of array a; 0 past its end */ \
    X(STORE_ELEMENT, 2, A, N, IR_HAS_EFFECT) /* index, value; as above, and dropped past the end */ \
    X(OUTPUT, 1, A, N, IR_HAS_EFFECT)      /* a: slot, which keeps its value until written again and starts as 0 */ \
    X(DISCARD, 1, B, N, IR_HAS_EFFECT)     /* if the operand is true; the pixel runs on as a helper */ \
    X(EMIT, 0, N, N, IR_HAS_EFFECT)        /* a: stream; dropped once max_vertices have been emitted */ \
    X(CUT, 0, N, N, IR_HAS_EFFECT)         /* a: stream */ \
    X(EXTRACT, 1, A, A, 0)                 /* component a of a resource operation's four results */

/* a: resource slot; b: sampler slot. Each has IR_TEXTURE_OPERAND_COUNT operands, IR_NONE where unused, and gives four
 * results to EXTRACT. An unbound resource gives zeros. */
#define IR_RESOURCE_OPS(X) \
    X(SAMPLE, IR_TEXTURE_OPERAND_COUNT, A, A, IR_USES_QUAD) /* LOD is an optional bias */ \
    X(SAMPLE_LEVEL, IR_TEXTURE_OPERAND_COUNT, A, A, 0) \
    X(SAMPLE_GRAD, IR_TEXTURE_OPERAND_COUNT, A, A, 0) \
    X(GATHER, IR_TEXTURE_OPERAND_COUNT, A, A, 0)    /* LOD is a constant that picks the channel */ \
    X(QUERY_LOD, IR_TEXTURE_OPERAND_COUNT, A, A, IR_USES_QUAD) /* clamped, unclamped */ \
    X(FETCH, IR_TEXTURE_OPERAND_COUNT, A, A, 0)     /* integer coordinates; LOD is the mip or the sample. A raw */ \
                                                    /* buffer gives four words from word U, each 0 past the end */ \
    X(QUERY_SIZE, IR_TEXTURE_OPERAND_COUNT, A, A, 0) /* at mip LOD: width, height, depth or layers (of cubes: */ \
                                                    /* cubes), mips or samples. A buffer's width is its count of */ \
                                                    /* elements, a raw one's of words */

/* IF, BLOCK and LOOP each open a construct that END closes. */
#define IR_CONTROL_OPS(X) \
    X(IF, 1, B, N, IR_HAS_EFFECT) \
    X(ELSE, 0, N, N, IR_HAS_EFFECT) \
    X(BLOCK, 0, N, N, IR_HAS_EFFECT)  /* runs once */ \
    X(LOOP, 0, N, N, IR_HAS_EFFECT)   /* repeats until left; a: ir_loop_hint */ \
    X(BREAK, 1, B, N, IR_HAS_EFFECT)  /* if the operand is true, leaves the enclosing BLOCK or LOOP at index a */ \
    X(END, 0, N, N, IR_HAS_EFFECT)

/* clang-format on */

#define IR_OPS(X) IR_ARITHMETIC_OPS(X) IR_DERIVATIVE_OPS(X) IR_DATA_OPS(X) IR_RESOURCE_OPS(X) IR_CONTROL_OPS(X)

#endif
