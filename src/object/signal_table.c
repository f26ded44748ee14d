/// The declarations of signals, and the table that each type gets from them.
#include "call/version.h"
#include "core/image.h"
#include "core/index.h"
#include "core/lock.h"
#include "core/record.h"
#include "core/registry.h"
#include "core/resolve.h"
#include "core/spelling.h"
#include "object/arguments.h"
#include "object/signals.h"

#include <string.h>

static refl_signal_node *pending;  // newest first
static refl_signal_node *declared; // oldest first; under the lock
static uint32_t generation;

static refl_status check_image(const refl_image *staged);
static void replace_image(const refl_image *gone, const refl_image *next);
static refl_image_watcher watcher = {.check = check_image, .replace = replace_image};

void refl_register_signal(refl_signal_node *node, const refl_node *tables, const char *owner)
{
    refl_image_enter(tables->file->image, &watcher);
    *node = (refl_signal_node){REFL_LOAD_RELAXED(&pending), tables, owner, NULL, NULL};
    while (!REFL_REPLACE(&pending, &node->next, node)) {
    }
    REFL_ADD(&generation, 1);
}

/// Takes in what has registered, and gives the end of the list.
static refl_signal_node **take_pending(void)
{
    refl_signal_node **end = &declared;
    while (*end)
        end = &(*end)->next;
    for (refl_signal_node *node = REFL_EXCHANGE(&pending, NULL), *older = NULL; node;
         node = older) {
        older = node->next;
        node->next = *end;
        *end = node;
    }
    while (*end)
        end = &(*end)->next;
    return end;
}

static const refl_image *image_of(const refl_signal_node *node)
{
    return node->tables ? node->tables->file->image : NULL;
}

static bool is_published(const refl_signal_node *node)
{
    return !image_of(node) || !refl_image_is_staged(image_of(node));
}

static refl_status find_owner(refl_signal_node *node)
{
    refl_resolver resolver = {.scope = refl_scope_of(node->tables->file)};
    const refl_type *owner = refl_resolve_text(&resolver, node->spelling);
    node->owner = resolver.missed ? NULL : owner;
    return owner ? REFL_OK : refl_failure();
}

/// An owner that is unknown or declared wrong has no instances, so it is left for the next time.
static refl_status find_owners(void)
{
    take_pending();
    REFL_TRY(refl_registry_update());
    for (refl_signal_node *node = declared; node; node = node->next)
        if (!node->owner && is_published(node) && find_owner(node) == REFL_ERROR_MEMORY)
            return REFL_ERROR_MEMORY;
    return REFL_OK;
}

refl_status refl_check_new_signal(const char *name, const refl_type *signature)
{
    if (!name)
        return refl_fail_null("the signal's name");
    if (!*name || refl_word_length(name, name + strlen(name)) != strlen(name))
        return refl_fail(REFL_ERROR_ARGUMENT, "a signal's name must be an identifier, not \"%.*s\"",
                         refl_quoted_length(name, strlen(name)), name);
    if (!signature)
        return REFL_OK;
    if (signature->kind != REFL_KIND_STRUCT)
        return refl_fail(REFL_ERROR_TYPE, "the parameters must be a struct, not %s",
                         signature->name);
    if (signature->property_count > REFL_MAX_SIGNAL_PARAMETERS)
        return refl_fail(REFL_ERROR_LIMIT, "a signal has at most %d parameters",
                         REFL_MAX_SIGNAL_PARAMETERS);
    REFL_TRY(refl_registry_update());
    return refl_check_signature(signature);
}

refl_signal *refl_signal_new(size_t front, const char *name, const refl_type *signature)
{
    const size_t count = signature ? signature->property_count : 0;
    const size_t length = strlen(name);
    const size_t checks_at = refl_align_up(front + sizeof(refl_signal), REFL_BASIC_ALIGN);
    const size_t name_at = checks_at + count * sizeof(refl_quick_check);
    char *block = refl_allocate(name_at + length + 1, REFL_BASIC_ALIGN);
    if (!block)
        return NULL;
    refl_quick_check *checks = (void *)(block + checks_at);
    for (size_t i = 0; i < count; i++) {
        if (refl_quick_check_for(&signature->properties[i], &checks[i]) != REFL_OK) {
            refl_error_in_name(signature->properties[i].name);
            refl_free(block);
            return NULL;
        }
    }
    const char *copy = memcpy(block + name_at, name, length + 1);
    refl_signal *signal = (void *)(block + front);
    *signal = (refl_signal){.detail = {refl_name_of(copy, length), checks, signature, NULL},
                            .name = copy,
                            .parameters = signature ? signature->properties : NULL,
                            .parameter_count = count,
                            .notes = signature ? signature->notes : NULL};
    return signal;
}

