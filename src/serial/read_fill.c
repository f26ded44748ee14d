/// What a file does not say: defaults, and in a merge the values that stay.
#include "core/bits.h"
#include "serial/reader.h"
#include "value/assign.h"
#include "value/init.h"
#include "value/storage.h"

#include <string.h>

refl_status refl_prepare_slowly(const refl_form *form, void *instance)
{
    REFL_TRY(refl_init_all(form->type, instance, 1));
    refl_release_all(form->type, instance, 1, REFL_EXTENT_SAVED);
    refl_move_members(form->type, instance, NULL, REFL_EXTENT_SAVED);
    return REFL_OK;
}

bool refl_is_staged(const refl_reader *r, const void *address)
{
    const refl_transaction *t = &r->transaction;
    return (uintptr_t)address - (uintptr_t)t->staged < t->target.type->size;
}

bool refl_is_in_target(const refl_reader *r, const void *address)
{
    return r->transaction.in_union == 0 && refl_is_staged(r, address);
}

/// Copies a part of an instance. Whoever made that instance has said where the whole has moved.
static refl_status copy_part(refl_reader *r, const refl_type *type, void *to, const void *from,
                             refl_extent extent, bool is_saved)
{
    refl_pile *relocations = &r->transaction.relocations;
    const size_t own = relocations->count;
    r->transaction.is_cautious = true;
    REFL_TRY(is_saved ? refl_stage_kept(r, type, to, from, extent)
                      : refl_stage_copy(&r->transaction, type, to, from, extent));
    refl_relocation *all = relocations->items;
    all[own] = all[--relocations->count];
    return REFL_OK;
}

/// The default of a type is its name, and a setter takes the type itself.
static refl_status box_named_type(refl_value *boxed, const refl_type *type, const char *name)
{
    const refl_type *named = NULL;
    const refl_value text = refl_value_string(name);
    REFL_TRY(refl_assign(&(refl_place){.type = type, .ptr = (void *)&named}, &text));
    return refl_value_box(boxed, refl_ref_from(type, (const void *)&named));
}

static refl_status fill_accessor(refl_reader *r, const refl_property *property, char *owner,
                                 const char *owner_base)
{
    const void *fallback = property->detail.member->fallback;
    const refl_type *type = refl_property_type(property);
    const bool merges = r->options.merge && owner_base;
    refl_value value = {0};
    if (merges ? refl_is_in_target(r, owner) : !fallback)
        return REFL_OK;
    if (merges) {
        REFL_TRY(refl_accessor_read(property, owner_base, &value));
    } else if (type->kind == REFL_KIND_TYPE) {
        REFL_TRY(box_named_type(&value, type, refl_load_pointer(fallback)));
    } else if (type->kind == REFL_KIND_STRING) {
        value = refl_value_string(refl_load_pointer(fallback));
    } else {
        value = refl_value_instance(refl_ref_from(type, fallback));
    }
    return refl_set_later(r, property, owner, value);
}

static refl_status fill_union_member(refl_reader *r, const refl_type *type, void *to,
                                     const void *base, bool loaded)
{
    REFL_TRY(refl_prepare_slowly(&(refl_form){.type = type}, to));
    r->transaction.in_union++;
    const refl_status status = refl_fill(r, type, to, base, loaded);
    r->transaction.in_union--;
    return status;
}

static bool has_parts(const refl_type *type)
{
    return type->kind == REFL_KIND_STRUCT || type->kind == REFL_KIND_ARRAY;
}

refl_status refl_fill_member(refl_reader *r, const refl_property *property, char *owner,
                             const char *owner_base, bool loaded)
{
    const refl_type *type = refl_property_type(property);
    const bool inherits = owner_base && refl_property_is_live(property, owner_base);
    if (!type)
        return refl_failure();
    if (property->flags & REFL_FLAG_ACCESSOR)
        return fill_accessor(r, property, owner, inherits ? owner_base : NULL);
    if (inherits && (property->flags & REFL_FLAG_BITS))
        return refl_bits_store(property, owner, refl_property_number(property, owner_base));
    if (!inherits && !has_parts(type))
        return refl_init_property(property, owner);
    const void *base = refl_base_of(property, owner_base);
    char *to = owner + property->offset;
    if (property->detail.member->tag && has_parts(type))
        return fill_union_member(r, type, to, base, loaded);
    if (refl_note_hook(property->notes, REFL_HOOK_DECODE))
        REFL_TRY(refl_fill_decoded(r, type, property, to, base));
    return refl_fill(r, type, to, base, loaded);
}

