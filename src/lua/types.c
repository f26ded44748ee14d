/// Types and functions by name, and making instances and objects.
#include "lua/arguments.h"
#include "lua/library.h"

const refl_type *refl_lua_check_type(lua_State *L, const binding *b, int index)
{
    const refl_type *type = refl_lua_to_type(L, b, index);
    if (type)
        return type;
    luaL_argexpected(L, lua_type(L, index) == LUA_TSTRING, index, "type or its name");
    refl_value name;
    to_simple_value(L, index, &name);
    if (refl_value_get(&name, &type) != REFL_OK)
        refl_lua_raise(L, NULL);
    return type;
}

int refl_lua_index_types(lua_State *L)
{
    const binding *b = refl_lua_binding(L);
    refl_lua_push_type(L, b, refl_lua_check_type(L, b, 2));
    return 1;
}

int refl_lua_index_functions(lua_State *L)
{
    binding *b = refl_lua_binding(L);
    const refl_function *function = refl_require_function(NULL, luaL_checkstring(L, 2));
    if (!function)
        return refl_lua_raise(L, NULL);
    refl_lua_push_function(L, b, function, CALL_VIRTUAL);
    lua_pushvalue(L, 2); // a function keeps its descriptor across reloads
    lua_pushvalue(L, -2);
    lua_rawset(L, 1);
    return 1;
}

/* ---- Making ---- */

/// How to make an instance from the values on the stack after the first.
typedef struct making {
    const refl_type *type;
    const char *constructor; // NULL for any
    bool constructs;         // or else there is nothing, or one value to assign
} making;

static bool has_constructor(const refl_type *type)
{
    enum {
        FEW = 64
    };
    const refl_function *few[FEW], **methods = few;
    size_t count = refl_list_methods(type, few, FEW);
    if (count > FEW) {
        if (!(methods = refl_allocate(count * sizeof *methods, REFL_ALIGNOF(void *))))
            return true; // constructing will say what is wrong
        const size_t listed = refl_list_methods(type, methods, count);
        count = listed < count ? listed : count;
    }
    bool found = false;
    for (size_t i = 0; i < count; i++)
        found |= (methods[i]->flags & REFL_FUNCTION_CONSTRUCTOR) != 0;
    if (methods != few)
        refl_free((void *)methods);
    return found;
}

/// Takes the constructor's arguments, and constructs in `box` or, if that is NULL,
/// spawns `*object`.
static refl_status construct(lua_State *L, binding *b, const making *m, anchor *box, void **object)
{
    const refl_function *named = m->constructor ? refl_find_method(m->type, m->constructor) : NULL;
    const refl_type *signature = named ? refl_signature(named) : NULL;
    arguments a;
    refl_lua_arguments_open(&a, b);
    a.keeps_text = box && !refl_lua_is_flat(m->type);
    refl_status status = refl_lua_take_all(&a, L, 2, signature ? signature->properties : NULL,
                                           signature ? signature->property_count : 0);
    refl_lua_arguments_ready(&a);
    if (status == REFL_OK && b->loans)
        status = refl_lua_secure_loans(b);
    if (status == REFL_OK && box)
        status = refl_construct_values_in(box->value.ref, m->constructor, a.values, a.count);
    else if (status == REFL_OK && !(*object = refl_spawn_values(b->spawns_in.world, m->type,
                                                                m->constructor, a.values, a.count)))
        status = last_failure();
    if (status == REFL_OK && box) // it may have kept pointers into its arguments
        status = refl_lua_tie(b, box, NULL);
    refl_lua_arguments_close(&a);
    return status;
}

static int make_instance(lua_State *L, binding *b, const making *m)
{
    handle *root = refl_lua_new_root(L, b, m->type);
    lua_replace(L, 1);
    refl_value box = {0};
    if (refl_value_new(&box, m->type) != REFL_OK)
        return refl_lua_raise(L, NULL);
    refl_lua_attach(L, root, refl_lua_anchor(b, ANCHOR_OWNED, &box));
    refl_lua_account(L, m->type);
    const destination to = {.binding = b, .anchor = root->anchor};
    refl_status status = REFL_OK;
    if (m->constructs)
        status = construct(L, b, m, root->anchor, &(void *){NULL});
    else if (!lua_isnone(L, 2))
        status = refl_lua_store(L, 2, &to, box.ref, refl_steps(NULL, 0), m->type);
    lua_settop(L, 1);
    return status == REFL_OK ? 1 : refl_lua_raise_at(L, root, NULL);
}

/// Assigns the fields of the table at 2 to the object at 1: the tags of unions, or the rest.
static void assign_fields(lua_State *L, const refl_type *type, bool tags)
{
    for (lua_pushnil(L); lua_next(L, 2);) {
        const refl_property *property = refl_find_property(type, refl_lua_to_name(L, -2));
        if ((property && (property->flags & REFL_FLAG_TAG)) == tags) {
            lua_pushvalue(L, -2);
            lua_insert(L, -2);
            lua_settable(L, 1);
        } else {
            lua_pop(L, 1);
        }
    }
}

typedef struct spawned {
    binding *binding;
    refl_id id;
} spawned;

static int adopt_spawned(lua_State *L)
{
    const spawned *s = refl_lua_context(L);
    refl_lua_push_object(L, s->binding, refl_lua_find_object(s->binding, s->id));
    lua_insert(L, 1);
    if (lua_istable(L, 2) && !lua_isnil(L, 1)) {
        const refl_type *type = ((const handle *)lua_touserdata(L, 1))->layout->type;
        s->binding->frozen--;
        assign_fields(L, type, true);
        assign_fields(L, type, false);
    }
    lua_settop(L, 1);
    return 1;
}

