/// refl_get, refl_set and their kin, where the inline paths do not serve.
#include "core/builtin.h"
#include "value/assign.h"
#include "value/composite.h"

#include <string.h>

/// The entry in the ref's own type that the key stands for, where the inline guess missed it.
static const refl_property *own_entry(refl_ref ref, refl_key key, const refl_property *entry)
{
    const refl_property *property = key.pointer;
    if (entry || !ref.type || !ref.ptr || !key.pointer)
        return entry;
    if (key.form == REFL_BY_TEXT)
        return refl_find_entry(ref.type, key.pointer, strlen(key.pointer));
    if (key.form != REFL_BY_PROPERTY || !refl_is_a(ref.type, property->detail.holder))
        return NULL;
    return &ref.type->properties[property - property->detail.holder->properties];
}

static bool lives_in_place(const refl_place *place, const refl_out *out)
{
    const refl_type *type = place->type;
    if (out->tag == REFL_OUT_ADDRESS)
        return type->kind != REFL_KIND_POINTER;
    if (out->tag != REFL_TAG_STRING)
        return false;
    return type->kind == REFL_KIND_CHARS ||
           (type->kind == REFL_KIND_VALUE && ((const refl_value *)place->ptr)->owned);
}

typedef struct getting {
    refl_deliverer *deliver;
    const refl_out *out;
} getting;

static refl_status visit_get(refl_walk *walk, const refl_place *place)
{
    const getting *get = walk->context;
    const refl_out *out = get->out;
    if (place->temporary && lives_in_place(place, out))
        return refl_fail(REFL_ERROR_TYPE, "what a getter or hook returns here cannot be borrowed; "
                                          "get it into a refl_value");
    const refl_value value = refl_value_instance((refl_ref){place->type, place->ptr});
    return get->deliver(&value, out);
}

refl_status refl_get_by(refl_deliverer *deliver, refl_ref ref, refl_key key,
                        const refl_property *entry, const refl_out *out)
{
    entry = own_entry(ref, key, entry);
    const unsigned tag = entry ? REFL_LOAD_RELAXED(&entry->detail.get_tag) : 0;
    if (tag && tag != REFL_TAG_LDOUBLE && out->tag && out->tag <= REFL_TAG_LDOUBLE &&
        out->pointer &&
        refl_number_try_store(out->tag, out->pointer,
                              refl_number_load(tag, (char *)ref.ptr + entry->offset)))
        return REFL_OK;
    return refl_walk_run(&(refl_walk){.visit = visit_get, .context = &(getting){deliver, out}}, ref,
                         key);
}

refl_status refl_get_simple(refl_ref ref, refl_key key, const refl_property *entry,
                            const refl_out *out)
{
    return refl_get_by(refl_deliver_simple, ref, key, entry, out);
}

refl_status refl_walk_assign(refl_walk *walk, const refl_place *place, const refl_value *value)
{
    if (value->kind >= REFL_VALUE_LIST && value->ref.ptr == place->ptr &&
        value->ref.type == place->type)
        return REFL_OK;
    if (place->type->kind >= REFL_KIND_ARRAY && refl_linked_composites)
        REFL_TRY(refl_linked_composites->overwrite(walk, place));
    REFL_TRY(refl_convert(place, value));
    if (!place->temporary && refl_hook_of(place->type, REFL_HOOK_CHANGED))
        refl_walk_notify(walk, (refl_ref){place->type, place->ptr}, NULL);
    return REFL_OK;
}

static refl_status visit_set(refl_walk *walk, const refl_place *place)
{
    return refl_walk_assign(walk, place, walk->context);
}

static bool try_plain_set(const refl_property *entry, char *instance, const refl_value *value)
{
    const unsigned tag = REFL_LOAD_RELAXED(&entry->detail.store_tag);
    if (!tag || !refl_value_is_number(value))
        return false;
    refl_scalar converted;
    if (entry->range && !(refl_number_try_store(tag, &converted, refl_value_number(value)) &&
                          refl_in_range(entry->range, tag, &converted)))
        return false;
    return refl_number_try_store(tag, instance + entry->offset, refl_value_number(value));
}

static refl_walk setting(const refl_value *value)
{
    return (refl_walk){
        .visit = visit_set, .context = refl_unconst(value), .writes = true, .adds_keys = true};
}

refl_status refl_set_by(refl_ref ref, refl_key key, const refl_property *entry,
                        const refl_value *value)
{
    entry = own_entry(ref, key, entry);
    if (entry && try_plain_set(entry, ref.ptr, value))
        return REFL_OK;
    refl_walk walk = setting(value);
    return refl_walk_run(&walk, ref, key);
}

