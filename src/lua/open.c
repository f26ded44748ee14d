/// Opening and closing the binding, and what the program calls.
#include "lua/library.h"

/// Its address is the binding's key in the registry.
static const char binding_key = 0;

static int close_binding(lua_State *L)
{
    binding *b = lua_touserdata(L, 1);
    b->closed = true;
    refl_lua_end_overrides(b);
    refl_lua_end_listeners(b);
    refl_lua_drop_all(b);
    return 0;
}

/// Scripts cannot get at such a metatable, so its functions need not check their first argument.
static void seal(lua_State *L, const char *name)
{
    lua_pushstring(L, name);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "__name");
    lua_setfield(L, -2, "__metatable");
}

static void set_function(lua_State *L, const char *name, lua_CFunction function)
{
    lua_pushcfunction(L, function);
    lua_setfield(L, -2, name);
}

static void fill_table(lua_State *L, binding *b, table_name name)
{
    if (name == HANDLE_METATABLE || name == ROOT_METATABLE) {
        push_table(L, b, METHODS);
        lua_pushcclosure(L, refl_lua_index, 1);
        lua_setfield(L, -2, "__index"); // these come first, so that they get their own slots
        set_function(L, "__newindex", refl_lua_newindex);
        if (name == ROOT_METATABLE)
            set_function(L, "__gc", refl_lua_collect);
        refl_lua_register(L, b, refl_lua_handle_metamethods);
        seal(L, "refl.value");
    } else if (name == TYPE_METATABLE) {
        refl_lua_register(L, b, refl_lua_type_metamethods);
        seal(L, "refl.type");
    } else if (name == OBJECTS || name == BORROWED) {
        lua_createtable(L, 0, 1);
        lua_pushliteral(L, "v");
        lua_setfield(L, -2, "__mode");
        lua_setmetatable(L, -2);
    } else if (name == OBJECT_METHODS) {
        refl_lua_register(L, b, refl_lua_object_methods);
        refl_lua_register(L, b, refl_lua_signal_methods);
    } else if (name == SEQUENCE_METHODS) {
        refl_lua_register(L, b, refl_lua_sequence_methods);
    }
}

static void add_namespace(lua_State *L, binding *b, const char *name, lua_CFunction index)
{
    lua_newtable(L);
    lua_newtable(L);
    refl_lua_register(L, b, (const luaL_Reg[]){{"__index", index}, {NULL, NULL}});
    seal(L, name);
    lua_setmetatable(L, -2);
    lua_setfield(L, -2, name);
}

static void push_library(lua_State *L, binding *b)
{
    lua_newtable(L);
    refl_lua_register(L, b, refl_lua_type_functions);
    refl_lua_register(L, b, refl_lua_handle_functions);
    refl_lua_register(L, b, refl_lua_sequence_methods);
    refl_lua_register(L, b, refl_lua_object_methods);
    refl_lua_register(L, b, refl_lua_signal_methods);
    add_namespace(L, b, "types", refl_lua_index_types);
    add_namespace(L, b, "functions", refl_lua_index_functions);
}

static int open_binding(lua_State *L)
{
    binding *b = lua_newuserdatauv(L, sizeof *b, 0);
    lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    *b = (binding){.main = lua_tothread(L, -1),
                   .owners = {&b->owners, &b->owners},
                   .borrowers = {&b->borrowers, &b->borrowers},
                   .listeners = {&b->listeners, &b->listeners},
                   .overrides = {&b->overrides, &b->overrides}};
    lua_newtable(L);
    set_function(L, "__gc", close_binding);
    lua_setmetatable(L, 1);
    lua_pushvalue(L, 1); // it stays even if this fails, as closures may have got out by then
    (void)luaL_ref(L, LUA_REGISTRYINDEX);
    for (table_name name = 0; name < TABLE_COUNT; name++) {
        lua_createtable(L, 0, name == HANDLE_METATABLE || name == ROOT_METATABLE ? 32 : 0);
        fill_table(L, b, name);
        b->tables[name] = luaL_ref(L, LUA_REGISTRYINDEX);
    }
    push_library(L, b);
    lua_setglobal(L, "refl");
    lua_pushvalue(L, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &binding_key);
    return 0;
}

/// The state's binding, with room on the stack, or NULL with an error.
static binding *find_binding(lua_State *L)
{
    if (!L) {
        refl_fail(REFL_ERROR_ARGUMENT, "the Lua state is NULL");
        return NULL;
    }
    if (refl_lua_reserve(L, 4) != REFL_OK)
        return NULL;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &binding_key);
    binding *b = refl_lua_context(L);
    if (b && !b->closed)
        return b;
    refl_fail(REFL_ERROR_STATE, b ? "the Lua state is closing" : "call refl_lua_open first");
    return NULL;
}

refl_status refl_lua_open(lua_State *L)
{
    if (find_binding(L))
        return REFL_OK;
    if (last_failure() != REFL_ERROR_STATE || !refl_typeof(refl_id))
        return last_failure();
    lua_pushcfunction(L, open_binding);
    const int status = lua_pcall(L, 0, 0, 0);
    return status == LUA_OK ? REFL_OK : refl_lua_record(L, status);
}

/* ---- Pushing ---- */

typedef struct request {
    binding *binding;
    refl_ref ref, part;
    const refl_ref *variable;
    const char *name;
    refl_status status;
} request;

static refl_status serve(lua_State *L, lua_CFunction work, request r)
{
    if (!(r.binding = find_binding(L)))
        return last_failure();
    if (r.ref.ptr && !r.ref.type)
        return refl_fail(REFL_ERROR_ARGUMENT, "the ref's type is NULL");
    const int status = refl_lua_protect(L, r.binding, work, &r, 0);
    return status == LUA_OK ? r.status : refl_lua_record(L, status);
}

