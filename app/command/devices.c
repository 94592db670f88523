/* scrim devices. */
#include "command/commands.h"
#include "common/json.h"

/* A back end that is absent is a failure only when it was asked for. */
static bool list_backend(const options *given, scrim_backend backend, const char *name, json_t *list) {
    scrim_adapter_info adapters[64];
    uint32_t count;
    scrim_error error;
    if (given->device.backend && given->device.backend != backend)
        return true;
    if (!scrim_list_adapters(backend, adapters, COUNT_OF(adapters), &count, &error)) {
        if (given->device.backend)
            report_error(NULL, &error);
        else if (!given->quiet)
            report_warning("no %s devices: %s", name, error.message);
        return !given->device.backend;
    }
    for (uint32_t i = 0; i < MIN(count, COUNT_OF(adapters)); i++) {
        const scrim_adapter_info *const adapter = &adapters[i];
        if (list) {
            json_array_append_new(list, json_pack("{ss si so so}", "backend", name, "device", i, "name",
                                                  json_text(adapter->name), "driver", json_text(adapter->driver)));
        } else {
            print_text(stdout, "--backend %-6s --device %u   %s%s%s", name, i, adapter->name,
                       *adapter->driver ? ", " : "", adapter->driver);
            putchar('\n');
        }
    }
    return true;
}

exit_status command_devices(const options *given) {
    json_t *const list = given->json ? json_array() : NULL;
    const bool listed = list_backend(given, SCRIM_BACKEND_CPU, "cpu", list) &&
                        list_backend(given, SCRIM_BACKEND_VULKAN, "vulkan", list);
    if (given->json)
        json_print(list);
    return listed ? STATUS_SUCCESS : STATUS_FAILURE;
}
