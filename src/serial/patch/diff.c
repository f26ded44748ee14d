#include "serial/patch/diff.h"

#include "core/memory.h"
#include "serial/pointer_text.h"
#include "serial/tree.h"

enum {
    LOOK_AHEAD = 32 // the longest run of added or removed elements that is searched for
};

static refl_status emit(const refl_differ *d, const char *name, const refl_value *value)
{
    const refl_string path = refl_buffer_text(&d->path);
    refl_value *operation = refl_tree_push(d->operations);
    if (!operation)
        return refl_failure();
    REFL_TRY(refl_value_new_map(operation));
    REFL_TRY(refl_tree_set(operation, "op", refl_value_string(name)));
    REFL_TRY(refl_tree_set(operation, "path", refl_value_text(path.text, path.length)));
    return value ? refl_tree_set(operation, "value", *value) : REFL_OK;
}

static refl_status diff_at_key(refl_differ *d, refl_string key, const refl_value *before,
                               const refl_value *after)
{
    const size_t size = d->path.size;
    REFL_TRY(refl_pointer_add_key(&d->path, key));
    REFL_TRY(refl_diff_values(d, before, after));
    refl_pointer_cut(&d->path, size);
    return REFL_OK;
}

static refl_status diff_at_index(refl_differ *d, size_t index, const refl_value *before,
                                 const refl_value *after)
{
    const refl_number_label digits = refl_label_number(refl_number_of_uint(index));
    return diff_at_key(d, refl_string_of(digits.text), before, after);
}

static refl_status diff_maps(refl_differ *d, const refl_value *before, const refl_value *after)
{
    for (refl_map_item item = {0}; refl_tree_next(before, &item);) {
        const refl_string key = refl_item_key(&item);
        REFL_TRY(diff_at_key(d, key, item.value, refl_tree_find(after, key)));
    }
    for (refl_map_item item = {0}; refl_tree_next(after, &item);)
        if (!refl_tree_find(before, refl_item_key(&item)))
            REFL_TRY(diff_at_key(d, refl_item_key(&item), NULL, item.value));
    return REFL_OK;
}

/// What is left of a list, with a hash for each element. The hashes only choose which elements to
/// compare with which, so a collision cannot make a patch wrong.
typedef struct side {
    const refl_value *items;
    const uint64_t *hashes;
    size_t count;
} side;

static const refl_value *advance(side *s)
{
    s->hashes++;
    s->count--;
    return s->items++;
}

/// Whether the two fall into step, for two elements or to the end, once `a` loses `skipped`.
static bool in_step_after(side a, size_t skipped, side b)
{
    if (skipped >= a.count || a.hashes[skipped] != b.hashes[0])
        return false;
    return skipped + 1 == a.count || b.count == 1 || a.hashes[skipped + 1] == b.hashes[1] ||
           a.count - skipped == b.count;
}

/// How many elements to remove (above 0) or add (below 0) before two are compared. The search is
/// bounded, which keeps the whole diff linear.
static ptrdiff_t next_gap(side before, side after)
{
    const ptrdiff_t surplus = (ptrdiff_t)before.count - (ptrdiff_t)after.count;
    if (before.count == 0 || after.count == 0)
        return surplus;
    if (before.hashes[0] == after.hashes[0])
        return 0;
    for (size_t gap = 1; gap <= LOOK_AHEAD; gap++) {
        if (in_step_after(before, gap, after))
            return (ptrdiff_t)gap;
        if (in_step_after(after, gap, before))
            return -(ptrdiff_t)gap;
    }
    const bool lines_up = surplus > 0 ? in_step_after(before, (size_t)surplus, after)
                                      : in_step_after(after, (size_t)-surplus, before);
    return lines_up ? surplus : 0;
}

