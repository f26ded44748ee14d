/// Moves a world and the kept instances from one build of a plugin to the next.
#include "object/reload.h"

#include "core/image.h"
#include "core/lock.h"
#include "module/migration.h"
#include "module/module.h"
#include "object/reclaim.h"
#include "object/search.h"
#include "value/init.h"

#include <string.h>

/// An instance and what is to take its place.
typedef struct change {
    enum {
        NEW_CELL,  // `target` is an object, and `staged` a cell of its new type
        NEW_BLOCK, // `target` is a kept refl_ref, and `staged` an instance of its new type
        NEW_BYTES, // `target` keeps its type and address; `staged` has its new bytes, then its old
    } kind;
    const refl_type *type;
    void *target;
    char *staged;
} change;

typedef struct reload {
    refl_module *module;
    const refl_build *next;
    refl_world *world;
    refl_migration migration;
    refl_pile changes;
} reload;

static refl_status add_change(reload *r, change added)
{
    change *slot = added.staged ? refl_pile_push(&r->changes, sizeof added) : NULL;
    if (slot)
        *slot = added;
    else if (added.staged && added.kind == NEW_CELL)
        refl_cell_free((void *)added.staged);
    else
        refl_free(added.staged);
    return slot ? REFL_OK : refl_failure();
}

/// For what keeps its type but may hold instances that do not.
static refl_status stage_in_place(reload *r, refl_pairing *how, void *instance)
{
    const size_t size = how->to->size;
    char *staged = refl_reallocate(NULL, 0, 2, size, how->to->align);
    REFL_TRY(add_change(r, (change){NEW_BYTES, how->to, instance, staged}));
    memset(staged, 0, size);
    memcpy(staged + size, instance, size);
    return refl_migration_add(&r->migration, (refl_transfer){how, staged + size, staged, 1}, true);
}

static refl_status stage_object(reload *r, refl_pairing *how, refl_object *object)
{
    if (how->from == how->to)
        return stage_in_place(r, how, object);
    refl_object *cell = refl_cell_new(r->world, how->to);
    if (!cell)
        return refl_failure();
    REFL_TRY(add_change(r, (change){NEW_CELL, how->to, object, (char *)cell}));
    const refl_object header = *cell;
    const refl_status status = refl_migration_add(
        &r->migration, (refl_transfer){how, (char *)object, (char *)cell, 1}, false);
    *cell = header;
    return status;
}

static refl_pairing *pair_with_heir(reload *r, const refl_type *type)
{
    const refl_type *heir = refl_heir_of(type);
    const uint32_t fixed = REFL_FLAG_IDENTITY | REFL_FLAG_ABSTRACT;
    if (!heir || ((heir->flags ^ type->flags) & fixed)) {
        refl_fail(REFL_ERROR_STATE, "%s still has instances, but %s", type->name,
                  heir ? "can no longer have them"
                       : "no longer exists; REFL_FORMERLY follows a rename");
        return NULL;
    }
    refl_pairing *how = refl_pair(&r->migration.pairings, type, heir);
    if (!how)
        refl_error_of(heir->name);
    return how;
}

static refl_status stage_kin(reload *r, const refl_kin *kin)
{
    refl_pairing *how = pair_with_heir(r, kin->type);
    if (!how)
        return refl_failure();
    for (size_t i = 0; !how->as_is && i < kin->pools.count; i++) {
        const refl_pool *pool = refl_kin_pool(kin, i);
        for (size_t cell = 0; pool && cell < pool->touched; cell++)
            if (refl_object_lives(refl_pool_cell(pool, cell)))
                REFL_TRY(stage_object(r, how, refl_pool_cell(pool, cell)));
    }
    return REFL_OK;
}

static refl_status stage_value(void *context, refl_value *value)
{
    reload *r = context;
    if (value->kind != REFL_VALUE_TYPE && (value->kind < REFL_VALUE_LIST || !value->owned))
        return REFL_OK;
    refl_pairing *how = pair_with_heir(r, refl_value_ref(value).type);
    return how ? stage_in_place(r, how, value) : refl_failure();
}

static refl_status stage_kept(reload *r, refl_ref *kept)
{
    if (!kept->ptr)
        return REFL_OK;
    refl_pairing *how = pair_with_heir(r, kept->type);
    if (!how || how->as_is)
        return how ? REFL_OK : refl_failure();
    if (how->from == how->to)
        return stage_in_place(r, how, kept->ptr);
    char *staged = refl_allocate_instance(how->to);
    REFL_TRY(add_change(r, (change){NEW_BLOCK, how->to, kept, staged}));
    return refl_migration_add(&r->migration, (refl_transfer){how, kept->ptr, staged, 1}, false);
}

