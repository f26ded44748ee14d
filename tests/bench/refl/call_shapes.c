// Checked calls of functions whose parameters and receivers differ from those in call.c.
#include "../bench.h"
#include "../workload.h"

#include <refl/refl.h>

REFL_ENUM(Slot, REFL_CONSTANT(SLOT_HEAD), REFL_CONSTANT(SLOT_HAND), REFL_CONSTANT(SLOT_FEET));
REFL_STRUCT(Knight, REFL_PROPERTY(int32_t, score););
REFL_STRUCT(Gate, REFL_BASE(refl_object, object); REFL_PROPERTY(int32_t, score););

static REFL_METHOD(Knight, int32_t, equip, REFL_PARAM(const char *, item), REFL_PARAM(Slot, slot))
{
    return self->score += item[0] == 's' && slot == SLOT_HAND;
}

static REFL_METHOD(Knight, void, count, REFL_PARAM(int32_t *, score, REFL_OUT))
{
    *score = ++self->score;
}

static REFL_METHOD(Knight, int32_t, cast, REFL_PARAM(int32_t, spell), REFL_PARAM(float, power),
                   REFL_PARAM(double, time), REFL_PARAM(bool, aimed), REFL_PARAM(int64_t, target),
                   REFL_PARAM(float, x), REFL_PARAM(float, y), REFL_PARAM(uint8_t, rank))
{
    return self->score += aimed && spell + target + rank == 6 && power + x + y > time;
}

static REFL_METHOD(Gate, int32_t, knock, REFL_PARAM(int32_t, times))
{
    return self->score += times;
}

/// Makes `call`, which must add 1 to the instance's score and give that in `score`, BATCH times.
#define REPEAT_ON(instance, name, call)                              \
    refl_ref self = instance;                                        \
    const refl_function *method = refl_find_method(self.type, name); \
    bool right = true;                                               \
    bench_start();                                                   \
    for (int32_t i = 1; right && i <= (int32_t)BATCH; i++) {         \
        int32_t score = 0;                                           \
        BENCH_HIDE(self.type);                                       \
        BENCH_HIDE(self.ptr);                                        \
        BENCH_HIDE(method);                                          \
        right = (call) == REFL_OK && score == i;                     \
    }                                                                \
    bench_stop()

BENCH_ROW(call_text, "call, a string and an enum", BATCH, EnTT, 2);
BENCH(call_text, refl)
{
    Knight knight = {0};
    const char *item = "sword";
    BENCH_HIDE(item);
    REPEAT_ON(refl_ref_of(Knight, &knight), "equip",
              refl_call(self, method, &score, item, SLOT_HAND));
    return right;
}

BENCH_ROW(call_out, "call, an out parameter", BATCH, EnTT, 2);
BENCH(call_out, refl)
{
    Knight knight = {0};
    REPEAT_ON(refl_ref_of(Knight, &knight), "count",
              refl_call(self, method, NULL, refl_ref_of(int32_t, &score)));
    return right;
}

/// As a script has them: the compiler sees neither the values nor how many there are.
static inline refl_status call_as_script(const refl_function *method, refl_ref self, int32_t *score)
{
    refl_value values[] = {refl_value_of(1),          refl_value_of(2.0), refl_value_of(0.5),
                           refl_value_of((bool)true), refl_value_of(2),   refl_value_of(1.0),
                           refl_value_of(1.0),        refl_value_of(3)};
    refl_value result;
    size_t count = sizeof values / sizeof *values;
    BENCH_HIDE(count);
    BENCH_USE(values);
    const refl_status status = refl_call_values(method, self, &result, values, count);
    return status == REFL_OK ? refl_value_get(&result, score) : status;
}

BENCH_ROW(call_script, "call, array of 8 mixed values", BATCH, EnTT, 2);
BENCH(call_script, refl)
{
    Knight knight = {0};
    REPEAT_ON(refl_ref_of(Knight, &knight), "cast", call_as_script(method, self, &score));
    return right;
}

BENCH_ROW(call_object, "call, cached method of an object", BATCH, EnTT, 2);
BENCH(call_object, refl)
{
    refl_world *world = refl_world_new();
    REPEAT_ON(refl_object_ref(refl_spawn(world, Gate)), "knock",
              refl_call(self, method, &score, 1));
    refl_world_free(world);
    return right;
}
