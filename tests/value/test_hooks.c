/// The order in which hooks run, and what is left when one refuses.
#include "scene.h"

static char journal[64];
static char refusing; // the letter of the hook that fails
static int patience;  // how often it succeeds first

static bool note(char letter)
{
    journal[strlen(journal)] = letter;
    return letter != refusing || patience-- > 0;
}

static void start(char letter, int successes)
{
    memset(journal, 0, sizeof journal);
    refusing = letter;
    patience = successes;
}

/// Asserts which hooks ran since the last such assertion.
#define assert_ran(expected) (assert_string_equal(journal, expected), start(0, 0))

typedef struct Handle Handle;
static refl_status open_handle(Handle *self);
static void close_handle(Handle *self);
static bool copy_handle(Handle *self, const Handle *source);

REFL_STRUCT(Handle,
    REFL_TYPE(REFL_ON_INIT(open_handle), REFL_ON_FINI(close_handle), REFL_ON_COPY(copy_handle));
    REFL_PROPERTY(char *, path, REFL_OWNED, REFL_DEFAULT("default"));
    int *resource;
);

static char last_closed; // the first letter of its path

static refl_status open_handle(Handle *self)
{
    assert_string_equal(self->path, "default");
    if (!note('i'))
        return refl_fail(REFL_ERROR_IO, "no handles left");
    self->resource = refl_allocate(sizeof(int), sizeof(int));
    *self->resource = 0;
    return REFL_OK;
}

static void close_handle(Handle *self)
{
    note('f');
    last_closed = *(self->path ? self->path : "-");
    refl_free(self->resource);
}

static bool copy_handle(Handle *self, const Handle *source)
{
    assert_string_equal(self->path, source->path);
    if (!note('c'))
        return false;
    *self->resource = *source->resource;
    return true;
}

static bool init_file(void *self)
{
    return self && note('I');
}

static void fini_file(void *self)
{
    note(self ? 'F' : '?');
}

static bool copy_file(void *self, const void *source)
{
    return self != source && note('C');
}

REFL_STRUCT(File,
    REFL_TYPE(REFL_ON_INIT(init_file), REFL_ON_FINI(fini_file), REFL_ON_COPY(copy_file));
    REFL_BASE(Handle, handle);
    REFL_PROPERTY(Names, lines);
);

TEST(a_bases_hooks_run_first_and_end_last)
{
    start(0, 0);
    const refl_ref file = refl_new(refl_typeof(File));
    assert_ran("iI");
    *((Handle *)file.ptr)->resource = 5;
    assert_ok(refl_set(file, "path", "other"));
    const refl_ref clone = refl_clone(file);
    assert_ran("iIcC");
    assert_int_equal(*((Handle *)clone.ptr)->resource, 5);
    assert_ok(refl_copy(file, clone));
    assert_ran("cC");
    assert_ok(refl_swap(file, clone));
    assert_ran("");
    assert_ok(refl_move(file, clone));
    assert_ran("Ff");
    assert_ok(refl_delete(clone));
    assert_ok(refl_delete(file));
    assert_ran("FfFf");
    assert_int_equal(last_closed, 'o');
}

TEST(a_refused_init_leaves_nothing)
{
    File file;
    start('I', 0);
    assert_fails(refl_init(refl_ref_of(File, &file)), REFL_ERROR_REJECTED, "File");
    assert_ran("iIFf");
    assert_true(!file.handle.path && !file.handle.resource);
    start('i', 0);
    assert_no_ref(refl_new(refl_typeof(File)), REFL_ERROR_IO, "no handles left");
    assert_ran("iFf");
}

TEST(a_refused_copy_puts_the_properties_back)
{
    start(0, 0);
    const refl_ref to = refl_new(refl_typeof(File));
    const refl_ref from = refl_new(to.type);
    assert_ok(refl_append_value(to, "lines", "kept"));
    assert_ok(refl_set(from, "path", "new"));
    const char *path = text_at(to, "path");
    start('C', 0);
    assert_fails(refl_copy(to, from), REFL_ERROR_REJECTED, "File");
    assert_ptr_equal(text_at(to, "path"), path);
    assert_string_equal(text_at(to, "lines[0]"), "kept");
    start('c', 0);
    assert_no_ref(refl_clone(from), REFL_ERROR_REJECTED, "File");
    assert_ran("iIcFf");
    assert_ok(refl_delete(to));
    assert_ok(refl_delete(from));
}

REFL_VECTOR(Handles, Handle);
REFL_MAP(HandleMap, int, Handle);
REFL_STRUCT(Pool,
    REFL_PROPERTY(Handle[2], pair);
    REFL_PROPERTY(Handles, vector);
    REFL_PROPERTY(HandleMap, map);
    REFL_PROPERTY(Handle *, child, REFL_OWNED);
    REFL_PROPERTY(refl_value, any);
    REFL_PROPERTY(bool, is_open);
    REFL_PROPERTY(Handle, optional, REFL_WHEN(is_open, true));
);

