/// The rules for reading through the user's decoder.
///
/// A codec stands for all of an instance, plain members too, and a transaction stages none of
/// those. So for one in the target's own bytes they are made aside, and exchanged at the commit.
#include "serial/reader.h"
#include "value/init.h"
#include "value/storage.h"

#include <string.h>

/// The members of an instance that are not staged: the new ones, or once exchanged the old.
typedef struct aside {
    const refl_type *type;
    char *instance; // followed by room for another
    void *place;    // NULL until they have been exchanged
    struct aside *earlier;
} aside;

void refl_exchange_unstaged(const refl_type *type, char *a, void *b, refl_extent extent)
{
    const size_t size = type->size;
    char *was = memcpy(a + size, b, size);
    refl_move_members(type, memcpy(b, a, size), was, extent);
    refl_move_members(type, was, a, extent);
    memcpy(a, was, size);
}

static refl_status exchange(uintptr_t unused, void *place, void *argument)
{
    (void)unused;
    aside *a = argument;
    refl_exchange_unstaged(a->type, a->instance, place, REFL_EXTENT_SAVED);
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

static refl_status reset_decoded(refl_reader *r, const refl_type *type, void *to)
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

/* ---- What a merge keeps ---- */

bool refl_needs_recoding(const refl_form *form)
{
    return form->kind == REFL_FORM_CODEC && !(form->type->flags & REFL_FLAG_IDENTITY) &&
           (!form->plan->whole || form->type->kind == REFL_KIND_OPAQUE);
}

refl_status refl_recode(const refl_form *form, void *to, const void *from)
{
    refl_value encoded = {0}, plain = {0};
    refl_status status = refl_hook_call(form->encode, refl_unconst(from), &encoded);
    if (status == REFL_OK)
        status = refl_document_write(refl_value_ref(&encoded), &plain,
                                     &(refl_write_options){.plain_values = true});
    if (status == REFL_OK)
        status = decode(form, to, &plain);
    refl_value_fini(&plain);
    refl_value_fini(&encoded);
    return status;
}

/// Gives the whole instance at `to` what only the codec knows of the one at `from`.
static refl_status carry_over(const refl_form *form, void *to, const void *from)
{
    const refl_type *type = form->type;
    if (!refl_needs_recoding(form) || refl_hook_of(type, REFL_HOOK_COPY))
        return REFL_OK;
    if (type->kind == REFL_KIND_OPAQUE)
        return refl_recode(form, to, from);
    char *made = refl_reallocate(NULL, 0, 2, type->size, type->align);
    if (!made)
        return REFL_ERROR_MEMORY;
    const refl_status status = refl_recode(form, memset(made, 0, type->size), from);
    if (status == REFL_OK)
        refl_exchange_unstaged(type, made, to, REFL_EXTENT_MEMBERS);
    refl_release_instance(type, made);
    refl_free(made);
    return status;
}

refl_status refl_fill_decoded(refl_reader *r, const refl_type *type, const refl_property *property,
                              void *to, const void *base)
{
    if (!r->options.merge || !base)
        return reset_decoded(r, type, to);
    if (refl_is_in_target(r, to) || type->kind == REFL_KIND_OPAQUE)
        return REFL_OK;
    refl_form own;
    if (property)
        REFL_TRY(refl_form_of_property(&own, property));
    const refl_form *form = property ? &own : refl_form_of(type);
    return form ? carry_over(form, to, base) : refl_failure();
}

typedef struct carrier {
    refl_walker walker;
    refl_reader *reader;
    size_t first; // of the transaction's relocations that belong to this copy
    refl_pile relocations;
} carrier;

static refl_status carry_part(refl_walker *walker, refl_spot spot)
{
    carrier *c = (carrier *)walker;
    refl_reader *r = c->reader;
    refl_transaction *t = &r->transaction;
    const refl_type *type = spot.form->type;
    const bool loads = r->options.merge && !r->makes_spare && refl_hook_of(type, REFL_HOOK_LOAD);
    if (!loads && !refl_needs_recoding(spot.form))
        return REFL_OK;
    if (c->relocations.count == 0) {
        REFL_TRY(refl_list_moved(t, c->first, &c->relocations));
        refl_relocations_sort(&c->relocations);
    }
    void *copy = refl_relocated(&c->relocations, spot.at);
    REFL_TRY(carry_over(spot.form, copy, spot.at));
    return loads ? refl_load_later(r, type, copy) : REFL_OK;
}

refl_status refl_stage_kept(refl_reader *r, const refl_type *type, void *to, const void *from,
                            refl_extent extent)
{
    refl_transaction *t = &r->transaction;
    carrier c = {{carry_part, r->options.max_depth, false}, r, t->relocations.count, {0}};
    const refl_form *form = refl_form_of(type);
    if (!form)
        return refl_failure();
    t->is_cautious = true;
    REFL_TRY(refl_stage_copy(t, type, to, from, extent));
    const refl_status status = refl_walk_saved(&c.walker, (refl_spot){form, refl_unconst(from)});
    refl_pile_free(&c.relocations);
    return status;
}
