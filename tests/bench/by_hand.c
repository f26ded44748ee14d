// Copy, equal and hash as a careful C programmer would write them for Actor alone.
#define _POSIX_C_SOURCE 200809L
#include "workload.h"

#include <stdlib.h>

static bool actor_copy(Actor *to, const Actor *from)
{
    char *name = from->name ? strdup(from->name) : NULL;
    if (from->name && !name)
        return false;
    free(to->name);
    *to = *from;
    to->name = name;
    return true;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 32;
}

// Adding zero turns -0 into +0, because values that are equal must hash alike.
static uint64_t mix_double(uint64_t hash, double value)
{
    uint64_t word;
    value += 0.0;
    memcpy(&word, &value, sizeof word);
    return mix(hash, word);
}

static uint64_t mix_floats(uint64_t hash, float a, float b)
{
    const float pair[] = {a + 0.0f, b + 0.0f};
    uint64_t word;
    memcpy(&word, pair, sizeof word);
    return mix(hash, word);
}

static uint64_t mix_ints(uint64_t hash, int32_t a, int32_t b)
{
    return mix(hash, (uint64_t)(uint32_t)a << 32 | (uint32_t)b);
}

static uint64_t mix_string(uint64_t hash, const char *text)
{
    size_t length = text ? strlen(text) : 0;
    uint64_t word = 0;
    if (length < sizeof word) {
        for (size_t i = 0; i < length; i++)
            word = word << 8 | (unsigned char)text[i];
        return mix(hash, word);
    }
    for (size_t i = 0; i + sizeof word < length; i += sizeof word) {
        memcpy(&word, text + i, sizeof word);
        hash = mix(hash, word);
    }
    memcpy(&word, text + length - sizeof word, sizeof word);
    return mix(hash + length, word);
}

static uint64_t actor_hash(const Actor *actor)
{
    uint64_t hash = mix_string(mix(0, actor->id), actor->name);
    hash = mix_floats(hash, actor->position.x, actor->position.y);
    hash = mix_floats(hash, actor->position.z, actor->velocity.x);
    hash = mix_floats(hash, actor->velocity.y, actor->velocity.z);
    hash = mix_ints(hash, actor->visible, actor->invulnerable);
    hash = mix_double(hash, actor->spawn_time);
    hash = mix_double(hash, actor->last_damage_time);
    hash = mix_floats(hash, actor->health, actor->max_health);
    hash = mix_floats(hash, actor->move_speed, actor->armor);
    hash = mix_ints(hash, actor->level, actor->score);
    return mix_ints(hash, actor->team_index, actor->ammo_count);
}

static void copy_all(Actor *to, Actor *from)
{
    for (size_t i = 0; i < ACTOR_COUNT; i++) {
        if (!actor_copy(&to[i], &from[i]))
            return;
    }
}

static size_t count_equal(Actor *a, Actor *b)
{
    size_t count = 0;
    for (size_t i = 0; i < ACTOR_COUNT; i++)
        count += actor_equal(&a[i], &b[i]);
    return count;
}

static void hash_all(Actor *actors, uint64_t *hashes)
{
    for (size_t i = 0; i < ACTOR_COUNT; i++)
        hashes[i] = actor_hash(&actors[i]);
}

BENCH(copy, by_hand)
{
    return time_copy(copy_all);
}

BENCH(equal, by_hand)
{
    return time_equal(count_equal);
}

BENCH(hash, by_hand)
{
    return time_hash(hash_all);
}
