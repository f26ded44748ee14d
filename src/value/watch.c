#include "value/watch.h"

#include "core/lock.h"
#include "value/storage.h"

enum {
    BUCKET_BITS = 10
};

/// They change under the lock. An edit takes that only if its bucket is not empty.
static refl_sequence_watch *buckets[1 << BUCKET_BITS];

static refl_sequence_watch **bucket_of(const void *address)
{
    return &buckets[(uint64_t)(uintptr_t)address * UINT64_C(0x9E3779B97F4A7C15) >>
                    (64 - BUCKET_BITS)];
}

static void link_at(refl_sequence_watch **at, refl_sequence_watch *watch)
{
    REFL_STORE_RELAXED(at, watch);
    if (watch)
        watch->detail.at = at;
}

void refl_watch_sequence(refl_sequence_watch *watch, refl_ref sequence)
{
    refl_lock();
    if (watch->sequence.ptr)
        link_at(watch->detail.at, watch->detail.next);
    watch->sequence = sequence;
    if (sequence.ptr) {
        link_at(&watch->detail.next, *bucket_of(sequence.ptr));
        link_at(bucket_of(sequence.ptr), watch);
    }
    refl_unlock();
}

/// An array shares its address with any sequence that its first element starts with. Descriptors
/// cannot tell them apart, as attributes make several of one type.
static bool are_same(refl_ref a, refl_ref b)
{
    return a.ptr == b.ptr && a.type->size == b.type->size &&
           refl_recipe_of(a.type)->layout == refl_recipe_of(b.type)->layout;
}

static void record(refl_sequence_watch *watch, refl_splice splice)
{
    if (!watch->skips_next)
        watch->splices[watch->count++ % REFL_WATCHED_SPLICES] = splice;
    watch->skips_next = false;
}

void refl_report_splice(refl_ref sequence, refl_splice splice)
{
    refl_sequence_watch **bucket = bucket_of(sequence.ptr);
    if (REFL_LIKELY(!REFL_LOAD_RELAXED(bucket)) || (splice.removed == 0 && splice.added == 0))
        return;
    refl_lock();
    for (refl_sequence_watch *watch = *bucket; watch; watch = watch->detail.next)
        if (are_same(watch->sequence, sequence))
            record(watch, splice);
    refl_unlock();
}
