/// Short ways to call the builder.
#ifndef REFL_TESTS_SPECS_H
#define REFL_TESTS_SPECS_H

#include "support/testing.h"

#define MEMBERS(...)                              \
    .members = (refl_member_spec[]){__VA_ARGS__}, \
    .member_count = sizeof((refl_member_spec[]){__VA_ARGS__}) / sizeof(refl_member_spec)
#define CONSTANTS(...)                                \
    .constants = (refl_constant_spec[]){__VA_ARGS__}, \
    .constant_count = sizeof((refl_constant_spec[]){__VA_ARGS__}) / sizeof(refl_constant_spec)
#define STRUCT(...) refl_build_struct(&(refl_struct_spec){__VA_ARGS__})
#define ENUM(...) refl_build_enum(&(refl_enum_spec){__VA_ARGS__})
#define assert_refused(call, text) \
    assert_fails((call) ? REFL_OK : refl_last_error()->code, REFL_ERROR_DECLARATION, text)

#endif
