// Tagged unions and children of derived types in files.
#include "serial/drawing.h"

static void members_follow_their_tag(void **state)
{
    (void)state;
    assert_reads(Slot, "{}", "{'kind':'WORD','value':'hello'}");
    assert_reads(Slot, "{'value':'hi'}", "{'kind':'WORD','value':'hi'}");
    assert_reads(Slot, "{'kind':'NUMBER'}", "{'kind':'NUMBER','value':7}");
    assert_reads(Slot, "{'kind':'SHOUT','value':null}", "{'kind':'SHOUT','value':null}");
    assert_reads(Slot, "{'kind':'PEN'}", "{'kind':'PEN','pen':" BLACK "}");
    assert_reads(Slot, "{'kind':'ROW'}", "{'kind':'ROW','value':[]}");
    assert_reads(Slot, "{'kind':'NOTHING'}", "{'kind':'NOTHING'}");
    assert_refuses(Slot, "{'kind':'NUMBER','value':'x'}", REFL_ERROR_TYPE, "value: expected a num");
    assert_refuses(Slot, "{'kind':'PEN','value':1}", REFL_ERROR_STATE,
                   "value: the key has no meaning while kind is PEN");
    assert_refuses(Slot, "{'kind':'PEN','pen':{'ink':'x'},'zzz':1}", REFL_ERROR_NOT_FOUND, "zzz");
}

static void the_tag_may_come_last(void **state)
{
    (void)state;
    assert_reads(Slot, "{'value':3,'kind':'NUMBER'}", "{'kind':'NUMBER','value':3}");
    assert_reads(Slot, "{'quill':{},'kind':'PEN'}", "{'kind':'PEN','pen':" BLACK "}");
    assert_reads(Slot, "{'value':[{'value':[{'value':'\\t'}],'kind':'ROW'}],'kind':'ROW'}",
                 "{'kind':'ROW','value':[{'kind':'ROW','value':[{'kind':'WORD','value':'\\t'}]}]}");
    assert_refuses(Slot, "{'pen':{},'kind':'NUMBER'}", REFL_ERROR_STATE, "while kind is NUMBER");
    assert_refuses(Slot, "{'value':'x','kind':9}", REFL_ERROR_RANGE, "kind: 9 is not a constant");

    Slot slot = {0};
    const refl_ref ref = refl_ref_of(Slot, &slot);
    assert_fails(read_json(ref, "{'value':'a','kind':'WORD','value':'b'}"), REFL_ERROR_SYNTAX,
                 "value: repeated key");
    assert_fails(read_json(ref, "{'kind':'WORD','value':'a','kind':'PEN'}"), REFL_ERROR_SYNTAX,
                 "kind: repeated key");
    assert_fails(read_json(ref, "{'pen':{'width':\n'x'},\n'kind':'PEN'}"), REFL_ERROR_TYPE,
                 "2:1: pen.width: expected a number");
    assert_ok(
        read_with(ref, "{'value':1,'kind':'PEN'}", (refl_read_options){.ignore_unknown = true}));
    assert_string_equal(slot.pen.ink, "black");
    assert_string_equal(slot.pen.cache, "cold");
    refl_fini(ref);
}

static void any_member_replaces_any_other(void **state)
{
    (void)state;
    static const char *const forms[] = {"{'kind':'NUMBER','value':-1}",
                                        "{'kind':'WORD','value':'w'}", "{'kind':'NOTHING'}",
                                        "{'kind':'PEN','pen':{'ink':'i','width':3}}",
                                        "{'kind':'ROW','value':[{'kind':'NOTHING'}]}"};
    const size_t count = sizeof forms / sizeof *forms;
    Slot slot = {0};
    const refl_ref ref = refl_ref_of(Slot, &slot);
    for (size_t i = 0; i < 2 * count * count; i++) {
        assert_ok(read_json(ref, forms[i / count % count]));
        assert_ok(
            read_with(ref, forms[i % count], (refl_read_options){.merge = i >= count * count}));
        assert_json(ref, forms[i % count]);
    }
    refl_fini(ref);
}

