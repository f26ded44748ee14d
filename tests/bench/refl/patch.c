// Diff, patch and undo. No peer patches a struct, so a row on the whole scene stands beside the
// same work on a scene of one actor, or beside writing the scenes as JSON.
#include "types.h"

#include <stdio.h>

enum {
    ROUNDS = 256
};

BENCH_ROW(patch_field, "patch one field of 10,000 Actors", ROUNDS, one_Actor, 0.5);
BENCH_ROW(patch_undo, "record and undo one field of 10,000 Actors", ROUNDS, one_Actor, 0.5);
BENCH_ROW(diff_small, "diff of 1 Actor, as a patch", ROUNDS, JSON_write, 0.1);
BENCH_ROW(diff_large, "diff of 10,000 Actors, as a patch", 1, JSON_write, 1);

/// The first `count` actors of a scene, which it borrows.
static Scene front_of(Scene scene, size_t count)
{
    return (Scene){scene.actors, count};
}

static bool patch_among(size_t count)
{
    Scene whole = scene_clone(), scene = front_of(whole, count);
    char text[96];
    const int size =
        snprintf(text, sizeof text,
                 "[{\"op\":\"replace\",\"path\":\"/actors/%zu/level\",\"value\":-7}]", count / 2);
    bool right = true;
    bench_start();
    for (size_t i = 0; right && i < ROUNDS; i++) {
        scene.actors[count / 2].level = 0;
        right = refl_patch(refl_ref_of(Scene, &scene), text, (size_t)size) == REFL_OK &&
                scene.actors[count / 2].level == -7;
    }
    bench_stop();
    scene_free(&whole);
    return right;
}

BENCH(patch_field, refl)
{
    return patch_among(ACTOR_COUNT);
}

BENCH(patch_field, one_Actor)
{
    return patch_among(1);
}

static bool undo_among(size_t count)
{
    Scene whole = scene_clone(), scene = front_of(whole, count);
    refl_history *history = refl_history_new(refl_ref_of(Scene, &scene), NULL);
    Actor *actor = &scene.actors[count / 2];
    const int32_t level = actor->level;
    char within[48];
    (void)snprintf(within, sizeof within, "/actors/%zu/level", count / 2);
    bool right = true;
    bench_start();
    for (size_t i = 0; right && i < ROUNDS; i++) {
        actor->level = ~level;
        right = refl_history_record(history, &(refl_change){.within = within}) == REFL_OK &&
                refl_history_undo(history) == REFL_OK && actor->level == level;
    }
    bench_stop();
    refl_history_free(history);
    scene_free(&whole);
    return right;
}

BENCH(patch_undo, refl)
{
    return undo_among(ACTOR_COUNT);
}

BENCH(patch_undo, one_Actor)
{
    return undo_among(1);
}

static refl_status write_both(refl_ref before, refl_ref after, refl_buffer *out)
{
    const refl_status status = refl_json_write(before, out, NULL);
    return status == REFL_OK ? refl_json_write(after, out, NULL) : status;
}

/// The scenes differ in the first actor and the last.
static bool compare(size_t count, size_t rounds,
                    refl_status (*work)(refl_ref before, refl_ref after, refl_buffer *out))
{
    Scene whole = scene_clone();
    Scene before = front_of(workload.scene, count), after = front_of(whole, count);
    refl_buffer out = {0};
    after.actors[0].score = after.actors[count - 1].level = -7654321;
    bool right = true;
    bench_start();
    for (size_t i = 0; right && i < rounds; i++) {
        out.size = 0;
        right = work(refl_ref_of(Scene, &before), refl_ref_of(Scene, &after), &out) == REFL_OK;
    }
    bench_stop();
    right = right && strstr(out.data, "-7654321") && (work != refl_diff || out.size < 140);
    refl_buffer_free(&out);
    scene_free(&whole);
    return right;
}

BENCH(diff_small, refl)
{
    return compare(1, ROUNDS, refl_diff);
}

BENCH(diff_small, JSON_write)
{
    return compare(1, ROUNDS, write_both);
}

BENCH(diff_large, refl)
{
    return compare(ACTOR_COUNT, 1, refl_diff);
}

BENCH(diff_large, JSON_write)
{
    return compare(ACTOR_COUNT, 1, write_both);
}
