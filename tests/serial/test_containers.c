// Arrays, vectors, maps and owned children in files.
#include "serial/formats.h"

REFL_ENUM(Team, REFL_CONSTANT(RED, REFL_KEY("red")), REFL_CONSTANT(BLUE, REFL_KEY("blue")));
REFL_STRUCT(Item,
    REFL_PROPERTY(char *, name, REFL_OWNED);
    REFL_PROPERTY(int, weight, REFL_DEFAULT(1));
);
REFL_VECTOR(Items, Item);
REFL_VECTOR(Words, char *);
REFL_VECTOR(Ints, int);
REFL_STRUCT(Ports, REFL_PROPERTY(Ints, all, REFL_RANGE(1, 65535)););
REFL_VECTOR(Tree, struct Tree);
REFL_MAP(Prices, char *, double);
REFL_MAP(ById, int16_t, Item);
REFL_MAP(ByTeam, Team, Words);

REFL_STRUCT(Bag,
    REFL_PROPERTY(Items, items);
    REFL_PROPERTY(Item *, favourite, REFL_OWNED);
    REFL_PROPERTY(int[2][2], grid);
);

static void vectors_and_children(void **state)
{
    (void)state;
    assert_reads(Bag, "{}", "{'items':[],'grid':[[0,0],[0,0]]}");
    assert_reads(Bag, "{'favourite':{},'grid':[[1,2],[3]],'items':[{'name':'rope'},{'weight':5}]}",
                 "{'items':[{'name':'rope','weight':1},{'weight':5}],'favourite':{'weight':1},"
                 "'grid':[[1,2],[3,0]]}");
    assert_reads(Words, "['a',null,'']", "['a',null,'']");
    assert_reads(Tree, "[[],[[[]],[]]]", "[[],[[[]],[]]]");
    assert_refuses(Bag, "{'grid':[[1,2,3]]}", REFL_ERROR_RANGE, "grid[0]: it has room for 2");
    assert_refuses(Bag, "{'items':[{'name':'a'},{'name':5}]}", REFL_ERROR_TYPE,
                   "items[1].name: expected a string, found the number 5");
    assert_refuses(Bag, "{'items':null}", REFL_ERROR_TYPE, "expected an array, found null");
    assert_refuses(Ports, "{'all':[80,0]}", REFL_ERROR_RANGE,
                   "[1]: 0 is outside the range 1 to 65535");
}

static void maps(void **state)
{
    (void)state;
    assert_reads(Prices, "{'b':2.5,'a':1,'':0}", "{'b':2.5,'a':1.0,'':0.0}");
    assert_reads(ById, "{'-7':{},'300':{'name':'x'}}",
                 "{'-7':{'weight':1},'300':{'name':'x','weight':1}}");
    assert_reads(ByTeam, "{'blue':['x'],'0':[]}", "{'blue':['x'],'red':[]}");
    assert_refuses(ById, "{'07':{}}", REFL_ERROR_TYPE, "the key \"07\" is not an integer");
    assert_refuses(ById, "{'40000':{}}", REFL_ERROR_RANGE, "40000 does not fit short");
    assert_refuses(ByTeam, "{'blu':[]}", REFL_ERROR_NOT_FOUND, "did you mean \"blue\"?");
    assert_refuses(ByTeam, "{'red':[],'0':[]}", REFL_ERROR_SYNTAX, "repeated key");
    assert_refuses(Prices, "{'a\\u0000b':1}", REFL_ERROR_RANGE, "the key has a NUL in it");

    ById by_id = {0};
    assert_ok(read_cbor(refl_ref_of(ById, &by_id), "\xA1\x26\xA0"));
    assert_cbor(refl_ref_of(ById, &by_id), "\xA1\x26\xA1\x66weight\x01");
    refl_fini(refl_ref_of(ById, &by_id));
}

REFL_STRUCT(Counted,
    REFL_PROPERTY(uint8_t, count);
    REFL_PROPERTY(Item *, items, REFL_COUNT(count), REFL_OWNED);
    int used;
    REFL_PROPERTY(Item[2], slots, REFL_COUNT(used));
);

