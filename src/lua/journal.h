/// Journals: the latest edits that C code has made, through refl, to a sequence with a fixed place
/// in an anchor's instance. Handles to its elements follow them. Nothing here touches Lua.
#ifndef REFL_LUA_JOURNAL_H
#define REFL_LUA_JOURNAL_H

#include <refl/sequence.h>

typedef struct journal {
    struct journal *next;
    int number;   // among its anchor's, from 1
    size_t depth; // how many steps lead to the sequence
    uint64_t path_hash;
    refl_sequence_watch watch; // it skips the edits of scripts, which have shifts
} journal;

journal *refl_lua_find_journal(journal *list, const void *sequence, uint64_t path_hash);

/// The same, but it is started if it is new. NULL comes with an error.
journal *refl_lua_journal(journal **list, refl_ref sequence, uint64_t path_hash, size_t depth);

void refl_lua_free_journals(journal *list);

/// Takes an index through the edits from number `first` up to `end`. False if its element is gone,
/// or if those edits have been forgotten.
bool refl_lua_replay(const journal *j, uint64_t first, uint64_t end, uint64_t *index);

#endif
