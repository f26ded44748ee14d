/// From an overlay to jobs. It goes from the root down, so each part is met at its final address.
#include "serial/patch/job.h"
#include "serial/tree.h"
#include "value/storage.h"

typedef struct preparer {
    refl_overlay *overlay;
    refl_journal *journal;
} preparer;

/* ---- What can be edited where it is ---- */

/// Whether the entry changes a struct by more than the value of a key that
/// a field is written under.
static bool is_reshaping(const refl_part *owner, const refl_entry *entry)
{
    const refl_field *field = refl_part_field_at(owner, entry->key);
    return !field || !entry->node || (field->property->flags & REFL_FLAG_TAG) ||
           field->property->detail.member->shares_count;
}

/// Reading a struct's keys initialises such a member, so the rest cannot be kept.
static bool has_unsaved_union_member(const refl_type *type)
{
    for (size_t i = 0; i < type->property_count; i++) {
        const refl_property *tag = type->properties[i].detail.member->tag;
        if (tag && (type->properties[i].flags & ~tag->flags & REFL_FLAG_TRANSIENT))
            return true;
    }
    return false;
}

static bool struct_needs_replacing(const refl_part *owner, const refl_entry *entry)
{
    const refl_known_key *known = refl_find_key(owner->form->fields, entry->key);
    return (known && (known->role == REFL_ROLE_VERSION || known->role == REFL_ROLE_TYPE)) ||
           (is_reshaping(owner, entry) && has_unsaved_union_member(owner->form->type));
}

static refl_status map_needs_replacing(const refl_part *map, const refl_entry *entry, bool *needs)
{
    refl_string key = entry->key;
    refl_scalar room;
    bool valid = false;
    REFL_TRY(refl_part_key(map, &key, &room, &valid));
    // That key may turn a value's map into the box of an instance.
    *needs = !valid || (refl_string_is(entry->key, REFL_TYPE_KEY) &&
                        map->form->type == refl_typeof(refl_dict));
    return REFL_OK;
}

static bool array_needs_replacing(const refl_patch_node *node, const refl_part *array)
{
    const refl_type *type = array->form->type;
    const size_t length = refl_storage_length(type, array->at);
    return refl_pieces_length(node->pieces) != length &&
           (type->kind == REFL_KIND_ARRAY || refl_recipe_of(type)->shares_count);
}

refl_status refl_needs_replacing(const refl_patch_node *node, const refl_part *part, bool *needs)
{
    refl_part inside = *part;
    refl_outline outline = REFL_OUTLINE_LEAF;
    if (!node->replaced)
        REFL_TRY(refl_part_open(&inside, &outline));
    *needs = outline == REFL_OUTLINE_LEAF || outline != node->outline ||
             (outline == REFL_OUTLINE_ARRAY && array_needs_replacing(node, &inside));
    for (const refl_entry *entry = node->first; entry && !*needs; entry = entry->next) {
        if (!refl_is_touched(entry))
            continue;
        if (inside.form->kind == REFL_FORM_STRUCT)
            *needs = struct_needs_replacing(&inside, entry);
        else
            REFL_TRY(map_needs_replacing(&inside, entry, needs));
    }
    return REFL_OK;
}

/* ---- Containers ---- */

static refl_status prepare_inside(const preparer *p, refl_patch_node *node, refl_job *job);

static refl_job *add_job(const preparer *p, refl_job *parent, refl_frame step, refl_part part)
{
    refl_job *job = REFL_ARENA_NEW(&p->journal->arena, refl_job);
    if (!job)
        return NULL;
    *job = (refl_job){.step = step, .part = part};
    *(parent->last ? &parent->last->next : &parent->first) = job;
    return parent->last = job;
}

static refl_frame key_step(refl_string key, bool in_map)
{
    return (refl_frame){.text = key.text, .length = key.length, .in_map = in_map};
}

/// The node may have been looked at before its part moved.
static refl_status take_document(const preparer *p, refl_patch_node *node, refl_job *job)
{
    node->part = job->part;
    REFL_TRY(refl_overlay_flatten(p->overlay, node));
    job->document = node->document;
    return REFL_OK;
}

