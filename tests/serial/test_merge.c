// With `merge`, missing keys keep their values, objects merge and arrays are replaced whole.
#include "serial/drawing.h"

static const refl_read_options merge = {.merge = true};

#define assert_merges(T, before, change, after) \
    check_merges(refl_typeof(T), before, change, after, __LINE__)
static void check_merges(const refl_type *type, const char *before, const char *change,
                         const char *after, int line)
{
    for (route way = BY_JSON; way < ROUTE_COUNT; way++) {
        const refl_ref made = refl_new(type);
        check_status(read_json(made, before), REFL_OK, NULL, __FILE__, line);
        check_status(read_by(way, made, change, merge), REFL_OK, NULL, __FILE__, line);
        check_json(made, after, __FILE__, line);
        refl_delete(made);
    }
}

#define RED "{'ink':'red','width':2}"
#define WIDE_RED "{'ink':'red','width':9}"
#define WIDE_BLACK "{'ink':'black','width':9}"

static void objects_merge(void **state)
{
    (void)state;
    assert_merges(Pen, RED, "{'width':9}", WIDE_RED);
    assert_merges(Pen, RED, "{'ink':null}", "{'ink':null,'width':2}");
    assert_merges(Drawing, "{'spare':" RED "}", "{'spare':{'width':9}}", "{'spare':" WIDE_RED "}");
    assert_merges(Drawing, "{}", "{'spare':{'width':9}}", "{'spare':" WIDE_BLACK "}");
    assert_merges(Drawing, "{'spare':" RED "}", "{'spare':null}", "{}");
    assert_merges(PensByName, "{'a':" RED ",'b':" RED "}", "{'c':{},'a':{'width':9}}",
                  "{'a':" WIDE_RED ",'b':" RED ",'c':" BLACK "}");
    assert_merges(refl_value, "{'a':{'x':1,'y':[1,2]},'b':2}", "{'c':3,'a':{'y':[3],'z':null}}",
                  "{'a':{'x':1,'y':[3],'z':null},'b':2,'c':3}");
    assert_merges(refl_value, "[1]", "{'a':1}", "{'a':1}");
    assert_merges(refl_value, "{'$type':'Pen','$value':" RED "}",
                  "{'$type':'Pen','$value':{'width':9}}", "{'$type':'Pen','$value':" WIDE_RED "}");
    assert_fails(read_with(refl_ref_of(PensByName, &(PensByName){0}), "{'a':{},'a':{}}", merge),
                 REFL_ERROR_SYNTAX, "[\"a\"]: repeated key");
}

REFL_STRUCT(Login,
    REFL_PROPERTY(int, id, REFL_REQUIRED);
    REFL_PROPERTY(int[3], row, REFL_DEFAULT({1, 2, 3}));
);
REFL_VECTOR(Logins, Login);

static void arrays_are_replaced(void **state)
{
    (void)state;
    assert_merges(Pens, "[" RED "," RED "]", "[{'width':9}]", "[" WIDE_BLACK "]");
    assert_merges(Drawing, "{'pair':[" RED "," RED "]}", "{'pair':[{'width':9}]}",
                  "{'pair':[" WIDE_BLACK "," BLACK "]}");
    assert_merges(Login, "{'id':4,'row':[7,8,9]}", "{'row':[0]}", "{'id':4,'row':[0,2,3]}");
    assert_merges(Login, "{'id':4,'row':[7,8,9]}", "{}", "{'id':4,'row':[7,8,9]}");
    assert_fails(read_with(refl_ref_of(Logins, &(Logins){0}), "[{}]", merge), REFL_ERROR_NOT_FOUND,
                 "[0].id: the key is required");
}

static void unions_merge_while_their_member_stays(void **state)
{
    (void)state;
    assert_merges(Slot, "{'kind':'PEN','pen':" RED "}", "{'pen':{'width':9}}",
                  "{'kind':'PEN','pen':" WIDE_RED "}");
    assert_merges(Slot, "{'value':'x'}", "{'kind':'SHOUT'}", "{'kind':'SHOUT','value':'x'}");
    assert_merges(Slot, "{'value':'x'}", "{'kind':'NUMBER'}", "{'kind':'NUMBER','value':7}");
    assert_merges(Slot, "{'kind':'NUMBER'}", "{'kind':'PEN','pen':{'width':9}}",
                  "{'kind':'PEN','pen':" WIDE_BLACK "}");
    assert_merges(Slot, "{'kind':'ROW','value':[{}]}", "{}",
                  "{'kind':'ROW','value':[{'kind':'WORD','value':'hello'}]}");
}

REFL_STRUCT(Frame, REFL_PROPERTY(Shape *, shape, REFL_OWNED););

