/* Runs scrim-bench and its OpenGL peer in turn on the same cores, checks that their pictures agree, and prints a
 * Markdown table. Both programs are found beside this one. */
#include <getopt.h>
#include <libgen.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scene_names.h"

enum { MAX_PEERS = 8, MAX_NAME = 256 };

typedef struct options {
    const char *folder; /* of the programs */
    char width[16], height[16];
    const char *seed, *load, *model;
    bool scenes[SCENE_COUNT];
    const char *mesas[MAX_PEERS]; /* the first is NULL, for the system's OpenGL */
    uint32_t peer_count, repeats;
} options;

typedef struct measurement {
    double frame, first_frame; /* ms */
    double megabytes;
    char renderer[MAX_NAME];
} measurement;

/* ---- Options ---- */

static _Noreturn void usage(FILE *to, const char *program, int status) {
    fprintf(to,
            "usage: %s [OPTION]... [SCENE]...\n"
            "  --size WxH     1920x1080\n"
            "  --seed N       1\n"
            "  --load X       scales the count of objects (1)\n"
            "  --cores N      keeps both programs to N of the cores that this one may use\n"
            "  --repeat N     takes the fastest of N runs (1)\n"
            "  --model FILE   the skinned scene's mesh (a generated one)\n"
            "  --mesa PREFIX  another build of Mesa to run; each scene is compared with its fastest peer\n"
            "Exits with 1 if a picture differs from the peer's. Scenes (all by default):",
            program);
    for (scene_id id = 0; id < SCENE_COUNT; id++)
        fprintf(to, " %s", SCENE_NAMES[id]);
    fputc('\n', to);
    exit(status);
}

static void keep_to_cores(int count) {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) || CPU_COUNT(&cores) < count)
        errx(EXIT_USAGE, "this process may not use %d cores", count);
    for (int core = CPU_SETSIZE - 1; CPU_COUNT(&cores) > count; core--)
        CPU_CLR(core, &cores);
    if (sched_setaffinity(0, sizeof cores, &cores))
        err(EXIT_FAILURE, "--cores");
}

static void parse_option(options *parsed, int option, const char *program) {
    char rest;
    switch (option) {
    case 'z':
        if (sscanf(optarg, "%15[0-9]x%15[0-9]%c", parsed->width, parsed->height, &rest) != 2)
            errx(EXIT_USAGE, "--size must be as in 1280x720, not '%s'", optarg);
        break;
    case 's': parsed->seed = optarg; break;
    case 'l': parsed->load = optarg; break;
    case 'c': keep_to_cores((int)parse_number(optarg, 1, CPU_SETSIZE, "--cores")); break;
    case 'r': parsed->repeats = (uint32_t)parse_number(optarg, 1, 1000, "--repeat"); break;
    case 'm': parsed->model = optarg; break;
    case 'p':
        if (parsed->peer_count == MAX_PEERS)
            errx(EXIT_USAGE, "--mesa may be given %d times at most", MAX_PEERS - 1);
        parsed->mesas[parsed->peer_count++] = optarg;
        break;
    case 'h': usage(stdout, program, EXIT_SUCCESS);
    default: usage(stderr, program, EXIT_USAGE);
    }
}

