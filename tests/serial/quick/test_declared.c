// The fast paths against the rules, on a type that has something for every shortcut.
#include "mutations.h"
#include "serial/quick/reading.h"

#include <math.h>

REFL_ENUM(Mood,
    REFL_CONSTANT(MOOD_LOW, REFL_FORMERLY("sad")) = -2,
    REFL_CONSTANT(MOOD_CALM, REFL_KEY("calm")) = 1,
    REFL_CONSTANT(MOOD_QUOTED, REFL_KEY("\"odd\"")) = 2,
    REFL_CONSTANT(MOOD_WORDY, REFL_KEY("a name so long that it does not fit in the room that an item has to spare")) = 3,
    REFL_CONSTANT(MOOD_FAR) = 100000,
);
REFL_FLAGS(Senses,
    REFL_CONSTANT(SIGHT) = 1,
    REFL_CONSTANT(SMELL) = 4,
);

REFL_STRUCT(Point,
    REFL_PROPERTY(float, x);
    REFL_PROPERTY(float, y, REFL_DEFAULT(1.5f));
    REFL_PROPERTY(bool, seen);
);
REFL_VECTOR(Points, Point);
REFL_VECTOR(Counts, int16_t);
REFL_VECTOR(Table, Counts);
REFL_VECTOR(Words, char *);
REFL_VECTOR(Bytes, uint8_t);
REFL_VECTOR(Moods, Mood);
REFL_MAP(Places, char *, Point);
REFL_MAP(Labels, uint32_t, char *);

static void migrate_note(refl_value *document, unsigned version)
{
    (void)document;
    (void)version;
}
REFL_STRUCT(Note,
    REFL_TYPE(REFL_VERSION(2, migrate_note), REFL_RETIRED("unknown"));
    REFL_PROPERTY(char *, text, REFL_OWNED);
    REFL_PROPERTY(struct Note *, next, REFL_OWNED);
);

typedef struct Checked Checked;
static bool is_even(Checked *checked);
REFL_STRUCT(Checked,
    REFL_TYPE(REFL_ON_LOAD(is_even));
    REFL_PROPERTY(int, number, REFL_REQUIRED);
);
static bool is_even(Checked *checked)
{
    return checked->number % 2 == 0;
}
REFL_VECTOR(Checks, Checked);

REFL_STRUCT(Odd,
    REFL_PROPERTY(int, quoted, REFL_KEY("a\"b"));
);
REFL_STRUCT(Open,
    REFL_PROPERTY(int, known);
    REFL_PROPERTY(refl_value, others, REFL_REST);
);
REFL_STRUCT(Shape,
    REFL_PROPERTY(int, kind);
    union {
        REFL_PROPERTY(double, radius, REFL_WHEN(kind, 0), REFL_KEY("size"));
        REFL_PROPERTY(Point, corner, REFL_WHEN(kind, 1), REFL_KEY("size"));
        REFL_PROPERTY(char *, label, REFL_WHEN(kind, 2), REFL_OWNED);
    };
    REFL_PROPERTY(int, layer);
);
REFL_VECTOR(Shapes, Shape);

