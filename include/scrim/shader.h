/* Compiling HLSL, and asking what a shader reads and writes.
 *
 * A shader belongs to no device and never changes, so any number of devices and threads may share one. */
#ifndef SCRIM_SHADER_H
#define SCRIM_SHADER_H

#include <scrim/error.h>

typedef enum scrim_stage { SCRIM_STAGE_VERTEX, SCRIM_STAGE_GEOMETRY, SCRIM_STAGE_PIXEL, SCRIM_STAGE_COUNT } scrim_stage;

enum {
    SCRIM_MAX_CONSTANT_BUFFERS = 14, /* slots per stage: b0 to b13 */
    SCRIM_MAX_RESOURCES = 128,       /* t0 to t127 */
    SCRIM_MAX_SAMPLERS = 16,         /* s0 to s15 */
    /* A shader whose loops go round more often than this in one run ends its draw with SCRIM_ERROR_ENDLESS_LOOP. */
    SCRIM_MAX_LOOP_ITERATIONS = 1 << 20,
};

typedef struct scrim_macro {
    const char *name, *value;
} scrim_macro;

typedef struct scrim_include_file {
    const char *path; /* names the file in messages, and is its own includes' `includer`; the same for the same file */
    const char *text;
    size_t size;
} scrim_include_file;

/* Finds the files of #include. What `open` returns is copied before it is called again. */
typedef struct scrim_includer {
    bool (*open)(void *user, const char *name, const char *includer, scrim_include_file *file, scrim_error *error);
    void *user;
} scrim_includer;

/* The text of a shader or of an effect. */
typedef struct scrim_source {
    const char *text;
    size_t size;      /* 0: up to the terminating zero */
    const char *path; /* for messages and includes */
    const scrim_macro *macros;
    size_t macro_count;
    scrim_includer includer; /* without one, #include is an error */
    scrim_warnings warnings;
    bool row_major;          /* the default packing of matrices, as fxc's /Zpr */
    bool skip_optimization;  /* as fxc's /Od */
    bool warn_of_truncation; /* where a vector or a matrix loses components without a cast */
} scrim_source;

typedef struct scrim_shader scrim_shader;

/* `profile` is as in fxc, from "vs_1_1" to "ps_5_0". One below 4_0 selects Direct3D 9's conventions. */
SCRIM_API scrim_shader *scrim_shader_compile(const scrim_source *source, const char *entry, const char *profile,
                                             scrim_error *error);
SCRIM_API scrim_shader *scrim_shader_retain(scrim_shader *shader);
SCRIM_API void scrim_shader_release(scrim_shader *shader);

/* ---- Reflection. Everything below lives as long as the shader. ---- */

typedef enum scrim_scalar_type {
    SCRIM_SCALAR_FLOAT,
    SCRIM_SCALAR_INT,
    SCRIM_SCALAR_UINT,
    SCRIM_SCALAR_BOOL,
} scrim_scalar_type;

typedef enum scrim_system_value {
    SCRIM_SV_NONE,
    SCRIM_SV_POSITION, /* also Direct3D 9's POSITION output */
    SCRIM_SV_VPOS,     /* Direct3D 9's pixel position, in which centres are whole numbers */
    SCRIM_SV_POINT_SIZE,
    SCRIM_SV_CLIP_DISTANCE,
    SCRIM_SV_CULL_DISTANCE,
    SCRIM_SV_RENDER_TARGET_ARRAY_INDEX,
    SCRIM_SV_VIEWPORT_ARRAY_INDEX,
    SCRIM_SV_VERTEX_ID,
    SCRIM_SV_INSTANCE_ID,
    SCRIM_SV_PRIMITIVE_ID,
    SCRIM_SV_GS_INSTANCE_ID,
    SCRIM_SV_IS_FRONT_FACE, /* also VFACE */
    SCRIM_SV_SAMPLE_INDEX,
    SCRIM_SV_COVERAGE,
    SCRIM_SV_TARGET, /* also Direct3D 9's COLOR output */
    SCRIM_SV_DEPTH,
} scrim_system_value;

typedef enum scrim_interpolation {
    SCRIM_INTERPOLATE_PERSPECTIVE,
    SCRIM_INTERPOLATE_LINEAR, /* noperspective */
    SCRIM_INTERPOLATE_FLAT,   /* nointerpolation */
} scrim_interpolation;

typedef enum scrim_sampling { SCRIM_AT_CENTER, SCRIM_AT_CENTROID, SCRIM_AT_SAMPLE } scrim_sampling;

