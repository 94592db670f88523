/* The Vulkan back end's objects, and the calls between its parts.
 *
 * Work is recorded into batches, which are numbered by one timeline semaphore and submitted early, so that the GPU
 * draws while the caller records. Every image stays in the GENERAL layout, and there is one kind of barrier, which
 * orders everything; the stretch between two barriers is an epoch. An object remembers the epochs in which it was last
 * read and written, so a barrier is recorded only where a use conflicts with one of the same epoch. */
#ifndef SCRIM_VULKAN_DEVICE_H
#define SCRIM_VULKAN_DEVICE_H

#include "backend/backend.h"
#include "base/format.h"
#include "base/map.h"
#include "vulkan/loader.h"
#include "vulkan/spirv/spirv.h"

/* The first member of whatever the GPU may be using when it is destroyed. */
typedef struct vulkan_object {
    void (*dispose)(backend_device *device, struct vulkan_object *object);
    struct vulkan_object *next;
    uint64_t last_batch;
    uint64_t read_epoch, write_epoch;
    uint64_t pinned; /* journals up to this number may use it */
    bool preserved;  /* the sorted draws in hand have a copy of it as it was */
} vulkan_object;

typedef enum memory_use {
    MEMORY_DEVICE,
    MEMORY_UPLOAD,   /* the host writes it and the GPU copies it */
    MEMORY_RING,     /* the host writes it and shaders read it */
    MEMORY_READBACK, /* the GPU writes it and the host reads it */
} memory_use;

typedef struct vulkan_memory {
    struct memory_block *block;
    VkDeviceMemory handle;
    VkDeviceSize offset, size;
    uint8_t *mapped;
} vulkan_memory;

typedef struct buffer_view {
    scrim_format format;
    VkBufferView handle;
} buffer_view;

struct backend_buffer {
    vulkan_object object;
    VkBuffer handle;
    vulkan_memory memory;
    size_t size;
    VkDeviceAddress address;
    uint32_t cut_sizes;      /* 2 and 4, if read as indices of that size it may hold a cut */
    backend_buffer *counter; /* one word: the filled size; NULL while that is 0 */
    ARRAY(buffer_view) views;
};

typedef struct image_view_key {
    VkImageViewType type;
    VkImageAspectFlags aspects;
    scrim_format format;
    uint32_t first_mip, mip_count, first_layer, layer_count;
} image_view_key;

typedef struct image_view {
    image_view_key key;
    VkImageView handle;
} image_view;

struct backend_texture {
    vulkan_object object;
    VkImage handle;
    vulkan_memory memory;
    scrim_texture_desc desc;
    VkImageAspectFlags aspects;
    ARRAY(image_view) views;
    bool storable;      /* compute shaders can write it */
    uint32_t runs_left; /* for the compute rasterizer, until the next clear */
    struct depth_journal *journal;
    /* A clear waits here, to become the load operation of the next pass. */
    struct {
        VkImageAspectFlags aspects; /* 0: none waits */
        backend_target target;
        VkClearValue value;
    } clear;
};

struct backend_sampler {
    vulkan_object object;
    scrim_sampler_desc desc;
    VkSampler handles[2]; /* without and with comparison, each made when it is first used */
};

/* One of Vulkan's vertex bindings, which has a single rate; Direct3D gives each element its own. */
typedef struct vertex_feed {
    uint32_t buffer, instance_step;
} vertex_feed;

struct backend_program {
    vulkan_object object;
    const linked_program *linked;
    bool trusted; /* its loops are known to end */
    arena memory;
    spirv_layout layout;
    vertex_feed feeds[SCRIM_MAX_VERTEX_ELEMENTS];
    uint32_t feed_count;
    uint32_t ring_bytes; /* the most that one draw takes from the ring */
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout pipeline_layout;
    bool suits_compute;
    size_t constant_bytes;
    VkDescriptorSetLayout kernel_set_layout;
    VkPipelineLayout kernel_layout;
    map pipelines; /* keys to VkPipeline * */
};

