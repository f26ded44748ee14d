/// refl_get, refl_set and their kin, where the inline paths do not serve.
#include "core/builtin.h"
#include "value/assign.h"
#include "value/composite.h"
#include "value/direct.h"
#include "value/transaction.h"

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

REFL_COLD static refl_status fail_in_entry(refl_ref ref, const refl_property *entry)
{
    refl_error_in_name(entry->name);
    return refl_error_of(refl_real_type(ref.type, ref.ptr)->name);
}

static refl_status deliver_place(const getting *get, const refl_type *type, void *ptr)
{
    if (refl_try_get_number(type->detail.tag, ptr, get->out))
        return REFL_OK;
    const refl_value value = refl_value_instance((refl_ref){type, ptr});
    return get->deliver(&value, get->out);
}

static refl_status visit_get(refl_walk *walk, const refl_place *place)
{
    const getting *get = walk->errand->context;
    if (place->temporary && lives_in_place(place, get->out))
        return refl_fail(REFL_ERROR_TYPE, "what a getter or hook returns here cannot be borrowed; "
                                          "get it into a refl_value");
    return deliver_place(get, place->type, place->ptr);
}

/// The type of an entry that is a number behind a getter, or NULL.
static const refl_type *computed_number(const refl_property *entry)
{
    const uint32_t flags = entry ? entry->flags & (REFL_FLAG_ACCESSOR | REFL_FLAG_SHORTCUT_) : 0;
    const refl_type *type = flags == REFL_FLAG_ACCESSOR && !entry->detail.member->tag
                                ? REFL_LOAD_ACQUIRE(&entry->detail.type)
                                : NULL;
    return type && refl_is_scalar(type) ? type : NULL;
}

static refl_status get_computed(const getting *get, refl_ref ref, const refl_property *entry)
{
    refl_scalar got = {0};
    const bool done = refl_hook_call(entry->detail.member->getter, ref.ptr, &got) == REFL_OK &&
                      deliver_place(get, entry->detail.type, &got) == REFL_OK;
    return done ? REFL_OK : fail_in_entry(ref, entry);
}

refl_status refl_get_by(refl_deliverer *deliver, refl_ref ref, refl_key key,
                        const refl_property *entry, const refl_out *out)
{
    getting get = {deliver, out};
    entry = own_entry(ref, key, entry);
    char *holder = ref.ptr;
    const refl_property *last = refl_last_entry(ref.type, key, entry, &holder);
    if (last &&
        refl_try_get_number(REFL_LOAD_RELAXED(&last->detail.get_tag), holder + last->offset, out))
        return REFL_OK;
    if (computed_number(entry) && out->tag != REFL_OUT_ADDRESS)
        return get_computed(&get, ref, entry);
    const refl_type *type = refl_direct_type(entry);
    if (!type)
        return refl_walk_run(&(refl_errand){.visit = visit_get, .context = &get}, ref, key);
    void *ptr = (char *)ref.ptr + entry->offset;
    return deliver_place(&get, refl_real_type(type, ptr), ptr) == REFL_OK
               ? REFL_OK
               : fail_in_entry(ref, entry);
}

refl_status refl_get_simple(refl_ref ref, refl_key key, const refl_property *entry,
                            const refl_out *out)
{
    if (entry && refl_try_get_number(REFL_LOAD_RELAXED(&entry->detail.get_tag),
                                     (char *)ref.ptr + entry->offset, out))
        return REFL_OK;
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
    return refl_walk_assign(walk, place, walk->errand->context);
}

static refl_errand setting(const refl_value *value)
{
    return (refl_errand){
        .visit = visit_set, .context = refl_unconst(value), .writes = true, .adds_keys = true};
}

/// Whether writing the entry takes only a conversion, and perhaps telling its holder.
static bool is_simply_written(const refl_property *entry, const refl_type *type)
{
    const uint32_t special = REFL_FLAG_READONLY | REFL_FLAG_TAG | REFL_FLAG_SHORTCUT_;
    if (!type || (entry->flags & special) || entry->detail.member->present)
        return false;
    const refl_plan *plan = type->kind == REFL_KIND_STRUCT ? refl_plan_ready(type) : NULL;
    return type->kind < REFL_KIND_ARRAY || (plan && plan->flat);
}

