/// Lists of attributes, as markers and side files give them. They stay C text: what they mean is
/// for the compiler that reads the output.
#ifndef REFL_GEN_ATTRIBUTES_H
#define REFL_GEN_ATTRIBUTES_H

#include "gen/support.h"

#define GEN_WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$"

typedef struct gen_attribute {
    const char *name; ///< empty for one that the user's own macro has expanded already
    const char *text; ///< all of it, on one line and without comments
    gen_place place;
} gen_attribute;

/// Terminated text that is being read.
typedef struct gen_scanner {
    const char *at;
    gen_place place;
    const char *problem; ///< why reading stopped at `place`, or NULL
} gen_scanner;

void gen_advance(gen_scanner *in, size_t count);

/// Records the first problem, and returns false.
bool gen_refuse(gen_scanner *in, gen_place place, const char *problem);

/// Skips spaces and comments, and with `lines` the ends of lines too.
void gen_skip_blanks(gen_scanner *in, bool lines);

/// Appends a gen_attribute for each one up to the end of the line. The list goes on past it after a
/// comma or inside parentheses.
bool gen_read_attributes(gen_scanner *in, gen_list *attributes);

/// Appends `given` unless `held` ends with it already: a type is met once for each of its names.
void gen_add_attributes(gen_list *held, const gen_list *given);

/// The first attribute of that name, or NULL.
const gen_attribute *gen_find_attribute(const gen_list *attributes, const char *name);

/// What stands between an attribute's parentheses; empty if it has none.
const char *gen_attribute_argument(const gen_attribute *attribute);

#endif
