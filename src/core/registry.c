#include "core/registry.h"

#include "core/image.h"
#include "core/record.h"
#include "core/resolve.h"
#include "core/spelling.h"

#include <string.h>

refl_node *refl_pending_nodes; // newest first
static uint32_t registrations;

const char refl_registry_mark[] = "This file holds a registry of refl.";

static struct {
    refl_node *backlog;  // taken from the pending list but not yet entered; oldest first
    refl_pile ungrouped; // entered but not yet in a group; oldest first
    refl_pile assumed;   // put in a group on trial
    refl_keyed *entries;
    refl_arena groups; // descriptors point to their groups, so those outlive their declarations
    refl_group *first, *last;
    bool has_rivals; // some name has declarations that read differently
} registry;

void refl_register(refl_node *node, const refl_file *file, const char *text, const uint32_t *words,
                   const void *data, const char *source)
{
    REFL_KEEP(refl_registry_mark);
    refl_image_enter(file->image, NULL);
    *node = (refl_node){REFL_LOAD_RELAXED(&refl_pending_nodes), file, text, words, data, source, 0};
    while (!REFL_REPLACE(&refl_pending_nodes, &node->next, node)) {
    }
    REFL_ADD(&registrations, 1);
}

uint32_t refl_generation(void)
{
    return REFL_LOAD_ACQUIRE(&registrations) + 1;
}

refl_entry *refl_registry_entry(const char *name, size_t length)
{
    return (refl_entry *)refl_table_find(registry.entries, name, length);
}

refl_group *refl_registry_groups(void)
{
    return registry.first;
}

static refl_entry *entry_spelt(refl_text text)
{
    const refl_spelling spelling = refl_spelling_read(text.at, text.length);
    return refl_registry_entry(spelling.name, spelling.length);
}

static refl_entry *entry_of(const refl_node *node)
{
    return entry_spelt(refl_record_first(node).fields[0]);
}

static refl_entry *entry_for(const char *name, size_t length)
{
    refl_entry *entry = refl_registry_entry(name, length);
    if (entry)
        return entry;
    entry = refl_allocate(sizeof *entry + length + 1, REFL_BASIC_ALIGN);
    if (!entry)
        return NULL;
    char *text = memcpy(entry + 1, name, length);
    text[length] = '\0';
    *entry = (refl_entry){.name = refl_name_of(text, length)};
    if (refl_table_add(&registry.entries, &entry->link, text, length) == REFL_OK)
        return entry;
    refl_free(entry);
    return NULL;
}

static refl_node *node_in_file(const refl_entry *entry, const refl_file *file)
{
    refl_node *node = entry ? entry->nodes : NULL;
    while (node && node->file != file)
        node = node->next;
    return node;
}

/// A file that only names a type means the one that its own image declares.
static refl_node *node_near(const refl_entry *entry, const refl_file *file)
{
    refl_node *node = node_in_file(entry, file);
    for (refl_node *it = entry && !node ? entry->nodes : NULL; it; it = it->next) {
        if (it->file->image != file->image)
            continue;
        if (node && !refl_nodes_read_alike(node, it))
            return NULL;
        node = it;
    }
    return node;
}

REFL_COLD refl_group *refl_registry_in_scope(const refl_entry *entry, refl_scope scope)
{
    const refl_node *found = node_in_file(entry, scope.file);
    const refl_node *peer = scope.group ? scope.group->entry->nodes : NULL;
    for (; !found && peer; peer = peer->next)
        if (peer->group == scope.group)
            found = node_in_file(entry, peer->file);
    return found ? found->group : NULL;
}

REFL_COLD refl_group *refl_registry_in_image(const refl_entry *entry, refl_scope scope)
{
    const refl_image *image =
        scope.group && scope.group->node ? scope.group->node->file->image : scope.image;
    refl_group *found = NULL;
    for (const refl_node *node = entry->nodes; node; node = node->next) {
        if (node->file->image != image)
            continue;
        if (found && found != node->group)
            return NULL;
        found = node->group;
    }
    return found;
}

static const refl_node *group_node(const refl_group *group, const refl_image *image, bool inside)
{
    const refl_node *oldest = NULL;
    for (const refl_node *node = group->entry->nodes; node; node = node->next)
        if (node->group == group && (node->file->image == image) == inside)
            oldest = node;
    return oldest;
}

const refl_node *refl_group_node_in(const refl_group *group, const refl_image *image)
{
    return group_node(group, image, true);
}