/// A pointer or a refl_value stands for what it holds.
static refl_value value_to_push(refl_ref ref)
{
    if (!ref.ptr)
        return (refl_value){0};
    const bool is_holder = ref.type->kind == REFL_KIND_POINTER || ref.type->kind == REFL_KIND_VALUE;
    return is_holder ? refl_value_view(ref) : refl_value_of(refl_real(ref));
}

static int push_ref(lua_State *L, const request *r)
{
    const refl_value value = value_to_push(r->ref);
    if (!refl_lua_push_plain(L, r->binding, &value, NULL))
        refl_lua_push_borrowed(L, r->binding, &value);
    return 1;
}

static int push(lua_State *L)
{
    return push_ref(L, refl_lua_context(L));
}

refl_status refl_lua_push(lua_State *L, refl_ref ref)
{
    return serve(L, push, (request){.ref = ref});
}

static int push_copy(lua_State *L)
{
    const request *r = refl_lua_context(L);
    const refl_value value = value_to_push(r->ref);
    if (!refl_lua_push_plain(L, r->binding, &value, NULL))
        refl_lua_push_duplicate(L, r->binding, value.ref, NULL, false);
    return 1;
}

refl_status refl_lua_push_copy(lua_State *L, refl_ref ref)
{
    return serve(L, push_copy, (request){.ref = ref});
}

static int push_part(lua_State *L)
{
    request *r = refl_lua_context(L);
    const refl_value part = value_to_push(r->part);
    if (refl_lua_push_plain(L, r->binding, &part, NULL))
        return 1;
    push_ref(L, r);
    if (to_handle(L, r->binding, 1) && refl_lua_push_located(L, 1, &part))
        return 1;
    r->status =
        refl_fail(REFL_ERROR_NOT_FOUND, "the %s does not lie in that owner", part.ref.type->name);
    return 0;
}

refl_status refl_lua_push_part(lua_State *L, refl_ref owner, refl_ref part)
{
    if (part.ptr && !part.type)
        return refl_fail(REFL_ERROR_ARGUMENT, "the part's type is NULL");
    return serve(L, push_part, (request){.ref = owner, .part = part});
}

static int push_variable(lua_State *L)
{
    const request *r = refl_lua_context(L);
    refl_value value = refl_value_of(r->ref);
    handle *root = refl_lua_new_root(L, r->binding, r->ref.type);
    refl_lua_attach(L, root, refl_lua_anchor(r->binding, ANCHOR_BORROWED, &value));
    redirect(root->anchor, r->variable);
    root->is_settled = false;
    return 1;
}

refl_status refl_lua_push_variable(lua_State *L, const refl_ref *variable)
{
    if (!variable || !variable->ptr)
        return refl_fail(REFL_ERROR_ARGUMENT, "the variable is NULL, or refers to nothing");
    return serve(L, push_variable, (request){.ref = *variable, .variable = variable});
}

static int set_global(lua_State *L)
{
    const request *r = refl_lua_context(L);
    push_ref(L, r);
    const handle *root = to_handle(L, r->binding, 1);
    const bool is_borrowed = root && root->anchor->kind == ANCHOR_BORROWED;
    if (is_borrowed)
        refl_lua_remember(L, r->binding, KEPT, root->anchor);
    lua_setglobal(L, r->name);
    if (is_borrowed)
        root->anchor->is_global = true;
    return 0;
}

refl_status refl_lua_set_global(lua_State *L, const char *name, refl_ref ref)
{
    if (!name)
        return refl_fail(REFL_ERROR_ARGUMENT, "the name is NULL");
    return serve(L, set_global, (request){.ref = ref, .name = name});
}

void refl_lua_revoke(lua_State *L, refl_ref ref)
{
    binding *b = ref.ptr && ref.type ? find_binding(L) : NULL;
    for (ring *node = b ? b->borrowers.next : NULL; b && node != &b->borrowers; node = node->next) {
        anchor *a = (anchor *)node;
        if (a->at && (a->at->ptr == ref.ptr || holds_address(ref, a->at->ptr))) {
            redirect(a, NULL);
            a->is_global = false;
            refl_lua_forget(b, a);
        }
    }
}

/* ---- Reading ---- */

refl_ref refl_lua_ref(lua_State *L, int index)
{
    const binding *b = find_binding(L);
    refl_value place = {0};
    if (b && !to_handle(L, b, index))
        refl_fail(REFL_ERROR_TYPE, "a %s is not a reflected value", luaL_typename(L, index));
    else if (b && refl_lua_resolve(L, lua_absindex(L, index), &place) == REFL_OK && place.owned)
        refl_fail(REFL_ERROR_TYPE, "what a getter returns has no address; use refl_lua_get");
    const refl_ref ref = place.owned ? (refl_ref){0} : place.ref;
    refl_value_fini(&place);
    return ref;
}

refl_status refl_lua_get(lua_State *L, int index, refl_ref out)
{
    binding *b = find_binding(L);
    return b ? refl_lua_store(L, lua_absindex(L, index), &(destination){.binding = b}, out,
                              refl_steps(NULL, 0), out.type)
             : last_failure();
}

/* ---- Settings ---- */

refl_status refl_lua_set_world(lua_State *L, refl_world *world)
{
    binding *b = find_binding(L);
    if (!b)
        return last_failure();
    refl_watch_world(&b->spawns_in, world);
    return REFL_OK;
}

refl_status refl_lua_on_failure(lua_State *L, refl_failure_handler *handler, void *user)
{
    binding *b = find_binding(L);
    if (!b)
        return last_failure();
    b->on_failure = handler;
    b->failure_user = user;
    return REFL_OK;
}
