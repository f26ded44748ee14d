// At the default depth, everything fits the 128 KiB stack of a worker thread.
#define _XOPEN_SOURCE 700

#include "serial/formats.h"

#include <pthread.h>
#include <stdio.h>

enum {
    KIB = 1024,
    PAINT = 0xA5,
#if defined __OPTIMIZE__ && !defined __SANITIZE_ADDRESS__ && defined __x86_64__
    ALLOWED = 104 * KIB, // which leaves some to the caller
#elif !defined __SANITIZE_ADDRESS__ && defined __x86_64__
    ALLOWED = 208 * KIB,
#else
    ALLOWED = 1024 * KIB,
#endif
    STACK = 2048 * KIB,
};

struct Link;
struct Old;
struct Guarded;
static refl_status migrate(refl_value *document, unsigned version);
static const refl_type *type_of_link(const struct Link *link);
static bool is_sound(const struct Guarded *guarded);

// clang-format off
REFL_VECTOR(Tree, struct Tree);
REFL_MAP(Entries, char *, struct Folder);
REFL_STRUCT(Folder, REFL_PROPERTY(Entries, in););
REFL_STRUCT(Node,
    REFL_PROPERTY(struct Node *, head);
    REFL_PROPERTY(struct Node *, next, REFL_OWNED);
    REFL_PROPERTY(int, n, REFL_OMIT_DEFAULT);
);
REFL_STRUCT(Link,
    REFL_TYPE(REFL_DYNAMIC_TYPE(type_of_link));
    REFL_PROPERTY(struct Link *, next, REFL_OWNED);
    REFL_PROPERTY(int, n);
);
REFL_STRUCT(Old,
    REFL_TYPE(REFL_VERSION(1, migrate));
    REFL_PROPERTY(struct Old *, next, REFL_OWNED);
    REFL_PROPERTY(int, n);
);
REFL_STRUCT(Guarded,
    REFL_TYPE(REFL_ON_LOAD(is_sound));
    REFL_PROPERTY(bool, more);
    REFL_PROPERTY(struct Guarded *, next, REFL_OWNED, REFL_WHEN(more, true));
    REFL_PROPERTY(int, n);
);
REFL_STRUCT(Open, REFL_PROPERTY(refl_value, rest, REFL_REST););
// clang-format on

static refl_status migrate(refl_value *document, unsigned version)
{
    (void)document, (void)version;
    return REFL_OK;
}

static const refl_type *type_of_link(const Link *link)
{
    (void)link;
    return refl_typeof(Link);
}

static bool is_sound(const Guarded *guarded)
{
    return guarded->n >= 0;
}

typedef struct shape {
    const refl_type *type;
    const char *open, *close;
    const char *middles[2]; // of two values that differ only at the bottom
    size_t levels;          // of those
    size_t step;            // the levels that `open` opens
} shape;

typedef struct trial {
    shape shape;
    refl_buffer texts[3]; // the last is too deep
    const char *failed;
} trial;

#define EXPECT(t, condition) ((t)->failed = (t)->failed || (condition) ? (t)->failed : #condition)

static void read_and_write(trial *t, refl_ref a, refl_ref b)
{
    const refl_read_options merge = {.merge = true};
    const refl_buffer *text = t->texts;
    refl_buffer out = {0};
    refl_value document = {0};
    EXPECT(t, refl_json_read(a, text[2].data, text[2].size, NULL) == REFL_ERROR_LIMIT);
    EXPECT(t, refl_json_read(a, text[0].data, text[0].size, NULL) == REFL_OK);
    EXPECT(t, refl_json_read(a, text[0].data, text[0].size, &merge) == REFL_OK);
    EXPECT(t, refl_cbor_write(a, &out, NULL) == REFL_OK);
    EXPECT(t, refl_cbor_read(b, out.data, out.size, NULL) == REFL_OK);
    EXPECT(t, refl_json_write(b, &out, &(refl_write_options){.indent = 1}) == REFL_OK);
    EXPECT(t, refl_document_write(b, &document, NULL) == REFL_OK);
    EXPECT(t, refl_document_read(b, &document, NULL) == REFL_OK);
    EXPECT(t, refl_equal(a, b));
    EXPECT(t, refl_json_schema(a.type, &out) == REFL_OK);
    EXPECT(t, refl_json_read(b, text[1].data, text[1].size, NULL) == REFL_OK);
    refl_value_fini(&document);
    refl_buffer_free(&out);
}

