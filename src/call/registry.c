#include "call/registry.h"

#include "call/methods.h"
#include "call/version.h"
#include "core/builtin.h"
#include "core/image.h"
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
    refl_function_node *staged;  // of plugins that are being opened
    uint32_t generation;         // of the types, when the orphans were last tried
    refl_keyed *names;
    refl_handle *first, *last;
} registry;

refl_handle *refl_first_handle(void)
{
    return registry.first;
}

refl_handle *refl_handles_named(const char *name, size_t length)
{
    const namesakes *found = (const namesakes *)refl_table_find(registry.names, name, length);
    return found ? found->first : NULL;
}

static void set_owner(refl_function *function, const refl_type *owner)
{
    const bool is_direct = owner && !refl_hook_of(owner, REFL_HOOK_DYNAMIC_TYPE);
    REFL_STORE_RELAXED(&function->owner, owner);
    REFL_STORE_RELAXED(&function->detail.direct, is_direct ? owner : refl_builtin(REFL_TAG_NONE));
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
    *block = (struct block){.handle = {.function = {.name = copy, .flags = flags},
                                       .rival = names ? names->first : NULL}};
    if (!names && refl_table_add(&registry.names, &block->names.link, copy, length) != REFL_OK) {
        refl_free(block);
        return NULL;
    }
    refl_handle *handle = (names ? names : &block->names)->first = &block->handle;
    handle->function.detail.key = refl_name_of(copy, length);
    handle->function.detail.hash = refl_name_hash(&handle->function.detail.key);
    handle->function.detail.code = &refl_no_version.code;
    set_owner(&handle->function, owner);
    *(registry.last ? &registry.last->later : &registry.first) = handle;
    return registry.last = handle;
}

void refl_publish_version(refl_handle *handle, const refl_version *version)
{
    if (version != &refl_no_version)
        REFL_STORE_RELAXED(&handle->function.notes, version->notes);
    REFL_STORE_RELEASE(&handle->function.detail.code, &version->code);
}

void refl_set_added(refl_handle *handle, const refl_image *image, const refl_version *version)
{
    handle->added_by = image;
    refl_set_override(handle, NULL, NULL);
    refl_publish_version(handle, version ? version : &refl_no_version);
    refl_methods_changed(handle);
}

static const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/// A static function in a header has an address in each file.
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
        retired = refl_handle_is_live(it) || it->staged.image ? retired : it;
    }
    return retired ? retired : refl_handle_new(name.at, name.length, owner, flags);
}

static refl_function_node **end_of(refl_function_node **list)
{
    while (*list)
        list = &(*list)->next;
    return list;
}

/// Moves the first node of one list to the end of another.
static void move_first(refl_function_node **from, refl_function_node **to)
{
    refl_function_node *node = *from;
    *from = node->next;
    node->next = NULL;
    *end_of(to) = node;
}

/// NULL, with an error, unless the owner is a reflected type.
static const refl_type *owner_of(const refl_function_node *node)
{
    refl_resolver resolver = {.scope = refl_scope_of(node->tables->file)};
    const refl_type *owner = refl_resolve_text(&resolver, node->owner);
    if (!owner || owner->kind != REFL_KIND_OPAQUE)
        return owner;
    const refl_text name = refl_record_first(node->tables).fields[0];
    refl_fail(REFL_ERROR_DECLARATION, "%s has the method %.*s, but is not a reflected type",
              node->owner, (int)name.length, name.at);
    return NULL;
}

/// Moves the node at the head of `list` to its handle, or else to the orphans.
static refl_status enter(refl_function_node **list)
{
    refl_function_node *node = *list;
    const refl_type *owner = node->owner[0] ? owner_of(node) : NULL;
    if (node->owner[0] && !owner) {
        if (refl_failure() == REFL_ERROR_MEMORY)
            return REFL_ERROR_MEMORY;
        move_first(list, &registry.orphans);
        return REFL_OK;
    }
    refl_handle *handle = handle_for(node, owner);
    if (!handle)
        return REFL_ERROR_MEMORY;
    const bool is_new = !handle->nodes;
    move_first(list, &handle->nodes);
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
        status = enter(&waiting);
    *end_of(&registry.orphans) = waiting;
    registry.generation = status == REFL_OK ? generation : 0;
    return status;
}

static void take_pending(void)
{
    refl_function_node **end = end_of(&registry.backlog);
    for (refl_function_node *node = REFL_EXCHANGE(&pending, NULL), *older; node; node = older) {
        older = node->next;
        node->next = *end;
        *end = node;
    }
}

