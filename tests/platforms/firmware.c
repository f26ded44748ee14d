/// A program for a microcontroller, which uses the parts of refl up to LEVEL.
#include <refl/refl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CORE 1
#define VALUES 2
#define JSON 3
#ifndef LEVEL
#define LEVEL JSON
#endif

static void check(bool holds, int line)
{
    if (holds)
        return;
    printf("line %d failed: %s\n", line, LEVEL >= CORE ? refl_last_error()->message : "");
    exit(EXIT_FAILURE);
}

#define CHECK(condition) check(condition, __LINE__)

#if LEVEL >= CORE
REFL_ENUM(Mode, REFL_CONSTANT(MODE_IDLE), REFL_CONSTANT(MODE_HEAT));
REFL_STRUCT(Settings,
    REFL_PROPERTY(Mode, mode);
    REFL_PROPERTY(int32_t, period, REFL_DEFAULT(100), REFL_RANGE(1, 1000));
    REFL_PROPERTY(float, gain);
);

static void use_core(void)
{
    const refl_type *type = refl_find_type("Settings");
    CHECK(type == refl_typeof(Settings) && type->property_count == 3);
    CHECK(refl_find_property(type, "gain")->offset == offsetof(Settings, gain));
}
#endif

#if LEVEL >= VALUES
static void use_values(void)
{
    const refl_ref ref = refl_new(refl_typeof(Settings));
    const Settings *settings = ref.ptr;
    float gain = 0;
    CHECK(settings && settings->period == 100);
    CHECK(refl_set(ref, "gain", 0.5) == REFL_OK && refl_get(ref, "gain", &gain) == REFL_OK);
    CHECK(gain == 0.5F);
    CHECK(refl_set(ref, "period", 0) == REFL_ERROR_RANGE);
    CHECK(refl_set_text(ref, "mode", "MODE_HEAT") == REFL_OK && settings->mode == MODE_HEAT);
    refl_delete(ref);
}
#endif

#if LEVEL >= JSON
static void use_json(void)
{
    static const char text[] = "{\"mode\":\"MODE_HEAT\",\"period\":250,\"gain\":0.1}";
    Settings settings = {0};
    const refl_ref ref = refl_ref_of(Settings, &settings);
    refl_buffer out = {0};
    CHECK(refl_json_read(ref, text, strlen(text), NULL) == REFL_OK && settings.period == 250);
    CHECK(refl_json_write(ref, &out, NULL) == REFL_OK && strcmp(out.data, text) == 0);
    CHECK(refl_json_read(ref, "{\n \"gain\": true}", 16, NULL) == REFL_ERROR_TYPE);
    CHECK(strcmp(refl_last_error()->message, "2:10: gain: expected a number, found true") == 0);
    refl_buffer_free(&out);
}
#endif

int main(int count, char **arguments)
{
    CHECK(count < 2 && arguments); // links what reports a failure at every level
#if LEVEL >= CORE
    use_core();
#endif
#if LEVEL >= VALUES
    use_values();
#endif
#if LEVEL >= JSON
    use_json();
#endif
    return EXIT_SUCCESS;
}
