// Patches are all or nothing even when load hooks and setters edit saved members.
#include "patching.h"

#include <stdlib.h>

struct Card;
struct Hand;
struct Table;
struct Clock;
struct Dealer;
static refl_status card_loaded(struct Card *card);
static void card_ended(struct Card *card);
static refl_status hand_loaded(struct Hand *hand);
static refl_status table_loaded(struct Table *table);
static int dealt(const struct Dealer *dealer);
static refl_status deal(struct Dealer *dealer, int size);
static refl_status encode_clock(const struct Clock *clock, refl_value *form);
static refl_status decode_clock(struct Clock *clock, const refl_value *form);

// clang-format off
REFL_STRUCT(Clock, REFL_TYPE(REFL_CODEC(encode_clock, decode_clock)); int ticks;);
REFL_STRUCT(Card,
    REFL_TYPE(REFL_ON_LOAD(card_loaded), REFL_ON_FINI(card_ended));
    REFL_PROPERTY(char *, name, REFL_OWNED);
    REFL_PROPERTY(Clock, age, REFL_OMIT_DEFAULT);
    REFL_PROPERTY(char *, picture, REFL_TRANSIENT);
);
REFL_VECTOR(Cards, Card);
REFL_MAP(Counts, char *, int);
REFL_STRUCT(Hand,
    REFL_TYPE(REFL_ON_LOAD(hand_loaded));
    REFL_PROPERTY(Cards, cards);
    REFL_PROPERTY(Counts, counts);
    REFL_PROPERTY(int, bet);
    REFL_PROPERTY(unsigned, folded, REFL_OMIT_DEFAULT);
    REFL_PROPERTY(Clock, clock);
    const Card *first;
);
REFL_VECTOR(Hands, Hand);
REFL_MAP(Seats, char *, Hand);
REFL_STRUCT(Pick, REFL_PROPERTY(Card *, card););
REFL_VECTOR(Picks, Pick);
REFL_STRUCT(Table,
    REFL_TYPE(REFL_ON_LOAD(table_loaded));
    REFL_PROPERTY(Hands, hands);
    REFL_PROPERTY(Card *, trump);
    REFL_PROPERTY(Card *, hovered, REFL_TRANSIENT);
    REFL_PROPERTY(Picks, picks, REFL_TRANSIENT);
    REFL_PROPERTY(int, round);
);
REFL_STRUCT(Parlour,
    REFL_PROPERTY(Hands, hands);
    REFL_PROPERTY(Cards, deck);
);
REFL_STRUCT(Dealer,
    REFL_PROPERTY(Cards, cards);
    REFL_ACCESSOR(int, size, dealt, deal);
);
// clang-format on

static refl_status encode_clock(const Clock *clock, refl_value *form)
{
    return refl_value_set(form, clock->ticks);
}

static refl_status decode_clock(Clock *clock, const refl_value *form)
{
    return refl_value_get(form, &clock->ticks);
}

static refl_status card_loaded(Card *card)
{
    free(card->picture);
    card->picture = calloc(2, 1);
    return strcmp(card->name, "joker") ? REFL_OK : refl_fail(REFL_ERROR_REJECTED, "no jokers");
}

static void card_ended(Card *card)
{
    free(card->picture);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const Card *)a)->name, ((const Card *)b)->name);
}

/// Which of two equal cards stays must not depend on the C library's qsort.
static void sort_stably(Cards *cards)
{
    for (size_t i = 1; i < cards->count; i++) {
        for (Card *card = &cards->items[i]; card > cards->items && by_name(card - 1, card) > 0;
             card--) {
            const Card moved = *card;
            *card = card[-1];
            card[-1] = moved;
        }
    }
}

