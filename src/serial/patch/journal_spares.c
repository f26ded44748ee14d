/// Copies of the parts that load hooks and setters may edit.
#include "core/bits.h"
#include "serial/patch/journal.h"
#include "serial/reader.h"
#include "serial/tree.h"
#include "value/reach.h"
#include "value/storage.h"

struct refl_spare {
    refl_deed deed;
    const refl_journal *journal;
    struct refl_spare *earlier;
    refl_spot part;
    char *origin;
    size_t max_depth;
    char *copy; // only saved members
    refl_scratch room;
    refl_pile moved; // from the memory that the part owned to that of the copy
    uint64_t print;
    bool needed;
    bool is_all_saved; // nothing in it can be derived from the rest
};

/* ---- Fingerprints of saved members, and of where they lie ---- */

typedef struct printer {
    refl_walker walker;
    refl_spot whole;
    uint64_t print;
} printer;

static refl_status print_bytes(void *context, void *start, size_t size)
{
    uint64_t *print = context, word = 0;
    const char *at = start;
    for (*print = refl_stir(*print, (uintptr_t)at ^ size); size > 0; at += sizeof word) {
        const size_t taken = size < sizeof word ? size : sizeof word;
        memcpy(&word, at, taken);
        *print = refl_stir(*print, word);
        size -= taken;
    }
    return REFL_OK;
}

/// A struct's own number or text, on which nothing else depends. It goes back on its own, so a hook
/// that only corrects one costs no part its address.
static bool is_loose(const refl_field *field)
{
    const refl_form_kind kind = field->form.kind;
    return field->direct && !(field->property->flags & REFL_FLAG_TAG) &&
           ((kind >= REFL_FORM_BOOL && kind <= REFL_FORM_ENUM) || kind == REFL_FORM_CHARS);
}

static bool is_loose_in(refl_spot whole, const refl_form *form)
{
    const refl_fields *fields = whole.form->fields;
    const refl_field *field = (const refl_field *)form; // a field starts with its form
    return whole.form->kind == REFL_FORM_STRUCT &&
           (uintptr_t)field - (uintptr_t)fields->items < fields->count * sizeof *field &&
           is_loose(field);
}

static void print_bits(uint64_t *print, refl_spot owner)
{
    const refl_fields *fields = owner.form->fields;
    for (const refl_field *field = fields->items; field < fields->items + fields->count; field++) {
        const refl_property *property = field->property;
        if (property->detail.member->present)
            print_bytes(print, owner.at + property->detail.member->present->number, 1);
        if ((property->flags & REFL_FLAG_BITS) && refl_property_is_live(property, owner.at))
            *print = refl_stir(*print, refl_property_number(property, owner.at).natural);
    }
}

static void print_keys(uint64_t *print, refl_spot map)
{
    const refl_type *type = map.form->type;
    const refl_container_ops *ops = refl_ops_of(type);
    for (refl_map_item item = {0}; ops->next(type, map.at, &item); item.index++)
        print_bytes(print, refl_unconst(item.key), item.key_size);
    // An entry that the patch has removed can go back only into the very same buckets.
    for (refl_keyed *entry = ops == &refl_map_ops ? refl_load_pointer(map.at) : NULL; entry;
         entry = entry->hh.next) {
        print_bytes(print, &entry->hh, sizeof entry->hh);
        *print = refl_stir(*print, entry->hh.tbl->num_buckets);
    }
}

