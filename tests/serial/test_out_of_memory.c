// Every read and write under every failure of the allocator.
#include "serial/drawing.h"

static refl_status rename_title(refl_value *document, unsigned version)
{
    (void)version;
    return refl_set(refl_value_ref(document), "title", "migrated");
}

REFL_VECTOR(Numbers, double);
REFL_STRUCT(Album,
    REFL_TYPE(REFL_VERSION(1, rename_title));
    REFL_PROPERTY(char *, title, REFL_OWNED);
    REFL_PROPERTY(Numbers, numbers, REFL_OMIT_DEFAULT);
    REFL_PROPERTY(refl_value, rest, REFL_REST);
);

/// A value that holds `before` reads `input`, and then holds `after`.
typedef struct trial {
    const refl_type *type;
    const char *before, *input, *after;
    refl_read_options options;
    route way;
    refl_ref target;
    refl_value document;
    refl_buffer encoded;
} trial;

static void set_up(void *state)
{
    trial *t = state;
    t->target = refl_new(t->type);
    assert_ok(read_json(t->target, t->before));
}

static refl_status read_input(void *state)
{
    const trial *t = state;
    if (t->way == BY_DOCUMENT)
        return refl_document_read(t->target, &t->document, &t->options);
    return t->way == BY_CBOR
               ? refl_cbor_read(t->target, t->encoded.data, t->encoded.size, &t->options)
               : read_with(t->target, t->input, t->options);
}

static void check(void *state, bool succeeded)
{
    const trial *t = state;
    assert_json(t->target, succeeded ? t->after : t->before);
    refl_delete(t->target);
}

static void sweep_reads(trial t)
{
    const refl_ref document = refl_value_ref(&t.document);
    assert_ok(read_with(document, t.input, (refl_read_options){.plain_values = true}));
    assert_ok(refl_cbor_write(document, &t.encoded, &(refl_write_options){.plain_values = true}));
    for (t.way = BY_JSON; t.way < ROUTE_COUNT; t.way++)
        if (t.way != BY_INDENTED_JSON)
            assert_true(run_sweep((sweep){set_up, read_input, check, NULL, &t}) > 0);
    refl_value_fini(&t.document);
    refl_buffer_free(&t.encoded);
}

static void reads(void **state)
{
    (void)state;
    sweep_reads(
        (trial){.type = refl_typeof(Drawing), "{'spare':" BLACK "}", FULL_DRAWING, FULL_DRAWING});
    sweep_reads((trial){.type = refl_typeof(Slot),
                        "{'kind':'WORD','value':'a'}",
                        "{'value':[{'quill':{},'kind':'PEN'},{}],'kind':'ROW'}",
                        "{'kind':'ROW','value':[{'kind':'PEN','pen':" BLACK "},"
                        "{'kind':'WORD','value':'hello'}]}"});
}

static void merges(void **state)
{
    (void)state;
    sweep_reads((trial){.type = refl_typeof(Drawing),
                        FULL_DRAWING,
                        "{'named':{'a/b':{}},'spare':{},'any':{},'slot':{}}",
                        FULL_DRAWING,
                        {.merge = true}});
    sweep_reads((trial){.type = refl_typeof(Album),
                        "{'$version':1,'a':{'x':'y'},'b':['z']}",
                        "{'$version':1,'c':'d','a':{'w':[1]}}",
                        "{'$version':1,'a':{'x':'y','w':[1]},'b':['z'],'c':'d'}",
                        {.merge = true}});
}

#define TEN "0.5,0.5,0.5,0.5,0.5,0.5,0.5,0.5,0.5,0.5,"
#define LONG_KEY "'a key that is too long to be held on the stack while it is read'"

static void migrations_and_long_things(void **state)
{
    (void)state;
    sweep_reads((trial){.type = refl_typeof(Album),
                        "{'$version':1}",
                        "{" LONG_KEY ":['\\n']}",
                        "{'$version':1,'title':'migrated'," LONG_KEY ":['\\n']}"});
    const char *numbers = "{'$version':1,'numbers':[" TEN TEN TEN TEN TEN TEN TEN TEN "1.0]}";
    sweep_reads((trial){.type = refl_typeof(Album), "{'$version':1}", numbers, numbers});
}

static void expect_path(void *user, const char *path)
{
    (void)user;
    assert_string_equal(path, "[0].tip");
}

static void skipped_keys(void **state)
{
    (void)state;
    sweep_reads((trial){.type = refl_typeof(Pens),
                        "[]",
                        "[{'tip':['\\n']}]",
                        "[" BLACK "]",
                        {.ignore_unknown = true, .on_unknown = expect_path}});
}

static refl_status send_to_itself(void *state)
{
    const trial *t = state;
    return send(t->way, t->target, t->target, t->options);
}

static void writes(void **state)
{
    (void)state;
    trial t = {.type = refl_typeof(Drawing), FULL_DRAWING, NULL, FULL_DRAWING};
    for (t.way = BY_JSON; t.way < ROUTE_COUNT; t.way++)
        assert_true(run_sweep((sweep){set_up, send_to_itself, check, NULL, &t}) > 0);
}

/// This comes first, while nothing about the types has been worked out yet.
static void first_use(void **state)
{
    (void)state;
    Drawing drawing = {0};
    const refl_ref ref = refl_ref_of(Drawing, &drawing);
    for (size_t nth = 1;; nth++) {
        fail_allocation(nth, true);
        const refl_status status = read_json(ref, FULL_DRAWING);
        allocations_recover();
        if (status == REFL_OK)
            break;
        assert_fails(status, REFL_ERROR_MEMORY, "");
    }
    assert_json(ref, FULL_DRAWING);
    refl_fini(ref);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(first_use),    cmocka_unit_test(reads),
        cmocka_unit_test(merges),       cmocka_unit_test(migrations_and_long_things),
        cmocka_unit_test(skipped_keys), cmocka_unit_test(writes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
