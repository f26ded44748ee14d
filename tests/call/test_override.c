// Overrides, custom thunks and functions that are added at run time.
#include "game.h"

#include <stdio.h>

static int rings;

REFL_OVERRIDABLE(int, damage, REFL_PARAM(int, base), REFL_PARAM(int, factor, REFL_DEFAULT(2)))
{
    return base * factor;
}

REFL_OVERRIDABLE(void, ring)
{
    rings++;
}

REFL_OVERRIDABLE_METHOD(Player, Vec3, aim, REFL_PARAM(Vec3, at))
{
    return (Vec3){at.x + self->health, 0, 0};
}

REFL_EVENT(int, on_start, REFL_PARAM(const char *, level), REFL_DEFAULT(-1));
REFL_EVENT(Item, on_loot);
REFL_EVENT_METHOD(Entity, void, on_hit, REFL_PARAM(int, force));

REFL_STRUCT(Pair,
    REFL_PROPERTY(int, a);
    REFL_PROPERTY(int, b, REFL_DEFAULT(1), REFL_RANGE(0, 9));
);

REFL_STRUCT(Packed, REFL_BITS(unsigned, bit, 1););

static refl_status add_all(void *user, void *self, void *arguments, void *result)
{
    const refl_function *function = user;
    int sum = self ? ((Entity *)self)->id : 0;
    for (size_t i = 0; i < refl_signature(function)->property_count; i++)
        sum += *(int *)refl_argument(function, arguments, i).ptr;
    *(int *)result = sum;
    return REFL_OK;
}

REFL_CUSTOM_FUNCTION(int, add3, add_all, REFL_PARAM(int, a), REFL_PARAM(int, b),
                     REFL_PARAM(int, c));
REFL_CUSTOM_METHOD(Entity, int, id_plus, add_all, REFL_PARAM(int, a));

static refl_status add_bonus(void *user, void *self, void *arguments, void *result)
{
    assert_true(refl_call_is_running());
    const refl_status status =
        refl_call_original(refl_find_function("damage"), self, arguments, result);
    *(int *)result += *(int *)user;
    return status;
}

static refl_status refuse(void *user, void *self, void *arguments, void *result)
{
    (void)self, (void)arguments, (void)result;
    return user ? refl_fail(REFL_ERROR_STATE, "%s", (char *)user) : REFL_ERROR_REJECTED;
}

static refl_status store_force(void *user, void *self, void *arguments, void *result)
{
    (void)user, (void)result;
    ((Entity *)self)->id = *(int *)arguments;
    return REFL_OK;
}

static refl_status aim_higher(void *user, void *self, void *arguments, void *result)
{
    const refl_status status = refl_call_original(user, self, arguments, result);
    ((Vec3 *)result)->y = 5;
    return status;
}

static refl_status add_pair(void *user, void *self, void *arguments, void *result)
{
    const Pair *pair = arguments;
    *(int *)result = pair->a + pair->b + *(int *)user + (self ? ((Entity *)self)->id : 0);
    return REFL_OK;
}

static refl_status name_length(void *user, void *self, void *arguments, void *result)
{
    (void)user, (void)self;
    *(int *)result = (int)strlen(((Item *)arguments)->name);
    return REFL_OK;
}

static refl_function_options adding(const char *name)
{
    static int thousand = 1000;
    return (refl_function_options){.name = name,
                                   .signature = refl_typeof(Pair),
                                   .result = refl_typeof(int),
                                   .thunk = add_pair,
                                   .user = &thousand};
}