/// Goes through the two lists, searching for gaps or else comparing by position. It counts the
/// elements that differ in `*cost` or, if that is NULL, emits their operations from `index` on.
static refl_status align(refl_differ *d, size_t index, side before, side after, bool searches,
                         size_t *cost)
{
    for (ptrdiff_t gap = 0; before.count > 0 || after.count > 0; gap += (gap < 0) - (gap > 0)) {
        if (gap == 0 && (searches || before.count == 0 || after.count == 0))
            gap = next_gap(before, after);
        if (cost)
            *cost += gap != 0 || before.hashes[0] != after.hashes[0];
        const refl_value *old = gap >= 0 ? advance(&before) : NULL;
        const refl_value *fresh = gap <= 0 ? advance(&after) : NULL;
        if (!cost)
            REFL_TRY(diff_at_index(d, index, old, fresh));
        index += fresh != NULL;
    }
    return REFL_OK;
}

static refl_status diff_middles(refl_differ *d, size_t index, side before, side after)
{
    uint64_t *hashes =
        refl_reallocate(NULL, 0, before.count + after.count, sizeof *hashes, sizeof *hashes);
    if (!hashes)
        return REFL_ERROR_MEMORY;
    for (size_t i = 0; i < before.count; i++)
        hashes[i] = refl_tree_hash(&before.items[i]);
    for (size_t i = 0; i < after.count; i++)
        hashes[before.count + i] = refl_tree_hash(&after.items[i]);
    before.hashes = hashes;
    after.hashes = hashes + before.count;
    size_t searched = 0, by_position = 0;
    align(d, index, before, after, true, &searched);
    align(d, index, before, after, false, &by_position);
    const refl_status status = align(d, index, before, after, searched < by_position, NULL);
    refl_free(hashes);
    return status;
}

refl_status refl_diff_lists(refl_differ *d, size_t index, const refl_list *before,
                            const refl_list *after)
{
    if (before->count == 1 && after->count == 1)
        return diff_at_index(d, index, before->items, after->items);
    size_t start = 0, old_end = before->count, new_end = after->count;
    while (start < old_end && start < new_end &&
           refl_tree_same(&before->items[start], &after->items[start]))
        start++;
    while (start < old_end && start < new_end &&
           refl_tree_same(&before->items[old_end - 1], &after->items[new_end - 1])) {
        old_end--;
        new_end--;
    }
    if (start == old_end && start == new_end)
        return REFL_OK;
    return diff_middles(
        d, index + start,
        (side){start < old_end ? before->items + start : NULL, NULL, old_end - start},
        (side){start < new_end ? after->items + start : NULL, NULL, new_end - start});
}

refl_status refl_diff_values(refl_differ *d, const refl_value *before, const refl_value *after)
{
    if (!before)
        return after ? emit(d, "add", after) : REFL_OK;
    if (after && before->kind == after->kind) {
        if (before->kind == REFL_VALUE_MAP)
            return diff_maps(d, before, after);
        if (before->kind == REFL_VALUE_LIST)
            return refl_diff_lists(d, 0, refl_tree_list(before), refl_tree_list(after));
        if (refl_tree_same(before, after))
            return REFL_OK;
    }
    if (d->guarded)
        REFL_TRY(emit(d, "test", before));
    return emit(d, after ? "replace" : "remove", after);
}

refl_status refl_diff_documents(const refl_value *before, const refl_value *after,
                                refl_string prefix, bool guarded, refl_value *operations)
{
    refl_differ d = {.operations = operations, .guarded = guarded};
    refl_status status = refl_value_new_list(operations);
    if (status == REFL_OK)
        status = refl_buffer_append(&d.path, prefix.text, prefix.length);
    if (status == REFL_OK)
        status = refl_diff_values(&d, before, after);
    refl_buffer_free(&d.path);
    return status;
}

void refl_report_operations(const refl_value *operations, const refl_patch_options *options)
{
    if (!options->on_change)
        return;
    refl_vector_each(operation, refl_tree_list(operations)) {
        const char *name = refl_tree_find(operation, refl_string_of("op"))->string.text;
        if (strcmp(name, "move") == 0)
            options->on_change(options->user,
                               refl_tree_find(operation, refl_string_of("from"))->string.text);
        if (strcmp(name, "test") != 0)
            options->on_change(options->user,
                               refl_tree_find(operation, refl_string_of("path"))->string.text);
    }
}
