/// Taking out what a read is about to replace.
#include "core/bits.h"
#include "serial/patch/journal.h"
#include "serial/reader.h"
#include "value/storage.h"
#include "value/transaction.h"

/* ---- What the user's code keeps, which only the user's code can put back ---- */

typedef struct call_deed {
    refl_deed deed;
    const bool *needed;
    void *instance;
    const refl_type *type;
    const refl_property *property;
    refl_value old;
} call_deed;

static void forget_old(refl_deed *deed)
{
    refl_value_fini(&((call_deed *)deed)->old);
}

static void set_old(refl_deed *deed)
{
    const call_deed *d = (call_deed *)deed;
    if (*d->needed)
        refl_accessor_write(d->property, d->instance, &d->old);
    forget_old(deed);
}

static void load_again(refl_deed *deed)
{
    const call_deed *d = (call_deed *)deed;
    if (*d->needed)
        refl_call_load_hooks(d->type, d->instance);
}

refl_status refl_journal_will_load(refl_journal *j, const refl_part *part, const bool *needed)
{
    if (!refl_hook_of(part->form->type, REFL_HOOK_LOAD) || refl_spare_loads_all(j->open))
        return REFL_OK;
    call_deed *d = refl_journal_add(j, sizeof *d, load_again, NULL);
    if (d)
        *d = (call_deed){d->deed, needed, part->at, part->form->type, NULL, {0}};
    return d ? REFL_OK : REFL_ERROR_MEMORY;
}

static refl_status remember_accessor(refl_journal *j, const refl_part *part, const bool *needed)
{
    if (!part->proxied->property->detail.member->setter)
        return REFL_OK;
    call_deed *d = refl_journal_add(j, sizeof *d, NULL, forget_old);
    if (!d)
        return REFL_ERROR_MEMORY;
    *d = (call_deed){d->deed, needed, part->at, NULL, part->proxied->property, {0}};
    REFL_TRY(refl_accessor_read(d->property, d->instance, &d->old));
    d->deed.undo = set_old;
    return REFL_OK;
}

typedef refl_status part_action(refl_journal *j, const refl_part *part, const bool *needed);

/// Acts on the members or elements that a part always has in its own bytes.
static refl_status each_inside(refl_journal *j, const refl_part *part, const bool *needed,
                               part_action *act)
{
    const refl_form *form = part->form;
    for (size_t i = 0; form->kind == REFL_FORM_STRUCT && i < form->fields->count; i++) {
        const refl_part member = refl_part_field(part, &form->fields->items[i]);
        if (!form->fields->items[i].property->detail.member->tag)
            REFL_TRY(act(j, &member, needed));
    }
    if (form->kind == REFL_FORM_ARRAY && !refl_element_form(form))
        return refl_failure();
    for (size_t i = 0; form->kind == REFL_FORM_ARRAY && i < form->type->length; i++) {
        const refl_part element = refl_part_element(part, i);
        REFL_TRY(act(j, &element, needed));
    }
    return REFL_OK;
}

static bool is_all_staged(const refl_form *form)
{
    return form->movable && form->plan->whole && !form->prepares;
}

static refl_status renew_instance(refl_journal *j, const refl_part *part);

/// Covers the setters, load hooks and decoders in a part's own bytes, which outlast a failure.
static refl_status remember_calls(refl_journal *j, const refl_part *part, const bool *needed)
{
    if (part->proxied)
        return remember_accessor(j, part, needed);
    if (is_all_staged(part->form))
        return REFL_OK;
    if (part->form->kind == REFL_FORM_CODEC)
        return renew_instance(j, part);
    REFL_TRY(refl_journal_will_load(j, part, needed));
    return each_inside(j, part, needed, remember_calls);
}

typedef struct recoded {
    refl_deed deed;
    const bool *needed;
    const refl_type *type;
    char *at, *copy;
} recoded;

static void release_recoded(refl_deed *deed)
{
    const recoded *d = (recoded *)deed;
    refl_release_instance(d->type, d->copy);
}

static void use_recoded(refl_deed *deed)
{
    const recoded *d = (recoded *)deed;
    if (*d->needed)
        refl_exchange_unstaged(d->type, d->copy, d->at, REFL_EXTENT_SAVED);
    release_recoded(deed);
}

