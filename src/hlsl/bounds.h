/* How much the compiler takes. Each bounds the stack, or keeps time and memory in proportion to the source. */
#ifndef SCRIM_HLSL_BOUNDS_H
#define SCRIM_HLSL_BOUNDS_H

enum {
    HLSL_MAX_NESTING = 256,           /* of statements, parentheses and braces */
    HLSL_MAX_EXPRESSION_DEPTH = 1024, /* which a chain such as a + b + c counts towards */
    HLSL_MAX_INLINED_DEPTH = 1024,    /* of statements and expressions together, through all calls */
    HLSL_MAX_TYPE_DEPTH = 64,
    HLSL_MAX_ARRAY_LENGTH = 65536,
    HLSL_MAX_COMPONENTS = 1 << 20, /* of one type */
    HLSL_MAX_LIST_LENGTH = 1024,   /* members of a struct, parameters, overloads of a name, labels of a switch */
    HLSL_MAX_OBJECTS = 65536,
    HLSL_MAX_REGISTERS = 4096, /* of a constant buffer */
    HLSL_MAX_SIGNATURE_ELEMENTS = 128,
    HLSL_MAX_WORK = 1 << 21,      /* statements, and components of expressions, in one shader once calls are inlined */
    HLSL_MAX_CONVERTED = 1 << 26, /* components that conversions and initializers go through */
    HLSL_MAX_UNIFORM_COMPONENTS = 1 << 21,
    HLSL_MAX_NAME_LENGTH = 1024,
    HLSL_MAX_MEMORY = 1 << 29,
};

#endif
