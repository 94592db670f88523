#include "hlsl/bind.h"

#include "hlsl/uniforms.h"

/* A run of slots that one buffer, variable, or pair of a texture and a sampler needs. */
typedef struct claim {
    const void *owner, *partner;
    const char *name;
    hlsl_location at;
    uint32_t used;   /* slots up to the last that the code reads */
    uint32_t size;   /* slots that it keeps others out of */
    uint32_t stated; /* by register(), or HLSL_NONE */
    bool insists;    /* on the stated slot */
    int64_t turn;    /* the lowest chooses first */
    uint32_t slot;
} claim;

typedef enum slot_state { SLOT_FREE, SLOT_RESERVED, SLOT_TAKEN } slot_state;

/* The slots of one letter. */
typedef struct bank {
    char letter;
    uint32_t limit;
    uint8_t *states;
    ARRAY(claim *) claims;
} bank;

/* Where the code finds one of the lowering's accesses. */
typedef struct route {
    claim *resource, *sampler;
    uint32_t resource_index, sampler_index;
} route;

typedef struct binder {
    hlsl_lowering *lowering;
    hlsl_module *module;
    scrim_shader *shader;
    bool is_effect;
    uint32_t *words_used; /* for each uniform */
    bool *uniforms_used;
    claim **uniform_claims; /* of its buffer, or in Direct3D 9's layout of its own registers */
    route *routes;
} binder;

/* ---- Allocating ---- */

static bank new_bank(binder *bind, char letter, uint32_t limit) {
    return (bank){letter, limit, ARENA_ARRAY(bind->lowering->memory, uint8_t, limit)};
}

static _Noreturn void run_out(binder *bind, const bank *slots, const claim *wanted) {
    hlsl_error(bind->lowering->context, wanted->at, "'%s' does not fit in the %u %c registers", wanted->name,
               slots->limit, slots->letter);
}

static claim *add_claim(binder *bind, bank *slots, claim wanted) {
    for (size_t i = 0; i < slots->claims.count; i++)
        if (slots->claims.items[i]->owner == wanted.owner && slots->claims.items[i]->partner == wanted.partner)
            return slots->claims.items[i];
    if (slots->claims.count == slots->limit)
        run_out(bind, slots, &wanted);
    wanted.slot = HLSL_NONE;
    claim *added = arena_copy(bind->lowering->memory, &wanted, sizeof wanted);
    ARENA_PUSH(bind->lowering->memory, slots->claims, added);
    return added;
}

static void mark(bank *slots, uint32_t first, uint32_t count, slot_state state) {
    for (uint32_t slot = first; slot < slots->limit && slot - first < count; slot++)
        slots->states[slot] = MAX(slots->states[slot], state);
}

/* register() keeps others out even when its variable is not used. An effect's slots are its runtime's own business. */
static void reserve(binder *bind, bank *slots, const ast_registers *registers, uint32_t count) {
    if (!bind->is_effect)
        mark(slots, hlsl_find_register(registers, slots->letter, bind->lowering->profile), count, SLOT_RESERVED);
}

static void take_stated(binder *bind, bank *slots, claim *wanted) {
    const bool fits = wanted->stated + wanted->used <= slots->limit;
    if (fits && !memchr(slots->states + wanted->stated, SLOT_TAKEN, wanted->used)) {
        wanted->slot = wanted->stated;
        mark(slots, wanted->slot, wanted->used, SLOT_TAKEN);
    } else if (wanted->insists && fits) {
        hlsl_error(bind->lowering->context, wanted->at, "the register of '%s' is also another variable's",
                   wanted->name);
    } else if (wanted->insists) {
        run_out(bind, slots, wanted);
    }
}

static void take_first_free(binder *bind, bank *slots, claim *wanted) {
    const uint32_t size = MIN(MAX(wanted->size, wanted->used), MAX(slots->limit, wanted->used));
    uint32_t end = 0;
    for (uint32_t run = 0; run < size; end++) {
        if (end == slots->limit)
            run_out(bind, slots, wanted);
        run = slots->states[end] == SLOT_FREE ? run + 1 : 0;
    }
    wanted->slot = end - size;
    mark(slots, wanted->slot, size, SLOT_TAKEN);
}

