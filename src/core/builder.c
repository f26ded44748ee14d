/// Structs and enums from specs.
#include "core/builder.h"

#include "core/builtin.h"
#include "core/draft.h"
#include "core/lock.h"
#include "core/registry.h"
#include "core/resolve.h"
#include "core/spelling.h"

#include <limits.h>
#include <string.h>

enum {
    MEMBER_FLAGS = REFL_FLAG_READONLY | REFL_FLAG_HIDDEN | REFL_FLAG_TRANSIENT | REFL_FLAG_OWNED |
                   REFL_FLAG_REQUIRED | REFL_FLAG_OMIT_DEFAULT | REFL_FLAG_REST |
                   REFL_FLAG_AS_NUMBER | REFL_FLAG_OUT | REFL_FLAG_IN,
};

/// A type that is being built.
typedef struct build {
    refl_arena arena;
    refl_type *type;
    const char *name;
    bool registers;
    bool is_referred_to; // shared types point to it, so its memory stays even after a failure
} build;

static bool is_identifier(const char *text)
{
    const size_t length = strlen(text);
    return length > 0 && refl_word_length(text, text + length) == length &&
           (text[0] < '0' || text[0] > '9');
}

static refl_status check_new_name(const char *name)
{
    if (!is_identifier(name))
        return refl_fail(REFL_ERROR_DECLARATION, "a registered type's name must be an identifier");
    REFL_TRY(refl_registry_update());
    const refl_entry *entry = refl_registry_entry(name, strlen(name));
    if ((entry && entry->groups) || refl_builtin_tag(name, strlen(name)))
        return refl_fail(REFL_ERROR_DECLARATION, "a type of that name exists already");
    return REFL_OK;
}

/// Takes the lock, which end_build gives back.
static refl_status start_build(build *b, const char *name, bool anonymous, refl_kind kind)
{
    *b = (build){.name = name ? name : "anonymous", .registers = name && !anonymous};
    refl_link_composites();
    refl_lock();
    if (b->registers)
        REFL_TRY(check_new_name(b->name));
    b->type = refl_draft_type(&b->arena, b->name, strlen(b->name), kind, 0, 1);
    return b->type ? REFL_OK : REFL_ERROR_MEMORY;
}

static const refl_type *end_build(build *b, refl_status status)
{
    if (status == REFL_OK && b->registers)
        status = refl_registry_adopt(b->type);
    if (status != REFL_OK)
        refl_error_of(b->name);
    refl_arena_close(&b->arena, status == REFL_OK || b->is_referred_to);
    refl_unlock();
    return status == REFL_OK ? b->type : NULL;
}

/// Gives a pointer the shape of a declared one, so that its target is looked up when it is used.
static refl_status name_target(refl_arena *arena, refl_shape *shape, const char *target)
{
    const size_t length = strlen(target);
    if (!is_identifier(target))
        return refl_fail(REFL_ERROR_DECLARATION, "points_to must be the name of a type");
    char *spelling = refl_arena_array(arena, length + 2, 1);
    if (!spelling)
        return REFL_ERROR_MEMORY;
    memcpy(spelling, target, length + 1);
    spelling[length] = '*';
    shape->spelling = spelling;
    shape->word = REFL_SHAPE_DETAILED | (uint32_t)REFL_CLASS_POINTER << REFL_SHAPE_CLASS_SHIFT;
    return REFL_OK;
}

static refl_status make_bit_field(refl_property *property, const refl_member_spec *spec)
{
    const unsigned tag = property->detail.member->shape.tag;
    if (!tag || refl_tag_is_real(tag) || spec->align > 0 || (spec->hooks && spec->hooks->get))
        return refl_fail(REFL_ERROR_DECLARATION,
                         "a bit-field is an integer, enum or bool with no alignment or getter");
    if (spec->bits > (tag == REFL_TAG_BOOL ? 1 : property->size * 8))
        return refl_fail(REFL_ERROR_DECLARATION, "%s does not have %u bits",
                         property->detail.member->shape.spelling, spec->bits);
    property->flags |= REFL_FLAG_BITS;
    property->detail.member->bit_width = (uint8_t)spec->bits;
    return REFL_OK;
}

