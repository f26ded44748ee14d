#include "scene.h"

#include <math.h>

static const float LIFETIME = 2, TURN = 6.2831853f;

refl_status scene_fill(Scene *scene)
{
    return refl_set_text(
        refl_ref_of(Scene, scene), "emitters",
        "[{name: Fountain, position: {-1.2, 0.6}, shape: {form: FORM_RING, radius: 0.5},"
        "  rate: 480, forces: FORCE_GRAVITY|FORCE_WIND,"
        "  colors: [{255, 224, 138}, {255, 107, 87}, {142, 84, 233}]},"
        " {name: Vortex, position: {1.2, 8.1}, rate: 260, speed: 2.4, spread: 360,"
        "  forces: FORCE_SWIRL, colors: [{214, 255, 250}, {45, 212, 191}, {59, 110, 246}]}]");
}

void Emitter_burst(Emitter *self, int count)
{
    self->sparks.due += count > 0 ? (float)count : 0;
}

/// From -0.5 to 0.5.
static float jitter(Sparks *sparks)
{
    sparks->random = sparks->random * 1664525 + 1013904223;
    return (float)(sparks->random >> 8) / (1 << 24) - 0.5f;
}

static Spark new_spark(Emitter *emitter)
{
    Sparks *sparks = &emitter->sparks;
    Vec2 at = emitter->position;
    if (emitter->shape.form == FORM_RING) {
        const float angle = jitter(sparks) * TURN;
        at.x += emitter->shape.radius * cosf(angle);
        at.y += emitter->shape.radius * sinf(angle);
    } else if (emitter->shape.form == FORM_BOX) {
        at.x += emitter->shape.size.x * jitter(sparks);
        at.y += emitter->shape.size.y * jitter(sparks);
    }
    const float heading = jitter(sparks) * emitter->spread / 360 * TURN;
    const float speed = emitter->speed * (0.9f + 0.3f * jitter(sparks));
    return (Spark){at, {speed * sinf(heading), speed * cosf(heading)}, 0, 1 + jitter(sparks)};
}

static void move_spark(Spark *spark, Forces forces, const Scene *scene, float seconds)
{
    const float swirl = forces & FORCE_SWIRL ? 2.6f * seconds : 0;
    const Vec2 was = spark->velocity;
    spark->velocity.x = was.x * cosf(swirl) - was.y * sinf(swirl);
    spark->velocity.y = was.x * sinf(swirl) + was.y * cosf(swirl);
    spark->velocity.x += forces & FORCE_WIND ? scene->wind * seconds : 0;
    spark->velocity.y -= forces & FORCE_GRAVITY ? scene->gravity * seconds : 0;
    spark->position.x += spark->velocity.x * seconds;
    spark->position.y += spark->velocity.y * seconds;
    spark->age += seconds / LIFETIME;
}

static void advance_emitter(Emitter *emitter, const Scene *scene, float seconds)
{
    Sparks *sparks = &emitter->sparks;
    int kept = 0;
    for (int i = 0; i < emitter->alive; i++) {
        move_spark(&sparks->items[i], emitter->forces, scene, seconds);
        if (sparks->items[i].age < 1)
            sparks->items[kept++] = sparks->items[i];
    }
    sparks->due += emitter->enabled ? (float)emitter->rate * seconds : 0;
    for (int born = (int)fminf(sparks->due, (float)(MAX_SPARKS - kept)); born > 0; born--)
        sparks->items[kept++] = new_spark(emitter);
    sparks->due -= floorf(sparks->due);
    emitter->alive = kept;
}

void scene_advance(Scene *scene, float seconds)
{
    refl_vector_each(emitter, &scene->emitters)
        advance_emitter(emitter, scene, seconds);
}
