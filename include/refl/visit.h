/// Going through all that a value holds, for serializers, editors and the like.
#ifndef REFL_VISIT_H
#define REFL_VISIT_H

#include <refl/value.h>

REFL_BEGIN_DECLARATIONS

enum {
    REFL_MAX_VISIT_DEPTH = 512
};

typedef enum refl_visit_event {
    REFL_VISIT_VALUE, ///< a number, string, type, NULL, reference or opaque member
    REFL_VISIT_ENTER, ///< a struct, array, sequence or map, before its parts
    REFL_VISIT_LEAVE, ///< the same after its parts
} refl_visit_event;

typedef enum refl_visit_action {
    REFL_VISIT_CONTINUE,
    REFL_VISIT_SKIP, ///< after REFL_VISIT_ENTER: no parts and no REFL_VISIT_LEAVE follow
    REFL_VISIT_STOP, ///< ends the visit, which succeeds
    REFL_VISIT_FAIL, ///< ends the visit with the error that the visitor recorded, as by refl_fail
} refl_visit_action;

/// What a visitor is told. It, and the text in it, last until the visitor returns.
typedef struct refl_visited {
    refl_visit_event event;
    /// For an owned pointer or a refl_value that has an instance: that instance, with its real
    /// type. For what cannot be read safely, such as a pointer in a union with no tag: a `void`.
    refl_ref ref;
    const refl_type *declared;         ///< the type of the member or element itself
    const refl_property *property;     ///< NULL for the root and for elements
    const struct refl_visited *parent; ///< NULL for the root; its `path` runs on into this one's
    const char *path;                  ///< from the root, as refl_get takes it
    refl_value key;                    ///< the name, index or map key; nil for the root
    size_t index;                      ///< how many parts of the parent came before
    size_t length;                     ///< how many elements or live properties it has
    size_t depth;                      ///< 0 for the root
    bool temporary; ///< `ref` is, or lies in, a copy of a bit-field, an atomic or a getter's result
} refl_visited;

typedef refl_visit_action refl_visitor(void *user, const refl_visited *at);

/// Calls `visitor` for the value and then, in order, for its properties and elements: hidden and
/// transient ones and getters too, but of a tagged union only the live member. References are not
/// followed, though a root that is a refl_value stands for what it borrows. The visitor may write
/// through `at->ref`, but must not resize or free what is being visited. Fails with
/// REFL_ERROR_LIMIT if it is deeper than REFL_MAX_VISIT_DEPTH. The value is the user's to lock.
refl_status refl_visit(refl_ref ref, refl_visitor *visitor, void *user);

REFL_END_DECLARATIONS

#endif