static void counted_arrays(void **state)
{
    (void)state;
    assert_reads(Counted, "{'slots':[{'name':'a'}],'items':[{},{}]}",
                 "{'items':[{'weight':1},{'weight':1}],'slots':[{'name':'a','weight':1}]}");
    assert_refuses(Counted, "{'slots':[{},{},{}]}", REFL_ERROR_RANGE, "slots: it has room for 2");
    assert_refuses(Counted, "{'count':9}", REFL_ERROR_NOT_FOUND, "files do not hold this property");

    Counted counted = {0};
    const refl_ref ref = refl_ref_of(Counted, &counted);
    assert_ok(read_json(refl_at(ref, "items"), "[{'name':'a'},{}]"));
    assert_ok(read_json(refl_at(ref, "slots"), "[{'name':'b'}]"));
    assert_ok(read_json(refl_at(ref, "items"), "[{'name':'c'}]"));
    assert_json(ref, "{'items':[{'name':'c','weight':1}],'slots':[{'name':'b','weight':1}]}");
    refl_fini(ref);

    refl_buffer text = {0};
    repeat(&text, "{'items':[{}", 1);
    repeat(&text, ",{}", 255);
    repeat(&text, "]}", 1);
    assert_refuses(Counted, text.data, REFL_ERROR_RANGE, "items: its count cannot hold 256");
    refl_buffer_free(&text);
}

REFL_STRUCT(Parallel,
    size_t count;
    REFL_PROPERTY(int *, ids, REFL_COUNT(count), REFL_OWNED);
    REFL_PROPERTY(Item *, items, REFL_COUNT(count), REFL_OWNED);
    REFL_PROPERTY(float[3], weights, REFL_COUNT(count));
);

static void shared_counts(void **state)
{
    (void)state;
    assert_reads(Parallel, "{'ids':[4,5]}",
                 "{'ids':[4,5],'items':[{'weight':1},{'weight':1}],'weights':[0.0,0.0]}");
    assert_reads(Parallel, "{'items':[],'weights':[2]}", "{'ids':[0],'items':[],'weights':[2.0]}");
    assert_refuses(Parallel, "{'items':[{'name':'a'}],'ids':[1,2]}", REFL_ERROR_RANGE,
                   "ids: it has 2 elements, but shares its count with an array of 1");
    assert_refuses(Parallel, "{'weights':[],'ids':[1]}", REFL_ERROR_RANGE,
                   "weights: it has 0 elements");
    assert_refuses(Parallel, "{'ids':[1,2,3,4]}", REFL_ERROR_RANGE, "weights: it has room for 3");

    const refl_read_options merge = {.merge = true};
    const refl_ref ref = refl_new(refl_typeof(Parallel));
    assert_ok(read_json(ref, "{'ids':[4],'items':[{'name':'a'}],'weights':[2]}"));
    assert_ok(read_with(ref, "{'ids':[5]}", merge));
    assert_fails(read_with(ref, "{'ids':[5,6]}", merge), REFL_ERROR_RANGE,
                 "items: it has 1 element");
    assert_fails(read_json(refl_at(ref, "ids"), "[5,6]"), REFL_ERROR_STATE, "shares its count");
    assert_json(ref, "{'ids':[5],'items':[{'name':'a','weight':1}],'weights':[2.0]}");
    refl_delete(ref);
}

REFL_STRUCT(Cached,
    int count;
    REFL_PROPERTY(int *, ids, REFL_COUNT(count), REFL_OWNED);
    REFL_PROPERTY(int *, cache, REFL_COUNT(count), REFL_OWNED, REFL_TRANSIENT);
);
REFL_STRUCT(Served,
    REFL_PROPERTY(int, count, REFL_TRANSIENT);
    REFL_PROPERTY(int *, ids, REFL_COUNT(count), REFL_OWNED);
    REFL_PROPERTY(bool, has_top, REFL_TRANSIENT);
    REFL_PROPERTY(int, top, REFL_PRESENT(has_top));
    REFL_PROPERTY(int, cached, REFL_TRANSIENT);
    REFL_PROPERTY(int *, cache, REFL_COUNT(cached), REFL_OWNED, REFL_TRANSIENT);
    REFL_PROPERTY(bool, has_sum, REFL_TRANSIENT);
    REFL_PROPERTY(int, sum, REFL_PRESENT(has_sum), REFL_TRANSIENT);
);
REFL_STRUCT(Server, REFL_PROPERTY(Served *, served, REFL_OWNED););

static void counts_and_flags_go_with_what_they_serve(void **state)
{
    (void)state;
    assert_refuses(Cached, "{'ids':[1]}", REFL_ERROR_DECLARATION,
                   "ids: it shares its count with cache, which is transient");
    Server server = {0};
    const refl_ref ref = refl_ref_of(Server, &server);
    assert_ok(read_json(ref, "{'served':{'ids':[1,2,3]}}"));
    assert_ok(refl_append_value(ref, "served.cache", 8));
    assert_ok(refl_set(ref, "served.sum", 6));
    assert_ok(read_with(ref, "{'served':{'ids':[4],'top':4}}", (refl_read_options){.merge = true}));
    assert_json(ref, "{'served':{'ids':[4],'top':4}}");
    assert_true(server.served->cached == 1 && server.served->cache[0] == 8);
    assert_true(server.served->has_sum && server.served->sum == 6);
    refl_fini(ref);
}

