/* Times one scene on the renderer that it is linked with. */
#include <getopt.h>
#include <stdio.h>
#include <time.h>

#include "scenes.h"

typedef struct options {
    scene_options scene;
    renderer_options renderer;
    uint32_t frames; /* after the first */
    const char *output;
} options;

static _Noreturn void usage(FILE *to, const char *program, int status) {
    fprintf(to,
            "usage: %s [OPTION]... SCENE [WIDTH HEIGHT [SEED [LOAD [OUT.ppm]]]]\n"
            "Prints the scene, the median ms per frame, the first frame's ms, the median ms of processor time per\n"
            "frame, and the renderer. LOAD scales the count of objects.\n"
            "  --frames N    frames to time after the first (11)\n"
            "  --threads N   threads to draw on (one for each core)\n"
            "  --sorted      sort blended fragments at each sample (scrim alone)\n"
            "  --model FILE  the skinned scene's mesh (a generated one)\n"
            "Scenes:",
            program);
    for (scene_id id = 0; id < SCENE_COUNT; id++)
        fprintf(to, " %s", SCENE_NAMES[id]);
    fputc('\n', to);
    exit(status);
}

static options parse_options(int argc, char **argv) {
    static const struct option OPTIONS[] = {
        {"frames", required_argument, NULL, 'f'}, {"threads", required_argument, NULL, 't'},
        {"sorted", no_argument, NULL, 's'},       {"model", required_argument, NULL, 'm'},
        {"help", no_argument, NULL, 'h'},         {0}};
    options parsed = {.frames = 11};
    for (int option; (option = getopt_long(argc, argv, "", OPTIONS, NULL)) != -1;)
        switch (option) {
        case 'f': parsed.frames = (uint32_t)parse_number(optarg, 1, 1e6, "--frames"); break;
        case 't': parsed.renderer.threads = (uint32_t)parse_number(optarg, 1, 4096, "--threads"); break;
        case 's': parsed.renderer.sorted = true; break;
        case 'm': parsed.scene.model_path = optarg; break;
        case 'h': usage(stdout, argv[0], EXIT_SUCCESS);
        default: usage(stderr, argv[0], EXIT_USAGE);
        }
    char **given = argv + optind;
    const int count = argc - optind;
    if (count < 1 || count == 2 || count > 6)
        usage(stderr, argv[0], EXIT_USAGE);
    parsed.scene.id = scene_named(given[0]);
    parsed.scene.width = count > 2 ? (uint32_t)parse_number(given[1], 1, 16384, "WIDTH") : 1920;
    parsed.scene.height = count > 2 ? (uint32_t)parse_number(given[2], 1, 16384, "HEIGHT") : 1080;
    parsed.scene.seed = count > 3 ? (uint32_t)(int64_t)parse_number(given[3], INT32_MIN, UINT32_MAX, "SEED") : 1;
    parsed.scene.load = count > 4 ? parse_number(given[4], 0, 200, "LOAD") : 1;
    parsed.output = count > 5 ? given[5] : NULL;
    return parsed;
}

static double milliseconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, uint32_t count) {
    qsort(values, count, sizeof *values, ascending);
    return values[count / 2];
}

static void save_picture(renderer *r, const surface *picture, const options *given) {
    const size_t count = (size_t)given->scene.width * given->scene.height;
    uint8_t *pixels = allocate(count, 4);
    renderer_read(r, picture, pixels);
    for (size_t i = 0; i < count; i++)
        memmove(pixels + 3 * i, pixels + 4 * i, 3);
    FILE *file = fopen(given->output, "wb");
    if (!file || fprintf(file, "P6 %u %u 255\n", given->scene.width, given->scene.height) < 0 ||
        fwrite(pixels, 3, count, file) != count || fclose(file))
        err(EXIT_FAILURE, "%s", given->output);
    free(pixels);
}

static void run(const options *given, arena *memory) {
    renderer *r = renderer_open(&given->renderer, memory);
    scene *drawn = scene_create(r, &given->scene, memory);
    double *wall = ARENA_ARRAY(memory, double, given->frames + 1);
    double *processor = ARENA_ARRAY(memory, double, given->frames + 1);
    const surface *picture = NULL;
    for (uint32_t frame = 0; frame <= given->frames; frame++) {
        const double wall_start = milliseconds(CLOCK_MONOTONIC),
                     processor_start = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
        picture = scene_draw(drawn, frame);
        wall[frame] = milliseconds(CLOCK_MONOTONIC) - wall_start;
        processor[frame] = milliseconds(CLOCK_PROCESS_CPUTIME_ID) - processor_start;
    }
    if (given->output)
        save_picture(r, picture, given);
    printf("%s\t%.3f\t%.1f\t%.3f\t%s\n", SCENE_NAMES[given->scene.id], median(wall + 1, given->frames), wall[0],
           median(processor + 1, given->frames), renderer_name(r));
    renderer_close(r);
}

int main(int argc, char **argv) {
    const options given = parse_options(argc, argv);
    jmp_buf out_of_memory;
    if (setjmp(out_of_memory))
        errx(EXIT_FAILURE, "out of memory");
    arena memory = {.on_failure = &out_of_memory};
    run(&given, &memory);
    arena_free(&memory);
    return EXIT_SUCCESS;
}