static refl_status draft_member(build *b, refl_property *property, const refl_member_spec *spec)
{
    REFL_TRY(refl_draft_property(&b->arena, property, b->type, spec->name, strlen(spec->name)));
    refl_member *member = property->detail.member;
    if (!spec->type == !spec->points_to)
        return refl_fail(REFL_ERROR_DECLARATION,
                         spec->type ? "it has both a type and points_to" : "its type is NULL");
    if (spec->type) {
        REFL_TRY(refl_check_holdable(spec->type));
        member->given = spec->type;
        member->shape = (refl_shape){.spelling = spec->type->name, .tag = spec->type->detail.tag};
    } else {
        REFL_TRY(name_target(&b->arena, &member->shape, spec->points_to));
    }
    property->size = spec->type ? spec->type->size : sizeof(void *);
    return spec->bits > 0 ? make_bit_field(property, spec) : REFL_OK;
}

/// Adds a note that locates the count or flag called `name`.
static void note_neighbour(refl_notes *notes, refl_note_kind kind, const char *name,
                           const refl_struct_spec *spec, const refl_property *own)
{
    if (!name || notes->status != REFL_OK)
        return;
    for (size_t i = 0; i < spec->member_count; i++) {
        const refl_member_spec *other = &spec->members[i];
        if (strcmp(other->name, name) == 0 && !other->bits &&
            !(other->hooks && other->hooks->get)) {
            refl_notes_add(notes, (refl_note){.kind = kind,
                                              .text = name,
                                              .number = (uint32_t)own[i].offset,
                                              .extra = own[i].detail.member->shape.tag});
            return;
        }
    }
    notes->status = refl_fail(REFL_ERROR_DECLARATION,
                              "%s must be a member of the same struct that has an address", name);
}

static void note_when(refl_notes *notes, const char *tag, const int64_t *values, size_t count)
{
    for (size_t i = 0; tag && values && i < count; i++)
        refl_notes_add(notes, (refl_note){.kind = REFL_NOTE_WHEN,
                                          .text = tag,
                                          .data = &values[i],
                                          .extra = sizeof *values});
}

/// A member whose type is an owned pointer is owned, just as if it had the flag.
static uint32_t flags_of(const refl_member_spec *member)
{
    const refl_type *type = member->type;
    const bool is_pointer =
        type && (type->kind == REFL_KIND_POINTER || type->kind == REFL_KIND_STRING);
    return member->flags | (is_pointer ? type->flags & REFL_FLAG_OWNED : 0);
}

static refl_status annotate_member(build *b, const refl_struct_spec *spec, refl_property *own,
                                   size_t index)
{
    const refl_member_spec *member = &spec->members[index];
    if (!member->tag && (member->when != 0 || member->also_when_count > 0))
        return refl_fail(REFL_ERROR_DECLARATION, "it has a `when` but no tag");
    if (!member->type && member->initial.kind != REFL_VALUE_NIL)
        return refl_fail(REFL_ERROR_DECLARATION, "a member with points_to has no default");
    refl_notes notes = {.arena = &b->arena};
    refl_notes_add_common(&notes, member->doc, &member->labels, flags_of(member), MEMBER_FLAGS);
    refl_notes_add_hooks(&notes, member->hooks, true);
    refl_notes_add_default(&notes, member->type, &member->initial);
    refl_notes_add_range(&notes, &member->minimum, &member->maximum);
    note_neighbour(&notes, REFL_NOTE_COUNT, member->count, spec, own);
    note_neighbour(&notes, REFL_NOTE_PRESENT, member->present, spec, own);
    note_when(&notes, member->tag, &member->when, 1);
    note_when(&notes, member->tag, member->also_when, member->also_when_count);
    if (member->container)
        refl_notes_add(&notes, (refl_note){.kind = REFL_NOTE_CONTAINER,
                                           .data = (const void *)&member->container,
                                           .extra = sizeof(void *)});
    own[index].notes = notes.first;
    return notes.status;
}

