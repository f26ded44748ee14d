/// Look-ups and first uses from several threads while types register.
#include "core/late.h"
#include "support/testing.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>

enum {
    READERS = 4,
    TYPES = 40
};

REFL_STRUCT(Base, REFL_PROPERTY(int, id, REFL_DEFAULT(5), REFL_RANGE(0, 99)););

// clang-format off
#define LATE(n) \
    REFL_STRUCT(Late##n, REFL_BASE(Base, base); REFL_PROPERTY(char *, name, REFL_OWNED); \
                REFL_BITS(unsigned, bits, 3); REFL_PROPERTY(Late##n *, next););
#define TEN(n) LATE(n##0) LATE(n##1) LATE(n##2) LATE(n##3) LATE(n##4) LATE(n##5) LATE(n##6) \
    LATE(n##7) LATE(n##8) LATE(n##9)
#define refl_register hold_back
TEN(0) TEN(1) TEN(2) TEN(3)
#undef refl_register
    // clang-format on

    REFL_STRUCT(Early, REFL_PROPERTY(int, number); REFL_PROPERTY(Late39, last););

/// cmocka's assertions are for the main thread, so a reader only notes the first line that failed.
typedef struct reader {
    pthread_t thread;
    int number, failed_line;
    const refl_type *found[TYPES];
} reader;

#define EXPECT(condition) (void)((condition) || r->failed_line || (r->failed_line = __LINE__))

static atomic_int progress;

static void use_early_type(reader *r)
{
    Early early = {0};
    const refl_ref ref = refl_ref_of(Early, &early);
    EXPECT(ref.type == refl_find_type("Early"));
    EXPECT(refl_set(ref, "number", r->number) == REFL_OK && early.number == r->number);
    const refl_status status = refl_set(ref, "last.bits", 2);
    EXPECT(status == REFL_OK ? early.last.bits == 2 : status == REFL_ERROR_DECLARATION);
    EXPECT(refl_init(ref) == REFL_OK && refl_fini(ref) == REFL_OK);
}

static void use_late_type(reader *r, const refl_type *type)
{
    char expected[32];
    const refl_ref ref = refl_new(type);
    int id = 0;
    EXPECT(refl_is_a(type, refl_typeof(Base)));
    EXPECT(refl_get(ref, "id", &id) == REFL_OK && id == 5);
    EXPECT(refl_set_text(ref, "", "{name: \"x\", bits: 7}") == REFL_OK);
    EXPECT(refl_element_type(refl_property_type(refl_find_property(type, "next"))) == type);
    EXPECT(refl_set(ref, "id", 100 + r->number) == REFL_ERROR_RANGE);
    sched_yield();
    snprintf(expected, sizeof expected, "%s.id: %d ", type->name, 100 + r->number);
    EXPECT(strstr(refl_last_error()->message, expected));
    EXPECT(refl_delete(ref) == REFL_OK);
}

static void *read_types(void *argument)
{
    reader *r = argument;
    for (int i = 0; i < TYPES; i++) {
        char name[32];
        snprintf(name, sizeof name, "Late%02d", i);
        while (!(r->found[i] = refl_find_type(name))) {
            use_early_type(r);
            sched_yield();
        }
        atomic_fetch_add_explicit(&progress, 1, memory_order_relaxed);
        use_late_type(r, r->found[i]);
        EXPECT(refl_list_types(refl_typeof(Base), NULL, 0) > (size_t)i);
    }
    return NULL;
}

static void look_ups_during_registration(void **state)
{
    (void)state;
    reader readers[READERS] = {0};
    for (int i = 0; i < READERS; i++) {
        readers[i].number = i;
        assert_int_equal(pthread_create(&readers[i].thread, NULL, read_types, &readers[i]), 0);
    }
    for (int i = 0; i < TYPES; i++) {
        register_late((size_t)i);
        // Relaxed, so that waiting orders nothing and hides no race from the sanitizer.
        while (atomic_load_explicit(&progress, memory_order_relaxed) < i * READERS)
            sched_yield();
    }
    for (int i = 0; i < READERS; i++) {
        assert_int_equal(pthread_join(readers[i].thread, NULL), 0);
        assert_int_equal(readers[i].failed_line, 0);
        assert_memory_equal(readers[i].found, readers[0].found, sizeof readers[0].found);
    }
    assert_ptr_equal(refl_property_type(&refl_typeof(Early)->properties[1]), readers[0].found[39]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(look_ups_during_registration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
