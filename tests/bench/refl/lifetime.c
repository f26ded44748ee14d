// New and delete, and deep copy, equal and hash.
#include "types.h"

BENCH(new_delete, refl)
{
    const refl_type *type = refl_typeof(Actor);
    for (size_t i = 0; i < BATCH; i++) {
        BENCH_HIDE(type);
        refl_ref made = refl_new(type);
        const Actor *actor = made.ptr;
        bool right = actor && !actor->name && actor->ammo_count == 0;
        refl_delete(made);
        if (!right)
            return false;
    }
    return true;
}

static void copy_all(Actor *to, Actor *from)
{
    for (size_t i = 0; i < ACTOR_COUNT; i++) {
        if (refl_copy(refl_ref_of(Actor, &to[i]), refl_ref_of(Actor, &from[i])) != REFL_OK)
            return;
    }
}

static size_t count_equal(Actor *a, Actor *b)
{
    size_t count = 0;
    for (size_t i = 0; i < ACTOR_COUNT; i++)
        count += refl_equal(refl_ref_of(Actor, &a[i]), refl_ref_of(Actor, &b[i]));
    return count;
}

static void hash_all(Actor *actors, uint64_t *hashes)
{
    for (size_t i = 0; i < ACTOR_COUNT; i++)
        hashes[i] = refl_hash(refl_ref_of(Actor, &actors[i]));
}

BENCH(copy, refl)
{
    return time_copy(copy_all);
}

BENCH(equal, refl)
{
    return time_equal(count_equal);
}

BENCH(hash, refl)
{
    return time_hash(hash_all);
}
