#include "serial/agenda.h"

#include <limits.h>
#include <string.h>

enum {
    PAGE_ROOM = 960,
    NUMBER_MAX = sizeof(uintptr_t) * CHAR_BIT / 7 + 1, // bytes
    HEAD_MAX = 5 * NUMBER_MAX,                         // those of a chore without its data
};

typedef struct refl_agenda_page {
    struct refl_agenda_page *next;
    size_t size, capacity;
    unsigned char bytes[];
} page;

/// What many chores have in common.
typedef struct heading {
    unsigned kind;
    bool has_path, has_data;
    const void *subject;
} heading;

static unsigned char *put_number(unsigned char *to, uintptr_t number)
{
    for (; number >= 0x80; number >>= 7)
        *to++ = (unsigned char)(number | 0x80);
    *to++ = (unsigned char)number;
    return to;
}

static uintptr_t take_number(refl_agenda_place *place)
{
    uintptr_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        const unsigned byte = place->page->bytes[place->offset++];
        number |= (uintptr_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
}

/// The sign goes last, so that a short step back is a small number too.
static unsigned char *put_step(unsigned char *to, uintptr_t *last, const void *address)
{
    const uintptr_t step = (uintptr_t)address - *last;
    *last += step;
    return put_number(to, step > UINTPTR_MAX / 2 ? ~(step << 1) : step << 1);
}

static void *take_step(refl_agenda_place *place, uintptr_t *last)
{
    const uintptr_t number = take_number(place);
    *last += number & 1 ? ~(number >> 1) : number >> 1;
    return (void *)*last;
}

static refl_status find_heading(refl_pile *headings, const refl_chore *chore, size_t *index)
{
    const heading wanted = {chore->kind, chore->path != NULL, chore->data.text != NULL,
                            chore->subject};
    for (*index = 0; *index < headings->count; ++*index) {
        const heading *known = (const heading *)headings->items + *index;
        if (known->subject == wanted.subject && known->kind == wanted.kind &&
            known->has_path == wanted.has_path && known->has_data == wanted.has_data)
            return REFL_OK;
    }
    heading *added = refl_pile_push(headings, sizeof *added);
    if (added)
        *added = wanted;
    return added ? REFL_OK : REFL_ERROR_MEMORY;
}

static page *page_with_room(refl_agenda *agenda, refl_arena *arena, size_t size)
{
    page *last = agenda->end.page;
    if (last && last->capacity - last->size >= size)
        return last;
    const size_t capacity = size > PAGE_ROOM ? size : PAGE_ROOM;
    page *added = refl_arena_array(arena, 1, sizeof *added + capacity);
    if (added) {
        added->capacity = capacity;
        *(last ? &last->next : &agenda->first) = agenda->end.page = added;
    }
    return added;
}

refl_status refl_agenda_add(refl_agenda *agenda, refl_arena *arena, const refl_chore *chore)
{
    size_t index = 0;
    REFL_TRY(find_heading(&agenda->headings, chore, &index));
    page *last = page_with_room(agenda, arena, HEAD_MAX + chore->data.length);
    if (!last)
        return REFL_ERROR_MEMORY;
    unsigned char *to = put_number(last->bytes + last->size, index);
    to = put_step(put_step(to, &agenda->end.at, chore->at), &agenda->end.mark, chore->mark);
    if (chore->path)
        to = put_number(to, (uintptr_t)chore->path);
    if (chore->data.text) {
        to = put_number(to, chore->data.length);
        memcpy(to, chore->data.text, chore->data.length);
        to += chore->data.length;
    }
    last->size = (size_t)(to - last->bytes);
    agenda->end.index++;
    return REFL_OK;
}

refl_chore refl_agenda_next(const refl_agenda *agenda, refl_agenda_place *place)
{
    if (!place->page || place->offset == place->page->size) {
        place->page = place->page ? place->page->next : agenda->first;
        place->offset = 0;
    }
    const heading *common = (const heading *)agenda->headings.items + take_number(place);
    refl_chore chore = {.kind = common->kind, .subject = common->subject};
    chore.at = take_step(place, &place->at);
    chore.mark = take_step(place, &place->mark);
    if (common->has_path)
        chore.path = (const void *)take_number(place);
    if (common->has_data) {
        chore.data.length = take_number(place);
        chore.data.text = (const char *)place->page->bytes + place->offset;
        place->offset += chore.data.length;
    }
    place->index++;
    return chore;
}
