/// Lua 5.4 scripts over reflected types, with no code for each type. Link librefl-lua.a and Lua.
///
/// Nothing here raises a Lua error, so it may be called from listeners and hooks. A call that fails
/// leaves Lua's stack as it was. A state, and the worlds and instances that its scripts use, belong
/// to one thread at a time. lua_close ends its connections and overrides and frees what it owns.
#ifndef REFL_LUA_H
#define REFL_LUA_H

#include <refl/object.h>

REFL_BEGIN_DECLARATIONS

struct lua_State;

/// Sets up the binding and the global table `refl`. Calling it again changes nothing. Until then,
/// the other calls that take a state fail with REFL_ERROR_STATE.
refl_status refl_lua_open(struct lua_State *L);

/// Pushes a number, string, enum or type by value, and a NULL `ptr` as nil. An object is pushed by
/// its id, and retained while a script holds it. Anything else is borrowed: it must stay at its
/// address until refl_lua_revoke, or for as long as a script can use it.
refl_status refl_lua_push(struct lua_State *L, refl_ref ref);

/// Pushes a deep copy, which Lua's collector frees.
refl_status refl_lua_push_copy(struct lua_State *L, refl_ref ref);

/// Pushes a member or element that lies anywhere in what `owner` owns, by its path from there, so
/// that it may move or go. `owner` is borrowed as by refl_lua_push. Fails with REFL_ERROR_NOT_FOUND
/// if `part` is not in it.
refl_status refl_lua_push_part(struct lua_State *L, refl_ref owner, refl_ref part);

/// Pushes whatever `*variable` refers to at each use, as for an instance that refl_module_keep
/// moves. The variable is borrowed as refl_lua_push borrows an instance.
refl_status refl_lua_push_variable(struct lua_State *L, const refl_ref *variable);

/// Sets a global to what refl_lua_push would push. A borrowed instance must then last until
/// refl_lua_revoke or lua_close, as pointers that functions return are looked for in it.
refl_status refl_lua_set_global(struct lua_State *L, const char *name, refl_ref ref);

/// Ends the borrowing of the instance, and of any in its bytes: using one is an error from now on.
/// It needs no memory.
void refl_lua_revoke(struct lua_State *L, refl_ref ref);

/// The instance that the value at `index` stands for, borrowed until a script or Lua's collector
/// next runs. Its `ptr` is NULL, with an error, if the value is not one, is gone or has no address.
refl_ref refl_lua_ref(struct lua_State *L, int index);

/// Writes the value at `index`, which may be a table, to `out` as a script's assignment would.
refl_status refl_lua_get(struct lua_State *L, int index, refl_ref out);

/// Sets the world in which scripts spawn objects. It may be NULL, and may be freed at any time.
refl_status refl_lua_set_world(struct lua_State *L, refl_world *world);

/// Has `handler` told when a script's override fails, or a listener of a signal that no script
/// emitted. With NULL, as at first, the message goes to lua_warning.
refl_status refl_lua_on_failure(struct lua_State *L, refl_failure_handler *handler, void *user);

/// Appends a definitions file for the Lua language server, with the `refl` table and the registered
/// types and functions. On failure `out` keeps its size. Safe from any thread.
refl_status refl_lua_definitions(refl_buffer *out);

REFL_END_DECLARATIONS

#endif
