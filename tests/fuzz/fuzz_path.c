/// Input: a path. It means the same compiled as it does as text,
/// and a failed write changes nothing.
#include "fuzz.h"
#include "support/sample.h"

#include <stdlib.h>

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void check_write(refl_ref sample, const char *text, const refl_path *path)
{
    const refl_ref by_text = refl_clone(sample);
    const refl_ref by_path = refl_clone(sample);
    const bool written = refl_set(by_text, text, 5) == REFL_OK;
    require(written == (path && refl_set(by_path, path, 5) == REFL_OK));
    require(refl_equal(by_text, by_path) && (written || refl_equal(by_text, sample)));
    refl_delete(by_path);
    if (refl_remove(by_text, text) != REFL_OK && !written)
        require(refl_equal(by_text, sample));
    refl_delete(by_text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    refl_buffer input = {0};
    require(refl_buffer_append(&input, data, size) == REFL_OK);
    const refl_ref sample = refl_new(refl_typeof(Sample));
    require(refl_set_text(sample, "", SAMPLE_TEXT) == REFL_OK);

    refl_path *path = refl_path_compile(sample.type, input.data);
    const refl_ref found = refl_at(sample, input.data);
    const refl_ref compiled = path ? refl_at(sample, path) : (refl_ref){0};
    require(found.ptr == compiled.ptr && found.type == compiled.type);
    check_write(sample, input.data, path);

    refl_path_free(path);
    refl_delete(sample);
    refl_buffer_free(&input);
    return 0;
}