/* The state that Vulkan 1.3 cannot set dynamically. It is compared as bytes. */
typedef struct pipeline_key {
    uint32_t strides[SCRIM_MAX_VERTEX_BUFFERS];
    struct blend_key {
        uint8_t enable, src, dest, op, src_alpha, dest_alpha, op_alpha, write_mask;
    } blend[SCRIM_MAX_TARGETS];
    uint8_t color_formats[SCRIM_MAX_TARGETS], depth_format;
    uint8_t sample_mask, topology, line_mode;
    bool rasterizes, wireframe, depth_clip, depth_bias;
    spirv_variant variant;
} pipeline_key;

typedef struct vulkan_batch {
    vulkan_object object;
    struct vulkan_batch *next_made;
    VkCommandPool pool;
    VkCommandBuffer commands;
    ARRAY(VkDescriptorPool) descriptor_pools;
    size_t descriptor_count; /* taken from the pools, in order */
    arena memory;
    map descriptor_sets; /* the handles in a set to VkDescriptorSet * */
} vulkan_batch;

/* Words of the buffer that the host watches. */
enum status_word { STATUS_ENDLESS_LOOP, STATUS_LIST_WORDS, STATUS_WORD_COUNT };

struct backend_device {
    vulkan_api vk;
    VkPhysicalDevice adapter;
    VkDevice handle;
    VkQueue queue;
    uint32_t queue_family;
    VkPhysicalDeviceLimits limits;
    VkPhysicalDeviceTransformFeedbackPropertiesEXT stream_limits;
    VkPhysicalDeviceMemoryProperties memory_properties;
    spirv_target target;
    bool is_software, has_post_depth_coverage;
    bool computes, always_computes; /* the compute rasterizer is used; even where it would be slower */
    size_t memory_budget;

    struct memory_block *memory_blocks;

    VkSemaphore timeline;
    uint64_t submitted, completed, epoch;
    vulkan_batch *batch; /* being recorded, or NULL */
    VkCommandBuffer commands;
    vulkan_object *idle_batches;
    vulkan_batch *made_batches;
    vulkan_object *oldest_released, *newest_released;
    size_t released_bytes;           /* since the last submission */
    uint32_t draw_count, draw_quota; /* in this batch, and before it is submitted */
    bool holding;                    /* a batch will run again, so it stays whole and nothing is freed */
    scrim_error failure;             /* once work has been lost, every later call reports this */

    VkDescriptorSetLayout shared_set_layout;
    VkPipelineCache pipeline_cache;
    backend_buffer *status, *list_control;
    struct ring_chunk *ring;
    vulkan_object *idle_chunks;
    uint32_t ring_offsets[SCRIM_STAGE_COUNT];

    /* What the command buffer holds. */
    uint32_t stale; /* backend_change flags for what it lacks, whatever the next draw says */
    bool in_pass, in_run;
    backend_targets pass_targets;
    scrim_topology topology;
    const backend_program *program;
    pipeline_key pipeline_key;
    VkDescriptorSet program_set;

    bool sorting;                          /* draws go to the fragment lists */
    struct sorted_draws *sorted;           /* kept from one use to the next */
    struct compute_rasterizer *rasterizer; /* NULL unless it `computes` */
    struct depth_journal *journals;
    uint64_t journal_count;
    vulkan_object *kept; /* destroyed, but a journal uses them */
};

#define VULKAN_GRAPHICS_STAGES \
    (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_GEOMETRY_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)

enum {
    ANY_CONSTANTS = CHANGED_CONSTANTS * ((1 << SCRIM_STAGE_COUNT) - 1),
    ANY_BINDINGS = CHANGED_BINDINGS * ((1 << SCRIM_STAGE_COUNT) - 1),
};

static inline VkShaderStageFlagBits vulkan_stage(scrim_stage stage) {
    return stage == SCRIM_STAGE_VERTEX     ? VK_SHADER_STAGE_VERTEX_BIT
           : stage == SCRIM_STAGE_GEOMETRY ? VK_SHADER_STAGE_GEOMETRY_BIT
                                           : VK_SHADER_STAGE_FRAGMENT_BIT;
}

/* Direct3D's comparisons and stencil operations are in Vulkan's order, counted from 1. */
static inline VkCompareOp vulkan_comparison(scrim_comparison comparison) {
    return (VkCompareOp)(MAX(comparison, 1) - 1);
}
static inline VkStencilOp vulkan_stencil_op(scrim_stencil_op op) { return (VkStencilOp)(MAX(op, 1) - 1); }

