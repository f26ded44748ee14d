#include "module/migration.h"

#include "core/bits.h"
#include "value/assign.h"
#include "value/init.h"
#include "value/release.h"
#include "value/storage.h"

#include <refl/module.h>
#include <string.h>

refl_status refl_transfer_add(refl_pile *transfers, refl_transfer transfer)
{
    refl_transfer *last =
        transfers->count ? (refl_transfer *)transfers->items + transfers->count - 1 : NULL;
    if (last && last->how == transfer.how &&
        last->from + last->count * last->how->from->size == transfer.from &&
        last->to + last->count * last->how->to->size == transfer.to) {
        last->count += transfer.count;
        return REFL_OK;
    }
    refl_transfer *added = refl_pile_push(transfers, sizeof transfer);
    if (added)
        *added = transfer;
    return added ? REFL_OK : REFL_ERROR_MEMORY;
}

refl_status refl_disposal_add(refl_pile *disposals, refl_disposal disposal)
{
    refl_disposal *added = refl_pile_push(disposals, sizeof disposal);
    if (added)
        *added = disposal;
    return added ? REFL_OK : REFL_ERROR_MEMORY;
}

static refl_status dispose_instance(refl_pile *disposals, const refl_type *type, void *at)
{
    return refl_disposal_add(disposals, (refl_disposal){REFL_DISPOSE_INSTANCE, type, at});
}

static refl_status migrate_bits(const refl_field_move *field, char *to, char *from)
{
    const refl_pairing *how = field->how;
    if (!refl_is_scalar(how->from) || !refl_is_scalar(how->to))
        return refl_fail(REFL_ERROR_TYPE, "cannot convert %s to %s", how->from->name,
                         how->to->name);
    refl_scalar old;
    refl_scalar new;
    refl_number_try_store(how->from->detail.tag, &old, refl_property_number(field->from, from));
    REFL_TRY(refl_migrate_scalar(how, &new, &old));
    return refl_store_scalar(field->to, to, &new);
}

static refl_status keep_field(refl_migration *m, const refl_field_move *field, char *to, char *from)
{
    const refl_note *was_present = field->from->detail.member->present;
    const refl_note *present = field->to->detail.member->present;
    if (present)
        to[present->number] = (char)(!was_present || from[was_present->number]);
    if ((field->from->flags | field->to->flags) & REFL_FLAG_BITS)
        return migrate_bits(field, to, from);
    return refl_migrate_value(m, field->how, to + field->to->offset, from + field->from->offset);
}

static bool is_live(const refl_property *property, const char *owner)
{
    return property && (!property->detail.member->tag || refl_tag_selects(property, owner));
}

static refl_status migrate_field(refl_migration *m, const refl_pairing *owners,
                                 const refl_field_move *field, char *to, char *from)
{
    const bool had = is_live(field->from, from);
    if (!is_live(field->to, to)) {
        if (had && field->to)
            return refl_fail(REFL_ERROR_STATE,
                             "its tag no longer makes it the union's live member");
        return had ? dispose_instance(&m->dropped, refl_property_type(field->from),
                                      from + field->from->offset)
                   : REFL_OK;
    }
    if (owners->overlaid && !(field->to->flags & REFL_FLAG_BITS))
        memset(to + field->to->offset, 0, field->to->size);
    if (had)
        return keep_field(m, field, to, from);
    if (field->how ? field->how->to_plan->owns : field->owns)
        REFL_TRY(
            dispose_instance(&m->created, refl_property_type(field->to), to + field->to->offset));
    return refl_init_property(field->to, to);
}

static refl_status migrate_struct(refl_migration *m, refl_pairing *how, char *to, char *from)
{
    for (const refl_stretch *it = how->stretches; it < how->stretches + how->stretch_count; it++)
        refl_copy_bytes(to + it->to, from + it->from, it->size);
    for (const refl_field_move *field = how->fields; field < how->fields + how->work_count; field++)
        if (migrate_field(m, how, field, to, from) != REFL_OK)
            return refl_error_in_name((field->to ? field->to : field->from)->name);
    if (how->from == how->to || !refl_hook_of(how->to, REFL_HOOK_RELOAD))
        return REFL_OK;
    return refl_transfer_add(&m->hooked, (refl_transfer){how, from, to, 1});
}

static refl_status migrate_type(const refl_type *type, void *to, const void *from)
{
    const refl_type *old = refl_load_pointer(from);
    const refl_value heir = refl_value_type(old ? refl_heir_of(old) : NULL);
    if (old && !heir.type)
        return refl_fail(REFL_ERROR_NOT_FOUND, "it holds the type %s, which no longer exists",
                         old->name);
    return refl_assign(&(refl_place){.type = type, .ptr = to}, &heir);
}

/// A change of kind, such as from `char[8]` to a string, follows the rules of refl_set.
static refl_status convert(refl_migration *m, const refl_pairing *how, char *to, char *from)
{
    const refl_value old = refl_value_instance((refl_ref){how->from, from});
    if (how->to->kind == REFL_KIND_POINTER && !(how->to->flags & REFL_FLAG_OWNED) &&
        refl_value_view(old.ref).kind)
        return refl_fail(REFL_ERROR_OWNERSHIP, "a reference cannot take over what %s held",
                         how->from->name);
    if (how->from->kind == REFL_KIND_STRING && how->to->kind == REFL_KIND_CHARS &&
        !refl_load_pointer(from))
        return REFL_OK;
    REFL_TRY(dispose_instance(&m->dropped, how->from, from));
    REFL_TRY(dispose_instance(&m->created, how->to, to));
    return refl_assign(&(refl_place){.type = how->to, .ptr = to}, &old);
}