refl_status refl_journal_remember_unstaged(refl_journal *j, const refl_part *part,
                                           const bool *needed)
{
    const refl_type *type = part->form->type;
    if (part->proxied)
        return remember_accessor(j, part, needed);
    if (is_all_staged(part->form) || type->kind == REFL_KIND_OPAQUE)
        return REFL_OK;
    if (!refl_needs_recoding(part->form))
        return each_inside(j, part, needed, refl_journal_remember_unstaged);
    char *copy = refl_journal_room(j, type, 2);
    recoded *d = copy ? refl_journal_add(j, sizeof *d, use_recoded, release_recoded) : NULL;
    if (!d)
        return REFL_ERROR_MEMORY;
    *d = (recoded){d->deed, needed, type, part->at, copy};
    return refl_recode(part->form, copy, part->at);
}

/* ---- One member or element ---- */

typedef struct cleared {
    refl_deed deed;
    const refl_type *type;
    char *at, *old;
    refl_extent extent; // a union's member lives and dies whole
    refl_scratch room;
} cleared;

static void move_bytes(const cleared *d, void *to, const void *from)
{
    if (d->extent == REFL_EXTENT_INSTANCE && from)
        memcpy(to, from, d->type->size);
    else if (d->extent == REFL_EXTENT_INSTANCE)
        memset(to, 0, d->type->size);
    if (d->extent != REFL_EXTENT_INSTANCE || refl_is_counted(d->type))
        refl_move_members(d->type, to, from, REFL_EXTENT_SAVED);
}

static void put_back(refl_deed *deed)
{
    cleared *d = (cleared *)deed;
    move_bytes(d, d->at, d->old);
    refl_scratch_close(&d->room);
}

static void release_old(refl_deed *deed)
{
    cleared *d = (cleared *)deed;
    refl_release_all(d->type, d->old, 1, d->extent);
    refl_scratch_close(&d->room);
}

static void release_new(refl_deed *deed)
{
    const cleared *d = (cleared *)deed;
    refl_release_all(d->type, d->at, 1, d->extent);
    put_back(deed);
}

/// Copies the part aside and leaves it as it is. NULL with an error.
static cleared *set_aside(refl_journal *j, const refl_part *part, refl_extent extent)
{
    cleared *d = refl_journal_add(j, sizeof *d, NULL, NULL);
    if (!d || !(d->old = refl_scratch_open(&d->room, part->form->type)))
        return NULL;
    d->type = part->form->type;
    d->at = part->at;
    d->extent = extent;
    move_bytes(d, d->old, d->at);
    d->deed.undo = put_back;
    d->deed.finish = release_old;
    return refl_journal_doom(j, d->type, d->old) == REFL_OK ? d : NULL;
}

/// A decoder makes the whole instance anew, plain members and all.
static refl_status renew_instance(refl_journal *j, const refl_part *part)
{
    cleared *d = set_aside(j, part, REFL_EXTENT_INSTANCE);
    if (!d)
        return refl_failure();
    move_bytes(d, d->at, NULL);
    d->deed.undo = release_new;
    return refl_prepare(part->form, part->at);
}

refl_status refl_journal_clear(refl_journal *j, const refl_part *part, bool is_new)
{
    static const bool never = false;
    if (part->form->type->flags & REFL_FLAG_FLEXIBLE)
        return refl_fail(REFL_ERROR_OWNERSHIP, "refl cannot make room for a flexible array member");
    REFL_TRY(remember_calls(j, part, is_new ? &never : &j->ran_user_code));
    cleared *d = set_aside(j, part, REFL_EXTENT_SAVED);
    if (!d)
        return refl_failure();
    move_bytes(d, d->at, NULL);
    d->deed.undo = release_new;
    return REFL_OK;
}

/* ---- Some of a struct's fields, which may share tags and counts ---- */

typedef struct small_deed {
    refl_deed deed;
    char *owner;
    const refl_property *property;
    refl_number bits;
    bool present;
} small_deed;

static void put_small_back(refl_deed *deed)
{
    const small_deed *d = (small_deed *)deed;
    const refl_note *present = d->property->detail.member->present;
    if (present)
        d->owner[present->number] = (char)d->present;
    if ((d->property->flags & REFL_FLAG_BITS) && refl_property_is_live(d->property, d->owner))
        refl_bits_store(d->property, d->owner, d->bits);
}