/* ---- adapter.c ---- */

bool vulkan_list_adapters(scrim_adapter_info *adapters, uint32_t capacity, uint32_t *count, scrim_error *error);
bool vulkan_open_adapter(backend_device *device, uint32_t index, scrim_adapter_info *info, scrim_error *error);

/* ---- memory.c ---- */

/* With `owner` set, the memory is that image's alone. */
bool vulkan_allocate(backend_device *device, VkMemoryRequirements needs, memory_use use, VkImage owner,
                     vulkan_memory *memory, scrim_error *error);
void vulkan_free(backend_device *device, const vulkan_memory *memory);
void vulkan_destroy_memory(backend_device *device);

/* ---- commands.c ---- */

bool vulkan_create_commands(backend_device *device, scrim_error *error);
void vulkan_destroy_commands(backend_device *device);

/* Makes `device->commands` ready for anything but draws. */
bool vulkan_record(backend_device *device, scrim_error *error);
/* The same, ordered after whatever conflicts with writing one object and reading another, which may be NULL. */
bool vulkan_record_transfer(backend_device *device, vulkan_object *written, vulkan_object *read, scrim_error *error);
void vulkan_barrier(backend_device *device);

bool vulkan_submit(backend_device *device, scrim_error *error);
/* The number of the batch that holds the latest work. */
static inline uint64_t vulkan_latest_batch(const backend_device *device) {
    return device->submitted + (device->batch != NULL);
}
bool vulkan_wait(backend_device *device, uint64_t batch, scrim_error *error);
bool vulkan_finish(backend_device *device, scrim_error *error);
/* For a failure that loses issued work, after which no picture can be trusted. Returns false. */
bool vulkan_lose_work(backend_device *device, const scrim_error *cause, scrim_error *error);

/* While `holding`: ends the batch without running it, and runs it after whatever has been recorded since. */
vulkan_batch *vulkan_set_aside(backend_device *device, scrim_error *error);
bool vulkan_run(backend_device *device, const vulkan_batch *batch, scrim_error *error);

/* Disposes of the object once the work issued so far is done. */
void vulkan_release(backend_device *device, vulkan_object *object, size_t bytes);
/* Waits for that work, to win back its memory. False if there was nothing to win. */
bool vulkan_reclaim(backend_device *device);

/* These note a use, and return whether a barrier must come first; it must then be noted again. */
static inline bool vulkan_reads(const backend_device *device, vulkan_object *object) {
    object->read_epoch = device->epoch;
    return object->write_epoch == device->epoch;
}
static inline bool vulkan_writes(const backend_device *device, vulkan_object *object) {
    const bool conflicts = object->read_epoch == device->epoch || object->write_epoch == device->epoch;
    object->write_epoch = device->epoch;
    return conflicts;
}

/* ---- buffer.c ---- */

/* Its contents are undefined. */
backend_buffer *vulkan_new_buffer(backend_device *device, size_t size, memory_use use, scrim_error *error);
bool vulkan_fill_buffer(backend_device *device, backend_buffer *buffer, size_t size, uint32_t word, scrim_error *error);
bool vulkan_copy_buffer(backend_device *device, backend_buffer *to, backend_buffer *from, VkBufferCopy region,
                        scrim_error *error);
bool vulkan_buffer_view(backend_device *device, backend_buffer *buffer, scrim_format format, VkBufferView *view,
                        scrim_error *error);

backend_buffer *vulkan_create_buffer(backend_device *device, size_t size, scrim_error *error);
void vulkan_destroy_buffer(backend_device *device, backend_buffer *buffer); /* NULL does nothing */
bool vulkan_write_buffer(backend_device *device, backend_buffer *buffer, size_t offset, const void *data, size_t size,
                         scrim_error *error);
bool vulkan_read_buffer(backend_device *device, backend_buffer *buffer, size_t offset, void *data, size_t size,
                        scrim_error *error);
bool vulkan_set_filled_size(backend_device *device, backend_buffer *buffer, uint32_t size, scrim_error *error);
bool vulkan_get_filled_size(backend_device *device, backend_buffer *buffer, uint32_t *size, scrim_error *error);

