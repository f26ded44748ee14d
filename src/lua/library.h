/// The parts of the binding that scripts see, for one another and for refl_lua_open.
#ifndef REFL_LUA_LIBRARY_H
#define REFL_LUA_LIBRARY_H

#include "lua/convert.h"

typedef enum call_mode {
    CALL_VIRTUAL, // as the real type of `self` has it
    CALL_EXACT,
    CALL_ORIGINAL, // exact, and without its override
} call_mode;

/* ---- read.c ---- */

int refl_lua_index(lua_State *L);
int refl_lua_length(lua_State *L);

/// The address of the element that the key at 2 names in the handle at 1, if it can be had at once.
char *refl_lua_element_at(lua_State *L, const handle *h, size_t *index);

/// The string at `index` if it has no NUL in it, or else NULL.
const char *refl_lua_to_name(lua_State *L, int index);

/// The step that the key at `index` stands for in the handle at 1.
/// Raises an error if there is none.
refl_value refl_lua_check_step(lua_State *L, const handle *h, int index);

/// What the handle at 1 stands for now, with its layout brought up to date. Raises an error if it
/// is gone.
handle *refl_lua_check_current(lua_State *L, const binding *b);

/* ---- iterate.c ---- */

int refl_lua_pairs(lua_State *L);

/* ---- promote.c ---- */

/// Gives `h`, which is at 1 and settled, quicker methods.
void refl_lua_promote(lua_State *L, const handle *h);

/* ---- sort.c ---- */

/// Where each of the `count` elements of the handle at 1 belongs, by the comparison or nil at 2.
/// The list lies in a userdata that it pushes.
const size_t *refl_lua_push_sorted_places(lua_State *L, size_t count);

/* ---- store.c ---- */

int refl_lua_newindex(lua_State *L);

/* ---- write.c ---- */

/// Assigns the value at 3 to the key at 2 of the handle at 1.
int refl_lua_assign(lua_State *L, handle *h);
extern const luaL_Reg refl_lua_sequence_methods[];

/// refl.emplace(holder, key [, type])
int refl_lua_emplace(lua_State *L);

/* ---- closure.c and call.c ---- */

int refl_lua_call(lua_State *L, binding *b, const refl_function *function, call_mode mode);

/// Pushes the one closure that calls a function in that way.
void refl_lua_push_function(lua_State *L, binding *b, const refl_function *function,
                            call_mode mode);

/// The function that such a closure calls, or NULL.
const refl_function *refl_lua_to_function(lua_State *L, int index);

/// Whether a script gets the parameter back as an extra result. It passes one that is read too.
bool refl_lua_is_result(const refl_type *signature, const refl_property *parameter);

/* ---- listen.c and override.c ---- */

extern const luaL_Reg refl_lua_signal_methods[];
void refl_lua_end_listeners(binding *b);

/// refl.override(function, replacement)
int refl_lua_override(lua_State *L);
void refl_lua_end_overrides(binding *b);

/* ---- types.c ---- */

extern const luaL_Reg refl_lua_type_metamethods[], refl_lua_type_functions[];

/// The __index of refl.types and of refl.functions.
int refl_lua_index_types(lua_State *L);
int refl_lua_index_functions(lua_State *L);

/// The type, or the name of one, at `index`. Raises an error if it is neither.
const refl_type *refl_lua_check_type(lua_State *L, const binding *b, int index);

/* ---- instance.c ---- */

extern const luaL_Reg refl_lua_handle_metamethods[], refl_lua_handle_functions[],
    refl_lua_object_methods[];
int refl_lua_collect(lua_State *L);

/// The living object at `index`. Raises an error if there is none.
void *refl_lua_check_object(lua_State *L, const binding *b, int index);

#endif
