/// The parts of the JSON reader.
#ifndef REFL_SERIAL_JSON_SYNTAX_H
#define REFL_SERIAL_JSON_SYNTAX_H

#include "serial/json/scan.h"
#include "serial/reader.h"

/// Reads the string whose quote is at `at`, and moves past it.
refl_status refl_json_take_string(refl_reader *r, refl_string *text);

/// Fails at `at`, where `wanted` should be, and names the mistake if it is a usual one.
REFL_COLD refl_status refl_json_fail_at(refl_reader *r, const char *at, const char *wanted);

/// Fails if the input is empty, or is plainly something other than JSON in UTF-8.
refl_status refl_json_check_start(refl_reader *r);

REFL_COLD void refl_json_locate(const refl_reader *r);

#endif