REFL_COLD refl_status refl_functions_update(void)
{
    take_pending();
    REFL_TRY(refl_registry_update());
    REFL_TRY(retry_orphans());
    while (registry.backlog) {
        if (refl_image_is_staged(registry.backlog->tables->file->image))
            move_first(&registry.backlog, &registry.staged);
        else
            REFL_TRY(enter(&registry.backlog));
        REFL_ADD(&refl_pending_functions, UINT32_MAX);
    }
    return REFL_OK;
}

refl_status refl_check_owners(void)
{
    return registry.orphans && !owner_of(registry.orphans) ? refl_failure() : REFL_OK;
}

static refl_status check_image(const refl_image *staged)
{
    REFL_TRY(refl_functions_update());
    for (refl_function_node *node = registry.staged; node; node = node->next)
        if (node->tables->file->image == staged &&
            ((node->owner[0] && !owner_of(node)) || !refl_version_draft(node)))
            return refl_failure();
    return REFL_OK;
}

/// Unlinks the image's nodes, and returns how many there were.
static uint32_t drop_nodes(refl_function_node **list, const refl_image *image)
{
    uint32_t count = 0;
    while (*list) {
        const bool is_its = (*list)->tables->file->image == image;
        count += is_its;
        if (is_its)
            *list = (*list)->next;
        else
            list = &(*list)->next;
    }
    return count;
}

/// Settles what the two images did at run time. A plugin's overrides follow its reloads.
static void hand_over_added(refl_handle *handle, const refl_image *gone, const refl_image *next)
{
    const refl_image *staged = handle->staged.image;
    if (staged && staged == next)
        refl_set_added(handle, next, handle->staged.version);
    else if (gone && handle->added_by == gone)
        refl_set_added(handle, NULL, NULL);
    if (staged == next || staged == gone)
        handle->staged.image = NULL;
    if (gone && handle->overridden_by == gone && !gone->module)
        refl_set_override(handle, NULL, NULL);
}

/// Leaves the handle to its other declarations or, if it has none, to the next of its name.
static void leave_image(refl_handle *handle, const refl_image *gone)
{
    const refl_type *owner = handle->function.owner;
    const refl_type *successor = owner && !handle->added_by ? refl_direct_successor(owner) : NULL;
    if (handle->nodes && handle->nodes->tables->file->image == gone) {
        const refl_version *version = (const refl_version *)handle->function.detail.code;
        handle->previous = version->signature ? version : handle->previous;
        refl_publish_version(handle, &refl_no_version);
        refl_methods_drop_all();
    }
    drop_nodes(&handle->nodes, gone);
    if (successor) {
        set_owner(&handle->function, successor);
        refl_methods_drop_all();
    }
}

static void replace_image(const refl_image *gone, const refl_image *next)
{
    take_pending();
    REFL_ADD(&refl_pending_functions, 0 - drop_nodes(&registry.backlog, gone));
    drop_nodes(&registry.staged, gone);
    drop_nodes(&registry.orphans, gone);
    for (refl_handle *handle = registry.first; handle; handle = handle->later) {
        hand_over_added(handle, gone, next);
        leave_image(handle, gone);
    }
    if (next) { // the update puts back those that are staged still
        refl_function_node **end = end_of(&registry.backlog);
        *end = registry.staged;
        registry.staged = NULL;
        for (const refl_function_node *node = *end; node; node = node->next)
            REFL_ADD(&refl_pending_functions, 1);
        if (refl_functions_update() != REFL_OK)
            return;
    }
    for (refl_handle *handle = registry.first; handle; handle = handle->later)
        if (!refl_handle_is_live(handle))
            refl_set_override(handle, NULL, NULL);
}

void refl_follow_image(refl_image *image)
{
    static refl_image_watcher watcher = {.check = check_image, .replace = replace_image};
    refl_image_enter(image, &watcher);
}

void refl_register_function(refl_function_node *node, const refl_node *tables, refl_thunk *thunk,
                            void (*address)(void), const char *owner, uint32_t flags)
{
    refl_follow_image(tables->file->image);
    *node = (refl_function_node){
        REFL_LOAD_RELAXED(&pending), tables, thunk, address, owner, flags, NULL, NULL};
    REFL_ADD(&refl_pending_functions, 1);
    while (!REFL_REPLACE(&pending, &node->next, node)) {
    }
}

size_t refl_functions_of_module(const struct refl_module *module, const refl_function **functions,
                                size_t capacity)
{
    size_t count = 0;
    refl_lock();
    const refl_handle *handle = refl_functions_update() == REFL_OK ? registry.first : NULL;
    for (; handle; handle = handle->later) {
        const refl_image *image =
            handle->nodes ? handle->nodes->tables->file->image : handle->added_by;
        if (!image || image->module != module)
            continue;
        if (functions && count < capacity)
            functions[count] = &handle->function;
        count++;
    }
    refl_unlock();
    return count;
}