static refl_status annotate_struct(build *b, const refl_struct_spec *spec)
{
    if ((spec->version > 0) != (spec->hooks && spec->hooks->migrate))
        return refl_fail(REFL_ERROR_DECLARATION, "a version and a migrate hook go together");
    refl_notes notes = {.arena = &b->arena};
    refl_notes_add_common(&notes, spec->doc, &spec->labels, spec->flags,
                          REFL_FLAG_ABSTRACT | REFL_FLAG_HIDDEN);
    refl_notes_add_each(&notes, REFL_NOTE_RETIRED, spec->retired);
    if (spec->version > 0)
        refl_notes_add(&notes, (refl_note){.kind = REFL_NOTE_VERSION, .number = spec->version});
    refl_notes_add_hooks(&notes, spec->hooks, false);
    b->type->notes = notes.first;
    return notes.status;
}

/// Names the last member that overlaps another, and the nearest one before it that does.
static refl_status refuse_overlaps(const refl_type *type)
{
    const refl_property *last = NULL;
    for (size_t i = type->property_count; i-- > type->inherited_count;) {
        const refl_property *other = &type->properties[i];
        if (!(other->flags & REFL_FLAG_OVERLAPS))
            continue;
        if (!last) {
            last = other;
        } else if ((last->flags & REFL_FLAG_BITS) || (other->flags & REFL_FLAG_BITS) ||
                   (other->offset < last->offset + last->size &&
                    last->offset < other->offset + other->size)) {
            refl_fail(REFL_ERROR_DECLARATION, "it overlaps %s, and no tag keeps them apart",
                      other->name);
            return refl_error_in_name(last->name);
        }
    }
    return REFL_OK;
}

/// Comes last, so that no shared type points to a struct that turns out to be wrong.
static refl_status tie_self(build *b)
{
    const refl_type *type = b->type;
    for (size_t i = type->inherited_count; i < type->property_count; i++) {
        refl_member *member = type->properties[i].detail.member;
        const refl_type *given = member->given;
        if (!given || (member->given = refl_substitute_self(given, b->type)) == given)
            continue;
        b->is_referred_to = true;
        if (!member->given || !refl_resolve_member(&type->properties[i], REFL_RESOLVE_BY_VALUE))
            return refl_failure();
    }
    return REFL_OK;
}

static refl_status build_struct(build *b, const refl_struct_spec *spec)
{
    const size_t count = spec->member_count;
    if (count > 0 && !spec->members)
        return refl_fail_null("the list of members");
    if (spec->base && spec->base->kind != REFL_KIND_STRUCT)
        return refl_fail(REFL_ERROR_DECLARATION, "its base %s is no struct", spec->base->name);
    if (spec->base)
        REFL_TRY(refl_check_holdable(spec->base));
    refl_property *own = refl_arena_array(&b->arena, count, sizeof *own);
    if (!own)
        return REFL_ERROR_MEMORY;
    for (size_t i = 0; i < count; i++) {
        if (!spec->members[i].name)
            return refl_fail(REFL_ERROR_DECLARATION, "member %zu has no name", i);
        if (draft_member(b, &own[i], &spec->members[i]) != REFL_OK)
            return refl_error_in_name(spec->members[i].name);
    }
    REFL_TRY(refl_lay_out(b->type, own, spec));
    for (size_t i = 0; i < count; i++)
        if (annotate_member(b, spec, own, i) != REFL_OK)
            return refl_error_in_name(own[i].name);
    REFL_TRY(annotate_struct(b, spec));
    REFL_TRY(refl_finish_type(&b->arena, b->type, spec->base));
    REFL_TRY(refl_finish_struct(&b->arena, b->type, own, count));
    REFL_TRY(refuse_overlaps(b->type));
    return tie_self(b);
}

const refl_type *refl_build_struct(const refl_struct_spec *spec)
{
    if (!spec) {
        refl_record_null("the spec");
        return NULL;
    }
    build b;
    const refl_status status = start_build(&b, spec->name, spec->anonymous, REFL_KIND_STRUCT);
    return end_build(&b, status == REFL_OK ? build_struct(&b, spec) : status);
}