static refl_name name_of(const refl_signal_node *node)
{
    if (node->signal)
        return node->signal->detail.key;
    const refl_text name = refl_record_first(node->tables).fields[0];
    return refl_name_of(name.at, name.length);
}

static refl_status build_signal(refl_signal_node *node)
{
    const refl_type *signature = refl_describe_signature(node->tables);
    if (!signature)
        return refl_error_wrap();
    refl_signal *signal = refl_check_new_signal(signature->name, signature) == REFL_OK
                              ? refl_signal_new(0, signature->name, signature)
                              : NULL;
    if (!signal)
        return refl_error_in_name(signature->name);
    signal->owner = node->owner;
    signal->detail.image = node->tables->file->image;
    node->signal = signal;
    return REFL_OK;
}

/// A header declares its signals in every file, and a plugin's next version may change them.
static refl_status check_repeat(const refl_signal_node *first, const refl_signal_node *again)
{
    if (first->owner == again->owner && first->tables && again->tables &&
        (image_of(first) != image_of(again) || refl_nodes_read_alike(first->tables, again->tables)))
        return REFL_OK;
    refl_fail(REFL_ERROR_DECLARATION, "%s already has a signal of that name", first->owner->name);
    const refl_name name = name_of(first);
    return refl_error_in_step(name.text, name.length);
}

/// Adds the node to a pile of nodes, unless it repeats one of them.
static refl_status choose(refl_pile *chosen, refl_signal_node *node)
{
    const refl_name name = name_of(node);
    for (size_t i = 0; i < chosen->count; i++) {
        const refl_signal_node *first = ((refl_signal_node **)chosen->items)[i];
        if (refl_name_equal(&first->signal->detail.key, &name))
            return check_repeat(first, node);
    }
    if (!node->signal)
        REFL_TRY(build_signal(node));
    return refl_add_pointer(chosen, node);
}

static refl_status choose_all(refl_pile *chosen, const refl_type *type)
{
    REFL_TRY(find_owners());
    for (size_t depth = 0; depth <= type->detail.depth; depth++)
        for (refl_signal_node *node = declared; node; node = node->next)
            if (node->owner == type->detail.ancestors[depth] && is_published(node) &&
                choose(chosen, node) != REFL_OK)
                return refl_error_of(node->owner->name);
    return REFL_OK;
}

static const refl_signal *chosen_signal(const refl_pile *chosen, size_t index)
{
    return ((refl_signal_node **)chosen->items)[index]->signal;
}

static bool is_still_right(const refl_signal_table *table, const refl_pile *chosen)
{
    if (!table || table->count != chosen->count)
        return false;
    for (size_t i = 0; i < table->count; i++)
        if (table->entries[i].signal != chosen_signal(chosen, i))
            return false;
    return true;
}

static refl_signal_table *new_table(const refl_pile *chosen)
{
    refl_arena arena = {0};
    refl_signal_table *table = REFL_ARENA_NEW(&arena, refl_signal_table);
    refl_signal_entry *entries =
        table ? refl_arena_array(&arena, chosen->count, sizeof *entries) : NULL;
    for (size_t i = 0; entries && i < chosen->count; i++)
        entries[i] =
            (refl_signal_entry){chosen_signal(chosen, i)->detail.key, chosen_signal(chosen, i)};
    const bool built = entries && refl_index_build(&table->index, &arena, entries, chosen->count,
                                                   sizeof *entries) == REFL_OK;
    if (built) {
        table->entries = entries;
        table->count = chosen->count;
    }
    refl_arena_close(&arena, built);
    return built ? table : NULL;
}

