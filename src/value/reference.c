#include "value/reference.h"

#include "value/storage.h"

#include <string.h>

void *refl_reference_get(const refl_type *type, const void *slot)
{
    if (type->kind != REFL_KIND_VALUE)
        return refl_load_pointer(slot);
    const refl_value *value = slot;
    return !value->owned && value->kind >= REFL_VALUE_LIST ? value->ref.ptr : NULL;
}

void refl_reference_set(const refl_type *type, void *slot, void *target)
{
    refl_value *value = slot;
    if (type->kind != REFL_KIND_VALUE)
        refl_store_pointer(slot, target);
    else if (target)
        value->ref.ptr = target;
    else
        *value = (refl_value){0};
}

static int by_address(const void *a, const void *b)
{
    const uintptr_t left = ((const refl_relocation *)a)->from;
    const uintptr_t right = ((const refl_relocation *)b)->from;
    return (left > right) - (left < right);
}

void refl_relocations_sort(refl_pile *relocations)
{
    if (relocations->count > 1)
        qsort(relocations->items, relocations->count, sizeof(refl_relocation), by_address);
}

void *refl_relocated(const refl_pile *relocations, void *address)
{
    const refl_relocation *first = relocations->items;
    size_t count = relocations->count;
    for (; count > 1; count -= count / 2)
        first += first[count / 2].from <= (uintptr_t)address ? count / 2 : 0;
    if (count == 0 || (uintptr_t)address - first->from >= first->size)
        return address;
    return first->to ? first->to + ((uintptr_t)address - first->from) : NULL;
}

typedef struct run {
    const refl_type *type;
    char *at;
    size_t count;
} run;

typedef struct tracing {
    const refl_tracer *tracer;
    refl_pile deferred; // of run
    unsigned depth;
} tracing;

static refl_status trace_run(tracing *t, run instances);

static refl_status report_block(const tracing *t, const void *start, size_t size)
{
    const refl_tracer *tracer = t->tracer;
    return tracer->block && size > 0 ? tracer->block(tracer->context, refl_unconst(start), size)
                                     : REFL_OK;
}

static refl_status report_part(const tracing *t, void *start, size_t size)
{
    const refl_tracer *tracer = t->tracer;
    return tracer->part && size > 0 ? tracer->part(tracer->context, start, size) : REFL_OK;
}

static refl_status report_reference(const tracing *t, const refl_type *type, void *slot)
{
    const refl_tracer *tracer = t->tracer;
    return tracer->reference && refl_reference_get(type, slot)
               ? tracer->reference(tracer->context, type, slot)
               : REFL_OK;
}

static refl_status trace_holder(tracing *t, const refl_type *type, void *holder)
{
    if (type->kind == REFL_KIND_VALUE)
        REFL_TRY(report_reference(t, type, holder));
    refl_runs runs;
    REFL_TRY(refl_runs_start(&runs, type, holder));
    while (refl_runs_next(&runs)) {
        const run held = {runs.type, runs.at, runs.count};
        if (refl_recipe_of(type)->layout != REFL_LAYOUT_INLINE)
            REFL_TRY(report_block(t, held.at, held.type->size * held.count));
        else
            REFL_TRY(report_part(t, held.at, held.type->size * held.count));
        run *later =
            t->depth < REFL_DEFER_DEPTH ? NULL : refl_pile_push(&t->deferred, sizeof *later);
        if (later) {
            *later = held;
            continue;
        }
        t->depth++;
        REFL_TRY(trace_run(t, held));
        t->depth--;
    }
    return REFL_OK;
}

static refl_status trace_step(tracing *t, const refl_step *step, char *at)
{
    const refl_type *type = step->type;
    switch (step->op) {
    case REFL_OP_STRING: {
        const char *text = t->tracer->block ? refl_load_pointer(at) : NULL;
        return text ? report_block(t, text, strlen(text) + 1) : REFL_OK;
    }
    case REFL_OP_TEXT:
    case REFL_OP_REFERENCE:
    case REFL_OP_SLICE:
        return report_reference(t, type, at);
    case REFL_OP_ARRAY:
        return trace_run(t, (run){refl_recipe_of(type)->element, at, type->length});
    case REFL_OP_WHOLE:
        return trace_run(t, (run){type, at, 1});
    case REFL_OP_HOLDER:
        return trace_holder(t, type, at);
    default:
        return REFL_OK;
    }
}

static refl_status trace_run(tracing *t, run instances)
{
    const refl_plan *plan = refl_plan_of(instances.type);
    if (!plan)
        return refl_failure();
    const bool concerned =
        plan->refers || (plan->owns && t->tracer->block) || (!plan->flat && t->tracer->part);
    for (size_t i = 0; concerned && i < instances.count; i++) {
        char *at = instances.at + i * instances.type->size;
        for (const refl_step *step = plan->strings; step < plan->end; step++) {
            if (step->op != REFL_OP_GUARD)
                REFL_TRY(trace_step(t, step, at + step->offset));
            else if (refl_guard_last(step, at) != step)
                step += step->size;
            else
                REFL_TRY(report_part(t, at + step->offset + step->property->offset,
                                     step->property->size));
        }
    }
    return REFL_OK;
}

refl_status refl_trace(const refl_type *type, void *instances, size_t count,
                       const refl_tracer *tracer)
{
    run room[8];
    tracing t = {tracer, REFL_PILE_IN(room), 0};
    refl_status status = trace_run(&t, (run){type, instances, count});
    while (status == REFL_OK && t.deferred.count > 0)
        status = trace_run(&t, ((run *)t.deferred.items)[--t.deferred.count]);
    refl_pile_free(&t.deferred);
    return status;
}

static refl_status retarget_one(void *relocations, const refl_type *type, void *slot)
{
    void *target = refl_reference_get(type, slot);
    void *moved = refl_relocated(relocations, target);
    if (moved != target)
        refl_reference_set(type, slot, moved);
    return REFL_OK;
}

refl_status refl_retarget(refl_ref root, refl_pile *relocations)
{
    if (relocations->count == 0)
        return REFL_OK;
    refl_relocations_sort(relocations);
    const refl_tracer tracer = {.reference = retarget_one, .context = relocations};
    return refl_trace(root.type, root.ptr, 1, &tracer);
}

void refl_follow_move(const refl_type *type, void *moved, const void *from)
{
    refl_relocation room[] = {{(uintptr_t)from, type->size, moved}};
    refl_retarget((refl_ref){type, moved}, &(refl_pile){room, 1, 1, false});
}

void refl_relocate(const refl_type *type, void *to, const void *from)
{
    refl_follow_move(type, memcpy(to, from, type->size), from);
}

static refl_status doom_block(void *relocations, void *start, size_t size)
{
    return refl_relocation_add(relocations, start, size, NULL);
}

refl_status refl_doom(refl_pile *relocations, const refl_type *type, void *instances, size_t count)
{
    return refl_trace(type, instances, count,
                      &(refl_tracer){.block = doom_block, .context = relocations});
}
