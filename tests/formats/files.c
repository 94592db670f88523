/* The resolver, and output files. */
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support.h"

/* The path that `name` has for a/model.x, or else the message, from a fresh resolver. */
static scrim_error lookup_with(scrim_files_desc desc, const char *name, scrim_find reach) {
    scrim_error result = {0};
    scrim_files *files = scrim_files_create(&desc, &result);
    assert_non_null(files);
    const char *path = scrim_files_find(files, name, "a/model.x", reach, &result);
    if (path)
        snprintf(result.message, sizeof result.message, "%s", path);
    scrim_files_destroy(files);
    return result;
}

#define assert_finds(name, expected, ...)                                                               \
    do {                                                                                                \
        const scrim_error found = lookup_with((scrim_files_desc){__VA_ARGS__}, name, SCRIM_FIND_IMAGE); \
        assert_string_equal(found.message, expected);                                                   \
    } while (0)

TEST(reads_names_as_windows_does) {
    put_text("a/Maps/Wall.png", "");
    put_text("a/Ärger ЁЖ.png", "");
    assert_finds("Maps/Wall.png", "a/Maps/Wall.png", 0);
    assert_finds("maps\\WALL.PNG", "a/Maps/Wall.png", 0);
    assert_finds(" .\\MAPS\\\\..\\maps\\wall.png ", "a/Maps/Wall.png", 0);
    assert_finds("äRGER ёж.PNG", "a/Ärger ЁЖ.png", 0);
    put_text("a/Maps/wall.png", "");
    assert_finds("Maps/wall.png", "a/Maps/wall.png", 0);
    assert_finds("Maps/WALL.png", "a/Maps/Wall.png", 0);
}

TEST(falls_back_from_the_literal_to_the_loose) {
    const char *name = "D:\\work\\art\\wall.bmp";
    const char *const better[] = {"b/deep/wall.tga", "b/deep/wall.bmp", "a/sub/wall.bmp",
                                  "a/wall.dds",      "a/wall.bmp",      "a/art/wall.bmp"};
    mkdir("a", 0777);
    assert_finds(name, "\"D:\\work\\art\\wall.bmp\" was not found", .root = ".");
    for (size_t i = 0; i < COUNT_OF(better); i++) {
        put_text(better[i], "");
        assert_finds(name, better[i], .root = ".");
    }
}

TEST(each_reach_stops_where_it_says) {
    put_text("a/sub/glow.fx", "");
    put_text("a/wall.png", "");
    const scrim_files_desc defaults = {0};
    assert_int_equal(lookup_with(defaults, "glow.fx", SCRIM_FIND_FILE).code, SCRIM_ERROR_NOT_FOUND);
    assert_int_equal(lookup_with(defaults, "glow.fx", SCRIM_FIND_NEARBY).code, SCRIM_OK);
    assert_int_equal(lookup_with(defaults, "wall.bmp", SCRIM_FIND_NEARBY).code, SCRIM_ERROR_NOT_FOUND);
    assert_int_equal(lookup_with(defaults, "", SCRIM_FIND_IMAGE).code, SCRIM_ERROR_NOT_FOUND);
    assert_int_equal(lookup_with(defaults, "sub", SCRIM_FIND_IMAGE).code, SCRIM_ERROR_NOT_FOUND);
}

TEST(stays_below_the_roots) {
    put_text("ab/private.png", "");
    put_text("a/own.png", "");
    assert_int_equal(
        symlink("../ab/private.png", "a/link.png") | symlink("../ab", "a/door") | symlink("own.png", "a/alias.png"), 0);
    char *absolute = realpath("ab/private.png", NULL);
    const char *const names[] = {"../ab/private.png", "..\\AB\\private.jpg", "link.png", "door/private.png", absolute};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const scrim_error error = lookup_with((scrim_files_desc){0}, names[i], SCRIM_FIND_IMAGE);
        assert_int_equal(error.code, SCRIM_ERROR_NOT_FOUND);
        assert_contains(error.message, "outside the root folder; to allow it, add --root .");
        assert_int_equal(lookup_with((scrim_files_desc){.root = "a"}, names[i], SCRIM_FIND_IMAGE).code,
                         SCRIM_ERROR_NOT_FOUND);
        assert_finds(names[i], "ab/private.png", .root = ".");
    }
    free(absolute);
    assert_finds("private.png", "\"private.png\" was not found", 0);
    assert_finds("private.png", "ab/private.png", .include_folders = (const char *[]){"ab"}, .include_folder_count = 1);
    assert_finds("alias.png", "a/own.png", 0);
}

TEST(never_opens_a_pipe) {
    mkdir("a", 0777);
    assert_int_equal(mkfifo("a/pipe.png", 0666), 0);
    assert_finds("pipe.png", "\"pipe.png\" is not a regular file", 0);
    scrim_error error;
    assert_null(scrim_image_load(NULL, "a/pipe.png", &error));
    assert_string_equal(error.message, "a/pipe.png: is not a regular file");
}