static void diff_and_patch(trial *t, refl_ref a, refl_ref b)
{
    refl_buffer patch = {0};
    refl_history *history = refl_history_new(a, NULL);
    EXPECT(t, refl_diff(a, b, &patch) == REFL_OK);
    EXPECT(t, refl_patch(a, patch.data, patch.size) == REFL_OK && refl_equal(a, b));
    EXPECT(t, refl_history_record(history, NULL) == REFL_OK);
    EXPECT(t, refl_history_undo(history) == REFL_OK && !refl_equal(a, b));
    refl_history_free(history);
    refl_buffer_free(&patch);
}

static void *do_everything(void *argument)
{
    trial *t = argument;
    const refl_ref a = refl_new(t->shape.type), b = refl_new(t->shape.type);
    read_and_write(t, a, b);
    diff_and_patch(t, a, b);
    refl_delete(a);
    refl_delete(b);
    return NULL;
}

/// Runs the trial on a painted stack, and gives how much of that it used.
static size_t stack_used(trial *t)
{
    pthread_attr_t attributes;
    pthread_t thread;
    unsigned char *stack = aligned_alloc((size_t)64 * KIB, STACK);
    assert_non_null(stack);
    memset(stack, PAINT, STACK);
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstack(&attributes, stack, STACK), 0);
    assert_int_equal(pthread_create(&thread, &attributes, do_everything, t), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&attributes);
    size_t unused = 0;
    while (stack[unused] == PAINT)
        unused++;
    free(stack);
    return STACK - unused;
}

static void the_deepest_values_fit_a_small_stack(void **state)
{
    (void)state;
    const shape shapes[] = {
        {refl_typeof(Tree), "[", "]", {"[]", "[[]]"}, 2, 1},
        {refl_typeof(Folder), "{'in':{'a':", "}}", {"{}", "{'in':{'b':{}}}"}, 4, 2},
        {refl_typeof(refl_value), "[", "]", {"[1]", "[2]"}, 1, 1},
        {refl_typeof(refl_value), "[0,", "]", {"[1]", "[2]"}, 1, 1},
        {refl_typeof(refl_value), "{'a':", "}", {"[1]", "[2]"}, 1, 1},
        {refl_typeof(Open), "{'a':", "}", {"[1]", "[2]"}, 1, 1},
        {refl_typeof(Node), "{'next':", "}", {"{'head':'/next'}", "{'head':'','n':1}"}, 1, 1},
        {refl_typeof(Link), "{'n':0,'next':", "}", {"{}", "{'n':1}"}, 1, 1},
        {refl_typeof(Old), "{'next':", "}", {"{}", "{'n':1}"}, 1, 1},
        {refl_typeof(Guarded), "{'next':", ",'more':true}", {"{}", "{'n':1}"}, 1, 1},
    };
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        trial t = {.shape = shapes[i]};
        for (size_t k = 0; k < 3; k++) {
            const size_t count =
                (REFL_DEFAULT_MAX_DEPTH - t.shape.levels) / t.shape.step + (k == 2 ? 9 : 0);
            repeat(&t.texts[k], t.shape.open, count);
            repeat(&t.texts[k], t.shape.middles[k % 2], 1);
            repeat(&t.texts[k], t.shape.close, count);
        }
        const size_t used = stack_used(&t);
        print_message("%s: %zu KiB\n", t.shape.type->name, used / KIB);
        if (t.failed)
            fail_msg("%s: %s", t.shape.type->name, t.failed);
        assert_in_range(used, 1, ALLOWED);
        for (size_t k = 0; k < 3; k++)
            refl_buffer_free(&t.texts[k]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_deepest_values_fit_a_small_stack)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
