/* Gathers draws into runs, and dispatches them. */
#include "vulkan/compute/journal.h"
#include "vulkan/compute/rasterizer.h"
#include "vulkan/merger.h"

enum {
    /* Every tile reads all its bin's bits, so long runs would cost more than their triangles. */
    MOST_SLOTS = 1 << 20,
    /* So that the GPU starts while the caller is still drawing. */
    MOST_DRAWS = 2048,
    DEFAULT_BUDGET = 1 << 29,
    RUN_STATE = CHANGED_PROGRAM | CHANGED_TARGETS | CHANGED_VIEWPORTS | CHANGED_OUTPUT,
    BOX_BYTES = 8,
};

/* ---- The pool: triangles, then boxes, then bins ---- */

static size_t count_slots(const compute_rasterizer *r, size_t primitives) {
    return round_up(primitives, SETUP_GROUP_SIZE) * r->slots_per_primitive;
}

static size_t count_bin_words(const backend_device *device, size_t primitives) {
    const size_t lanes = device->target.subgroup_size;
    return round_up(divide_up(count_slots(device->rasterizer, primitives) / lanes, 32), lanes);
}

static size_t pool_bytes(const backend_device *device, size_t primitives) {
    const compute_rasterizer *r = device->rasterizer;
    return count_slots(r, primitives) * (r->triangle_bytes + BOX_BYTES) +
           r->bin_count * count_bin_words(device, primitives) * 4;
}

static bool reserve_pool(backend_device *device, uint32_t primitives, scrim_error *error) {
    compute_rasterizer *r = device->rasterizer;
    if (primitives <= r->pool_primitives)
        return true;
    const uint32_t ample = MIN(MAX(2 * primitives, r->most_primitives / 16), r->most_primitives);
    if (!r->pool || r->pool->size < pool_bytes(device, ample)) {
        backend_buffer *larger = vulkan_new_buffer(device, pool_bytes(device, ample), MEMORY_DEVICE, error);
        if (!larger)
            return false;
        vulkan_destroy_buffer(device, r->pool);
        r->pool = larger;
    }
    r->pool_primitives = ample;
    return true;
}

/* ---- Ending a run ---- */

static uint32_t put_in_ring(backend_device *device, const void *data, size_t size, uint32_t alignment) {
    uint32_t offset;
    memcpy(vulkan_take_ring(device, size, alignment, &offset), data, size);
    return offset;
}

void vulkan_end_run(backend_device *device) {
    compute_rasterizer *r = device->rasterizer;
    const vulkan_api *vk = &device->vk;
    raster_pass *pass = &r->pass;
    const size_t slots = count_slots(r, pass->primitive_count), bins_offset = slots * (r->triangle_bytes + BOX_BYTES);
    device->in_run = false;
    if (slots) {
        pass->draws = put_in_ring(device, r->draws.items, r->draws.count * sizeof(raster_draw), 16) / 4;
        pass->draw_count = (uint32_t)r->draws.count;
        pass->bin_words = (uint32_t)count_bin_words(device, pass->primitive_count);
        pass->triangles = r->pool->address;
        pass->boxes = r->pool->address + slots * r->triangle_bytes;
        pass->bins = r->pool->address + bins_offset;
        vk->CmdFillBuffer(device->commands, r->pool->handle, bins_offset, (size_t)r->bin_count * pass->bin_words * 4,
                          0);
    }
    device->ring_offsets[0] = put_in_ring(device, pass, sizeof *pass, device->limits.minUniformBufferOffsetAlignment);
    device->stale = CHANGED_ALL;
    vulkan_bind_shared_set(device, VK_PIPELINE_BIND_POINT_COMPUTE, r->program->kernel_layout);
    vk->CmdBindDescriptorSets(device->commands, VK_PIPELINE_BIND_POINT_COMPUTE, r->program->kernel_layout, PROGRAM_SET,
                              2, (VkDescriptorSet[]){r->program_set, r->target_set}, 0, NULL);

    /* With a barrier on each side, what a run uses needs no tracking. */
    vulkan_barrier(device);
    vk->CmdBindPipeline(device->commands, VK_PIPELINE_BIND_POINT_COMPUTE, r->pipelines.setup);
    vk->CmdDispatch(device->commands, divide_up(pass->primitive_count, SETUP_GROUP_SIZE), 1, 1);
    vulkan_barrier(device);
    vk->CmdBindPipeline(device->commands, VK_PIPELINE_BIND_POINT_COMPUTE, r->pipelines.tiles);
    vk->CmdDispatch(device->commands, divide_up(pass->size[0], GROUP_TILES_X * tile_extent(&device->target, 0)),
                    divide_up(pass->size[1], GROUP_TILES_Y * tile_extent(&device->target, 1)), 1);
    vulkan_barrier(device);
}

