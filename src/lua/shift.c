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

static shift *push_blank(lua_State *L, size_t place_count)
{
    return memset(lua_newuserdatauv(L, sizeof(shift) + place_count * sizeof(size_t), 1), 0,
                  sizeof(shift));
}

void refl_lua_start_journal(lua_State *L, int index)
{
    handle *h = lua_touserdata(L, index);
    const refl_ref sequence = {h->layout->type,
                               h->journal || h->sequence ? NULL : fixed_address(h)};
    if (sequence.ptr && is_sequence(sequence.type) &&
        !(h->journal = refl_lua_journal(&anchor_of(h)->journals, sequence,
                                        hash_steps(h->steps, h->count), h->count)))
        refl_lua_raise(L, NULL);
}

void refl_lua_start_shifts(lua_State *L, int index)
{
    handle *root = ((handle *)lua_touserdata(L, index))->root;
    refl_lua_push_root(L, index);
    push_blank(L, 0);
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
    if (from->journal && from->root->anchor && !from->binding->closed) {
        part->journal = from->journal;
        part->replayed = from->journal->watch.count;
    }
}

/// Follows the edits by C code that came before number `end`.
static void replay(handle *h, uint64_t end)
{
    if (!refl_lua_replay(h->journal, h->replayed, end, &h->steps[h->journal->depth].natural))
        h->is_removed = true;
    h->replayed = end;
}

static void apply(handle *h, const shift *s)
{
    if (h->journal && s->journal == h->journal)
        replay(h, s->journal_count);
    if (s->kind == SHIFT_NONE || h->count <= s->depth)
        return;
    refl_value *step = &h->steps[s->depth];
    if (step->kind != REFL_VALUE_INT || step->natural < s->index ||
        hash_steps(h->steps, s->depth) != s->path_hash)
        return;
    if (s->kind == SHIFT_SWAP)
        step->natural = step->natural == s->index   ? s->other
                        : step->natural == s->other ? s->index
                                                    : step->natural;
    else if (s->kind == SHIFT_SORT && step->natural < s->other)
        step->natural = s->next->places[step->natural];
    else if (s->kind == SHIFT_INSERT)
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
    if (h->journal)
        replay(h, h->journal->watch.count);
}

void refl_lua_push_blank_shift(lua_State *L, const handle *sequence, const size_t *places,
                               size_t count)
{
    if (!sequence->root->shift)
        lua_pushnil(L);
    else if (places)
        memcpy(push_blank(L, count)->places, places, count * sizeof *places);
    else
        push_blank(L, 0);
}

/// For the root at the top of the stack. Handles that nobody uses would keep its shifts for ever.
static void forget_elements(lua_State *L)
{
    if (lua_getiuservalue(L, -1, VALUE_SHARERS) != LUA_TNIL) {
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
            lua_pushnil(L);
            lua_setiuservalue(L, -2, VALUE_ELEMENTS);
        }
        lua_pushnil(L);
        lua_setiuservalue(L, -3, VALUE_SHARERS);
    }
    lua_pop(L, 1);
}

shift *refl_lua_note_shift(lua_State *L, int index, const void *sequence, shift_kind kind,
                           size_t position, size_t other)
{
    const handle *h = lua_touserdata(L, index);
    shift *noted = h->root->shift, *blank = lua_touserdata(L, -1);
    if (!blank)
        return NULL;
    const uint64_t path_hash = hash_steps(h->steps, h->count);
    // The handle may be older than the journal, as after a reload.
    journal *own = refl_lua_find_journal(h->root->anchor->journals, sequence, path_hash);
    journal *j = own ? own : h->journal;
    *noted = (shift){.next = blank,
                     .path_hash = path_hash,
                     .depth = h->count,
                     .index = position,
                     .other = other,
                     .journal = j,
                     .journal_count = j ? j->watch.count : 0,
                     .kind = kind};
    h->root->shift = blank;
    refl_lua_push_root(L, index);
    forget_elements(L);
    lua_getiuservalue(L, -1, VALUE_LAST_SHIFT); // blank, root, noted
    lua_pushvalue(L, -3);
    lua_setiuservalue(L, -2, 1);
    lua_pushvalue(L, -3);
    lua_setiuservalue(L, -3, VALUE_LAST_SHIFT);
    lua_replace(L, -3);
    lua_pop(L, 1);
    return noted;
}
