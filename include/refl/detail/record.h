/// The form in which a declaration reaches the library. Not part of the API.
///
/// A declaration is a string of records, an array of words and a struct of data. The first two hold
/// no pointers, so they need no relocations and the linker keeps one copy however many files have
/// them. A record is a separator, a letter and some text; some take words as well. Attributes come
/// before the member, constant or type that they belong to.
#ifndef REFL_DETAIL_RECORD_H
#define REFL_DETAIL_RECORD_H

#include <refl/error.h>
#include <stdbool.h>

REFL_BEGIN_DECLARATIONS

/// Bytes that UTF-8 never uses: one starts a record, the other its second field.
#define REFL_RECORD_ "\377"
#define REFL_FIELD_ "\376"

/// The letters of attributes. Higher layers read those that the core only keeps.
typedef enum refl_note_kind {
    REFL_NOTE_DOC = 'd',
    REFL_NOTE_CATEGORY = 'c',
    REFL_NOTE_META = 'm',
    REFL_NOTE_FLAGS = 'f',
    REFL_NOTE_KEY = 'k',
    REFL_NOTE_FORMERLY = 'o',
    REFL_NOTE_RETIRED = 'x',
    REFL_NOTE_AS = 'a',
    REFL_NOTE_DERIVED_FROM = 'b',
    REFL_NOTE_IMPLEMENTS = 'i',
    REFL_NOTE_BASE = 'B',
    REFL_NOTE_DEFAULT = 'v',
    REFL_NOTE_RANGE = 'r',
    REFL_NOTE_WHEN = 'w',
    REFL_NOTE_VERSION = 'n',
    REFL_NOTE_COUNT = 'l',
    REFL_NOTE_PRESENT = 'p',
    REFL_NOTE_CONTAINER = 'q',
    REFL_NOTE_HOOK = 'h',
} refl_note_kind;

/// The user's code that a type or property can name.
typedef enum refl_hook_kind {
    REFL_HOOK_INIT,
    REFL_HOOK_FINI,
    REFL_HOOK_COPY, // a: the source
    REFL_HOOK_LOAD,
    REFL_HOOK_DYNAMIC_TYPE, // a: where the type goes
    REFL_HOOK_CHANGED,      // a: the property's name, or NULL for all
    REFL_HOOK_DYNAMIC_GET,  // a: a refl_dynamic_call
    REFL_HOOK_DYNAMIC_SET,  // a: a refl_dynamic_call
    REFL_HOOK_DYNAMIC_LIST, // a: a refl_value holding a list of names
    REFL_HOOK_NOTIFY,       // a: the event, an int
    REFL_HOOK_MIGRATE,      // self: the document; a: its version, an unsigned
    REFL_HOOK_ENCODE,       // a: the refl_value to fill
    REFL_HOOK_DECODE,       // a: the refl_value to read
    REFL_HOOK_RELOAD,       // a: a refl_ref to the old instance
    REFL_HOOK_GET,          // a: where the value goes
    REFL_HOOK_SET,          // a: the value
    REFL_HOOK_COUNT
} refl_hook_kind;

/// A dynamic property's hook returns REFL_ERROR_NOT_FOUND for a name that is not its own.
typedef struct refl_dynamic_call {
    const char *name;
    struct refl_value *value;
} refl_dynamic_call;

/// Makes typed call number `which` of a declaration, so that no function pointer is ever cast.
typedef refl_status refl_dispatch(uintptr_t which, void *instance, void *a);

/// Stands for a program or a shared library.
typedef struct refl_image {
    void (*on_close)(struct refl_image *image);
    struct refl_module *module;        // NULL unless it is a plugin
    const struct refl_image *replaces; // while it is staged
    struct refl_image *next_staged;
    bool is_known, is_staged;
} refl_image;

/// Stands for a source file, by its address.
typedef struct refl_file {
    refl_image *image;
} refl_file;

/// One declaration in one file. Registration fills it in and links it.
typedef struct refl_node {
    struct refl_node *next;
    const refl_file *file;
    const char *text;
    const uint32_t *words;
    const void *data; // starts with a refl_dispatch pointer; NULL if there is nothing in it
    const char *source;
    struct refl_group *group; // the nodes that declare the same type
} refl_node;

/// Links a type's declaration. It allocates nothing and takes no lock.
void refl_register(refl_node *node, const refl_file *file, const char *text, const uint32_t *words,
                   const void *data, const char *source);

/// Called by the declarations whose members get and set cannot handle with the small part of the
/// library that serves plain ones. The call is what makes the linker add the rest.
void refl_link_composites(void);

REFL_ONE_PER_IMAGE extern refl_image refl_this_image;
// NOLINTNEXTLINE(misc-definitions-in-headers): the linker keeps one.
REFL_ONE_PER_IMAGE refl_image refl_this_image = {NULL, NULL, NULL, NULL, false, false};
REFL_UNUSED static const refl_file refl_this_file = {&refl_this_image};

#if defined(REFL_MAY_BE_SHARED) && !defined(REFL_BUILDING)
/// Takes back a shared library's declarations before dlclose unmaps them.
REFL_DESTRUCTOR static void refl_close_this_image(void)
{
    if (refl_this_image.on_close)
        refl_this_image.on_close(&refl_this_image);
}
#endif

REFL_END_DECLARATIONS

#endif
