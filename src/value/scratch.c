#include "value/scratch.h"

#include <string.h>

void *refl_scratch_open(refl_scratch *scratch, const refl_type *type)
{
    const ptrdiff_t count_offset = refl_recipe_of(type)->count_offset;
    const size_t before = count_offset < 0 ? refl_align_up((size_t)-count_offset, type->align) : 0;
    const size_t after = count_offset > 0 ? (size_t)count_offset + sizeof(uint64_t) : type->size;
    const size_t size = before + after;
    char *room = (char *)scratch->room;
    scratch->allocated = NULL;
    if (size > sizeof scratch->room || type->align > REFL_BASIC_ALIGN)
        room = scratch->allocated = refl_allocate(size, type->align);
    return room ? (char *)memset(room, 0, size) + before : NULL;
}
