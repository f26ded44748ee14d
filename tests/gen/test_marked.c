// What refl_generate makes of a header with markers.
#include "fixtures/marked.h"
#include "support/testing.h"

int add_up_to(int a, int b, int limit)
{
    return a + b > limit ? limit : a + b;
}

static const refl_property *property_of(const char *type, const char *name)
{
    const refl_property *property = refl_find_property(refl_find_type(type), name);
    assert_non_null(property);
    return property;
}

static void only_what_is_marked_or_held_is_reflected(void **state)
{
    (void)state;
    assert_ok(refl_check_types());
    assert_ok(refl_check_functions());
    const char *present[] = {"Team", "Ability", "Entity", "Player", "Light",  "Span", "OnlyMembers",
                             "Vec3", "Item",    "Mood",   "Later",  "Inside", "Extra"};
    const char *absent[] = {"InComment", "InBlock",    "InString", "Fake",
                            "Disabled",  "Span_plain", "Elsewhere"};
    for (size_t i = 0; i < sizeof present / sizeof *present; i++)
        assert_non_null(refl_find_type(present[i]));
    for (size_t i = 0; i < sizeof absent / sizeof *absent; i++)
        assert_null(refl_find_type(absent[i]));
    assert_null(refl_find_function("not_marked"));
}

static void marked_members_leave_the_others_plain(void **state)
{
    (void)state;
    assert_null(refl_find_property(refl_find_type("Player"), "scratch"));
    assert_null(refl_find_property(refl_find_type("OnlyMembers"), "plain"));
    assert_int_equal(property_of("Player", "armor")->offset, offsetof(Player, armor));
    assert_int_equal(refl_find_type("Span")->property_count, 2);
    assert_true(property_of("OnlyMembers", "high")->flags & REFL_FLAG_READONLY);
}

static void attributes_take_effect(void **state)
{
    (void)state;
    Player player;
    const refl_ref hero = refl_ref_of(Player, &player);
    assert_ok(refl_init(hero));
    assert_true(player.health == 100 && player.position.y == 1);
    assert_string_equal(player.name, "a, \"b\" (c");
    assert_fails(refl_set(hero, "stamina", 8), REFL_ERROR_RANGE, "7");
    assert_non_null(refl_append(hero, "items").ptr);
    assert_ok(refl_set(hero, "items[0].label", "rope"));
    assert_int_equal(player.item_count, 1);
    assert_ok(refl_set(hero, "mood", "ANGRY"));
    assert_int_equal(player.mood, ANGRY);
    assert_ok(refl_set(hero, "alive", 1));
    assert_true(player.alive);
    refl_fini(hero);

    assert_ptr_equal(hero.type->base, refl_find_type("Entity"));
    assert_string_equal(refl_meta(hero.type, "icon"), "person");
    assert_string_equal(refl_category(refl_find_type("Light")), "components");
    assert_int_equal(refl_find_type("Ability")->kind, REFL_KIND_FLAGS);
    assert_ptr_equal(refl_property_tag(property_of("OnlyMembers", "text")),
                     property_of("OnlyMembers", "tag"));
}

static void comments_become_documentation(void **state)
{
    (void)state;
    const refl_type *team = refl_find_type("Team");
    assert_string_equal(refl_doc(team), "Who plays for whom.");
    assert_string_equal(refl_doc(&team->constants[0]), "The hosts");
    assert_string_equal(refl_doc(&team->constants[1]), "The visitors");
    assert_string_equal(refl_doc(refl_find_type("Player")),
                        "Someone who plays.\n\nSecond paragraph.");
    assert_string_equal(refl_doc(property_of("Player", "health")), "Hit points");
    assert_string_equal(refl_doc(property_of("Player", "position")), "Where it stands");
    assert_string_equal(refl_doc(property_of("Player", "stamina")), "What is left to run on");
    assert_string_equal(refl_doc(property_of("Player", "name")), "Shown to others");
    assert_string_equal(refl_doc(property_of("Player", "alive")), "Wins");
    assert_null(refl_doc(property_of("Player", "items")));
    assert_string_equal(refl_doc(refl_find_type("Span")), "About the pair alone");
    assert_null(refl_doc(property_of("Span", "first")));
    assert_string_equal(refl_doc(refl_find_function("add_up_to")), "Adds, up to a limit.");
}

static void functions_can_be_called(void **state)
{
    (void)state;
    int sum = 0;
    assert_ok(refl_call_function("add_up_to", &sum, 7, 8));
    assert_int_equal(sum, 10);
    Vec3 vector = {1, 2, 3};
    assert_ok(refl_call_function("length_squared", &sum, refl_ref_of(Vec3, &vector)));
    assert_int_equal(sum, 14);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_is_marked_or_held_is_reflected),
        cmocka_unit_test(marked_members_leave_the_others_plain),
        cmocka_unit_test(attributes_take_effect),
        cmocka_unit_test(comments_become_documentation),
        cmocka_unit_test(functions_can_be_called),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
