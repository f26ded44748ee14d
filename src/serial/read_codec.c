/// The rules for reading through the user's decoder.
///
/// A codec stands for all of an instance, plain members too, and a transaction stages none of
/// those. So for one in the target's own bytes they are made aside, and exchanged at the commit.
#include "serial/reader.h"
#include "value/init.h"

#include <string.h>

/// The members of an instance that are not staged: the new ones, or once exchanged the old.
typedef struct aside {
    const refl_type *type;
    char *instance; // followed by room for another
    void *place;    // NULL until they have been exchanged
    struct aside *earlier;
} aside;

static refl_status exchange(uintptr_t unused, void *place, void *argument)
{
    (void)unused;
    aside *a = argument;
    const size_t size = a->type->size;
    const char *was = memcpy(a->instance + size, place, size);
    refl_move_members(a->type, memcpy(place, a->instance, size), was, REFL_EXTENT_SAVED);
    refl_move_members(a->type, memcpy(a->instance, was, size), NULL, REFL_EXTENT_SAVED);
    a->place = place;
    return REFL_OK;
}

/// An all-zero instance that will be exchanged with the one staged at `to`; NULL with an error.
static void *set_aside(refl_reader *r, const refl_type *type, void *to)
{
    static const refl_hook exchanging = {exchange, 0};
    aside *a = REFL_ARENA_NEW(&r->arena, aside);
    char *instance = a ? refl_reallocate(NULL, 0, 2, type->size, type->align) : NULL;
    if (!instance)
        return NULL;
    *a = (aside){type, memset(instance, 0, type->size), NULL, r->asides};
    r->asides = a;
    return refl_call_later(r, &exchanging, to, a) == REFL_OK ? instance : NULL;
}

void refl_end_asides(refl_reader *r, bool undo)
{
    for (aside *a = r->asides; a; a = a->earlier) {
        if (undo && a->place)
            exchange(0, a->place, a);
        refl_release_instance(a->type, a->instance);
        refl_free(a->instance);
    }
}

static bool has_unstaged_members(const refl_reader *r, const refl_type *type, const void *to)
{
    const refl_plan *plan = refl_plan_ready(type);
    return refl_is_in_target(r, to) && (!plan->whole || plan->has_init_hooks);
}

refl_status refl_reset_decoded(refl_reader *r, const refl_type *type, void *to)
{
    if (!refl_plan_of(type))
        return refl_failure();
    if (!has_unstaged_members(r, type, to))
        return REFL_OK;
    void *initial = set_aside(r, type, to);
    return initial ? refl_prepare_slowly(&(refl_form){.type = type}, initial) : REFL_ERROR_MEMORY;
}

/// Runs the user's decoder on memory that is all zero.
static refl_status decode(const refl_form *form, void *to, const refl_value *encoded)
{
    REFL_TRY(refl_init_all(form->type, to, 1));
    REFL_TRY(refl_hook_call(form->decode, to, refl_unconst(encoded)));
    return refl_is_scalar(form->type) && form->range ? refl_check_scalar(form, to) : REFL_OK;
}

static refl_status decode_aside(refl_reader *r, const refl_form *form, void *to,
                                const refl_value *encoded)
{
    void *instance = set_aside(r, form->type, to);
    if (!instance)
        return REFL_ERROR_MEMORY;
    REFL_TRY(decode(form, instance, encoded));
    refl_move_members(form->type, to, instance, REFL_EXTENT_SAVED);
    refl_move_members(form->type, instance, NULL, REFL_EXTENT_SAVED);
    return REFL_OK;
}

/// An object must keep its identity, so its decoder works on the object itself.
static refl_status decode_in_object(refl_reader *r, const refl_form *form, void *to,
                                    refl_value *encoded)
{
    refl_value *kept = refl_keep(r, *encoded);
    *encoded = (refl_value){0};
    if (!kept)
        return REFL_ERROR_MEMORY;
    REFL_TRY(refl_fill_struct(r, form->type, to, NULL, false));
    return refl_call_later(r, form->decode, to, kept);
}

static refl_status decode_staged(refl_reader *r, const refl_form *form, void *to,
                                 refl_value *encoded)
{
    if (has_unstaged_members(r, form->type, to))
        return form->type->flags & REFL_FLAG_IDENTITY ? decode_in_object(r, form, to, encoded)
                                                      : decode_aside(r, form, to, encoded);
    if (form->prepares && !refl_is_in_target(r, to))
        refl_release_instance(form->type, to);
    return decode(form, to, encoded);
}

refl_status refl_read_decoded(refl_reader *r, const refl_form *form, void *to)
{
    const char *mark = refl_next_in_document(r) ? r->mark : r->at;
    refl_value encoded = {0};
    refl_status status = refl_read_plain(r, &encoded);
    if (status == REFL_OK) {
        r->mark = mark;
        status = decode_staged(r, form, to, &encoded);
    }
    refl_value_fini(&encoded);
    return status == REFL_OK ? refl_run_load_hooks(r, form->type, to, refl_waiting(r)) : status;
}
