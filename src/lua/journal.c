#include "lua/journal.h"

journal *refl_lua_find_journal(journal *list, const void *sequence, uint64_t path_hash)
{
    while (list && (list->watch.sequence.ptr != sequence || list->path_hash != path_hash))
        list = list->next;
    return list;
}

journal *refl_lua_journal(journal **list, refl_ref sequence, uint64_t path_hash, size_t depth)
{
    journal *known = refl_lua_find_journal(*list, sequence.ptr, path_hash);
    if (known)
        return known;
    journal *made = refl_allocate(sizeof *made, REFL_ALIGNOF(journal));
    if (!made)
        return NULL;
    *made = (journal){.next = *list,
                      .number = *list ? (*list)->number + 1 : 1,
                      .depth = depth,
                      .path_hash = path_hash};
    refl_watch_sequence(&made->watch, sequence);
    return *list = made;
}

void refl_lua_free_journals(journal *list)
{
    for (journal *next = NULL; list; list = next) {
        next = list->next;
        refl_watch_sequence(&list->watch, (refl_ref){0});
        refl_free(list);
    }
}

bool refl_lua_replay(const journal *j, uint64_t first, uint64_t end, uint64_t *index)
{
    if (first < end && j->watch.count - first > REFL_WATCHED_SPLICES)
        return false;
    for (uint64_t number = first; number < end; number++) {
        const refl_splice *edit = &j->watch.splices[number % REFL_WATCHED_SPLICES];
        if (*index < edit->index)
            continue;
        if (*index - edit->index < edit->removed)
            return false;
        *index = *index - edit->removed + edit->added;
    }
    return true;
}