TEST(decodes_names_only_when_told_how) {
    put_text("a/表.png", "");
    assert_finds("\x95\\.png", "a/表.png", .encoding = "cp932");
    assert_finds("表.png", "a/表.png", .encoding = "cp932");
    assert_finds("表.jpeg.gz", "\"表.jpeg.gz\" was not found", .encoding = "cp932");
    const scrim_error missing = lookup_with((scrim_files_desc){0}, "\x95\\.png", SCRIM_FIND_IMAGE);
    assert_contains(missing.message, "\"\\x95\\.png\" was not found");
    assert_contains(missing.message, "--encoding");
    assert_finds("\033[2J\n.png", "\"\\x1b[2J\\x0a.png\" was not found", 0);

    scrim_error error;
    assert_null(scrim_files_create(&(scrim_files_desc){.encoding = "klingon"}, &error));
    assert_contains(error.message, "klingon");
    assert_null(scrim_files_create(&(scrim_files_desc){.root = "nowhere"}, &error));
    assert_string_equal(error.message, "nowhere: no such folder");
}

TEST(refuses_what_is_past_the_limits) {
    char name[2000] = {0};
    memset(name, '/', sizeof name - 1);
    put_text("a/huge.x", "");
    const scrim_error long_name = lookup_with((scrim_files_desc){0}, name, SCRIM_FIND_IMAGE);
    assert_contains(long_name.message, "limit of 1024 bytes");
    assert_int_equal(truncate("a/huge.x", (off_t)SCRIM_MAX_FILE_SIZE + 1), 0);
    assert_int_equal(refusal_of("a/huge.x").code, SCRIM_ERROR_LIMIT);
}

static const char *include(scrim_includer includer, const char *name, const char *from) {
    scrim_include_file file;
    scrim_error error;
    return includer.open(includer.user, name, from, &file, &error) ? file.text : "missing";
}

static scrim_files *open_shader(const scrim_files_desc *desc, scrim_includer *includer) {
    scrim_files *files = scrim_files_create(desc, NULL);
    scrim_file top;
    assert_true(scrim_files_read(files, "fx/top.fx", &top, NULL));
    *includer = scrim_files_includer(files, top.path);
    scrim_file_free(&top);
    return files;
}

