/// Types that the tests of values, containers and lifetime share, and a way to run those tests.
#ifndef REFL_TESTS_SCENE_H
#define REFL_TESTS_SCENE_H

#include "support/testing.h"

/// Declares a test, which `leak_checked` lists.
#define TEST(name) static void name(void)
#define leak_checked(name)                                \
    {                                                     \
#name, run_leak_checked, NULL, NULL, &(test_body) \
        {                                                 \
            name                                          \
        }                                                 \
    }

typedef struct test_body {
    void (*run)(void);
} test_body;

/// The first run builds descriptors and plans, which stay. The second must keep no block.
static inline void run_leak_checked(void **state)
{
    const test_body *body = *state;
    body->run();
    const size_t before = live_blocks();
    body->run();
    assert_int_equal(live_blocks(), before);
}

/// Asserts that a call which gives a ref fails, as assert_fails does.
#define assert_no_ref(call, expected, text) \
    assert_fails((call).ptr ? REFL_OK : refl_last_error()->code, expected, text)

static inline const char *text_at(refl_ref ref, const char *path)
{
    const char *text = NULL;
    assert_ok(refl_get(ref, path, &text));
    return text;
}

static inline int64_t number_at(refl_ref ref, const char *path)
{
    int64_t number = 0;
    assert_ok(refl_get(ref, path, &number));
    return number;
}

REFL_MAP(Prices, char *, double);
REFL_VECTOR(Names, char *);
REFL_VECTOR(Ints, int);

REFL_STRUCT(Item,
    REFL_PROPERTY(char *, name, REFL_OWNED, REFL_DEFAULT("thing"));
    REFL_PROPERTY(int, weight, REFL_DEFAULT(1), REFL_RANGE(0, 100));
    REFL_PROPERTY(Prices, prices);
);
REFL_VECTOR(Items, Item);
REFL_MAP(Shelves, int, Items);

REFL_ENUM(Form, REFL_CONSTANT(NOTHING), REFL_CONSTANT(NUMBER), REFL_CONSTANT(WORD),
    REFL_CONSTANT(LOUD_WORD), REFL_CONSTANT(THING), REFL_CONSTANT(ROW));

REFL_STRUCT(Slot,
    REFL_PROPERTY(Form, form, REFL_DEFAULT(NUMBER));
    union {
        REFL_PROPERTY(int, number, REFL_WHEN(form, NUMBER), REFL_DEFAULT(7));
        REFL_PROPERTY(char *, word, REFL_OWNED, REFL_WHEN(form, WORD), REFL_WHEN(form, LOUD_WORD),
                      REFL_DEFAULT("hello"));
        REFL_PROPERTY(Item, thing, REFL_WHEN(form, THING));
        struct {
            REFL_PROPERTY(short, length, REFL_WHEN(form, ROW));
            REFL_PROPERTY(Item *, row, REFL_OWNED, REFL_COUNT(length), REFL_WHEN(form, ROW));
        };
    };
);

REFL_STRUCT(Scene,
    REFL_PROPERTY(char *, title, REFL_OWNED);
    REFL_PROPERTY(const char *, motto, REFL_DEFAULT("borrowed"));
    REFL_PROPERTY(int, serial, REFL_READONLY, REFL_DEFAULT(3));
    REFL_PROPERTY(Items, bag);
    REFL_PROPERTY(Item *, held);
    REFL_PROPERTY(Item *, pet, REFL_OWNED);
    REFL_PROPERTY(Shelves, shelves);
    REFL_PROPERTY(Names, names);
    REFL_PROPERTY(Ints, scores, REFL_RANGE(0, 9));
    REFL_PROPERTY(unsigned char, stock_count);
    REFL_PROPERTY(Item *, stock, REFL_OWNED, REFL_COUNT(stock_count));
    REFL_PROPERTY(int, belt_count);
    REFL_PROPERTY(Item[3], belt, REFL_COUNT(belt_count));
    REFL_PROPERTY(Slot, slot);
    REFL_PROPERTY(refl_value, extra);
    REFL_PROPERTY(Scene *, inner, REFL_OWNED);
    REFL_PROPERTY(Scene *, outer);
);

/// A scene with something in every member, for refl_delete to free.
static inline refl_ref full_scene(void)
{
    const refl_ref ref = refl_new(refl_typeof(Scene));
    Scene *scene = ref.ptr;
    assert_non_null(scene);
    assert_ok(refl_set(ref, "title", "cave"));
    assert_ok(refl_resize(ref, "bag", 3));
    assert_ok(refl_set(ref, "bag[0].name", "rope"));
    assert_ok(refl_set(ref, "bag[1].name", "lamp"));
    assert_ok(refl_set(ref, "bag[1].prices[\"town\"]", 2));
    assert_non_null(refl_emplace(ref, "pet", NULL).ptr);
    assert_non_null(refl_put(ref, "shelves", 5).ptr);
    assert_ok(refl_append_value(ref, "shelves[5]", refl_at(ref, "bag[1]")));
    assert_ok(refl_append_value(ref, "names", "ann"));
    assert_ok(refl_append_value(ref, "scores", 4));
    assert_ok(refl_resize(ref, "stock", 2));
    assert_ok(refl_resize(ref, "belt", 1));
    assert_ok(refl_set(ref, "slot.form", "WORD"));
    assert_ok(refl_value_new_map(&scene->extra));
    assert_ok(refl_set(ref, "extra[\"note\"]", "damp"));
    assert_non_null(refl_emplace(ref, "inner", NULL).ptr);
    assert_ok(refl_set(ref, "inner.title", "nook"));
    assert_ok(refl_set(ref, "inner.outer", ref));
    assert_ok(refl_set(ref, "held", refl_at(ref, "bag[1]")));
    return ref;
}

/// Asserts that a scene is still what full_scene made, and frees it.
static inline void assert_untouched(refl_ref scene)
{
    const refl_ref fresh = full_scene();
    assert_true(refl_equal(scene, fresh));
    assert_ok(refl_delete(fresh));
    assert_ok(refl_delete(scene));
}

#endif
