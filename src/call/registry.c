#include "call/registry.h"

#include "call/methods.h"
#include "call/version.h"
#include "core/builtin.h"
#include "core/lock.h"
#include "core/record.h"
#include "core/registry.h"
#include "core/resolve.h"

#include <string.h>

enum {
    PUBLIC_FLAGS = REFL_FUNCTION_FALLIBLE_ - 1
};

/// The functions of one name.
typedef struct namesakes {
    refl_keyed link;
    refl_handle *first;
} namesakes;

const refl_version refl_no_version;
uint32_t refl_pending_functions;
static refl_function_node *pending; // newest first

static struct {
    refl_function_node *backlog; // not yet entered; oldest first
    refl_function_node *orphans; // whose owner is not a reflected type
    uint32_t generation;         // of the types, when the orphans were last tried
    refl_keyed *names;
    refl_handle *first, *last;
} registry;

void refl_register_function(refl_function_node *node, const refl_node *tables, refl_thunk *thunk,
                            void (*address)(void), const char *owner, uint32_t flags)
{
    *node = (refl_function_node){
        REFL_LOAD_RELAXED(&pending), tables, thunk, address, owner, flags, NULL};
    REFL_ADD(&refl_pending_functions, 1);
    while (!REFL_REPLACE(&pending, &node->next, node)) {
    }
}

refl_handle *refl_first_handle(void)
{
    return registry.first;
}

refl_handle *refl_handles_named(const char *name, size_t length)
{
    const namesakes *found = (const namesakes *)refl_table_find(registry.names, name, length);
    return found ? found->first : NULL;
}

REFL_COLD refl_handle *refl_handle_new(const char *name, size_t length, const refl_type *owner,
                                       uint32_t flags)
{
    struct block {
        refl_handle handle;
        namesakes names; // used by the first of each name
    } *block = refl_allocate(sizeof *block + length + 1, REFL_BASIC_ALIGN);
    if (!block)
        return NULL;
    char *copy = memcpy(block + 1, name, length);
    copy[length] = '\0';
    namesakes *names = (namesakes *)refl_table_find(registry.names, name, length);
    *block = (struct block){.handle = {.function = {.name = copy, .owner = owner, .flags = flags},
                                       .rival = names ? names->first : NULL}};
    if (!names && refl_table_add(&registry.names, &block->names.link, copy, length) != REFL_OK) {
        refl_free(block);
        return NULL;
    }
    refl_handle *handle = (names ? names : &block->names)->first = &block->handle;
    const bool is_direct = owner && !refl_hook_of(owner, REFL_HOOK_DYNAMIC_TYPE);
    handle->function.detail.key = refl_name_of(copy, length);
    handle->function.detail.code = &refl_no_version.code;
    handle->function.detail.direct = is_direct ? owner : refl_builtin(REFL_TAG_NONE);
    *(registry.last ? &registry.last->later : &registry.first) = handle;
    return registry.last = handle;
}

void refl_publish_version(refl_handle *handle, const refl_version *version)
{
    if (version != &refl_no_version)
        REFL_STORE_RELAXED(&handle->function.notes, version->notes);
    REFL_STORE_RELEASE(&handle->function.detail.code, &version->code);
}

static const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/// A static function in a header has an address in each file, and a reloaded one has a new address.
static bool are_one_function(const refl_function_node *a, const refl_function_node *b)
{
    const char *source = a->tables->source;
    const char *extension = strrchr(source, '.');
    if ((a->address && a->address == b->address) || strcmp(source, b->tables->source) == 0)
        return true;
    return !(extension && strcmp(extension, ".c") == 0) && // a header, by another path
           strcmp(file_name(source), file_name(b->tables->source)) == 0 &&
           strcmp(a->tables->text, b->tables->text) == 0;
}

/// The handle that a declaration belongs to: that of the same function, or else a retired one.
static refl_handle *handle_for(const refl_function_node *node, const refl_type *owner)
{
    const refl_text name = refl_record_first(node->tables).fields[0];
    const uint32_t flags = node->flags & PUBLIC_FLAGS;
    refl_handle *retired = NULL;
    for (refl_handle *it = refl_handles_named(name.at, name.length); it; it = it->rival) {
        if (it->function.owner != owner || it->function.flags != flags)
            continue;
        for (const refl_function_node *other = it->nodes; other; other = other->next)
            if (are_one_function(node, other))
                return it;
        retired = refl_handle_is_live(it) ? retired : it;
    }
    return retired ? retired : refl_handle_new(name.at, name.length, owner, flags);
}

static void append(refl_function_node **list, refl_function_node *node)
{
    while (*list)
        list = &(*list)->next;
    node->next = NULL;
    *list = node;
}

