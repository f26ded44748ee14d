#include "lua/guard.h"

typedef struct outside {
    refl_ref value;
    reference_visitor *visit;
    void *user;
} outside;

static refl_status visit_if_outside(void *user, refl_ref target)
{
    const outside *o = user;
    const bool is_inside =
        !is_object(target) &&
        refl_lua_locate(o->value, refl_ref_from(NULL, target.ptr), NULL) != NOT_FOUND;
    return is_inside ? REFL_OK : o->visit(o->user, target);
}

/// Visits the references that lead out of a value.
static refl_status each_outside(refl_ref value, reference_visitor *visit, void *user)
{
    return refl_lua_each_reference(value, visit_if_outside, &(outside){value, visit, user});
}

/* ---- Pins ---- */

refl_status refl_lua_pin(binding *b, pin_set *set, pin_kind kind, anchor *a, refl_ref ref)
{
    if (set->count == MAX_PINS)
        return refl_fail(REFL_ERROR_LIMIT, "one call can borrow at most %d values", MAX_PINS);
    pin_begin(b, &set->pins[set->count++], kind, a, ref);
    b->loans += kind == PIN_LOAN;
    return REFL_OK;
}

void refl_lua_unpin(binding *b, pin_set *set)
{
    while (set->count > 0) {
        const pin *p = &set->pins[--set->count];
        if (p->kind == PIN_LOAN) {
            redirect(p->anchor, NULL);
            b->loans--;
        }
        pin_end(b, p);
    }
}

typedef struct threat {
    refl_ref edited;
    bool ends;
} threat;

static refl_status fail_in_use(refl_ref used)
{
    return refl_fail(REFL_ERROR_STATE,
                     "a running function is using the %s, which this could move or free",
                     used.type ? used.type->name : "memory");
}

static refl_status check_spared(void *user, refl_ref used)
{
    const threat *t = user;
    const whereabouts where = refl_lua_locate(t->edited, used, NULL);
    return where >= MOVABLE || (where == IN_PLACE && t->ends) ? fail_in_use(used) : REFL_OK;
}

static refl_status check_pin(threat *t, const pin *p)
{
    TRY(check_spared(t, p->ref));
    if ((p->kind != PIN_WHOLE && p->kind != PIN_LOAN) || !anchored(p->anchor).ptr)
        return REFL_OK;
    if (p->kind == PIN_WHOLE && (refl_lua_locate(t->edited, p->ref, NULL) != NOT_FOUND ||
                                 refl_lua_locate(p->ref, t->edited, NULL) != NOT_FOUND))
        return fail_in_use(p->ref);
    return each_outside(p->ref, check_spared, t);
}

refl_status refl_lua_check_pins(const binding *b, refl_ref edited, bool ends)
{
    if (!ends && refl_lua_is_flat(edited.type))
        return REFL_OK;
    for (const pin *p = b->pins; p; p = p->next)
        if (p->kind != PIN_ANCHOR)
            TRY(check_pin(&(threat){edited, ends}, p));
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

typedef struct securing {
    binding *binding;
    anchor *loan;
    refl_ref target;
} securing;

static refl_status secure_in(void *user, anchor *candidate)
{
    const securing *s = user;
    if (candidate == s->loan || (candidate->is_global && s->loan->has_met_globals) ||
        refl_lua_locate(anchored(candidate), s->target, NULL) != MOVABLE)
        return REFL_OK;
    // Anchors that point into each other must not come to ask after each other.
    return refl_lua_depends_on(candidate, s->loan) ? REFL_OK
                                                   : refl_lua_claim(s->loan, candidate, s->target);
}

static refl_status secure(void *user, refl_ref target)
{
    securing *s = user;
    s->target = target;
    return is_object(target) ? REFL_OK : each_candidate(s->binding, secure_in, s);
}

refl_status refl_lua_secure_loans(binding *b)
{
    for (const pin *p = b->pins; p; p = p->next) {
        securing s = {.binding = b, .loan = p->anchor};
        if (p->kind != PIN_LOAN || !anchored(s.loan).ptr)
            continue;
        TRY(secure(&s, p->ref));
        TRY(each_outside(p->ref, secure, &s));
        s.loan->has_met_globals = true;
    }
    return REFL_OK;
}

static refl_status refuse_unless_object(REFL_UNUSED void *user, refl_ref target)
{
    return is_object(target)
               ? REFL_OK
               : refl_fail(
                     REFL_ERROR_OWNERSHIP,
                     "a deferred listener cannot take an argument that points to what may be gone");
}

refl_status refl_lua_check_self_contained(refl_ref value)
{
    return each_outside(value, refuse_unless_object, NULL);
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
    refl_ref target;
} copying;

static refl_status admit_each(void *user, refl_ref target)
{
    const copying *c = user;
    return refl_lua_admit_reference(&c->to, c->source, target);
}

refl_status refl_lua_admit_copy(const destination *to, anchor *source, refl_ref value)
{
    return each_outside(value, admit_each, &(copying){.to = *to, .source = source});
}

static bool is_passed(const binding *b, const anchor *a)
{
    for (const pin *p = b->pins; p; p = p->next)
        if (p->anchor == a && p->kind != PIN_LOAN)
            return true;
    return false;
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
    return candidate == c->source || is_passed(c->to.binding, candidate)
               ? refl_lua_inherit_claims(c->to.anchor, candidate)
               : REFL_OK;
}

static refl_status tie_each(void *user, refl_ref target)
{
    copying *c = user;
    if (is_object(target))
        return admit_object(&c->to, refl_world_of(target.ptr));
    c->target = target;
    if (c->source)
        TRY(tie_to(c, c->source));
    return each_candidate(c->to.binding, tie_to, c);
}

refl_status refl_lua_tie(binding *b, anchor *made, anchor *source)
{
    copying c = {.to = {.binding = b, .anchor = made}, .source = source};
    return each_outside(made->value.ref, tie_each, &c);
}
