#include "lua/shift.h"

static uint64_t hash_steps(const refl_value *steps, size_t count)
{
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (const refl_value *step = steps; step < steps + count; step++) {
        const bool is_text = step->kind == REFL_VALUE_STRING;
        const unsigned char *bytes =
            is_text ? (const void *)step->string.text : (const void *)&step->integer;
        const size_t size = is_text ? step->string.length : sizeof step->integer;
        for (size_t i = 0; i <= size; i++)
            hash = (hash ^ (i < size ? bytes[i] : 256u)) * UINT64_C(0x100000001B3);
    }
    return hash;
}

static void push_blank(lua_State *L)
{
    *(shift *)lua_newuserdatauv(L, sizeof(shift), 1) = (shift){0};
}

void refl_lua_start_shifts(lua_State *L, int index)
{
    handle *root = ((handle *)lua_touserdata(L, index))->root;
    refl_lua_push_root(L, index);
    push_blank(L);
    if (!root->shift) { // a finalizer may have got there first
        root->shift = lua_touserdata(L, -1);
        lua_pushvalue(L, -1);
        lua_setiuservalue(L, -3, VALUE_LAST_SHIFT);
    }
    lua_pop(L, 2);
}

void refl_lua_track(lua_State *L, int parent, handle *part)
{
    const handle *from = lua_touserdata(L, parent);
    if (from->shift) { // a root's last, or the same one as a part that is up to date
        lua_getiuservalue(L, parent, from == from->root ? VALUE_LAST_SHIFT : VALUE_SEEN_SHIFT);
    } else {
        refl_lua_push_root(L, parent);
        lua_getiuservalue(L, -1, VALUE_LAST_SHIFT);
        lua_replace(L, -2);
    }
    lua_setiuservalue(L, -2, VALUE_SEEN_SHIFT);
    part->shift = part->root->shift;
}

static void apply(handle *h, const shift *s)
{
    if (s->kind == SHIFT_NONE || h->count <= s->depth)
        return;
    refl_value *step = &h->steps[s->depth];
    if (step->kind != REFL_VALUE_INT || step->natural < s->index ||
        hash_steps(h->steps, s->depth) != s->path_hash)
        return;
    if (s->kind == SHIFT_INSERT)
        step->integer++;
    else if (s->kind == SHIFT_REMOVE && step->natural > s->index)
        step->integer--;
    else
        h->is_removed = true;
}

void refl_lua_follow_shifts(lua_State *L, int index)
{
    handle *h = lua_touserdata(L, index);
    index = lua_absindex(L, index);
    lua_getiuservalue(L, index, VALUE_SEEN_SHIFT);
    for (; h->shift->next; h->shift = h->shift->next) {
        if (!h->is_removed)
            apply(h, h->shift);
        lua_getiuservalue(L, -1, 1);
        lua_replace(L, -2);
    }
    lua_setiuservalue(L, index, VALUE_SEEN_SHIFT);
}

void refl_lua_push_blank_shift(lua_State *L, const handle *sequence)
{
    if (sequence->root->shift)
        push_blank(L);
    else
        lua_pushnil(L);
}

shift *refl_lua_note_shift(lua_State *L, int index, shift_kind kind, size_t position)
{
    const handle *h = lua_touserdata(L, index);
    shift *noted = h->root->shift, *blank = lua_touserdata(L, -1);
    if (!blank)
        return NULL;
    *noted = (shift){blank, hash_steps(h->steps, h->count), h->count, position, kind};
    h->root->shift = blank;
    refl_lua_push_root(L, index);
    lua_getiuservalue(L, -1, VALUE_LAST_SHIFT); // blank, root, noted
    lua_pushvalue(L, -3);
    lua_setiuservalue(L, -2, 1);
    lua_pushvalue(L, -3);
    lua_setiuservalue(L, -3, VALUE_LAST_SHIFT);
    lua_replace(L, -3);
    lua_pop(L, 1);
    return noted;
}
