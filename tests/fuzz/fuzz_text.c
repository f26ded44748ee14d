/// Input: a path, a newline and a text. A refusal changes nothing, and what is accepted gives a
/// text that reads back as itself.
#include "fuzz.h"
#include "support/sample.h"

#include <stdlib.h>
#include <string.h>

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void check_reads_back(refl_ref sample)
{
    refl_buffer first = {0};
    refl_buffer second = {0};
    const refl_ref fresh = refl_new(sample.type);
    const refl_status status = refl_get_text(sample, "", &first);
    // An instance that the text made may hold what has no text, such as a vector of references.
    if (status == REFL_OK && refl_set_text(fresh, "", first.data) == REFL_OK) {
        require(refl_get_text(fresh, "", &second) == REFL_OK);
        require(strcmp(first.data, second.data) == 0);
    } else {
        require(status == REFL_ERROR_LIMIT || status == REFL_ERROR_TYPE);
    }
    refl_buffer_free(&first);
    refl_buffer_free(&second);
    refl_delete(fresh);
}

static void check_literal(const char *text)
{
    refl_value value = {0};
    const char *end = NULL;
    if (refl_parse_literal(text, NULL, &value, &end) == REFL_OK)
        require(end > text && end <= text + strlen(text));
    else
        require(!end && value.kind == REFL_VALUE_NIL);
    refl_value_fini(&value);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    refl_buffer input = {0};
    require(refl_buffer_append(&input, data, size) == REFL_OK);
    char *text = input.data + strcspn(input.data, "\n");
    if (*text)
        *text++ = '\0';

    const refl_ref sample = refl_new(refl_typeof(Sample));
    require(refl_set_text(sample, "", SAMPLE_TEXT) == REFL_OK);
    const refl_ref before = refl_clone(sample);
    if (refl_set_text(sample, input.data, text) == REFL_OK)
        check_reads_back(sample);
    else
        require(refl_equal(sample, before));
    check_literal(text);

    refl_delete(before);
    refl_delete(sample);
    refl_buffer_free(&input);
    return 0;
}
