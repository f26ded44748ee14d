#include "saving.h"

#include <wchar.h>
#include <windows.h>

#define NAME "caf\xC3\xA9-\xE6\x97\xA5\xF0\x9F\x8E\xB2.json"
#define WIDE_NAME L"caf\x00E9-\x65E5\xD83C\xDFB2.json"

static void paths_are_utf8(void **state)
{
    (void)state;
    refl_buffer real = {0};
    refl_file_kind kind = REFL_FILE_MISSING;
    assert_ok(refl_save(saved, NAME, NULL));
    assert_ok(refl_save(saved, NAME, NULL));
    assert_ok(refl_load(target, ".\\" NAME, NULL));
    assert_diff(saved, target, "[]");
    assert_ok(refl_file_resolve(NAME, &real, &kind));
    assert_int_equal(kind, REFL_FILE_REGULAR);
    assert_memory_equal(real.data + 1, ":/", 2);
    assert_string_equal(strrchr(real.data, '/'), "/" NAME);
    assert_true(DeleteFileW(WIDE_NAME));
    assert_fails(refl_save(saved, "caf\xE9.json", NULL), REFL_ERROR_ARGUMENT, "not UTF-8");
    refl_buffer_free(&real);
}

static void a_path_may_be_longer_than_max_path(void **state)
{
    (void)state;
    char name[251] = "";
    memset(name, 'n', sizeof name - 1);
    assert_ok(refl_file_replace(name, "one", 3));
    assert_ok(refl_file_replace(name, "two", 3));
    assert_file(name, "two");
    assert_int_equal(count_files(), 2);

    wchar_t path[2 * MAX_PATH] = L"\\\\?\\";
    GetCurrentDirectoryW(MAX_PATH, path + wcslen(path));
    wcscat(path, L"\\");
    wmemset(path + wcslen(path), L'n', sizeof name - 1);
    assert_true(wcslen(path) > MAX_PATH && DeleteFileW(path));
}

static void errors_give_the_systems_reason(void **state)
{
    (void)state;
    assert_fails(refl_load(target, "gone.json", NULL), REFL_ERROR_IO, "No such file");
    assert_fails(refl_load(target, ".", NULL), REFL_ERROR_IO, "Is a directory");
    assert_fails(refl_load(target, "", NULL), REFL_ERROR_IO, "No such file");
    assert_fails(refl_save(saved, "what?.json", NULL), REFL_ERROR_IO, "(error 123)");
    assert_fails(refl_load(target, "a.json", &(refl_read_options){.max_size = 2}), REFL_ERROR_LIMIT,
                 "larger than 2 bytes");
}

static void a_file_that_is_in_use_stays_whole(void **state)
{
    (void)state;
    HANDLE reader = CreateFileA("a.json", GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL,
                                OPEN_EXISTING, 0, NULL);
    assert_fails(refl_save(saved, "a.json", NULL), REFL_ERROR_IO, "cannot replace the file");
    assert_true(CloseHandle(reader));
    assert_file("a.json", "old");
    assert_int_equal(count_files(), 1);
}

static void a_hidden_file_stays_hidden(void **state)
{
    (void)state;
    assert_true(SetFileAttributesA("a.json", FILE_ATTRIBUTE_HIDDEN));
    assert_ok(refl_file_replace("a.json", "new", 3));
    assert_file("a.json", "new");
    assert_true(GetFileAttributesA("a.json") & FILE_ATTRIBUTE_HIDDEN);
}

static void other_files_are_not_made_hidden(void **state)
{
    (void)state;
    assert_ok(refl_file_replace("a.json", "new", 3));
    assert_ok(refl_file_replace("b.json", "new", 3));
    assert_false((GetFileAttributesA("a.json") | GetFileAttributesA("b.json")) &
                 FILE_ATTRIBUTE_HIDDEN);
}

static void a_read_only_file_is_left_alone(void **state)
{
    (void)state;
    assert_true(SetFileAttributesA("a.json", FILE_ATTRIBUTE_READONLY));
    assert_fails(refl_save(saved, "a.json", NULL), REFL_ERROR_IO, "Permission denied");
    assert_file("a.json", "old");
    assert_true(SetFileAttributesA("a.json", FILE_ATTRIBUTE_NORMAL));
}

static void a_device_is_just_written_to(void **state)
{
    (void)state;
    assert_ok(refl_save(saved, "NUL", NULL));
    assert_int_equal(count_files(), 1);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(paths_are_utf8),
        IN_A_FOLDER(a_path_may_be_longer_than_max_path),
        IN_A_FOLDER(errors_give_the_systems_reason),
        IN_A_FOLDER(a_file_that_is_in_use_stays_whole),
        IN_A_FOLDER(a_hidden_file_stays_hidden),
        IN_A_FOLDER(other_files_are_not_made_hidden),
        IN_A_FOLDER(a_read_only_file_is_left_alone),
        IN_A_FOLDER(a_device_is_just_written_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