/* ---- Beginning a run ---- */

static bool tests_depth(const backend_state *state) { return !state->output.depth_stencil.depth_disable; }
static bool writes_depth(const backend_state *state) {
    return tests_depth(state) && !state->output.depth_stencil.depth_write_disable;
}

static raster_variant describe_variant(const backend_state *state, scrim_topology topology) {
    const backend_output *output = &state->output;
    return (raster_variant){
        .depth_steps = tests_depth(state) ? (uint32_t)vulkan_merger_constants(&state->targets).depth_steps : 0,
        .topology = topology,
        .cull = output->rasterizer.cull,
        .samples = state->targets.samples,
        .sample_mask = output->sample_mask,
        .depth_func = tests_depth(state) ? output->depth_stencil.depth_func : 0,
        .writes_depth = writes_depth(state),
        .clips_depth = !output->rasterizer.depth_clip_disable,
        .front_counter_clockwise = output->rasterizer.front_counter_clockwise,
        .alpha_to_coverage = output->blend.alpha_to_coverage && state->program->linked->color_mask & 1,
    };
}

/* `has_depths`: an earlier run has left its depth in the journal's buffer. */
static raster_pass describe_pass(const backend_state *state, bool has_depths) {
    const scrim_viewport *view = &state->viewports.viewports[0];
    const scrim_rect *bounds = &state->viewports.bounds[0];
    const backend_texture *color = state->targets.color[0].texture, *depth = state->targets.depth.texture;
    raster_pass pass = {
        .bins_per_row = divide_up(state->targets.width, BIN_SIZE),
        .size = {state->targets.width, state->targets.height},
        .least = {bounds->left, bounds->top},
        .most = {bounds->right - 1, bounds->bottom - 1},
        .scale = {view->width / 2, -view->height / 2},
        .offset = {view->x + view->width / 2, view->y + view->height / 2},
        .min_depth = view->min_depth,
        .max_depth = view->max_depth,
        .clears_color = color->clear.aspects != 0,
        .clears_depth = !has_depths,
    };
    if (tests_depth(state)) {
        pass.clear_depth = depth->clear.value.depthStencil.depth;
        pass.depths = depth->journal && depth->journal->depths ? depth->journal->depths->address : 0;
    }
    memcpy(pass.clear_color, color->clear.value.color.float32, sizeof pass.clear_color);
    memcpy(pass.blend_factor, state->output.blend_factor, sizeof pass.blend_factor);
    return pass;
}

static bool reserve_depths(backend_device *device, const backend_targets *targets, scrim_error *error) {
    const scrim_texture_desc *desc = &targets->depth.texture->desc;
    const size_t samples = round_up(desc->width, BIN_SIZE) * round_up(desc->height, BIN_SIZE) * desc->samples;
    backend_buffer **depths = &targets->depth.texture->journal->depths;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the caller has opened the journal */
    return *depths || (*depths = vulkan_new_buffer(device, samples * sizeof(float), MEMORY_DEVICE, error));
}

/* The most that a draw adds to the ring, with what its run will add when it ends. */
static size_t ring_bytes(const backend_program *program, size_t draw_count) {
    enum { SLACK = 1024 };
    return program->constant_bytes + sizeof(raster_attribute) * program->linked->attribute_count +
           sizeof(raster_draw) * (draw_count + 1) + sizeof(raster_pass) + SLACK;
}

