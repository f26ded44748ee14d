/// Undo and redo. A step is a patch and its inverse, as CBOR. They come from comparing the value
/// with `recorded`, its document as of the current step.
#include "serial/patch/diff.h"
#include "serial/patch/overlay.h"
#include "serial/patch/patch.h"
#include "serial/pointer_text.h"
#include "serial/tree.h"

typedef struct step {
    struct step *older, *newer;
    uint64_t revision; // of the state after it
    size_t size;
    refl_string label, undo, redo; // their bytes follow the step
    refl_string scope;             // a pointer to a part that holds all of its changes
} step;

struct refl_history {
    refl_ref target;
    refl_history_options options;
    refl_value recorded;
    step origin;   // stands for the oldest state that can be reached
    step *current; // the last step that is done
    size_t size, count;
    uint64_t gesture, revisions;
    refl_buffer prepared; // a pointer to all that the next record needs to look at
    bool travelling;      // hooks that an undo or redo runs must not record it as a change
};

/* ---- The list of steps ---- */

static void drop(refl_history *h, step *s)
{
    s->older->newer = s->newer;
    if (s->newer)
        s->newer->older = s->older;
    if (h->current == s)
        h->current = s->older;
    h->size -= s->size;
    h->count--;
    refl_free(s);
}

static void drop_after(refl_history *h, const step *last)
{
    for (step *s = last->newer, *next = NULL; s; s = next) {
        next = s->newer;
        drop(h, s);
    }
}

static void push(refl_history *h, step *s)
{
    s->older = h->current;
    s->revision = ++h->revisions;
    h->current = h->current->newer = s;
    h->size += s->size;
    h->count++;
    const size_t max_size = h->options.max_size ? h->options.max_size : REFL_DEFAULT_HISTORY_SIZE;
    const size_t max_steps = h->options.max_steps ? h->options.max_steps : SIZE_MAX;
    for (step *oldest = h->origin.newer, *next = NULL;
         oldest != s && (h->size > max_size || h->count > max_steps); oldest = next) {
        next = oldest->newer;
        h->origin.revision = oldest->revision;
        drop(h, oldest);
    }
}

static refl_string keep_bytes(char **room, refl_string bytes)
{
    char *kept = memcpy(*room, bytes.text, bytes.length);
    kept[bytes.length] = '\0';
    *room += bytes.length + 1;
    return (refl_string){kept, bytes.length};
}

/// A step in one block with copies of the bytes that `parts` borrows, or NULL with an error.
static step *pack(step parts)
{
    parts.size = sizeof parts + parts.label.length + parts.undo.length + parts.redo.length +
                 parts.scope.length + 4;
    step *s = refl_allocate(parts.size, REFL_ALIGNOF(step));
    if (!s)
        return NULL;
    char *room = (char *)(s + 1);
    *s = parts;
    s->label = keep_bytes(&room, parts.label);
    s->undo = keep_bytes(&room, parts.undo);
    s->redo = keep_bytes(&room, parts.redo);
    s->scope = keep_bytes(&room, parts.scope);
    return s;
}

/* ---- Pointers into the recorded document ---- */

static bool ends_step(refl_string pointer, size_t at)
{
    return at == pointer.length || pointer.text[at] == '/';
}

static refl_string common_ancestor(refl_string a, refl_string b)
{
    size_t shared = 0;
    while (shared < a.length && shared < b.length && a.text[shared] == b.text[shared])
        shared++;
    const refl_string prefix = {a.text, shared};
    return ends_step(a, shared) && ends_step(b, shared) ? prefix : refl_pointer_parent(prefix);
}

/// The smallest part that exists before and after some operations, and holds all that they change.
static refl_string scope_of(const refl_value *operations)
{
    refl_string scope = {0};
    refl_vector_each(operation, refl_tree_list(operations)) {
        const char *name = refl_tree_find(operation, refl_string_of("op"))->string.text;
        refl_string path = refl_tree_find(operation, refl_string_of("path"))->string;
        if (strcmp(name, "add") == 0 || strcmp(name, "remove") == 0)
            path = refl_pointer_parent(path);
        scope = scope.text ? common_ancestor(scope, path) : path;
    }
    return scope.text ? scope : refl_string_of("");
}

/// The part of the recorded document at `*pointer`, which is cut back to what that has.
static refl_status find_recorded(refl_history *h, refl_string *pointer, refl_value **found)
{
    refl_buffer key = {0};
    refl_status status = REFL_OK;
    refl_value *at = &h->recorded;
    refl_string rest = *pointer;
    do {
        *found = at;
        pointer->length = (size_t)(rest.text - pointer->text);
        if (rest.length == 0 || (status = refl_pointer_take(&rest, &key)) != REFL_OK)
            break;
        size_t index = 0;
        if (at->kind == REFL_VALUE_LIST && refl_pointer_index(refl_buffer_text(&key), &index))
            at = index < refl_tree_list(at)->count ? &refl_tree_list(at)->items[index] : NULL;
        else
            at = at->kind == REFL_VALUE_MAP ? refl_tree_find(at, refl_buffer_text(&key)) : NULL;
    } while (at);
    refl_buffer_free(&key);
    return status;
}

