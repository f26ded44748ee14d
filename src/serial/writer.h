/// Writing: the rules (write*.c) go through a value and tell a format's sink what to put down.
#ifndef REFL_SERIAL_WRITER_H
#define REFL_SERIAL_WRITER_H

#include "serial/links.h"

typedef struct refl_writer refl_writer;

/// An open list or map.
typedef struct refl_nest {
    bool is_map;
    bool is_terse;  // a list of numbers, which is better off on few lines
    size_t most;    // items that it may get
    size_t count;   // items so far
    size_t start;   // the sink's own
    void *contents; // the sink's own
} refl_nest;

typedef struct refl_sink {
    refl_status (*null)(refl_writer *w);
    refl_status (*boolean)(refl_writer *w, bool value);
    refl_status (*number)(refl_writer *w, refl_number number);
    refl_status (*single)(refl_writer *w, float value);
    refl_status (*text)(refl_writer *w, refl_string text); // fails unless it is UTF-8
    refl_status (*open)(refl_writer *w, refl_nest *nest);
    /// Comes before each item. `key` is a map's.
    refl_status (*item)(refl_writer *w, refl_nest *nest, refl_string key);
    refl_status (*close)(refl_writer *w, const refl_nest *nest);

    /// The rest are optional.
    refl_status (*bytes)(refl_writer *w, const void *bytes, size_t size);
    refl_status (*number_key)(refl_writer *w, refl_number key);
    /// Writes a struct, array or sequence that has a shortcut and no base, as the rules would.
    refl_status (*quick)(refl_writer *w, const refl_form *form, const void *at);
} refl_sink;

struct refl_writer {
    const refl_sink *sink;
    refl_buffer *out;           // for JSON and CBOR
    refl_value *slot;           // for a document: where the next value goes
    size_t depth;               // towards the limit
    size_t level;               // of indentation
    refl_write_options options; // with its defaults filled in
    refl_spot root;
    refl_pile blocks, type_names;
    refl_buffer text;
};

/// Sets up a writer in which only `sink` and its output are set. Closing frees what writes cache.
refl_status refl_writer_open(refl_writer *w, refl_ref root, const refl_write_options *options);
void refl_writer_close(refl_writer *w);

/// Opens the writer and writes `ref`.
refl_status refl_write_root(refl_writer *w, refl_ref ref, const refl_write_options *options);

/// The same into a buffer, which is terminated, and as it was after a failure.
refl_status refl_write_buffer(const refl_sink *sink, refl_ref ref, refl_buffer *out,
                              const refl_write_options *options);

refl_status refl_write_form(refl_writer *w, const refl_form *form, const void *at,
                            const void *base);
refl_status refl_write_field(refl_writer *w, const refl_field *field, const char *owner,
                             const void *base);
refl_status refl_write_scalar(refl_writer *w, const refl_form *form, const void *at);
refl_status refl_write_value(refl_writer *w, const refl_value *value);

/// A value that a hook made, which is only data.
refl_status refl_write_plain(refl_writer *w, const refl_value *value);

/// `{"$type": name, "$value": ...}`: the caller writes the value between these two.
refl_status refl_open_box(refl_writer *w, refl_nest *box, const char *name);
refl_status refl_write_object(refl_writer *w, refl_ref object);

/// The name in files of a type that a reader will find again, among those derived from `base`.
refl_status refl_name_type(refl_writer *w, const refl_type *type, const refl_type *base,
                           const char **name);

REFL_INLINE refl_status refl_open_nest(refl_writer *w, refl_nest *nest)
{
    if (REFL_UNLIKELY(w->depth++ >= w->options.max_depth))
        return refl_fail_too_deep(w->options.max_depth);
    return w->sink->open(w, nest);
}

REFL_INLINE refl_status refl_next_in_nest(refl_writer *w, refl_nest *nest, refl_string key)
{
    const refl_status status = w->sink->item(w, nest, key);
    nest->count++;
    return status;
}

REFL_INLINE refl_status refl_close_nest(refl_writer *w, const refl_nest *nest)
{
    w->depth--;
    return w->sink->close(w, nest);
}

/// The end of the output, with room for `size` more bytes; or NULL with an error.
REFL_INLINE char *refl_room(refl_writer *w, size_t size)
{
    refl_buffer *out = w->out;
    if (REFL_UNLIKELY(size >= out->capacity - out->size) &&
        refl_buffer_reserve(out, size) != REFL_OK)
        return NULL;
    return out->data + out->size;
}

REFL_INLINE refl_status refl_written_to(refl_writer *w, const char *end)
{
    w->out->size = (size_t)(end - w->out->data);
    return REFL_OK;
}

#endif
