// Limits on depth and size, and what a read costs in memory.
#include "serial/formats.h"

#include <stdio.h>

/// Counts bytes, and has a `reallocate` as the default allocator does.
static struct {
    size_t live, peak, total;
} heap;

typedef union header {
    size_t size;
    max_align_t aligned;
} header;

static void *reallocate(void *user, void *block, size_t old_size, size_t size, size_t align)
{
    (void)user, (void)old_size;
    assert_true(align <= _Alignof(header));
    header *start = block ? (header *)block - 1 : NULL;
    heap.live += size - (start ? start->size : 0);
    heap.peak = heap.live > heap.peak ? heap.live : heap.peak;
    heap.total += size;
    start = realloc(start, sizeof *start + size);
    assert_non_null(start);
    start->size = size;
    return start + 1;
}

static void *allocate(void *user, size_t size, size_t align)
{
    return reallocate(user, NULL, 0, size, align);
}

static void release(void *user, void *block)
{
    (void)user;
    heap.live -= ((header *)block - 1)->size;
    free((header *)block - 1);
}

REFL_VECTOR(Tree, struct Tree);
REFL_STRUCT(Node, REFL_PROPERTY(struct Node *, head); REFL_PROPERTY(struct Node *, next, REFL_OWNED););

static refl_buffer nested(const char *open, const char *middle, const char *close, size_t depth)
{
    refl_buffer text = {0};
    repeat(&text, open, depth);
    repeat(&text, middle, 1);
    repeat(&text, close, depth);
    return text;
}

static refl_status read_new(const refl_type *type, refl_format format, refl_buffer input,
                            refl_read_options options)
{
    const refl_ref made = refl_new(type);
    const refl_status status = read_exactly(made, format, input.data, input.size, &options);
    refl_delete(made);
    refl_buffer_free(&input);
    return status;
}

/// The input has `depth` levels in all.
static refl_status read_deep(size_t which, size_t depth, size_t max_depth)
{
    const refl_read_options options = {.max_depth = max_depth, .ignore_unknown = true};
    const refl_type *const types[] = {refl_typeof(Tree), refl_typeof(refl_value), refl_typeof(Node),
                                      refl_typeof(Node)};
    static const char *const parts[][3] = {{"[", "[]", "]"},
                                           {"{'a':", "[]", "}"},
                                           {"{'next':", "{}", "}"},
                                           {"{'skip':", "[]", "}"},
                                           {"\x81", "\x80", ""},
                                           {"\xBF\x61z", "\xA0", "\xFF"},
                                           {"\xA1\x64next", "\xA0", ""},
                                           {"\xA1\x61z", "\x80", ""}};
    return read_new(types[which % 4], which < 4 ? REFL_FORMAT_JSON : REFL_FORMAT_CBOR,
                    nested(parts[which][0], parts[which][1], parts[which][2], depth - 1), options);
}

static void depth_is_limited_exactly(void **state)
{
    (void)state;
    for (size_t which = 0; which < 8; which++) {
        assert_ok(read_deep(which, REFL_DEFAULT_MAX_DEPTH, 0));
        assert_fails(read_deep(which, REFL_DEFAULT_MAX_DEPTH + 1, 0), REFL_ERROR_LIMIT,
                     "nested more than 100 deep; raise max_depth");
        assert_fails(read_deep(which, 100000, 0), REFL_ERROR_LIMIT, "100 deep");
        assert_ok(read_deep(which, 600, 600));
        assert_fails(read_deep(which, 4, 3), REFL_ERROR_LIMIT, "more than 3 deep");
    }
}

static void what_is_written_can_be_read_at_the_same_depth(void **state)
{
    (void)state;
    static Node nodes[REFL_DEFAULT_MAX_DEPTH + 1];
    for (size_t i = 0; i < REFL_DEFAULT_MAX_DEPTH; i++)
        nodes[i].next = &nodes[i + 1];
    nodes[REFL_DEFAULT_MAX_DEPTH].head = &nodes[1];
    const refl_ref copy = refl_new(refl_typeof(Node));
    refl_buffer out = {0};
    for (route way = BY_JSON; way < ROUTE_COUNT; way++)
        assert_ok(send(way, refl_ref_of(Node, &nodes[1]), copy, (refl_read_options){0}));
    assert_unwritable(refl_ref_of(Node, nodes), REFL_ERROR_LIMIT, "100 deep");
    assert_ok(
        refl_json_write(refl_ref_of(Node, nodes), &out, &(refl_write_options){.max_depth = 101}));
    refl_buffer_free(&out);
    refl_delete(copy);
}