/// A field's bits and its flag.
static refl_status remember_small(refl_journal *j, char *owner, const refl_property *property)
{
    const refl_note *present = property->detail.member->present;
    const bool is_bits = (property->flags & REFL_FLAG_BITS) != 0;
    if (!present && !is_bits)
        return REFL_OK;
    small_deed *d = refl_journal_add(j, sizeof *d, put_small_back, NULL);
    if (d)
        *d = (small_deed){d->deed, owner, property,
                          is_bits ? refl_property_number(property, owner) : (refl_number){0},
                          present && owner[present->number]};
    return d ? REFL_OK : REFL_ERROR_MEMORY;
}

typedef struct bytes_deed {
    refl_deed deed;
    void *at;
    size_t size;
    char old[];
} bytes_deed;

static void put_bytes_back(refl_deed *deed)
{
    const bytes_deed *d = (bytes_deed *)deed;
    memcpy(d->at, d->old, d->size);
}

/// A union's member that is not live may share its bytes with a plain one that is.
static refl_status remember_bytes(refl_journal *j, void *at, size_t size)
{
    bytes_deed *d = refl_journal_add(j, sizeof *d + size, put_bytes_back, NULL);
    if (!d)
        return REFL_ERROR_MEMORY;
    d->at = at;
    d->size = size;
    memcpy(d->old, at, size);
    return REFL_OK;
}

static refl_extent extent_of(const refl_field *field)
{
    return field->property->detail.member->tag ? REFL_EXTENT_INSTANCE : REFL_EXTENT_SAVED;
}

static refl_status set_field_aside(refl_journal *j, const refl_part *owner, const refl_field *field)
{
    const refl_part part = refl_part_field(owner, field);
    if (part.proxied)
        return REFL_OK;
    if (!refl_property_is_live(field->property, owner->at))
        return remember_bytes(j, part.at, field->form.type->size);
    if (extent_of(field) == REFL_EXTENT_INSTANCE)
        REFL_TRY(refl_journal_move(j, part.at, field->form.type->size, NULL));
    return set_aside(j, &part, extent_of(field)) ? REFL_OK : refl_failure();
}

typedef struct fields_deed {
    refl_deed deed;
    char *owner;
    const refl_field *const *fields;
} fields_deed;

static void release_fields(refl_deed *deed)
{
    const fields_deed *d = (fields_deed *)deed;
    for (const refl_field *const *at = d->fields; *at; at++)
        if (!((*at)->property->flags & (REFL_FLAG_BITS | REFL_FLAG_ACCESSOR)) &&
            refl_property_is_live((*at)->property, d->owner))
            refl_release_all((*at)->form.type, d->owner + (*at)->offset, 1, extent_of(*at));
}

static void zero_field(char *owner, const refl_field *field)
{
    const refl_property *property = field->property;
    const refl_note *present = property->detail.member->present;
    if (present)
        owner[present->number] = false;
    if (property->flags & REFL_FLAG_BITS)
        refl_bits_store(property, owner, refl_number_of_int(0));
    else if (!(property->flags & REFL_FLAG_ACCESSOR))
        move_bytes(&(cleared){.type = field->form.type, .extent = extent_of(field)},
                   owner + field->offset, NULL);
}

refl_status refl_journal_clear_fields(refl_journal *j, const refl_part *owner,
                                      const refl_field *const *fields)
{
    for (const refl_field *const *at = fields; *at; at++) {
        const refl_part part = refl_part_field(owner, *at);
        if ((*at)->property->flags & REFL_FLAG_FLEXIBLE)
            return refl_journal_clear(j, owner, false);
        if (refl_property_is_live((*at)->property, owner->at) &&
            !refl_is_counted((*at)->form.type) &&
            (part.proxied || extent_of(*at) == REFL_EXTENT_SAVED))
            REFL_TRY(remember_calls(j, &part, &j->ran_user_code));
    }
    // Bits go back after the tags that say whether they are live.
    for (const refl_field *const *at = fields; *at; at++)
        if ((*at)->property->detail.member->tag)
            REFL_TRY(remember_small(j, owner->at, (*at)->property));
    for (const refl_field *const *at = fields; *at; at++) {
        if (!(*at)->property->detail.member->tag)
            REFL_TRY(remember_small(j, owner->at, (*at)->property));
        REFL_TRY(set_field_aside(j, owner, *at));
    }
    fields_deed *d = refl_journal_add(j, sizeof *d, release_fields, NULL);
    if (!d)
        return REFL_ERROR_MEMORY;
    d->owner = owner->at;
    d->fields = fields;
    for (const refl_field *const *at = fields; *at; at++)
        zero_field(owner->at, *at);
    return REFL_OK;
}
