/// Vectors, maps, the user's own containers, and editing any of them by reflection.
///
/// An edit that fails changes nothing. After one that moves or frees elements, typed pointers to
/// them from inside the value that was passed in follow them or become NULL. Others are invalid:
/// pointers from outside, `void *`, borrowed strings, those in a refl_value, and those into a
/// user's map that moves its values. Containers are the user's to lock.
#ifndef REFL_CONTAINER_H
#define REFL_CONTAINER_H

#include <refl/access.h>
#include <refl/declare.h>

REFL_BEGIN_DECLARATIONS

/* ---- By reflection ---- */

// `key` leads to an array, sequence or map, or to a pointer or value with one. A ref that comes
// back is to an element that its container owns, and lasts until that is next edited.

/// The number of elements. 0, with an error, if there is no such container.
#define refl_length(ref, key) refl_length_key(ref, REFL_KEY_OF_(key))
size_t refl_length_key(refl_ref ref, refl_key key);

/// A new element with its defaults, at the end or before `index`. `ptr` is NULL on failure.
#define refl_append(ref, key) refl_insert_key(ref, REFL_KEY_OF_(key), SIZE_MAX, NULL)
#define refl_insert(ref, key, index) refl_insert_key(ref, REFL_KEY_OF_(key), index, NULL)

/// The same, with the element set to `value` as refl_set would. It may be one of the elements.
#define refl_append_value(ref, key, value) refl_insert_value(ref, key, SIZE_MAX, value)
#define refl_insert_value(ref, key, index, value) \
    refl_status_of_(refl_insert_key(ref, REFL_KEY_OF_(key), index, REFL_VALUE_AT_(value)))
refl_ref refl_insert_key(refl_ref ref, refl_key key, size_t index, const refl_value *value);

/// The map's element for `map_key`, added with its defaults if it is new. `ptr` is NULL on failure.
#define refl_put(ref, key, map_key) refl_put_key(ref, REFL_KEY_OF_(key), REFL_VALUE_AT_(map_key))
refl_ref refl_put_key(refl_ref ref, refl_key key, const refl_value *map_key);

/// Finalises and removes the element that the key's last step names: `bag[0]`, `prices["rope"]`.
#define refl_remove(ref, key) refl_remove_key(ref, REFL_KEY_OF_(key))
refl_status refl_remove_key(refl_ref ref, refl_key key);

/// Removes a sequence's elements past `length`, or adds ones with their defaults.
#define refl_resize(ref, key, length) refl_resize_key(ref, REFL_KEY_OF_(key), length)
refl_status refl_resize_key(refl_ref ref, refl_key key, size_t length);

/// Removes every element of a sequence or map and frees its storage.
#define refl_clear(ref, key) refl_clear_key(ref, REFL_KEY_OF_(key))
refl_status refl_clear_key(refl_ref ref, refl_key key);

/// Replaces an owned pointer's child with a new one of `type`, or of the pointer's own target type
/// if that is NULL. `ptr` is NULL on failure.
#define refl_emplace(ref, key, type) refl_emplace_key(ref, REFL_KEY_OF_(key), type)
refl_ref refl_emplace_key(refl_ref ref, refl_key key, const refl_type *type);

/// A map's element with the key `wanted`, or a sequence's first element that equals `wanted`, whose
/// index then goes to `index` unless that is NULL. `ptr` is NULL, with no error, if there is none.
#define refl_find_element(ref, key, wanted, index) \
    refl_find_element_key(ref, REFL_KEY_OF_(key), REFL_VALUE_AT_(wanted), index)
refl_ref refl_find_element_key(refl_ref ref, refl_key key, const refl_value *wanted, size_t *index);

/// One entry of a map. A string key is its text, terminated; any other is the integer's address.
typedef struct refl_map_item {
    const void *key;
    size_t key_size; ///< for a string, its length
    void *value;
    void *state; ///< the container's own; NULL before the first entry
    size_t index;
} refl_map_item;

/// Goes through a container, which must not gain or lose elements meanwhile:
///
///     for (refl_cursor at = refl_iterate(hero, "prices"); refl_next(&at);)
///         use(at.key, at.element);
typedef struct refl_cursor {
    refl_value key; ///< the index, or the map's key, borrowed
    refl_ref element;
    refl_ref container; ///< `ptr` is NULL, with an error, if there is no such container
    refl_map_item detail;
} refl_cursor;

