#include "serial/walk.h"

bool refl_is_inline(const refl_form *form)
{
    return form->kind == REFL_FORM_ARRAY ||
           (form->kind == REFL_FORM_SEQUENCE &&
            refl_recipe_of(form->type)->layout == REFL_LAYOUT_INLINE);
}

bool refl_is_holder(const refl_form *form)
{
    if (form->kind == REFL_FORM_VALUE)
        return true;
    return form->kind >= REFL_FORM_ARRAY && form->kind <= REFL_FORM_CHILD &&
           (refl_is_inline(form) || (form->type->flags & REFL_FLAG_OWNED));
}

const refl_form *refl_held_form(const refl_form *holder, const refl_type *type)
{
    return type == holder->plan->element ? refl_element_form(holder) : refl_form_of(type);
}

refl_status refl_next_held(refl_runs *runs, const refl_form *holder, const refl_form **form)
{
    *form = NULL;
    return !refl_runs_next(runs) || (*form = refl_held_form(holder, runs->type)) ? REFL_OK
                                                                                 : refl_failure();
}

static bool is_wanted(const refl_walker *walker, const refl_form *form)
{
    return walker->leaves || form->kind >= REFL_FORM_STRUCT;
}

REFL_NOINLINE static refl_status walk_held(refl_walker *walker, refl_spot holder)
{
    const refl_form_kind kind = holder.form->kind;
    refl_runs runs;
    REFL_TRY(refl_runs_start(&runs, holder.form->type, holder.at));
    for (const refl_form *form = NULL;;) {
        REFL_TRY(refl_next_held(&runs, holder.form, &form));
        if (!form)
            return REFL_OK;
        for (size_t i = 0; is_wanted(walker, form) && i < runs.count; i++)
            if (refl_walk_saved(walker, (refl_spot){form, runs.at + i * runs.type->size}) !=
                REFL_OK)
                return kind == REFL_FORM_MAP  ? refl_error_in_item(holder.form->type, &runs.item)
                       : kind < REFL_FORM_MAP ? refl_error_in_index(runs.item.index + i)
                                              : refl_failure();
    }
}

static refl_status walk_fields(refl_walker *walker, refl_spot owner)
{
    const refl_fields *fields = owner.form->fields;
    for (const refl_field *field = fields->items; field < fields->items + fields->count; field++)
        if (is_wanted(walker, &field->form) && refl_has_address(field, owner.at) &&
            refl_is_present(field->property, owner.at) &&
            refl_walk_saved(walker, (refl_spot){&field->form, owner.at + field->offset}) != REFL_OK)
            return refl_error_in_name(field->key.text);
    const refl_field *rest = fields->rest;
    return rest ? refl_walk_saved(walker, (refl_spot){&rest->form, owner.at + rest->offset})
                : REFL_OK;
}

/// Pointers and values are no levels, but for those that hold only another such.
static bool is_level(refl_spot spot)
{
    const refl_value *value = (const void *)spot.at;
    if (spot.form->kind == REFL_FORM_VALUE)
        return value->kind == REFL_VALUE_INSTANCE;
    return spot.form->kind != REFL_FORM_CHILD;
}

refl_status refl_walk_saved(refl_walker *walker, refl_spot spot)
{
    const bool is_struct = spot.form->kind == REFL_FORM_STRUCT;
    if (walker->room > 0 && (is_struct || refl_is_holder(spot.form))) {
        const bool counts = is_level(spot);
        walker->room -= counts;
        const refl_status status = is_struct ? walk_fields(walker, spot) : walk_held(walker, spot);
        walker->room += counts;
        REFL_TRY(status);
    }
    return walker->visit(walker, spot);
}