static refl_status keep_transient(refl_reader *r, const refl_property *property, char *owner,
                                  const char *base)
{
    const refl_type *type = refl_property_type(property);
    char *to = owner + property->offset;
    if (!type)
        return refl_failure();
    if (property->detail.member->present)
        owner[property->detail.member->present->number] =
            base[property->detail.member->present->number];
    if (property->flags & (REFL_FLAG_BITS | REFL_FLAG_ACCESSOR))
        return property->detail.member->getter && !property->detail.member->setter
                   ? REFL_OK
                   : refl_fill_member(r, property, owner, base, false);
    if (type->kind == REFL_KIND_OPAQUE)
        return REFL_OK; // as with a plain member, only a copy hook knows how
    REFL_TRY(refl_release_all(type, to, 1, REFL_EXTENT_MEMBERS));
    refl_move_members(type, to, NULL, REFL_EXTENT_MEMBERS);
    return copy_part(r, type, to, base + property->offset, REFL_EXTENT_MEMBERS, false);
}

/// Calls all hooks of that kind, a base's first: at the end of a read, or now if there is none.
static refl_status call_hooks(refl_reader *r, const refl_type *type, refl_hook_kind kind, void *to,
                              const void *argument)
{
    for (size_t depth = 0; refl_hook_of(type, kind) && depth <= type->detail.depth; depth++) {
        const refl_hook *hook = refl_note_hook(type->detail.ancestors[depth]->notes, kind);
        if (hook)
            REFL_TRY(r ? refl_call_later(r, hook, to, refl_unconst(argument))
                       : refl_hook_call(hook, to, refl_unconst(argument)));
    }
    return REFL_OK;
}

refl_status refl_call_load_hooks(const refl_type *type, void *instance)
{
    return call_hooks(NULL, type, REFL_HOOK_LOAD, instance, NULL);
}

/// A file must not make an instance claim to be of a type that it has no room for.
static refl_status check_real_type(uintptr_t unused, void *instance, void *type)
{
    (void)unused;
    const refl_type *declared = type;
    const refl_type *real = refl_dynamic_type(declared, instance);
    return real == declared ? REFL_OK : refl_fail_other_type(declared, real);
}

refl_status refl_run_load_hooks(refl_reader *r, const refl_type *type, void *to, size_t waiting)
{
    static const refl_hook real_type_check = {check_real_type, 0};
    // What is complete and at its final address need not wait, which would take memory.
    const bool now =
        r->root.at == r->transaction.staged && !refl_is_staged(r, to) && refl_waiting(r) == waiting;
    if (refl_hook_of(type, REFL_HOOK_DYNAMIC_TYPE))
        REFL_TRY(refl_is_in_target(r, to)
                     ? refl_call_later(r, &real_type_check, to, refl_unconst(type))
                     : check_real_type(0, to, refl_unconst(type)));
    if (!refl_hook_of(type, REFL_HOOK_LOAD))
        return REFL_OK;
    return now ? refl_call_load_hooks(type, to) : refl_load_later(r, type, to);
}

/// Fills a union's live member that is transient, and all zero. A merge keeps it if it was live.
static refl_status fill_transient_member(refl_reader *r, const refl_property *property, char *to,
                                         const char *base)
{
    const refl_type *type = refl_property_type(property);
    const bool stays = type && type->kind != REFL_KIND_OPAQUE && r->options.merge && base &&
                       refl_tag_selects(property, base);
    if (!stays)
        return refl_init_property(property, to);
    if (property->flags & (REFL_FLAG_BITS | REFL_FLAG_ACCESSOR))
        return keep_transient(r, property, to, base);
    return copy_part(r, type, to + property->offset, base + property->offset, REFL_EXTENT_INSTANCE,
                     false);
}

/// Ends the members that a transient tag has made live, which makes way for another value of it.
static refl_status empty_union(const refl_type *type, const refl_property *tag, char *to)
{
    for (size_t i = 0; i < type->property_count; i++) {
        const refl_property *property = &type->properties[i];
        const refl_property *own_tag = property->detail.member->tag;
        if (!own_tag || own_tag->detail.member != tag->detail.member ||
            !refl_tag_selects(property, to) || (property->flags & REFL_FLAG_COUNT) ||
            (property->flags & (REFL_FLAG_BITS | REFL_FLAG_ACCESSOR)))
            continue;
        const refl_type *member = refl_property_type(property);
        REFL_TRY(member ? refl_release_instance(member, to + property->offset) : refl_failure());
        memset(to + property->offset, 0, member->size);
    }
    return REFL_OK;
}

