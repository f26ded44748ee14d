/// The parts of the JSON reader.
#ifndef REFL_SERIAL_JSON_SYNTAX_H
#define REFL_SERIAL_JSON_SYNTAX_H

#include "serial/json/scan.h"
#include "serial/reader.h"

/// refl_json_read, by the rules alone unless it is `quick`.
refl_status refl_json_read_as(bool quick, refl_ref ref, const char *text, size_t size,
                              const refl_read_options *options);

bool refl_json_quick_message(refl_reader *r, struct refl_quick_state *state, refl_ref ref,
                             const char *input, size_t size, const refl_read_options *options);
refl_status refl_json_quick_struct(refl_reader *r, const refl_form *form, void *to);
refl_status refl_json_quick_members(refl_reader *r, refl_members *m);
refl_status refl_json_quick_elements(refl_reader *r, refl_gathering *g);
refl_status refl_json_quick_entries(refl_reader *r, const refl_form *key, const refl_form *element,
                                    refl_ref map, refl_items *items);

typedef struct refl_json_string {
    const char *stop; // its closing quote; NULL if it is malformed
    size_t length;    // of what it stands for
    bool has_nul;
} refl_json_string;

enum {
    REFL_JSON_SPILL = 3 * REFL_JSON_BLOCK
};

/// Checks the string whose contents start at `at`. What it stands for is then in `room`, if `size`
/// is REFL_JSON_SPILL more than its length. `size` must be at least that constant.
refl_json_string refl_json_decode(const char *at, const char *end, char *room, size_t size);

/// Reads the string whose quote is at `at`, and moves past it.
refl_status refl_json_take_string(refl_reader *r, refl_string *text);

/// Fails at `at`, where `wanted` should be, and names the mistake if it is a usual one.
REFL_COLD refl_status refl_json_fail_at(refl_reader *r, const char *at, const char *wanted);

/// Fails if the input is empty, or is plainly something other than JSON in UTF-8.
refl_status refl_json_check_start(refl_reader *r);

REFL_COLD void refl_json_locate(const refl_reader *r);

#endif
