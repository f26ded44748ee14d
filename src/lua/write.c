/// Writing members, and adding and removing elements. Each edit goes through refl from the root, so
/// that every rule on the way holds, owners are told, and references follow.
#include "lua/library.h"
#include "lua/shift.h"

typedef enum edit_kind {
    EDIT_SET,
    EDIT_EMPLACE,
    EDIT_INSERT,
    EDIT_REMOVE,
    EDIT_RESIZE,
    EDIT_CLEAR,
    EDIT_SWAP,
    EDIT_SORT
} edit_kind;

/// An edit of the handle at 1.
typedef struct edit {
    edit_kind kind;
    refl_value step;       // what is set or removed; or where to insert, or the new length
    int source;            // the value's index on the stack, or 0 for the defaults
    const refl_type *type; // of the value or the new child, if that is known
    size_t other;          // what `step` is swapped with, or how many `places` a sort has
    const size_t *places;
} edit;

static bool takes_step(const edit *e)
{
    return e->kind == EDIT_SET || e->kind == EDIT_EMPLACE || e->kind == EDIT_REMOVE;
}

static const refl_property *property_of(const refl_type *type, const refl_value *step)
{
    return step->kind == REFL_VALUE_STRING ? refl_find_property(type, step->string.text) : NULL;
}

static refl_status check_union(const binding *b, refl_ref owner, const refl_property *tag)
{
    for (size_t i = 0; i < owner.type->property_count; i++) {
        const refl_property *property = &owner.type->properties[i];
        const refl_property *its_tag = refl_property_tag(property);
        const refl_ref live =
            its_tag && its_tag->offset == tag->offset ? refl_at(owner, property) : (refl_ref){0};
        if (live.ptr)
            TRY(refl_lua_check_pins(b, live, true));
    }
    return REFL_OK;
}

static refl_status check_unused(binding *b, const handle *h, refl_ref place, const edit *e)
{
    const refl_property *property = property_of(place.type, &e->step);
    const bool has_setter = property ? (property->flags & REFL_FLAG_ACCESSOR) != 0
                                     : place.type->kind == REFL_KIND_STRUCT;
    if (h->is_computed || has_setter)
        return refl_lua_secure_loans(b);
    if (e->kind >= EDIT_SWAP) // even the elements of an array move
        return refl_lua_check_pins(b, place, true);
    if (property && (property->flags & REFL_FLAG_TAG))
        return check_union(b, place, property);
    const bool replaces = e->kind == EDIT_SET || e->kind == EDIT_EMPLACE;
    const refl_ref old = replaces ? refl_at(place, refl_steps(&e->step, 1)) : (refl_ref){0};
    if (old.ptr)
        return refl_lua_check_pins(b, old, false);
    return is_container(place.type) ? refl_lua_check_pins(b, place, false) : REFL_OK;
}

static refl_status perform(refl_ref root, refl_key path, const edit *e, const refl_value *value)
{
    const size_t number = e->step.natural < SIZE_MAX ? (size_t)e->step.natural : SIZE_MAX - 1;
    switch (e->kind) {
    case EDIT_SET:
        return refl_set(root, path, value);
    case EDIT_EMPLACE:
        return refl_emplace(root, path, e->type).ptr ? REFL_OK : last_failure();
    case EDIT_INSERT:
        if (e->source)
            return refl_insert_value(root, path, number, value);
        return refl_insert(root, path, number).ptr ? REFL_OK : last_failure();
    case EDIT_REMOVE:
        return refl_remove(root, path);
    case EDIT_RESIZE:
        return refl_resize(root, path, number);
    case EDIT_SWAP:
        return refl_swap_elements(root, path, number, e->other);
    case EDIT_SORT:
        return refl_reorder(root, path, e->places, e->other);
    default:
        return refl_clear(root, path);
    }
}

static shift_kind shift_of(const handle *h, const edit *e)
{
    static const shift_kind kinds[] = {
        [EDIT_INSERT] = SHIFT_INSERT, [EDIT_REMOVE] = SHIFT_REMOVE, [EDIT_RESIZE] = SHIFT_CUT,
        [EDIT_CLEAR] = SHIFT_CUT,     [EDIT_SWAP] = SHIFT_SWAP,     [EDIT_SORT] = SHIFT_SORT};
    return is_sequence(h->layout->type) ? kinds[e->kind] : SHIFT_NONE;
}