refl_status refl_fill_unsaved(refl_reader *r, const refl_type *type, char *to, const char *base)
{
    // A merge makes heap instances anew, so it must carry over what a file never holds. But the
    // old instance's fini hook may close that, unless there is a copy hook to share it.
    const bool carries =
        r->options.merge && base && !refl_is_in_target(r, to) &&
        (!refl_hook_of(type, REFL_HOOK_FINI) || refl_hook_of(type, REFL_HOOK_COPY));
    for (size_t i = 0; carries && i < type->property_count; i++) {
        const refl_property *property = &type->properties[i];
        if (!(property->flags & REFL_FLAG_TRANSIENT) || property->detail.member->tag ||
            refl_is_implied(type, property))
            continue;
        if (property->flags & REFL_FLAG_TAG)
            REFL_TRY(empty_union(type, property, to));
        REFL_TRY(keep_transient(r, property, to, base));
    }
    for (size_t i = 0; i < type->property_count; i++) {
        const refl_property *property = &type->properties[i];
        const refl_property *tag = property->detail.member->tag;
        if ((property->flags & (REFL_FLAG_TRANSIENT | REFL_FLAG_COUNT)) == REFL_FLAG_TRANSIENT &&
            tag && (carries || !(tag->flags & REFL_FLAG_TRANSIENT)) &&
            refl_tag_selects(property, to))
            REFL_TRY(fill_transient_member(r, property, to, base));
    }
    return carries ? call_hooks(r, type, REFL_HOOK_COPY, to, base) : REFL_OK;
}

/// Tags are filled in the first round, and the members that they make live in the second.
refl_status refl_fill_struct(refl_reader *r, const refl_type *type, char *to, const char *base,
                             bool loaded)
{
    const size_t waiting = refl_waiting(r);
    const size_t count = type->property_count;
    for (size_t i = 0; i < 2 * count; i++) {
        const refl_property *property = &type->properties[i < count ? i : i - count];
        const refl_member *member = property->detail.member;
        if ((property->flags & (REFL_FLAG_TRANSIENT | REFL_FLAG_COUNT)) ||
            (member->tag != NULL) != (i >= count) || !refl_property_is_live(property, to))
            continue;
        if (member->present && base)
            to[member->present->number] = base[member->present->number];
        if (refl_fill_member(r, property, to, base, loaded && refl_is_present(property, to)) !=
            REFL_OK)
            return refl_error_in_name(refl_file_name(property->notes, property->name));
    }
    REFL_TRY(refl_fill_unsaved(r, type, to, base));
    return loaded ? refl_run_load_hooks(r, type, to, waiting) : REFL_OK;
}

refl_status refl_fill(refl_reader *r, const refl_type *type, void *to, const void *base,
                      bool loaded)
{
    if (refl_note_hook(type->notes, REFL_HOOK_DECODE))
        REFL_TRY(refl_fill_decoded(r, type, NULL, to, base));
    if (type->kind == REFL_KIND_STRUCT)
        return refl_fill_struct(r, type, to, base, loaded);
    if (type->kind == REFL_KIND_ARRAY) {
        const refl_type *element = refl_recipe_of(type)->element;
        for (size_t at = 0; at < type->size; at += element->size)
            REFL_TRY(refl_fill(r, element, (char *)to + at, base ? (const char *)base + at : NULL,
                               loaded));
        return REFL_OK;
    }
    if (!base)
        return REFL_OK;
    if (!refl_is_scalar(type) && type->kind != REFL_KIND_CHARS && type->kind != REFL_KIND_OPAQUE)
        return copy_part(r, type, to, base, REFL_EXTENT_MEMBERS, true);
    memcpy(to, base, type->size);
    return REFL_OK;
}

/// Adds the keys of `keys` that `to` lacks, each with its value moved out of `read` or else copied.
static refl_status add_entries(refl_reader *r, refl_ref to, const refl_dict *keys, refl_dict *read)
{
    const refl_plan *plan = refl_plan_ready(to.type);
    for (refl_map_item item = {0}; refl_map_ops.next(to.type, keys, &item);) {
        if (refl_map_ops.find(to.type, to.ptr, item.key, item.key_size))
            continue;
        refl_value *given = refl_map_ops.find(to.type, read, item.key, item.key_size);
        refl_value *entry = refl_storage_insert(to.type, plan, to.ptr, item.key, item.key_size);
        if (!entry)
            return refl_failure();
        if (given) {
            *entry = *given;
            *given = (refl_value){0};
        } else {
            REFL_TRY(refl_stage_kept(r, plan->element, entry, item.value, REFL_EXTENT_MEMBERS));
        }
    }
    return REFL_OK;
}

refl_status refl_fill_entries(refl_reader *r, refl_value *to, const refl_value *base)
{
    if (base->kind != REFL_VALUE_MAP)
        return REFL_OK;
    if (to->kind == REFL_VALUE_NIL)
        REFL_TRY(refl_value_new_map(to));
    refl_dict read = *(refl_dict *)to->ref.ptr;
    *(refl_dict *)to->ref.ptr = (refl_dict){0};
    refl_status status = add_entries(r, to->ref, base->ref.ptr, &read);
    if (status == REFL_OK)
        status = add_entries(r, to->ref, &read, &read);
    refl_release_instance(to->ref.type, &read);
    return status;
}