refl_status refl_set_simple(refl_ref ref, refl_key key, const refl_property *entry, unsigned tag,
                            const void *given)
{
    const refl_ref typed = refl_ref_from(refl_builtin(tag), given);
    const refl_value value =
        tag == REFL_TAG_LDOUBLE ? refl_value_instance(typed) : refl_value_view(typed);
    return refl_set_by(ref, key, entry, &value);
}

refl_status refl_set_within(const refl_place *place, const refl_value *step,
                            const refl_value *value)
{
    refl_walk walk = setting(value);
    return refl_walk_from(&walk, *place, refl_steps(step, 1));
}

static refl_status visit_address(refl_walk *walk, const refl_place *place)
{
    REFL_TRY(refl_check_addressable(place));
    *(refl_place *)walk->context = *place;
    return REFL_OK;
}

static refl_status locate(refl_ref ref, refl_key key, refl_place *place, bool addresses)
{
    return refl_walk_run(
        &(refl_walk){.visit = visit_address, .context = place, .addresses = addresses}, ref, key);
}

refl_ref refl_at_key(refl_ref ref, refl_key key)
{
    const refl_property *entry = refl_entry_if_sure(refl_guess_key(ref, key));
    const refl_type *type = entry ? REFL_LOAD_ACQUIRE(&entry->detail.type) : NULL;
    if (type && REFL_LOAD_RELAXED(&entry->detail.storage))
        return (refl_ref){type, (char *)ref.ptr + entry->offset};
    refl_place place = {0};
    locate(ref, key, &place, true);
    return (refl_ref){place.type, place.ptr};
}

static refl_status visit_pointer(refl_walk *walk, const refl_place *place)
{
    refl_ref *wanted = walk->context;
    const refl_type *type = place->type;
    REFL_TRY(refl_check_addressable(place));
    if (type->detail.storage != wanted->type->detail.storage && !refl_is_a(type, wanted->type) &&
        refl_recipe_of(type)->origin != wanted->type)
        return refl_fail(REFL_ERROR_TYPE, "it is %s, not %s", type->name, wanted->type->name);
    if (type->size != wanted->type->size && refl_is_scalar(type))
        return refl_fail(REFL_ERROR_TYPE, "it is stored as %s, not %s", type->detail.storage->name,
                         wanted->type->name);
    if ((uintptr_t)place->ptr % wanted->type->align != 0)
        return refl_fail(REFL_ERROR_TYPE,
                         "it is misaligned in a packed struct; use refl_get and refl_set");
    wanted->ptr = place->ptr;
    return REFL_OK;
}

void *refl_ptr_key(const refl_type *type, refl_ref ref, refl_key key)
{
    refl_ref wanted = {type, NULL};
    if (type)
        refl_walk_run(&(refl_walk){.visit = visit_pointer, .context = &wanted, .addresses = true},
                      ref, key);
    return wanted.ptr;
}

refl_status refl_bind_key(refl_ref ref, refl_key key, refl_value *value)
{
    refl_place place = {0};
    if (!value)
        return refl_fail_null("the value");
    REFL_TRY(locate(ref, key, &place, false));
    *value = refl_value_instance((refl_ref){place.type, place.ptr});
    value->read_only = place.read_only != NULL;
    value->is_member = place.is_member;
    value->property = place.property;
    return REFL_OK;
}

/// The first base of an object has the hook that tells its listeners.
static bool has_own_change_hook(const refl_type *type)
{
    for (; type && (type->base || !(type->flags & REFL_FLAG_IDENTITY)); type = type->base)
        if (refl_note_hook(type->notes, REFL_HOOK_CHANGED))
            return true;
    return false;
}

unsigned refl_direct_access(const refl_property *property)
{
    const uint32_t indirect =
        REFL_FLAG_BITS | REFL_FLAG_ACCESSOR | REFL_FLAG_ATOMIC | REFL_FLAG_OVERLAPS;
    const refl_type *type = property ? refl_property_type(property) : NULL;
    if (!type || (property->flags & indirect) || property->detail.member->tag ||
        type->kind == REFL_KIND_OPAQUE || refl_hook_of(type, REFL_HOOK_DYNAMIC_TYPE))
        return 0;
    const bool is_guarded = (property->flags & (REFL_FLAG_READONLY | REFL_FLAG_TAG)) ||
                            property->detail.member->present ||
                            has_own_change_hook(property->detail.holder);
    return is_guarded ? REFL_DIRECT_READ : REFL_DIRECT_READ | REFL_DIRECT_WRITE;
}