static refl_status prepare_held(const preparer *p, refl_patch_node *node, refl_job *job)
{
    bool replaces = false;
    REFL_TRY(refl_needs_replacing(node, &job->part, &replaces));
    if (!replaces)
        return prepare_inside(p, node, job);
    job->kind = REFL_JOB_PART;
    REFL_TRY(take_document(p, node, job));
    return refl_journal_clear(p->journal, &job->part, job->is_new);
}

static refl_status prepare_array(const preparer *p, const refl_patch_node *node, refl_job *job)
{
    if (node->rearranged)
        REFL_TRY(refl_journal_rearrange(p->journal, &job->part, node));
    const refl_piece *piece = NULL;
    REFL_EACH_PIECE(piece, position, node->pieces)
    {
        if (!piece->node || !piece->node->changed)
            continue;
        refl_job *child = add_job(p, job, (refl_frame){.length = position},
                                  refl_part_element(&job->part, position));
        if (!child)
            return REFL_ERROR_MEMORY;
        child->is_new = !refl_is_native(piece->node, node);
        if (prepare_held(p, piece->node, child) != REFL_OK)
            return refl_error_in_index(position);
    }
    return REFL_OK;
}

/// `besides` are the fields of the struct whose other keys the map holds, if it is such a map.
static refl_status prepare_map(const preparer *p, const refl_patch_node *node, const refl_part *map,
                               const refl_fields *besides, refl_job *job)
{
    REFL_TRY(refl_journal_rekey(p->journal, map, node, besides));
    for (const refl_entry *entry = node->first; entry; entry = entry->next) {
        if (!refl_is_touched(entry) || (besides && refl_find_key(besides, entry->key)))
            continue;
        refl_presence presence = REFL_PRESENCE_ABSENT;
        refl_job *child = add_job(p, job, key_step(entry->key, !besides), (refl_part){0});
        if (!child)
            return REFL_ERROR_MEMORY;
        child->field = besides ? besides->rest : NULL;
        child->is_new = !entry->existed;
        if (entry->node && (refl_part_find(map, entry->key, &child->part, &presence) != REFL_OK ||
                            prepare_held(p, entry->node, child) != REFL_OK))
            return refl_error_in_frame(&child->step);
    }
    return REFL_OK;
}

/* ---- Structs ---- */

/// The fields of a struct that are read anew.
typedef struct choice {
    const refl_part *owner;
    refl_part rest;
    bool *kept;                // by the index of the property
    const refl_field **chosen; // ends in NULL
    size_t count;
    bool together; // they depend on one another, or on the rules for missing and unknown keys
} choice;

static bool *kept_flag(const choice *c, const refl_field *field)
{
    return &c->kept[field->property - c->owner->form->type->properties];
}

static bool goes_with(const refl_field *other, const refl_field *field)
{
    const refl_member *a = other->property->detail.member, *b = field->property->detail.member;
    return (a->tag && a->tag->detail.member == b) ||
           (a->shares_count && b->shares_count && a->count->number == b->count->number);
}

/// A tag takes its union's members along, and an array those that share its count.
static void choose(choice *c, const refl_field *field)
{
    const refl_fields *fields = c->owner->form->fields;
    if (!*kept_flag(c, field))
        return;
    *kept_flag(c, field) = false;
    c->chosen[c->count++] = field;
    if (!(field->property->flags & REFL_FLAG_TAG) && !field->property->detail.member->shares_count)
        return;
    for (size_t i = 0; i < fields->count; i++)
        if (goes_with(&fields->items[i], field))
            choose(c, &fields->items[i]);
}

/// The field that a key leads to, by any of its names; NULL if none is live.
static const refl_field *field_for(const refl_part *owner, refl_string key)
{
    const refl_fields *fields = owner->form->fields;
    const refl_known_key *known = refl_find_key(fields, key);
    return known ? refl_live_field(known, owner->at) : fields->rest;
}

static bool goes_to_rest(const choice *c, const refl_entry *entry)
{
    return c->rest.form && !refl_find_key(c->owner->form->fields, entry->key);
}

