/// Reads side files, which give attributes to a header that cannot be edited:
///
///     Mesh.vertices: REFL_COUNT(vertex_count), REFL_DOC("Corners")
#ifndef REFL_GEN_SIDE_FILE_H
#define REFL_GEN_SIDE_FILE_H

#include "gen/attributes.h"

typedef struct gen_rule {
    const char *owner;  ///< a pattern for types and functions
    const char *member; ///< a pattern for their members, constants or parameters, or NULL
    gen_list attributes;
    gen_place place;
} gen_rule;

/// Appends a gen_rule for each entry of `text`, which has a zero after its `size` bytes. Returns
/// NULL, or else what is wrong and, in `place`, where.
const char *gen_parse_side_file(const char *path, const char *text, size_t size, gen_list *rules,
                                gen_place *place);

#endif
