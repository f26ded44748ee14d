#include "lua/push.h"

enum {
    KILOBYTE = 1024
};

/// A type's userdata. It is smaller than a handle, so it is never taken for one.
typedef struct type_value {
    const int *mark;
    const refl_type *type;
} type_value;

void refl_lua_push_type(lua_State *L, const binding *b, const refl_type *type)
{
    if (refl_lua_recall(L, b, KEPT, &type->name)) // the type's own address is its layout's key
        return;
    *(type_value *)lua_newuserdatauv(L, sizeof(type_value), 0) = (type_value){b->tables, type};
    push_table(L, b, TYPE_METATABLE);
    lua_setmetatable(L, -2);
    refl_lua_remember(L, b, KEPT, &type->name);
}

const refl_type *refl_lua_to_type(lua_State *L, const binding *b, int index)
{
    const type_value *value = lua_touserdata(L, index);
    return value && lua_rawlen(L, index) == sizeof *value && value->mark == b->tables
               ? refl_successor(value->type)
               : NULL;
}

void refl_lua_push_object(lua_State *L, binding *b, void *object)
{
    const refl_id id = refl_id_of(object);
    const lua_Integer key = (lua_Integer)((uint64_t)id.world << 32 | id.slot);
    if (id.world == 0) {
        lua_pushnil(L);
        return;
    }
    push_table(L, b, OBJECTS);
    const handle *known = lua_rawgeti(L, -1, key) == LUA_TNIL ? NULL : lua_touserdata(L, -1);
    if (!known || !known->anchor || !refl_id_equal(known->anchor->id, id)) {
        lua_pop(L, 1);
        if (!refl_lua_know_world(b, refl_world_of(object)))
            refl_lua_raise(L, NULL);
        handle *root = refl_lua_new_root(L, b, refl_object_type(object));
        refl_value value = refl_object_value(refl_lua_find_object(b, id)); // finalizers have run
        if (value.kind == REFL_VALUE_NIL) {
            lua_pushnil(L);
            lua_replace(L, -2);
        } else {
            refl_lua_attach(L, root, refl_lua_anchor(b, ANCHOR_OBJECT, &value));
            lua_pushvalue(L, -1);
            lua_rawseti(L, -3, key);
        }
    }
    lua_replace(L, -2);
}

/// The text is copied to the C stack, so that nothing is left to free if Lua raises an error.
static void push_flags(lua_State *L, const refl_type *type, int64_t value)
{
    size_t longest = 1;
    for (size_t i = 0; i < type->constant_count; i++)
        longest += strlen(type->constants[i].name) + 1;
    luaL_Buffer out;
    char *room = luaL_buffinitsize(L, &out, longest);
    refl_buffer text = {0};
    const refl_status status = refl_enum_text(type, value, &text);
    const size_t length = status == REFL_OK && text.size < longest ? text.size : 0;
    if (length > 0)
        memcpy(room, text.data, length);
    refl_buffer_free(&text);
    if (status == REFL_ERROR_MEMORY)
        refl_lua_raise(L, NULL);
    luaL_pushresultsize(&out, length);
    if (status != REFL_OK) {
        lua_pop(L, 1);
        lua_pushinteger(L, value);
    }
}

static void push_enum(lua_State *L, const refl_type *type, int64_t value)
{
    const refl_constant *constant = refl_find_constant_by_value(type, value);
    if (constant)
        lua_pushstring(L, constant->name);
    else if (type->kind == REFL_KIND_FLAGS)
        push_flags(L, type, value);
    else
        lua_pushinteger(L, value);
}

/// Lua's integers are signed, so a greater one is a read-only instance that keeps its exact value.
static void push_huge(lua_State *L, binding *b, uint64_t number)
{
    const refl_type *type = refl_typeof(uint64_t);
    handle *root = refl_lua_new_root(L, b, type);
    refl_value box = {0};
    if (refl_value_new(&box, type) != REFL_OK)
        refl_lua_raise(L, NULL);
    memcpy(box.ref.ptr, &number, sizeof number);
    box.read_only = true;
    refl_lua_attach(L, root, refl_lua_anchor(b, ANCHOR_OWNED, &box));
}

static bool push_instance(lua_State *L, binding *b, refl_ref ref)
{
    const refl_kind kind = ref.type->kind;
    if (is_object(ref)) {
        refl_lua_push_object(L, b, ref.ptr);
    } else if (kind == REFL_KIND_STRUCT && ref.type == refl_typeof(refl_id)) {
        refl_id id;
        memcpy(&id, ref.ptr, sizeof id);
        refl_lua_push_object(L, b, refl_lua_find_object(b, id));
    } else if (kind != REFL_KIND_OPAQUE && (kind <= REFL_KIND_CHARS || kind == REFL_KIND_TYPE)) {
        const refl_value view = refl_value_view(ref);
        return refl_lua_push_plain(L, b, &view, ref.type);
    } else {
        return false;
    }
    return true;
}

bool refl_lua_push_plain(lua_State *L, binding *b, const refl_value *value,
                         const refl_type *declared)
{
    const bool is_enum =
        declared && (declared->kind == REFL_KIND_ENUM || declared->kind == REFL_KIND_FLAGS);
    switch (value->kind) {
    case REFL_VALUE_NIL:
        lua_pushnil(L);
        return true;
    case REFL_VALUE_BOOL:
        lua_pushboolean(L, value->boolean);
        return true;
    case REFL_VALUE_INT:
    case REFL_VALUE_UINT:
        if (is_enum)
            push_enum(L, declared, value->integer);
        else if (value->kind == REFL_VALUE_UINT)
            push_huge(L, b, value->natural);
        else
            lua_pushinteger(L, value->integer);
        return true;
    case REFL_VALUE_FLOAT:
        lua_pushnumber(L, value->real);
        return true;
    case REFL_VALUE_STRING:
        lua_pushlstring(L, value->string.text, value->string.length);
        return true;
    case REFL_VALUE_TYPE:
        refl_lua_push_type(L, b, value->type);
        return true;
    default:
        return push_instance(L, b, value->ref);
    }
}

