#include "lua/guard.h"

static bool threatens(refl_ref edited, bool ends, const pin *p)
{
    if (p->kind == PIN_ANCHOR)
        return false;
    const whereabouts where = refl_lua_locate(edited, p->ref, NULL);
    if (where >= MOVABLE || (where == IN_PLACE && ends))
        return true;
    return p->kind == PIN_WHOLE && !refl_lua_is_flat(edited.type) &&
           (where == IN_PLACE || refl_lua_locate(p->ref, edited, NULL) != NOT_FOUND);
}

refl_status refl_lua_check_pins(const binding *b, refl_ref edited, bool ends)
{
    for (const pin *p = b->pins; p; p = p->next)
        if (threatens(edited, ends, p))
            return refl_fail(REFL_ERROR_STATE,
                             "a running function is using a %s that this "
                             "could move or free",
                             p->ref.type->name);
    return REFL_OK;
}

/// Calls `visit` for each pinned and each global anchor, until it fails.
static refl_status each_candidate(binding *b, refl_status (*visit)(void *user, anchor *candidate),
                                  void *user)
{
    for (const pin *p = b->pins; p; p = p->next)
        TRY(visit(user, p->anchor));
    for (ring *node = b->borrowers.next; node != &b->borrowers; node = node->next)
        if (((anchor *)node)->is_global)
            TRY(visit(user, (anchor *)node));
    return REFL_OK;
}

static refl_status secure_in(void *user, anchor *candidate)
{
    anchor *loan = user;
    if (loan->claims || loan == candidate || (candidate->is_global && loan->is_in_no_global) ||
        refl_lua_locate(anchored(candidate), loan->value.ref, NULL) != MOVABLE)
        return REFL_OK;
    return refl_lua_claim(loan, candidate, loan->value.ref);
}

refl_status refl_lua_secure_loans(binding *b)
{
    for (const pin *p = b->pins; p; p = p->next) {
        if (p->kind == PIN_LOAN) {
            TRY(each_candidate(b, secure_in, p->anchor));
            p->anchor->is_in_no_global = true;
        }
    }
    return REFL_OK;
}

/* ---- Storing references ---- */

/// A world clears references to its objects only in its objects and its roots.
static refl_status admit_object(const destination *to, refl_world *world)
{
    anchor *holder = to->anchor;
    if (!holder || holder->kind == ANCHOR_LOAN)
        return REFL_OK;
    const refl_ref instance = anchored(holder);
    refl_world *its_world = holder->world ? holder->world->watch.world : NULL;
    if (!to->is_beyond &&
        (holder->kind == ANCHOR_OBJECT ? its_world == world
                                       : refl_world_has_root(world, instance.ptr)))
        return REFL_OK;
    if (to->is_beyond || holder->kind == ANCHOR_BORROWED)
        return refl_fail(REFL_ERROR_OWNERSHIP, "only a root of its world can point to an object; "
                                               "see refl_world_add_root, or use a refl_id");
    if (holder->kind == ANCHOR_OBJECT || refl_world_has_root(its_world, instance.ptr))
        return refl_fail(REFL_ERROR_ARGUMENT, "the object belongs to another world");
    holder->world = refl_lua_know_world(to->binding, world);
    return holder->world ? refl_world_add_root(world, holder->value.ref) : last_failure();
}

/// As refl_lua_locate, but a struct also counts if it is a plain member. Drops its type if so.
static whereabouts locate_target(const anchor *a, refl_ref *target)
{
    const refl_ref within = anchored(a);
    whereabouts where = refl_lua_locate(within, *target, NULL);
    if (where == NOT_FOUND && within.ptr && holds_address(within, target->ptr)) {
        target->type = NULL;
        where = refl_lua_locate(within, *target, NULL);
    }
    return where;
}

static refl_status fail_outlives(void)
{
    return refl_fail(REFL_ERROR_OWNERSHIP, "the pointer could outlive what it points to, which "
                                           "lies in another value");
}

/// For a target that lies at `where` in `owner`.
static refl_status admit_part(const destination *to, anchor *owner, refl_ref target,
                              whereabouts where)
{
    if (owner == to->anchor && !to->is_beyond)
        return REFL_OK;
    if (where == IN_PLACE && owner->kind == ANCHOR_OBJECT)
        return admit_object(to, owner->world->watch.world);
    if (where != IN_PLACE || owner->kind != ANCHOR_BORROWED)
        return fail_outlives();
    return to->anchor && to->anchor->kind == ANCHOR_OWNED
               ? refl_lua_claim(to->anchor, owner, target)
               : REFL_OK;
}

refl_status refl_lua_admit_reference(const destination *to, anchor *source, refl_ref target)
{
    if (is_object(target))
        return admit_object(to, refl_world_of(target.ptr));
    whereabouts where = locate_target(source, &target);
    if (where != NOT_FOUND)
        return admit_part(to, source, target, where);
    for (const claim *c = source->claims; c; c = c->next) {
        if ((where = locate_target(c->within, &target)) != NOT_FOUND)
            return admit_part(to, c->within, target, where);
        if (c->within->kind == ANCHOR_LOAN)
            return fail_outlives();
    }
    // The program's own pointer is as good in one place as in another, unless it was only lent.
    return source->kind == ANCHOR_LOAN && source != to->anchor ? fail_outlives() : REFL_OK;
}

typedef struct copying {
    destination to;
    anchor *source;
    refl_ref value, target;
} copying;

static bool leads_inside(const copying *c, refl_ref target)
{
    return refl_lua_locate(c->value, refl_ref_from(NULL, target.ptr), NULL) != NOT_FOUND;
}

static refl_status admit_each(void *user, refl_ref target)
{
    const copying *c = user;
    return !is_object(target) && leads_inside(c, target)
               ? REFL_OK
               : refl_lua_admit_reference(&c->to, c->source, target);
}

refl_status refl_lua_admit_copy(const destination *to, anchor *source, refl_ref value)
{
    return refl_lua_each_reference(value, admit_each,
                                   &(copying){.to = *to, .source = source, .value = value});
}

static refl_status tie_to(void *user, anchor *candidate)
{
    const copying *c = user;
    refl_ref target = c->target;
    if (candidate == c->to.anchor)
        return REFL_OK;
    const whereabouts where = locate_target(candidate, &target);
    if (where == IN_PLACE || where == MOVABLE)
        return refl_lua_claim(c->to.anchor, candidate, target);
    return candidate == c->source || candidate->kind == ANCHOR_OWNED
               ? refl_lua_inherit_claims(c->to.anchor, candidate)
               : REFL_OK;
}

static refl_status tie_each(void *user, refl_ref target)
{
    copying *c = user;
    if (is_object(target))
        return admit_object(&c->to, refl_world_of(target.ptr));
    if (leads_inside(c, target))
        return REFL_OK;
    c->target = target;
    if (c->source)
        TRY(tie_to(c, c->source));
    return each_candidate(c->to.binding, tie_to, c);
}

refl_status refl_lua_tie(binding *b, anchor *made, anchor *source)
{
    copying c = {.to = {b, made, false}, .source = source, .value = made->value.ref};
    return refl_lua_each_reference(c.value, tie_each, &c);
}
