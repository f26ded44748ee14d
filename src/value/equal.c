#include "core/builtin.h"
#include "value/compare.h"
#include "value/reference.h"
#include "value/scratch.h"
#include "value/storage.h"

#include <refl/lifetime.h>

typedef struct pair {
    const refl_type *type;
    const char *a, *b;
    size_t count;
} pair;

typedef struct comparison {
    refl_pile deferred;    // of pair
    refl_pile relocations; // from each block of the first value to the second's
    refl_pile references;  // of pair: targets that differ
    bool recording;        // blocks are recorded only in a second round, if references differed
    bool references_differ;
    unsigned depth;
    refl_status status;
} comparison;

static bool runs_equal(comparison *c, pair run);

static bool failed(comparison *c)
{
    c->status = refl_failure();
    return false;
}

static bool strings_equal(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

static bool record(comparison *c, pair run)
{
    return !c->recording ||
           refl_relocation_add(&c->relocations, run.a, run.type->size * run.count,
                               refl_unconst(run.b)) == REFL_OK ||
           failed(c);
}

static bool owned_strings_equal(comparison *c, const char *a, const char *b)
{
    return strings_equal(a, b) &&
           (!c->recording || !a ||
            record(c, (pair){refl_builtin(REFL_TAG_CHAR), a, b, strlen(a) + 1}));
}

static bool put_aside(comparison *c, refl_pile *pile, pair item)
{
    pair *added = refl_pile_push(pile, sizeof item);
    if (added)
        *added = item;
    return added || failed(c);
}

static bool targets_may_match(comparison *c, const char *a, const char *b)
{
    if (a == b || !a || !b)
        return a == b;
    c->references_differ = true;
    return !c->recording || put_aside(c, &c->references, (pair){.a = a, .b = b});
}

static bool values_alike(comparison *c, const refl_value *a, const refl_value *b)
{
    if (a->kind != b->kind)
        return false;
    if (a->kind == REFL_VALUE_STRING)
        return a->string.length == b->string.length &&
               memcmp(a->string.text, b->string.text, a->string.length) == 0;
    if (a->kind < REFL_VALUE_LIST)
        return refl_value_bits(a) == refl_value_bits(b);
    return a->owned == b->owned && a->ref.type == b->ref.type &&
           (a->owned || targets_may_match(c, a->ref.ptr, b->ref.ptr));
}

/// Whether the second holder holds as many instances as the first, and of the same type.
static bool shapes_equal(comparison *c, const refl_runs *first, const char *second)
{
    const refl_type *type = first->holder_type;
    if (type->kind == REFL_KIND_VALUE)
        return values_alike(c, first->holder, (const void *)second);
    if (type->kind != REFL_KIND_POINTER)
        return refl_storage_length(type, first->holder) == refl_storage_length(type, second);
    const void *a = refl_load_pointer(first->holder);
    const void *b = refl_load_pointer(second);
    const refl_type *target = first->plan->element;
    return a && b ? refl_real_type(target, a) == refl_real_type(target, b) : a == b;
}

static const char *counterpart(const refl_runs *first, const char *second)
{
    const refl_type *type = first->holder_type;
    if (type->kind == REFL_KIND_MAP)
        return refl_ops_of(type)->find(type, second, first->item.key, first->item.key_size);
    if (type->kind == REFL_KIND_SEQUENCE)
        return refl_storage_at(type, first->plan, second, first->item.index);
    return type->kind == REFL_KIND_VALUE ? ((const refl_value *)(const void *)second)->ref.ptr
                                         : refl_load_pointer(second);
}

static bool holders_equal(comparison *c, const refl_type *type, const char *a, const char *b)
{
    refl_runs first;
    if (refl_runs_start(&first, type, a) != REFL_OK)
        return failed(c);
    const bool on_heap = refl_recipe_of(type)->layout != REFL_LAYOUT_INLINE &&
                         (type->kind == REFL_KIND_VALUE || (type->flags & REFL_FLAG_OWNED));
    bool equal = shapes_equal(c, &first, b);
    c->depth++;
    while (equal && refl_runs_next(&first)) {
        const pair run = {first.type, first.at, counterpart(&first, b), first.count};
        equal =
            run.b && (!on_heap || record(c, run)) &&
            (c->depth > REFL_DEFER_DEPTH ? put_aside(c, &c->deferred, run) : runs_equal(c, run));
    }
    c->depth--;
    return equal;
}

static bool getters_equal(comparison *c, const refl_step *step, const char *a, const char *b)
{
    const refl_hook *getter = step->property->detail.member->getter;
    refl_scratch left;
    refl_scratch right;
    const refl_ref got_a = {step->type, refl_scratch_open(&left, step->type)};
    const refl_ref got_b = {step->type, refl_scratch_open(&right, step->type)};
    bool equal = false;
    if (!got_a.ptr || !got_b.ptr || refl_hook_call(getter, refl_unconst(a), got_a.ptr) != REFL_OK ||
        refl_hook_call(getter, refl_unconst(b), got_b.ptr) != REFL_OK ||
        refl_compare(got_a, got_b, &equal) != REFL_OK)
        failed(c);
    refl_scratch_close(&left);
    refl_scratch_close(&right);
    return equal;
}

static bool steps_equal(comparison *c, const refl_step *step, const char *a, const char *b)
{
    const refl_type *type = step->type;
    switch (step->op) {
    case REFL_OP_BYTES:
        return memcmp(a, b, step->size) == 0;
    case REFL_OP_BITS:
        return ((*a ^ *b) & step->mask) == 0;
    case REFL_OP_CHARS:
        return strncmp(a, b, step->size) == 0;
    case REFL_OP_STRING:
        return owned_strings_equal(c, refl_load_pointer(a), refl_load_pointer(b));
    case REFL_OP_TEXT:
        return strings_equal(refl_load_pointer(a), refl_load_pointer(b));
    case REFL_OP_SLICE:
    case REFL_OP_REFERENCE:
        return step->op == REFL_OP_SLICE && refl_slice_has_contents(type)
                   ? holders_equal(c, type, a, b)
                   : targets_may_match(c, refl_load_pointer(a), refl_load_pointer(b));
    case REFL_OP_ARRAY:
        return runs_equal(c, (pair){refl_recipe_of(type)->element, a, b, type->length});
    case REFL_OP_WHOLE:
        return runs_equal(c, (pair){type, a, b, 1});
    case REFL_OP_HOLDER:
        return holders_equal(c, type, a, b);
    case REFL_OP_ACCESSOR: // one without a setter only shows what a copy does not carry
        return !step->property->detail.member->setter || getters_equal(c, step, a, b);
    case REFL_OP_OPAQUE:
        refl_fail_step(step);
        return failed(c);
    default:
        return true;
    }
}

/// Takes a pointer, as a processor without vector registers has no way to return a vector.
REFL_INLINE void add_differences(refl_two_words *different, const refl_plan *plan, const char *a,
                                 const char *b, size_t at)
{
    refl_two_words left, right, mask;
    memcpy(&left, a + at, sizeof left);
    memcpy(&right, b + at, sizeof right);
    memcpy(&mask, plan->mask + at, sizeof mask);
    *different |= (left ^ right) & mask;
}

REFL_INLINE uint64_t masked_difference(const refl_plan *plan, size_t size, const char *a,
                                       const char *b)
{
    if (size < 16)
        return (refl_masked_word(plan, a, 0) ^ refl_masked_word(plan, b, 0)) |
               (refl_masked_word(plan, a, size - 8) ^ refl_masked_word(plan, b, size - 8));
    const size_t last = size - 16;
    refl_two_words different = {0};
    add_differences(&different, plan, a, b, last);
    for (size_t at = 0; at < last; at += 16)
        add_differences(&different, plan, a, b, at);
    return different[0] | different[1];
}

REFL_INLINE bool masked_equal(const refl_plan *plan, size_t size, const char *a, const char *b)
{
    uint64_t different = masked_difference(plan, size, a, b);
    for (const refl_step *step = plan->strings; !different && step < plan->end; step++)
        different = !strings_equal(refl_load_pointer(a + step->offset),
                                   refl_load_pointer(b + step->offset));
    return !different;
}

static bool members_equal(comparison *c, const refl_plan *plan, const char *a, const char *b)
{
    for (const refl_step *step = plan->steps; step < plan->end; step++) {
        if (step->op == REFL_OP_GUARD) {
            step = refl_guard_last(step, a);
        } else if (!steps_equal(c, step, a + step->offset, b + step->offset)) {
            if (c->status != REFL_OK && step->op != REFL_OP_OPAQUE)
                refl_error_in_member(step);
            return false;
        }
    }
    return true;
}

static bool runs_equal(comparison *c, pair run)
{
    const size_t size = run.type->size;
    const refl_plan *plan = refl_plan_of(run.type);
    if (!plan)
        return failed(c);
    if (plan->dense)
        return memcmp(run.a, run.b, size * run.count) == 0;
    for (size_t i = 0; i < run.count; i++, run.a += size, run.b += size)
        if (!(plan->mask && !c->recording ? masked_equal(plan, size, run.a, run.b)
                                          : members_equal(c, plan, run.a, run.b)))
            return false;
    return true;
}

static bool whole_equal(comparison *c, pair root)
{
    bool equal = record(c, root) && runs_equal(c, root);
    while (equal && c->deferred.count > 0)
        equal = runs_equal(c, ((pair *)c->deferred.items)[--c->deferred.count]);
    return equal;
}

static bool references_correspond(comparison *c, pair root)
{
    c->recording = true;
    bool equal = whole_equal(c, root);
    refl_relocations_sort(&c->relocations);
    for (size_t i = 0; equal && i < c->references.count; i++) {
        const pair *targets = (pair *)c->references.items + i;
        equal = refl_relocated(&c->relocations, refl_unconst(targets->a)) == targets->b;
    }
    return equal;
}

refl_status refl_compare(refl_ref a, refl_ref b, bool *equal)
{
    if (!equal)
        return refl_fail_null("the place for the result");
    REFL_TRY(refl_check_ref(a));
    REFL_TRY(refl_check_ref(b));
    a.type = refl_real_type(a.type, a.ptr);
    const pair root = {a.type, a.ptr, b.ptr, 1};
    comparison c = {0};
    const bool same = a.type == refl_real_type(b.type, b.ptr) && whole_equal(&c, root) &&
                      (!c.references_differ || references_correspond(&c, root));
    refl_pile_free(&c.deferred);
    refl_pile_free(&c.relocations);
    refl_pile_free(&c.references);
    if (c.status != REFL_OK)
        return refl_error_of(a.type->name);
    *equal = same;
    return REFL_OK;
}

REFL_NOINLINE static bool equal_in_general(refl_ref a, refl_ref b)
{
    bool equal = false;
    return refl_compare(a, b, &equal) == REFL_OK && equal;
}

bool refl_equal(refl_ref a, refl_ref b)
{
    const refl_plan *plan =
        a.type && a.type == b.type && a.ptr && b.ptr ? refl_plan_ready(a.type) : NULL;
    if (REFL_LIKELY(plan && plan->mask))
        return masked_equal(plan, a.type->size, a.ptr, b.ptr);
    return equal_in_general(a, b);
}
