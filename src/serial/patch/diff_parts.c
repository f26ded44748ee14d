/// refl_diff. It goes through structs and arrays where they lie, and makes documents only of the
/// parts that differ or that have no simpler way to be compared.
#include "serial/patch/diff.h"
#include "serial/patch/part.h"
#include "serial/pointer_text.h"
#include "serial/tree.h"
#include "value/storage.h"

typedef struct comparison {
    refl_differ differ;
    refl_source old, fresh;
    size_t depth;
} comparison;

/// One place in both values. A part whose `at` is NULL is absent.
typedef struct pair {
    refl_part old, fresh;
} pair;

/// With `same` the functions below only find out whether there is a difference, and clear it if so.
static refl_status compare(comparison *c, pair p, bool *same);

static bool is_decided(const bool *same)
{
    return same && !*same;
}

static refl_status compare_documents(comparison *c, const pair *p, bool *same)
{
    refl_value old = {0}, fresh = {0};
    refl_status status = p->old.at ? refl_part_write(&c->old, &p->old, &old) : REFL_OK;
    if (status == REFL_OK && p->fresh.at)
        status = refl_part_write(&c->fresh, &p->fresh, &fresh);
    if (status == REFL_OK && same)
        *same = p->old.at && p->fresh.at && refl_tree_same(&old, &fresh);
    else if (status == REFL_OK)
        status = refl_diff_values(&c->differ, p->old.at ? &old : NULL, p->fresh.at ? &fresh : NULL);
    refl_value_fini(&old);
    refl_value_fini(&fresh);
    return status;
}

/// Whether two leaves are the same for certain, by their bytes.
static bool are_same_leaves(const refl_form *form, const char *old, const char *fresh)
{
    if (form->kind >= REFL_FORM_BOOL && form->kind <= REFL_FORM_ENUM)
        return memcmp(old, fresh, form->type->size) == 0;
    if (form->kind != REFL_FORM_STRING)
        return form->kind == REFL_FORM_CHARS && strncmp(old, fresh, form->type->size) == 0;
    const char *left = refl_load_pointer(old), *right = refl_load_pointer(fresh);
    return left && right ? strcmp(left, right) == 0 : left == right;
}

/* ---- Structs ---- */

/// Whether each key means the same field in both.
static bool have_same_fields(const pair *p)
{
    const refl_fields *fields = p->old.form->fields;
    for (const refl_field *field = fields->items; field < fields->items + fields->count; field++)
        if (!field->direct && refl_property_is_live(field->property, p->old.at) !=
                                  refl_property_is_live(field->property, p->fresh.at))
            return false;
    return !fields->rest;
}

static refl_status compare_field(comparison *c, const pair *owners, const refl_field *field,
                                 bool *same)
{
    const size_t size = c->differ.path.size;
    pair members;
    REFL_TRY(refl_part_member(&owners->old, field, &members.old));
    REFL_TRY(refl_part_member(&owners->fresh, field, &members.fresh));
    if (!same)
        REFL_TRY(refl_pointer_add_key(&c->differ.path, field->key));
    REFL_TRY(members.old.at || members.fresh.at ? compare(c, members, same) : REFL_OK);
    refl_pointer_cut(&c->differ.path, size);
    return REFL_OK;
}

static refl_status compare_structs(comparison *c, const pair *p, bool *same)
{
    const refl_fields *fields = p->old.form->fields;
    for (size_t i = 0; i < fields->count && !is_decided(same); i++) {
        const refl_field *field = &fields->items[i];
        if (field->direct &&
            are_same_leaves(&field->form, p->old.at + field->offset, p->fresh.at + field->offset))
            continue;
        if (compare_field(c, p, field, same) != REFL_OK)
            return refl_error_in_name(field->key.text);
    }
    return REFL_OK;
}

/* ---- Arrays ---- */

/// The elements from `start` up to each array's end.
typedef struct stretch {
    size_t start, old_end, fresh_end;
} stretch;

static refl_status compare_elements(comparison *c, const pair *arrays, size_t old, size_t fresh,
                                    bool *same)
{
    const pair elements = {refl_part_element(&arrays->old, old),
                           refl_part_element(&arrays->fresh, fresh)};
    return compare(c, elements, same) == REFL_OK ? REFL_OK : refl_error_in_index(fresh);
}

static refl_status write_elements(refl_source *source, const refl_part *array, size_t start,
                                  size_t end, refl_value *list)
{
    REFL_TRY(refl_value_new_list(list));
    for (size_t i = start; i < end; i++) {
        const refl_part element = refl_part_element(array, i);
        refl_value *slot = refl_tree_push(list);
        if (!slot || refl_part_write(source, &element, slot) != REFL_OK)
            return refl_error_in_index(i);
    }
    return REFL_OK;
}