static void size_run(backend_device *device, const backend_state *state) {
    compute_rasterizer *r = device->rasterizer;
    const size_t budget = device->memory_budget ? device->memory_budget : DEFAULT_BUDGET;
    r->slots_per_primitive = slots_per_primitive(state->program->linked);
    r->triangle_bytes = 16 * triangle_vectors(state->program->linked);
    r->bin_count = divide_up(state->targets.width, BIN_SIZE) * divide_up(state->targets.height, BIN_SIZE);
    r->most_primitives = MOST_SLOTS / r->slots_per_primitive;
    while (r->most_primitives > SETUP_GROUP_SIZE && pool_bytes(device, r->most_primitives) > budget)
        r->most_primitives /= 2;
    r->pool_primitives = 0;
}

static void write_images(backend_device *device, uint32_t choice, const descriptor_handle *handles) {
    const compute_rasterizer *r = device->rasterizer;
    for (uint32_t i = 0; i < r->program->layout.descriptors.count; i++) {
        const program_descriptor *descriptor = &r->program->layout.descriptors.items[i];
        if (choice == 0 || is_chosen(descriptor))
            vulkan_write_descriptor(device, r->program_set, i, choice, vulkan_descriptor_type(descriptor->kind),
                                    handles[i]);
    }
}

static bool begin_run(backend_device *device, const backend_state *state, scrim_topology topology, bool has_depths,
                      scrim_error *error) {
    compute_rasterizer *r = device->rasterizer;
    const backend_program *program = state->program;
    const backend_target *color = &state->targets.color[0];
    const raster_variant variant = describe_variant(state, topology);
    vulkan_end_pass(device);
    if ((variant.writes_depth && !reserve_depths(device, &state->targets, error)) ||
        !vulkan_reserve_ring(device, ring_bytes(program, 0), error) ||
        !vulkan_find_kernels(device, state, &variant, &r->pipelines, error) ||
        !vulkan_find_handles(device, state, r->choices[0], error) || !vulkan_record(device, error) ||
        !vulkan_target_set(device, color, color, &r->target_set, error) ||
        !vulkan_allocate_set(device, program->kernel_set_layout,
                             program->layout.descriptors.count * device->target.image_choices, &r->program_set, error))
        return false;
    r->topology = topology;
    r->program = program;
    r->targets = state->targets;
    r->viewports = state->viewports;
    r->output = state->output;
    r->pass = describe_pass(state, has_depths);
    r->draws.count = r->next.images = 0;
    r->choice_count = 1;
    r->stale = CHANGED_ALL & ~ANY_BINDINGS;
    for (uint32_t choice = 0; choice < device->target.image_choices; choice++)
        write_images(device, choice, r->choices[0]);
    size_run(device, state);
    color->texture->clear.aspects = 0;
    device->in_run = true;
    return true;
}

/* ---- Adding a draw ---- */

static bool same_run_state(const compute_rasterizer *r, const backend_state *state) {
    /* NOLINTBEGIN(bugprone-suspicious-memory-comparison): a false difference only starts another run */
    return state->program == r->program && !memcmp(&state->targets, &r->targets, sizeof r->targets) &&
           !memcmp(&state->viewports, &r->viewports, sizeof r->viewports) &&
           !memcmp(&state->output, &r->output, sizeof r->output);
    /* NOLINTEND(bugprone-suspicious-memory-comparison) */
}

