#include "lua/anchor.h"

const known_world *refl_lua_know_world(binding *b, refl_world *world)
{
    known_world *vacant = NULL;
    for (known_world *known = b->worlds; known; known = known->next) {
        if (known->watch.world == world)
            return known;
        if (!known->watch.world) // no id from its old world leads anywhere in another
            vacant = known;
    }
    if (!vacant) {
        if (!(vacant = refl_allocate(sizeof *vacant, REFL_ALIGNOF(known_world))))
            return NULL;
        *vacant = (known_world){.next = b->worlds};
        b->worlds = vacant;
    }
    refl_watch_world(&vacant->watch, world);
    return vacant;
}

void *refl_lua_find_object(const binding *b, refl_id id)
{
    void *object = refl_find_object(b->spawns_in.world, id);
    for (const known_world *known = b->worlds; known && !object; known = known->next)
        object = refl_find_object(known->watch.world, id);
    return object;
}

static refl_status hold_object(binding *b, anchor *a)
{
    void *object = a->value.ref.ptr;
    redirect(a, NULL);
    a->id = refl_id_of(object);
    a->value = refl_object_value(object);
    a->world = refl_lua_know_world(b, refl_world_of(object));
    return a->world ? refl_retain(object) : last_failure();
}

anchor *refl_lua_anchor(binding *b, anchor_kind kind, refl_value *value)
{
    anchor *a = refl_allocate(sizeof *a, REFL_ALIGNOF(anchor));
    if (!a) {
        refl_value_fini(value);
        return NULL;
    }
    *a =
        (anchor){.at = &a->value.ref, .kind = kind, .holds = 1, .is_steady = true, .value = *value};
    value->owned = false;
    if (kind == ANCHOR_OBJECT && hold_object(b, a) != REFL_OK) {
        refl_free(a);
        return NULL;
    }
    ring_add(kind == ANCHOR_BORROWED ? &b->borrowers : &b->owners, &a->listed);
    return a;
}

static void leave_world(anchor *a)
{
    refl_world *world = a->world ? a->world->watch.world : NULL;
    void *object = refl_find_object(world, a->id);
    if (refl_retain_count(object) > 0)
        refl_release(object);
    else if (a->kind == ANCHOR_OWNED && refl_world_has_root(world, a->value.ref.ptr))
        refl_world_remove_root(world, a->value.ref);
}

static void free_anchor(anchor *a, bool drops_others)
{
    ring_remove(&a->listed);
    leave_world(a);
    refl_lua_free_journals(a->journals);
    refl_value_fini(&a->value);
    for (claim *c = a->claims, *next = NULL; c; c = next) {
        next = c->next;
        if (drops_others)
            refl_lua_drop(c->within);
        refl_free(c);
    }
    refl_free(a);
}

void refl_lua_drop(anchor *a)
{
    if (a && --a->holds == 0)
        free_anchor(a, true);
}

static void free_listed(const ring *list)
{
    for (ring *node = list->next, *next = NULL; node != list; node = next) {
        next = node->next;
        free_anchor((anchor *)node, false);
    }
}

void refl_lua_drop_all(binding *b)
{
    free_listed(&b->owners);
    free_listed(&b->borrowers);
    refl_watch_world(&b->spawns_in, NULL);
    while (b->worlds) {
        known_world *known = b->worlds;
        b->worlds = known->next;
        refl_watch_world(&known->watch, NULL);
        refl_free(known);
    }
}

static refl_status add_claim(anchor *a, anchor *within, refl_ref target)
{
    for (const claim *c = a->claims; c; c = c->next)
        if (c->within == within && c->target.ptr == target.ptr && c->target.type == target.type)
            return REFL_OK;
    claim *made = refl_allocate(sizeof *made, REFL_ALIGNOF(claim));
    if (!made)
        return REFL_ERROR_MEMORY;
    *made = (claim){a->claims, within, target};
    a->claims = made;
    a->is_steady = false;
    within->holds++;
    return REFL_OK;
}

refl_status refl_lua_inherit_claims(anchor *a, anchor *from)
{
    if (from->kind == ANCHOR_LOAN)
        return add_claim(a, from, (refl_ref){0});
    for (const claim *c = from->claims; c; c = c->next)
        TRY(add_claim(a, c->within, c->target));
    return REFL_OK;
}

refl_status refl_lua_claim(anchor *a, anchor *within, refl_ref target)
{
    TRY(refl_lua_inherit_claims(a, within));
    return add_claim(a, within, target);
}

bool refl_lua_depends_on(const anchor *a, const anchor *other)
{
    for (const claim *c = a->claims; c; c = c->next)
        if (c->within == other ||
            (c->within->kind == ANCHOR_LOAN && refl_lua_depends_on(c->within, other)))
            return true;
    return false;
}

static refl_ref own_instance(const anchor *a)
{
    if (a->kind == ANCHOR_OBJECT)
        return anchored(a);
    return a->at ? *a->at : (refl_ref){0};
}

/// Only a loan's own claims need checking: those of other anchors have been inherited.
static bool claim_holds(const claim *c)
{
    const refl_ref within =
        c->within->kind == ANCHOR_LOAN ? anchored(c->within) : own_instance(c->within);
    const whereabouts where = refl_lua_locate(within, c->target, NULL);
    return c->target.ptr ? where == IN_PLACE || where == MOVABLE : within.ptr != NULL;
}

refl_ref refl_lua_check_anchor(const anchor *a)
{
    for (const claim *c = a->claims; c; c = c->next)
        if (!claim_holds(c))
            return (refl_ref){0};
    return own_instance(a);
}

refl_status refl_lua_fail_gone(const anchor *a)
{
    static const char *const reasons[] = {
        [ANCHOR_BORROWED] = "the program has taken the value back",
        [ANCHOR_OWNED] = "the value has been collected",
        [ANCHOR_OBJECT] = "the object has been destroyed",
        [ANCHOR_LOAN] = "the argument was lent only until its function returned; keep a refl.copy",
    };
    return refl_fail(REFL_ERROR_STATE, "%s",
                     own_instance(a).ptr ? "what it pointed to has moved or is gone"
                                         : reasons[a->kind]);
}
