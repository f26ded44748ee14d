/// Making the handles that have a path.
#include "lua/shift.h"

enum {
    USES_BEFORE_SHARING = 4,      // as `a.b.list[i]` makes a handle to the list for one use
    MAX_SHARED_ELEMENTS = 1 << 14 // of one sequence, which then take about 4 MB
};

static void copy_steps(handle *h, const handle *from, const refl_value *steps, size_t count)
{
    memcpy(h->steps, from->steps, from->count * sizeof *steps);
    char *text = (char *)(h->steps + h->count);
    for (size_t i = 0; i < count; i++) {
        refl_value *step = &h->steps[from->count + i];
        *step = steps[i];
        if (step->kind == REFL_VALUE_STRING) {
            step->string.text = memcpy(text, step->string.text, step->string.length);
            step->unterminated = true;
            text += step->string.length;
        }
    }
}

static handle *new_part(lua_State *L, int parent, const refl_value *steps, size_t count,
                        layout *its_layout)
{
    const handle *from = lua_touserdata(L, parent);
    size_t size = sizeof(handle) + (from->count + count) * sizeof *steps;
    bool shifts = from->count > 0 && from->shift;
    for (size_t i = 0; i < count; i++) {
        size += steps[i].kind == REFL_VALUE_STRING ? steps[i].string.length : 0;
        shifts |= steps[i].kind == REFL_VALUE_INT;
    }
    if (from->count + count > REFL_MAX_PATH_STEPS)
        luaL_error(L, "the path is longer than %d steps", REFL_MAX_PATH_STEPS);
    if (shifts && !from->root->shift)
        refl_lua_start_shifts(L, parent);
    if (!from->journal && count > 0 && steps->kind == REFL_VALUE_INT)
        refl_lua_start_journal(L, parent);
    handle *h = lua_newuserdatauv(L, size, shifts ? 2 : its_layout->element ? VALUE_ELEMENTS : 1);
    catch_up(L, parent, from);
    *h = (handle){.binding = from->binding,
                  .layout = its_layout,
                  .root = from->root,
                  .count = (uint16_t)(from->count + count),
                  .reach = from->reach == REACH_INSIDE ? REACH_INSIDE : REACH_BEYOND,
                  .is_readonly = from->is_readonly,
                  .is_computed = from->is_computed,
                  .is_removed = from->is_removed};
    copy_steps(h, from, steps, count);
    lua_pushvalue(L, parent);
    lua_setiuservalue(L, -2, VALUE_PARENT);
    if (shifts)
        refl_lua_track(L, parent, h);
    push_table(L, from->binding, HANDLE_METATABLE);
    lua_setmetatable(L, -2);
    return h;
}

handle *refl_lua_new_part(lua_State *L, int parent, const refl_value *steps, size_t count,
                          const refl_type *type)
{
    const handle *from = lua_touserdata(L, parent);
    return new_part(L, parent, steps, count, refl_lua_layout(L, from->binding, type));
}

void refl_lua_push_element(lua_State *L, int parent, size_t index)
{
    const handle *from = lua_touserdata(L, parent);
    const refl_type *root_type = from->root_type; // a finalizer may find that it has changed
    layout *l = from->layout;
    if (!l->element_layout)
        l->element_layout = refl_lua_layout(L, from->binding, l->element);
    const refl_value step = refl_value_of((int64_t)index);
    handle *h = new_part(L, parent, &step, 1, l->element_layout);
    h->root_type = root_type;
    h->is_settled = from->is_settled;
    h->sequence = from;
    h->range = from->range;
    h->is_readonly |= (l->type->flags & REFL_FLAG_CONST) != 0;
    h->is_direct = from->is_direct && !h->is_readonly;
}

/// Pushes the table that a user value of the userdata at `index` has, making it if need be.
static void push_table_of(lua_State *L, int index, int which)
{
    if (lua_getiuservalue(L, index, which) != LUA_TNIL)
        return;
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, index, which);
}