REFL_STRUCT(All,
    REFL_PROPERTY(char *, filler, REFL_OWNED);
    REFL_PROPERTY(int8_t, i8);
    REFL_PROPERTY(uint8_t, u8);
    REFL_PROPERTY(int16_t, i16);
    REFL_PROPERTY(uint16_t, u16);
    REFL_PROPERTY(int32_t, i32, REFL_FORMERLY("i31"));
    REFL_PROPERTY(uint32_t, u32);
    REFL_PROPERTY(int64_t, i64);
    REFL_PROPERTY(uint64_t, u64);
    REFL_PROPERTY(double, real);
    REFL_PROPERTY(Point, where);
    REFL_PROPERTY(Point, home, REFL_DEFAULT({7, 8, true}));
    REFL_PROPERTY(int, percent, REFL_RANGE(1, 100));
    REFL_PROPERTY(uint64_t, huge, REFL_RANGE(0.5, 1e19));
    REFL_PROPERTY(float, share, REFL_RANGE(0.1, 0.7), REFL_DEFAULT(0.5f));
    REFL_PROPERTY(Mood, mood);
    REFL_PROPERTY(int8_t, mood_number, REFL_AS(Mood), REFL_AS_NUMBER);
    REFL_PROPERTY(Senses, senses);
    REFL_PROPERTY(char[8], code);
    REFL_PROPERTY(char *, absent, REFL_OWNED);
    REFL_PROPERTY(char *, title, REFL_OWNED, REFL_DEFAULT("none"));
    REFL_PROPERTY(int, rare, REFL_OMIT_DEFAULT);
    REFL_PROPERTY(int, usual, REFL_OMIT_DEFAULT, REFL_DEFAULT(4));
    REFL_PROPERTY(double, maybe, REFL_PRESENT(has_maybe));
    bool has_maybe;
    REFL_PROPERTY(Point, goal, REFL_PRESENT(has_goal));
    bool has_goal;
    REFL_PROPERTY(bool, a_key_of_17_bytes);
    REFL_PROPERTY(bool, a_key_that_is_longer_than_all_that_the_fast_reader_may_look_ahead_without_a_check);
    REFL_PROPERTY(int, accented, REFL_KEY("\xC3\xA9t\xC3\xA9"));
    REFL_PROPERTY(float[2][2], matrix);
    REFL_PROPERTY(int[2], dice, REFL_RANGE(1, 6));
    REFL_PROPERTY(Point[2], line);
    REFL_PROPERTY(uint8_t[2], pair);
    REFL_PROPERTY(Points, path);
    REFL_PROPERTY(Table, table);
    REFL_PROPERTY(Words, words);
    REFL_PROPERTY(Bytes, bytes, REFL_OMIT_DEFAULT);
    REFL_PROPERTY(Moods, moods);
    REFL_PROPERTY(double *, samples, REFL_OWNED, REFL_COUNT(sample_count));
    uint8_t sample_count;
    REFL_PROPERTY(Places, places);
    REFL_PROPERTY(Labels, labels);
    REFL_PROPERTY(Note, note);
    REFL_PROPERTY(Checks, checks);
    REFL_PROPERTY(Odd, odd);
    REFL_PROPERTY(Open, open);
    REFL_PROPERTY(Shapes, shapes);
    REFL_PROPERTY(refl_value, anything);
    REFL_PROPERTY(refl_value, nothing, REFL_REQUIRED);
    REFL_PROPERTY(int *, number, REFL_OWNED);
    REFL_PROPERTY(double, last);
);

static const char sample[] =
    "{'i8':-128,'u8':255,'i16':-300,'u16':65535,'i32':-2147483648,'u32':23,'i64':-4294967297,"
    "'u64':18446744073709551615,'real':-1.2345678901234567e-5,'where':{'x':0.1,'y':-3e20},"
    "'percent':100,'huge':1,'share':0.1,'mood':'calm','mood_number':-2,'senses':['SIGHT','SMELL'],"
    "'code':'seven 7','title':null,'maybe':0,'a_key_of_17_bytes':true,'matrix':[[1,2],[3,4]],"
    "'dice':[1,6],'path':[{'x':1},{'seen':true}],'table':[[],[1,-2],[1,2,3,4,5,6,7,8,9,0,1,2,3,4,5,"
    "6,7]],'words':['','abc','sixteen bytes ..',null,'a \\'quote\\', \\u3042 and a line\\n, at "
    "length'],"
    "'bytes':[1,2],'moods':['sad','\\'odd\\'',3,'MOOD_FAR',0],'samples':[0.5,'Infinity',1e300],"
    "'places':{'a':{'x':2},'b\\t':{}},'labels':{'7':'seven','70000':null},"
    "'note':{'text':'one','next':{'$version':2}},'checks':[{'number':2},{'number':40}],"
    "'open':{'known':1,'other':[true]},'shapes':[{'size':2},{'kind':1,'size':{'x':3}},"
    "{'kind':2,'label':'star','layer':9}],'anything':{'a':[1,'b',null,2.5]},'nothing':null,"
    "'number':5,'last':12345.678}";

/// With `filler`, its files are too long to be copied into padding.
static refl_ref new_sample(size_t filler)
{
    char text[sizeof sample];
    for (size_t i = 0; i < sizeof sample; i++)
        text[i] = (char)(sample[i] == '\'' ? '"' : sample[i]);
    const refl_ref made = refl_new(refl_typeof(All));
    assert_ok(refl_json_read(made, text, sizeof text - 1, NULL));
    char *letters = calloc(filler + 1, 1);
    assert_non_null(letters);
    assert_ok(refl_set(made, "filler", (char *)memset(letters, 'a', filler)));
    free(letters);
    return made;
}

static void write_every_way(refl_ref ref, refl_status expected)
{
    assert_int_equal(write_both_ways(false, ref, (refl_write_options){0}), expected);
    assert_int_equal(write_both_ways(false, ref, (refl_write_options){.indent = 16}), expected);
    assert_int_equal(write_both_ways(true, ref, (refl_write_options){0}), expected);
}

