/// Look-ups and calls from another thread while a plugin is reloaded.
#define LIVE_NAME "live_threads"
#include "plugins.h"

#include <pthread.h>
#include <stdatomic.h>

static atomic_bool done;
static atomic_long rounds, wrong;

/// In every version these exist, so a reload must never show a gap or an ambiguous name.
static void *look_things_up(void *unused)
{
    while (!done) {
        const refl_type *monster = refl_find_type("Monster");
        int version = 0;
        const bool right = monster && refl_find_property(monster, "mood") &&
                           refl_find_type("Shared") == refl_typeof(Shared) &&
                           refl_call_function("game_version", &version) == REFL_OK && version > 0 &&
                           refl_list_modules(NULL, 0) == 2;
        wrong += !right;
        rounds++;
    }
    return unused;
}

static void look_ups_see_one_version_or_the_other(void **state)
{
    (void)state;
    static const char *const versions[] = {"second", "wrong_declaration", "same", "first"};
    refl_module *game = load_version("first");
    pthread_t reader;
    assert_int_equal(pthread_create(&reader, NULL, look_things_up, NULL), 0);
    for (size_t i = 0; i < 24; i++) {
        install(versions[i % 4]);
        assert_int_equal(refl_module_reload(game, NULL) == REFL_OK, i % 4 != 1);
        for (const long seen = rounds; rounds == seen;) {
        }
    }
    done = true;
    assert_int_equal(pthread_join(reader, NULL), 0);
    assert_int_equal(wrong, 0);
    assert_ok(refl_module_unload(game));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(look_ups_see_one_version_or_the_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
