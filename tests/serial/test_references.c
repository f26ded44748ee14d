// References in files, and what a read or a merge does to those that stay.
#include "serial/drawing.h"

static void references_lead_into_the_new_value(void **state)
{
    (void)state;
    assert_reads(Drawing, FULL_DRAWING, FULL_DRAWING);
    for (route way = BY_JSON; way < ROUTE_COUNT; way++) {
        Drawing d = {0};
        assert_ok(read_by(way, refl_ref_of(Drawing, &d), FULL_DRAWING, (refl_read_options){0}));
        assert_ptr_equal(d.chosen, refl_map_find(PensByName, &d.named, "a/b"));
        assert_ptr_equal(d.number, &d.pens.items[1].width);
        assert_ptr_equal(d.top, d.shapes.items[0]);
        assert_ptr_equal(d.top->pen, refl_map_find(PensByKind, &d.kinds, ROW));
        assert_ptr_equal(d.self, &d);
        refl_fini(refl_ref_of(Drawing, &d));
    }
}

static void every_kind_of_target(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "{'chosen':'/pair/1'}",
        "{'chosen':'/spare','number':'/spare/width','spare':" BLACK "}",
        "{'chosen':'/named/~0','number':'/named//width','named':{'~':" BLACK ",'':" BLACK "}}",
        "{'chosen':'/slot/value/0/pen','slot':{'kind':'ROW','value':[{'kind':'PEN','pen':" BLACK
        "}]}}",
        "{'number':'/slot/value','slot':{'kind':'NUMBER','value':1}}",
        "{'chosen':'/any/k/0','any':{'k':[{'$type':'Pen','$value':" BLACK "}]}}",
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        assert_reads(Drawing, texts[i], texts[i]);
    assert_reads(Drawing, "{'quills':[{}],'chosen':'/quills/0'}",
                 "{'chosen':'/pens/0','pens':[" BLACK "]}");
}

static void references_that_lead_nowhere(void **state)
{
    (void)state;
    static const char *const lost[] = {"{'chosen':'/pens/1','pens':[{}]}",
                                       "{'chosen':'/pens/00','pens':[{}]}",
                                       "{'chosen':'/pens/-1','pens':[{}]}",
                                       "{'chosen':'/spare'}",
                                       "{'chosen':'/named/x'}",
                                       "{'chosen':'/slot/pen'}",
                                       "{'chosen':'/hovered'}",
                                       "{'chosen':'/self/pair/0','self':''}"};
    for (size_t i = 0; i < sizeof lost / sizeof *lost; i++)
        assert_refuses(Drawing, lost[i], REFL_ERROR_NOT_FOUND, "chosen: ");
    assert_refuses(Drawing, "{'chosen':'/pair/0/width'}", REFL_ERROR_TYPE, "chosen: ");
    assert_refuses(Drawing, "{'chosen':'pair[0]'}", REFL_ERROR_SYNTAX,
                   "a JSON Pointer starts with");
    assert_refuses(Drawing, "{'chosen':'/~2'}", REFL_ERROR_SYNTAX, "in a JSON Pointer is written");
    assert_refuses(Drawing, "{'chosen':{}}", REFL_ERROR_TYPE, "expected a JSON Pointer");
    assert_fails(read_json(refl_ref_of(Drawing, &(Drawing){0}), "{'shapes':[{},\n{'pen':'/x'}]\n}"),
                 REFL_ERROR_NOT_FOUND, "2:8: shapes[1].pen: ");

    assert_refuses(Drawing, "{'chosen':'/kinds/ROWS'}", REFL_ERROR_NOT_FOUND, "chosen: ");

    Drawing d = {.chosen = &(Pen){0}};
    assert_unwritable(refl_ref_of(Drawing, &d), REFL_ERROR_OWNERSHIP,
                      "Drawing.chosen: the reference leads outside");
}

REFL_STRUCT(Peer, REFL_PROPERTY(struct Peer *, other););
REFL_VECTOR(Peers, Peer);

static void elements_that_refer_to_one_another(void **state)
{
    (void)state;
    refl_buffer text = {0};
    repeat(&text, "[", 1);
    repeat(&text, "{'other':'/100'},", 100);
    repeat(&text, "{'other':'/0'}]", 1);
    assert_reads(Peers, text.data, text.data);
    refl_buffer_free(&text);
}