/* Finds the bound images among the run's choices, or adds them. Sets `fits` to false if they need another run. */
static bool choose_images(backend_device *device, const backend_state *state, bool *fits, scrim_error *error) {
    compute_rasterizer *r = device->rasterizer;
    const spirv_layout *layout = &r->program->layout;
    descriptor_handle handles[MAX_RUN_DESCRIPTORS];
    if (!vulkan_find_handles(device, state, handles, error))
        return false;
    for (uint32_t choice = 0; choice < r->choice_count; choice++) {
        size_t same = 0;
        while (same < layout->descriptors.count && handles[same].image == r->choices[choice][same].image)
            same++;
        if (same == layout->descriptors.count) {
            r->next.images = choice;
            return true;
        }
    }
    *fits = r->choice_count < device->target.image_choices;
    for (size_t i = 0; i < layout->descriptors.count; i++)
        *fits &= is_chosen(&layout->descriptors.items[i]) || handles[i].image == r->choices[0][i].image;
    if (*fits) {
        memcpy(r->choices[r->choice_count], handles, layout->descriptors.count * sizeof *handles);
        write_images(device, r->next.images = r->choice_count++, handles);
    }
    return true;
}

static void put_attributes(backend_device *device, const backend_state *state) {
    const linked_program *linked = state->program->linked;
    raster_attribute attributes[SCRIM_MAX_VERTEX_ELEMENTS];
    for (uint32_t i = 0; i < linked->attribute_count; i++) {
        const backend_vertex_buffer *binding = &state->input.vertex_buffers[linked->attributes[i].buffer];
        const size_t start = (size_t)binding->offset + linked->attributes[i].offset;
        const size_t end = start + format_describe(linked->attributes[i].format)->bytes;
        /* The kernel reads element 0 in place of any that is missing, so that must be somewhere. */
        attributes[i] = (raster_attribute){device->list_control->address};
        if (binding->buffer && end <= binding->buffer->size)
            attributes[i] =
                (raster_attribute){binding->buffer->address + start,
                                   binding->stride ? (binding->buffer->size - end) / binding->stride + 1 : UINT32_MAX,
                                   binding->stride / 4};
    }
    device->rasterizer->next.attributes =
        put_in_ring(device, attributes, linked->attribute_count * sizeof *attributes, 16) / 4;
}

static void update_next(backend_device *device, const backend_state *state) {
    compute_rasterizer *r = device->rasterizer;
    if (r->stale & CHANGED_INPUT)
        put_attributes(device, state);
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++) {
        const constant_block *block = &r->program->layout.constants[stage];
        if (block->words && r->stale & CHANGED_CONSTANTS << stage) {
            uint32_t offset;
            vulkan_pack_constants(vulkan_take_ring(device, block->words * 4, 16, &offset), block,
                                  &state->bindings[stage]);
            r->next.constants[stage] = offset / 4;
        }
    }
    r->stale = 0;
}

static uint32_t count_primitives(const linked_program *linked, const scrim_draw_desc *draw) {
    if (draw->topology == SCRIM_TOPOLOGY_TRIANGLE_STRIP)
        return MAX(draw->count, 2) - 2;
    return linked->stages[SCRIM_STAGE_GEOMETRY].present ? draw->count / linked->geometry.input : draw->count / 3;
}

/* Goes on in new runs wherever one is full. */
static bool add_draw(backend_device *device, const backend_state *state, const scrim_draw_desc *draw,
                     uint32_t per_instance, scrim_error *error) {
    compute_rasterizer *r = device->rasterizer;
    const backend_input *input = &state->input;
    const uint32_t total = per_instance * draw->instance_count;
    for (uint32_t done = 0; done < total;) {
        if (r->pass.primitive_count == r->most_primitives || r->draws.count == MOST_DRAWS ||
            !vulkan_ring_has_room(device, ring_bytes(r->program, r->draws.count))) {
            const bool has_depths = !r->pass.clears_depth || writes_depth(state);
            if (!vulkan_submit(device, error) || !begin_run(device, state, draw->topology, has_depths, error))
                return false;
        }
        const uint32_t count = MIN(total - done, r->most_primitives - r->pass.primitive_count);
        if (!reserve_pool(device, r->pass.primitive_count + count, error))
            return false;
        if (!ARRAY_RESERVE(r->draws, r->draws.count + 1))
            return FAIL_MEMORY(error);
        update_next(device, state);
        raster_draw *added = &r->draws.items[r->draws.count++];
        *added = r->next;
        added->start = r->pass.primitive_count;
        added->skipped = done;
        added->primitives_per_instance = per_instance;
        added->first_instance = draw->first_instance;
        added->base_vertex = draw->indexed ? (uint32_t)draw->base_vertex : draw->first;
        if (draw->indexed) {
            added->indices = input->index_buffer->address;
            added->index_size = input->index_size;
            added->first = input->index_offset / input->index_size + draw->first;
        }
        r->pass.primitive_count += count;
        done += count;
    }
    return true;
}

