/// Staging deep copies.
#include "value/init.h"
#include "value/storage.h"
#include "value/transaction.h"

#include <string.h>

typedef struct runs_pair {
    const refl_type *type;
    char *to;
    const char *from;
    size_t count;
} runs_pair;

static refl_status copy_run(refl_transaction *t, runs_pair run, refl_extent extent);

static refl_status copy_string(refl_transaction *t, void *slot, const char *text, size_t length)
{
    char *copy = refl_string_copy(text, length);
    refl_store_pointer(slot, copy);
    return copy ? refl_relocation_add(&t->relocations, text, length + 1, copy) : REFL_ERROR_MEMORY;
}

/// Copies instances that the new holder has room for, now or, if they lie very deep, later.
static refl_status copy_held(refl_transaction *t, runs_pair run)
{
    if (t->depth >= REFL_DEFER_DEPTH) {
        runs_pair *later = refl_pile_push(&t->deferred, sizeof *later);
        if (later)
            *later = run;
        return later ? REFL_OK : REFL_ERROR_MEMORY;
    }
    t->depth++;
    const refl_status status = copy_run(t, run, REFL_EXTENT_INSTANCE);
    t->depth--;
    return status;
}

static refl_status copy_value(refl_transaction *t, const refl_type *type, refl_value *to,
                              const refl_value *from)
{
    if (from->kind == REFL_VALUE_STRING) {
        *to = (refl_value){
            .kind = REFL_VALUE_STRING, .owned = true, .string.length = from->string.length};
        return copy_string(t, &to->string.text, from->string.text, from->string.length);
    }
    *to = *from;
    return from->kind >= REFL_VALUE_LIST ? refl_transaction_refer(t, type, to) : REFL_OK;
}

/// Makes room for the one instance that a pointer or a value owns.
static void *add_single(const refl_runs *source, void *holder)
{
    void *instance = refl_allocate_instance(source->type);
    if (instance && source->holder_type->kind == REFL_KIND_VALUE) {
        refl_value *value = holder;
        *value = *(const refl_value *)source->holder;
        value->ref.ptr = instance;
    } else if (instance) {
        refl_store_pointer(holder, instance);
    }
    return instance;
}

/// Gives the new sequence or map all of its elements first, since adding one may move the others.
static refl_status take_shape(refl_runs source, void *holder)
{
    const refl_type *type = source.holder_type;
    if (type->kind == REFL_KIND_SEQUENCE) {
        const size_t length = refl_storage_length(type, source.holder);
        if (length > 0 && !refl_plan_of(source.plan->element))
            return refl_failure();
        return length > 0 ? refl_storage_resize(type, source.plan, holder, length) : REFL_OK;
    }
    while (type->kind == REFL_KIND_MAP && refl_runs_next(&source))
        if (!refl_plan_of(source.type) ||
            !refl_storage_insert(type, source.plan, holder, source.item.key, source.item.key_size))
            return refl_failure();
    return REFL_OK;
}

static void *room_for(const refl_runs *source, void *holder)
{
    const refl_type *type = source->holder_type;
    if (type->kind == REFL_KIND_MAP)
        return refl_ops_of(type)->find(type, holder, source->item.key, source->item.key_size);
    if (type->kind == REFL_KIND_SEQUENCE)
        return refl_storage_at(type, source->plan, holder, source->item.index);
    return add_single(source, holder);
}

static refl_status copy_holder(refl_transaction *t, const refl_type *type, void *to,
                               const void *from)
{
    const refl_value *value = from;
    if (type->kind == REFL_KIND_VALUE && !(value->owned && value->kind >= REFL_VALUE_LIST))
        return copy_value(t, type, to, value);
    const bool is_inline = refl_recipe_of(type)->layout == REFL_LAYOUT_INLINE;
    refl_runs source;
    REFL_TRY(refl_runs_start(&source, type, from));
    REFL_TRY(take_shape(source, to));
    while (refl_runs_next(&source)) {
        const runs_pair run = {source.type, room_for(&source, to), source.at, source.count};
        if (!run.to)
            return refl_failure();
        if (!is_inline)
            REFL_TRY(
                refl_relocation_add(&t->relocations, run.from, run.type->size * run.count, run.to));
        t->in_union += is_inline; // the target may lack these elements, as it may a union's member
        const refl_status status = copy_held(t, run);
        t->in_union -= is_inline;
        if (status != REFL_OK)
            return run.count == 1 ? refl_error_in_item(type, &source.item) : status;
    }
    return REFL_OK;
}

static refl_status copy_accessor(refl_transaction *t, const refl_property *property, void *to,
                                 const void *from)
{
    refl_value value = {0};
    if (!property->detail.member->setter)
        return REFL_OK;
    REFL_TRY(refl_accessor_read(property, from, &value));
    return refl_transaction_set(t, property, to, value);
}

static refl_status copy_whole(refl_transaction *t, const refl_type *type, char *to,
                              const char *from)
{
    t->in_union++;
    const refl_status status = copy_run(t, (runs_pair){type, to, from, 1}, REFL_EXTENT_INSTANCE);
    t->in_union--;
    return status;
}