static refl_status print_part(refl_walker *walker, refl_spot spot)
{
    printer *p = (printer *)walker;
    const refl_form *form = spot.form;
    const refl_value *value = (const void *)spot.at;
    if ((uintptr_t)spot.at - (uintptr_t)p->whole.at < p->whole.form->type->size &&
        is_loose_in(p->whole, form))
        return REFL_OK;
    p->print = refl_stir(p->print, (uintptr_t)spot.at ^ (uintptr_t)form->type);
    if (form->kind == REFL_FORM_STRUCT)
        print_bits(&p->print, spot);
    else if (!refl_is_inline(form))
        print_bytes(&p->print, spot.at, form->type->size);
    if (form->kind == REFL_FORM_SEQUENCE)
        p->print = refl_stir(p->print, refl_storage_length(form->type, spot.at));
    if (form->kind == REFL_FORM_MAP)
        print_keys(&p->print, spot);
    if (form->kind == REFL_FORM_VALUE && value->kind == REFL_VALUE_STRING)
        print_bytes(&p->print, refl_unconst(value->string.text), value->string.length);
    const refl_tracer blocks = {.block = print_bytes, .context = &p->print};
    return form->kind == REFL_FORM_STRING || form->kind == REFL_FORM_CODEC
               ? refl_trace(form->type, spot.at, 1, &blocks)
               : REFL_OK;
}

static refl_status take_print(const refl_spare *spare, uint64_t *print)
{
    printer p = {{print_part, spare->max_depth, true}, spare->part, 0};
    const refl_status status = refl_walk_saved(&p.walker, spare->part);
    *print = p.print;
    return status;
}

refl_status refl_spares_seal(refl_journal *j)
{
    for (refl_spare *spare = j->spares; spare; spare = spare->earlier)
        REFL_TRY(take_print(spare, &spare->print));
    return REFL_OK;
}

static void keep_transients(refl_journal *j, const refl_plan *plan, char *owner)
{
    const refl_tracer blocks = {.block = refl_journal_outlasts, .context = j};
    for (const refl_step *step = plan->strings; step < plan->end; step++) {
        char *at = owner + step->offset;
        if (step->op == REFL_OP_GUARD) {
            step = refl_guard_last(step, owner);
        } else if (step->transient && step->op < REFL_OP_GUARD) {
            refl_journal_outlasts(j, at, step->type->size);
            refl_trace(step->type, at, 1, &blocks);
        } else if (step->op == REFL_OP_ARRAY) {
            const refl_type *element = refl_recipe_of(step->type)->element;
            for (size_t i = 0; i < step->type->length; i++)
                keep_transients(j, refl_plan_ready(element), at + i * element->size);
        }
    }
}

void refl_spares_inspect(refl_journal *j)
{
    for (refl_spare *spare = j->spares; spare; spare = spare->earlier) {
        uint64_t print = 0;
        spare->needed = take_print(spare, &print) != REFL_OK || print != spare->print;
        if (spare->needed && j->watches)
            keep_transients(j, spare->part.form->plan, spare->part.at);
    }
}

bool refl_spare_is_needed(const refl_spare *spare)
{
    return spare && spare->needed;
}

/* ---- Going back ---- */

static void put_loose_back(const refl_spare *spare, char *owner)
{
    const refl_form *form = spare->part.form;
    for (size_t i = 0; form->kind == REFL_FORM_STRUCT && i < form->fields->count; i++) {
        const refl_field *field = &form->fields->items[i];
        if (is_loose(field))
            memcpy(owner + field->offset, spare->copy + field->offset, field->form.type->size);
    }
}

static void close_spare(refl_spare *spare)
{
    if (spare->copy && !spare->needed)
        refl_release_all(spare->part.form->type, spare->copy, 1, REFL_EXTENT_SAVED);
    refl_pile_free(&spare->moved);
    refl_scratch_close(&spare->room);
}

static void discard(refl_deed *deed)
{
    close_spare((refl_spare *)deed);
}

static void take_place(const refl_spare *spare)
{
    const refl_type *type = spare->part.form->type;
    refl_release_all(type, spare->part.at, 1, REFL_EXTENT_SAVED);
    refl_move_members(type, spare->part.at, spare->copy, REFL_EXTENT_SAVED);
}