static void a_million_nodes_and_a_ring_are_refused(void **state)
{
    (void)state;
    enum {
        COUNT = 1000000
    };
    Node *nodes = calloc(COUNT, sizeof *nodes);
    assert_non_null(nodes);
    for (size_t i = 1; i < COUNT; i++)
        nodes[i - 1].next = &nodes[i];
    assert_unwritable(refl_ref_of(Node, nodes), REFL_ERROR_LIMIT, "next.next: it is nested");
    nodes[0].head = &nodes[COUNT - 1];
    assert_unwritable(refl_ref_of(Node, nodes), REFL_ERROR_LIMIT, "it is nested");
    nodes[0] = (Node){.next = nodes};
    assert_unwritable(refl_ref_of(Node, nodes), REFL_ERROR_LIMIT, "it is nested");
    free(nodes);
}

static void size_is_refused_before_anything_is_allocated(void **state)
{
    (void)state;
    Tree tree = {0};
    const refl_ref ref = refl_ref_of(Tree, &tree);
    assert_ok(read_with(ref, "[ ]", (refl_read_options){.max_size = 3}));
    const size_t before = heap.total;
    assert_fails(read_with(ref, "[[]]", (refl_read_options){.max_size = 3}), REFL_ERROR_LIMIT,
                 "the input has 4 bytes, and max_size is 3");
    assert_fails(refl_cbor_read(ref, "", (size_t)REFL_DEFAULT_MAX_SIZE + 1, NULL), REFL_ERROR_LIMIT,
                 "max_size is 1073741824");
    assert_fails(read_cbor(ref, "\x9B\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x80"), REFL_ERROR_SYNTAX,
                 "the length is 18446744073709551615, but only 1 bytes are left");
    assert_fails(read_cbor(ref, "\x5A\x7F\xFF\xFF\xFF"), REFL_ERROR_SYNTAX, "the length is");
    assert_fails(read_cbor(ref, "\xBB\x80\0\0\0\0\0\0\0"), REFL_ERROR_SYNTAX, "the length is");
    assert_int_equal(heap.total, before);
}

static void nested_cbor_lengths_cannot_claim_the_same_bytes(void **state)
{
    (void)state;
    const refl_buffer input = nested("\x99\x7F\x7F", "", "", 12000);
    const size_t before = heap.total;
    assert_fails(read_new(refl_typeof(Tree), REFL_FORMAT_CBOR, input, (refl_read_options){0}),
                 REFL_ERROR_LIMIT, "100 deep");
    assert_true(heap.total - before < 2 * input.size * sizeof(Tree));
}

struct Checked;
static bool is_even(const struct Checked *checked);
REFL_STRUCT(Checked, REFL_TYPE(REFL_ON_LOAD(is_even)); REFL_PROPERTY(int, n););

static bool is_even(const Checked *checked)
{
    return checked->n % 2 == 0;
}

REFL_STRUCT(Record,
    REFL_PROPERTY(double[16], numbers);
    REFL_PROPERTY(char *, text, REFL_OWNED);
    REFL_PROPERTY(bool, nests);
    REFL_PROPERTY(struct Record *, inner, REFL_OWNED, REFL_WHEN(nests, true));
);
REFL_VECTOR(Doubles, double);
REFL_VECTOR(Bytes, uint8_t);
REFL_VECTOR(Texts, char *);
REFL_VECTOR(Records, Record);
REFL_VECTOR(AllChecked, Checked);
REFL_MAP(Index, char *, int);

