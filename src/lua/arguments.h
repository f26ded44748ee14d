/// The arguments of a call or an emit by a script. Nothing here raises an error.
#ifndef REFL_LUA_ARGUMENTS_H
#define REFL_LUA_ARGUMENTS_H

#include "lua/convert.h"

enum {
    MAX_ARGUMENTS = 48
};

typedef struct arguments {
    binding *binding;
    size_t count;
    bool keeps_text; // the result may point into a string that is passed
    refl_value values[MAX_ARGUMENTS];
    pin_set pins;
} arguments;

/// Freezes the binding until refl_lua_arguments_ready. Close them in any case.
void refl_lua_arguments_open(arguments *a, binding *b);
void refl_lua_arguments_ready(arguments *a);
void refl_lua_arguments_close(arguments *a);

/// Adds the value at `index`, or for nil the parameter's default if it has one. For a NULL
/// parameter it converts by the value's own shape.
refl_status refl_lua_take(arguments *a, lua_State *L, int index, const refl_property *parameter);

/// Adds those from `first` to the top, for the first parameters of `count` in turn.
refl_status refl_lua_take_all(arguments *a, lua_State *L, int first,
                              const refl_property *parameters, size_t count);

#endif
