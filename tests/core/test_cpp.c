/// C++ sees the same types, and its access macros do what those of C do.
#include "core/layout.h"
#include "test_cpp/edit.h"

int player_doubled(const Player *player)
{
    return 2 * player->entity.id;
}

void player_set_doubled(Player *player, int doubled)
{
    player->entity.id = doubled / 2;
}

void player_start(Player *player)
{
    player->plain = 1;
}

static void assert_edits(int (*edit)(Player *))
{
    const refl_ref ref = refl_new(refl_typeof(Player));
    assert_int_equal(edit(ref.ptr), 0);
    assert_text(ref, "",
                "{id: 7, name: \"Ada\", tag: \"none\", matrix: [[0.0, 0.0], [0.0, 0.0]], "
                "position: {x: 3.0, y: 4.0}, team: TEAM_BLUE, ready: true, lives: 5, "
                "route: [{x: 0.0, y: 6.0}], prices: {\"rope\": 1.5}, foreign: {count: 0, bits: 0}, "
                "scores: [9], fee: 2.5, doubled: 14}");
    assert_ok(refl_delete(ref));
}

static void from_c(void **state)
{
    (void)state;
    assert_edits(edit_containers);
}

static void from_cpp(void **state)
{
    (void)state;
    assert_int_equal(size_in_cpp(), sizeof(Player));
    assert_edits(edit_from_cpp);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(from_c),
        cmocka_unit_test(from_cpp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