/* One input or output of up to four components. Matrices and arrays take one element per register. */
typedef struct scrim_signature_element {
    const char *semantic; /* upper case, without its index */
    uint32_t semantic_index;
    scrim_system_value system_value;
    scrim_scalar_type type;
    uint32_t components;
    uint32_t used_mask; /* the components that the code reads, or writes */
    scrim_interpolation interpolation;
    scrim_sampling sampling;
    uint32_t stream;      /* of a geometry shader's output */
    uint32_t matrix_line; /* which register of a matrix it is, counted from 1; otherwise 0 */
} scrim_signature_element;

typedef enum scrim_type_class {
    SCRIM_CLASS_SCALAR,
    SCRIM_CLASS_VECTOR,
    SCRIM_CLASS_MATRIX_ROWS,    /* one register per row */
    SCRIM_CLASS_MATRIX_COLUMNS, /* one register per column */
    SCRIM_CLASS_STRUCT,
} scrim_type_class;

/* A constant, or a member of one. */
typedef struct scrim_variable {
    const char *name;
    const char *semantic; /* as written, or NULL */
    scrim_type_class type_class;
    scrim_scalar_type type;
    uint32_t rows, columns;
    uint32_t elements; /* 0 when it is not an array; nested arrays are flattened */
    uint32_t offset;   /* bytes from the start of the buffer, or of the enclosing struct */
    uint32_t size, element_stride;
    const struct scrim_variable *members;
    uint32_t member_count;
    bool used;
} scrim_variable;

/* Only the buffers that the code reads are listed. Loose globals are in "$Globals", and an entry point's uniform
 * parameters in "$Params". Below shader model 4 there is only "$Globals", which holds the c registers: every number in
 * it is a float, whatever its type, and it lists a variable only up to the last register that the code reads. */
typedef struct scrim_constant_buffer_info {
    const char *name;
    uint32_t slot, size;
    const scrim_variable *variables;
    uint32_t variable_count;
    const void *defaults; /* `size` bytes holding the initializers, and zero elsewhere */
} scrim_constant_buffer_info;

typedef enum scrim_resource_kind {
    SCRIM_RESOURCE_TEXTURE_1D,
    SCRIM_RESOURCE_TEXTURE_2D,
    SCRIM_RESOURCE_TEXTURE_2D_MS,
    SCRIM_RESOURCE_TEXTURE_3D,
    SCRIM_RESOURCE_TEXTURE_CUBE,
    SCRIM_RESOURCE_TYPED_BUFFER,
    SCRIM_RESOURCE_RAW_BUFFER, /* ByteAddressBuffer, StructuredBuffer and tbuffer */
} scrim_resource_kind;

/* One slot that the code reads; an array has an entry for each such element, named as in "maps[2]". A Direct3D 9
 * sampler is a resource and a sampler of one name, in slots of one number. */
typedef struct scrim_resource_info {
    const char *name;
    uint32_t slot;
    scrim_resource_kind kind;
    bool is_array; /* Texture2DArray and its kin */
    scrim_scalar_type type;
} scrim_resource_info;

typedef struct scrim_sampler_info {
    const char *name;
    uint32_t slot;
    bool comparison;
} scrim_sampler_info;

typedef enum scrim_primitive {
    SCRIM_PRIMITIVE_POINT = 1,
    SCRIM_PRIMITIVE_LINE = 2,
    SCRIM_PRIMITIVE_TRIANGLE = 3,
    SCRIM_PRIMITIVE_LINE_ADJ = 4,
    SCRIM_PRIMITIVE_TRIANGLE_ADJ = 6, /* each value is the primitive's count of vertices */
} scrim_primitive;

typedef struct scrim_geometry_info {
    scrim_primitive input;
    scrim_primitive output; /* points, or strips of lines or triangles */
    uint32_t max_vertices;
    uint32_t instances; /* at least 1 */
} scrim_geometry_info;

typedef struct scrim_shader_info {
    scrim_stage stage;
    uint32_t major_version, minor_version;
    const scrim_signature_element *inputs, *outputs;
    uint32_t input_count, output_count;
    const scrim_constant_buffer_info *constant_buffers;
    const scrim_resource_info *resources;
    const scrim_sampler_info *samplers;
    uint32_t constant_buffer_count, resource_count, sampler_count;
    scrim_geometry_info geometry;
    bool early_depth_stencil;
} scrim_shader_info;

SCRIM_API const scrim_shader_info *scrim_shader_reflect(const scrim_shader *shader);

#endif