/// Pushes the table of the elements of the sequence at 1, which takes over from any other handle
/// to that sequence.
static void start_sharing(lua_State *L, int journal_number)
{
    refl_lua_push_root(L, 1);
    push_table_of(L, lua_gettop(L), VALUE_SHARERS);
    if (lua_rawgeti(L, -1, journal_number) != LUA_TNIL) {
        lua_pushnil(L);
        lua_setiuservalue(L, -2, VALUE_ELEMENTS);
    }
    lua_pushvalue(L, 1);
    lua_rawseti(L, -3, journal_number);
    push_table_of(L, 1, VALUE_ELEMENTS);
}

REFL_NOINLINE static void share_new_element(lua_State *L, handle *from, size_t index)
{
    refl_lua_push_element(L, 1, index);
    const int element = lua_gettop(L);
    const journal *j = ((const handle *)lua_touserdata(L, element))->journal;
    if (from->sequence || index >= MAX_SHARED_ELEMENTS || !j)
        return;
    if (from->element_uses < USES_BEFORE_SHARING) {
        from->element_uses++;
        return;
    }
    if (lua_getiuservalue(L, 1, VALUE_ELEMENTS) != LUA_TTABLE)
        start_sharing(L, j->number);
    lua_pushvalue(L, element);
    lua_rawseti(L, -2, (lua_Integer)index + 1);
    lua_settop(L, element);
}

void refl_lua_push_shared_element(lua_State *L, handle *from, size_t index)
{
    if (lua_getiuservalue(L, 1, VALUE_ELEMENTS) == LUA_TTABLE &&
        lua_rawgeti(L, -1, (lua_Integer)index + 1) == LUA_TUSERDATA) {
        const handle *h = lua_touserdata(L, -1);
        if (!is_behind(h) && !h->is_removed && h->steps[from->count].natural == index)
            return;
    }
    share_new_element(L, from, index);
}

static void push_new_member(lua_State *L, int parent, const refl_property *property)
{
    const handle *from = lua_touserdata(L, parent);
    const handle was = *from; // a finalizer may find that it has another type by now
    const refl_value name = refl_value_of(property->name);
    handle *h = refl_lua_new_part(L, parent, &name, 1, refl_property_type(property));
    h->root_type = was.root_type;
    h->is_settled = was.is_settled;
    h->sequence = was.sequence;
    h->range = property->range;
    h->offset = was.offset + property->offset;
    h->is_direct = was.is_direct && (refl_direct_access(property) & REFL_DIRECT_WRITE);
    h->is_readonly = h->is_readonly || (property->flags & REFL_FLAG_READONLY);
}

void refl_lua_push_member(lua_State *L, int parent, const member *m)
{
    const handle *from = lua_touserdata(L, parent);
    if (from != from->root) {
        push_new_member(L, parent, m->property);
        return;
    }
    push_table_of(L, parent, VALUE_PARTS);
    if (lua_rawgeti(L, -1, m->slot) != LUA_TNIL)
        return;
    push_new_member(L, parent, m->property);
    lua_pushvalue(L, -1);
    lua_rawseti(L, -4, m->slot);
}

/// Pushes the handle that one step leads to, if that can have a fixed address.
static bool push_fixed_step(lua_State *L, int parent, const refl_value *step)
{
    const handle *from = lua_touserdata(L, parent);
    const refl_ref place = {from->layout->type, fixed_address(from)};
    const refl_property *property =
        step->kind == REFL_VALUE_STRING ? refl_find_property(place.type, step->string.text) : NULL;
    if (place.ptr && property && refl_direct_access(property) &&
        refl_lua_shortcut(refl_property_type(property)) == AS_PART)
        push_new_member(L, parent, property);
    else if (from->layout->element_load == AS_PART && refl_elements_of(place).items)
        refl_lua_push_element(L, parent, (size_t)step->natural);
    else
        return false;
    return true;
}

handle *refl_lua_descend(lua_State *L, int parent, const found_path *path, const refl_type *type)
{
    lua_pushvalue(L, parent);
    const int at = lua_gettop(L);
    size_t taken = 0;
    for (; taken < path->count && push_fixed_step(L, at, &path->steps[taken]); taken++)
        lua_replace(L, at);
    if (taken < path->count || taken == 0) {
        refl_lua_new_part(L, at, path->steps + taken, path->count - taken, type);
        lua_replace(L, at);
    }
    return lua_touserdata(L, at);
}
