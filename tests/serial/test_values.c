// Any document in a refl_value, and any refl_value in a document.
#include "serial/drawing.h"

static void any_json_comes_back(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "null", "true", "''", "[]", "{}", "[1,1.0,-0.0,-9223372036854775808,18446744073709551615]",
        "{'z':{'':[null,false]},'a':'NaN'}",
        // These only look like a box.
        "{'$type':'Unheard','$value':1}", "{'$type':1,'$value':1}", "{'$type':'Pen'}",
        "{'$type':'Pen','ink':1}", "{'$value':1,'$type':'Pen'}", "{'$type':'$object','$value':1}"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        assert_reads(refl_value, texts[i], texts[i]);
}

static void numbers_keep_their_kind(void **state)
{
    (void)state;
    refl_value value = {0};
    assert_ok(
        read_json(refl_value_ref(&value), "[1,9223372036854775808,1e0,18446744073709551616]"));
    const refl_value *items = ((refl_list *)value.ref.ptr)->items;
    assert_true(items[0].kind == REFL_VALUE_INT && items[1].kind == REFL_VALUE_UINT);
    assert_true(items[2].kind == REFL_VALUE_FLOAT && items[2].real == 1);
    assert_true(items[3].kind == REFL_VALUE_FLOAT && items[3].real == 0x1p64);
    assert_fails(read_json(refl_value_ref(&value), "[1e999]"), REFL_ERROR_RANGE, "[0]: 1e999");
    assert_ok(read_cbor(refl_value_ref(&value), "\xA1\x01\x42\x02\x03"));
    assert_json(refl_value_ref(&value), "{'1':[2,3]}");
    refl_value_fini(&value);
}

static void a_repeated_key_passes_only_in_an_untyped_document(void **state)
{
    (void)state;
    refl_value value = {0};
    const char *text = "{'any':{'a':[1],'b':2,'a':3}}";
    assert_ok(read_json(refl_value_ref(&value), text));
    assert_json(refl_value_ref(&value), "{'any':{'a':3,'b':2}}");
    assert_fails(read_with(refl_value_ref(&value), text, (refl_read_options){.unique_keys = true}),
                 REFL_ERROR_SYNTAX, "repeated key");
    assert_fails(read_json(refl_ref_of(Drawing, &(Drawing){0}), text), REFL_ERROR_SYNTAX,
                 "1:23: any[\"a\"]: repeated key");
    refl_value_fini(&value);
}

static void boxes_keep_types(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "{'$type':'Pen','$value':{'ink':'red','width':1}}", "{'$type':'Kind','$value':'ROW'}",
        "{'$type':'Pens','$value':[]}", "{'$type':'$type','$value':'circle'}",
        "{'$type':'$map','$value':{'$type':'Pen','$value':1}}"};
    static const refl_value_kind kinds[] = {REFL_VALUE_INSTANCE, REFL_VALUE_INSTANCE,
                                            REFL_VALUE_INSTANCE, REFL_VALUE_TYPE, REFL_VALUE_MAP};
    refl_value value = {0};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        assert_reads(refl_value, texts[i], texts[i]);
        assert_ok(read_json(refl_value_ref(&value), texts[i]));
        assert_int_equal(value.kind, kinds[i]);
        assert_ok(
            read_with(refl_value_ref(&value), texts[i], (refl_read_options){.plain_values = true}));
        assert_int_equal(value.kind, REFL_VALUE_MAP);
    }
    refl_value_fini(&value);
    assert_refuses(refl_value, "{'$type':'Pen','$value':{},'x':1}", REFL_ERROR_SYNTAX,
                   "no other key");
    assert_refuses(refl_value, "{'$type':'Pen','$value':{'ink':1}}", REFL_ERROR_TYPE, "ink: ");
    assert_refuses(refl_value, "{'$type':'$map','$value':1}", REFL_ERROR_TYPE,
                   "expected an object");
    assert_refuses(refl_value, "{'$type':'$type','$value':'X'}", REFL_ERROR_NOT_FOUND, "\"X\"");
}

static void borrowed_instances_are_saved(void **state)
{
    (void)state;
    Pen pen = {.width = 3};
    refl_value value = refl_value_of(refl_ref_of(Pen, &pen));
    refl_buffer out = {0};
    assert_json(refl_value_ref(&value), "{'$type':'Pen','$value':{'ink':null,'width':3}}");
    assert_ok(
        refl_json_write(refl_value_ref(&value), &out, &(refl_write_options){.plain_values = true}));
    assert_string_equal(out.data, json("{'ink':null,'width':3}"));
    refl_buffer_free(&out);

    // In a document, an instance stands for what it would be saved as.
    Pen copy = {0};
    assert_ok(refl_document_read(refl_ref_of(Pen, &copy), &value, NULL));
    assert_int_equal(copy.width, 3);
    refl_value other = {0};
    assert_ok(refl_document_read(refl_value_ref(&other), &value, NULL));
    assert_true(other.owned && other.ref.type == refl_typeof(Pen) && other.ref.ptr != &pen);
    refl_value_fini(&other);
}

static void a_value_that_borrows_itself_is_refused(void **state)
{
    (void)state;
    refl_value value = {.kind = REFL_VALUE_INSTANCE};
    value.ref = refl_value_ref(&value);
    assert_unwritable(value.ref, REFL_ERROR_LIMIT, "nested more than 100 deep");
    refl_list list = {&value, 1, 1};
    value = (refl_value){.kind = REFL_VALUE_LIST, .ref = refl_ref_of(refl_list, &list)};
    assert_unwritable(refl_value_ref(&value), REFL_ERROR_LIMIT, "nested more than 100 deep");
    assert_fails(refl_document_read(refl_value_ref(&(refl_value){0}), &value, NULL),
                 REFL_ERROR_LIMIT, "nested more than 100 deep");
}

static void a_document_may_lie_in_its_target(void **state)
{
    (void)state;
    Drawing drawing = {0};
    const refl_ref ref = refl_ref_of(Drawing, &drawing);
    assert_ok(read_json(ref, "{'any':{'spare':{'ink':'red'}}}"));
    assert_ok(refl_document_read(ref, &drawing.any, NULL));
    assert_ok(refl_document_write(ref, &drawing.any, NULL));
    assert_json(ref, "{'spare':{'ink':'red','width':1},'any':{'spare':{'ink':'red','width':1}}}");
    refl_fini(ref);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_json_comes_back),
        cmocka_unit_test(numbers_keep_their_kind),
        cmocka_unit_test(a_repeated_key_passes_only_in_an_untyped_document),
        cmocka_unit_test(boxes_keep_types),
        cmocka_unit_test(borrowed_instances_are_saved),
        cmocka_unit_test(a_value_that_borrows_itself_is_refused),
        cmocka_unit_test(a_document_may_lie_in_its_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