/* ---- texture.c ---- */

VkFormat vulkan_format(scrim_format format);
VkFormatProperties vulkan_format_properties(const backend_device *device, scrim_format format);
bool vulkan_image_view(backend_device *device, backend_texture *texture, const image_view_key *key, VkImageView *view,
                       scrim_error *error);
bool vulkan_sampler(backend_device *device, backend_sampler *sampler, bool compares, VkSampler *handle,
                    scrim_error *error);

backend_texture *vulkan_create_texture(backend_device *device, const scrim_texture_desc *desc, scrim_error *error);
void vulkan_destroy_texture(backend_device *device, backend_texture *texture); /* NULL does nothing */
backend_sampler *vulkan_create_sampler(backend_device *device, const scrim_sampler_desc *desc, scrim_error *error);
void vulkan_destroy_sampler(backend_device *device, backend_sampler *sampler);

/* ---- transfer.c ---- */

/* Between textures of one shape. */
bool vulkan_copy_texture(backend_device *device, backend_texture *to, backend_texture *from, scrim_error *error);
/* Between images of one size and sample count. */
bool vulkan_copy_rows(backend_device *device, backend_image to, backend_image from, uint32_t top, uint32_t bottom,
                      scrim_error *error);

bool vulkan_write_image(backend_device *device, backend_image image, const void *pixels, scrim_error *error);
bool vulkan_read_image(backend_device *device, backend_image image, void *pixels, scrim_error *error);
backend_readback *vulkan_begin_read(backend_device *device, backend_image image, scrim_error *error);
bool vulkan_end_read(backend_device *device, backend_readback *readback, void *pixels, scrim_error *error);
bool vulkan_resolve(backend_device *device, backend_image destination, backend_image source, scrim_error *error);
bool vulkan_generate_mips(backend_device *device, backend_texture *texture, scrim_error *error);

/* ---- pass.c ---- */

bool vulkan_target_view(backend_device *device, const backend_target *target, VkImageView *view, scrim_error *error);
/* Whether a pass on these targets can take the clear that waits in one of them, if any, as its load operation. */
bool vulkan_clear_folds(const backend_target *target, const backend_targets *targets);
/* Carries out the clear and the journal that wait in a texture, if any. */
bool vulkan_settle(backend_device *device, backend_texture *texture, scrim_error *error);
/* Settles the clears that a pass on these targets could not take as its load operations. */
bool vulkan_settle_targets(backend_device *device, const backend_targets *targets, scrim_error *error);
bool vulkan_writes_targets(const backend_device *device, const backend_targets *targets);
bool vulkan_begin_pass(backend_device *device, const backend_targets *targets, scrim_error *error);
void vulkan_end_pass(backend_device *device);

bool vulkan_clear_color(backend_device *device, const backend_target *target, const float color[4], scrim_error *error);
bool vulkan_clear_depth_stencil(backend_device *device, const backend_target *target, uint32_t flags, float depth,
                                uint8_t stencil, scrim_error *error);

/* ---- program.c ---- */

bool vulkan_create_set_layout(backend_device *device, const VkDescriptorSetLayoutBinding *bindings, uint32_t count,
                              VkDescriptorSetLayout *layout, scrim_error *error);
/* `pushed` may be NULL. */
bool vulkan_create_pipeline_layout(backend_device *device, const VkDescriptorSetLayout *sets, uint32_t count,
                                   const VkPushConstantRange *pushed, VkPipelineLayout *layout, scrim_error *error);
/* Writes a module into `memory`, which has `on_failure` set. */
typedef spirv_binary vulkan_emitter(const void *user, arena *memory, scrim_error *error);
bool vulkan_create_module(backend_device *device, vulkan_emitter *emit, const void *user, VkShaderModule *module,
                          scrim_error *error);
bool vulkan_create_kernel(backend_device *device, vulkan_emitter *emit, const void *user, VkPipelineLayout layout,
                          VkPipeline *kernel, scrim_error *error);