REFL_NOINLINE static refl_status choose_for(choice *c, const refl_entry *entry)
{
    const refl_field *written = refl_part_field_at(c->owner, entry->key);
    const refl_field *field = field_for(c->owner, entry->key);
    bool replaces = true;
    if (written && entry->node) {
        const refl_part part = refl_part_field(c->owner, written);
        REFL_TRY(refl_needs_replacing(entry->node, &part, &replaces));
    }
    c->together |= replaces && is_reshaping(c->owner, entry);
    if (replaces && field)
        choose(c, field);
    return REFL_OK;
}

static refl_status add_to_document(const preparer *p, const choice *c, const refl_entry *entry,
                                   const refl_value *document)
{
    const refl_field *written = refl_part_field_at(c->owner, entry->key);
    const refl_field *field = field_for(c->owner, entry->key);
    if (!entry->node || goes_to_rest(c, entry) || (field && *kept_flag(c, field)))
        return REFL_OK;
    refl_value *slot = refl_tree_put(document, entry->key);
    if (!slot)
        return refl_failure();
    if (written)
        entry->node->part = refl_part_field(c->owner, written);
    return refl_overlay_render(p->overlay, entry->node, slot);
}

/// An object with what the patched file holds for the chosen fields and under no field's key.
REFL_NOINLINE static refl_status gather_document(const preparer *p, const choice *c,
                                                 refl_patch_node *node, refl_job *job)
{
    const refl_fields *fields = c->owner->form->fields;
    refl_value *document = refl_overlay_document(p->overlay);
    if (!document)
        return REFL_ERROR_MEMORY;
    REFL_TRY(refl_value_new_map(document));
    if (fields->migrate)
        REFL_TRY(refl_tree_set(document, REFL_VERSION_KEY, refl_value_int(fields->version)));
    for (size_t i = 0; i < c->count; i++)
        if (c->chosen[i] != fields->rest &&
            !refl_overlay_entry(p->overlay, node, c->chosen[i]->key))
            return refl_failure();
    for (const refl_entry *entry = node->first; entry; entry = entry->next)
        REFL_TRY(add_to_document(p, c, entry, document));
    job->document = document;
    job->kept = c->kept;
    return REFL_OK;
}

static refl_status add_field_job(const preparer *p, const choice *c, const refl_entry *entry,
                                 refl_job *job)
{
    const refl_field *field = field_for(c->owner, entry->key);
    if (!field)
        return REFL_OK;
    refl_job *child =
        add_job(p, job, key_step(field->key, false), refl_part_field(c->owner, field));
    if (!child)
        return REFL_ERROR_MEMORY;
    child->field = field;
    if (*kept_flag(c, field))
        return prepare_inside(p, entry->node, child);
    if (c->together)
        return REFL_OK;
    child->kind = REFL_JOB_FIELD;
    return take_document(p, entry->node, child);
}

REFL_NOINLINE static refl_status start_choice(const preparer *p, choice *c)
{
    refl_arena *arena = &p->journal->arena;
    const size_t count = c->owner->form->type->property_count;
    if (!(c->kept = refl_arena_array(arena, count, sizeof *c->kept)) ||
        !(c->chosen = refl_arena_array(arena, count + 1, sizeof(const refl_field *))))
        return REFL_ERROR_MEMORY;
    memset(c->kept, true, count);
    return refl_part_rest(c->owner, &c->rest);
}

static refl_status prepare_struct(const preparer *p, refl_patch_node *node, refl_job *job)
{
    choice c = {.owner = &job->part};
    job->real = refl_claimed_type(&job->part);
    if (!job->has_spare)
        REFL_TRY(refl_journal_will_load(p->journal, &job->part, &p->journal->ran_user_code));
    REFL_TRY(start_choice(p, &c));
    for (const refl_entry *entry = node->first; entry; entry = entry->next)
        if (refl_is_touched(entry) && !goes_to_rest(&c, entry))
            REFL_TRY(choose_for(&c, entry));
    if (c.together)
        REFL_TRY(gather_document(p, &c, node, job));
    for (const refl_entry *entry = node->first; entry; entry = entry->next)
        if (refl_is_touched(entry) && !goes_to_rest(&c, entry) &&
            add_field_job(p, &c, entry, job) != REFL_OK)
            return refl_error_in_name(entry->key.text);
    if (c.rest.form)
        REFL_TRY(prepare_map(p, node, &c.rest, job->part.form->fields, job));
    return c.count > 0 ? refl_journal_clear_fields(p->journal, &job->part, c.chosen) : REFL_OK;
}

