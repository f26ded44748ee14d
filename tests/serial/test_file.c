#define _POSIX_C_SOURCE 200809L

#include "patch/patching.h"
#include "serial/file_system.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static Level level, loaded;
static refl_ref saved, target;

/// Counts the files in the working folder, and with `removes` removes them.
static int sweep_folder(bool removes)
{
    DIR *folder = opendir(".");
    int count = 0;
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            count += !removes || remove(entry->d_name) == 0;
    return folder && closedir(folder) == 0 ? count : -1;
}

static int set_up(void **state)
{
    static char name[32];
    snprintf(name, sizeof name, "refl-files-XXXXXX");
    *state = name;
    saved = new_level(&level);
    target = refl_ref_of(Level, &loaded);
    return mkdtemp(name) && chdir(name) == 0 && refl_init(target) == REFL_OK ? 0 : -1;
}

static int tear_down(void **state)
{
    refl_fini(saved);
    refl_fini(target);
    sweep_folder(true);
    return chdir("..") == 0 ? rmdir(*state) : -1;
}

static void assert_file(const char *path, const char *start)
{
    refl_buffer bytes = {0};
    assert_ok(refl_file_read(path, SIZE_MAX, &bytes));
    assert_true(bytes.size >= strlen(start));
    assert_memory_equal(bytes.data, start, strlen(start));
    refl_buffer_free(&bytes);
}

static mode_t mode_of(const char *path)
{
    struct stat info;
    assert_int_equal(lstat(path, &info), 0);
    return info.st_mode;
}

static void the_name_or_the_option_gives_the_format(void **state)
{
    (void)state;
    const refl_ref start = refl_ref_of(Spot, &level.start);
    assert_ok(refl_save(start, "a", NULL));
    assert_file("a", "{\n  \"x\": 1.0,\n  \"y\": 2.0\n}\n");
    assert_ok(refl_save(start, "a.cbor", NULL));
    assert_file("a.cbor", "\xA2\x61x");
    assert_ok(refl_save(start, "a.cbor",
                        &(refl_write_options){.format = REFL_FORMAT_JSON, .compact = true}));
    assert_file("a.cbor", "{\"x\":1.0,\"y\":2.0}\n");
    assert_ok(refl_save(saved, "b", &(refl_write_options){.format = REFL_FORMAT_CBOR}));
    assert_ok(refl_load(target, "b", &(refl_read_options){.format = REFL_FORMAT_CBOR}));
    assert_diff(saved, target, "[]");
    assert_int_equal(sweep_folder(false), 3);
}

static void errors_name_the_file(void **state)
{
    (void)state;
    assert_fails(refl_load(target, "gone.json", NULL), REFL_ERROR_IO,
                 "gone.json: cannot open the file: No such file");
    assert_fails(refl_load(target, ".", NULL), REFL_ERROR_IO, "directory");
    assert_fails(refl_save(saved, ".", NULL), REFL_ERROR_IO, "directory");
    assert_fails(refl_save(saved, "no/a.json", NULL), REFL_ERROR_IO, "no/a.json: cannot create");
    assert_fails(refl_save(saved, NULL, NULL), REFL_ERROR_ARGUMENT, "NULL");
    assert_ok(refl_file_replace("a.json", "{\n \"sed\": 1}", 12));
    assert_fails(refl_load(target, "a.json", NULL), REFL_ERROR_NOT_FOUND, "a.json:2:2: sed: ");
    level.monsters.items[1].health = -1;
    assert_fails(refl_save(saved, "a.json", NULL), REFL_ERROR_RANGE, "a.json: monsters[1].health");
    assert_file("a.json", "{\n \"sed\"");
}

static void permissions_and_links_stay(void **state)
{
    (void)state;
    const mode_t mask = umask(027);
    assert_int_equal(symlink("real.json", "near"), 0);
    assert_int_equal(symlink("./near", "far"), 0);
    assert_ok(refl_save(target, "./far", NULL));
    assert_int_equal(mode_of("real.json") & 0777, 0640);
    assert_int_equal(chmod("real.json", 0604), 0);
    assert_ok(refl_save(saved, "far", NULL));
    assert_int_equal(mode_of("real.json") & 0777, 0604);
    assert_true(S_ISLNK(mode_of("far")) && S_ISLNK(mode_of("near")));
    assert_file("real.json", "{\n  \"title\": \"Cellar");
    assert_int_equal(symlink("loop", "loop"), 0);
    assert_fails(refl_save(saved, "loop", NULL), REFL_ERROR_IO, "loop: cannot open");
    umask(mask);
}

