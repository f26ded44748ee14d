/// What one Lua state knows of refl, and how errors pass between the two.
///
/// Two rules keep the binding safe. Whatever allocates in Lua may raise an error, so it is never
/// done while a C resource is held, except through refl_lua_protect. It may also run a script's
/// finalizer, so no address inside an instance is kept across it, unless the binding is frozen.
#ifndef REFL_LUA_BINDING_H
#define REFL_LUA_BINDING_H

#include <lauxlib.h>
#include <lua.h>
#include <refl/lua.h>
#include <refl/refl.h>
#include <string.h>

#define TRY(call)                            \
    do {                                     \
        const refl_status tried = (call);    \
        if (REFL_UNLIKELY(tried != REFL_OK)) \
            return tried;                    \
    } while (0)

/// The binding's tables in Lua's registry.
typedef enum table_name {
    METHODS,          // a list of the closures that layouts know; also the upvalue of __index
    HANDLE_METATABLE, // of parts
    ROOT_METATABLE,   // the same with __gc
    TYPE_METATABLE,
    KEPT,     // by address: layouts, closures, types, globals, listeners and overrides
    NAMES,    // the strings whose addresses are in layouts
    OBJECTS,  // weak: the roots of objects, by id
    BORROWED, // weak: the roots of the program's instances, by address
    OBJECT_METHODS,
    SEQUENCE_METHODS,
    TABLE_COUNT
} table_name;

/// A node of a circular list. It comes first in what is listed.
typedef struct ring {
    struct ring *next, *previous;
} ring;

typedef struct known_world {
    refl_world_watch watch;
    struct known_world *next;
} known_world;

typedef struct binding {
    bool closed;
    unsigned frozen; // while set, no script may free anything, and no callback runs
    lua_State *main;
    int tables[TABLE_COUNT];
    struct pin *pins;
    unsigned loans; // how many of the pins are for arguments that a callback has been lent
    ring owners, borrowers, listeners, overrides;
    known_world *worlds;
    refl_world_watch spawns_in;
    struct emission *emission;   // the innermost emit by a script
    const refl_function *bypass; // whose override is to run the original body instead
    refl_failure_handler *on_failure;
    void *failure_user;
} binding;

REFL_INLINE refl_status last_failure(void)
{
    return refl_last_error()->code;
}

REFL_INLINE void push_table(lua_State *L, const binding *b, table_name name)
{
    lua_rawgeti(L, LUA_REGISTRYINDEX, b->tables[name]);
}

REFL_INLINE void ring_add(ring *list, ring *node)
{
    *node = (ring){list->next, list};
    list->next = list->next->previous = node;
}

/// Leaves the node as an empty list, so that it may be removed again.
REFL_INLINE void ring_remove(ring *node)
{
    node->previous->next = node->next;
    node->next->previous = node->previous;
    *node = (ring){node, node};
}

/// Pushes what a table has under an address and gives true, or pushes nothing.
bool refl_lua_recall(lua_State *L, const binding *b, table_name name, const void *address);

/// Stores the top of the stack under an address, leaving it there.
void refl_lua_remember(lua_State *L, const binding *b, table_name name, const void *address);

/// Pops the top of the stack into KEPT. It raises no error.
refl_status refl_lua_keep(lua_State *L, binding *b, const void *address);

/// Removes what KEPT has under an address. It raises no error.
void refl_lua_forget(const binding *b, const void *address);

/// The binding in the running function's first upvalue. Raises an error once it has closed.
binding *refl_lua_binding(lua_State *L);

/// Adds functions that have the binding as their upvalue to the table at the top of the stack.
void refl_lua_register(lua_State *L, binding *b, const luaL_Reg *functions);

/// Fails unless scripts may call functions and free memory now.
refl_status refl_lua_check_thawed(const binding *b);

/// Makes room on the stack without raising an error.
refl_status refl_lua_reserve(lua_State *L, int slots);

/// Calls `work` on the top `count` values, with the binding frozen and `context` after them. Gives
/// a Lua status, and leaves the results or the error. The stack must have two free slots.
int refl_lua_protect(lua_State *L, binding *b, lua_CFunction work, void *context, int count);

/// For such a function: pops its context.
void *refl_lua_context(lua_State *L);

/// Pops the error that came with a Lua status, and records it as refl's.
refl_status refl_lua_record(lua_State *L, int lua_status);

/// Raises the last error, whose path starts at `root`, with its indices counted from 1.
int refl_lua_raise(lua_State *L, const refl_type *root);

/// Appends a path from `root` with its indices counted from 1.
void refl_lua_add_path(luaL_Buffer *out, const refl_type *root, const char *path);

#endif
