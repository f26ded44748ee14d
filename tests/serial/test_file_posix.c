#define _POSIX_C_SOURCE 200809L

#include "saving.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

static mode_t mode_of(const char *path)
{
    struct stat info;
    assert_int_equal(lstat(path, &info), 0);
    return info.st_mode;
}

static void errors_give_the_systems_reason(void **state)
{
    (void)state;
    assert_fails(refl_load(target, "gone.json", NULL), REFL_ERROR_IO, "No such file");
    assert_fails(refl_load(target, ".", NULL), REFL_ERROR_IO, "directory");
    assert_fails(refl_save(saved, ".", NULL), REFL_ERROR_IO, "directory");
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
    const int refused = save_in_little_room(SIG_IGN);
    assert_true(WIFEXITED(refused) && WEXITSTATUS(refused) == REFL_ERROR_IO);
    assert_file("a.json", "old");
    assert_int_equal(count_files(), 1);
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

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(errors_give_the_systems_reason),
        IN_A_FOLDER(permissions_and_links_stay),
        IN_A_FOLDER(a_full_disk_or_a_crash_leaves_the_old_file),
        IN_A_FOLDER(a_large_file_is_refused_unread),
        IN_A_FOLDER(a_pipe_is_written_and_read_as_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