static refl_status unpack(const refl_history *h, refl_string bytes, refl_value *operations)
{
    const refl_read_options options = {.plain_values = true,
                                       .max_depth = refl_patch_depth(&h->options.patch),
                                       .max_size = SIZE_MAX};
    return refl_cbor_read(refl_value_ref(operations), bytes.text, bytes.length, &options);
}

/// What the recorded document would hold at `scope` after some operations.
static refl_status foresee(const refl_history *h, const refl_value *operations, refl_string scope,
                           refl_value *document)
{
    refl_overlay o;
    refl_patch_node *node = NULL;
    refl_status status = refl_overlay_open(&o, h->target, &h->recorded, &h->options.patch.write);
    if (status == REFL_OK)
        status = refl_overlay_run(&o, operations);
    if (status == REFL_OK)
        status = refl_overlay_find(&o, scope, &node);
    if (status == REFL_OK)
        status = refl_overlay_render(&o, node, document);
    refl_overlay_close(&o);
    return status;
}

/* ---- Recording ---- */

/// What one record works with.
typedef struct recording {
    refl_string scope, label;
    bool merges;
    refl_value *recorded; // at the scope, as are the next two
    refl_value now, before_gesture;
    refl_value undo, redo;
    refl_buffer bytes;
} recording;

/// Finds the scope in both the value and the record, widening it if a key has come or gone.
static refl_status take_excerpts(refl_history *h, recording *r)
{
    REFL_TRY(find_recorded(h, &r->scope, &r->recorded));
    REFL_TRY(refl_patch_excerpt(h->target, &r->scope, &r->now, &h->options.patch.write));
    return find_recorded(h, &r->scope, &r->recorded);
}

static void keep_excerpt(recording *r)
{
    refl_value_fini(r->recorded);
    *r->recorded = refl_tree_take(&r->now);
}

/// Leaves `*made` NULL if `before` is what the value holds now.
static refl_status make_step(const refl_history *h, recording *r, const refl_value *before,
                             step **made)
{
    const refl_write_options options = {.plain_values = true,
                                        .max_depth = refl_patch_depth(&h->options.patch)};
    REFL_TRY(refl_diff_documents(before, &r->now, r->scope, true, &r->redo));
    if (refl_tree_list(&r->redo)->count == 0)
        return REFL_OK;
    REFL_TRY(refl_diff_documents(&r->now, before, r->scope, true, &r->undo));
    REFL_TRY(refl_cbor_write(refl_value_ref(&r->undo), &r->bytes, &options));
    const size_t undo_size = r->bytes.size;
    REFL_TRY(refl_cbor_write(refl_value_ref(&r->redo), &r->bytes, &options));
    *made = pack((step){.label = r->label,
                        .undo = {r->bytes.data, undo_size},
                        .redo = {r->bytes.data + undo_size, r->bytes.size - undo_size},
                        .scope = common_ancestor(scope_of(&r->undo), scope_of(&r->redo))});
    return *made ? REFL_OK : REFL_ERROR_MEMORY;
}

static refl_status record(refl_history *h, recording *r, uint64_t gesture)
{
    if (r->merges) {
        r->scope = common_ancestor(r->scope, h->current->scope);
        r->label = h->current->label.length > 0 ? h->current->label : r->label;
    }
    REFL_TRY(take_excerpts(h, r));
    if (refl_tree_same(r->recorded, &r->now))
        return REFL_OK;
    if (r->merges) {
        REFL_TRY(unpack(h, h->current->undo, &r->undo));
        REFL_TRY(foresee(h, &r->undo, r->scope, &r->before_gesture));
    }
    step *made = NULL;
    REFL_TRY(make_step(h, r, r->merges ? &r->before_gesture : r->recorded, &made));
    drop_after(h, r->merges ? h->current->older : h->current);
    if (made)
        push(h, made);
    h->gesture = made ? gesture : 0;
    keep_excerpt(r);
    return REFL_OK;
}

refl_status refl_history_record(refl_history *history, const refl_change *change)
{
    if (!history)
        return refl_fail_null("the history");
    if (history->travelling)
        return REFL_OK;
    const refl_change given = change ? *change : (refl_change){0};
    recording r = {.scope = given.within ? refl_string_of(given.within)
                                         : refl_buffer_text(&history->prepared),
                   .label = refl_string_of(given.label ? given.label : ""),
                   .merges = given.gesture != 0 && given.gesture == history->gesture};
    const refl_status status = record(history, &r, given.gesture);
    if (status == REFL_OK)
        refl_pointer_cut(&history->prepared, 0);
    refl_value_fini(&r.now);
    refl_value_fini(&r.before_gesture);
    refl_value_fini(&r.undo);
    refl_value_fini(&r.redo);
    refl_buffer_free(&r.bytes);
    return status;
}