/// Sorts the cards, drops repeated ones and empty counts, and limits the bet.
static refl_status hand_loaded(Hand *hand)
{
    Cards *cards = &hand->cards;
    sort_stably(cards);
    for (size_t i = cards->count; i-- > 1;) {
        if (by_name(&cards->items[i], &cards->items[i - 1]) == 0) {
            refl_fini(refl_ref_of(Card, &cards->items[i]));
            memmove(&cards->items[i], &cards->items[i + 1], (--cards->count - i) * sizeof(Card));
        }
    }
    const int *aces = refl_map_find(Counts, &hand->counts, "ace");
    if (aces && *aces == 0)
        assert_ok(refl_fini(refl_ref_of(Counts, &hand->counts)));
    hand->bet = hand->bet > 100 ? 100 : hand->bet;
    hand->first = cards->items;
    return hand->folded ? refl_fail(REFL_ERROR_REJECTED, "it has folded") : REFL_OK;
}

static refl_status table_loaded(Table *table)
{
    return ++table->round < 10 ? REFL_OK : refl_fail(REFL_ERROR_REJECTED, "the game is over");
}

static int dealt(const Dealer *dealer)
{
    return (int)dealer->cards.count;
}

static refl_status deal(Dealer *dealer, int size)
{
    if (size == 0)
        refl_fini(refl_ref_of(Cards, &dealer->cards));
    return size > 0 ? REFL_OK : refl_fail(REFL_ERROR_REJECTED, "nothing is left");
}

#define HANDS                                                                          \
    "'hands':[{'cards':[{'name':'b','age':7},{'name':'d','age':8}],'counts':{'ace':1," \
    "'two':2},'bet':5,'clock':3},{'cards':[{'name':'x','age':9}],'counts':{},'bet':1,'clock':4}]"

#define ADD_CARD(name) "{'op':'add','path':'/hands/0/cards/-','value':{'name':'" name "'}},"
#define FOLD(hand) "{'op':'add','path':'/hands/" #hand "/folded','value':1}]"

static const char *const refused[] = {
    "[" ADD_CARD("a") FOLD(0),
    "[" ADD_CARD("b") ADD_CARD("b") FOLD(1),
    "[{'op':'replace','path':'/hands/0/cards/1/name','value':'b'}," FOLD(1),
    "[{'op':'replace','path':'/hands/0/clock','value':50}," ADD_CARD("a") FOLD(1),
    "[{'op':'remove','path':'/hands/0/counts/two'},"
    "{'op':'replace','path':'/hands/0/counts/ace','value':0}," FOLD(0),
    "[" ADD_CARD("a") "{'op':'add','path':'/hands/0','value':{}}," FOLD(2),
    "[" ADD_CARD("d") "{'op':'move','from':'/hands/0','path':'/hands/1'}," FOLD(0),
};

typedef struct game {
    const refl_type *type;
    const char *text, *patch;
    refl_ref ref;
    refl_buffer before;
} game;

static void start(void *state)
{
    game *g = state;
    g->ref = refl_new(g->type);
    g->before = (refl_buffer){0};
    read_into(g->ref, g->text);
    Table *table = g->ref.ptr;
    if (g->type == refl_typeof(Table))
        table->hovered = refl_vector_append(Picks, &table->picks)->card = table->trump;
    assert_ok(refl_json_write(g->ref, &g->before, NULL));
}

static refl_status be_refused(void *state)
{
    const game *g = state;
    const refl_status status = patch(g->ref, g->patch);
    assert_int_not_equal(status, REFL_OK);
    return status == REFL_ERROR_REJECTED ? REFL_OK : status;
}

static void is_as_before(void *state, bool succeeded)
{
    (void)succeeded;
    const game *g = state;
    const Hands *hands = g->ref.ptr;
    assert_json(g->ref, g->before.data);
    refl_vector_each(hand, hands) {
        assert_ptr_equal(hand->first, hand->cards.items);
        refl_vector_each(card, &hand->cards)
            *card->picture = 1;
    }
    const Table *table = g->ref.ptr;
    if (g->type == refl_typeof(Table)) {
        assert_ptr_equal(table->hovered, &hands->items[0].cards.items[1]);
        assert_ptr_equal(table->picks.items[0].card, table->hovered);
    }
}