TEST(includes_from_the_includer_then_the_top_then_the_folders) {
    const char *const paths[] = {"fx/top.fx", "fx/lib/inner.h", "fx/lib/a.h", "fx/a.h",
                                 "fx/b.h",    "inc/a.h",        "inc/b.h",    "inc/c.h"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        put_text(paths[i], paths[i]);
    scrim_includer includer;
    scrim_files *files = open_shader(
        &(scrim_files_desc){.include_folders = (const char *[]){"inc"}, .include_folder_count = 1}, &includer);
    assert_string_equal(include(includer, "LIB\\Inner.h", "fx/top.fx"), "fx/lib/inner.h");
    assert_string_equal(include(includer, "a.h", "fx/lib/inner.h"), "fx/lib/a.h");
    assert_string_equal(include(includer, "b.h", "fx/lib/inner.h"), "fx/b.h");
    assert_string_equal(include(includer, "c.h", "fx/lib/inner.h"), "inc/c.h");
    assert_string_equal(include(includer, "inner.h", "fx/top.fx"), "missing");
    assert_string_equal(include(includer, "../lib/../b.h", "fx/lib/inner.h"), "fx/b.h");
    assert_int_equal(scrim_files_read_count(files), 5);
    assert_string_equal(scrim_files_read_path(files, 4), "inc/c.h");
    scrim_files_destroy(files);
}

TEST(a_named_shader_may_include_shaders_below_the_working_folder) {
    put_text("project/fx/top.fx", "");
    put_text("project/common/light.FXH", "light");
    put_text("project/common/notes.txt", "notes");
    put_text("beyond.fxh", "beyond");
    assert_int_equal(chdir("project") | symlink("notes.txt", "common/disguised.fxh"), 0);
    char *absolute = realpath("common/light.FXH", NULL);
    scrim_includer includer;
    scrim_files *files = open_shader(NULL, &includer);
    assert_string_equal(include(includer, "..\\Common\\light.fxh", "fx/top.fx"), "light");
    const char *const refused[] = {"../common/notes.txt", "../common/disguised.fxh", "../../beyond.fxh", absolute};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_string_equal(include(includer, refused[i], "fx/top.fx"), "missing");
    assert_string_equal(include(includer, "notes.txt", "common/claimed.fx"), "missing");
    scrim_files_destroy(files);
    free(absolute);

    files = open_shader(&(scrim_files_desc){.root = "fx"}, &includer);
    assert_string_equal(include(includer, "../common/light.fxh", "fx/top.fx"), "missing");
    scrim_files_destroy(files);

    files = scrim_files_create(NULL, NULL);
    const char *named_by_model = scrim_files_find(files, "top.fx", "fx/model.x", SCRIM_FIND_FILE, NULL);
    assert_string_equal(include(scrim_files_includer(files, named_by_model), "../common/light.fxh", named_by_model),
                        "missing");
    scrim_files_destroy(files);
}

TEST(notices_changes_to_what_it_read_or_missed) {
    put_text("fx/top.fx", "one");
    scrim_includer includer;
    scrim_files *files = open_shader(NULL, &includer);
    put_text("fx/unrelated.txt", "");
    assert_false(scrim_files_changed(files));
    put_text("fx/top.fx", "three");
    assert_true(scrim_files_changed(files));
    scrim_files_destroy(files);

    assert_int_equal(utimensat(AT_FDCWD, "fx", (struct timespec[]){{1}, {1}}, 0), 0);
    files = open_shader(NULL, &includer);
    assert_string_equal(include(includer, "late.h", "fx/top.fx"), "missing");
    assert_false(scrim_files_changed(files));
    put_text("fx/late.h", "");
    assert_true(scrim_files_changed(files));
    scrim_files_destroy(files);
}

static void assert_folder_holds_only(const char *path, const char *text) {
    char content[64] = {0};
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    assert_int_equal(fread(content, 1, sizeof content - 1, file), strlen(text));
    fclose(file);
    assert_string_equal(content, text);
    DIR *folder = opendir(".");
    assert_non_null(folder);
    for (const struct dirent *entry; (entry = readdir(folder));)
        assert_true(entry->d_type != DT_REG || !strcmp(entry->d_name, path));
    closedir(folder);
}

TEST(an_output_replaces_the_old_file_only_when_whole) {
    scrim_error error;
    put_text("out.png", "old");
    assert_int_equal(chmod("out.png", 0640) | symlink("out.png", "latest.png"), 0);
    scrim_output *output = scrim_output_open("out.png", &error);
    assert_true(scrim_output_write(output, "half", 4, &error));
    scrim_output_discard(output);
    assert_folder_holds_only("out.png", "old");

    assert_succeeds(scrim_file_write("latest.png", "new", 3, &error), error);
    assert_folder_holds_only("out.png", "new");
    struct stat status;
    assert_int_equal(stat("out.png", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);

    output = scrim_output_open("out.png", &error);
    put_text(scrim_output_draft_path(output), "from a child");
    assert_succeeds(scrim_output_commit(output, &error), error);
    assert_folder_holds_only("out.png", "from a child");

    assert_false(scrim_file_write("absent/out.png", "", 0, &error));
    assert_string_equal(error.message, "absent/out.png: cannot write: No such file or directory");
}

TEST(a_full_disk_or_a_kill_leaves_the_old_file) {
    put_text("out.png", "old");
    for (int killed = 0; killed < 2; killed++) {
        const pid_t child = fork();
        if (!child) {
            signal(SIGXFSZ, SIG_IGN);
            setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, 4});
            if (killed && scrim_output_write(scrim_output_open("out.png", NULL), "half", 4, NULL))
                raise(SIGKILL);
            _exit(scrim_file_write("out.png", "far too long", 12, NULL));
        }
        int status;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_int_equal(status, killed ? SIGKILL : 0);
        if (!killed)
            assert_folder_holds_only("out.png", "old");
    }
    struct stat status;
    assert_int_equal(stat("out.png", &status), 0);
    assert_int_equal(status.st_size, 3);
}

TEST(a_pipe_is_written_in_place) {
    char received[8] = {0};
    assert_int_equal(mkfifo("pipe", 0666), 0);
    const int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    assert_true(scrim_file_write("pipe", "through", 7, NULL));
    assert_int_equal(read(reader, received, 7), 7);
    assert_string_equal(received, "through");
    close(reader);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(reads_names_as_windows_does),
        IN_FOLDER(falls_back_from_the_literal_to_the_loose),
        IN_FOLDER(each_reach_stops_where_it_says),
        IN_FOLDER(stays_below_the_roots),
        IN_FOLDER(never_opens_a_pipe),
        IN_FOLDER(decodes_names_only_when_told_how),
        IN_FOLDER(refuses_what_is_past_the_limits),
        IN_FOLDER(includes_from_the_includer_then_the_top_then_the_folders),
        IN_FOLDER(a_named_shader_may_include_shaders_below_the_working_folder),
        IN_FOLDER(notices_changes_to_what_it_read_or_missed),
        IN_FOLDER(an_output_replaces_the_old_file_only_when_whole),
        IN_FOLDER(a_full_disk_or_a_kill_leaves_the_old_file),
        IN_FOLDER(a_pipe_is_written_in_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
