/* Fuzzes scene files through to a tiny picture. What follows a form feed is the file that a scene knows as "own.fx",
 * which brings in automatic binding and SAS scripts. */
#include <limits.h>
#include <scrim/scene.h>
#include <unistd.h>

#include "fuzz/fuzz.h"

enum { SIDE = 8 };

static char folder[PATH_MAX / 2], scene_path[PATH_MAX], effect_path[PATH_MAX];

static void remove_folder(void) {
    unlink(scene_path);
    unlink(effect_path);
    rmdir(folder);
}

static void make_folder(void) {
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/scrim-fuzz-XXXXXX", parent ? parent : "/tmp");
    REQUIRE(mkdtemp(folder) && atexit(remove_folder) == 0);
    snprintf(scene_path, sizeof scene_path, "%s/scene.json", folder);
    snprintf(effect_path, sizeof effect_path, "%s/own.fx", folder);
}

static void save(const char *path, const uint8_t *data, size_t size) {
    unlink(path);
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
}

/* A scene may rightly ask for millions of particles. Those are loaded, but not drawn. */
static bool is_quick(const scrim_scene *scene) {
    enum { MOST_PARTICLES = 5000 };
    double particles = 0;
    for (uint32_t i = 0; i < scene->emitter_count; i++) {
        const scrim_emitter_desc *desc = &scene->emitters[i].desc;
        const double lifetime = MAX(1, MAX(desc->lifetime.min, desc->lifetime.max));
        particles += desc->rate * lifetime;
        for (const scrim_burst *burst = desc->bursts; burst < desc->bursts + desc->burst_count; burst++)
            particles += burst->count * (burst->period > 0 ? 1 + lifetime / burst->period : 1);
    }
    return !(particles > MOST_PARTICLES && particles < 1e8);
}

static void render(scrim_scene scene, scrim_files *files) {
    scene.size[0] = scene.size[1] = SIDE;
    scrim_error error = {0};
    scrim_device *device = scrim_device_create(&(scrim_device_desc){SCRIM_BACKEND_CPU, .threads = 1}, NULL);
    REQUIRE(device);
    const scrim_renderer_options options = {files, {fuzz_hear}, .threads = 1};
    scrim_renderer *renderer = scrim_renderer_create(device, &scene, &options, &error);
    if (fuzz_outcome(renderer, &error)) {
        uint32_t pixels[SIDE * SIDE];
        const uint32_t frame = scrim_renderer_timeline(renderer).frame_count > 1;
        if (fuzz_outcome(scrim_renderer_draw(renderer, frame, &error), &error))
            fuzz_outcome(scrim_renderer_read(renderer, pixels, &error), &error);
    }
    scrim_renderer_destroy(renderer);
    scrim_device_destroy(device);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!*folder)
        make_folder();
    const uint8_t *divide = memchr(data, '\f', size);
    const size_t scene_size = divide ? (size_t)(divide - data) : size;
    save(scene_path, data, scene_size);
    save(effect_path, data + scene_size, size - scene_size);

    scrim_files *files = scrim_files_create(&(scrim_files_desc){folder, (const char *[]){FUZZ_ASSETS}, 1}, NULL);
    REQUIRE(files);
    scrim_error error = {0};
    scrim_scene *scene = scrim_scene_load(files, scene_path, (scrim_warnings){fuzz_hear}, &error);
    if (fuzz_outcome(scene, &error) && is_quick(scene))
        render(*scene, files);
    scrim_scene_destroy(scene);
    scrim_files_destroy(files);
    return 0;
}
