#include "value/release.h"

#include "value/storage.h"

#include <string.h>

/// A holder that was too deep to recurse into, moved out of its owner so that the owner can go.
typedef struct deferred {
    const refl_type *type;
    size_t count; // of a counted array, whose count stayed behind
    refl_value holder;
} deferred;

typedef struct releaser {
    refl_pile deferred;
    unsigned depth;
    refl_status status;
} releaser;

static void release_run(releaser *r, const refl_type *type, char *at, size_t count,
                        refl_extent extent);

static void release_holder(releaser *r, const refl_type *type, void *holder)
{
    refl_runs runs;
    if (refl_runs_start(&runs, type, holder) != REFL_OK) {
        r->status = refl_failure();
        return;
    }
    r->depth++;
    while (refl_runs_next(&runs))
        release_run(r, runs.type, runs.at, runs.count, REFL_EXTENT_INSTANCE);
    r->depth--;
    const refl_value *value = holder;
    if (type->kind == REFL_KIND_POINTER) {
        refl_free_inline(refl_load_pointer(holder));
        refl_store_pointer(holder, NULL);
    } else if (type->kind == REFL_KIND_VALUE) {
        if (value->owned)
            refl_free_inline(value->kind == REFL_VALUE_STRING ? refl_unconst(value->string.text)
                                                              : value->ref.ptr);
        memset(holder, 0, sizeof *value);
    } else {
        refl_storage_release(type, holder);
    }
}

/// Gives false if the holder has to be released now, as when there is no memory for the list.
static bool defer(releaser *r, const refl_type *type, void *holder)
{
    if (type->size > sizeof(refl_value) || refl_recipe_of(type)->layout == REFL_LAYOUT_INLINE)
        return false;
    deferred *later = refl_pile_push(&r->deferred, sizeof *later);
    if (!later)
        return false;
    later->type = type;
    later->count = refl_is_counted(type) ? refl_storage_length(type, holder) : 0;
    memcpy(&later->holder, holder, type->size);
    memset(holder, 0, type->size);
    return true;
}

static void release_step(releaser *r, const refl_step *step, char *at, refl_extent extent)
{
    switch (step->op) {
    case REFL_OP_STRING:
        refl_free_inline(refl_load_pointer(at));
        refl_store_pointer(at, NULL);
        break;
    case REFL_OP_ARRAY:
        release_run(r, refl_recipe_of(step->type)->element, at, step->type->length, extent);
        break;
    case REFL_OP_WHOLE:
        release_run(r, step->type, at, 1, REFL_EXTENT_INSTANCE);
        break;
    case REFL_OP_HOLDER:
        if (r->depth < REFL_DEFER_DEPTH || !defer(r, step->type, at))
            release_holder(r, step->type, at);
        break;
    case REFL_OP_ON_FINI:
        if (extent == REFL_EXTENT_INSTANCE)
            step->hook->dispatch(step->hook->which, at, NULL);
        break;
    default:
        break;
    }
}

static void release_run(releaser *r, const refl_type *type, char *at, size_t count,
                        refl_extent extent)
{
    const refl_plan *plan = refl_plan_of(type);
    if (!plan)
        r->status = refl_failure();
    for (size_t i = 0; plan && plan->owns && i < count; i++, at += type->size) {
        for (const refl_step *step = plan->strings; step < plan->end; step++) {
            if (step->op == REFL_OP_GUARD)
                step = refl_guard_last(step, at);
            else if (!step->transient || extent != REFL_EXTENT_SAVED)
                release_step(r, step, at + step->offset, extent);
        }
    }
}

refl_status refl_release_all(const refl_type *type, void *instances, size_t count,
                             refl_extent extent)
{
    deferred room[8];
    releaser r = {.deferred = REFL_PILE_IN(room)};
    release_run(&r, type, instances, count, extent);
    while (r.deferred.count > 0) {
        deferred later = ((deferred *)r.deferred.items)[--r.deferred.count];
        if (refl_is_counted(later.type)) {
            char *items = refl_load_pointer(&later.holder);
            release_run(&r, refl_recipe_of(later.type)->element, items, later.count,
                        REFL_EXTENT_INSTANCE);
            refl_free(items);
        } else {
            release_holder(&r, later.type, &later.holder);
        }
    }
    refl_pile_free(&r.deferred);
    return r.status;
}

static void move_array(const refl_type *type, char *to, const char *from, refl_extent extent)
{
    const refl_type *element = refl_recipe_of(type)->element;
    for (size_t at = 0; at < type->size; at += element->size)
        refl_move_members(element, to + at, from ? from + at : NULL, extent);
}

void refl_move_members(const refl_type *type, void *to, const void *from, refl_extent extent)
{
    // The cached plan, even if stale, is the one that the members were staged with.
    const refl_plan *plan = refl_plan_ready(type);
    for (const refl_step *step = plan->steps; step < plan->end; step++) {
        if ((step->op >= REFL_OP_GUARD && step->op != REFL_OP_OPAQUE) ||
            (step->transient && extent == REFL_EXTENT_SAVED))
            continue;
        char *target = (char *)to + step->offset;
        const char *source = from ? (const char *)from + step->offset : NULL;
        if (step->op == REFL_OP_BITS)
            *target = (char)((*target & ~step->mask) | (source ? *source & step->mask : 0));
        else if (step->op == REFL_OP_ARRAY)
            move_array(step->type, target, source, extent);
        else if (source)
            memcpy(target, source, step->size);
        else
            memset(target, 0, step->size);
    }
}