/// Whether code of the user's will run that may edit the struct, and that is not its own undoing.
REFL_NOINLINE static bool runs_user_code(const refl_patch_node *node, const refl_part *inside)
{
    if (inside->form->kind != REFL_FORM_STRUCT)
        return false;
    size_t touched = 0;
    bool sets = false;
    for (const refl_entry *entry = node->first; entry; entry = entry->next) {
        const refl_field *field = refl_is_touched(entry) ? field_for(inside, entry->key) : NULL;
        touched += field != NULL;
        sets |= field && field->property->detail.member->setter;
    }
    return refl_hook_of(inside->form->type, REFL_HOOK_LOAD) || (sets && touched > 1);
}

bool refl_meets_user_code(const refl_patch_node *node, size_t room)
{
    if (!node || !node->changed || node->replaced || !node->inside.form || room == 0)
        return false;
    bool meets = !node->inside.proxied && runs_user_code(node, &node->inside);
    for (const refl_entry *entry = node->first; entry && !meets; entry = entry->next)
        meets = refl_meets_user_code(entry->node, room - 1);
    const refl_piece *piece = NULL;
    REFL_EACH_PIECE(piece, position, node->pieces)
    {
        meets = meets || refl_meets_user_code(piece->node, room - 1);
    }
    return meets;
}

static refl_status prepare_inside(const preparer *p, refl_patch_node *node, refl_job *job)
{
    refl_journal *j = p->journal;
    refl_outline outline = REFL_OUTLINE_LEAF;
    REFL_TRY(refl_part_open(&job->part, &outline));
    if (!j->open && !j->watches && runs_user_code(node, &job->part)) {
        job->has_spare = true;
        REFL_TRY(refl_journal_spare(j, &job->part, node->inside.at ? node->inside.at : job->part.at,
                                    p->overlay->source.options->max_depth));
    }
    node->inside = job->part;
    job->kind = REFL_JOB_INSIDE;
    p->journal->depth++;
    const refl_status status = outline == REFL_OUTLINE_ARRAY ? prepare_array(p, node, job)
                               : job->part.form->kind == REFL_FORM_MAP
                                   ? prepare_map(p, node, &job->part, NULL, job)
                                   : prepare_struct(p, node, job);
    p->journal->depth--;
    if (job->has_spare && !j->watches)
        j->open = NULL;
    return status;
}

/// Turns what has been moved from elsewhere into a document, while that place still holds it.
static refl_status flatten_moved(refl_overlay *o, refl_patch_node *node, bool moved, size_t room)
{
    if (moved || node->replaced)
        return refl_overlay_flatten(o, node);
    if (!node->changed)
        return REFL_OK;
    if (room == 0)
        return refl_fail(REFL_ERROR_LIMIT, "the path is too deep; raise max_depth");
    for (const refl_entry *entry = node->first; entry; entry = entry->next)
        if (entry->node)
            REFL_TRY(flatten_moved(o, entry->node, entry->changed, room - 1));
    const refl_piece *piece = NULL;
    REFL_EACH_PIECE(piece, position, node->pieces)
    {
        if (piece->node)
            REFL_TRY(flatten_moved(o, piece->node, !refl_is_native(piece->node, node), room - 1));
    }
    return REFL_OK;
}

refl_status refl_jobs_prepare(refl_overlay *o, refl_journal *j, bool spares_all, refl_job *root)
{
    REFL_TRY(flatten_moved(o, o->root, false, o->source.options->max_depth));
    *root = (refl_job){.part = o->root->part};
    if (spares_all) {
        root->has_spare = root->part.form->kind == REFL_FORM_STRUCT;
        REFL_TRY(refl_journal_spare(j, &root->part, root->part.at, o->source.options->max_depth));
    }
    return prepare_inside(&(preparer){o, j}, o->root, root);
}
