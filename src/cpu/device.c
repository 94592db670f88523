#include "cpu/device.h"

#include "base/cores.h"
#include "cpu/buffer.h"
#include "cpu/isa.h"
#include "cpu/texture.h"

/* Bins that fit the last-level cache are read back sooner, and more threads need more of them to keep busy. Sorted
 * passes get more, since one that does not fit has to shade its vertices again. */
enum { BASE_BUDGET = 12 << 20, BUDGET_PER_THREAD = 2 << 20, SORTED_BUDGET = 512 << 20 };

static void release_retired(cpu_device *device) {
    for (cpu_retiree *object = device->retired, *next; object; object = next) {
        next = object->next;
        object->release(object);
    }
    device->retired = NULL;
    device->retired_bytes = 0;
}

void device_retire(cpu_device *device, cpu_retiree *object, size_t bytes) {
    object->next = device->retired;
    device->retired = object;
    device->retired_bytes += bytes;
    device->stale = CHANGED_ALL;
    if (device->pass.draws.count == 0)
        release_retired(device);
}

bool device_flush(cpu_device *device, scrim_error *error) {
    const bool done = device->pass.draws.count == 0 || pass_run(&device->pass, error);
    device->trace.fragments.count = 0;
    heap_reset(&device->records);
    release_retired(device);
    device->epoch++;
    device->stale = CHANGED_ALL;
    return done;
}

typedef struct task_list {
    device_task *work;
    void *context;
    uint32_t count;
    atomic_uint next;
} task_list;

static void take_tasks(void *context, uint32_t worker) {
    (void)worker;
    task_list *tasks = context;
    for (uint32_t index; (index = atomic_fetch_add(&tasks->next, 1)) < tasks->count;)
        tasks->work(tasks->context, index);
}

void device_for_each(cpu_device *device, uint32_t count, device_task *work, void *context) {
    task_list tasks = {work, context, count};
    pool_run(device->pass.pool, count, take_tasks, &tasks);
}

static bool list_adapters(scrim_adapter_info *adapters, uint32_t capacity, uint32_t *count, scrim_error *error) {
    scrim_adapter_info only;
    *count = isa_choose(capacity > 0 ? adapters : &only, error) ? 1 : 0;
    return *count;
}

static void destroy_device(backend_device *handle) {
    cpu_device *device = as_device(handle);
    pool_destroy(device->pass.pool);
    release_retired(device);
    pass_free_workers(&device->pass);
    ARRAY_FREE(device->pass.draws);
    ARRAY_FREE(device->trace.fragments);
    ARRAY_FREE(device->trace.events);
    heap_reset(&device->records);
    heap_stock_free(&device->stock);
    free(device);
}

static bool start_workers(cpu_device *device, uint32_t count, scrim_error *error) {
    cpu_pass *pass = &device->pass;
    pass->workers = aligned_alloc(_Alignof(cpu_worker), count * sizeof *pass->workers);
    if (!pass->workers)
        return FAIL_MEMORY(error);
    for (; pass->worker_count < count; pass->worker_count++)
        pass->workers[pass->worker_count] = (cpu_worker){.pass = pass, .heap.stock = &device->stock};
    pass->pool = pool_create(count, error);
    return pass->pool;
}

static backend_device *create_device(const scrim_device_desc *desc, scrim_adapter_info *adapter, scrim_error *error) {
    const cpu_kernels *kernels = isa_choose(adapter, error);
    if (!kernels)
        return NULL;
    if (desc->adapter != 0) {
        error_set(error, SCRIM_ERROR_NO_DEVICE, "there is no adapter %u: the CPU back end has only adapter 0",
                  desc->adapter);
        return NULL;
    }
    cpu_device *device = aligned_alloc(_Alignof(cpu_device), sizeof *device);
    if (!device) {
        FAIL_MEMORY(error);
        return NULL;
    }
    const uint32_t threads = desc->threads ? desc->threads : usable_cores();
    *device = (cpu_device){.pass.kernels = kernels, .epoch = 1, .records.stock = &device->stock, .stale = CHANGED_ALL};
    device->pass.budget = desc->memory_budget ? desc->memory_budget : BASE_BUDGET + (size_t)threads * BUDGET_PER_THREAD;
    device->pass.sorted_budget = desc->memory_budget ? MAX(desc->memory_budget, 2) : SORTED_BUDGET;
    heap_stock_init(&device->stock);
    if (!start_workers(device, threads, error)) {
        destroy_device((backend_device *)device);
        return NULL;
    }
    return (backend_device *)device;
}