/// A cursor before the first element. It owns nothing, so a loop may be left at any point.
#define refl_iterate(ref, key) refl_iterate_key(ref, REFL_KEY_OF_(key))
refl_cursor refl_iterate_key(refl_ref ref, refl_key key);

/// Moves to the next element. False after the last, or if there is no such container.
bool refl_next(refl_cursor *cursor);

/// Elements that lie as in an array.
typedef struct refl_elements {
    void *items; ///< NULL if there are none
    size_t length;
} refl_elements;

/// The elements of an array or sequence, until it is next edited, for bindings that index them
/// directly. It is all zero, with no error, if they do not lie side by side, if one may have a
/// derived type, or if `ref` is anything else.
refl_elements refl_elements_of(refl_ref ref);

/* ---- The user's own containers ---- */

/// How to work a container's storage; refl initialises and finalises the elements in it. A
/// container that is all zero must be empty, and both it and its elements must bear being moved
/// with memcpy. `type` is the member's type, from which refl_element_type gives the elements'.
/// A function that fails leaves the container as it was, and may say why with refl_fail.
typedef struct refl_container_ops {
    const char *element; ///< its spelling; NULL if the member is a pointer to the elements
    const char *key;     ///< a map's key: "char *" or an integer type; NULL for a sequence
    size_t (*length)(const refl_type *type, const void *container);
    /// Frees the storage, of which the elements need nothing more.
    void (*release)(const refl_type *type, void *container);

    /// Sequences. `resize` keeps the leading elements' bytes, and must succeed when it shrinks.
    void *(*at)(const refl_type *type, const void *container, size_t index);
    refl_status (*resize)(const refl_type *type, void *container, size_t length);
    bool contiguous; ///< the elements lie as in an array, which lets refl move them at once

    /// Maps. Keys are as in refl_map_item. `find` gives NULL for a missing key; `insert` copies a
    /// key that is new and gives room for its value, or NULL; `next` fills in the following entry,
    /// which is number `item->index`, or gives false.
    void *(*find)(const refl_type *type, const void *container, const void *key, size_t key_size);
    void *(*insert)(const refl_type *type, void *container, const void *key, size_t key_size);
    void (*erase)(const refl_type *type, void *container, const void *key, size_t key_size);
    bool (*next)(const refl_type *type, const void *container, refl_map_item *item);
} refl_container_ops;

/// Not part of the API.
REFL_INLINE refl_status refl_status_of_(refl_ref made)
{
    return made.ptr ? REFL_OK : refl_last_error()->code;
}

/// What REFL_MAP uses.
extern const refl_container_ops refl_map_ops;

/// What the values of kind REFL_VALUE_LIST and REFL_VALUE_MAP refer to: a vector of values, and a
/// map from strings to values.
typedef struct refl_list {
    refl_value *items;
    size_t count, capacity;
} refl_list;

typedef union refl_dict {
    void *table;
    char **key_type;
    refl_value *value_type;
} refl_dict;

REFL_END_DECLARATIONS

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.

/* ---- In plain typed C. `T` is the container's type and `c` points to one. ---- */

/// REFL_VECTOR(T, Element, attributes...); declares `T` as a struct of `Element *items` and
/// `size_t count, capacity`. It owns its elements, strings included; pointers only with REFL_OWNED.
/// The element type may still be incomplete.
#define REFL_VECTOR(T, ...) REFL_VECTOR_(T, __VA_ARGS__, )
#define REFL_VECTOR_(T, Element, ...)                                          \
    typedef struct T { __typeof__(Element) *items; size_t count, capacity; } T; \
    REFL_DESCRIBE_("V", T, REFL_ATTRIBUTES_(int, __VA_ARGS__)(REFL_HELD_, Element, ))

/// REFL_MAP(T, Key, Value, attributes...); declares an owning map that keeps the order of
/// insertion. `Key` is `char *`, an integer or an enum. Its values never move.
#define REFL_MAP(T, Key, ...) REFL_MAP_(T, Key, __VA_ARGS__, )
#define REFL_MAP_(T, Key, Value, ...)                                                            \
    typedef union T { void *table; __typeof__(Key) *key_type; __typeof__(Value) *value_type; } T; \
    REFL_DESCRIBE_MAP_(T, Key, Value, __VA_ARGS__)
