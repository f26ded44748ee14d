/// Tagged unions: only the live member exists.
#include "scene.h"

TEST(starts_with_the_default_tags_member)
{
    Slot slot;
    const refl_ref ref = refl_ref_of(Slot, &slot);
    assert_ok(refl_init(ref));
    assert_true(slot.form == NUMBER && slot.number == 7);
    const refl_property *word = refl_find_property(ref.type, "word");
    assert_false(refl_is_live(ref, word));
    assert_ptr_equal(refl_property_tag(word), refl_find_property(ref.type, "form"));
    assert_ok(refl_fini(ref));
}

TEST(a_member_that_is_not_live_is_unreachable)
{
    const refl_ref scene = full_scene();
    int number = 0;
    assert_fails(refl_set(scene, "slot.number", 1), REFL_ERROR_STATE, "not live: form is WORD");
    assert_fails(refl_get(scene, "slot.number", &number), REFL_ERROR_STATE, "slot.number");
    assert_fails(refl_set(scene, "slot.thing.weight", 1), REFL_ERROR_STATE, "not live");
    assert_fails(refl_set(refl_at(scene, "slot"), "number", 1), REFL_ERROR_STATE, "not live");
    assert_no_ref(refl_append(scene, "slot.row"), REFL_ERROR_STATE, "not live");
    assert_null(refl_ptr(int, scene, "slot.number"));
    assert_fails(refl_set(scene, "slot.form", 99), REFL_ERROR_RANGE, "99");
    assert_fails(refl_set(scene, "slot.form", "THNG"), REFL_ERROR_NOT_FOUND, "THING");
    assert_untouched(scene);
}

/// Makes a slot of that form whose member differs from its default.
static refl_ref used_slot(Form form)
{
    const refl_ref ref = refl_new(refl_typeof(Slot));
    assert_ok(refl_set(ref, "form", form));
    if (form == NUMBER)
        assert_ok(refl_set(ref, "number", -1));
    else if (form == WORD || form == LOUD_WORD)
        assert_ok(refl_set(ref, "word", "used"));
    else if (form == THING)
        assert_ok(refl_set(ref, "thing.prices[\"x\"]", 1));
    else if (form == ROW)
        assert_ok(refl_resize(ref, "row", 2));
    return ref;
}

static void assert_default_member(const Slot *slot)
{
    if (slot->form == NUMBER)
        assert_int_equal(slot->number, 7);
    else if (slot->form == WORD || slot->form == LOUD_WORD)
        assert_string_equal(slot->word, "hello");
    else if (slot->form == THING)
        assert_true(slot->thing.weight == 1 && !slot->thing.prices.table);
    else if (slot->form == ROW)
        assert_true(slot->length == 0 && !slot->row);
}

TEST(setting_the_tag_ends_one_member_and_starts_another)
{
    for (unsigned pair = 0; pair < 36; pair++) {
        const Form from = (Form)(pair / 6);
        const Form to = (Form)(pair % 6);
        const refl_ref slot = used_slot(from);
        const refl_ref kept = used_slot(to);
        assert_ok(refl_set(slot, "form", to));
        if (from == to || (from == WORD && to == LOUD_WORD) || (from == LOUD_WORD && to == WORD))
            assert_true(refl_equal(slot, kept));
        else
            assert_default_member(slot.ptr);
        assert_ok(refl_delete(slot));
        assert_ok(refl_delete(kept));
    }
}

TEST(copies_between_any_two_forms)
{
    for (unsigned pair = 0; pair < 36; pair++) {
        const refl_ref from = used_slot((Form)(pair / 6));
        const refl_ref to = used_slot((Form)(pair % 6));
        assert_int_equal(refl_equal(to, from), pair / 6 == pair % 6);
        assert_ok(refl_copy(to, from));
        assert_true(refl_equal(to, from) && refl_hash(to) == refl_hash(from));
        assert_ok(refl_delete(from));
        assert_ok(refl_delete(to));
    }
}

