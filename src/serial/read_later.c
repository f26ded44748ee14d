/// What waits for the end of a read: references, setters and hooks.
#include "serial/agenda.h"
#include "serial/reader.h"
#include "value/storage.h"

#include <string.h>

enum {
    LINK,         // a form; the data is the JSON Pointer, unless that is in the input at `mark`
    LOAD,         // a type, whose load hooks run
    CALL,         // a hook; the data is the address of its argument
    SET_SCALAR,   // a property; the data is the value
    SET_OWNED,    // a property; the data is the address of the text or the instance
    SET_BORROWED, // the same
    PLACE,        // a property, whose setter the transaction calls next
};

typedef struct refl_later {
    refl_agenda agenda;
    refl_agenda_place next; // to run
    refl_hook runner;       // an action of the transaction, which runs chores up to an index
    refl_chore place;       // the last that ran, if it is a PLACE
    refl_buffer step;       // of a JSON Pointer
} refl_later;

/* ---- Where a chore is ---- */

/// Copies each frame once, however many chores lie under it.
static bool make_lasting(refl_reader *r, refl_frame *frame)
{
    if (!frame || frame->lasting)
        return true;
    refl_frame copy = *frame;
    if (!make_lasting(r, frame->parent) ||
        (copy.text && !(copy.text = refl_arena_copy(&r->arena, copy.text, copy.length))))
        return false;
    copy.parent = frame->parent ? frame->parent->lasting : NULL;
    frame->lasting = refl_arena_copy(&r->arena, &copy, sizeof copy);
    return frame->lasting != NULL;
}

/// A path takes much memory, so it is kept only if a search of the result could not find it.
static bool needs_path(const refl_reader *r, const refl_chore *chore)
{
    return chore->kind == CALL || chore->kind == PLACE || r->in_argument > 0 ||
           r->root.at != r->transaction.staged;
}

typedef struct search {
    refl_walker walker;
    const refl_chore *chore;
    const refl_type *type; // or NULL for a reference
} search;

static refl_status stop_at_chore(refl_walker *walker, refl_spot spot)
{
    const search *s = (search *)walker;
    const bool found =
        spot.at == s->chore->at &&
        (s->type ? refl_is_a(spot.form->type, s->type) : spot.form->kind == REFL_FORM_REFERENCE);
    return found ? refl_failure() : REFL_OK;
}

/// Gives the last error the place of a chore, which lies in the value at `root`.
REFL_COLD static refl_status fail_at(refl_reader *r, const refl_chore *chore, void *root)
{
    const refl_property *property = chore->subject;
    const refl_type *type = chore->kind >= SET_SCALAR ? property->owner
                            : chore->kind == LOAD     ? chore->subject
                                                      : NULL;
    search s = {{stop_at_chore, r->options.max_depth, false}, chore, type};
    r->mark = chore->mark;
    if (chore->kind >= SET_SCALAR)
        refl_error_in_name(refl_file_name(property->notes, property->name));
    for (const refl_frame *frame = chore->path; frame; frame = frame->parent)
        refl_error_in_frame(frame);
    if (!chore->path && !needs_path(r, chore))
        refl_walk_saved(&s.walker, (refl_spot){r->root.form, root});
    return refl_failure();
}

/* ---- Doing chores ---- */

static void *final_address(const refl_reader *r, void *at)
{
    const refl_transaction *t = &r->transaction;
    return refl_is_staged(r, at) ? (char *)t->target.ptr + ((char *)at - t->staged) : at;
}

static refl_status point_link(refl_reader *r, const refl_chore *link)
{
    const refl_form *form = link->subject;
    refl_token pointer = {.text = link->data};
    void *target = NULL;
    if (!link->data.text) {
        r->at = link->mark;
        REFL_TRY(r->syntax->token(r, &pointer));
    }
    REFL_TRY(
        refl_link_follow(r->root, pointer.text, form->plan->element, &r->later->step, &target));
    refl_store_pointer(link->at, final_address(r, target));
    return REFL_OK;
}

static refl_status point_links(refl_reader *r)
{
    const refl_agenda *agenda = &r->later->agenda;
    REFL_TRY(refl_transaction_catch_up(&r->transaction));
    for (refl_agenda_place place = {0}; place.index < agenda->end.index;) {
        const refl_chore chore = refl_agenda_next(agenda, &place);
        if (chore.kind == LINK && point_link(r, &chore) != REFL_OK)
            return fail_at(r, &chore, r->root.at);
    }
    return REFL_OK;
}

/// The value that a setter waits for; a scalar is put in `room`.
static refl_value argument_of(const refl_chore *chore, refl_scalar *room)
{
    const refl_type *type = refl_property_type(chore->subject);
    void *at = chore->kind == SET_SCALAR ? memcpy(room, chore->data.text, chore->data.length)
                                         : refl_load_pointer(chore->data.text);
    refl_value value = type->kind == REFL_KIND_STRING
                           ? refl_value_string(at)
                           : (refl_value){.kind = REFL_VALUE_INSTANCE, .ref = {type, at}};
    value.owned = chore->kind == SET_OWNED;
    return value;
}

