#include "value/plan.h"

#include "core/bits.h"
#include "core/builtin.h"
#include "core/registry.h"
#include "value/init.h"

#include <float.h>
#include <string.h>

enum {
    MASKED_MAX = 512,
    // The x87 format leaves padding after its ten bytes.
    LONG_DOUBLE_BYTES = LDBL_MANT_DIG == 64 ? 10 : sizeof(long double),
};

typedef struct planner {
    const refl_type *root;
    refl_plan plan;
    refl_pile plain, strings, others; // of refl_step
    bool guarded;                     // inside a union's member, where steps keep their order
    bool provisional;
} planner;

static refl_status add(planner *p, refl_step step, refl_op op)
{
    refl_pile *pile = p->guarded || op > REFL_OP_STRING ? &p->others
                      : op == REFL_OP_STRING            ? &p->strings
                                                        : &p->plain;
    refl_step *last =
        pile == &p->plain && pile->count ? (refl_step *)pile->items + pile->count - 1 : NULL;
    if (last && last->op == op && last->transient == step.transient) {
        if (op == REFL_OP_BYTES && last->offset + (ptrdiff_t)last->size == step.offset)
            return last->size += step.size, REFL_OK;
        if (op == REFL_OP_BITS && last->offset == step.offset)
            return last->mask |= step.mask, REFL_OK;
    }
    refl_step *added = refl_pile_push(pile, sizeof step);
    if (!added)
        return REFL_ERROR_MEMORY;
    step.op = (uint8_t)op;
    *added = step;
    return REFL_OK;
}

static refl_status add_bytes(planner *p, refl_step step, ptrdiff_t offset, size_t size)
{
    step.offset = offset;
    step.size = size;
    return add(p, step, REFL_OP_BYTES);
}

static void take_over(planner *p, const refl_plan *inner)
{
    p->plan.whole &= inner->whole;
    p->plan.owns |= inner->owns;
    p->plan.refers |= inner->refers;
    p->plan.has_init_hooks |= inner->has_init_hooks;
    p->plan.has_ranges |= inner->has_ranges;
    p->provisional |= inner->generation != 0;
}

/// Values and the user's containers are used through typed pointers, which must be aligned.
static refl_status require_alignment(planner *p, const refl_step *step)
{
    const refl_type *type = step->type;
    p->plan.needs_alignment = true;
    if ((size_t)step->offset % type->align == 0 && p->root->align >= type->align)
        return REFL_OK;
    return refl_fail(REFL_ERROR_DECLARATION, "a packed struct cannot hold a %s", type->name);
}

/// Adds a step for an array's elements, or for a union's member, unless they are only bytes.
static refl_status add_nested(planner *p, refl_step step, const refl_type *inner, refl_op op)
{
    const refl_plan *plan = refl_plan_of(inner);
    if (!plan)
        return refl_failure();
    take_over(p, plan);
    if (plan->needs_alignment)
        REFL_TRY(require_alignment(p, &step));
    return add(p, step, plan->dense ? REFL_OP_BYTES : op);
}

static refl_status check_ownable(const refl_type *holder, const refl_type *held)
{
    if (held && (holder->flags & REFL_FLAG_OWNED) && (held->flags & REFL_FLAG_IDENTITY))
        return refl_fail(REFL_ERROR_DECLARATION,
                         "a %s belongs to its world; hold a pointer to it, without REFL_OWNED",
                         held->name);
    return REFL_OK;
}

static refl_status add_holder(planner *p, refl_step step)
{
    const refl_type *type = step.type;
    const refl_recipe *recipe = refl_recipe_of(type);
    const refl_type *held = type->kind == REFL_KIND_VALUE ? NULL : refl_element_type(type);
    if (!held && type->kind != REFL_KIND_VALUE)
        return refl_failure();
    REFL_TRY(check_ownable(type, held));
    if (type->kind == REFL_KIND_VALUE || recipe->layout == REFL_LAYOUT_OPS)
        REFL_TRY(require_alignment(p, &step));
    if (refl_is_counted(type))
        REFL_TRY(add_bytes(p, step, step.offset + recipe->count_offset,
                           refl_builtin(recipe->count_tag)->size));
    p->provisional |= recipe->element && recipe->element->kind == REFL_KIND_OPAQUE;
    p->plan.refers = true;
    if (type->kind != REFL_KIND_VALUE && !(type->flags & REFL_FLAG_OWNED))
        return add(p, step, type->kind == REFL_KIND_POINTER ? REFL_OP_REFERENCE : REFL_OP_SLICE);
    p->plan.owns = true;
    return add(p, step, REFL_OP_HOLDER);
}