REFL_COLD static const refl_signal_table *refresh(const refl_type *type)
{
    refl_class *class = refl_class_of(type);
    if (!class)
        return NULL;
    refl_pile chosen = {0};
    refl_signal_table *table = NULL;
    refl_lock();
    const uint32_t now = REFL_LOAD_ACQUIRE(&generation);
    if (choose_all(&chosen, type) == REFL_OK)
        table = is_still_right(class->signals, &chosen) ? class->signals : new_table(&chosen);
    if (table) {
        REFL_STORE_RELEASE(&table->generation, now);
        REFL_STORE_RELEASE(&class->signals, table);
    }
    refl_unlock();
    refl_pile_free(&chosen);
    return table;
}

const refl_signal_table *refl_signals_of(const refl_type *type)
{
    const refl_class *class = refl_class_ready(type);
    const refl_signal_table *table = class ? REFL_LOAD_ACQUIRE(&class->signals) : NULL;
    if (REFL_LIKELY(table &&
                    REFL_LOAD_ACQUIRE(&table->generation) == REFL_LOAD_ACQUIRE(&generation)))
        return table;
    return refresh(type);
}

/// Whether some type would have both the node's signal and one of that name from `owner`.
static bool meets(const refl_signal_node *node, const refl_type *owner, refl_name name)
{
    const refl_name taken = name_of(node);
    return refl_name_equal(&taken, &name) &&
           (refl_is_a(owner, node->owner) || refl_is_a(node->owner, owner));
}

static refl_status declare(const refl_type *type, const char *name, const refl_type *parameters)
{
    REFL_TRY(refl_check_new_signal(name, parameters));
    REFL_TRY(find_owners());
    for (const refl_signal_node *node = declared; node; node = node->next)
        if (is_published(node) && meets(node, type, refl_name_of(name, strlen(name))))
            return refl_fail(REFL_ERROR_DECLARATION, "%s already has a signal named %s",
                             node->owner->name, name);
    refl_signal *signal = refl_signal_new(sizeof(refl_signal_node), name, parameters);
    if (!signal)
        return refl_failure();
    signal->owner = type;
    refl_signal_node *node = (refl_signal_node *)(void *)signal - 1;
    *node = (refl_signal_node){.owner = type, .signal = signal};
    *take_pending() = node;
    REFL_ADD(&generation, 1);
    return REFL_OK;
}

refl_status refl_declare_signal(const refl_type *type, const char *name,
                                const refl_type *parameters)
{
    if (!type)
        return refl_fail_null("the type");
    if (!refl_class_of(type))
        return refl_failure();
    refl_lock();
    const refl_status status = declare(type, name, parameters);
    refl_unlock();
    return status;
}

static refl_status check_staged(refl_signal_node *node, const refl_image *staged)
{
    const refl_image *replaced = staged->replaces;
    REFL_TRY(find_owner(node));
    if (!node->owner || !(node->owner->flags & REFL_FLAG_IDENTITY))
        return refl_fail(REFL_ERROR_DECLARATION, "it has a signal, but is no reflected object");
    for (const refl_signal_node *other = declared; other; other = other->next) {
        const bool stays = image_of(other) == staged ||
                           (is_published(other) && (!other->tables || image_of(other) != replaced));
        if (other != node && stays && meets(other, node->owner, name_of(node)))
            REFL_TRY(check_repeat(other, node));
    }
    return node->signal ? REFL_OK : build_signal(node);
}

static refl_status check_image(const refl_image *staged)
{
    REFL_TRY(find_owners());
    for (refl_signal_node *node = declared; node; node = node->next)
        if (staged && image_of(node) == staged && check_staged(node, staged) != REFL_OK)
            return refl_error_of(node->spelling);
    return REFL_OK;
}

/// A signal that was declared at run time goes on to that type's successor.
static void replace_image(const refl_image *gone, const refl_image *next)
{
    (void)next;
    take_pending();
    for (refl_signal_node **at = &declared; gone && *at;) {
        refl_signal_node *node = *at;
        if (image_of(node) == gone) {
            *at = node->next;
            continue;
        }
        if (!node->tables && refl_direct_successor(node->owner))
            node->owner = refl_direct_successor(node->owner);
        at = &node->next;
    }
    REFL_ADD(&generation, 1);
}
