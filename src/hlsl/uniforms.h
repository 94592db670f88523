/* A module's uniforms: their objects, their places in constant buffers, and their reflection. */
#ifndef SCRIM_HLSL_UNIFORMS_H
#define SCRIM_HLSL_UNIFORMS_H

#include "hlsl/ast.h"

ast_buffer *hlsl_add_buffer(hlsl_module *module, const char *name, hlsl_location at);

/* Lists the variable and its objects in the module, and its numbers in `buffer`, if one is given. */
void hlsl_add_uniform(hlsl_module *module, ast_variable *variable, ast_buffer *buffer);

/* Sets the size of a buffer and the offsets of its variables, by shader model 4's rules. */
void hlsl_pack_buffer(hlsl_module *module, ast_buffer *buffer);

/* The index from the register() of that letter which applies to the profile, or HLSL_NONE. */
uint32_t hlsl_find_register(const ast_registers *registers, char letter, hlsl_profile profile);

/* Describes a uniform that starts at word `offset`. Nothing in the result points into the module. */
scrim_variable hlsl_reflect_variable(arena *memory, const ast_variable *variable, hlsl_layout layout, uint32_t offset);

/* Writes as much of a uniform's default as fits in `size` words. In LAYOUT_REGISTERS every number is a float. */
void hlsl_write_default(const ast_variable *variable, hlsl_layout layout, uint32_t *words, uint32_t size);

/* The defaults of a whole packed buffer. */
const uint32_t *hlsl_buffer_defaults(arena *memory, const ast_buffer *buffer);

#endif