static refl_status add_struct(planner *p, refl_step step);

static refl_status add_type(planner *p, refl_step step)
{
    const refl_type *type = step.type;
    const bool owned = (type->flags & REFL_FLAG_OWNED) != 0;
    step.size = type->size;
    if (type->kind == REFL_KIND_OPAQUE || (type->kind == REFL_KIND_ARRAY && type->length == 0)) {
        p->provisional |= type->kind == REFL_KIND_OPAQUE;
        return add(p, step, REFL_OP_OPAQUE);
    }
    switch (type->kind) {
    case REFL_KIND_CHARS:
        return add(p, step, REFL_OP_CHARS);
    case REFL_KIND_STRING:
        *(owned ? &p->plan.owns : &p->plan.refers) = true;
        return add(p, step, owned ? REFL_OP_STRING : REFL_OP_TEXT);
    case REFL_KIND_ARRAY:
        return p->guarded ? add_nested(p, step, type, REFL_OP_WHOLE)
                          : add_nested(p, step, refl_recipe_of(type)->element, REFL_OP_ARRAY);
    case REFL_KIND_STRUCT:
        return p->guarded ? add_nested(p, step, type, REFL_OP_WHOLE) : add_struct(p, step);
    default:
        if (!refl_is_scalar(type) && type->kind != REFL_KIND_TYPE)
            return add_holder(p, step);
        step.size = type->detail.tag == REFL_TAG_LDOUBLE ? LONG_DOUBLE_BYTES : type->size;
        return add(p, step, REFL_OP_BYTES);
    }
}

static refl_status add_bits(planner *p, refl_step step, ptrdiff_t owner)
{
    for (size_t i = 0; i < step.property->size; i++) {
        step.offset = owner + (ptrdiff_t)refl_bits_byte(step.property, i, &step.mask);
        step.size = 1;
        REFL_TRY(add(p, step, REFL_OP_BITS));
    }
    return REFL_OK;
}

/// Nothing says which member of an untagged union is live, so each is only its bytes.
static refl_status add_overlapping(planner *p, refl_step step)
{
    const refl_plan *plan = refl_plan_of(step.type);
    if (!plan)
        return refl_failure();
    if (plan->owns)
        return refl_fail(REFL_ERROR_DECLARATION,
                         "it shares its bytes with another property; give each a REFL_WHEN");
    return add_bytes(p, step, step.offset, step.type->size);
}

/// `step` has the property and its owner's offset.
static refl_status add_member(planner *p, refl_step step)
{
    const refl_property *property = step.property;
    const refl_note *present = property->detail.member->present;
    const ptrdiff_t owner = step.offset;
    if (!(step.type = refl_property_type(property)))
        return refl_failure();
    if (present)
        REFL_TRY(add_bytes(p, step, owner + (ptrdiff_t)present->number, sizeof(bool)));
    if (property->flags & REFL_FLAG_ACCESSOR)
        return add(p, step, REFL_OP_ACCESSOR);
    if (property->flags & REFL_FLAG_BITS)
        return add_bits(p, step, owner);
    step.offset += (ptrdiff_t)property->offset;
    const refl_status status =
        property->flags & REFL_FLAG_OVERLAPS ? add_overlapping(p, step) : add_type(p, step);
    return status == REFL_OK ? REFL_OK : refl_error_in_name(property->name);
}

static refl_status add_guarded(planner *p, refl_step step)
{
    const size_t guard = p->others.count;
    REFL_TRY(add(p, step, REFL_OP_GUARD));
    p->guarded = true;
    REFL_TRY(add_member(p, step));
    p->guarded = false;
    ((refl_step *)p->others.items)[guard].size = p->others.count - guard - 1;
    return REFL_OK;
}

static refl_status add_hook(planner *p, refl_step step, const refl_type *type, refl_hook_kind kind)
{
    step.hook = refl_note_hook(type->notes, kind);
    p->plan.owns |= step.hook && kind == REFL_HOOK_FINI;
    return step.hook ? add(p, step, kind == REFL_HOOK_FINI ? REFL_OP_ON_FINI : REFL_OP_ON_COPY)
                     : REFL_OK;
}