/// The script's handle is all that retains the object. One whose fields do not fit is destroyed.
static int make_object(lua_State *L, binding *b, const making *m)
{
    refl_world *world = b->spawns_in.world;
    if (!world)
        return luaL_error(L, "there is no world to spawn a %s in; see refl_lua_set_world",
                          m->type->name);
    luaL_argexpected(L, m->constructs || lua_istable(L, 2) || lua_isnone(L, 2), 2, "table");
    void *object = NULL;
    if (m->constructs)
        construct(L, b, m, NULL, &object);
    else
        object = refl_spawn_type(world, m->type);
    if (!object)
        return refl_lua_raise(L, NULL);
    spawned s = {b, refl_id_of(object)};
    const int adopted =
        refl_lua_protect(L, b, adopt_spawned, &s, !m->constructs && lua_istable(L, 2));
    if ((object = refl_lua_find_object(b, s.id)))
        (void)(adopted == LUA_OK ? refl_release(object) : refl_destroy(object));
    return adopted == LUA_OK ? 1 : lua_error(L);
}

static int make(lua_State *L, binding *b, making m)
{
    if (refl_lua_check_thawed(b) != REFL_OK)
        return refl_lua_raise(L, NULL);
    return m.type->flags & REFL_FLAG_IDENTITY ? make_object(L, b, &m) : make_instance(L, b, &m);
}

/// Gathers the values after the first into a table, so that `Vec3(1, 2, 3)` is `Vec3{1, 2, 3}`.
static void gather(lua_State *L)
{
    const int count = lua_gettop(L) - 1;
    lua_createtable(L, count, 0);
    lua_insert(L, 2);
    for (int i = count; i > 0; i--)
        lua_rawseti(L, 2, i);
}

static int new_instance(lua_State *L)
{
    binding *b = refl_lua_binding(L);
    const refl_type *type = refl_lua_check_type(L, b, 1);
    const handle *h = to_handle(L, b, 2);
    const bool is_whole =
        lua_gettop(L) == 1 ||
        (lua_gettop(L) == 2 && (lua_istable(L, 2) || (h && h->layout->type == type)));
    const bool constructs = !is_whole && has_constructor(type);
    if (!is_whole && !constructs && (type->kind == REFL_KIND_STRUCT || is_sequence(type)))
        gather(L);
    return make(L, b, (making){type, NULL, constructs});
}

static int call_constructor(lua_State *L)
{
    binding *b = refl_lua_binding(L);
    const refl_function *constructor = lua_touserdata(L, lua_upvalueindex(2));
    lua_pushnil(L);
    lua_insert(L, 1);
    return make(L, b, (making){constructor->owner, constructor->name, true});
}

/* ---- A type as a value ---- */

static int index_type(lua_State *L)
{
    binding *b = refl_lua_binding(L);
    const refl_type *type = refl_lua_check_type(L, b, 1);
    const char *name = luaL_checkstring(L, 2);
    if (type->kind == REFL_KIND_ENUM || type->kind == REFL_KIND_FLAGS) {
        int64_t value = 0;
        if (refl_enum_value(type, name, &value) != REFL_OK)
            return refl_lua_raise(L, NULL);
        lua_pushinteger(L, value);
        return 1;
    }
    const refl_function *function = refl_require_function(type, name);
    if (!function)
        return refl_lua_raise(L, NULL);
    if (function->flags & REFL_FUNCTION_CONSTRUCTOR) {
        lua_pushlightuserdata(L, b);
        lua_pushlightuserdata(L, refl_ref_from(NULL, function).ptr);
        lua_pushcclosure(L, call_constructor, 2);
        return 1;
    }
    const bool is_exact =
        (function->flags & (REFL_FUNCTION_METHOD | REFL_FUNCTION_ABSTRACT)) == REFL_FUNCTION_METHOD;
    refl_lua_push_function(L, b, function, is_exact ? CALL_EXACT : CALL_VIRTUAL);
    if (function->flags & REFL_FUNCTION_CONSTANT)
        lua_call(L, 0, 1);
    return 1;
}

static int name_of_type(lua_State *L)
{
    lua_pushstring(L, refl_lua_check_type(L, refl_lua_binding(L), 1)->name);
    return 1;
}

/// A reload makes a second value for what is still one type.
static int same_type(lua_State *L)
{
    const binding *b = refl_lua_binding(L);
    lua_pushboolean(L, refl_lua_to_type(L, b, 1) == refl_lua_to_type(L, b, 2));
    return 1;
}

/// Gives the objects of a type, or all of them, as a table.
static int push_objects(lua_State *L)
{
    refl_objects *objects = refl_lua_context(L);
    binding *b = refl_lua_context(L);
    lua_newtable(L);
    lua_Integer count = 0;
    for (void *object = NULL; (object = refl_next_object(objects));) {
        refl_lua_push_object(L, b, object);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static int list_objects(lua_State *L)
{
    binding *b = refl_lua_binding(L);
    const refl_type *type = lua_isnoneornil(L, 1) ? NULL : refl_lua_check_type(L, b, 1);
    if (!b->spawns_in.world)
        return luaL_error(L, "there is no world; see refl_lua_set_world");
    refl_objects objects = refl_world_objects(b->spawns_in.world, type);
    lua_pushlightuserdata(L, b);
    return refl_lua_protect(L, b, push_objects, &objects, 1) == LUA_OK ? 1 : lua_error(L);
}

const luaL_Reg refl_lua_type_metamethods[] = {{"__index", index_type},
                                              {"__call", new_instance},
                                              {"__tostring", name_of_type},
                                              {"__eq", same_type},
                                              {NULL, NULL}};

const luaL_Reg refl_lua_type_functions[] = {
    {"new", new_instance}, {"objects", list_objects}, {NULL, NULL}};