static void end(void *state)
{
    game *g = state;
    refl_buffer_free(&g->before);
    refl_delete(g->ref);
}

static void a_refusal_takes_back_what_hooks_did(void **state)
{
    (void)state;
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        game room = {refl_typeof(Parlour), "{" HANDS "}", refused[i], {0}, {0}};
        assert_true(run_sweep((sweep){start, be_refused, is_as_before, end, &room}) > 0);
    }
}

static void references_lead_into_what_has_been_put_back(void **state)
{
    (void)state;
    const char *const patches[] = {refused[0], refused[1], refused[2], refused[4],
                                   "[" ADD_CARD("a") "{'op':'add','path':'/round','value':9}]"};
    for (size_t i = 0; i < sizeof patches / sizeof *patches; i++) {
        game table = {
            refl_typeof(Table), "{" HANDS ",'trump':'/hands/0/cards/1'}", patches[i], {0}, {0}};
        assert_true(run_sweep((sweep){start, be_refused, is_as_before, end, &table}) > 0);
    }
}

static void parts_stay_in_place_unless_a_refused_hook_edited_them(void **state)
{
    (void)state;
    Parlour room = {0};
    const refl_ref ref = refl_ref_of(Parlour, &room);
    read_into(ref, "{" HANDS ",'deck':[{'name':'p'},{'name':'q'}]}");
    const Card *cards = room.hands.items[0].cards.items;
    const char *name = cards[0].name;
    const void *picture = cards[0].picture;
    assert_fails(
        patch(ref, "[{'op':'add','path':'/hands/0/bet','value':500}," ADD_CARD("e") FOLD(0)),
        REFL_ERROR_REJECTED, "Parlour.hands[0]: it has folded");
    assert_int_equal(room.hands.items[0].bet, 5);
    assert_ok(patch(ref, "[{'op':'add','path':'/hands/0/bet','value':500},"
                         "{'op':'add','path':'/hands/0/cards/1/name','value':'b'}]"));
    assert_true(room.hands.items[0].bet == 100 && room.hands.items[0].cards.count == 1);
    assert_ptr_equal(room.hands.items[0].cards.items, cards);
    assert_true(cards[0].name == name && cards[0].picture == picture);
    // The card's hook replaces its picture while the card is shifted.
    assert_fails(patch(ref, "[{'op':'add','path':'/deck/1/name','value':'r'},"
                            "{'op':'add','path':'/deck/0','value':{'name':'s'}},"
                            "{'op':'add','path':'/deck/-','value':{'name':'joker'}}]"),
                 REFL_ERROR_REJECTED, "deck[3]: no jokers");
    assert_string_equal(room.deck.items[1].name, "q");
    *room.deck.items[1].picture = 1;
    refl_fini(ref);
}

static void a_setter_may_free_what_the_patch_has_edited(void **state)
{
    (void)state;
    Dealer dealer = {0};
    const refl_ref ref = refl_ref_of(Dealer, &dealer);
    read_into(ref, "{'cards':[{'name':'a','age':2}]}");
    assert_fails(patch(ref, "[{'op':'replace','path':'/size','value':0},"
                            "{'op':'replace','path':'/cards/0/name','value':'b'}]"),
                 REFL_ERROR_REJECTED, "size: nothing is left");
    assert_json(ref, "{'cards':[{'name':'a','age':2}],'size':1}");
    refl_fini(ref);
}

struct Row;
struct Sheet;
static refl_status pad_row(struct Row *row);
static bool is_short(const struct Sheet *sheet);

// clang-format off
REFL_VECTOR(Cells, int);
REFL_STRUCT(Row, REFL_TYPE(REFL_ON_LOAD(pad_row)); REFL_PROPERTY(Cells, cells););
REFL_VECTOR(Rows, Row);
REFL_STRUCT(Sheet, REFL_TYPE(REFL_ON_LOAD(is_short)); REFL_PROPERTY(Rows, rows););
// clang-format on