static bool is_at(const refl_note *note, const refl_property *property)
{
    return note && note->number == property->offset && property->size > 0;
}

/// A union's member goes with its tag, and a count or a flag with the members that it serves.
static bool outlasts_a_load(const refl_type *type, const refl_property *property)
{
    const refl_property *tag = property->detail.member->tag;
    if (tag || (property->flags & REFL_FLAG_TRANSIENT))
        return ((tag ? tag : property)->flags & REFL_FLAG_TRANSIENT) != 0;
    const bool may_serve = (property->flags & REFL_FLAG_COUNT) || property->kind == REFL_KIND_BOOL;
    bool serves = false;
    for (size_t i = 0; may_serve && i < type->property_count; i++) {
        const refl_property *other = &type->properties[i];
        if (other == property || (!is_at(other->detail.member->count, property) &&
                                  !is_at(other->detail.member->present, property)))
            continue;
        if (!((other->detail.member->tag ? other->detail.member->tag : other)->flags &
              REFL_FLAG_TRANSIENT))
            return false;
        serves = true;
    }
    return serves;
}

static refl_status add_struct(planner *p, refl_step step)
{
    const refl_type *type = step.type;
    p->plan.whole &= !(type->flags & REFL_FLAG_PARTIAL);
    p->plan.has_init_hooks |= refl_hook_of(type, REFL_HOOK_INIT) != NULL;
    for (const refl_type *level = type; level; level = level->base)
        REFL_TRY(add_hook(p, step, level, REFL_HOOK_FINI));
    for (size_t i = 0; i < type->property_count; i++) {
        refl_step member = step;
        member.property = &type->properties[i];
        p->plan.has_ranges |= member.property->range != NULL;
        member.transient |= outlasts_a_load(type, member.property);
        REFL_TRY(member.property->detail.member->tag ? add_guarded(p, member)
                                                     : add_member(p, member));
    }
    for (size_t depth = 0; depth <= type->detail.depth; depth++)
        REFL_TRY(add_hook(p, step, type->detail.ancestors[depth], REFL_HOOK_COPY));
    return REFL_OK;
}

static refl_step *append(refl_step *to, const refl_pile *steps)
{
    for (size_t i = 0; i < steps->count; i++)
        *to++ = ((const refl_step *)steps->items)[i];
    return to;
}

/// Whether reading all of an instance touches only reflected members and gaps so short that they
/// hold no lock or pointer which another thread may be using.
static bool is_nearly_covered(const refl_plan *plan, size_t size)
{
    size_t covered = 0;
    for (const refl_step *step = plan->steps; step < plan->end; step++) {
        if (step->op == REFL_OP_CHARS)
            return false;
        covered += step->size;
    }
    return plan->whole || covered + sizeof(uint64_t) > size;
}

static refl_status make_mask(refl_plan *plan, refl_arena *arena, size_t size)
{
    uint8_t *mask = refl_arena_array(arena, size, 1);
    for (const refl_step *step = plan->steps; mask && step < plan->strings; step++)
        for (size_t i = 0; i < step->size; i++)
            mask[(size_t)step->offset + i] |= step->op == REFL_OP_BITS ? step->mask : UINT8_MAX;
    plan->mask = mask;
    return mask ? REFL_OK : REFL_ERROR_MEMORY;
}

/// Joins the members of a flat type, strings included, into as few stretches as possible.
static refl_status make_spans(refl_plan *plan, refl_arena *arena, size_t size)
{
    refl_span *spans =
        refl_arena_array(arena, (size_t)(plan->end - plan->steps) + 2, sizeof *spans);
    if (!spans)
        return REFL_ERROR_MEMORY;
    refl_span *last = spans;
    last->size = plan->whole ? (uint32_t)size : 0;
    for (const refl_step *data = plan->steps, *text = plan->strings;
         !plan->whole && (data < plan->strings || text < plan->end);) {
        const bool data_first =
            text == plan->end || (data < plan->strings && data->offset < text->offset);
        const refl_step *step = data_first ? data++ : text++;
        if (step->op == REFL_OP_BITS)
            return REFL_OK;
        if (last->offset + last->size != (uint32_t)step->offset) {
            last += last->size > 0;
            last->offset = (uint32_t)step->offset;
        }
        last->size += (uint32_t)step->size;
    }
    plan->spans = spans;
    return REFL_OK;
}

