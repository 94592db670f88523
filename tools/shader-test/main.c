#include <dirent.h>
#include <limits.h>
#include <stdio.h>

#include "runner.h"

static const char USAGE[] =
    "usage: shader-test FOLDER [LIST]\n"
    "Runs the folder's .shader_test files, or those named on the lines of LIST, under shader models 2.0 to 5.0.\n"
    "SCRIM_BACKEND chooses the back end. Prints each failure, then the counts; exits with 1 if anything failed.\n";

static char *read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    char *text = NULL;
    size_t capacity = 0;
    if (!file || getdelim(&text, &capacity, '\0', file) < 0) {
        fprintf(stderr, "shader-test: cannot read %s\n", path);
        free(text);
        text = NULL;
    }
    if (file)
        fclose(file);
    return text;
}

static void run_file(scrim_device *device, const char *folder, const char *name, report *totals) {
    static const uint32_t MODELS[] = {20, 30, 40, 41, 50};
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    char *text = read_file(path);
    totals->script_errors += !text;
    for (size_t i = 0; text && i < COUNT_OF(MODELS); i++) {
        runner run = {.device = device, .totals = totals, .path = name, .model = MODELS[i]};
        scrim_state_block *clean = scrim_state_save(device, SCRIM_STATE_ALL, &run.error);
        run_script(&run, text);
        scrim_state_restore(clean);
    }
    free(text);
}

static bool run_list(scrim_device *device, const char *folder, const char *list, report *totals) {
    char *names = read_file(list), *rest = names;
    if (!names)
        return false;
    for (const char *name; (name = strsep(&rest, "\r\n"));)
        if (*name)
            run_file(device, folder, name, totals);
    free(names);
    return true;
}

static int is_script(const struct dirent *entry) {
    const char *extension = strrchr(entry->d_name, '.');
    return extension && !strcmp(extension, ".shader_test");
}

static bool run_folder(scrim_device *device, const char *folder, report *totals) {
    struct dirent **entries;
    const int count = scandir(folder, &entries, is_script, alphasort);
    for (int i = 0; i < count; i++) {
        run_file(device, folder, entries[i]->d_name, totals);
        free(entries[i]);
    }
    if (count >= 0)
        free(entries);
    if (count <= 0)
        fprintf(stderr, "shader-test: no .shader_test files in %s\n", folder);
    return count > 0;
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3 || argv[1][0] == '-') {
        fputs(USAGE, stderr);
        return 2;
    }
    scrim_error error;
    scrim_device *device = scrim_device_create(NULL, &error);
    if (!device) {
        fprintf(stderr, "shader-test: %s\n", error.message);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    report totals = {0};
    const bool ran = argc == 3 ? run_list(device, argv[1], argv[2], &totals) : run_folder(device, argv[1], &totals);
    scrim_device_destroy(device);
    if (!ran)
        return 2;
    report_print(&totals);
    return totals.failed[CHECK_PROBE] || totals.failed[CHECK_COMPILES] || totals.failed[CHECK_REFUSED] ||
           totals.script_errors;
}