static int compare_turns(const void *a, const void *b) {
    const claim *x = *(claim *const *)a, *y = *(claim *const *)b;
    return x->insists != y->insists ? y->insists - x->insists : (x->turn > y->turn) - (x->turn < y->turn);
}

static void allocate(binder *bind, bank *slots) {
    if (slots->claims.count)
        qsort(slots->claims.items, slots->claims.count, sizeof *slots->claims.items, compare_turns);
    for (size_t i = 0; i < slots->claims.count; i++)
        if (slots->claims.items[i]->stated != HLSL_NONE)
            take_stated(bind, slots, slots->claims.items[i]);
    for (size_t i = 0; i < slots->claims.count; i++)
        if (slots->claims.items[i]->slot == HLSL_NONE)
            take_first_free(bind, slots, slots->claims.items[i]);
}

/* Larger first, then by `order`. */
static int64_t turn_by_size(uint32_t size, int64_t order) { return order - (int64_t)size * (1LL << 40); }

static claim state_claim(const binder *bind, claim wanted, const ast_registers *registers, char letter) {
    wanted.stated = hlsl_find_register(registers, letter, bind->lowering->profile);
    wanted.insists = wanted.stated != HLSL_NONE && !bind->is_effect;
    return wanted;
}

static const char *keep_text(binder *bind, const char *text) {
    return arena_string(&bind->shader->memory, text, strlen(text));
}

/* ---- Constants ---- */

static void find_words_used(binder *bind) {
    const ir_code *code = &bind->lowering->code;
    for (ir_value i = 0; i < code->instructions.count; i++) {
        const ir_instruction *instruction = &code->instructions.items[i];
        if (instruction->op != IR_UNIFORM)
            continue;
        const uint32_t size = bind->module->uniforms.items[instruction->a]->type->size[bind->lowering->uniform_layout];
        uint32_t start, end = bind->lowering->indexed_words[instruction->a];
        if (ir_is_constant(code, ir_operands(code, i)[0], &start))
            end = MIN(start + instruction->b, size) + 1;
        bind->words_used[instruction->a] = CLAMP(end, MAX(bind->words_used[instruction->a], 1), size);
        bind->uniforms_used[instruction->a] = true;
    }
}

static scrim_constant_buffer_info reflect_buffer(binder *bind, const ast_buffer *buffer, uint32_t slot) {
    arena *memory = &bind->shader->memory;
    if (buffer->overlapping)
        hlsl_error(bind->lowering->context, buffer->overlapping->at, "'%s' overlaps another variable",
                   buffer->overlapping->name->text);
    if (buffer->size > HLSL_MAX_REGISTERS * 4 && !bind->is_effect)
        hlsl_fail(bind->lowering->context, SCRIM_ERROR_LIMIT, buffer->variables.items[0]->at,
                  "%s is larger than %d registers", buffer->name, HLSL_MAX_REGISTERS);
    scrim_variable *variables = ARENA_ARRAY(memory, scrim_variable, buffer->variables.count);
    for (size_t i = 0; i < buffer->variables.count; i++) {
        const ast_variable *variable = buffer->variables.items[i];
        variables[i] = hlsl_reflect_variable(memory, variable, LAYOUT_PACKED, variable->offset);
        variables[i].used = bind->uniforms_used[variable->index];
    }
    return (scrim_constant_buffer_info){
        keep_text(bind, buffer->name),       slot, buffer->size * 4, variables, buffer->variables.count,
        hlsl_buffer_defaults(memory, buffer)};
}

static const uint32_t *bind_buffers(binder *bind) {
    bank slots = new_bank(bind, 'b', SCRIM_MAX_CONSTANT_BUFFERS);
    for (size_t i = 0; i < bind->module->buffers.count; i++)
        reserve(bind, &slots, &bind->module->buffers.items[i]->registers, 1);
    for (size_t i = 0; i < bind->module->uniforms.count; i++) {
        const ast_buffer *buffer = bind->module->uniforms.items[i]->buffer;
        if (!bind->words_used[i])
            continue;
        const int64_t turn = buffer->index + (buffer->name[0] == '$' ? INT32_MIN : 0LL);
        const claim wanted = {buffer, .name = buffer->name, .at = buffer->at, .used = 1, .turn = turn};
        bind->uniform_claims[i] = add_claim(bind, &slots, state_claim(bind, wanted, &buffer->registers, 'b'));
    }
    allocate(bind, &slots);
    scrim_constant_buffer_info *infos =
        ARENA_ARRAY(&bind->shader->memory, scrim_constant_buffer_info, slots.claims.count);
    uint32_t *indices = ARENA_ARRAY(&bind->shader->memory, uint32_t, slots.claims.count);
    for (size_t i = 0; i < slots.claims.count; i++) {
        const ast_buffer *buffer = slots.claims.items[i]->owner;
        infos[i] = reflect_buffer(bind, buffer, slots.claims.items[i]->slot);
        indices[i] = buffer->index;
    }
    bind->shader->info.constant_buffers = infos;
    bind->shader->info.constant_buffer_count = slots.claims.count;
    return indices;
}