static refl_status settle(planner *p, refl_arena *arena)
{
    const refl_type *type = p->root;
    refl_plan *plan = &p->plan;
    const size_t count = p->plain.count + p->strings.count + p->others.count;
    refl_step *steps = refl_arena_array(arena, count, sizeof *steps);
    if (!steps)
        return REFL_ERROR_MEMORY;
    plan->steps = steps;
    plan->strings = steps = append(steps, &p->plain);
    // Fini hooks run before what they may still read is freed.
    const bool hooked = p->others.count > 0;
    plan->end =
        append(append(steps, hooked ? &p->others : &p->strings), hooked ? &p->strings : &p->others);
    plan->flat = !hooked && p->strings.count <= REFL_FLAT_STRINGS &&
                 !refl_hook_of(type, REFL_HOOK_CHANGED) &&
                 !refl_hook_of(type, REFL_HOOK_DYNAMIC_TYPE);
    plan->dense = count == 1 && plan->steps->op == REFL_OP_BYTES &&
                  plan->steps->size == type->size && !plan->steps->transient &&
                  !plan->has_init_hooks;
    if (plan->flat && type->size >= 8 && type->size <= MASKED_MAX &&
        is_nearly_covered(plan, type->size))
        REFL_TRY(make_mask(plan, arena, type->size));
    if (plan->flat && !(type->flags & REFL_FLAG_FLEXIBLE))
        REFL_TRY(make_spans(plan, arena, type->size));
    return refl_plan_defaults(plan, arena, type);
}

static refl_status resolve_contents(planner *p)
{
    const refl_type *type = p->root;
    const refl_traits *traits = type->detail.traits;
    if (type->kind == REFL_KIND_TYPE || (!traits->held_element && !traits->recipe.element))
        return REFL_OK;
    if (!(p->plan.element = refl_element_type(type)) ||
        (type->kind == REFL_KIND_MAP && !(p->plan.key = refl_key_type(type))))
        return refl_failure();
    const refl_property *key = traits->held_key;
    p->provisional |=
        traits->held_element && !REFL_LOAD_ACQUIRE(&traits->held_element->detail.type);
    p->provisional |= key && !REFL_LOAD_ACQUIRE(&key->detail.type);
    return REFL_OK;
}

REFL_COLD static const refl_plan *build(const refl_type *type, uint32_t generation)
{
    planner p = {.root = type, .plan.whole = true};
    refl_arena arena = {0};
    refl_plan *plan = NULL;
    if (resolve_contents(&p) == REFL_OK && add_type(&p, (refl_step){.type = type}) == REFL_OK &&
        settle(&p, &arena) == REFL_OK)
        plan = refl_arena_copy(&arena, &p.plan, sizeof p.plan);
    if (plan) {
        plan->generation = p.provisional ? generation : 0;
        plan->is_simple &= !p.provisional;
        if (plan->is_simple && plan->spans && p.strings.count <= 1) {
            plan->usual = p.strings.count ? REFL_ONE_STRING : REFL_NO_STRING;
            plan->string_offset = p.strings.count ? (uint32_t)plan->strings->offset : 0;
        }
        // Threads that race here make equal plans, and either will do.
        REFL_STORE_RELEASE(refl_cache_slot(type, REFL_CACHE_PLAN), plan);
    }
    refl_arena_close(&arena, plan != NULL);
    refl_pile_free(&p.plain);
    refl_pile_free(&p.strings);
    refl_pile_free(&p.others);
    return plan;
}

const refl_plan *refl_plan_build(const refl_type *type)
{
    const uint32_t generation = refl_generation();
    const refl_plan *plan = refl_plan_ready(type);
    return plan && plan->generation == generation ? plan : build(type, generation);
}

refl_status refl_error_in_member(const refl_step *step)
{
    return step->property ? refl_error_in_name(step->property->name) : refl_failure();
}

refl_status refl_fail_step(const refl_step *step)
{
    if (step->type->kind == REFL_KIND_OPAQUE)
        refl_fail_opaque(step->type);
    else
        refl_fail_lengthless();
    return refl_error_in_member(step);
}
