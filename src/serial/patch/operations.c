/// The six operations of RFC 6902.
#include "serial/patch/overlay.h"
#include "serial/tree.h"

#include <refl/patch.h>

typedef struct operation {
    refl_string path, from;
    const refl_value *value;
} operation;

static refl_status run_add(refl_overlay *o, const operation *op)
{
    refl_patch_node *node = refl_overlay_node(o, op->value);
    return node ? refl_overlay_add(o, op->path, node) : REFL_ERROR_MEMORY;
}

static refl_status run_remove(refl_overlay *o, const operation *op)
{
    refl_patch_node *removed = NULL;
    return refl_overlay_remove(o, op->path, &removed);
}

static refl_status run_replace(refl_overlay *o, const operation *op)
{
    return refl_overlay_replace(o, op->path, op->value);
}

static refl_status run_move(refl_overlay *o, const operation *op)
{
    refl_patch_node *node = NULL;
    if (refl_string_equal(op->from, op->path))
        return refl_overlay_find(o, op->from, &node);
    if (op->path.length > op->from.length && op->path.text[op->from.length] == '/' &&
        memcmp(op->path.text, op->from.text, op->from.length) == 0)
        return refl_fail(REFL_ERROR_ARGUMENT, "a value cannot be moved into itself");
    REFL_TRY(refl_overlay_remove(o, op->from, &node));
    return refl_overlay_add(o, op->path, node);
}

/// Each copy can double the value, and each test can go through all that earlier operations have
/// removed. So work beyond the `allowed` number of values counts towards a limit.
static refl_status render_at(refl_overlay *o, refl_string pointer, size_t allowed,
                             refl_value *document)
{
    refl_patch_node *node = NULL;
    o->rendered = 0;
    REFL_TRY(refl_overlay_find(o, pointer, &node));
    REFL_TRY(refl_overlay_render(o, node, document));
    o->copied += o->rendered > allowed ? o->rendered - allowed : 0;
    return REFL_OK;
}

static refl_status run_copy(refl_overlay *o, const operation *op)
{
    refl_value *copy = refl_overlay_document(o);
    if (!copy)
        return REFL_ERROR_MEMORY;
    REFL_TRY(render_at(o, op->from, 0, copy));
    return run_add(o, &(operation){.path = op->path, .value = copy});
}

static refl_status run_test(refl_overlay *o, const operation *op)
{
    refl_value found = {0};
    refl_status status = render_at(o, op->path, refl_tree_size(op->value), &found);
    if (status == REFL_OK && !refl_tree_equivalent(&found, op->value))
        status = refl_fail(REFL_ERROR_STATE, "the value is not the one expected");
    refl_value_fini(&found);
    return status;
}

static const struct kind {
    char name[8];
    bool needs_value, needs_from;
    refl_status (*run)(refl_overlay *o, const operation *op);
} kinds[] = {
    {"add", true, false, run_add},         {"remove", false, false, run_remove},
    {"replace", true, false, run_replace}, {"move", false, true, run_move},
    {"copy", false, true, run_copy},       {"test", true, false, run_test},
};

static refl_status text_member(const refl_value *object, const char *key, refl_string *text)
{
    const refl_value *member = refl_tree_find(object, refl_string_of(key));
    if (!member || member->kind != REFL_VALUE_STRING)
        return refl_fail(REFL_ERROR_SYNTAX, "\"%s\" %s", key,
                         member ? "must be a string" : "is missing");
    *text = member->string;
    return REFL_OK;
}

static const struct kind *kind_of(const refl_value *object)
{
    refl_string name = refl_string_of("");
    if (object->kind != REFL_VALUE_MAP) {
        refl_fail(REFL_ERROR_SYNTAX, "it must be an object with \"op\" and \"path\"");
        return NULL;
    }
    if (text_member(object, "op", &name) != REFL_OK)
        return NULL;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (refl_string_equal(name, refl_string_of(kinds[i].name)))
            return &kinds[i];
    refl_fail(REFL_ERROR_SYNTAX, "\"%.*s\" is not add, remove, replace, move, copy or test",
              refl_quoted_length(name.text, name.length), name.text);
    return NULL;
}

static refl_status run_one(refl_overlay *o, const refl_value *object)
{
    operation op = {refl_string_of(""), refl_string_of(""), NULL};
    const struct kind *kind = kind_of(object);
    if (!kind)
        return refl_failure();
    REFL_TRY(text_member(object, "path", &op.path));
    if (kind->needs_from)
        REFL_TRY(text_member(object, "from", &op.from));
    if (kind->needs_value && !(op.value = refl_tree_find(object, refl_string_of("value"))))
        return refl_fail(REFL_ERROR_SYNTAX, "\"value\" is missing");
    if (kind->run(o, &op) == REFL_OK)
        return o->copied <= REFL_MAX_COPIED_VALUES
                   ? REFL_OK
                   : refl_fail(REFL_ERROR_LIMIT, "the patch copies more than %d values",
                               REFL_MAX_COPIED_VALUES);
    return refl_fail(refl_failure(), "%s %.*s%s%.*s: %s", kind->name,
                     refl_quoted_length(op.from.text, op.from.length), op.from.text,
                     kind->needs_from ? " to " : "",
                     refl_quoted_length(op.path.text, op.path.length), op.path.text,
                     refl_last_error()->message);
}

refl_status refl_overlay_run(refl_overlay *o, const refl_value *operations)
{
    if (operations->kind != REFL_VALUE_LIST)
        return refl_fail(REFL_ERROR_SYNTAX, "a patch is an array of operations");
    const refl_list *list = refl_tree_list(operations);
    for (size_t i = 0; i < list->count; i++)
        if (run_one(o, &list->items[i]) != REFL_OK)
            return refl_fail(refl_failure(), "operation %zu: %s", i + 1, refl_last_error()->cause);
    return REFL_OK;
}
