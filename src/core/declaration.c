#include "core/declaration.h"

#include "core/bits.h"
#include "core/draft.h"
#include "core/plain.h"
#include "core/record.h"
#include "core/resolve.h"
#include "core/spelling.h"

#include <string.h>

/// A declaration that is being read.
typedef struct reader {
    const refl_node *node;
    refl_scope scope;
    refl_arena arena;
    refl_record record;
    refl_type *type;
    const refl_type *base;
    refl_note *first_note, *last_note; // read, and waiting for what they belong to
    uintptr_t calls;                   // how many of the dispatcher's calls have been met
    refl_pile items;                   // of refl_property or refl_constant
} reader;

static char *copy_text(reader *in, refl_text text)
{
    return refl_arena_copy(&in->arena, text.at, text.length);
}

static refl_hook next_call(reader *in)
{
    return (refl_hook){*(refl_dispatch *const *)in->node->data, in->calls++};
}

static const refl_note *take_notes(reader *in)
{
    const refl_note *notes = in->first_note;
    in->first_note = in->last_note = NULL;
    return notes;
}

static refl_status read_note(reader *in)
{
    const refl_record *record = &in->record;
    refl_note *note = REFL_ARENA_NEW(&in->arena, refl_note);
    if (!note || !(note->text = copy_text(in, record->fields[0])))
        return REFL_ERROR_MEMORY;
    note->kind = (refl_note_kind)record->letter;
    if (note->kind == REFL_NOTE_META && !(note->key = copy_text(in, record->fields[1])))
        return REFL_ERROR_MEMORY;
    if (record->word_count > 0) {
        note->number = record->words[0] - 1;
        note->extra = record->words[1] - 1;
    }
    if (note->kind == REFL_NOTE_HOOK)
        note->hook = next_call(in);
    if (strchr("vrwq", record->letter)) {
        const char *data = (const char *)in->node->data + note->number;
        if (!(note->data = refl_arena_copy(&in->arena, data, note->extra)))
            return REFL_ERROR_MEMORY;
    }
    if (in->last_note)
        in->last_note->next = note;
    else
        in->first_note = note;
    in->last_note = note;
    return REFL_OK;
}

static void read_type_notes(reader *in)
{
    if (in->last_note) {
        in->last_note->next = in->type->notes;
        in->type->notes = take_notes(in);
    }
}

static refl_status read_constant(reader *in)
{
    const refl_record *record = &in->record;
    const uint32_t *words = record->words;
    const char *label = copy_text(in, record->fields[0]);
    refl_constant *constant = label ? refl_pile_push(&in->items, sizeof *constant) : NULL;
    if (!constant)
        return REFL_ERROR_MEMORY;
    const uint64_t bits =
        (uint64_t)(words[0] - 1) << 44 | (uint64_t)(words[1] - 1) << 22 | (words[2] - 1);
    *constant = (refl_constant){.name = label + 1, .value = (int64_t)bits, .notes = take_notes(in)};
    return REFL_OK;
}

static refl_status read_base(reader *in, const refl_property *member)
{
    refl_resolver resolver = {.scope = in->scope, .mode = REFL_RESOLVE_BY_VALUE};
    in->base = refl_resolve_shape(&resolver, &member->detail.member->shape);
    if (!in->base)
        return refl_error_wrap();
    if (in->base->kind != REFL_KIND_STRUCT)
        return refl_fail(REFL_ERROR_DECLARATION, "its base %s is not a reflected struct",
                         in->base->name);
    return REFL_OK;
}

static uint32_t flags_of_shape(uint32_t word)
{
    return (word & REFL_SHAPE_CONST ? REFL_FLAG_READONLY : 0) |
           (word & REFL_SHAPE_ATOMIC ? REFL_FLAG_ATOMIC : 0);
}

static refl_status locate_bits(reader *in, refl_property *property)
{
    property->flags |= REFL_FLAG_BITS;
    property->detail.member->bit_width = (uint8_t)(in->record.words[0] - 1);
    if (refl_bits_locate(property, next_call(in), in->type->size) != REFL_OK)
        return refl_error_in_name(property->name);
    return REFL_OK;
}

