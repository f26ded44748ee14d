// Checked calls.
#include "types.h"

REFL_DESCRIBE_METHOD(Actor, int32_t, add_score, actor_add_score, REFL_PARAM(int32_t, points));

static REFL_METHOD(Actor, int32_t, add_bonus, REFL_PARAM(float, points),
                   REFL_PARAM(int32_t, times, REFL_DEFAULT(1)))
{
    return self->score += (int32_t)points * times;
}

static REFL_METHOD(Actor, int32_t, travel, REFL_PARAM(Vec3, by), REFL_PARAM(const Vec3 *, from))
{
    return self->score += (int32_t)(by.x + from->x);
}

/// Makes `call`, which must add 1 to the score and return that in `score`, BATCH times.
#define REPEAT_CALL(name, call)                                       \
    Actor actor = {0};                                                \
    const refl_ref known = refl_ref_of(Actor, &actor);                \
    const refl_function *method = refl_find_method(known.type, name); \
    bench_start();                                                    \
    for (int32_t i = 1; i <= (int32_t)BATCH; i++) {                   \
        const refl_ref self = unknown_ref(known);                     \
        int32_t score = 0;                                            \
        BENCH_HIDE(method);                                           \
        if ((call) != REFL_OK || score != i)                          \
            return false;                                             \
    }                                                                 \
    return true

BENCH(call_cached, refl)
{
    REPEAT_CALL("add_score", refl_call(self, method, &score, 1));
}

BENCH(call_runtime, refl)
{
    REPEAT_CALL("add_score", refl_call(self, workload.method_name, &score, 1));
}

BENCH_ROW(call_literal, "call, literal name", BATCH, EnTT, 2);
BENCH(call_literal, refl)
{
    REPEAT_CALL("add_score", refl_call(self, "add_score", &score, 1));
}

BENCH_ROW(call_converting, "call, converting an argument", BATCH, EnTT, 2);
BENCH(call_converting, refl)
{
    REPEAT_CALL("add_bonus", refl_call(self, method, &score, 1, 1));
}

BENCH_ROW(call_default, "call, with a default", BATCH, EnTT, 2);
BENCH(call_default, refl)
{
    REPEAT_CALL("add_bonus", refl_call(self, method, &score, 1.0f));
}

BENCH_ROW(call_structs, "call, passing two structs", BATCH, EnTT, 2);
BENCH(call_structs, refl)
{
    const Vec3 half = {0.5f, 0, 0};
    const refl_ref step = refl_ref_of(Vec3, &half);
    REPEAT_CALL("travel", refl_call(self, method, &score, step, step));
}

static refl_status call_with_values(const refl_function *method, refl_ref self, int32_t *score)
{
    const refl_value points = refl_value_of(1);
    refl_value result;
    const refl_status status = refl_call_values(method, self, &result, &points, 1);
    return status == REFL_OK ? refl_value_get(&result, score) : status;
}

BENCH_ROW(call_values, "call, array of values", BATCH, EnTT, 2);
BENCH(call_values, refl)
{
    REPEAT_CALL("add_score", call_with_values(method, self, &score));
}

REFL_STRUCT(Boss, REFL_BASE(Actor, actor););

BENCH_ROW(call_inherited, "call, cached method of a base", BATCH, EnTT, 2);
BENCH(call_inherited, refl)
{
    const refl_type *derived = refl_typeof(Boss);
    REPEAT_CALL("add_score", refl_call(refl_ref_from(derived, self.ptr), method, &score, 1));
}