struct Dial;
static int64_t get_turn(const struct Dial *dial);
static void set_turn(struct Dial *dial, int64_t turn);
static bool is_turned(const struct Dial *dial);
REFL_STRUCT(Dial,
    REFL_TYPE(REFL_ON_LOAD(is_turned));
    REFL_ACCESSOR(int64_t, turn, get_turn, set_turn, REFL_DEFAULT(2));
    int64_t twice;
    char label[16];
);
REFL_VECTOR(Dials, Dial);
REFL_VECTOR(Nodes, Node);
REFL_STRUCT(Web, REFL_PROPERTY(struct Web *[1], first););
REFL_VECTOR(Webs, Web);

static int64_t get_turn(const Dial *dial)
{
    return dial->twice / 2;
}

static void set_turn(Dial *dial, int64_t turn)
{
    dial->twice = 2 * turn;
}

static bool is_turned(const Dial *dial)
{
    return dial->twice > 0;
}

/// Beside the input, a read may hold twice its result and a little that does not grow.
static void assert_frugal(const refl_type *type, refl_buffer input)
{
    enum {
        FIXED = 4096
    };
    for (int is_cbor = 0; is_cbor < 2; is_cbor++) {
        const refl_ref made = refl_new(type);
        const size_t before = heap.peak = heap.live;
        heap.total = 0;
        assert_ok(is_cbor ? refl_cbor_read(made, input.data, input.size, NULL)
                          : refl_json_read(made, input.data, input.size, NULL));
        const size_t result = heap.live - before;
        assert_in_range(heap.peak - before, result, 2 * result + FIXED);
        assert_in_range(heap.total, result, 8 * result + 2 * (size_t)FIXED);
        input.size = 0;
        assert_ok(refl_cbor_write(made, &input, NULL));
        refl_delete(made);
    }
    refl_buffer_free(&input);
}

static refl_buffer list_of(const char *item, size_t count)
{
    refl_buffer text = {0};
    repeat(&text, "[", 1);
    repeat(&text, item, count);
    repeat(&text, "]", 1);
    return text;
}

static void peak_memory_is_the_input_and_twice_the_result(void **state)
{
    (void)state;
    for (size_t count = 1000; count < 10000; count += count * 2 / 3) {
        assert_frugal(refl_typeof(Doubles), list_of("0,0,0,0,", count));
        assert_frugal(refl_typeof(Bytes), list_of("255,255,255,255,", count));
        assert_frugal(refl_typeof(Texts), list_of("'a\\n',", count));
        assert_frugal(refl_typeof(Records), list_of("{},", count));
        assert_frugal(refl_typeof(Records), list_of("{'inner':{},'nests':true},", count / 4));
        assert_frugal(refl_typeof(AllChecked), list_of("{'n':2},", count));
        assert_frugal(refl_typeof(Nodes), list_of("{'head':'/999'},", count));
        assert_frugal(refl_typeof(Webs), list_of("{'first':['/999']},", count));
        assert_frugal(refl_typeof(Dials), list_of("{'turn':5},{},", count));
        assert_frugal(refl_typeof(refl_value), list_of("[1],{'a':''},", count / 4));
    }
    for (size_t count = 20000; count < 200000; count *= 2) {
        refl_buffer text = {0};
        repeat(&text, "['", 1);
        repeat(&text, "abcdefg\\n", count / 8);
        repeat(&text, "']", 1);
        assert_frugal(refl_typeof(Texts), text);
    }
}

static void a_map_with_many_keys(void **state)
{
    (void)state;
    refl_buffer text = {0};
    repeat(&text, "{", 1);
    for (int i = 0; i < 20000; i++) {
        char entry[32];
        snprintf(entry, sizeof entry, "'key%d':%d,", i, i);
        repeat(&text, entry, 1);
    }
    repeat(&text, "}", 1);
    assert_frugal(refl_typeof(Index), text);
}

int main(void)
{
    assert_ok(refl_set_allocator(&(refl_allocator){allocate, release, reallocate, NULL}));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depth_is_limited_exactly),
        cmocka_unit_test(what_is_written_can_be_read_at_the_same_depth),
        cmocka_unit_test(a_million_nodes_and_a_ring_are_refused),
        cmocka_unit_test(size_is_refused_before_anything_is_allocated),
        cmocka_unit_test(nested_cbor_lengths_cannot_claim_the_same_bytes),
        cmocka_unit_test(peak_memory_is_the_input_and_twice_the_result),
        cmocka_unit_test(a_map_with_many_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