REFL_VECTOR(Bytes, uint8_t);
REFL_VECTOR(Shorts, uint16_t);
REFL_STRUCT(Digest, REFL_PROPERTY(uint8_t[3], d););

static void byte_strings(void **state)
{
    (void)state;
    Digest digest = {{1, 2, 255}};
    assert_saved_as(refl_ref_of(Digest, &digest), "{'d':[1,2,255]}");
    assert_cbor(refl_ref_of(Digest, &digest), "\xA1\x61\x64\x43\x01\x02\xFF");
    assert_ok(read_cbor(refl_ref_of(Digest, &digest), "\xA1\x61\x64\x41\x09"));
    assert_json(refl_ref_of(Digest, &digest), "{'d':[9,0,0]}");
    assert_fails(read_cbor(refl_ref_of(Digest, &digest), "\xA1\x61\x64\x44\x01\x02\x03\x04"),
                 REFL_ERROR_RANGE, "it has room for 3");
    assert_reads(Bytes, "[]", "[]");
    assert_reads(Bytes, "[0,200]", "[0,200]");

    Shorts widened = {0};
    assert_ok(read_cbor(refl_ref_of(Shorts, &widened), "\x5F\x41\x01\x41\xFF\xFF"));
    assert_json(refl_ref_of(Shorts, &widened), "[1,255]");
    refl_fini(refl_ref_of(Shorts, &widened));
}

REFL_STRUCT(Borrower,
    REFL_PROPERTY(const char *, label, REFL_DEFAULT("none"));
    int count;
    REFL_PROPERTY(const int *, values, REFL_COUNT(count));
);

static void borrowed_members(void **state)
{
    (void)state;
    const Borrower borrower = {"text", 2, (const int[]){3, 4}};
    assert_json(refl_ref_of(Borrower, &borrower), "{'label':'text','values':[3,4]}");
    assert_reads(Borrower, "{'label':'none','values':[]}", "{'label':'none','values':[]}");
    assert_reads(Borrower, "{'label':null}", "{'label':null,'values':[]}");
    assert_refuses(Borrower, "{'label':'text'}", REFL_ERROR_OWNERSHIP, "add REFL_OWNED");
    assert_refuses(Borrower, "{'values':[1]}", REFL_ERROR_OWNERSHIP, "add REFL_OWNED");
}

REFL_STRUCT(Page, REFL_PROPERTY(Bag, bag); REFL_PROPERTY(Ints, many); REFL_PROPERTY(Prices, none););

static void indentation(void **state)
{
    (void)state;
    Page page = {0};
    const refl_ref ref = refl_ref_of(Page, &page);
    refl_buffer out = {0};
    assert_ok(refl_resize(ref, "many", 17));
    assert_ok(refl_json_write(ref, &out, &(refl_write_options){.indent = 1}));
    assert_string_equal(out.data,
                        json("{\n 'bag': {\n  'items': [],\n"
                             "  'grid': [\n   [0, 0],\n   [0, 0]\n  ]\n },\n 'many': [\n"
                             "  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,\n  0\n ],\n"
                             " 'none': {}\n}"));
    const size_t first = out.size;
    assert_ok(refl_json_write(refl_ref_of(Bag, &page.bag), &out,
                              &(refl_write_options){.indent = 4, .compact = true}));
    assert_string_equal(out.data + first, json("{'items':[],'grid':[[0,0],[0,0]]}"));
    refl_buffer_free(&out);
    refl_fini(ref);
}

REFL_STRUCT(Line, REFL_TYPE(REFL_ALIGNED(64)); REFL_PROPERTY(int, n););
REFL_VECTOR(Lines, Line);
REFL_STRUCT(Packet, int count; REFL_PROPERTY(short[], data, REFL_COUNT(count)););

static void unusual_layouts(void **state)
{
    (void)state;
    Lines lines = {0};
    assert_ok(read_json(refl_ref_of(Lines, &lines), "[{'n':1},{'n':2}]"));
    assert_true((uintptr_t)lines.items % 64 == 0 && lines.items[1].n == 2);
    refl_fini(refl_ref_of(Lines, &lines));

    Packet *packet = calloc(1, sizeof *packet + sizeof(short[2]));
    assert_non_null(packet);
    packet->count = packet->data[1] = 2;
    assert_fails(read_json(refl_ref_of(Packet, packet), "{'data':[1,2,3]}"), REFL_ERROR_OWNERSHIP,
                 "flexible array");
    assert_json(refl_ref_of(Packet, packet), "{'data':[0,2]}");
    free(packet);
}

enum {
    PLACES = 3
};