static options parse_options(int argc, char **argv) {
    static const struct option OPTIONS[] = {{"size", required_argument, NULL, 'z'},
                                            {"seed", required_argument, NULL, 's'},
                                            {"load", required_argument, NULL, 'l'},
                                            {"cores", required_argument, NULL, 'c'},
                                            {"repeat", required_argument, NULL, 'r'},
                                            {"model", required_argument, NULL, 'm'},
                                            {"mesa", required_argument, NULL, 'p'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    options parsed = {.width = "1920", .height = "1080", .seed = "1", .load = "1", .peer_count = 1, .repeats = 1};
    for (int option; (option = getopt_long(argc, argv, "", OPTIONS, NULL)) != -1;)
        parse_option(&parsed, option, argv[0]);
    memset(parsed.scenes, optind == argc, sizeof parsed.scenes);
    for (int i = optind; i < argc; i++)
        parsed.scenes[scene_named(argv[i])] = true;
    parsed.folder = dirname(argv[0]);
    return parsed;
}

/* ---- Running ---- */

static char *join(const char *folder, const char *name) {
    char *path;
    if (asprintf(&path, "%s/%s", folder, name) < 0)
        errx(EXIT_FAILURE, "out of memory");
    return path;
}

static _Noreturn void become(const options *given, const char *program, const char *mesa, scene_id scene,
                             FILE *picture) {
    /* scrim compiles its shaders at each start, so Mesa does too. */
    setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
    if (mesa) {
        setenv("LD_LIBRARY_PATH", join(mesa, "lib"), true);
        setenv("__EGL_VENDOR_LIBRARY_FILENAMES", join(mesa, "share/glvnd/egl_vendor.d/50_mesa.json"), true);
    }
    char output[32];
    snprintf(output, sizeof output, "/dev/fd/%d", picture ? fileno(picture) : 0);
    const char *arguments[11] = {join(given->folder, program), "--model", given->model};
    const char *const rest[] = {"--",        SCENE_NAMES[scene], given->width,           given->height,
                                given->seed, given->load,        picture ? output : NULL};
    memcpy(arguments + (given->model ? 3 : 1), rest, sizeof rest);
    execv(arguments[0], (char *const *)arguments);
    err(EXIT_FAILURE, "%s", arguments[0]);
}

static measurement run(const options *given, const char *program, const char *mesa, scene_id scene, FILE *picture) {
    FILE *report = tmpfile();
    fflush(stdout);
    const pid_t child = report ? fork() : -1;
    if (child < 0)
        err(EXIT_FAILURE, "cannot start %s", program);
    if (!child) {
        dup2(fileno(report), STDOUT_FILENO);
        become(given, program, mesa, scene, picture);
    }
    int status;
    struct rusage usage;
    if (wait4(child, &status, 0, &usage) < 0 || status)
        errx(EXIT_FAILURE, "%s failed on %s", program, SCENE_NAMES[scene]);
    measurement result = {.megabytes = (double)usage.ru_maxrss / 1024};
    rewind(report);
    if (fscanf(report, "%*s %lf %lf %*f %255[^\n]", &result.frame, &result.first_frame, result.renderer) != 3)
        errx(EXIT_FAILURE, "%s printed no times", program);
    fclose(report);
    return result;
}

static void keep_faster(measurement *best, measurement latest) {
    if (!best->renderer[0] || latest.frame < best->frame)
        *best = latest;
}

/* The headers are alike, and too short to count. */
static double psnr(FILE *a, FILE *b) {
    double squares = 0, count = 0;
    for (int x, y; (x = getc_unlocked(a)) != EOF && (y = getc_unlocked(b)) != EOF; count++)
        squares += (x - y) * (x - y);
    return 10 * log10(255 * 255 * count / squares);
}

/* In runs of their own, so that reading the pictures back adds nothing to the peak memory. */
static double compare_pictures(const options *given, const char *mesa, scene_id scene) {
    FILE *ours = tmpfile(), *theirs = tmpfile();
    if (!ours || !theirs)
        err(EXIT_FAILURE, "cannot make a temporary file");
    run(given, "scrim-bench", NULL, scene, ours);
    run(given, "gl-bench", mesa, scene, theirs);
    const double agreement = psnr(ours, theirs);
    fclose(ours);
    fclose(theirs);
    return agreement;
}

typedef struct summary {
    double log_ratios; /* over the core scenes */
    uint32_t core_count;
    bool differs;
    char ours[MAX_NAME], peers[MAX_PEERS][MAX_NAME];
} summary;

static void compare_scene(const options *given, scene_id scene, summary *all) {
    measurement ours = {0}, peers[MAX_PEERS] = {0};
    for (uint32_t repeat = 0; repeat < given->repeats; repeat++) {
        keep_faster(&ours, run(given, "scrim-bench", NULL, scene, NULL));
        for (uint32_t i = 0; i < given->peer_count; i++)
            keep_faster(&peers[i], run(given, "gl-bench", given->mesas[i], scene, NULL));
    }
    uint32_t fastest = 0;
    for (uint32_t i = 0; i < given->peer_count; i++) {
        fastest = peers[i].frame < peers[fastest].frame ? i : fastest;
        memcpy(all->peers[i], peers[i].renderer, MAX_NAME);
    }
    memcpy(all->ours, ours.renderer, MAX_NAME);

    /* Each renderer has its own pattern of samples for alpha-to-coverage. */
    const double agreement = compare_pictures(given, given->mesas[fastest], scene);
    const bool differs = !(agreement >= (scene == SCENE_FOLIAGE ? 25 : 40));
    const measurement *peer = &peers[fastest];
    printf("| `%s` | %.2f | %.2f (%c) | %.2f× | %.1f%s | %.0f / %.0f | %.0f / %.0f |\n", SCENE_NAMES[scene], ours.frame,
           peer->frame, 'A' + fastest, peer->frame / ours.frame, agreement, differs ? " **differs**" : "",
           ours.first_frame, peer->first_frame, ours.megabytes, peer->megabytes);
    all->differs |= differs;
    if (scene < CORE_SCENE_COUNT) {
        all->log_ratios += log(peer->frame / ours.frame);
        all->core_count++;
    }
}

int main(int argc, char **argv) {
    const options given = parse_options(argc, argv);
    summary all = {0};
    puts("| Scene | scrim, ms | Peer, ms | Ratio | PSNR, dB | First frame, ms | Peak memory, MB |\n"
         "|---|--:|--:|--:|--:|--:|--:|");
    for (scene_id scene = 0; scene < SCENE_COUNT; scene++)
        if (given.scenes[scene])
            compare_scene(&given, scene, &all);
    if (all.core_count > 1)
        printf("| Geometric mean of the first %u | | | **%.2f×** | | | |\n", all.core_count,
               exp(all.log_ratios / all.core_count));

    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    printf("\n%s×%s, seed %s, load %s, cores %d. Pairs are scrim / peer.\n\n- %s\n", given.width, given.height,
           given.seed, given.load, CPU_COUNT(&cores), all.ours);
    for (uint32_t i = 0; i < given.peer_count; i++)
        printf("- %c: %s\n", 'A' + i, all.peers[i]);
    return all.differs ? EXIT_FAILURE : EXIT_SUCCESS;
}
