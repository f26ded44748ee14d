/// Input far past each limit in the manual is refused, in less memory than taking it would need.
#define _XOPEN_SOURCE 700
#include "support/specs.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef WITH_LUA
#include <lauxlib.h>
#include <lualib.h>
#include <refl/lua.h>
#endif

#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__
#define SANITIZED
#elif defined __has_feature
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED
#endif
#endif

enum {
    CAP = 192 << 20, // a patch holds 130 MiB by the time it has copied its million values
    MANY = 1000000
};

REFL_STRUCT(Node, REFL_PROPERTY(int, n, REFL_RANGE(0, 9)); REFL_PROPERTY(Node *, next, REFL_OWNED);
    REFL_PROPERTY(Node *, self););
REFL_STRUCT(Bell, REFL_BASE(refl_object, object););
REFL_SIGNAL(Bell, rung);

#define assert_limit(call, text) assert_fails(call, REFL_ERROR_LIMIT, text)
#define assert_null_limit(call, text) assert_limit((call) ? REFL_OK : refl_last_error()->code, text)

static refl_buffer input, output;
static Node node;
static refl_value value;
#define NODE refl_ref_of(Node, &node)
#define VALUE refl_value_ref(&value)

static const char *repeated(const char *start, const char *piece, size_t count, const char *end)
{
    input.size = 0;
    assert_ok(refl_buffer_append(&input, start, strlen(start)));
    while (count-- > 0)
        assert_ok(refl_buffer_append(&input, piece, strlen(piece)));
    assert_ok(refl_buffer_append(&input, end, strlen(end)));
    return input.data;
}

static int clean_up(void **state)
{
    (void)state;
    refl_buffer_free(&input);
    refl_buffer_free(&output);
    refl_value_fini(&value);
    node.self = NULL;
    return (int)refl_fini(NODE);
}

static void paths(void **state)
{
    (void)state;
    node.self = &node;
    const char *path = repeated("", "self.", MANY, "n");
    assert_limit(refl_set(NODE, path, 1), "longer than 512 steps");
    assert_null_limit(refl_path_compile(NODE.type, path), "longer than 512 steps");
    value = refl_value_instance(VALUE);
    assert_limit(refl_set(VALUE, "n", 1), "more than 512 pointers");
}

static void text(void **state)
{
    (void)state;
    assert_limit(refl_set_text(VALUE, "", repeated("", "[", MANY, "")), "more than 64 deep");
}

static refl_visit_action go_on(void *user, const refl_visited *at)
{
    (void)user, (void)at;
    return REFL_VISIT_CONTINUE;
}

static void deep_values(void **state)
{
    (void)state;
    refl_ref tail = NODE;
    for (size_t i = 0; i < MANY / 10; i++)
        tail = refl_emplace(tail, "next", NULL);
    const refl_ref other = refl_ref_of(Node, &(Node){0});
    FILE *sink = tmpfile();
    assert_limit(refl_visit(NODE, go_on, NULL), "more than 512 deep");
    assert_limit(refl_print(sink, NODE), "more than 512 deep");
    assert_int_equal(fclose(sink), 0);
    assert_limit(refl_get_text(NODE, "", &output), "more than 64 deep");
    assert_limit(refl_set(other, "", NODE), "with ranges is nested more than 512 deep");
    assert_limit(refl_json_write(NODE, &output, NULL), "more than 100 deep");
    assert_limit(refl_cbor_write(NODE, &output, NULL), "more than 100 deep");
    assert_limit(refl_diff(other, NODE, &output), "more than 100 deep");
}

static void conversions(void **state)
{
    (void)state;
    refl_value *tail = &value;
    for (size_t i = 0; i < 1000; i++) {
        assert_ok(refl_value_new_map(tail));
        tail = refl_put(tail->ref, "", "next").ptr;
    }
    assert_limit(refl_set(NODE, "", value), "a conversion is nested more than 128 deep");
    assert_null(node.next);
}

static void types(void **state)
{
    (void)state;
    const refl_type *half = refl_array_of(refl_typeof(char), 1 << 30);
    assert_null_limit(refl_array_of(half, 2), "2 GiB");
    assert_null_limit(STRUCT(MEMBERS({"a", .type = half}, {"b", .type = half})), "2 GiB");
}

static void documents(void **state)
{
    (void)state;
    repeated("", "[", MANY, "");
    assert_limit(refl_json_read(VALUE, input.data, input.size, NULL), "more than 100 deep");
    assert_limit(refl_json_read(VALUE, input.data, input.size, &(refl_read_options){.max_size = 9}),
                 "max_size is 9");
    repeated("", "\x81", MANY, "");
    assert_limit(refl_cbor_read(VALUE, input.data, input.size, NULL), "more than 100 deep");
    const char *const long_and_empty[] = {"\x9A\x7F\xFF\xFF\xFF", "\xBA\x7F\xFF\xFF\xFF",
                                          "\x7A\x7F\xFF\xFF\xFF"};
    for (size_t i = 0; i < 3; i++)
        assert_fails(refl_cbor_read(VALUE, long_and_empty[i], 5, NULL), REFL_ERROR_SYNTAX, "");
}

