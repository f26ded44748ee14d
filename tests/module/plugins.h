/// Puts versions of the test plugin where a host loads them from.
#ifndef REFL_TESTS_MODULE_PLUGINS_H
#define REFL_TESTS_MODULE_PLUGINS_H

#include "fixtures/shared.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>

/// Each test program defines its own, so that they can run at once.
#define LIVE_PLUGIN PLUGINS "/" LIVE_NAME PLUGIN_ENDING

/// Overwrites the live file in place, as a linker may, with the first `percent` of a version.
static inline void install_part(const char *version, size_t percent, bool pads)
{
    char path[sizeof PLUGINS + 64];
    (void)snprintf(path, sizeof path, "%s/%s%s", PLUGINS, version, PLUGIN_ENDING);
    FILE *from = fopen(path, "rb");
    FILE *to = fopen(LIVE_PLUGIN, "wb");
    assert_true(from && to && fseek(from, 0, SEEK_END) == 0);
    const size_t size = (size_t)ftell(from);
    const size_t part = size * percent / 100;
    char *bytes = calloc(size, 1);
    rewind(from);
    assert_int_equal(fread(bytes, 1, part, from), part);
    assert_int_equal(fwrite(bytes, 1, pads ? size : part, to), pads ? size : part);
    free(bytes);
    assert_int_equal(fclose(from) | fclose(to), 0);
}

static inline void install(const char *version)
{
    install_part(version, 100, false);
}

static inline refl_module *load_version(const char *version)
{
    install(version);
    refl_module *module = refl_module_load(LIVE_PLUGIN);
    assert_ok(module ? REFL_OK : refl_last_error()->code);
    return module;
}

static inline int running_version(void)
{
    int version = 0;
    assert_ok(refl_call_function("game_version", &version));
    return version;
}

#endif
