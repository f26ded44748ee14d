#include "lua/binding.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MESSAGE_END = 200 // how much of each end of a long message fits in refl's error
};

bool refl_lua_recall(lua_State *L, const binding *b, table_name name, const void *address)
{
    push_table(L, b, name);
    const bool found = lua_rawgetp(L, -1, address) != LUA_TNIL;
    if (found)
        lua_copy(L, -1, -2);
    lua_pop(L, found ? 1 : 2);
    return found;
}

void refl_lua_remember(lua_State *L, const binding *b, table_name name, const void *address)
{
    push_table(L, b, name);
    lua_pushvalue(L, -2);
    lua_rawsetp(L, -2, address);
    lua_pop(L, 1);
}

typedef struct keeping {
    const binding *binding;
    const void *address;
} keeping;

static int keep(lua_State *L)
{
    const keeping *k = refl_lua_context(L);
    refl_lua_remember(L, k->binding, KEPT, k->address);
    return 0;
}

refl_status refl_lua_keep(lua_State *L, binding *b, const void *address)
{
    const int status = refl_lua_protect(L, b, keep, &(keeping){b, address}, 1);
    return status == LUA_OK ? REFL_OK : refl_lua_record(L, status);
}

void refl_lua_forget(const binding *b, const void *address)
{
    lua_State *L = b->main;
    if (b->closed || !lua_checkstack(L, 3) || !refl_lua_recall(L, b, KEPT, address))
        return;
    lua_pop(L, 1);
    lua_pushnil(L); // the key exists, so this allocates nothing
    refl_lua_remember(L, b, KEPT, address);
    lua_pop(L, 1);
}

binding *refl_lua_binding(lua_State *L)
{
    binding *b = lua_touserdata(L, lua_upvalueindex(1));
    if (b->closed)
        luaL_error(L, "the Lua state is closing");
    return b;
}

void refl_lua_register(lua_State *L, binding *b, const luaL_Reg *functions)
{
    lua_pushlightuserdata(L, b);
    luaL_setfuncs(L, functions, 1);
}

refl_status refl_lua_check_thawed(const binding *b)
{
    return b->frozen ? refl_fail(REFL_ERROR_STATE, "a finalizer or a hook cannot do this while "
                                                   "a value passes between C and Lua")
                     : REFL_OK;
}

refl_status refl_lua_reserve(lua_State *L, int slots)
{
    return lua_checkstack(L, slots) ? REFL_OK
                                    : refl_fail(REFL_ERROR_MEMORY, "Lua's stack cannot grow");
}

int refl_lua_protect(lua_State *L, binding *b, lua_CFunction work, void *context, int count)
{
    const unsigned frozen = b->frozen++;
    lua_pushcfunction(L, work);
    lua_insert(L, -count - 1);
    lua_pushlightuserdata(L, context);
    const int status = lua_pcall(L, count + 1, LUA_MULTRET, 0);
    b->frozen = frozen;
    return status;
}

void *refl_lua_context(lua_State *L)
{
    void *context = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return context;
}

refl_status refl_lua_record(lua_State *L, int lua_status)
{
    const refl_status code = lua_status == LUA_ERRMEM ? REFL_ERROR_MEMORY : REFL_ERROR_REJECTED;
    size_t length = 0;
    const char *text = lua_type(L, -1) == LUA_TSTRING ? lua_tolstring(L, -1, &length) : NULL;
    if (length > 2 * MESSAGE_END) // nested callbacks put their places before the cause
        refl_fail(code, "%.*s ... %s", MESSAGE_END, text, text + length - MESSAGE_END);
    else if (text)
        refl_fail(code, "%s", text);
    else
        refl_fail(code, "the script raised a %s as its error", luaL_typename(L, -1));
    lua_pop(L, 1);
    return code;
}

/* ---- Paths in messages ---- */

static const refl_type *opened(const refl_type *type)
{
    while (type && type->kind == REFL_KIND_POINTER)
        type = refl_element_type(type);
    return type;
}

static const refl_type *type_of_member(const refl_type *type, const char *name, size_t length)
{
    for (size_t i = 0; type && i < type->property_count; i++) {
        const refl_property *property = &type->properties[i];
        if (strncmp(property->name, name, length) == 0 && property->name[length] == '\0')
            return refl_property_type(property);
    }
    return NULL;
}

static size_t bracket_length(const char *step)
{
    const char *end = step[1] == '"' ? strstr(step + 2, "\"]") : strchr(step, ']');
    return end ? (size_t)(end - step) + (*end == '"' ? 2 : 1) : strlen(step);
}

void refl_lua_add_path(luaL_Buffer *out, const refl_type *root, const char *path)
{
    for (const refl_type *type = root; *path;) {
        type = opened(type);
        const bool is_map = type && type->kind == REFL_KIND_MAP;
        const size_t length = *path == '[' ? bracket_length(path) : strcspn(path + 1, ".[") + 1;
        if (*path == '[' && !is_map && (path[1] == '-' || (path[1] >= '0' && path[1] <= '9'))) {
            char index[32];
            (void)snprintf(index, sizeof index, "[%lld]",
                           (long long)((unsigned long long)strtoll(path + 1, NULL, 10) + 1));
            luaL_addstring(out, index);
        } else {
            luaL_addlstring(out, path, length);
        }
        const size_t dot = *path == '.';
        if (*path != '[')
            type = type_of_member(type, path + dot, length - dot);
        else if (type)
            type = is_map || type->kind == REFL_KIND_SEQUENCE || type->kind == REFL_KIND_ARRAY
                       ? refl_element_type(type)
                       : NULL;
        path += length;
    }
}

int refl_lua_raise(lua_State *L, const refl_type *root)
{
    const refl_error *error = refl_last_error();
    if (error->code == REFL_ERROR_MEMORY) { // Lua knows its own message, and gives LUA_ERRMEM
        lua_pushliteral(L, "not enough memory");
        return lua_error(L);
    }
    char message[1100], path[260]; // a finalizer may replace the last error
    (void)snprintf(message, sizeof message, "%s", error->message);
    (void)snprintf(path, sizeof path, "%s", error->path);
    const size_t length = strlen(message), tail = strlen(path) + 2 + strlen(error->cause);
    const bool has_path = path[0] && tail <= length;
    luaL_where(L, 1);
    luaL_Buffer out;
    luaL_buffinit(L, &out);
    luaL_addlstring(&out, message, has_path ? length - tail : length);
    if (has_path) {
        refl_lua_add_path(&out, root, path);
        luaL_addstring(&out, message + length - tail + strlen(path));
    }
    luaL_pushresult(&out);
    lua_concat(L, 2);
    return lua_error(L);
}
