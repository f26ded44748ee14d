/// A patch does what the model does, or changes nothing, and can be undone and redone.
#include "../serial/patch/model.h"
#include "../serial/patch/shop.h"
#include "reading.h"

enum {
    MAX_DEPTH = 100,
    MAX_OPERATIONS = 14, // each may double the value
};

static void check_steps(refl_history *history, refl_ref ref, refl_ref original, refl_ref expected)
{
    REQUIRE(refl_history_record(history, NULL) == REFL_OK);
    REQUIRE(refl_history_can_undo(history) != model_alike(ref, original));
    if (!refl_history_can_undo(history))
        return;
    REQUIRE(refl_history_undo(history) == REFL_OK && model_alike(ref, original));
    REQUIRE(refl_history_redo(history) == REFL_OK && model_alike(ref, expected));
}

static void check_patch(const refl_type *type, const char *text, size_t size)
{
    const refl_ref ref = new_filled(type, true), original = new_filled(type, true);
    refl_history *history = refl_history_new(ref, NULL);
    refl_buffer before = written_as(REFL_FORMAT_CBOR, ref);
    const refl_status status = refl_patch(ref, text, size);
    if (status != REFL_OK)
        require_written(REFL_FORMAT_CBOR, ref, &before);
    if (status != REFL_ERROR_LIMIT) {
        const refl_ref expected = model_patch(original, text, size);
        REQUIRE((expected.ptr != NULL) == (status == REFL_OK));
        REQUIRE(!expected.ptr || model_alike(ref, expected));
        check_steps(history, ref, original, expected);
        refl_delete(expected);
    }
    refl_history_free(history);
    refl_buffer_free(&before);
    refl_delete(ref);
    refl_delete(original);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    refl_value parsed = {0};
    const char *text = (const char *)data;
    const bool worthwhile =
        refl_json_read(refl_value_ref(&parsed), text, size,
                       &(refl_read_options){.max_depth = MAX_DEPTH}) == REFL_OK &&
        parsed.kind == REFL_VALUE_LIST && refl_tree_list(&parsed)->count <= MAX_OPERATIONS;
    refl_value_fini(&parsed);
    const refl_type *const types[] = {refl_typeof(Level), refl_typeof(Hunt), refl_typeof(Kinds),
                                      refl_typeof(Shop), refl_typeof(refl_value)};
    for (size_t i = 0; worthwhile && i < sizeof types / sizeof(const refl_type *); i++)
        check_patch(types[i], text, size);
    return 0;
}