static void put_back(refl_deed *deed)
{
    refl_spare *spare = (refl_spare *)deed;
    if (!spare->journal->ran_user_code) {
        close_spare(spare);
    } else if (spare->needed) {
        take_place(spare);
    } else {
        put_loose_back(spare, spare->part.at);
    }
}

/// A refusal changes nothing here, since there is no other value to go back to.
static refl_status load_again(refl_walker *walker, refl_spot spot)
{
    (void)walker;
    refl_call_load_hooks(spot.form->type, spot.at);
    return REFL_OK;
}

static void run_hooks_again(const refl_spare *spare)
{
    const bool everywhere = spare->needed || spare->is_all_saved;
    refl_walker loader = {load_again, everywhere ? spare->max_depth : 0, false};
    refl_walk_saved(&loader, spare->part);
    put_loose_back(spare, spare->part.at);
}

static void follow_copy(refl_spare *spare, refl_ref root)
{
    if (spare->needed && refl_may_refer(root.type, spare->part.form->type))
        refl_retarget(root, &spare->moved);
}

/// The old value may never have been loaded, so its hooks may edit it too. Where they can derive
/// nothing from that, it is taken back as well; with no memory for that, they do not run.
static void run_hooks_harmlessly(refl_spare *spare, refl_ref root)
{
    uint64_t before = 0, after = 0;
    if (spare->needed) {
        refl_move_members(spare->part.form->type, spare->copy, NULL, REFL_EXTENT_SAVED);
        spare->moved.count = 0;
        spare->needed = false;
        if (refl_copy_saved(spare->part, spare->copy, spare->max_depth, &spare->moved) != REFL_OK)
            return;
    }
    take_print(spare, &before);
    run_hooks_again(spare);
    spare->needed = take_print(spare, &after) != REFL_OK || after != before;
    if (spare->needed)
        take_place(spare);
    follow_copy(spare, root);
}

void refl_spares_settle(refl_journal *j, refl_ref root)
{
    for (refl_spare *spare = j->spares; spare; spare = spare->earlier)
        follow_copy(spare, root);
    for (refl_spare *spare = j->spares; spare; spare = spare->earlier) {
        spare->part.at = spare->origin;
        if (spare->is_all_saved)
            run_hooks_harmlessly(spare, root);
        else
            run_hooks_again(spare);
        close_spare(spare);
    }
}

/// A reference counts as unsaved, since one in a copy cannot follow another copy.
static bool is_all_saved(const refl_type *type)
{
    const refl_reach *reach = refl_reach_of(type);
    bool all = reach && !reach->open && reach->target_count == 0;
    for (size_t i = 0; all && i < reach->owned_count; i++) {
        const refl_form *form = refl_form_of(reach->owned[i]);
        all = form &&
              (form->type->kind != REFL_KIND_STRUCT || (form->plan->whole && !form->prepares));
    }
    return all;
}

bool refl_spare_loads_all(const refl_spare *spare)
{
    return spare && spare->is_all_saved;
}

refl_status refl_journal_spare(refl_journal *j, const refl_part *part, char *origin,
                               size_t max_depth)
{
    refl_spare *spare = REFL_ARENA_NEW(&j->arena, refl_spare);
    if (!spare)
        return REFL_ERROR_MEMORY;
    REFL_TRY(refl_journal_remember_unstaged(j, part, &spare->needed));
    *spare = (refl_spare){.deed = {j->last, put_back, discard, NULL},
                          .journal = j,
                          .earlier = j->spares,
                          .part = {part->form, part->at},
                          .max_depth = max_depth,
                          .is_all_saved = is_all_saved(part->form->type)};
    spare->origin = origin;
    j->last = &spare->deed;
    j->open = j->spares = spare;
    spare->copy = refl_scratch_open(&spare->room, part->form->type);
    return spare->copy ? refl_copy_saved(spare->part, spare->copy, max_depth, &spare->moved)
                       : REFL_ERROR_MEMORY;
}