/// Elements may have come, gone or shifted in a stretch of several.
static refl_status diff_stretch(comparison *c, const pair *arrays, stretch s)
{
    const size_t size = c->differ.path.size;
    if (s.old_end == s.start + 1 && s.fresh_end == s.start + 1) {
        REFL_TRY(refl_pointer_add_index(&c->differ.path, s.start));
        REFL_TRY(compare_elements(c, arrays, s.start, s.start, NULL));
        refl_pointer_cut(&c->differ.path, size);
        return REFL_OK;
    }
    refl_value old = {0}, fresh = {0};
    refl_status status = write_elements(&c->old, &arrays->old, s.start, s.old_end, &old);
    if (status == REFL_OK)
        status = write_elements(&c->fresh, &arrays->fresh, s.start, s.fresh_end, &fresh);
    if (status == REFL_OK)
        status = refl_diff_lists(&c->differ, s.start, refl_tree_list(&old), refl_tree_list(&fresh));
    refl_value_fini(&old);
    refl_value_fini(&fresh);
    return status;
}

/// Moves `*index` on, up to `end`, for as long as the elements there are `wanted` to be the same.
static refl_status skip_while(comparison *c, const pair *arrays, bool wanted, size_t end,
                              size_t *index)
{
    for (; *index < end; ++*index) {
        bool same = true;
        REFL_TRY(compare_elements(c, arrays, *index, *index, &same));
        if (same != wanted)
            break;
    }
    return REFL_OK;
}

static refl_status diff_resized(comparison *c, const pair *arrays, stretch s)
{
    for (; s.start < s.old_end && s.start < s.fresh_end; s.old_end--, s.fresh_end--) {
        bool same = true;
        REFL_TRY(compare_elements(c, arrays, s.old_end - 1, s.fresh_end - 1, &same));
        if (!same)
            break;
    }
    return diff_stretch(c, arrays, s);
}

static refl_status compare_arrays(comparison *c, const pair *p, bool *same)
{
    const size_t length = refl_storage_length(p->old.form->type, p->old.at);
    stretch s = {0, length, refl_storage_length(p->fresh.form->type, p->fresh.at)};
    REFL_TRY(skip_while(c, p, true, length < s.fresh_end ? length : s.fresh_end, &s.start));
    if (same) {
        *same = s.start == length && s.fresh_end == length;
        return REFL_OK;
    }
    if (s.fresh_end != length)
        return diff_resized(c, p, s);
    while (s.start < length) {
        size_t end = s.start + 1;
        REFL_TRY(skip_while(c, p, false, length, &end));
        REFL_TRY(diff_stretch(c, p, (stretch){s.start, end, end}));
        s.start = end;
        REFL_TRY(skip_while(c, p, true, length, &s.start));
    }
    return REFL_OK;
}

/* ---- Any part ---- */

static refl_status compare(comparison *c, pair p, bool *same)
{
    const refl_form *form = p.old.form;
    if (form != p.fresh.form || p.old.proxied || form->kind == REFL_FORM_VALUE)
        return compare_documents(c, &p, same);
    if (are_same_leaves(form, p.old.at, p.fresh.at))
        return REFL_OK;
    pair inside = p;
    refl_outline outline = REFL_OUTLINE_LEAF;
    REFL_TRY(refl_part_open(&inside.old, &outline));
    REFL_TRY(refl_part_open(&inside.fresh, &outline));
    form = inside.old.form;
    const bool walks = form == inside.fresh.form && form->type != refl_typeof(refl_list) &&
                       (form->kind == REFL_FORM_STRUCT ? have_same_fields(&inside)
                                                       : outline == REFL_OUTLINE_ARRAY);
    if (!walks)
        return compare_documents(c, &p, same);
    if (c->depth++ >= c->old.options->max_depth)
        return refl_fail_too_deep(c->old.options->max_depth);
    REFL_TRY((form->kind == REFL_FORM_STRUCT ? compare_structs : compare_arrays)(c, &inside, same));
    c->depth--;
    return REFL_OK;
}

static refl_status find_operations(refl_ref before, refl_ref after,
                                   const refl_write_options *options, refl_value *operations)
{
    REFL_TRY(refl_check_ref(before));
    REFL_TRY(refl_check_ref(after));
    REFL_TRY(refl_value_new_list(operations));
    comparison c = {.differ = {.operations = operations},
                    .old = {.root = before, .options = options},
                    .fresh = {.root = after, .options = options}};
    const pair wholes = {refl_part_of(before), refl_part_of(after)};
    const bool failed =
        !wholes.old.form || !wholes.fresh.form || compare(&c, wholes, NULL) != REFL_OK;
    refl_buffer_free(&c.differ.path);
    refl_pile_free(&c.old.blocks);
    refl_pile_free(&c.fresh.blocks);
    return failed ? refl_error_of(after.type->name) : REFL_OK;
}

refl_status refl_diff_with(refl_ref before, refl_ref after, refl_buffer *out,
                           const refl_patch_options *options)
{
    const refl_patch_options given = options ? *options : (refl_patch_options){0};
    if (!out && !given.on_change)
        return refl_fail_null("the buffer");
    refl_write_options write = given.write;
    refl_value operations = {0};
    write.max_depth = refl_value_depth(&given);
    refl_status status = find_operations(before, after, &write, &operations);
    write.plain_values = true;
    write.max_depth = refl_patch_depth(&given);
    if (status == REFL_OK && out)
        status = refl_json_write(refl_value_ref(&operations), out, &write);
    if (status == REFL_OK)
        refl_report_operations(&operations, &given);
    refl_value_fini(&operations);
    return status;
}

refl_status refl_diff(refl_ref before, refl_ref after, refl_buffer *out)
{
    return refl_diff_with(before, after, out, NULL);
}
