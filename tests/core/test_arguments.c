/// What the functions on descriptors, memory and errors do with NULL and other odd arguments.
#include "core/layout.h"

#include <stdlib.h>

REFL_FLAGS(Rights, REFL_CONSTANT(READ) = 1, REFL_CONSTANT(WRITE) = 2, REFL_CONSTANT(BOTH) = 3,
    REFL_CONSTANT(RUN) = 4);
REFL_ENUM(Side, REFL_CONSTANT(LEFT), REFL_CONSTANT(RIGHT));
REFL_STRUCT(Cell, REFL_PROPERTY(int, n, REFL_META("unit", "m")););
REFL_STRUCT(Kinds,
    REFL_PROPERTY(uint8_t[2], sides, REFL_AS(Side));
    REFL_PROPERTY(const uint8_t *, side, REFL_AS(Side));
    REFL_PROPERTY(Side, same, REFL_AS(Side));
    REFL_PROPERTY(int, count);
    REFL_PROPERTY(char *, letters, REFL_COUNT(count));
    REFL_PROPERTY(void *, bytes, REFL_COUNT(count));
    REFL_PROPERTY(char *, none, REFL_DEFAULT(NULL));
    REFL_PROPERTY(refl_value, any, REFL_OWNED);
    REFL_PROPERTY(long double _Complex, wide);
    REFL_PROPERTY(const refl_type **, types);
    REFL_PROPERTY(Cell *const *, cells);
);

static size_t reallocations;

static void *allocate(void *user, size_t size, size_t align)
{
    (void)user, (void)align;
    return malloc(size);
}

static void release(void *user, void *block)
{
    (void)user;
    free(block);
}

static void *reallocate(void *user, void *block, size_t old_size, size_t size, size_t align)
{
    (void)user, (void)align;
    reallocations += size > old_size;
    return realloc(block, size);
}

static void an_allocator_needs_two_functions_and_may_have_a_third(void **state)
{
    (void)state;
    assert_fails(refl_set_allocator(&(refl_allocator){.release = release}), REFL_ERROR_ARGUMENT,
                 "");
    assert_fails(refl_set_allocator(&(refl_allocator){.allocate = allocate}), REFL_ERROR_ARGUMENT,
                 "");
    assert_ok(refl_set_allocator(
        &(refl_allocator){.allocate = allocate, .release = release, .reallocate = reallocate}));
    refl_buffer buffer = {0};
    assert_ok(refl_buffer_append(&buffer, "kept", 4));
    assert_ok(refl_buffer_reserve(&buffer, 10000));
    assert_int_equal(reallocations, 1);
    assert_ok(refl_buffer_append(&buffer, NULL, 0));
    assert_fails(refl_buffer_append(&buffer, NULL, 1), REFL_ERROR_ARGUMENT, "the data");
    assert_fails(refl_buffer_reserve(&buffer, SIZE_MAX), REFL_ERROR_MEMORY, "memory");
    assert_string_equal(buffer.data, "kept");
    refl_buffer_free(&buffer);
    refl_buffer_free(NULL);
}

static void impossible_blocks_are_refused(void **state)
{
    (void)state;
    assert_null(refl_allocate(8, 0));
    assert_null(refl_allocate(8, 24));
    assert_error(REFL_ERROR_ARGUMENT, "24 is not a power of two");
    assert_null(refl_allocate(SIZE_MAX, 1));
    assert_error(REFL_ERROR_MEMORY, "memory");
    assert_null(refl_string_new(NULL));
    assert_error(REFL_ERROR_ARGUMENT, "the text");
}

static void questions_about_nothing_get_no_answer(void **state)
{
    (void)state;
    const refl_property *n = property_of(Cell, "n");
    Cell cell = {0};
    assert_false(refl_property_tag(NULL) || refl_source_file(NULL) ||
                 refl_find_constant(NULL, "LEFT") || refl_find_constant(refl_typeof(Side), NULL) ||
                 refl_find_constant_by_value(NULL, 0) ||
                 refl_find_constant_by_value(refl_typeof(int), 0));
    assert_false(refl_is_live(refl_ref_of(Cell, &cell), NULL) ||
                 refl_is_live(refl_ref_from(n->owner, NULL), n) ||
                 refl_is_live(refl_ref_of(int, &cell.n), n));
    assert_null(refl_property_type(NULL));
    assert_error(REFL_ERROR_ARGUMENT, "the property");
    assert_false(refl_element_type(NULL) || refl_key_type(NULL));
    assert_error(REFL_ERROR_ARGUMENT, "the type");
    assert_null(refl_key_type(refl_typeof(int)));
    assert_error(REFL_ERROR_TYPE, "int has no key type");
    assert_true(refl_meta_at(n->notes, 0, NULL, NULL));
    assert_null(refl_meta(n, NULL));
}