/* A variable has only the registers up to the last that the code reads, and its size says so. */
static void reflect_registers(binder *bind, const bank *slots) {
    arena *memory = &bind->shader->memory;
    uint32_t registers = 0, count = 0;
    for (size_t i = 0; i < slots->claims.count; i++)
        registers = MAX(registers, slots->claims.items[i]->slot + slots->claims.items[i]->used);
    scrim_variable *variables = ARENA_ARRAY(memory, scrim_variable, slots->claims.count);
    uint32_t *defaults = ARENA_ARRAY(memory, uint32_t, registers * 4);
    for (size_t i = 0; i < bind->module->uniforms.count; i++) {
        const claim *place = bind->uniform_claims[i];
        if (!place)
            continue;
        scrim_variable *variable = &variables[count++];
        *variable = hlsl_reflect_variable(memory, place->owner, LAYOUT_REGISTERS, place->slot * 4);
        variable->size = MIN(variable->size, place->used * 16);
        variable->used = true;
        hlsl_write_default(place->owner, LAYOUT_REGISTERS, defaults + place->slot * 4, place->used * 4);
    }
    const scrim_constant_buffer_info info = {"$Globals", 0, registers * 16, variables, count, defaults};
    bind->shader->info.constant_buffers = arena_copy(memory, &info, sizeof info);
    bind->shader->info.constant_buffer_count = count > 0;
}

static void bind_registers(binder *bind) {
    bank slots = new_bank(bind, 'c', HLSL_MAX_REGISTERS);
    for (size_t i = 0; i < bind->module->uniforms.count; i++) {
        const ast_variable *variable = bind->module->uniforms.items[i];
        const uint32_t used = divide_up(bind->words_used[i], 4);
        const claim wanted = {variable, .name = variable->name->text, .at = variable->at, .used = used,
                              .turn = turn_by_size(used, (int64_t)i)};
        reserve(bind, &slots, &variable->registers, divide_up(variable->type->size[LAYOUT_REGISTERS], 4));
        if (used)
            bind->uniform_claims[i] = add_claim(bind, &slots, state_claim(bind, wanted, &variable->registers, 'c'));
    }
    allocate(bind, &slots);
    reflect_registers(bind, &slots);
}

/* ---- Resources and samplers ---- */

/* How many objects of the kind a type has. */
static uint32_t count_objects(const hlsl_type *type, hlsl_object_kind kind) {
    if (type->form == FORM_ARRAY)
        return type->length * count_objects(type->element, kind);
    uint32_t count = hlsl_is_object(type, kind);
    for (size_t i = 0; hlsl_object_count(type) && i < type->fields.count; i++)
        count += count_objects(type->fields.items[i].type, kind);
    return count;
}

static claim *claim_object(binder *bind, bank *slots, const ast_object *object, const void *partner, uint32_t index) {
    const ast_variable *variable = object->variable;
    const claim wanted = {variable, partner, variable->name->text, variable->at};
    claim *found = add_claim(bind, slots, state_claim(bind, wanted, &variable->registers, slots->letter));
    found->used = MAX(found->used, index + 1);
    return found;
}

/* Below shader model 4, each pair of a texture and a sampler is a sampler of its own, and comes before plain ones. */
static route route_combined(binder *bind, bank *samplers, const ast_object *resource, const ast_object *sampler) {
    const bool is_pair = resource != sampler;
    const uint32_t textures = is_pair ? count_objects(resource->variable->type, HLSL_OBJECT_TEXTURE) : 1;
    const uint32_t index = MIN(sampler->rank, SCRIM_MAX_SAMPLERS) * textures + (is_pair ? resource->rank : 0);
    claim *found = claim_object(bind, samplers, sampler, is_pair ? resource->variable : NULL, index);
    found->insists &= !is_pair;
    const int64_t order = (int64_t)sampler->variable->index * HLSL_MAX_OBJECTS + resource->variable->first_object;
    found->turn = turn_by_size(found->used, order + (is_pair ? 0 : 1LL << 39));
    return (route){found, found, index, index};
}

