/// Running a script's function for refl, which no Lua error may reach.
#ifndef REFL_LUA_CALLBACK_H
#define REFL_LUA_CALLBACK_H

#include "lua/arguments.h"

typedef struct callback callback;
struct callback {
    binding *binding;
    const void *key; // of the function in KEPT
    /// Lends the arguments, with the binding frozen.
    void (*push)(lua_State *L, callback *c);
    /// Optional. Takes the results, which are all that is on the stack.
    refl_status (*take)(lua_State *L, callback *c);
    void *user;
    refl_status status;
    pin_set pins;
};

/// Runs the function on the main thread. The caller sets what comes before `status`.
refl_status refl_lua_run(callback *c);

/// Pushes an argument that lasts until the function returns. `declared` may be NULL.
void refl_lua_lend(lua_State *L, callback *c, const refl_value *value, const refl_type *declared);

/// Passes the last error to the program's handler, or else to lua_warning, and keeps it.
void refl_lua_report(const binding *b);

#endif
