/// The registry: which declarations exist, and which of them are the same type. Except where a
/// comment says otherwise, its functions need the lock.
#ifndef REFL_CORE_REGISTRY_H
#define REFL_CORE_REGISTRY_H

#include "core/descriptor.h"
#include "core/table.h"

/// All that goes by one name.
typedef struct refl_entry {
    refl_keyed link;
    refl_name name;
    const refl_type *found; // what refl_find_type gave, if it still holds; read without the lock
    refl_node *nodes;
    struct refl_group *groups;
} refl_entry;

/// One type: the nodes, from any number of files, that declare it.
typedef struct refl_group {
    struct refl_group *rival; // another type of the same name
    struct refl_group *later; // the next type to have registered
    refl_entry *entry;
    const refl_node *node; // the first; NULL for a type made at run time
    const refl_type *type; // NULL until it is built
    bool building;
} refl_group;

/// Changes whenever a type registers, after which a name that missed may be found. Never 0.
/// This and refl_registry_is_current need no lock.
uint32_t refl_generation(void);

/// Text that every file which holds a registry has in it, by which the loader knows a second one.
extern const char refl_registry_mark[];

extern refl_node *refl_pending_nodes;
REFL_INLINE bool refl_registry_is_current(void)
{
    return REFL_LOAD_ACQUIRE(&refl_pending_nodes) == NULL;
}

/// Takes in what has registered since. After a failure the next call carries on.
refl_status refl_registry_update(void);

refl_entry *refl_registry_entry(const char *name, size_t length);

/// The type of that name that `scope` declares, or NULL.
refl_group *refl_registry_in_scope(const refl_entry *entry, refl_scope scope);

/// The same among the other files of its image, or NULL if they have none or several.
refl_group *refl_registry_in_image(const refl_entry *entry, refl_scope scope);

/// The type of that name that all files see, or NULL if there is none or there are several.
refl_group *refl_only_group(const refl_entry *entry);

/// Whether any image that is not staged declares the type.
bool refl_group_is_public(const refl_group *group);

bool refl_group_is_alias(const refl_group *group);

/// One of the group's nodes that is in the image, or that is not; NULL if there is none.
const refl_node *refl_group_node_in(const refl_group *group, const refl_image *image);
const refl_node *refl_group_node_outside(const refl_group *group, const refl_image *image);

/// Forgets the nodes of `gone`, which may be NULL, and the types that only it declared, and has
/// every name looked up afresh.
void refl_registry_replace(const refl_image *gone);

/// refl_list_types for those that pass a test. It takes the lock itself, and runs the test under
/// it.
typedef bool refl_type_test(const refl_type *type, const void *context);
size_t refl_select_types(refl_type_test *test, const void *context, const refl_type **types,
                         size_t capacity);

/// What refl_list_types gives, in an empty pile that the caller frees. It takes the lock itself.
refl_status refl_gather_types(const refl_type *base, refl_pile *types);

/// The first type to have registered.
refl_group *refl_registry_groups(void);

/// Enters a type that was made at run time under its name.
refl_status refl_registry_adopt(const refl_type *type);

#endif