static refl_status read_member(reader *in)
{
    const refl_record *record = &in->record;
    const refl_text label = record->fields[0];
    const char *spelling = copy_text(in, record->fields[1]);
    refl_property *property = spelling ? refl_pile_push(&in->items, sizeof *property) : NULL;
    if (!property)
        return REFL_ERROR_MEMORY;
    REFL_TRY(refl_draft_property(&in->arena, property, in->type, label.at + 1, label.length - 1));
    refl_member *member = property->detail.member;
    member->scope = in->scope;
    member->shape =
        refl_shape_read(record->words + 1, spelling, record->letter == REFL_RECORD_HELD);
    property->offset = record->words[0] - 1;
    property->size = member->shape.sizes[0];
    property->flags = flags_of_shape(member->shape.word);
    property->notes = take_notes(in);

    if (refl_note_find(property->notes, REFL_NOTE_BASE)) {
        in->items.count--;
        return read_base(in, property);
    }
    return record->letter == REFL_RECORD_BITS ? locate_bits(in, property) : REFL_OK;
}

static refl_status read_record(reader *in)
{
    const refl_record *record = &in->record;
    const bool is_enum = refl_is_enum(in->type);
    if (record->letter == REFL_RECORD_PLAIN)
        return REFL_OK;
    if (record->letter == REFL_RECORD_SELF)
        read_type_notes(in);
    else if (record->letter == REFL_RECORD_CONSTANT && is_enum)
        return read_constant(in);
    else if (refl_record_has_type(record) && !is_enum)
        return read_member(in);
    else if (record->letter == REFL_RECORD_CONSTANT || refl_record_has_type(record))
        return refl_fail(REFL_ERROR_DECLARATION, "constants go in enums and properties in structs");
    else
        return read_note(in);
    return REFL_OK;
}

/// What a described struct leaves out shows as bytes that no property covers. Padding looks the
/// same, so it counts as well.
static bool has_gaps(const reader *in)
{
    const refl_property *properties = in->items.items;
    size_t covered = in->base ? in->base->size : 0;
    for (size_t i = 0; i < in->items.count; i++)
        if (properties[i].offset == covered && !(properties[i].flags & REFL_FLAG_BITS) &&
            !refl_note_hook(properties[i].notes, REFL_HOOK_GET))
            covered += properties[i].size;
    return covered != in->type->size;
}

static refl_status finish_container(reader *in, refl_property *held)
{
    refl_traits *traits = in->type->detail.traits;
    const refl_note *ops = refl_note_find(in->type->notes, REFL_NOTE_CONTAINER);
    traits->recipe.layout = ops ? REFL_LAYOUT_OPS : REFL_LAYOUT_VECTOR;
    traits->recipe.ops = ops ? *(const struct refl_container_ops *const *)ops->data : NULL;
    traits->held_key = in->items.count > 1 ? held : NULL;
    traits->held_element = &held[in->items.count - 1];
    in->type->flags = REFL_FLAG_OWNED;
    for (size_t i = 0; i < in->items.count; i++) {
        REFL_TRY(refl_read_attributes(&held[i]));
        if (refl_note_find(held[i].notes, REFL_NOTE_DEFAULT) ||
            refl_note_find(held[i].notes, REFL_NOTE_RANGE))
            return refl_fail(REFL_ERROR_DECLARATION, "a default or range goes on the property");
    }
    return REFL_OK;
}

static refl_status finish(reader *in, char head)
{
    refl_type *type = in->type;
    if (type->kind == REFL_KIND_STRUCT) {
        type->detail.traits->plain_members =
            head == REFL_HEAD_DESCRIBED ? has_gaps(in) : refl_plain_members(in->node);
        if (type->detail.traits->plain_members)
            type->flags |= REFL_FLAG_PARTIAL;
        REFL_TRY(refl_finish_type(&in->arena, type, in->base));
        return refl_finish_struct(&in->arena, type, in->items.items, in->items.count);
    }
    const size_t size = refl_is_enum(type) ? sizeof(refl_constant) : sizeof(refl_property);
    void *items = refl_arena_copy(&in->arena, in->items.items, in->items.count * size);
    if (!items)
        return REFL_ERROR_MEMORY;
    if (!refl_is_enum(type))
        return finish_container(in, items);
    if (!refl_tag_is_integer(type->detail.tag))
        return refl_fail(REFL_ERROR_DECLARATION, "it is described as an enum but is no integer");
    REFL_TRY(refl_finish_type(&in->arena, type, NULL));
    return refl_finish_enum(&in->arena, type, items, in->items.count);
}

