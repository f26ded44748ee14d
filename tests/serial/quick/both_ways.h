/// Reads and writes with the fast paths and by the rules alone, and asserts that they agree.
#ifndef REFL_TESTS_BOTH_WAYS_H
#define REFL_TESTS_BOTH_WAYS_H

#include "serial/cbor/syntax.h"
#include "serial/json/layout.h"
#include "serial/json/syntax.h"
#include "support/random_types.h"
#include "support/testing.h"

#include <stdlib.h>

static inline void append_text(refl_buffer *out, const char *text)
{
    assert_ok(refl_buffer_append(out, text, strlen(text)));
}

static inline void append_outcome(refl_buffer *log, refl_status status)
{
    const char code = (char)('a' + status);
    assert_ok(refl_buffer_append(log, &code, 1));
    append_text(log, status == REFL_OK ? "" : refl_last_error()->message);
}

static inline void note_unknown(void *log, const char *path)
{
    append_text(log, path);
}

static inline void assert_same_logs(refl_buffer logs[2], refl_string input)
{
    if (logs[0].size != logs[1].size || memcmp(logs[0].data, logs[1].data, logs[0].size) != 0)
        fail_msg("input: %.*s\nrules: %s\nquick: %s", (int)input.length, input.text, logs[0].data,
                 logs[1].data);
    refl_buffer_free(&logs[0]);
    refl_buffer_free(&logs[1]);
}

static inline refl_status write_as(bool quick, bool cbor, refl_ref ref, refl_buffer *out,
                                   const refl_write_options *options)
{
    refl_sink sink = cbor ? refl_cbor_sink : refl_json_sink;
    sink.quick = quick ? sink.quick : NULL;
    return refl_write_buffer(&sink, ref, out, options);
}

static inline refl_status write_both_ways(bool cbor, refl_ref ref, refl_write_options options)
{
    refl_buffer logs[2] = {{0}};
    refl_status status = REFL_OK;
    for (int quick = 0; quick < 2; quick++) {
        status = write_as(quick, cbor, ref, &logs[quick], &options);
        append_outcome(&logs[quick], status);
    }
    assert_same_logs(logs, refl_string_of(ref.type->name));
    return status;
}

/// Reads into copies of `start` from a block of the exact size, where a sanitizer sees any access
/// past its end.
static inline refl_status read_both_ways(bool cbor, refl_ref start, refl_string input,
                                         refl_read_options options)
{
    refl_buffer logs[2] = {{0}};
    refl_ref made[2];
    refl_status status = REFL_OK;
    char *exact = malloc(input.length + (input.length == 0));
    assert_non_null(exact);
    memcpy(exact, input.text, input.length);
    for (int quick = 0; quick < 2; quick++) {
        made[quick] = start.ptr ? refl_clone(start) : refl_new(start.type);
        assert_non_null(made[quick].ptr);
        options.user = &logs[quick];
        status = cbor ? refl_cbor_read_as(quick, made[quick], exact, input.length, &options)
                      : refl_json_read_as(quick, made[quick], exact, input.length, &options);
        append_outcome(&logs[quick], status);
        if (status == REFL_OK)
            append_outcome(&logs[quick], write_as(false, true, made[quick], &logs[quick], NULL));
    }
    assert_same_logs(logs, input);
    assert_true(status != REFL_OK || refl_equal(made[0], made[1]));
    refl_delete(made[0]);
    refl_delete(made[1]);
    free(exact);
    return status;
}

#endif
