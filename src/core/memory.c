#include "core/memory.h"

#include <string.h>

bool refl_uses_malloc;
static bool used;
static refl_allocator custom;

refl_status refl_set_allocator(const refl_allocator *allocator)
{
    if (!allocator || !allocator->allocate || !allocator->release)
        return refl_fail_null("the allocator, or its allocate or release function,");
    if (REFL_LOAD_RELAXED(&used))
        return refl_fail(REFL_ERROR_STATE, "refl has allocated already; set the allocator first");
    custom = *allocator;
    return REFL_OK;
}

static void *allocate_from_system(size_t size, size_t align)
{
    if (align <= REFL_BASIC_ALIGN)
        return malloc(size);
    return refl_system_aligned(size, align);
}

static void *checked(void *block)
{
    if (!block)
        refl_record_no_memory();
    return block;
}

void *refl_allocate(size_t size, size_t align)
{
    if (align == 0 || (align & (align - 1)) != 0) {
        refl_fail(REFL_ERROR_ARGUMENT, "the alignment %zu is not a power of two", align);
        return NULL;
    }
    if (!REFL_LOAD_RELAXED(&used)) {
        REFL_STORE_RELAXED(&used, true);
        REFL_STORE_RELAXED(&refl_uses_malloc, !custom.allocate);
    }
    if (size > PTRDIFF_MAX)
        return checked(NULL);
    size += size == 0;
    return checked(custom.allocate ? custom.allocate(custom.user, size, align)
                                   : allocate_from_system(size, align));
}

void refl_free(void *block)
{
    if (!custom.release)
        refl_system_free(block);
    else if (block)
        custom.release(custom.user, block);
}

void *refl_reallocate(void *block, size_t old_count, size_t count, size_t size, size_t align)
{
    if (size > 0 && count > PTRDIFF_MAX / size) {
        refl_fail(REFL_ERROR_MEMORY, "%zu items of %zu bytes overflow the size of a block", count,
                  size);
        return NULL;
    }
    const size_t old_bytes = old_count * size;
    const size_t bytes = count * size;
    if (block && old_bytes > 0 && bytes > 0) {
        if (custom.reallocate)
            return checked(custom.reallocate(custom.user, block, old_bytes, bytes, align));
        if (!custom.allocate && align <= REFL_BASIC_ALIGN)
            return checked(realloc(block, bytes));
    }
    void *moved = refl_allocate(bytes, align);
    if (moved && block) {
        memcpy(moved, block, old_bytes < bytes ? old_bytes : bytes);
        refl_free(block);
    }
    return moved;
}

char *refl_string_copy(const char *text, size_t length)
{
    char *copy = refl_allocate_inline(length + 1, 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

char *refl_string_new(const char *text)
{
    if (!text) {
        refl_record_null("the text");
        return NULL;
    }
    return refl_string_copy(text, strlen(text));
}

bool refl_pile_grow(refl_pile *pile, size_t size)
{
    const size_t capacity = pile->capacity * 2 + 8;
    void *items = refl_reallocate(pile->allocated ? pile->items : NULL, pile->capacity, capacity,
                                  size, REFL_BASIC_ALIGN);
    if (!items)
        return false;
    if (!pile->allocated && pile->count > 0)
        memcpy(items, pile->items, pile->count * size);
    *pile = (refl_pile){items, pile->count, capacity, true};
    return true;
}