/* The textures that tex2D() implies come first, and take the number of their sampler's register if they can. */
static route route_separate(binder *bind, bank *resources, bank *samplers, const ast_object *resource,
                            const ast_object *sampler) {
    const bool is_implied = resource->type->object->kind == HLSL_OBJECT_SAMPLER;
    route way = {claim_object(bind, resources, resource, is_implied ? samplers : NULL, resource->rank),
                 .resource_index = resource->rank};
    if (is_implied) {
        uint32_t arrival = 0;
        while (resources->claims.items[arrival] != way.resource)
            arrival++;
        way.resource->turn = turn_by_size(way.resource->used, arrival);
        way.resource->stated = hlsl_find_register(&resource->variable->registers, 's', bind->lowering->profile);
        way.resource->insists = false;
    } else {
        way.resource->turn = resource->variable->index;
        way.resource->size = bind->is_effect ? 0 : count_objects(resource->variable->type, HLSL_OBJECT_TEXTURE);
    }
    if (sampler) {
        way.sampler = claim_object(bind, samplers, sampler, NULL, sampler->rank);
        way.sampler->turn =
            turn_by_size(count_objects(sampler->variable->type, HLSL_OBJECT_SAMPLER), sampler->variable->index);
        way.sampler_index = sampler->rank;
    }
    return way;
}

static void route_accesses(binder *bind) {
    const hlsl_lowering *lowering = bind->lowering;
    bank resources = new_bank(bind, 't', SCRIM_MAX_RESOURCES), samplers = new_bank(bind, 's', SCRIM_MAX_SAMPLERS);
    for (size_t i = 0; i < bind->module->uniforms.count; i++) {
        const ast_variable *variable = bind->module->uniforms.items[i];
        if (variable->registers.count) {
            reserve(bind, &resources, &variable->registers, count_objects(variable->type, HLSL_OBJECT_TEXTURE));
            reserve(bind, &samplers, &variable->registers, count_objects(variable->type, HLSL_OBJECT_SAMPLER));
        }
    }
    for (size_t i = 0; i < lowering->code.instructions.count; i++) {
        const ir_instruction *instruction = &lowering->code.instructions.items[i];
        if (!ir_is_resource_op(instruction->op) || bind->routes[instruction->a].resource)
            continue;
        const hlsl_access *access = &lowering->accesses.items[instruction->a];
        const bool samples = access->sampler != HLSL_NONE;
        const ast_object *objects = bind->module->objects.items, *resource = &objects[access->resource];
        const ast_object *sampler = samples ? &objects[access->sampler] : NULL;
        bind->uniforms_used[resource->variable->index] = true;
        bind->uniforms_used[objects[samples ? access->sampler : access->resource].variable->index] = true;
        bind->routes[instruction->a] = samples && hlsl_is_direct3d9(lowering->profile)
                                           ? route_combined(bind, &samplers, resource, sampler)
                                           : route_separate(bind, &resources, &samplers, resource, sampler);
    }
    allocate(bind, &resources);
    allocate(bind, &samplers);
}

/* For each slot, an access that uses it. */
typedef struct occupants {
    const hlsl_access *resources[SCRIM_MAX_RESOURCES], *samplers[SCRIM_MAX_SAMPLERS];
    uint32_t resource_count, sampler_count;
} occupants;

static occupants find_occupants(binder *bind) {
    occupants found = {0};
    for (size_t i = 0; i < bind->lowering->accesses.count; i++) {
        const hlsl_access *access = &bind->lowering->accesses.items[i];
        const route *way = &bind->routes[i];
        if (way->resource) {
            const hlsl_access **slot = &found.resources[way->resource->slot + way->resource_index];
            if (*slot && (*slot)->kind != access->kind)
                hlsl_error(bind->lowering->context, access->at, "'%s' is sampled as two kinds of texture",
                           way->resource->name);
            found.resource_count += !*slot;
            *slot = access;
        }
        if (way->sampler) {
            const hlsl_access **slot = &found.samplers[way->sampler->slot + way->sampler_index];
            found.sampler_count += !*slot;
            *slot = access;
        }
    }
    return found;
}