static refl_status check_roots(reload *r)
{
    const refl_ref *roots = r->world->roots.items;
    for (size_t i = 0; i < r->world->roots.count; i++)
        if (refl_heir_of(roots[i].type) != roots[i].type &&
            !refl_migrated_target(&r->migration, roots[i]).type)
            return refl_fail(REFL_ERROR_STATE,
                             "%s has changed, and is the type of one of the world's "
                             "roots; pass that to refl_module_keep as well",
                             roots[i].type->name);
    return REFL_OK;
}

static refl_status stage_all(reload *r)
{
    for (size_t i = 0; i < r->module->kept.count; i++)
        REFL_TRY(stage_kept(r, ((refl_ref **)r->module->kept.items)[i]));
    if (r->world) {
        // The kins of the new types join the list meanwhile, and have no living objects.
        for (size_t i = 0; i < r->world->kins.count; i++)
            if (refl_world_kin(r->world, i)->living > 0)
                REFL_TRY(stage_kin(r, refl_world_kin(r->world, i)));
        REFL_TRY(refl_world_each_value(r->world, stage_value, r));
        REFL_TRY(check_roots(r));
    }
    return refl_migration_finish(&r->migration);
}

/// Afterwards `staged` is what is to be freed.
static void apply(change *it)
{
    if (it->kind == NEW_CELL) {
        refl_object_replace(it->target, (void *)it->staged);
        it->staged = it->target;
    } else if (it->kind == NEW_BLOCK) {
        refl_ref *kept = it->target;
        char *old = kept->ptr;
        *kept = (refl_ref){it->type, it->staged};
        it->staged = old;
    } else {
        memcpy(it->target, it->staged, it->type->size);
    }
}

/// Reflected function pointers follow the code, as references follow the data.
static refl_status follow(void *context, const refl_type *type, void *slot)
{
    reload *r = context;
    const refl_library *old = &r->module->build.library;
    const uintptr_t target = (uintptr_t)refl_reference_get(type, slot);
    const uintptr_t function = refl_library_holds(old, target)
                                   ? refl_library_counterpart(old, &r->next->library, target)
                                   : 0;
    if (function)
        refl_reference_set(type, slot, (void *)function);
    else
        refl_migration_follow(&r->migration, type, slot);
    return REFL_OK;
}

static void follow_all(reload *r)
{
    const refl_tracer tracer = {.reference = follow, .context = r};
    for (size_t i = 0; i < r->module->kept.count; i++) {
        const refl_ref *kept = ((refl_ref **)r->module->kept.items)[i];
        if (kept->ptr)
            refl_trace(kept->type, kept->ptr, 1, &tracer);
    }
    if (!r->world)
        return;
    refl_ref *roots = r->world->roots.items;
    for (size_t i = r->world->roots.count; i-- > 0;) {
        const refl_ref moved = refl_migrated_target(&r->migration, roots[i]);
        if (moved.type)
            roots[i] = moved.ptr ? moved : roots[--r->world->roots.count];
    }
    for (size_t i = 0; i < r->world->kins.count; i++)
        refl_search_kin(refl_world_kin(r->world, i), REFL_ANYWHERE, &tracer);
    refl_search_outside(r->world, &tracer);
    refl_redirect_callbacks(r->world, &r->module->build, r->next, &r->migration);
}

static void commit(reload *r, refl_pile *heirs)
{
    refl_build *old = &r->module->build;
    for (size_t i = 0; i < r->changes.count; i++)
        apply((change *)r->changes.items + i);
    follow_all(r);
    refl_lock();
    refl_settle_heirs(heirs, true);
    refl_build_replace(old, r->next);
    refl_unlock();
    refl_build_forget(old, r->next);
    if (r->world)
        refl_world_rebind(r->world);
}

static void clean_up(reload *r, bool succeeded)
{
    refl_migration_end(&r->migration, succeeded);
    for (size_t i = 0; i < r->changes.count; i++) {
        const change *it = (change *)r->changes.items + i;
        if (it->kind == NEW_CELL)
            refl_cell_free((void *)it->staged);
        else
            refl_free(it->staged);
    }
    refl_pile_free(&r->changes);
}

refl_status refl_swap_builds(refl_module *module, refl_build *next, refl_world *world)
{
    reload r = {.module = module, .next = next, .world = world};
    refl_pile heirs = {0};
    refl_status status = world ? refl_reclaim(world) : REFL_OK;
    if (status == REFL_OK &&
        (status = refl_name_heirs(module->build.image, next->image, &heirs)) == REFL_OK)
        status = refl_check_no_other_objects(&heirs, world);
    if (status == REFL_OK && heirs.count > 0)
        status = stage_all(&r);
    if (status == REFL_OK)
        commit(&r, &heirs);
    refl_settle_heirs(&heirs, false);
    clean_up(&r, status == REFL_OK);
    return status;
}