static refl_kind kind_of(char head)
{
    switch (head) {
    case REFL_HEAD_ENUM:
        return REFL_KIND_ENUM;
    case REFL_HEAD_FLAGS:
        return REFL_KIND_FLAGS;
    case REFL_HEAD_VECTOR:
        return REFL_KIND_SEQUENCE;
    case REFL_HEAD_MAP:
        return REFL_KIND_MAP;
    default:
        return REFL_KIND_STRUCT;
    }
}

static refl_status read_declaration(reader *in, const refl_spelling *name)
{
    const char head = in->record.letter;
    const uint32_t *words = in->record.words;
    const char *source = refl_arena_copy(&in->arena, in->node->source, strlen(in->node->source));
    if (!source || !(in->type = refl_draft_type(&in->arena, name->name, name->length, kind_of(head),
                                                words[0] - 1, words[1])))
        return REFL_ERROR_MEMORY;
    in->type->detail.tag = refl_is_enum(in->type) ? (uint8_t)(words[2] - 1) : 0;
    in->type->detail.traits->source = source;
    in->type->detail.traits->image = in->node->file->image;
    while (refl_record_next(&in->record))
        REFL_TRY(read_record(in));
    if (in->record.whole.at[in->record.whole.length] != '\0' || in->first_note)
        return refl_fail(REFL_ERROR_DECLARATION, "the text of an attribute is not UTF-8");
    return finish(in, head);
}

REFL_COLD static const refl_type *describe(const refl_node *node, refl_scope scope)
{
    reader in = {.node = node, .scope = scope, .record = refl_record_first(node)};
    const refl_spelling name =
        refl_spelling_read(in.record.fields[0].at, in.record.fields[0].length);
    const bool built = read_declaration(&in, &name) == REFL_OK;
    if (!built && in.type)
        refl_error_of(in.type->name);
    refl_pile_free(&in.items);
    refl_arena_close(&in.arena, built);
    return built ? in.type : NULL;
}

const refl_type *refl_describe_node(const refl_node *node)
{
    return describe(node, refl_scope_of(node->file));
}

REFL_COLD static const refl_type *resolve_alias(refl_group *group)
{
    refl_record record = refl_record_first(group->node);
    refl_record_next(&record);
    char *spelling = refl_string_copy(record.fields[1].at, record.fields[1].length);
    if (!spelling)
        return NULL;
    refl_resolver resolver = {.scope.group = group};
    const refl_shape shape = refl_shape_read(record.words + 1, spelling, false);
    const refl_type *type = refl_resolve_shape(&resolver, &shape);
    refl_free(spelling);
    group->type = resolver.missed ? NULL : type;
    return type;
}

const refl_type *refl_group_type(refl_group *group)
{
    if (group->type)
        return group->type;
    group->building = true;
    const refl_type *type = NULL;
    if (refl_record_first(group->node).letter == REFL_HEAD_ALIAS)
        type = resolve_alias(group);
    else
        type = group->type = describe(group->node, (refl_scope){.group = group});
    group->building = false;
    return type;
}

refl_status refl_check_group(refl_group *group)
{
    const refl_type *type = refl_group_type(group);
    if (!type)
        return refl_failure();
    const refl_property *held[] = {type->detail.traits->held_key,
                                   type->detail.traits->held_element};
    for (size_t i = 0; i < type->property_count + 2; i++) {
        const refl_property *property =
            i < type->property_count ? &type->properties[i] : held[i - type->property_count];
        if (property && !property->detail.type && !refl_resolve_member(property, REFL_RESOLVE_ALL))
            return refl_failure();
    }
    return REFL_OK;
}