static void reflect_objects(binder *bind, hlsl_bindings *bindings) {
    arena *memory = &bind->shader->memory;
    scrim_shader_info *info = &bind->shader->info;
    const occupants found = find_occupants(bind);
    scrim_resource_info *resources = ARENA_ARRAY(memory, scrim_resource_info, found.resource_count);
    scrim_sampler_info *samplers = ARENA_ARRAY(memory, scrim_sampler_info, found.sampler_count);
    uint32_t *resource_objects = ARENA_ARRAY(memory, uint32_t, found.resource_count);
    uint32_t *sampler_objects = ARENA_ARRAY(memory, uint32_t, found.sampler_count);
    for (uint32_t slot = 0; slot < SCRIM_MAX_RESOURCES; slot++) {
        const hlsl_access *access = found.resources[slot];
        if (!access)
            continue;
        const ast_object *object = &bind->module->objects.items[access->resource];
        const scrim_scalar_type type = hlsl_has_trait(object->type, TRAIT_FORMAT)
                                           ? MIN(object->type->element->scalar, SCRIM_SCALAR_UINT)
                                       : access->kind == SCRIM_RESOURCE_RAW_BUFFER ? SCRIM_SCALAR_UINT
                                                                                   : SCRIM_SCALAR_FLOAT;
        resource_objects[info->resource_count] = access->resource;
        resources[info->resource_count++] = (scrim_resource_info){keep_text(bind, object->name), slot, access->kind,
                                                                  hlsl_has_trait(object->type, TRAIT_LAYERS), type};
    }
    for (uint32_t slot = 0; slot < SCRIM_MAX_SAMPLERS; slot++) {
        if (!found.samplers[slot])
            continue;
        const ast_object *object = &bind->module->objects.items[found.samplers[slot]->sampler];
        sampler_objects[info->sampler_count] = found.samplers[slot]->sampler;
        samplers[info->sampler_count++] =
            (scrim_sampler_info){keep_text(bind, object->name), slot, hlsl_has_trait(object->type, TRAIT_COMPARISON)};
    }
    info->resources = resources;
    info->samplers = samplers;
    bindings->resources = resource_objects;
    bindings->samplers = sampler_objects;
}

static void patch(const binder *bind, ir_instruction *instruction) {
    if (ir_is_resource_op(instruction->op)) {
        const route *way = &bind->routes[instruction->a];
        instruction->a = way->resource->slot + way->resource_index;
        instruction->b = way->sampler ? way->sampler->slot + way->sampler_index : 0;
    } else if (instruction->op == IR_UNIFORM) {
        const uint32_t slot = bind->uniform_claims[instruction->a]->slot;
        const bool in_registers = bind->lowering->uniform_layout == LAYOUT_REGISTERS;
        instruction->b += in_registers ? slot * 4 : bind->module->uniforms.items[instruction->a]->offset;
        instruction->a = in_registers ? 0 : slot;
    }
}

hlsl_bindings hlsl_bind(hlsl_lowering *lowering, scrim_shader *shader) {
    const size_t uniforms = lowering->module->uniforms.count;
    binder bind = {
        .lowering = lowering,
        .module = lowering->module,
        .shader = shader,
        .is_effect = hlsl_is_effect(lowering->module),
        .words_used = ARENA_ARRAY(lowering->memory, uint32_t, uniforms),
        .uniforms_used = ARENA_ARRAY(&shader->memory, bool, uniforms),
        .uniform_claims = ARENA_ARRAY(lowering->memory, claim *, uniforms),
        .routes = ARENA_ARRAY(lowering->memory, route, lowering->accesses.count),
    };
    hlsl_bindings bindings = {.parameters_used = bind.uniforms_used};
    find_words_used(&bind);
    if (lowering->uniform_layout == LAYOUT_REGISTERS)
        bind_registers(&bind);
    else
        bindings.constant_buffers = bind_buffers(&bind);
    route_accesses(&bind);
    reflect_objects(&bind, &bindings);
    for (size_t i = 0; i < lowering->code.instructions.count; i++)
        patch(&bind, &lowering->code.instructions.items[i]);
    return bindings;
}
