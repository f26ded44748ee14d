/// Writes CBOR, with definite lengths and the shortest heads.
#include "serial/cbor/syntax.h"
#include "serial/utf8.h"

#include <string.h>

static refl_status put_head(refl_writer *w, unsigned major, uint64_t argument)
{
    char *out = refl_room(w, REFL_CBOR_HEAD_MAX);
    return out ? refl_written_to(w, refl_cbor_put_head(out, major, argument)) : REFL_ERROR_MEMORY;
}

static refl_status put_null(refl_writer *w)
{
    return put_head(w, REFL_CBOR_NULL, 0);
}

static refl_status put_boolean(refl_writer *w, bool value)
{
    return put_head(w, REFL_CBOR_FALSE, value);
}

static refl_status put_number(refl_writer *w, refl_number number)
{
    char *out = refl_room(w, REFL_CBOR_HEAD_MAX);
    if (!out)
        return REFL_ERROR_MEMORY;
    if (number.kind == REFL_NUMBER_INT)
        return refl_written_to(w, refl_cbor_put_int(out, number.integer));
    *out = (char)(number.kind == REFL_NUMBER_REAL ? REFL_CBOR_DOUBLE : REFL_CBOR_FOLLOWS + 3);
    refl_store64(out + 1, refl_big64(number.natural));
    return refl_written_to(w, out + REFL_CBOR_HEAD_MAX);
}

static refl_status put_single(refl_writer *w, float value)
{
    char *out = refl_room(w, 1 + sizeof value);
    if (!out)
        return REFL_ERROR_MEMORY;
    *out = (char)REFL_CBOR_SINGLE;
    refl_store32(out + 1, refl_big32(refl_load32(&value)));
    return refl_written_to(w, out + 1 + sizeof value);
}

static refl_status put_string(refl_writer *w, unsigned major, const void *bytes, size_t size)
{
    char *out = refl_room(w, REFL_CBOR_HEAD_MAX + size);
    if (!out)
        return REFL_ERROR_MEMORY;
    out = refl_cbor_put_head(out, major, size);
    if (size > 0)
        memcpy(out, bytes, size);
    return refl_written_to(w, out + size);
}

static refl_status put_bytes(refl_writer *w, const void *bytes, size_t size)
{
    return put_string(w, REFL_CBOR_BYTES, bytes, size);
}

static refl_status put_text(refl_writer *w, refl_string text)
{
    return refl_is_utf8(text.text, text.length)
               ? put_string(w, REFL_CBOR_TEXT, text.text, text.length)
               : refl_fail_utf8(REFL_ERROR_RANGE, text.text, text.length);
}

static unsigned major_of(const refl_nest *nest)
{
    return nest->is_map ? REFL_CBOR_MAP : REFL_CBOR_LIST;
}

static refl_status open_nest(refl_writer *w, refl_nest *nest)
{
    nest->start = w->out->size;
    return put_head(w, major_of(nest), nest->most);
}

static refl_status next_item(refl_writer *w, refl_nest *nest, refl_string key)
{
    return nest->is_map ? put_text(w, key) : REFL_OK;
}

/// Corrects the head if items were left out.
static refl_status close_nest(refl_writer *w, const refl_nest *nest)
{
    if (nest->count == nest->most)
        return REFL_OK;
    char head[REFL_CBOR_HEAD_MAX];
    char *start = w->out->data + nest->start;
    const size_t old_size = (size_t)(refl_cbor_put_head(head, 0, nest->most) - head);
    const size_t size = (size_t)(refl_cbor_put_head(head, major_of(nest), nest->count) - head);
    memcpy(start, head, size);
    if (size < old_size)
        memmove(start + size, start + old_size, w->out->size - nest->start - old_size);
    w->out->size -= old_size - size;
    return REFL_OK;
}

const refl_sink refl_cbor_sink = {
    .null = put_null,
    .boolean = put_boolean,
    .number = put_number,
    .single = put_single,
    .text = put_text,
    .open = open_nest,
    .item = next_item,
    .close = close_nest,
    .quick = refl_cbor_quick_write,
    .bytes = put_bytes,
    .number_key = put_number,
};

refl_status refl_cbor_write(refl_ref ref, refl_buffer *out, const refl_write_options *options)
{
    return refl_write_buffer(&refl_cbor_sink, ref, out, options);
}
