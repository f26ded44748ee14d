/// Reordering sequences, and watching their indices.
#include "scene.h"

#include <refl/sequence.h>

typedef struct Card Card;
REFL_VECTOR(Cards, Card);
REFL_STRUCT(Card, REFL_PROPERTY(int, n); REFL_PROPERTY(Card *, peer); int plain;);
REFL_STRUCT(Deck,
    REFL_PROPERTY(Cards, cards);
    REFL_PROPERTY(Card *, top);
    REFL_PROPERTY(int[2], sealed, REFL_READONLY);
    REFL_PROPERTY(Ints[2], rows);
);

static Deck deck;
#define DECK refl_ref_of(Deck, &deck)

static void deal(REFL_UNUSED void *state)
{
    assert_ok(refl_resize(DECK, "cards", 4));
    for (int i = 0; i < 4; i++)
        deck.cards.items[i] = (Card){i, &deck.cards.items[(i + 1) % 4], 10 * i};
    deck.top = deck.cards.items;
}

static void clear_away(REFL_UNUSED void *state)
{
    assert_ok(refl_fini(DECK));
}

static void assert_order(const char *order)
{
    for (size_t i = 0; i < 4; i++) {
        const Card *card = &deck.cards.items[i];
        assert_int_equal(card->n, order[i] - '0');
        assert_int_equal(card->plain, 10 * card->n);
        assert_int_equal(card->peer->n, (card->n + 1) % 4);
    }
    assert_int_equal(deck.top->n, 0);
}

static refl_status shuffle(REFL_UNUSED void *state)
{
    static const size_t places[] = {3, 1, 0, 2};
    return refl_reorder(DECK, "cards", places, 4);
}

static void check_shuffled(REFL_UNUSED void *state, bool succeeded)
{
    assert_order(succeeded ? "2130" : "0123");
}

TEST(elements_move_whole_and_references_follow)
{
    assert_true(run_sweep((sweep){deal, shuffle, check_shuffled, clear_away, NULL}) > 0);
    deal(NULL);
    assert_ok(refl_swap_elements(DECK, "cards", 3, 0));
    assert_ok(refl_swap_elements(DECK, "cards", 1, 1));
    assert_order("3120");
    assert_ok(refl_reorder(DECK, "rows[0]", NULL, 0));
    clear_away(NULL);
}

TEST(a_wrong_order_changes_nothing)
{
    static const size_t twice[] = {1, 0, 2, 2}, beyond[] = {1, 0, 2, 4};
    deal(NULL);
    assert_fails(refl_reorder(DECK, "cards", twice, 4), REFL_ERROR_ARGUMENT, "the place 2");
    assert_fails(refl_reorder(DECK, "cards", beyond, 4), REFL_ERROR_INDEX, "4 is out of range");
    assert_fails(refl_reorder(DECK, "cards", twice, 3), REFL_ERROR_INDEX, "3 places for 4");
    assert_fails(refl_reorder(DECK, "cards", NULL, 4), REFL_ERROR_ARGUMENT, "NULL");
    assert_fails(refl_swap_elements(DECK, "cards", 4, 0), REFL_ERROR_INDEX, "out of range");
    assert_fails(refl_swap_elements(DECK, "cards[0]", 0, 1), REFL_ERROR_TYPE, "not a sequence");
    assert_fails(refl_swap_elements(DECK, "sealed", 0, 1), REFL_ERROR_READONLY, "sealed");
    assert_order("0123");
    clear_away(NULL);
}

TEST(a_watch_records_the_edits_that_change_indices)
{
    refl_sequence_watch watch = {0}, ended = {0}, outer = {0};
    refl_watch_sequence(&ended, refl_at(DECK, "rows[0]"));
    refl_watch_sequence(&watch, refl_at(DECK, "rows[0]"));
    refl_watch_sequence(&outer, refl_at(DECK, "rows"));
    refl_watch_sequence(&ended, (refl_ref){0});
    assert_ok(refl_resize(DECK, "rows[0]", 6));
    assert_ok(refl_resize(DECK, "rows[0]", 6));
    assert_non_null(refl_insert(DECK, "rows[0]", 2).ptr);
    watch.skips_next = true;
    assert_ok(refl_remove(DECK, "rows[0][0]"));
    assert_ok(refl_vector_remove(Ints, &deck.rows[0], 1));
    assert_ok(refl_swap_elements(DECK, "rows[0]", 3, 1));
    assert_ok(refl_resize(DECK, "rows[0]", 3));
    assert_ok(refl_clear(DECK, "rows[0]"));
    const refl_splice expected[] = {{2, 0, 1}, {1, 1, 0}, {1, 3, 3}, {3, 2, 0}, {0, 3, 0}};
    assert_true(watch.count == 5 && ended.count == 0 && outer.count == 0);
    assert_memory_equal(watch.splices, expected, sizeof expected);
    refl_watch_sequence(&watch, (refl_ref){0});
    refl_watch_sequence(&outer, (refl_ref){0});
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        leak_checked(elements_move_whole_and_references_follow),
        leak_checked(a_wrong_order_changes_nothing),
        leak_checked(a_watch_records_the_edits_that_change_indices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