static void release_sampler(cpu_retiree *sampler) { free(sampler); }

static backend_sampler *create_sampler(backend_device *device, const scrim_sampler_desc *desc, scrim_error *error) {
    (void)device;
    cpu_sampler *sampler = malloc(sizeof *sampler);
    if (sampler)
        *sampler = (cpu_sampler){{.release = release_sampler}, *desc};
    else
        FAIL_MEMORY(error);
    return (backend_sampler *)sampler;
}

static void destroy_sampler(backend_device *device, backend_sampler *sampler) {
    device_retire(as_device(device), &((cpu_sampler *)sampler)->retiree, sizeof(cpu_sampler));
}

static bool finish(backend_device *device, scrim_error *error) { return device_flush(as_device(device), error); }

static bool begin_sorted(backend_device *handle, const backend_targets *targets, scrim_depth_order order,
                         scrim_error *error) {
    (void)targets;
    cpu_device *device = as_device(handle);
    device->pass.order = order;
    return device->pass.sorted = device_flush(device, error);
}

static bool end_sorted(backend_device *handle, scrim_error *error) {
    cpu_device *device = as_device(handle);
    const bool done = device_flush(device, error);
    device->pass.sorted = false;
    return done;
}

static bool flush_for_trace(cpu_device *device, scrim_error *error) {
    return device->pass.sorted ? FAIL(error, SCRIM_ERROR_INVALID_CALL, "a trace cannot begin or end among sorted draws")
                               : device_flush(device, error);
}

static bool begin_trace(backend_device *handle, uint32_t x, uint32_t y, scrim_error *error) {
    cpu_device *device = as_device(handle);
    if (!flush_for_trace(device, error))
        return false;
    device->trace.x = x;
    device->trace.y = y;
    device->trace.events.count = device->traced_draws = 0;
    device->pass.trace = &device->trace;
    return true;
}

static bool end_trace(backend_device *handle, const scrim_trace_event **events, size_t *count, scrim_error *error) {
    cpu_device *device = as_device(handle);
    const bool done = flush_for_trace(device, error);
    device->pass.trace = NULL;
    *events = device->trace.events.items;
    *count = device->trace.events.count;
    return done;
}

const backend_functions CPU_BACKEND = {
    .list_adapters = list_adapters,
    .create_device = create_device,
    .destroy_device = destroy_device,
    .create_buffer = cpu_create_buffer,
    .destroy_buffer = cpu_destroy_buffer,
    .write_buffer = cpu_write_buffer,
    .read_buffer = cpu_read_buffer,
    .set_filled_size = cpu_set_filled_size,
    .get_filled_size = cpu_get_filled_size,
    .create_texture = cpu_create_texture,
    .destroy_texture = cpu_destroy_texture,
    .write_image = cpu_write_image,
    .read_image = cpu_read_image,
    .begin_read = cpu_begin_read,
    .end_read = cpu_end_read,
    .resolve = cpu_resolve,
    .generate_mips = cpu_generate_mips,
    .create_sampler = create_sampler,
    .destroy_sampler = destroy_sampler,
    .create_program = cpu_create_program,
    .destroy_program = cpu_destroy_program,
    .clear_color = cpu_clear_color,
    .clear_depth_stencil = cpu_clear_depth_stencil,
    .draw = cpu_draw_primitives,
    .begin_sorted = begin_sorted,
    .end_sorted = end_sorted,
    .finish = finish,
    .begin_trace = begin_trace,
    .end_trace = end_trace,
};