refl_status refl_set_by(refl_ref ref, refl_key key, const refl_property *entry,
                        const refl_value *value)
{
    entry = own_entry(ref, key, entry);
    char *owner = ref.ptr;
    const refl_property *last = refl_last_entry(ref.type, key, entry, &owner);
    if (last && refl_value_is_number(value) &&
        refl_try_set_number(last, owner, refl_value_number(value)))
        return REFL_OK;
    const refl_type *computed = computed_number(entry);
    const refl_type *type = computed ? computed : refl_direct_type(entry);
    if (!is_simply_written(entry, type)) {
        const refl_errand errand = setting(value);
        return refl_walk_run(&errand, ref, key);
    }
    refl_scalar given;
    const refl_place place = {.type = type,
                              .ptr = computed ? (char *)&given : (char *)ref.ptr + entry->offset,
                              .property = entry,
                              .is_member = true};
    if (refl_convert(&place, value) != REFL_OK ||
        (computed && refl_hook_call(entry->detail.member->setter, ref.ptr, &given) != REFL_OK))
        return fail_in_entry(ref, entry);
    const refl_type *holder = refl_real_type(ref.type, ref.ptr);
    if (refl_hook_of(holder, REFL_HOOK_CHANGED))
        refl_notify_changed((refl_ref){holder, ref.ptr}, entry->name);
    return REFL_OK;
}

REFL_NOINLINE static refl_status set_number(refl_ref ref, refl_key key, const refl_property *entry,
                                            refl_number number)
{
    refl_value value;
    refl_put_number(&value, number);
    return refl_set_by(ref, key, entry, &value);
}

refl_status refl_set_integer(refl_ref ref, refl_key key, const refl_property *entry, int64_t x)
{
    const refl_number number = refl_number_of_int(x);
    return entry && refl_try_set_number(entry, ref.ptr, number)
               ? REFL_OK
               : set_number(ref, key, entry, number);
}

refl_status refl_set_real(refl_ref ref, refl_key key, const refl_property *entry, double x)
{
    const refl_number number = refl_number_of_real(x);
    return entry && refl_try_set_number(entry, ref.ptr, number)
               ? REFL_OK
               : set_number(ref, key, entry, number);
}

refl_status refl_set_scalar(refl_ref ref, refl_key key, const refl_property *entry, unsigned tag,
                            const void *given)
{
    refl_value value;
    if (tag == REFL_TAG_LDOUBLE)
        value = refl_value_builtin(tag, given);
    else
        refl_value_of_scalar(&value, tag, given);
    return refl_set_by(ref, key, entry, &value);
}

refl_status refl_set_chars(refl_ref ref, refl_key key, const refl_property *entry, const char *text)
{
    const size_t length = text ? strlen(text) : 0;
    if (entry && text && refl_try_set_text(entry, ref.ptr, text, length))
        return REFL_OK;
    refl_value value;
    refl_put_text(&value, text, length, false);
    return refl_set_by(ref, key, entry, &value);
}

refl_status refl_set_within(const refl_place *place, const refl_value *step,
                            const refl_value *value)
{
    const refl_errand errand = setting(value);
    refl_place from = *place;
    return refl_walk_from(&errand, &from, refl_steps(step, 1));
}

static refl_status visit_address(refl_walk *walk, const refl_place *place)
{
    REFL_TRY(refl_check_addressable(place));
    *(refl_place *)walk->errand->context = *place;
    return REFL_OK;
}

static refl_status locate(refl_ref ref, refl_key key, refl_place *place, bool addresses)
{
    return refl_walk_run(
        &(refl_errand){.visit = visit_address, .context = place, .addresses = addresses}, ref, key);
}

refl_ref refl_at_key(refl_ref ref, refl_key key)
{
    const refl_property *entry = refl_entry_of(ref, key);
    const refl_type *type = entry ? REFL_LOAD_ACQUIRE(&entry->detail.type) : NULL;
    if (type && REFL_LOAD_RELAXED(&entry->detail.storage))
        return (refl_ref){type, (char *)ref.ptr + entry->offset};
    refl_place place = {0};
    locate(ref, key, &place, true);
    return (refl_ref){place.type, place.ptr};
}

static refl_status visit_pointer(refl_walk *walk, const refl_place *place)
{
    refl_ref *wanted = walk->errand->context;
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
        refl_walk_run(&(refl_errand){.visit = visit_pointer, .context = &wanted, .addresses = true},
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