static void c_code_and_checked_calls_both_get_the_override(void **state)
{
    (void)state;
    int bonus = 1, result = 0;
    void *user = NULL;
    assert_int_equal(damage(3, 4), 12);
    const refl_function *function = refl_find_function("damage");
    assert_ok(refl_override(function, add_bonus, &bonus));
    assert_true(refl_override_of(function, &user) == add_bonus && user == &bonus);
    assert_int_equal(damage(3, 4), 13);
    assert_int_equal(damage_native(3, 4), 12);
    assert_ok(refl_call_function(function, &result, 3, 4));
    assert_int_equal(result, 13);
    assert_fails(refl_override(function, refuse, NULL), REFL_ERROR_STATE, "already");
    refl_remove_override(function);
    assert_int_equal(damage(3, 4), 12);
    assert_ok(refl_call_function(function, &result, 3));
    assert_int_equal(result, 6);
    assert_fails(refl_override(refl_find_function("add3"), refuse, NULL), REFL_ERROR_DECLARATION,
                 "REFL_OVERRIDABLE");
    assert_fails(refl_override(NULL, refuse, NULL), REFL_ERROR_ARGUMENT, "NULL");
}

static void methods_are_overridden_with_their_self(void **state)
{
    (void)state;
    Player player = {.health = 1};
    const refl_function *aim = refl_find_method(refl_typeof(Player), "aim");
    assert_ok(refl_override(aim, aim_higher, (void *)(uintptr_t)aim));
    const Vec3 aimed = Player_aim(&player, (Vec3){2, 0, 0});
    assert_true(aimed.x == 3 && aimed.y == 5);

    Entity_on_hit(&player.entity, 4);
    assert_int_equal(player.entity.id, 0);
    assert_ok(refl_override(refl_find_method(refl_typeof(Player), "on_hit"), store_force, NULL));
    Entity_on_hit(&player.entity, 4);
    assert_int_equal(player.entity.id, 4);
}

static void without_a_body_the_result_is_the_default(void **state)
{
    (void)state;
    int result = 0;
    assert_int_equal(on_start("cave"), -1);
    assert_int_equal(on_loot().weight, 1);
    assert_ok(refl_call_function("on_start", &result, "cave"));
    assert_int_equal(result, -1);
}

static void a_failing_override_is_reported(void **state)
{
    (void)state;
    char why[] = "the script broke";
    int result = 7;
    assert_ok(refl_override(refl_find_function("on_start"), refuse, why));
    assert_fails(refl_call_function("on_start", &result, "cave"), REFL_ERROR_STATE,
                 "on_start: the script broke");
    assert_int_equal(result, 7);
    assert_int_equal(on_start("cave"), -1);
    assert_ok(refl_override(refl_find_function("ring"), refuse, NULL));
    ring();
    assert_error(REFL_ERROR_REJECTED, "ring: the function refused");
    assert_int_equal(rings, 0);
    refl_remove_override(refl_find_function("ring"));
    ring();
    assert_int_equal(rings, 1);
}

static void one_custom_thunk_serves_several_functions(void **state)
{
    (void)state;
    Entity entity = {10};
    int sum = 0;
    assert_ok(refl_call_function("add3", &sum, 1, 2, 3));
    assert_int_equal(sum, 6);
    assert_ok(refl_call(refl_ref_of(Entity, &entity), "id_plus", &sum, 1));
    assert_int_equal(sum, 11);
}

static void adds_and_removes_a_function(void **state)
{
    (void)state;
    char name[] = "added";
    refl_function_options options = adding(name);
    int sum = 0;
    options.doc = "Adds up";
    const refl_function *function = refl_add_function(&options);
    assert_null(refl_add_function(&options));
    assert_error(REFL_ERROR_STATE, "added: a function of that name exists");
    name[0] = 'p';
    assert_ptr_equal(refl_find_function("added"), function);
    assert_string_equal(refl_doc(function), "Adds up");
    assert_declared_as(function, "int added(int a, int b = 1)");
    assert_ok(refl_call_function("added", &sum, 5));
    assert_int_equal(sum, 1006);
    assert_fails(refl_call_function(function, &sum, 5, 10), REFL_ERROR_RANGE, "added.b");

    assert_ok(refl_remove_function(function));
    assert_null(refl_find_function("added"));
    assert_fails(refl_call_function(function, &sum, 5), REFL_ERROR_STATE, "removed");
    assert_fails(refl_remove_function(function), REFL_ERROR_STATE, "removed already");
    assert_fails(refl_remove_function(refl_find_function("damage")), REFL_ERROR_STATE, "declared");
    name[0] = 'a';
    assert_ptr_equal(refl_add_function(&options), function);
    assert_ok(refl_call_function(function, &sum, 5));
}