static refl_status pad_row(Row *row)
{
    return row->cells.count < 2 ? refl_vector_resize(Cells, &row->cells, 2) : REFL_OK;
}

static bool is_short(const Sheet *sheet)
{
    return sheet->rows.count < 3;
}

static void start_unloaded(void *state)
{
    game *g = state;
    g->ref = refl_new(refl_typeof(Sheet));
    assert_ok(refl_vector_resize(Rows, &((Sheet *)g->ref.ptr)->rows, 2));
}

static void is_still_unloaded(void *state, bool succeeded)
{
    (void)succeeded;
    const game *g = state;
    assert_json(g->ref, "{'rows':[{'cells':[]},{'cells':[]}]}");
}

static void a_value_that_was_never_loaded_stays_so(void **state)
{
    (void)state;
    const char *const patches[] = {"[{'op':'add','path':'/rows/0/cells/0','value':1},"
                                   "{'op':'add','path':'/rows/0','value':{}}]",
                                   "[{'op':'add','path':'/rows/0/cells','value':[1,2]},"
                                   "{'op':'copy','from':'/rows/0','path':'/rows/-'}]"};
    for (size_t i = 0; i < sizeof patches / sizeof *patches; i++) {
        game sheet = {.patch = patches[i]};
        assert_true(run_sweep((sweep){start_unloaded, be_refused, is_still_unloaded, end, &sheet}) >
                    0);
    }
}

static size_t allocations_with_deck_of(size_t count)
{
    Parlour room = {0};
    const refl_ref ref = refl_ref_of(Parlour, &room);
    read_into(ref, "{" HANDS "}");
    for (size_t i = 0; i < count; i++)
        assert_ok(refl_set(refl_ref_of(Card, refl_vector_append(Cards, &room.deck)), "name", "z"));
    const size_t before = allocation_count();
    assert_ok(patch(ref, "[" ADD_CARD("a") "{'op':'add','path':'/deck/0/name','value':'y'}]"));
    const size_t made = allocation_count() - before;
    refl_fini(ref);
    return made;
}

static void only_the_structs_with_hooks_are_copied(void **state)
{
    (void)state;
    const size_t few = allocations_with_deck_of(2);
    assert_in_range(allocations_with_deck_of(5000), 1, few);
}

static void a_merge_keeps_what_codecs_save_and_hooks_derive(void **state)
{
    (void)state;
    Seats seats = {0};
    const refl_ref ref = refl_ref_of(Seats, &seats);
    const char *more = "{'n':{'bet':2},'s':{}}";
    read_into(ref, "{'n':{'cards':[{'name':'a','age':6}],'clock':7},'e':{'clock':8}}");
    assert_ok(refl_json_read(ref, quoted(more), strlen(more), &(refl_read_options){.merge = true}));
    assert_json(ref, "{'n':{'cards':[{'name':'a','age':6}],'counts':{},'bet':2,'clock':7},"
                     "'e':{'cards':[],'counts':{},'bet':0,'clock':8},"
                     "'s':{'cards':[],'counts':{},'bet':0,'clock':0}}");
    const Hand *north = refl_map_find(Seats, &seats, "n");
    assert_ptr_equal(north->first, north->cards.items);
    assert_string_equal(north->first->picture, "");
    refl_fini(ref);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_refusal_takes_back_what_hooks_did),
        cmocka_unit_test(references_lead_into_what_has_been_put_back),
        cmocka_unit_test(parts_stay_in_place_unless_a_refused_hook_edited_them),
        cmocka_unit_test(a_setter_may_free_what_the_patch_has_edited),
        cmocka_unit_test(a_value_that_was_never_loaded_stays_so),
        cmocka_unit_test(only_the_structs_with_hooks_are_copied),
        cmocka_unit_test(a_merge_keeps_what_codecs_save_and_hooks_derive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