static void writers_agree(void **state)
{
    (void)state;
    // The filler moves each member past the end of the buffer in turn.
    for (size_t filler = 0; filler < 300; filler += 7) {
        const refl_ref made = new_sample(filler);
        All *all = made.ptr;
        all->has_goal = filler % 2;
        all->rare = all->has_goal;
        all->real = filler % 3 ? all->real : (double)NAN;
        write_every_way(made, REFL_OK);
        write_both_ways(filler % 2, made, (refl_write_options){.max_depth = 1 + filler % 5});
        refl_delete(made);
    }
}

static void writers_refuse_alike(void **state)
{
    (void)state;
    for (int fault = 0; fault < 6; fault++) {
        const refl_ref made = new_sample(0);
        All *all = made.ptr;
        all->percent += fault == 0;
        all->dice[1] += fault == 1;
        all->moods.items[1] = fault == 2 ? (Mood)7 : MOOD_LOW;
        all->code[7] = (char)(fault == 3);
        all->words.items[1][1] = fault == 4 ? '\xC3' : 'b';
        all->share = fault == 5 ? NAN : 0.7f;
        write_every_way(made, REFL_ERROR_RANGE);
        refl_delete(made);
    }
}

static void readers_agree_on_mutations(void **state)
{
    (void)state;
    randomness r = {.seed = 1};
    const refl_ref made = new_sample(0);
    assert_in_range(compare_on_mutations(&r, made, scaled(1000)), scaled(100), scaled(800));
    refl_delete(made);
}

static void readers_agree_on_truncations(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < scaled(2); seed++) {
        randomness r = {.seed = seed};
        const size_t filler = seed % 4 < 2 ? REFL_PADDED_INPUT : 0;
        const refl_ref made = new_sample(filler);
        compare_on_truncations(&r, seed % 2, made, filler);
        refl_delete(made);
    }
}

/// Puts each kind of value in the place of each scalar.
static void readers_agree_on_every_value(void **state)
{
    (void)state;
    const refl_ref made = new_sample(0);
    refl_buffer whole = {0};
    assert_ok(refl_json_write(made, &whole, NULL));
    for (const char *at = whole.data; (at = strstr(at + 1, "\":")) && at[2] != '[';) {
        const char *key = at - 1;
        while (*key != '"')
            key--;
        for (size_t i = 0; i < sizeof json_values / sizeof *json_values; i++) {
            refl_buffer text = {0};
            append_text(&text, "{\"nothing\":1,");
            assert_ok(refl_buffer_append(&text, key, (size_t)(at + 2 - key)));
            append_text(&text, json_values[i].text);
            append_text(&text, "}");
            read_both_ways(false, (refl_ref){made.type, NULL}, (refl_string){text.data, text.size},
                           (refl_read_options){.ignore_unknown = true});
            refl_buffer_free(&text);
        }
    }
    refl_buffer_free(&whole);
    refl_delete(made);
}

REFL_STRUCT(Packet,
    REFL_PROPERTY(uint32_t, sequence, REFL_REQUIRED);
    REFL_PROPERTY(char *, method, REFL_OWNED);
    REFL_PROPERTY(char *, token, REFL_OWNED);
    REFL_PROPERTY(Point, where);
    REFL_PROPERTY(int, retries, REFL_OMIT_DEFAULT, REFL_DEFAULT(3));
    REFL_PROPERTY(Mood, mood, REFL_PRESENT(has_mood));
    bool has_mood;
    REFL_PROPERTY(double, weight, REFL_PRESENT(has_weight));
    bool has_weight;
    REFL_PROPERTY(int[2], pair);
    char plain;
);

/// A flat struct in a short input is read without a transaction.
static void short_inputs_agree(void **state)
{
    (void)state;
    static const char text[] = "{\"sequence\":7,\"method\":\"move\",\"where\":{\"x\":1,\"y\":2,"
                               "\"seen\":true},\"weight\":0.5,\"pair\":[1,2]}\n";
    randomness r = {.seed = 3};
    Packet packet = {.plain = 'p'};
    const refl_ref ref = refl_ref_of(Packet, &packet);
    assert_ok(refl_json_read(ref, text, sizeof text - 1, NULL));
    const size_t before = live_blocks();
    assert_ok(refl_set(ref, "token", "old"));
    refl_reader reader;
    refl_quick_state room;
    assert_false(refl_json_quick_message(&reader, &room, ref, text, sizeof text - 3, NULL));
    assert_string_equal(packet.token, "old");
    assert_true(refl_json_quick_message(&reader, &room, ref, text, sizeof text - 1, NULL));
    assert_true(!packet.token && packet.retries == 3 && packet.has_weight && packet.plain == 'p');
    assert_in_range(compare_on_mutations(&r, ref, scaled(1000)), scaled(100), scaled(800));
    compare_on_truncations(&r, false, ref, 0);
    compare_on_truncations(&r, true, ref, 0);
    assert_int_equal(live_blocks(), before);
    refl_fini(ref);
}

