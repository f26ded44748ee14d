#include "serial/patch/journal.h"

#include "value/init.h"
#include "value/reference.h"
#include "value/release.h"

void *refl_journal_add(refl_journal *j, size_t size, void (*undo)(refl_deed *),
                       void (*finish)(refl_deed *))
{
    refl_deed *deed = refl_arena_array(&j->arena, 1, size);
    if (deed) {
        *deed = (refl_deed){j->last, undo, finish, j->open};
        j->last = deed;
    }
    return deed;
}

char *refl_journal_room(refl_journal *j, const refl_type *type, size_t count)
{
    char *room = refl_arena_array(&j->arena, 1, count * type->size + type->align);
    return room ? room + (refl_align_up((uintptr_t)room, type->align) - (uintptr_t)room) : NULL;
}

void refl_journal_end(refl_journal *j, refl_ref root, refl_status status)
{
    const bool takes_back = status != REFL_OK && j->ran_user_code;
    if (takes_back)
        refl_spares_inspect(j);
    for (refl_deed *deed = j->last; deed; deed = deed->earlier) {
        const bool stands = status == REFL_OK || refl_spare_is_needed(deed->spare);
        void (*end)(refl_deed *) = stands ? deed->finish : deed->undo;
        if (end)
            end(deed);
    }
    if (takes_back)
        refl_spares_settle(j, root);
    refl_pile_free(&j->moves);
}

typedef struct slot_deed {
    refl_deed deed;
    const refl_type *type;
    void *at;
    refl_value old; // of a reference: its bytes
    void *target;   // and where it was pointed
} slot_deed;

static void destroy(refl_deed *deed)
{
    const slot_deed *created = (slot_deed *)deed;
    refl_release_instance(created->type, created->at);
}

refl_status refl_journal_create(refl_journal *j, const refl_type *type, void *at)
{
    REFL_TRY(refl_check_creatable(type));
    slot_deed *created = refl_journal_add(j, sizeof *created, NULL, NULL);
    if (!created)
        return REFL_ERROR_MEMORY;
    REFL_TRY(refl_init_all(type, at, 1));
    created->type = type;
    created->at = at;
    created->deed.undo = destroy;
    return REFL_OK;
}

static void point_back(refl_deed *deed)
{
    const slot_deed *pointed = (slot_deed *)deed;
    memcpy(pointed->at, &pointed->old, pointed->type->size);
}

static void point_back_unless_changed(refl_deed *deed)
{
    const slot_deed *pointed = (slot_deed *)deed;
    if (refl_reference_get(pointed->type, pointed->at) == pointed->target)
        point_back(deed);
}

refl_status refl_journal_outlasts(void *journal, void *start, size_t size)
{
    for (refl_deed *deed = ((refl_journal *)journal)->last; deed; deed = deed->earlier)
        if (deed->undo == point_back &&
            (uintptr_t)((slot_deed *)deed)->at - (uintptr_t)start < size)
            *deed = (refl_deed){deed->earlier, point_back_unless_changed, NULL, NULL};
    return REFL_OK;
}

refl_status refl_journal_point(refl_journal *j, const refl_type *type, void *slot, void *target)
{
    if (refl_reference_get(type, slot) == target)
        return REFL_OK;
    slot_deed *pointed = refl_journal_add(j, sizeof *pointed, point_back, NULL);
    if (!pointed)
        return REFL_ERROR_MEMORY;
    pointed->type = type;
    pointed->at = slot;
    pointed->target = target;
    memcpy(&pointed->old, slot, type->size);
    refl_reference_set(type, slot, target);
    return REFL_OK;
}

/// An array inside an element moves from where that element has moved to. So references follow the
/// moves one depth at a time, within which none overlap.
typedef struct move {
    refl_relocation relocation;
    unsigned depth;
} move;

static refl_status add_move(refl_journal *j, move noted)
{
    move *added = refl_pile_push(&j->moves, sizeof *added);
    if (added)
        *added = noted;
    return added ? REFL_OK : REFL_ERROR_MEMORY;
}

refl_status refl_journal_move(refl_journal *j, const void *from, size_t size, void *to)
{
    if (!j->watches || from == to || size == 0)
        return REFL_OK;
    return add_move(j, (move){{(uintptr_t)from, size, to}, j->depth});
}

static refl_status doom_block(void *journal, void *start, size_t size)
{
    return add_move(journal, (move){{(uintptr_t)start, size, NULL}, 0});
}

refl_status refl_journal_doom(refl_journal *j, const refl_type *type, void *instance)
{
    const refl_tracer tracer = {.block = doom_block, .context = j};
    return j->watches ? refl_trace(type, instance, 1, &tracer) : REFL_OK;
}

typedef struct following {
    refl_journal *journal;
    refl_pile relocations;
} following;

static refl_status follow_one(void *context, const refl_type *type, void *slot)
{
    following *f = context;
    return refl_journal_point(f->journal, type, slot,
                              refl_relocated(&f->relocations, refl_reference_get(type, slot)));
}

static int by_depth(const void *a, const void *b)
{
    const unsigned left = ((const move *)a)->depth, right = ((const move *)b)->depth;
    return (left > right) - (left < right);
}

refl_status refl_journal_follow(refl_journal *j, refl_ref root)
{
    move *moves = j->moves.items;
    const size_t count = j->moves.count;
    following f = {.journal = j};
    refl_status status = REFL_OK;
    if (count > 1)
        qsort(moves, count, sizeof *moves, by_depth);
    for (size_t i = 0; status == REFL_OK && i < count; i++) {
        const refl_relocation *r = &moves[i].relocation;
        status = refl_relocation_add(&f.relocations, (void *)r->from, r->size, r->to);
        if (status != REFL_OK || (i + 1 < count && moves[i + 1].depth == moves[i].depth))
            continue;
        refl_relocations_sort(&f.relocations);
        status = refl_trace(root.type, root.ptr, 1,
                            &(refl_tracer){.reference = follow_one, .context = &f});
        f.relocations.count = 0;
    }
    refl_pile_free(&f.relocations);
    return status;
}