bool refl_lua_recall_borrowed(lua_State *L, const binding *b, const refl_value *value)
{
    if (!refl_lua_recall(L, b, BORROWED, value->ref.ptr))
        return false;
    const handle *root = lua_touserdata(L, -1);
    if (root->anchor && anchored(root->anchor).type == value->ref.type &&
        root->is_readonly == value->read_only)
        return true;
    lua_pop(L, 1);
    return false;
}

handle *refl_lua_push_borrowed(lua_State *L, binding *b, const refl_value *value)
{
    if (refl_lua_recall_borrowed(L, b, value))
        return lua_touserdata(L, -1);
    refl_value borrowed = *value;
    handle *root = refl_lua_new_root(L, b, value->ref.type);
    refl_lua_attach(L, root, refl_lua_anchor(b, ANCHOR_BORROWED, &borrowed));
    if (refl_lua_recall(L, b, BORROWED, value->ref.ptr)) { // such as a struct that starts with it
        const anchor *other = ((const handle *)refl_lua_context(L))->anchor;
        if (other && other->is_global)
            return root;
    }
    refl_lua_remember(L, b, BORROWED, value->ref.ptr);
    return root;
}

void refl_lua_account(lua_State *L, const refl_type *type)
{
    if (type->size >= KILOBYTE && lua_gc(L, LUA_GCISRUNNING) == 1)
        lua_gc(L, LUA_GCSTEP, (int)(type->size / KILOBYTE));
}

static void adopt(lua_State *L, handle *root, refl_value *value, anchor *source)
{
    anchor *a = refl_lua_anchor(root->binding, ANCHOR_OWNED, value);
    if (a && refl_lua_tie(root->binding, a, source) != REFL_OK) {
        refl_lua_drop(a);
        a = NULL;
    }
    refl_lua_attach(L, root, a);
    refl_lua_account(L, root->layout->type);
}

void refl_lua_push_owned(lua_State *L, binding *b, refl_value *value, anchor *source)
{
    adopt(L, refl_lua_new_root(L, b, value->ref.type), value, source);
}

void refl_lua_push_duplicate(lua_State *L, binding *b, refl_ref ref, anchor *source,
                             bool is_readonly)
{
    handle *root = refl_lua_new_root(L, b, ref.type);
    refl_value copy = {0};
    const refl_value original = refl_value_of(ref);
    if (refl_value_copy(&copy, &original) != REFL_OK)
        refl_lua_raise(L, ref.type);
    copy.read_only = is_readonly;
    adopt(L, root, &copy, source); // a counted array has become a list, which its first use finds
}

static bool push_if_inside(lua_State *L, int index, const refl_value *wanted)
{
    found_path path;
    refl_value place;
    if (((handle *)lua_touserdata(L, index))->is_computed ||
        refl_lua_resolve(L, index, &place) != REFL_OK)
        return false;
    const whereabouts where = refl_lua_locate(place.ref, wanted->ref, &path);
    if (where != IN_PLACE && where != MOVABLE)
        return false;
    if (path.count == 0 && (place.read_only || !wanted->read_only)) {
        lua_pushvalue(L, index);
        return true;
    }
    handle *part = refl_lua_descend(L, index, &path, wanted->ref.type);
    part->is_readonly |= wanted->read_only;
    part->is_direct &= !wanted->read_only;
    return true;
}

bool refl_lua_push_located(lua_State *L, int index, const refl_value *wanted)
{
    const handle *h = lua_touserdata(L, index);
    if (push_if_inside(L, index, wanted))
        return true;
    if (h == h->root)
        return false;
    refl_lua_push_root(L, index);
    const bool found = push_if_inside(L, lua_gettop(L), wanted);
    lua_remove(L, found ? -2 : -1);
    return found;
}

static bool push_from_globals(lua_State *L, const binding *b, const refl_value *wanted)
{
    for (const ring *node = b->borrowers.next; node != &b->borrowers; node = node->next) {
        if (!((const anchor *)node)->is_global || !refl_lua_recall(L, b, KEPT, node))
            continue;
        const bool found = refl_lua_push_located(L, lua_gettop(L), wanted);
        lua_remove(L, found ? -2 : -1);
        if (found)
            return true;
    }
    return false;
}

void refl_lua_push_result(lua_State *L, binding *b, refl_value *value, const refl_type *declared,
                          int count)
{
    if (refl_lua_push_plain(L, b, value, declared))
        return;
    if (value->owned) {
        refl_lua_push_owned(L, b, value, NULL);
        return;
    }
    if (value->ref.type->kind == REFL_KIND_OPAQUE) {
        refl_lua_push_borrowed(L, b, value);
        return;
    }
    for (int i = 1; i <= count; i++)
        if (to_handle(L, b, i) && refl_lua_push_located(L, i, value))
            return;
    if (!push_from_globals(L, b, value) && !refl_lua_recall_borrowed(L, b, value))
        refl_lua_push_duplicate(L, b, value->ref, NULL, true);
}