REFL_STRUCT(Session,
    REFL_BITS(bool, open, 1);
    union {
        REFL_PROPERTY(char *, token, REFL_OWNED, REFL_WHEN(open, true), REFL_TRANSIENT,
                      REFL_DEFAULT("new"));
        REFL_PROPERTY(int, code, REFL_WHEN(open, false), REFL_REQUIRED);
    };
);

static void a_transient_member_is_made_anew(void **state)
{
    (void)state;
    Session session = {0};
    const refl_ref ref = refl_ref_of(Session, &session);
    assert_ok(read_json(ref, "{'code':-1}"));
    assert_ok(read_json(ref, "{'open':true}"));
    assert_string_equal(session.token, "new");
    assert_ok(refl_set(ref, "token", "secret"));
    assert_ok(read_with(ref, "{}", (refl_read_options){.merge = true}));
    assert_string_equal(session.token, "secret");
    assert_json(ref, "{'open':true}");
    assert_fails(read_json(ref, "{'open':false}"), REFL_ERROR_NOT_FOUND,
                 "code: the key is required");
    assert_ok(read_json(ref, "{'code':5,'open':false}"));
    assert_int_equal(session.code, 5);
}

REFL_STRUCT(Untagged, union { REFL_PROPERTY(int, a); REFL_PROPERTY(float, b); };);
REFL_STRUCT(Aliased, union { REFL_PROPERTY(int, a); REFL_PROPERTY(float, b, REFL_TRANSIENT); };);
REFL_STRUCT(LostTag,
    REFL_PROPERTY(bool, has, REFL_TRANSIENT);
    REFL_PROPERTY(int, a, REFL_WHEN(has, true));
);
REFL_STRUCT(BothLive,
    REFL_PROPERTY(bool, has);
    REFL_PROPERTY(int, a, REFL_WHEN(has, true));
    REFL_PROPERTY(int, b, REFL_WHEN(has, true), REFL_KEY("a"));
);

static void unions_that_files_cannot_follow(void **state)
{
    (void)state;
    assert_refuses(Untagged, "{}", REFL_ERROR_DECLARATION, "b: it shares its bytes with a");
    assert_reads(Aliased, "{'a':4}", "{'a':4}");
    assert_refuses(LostTag, "{}", REFL_ERROR_DECLARATION, "its tag has is transient");
    assert_refuses(BothLive, "{}", REFL_ERROR_DECLARATION, "the key \"a\" has two meanings");
}

static void children_keep_their_derived_type(void **state)
{
    (void)state;
    assert_reads(Shapes, "[{},null,{'radius':2,'$type':'Disc'},{'$type':'Shape'}]",
                 "[{},null,{'$type':'circle','radius':2.0},{}]");
    assert_refuses(Shapes, "[{'radius':2}]", REFL_ERROR_NOT_FOUND, "[0].radius: unknown key");
    assert_refuses(Shapes, "[{'$type':'Pen'}]", REFL_ERROR_NOT_FOUND,
                   "[0]: no one type derived from Shape is named \"Pen\"");
    assert_refuses(Shapes, "[{'$type':1}]", REFL_ERROR_TYPE, "expected the name of a type");
    assert_refuses(Shapes, "[{'$type':'circle','label':'x','radius':[]}]", REFL_ERROR_TYPE,
                   "[0].radius: ");
    assert_refuses(Shapes, "[3]", REFL_ERROR_TYPE, "expected an object");
}

struct Square;
static void mark_square(struct Square *square);
static refl_status encode_square(const struct Square *square, refl_value *form);
static refl_status decode_square(struct Square *square, const refl_value *form);
REFL_STRUCT(Square,
    REFL_BASE(Shape, shape);
    REFL_TYPE(REFL_ON_INIT(mark_square), REFL_CODEC(encode_square, decode_square));
    REFL_PROPERTY(int, side);
);

static void mark_square(Square *square)
{
    square->shape.real = refl_typeof(Square);
}

static refl_status encode_square(const Square *square, refl_value *form)
{
    return refl_value_set(form, square->side);
}

static refl_status decode_square(Square *square, const refl_value *form)
{
    return refl_value_get(form, &square->side);
}