const refl_node *refl_group_node_outside(const refl_group *group, const refl_image *image)
{
    return group_node(group, image, false);
}

bool refl_group_is_public(const refl_group *group)
{
    const refl_image *image = group->node ? group->node->file->image : NULL;
    return !image || !refl_image_is_staged(image) || refl_group_node_outside(group, image);
}

bool refl_group_is_alias(const refl_group *group)
{
    return group->node && group->node->text[0] == REFL_HEAD_ALIAS;
}

refl_group *refl_only_group(const refl_entry *entry)
{
    refl_group *only = NULL;
    for (refl_group *group = entry->groups; group; group = group->rival) {
        if (!refl_group_is_public(group))
            continue;
        if (only)
            return NULL;
        only = group;
    }
    return only;
}

static refl_group *add_group(refl_entry *entry, const refl_node *node)
{
    refl_group *group = REFL_ARENA_NEW(&registry.groups, refl_group);
    if (!group)
        return NULL;
    *group = (refl_group){.rival = entry->groups, .entry = entry, .node = node};
    entry->groups = group;
    REFL_STORE_RELEASE(&entry->found, NULL);
    *(registry.last ? &registry.last->later : &registry.first) = group;
    registry.last = group;
    return group;
}

/// An alias such as `typedef struct tm tm` adds nothing: both spellings have the same name.
static bool is_idle_alias(const refl_node *node, const refl_spelling *name)
{
    refl_record record = refl_record_first(node);
    if (record.letter != REFL_HEAD_ALIAS || !refl_record_next(&record))
        return false;
    const refl_spelling target = refl_spelling_read(record.fields[1].at, record.fields[1].length);
    return target.stars == 0 && target.length == name->length &&
           memcmp(target.name, name->name, name->length) == 0;
}

static refl_status enter_backlog(void)
{
    while (registry.backlog) {
        refl_node *node = registry.backlog;
        const refl_text head = refl_record_first(node).fields[0];
        const refl_spelling name = refl_spelling_read(head.at, head.length);
        if (is_idle_alias(node, &name)) {
            registry.backlog = node->next;
            continue;
        }
        refl_entry *entry = entry_for(name.name, name.length);
        refl_node **slot = entry ? refl_pile_push(&registry.ungrouped, sizeof(refl_node *)) : NULL;
        if (!slot)
            return REFL_ERROR_MEMORY;
        registry.backlog = node->next;
        registry.has_rivals |= entry->nodes && (node->file->image->replaces ||
                                                !refl_nodes_read_alike(entry->nodes, node));
        node->next = entry->nodes;
        *slot = entry->nodes = node;
    }
    return REFL_OK;
}

static bool try_joining(refl_node *node, refl_group *group);

/// Whether a name means the same type in `node`'s file as in the files of `group`.
static bool means_the_same(refl_text spelling, const refl_node *node, const refl_group *group)
{
    const refl_entry *entry = entry_spelt(spelling);
    const refl_file *other = group->node->file;
    const bool apart = node->file->image != other->image;
    refl_node *mine = apart ? node_near(entry, node->file) : node_in_file(entry, node->file);
    const refl_node *theirs = apart ? node_near(entry, other) : node_in_file(entry, other);
    if (!mine || !theirs || !theirs->group)
        return true;
    return mine->group ? mine->group == theirs->group : try_joining(mine, theirs->group);
}

/// A reload keeps a descriptor only if nothing in it would be stale, or another image needs it.
static bool would_be_stale(const refl_node *node, const refl_group *group)
{
    const refl_image *image = node->file->image;
    if (!refl_image_is_staged(image) || group->node->file->image != image->replaces)
        return false;
    for (const refl_node *peer = group->entry->nodes; peer; peer = peer->next)
        if (peer->group == group && peer->file->image != image->replaces)
            return false;
    return !refl_nodes_are_identical(node, group->node);
}

/// Types can name each other in a circle, so a node joins on trial before its members are compared.
static bool try_joining(refl_node *node, refl_group *group)
{
    if (!group->node || !refl_nodes_read_alike(node, group->node) || would_be_stale(node, group))
        return false;
    ((refl_node **)registry.assumed.items)[registry.assumed.count++] = node;
    node->group = group;
    refl_record record = refl_record_first(node);
    while (registry.has_rivals && refl_record_next(&record)) {
        const bool is_typed = refl_record_has_type(&record);
        if ((is_typed || record.letter == REFL_NOTE_AS) &&
            !means_the_same(record.fields[is_typed], node, group))
            return false;
    }
    return true;
}