static void a_child_keeps_its_type_unless_one_is_named(void **state)
{
    (void)state;
    const char *circle = "{'shape':{'$type':'circle','label':'sun'}}";
    assert_merges(Frame, circle, "{'shape':{'radius':3}}",
                  "{'shape':{'$type':'circle','radius':3.0,'label':'sun'}}");
    assert_merges(Frame, circle, "{'shape':{'$type':'Shape'}}", "{'shape':{}}");
}

static void transient_members_stay(void **state)
{
    (void)state;
    static const char *const caches[] = {"spare.cache", "named[\"a\"].cache", "pens[0].cache",
                                         "slot.pen.cache", "pair[1].cache"};
    static const char *const changes[] = {"{}", "{'spare':{},'named':{'a':{}},'slot':{'pen':{}}}"};
    const refl_ref ref = refl_new(refl_typeof(Drawing));
    assert_ok(read_json(ref, "{'spare':{},'named':{'a':{}},'pens':[{}],'slot':{'kind':'PEN'}}"));
    for (size_t i = 0; i < 2 * sizeof caches / sizeof *caches; i++) {
        const char *cache = NULL;
        const char *path = caches[i / 2];
        assert_ok(refl_set(ref, path, path));
        assert_ok(read_with(ref, changes[i % 2], merge));
        assert_ok(refl_get(ref, path, &cache));
        assert_string_equal(cache, path);
    }
    refl_delete(ref);
}

REFL_STRUCT(Job,
    REFL_PROPERTY(int, id);
    REFL_BITS(unsigned, tries, 3, REFL_TRANSIENT);
    REFL_PROPERTY(Kind, kind, REFL_TRANSIENT, REFL_DEFAULT(WORD));
    union {
        REFL_PROPERTY(char *, word, REFL_WHEN(kind, WORD), REFL_TRANSIENT, REFL_OWNED,
                      REFL_DEFAULT("idle"));
        REFL_PROPERTY(Pen, pen, REFL_WHEN(kind, PEN), REFL_TRANSIENT);
        REFL_BITS(unsigned, number, 5, REFL_WHEN(kind, NUMBER), REFL_TRANSIENT);
    };
);
REFL_MAP(Jobs, int, Job);

static void a_transient_union_stays(void **state)
{
    (void)state;
    Jobs jobs = {0};
    const refl_ref ref = refl_ref_of(Jobs, &jobs);
    const char *all = "{'1':{},'2':{},'3':{}}";
    assert_ok(read_json(ref, all));
    assert_ok(refl_set(ref, "[1].word", "busy"));
    assert_ok(refl_set(ref, "[2].kind", PEN));
    assert_ok(refl_set(ref, "[2].pen.ink", "red"));
    assert_ok(refl_set(ref, "[3].kind", NUMBER));
    assert_ok(refl_set(ref, "[3].number", 9));
    assert_ok(refl_set(ref, "[3].tries", 2));
    const refl_ref before = refl_clone(ref);
    assert_ok(read_with(ref, all, merge));
    assert_true(refl_equal(ref, before));
    assert_string_equal(refl_map_find(Jobs, &jobs, 2)->pen.ink, "red");
    assert_int_equal(refl_map_find(Jobs, &jobs, 3)->number, 9);
    refl_delete(before);
    refl_fini(ref);
}

struct Connection;
static void copy_socket(struct Connection *to, const struct Connection *from);
REFL_STRUCT(Connection, REFL_TYPE(REFL_ON_COPY(copy_socket)); REFL_PROPERTY(int, port); int socket;);

static void copy_socket(Connection *to, const Connection *from)
{
    to->socket = from->socket;
}

REFL_VECTOR(Connections, Connection);
REFL_STRUCT(Server,
    REFL_PROPERTY(int, id);
    REFL_PROPERTY(Connection *, main, REFL_OWNED);
    REFL_PROPERTY(Connections, others);
);

static void a_copy_hook_carries_plain_members_on_the_heap(void **state)
{
    (void)state;
    Server server = {0};
    const refl_ref ref = refl_ref_of(Server, &server);
    assert_ok(read_json(ref, "{'main':{'port':1},'others':[{'port':2}]}"));
    server.main->socket = 5;
    server.others.items[0].socket = 6;
    assert_ok(read_with(ref, "{'id':1}", merge));
    assert_int_equal(server.main->socket, 5);
    assert_int_equal(server.others.items[0].socket, 6);
    assert_ok(read_with(ref, "{'main':{'port':3},'others':[{}]}", merge));
    assert_true(server.main->port == 3 && server.main->socket == 5);
    assert_int_equal(server.others.items[0].socket, 0);
    refl_fini(ref);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(objects_merge),
        cmocka_unit_test(arrays_are_replaced),
        cmocka_unit_test(unions_merge_while_their_member_stays),
        cmocka_unit_test(a_child_keeps_its_type_unless_one_is_named),
        cmocka_unit_test(transient_members_stay),
        cmocka_unit_test(a_transient_union_stays),
        cmocka_unit_test(a_copy_hook_carries_plain_members_on_the_heap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