refl_status refl_migrate_value(refl_migration *m, refl_pairing *how, char *to, char *from)
{
    const refl_kind kind = how->from->kind;
    if (how->as_is && !refl_is_counted(how->to)) {
        memcpy(to, from, how->to->size);
        return REFL_OK;
    }
    if (refl_is_scalar(how->from) && refl_is_scalar(how->to))
        return refl_migrate_scalar(how, to, from);
    if (kind == REFL_KIND_STRUCT && how->to->kind == kind)
        return migrate_struct(m, how, to, from);
    if (kind == REFL_KIND_TYPE && how->to->kind == kind)
        return migrate_type(how->to, to, from);
    return refl_holders_match(how->from, how->to) ? refl_migrate_holder(m, how, to, from)
                                                  : convert(m, how, to, from);
}

static refl_status run_transfer(refl_migration *m, refl_transfer run)
{
    for (size_t i = 0; i < run.count; i++)
        if (refl_migrate_value(m, run.how, run.to + i * run.how->to->size,
                               run.from + i * run.how->from->size) != REFL_OK)
            return refl_error_of(run.how->to->name);
    return REFL_OK;
}

refl_status refl_migration_add(refl_migration *m, refl_transfer instance, bool stays)
{
    if (!stays)
        REFL_TRY(refl_transfer_add(&m->moved, instance));
    REFL_TRY(run_transfer(m, instance));
    while (m->waiting.count > 0)
        REFL_TRY(run_transfer(m, ((refl_transfer *)m->waiting.items)[--m->waiting.count]));
    return REFL_OK;
}

static refl_status run_hooks(const refl_pairing *how, char *to, void *from)
{
    refl_ref old = {how->from, from};
    for (size_t depth = 0; depth <= how->to->detail.depth; depth++) {
        const refl_hook *hook =
            refl_note_hook(how->to->detail.ancestors[depth]->notes, REFL_HOOK_RELOAD);
        if (hook && refl_hook_call(hook, to, &old) != REFL_OK)
            return refl_error_of(how->to->name);
    }
    return REFL_OK;
}

refl_status refl_migration_finish(refl_migration *m)
{
    for (size_t i = 0; i < m->strays.count; i++) {
        const refl_ref target = ((refl_ref *)m->strays.items)[i];
        if (!refl_migrated_target(m, target).type)
            return refl_fail(REFL_ERROR_STATE,
                             "a reference leads to a %s that is not being migrated, "
                             "and so would keep its old layout",
                             target.type->name);
    }
    for (size_t i = 0; i < m->hooked.count; i++) {
        const refl_transfer run = ((refl_transfer *)m->hooked.items)[i];
        for (size_t j = 0; j < run.count; j++)
            REFL_TRY(run_hooks(run.how, run.to + j * run.how->to->size,
                               run.from + j * run.how->from->size));
    }
    return REFL_OK;
}

void refl_migration_end(refl_migration *m, bool succeeded)
{
    // Holders were listed before what they hold, so going backwards frees the insides first.
    const refl_pile *disposals = succeeded ? &m->dropped : &m->created;
    for (size_t i = disposals->count; i-- > 0;) {
        const refl_disposal *it = (refl_disposal *)disposals->items + i;
        if (it->what == REFL_DISPOSE_INSTANCE)
            refl_release_instance(it->type, it->at);
        else if (it->what == REFL_DISPOSE_STORAGE)
            refl_storage_release(it->type, it->at);
        else
            refl_free(it->at);
    }
    refl_pile *const piles[] = {&m->waiting, &m->hooked,  &m->moved,
                                &m->strays,  &m->created, &m->dropped};
    for (size_t i = 0; i < sizeof piles / sizeof *piles; i++)
        refl_pile_free(piles[i]);
    refl_pairings_free(&m->pairings);
}

static refl_status check_migratable(refl_ref to, refl_ref from)
{
    REFL_TRY(refl_check_ref(to));
    REFL_TRY(refl_check_ref(from));
    REFL_TRY(refl_check_creatable(to.type));
    REFL_TRY(refl_check_creatable(from.type));
    const uintptr_t start = (uintptr_t)to.ptr;
    if (start < (uintptr_t)from.ptr + from.type->size &&
        (uintptr_t)from.ptr < start + to.type->size)
        return refl_fail(REFL_ERROR_ARGUMENT, "the old instance and the new one overlap");
    return REFL_OK;
}

refl_status refl_migrate(refl_ref to, refl_ref from)
{
    REFL_TRY(check_migratable(to, from));
    memset(to.ptr, 0, to.type->size);
    refl_migration m = {0};
    refl_pairing *how = refl_pair(&m.pairings, from.type, to.type);
    refl_status status =
        how ? refl_migration_add(&m, (refl_transfer){how, from.ptr, to.ptr, 1}, false)
            : refl_error_of(to.type->name);
    if (status == REFL_OK && (status = refl_migration_finish(&m)) == REFL_OK) {
        const refl_tracer tracer = {.reference = refl_migration_follow, .context = &m};
        refl_trace(to.type, to.ptr, 1, &tracer);
    }
    refl_migration_end(&m, status == REFL_OK);
    const refl_ref spent = status == REFL_OK ? from : to;
    memset(spent.ptr, 0, spent.type->size);
    return status;
}
