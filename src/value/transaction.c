#include "value/transaction.h"

#include "value/flat.h"

#include "value/assign.h"
#include "value/storage.h"

#include <string.h>

typedef struct reference {
    const refl_type *type;
    void *slot;
} reference;

static void start(refl_transaction *t, refl_ref target, refl_extent extent)
{
    t->target = target;
    t->staged = NULL;
    t->extent = extent;
    t->depth = t->in_union = t->under_fini = 0;
    t->is_cautious = false;
    t->relocations = REFL_PILE_IN(t->relocation_room);
    t->references = t->actions = t->deferred = (refl_pile){0};
    t->new_members.allocated = t->old_members.allocated = NULL;
}

refl_status refl_transaction_begin(refl_transaction *t, refl_ref target)
{
    start(t, target, REFL_EXTENT_MEMBERS);
    if (!refl_plan_of(target.type))
        return refl_failure();
    if (target.type->flags & REFL_FLAG_FLEXIBLE)
        return refl_fail(REFL_ERROR_OWNERSHIP, "refl cannot make room for a flexible array member");
    t->staged = refl_scratch_open(&t->new_members, target.type);
    return t->staged ? REFL_OK : REFL_ERROR_MEMORY;
}

refl_status refl_transaction_refer(refl_transaction *t, const refl_type *type, void *slot)
{
    reference *added = refl_pile_push(&t->references, sizeof *added);
    if (added)
        *added = (reference){type, slot};
    return added ? REFL_OK : REFL_ERROR_MEMORY;
}

static bool is_staged(const refl_transaction *t, const void *address)
{
    const size_t size = t->target.type->size;
    return (uintptr_t)address - (uintptr_t)t->staged < size + (size == 0);
}

static void *final_address(const refl_transaction *t, void *address)
{
    return is_staged(t, address) ? (char *)t->target.ptr + ((char *)address - t->staged) : address;
}

static refl_status add_action(refl_transaction *t, const refl_action *action)
{
    refl_action *added = refl_pile_push(&t->actions, sizeof *added);
    if (added)
        *added = *action;
    return added ? REFL_OK : REFL_ERROR_MEMORY;
}

refl_status refl_transaction_call(refl_transaction *t, const refl_hook *hook, void *instance,
                                  const void *argument)
{
    return add_action(t, &(refl_action){.instance = final_address(t, instance),
                                        .hook = hook,
                                        .argument = refl_unconst(argument)});
}

refl_status refl_transaction_set(refl_transaction *t, const refl_property *property, void *instance,
                                 refl_value value)
{
    refl_action action = {
        .instance = final_address(t, instance), .property = property, .value = value};
    // Only what outlives a failure needs its old value back.
    action.undoable = action.instance != instance && !t->in_union &&
                      refl_is_live(refl_ref_from(property->owner, action.instance), property);
    refl_status status = REFL_OK;
    if (action.undoable)
        status = refl_accessor_read(property, action.instance, &action.previous);
    if (status == REFL_OK && (status = add_action(t, &action)) == REFL_OK)
        return REFL_OK;
    refl_value_fini(&action.value);
    refl_value_fini(&action.previous);
    return status;
}

static void point_references(refl_transaction *t)
{
    if (t->references.count > 0)
        refl_relocations_sort(&t->relocations);
    for (size_t i = 0; i < t->references.count; i++) {
        const reference *r = (reference *)t->references.items + i;
        void *target = refl_relocated(&t->relocations, refl_reference_get(r->type, r->slot));
        refl_reference_set(r->type, r->slot, final_address(t, target));
    }
}

/// Leaves in `done` how many ran before one failed.
static refl_status run_actions(const refl_transaction *t, size_t *done)
{
    for (*done = 0; *done < t->actions.count; ++*done) {
        const refl_action *action = (refl_action *)t->actions.items + *done;
        if (action->hook && action->is_internal)
            REFL_TRY(action->hook->dispatch(action->hook->which, NULL, action->argument));
        else if (action->hook)
            REFL_TRY(refl_hook_call(action->hook, action->instance, action->argument));
        else if (refl_accessor_write(action->property, action->instance, &action->value) != REFL_OK)
            return action->is_internal ? refl_failure()
                                       : refl_error_in_name(action->property->name);
    }
    return REFL_OK;
}