static refl_status copy_step(refl_transaction *t, const refl_step *step, char *to, const char *from)
{
    const refl_type *type = step->type;
    switch (step->op) {
    case REFL_OP_STRING: {
        const char *text = refl_load_pointer(from);
        return text ? copy_string(t, to, text, strlen(text)) : REFL_OK;
    }
    case REFL_OP_TEXT:
    case REFL_OP_REFERENCE:
    case REFL_OP_SLICE:
        refl_store_pointer(to, refl_load_pointer(from));
        return refl_load_pointer(to) ? refl_transaction_refer(t, type, to) : REFL_OK;
    case REFL_OP_ARRAY:
        return copy_run(t, (runs_pair){refl_recipe_of(type)->element, to, from, type->length},
                        REFL_EXTENT_MEMBERS);
    case REFL_OP_WHOLE:
        return copy_whole(t, type, to, from);
    case REFL_OP_HOLDER:
        return copy_holder(t, type, to, from);
    case REFL_OP_ACCESSOR:
        return copy_accessor(t, step->property, to, from);
    case REFL_OP_ON_COPY:
        return refl_transaction_call(t, step->hook, to, from);
    case REFL_OP_ON_FINI:
    case REFL_OP_OPAQUE:
        return REFL_OK;
    default:
        refl_copy_plain(step, to, from);
        return REFL_OK;
    }
}

static void copy_default(const refl_plan *plan, const refl_step *step, char *to)
{
    if (plan->image && step->op <= REFL_OP_CHARS)
        refl_copy_plain(step, to + step->offset, (const char *)plan->image + step->offset);
}

static bool finalises_what_it_cannot_copy(const refl_plan *plan)
{
    ptrdiff_t excess = 0;
    for (const refl_step *step = plan->strings; step < plan->end; step++)
        excess += (step->op == REFL_OP_ON_FINI) - (step->op == REFL_OP_ON_COPY);
    return excess > 0;
}

static refl_status copy_members(refl_transaction *t, const refl_plan *plan, char *to,
                                const char *from)
{
    for (const refl_step *step = plan->steps; step < plan->end; step++) {
        if (step->op == REFL_OP_GUARD)
            step = refl_guard_last(step, from);
        else if (t->under_fini > 0 && step->transient)
            copy_default(plan, step, to);
        else if (step->op == REFL_OP_OPAQUE && !t->is_cautious)
            return refl_fail_step(step);
        else if (copy_step(t, step, to + step->offset, from + step->offset) != REFL_OK)
            return step->op == REFL_OP_ON_COPY ? refl_failure() : refl_error_in_member(step);
    }
    return REFL_OK;
}

refl_status refl_prepare_instances(const refl_type *type, const refl_plan *plan, void *instances,
                                   size_t count)
{
    if (!plan->has_init_hooks)
        return REFL_OK;
    REFL_TRY(refl_init_all(type, instances, count));
    refl_release_all(type, instances, count, REFL_EXTENT_MEMBERS);
    for (size_t i = 0; i < count; i++)
        refl_move_members(type, (char *)instances + i * type->size, NULL, REFL_EXTENT_MEMBERS);
    return REFL_OK;
}

static refl_status copy_run(refl_transaction *t, runs_pair run, refl_extent extent)
{
    const size_t size = run.type->size;
    const refl_plan *plan = refl_plan_of(run.type);
    if (!plan)
        return refl_failure();
    if (run.type->flags & REFL_FLAG_FLEXIBLE)
        return refl_fail(REFL_ERROR_OWNERSHIP, "refl cannot make room for a flexible array member");
    if (plan->flat && plan->whole && !plan->owns && !plan->has_init_hooks) {
        memcpy(run.to, run.from, size * run.count);
        return REFL_OK;
    }
    if (extent == REFL_EXTENT_INSTANCE)
        REFL_TRY(refl_prepare_instances(run.type, plan, run.to, run.count));
    const bool closes = t->is_cautious && finalises_what_it_cannot_copy(plan);
    t->under_fini += closes;
    for (size_t i = 0; i < run.count; i++)
        if (copy_members(t, plan, run.to + i * size, run.from + i * size) != REFL_OK)
            return run.count > 1 ? refl_error_in_index(i) : refl_failure();
    t->under_fini -= closes;
    return REFL_OK;
}

refl_status refl_stage_copy(refl_transaction *t, const refl_type *type, void *to, const void *from,
                            refl_extent extent)
{
    REFL_TRY(refl_relocation_add(&t->relocations, from, type->size, to));
    return copy_run(t, (runs_pair){type, to, from, 1}, extent);
}

refl_status refl_transaction_catch_up(refl_transaction *t)
{
    while (t->deferred.count > 0)
        REFL_TRY(copy_run(t, ((runs_pair *)t->deferred.items)[--t->deferred.count],
                          REFL_EXTENT_INSTANCE));
    return REFL_OK;
}