static void a_type_is_found_by_any_spelling(void **state)
{
    (void)state;
    assert_ptr_equal(refl_find_type("const refl_type *"), refl_typeof(const refl_type *));
    assert_ptr_equal(refl_find_type("Cell[2][3]"), refl_typeof(Cell[2][3]));
    const char *wrong[] = {"int[",
                           "int[0]",
                           "int[N]",
                           "int[99999999999]",
                           "int[1][1][1][1][1]",
                           "int[[",
                           "int (*)()",
                           "$",
                           "\xC3\xA9",
                           "Nothing *",
                           "int ****************************************"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        if (refl_find_type(wrong[i]))
            fail_msg("%s was found", wrong[i]);
}

static void flags_convert_from_and_to_text(void **state)
{
    (void)state;
    const refl_type *rights = refl_typeof(Rights);
    int64_t value = 9;
    assert_fails(refl_enum_value(rights, NULL, &value), REFL_ERROR_ARGUMENT, "the text");
    assert_fails(refl_enum_value(rights, "READ", NULL), REFL_ERROR_ARGUMENT, "the place");
    assert_int_not_equal(refl_enum_value(rights, "RED|WRITE", &value), REFL_OK);
    assert_int_not_equal(refl_enum_value(rights, "READ|  ", &value), REFL_OK);
    assert_int_not_equal(refl_enum_value(refl_typeof(Side), "", &value), REFL_OK);
    assert_int_equal(value, 9);
    Rights all = (Rights)(BOTH | RUN);
    assert_text(refl_ref_of(Rights, &all), "", "READ|WRITE|RUN");
}

static void attributes_reach_through_arrays_and_pointers(void **state)
{
    (void)state;
    assert_int_equal(refl_element_type(type_of(Kinds, "sides"))->kind, REFL_KIND_ENUM);
    assert_int_equal(refl_element_type(type_of(Kinds, "side"))->kind, REFL_KIND_ENUM);
    assert_ptr_equal(type_of(Kinds, "same"), refl_typeof(Side));
    assert_ptr_equal(refl_element_type(type_of(Kinds, "letters")), refl_typeof(char));
    assert_ptr_equal(refl_element_type(type_of(Kinds, "bytes")), refl_typeof(unsigned char));
    assert_ptr_equal(type_of(Kinds, "any"), refl_typeof(refl_value));
    assert_int_equal(type_of(Kinds, "wide")->length, 2);
    assert_ptr_equal(refl_element_type(type_of(Kinds, "types")), refl_typeof(const refl_type *));
    assert_string_equal(type_of(Kinds, "cells")->name, "Cell **");

    Kinds kinds;
    const refl_ref ref = refl_ref_of(Kinds, &kinds);
    assert_ok(refl_init(ref));
    assert_null(kinds.none);
    kinds.side = kinds.sides;
    assert_ok(refl_set(ref, "sides[1]", "RIGHT"));
    assert_fails(refl_set(ref, "sides[0]", 2), REFL_ERROR_RANGE, "not a constant of Side");
    assert_text(ref, "sides", "[LEFT, RIGHT]");
}

static void every_status_has_a_text_of_its_own(void **state)
{
    (void)state;
    const char *unknown = refl_status_text((refl_status)99);
    unsigned count = 0;
    for (; strcmp(refl_status_text((refl_status)count), unknown) != 0; count++)
        for (unsigned i = 0; i < count; i++)
            assert_string_not_equal(refl_status_text((refl_status)i),
                                    refl_status_text((refl_status)count));
    assert_true(count > REFL_ERROR_LIMIT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_allocator_needs_two_functions_and_may_have_a_third), // comes first
        cmocka_unit_test(impossible_blocks_are_refused),
        cmocka_unit_test(questions_about_nothing_get_no_answer),
        cmocka_unit_test(a_type_is_found_by_any_spelling),
        cmocka_unit_test(flags_convert_from_and_to_text),
        cmocka_unit_test(attributes_reach_through_arrays_and_pointers),
        cmocka_unit_test(every_status_has_a_text_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