static refl_status draft_constant(build *b, refl_constant *constant, const refl_constant_spec *spec)
{
    if (!spec->name || !is_identifier(spec->name))
        return refl_fail(REFL_ERROR_DECLARATION, "a constant's name must be an identifier");
    refl_notes notes = {.arena = &b->arena};
    refl_notes_add_common(&notes, spec->doc, &spec->labels, spec->flags, REFL_FLAG_HIDDEN);
    *constant = (refl_constant){.name = refl_arena_copy(&b->arena, spec->name, strlen(spec->name)),
                                .value = spec->value,
                                .notes = notes.first};
    return constant->name ? notes.status : REFL_ERROR_MEMORY;
}

static refl_status number_if_all_zero(refl_constant *constants, size_t count, bool is_flags)
{
    for (size_t i = 0; i < count; i++)
        if (constants[i].value != 0)
            return REFL_OK;
    if (is_flags && count > 64)
        return refl_fail(REFL_ERROR_LIMIT, "%zu flags do not fit 64 bits", count);
    for (size_t i = 0; i < count && count > 1; i++)
        constants[i].value = (int64_t)(is_flags ? UINT64_C(1) << i : i);
    return REFL_OK;
}

/// What GCC and Clang choose: unsigned unless a constant is negative, and wider if one needs that.
static const refl_type *storage_for(const refl_constant *constants, size_t count, bool is_flags)
{
    int64_t least = 0;
    int64_t most = 0;
    for (size_t i = 0; i < count; i++) {
        least = constants[i].value < least ? constants[i].value : least;
        most = constants[i].value > most ? constants[i].value : most;
    }
    if (least < 0 && !is_flags)
        return refl_builtin(least >= INT_MIN && most <= INT_MAX ? REFL_TAG_INT : REFL_TAG_LLONG);
    return refl_builtin(least == 0 && most <= UINT_MAX ? REFL_TAG_UINT : REFL_TAG_ULLONG);
}

static refl_status store_in(refl_type *type, const refl_type *storage,
                            const refl_constant *constants, size_t count)
{
    if (storage->kind != REFL_KIND_INT && storage->kind != REFL_KIND_UINT)
        return refl_fail(REFL_ERROR_DECLARATION, "its storage %s is no integer", storage->name);
    type->size = storage->size;
    type->align = storage->align;
    type->detail.tag = storage->detail.tag;
    for (size_t i = 0; i < count; i++) {
        refl_scalar scalar;
        if (!refl_number_try_store(type->detail.tag, &scalar,
                                   refl_number_of_constant(type, constants[i].value)))
            return refl_fail(REFL_ERROR_DECLARATION, "%s does not fit %s", constants[i].name,
                             storage->name);
    }
    return REFL_OK;
}

static refl_status build_enum(build *b, const refl_enum_spec *spec)
{
    const size_t count = spec->constant_count;
    if (count > 0 && !spec->constants)
        return refl_fail_null("the list of constants");
    refl_constant *constants = refl_arena_array(&b->arena, count, sizeof *constants);
    if (!constants)
        return REFL_ERROR_MEMORY;
    for (size_t i = 0; i < count; i++)
        if (draft_constant(b, &constants[i], &spec->constants[i]) != REFL_OK)
            return refl_error_in_index(i);
    REFL_TRY(number_if_all_zero(constants, count, spec->is_flags));
    const refl_type *storage =
        spec->storage ? spec->storage : storage_for(constants, count, spec->is_flags);
    REFL_TRY(store_in(b->type, storage, constants, count));
    refl_notes notes = {.arena = &b->arena};
    refl_notes_add_common(&notes, spec->doc, &spec->labels, spec->flags,
                          REFL_FLAG_AS_NUMBER | REFL_FLAG_HIDDEN);
    refl_notes_add_hooks(&notes, spec->hooks, false);
    REFL_TRY(notes.status);
    b->type->notes = notes.first;
    REFL_TRY(refl_finish_type(&b->arena, b->type, NULL));
    return refl_finish_enum(&b->arena, b->type, constants, count);
}

const refl_type *refl_build_enum(const refl_enum_spec *spec)
{
    if (!spec) {
        refl_record_null("the spec");
        return NULL;
    }
    build b;
    const refl_kind kind = spec->is_flags ? REFL_KIND_FLAGS : REFL_KIND_ENUM;
    const refl_status status = start_build(&b, spec->name, spec->anonymous, kind);
    return end_build(&b, status == REFL_OK ? build_enum(&b, spec) : status);
}