#define REFL_DESCRIBE_MAP_(T, Key, Value, ...)                                                   \
    REFL_DESCRIBE_("M", T, REFL_ATTRIBUTES_(int, REFL_CONTAINER(&refl_map_ops), )(REFL_SELF_, )  \
        (REFL_CHECK_, , , REFL_IS_KEY_(*((T *)0)->key_type), "refl: a map's key must be a string or an integer") \
        (REFL_HELD_, Key, ) REFL_ATTRIBUTES_(int, __VA_ARGS__)(REFL_HELD_, Value, ))
#define REFL_IS_KEY_(x) _Generic(x, char *: 1, const char *: 1, default: REFL_CLASS_OF(x) < REFL_CLASS_POINTER)

/// A pointer to a new element with its defaults, or NULL with an error.
#define refl_vector_append(T, c) refl_vector_insert(T, c, SIZE_MAX)
#define refl_vector_insert(T, c, index) \
    ((__typeof__((c)->items))refl_insert(refl_ref_of(T, c), "", index).ptr)

/// These give a status.
#define refl_vector_remove(T, c, index) refl_remove(refl_ref_of(T, c), (size_t)(index))
#define refl_vector_resize(T, c, length) refl_resize(refl_ref_of(T, c), "", length)
#define refl_vector_clear(T, c) refl_clear(refl_ref_of(T, c), "")

/// A pointer to the first element that equals `wanted`, or NULL.
#define refl_vector_find(T, c, wanted) \
    ((__typeof__((c)->items))refl_find_element(refl_ref_of(T, c), "", wanted, NULL).ptr)

/// A loop in which `item` points to each element. `c` is evaluated more than once.
#define refl_vector_each(item, c) \
    for (__typeof__((c)->items + 0) item = (c)->items; item && item < (c)->items + (c)->count; item++)

/// A pointer to the value for `key`. `find` gives NULL if there is none; `put` adds one with its
/// defaults, and gives NULL only with an error.
#define refl_map_find(T, c, key) \
    ((__typeof__((c)->value_type))refl_find_element(refl_ref_of(T, c), "", key, NULL).ptr)
#define refl_map_put(T, c, key) ((__typeof__((c)->value_type))refl_put(refl_ref_of(T, c), "", key).ptr)

/// The first two give a status, and the third the number of entries.
#define refl_map_remove(T, c, key) refl_map_remove_(refl_ref_of(T, c), refl_value_of(key))
#define refl_map_clear(T, c) refl_clear(refl_ref_of(T, c), "")
#define refl_map_length(T, c) refl_length(refl_ref_of(T, c), "")

/// A loop in which `entry.key` is each key and `entry.value` points to its value, which the body
/// may remove.
#define refl_map_each(entry, c)                                                                  \
    for (struct { REFL_KEY_TYPE_(c) key; __typeof__((c)->value_type + 0) value; void *next; }    \
             entry = {0, NULL, (c)->table};                                                      \
         (entry.value = (__typeof__(entry.value))refl_map_step(                                  \
              &entry.next, __alignof__(*entry.value), &entry.key, REFL_KEY_SIZE_(entry.key)));)
#ifdef __cplusplus
#define REFL_KEY_TYPE_(c) std::remove_cv_t<std::remove_pointer_t<decltype((c)->key_type)>>
#else
#define REFL_KEY_TYPE_(c) REFL_DECAYED(*(c)->key_type)
#endif
#define REFL_KEY_SIZE_(key) (REFL_CLASS_OF(key) == REFL_CLASS_POINTER ? 0 : sizeof(__typeof__(key)))

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

REFL_BEGIN_DECLARATIONS

/* ---- Not part of the API ---- */

/// Gives the value of the entry at `*next`, stores its key (a string if `key_size` is 0), moves on.
void *refl_map_step(void **next, size_t align, void *key, size_t key_size);

REFL_INLINE refl_status refl_map_remove_(refl_ref map, refl_value key)
{
    return refl_remove_key(map, refl_steps(&key, 1));
}

REFL_END_DECLARATIONS

#endif