refl_status refl_history_prepare_key(refl_history *history, refl_key key)
{
    if (!history)
        return refl_fail_null("the history");
    if (history->travelling)
        return REFL_OK;
    refl_pointer_cut(&history->prepared, 0);
    refl_status status = refl_patch_scope(history->target, key, &history->prepared);
    recording r = {.scope = refl_buffer_text(&history->prepared)};
    if (status == REFL_OK)
        status = take_excerpts(history, &r);
    if (status == REFL_OK)
        keep_excerpt(&r);
    else
        refl_pointer_cut(&history->prepared, 0);
    refl_value_fini(&r.now);
    return status;
}

void refl_history_end_gesture(refl_history *history)
{
    if (history)
        history->gesture = 0;
}

/* ---- Undoing and redoing ---- */

static refl_status apply(refl_history *h, refl_string scope, const refl_value *operations,
                         refl_value *outcome)
{
    refl_value *recorded = NULL;
    REFL_TRY(foresee(h, operations, scope, outcome));
    REFL_TRY(find_recorded(h, &scope, &recorded));
    h->travelling = true;
    const refl_status status = refl_patch_apply(h->target, operations, true, &h->options.patch);
    h->travelling = false;
    if (status == REFL_ERROR_STATE || status == REFL_ERROR_NOT_FOUND || status == REFL_ERROR_INDEX)
        return refl_fail(REFL_ERROR_STATE, "the value has a change that was not recorded (%s)",
                         refl_last_error()->message);
    if (status == REFL_OK) {
        refl_value_fini(recorded);
        *recorded = refl_tree_take(outcome);
    }
    return status;
}

static refl_status travel(refl_history *h, bool forward)
{
    if (!h)
        return refl_fail_null("the history");
    if (h->travelling || !(forward ? refl_history_can_redo(h) : refl_history_can_undo(h)))
        return refl_fail(REFL_ERROR_STATE, "there is nothing to %s now", forward ? "redo" : "undo");
    step *s = forward ? h->current->newer : h->current;
    refl_value operations = {0}, outcome = {0};
    refl_status status = unpack(h, forward ? s->redo : s->undo, &operations);
    if (status == REFL_OK)
        status = apply(h, s->scope, &operations, &outcome);
    if (status == REFL_OK) {
        h->current = forward ? s : s->older;
        h->gesture = 0;
        refl_report_operations(&operations, &h->options.patch);
    }
    refl_value_fini(&operations);
    refl_value_fini(&outcome);
    return status;
}

refl_status refl_history_undo(refl_history *history)
{
    return travel(history, false);
}

refl_status refl_history_redo(refl_history *history)
{
    return travel(history, true);
}

bool refl_history_can_undo(const refl_history *history)
{
    return history && history->current != &history->origin;
}

bool refl_history_can_redo(const refl_history *history)
{
    return history && history->current->newer;
}

const char *refl_history_undo_label(const refl_history *history)
{
    return refl_history_can_undo(history) ? history->current->label.text : NULL;
}

const char *refl_history_redo_label(const refl_history *history)
{
    return refl_history_can_redo(history) ? history->current->newer->label.text : NULL;
}

uint64_t refl_history_revision(const refl_history *history)
{
    return history ? history->current->revision : 0;
}

size_t refl_history_size(const refl_history *history)
{
    return history ? history->size : 0;
}

/* ---- Lifetime ---- */

refl_status refl_history_clear(refl_history *history)
{
    if (!history)
        return refl_fail_null("the history");
    if (history->travelling)
        return refl_fail(REFL_ERROR_STATE, "an undo or redo is under way");
    REFL_TRY(
        refl_document_write(history->target, &history->recorded, &history->options.patch.write));
    drop_after(history, &history->origin);
    history->origin.revision = ++history->revisions;
    history->gesture = 0;
    return REFL_OK;
}

refl_history *refl_history_new(refl_ref ref, const refl_history_options *options)
{
    refl_history *history = refl_allocate(sizeof *history, REFL_ALIGNOF(refl_history));
    if (!history)
        return NULL;
    *history = (refl_history){.target = ref, .current = &history->origin};
    if (options)
        history->options = *options;
    history->options.patch.write.max_depth = refl_value_depth(&history->options.patch);
    if (refl_history_clear(history) == REFL_OK)
        return history;
    refl_free(history);
    return NULL;
}

void refl_history_free(refl_history *history)
{
    if (!history)
        return;
    drop_after(history, &history->origin);
    refl_value_fini(&history->recorded);
    refl_buffer_free(&history->prepared);
    refl_free(history);
}