TEST(dead_bytes_do_not_count)
{
    Slot a;
    Slot b;
    memset(&a, 0x11, sizeof a);
    memset(&b, 0x22, sizeof b);
    a.form = b.form = NUMBER;
    a.number = b.number = 5;
    assert_true(refl_equal(refl_ref_of(Slot, &a), refl_ref_of(Slot, &b)));
    assert_true(refl_hash(refl_ref_of(Slot, &a)) == refl_hash(refl_ref_of(Slot, &b)));
    assert_ok(refl_set(refl_ref_of(Slot, &a), "form", ROW));
    assert_default_member(&a);
    b.form = (Form)7;
    assert_ok(refl_fini(refl_ref_of(Slot, &b)));
}

TEST(a_document_may_give_the_tag_last)
{
    const refl_ref slot = used_slot(THING);
    refl_value document = {0};
    assert_ok(refl_value_new_map(&document));
    assert_ok(refl_set(document.ref, "word", "late"));
    assert_fails(refl_set(slot, "", document), REFL_ERROR_STATE, "not live");
    assert_int_equal(refl_length(slot, "thing.prices"), 1);
    assert_ok(refl_set(document.ref, "form", "WORD"));
    assert_ok(refl_set(slot, "", document));
    assert_string_equal(text_at(slot, "word"), "late");
    refl_value_fini(&document);
    assert_ok(refl_delete(slot));
}

REFL_STRUCT(Switch,
    REFL_BITS(unsigned, mode, 2);
    REFL_PROPERTY(short, count);
    union {
        REFL_PROPERTY(int *, numbers, REFL_OWNED, REFL_COUNT(count), REFL_WHEN(mode, 1));
        REFL_PROPERTY(Item *, items, REFL_OWNED, REFL_COUNT(count), REFL_WHEN(mode, 2));
    };
);

TEST(a_bit_field_can_be_the_tag_and_members_can_share_a_count)
{
    const refl_ref ref = refl_new(refl_typeof(Switch));
    assert_ok(refl_set(ref, "mode", 1));
    assert_ok(refl_resize(ref, "numbers", 3));
    assert_fails(refl_set(ref, "mode", 4), REFL_ERROR_RANGE, "2 bits");
    assert_int_equal(refl_length(ref, "numbers"), 3);
    assert_ok(refl_set(ref, "mode", 2));
    assert_int_equal(number_at(ref, "count"), 0);
    assert_non_null(refl_append(ref, "items").ptr);
    const refl_ref clone = refl_clone(ref);
    assert_string_equal(text_at(clone, "items[0].name"), "thing");
    assert_ok(refl_delete(clone));
    assert_ok(refl_delete(ref));
}

REFL_STRUCT(Pun,
    union {
        REFL_PROPERTY(uint32_t, bits);
        REFL_PROPERTY(float, real);
    };
);
REFL_STRUCT(Risky,
    union {
        REFL_PROPERTY(int, number);
        REFL_PROPERTY(Names, names);
    };
);

TEST(without_a_tag_only_plain_data_may_overlap)
{
    Pun from = {.real = 1};
    Pun to = {.bits = 0};
    assert_ok(refl_copy(refl_ref_of(Pun, &to), refl_ref_of(Pun, &from)));
    assert_int_equal(number_at(refl_ref_of(Pun, &to), "bits"), 0x3f800000);
    assert_null(refl_new(refl_typeof(Risky)).ptr);
    assert_non_null(strstr(refl_last_error()->message, "give each a REFL_WHEN"));
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        leak_checked(starts_with_the_default_tags_member),
        leak_checked(a_member_that_is_not_live_is_unreachable),
        leak_checked(setting_the_tag_ends_one_member_and_starts_another),
        leak_checked(copies_between_any_two_forms),
        leak_checked(dead_bytes_do_not_count),
        leak_checked(a_document_may_give_the_tag_last),
        leak_checked(a_bit_field_can_be_the_tag_and_members_can_share_a_count),
        leak_checked(without_a_tag_only_plain_data_may_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
