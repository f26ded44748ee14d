/// From C to Lua. Each of these may raise an error.
#ifndef REFL_LUA_PUSH_H
#define REFL_LUA_PUSH_H

#include "lua/handle.h"

/// Pushes what Lua has a value of its own for, or an object, and gives true; or else pushes
/// nothing. `declared`, which may be NULL, tells an enum from a number.
/// It reads before it allocates.
bool refl_lua_push_plain(lua_State *L, binding *b, const refl_value *value,
                         const refl_type *declared);

/// Pushes the object's one root, or nil if it has been destroyed.
void refl_lua_push_object(lua_State *L, binding *b, void *object);

/// Pushes the root that borrows an instance of the program's, if there is one, and gives true.
bool refl_lua_recall_borrowed(lua_State *L, const binding *b, const refl_value *value);

/// Pushes that root, or a new one.
handle *refl_lua_push_borrowed(lua_State *L, binding *b, const refl_value *value);

/// Pushes the userdata that stands for a type, and gives the type that one stands for, or NULL.
void refl_lua_push_type(lua_State *L, const binding *b, const refl_type *type);
const refl_type *refl_lua_to_type(lua_State *L, const binding *b, int index);

/// Tells Lua's collector, which sees only the handle, that a script has come to own an instance.
void refl_lua_account(lua_State *L, const refl_type *type);

/* ---- These need the binding frozen ---- */

/// Pushes a root that takes over an owned instance. See refl_lua_tie for `source`.
void refl_lua_push_owned(lua_State *L, binding *b, refl_value *value, anchor *source);

/// The same for a deep copy of the instance.
void refl_lua_push_duplicate(lua_State *L, binding *b, refl_ref ref, anchor *source,
                             bool is_readonly);

/// Pushes a handle to `wanted` and gives true, if it lies in the handle at `index` or in its root.
bool refl_lua_push_located(lua_State *L, int index, const refl_value *wanted);

/// Pushes a function's result, taking it over if it is an owned instance. A pointer is looked for
/// in the first `count` values of the stack and in the globals.
void refl_lua_push_result(lua_State *L, binding *b, refl_value *value, const refl_type *declared,
                          int count);

#endif