static void a_transient_reference_never_dangles(void **state)
{
    (void)state;
    Drawing d = {0};
    Pen outside = {0};
    const refl_ref ref = refl_ref_of(Drawing, &d);
    assert_ok(read_json(ref, "{'pens':[{}]}"));
    d.hovered = d.pens.items;
    assert_fails(read_json(ref, "{'pens':[{}],'x':1}"), REFL_ERROR_NOT_FOUND, "unknown key");
    assert_ptr_equal(d.hovered, d.pens.items);
    assert_ok(read_json(ref, "{'pens':[{}]}"));
    assert_null(d.hovered);
    d.hovered = &outside;
    assert_ok(read_json(ref, "{}"));
    assert_ptr_equal(d.hovered, &outside);
    refl_fini(ref);
}

static void a_merge_keeps_references(void **state)
{
    (void)state;
    const refl_read_options merge = {.merge = true};
    Drawing d = {0};
    const refl_ref ref = refl_ref_of(Drawing, &d);
    assert_ok(read_json(ref, FULL_DRAWING));
    d.hovered = d.spare;
    assert_ok(read_with(ref, "{}", merge));
    assert_json(ref, FULL_DRAWING);
    assert_ptr_equal(d.hovered, d.spare);
    assert_ok(
        read_with(ref, "{'named':{'a/b':{'width':5},'c':{}},'spare':{},'pens':[{},{}]}", merge));
    assert_ptr_equal(d.chosen, refl_map_find(PensByName, &d.named, "a/b"));
    assert_ptr_equal(d.top, d.shapes.items[0]);
    assert_ptr_equal(d.hovered, d.spare);
    assert_null(d.number);
    refl_fini(ref);
}

REFL_STRUCT(Door, REFL_BASE(refl_object, object); REFL_PROPERTY(int, number););
REFL_STRUCT(Gate, REFL_BASE(refl_object, object););
REFL_STRUCT(Key, REFL_PROPERTY(Door *, door); REFL_PROPERTY(refl_value, any););

static refl_status encode_door(void *user, refl_ref object, refl_value *form)
{
    return object.ptr == ((refl_ref *)user)->ptr ? refl_value_set(form, "front") : REFL_ERROR_STATE;
}

static refl_status decode_door(void *user, const refl_type *type, const refl_value *form,
                               refl_ref *object)
{
    (void)type;
    *object = *(refl_ref *)user;
    return form->kind == REFL_VALUE_STRING ? REFL_OK : REFL_ERROR_NOT_FOUND;
}

static void objects_go_through_the_hooks(void **state)
{
    (void)state;
    refl_world *world = refl_world_new();
    Door *door = refl_spawn(world, Door);
    refl_ref known = refl_ref_of(Door, door);
    const refl_write_options writing = {.encode_object = encode_door, .user = &known};
    const refl_read_options reading = {.decode_object = decode_door, .user = &known};
    const char *text = "{'door':'front','any':{'$type':'$object','$value':'front'}}";
    Key key = {0};
    const refl_ref ref = refl_ref_of(Key, &key);
    refl_buffer out = {0};
    for (route way = BY_JSON; way < ROUTE_COUNT; way++) {
        key = (Key){0};
        assert_ok(read_by(way, ref, text, reading));
        assert_true(key.door == door && key.any.ref.ptr == door && !key.any.owned);
    }
    assert_ok(refl_json_write(ref, &out, &writing));
    assert_string_equal(out.data, json(text));
    assert_unwritable(ref, REFL_ERROR_OWNERSHIP, "Key.door: it refers to a Door");
    assert_refuses(Key, text, REFL_ERROR_OWNERSHIP, "give decode_object");
    assert_fails(read_with(ref, "{'door':1}", reading), REFL_ERROR_NOT_FOUND,
                 "door: decode_object");
    known = refl_ref_of(Gate, refl_spawn(world, Gate));
    assert_fails(read_with(ref, text, reading), REFL_ERROR_TYPE, "to a Gate, not to a Door");
    assert_fails(refl_cbor_write(ref, &out, &writing), REFL_ERROR_STATE, "encode_object refused");
    refl_buffer_free(&out);
    refl_world_free(world);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(references_lead_into_the_new_value),
        cmocka_unit_test(every_kind_of_target),
        cmocka_unit_test(references_that_lead_nowhere),
        cmocka_unit_test(elements_that_refer_to_one_another),
        cmocka_unit_test(a_transient_reference_never_dangles),
        cmocka_unit_test(a_merge_keeps_references),
        cmocka_unit_test(objects_go_through_the_hooks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