static void an_added_method_overrides_until_it_is_removed(void **state)
{
    (void)state;
    Player player = {{10}, 0, 0, {0}};
    const refl_ref hero = refl_ref_of(Player, &player);
    const refl_function *inherited = refl_find_method(hero.type, "id_plus");
    refl_function_options options = adding("id_plus");
    options.owner = hero.type;
    options.flags = REFL_FUNCTION_METHOD;
    const refl_function *own = refl_add_function(&options);
    int sum = 0;
    assert_ok(refl_call(hero, inherited, &sum, 1));
    assert_int_equal(sum, 1012);
    assert_ok(refl_remove_function(own));
    assert_ok(refl_call(hero, "id_plus", &sum, 1));
    assert_int_equal(sum, 11);
}

static void a_signatures_owned_members_last_for_the_call(void **state)
{
    (void)state;
    refl_function_options options = adding("name_length");
    options.signature = refl_typeof(Item);
    options.thunk = name_length;
    int length = 0;
    assert_ok(refl_call_function(refl_add_function(&options), &length, "rope"));
    const size_t before = live_blocks();
    assert_ok(refl_call_function("name_length", &length, "ladder"));
    assert_fails(refl_call_function("name_length", &length, "x", -1), REFL_ERROR_RANGE, "weight");
    assert_int_equal(length, 6);
    assert_int_equal(live_blocks(), before);
}

static void finds_each_of_many_added_functions(void **state)
{
    (void)state;
    char name[16];
    for (int i = 0; i < 1000; i++) {
        snprintf(name, sizeof name, "f%d", i);
        const refl_function_options options = adding(name);
        const refl_function *function = refl_add_function(&options);
        assert_non_null(function);
        assert_ptr_equal(refl_find_function(name), function);
        snprintf(name, sizeof name, "f%d", i / 2);
        assert_string_equal(refl_find_function(name)->name, name);
    }
}

static void assert_refused(refl_function_options options, const char *why)
{
    assert_null(refl_add_function(&options));
    assert_non_null(strstr(refl_last_error()->message, why));
}

static void refuses_options_that_do_not_fit(void **state)
{
    (void)state;
    const refl_type *number = refl_typeof(int);
    assert_refused((refl_function_options){0}, "the name is NULL");
    assert_refused(adding("two words"), "identifier");
    assert_refused((refl_function_options){.name = "g"}, "without a thunk");
    assert_refused(
        (refl_function_options){.name = "g", .thunk = refuse, .flags = REFL_FUNCTION_METHOD},
        "need an owner");
    assert_refused((refl_function_options){.name = "g", .thunk = refuse, .signature = number},
                   "must be a struct");
    assert_refused(
        (refl_function_options){.name = "g", .thunk = refuse, .signature = refl_typeof(Packed)},
        "g.bit: a parameter must be a plain member");
    assert_refused(
        (refl_function_options){
            .name = "g", .thunk = refuse, .result = number, .result_is_owned = true},
        "owned");
    assert_null(refl_find_function("g"));
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(c_code_and_checked_calls_both_get_the_override),
        cmocka_unit_test(methods_are_overridden_with_their_self),
        cmocka_unit_test(without_a_body_the_result_is_the_default),
        cmocka_unit_test(a_failing_override_is_reported),
        cmocka_unit_test(one_custom_thunk_serves_several_functions),
        cmocka_unit_test(adds_and_removes_a_function),
        cmocka_unit_test(an_added_method_overrides_until_it_is_removed),
        cmocka_unit_test(a_signatures_owned_members_last_for_the_call),
        cmocka_unit_test(finds_each_of_many_added_functions),
        cmocka_unit_test(refuses_options_that_do_not_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