REFL_STRUCT(Tally,
    REFL_PROPERTY(int, i32);
    REFL_PROPERTY(double, last);
);
REFL_VECTOR(Tallies, Tally);
REFL_VECTOR(Alls, All);

/// The readers remember keys from one object to the next, whether they read or skip them.
static void repeated_objects_agree(void **state)
{
    (void)state;
    randomness r = {.seed = 4};
    const refl_ref one = new_sample(0);
    const refl_ref all = refl_new(refl_typeof(Alls));
    for (int i = 0; i < 3; i++)
        assert_ok(refl_copy(refl_append(all, ""), one));
    size_t good = compare_on_mutations(&r, all, scaled(60));
    for (size_t round = 0; round < scaled(300); round++) {
        refl_buffer text = random_file(&r, round % 2, all);
        for (size_t changes = round % 3; changes > 0; changes--)
            mutate_bytes(&r, round % 2, &text);
        good += read_both_ways(round % 2, (refl_ref){refl_typeof(Tallies), NULL},
                               (refl_string){text.data, text.size}, random_options(&r)) == REFL_OK;
        refl_buffer_free(&text);
    }
    assert_in_range(good, scaled(40), scaled(300));
    refl_delete(all);
    refl_delete(one);
}

static void keys_that_keep_changing_are_found(void **state)
{
    (void)state;
    static const char *const orders[] = {
        "{\"last\":2,\"a\":0,\"i32\":1},", "{\"a\":0,\"i32\":1,\"last\":2},",
        "{\"i32\":1,\"b\":0,\"last\":2},", "{\"a\":0,\"last\":2,\"i32\":1},"};
    randomness r = {.seed = 5};
    refl_buffer text = {0};
    Tallies tallies = {0};
    append_text(&text, "[");
    for (int i = 0; i < 400; i++)
        append_text(&text, i < 100 ? orders[i % 2 * 2 + 1] : ONE_OF(&r, orders));
    append_text(&text, "]");
    assert_ok(refl_json_read(refl_ref_of(Tallies, &tallies), text.data, text.size,
                             &(refl_read_options){.ignore_unknown = true}));
    assert_int_equal(tallies.count, 400);
    refl_vector_each(tally, &tallies)
        assert_true(tally->i32 == 1 && tally->last == 2);
    refl_fini(refl_ref_of(Tallies, &tallies));
    refl_buffer_free(&text);
}

/// Both allocate the same blocks in the same order, so a failure has the same place.
static void readers_run_out_of_memory_alike(void **state)
{
    (void)state;
    const refl_ref made = new_sample(0);
    refl_buffer text = {0};
    assert_ok(refl_cbor_write(made, &text, NULL));
    refl_status status = REFL_ERROR_MEMORY;
    for (size_t nth = 1; status != REFL_OK; nth++) {
        refl_buffer logs[2] = {{0}};
        for (int quick = 0; quick < 2; quick++) {
            const size_t before = live_blocks();
            const refl_ref copy = refl_new(made.type);
            fail_allocation(nth, true);
            status = refl_cbor_read_as(quick, copy, text.data, text.size, NULL);
            allocations_recover();
            refl_delete(copy);
            assert_int_equal(live_blocks(), before);
            append_outcome(&logs[quick], status);
        }
        assert_same_logs(logs, refl_string_of("the sample"));
    }
    refl_buffer_free(&text);
    refl_delete(made);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writers_agree),
        cmocka_unit_test(writers_refuse_alike),
        cmocka_unit_test(readers_agree_on_mutations),
        cmocka_unit_test(readers_agree_on_truncations),
        cmocka_unit_test(readers_agree_on_every_value),
        cmocka_unit_test(short_inputs_agree),
        cmocka_unit_test(repeated_objects_agree),
        cmocka_unit_test(keys_that_keep_changing_are_found),
        cmocka_unit_test(readers_run_out_of_memory_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