/// Serves as a sequence and as a map. Its values move as it grows.
typedef struct Shelf {
    struct place {
        int key;
        Item item;
    } * places;
    size_t count;
} Shelf;

static size_t shelf_length(const refl_type *type, const void *shelf)
{
    (void)type;
    return ((const Shelf *)shelf)->count;
}

static void shelf_release(const refl_type *type, void *shelf)
{
    (void)type;
    refl_free(((Shelf *)shelf)->places);
}

static void *shelf_at(const refl_type *type, const void *shelf, size_t index)
{
    (void)type;
    return &((const Shelf *)shelf)->places[index].item;
}

static refl_status shelf_resize(const refl_type *type, void *container, size_t length)
{
    Shelf *shelf = container;
    if (length > PLACES)
        return refl_fail(REFL_ERROR_LIMIT, "the shelf is full");
    struct place *places = refl_allocate(sizeof(struct place[PLACES]), _Alignof(struct place));
    assert_non_null(places);
    for (size_t i = 0; i < shelf->count; i++)
        places[i] = shelf->places[i];
    shelf_release(type, shelf);
    *shelf = (Shelf){places, length};
    return REFL_OK;
}

static void *shelf_find(const refl_type *type, const void *container, const void *key, size_t size)
{
    const Shelf *shelf = container;
    for (size_t i = 0; i < shelf->count; i++)
        if (memcmp(&shelf->places[i].key, key, size) == 0)
            return shelf_at(type, shelf, i);
    return NULL;
}

static void *shelf_insert(const refl_type *type, void *container, const void *key, size_t size)
{
    Shelf *shelf = container;
    if (shelf_resize(type, shelf, shelf->count + 1) != REFL_OK)
        return NULL;
    memcpy(&shelf->places[shelf->count - 1].key, key, size);
    return shelf_at(type, shelf, shelf->count - 1);
}

static void shelf_erase(const refl_type *type, void *container, const void *key, size_t size)
{
    (void)type, (void)container, (void)key, (void)size;
    fail_msg("a read has no need to erase");
}

static bool shelf_next(const refl_type *type, const void *container, refl_map_item *item)
{
    const Shelf *shelf = container;
    if (item->index >= shelf->count)
        return false;
    item->key = &shelf->places[item->index].key;
    item->key_size = sizeof(int);
    item->value = shelf_at(type, shelf, item->index);
    return true;
}

static const refl_container_ops row_ops = {"Item", .length = shelf_length, .release = shelf_release,
                                           .at = shelf_at, .resize = shelf_resize};
static const refl_container_ops index_ops = {"Item",
                                             "int",
                                             shelf_length,
                                             shelf_release,
                                             .find = shelf_find,
                                             .insert = shelf_insert,
                                             .erase = shelf_erase,
                                             .next = shelf_next};

REFL_STRUCT(Store,
    REFL_PROPERTY(Shelf, row, REFL_CONTAINER(&row_ops));
    REFL_PROPERTY(Shelf, index, REFL_CONTAINER(&index_ops));
    REFL_PROPERTY(Item *[2], best);
);

static void the_users_own_containers(void **state)
{
    (void)state;
    const char *full = "{'row':[{'weight':1},{'name':'a','weight':2}],'index':{'7':{'name':'b',"
                       "'weight':3},'-1':{'weight':4}},'best':['/row/1','/index/7']}";
    assert_reads(Store, full, full);
    assert_refuses(Store, "{'row':[{},{},{},{}]}", REFL_ERROR_LIMIT, "row: the shelf is full");
    assert_refuses(Store, "{'index':{'1':{'name':'a'},'2':{},'3':{},'4':{}}}", REFL_ERROR_LIMIT,
                   "index[\"4\"]: the shelf is full");

    Store store = {0};
    const refl_ref ref = refl_ref_of(Store, &store);
    assert_ok(read_json(ref, full));
    assert_ok(
        read_with(ref, "{'index':{'0':{},'7':{'weight':5}}}", (refl_read_options){.merge = true}));
    assert_true(store.index.count == 3 && store.best[1] == &store.index.places[0].item);
    assert_json(refl_ref_of(Item, store.best[1]), "{'name':'b','weight':5}");
    refl_fini(ref);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vectors_and_children),
        cmocka_unit_test(maps),
        cmocka_unit_test(counted_arrays),
        cmocka_unit_test(shared_counts),
        cmocka_unit_test(byte_strings),
        cmocka_unit_test(borrowed_members),
        cmocka_unit_test(counts_and_flags_go_with_what_they_serve),
        cmocka_unit_test(indentation),
        cmocka_unit_test(unusual_layouts),
        cmocka_unit_test(the_users_own_containers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