static void a_derived_child_with_a_codec_is_boxed(void **state)
{
    (void)state;
    assert_reads(Shapes, "[{'$value':3,'$type':'Square'}]", "[{'$type':'Square','$value':3}]");
    assert_refuses(Shapes, "[{'$type':'Square'}]", REFL_ERROR_NOT_FOUND, "$value is missing");
    assert_refuses(Shapes, "[{'$type':'Square','side':3}]", REFL_ERROR_SYNTAX, "no other key");
    assert_refuses(Shapes, "[{'$type':'Square','$value':3,'x':1}]", REFL_ERROR_SYNTAX, "no other");
    assert_refuses(Shapes, "[{'$type':'Square','$value':'3'}]", REFL_ERROR_TYPE, "[0]: ");
}

static void the_root_keeps_the_type_that_it_has(void **state)
{
    (void)state;
    const refl_ref circle = refl_new(refl_typeof(Circle));
    const refl_ref shape = refl_ref_from(refl_typeof(Shape), circle.ptr);
    assert_ok(read_json(shape, "{'$type':'circle','radius':4}"));
    assert_json(shape, "{'radius':4.0}");
    assert_refuses(Shape, "{'$type':[]}", REFL_ERROR_TYPE, "$type: expected the name of a type");
    assert_refuses(Shape, "{'$type':'circle'}", REFL_ERROR_TYPE,
                   "this is a circle, but the target is a Shape");
    refl_delete(circle);
}

struct Event;
static const refl_type *type_of_event(const struct Event *event);
REFL_STRUCT(Event, REFL_TYPE(REFL_DYNAMIC_TYPE(type_of_event)); REFL_PROPERTY(bool, is_key););
REFL_STRUCT(KeyEvent, REFL_BASE(Event, event); REFL_PROPERTY(char *, key, REFL_OWNED););
REFL_VECTOR(Events, Event *, REFL_OWNED);
REFL_STRUCT(Logged, REFL_PROPERTY(Event, event););

static const refl_type *type_of_event(const Event *event)
{
    return event->is_key ? refl_typeof(KeyEvent) : NULL;
}

static void a_file_cannot_make_an_instance_claim_more_room(void **state)
{
    (void)state;
    const char *sound = "[{'$type':'KeyEvent','is_key':true,'key':'q'}]";
    assert_reads(Events, sound, sound);
    assert_refuses(Events, "[{'is_key':true}]", REFL_ERROR_TYPE, "says that it is a KeyEvent");
    assert_refuses(Events, "[{'$type':'KeyEvent','key':'q'}]", REFL_ERROR_TYPE,
                   "it was read as a KeyEvent");
    assert_refuses(Event, "{'is_key':true}", REFL_ERROR_TYPE, "KeyEvent");
    assert_refuses(Logged, "{'event':{'is_key':true}}", REFL_ERROR_TYPE, "KeyEvent");
    assert_refuses(refl_value, "{'$type':'Event','$value':{'is_key':true}}", REFL_ERROR_TYPE,
                   "KeyEvent");
}

static void types_as_values(void **state)
{
    (void)state;
    assert_reads(Drawing, "{'tool':'Disc'}", "{'tool':'circle'}");
    assert_reads(Drawing, "{'tool':'Shape'}", "{'tool':'Shape'}");
    assert_refuses(Drawing, "{'tool':'Pen'}", REFL_ERROR_NOT_FOUND, "derived from Shape");
    assert_unwritable(refl_ref_of(Drawing, &(Drawing){.tool = refl_typeof(Pen)}),
                      REFL_ERROR_DECLARATION, "Drawing.tool: ");
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_follow_their_tag),
        cmocka_unit_test(the_tag_may_come_last),
        cmocka_unit_test(any_member_replaces_any_other),
        cmocka_unit_test(a_transient_member_is_made_anew),
        cmocka_unit_test(unions_that_files_cannot_follow),
        cmocka_unit_test(children_keep_their_derived_type),
        cmocka_unit_test(the_root_keeps_the_type_that_it_has),
        cmocka_unit_test(a_file_cannot_make_an_instance_claim_more_room),
        cmocka_unit_test(types_as_values),
        cmocka_unit_test(a_derived_child_with_a_codec_is_boxed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