static refl_status apply(lua_State *L, const handle *h, const edit *e, refl_ref place)
{
    binding *b = h->binding;
    refl_ref root;
    TRY(refl_lua_root_of(L, 1, &root));
    if (b->pins)
        TRY(check_unused(b, h, place, e));
    const destination to = {b, h->root->anchor, h->reach != REACH_INSIDE, NULL};
    refl_value value = {0}, room[h->count + 1];
    if (e->source)
        TRY(refl_lua_convert(L, e->source, e->type, &to, &value));
    const shift_kind kind = shift_of(h, e);
    shift *noted =
        kind ? refl_lua_note_shift(L, 1, place.ptr, kind, (size_t)e->step.natural, e->other) : NULL;
    journal *own =
        noted && noted->journal && noted->journal->depth == h->count ? noted->journal : NULL;
    if (own) // refl reports no edit that starts past the last element
        own->watch.skips_next = e->step.natural < refl_length(place, "");
    pin held;
    pin_begin(b, &held, h->is_computed ? PIN_ANCHOR : PIN_WRITE, to.anchor, place);
    const refl_status status =
        perform(root, refl_lua_route(h, takes_step(e) ? &e->step : NULL, room), e, &value);
    pin_end(b, &held);
    if (own)
        own->watch.skips_next = false;
    if (noted && status != REFL_OK)
        noted->kind = SHIFT_NONE;
    refl_value_fini(&value);
    return status;
}

static refl_status try_edit(lua_State *L, const handle *h, const edit *e)
{
    if (shift_of(h, e))
        refl_lua_push_blank_shift(L, h, e->places, e->other);
    TRY(refl_lua_check_thawed(h->binding));
    refl_value place;
    TRY(refl_lua_resolve(L, 1, &place));
    const refl_status status = h->is_readonly ? refl_fail(REFL_ERROR_READONLY, "it is read-only")
                                              : apply(L, h, e, place.ref);
    refl_value_fini(&place);
    return status;
}

static int run(lua_State *L, const handle *h, edit e)
{
    const refl_status status = try_edit(L, h, &e);
    const bool was_absent = e.kind == EDIT_REMOVE && status == REFL_ERROR_NOT_FOUND;
    return status == REFL_OK || was_absent
               ? 0
               : refl_lua_raise_at(L, h, takes_step(&e) ? &e.step : NULL);
}