static void undo_setters(const refl_transaction *t, size_t done)
{
    while (done-- > 0) {
        const refl_action *action = (refl_action *)t->actions.items + done;
        if (action->undoable)
            refl_accessor_write(action->property, action->instance, &action->previous);
    }
}

/// Afterwards `staged` holds the members that lost: the old ones, or on failure the new.
static refl_status commit(refl_transaction *t)
{
    const refl_type *type = t->target.type;
    REFL_TRY(refl_transaction_catch_up(t));
    char *old = refl_scratch_open(&t->old_members, type);
    if (!old)
        return REFL_ERROR_MEMORY;
    point_references(t);
    refl_move_members(type, old, t->target.ptr, t->extent);
    refl_move_members(type, t->target.ptr, t->staged, t->extent);
    size_t done = 0;
    const refl_status status = run_actions(t, &done);
    if (status == REFL_OK) {
        refl_move_members(type, t->staged, old, t->extent);
        return REFL_OK;
    }
    undo_setters(t, done);
    refl_move_members(type, t->staged, t->target.ptr, t->extent);
    refl_move_members(type, t->target.ptr, old, t->extent);
    return status;
}

static void clean_up(refl_transaction *t)
{
    for (size_t i = 0; i < t->actions.count; i++) {
        refl_action *action = (refl_action *)t->actions.items + i;
        refl_value_fini(&action->value);
        refl_value_fini(&action->previous);
    }
    refl_pile_free(&t->relocations);
    refl_pile_free(&t->references);
    refl_pile_free(&t->actions);
    refl_pile_free(&t->deferred);
    refl_scratch_close(&t->new_members);
    refl_scratch_close(&t->old_members);
}

refl_status refl_transaction_end(refl_transaction *t, refl_status status)
{
    if (status == REFL_OK)
        status = commit(t);
    if (t->staged)
        refl_release_all(t->target.type, t->staged, 1, REFL_EXTENT_MEMBERS);
    clean_up(t);
    return status;
}

refl_status refl_replace(refl_ref to, const void *from)
{
    if (to.ptr == from)
        return REFL_OK;
    const refl_plan *plan = refl_plan_ready(to.type);
    if (plan && plan->spans)
        return refl_replace_flat(plan, to.ptr, from);
    refl_transaction t;
    refl_status status = refl_transaction_begin(&t, to);
    if (status == REFL_OK)
        status = refl_stage_copy(&t, to.type, t.staged, from, REFL_EXTENT_MEMBERS);
    return refl_transaction_end(&t, status);
}

refl_status refl_construct_copy(const refl_type *type, void *to, const void *from)
{
    // There is nothing to go back to, so the instance is staged where it will stay.
    refl_transaction t;
    start(&t, refl_ref_from(type, to), REFL_EXTENT_INSTANCE);
    t.staged = to;
    size_t done = 0;
    refl_status status = refl_stage_copy(&t, type, to, from, REFL_EXTENT_INSTANCE);
    if (status == REFL_OK && (status = refl_transaction_catch_up(&t)) == REFL_OK) {
        point_references(&t);
        status = run_actions(&t, &done);
    }
    if (status != REFL_OK) {
        refl_release_instance(type, to);
        memset(to, 0, type->size);
    }
    clean_up(&t);
    return status;
}

refl_status refl_accessor_read(const refl_property *property, const void *owner, refl_value *value)
{
    const refl_type *type = refl_property_type(property);
    refl_scratch scratch = {0};
    void *got = type ? refl_scratch_open(&scratch, type) : NULL;
    refl_status status =
        got ? refl_hook_call(property->detail.member->getter, refl_unconst(owner), got)
            : refl_failure();
    if (status == REFL_OK && type->kind == REFL_KIND_STRING) {
        const refl_value text = refl_value_string(refl_load_pointer(got));
        status = refl_value_copy(value, &text);
    } else if (status == REFL_OK) {
        status = refl_value_box(value, refl_ref_from(type, got));
    }
    refl_scratch_close(&scratch);
    return status;
}

refl_status refl_accessor_write(const refl_property *property, void *owner, const refl_value *value)
{
    const char *text = value->kind == REFL_VALUE_STRING ? value->string.text : NULL;
    void *argument = value->kind >= REFL_VALUE_LIST ? value->ref.ptr : (void *)&text;
    return refl_hook_call(property->detail.member->setter, owner, argument);
}
