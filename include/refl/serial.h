/// Saving and loading any reflected value as JSON, as CBOR or as a refl_value document.
///
/// A read's target comes from refl_init or is all zero. The read replaces its saved properties and
/// leaves its other members alone; if it fails, the target is as it was. Input needs no terminator
/// and is never written to. Options may be NULL, and all zero is the default. These functions are
/// safe from any thread; instances are the user's to lock. They keep none of their arguments.
#ifndef REFL_SERIAL_H
#define REFL_SERIAL_H

#include <refl/value.h>

REFL_BEGIN_DECLARATIONS

enum {
    REFL_DEFAULT_MAX_DEPTH = 100,    ///< arrays and objects inside one another
    REFL_DEFAULT_MAX_SIZE = 1 << 30, ///< bytes of input
};

typedef enum refl_format {
    REFL_FORMAT_AUTO, ///< CBOR if the file's name ends in `.cbor`, and otherwise JSON
    REFL_FORMAT_JSON,
    REFL_FORMAT_CBOR,
} refl_format;

typedef struct refl_read_options {
    bool ignore_unknown; ///< skip keys that no property claims, instead of failing
    bool merge;          ///< missing keys keep their values; objects merge, arrays are replaced
    bool strict;         ///< JSON: RFC 8259 only, so no comments, trailing commas or BOM
    bool plain_values;   ///< a refl_value takes the document as it is, with no `$type` read
    bool unique_keys;    ///< refuse a repeated key even if the target is a refl_value
    refl_format format;  ///< for refl_load
    const char *name;    ///< what errors call the input; refl_load gives the file's path
    size_t max_depth;    ///< 0 is REFL_DEFAULT_MAX_DEPTH. Each level takes some stack.
    size_t max_size;     ///< 0 is REFL_DEFAULT_MAX_SIZE

    /// With `ignore_unknown`: gets the path of each key that is skipped, such as `users[2].age`,
    /// which lasts for the call. The read may still fail afterwards.
    void (*on_unknown)(void *user, const char *path);

    /// Turns the `form` that `encode_object` gave back into an object, which it stores in `*object`
    /// (with a NULL `ptr` for none). `type` is what the reference points to, or NULL in a
    /// refl_value. Without this, a reference to an object must be null.
    refl_status (*decode_object)(void *user, const refl_type *type, const refl_value *form,
                                 refl_ref *object);
    void *user; ///< passed to the functions above
} refl_read_options;

typedef struct refl_write_options {
    unsigned indent;    ///< JSON: spaces for each level, up to 16. 0 is one line; in refl_save, 2.
    bool compact;       ///< JSON on one line, also in refl_save
    bool plain_values;  ///< a refl_value gives only its data, with no `$type` around an instance
    refl_format format; ///< for refl_save
    size_t max_depth;   ///< 0 is REFL_DEFAULT_MAX_DEPTH. Each level takes some stack.

    /// Gives the form of a reference to an object, such as its name. `*form` starts as nil, and is
    /// then refl's to free. Without this, a reference to an object must be NULL.
    refl_status (*encode_object)(void *user, refl_ref object, refl_value *form);
    void *user; ///< passed to `encode_object`
} refl_write_options;

/// Append `ref` to `out`. What could not be read back, such as a number out of its range or text
/// that is not UTF-8, is an error, after which `out->size` is as it was.
refl_status refl_json_write(refl_ref ref, refl_buffer *out, const refl_write_options *options);
refl_status refl_cbor_write(refl_ref ref, refl_buffer *out, const refl_write_options *options);

/// Read one document, which must fill the `size` bytes, into `ref`.
refl_status refl_json_read(refl_ref ref, const char *text, size_t size,
                           const refl_read_options *options);
refl_status refl_cbor_read(refl_ref ref, const void *bytes, size_t size,
                           const refl_read_options *options);

/// Replaces `*document` with what a file of `ref` would hold: nil, bools, numbers, strings, lists
/// and maps, all owned. The caller finalises it. On failure it is as it was.
refl_status refl_document_write(refl_ref ref, refl_value *document,
                                const refl_write_options *options);

/// Reads such a document, which it only borrows, into `ref`.
refl_status refl_document_read(refl_ref ref, const refl_value *document,
                               const refl_read_options *options);

/// Writes `ref` to a file. A failure, a full disk or a crash leaves the old file whole. The file
/// keeps its permissions, and a symbolic link is followed.
refl_status refl_save(refl_ref ref, const char *path, const refl_write_options *options);

/// Reads a file into `ref`. Errors name the file and the place in it.
refl_status refl_load(refl_ref ref, const char *path, const refl_read_options *options);

REFL_END_DECLARATIONS

#endif