static void files(void **state)
{
    (void)state;
    char name[] = "capped-XXXXXX";
    const int file = mkstemp(name);
    assert_int_equal(ftruncate(file, (off_t)REFL_DEFAULT_MAX_SIZE + 1), 0); // a hole takes no room
    assert_int_equal(close(file), 0);
    refl_world *world = refl_world_new();
    assert_limit(refl_load(VALUE, name, NULL), "larger than 1073741824 bytes");
    assert_null_limit(refl_resource_load(world, Bell, name, NULL), "larger than 1073741824 bytes");
    assert_int_equal(unlink(name), 0);
    assert_null(refl_resource_load(world, Bell, repeated("", "a", MANY, ""), NULL));
    assert_non_null(strstr(refl_last_error()->message, "is too long"));
    assert_ok(refl_world_free(world));
}

static void patches(void **state)
{
    (void)state;
    assert_ok(refl_set_text(VALUE, "", "{a: [0]}"));
    repeated("[", "{\"op\":\"copy\",\"from\":\"/a\",\"path\":\"/a/-\"},", 60, "]");
    assert_limit(refl_patch(VALUE, input.data, input.size), "copies more than 1048576 values");
    assert_limit(
        refl_patch_with(VALUE, input.data, input.size, &(refl_patch_options){.read.max_size = 9}),
        "max_size is 9");
    repeated("[{\"op\":\"add\",\"path\":\"/b\",\"value\":", "[", MANY, "");
    assert_limit(refl_patch(VALUE, input.data, input.size), "max_depth");
    assert_int_equal(refl_length(VALUE, "a"), 1);
}

/// Each step takes 2 MiB, so the history fits only by dropping the oldest.
static void histories(void **state)
{
    (void)state;
    refl_history *history = refl_history_new(VALUE, NULL);
    repeated("", "sixteen letters ", 1 << 16, "");
    for (size_t i = 0; i < CAP >> 21; i++) {
        input.data[0] = (char)('a' + i % 2);
        assert_ok(refl_value_set(&value, input.data));
        assert_ok(refl_history_record(history, NULL));
    }
    assert_in_range(refl_history_size(history), 1, REFL_DEFAULT_HISTORY_SIZE);
    refl_history_free(history);
}

static void ring_again(void *bell, const refl_value *args, size_t count)
{
    (void)args, (void)count;
    if (refl_emit(bell, "rung") == REFL_ERROR_LIMIT)
        node.n += strstr(refl_last_error()->message, "more than 256 deep") != NULL;
}

static void signals(void **state)
{
    (void)state;
    refl_world *world = refl_world_new();
    Bell *bell = refl_spawn(world, Bell);
    node.n = 0;
    assert_true(refl_connect(bell, "rung", ring_again, bell, 0) != 0);
    assert_ok(refl_emit(bell, "rung"));
    assert_int_equal(node.n, 1);

    char names[17][2] = {""};
    refl_member_spec members[17];
    for (size_t i = 0; i < 17; i++) {
        names[i][0] = (char)('a' + i);
        members[i] = (refl_member_spec){names[i], .type = refl_typeof(int)};
    }
    assert_limit(refl_add_signal(bell, "wide", STRUCT(.members = members, .member_count = 17)),
                 "at most 16 parameters");
    assert_ok(refl_world_free(world));
}

#ifdef WITH_LUA
static void scripts(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"local t = {}; t.next = t; node.next = t", "more than 64 deep"},
        {"bell:emit('rung', table.unpack({}, 1, 100000))", "at most 48 arguments"},
        {"local at = node; for i = 1, 1e9 do at.next = {}; at = at.next end", "512"},
    };
    refl_world *world = refl_world_new();
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    assert_ok(refl_lua_open(L));
    assert_ok(refl_lua_set_world(L, world));
    assert_ok(refl_lua_set_global(L, "node", NODE));
    assert_ok(refl_lua_set_global(L, "bell", refl_ref_of(Bell, refl_spawn(world, Bell))));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (!luaL_dostring(L, cases[i][0]) || !strstr(lua_tostring(L, -1), cases[i][1]))
            fail_msg("%s: %s", cases[i][0], lua_tostring(L, -1));
    lua_close(L);
    assert_ok(refl_world_free(world));
}
#endif

/// A sanitizer needs far more address space, and an emulator accepts the cap but ignores it.
static bool cap_memory(void)
{
#ifdef SANITIZED
    return false;
#else
    struct rlimit limit = {CAP, CAP};
    return setrlimit(RLIMIT_AS, &limit) == 0 && getrlimit(RLIMIT_AS, &limit) == 0 &&
           limit.rlim_cur == CAP;
#endif
}

static void without_a_cap(void **state)
{
    (void)state;
    skip();
}

#define capped(test) cmocka_unit_test_teardown(test, clean_up)

int main(void)
{
    const struct CMUnitTest tests[] = {
        capped(paths),     capped(text),  capped(deep_values), capped(conversions), capped(types),
        capped(documents), capped(files), capped(patches),     capped(histories),   capped(signals),
#ifdef WITH_LUA
        capped(scripts),
#endif
    };
    const struct CMUnitTest skipped[] = {cmocka_unit_test(without_a_cap)};
    return cap_memory() ? cmocka_run_group_tests(tests, NULL, NULL)
                        : cmocka_run_group_tests(skipped, NULL, NULL);
}
