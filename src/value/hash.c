#include "core/hash.h"

#include "value/compare.h"
#include "value/reference.h"
#include "value/scratch.h"
#include "value/storage.h"

#include <refl/lifetime.h>

/// Instances to hash later, from the hash so far.
typedef struct run {
    const refl_type *type;
    const char *at;
    size_t count;
    uint64_t hash;
} run;

typedef struct hasher {
    refl_pile deferred;
    unsigned depth;
    refl_status status;
} hasher;

static uint64_t hash_run(hasher *h, run instances);

static uint64_t failed(hasher *h)
{
    h->status = refl_failure();
    return 0;
}

REFL_INLINE uint64_t hash_string(uint64_t hash, const char *text)
{
    return text ? refl_hash_bytes(hash, text, strlen(text)) : refl_hash_pair(hash, 1, 1);
}

static uint64_t hash_value(uint64_t hash, const refl_value *value)
{
    if (value->kind == REFL_VALUE_STRING)
        return refl_hash_bytes(hash, value->string.text, value->string.length);
    return refl_hash_pair(hash, value->kind,
                          value->kind < REFL_VALUE_LIST ? refl_value_bits(value) : 0);
}

static uint64_t hash_held(hasher *h, run held)
{
    if (h->depth < REFL_DEFER_DEPTH) {
        h->depth++;
        held.hash = hash_run(h, held);
        h->depth--;
        return held.hash;
    }
    run *later = refl_pile_push(&h->deferred, sizeof *later);
    if (!later)
        return failed(h);
    *later = held;
    return held.hash;
}

static uint64_t hash_holder(hasher *h, const refl_type *type, const void *holder, uint64_t hash)
{
    refl_runs runs;
    if (refl_runs_start(&runs, type, holder) != REFL_OK)
        return failed(h);
    if (type->kind == REFL_KIND_VALUE)
        hash = hash_value(hash, holder);
    uint64_t entries = 0; // a sum, so that a map's order does not count
    while (h->status == REFL_OK && refl_runs_next(&runs)) {
        run held = {runs.type, runs.at, runs.count, hash};
        if (type->kind == REFL_KIND_MAP) {
            held.hash = refl_hash_bytes(hash, runs.item.key, runs.item.key_size);
            entries += refl_mix(hash_held(h, held));
        } else {
            hash = hash_held(h, held);
        }
    }
    return refl_hash_pair(hash, runs.item.index, entries);
}

static uint64_t hash_getter(hasher *h, const refl_step *step, const char *owner, uint64_t hash)
{
    refl_scratch scratch;
    const refl_ref got = {step->type, refl_scratch_open(&scratch, step->type)};
    const refl_hook *getter = step->property->detail.member->getter;
    const bool read = got.ptr && refl_hook_call(getter, refl_unconst(owner), got.ptr) == REFL_OK;
    const uint64_t part = read ? refl_hash(got) : 0;
    refl_scratch_close(&scratch);
    return part ? refl_hash_pair(hash, part, 0) : failed(h);
}

static uint64_t hash_step(hasher *h, const refl_step *step, const char *at, uint64_t hash)
{
    const refl_type *type = step->type;
    switch (step->op) {
    case REFL_OP_BYTES:
        return refl_hash_bytes(hash, at, step->size);
    case REFL_OP_BITS:
        return refl_hash_pair(hash, (uint8_t)*at & step->mask, 0);
    case REFL_OP_CHARS:
        return refl_hash_bytes(hash, at, refl_chars_length(at, step->size));
    case REFL_OP_STRING:
    case REFL_OP_TEXT:
        return hash_string(hash, refl_load_pointer(at));
    case REFL_OP_SLICE:
    case REFL_OP_REFERENCE:
        return step->op == REFL_OP_SLICE && refl_slice_has_contents(type)
                   ? hash_holder(h, type, at, hash)
                   : refl_hash_pair(hash, refl_load_pointer(at) != NULL, 0);
    case REFL_OP_ARRAY:
        return hash_run(h, (run){refl_recipe_of(type)->element, at, type->length, hash});
    case REFL_OP_WHOLE:
        return hash_run(h, (run){type, at, 1, hash});
    case REFL_OP_HOLDER:
        return hash_holder(h, type, at, hash);
    case REFL_OP_ACCESSOR:
        return step->property->detail.member->setter ? hash_getter(h, step, at, hash) : hash;
    case REFL_OP_OPAQUE:
        refl_fail_step(step);
        return failed(h);
    default:
        return hash;
    }
}

/// No product waits for another: only the cheap rotation, which makes their order count, is serial.
REFL_INLINE uint64_t add_words(uint64_t hash, const refl_plan *plan, const char *at, size_t first,
                               size_t second)
{
    return (hash << 23 | hash >> 41) +
           refl_hash_pair(0, refl_masked_word(plan, at, first), refl_masked_word(plan, at, second));
}

REFL_INLINE uint64_t hash_masked(const refl_plan *plan, size_t size, const char *at, uint64_t hash)
{
    hash = add_words(hash * REFL_GOLDEN, plan, at, size >= 16 ? size - 16 : 0, size - 8);
    for (size_t done = 16; done < size; done += 16)
        hash = add_words(hash, plan, at, done - 16, done - 8);
    for (const refl_step *step = plan->strings; step < plan->end; step++)
        hash = hash_string(hash, refl_load_pointer(at + step->offset));
    return hash;
}

static uint64_t hash_members(hasher *h, const refl_plan *plan, const char *at, uint64_t hash)
{
    for (const refl_step *step = plan->steps; step < plan->end && h->status == REFL_OK; step++) {
        if (step->op == REFL_OP_GUARD)
            step = refl_guard_last(step, at);
        else
            hash = hash_step(h, step, at + step->offset, hash);
    }
    return hash;
}

static uint64_t hash_run(hasher *h, run instances)
{
    const size_t size = instances.type->size;
    const refl_plan *plan = refl_plan_of(instances.type);
    uint64_t hash = instances.hash;
    if (!plan)
        return failed(h);
    if (plan->dense && (instances.count > 1 || !plan->mask))
        return refl_hash_bytes(hash, instances.at, size * instances.count);
    for (size_t i = 0; i < instances.count; i++, instances.at += size)
        hash = plan->mask ? hash_masked(plan, size, instances.at, hash)
                          : hash_members(h, plan, instances.at, hash);
    return hash;
}

static uint64_t finished(uint64_t hash)
{
    return hash + (hash == 0);
}

REFL_NOINLINE static uint64_t hash_in_general(refl_ref ref)
{
    if (refl_check_ref(ref) != REFL_OK)
        return 0;
    hasher h = {0};
    uint64_t hash = hash_run(&h, (run){refl_real_type(ref.type, ref.ptr), ref.ptr, 1, 0});
    while (h.status == REFL_OK && h.deferred.count > 0)
        hash += hash_run(&h, ((run *)h.deferred.items)[--h.deferred.count]);
    refl_pile_free(&h.deferred);
    if (h.status != REFL_OK)
        refl_error_of(ref.type->name);
    return h.status == REFL_OK ? finished(hash) : 0;
}

uint64_t refl_hash(refl_ref ref)
{
    const refl_plan *plan = ref.type && ref.ptr ? refl_plan_ready(ref.type) : NULL;
    if (REFL_LIKELY(plan && plan->mask))
        return finished(hash_masked(plan, ref.type->size, ref.ptr, 0));
    return hash_in_general(ref);
}