/// Saves in a process that may write only 100 bytes to a file, and gives how that ended.
static int save_in_little_room(void (*on_overflow)(int))
{
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGXFSZ, on_overflow);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100});
        _exit((int)refl_save(saved, "a.json", NULL));
    }
    int ending = 0;
    assert_int_equal(waitpid(child, &ending, 0), child);
    return ending;
}

static void a_full_disk_or_a_crash_leaves_the_old_file(void **state)
{
    (void)state;
    assert_ok(refl_file_replace("a.json", "old", 3));
    const int refused = save_in_little_room(SIG_IGN);
    assert_true(WIFEXITED(refused) && WEXITSTATUS(refused) == REFL_ERROR_IO);
    assert_file("a.json", "old");
    assert_int_equal(sweep_folder(false), 1);
    const int killed = save_in_little_room(SIG_DFL);
    assert_true(WIFSIGNALED(killed));
    assert_file("a.json", "old");
    assert_ok(refl_save(saved, "a.json", NULL));
}

static void a_large_file_is_refused_unread(void **state)
{
    (void)state;
    const int file = open("large.json", O_WRONLY | O_CREAT, 0600);
    assert_true(file >= 0 && ftruncate(file, REFL_DEFAULT_MAX_SIZE + 1) == 0 && close(file) == 0);
    const size_t allocations = allocation_count();
    assert_fails(refl_load(target, "large.json", NULL), REFL_ERROR_LIMIT,
                 "large.json: the file is larger than 1073741824 bytes");
    assert_int_equal(allocation_count(), allocations);
    assert_ok(refl_file_replace("a.json", "{}", 2));
    assert_ok(refl_load(target, "a.json", &(refl_read_options){.max_size = 2}));
}

static void a_pipe_is_written_and_read_as_it_is(void **state)
{
    (void)state;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    for (size_t limit = 0; limit <= 10; limit += 10) {
        const pid_t child = fork();
        if (child == 0)
            _exit((int)refl_save(saved, "pipe", NULL));
        assert_int_equal(refl_load(target, "pipe", &(refl_read_options){.max_size = limit}),
                         limit ? REFL_ERROR_LIMIT : REFL_OK);
        assert_int_equal(waitpid(child, NULL, 0), child);
        assert_diff(saved, target, "[]");
    }
    assert_true(S_ISFIFO(mode_of("pipe")));
}

static void sweep_set_up(void *state)
{
    (void)state;
    assert_ok(refl_file_replace("a.json", "{}", 2));
}

static refl_status sweep_save_and_load(void *state)
{
    (void)state;
    const refl_status status = refl_save(saved, "a.json", NULL);
    return status == REFL_OK ? refl_load(target, "a.json", NULL) : status;
}

static void sweep_check(void *state, bool succeeded)
{
    (void)state;
    assert_int_equal(loaded.monsters.count, succeeded ? 3 : 0);
    assert_ok(refl_load(target, "a.json", NULL));
    assert_int_equal(sweep_folder(false), 1);
    assert_ok(refl_fini(target));
}

static void running_out_of_memory_leaves_a_whole_file(void **state)
{
    (void)state;
    assert_ok(refl_fini(target));
    assert_true(run_sweep((sweep){sweep_set_up, sweep_save_and_load, sweep_check, NULL, NULL}) > 5);
}

#define IN_A_FOLDER(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(the_name_or_the_option_gives_the_format),
        IN_A_FOLDER(errors_name_the_file),
        IN_A_FOLDER(permissions_and_links_stay),
        IN_A_FOLDER(a_full_disk_or_a_crash_leaves_the_old_file),
        IN_A_FOLDER(a_large_file_is_refused_unread),
        IN_A_FOLDER(a_pipe_is_written_and_read_as_it_is),
        IN_A_FOLDER(running_out_of_memory_leaves_a_whole_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