static refl_status run_chore(const refl_chore *chore)
{
    if (chore->kind == LINK || chore->kind == PLACE)
        return REFL_OK;
    if (chore->kind == LOAD)
        return refl_call_load_hooks(chore->subject, chore->at);
    if (chore->kind == CALL)
        return refl_hook_call(chore->subject, chore->at, refl_load_pointer(chore->data.text));
    refl_scalar room;
    const refl_value value = argument_of(chore, &room);
    return refl_accessor_write(chore->subject, chore->at, &value);
}

static refl_status run_chores(uintptr_t reader, void *unused, void *end)
{
    (void)unused;
    refl_reader *r = (refl_reader *)reader;
    refl_later *later = r->later;
    later->place.kind = LINK;
    while (later->next.index < (uintptr_t)end) {
        refl_chore chore = refl_agenda_next(&later->agenda, &later->next);
        chore.at = final_address(r, chore.at);
        if (run_chore(&chore) != REFL_OK)
            return fail_at(r, &chore, final_address(r, r->root.at));
        if (chore.kind == PLACE)
            later->place = chore;
    }
    return REFL_OK;
}

refl_status refl_end_with_chores(refl_reader *r, refl_status status)
{
    refl_later *later = r->later;
    status = refl_transaction_end(&r->transaction, status == REFL_OK ? point_links(r) : status);
    if (status != REFL_OK && later->place.kind == PLACE)
        fail_at(r, &later->place, NULL);
    for (refl_agenda_place place = {0}; place.index < later->agenda.end.index;) {
        const refl_chore chore = refl_agenda_next(&later->agenda, &place);
        refl_scalar room;
        refl_value value = chore.kind == SET_OWNED ? argument_of(&chore, &room) : (refl_value){0};
        refl_value_fini(&value);
    }
    refl_buffer_free(&later->step);
    refl_pile_free(&later->agenda.headings);
    return status;
}

/* ---- Adding chores ---- */

static refl_action *last_action(const refl_transaction *t)
{
    return (refl_action *)t->actions.items + t->actions.count - 1;
}

/// Chores in a row share one action, which keeps their order with the transaction's own.
static refl_action *runner_action(refl_reader *r)
{
    refl_transaction *t = &r->transaction;
    const refl_hook *runner = &r->later->runner;
    const bool goes_on = t->actions.count > 0 && last_action(t)->hook == runner;
    return goes_on || refl_transaction_call(t, runner, NULL, NULL) == REFL_OK ? last_action(t)
                                                                              : NULL;
}

static refl_status add(refl_reader *r, refl_frame *frame, refl_chore chore)
{
    if (!r->later && !(r->later = REFL_ARENA_NEW(&r->arena, refl_later)))
        return REFL_ERROR_MEMORY;
    r->later->runner = (refl_hook){run_chores, (uintptr_t)r};
    refl_action *action = runner_action(r);
    if (!action || (needs_path(r, &chore) && !make_lasting(r, frame)))
        return REFL_ERROR_MEMORY;
    chore.path = frame && needs_path(r, &chore) ? frame->lasting : NULL;
    chore.mark = chore.mark ? chore.mark : r->mark;
    REFL_TRY(refl_agenda_add(&r->later->agenda, &r->arena, &chore));
    action->is_internal = true;
    action->argument = (void *)(uintptr_t)++r->chores;
    return REFL_OK;
}

refl_status refl_call_later(refl_reader *r, const refl_hook *hook, void *instance, void *argument)
{
    const refl_string address = {(const char *)&argument, sizeof argument};
    return add(r, r->frame, (refl_chore){CALL, hook, instance, .data = address});
}

refl_status refl_load_later(refl_reader *r, const refl_type *type, void *instance)
{
    return add(r, r->frame, (refl_chore){LOAD, type, instance, .mark = NULL});
}

refl_status refl_link_later(refl_reader *r, const refl_form *form, void *slot, refl_string pointer,
                            const char *start)
{
    return add(r, r->frame,
               (refl_chore){LINK, form, slot, start, .data = start ? (refl_string){0} : pointer});
}

static refl_status set_in_target(refl_transaction *t, const refl_property *property, void *owner,
                                 refl_value value)
{
    REFL_TRY(refl_transaction_set(t, property, owner, value));
    last_action(t)->is_internal = true;
    return REFL_OK;
}

refl_status refl_set_later(refl_reader *r, const refl_property *property, void *owner,
                           refl_value value)
{
    // A setter that fails adds the last step itself.
    const char *key = refl_file_name(property->notes, property->name);
    refl_frame *frame = r->frame && r->frame->text == key ? r->frame->parent : r->frame;
    const bool is_instance = value.kind >= REFL_VALUE_LIST;
    const void *at = is_instance ? value.ref.ptr : value.kind ? value.string.text : NULL;
    refl_chore chore = {value.owned ? SET_OWNED : SET_BORROWED, property, owner,
                        .data = {(const char *)&at, sizeof at}};
    if (refl_is_staged(r, owner))
        chore = (refl_chore){PLACE, property, owner,
                             .mark = NULL}; // the transaction can take that one back
    else if (is_instance && refl_is_scalar(value.ref.type))
        chore = (refl_chore){SET_SCALAR, property, owner, .data = {at, value.ref.type->size}};
    const refl_status status = add(r, frame, chore);
    if (status == REFL_OK && chore.kind == PLACE)
        return set_in_target(&r->transaction, property, owner, value);
    if (status != REFL_OK || chore.kind == SET_SCALAR)
        refl_value_fini(&value);
    return status;
}