/* Sets `stays` to whether the draw can join the open run. */
static bool stays_in_run(backend_device *device, const backend_state *state, scrim_topology topology, bool *stays,
                         scrim_error *error) {
    compute_rasterizer *r = device->rasterizer;
    *stays = device->in_run && topology == r->topology && (!(r->stale & RUN_STATE) || same_run_state(r, state));
    if (!*stays || !(r->stale & ANY_BINDINGS))
        return true;
    if (!vulkan_settle_views(device, state, error))
        return false;
    *stays = device->in_run;
    return !*stays || choose_images(device, state, stays, error);
}

/* Settling may replay the depth target's journal, and so leave the draw to the GPU's rasterizer after all. */
static bool open_run(backend_device *device, const backend_state *state, scrim_topology topology, bool *opened,
                     scrim_error *error) {
    const backend_target *color = &state->targets.color[0];
    *opened = vulkan_state_suits_compute(device, state, topology);
    if (!*opened)
        return true;
    if (!vulkan_settle_views(device, state, error) || !vulkan_unpin(device, &color->texture->object, error) ||
        (!vulkan_clear_folds(color, &state->targets) && !vulkan_settle(device, color->texture, error)))
        return false;
    *opened = vulkan_state_suits_compute(device, state, topology);
    if (!*opened)
        return true;
    const depth_journal *journal = tests_depth(state) ? state->targets.depth.texture->journal : NULL;
    color->texture->runs_left -= !device->always_computes;
    return (!writes_depth(state) || vulkan_reserve_journal(state, error)) &&
           begin_run(device, state, topology, journal && journal->entries.count, error);
}

bool vulkan_offer_draw(backend_device *device, const backend_state *state, const scrim_draw_desc *draw, bool *taken,
                       scrim_error *error) {
    compute_rasterizer *r = device->rasterizer;
    r->stale |= state->changed;
    *taken = state->program->suits_compute && vulkan_draw_suits_compute(state, draw) &&
             (!(r->stale & (CHANGED_INPUT | CHANGED_PROGRAM)) || vulkan_input_suits_compute(state));
    if (!*taken)
        return true;
    bool stays;
    if (!stays_in_run(device, state, draw->topology, &stays, error) ||
        (!stays && !open_run(device, state, draw->topology, taken, error)))
        return false;
    if (!*taken)
        return true;
    const uint32_t changed = stays ? r->stale : CHANGED_ALL;
    if (writes_depth(state)) {
        if (!vulkan_reserve_journal(state, error))
            return false;
        vulkan_journal_draw(device, state, changed, draw);
    }
    scrim_error failure;
    return add_draw(device, state, draw, count_primitives(state->program->linked, draw), &failure) ||
           vulkan_lose_work(device, &failure, error);
}

void vulkan_destroy_rasterizer(backend_device *device) {
    compute_rasterizer *r = device->rasterizer;
    if (!r)
        return;
    for (size_t i = 0; i < COUNT_OF(r->kernels.resolves); i++)
        device->vk.DestroyPipeline(device->handle, r->kernels.resolves[i], NULL);
    device->vk.DestroyPipelineLayout(device->handle, r->kernels.resolve_layout, NULL);
    device->vk.DestroyDescriptorSetLayout(device->handle, r->kernels.target_layout, NULL);
    scrim_shader_release(r->kernels.merge);
    vulkan_destroy_buffer(device, r->pool);
    ARRAY_FREE(r->draws);
    free(r);
}