/// NULL, with an error, unless the owner is a reflected type.
static const refl_type *owner_of(const refl_function_node *node)
{
    refl_resolver resolver = {.scope.file = node->tables->file};
    const refl_type *owner = refl_resolve_text(&resolver, node->owner);
    if (!owner || owner->kind != REFL_KIND_OPAQUE)
        return owner;
    const refl_text name = refl_record_first(node->tables).fields[0];
    refl_fail(REFL_ERROR_DECLARATION, "%s has the method %.*s, but is not a reflected type",
              node->owner, (int)name.length, name.at);
    return NULL;
}

/// Moves the node at the head of `list` to its handle, or else to the end of `orphans`.
static refl_status enter(refl_function_node **list, refl_function_node **orphans)
{
    refl_function_node *node = *list;
    const refl_type *owner = node->owner[0] ? owner_of(node) : NULL;
    if (node->owner[0] && !owner) {
        if (refl_failure() == REFL_ERROR_MEMORY)
            return REFL_ERROR_MEMORY;
        *list = node->next;
        append(orphans, node);
        return REFL_OK;
    }
    refl_handle *handle = handle_for(node, owner);
    if (!handle)
        return REFL_ERROR_MEMORY;
    const bool is_new = !handle->nodes;
    *list = node->next;
    append(&handle->nodes, node);
    REFL_STORE_RELEASE(&node->function, &handle->function);
    if (is_new)
        refl_methods_changed(handle);
    return REFL_OK;
}

static refl_status retry_orphans(void)
{
    const uint32_t generation = refl_generation();
    if (registry.generation == generation)
        return REFL_OK;
    refl_function_node *waiting = registry.orphans;
    registry.orphans = NULL;
    refl_status status = REFL_OK;
    while (waiting && status == REFL_OK)
        status = enter(&waiting, &registry.orphans);
    while (waiting) {
        refl_function_node *node = waiting;
        waiting = node->next;
        append(&registry.orphans, node);
    }
    registry.generation = status == REFL_OK ? generation : 0;
    return status;
}

REFL_COLD refl_status refl_functions_update(void)
{
    refl_function_node **end = &registry.backlog;
    while (*end)
        end = &(*end)->next;
    for (refl_function_node *node = REFL_EXCHANGE(&pending, NULL), *older; node; node = older) {
        older = node->next;
        node->next = *end;
        *end = node;
    }
    REFL_TRY(refl_registry_update());
    REFL_TRY(retry_orphans());
    while (registry.backlog) {
        REFL_TRY(enter(&registry.backlog, &registry.orphans));
        REFL_ADD(&refl_pending_functions, UINT32_MAX);
    }
    return REFL_OK;
}

refl_status refl_check_owners(void)
{
    return registry.orphans && !owner_of(registry.orphans) ? refl_failure() : REFL_OK;
}

static void drop_nodes(refl_function_node **list, const refl_image *image)
{
    while (*list) {
        if ((*list)->tables->file->image == image)
            *list = (*list)->next;
        else
            list = &(*list)->next;
    }
}

static bool runs_in(const refl_handle *handle, const refl_image *image)
{
    return handle->nodes && handle->nodes->tables->file->image == image;
}

/// Builds, in order, the version that each of the image's functions will have without it.
static refl_status build_successors(const refl_image *image, refl_pile *versions)
{
    for (refl_handle *handle = registry.first; handle; handle = handle->later) {
        if (!runs_in(handle, image))
            continue;
        const refl_function_node *next = handle->nodes;
        while (next && next->tables->file->image == image)
            next = next->next;
        const refl_version *version = next ? refl_version_build(handle, next) : &refl_no_version;
        const refl_version **slot = version ? refl_pile_push(versions, sizeof version) : NULL;
        if (!slot)
            return refl_failure();
        *slot = version;
    }
    return REFL_OK;
}

static void succeed(refl_handle *handle, const refl_version *version)
{
    const refl_version *old = (const refl_version *)handle->function.detail.code;
    if (!refl_versions_agree(old, version))
        refl_set_override(handle, NULL, NULL);
    refl_publish_version(handle, version);
    if (!handle->nodes)
        refl_methods_changed(handle);
}

refl_status refl_retire_functions(const refl_image *image)
{
    refl_pile versions = {0};
    refl_lock();
    refl_status status = refl_functions_update();
    if (status == REFL_OK && (status = build_successors(image, &versions)) == REFL_OK) {
        size_t next = 0;
        for (refl_handle *handle = registry.first; handle; handle = handle->later) {
            const bool changes = runs_in(handle, image);
            drop_nodes(&handle->nodes, image);
            if (changes && next < versions.count)
                succeed(handle, ((const refl_version **)versions.items)[next++]);
        }
        drop_nodes(&registry.orphans, image);
    }
    refl_unlock();
    refl_pile_free(&versions);
    return status;
}