/* Where the program keeps the pipeline for a key, which is null until it has been made. */
VkPipeline *vulkan_pipeline_slot(backend_program *program, const void *key, size_t key_size, scrim_error *error);
uint32_t vulkan_find_feed(const backend_program *program, const program_attribute *attribute);

backend_program *vulkan_create_program(backend_device *device, const linked_program *linked, scrim_error *error);
void vulkan_destroy_program(backend_device *device, backend_program *program); /* NULL does nothing */

/* ---- pipeline.c ---- */

bool vulkan_bind_pipeline(backend_device *device, const backend_state *state, scrim_topology topology,
                          scrim_error *error);

/* ---- bindings.c ---- */

bool vulkan_create_bindings(backend_device *device, scrim_error *error);
void vulkan_release_bindings(backend_device *device);
void vulkan_destroy_bindings(backend_device *device);
VkDescriptorType vulkan_descriptor_type(descriptor_kind kind);
bool vulkan_ring_has_room(const backend_device *device, size_t size);
/* Moves on to another chunk if it must, after which all that is bound from the ring is stale. */
bool vulkan_reserve_ring(backend_device *device, size_t size, scrim_error *error);
void *vulkan_take_ring(backend_device *device, size_t size, uint32_t alignment, uint32_t *offset);
void vulkan_pack_constants(uint32_t *words, const constant_block *block, const backend_bindings *bindings);

typedef union descriptor_handle {
    VkDescriptorSetLayout layout;
    VkImageView image;
    VkBufferView typed;
    VkBuffer raw;
    VkSampler sampler;
} descriptor_handle;

/* One for each of the program's descriptors. */
bool vulkan_find_handles(backend_device *device, const backend_state *state, descriptor_handle *handles,
                         scrim_error *error);
/* A set that lasts as long as the batch. */
bool vulkan_allocate_set(backend_device *device, VkDescriptorSetLayout layout, size_t descriptor_count,
                         VkDescriptorSet *set, scrim_error *error);
void vulkan_write_descriptor(backend_device *device, VkDescriptorSet set, uint32_t binding, uint32_t element,
                             VkDescriptorType type, descriptor_handle handle);

void vulkan_bind_shared_set(backend_device *device, VkPipelineBindPoint point, VkPipelineLayout layout);
bool vulkan_bind_constants(backend_device *device, const backend_state *state, uint32_t changed, scrim_error *error);
bool vulkan_bind_descriptors(backend_device *device, const backend_state *state, scrim_error *error);

static inline void vulkan_push(backend_device *device, uint32_t first_word, const uint32_t *words, uint32_t count) {
    device->vk.CmdPushConstants(device->commands, device->program->pipeline_layout, VULKAN_GRAPHICS_STAGES,
                                first_word * 4, count * 4, words);
}

/* ---- draw.c ---- */

static inline size_t bytes_from(const backend_buffer *buffer, size_t offset) {
    return buffer && offset < buffer->size ? buffer->size - offset : 0;
}

static inline bool vulkan_has_indices(const backend_input *input, const scrim_draw_desc *draw) {
    return ((size_t)draw->first + draw->count) * input->index_size <=
           bytes_from(input->index_buffer, input->index_offset);
}

bool vulkan_settle_views(backend_device *device, const backend_state *state, scrim_error *error);
/* Through the GPU's own rasterizer. */
bool vulkan_draw_fixed(backend_device *device, const backend_state *state, const scrim_draw_desc *draw,
                       scrim_error *error);
bool vulkan_draw(backend_device *device, const backend_state *state, const scrim_draw_desc *draw, scrim_error *error);

/* ---- sorted.c ---- */

/* Before a write that comes between sorted draws, since those may have to run again. One of the two is NULL. */
bool vulkan_preserve(backend_device *device, backend_buffer *buffer, backend_texture *texture, scrim_error *error);
/* Notes how a sorted draw blends, and gives its PUSH_SORTED_DRAW. */
bool vulkan_note_sorted_draw(backend_device *device, const backend_state *state, uint32_t *word, scrim_error *error);
void vulkan_release_sorted(backend_device *device);

bool vulkan_begin_sorted(backend_device *device, const backend_targets *targets, scrim_depth_order order,
                         scrim_error *error);
bool vulkan_end_sorted(backend_device *device, scrim_error *error);

#endif