static refl_ref full_pool(void)
{
    start(0, 0);
    const refl_ref pool = refl_new(refl_typeof(Pool));
    assert_ran("ii");
    assert_ok(refl_resize(pool, "vector", 2));
    assert_non_null(refl_put(pool, "map", 1).ptr);
    assert_non_null(refl_emplace(pool, "child", NULL).ptr);
    assert_ok(refl_value_new(&((Pool *)pool.ptr)->any, refl_typeof(Handle)));
    assert_ok(refl_set(pool, "is_open", true));
    assert_ran("iiiiii");
    return pool;
}

TEST(hooks_run_once_for_each_element)
{
    const refl_ref pool = full_pool();
    assert_non_null(refl_insert(pool, "vector", 0).ptr);
    assert_ran("i");
    assert_ok(refl_remove(pool, "vector[1]"));
    assert_ok(refl_remove(pool, "map[1]"));
    assert_ok(refl_set(pool, "child", NULL));
    assert_ok(refl_set(pool, "any", 1));
    assert_ok(refl_set(pool, "is_open", false));
    assert_ran("fffff");
    assert_ok(refl_delete(pool));
    assert_ran("ffff");
}

TEST(an_edit_that_a_hook_refuses_changes_nothing)
{
    const refl_ref pool = full_pool();
    const refl_ref before = refl_clone(pool);
    start('i', 1);
    assert_fails(refl_resize(pool, "vector", 5), REFL_ERROR_IO, "vector: no handles left");
    assert_no_ref(refl_put(pool, "map", 2), REFL_ERROR_IO, "map[2]");
    assert_fails(refl_set(pool, "map[3].path", "x"), REFL_ERROR_IO, "map[3]");
    assert_no_ref(refl_emplace(pool, "child", NULL), REFL_ERROR_IO, "child");
    assert_true(refl_equal(pool, before));
    assert_ok(refl_set(pool, "is_open", false));
    assert_fails(refl_set(pool, "is_open", true), REFL_ERROR_IO, "is_open");
    assert_false(((Pool *)pool.ptr)->is_open);
    assert_ok(refl_delete(before));
    assert_ok(refl_delete(pool));
}

TEST(a_copy_can_be_refused_at_any_hook)
{
    const refl_ref from = full_pool();
    const refl_ref to = refl_new(from.type);
    const refl_ref before = refl_new(from.type);
    assert_ok(refl_set(from, "pair[1].path", "second"));
    for (int successes = 0; successes < 6; successes++) {
        start('i', successes);
        assert_fails(refl_copy(to, from), REFL_ERROR_IO, "no handles left");
        assert_true(refl_equal(to, before));
    }
    for (int successes = 0; successes < 8; successes++) {
        start('c', successes);
        assert_fails(refl_copy(to, from), REFL_ERROR_REJECTED, "Pool");
        assert_true(refl_equal(to, before));
    }
    start(0, 0);
    assert_ok(refl_copy(to, from));
    assert_ran("iiiiiicccccccc");
    assert_ok(refl_delete(from));
    assert_ok(refl_delete(to));
    assert_ok(refl_delete(before));
}

static void changed(void *self, const char *property)
{
    note(*(self && property ? property : "*"));
}

REFL_STRUCT(Watched,
    REFL_TYPE(REFL_ON_CHANGE(changed));
    REFL_PROPERTY(int, n);
    REFL_PROPERTY(Items, bag);
);

TEST(a_change_is_told_after_it_succeeds)
{
    start(0, 0);
    const refl_ref a = refl_new(refl_typeof(Watched));
    const refl_ref b = refl_new(a.type);
    assert_ok(refl_set(a, "n", 1));
    assert_non_null(refl_append(a, "bag").ptr);
    assert_ok(refl_set(a, "bag[0].weight", 2));
    assert_fails(refl_set(a, "bag[0].weight", -1), REFL_ERROR_RANGE, "-1");
    assert_ok(refl_copy(b, a));
    assert_ran("nbb*");
    assert_ok(refl_delete(a));
    assert_ok(refl_delete(b));
}

static int get_level(const void *self)
{
    return *(const int *)self;
}

static bool set_level(void *self, int level)
{
    *(int *)self = level;
    return true;
}

REFL_STRUCT(Dial,
    REFL_TYPE(REFL_ON_COPY(copy_file));
    int stored;
    REFL_ACCESSOR(int, level, get_level, set_level, REFL_DEFAULT(4));
);

TEST(a_refused_copy_undoes_its_setters)
{
    Dial to;
    Dial from = {9};
    assert_ok(refl_init(refl_ref_of(Dial, &to)));
    start('C', 0);
    assert_fails(refl_copy(refl_ref_of(Dial, &to), refl_ref_of(Dial, &from)), REFL_ERROR_REJECTED,
                 "");
    assert_int_equal(to.stored, 4);
    start(0, 0);
    assert_ok(refl_copy(refl_ref_of(Dial, &to), refl_ref_of(Dial, &from)));
    assert_int_equal(to.stored, 9);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        leak_checked(a_bases_hooks_run_first_and_end_last),
        leak_checked(a_refused_init_leaves_nothing),
        leak_checked(a_refused_copy_puts_the_properties_back),
        leak_checked(hooks_run_once_for_each_element),
        leak_checked(an_edit_that_a_hook_refuses_changes_nothing),
        leak_checked(a_copy_can_be_refused_at_any_hook),
        leak_checked(a_change_is_told_after_it_succeeds),
        leak_checked(a_refused_copy_undoes_its_setters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
