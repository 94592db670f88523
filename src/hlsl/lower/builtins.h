/* The intrinsic functions, and the methods of textures, buffers and streams. Each row of their tables says both how a
 * call is checked and how it is lowered. */
#ifndef SCRIM_HLSL_LOWER_BUILTINS_H
#define SCRIM_HLSL_LOWER_BUILTINS_H

#include "hlsl/lower/lower.h"

enum { HLSL_MAX_INTRINSIC_ARGUMENTS = 3 };

/* A call whose arguments have been lowered. */
typedef struct hlsl_call {
    hlsl_lowering *lowering;
    ir_builder *ir;
    const ast_expr *expr;
    const hlsl_type *type; /* of the first argument */
    uint32_t count;        /* of its components */
    const ir_value *in[HLSL_MAX_INTRINSIC_ARGUMENTS];
    ir_value *out[HLSL_MAX_INTRINSIC_ARGUMENTS]; /* floats in the shape of the first argument */
    ir_value *result;
} hlsl_call;

/* Which base type the arguments are converted to. */
typedef enum hlsl_domain {
    DOMAIN_FLOAT,
    DOMAIN_NUMBER,  /* their own, with bool as int */
    DOMAIN_ANY,     /* their own */
    DOMAIN_INTEGER, /* their own if it is an integer, or else uint */
    DOMAIN_BITS,    /* their own, which must have 32 bits */
} hlsl_domain;

/* Letters of `parameters`:
 *     x  any shape, which all of x and v are brought to     v  likewise, but not a matrix     m  a matrix or a scalar
 *     w  a scalar or a vector, as a scalar     s  likewise in an effect, and otherwise a scalar
 *     3, 4  a vector     i  an int     j  an int2
 *     o  an output of the shape of x     y  any shape, left as it is     *  any arguments at all, from here on
 * Letters of `result`:
 *     x  as the arguments     b, i, u, f  their shape, in bool, int, uint or float     s  a scalar     B  a bool
 *     2, 4  a vector     U  a uint1     t  transposed     p  a product     -  void */
typedef struct hlsl_intrinsic {
    const char *name, *parameters;
    char result;
    hlsl_domain domain;
    /* The first of these that is set lowers it. */
    ir_value (*each)(const hlsl_call *call, const ir_value *x); /* given one component of each argument */
    void (*whole)(const hlsl_call *call);
    const char *unsupported; /* what it needs, with a verb */
    ir_op op;                /* on each component; also a detail for the functions above */
    float constant;
    bool reads_state; /* so constant arguments do not make it constant */
} hlsl_intrinsic;

/* Ends with a NULL name. */
extern const hlsl_intrinsic HLSL_INTRINSICS[];

const ir_value *hlsl_lower_intrinsic(hlsl_lowering *lowering, const ast_expr *expr);

void hlsl_lower_noise(const hlsl_call *call);

/* A standard sample's x and y from the centre, in pixels; zero when the index is not below the count. */
void hlsl_sample_position(hlsl_lowering *lowering, ir_value count, ir_value index, ir_value position[2]);

/* What a method belongs to. */
enum hlsl_receiver {
    ON_1D = 1 << SCRIM_RESOURCE_TEXTURE_1D,
    ON_2D = 1 << SCRIM_RESOURCE_TEXTURE_2D,
    ON_MS = 1 << SCRIM_RESOURCE_TEXTURE_2D_MS,
    ON_3D = 1 << SCRIM_RESOURCE_TEXTURE_3D,
    ON_CUBE = 1 << SCRIM_RESOURCE_TEXTURE_CUBE,
    ON_BUFFER = 1 << SCRIM_RESOURCE_TYPED_BUFFER,
    ON_BYTES = 1 << SCRIM_RESOURCE_RAW_BUFFER,
    ON_STRUCTURED = ON_BYTES << 1,
    ON_STREAM = ON_BYTES << 2,
    ON_SAMPLER = ON_BYTES << 3, /* tex2D() and its kin, along with the bit of their dimension */
};

/* Letters of `parameters`, after the object:
 *     S  a sampler     C  a comparison sampler     c  coordinates and layer     d  coordinates alone
 *     l  a level or a bias     r  a reference     x, y  gradients     o  an offset     m  the lowest level
 *     p  integer coordinates and layer     P  those and a level     n  an integer level or sample     a  an address
 *     L  a float4 with a level or a bias in w     Q  a float4 to divide by w     e  an element     *  outputs
 * Letters of `result`:
 *     e  an element     g  four of an element's first component     f, 2, 4  floats     u  `detail` uints
 *     n  a uint for each coordinate     -  void */
typedef struct hlsl_method {
    const char *name;
    uint32_t receivers;
    const char *parameters;
    uint32_t required; /* of the parameters */
    char result;
    void (*lower)(hlsl_lowering *lowering, const ast_expr *expr, ir_value *result);
    ir_op op;
    uint32_t detail; /* a channel, or a count of words */
} hlsl_method;

/* Ends with a NULL name. Rows of one name are tried in order. Indexing is the method "[]". */
extern const hlsl_method HLSL_METHODS[];

/* Of the texture that a method reads, without the layer. `method` may be NULL. */
uint32_t hlsl_coordinate_count(const hlsl_method *method, const hlsl_type *receiver);

/* How many outputs GetDimensions() has in its shortest form. */
uint32_t hlsl_dimension_count(const hlsl_type *receiver);

const ir_value *hlsl_lower_method(hlsl_lowering *lowering, const ast_expr *expr);

#endif