static size_t length_now(lua_State *L)
{
    refl_lua_length(L);
    const size_t length = (size_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    return length;
}

/// As in a table, a new key adds an element, and nil removes a map's or a sequence's last.
static edit_kind assignment_kind(lua_State *L, const refl_type *type, const refl_value *step)
{
    const bool is_nil = lua_isnil(L, 3);
    if (type->kind == REFL_KIND_MAP)
        return is_nil ? EDIT_REMOVE : EDIT_SET;
    if (type->kind != REFL_KIND_SEQUENCE || step->integer < 0 ||
        step->natural + is_nil != length_now(L))
        return EDIT_SET;
    return is_nil ? EDIT_REMOVE : EDIT_INSERT;
}

/// The handle at `index` if it is a part, which stands for a place and not for what is there.
static const handle *to_part(lua_State *L, const binding *b, int index)
{
    const handle *h = to_handle(L, b, index);
    return h && h != h->root ? h : NULL;
}

/// The container in which the part at 3 is an element, or all zero.
static refl_ref container_of_source(lua_State *L, const handle *source)
{
    refl_ref root;
    refl_value holder, room[source->count + 1];
    if (source->count == 0 || source->is_computed || refl_lua_root_of(L, 3, &root) != REFL_OK)
        return (refl_ref){0};
    refl_lua_route(source, NULL, room);
    const refl_key path = refl_steps(room, source->count - 1u);
    return refl_lua_look(root, path, false, &holder, &(bool){false}) == REFL_OK &&
                   holder.kind >= REFL_VALUE_LIST && is_container(holder.ref.type)
               ? holder.ref
               : (refl_ref){0};
}

/// Whether the key at 2 of the container at 1 has a part.
static bool has_part(lua_State *L, const binding *b)
{
    lua_pushvalue(L, 2);
    lua_gettable(L, 1);
    const bool has = to_part(L, b, -1) != NULL;
    lua_pop(L, 1);
    return has;
}

/// Lua's table functions and `a[i], a[j] = a[j], a[i]` read elements, write over them and then use
/// what they read. As that stands for the place, it would by then be another element. So the first
/// assignment of each is refused.
static const char *why_it_loses(lua_State *L, const handle *h, const edit *e)
{
    const binding *b = h->binding;
    if (e->kind == EDIT_REMOVE && is_sequence(h->layout->type) && has_part(L, b))
        return "table.remove and nil would lose the element; use :remove(i), after a refl.copy "
               "if you need it";
    const handle *source = is_container(h->layout->type) ? to_part(L, b, 3) : NULL;
    const void *home = source ? container_of_source(L, source).ptr : NULL;
    if (!home)
        return NULL;
    refl_value place = {0};
    const bool shifts_own = is_sequence(h->layout->type) &&
                            refl_lua_resolve(L, 1, &place) == REFL_OK && place.ref.ptr == home;
    refl_value_fini(&place);
    return shifts_own || has_part(L, b)
               ? "an element stands for its place, so moving it by assignment, as the table "
                 "functions do, would lose another; use :sort(f), :swap(i, j), :insert(i, x) or "
                 ":remove(i), or assign a refl.copy"
               : NULL;
}

int refl_lua_assign(lua_State *L, handle *h)
{
    const char *name = refl_lua_to_name(L, 2);
    const refl_property *property =
        h->binding->closed ? NULL : refl_find_property(h->layout->type, name);
    if (property)
        refl_lua_learn_property(L, h->binding, h->layout, 2, property);
    if (!refl_lua_refresh(L, 1)) {
        const refl_value step = refl_value_of(name);
        return refl_lua_raise_at(L, h, name ? &step : NULL);
    }
    const refl_type *type = h->layout->type;
    edit e = {.step = refl_lua_check_step(L, h, 2), .source = 3};
    property = refl_find_property(type, name);
    e.type = is_container(type) ? refl_element_type(type)
             : property         ? refl_property_type(property)
                                : NULL;
    e.kind = assignment_kind(L, type, &e.step);
    const char *loss = why_it_loses(L, h, &e);
    if (!loss)
        return run(L, h, e);
    refl_fail(REFL_ERROR_STATE, "%s", loss);
    return refl_lua_raise_at(L, h, &e.step);
}

/* ---- What scripts call ---- */

static const handle *check_container(lua_State *L, bool may_be_map)
{
    const handle *h = refl_lua_check_current(L, refl_lua_binding(L));
    if (may_be_map ? !is_container(h->layout->type) : !is_sequence(h->layout->type))
        luaL_typeerror(L, 1, may_be_map ? "container" : "sequence");
    return h;
}

/// Gives the new element.
static int insert_at(lua_State *L, const handle *h, lua_Integer position, int source)
{
    const size_t length = length_now(L);
    if ((lua_Unsigned)position - 1 > length) {
        refl_fail(REFL_ERROR_INDEX, "cannot insert at %lld: the length is %zu", (long long)position,
                  length);
        return refl_lua_raise_at(L, h, NULL);
    }
    run(L, h,
        (edit){.kind = EDIT_INSERT,
               .step = refl_value_of((int64_t)position - 1),
               .source = lua_isnone(L, source) ? 0 : source,
               .type = refl_element_type(h->layout->type)});
    lua_geti(L, 1, position);
    return 1;
}

static int append(lua_State *L)
{
    const handle *h = check_container(L, false);
    return insert_at(L, h, (lua_Integer)length_now(L) + 1, 2);
}

static int insert(lua_State *L)
{
    const handle *h = check_container(L, false);
    return insert_at(L, h, luaL_checkinteger(L, 2), 3);
}

static int remove_element(lua_State *L)
{
    const handle *h = check_container(L, true);
    return run(L, h, (edit){.kind = EDIT_REMOVE, .step = refl_lua_check_step(L, h, 2)});
}

static int resize(lua_State *L)
{
    const handle *h = check_container(L, false);
    const lua_Integer length = luaL_checkinteger(L, 2);
    luaL_argcheck(L, length >= 0, 2, "the length is negative");
    return run(L, h, (edit){.kind = EDIT_RESIZE, .step = refl_value_of((int64_t)length)});
}

static int clear(lua_State *L)
{
    return run(L, check_container(L, true), (edit){.kind = EDIT_CLEAR});
}

static size_t check_index(lua_State *L, const handle *h, int argument)
{
    const lua_Integer position = luaL_checkinteger(L, argument);
    const size_t length = length_now(L);
    if ((lua_Unsigned)position - 1 >= length) {
        refl_fail(REFL_ERROR_INDEX, "there is no element %lld: the length is %zu",
                  (long long)position, length);
        refl_lua_raise_at(L, h, NULL);
    }
    return (size_t)position - 1;
}

static int swap(lua_State *L)
{
    const handle *h = check_container(L, false);
    const size_t a = check_index(L, h, 2), b = check_index(L, h, 3);
    return run(L, h,
               (edit){.kind = EDIT_SWAP,
                      .step = refl_value_of((int64_t)(a < b ? a : b)),
                      .other = a < b ? b : a});
}

static int sort(lua_State *L)
{
    const handle *h = check_container(L, false);
    if (!lua_isnoneornil(L, 2))
        luaL_checktype(L, 2, LUA_TFUNCTION);
    const size_t length = length_now(L);
    const size_t *places = refl_lua_push_sorted_places(L, length);
    return run(L, h, (edit){.kind = EDIT_SORT, .other = length, .places = places});
}

const luaL_Reg refl_lua_sequence_methods[] = {{"swap", swap},
                                              {"sort", sort},
                                              {"append", append},
                                              {"insert", insert},
                                              {"remove", remove_element},
                                              {"resize", resize},
                                              {"clear", clear},
                                              {NULL, NULL}};

int refl_lua_emplace(lua_State *L)
{
    const binding *b = refl_lua_binding(L);
    const refl_type *type = lua_isnoneornil(L, 3) ? NULL : refl_lua_check_type(L, b, 3);
    const handle *h = refl_lua_check_current(L, b);
    run(L, h, (edit){.kind = EDIT_EMPLACE, .step = refl_lua_check_step(L, h, 2), .type = type});
    lua_pushvalue(L, 2);
    lua_gettable(L, 1);
    return 1;
}
