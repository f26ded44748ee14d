/// The parts of the JSON writer, and where indented text breaks its lines.
#ifndef REFL_SERIAL_JSON_LAYOUT_H
#define REFL_SERIAL_JSON_LAYOUT_H

#include "serial/writer.h"

extern const refl_sink refl_json_sink;

refl_status refl_json_quick_write(refl_writer *w, const refl_form *form, const void *at);

enum {
    REFL_JSON_TERSE_ITEMS = 16, // the most numbers that share a line
    REFL_JSON_GAP_ROOM = 24,    // beside the indentation itself
};

/// The spaces before the items of the innermost nest; 0 if the text is not indented.
REFL_INLINE size_t refl_json_margin(const refl_writer *w)
{
    return w->level * w->options.indent;
}

REFL_INLINE char *refl_json_put_line(char *out, size_t spaces)
{
    *out++ = '\n';
    size_t at = 0;
    do {
        __builtin_memset(out + at, ' ', 16);
        REFL_OPAQUE(at); // or the loop becomes a call
    } while ((at += 16) < spaces);
    return out + spaces;
}

/// Whether the items are on lines of their own.
REFL_INLINE bool refl_json_is_spread(const refl_nest *nest)
{
    return !nest->is_terse || nest->most > REFL_JSON_TERSE_ITEMS;
}

/// What comes before an item.
REFL_INLINE char *refl_json_put_gap(char *out, const refl_nest *nest, size_t margin)
{
    *out = ',';
    out += nest->count > 0;
    if (margin == 0)
        return out;
    if (refl_json_is_spread(nest) && (!nest->is_terse || nest->count % REFL_JSON_TERSE_ITEMS == 0))
        return refl_json_put_line(out, margin);
    *out = ' ';
    return out + (nest->count > 0);
}

REFL_INLINE char *refl_json_put_open(refl_writer *w, char *out, const refl_nest *nest)
{
    w->level++;
    *out = nest->is_map ? '{' : '[';
    return out + 1;
}

REFL_INLINE char *refl_json_put_close(refl_writer *w, char *out, const refl_nest *nest,
                                      size_t margin)
{
    w->level--;
    if (margin > 0 && nest->count > 0 && refl_json_is_spread(nest))
        out = refl_json_put_line(out, margin - w->options.indent);
    *out = nest->is_map ? '}' : ']';
    return out + 1;
}

#endif