static refl_status find_group(refl_node *node)
{
    refl_entry *entry = entry_of(node);
    for (refl_group *group = entry->groups; group; group = group->rival) {
        registry.assumed.count = 0;
        if (try_joining(node, group))
            return REFL_OK;
        for (size_t i = 0; i < registry.assumed.count; i++)
            ((refl_node **)registry.assumed.items)[i]->group = NULL;
    }
    node->group = add_group(entry, node);
    return node->group ? REFL_OK : REFL_ERROR_MEMORY;
}

static refl_status group_new_nodes(void)
{
    while (registry.assumed.capacity < registry.ungrouped.count)
        if (!refl_pile_grow(&registry.assumed, sizeof(refl_node *)))
            return REFL_ERROR_MEMORY;
    refl_node **nodes = registry.ungrouped.items;
    for (size_t i = 0; i < registry.ungrouped.count; i++)
        if (!nodes[i]->group)
            REFL_TRY(find_group(nodes[i]));
    refl_pile_free(&registry.ungrouped);
    refl_pile_free(&registry.assumed);
    registry.ungrouped = registry.assumed = (refl_pile){0};
    return REFL_OK;
}

static void take_pending(void)
{
    refl_node **end = &registry.backlog;
    while (*end)
        end = &(*end)->next;
    refl_node *node = REFL_EXCHANGE(&refl_pending_nodes, NULL);
    while (node) {
        refl_node *older = node->next;
        node->next = *end;
        *end = node;
        node = older;
    }
}

/// The inline paths do not look at the registry, so a member whose type has only now registered is
/// told at once. If that fails, its next checked use tries again.
static void resolve_late_types(void)
{
    for (const refl_group *group = registry.first; group; group = group->later) {
        for (size_t i = 0; group->type && i < group->type->property_count; i++) {
            const refl_property *property = &group->type->properties[i];
            if (!property->detail.type && property->kind <= REFL_KIND_UINT)
                refl_resolve_member(property, REFL_RESOLVE_BY_VALUE);
        }
    }
}

REFL_COLD refl_status refl_registry_update(void)
{
    take_pending();
    const refl_group *const last = registry.last;
    REFL_TRY(enter_backlog());
    REFL_TRY(group_new_nodes());
    if (last != registry.last)
        resolve_late_types();
    return REFL_OK;
}

static void drop_nodes(refl_node **list, const refl_image *image)
{
    while (*list) {
        if ((*list)->file->image == image)
            *list = (*list)->next;
        else
            list = &(*list)->next;
    }
}

static void drop_group(refl_group *group)
{
    refl_group **link = &group->entry->groups;
    while (*link != group)
        link = &(*link)->rival;
    *link = group->rival;
}

static void drop_groups(const refl_image *gone)
{
    registry.last = NULL;
    for (refl_group **link = &registry.first; *link;) {
        refl_group *group = *link;
        const bool is_affected = group->node && group->node->file->image == gone;
        if (is_affected && !(group->node = refl_group_node_outside(group, gone))) {
            drop_group(group);
            *link = group->later;
        } else {
            registry.last = group;
            link = &group->later;
        }
    }
}

REFL_COLD void refl_registry_replace(const refl_image *gone)
{
    take_pending();
    drop_nodes(&registry.backlog, gone);
    refl_node **nodes = registry.ungrouped.items;
    const size_t count = registry.ungrouped.count;
    registry.ungrouped.count = 0;
    for (size_t i = 0; i < count; i++)
        if (nodes[i]->file->image != gone)
            nodes[registry.ungrouped.count++] = nodes[i];
    drop_groups(gone);
    for (refl_entry *entry = (refl_entry *)registry.entries; entry; entry = entry->link.hh.next) {
        drop_nodes(&entry->nodes, gone);
        REFL_STORE_RELEASE(&entry->found, NULL);
    }
    REFL_ADD(&registrations, 1);
}

REFL_COLD refl_status refl_registry_adopt(const refl_type *type)
{
    refl_entry *entry = entry_for(type->name, strlen(type->name));
    refl_group *group = entry ? add_group(entry, NULL) : NULL;
    if (!group)
        return REFL_ERROR_MEMORY;
    group->type = type;
    REFL_ADD(&registrations, 1);
    return REFL_OK;
}
