/// Differences between values as JSON Patch (RFC 6902), and undo and redo.
///
/// Patches speak of a value as its file would hold it: paths are JSON Pointers (RFC 6901) made of
/// the file's keys, and what a file leaves out is neither compared nor changed. These functions are
/// safe from any thread; instances and histories are the user's to lock.
#ifndef REFL_PATCH_H
#define REFL_PATCH_H

#include <refl/access.h>
#include <refl/serial.h>

REFL_BEGIN_DECLARATIONS

enum {
    REFL_MAX_COPIED_VALUES = 1 << 20,    ///< that the `copy` operations of one patch may make
    REFL_DEFAULT_HISTORY_SIZE = 1 << 26, ///< bytes of steps that a history keeps
};

/// May be NULL, and all zero is the default.
typedef struct refl_patch_options {
    /// Gets the JSON Pointer of each part that differs or that a patch wrote to, once the whole
    /// call has succeeded. The text lasts for the call.
    void (*on_change)(void *user, const char *pointer);
    void *user; ///< passed to `on_change`

    refl_read_options read;   ///< for the patch's text and the values in it; `merge` has no effect
    refl_write_options write; ///< for the patch's text and the values in it
} refl_patch_options;

/// Appends a patch that turns `before` into `after`: `[]` if their files would be the same. They
/// may have different types. `out` may be NULL if only `on_change` is wanted. On failure
/// `out->size` is as it was.
refl_status refl_diff(refl_ref before, refl_ref after, refl_buffer *out);
refl_status refl_diff_with(refl_ref before, refl_ref after, refl_buffer *out,
                           const refl_patch_options *options);

/// Applies a patch, all or nothing. The outcome is that of saving `ref`, patching the file and
/// loading it, but only the parts that the patch names are touched. REFL_ON_LOAD hooks on the way
/// to them run and may reject it; then REFL_ON_CHANGE hooks are told. A load hook may edit its
/// struct, which is copied first so that a rejection takes that back too. A `test` that does not
/// hold fails with REFL_ERROR_STATE.
refl_status refl_patch(refl_ref ref, const char *text, size_t size);
refl_status refl_patch_with(refl_ref ref, const char *text, size_t size,
                            const refl_patch_options *options);

/* ---- Undo and redo ---- */

/// The steps by which one value came to be as it is.
typedef struct refl_history refl_history;

/// May be NULL, and all zero is the default.
typedef struct refl_history_options {
    size_t max_size;  ///< the oldest steps go beyond this many bytes; 0: REFL_DEFAULT_HISTORY_SIZE
    size_t max_steps; ///< the same by number; 0 is no limit. The newest step always stays.
    refl_patch_options patch; ///< its `on_change` hears of what undo and redo change
} refl_history_options;

/// What is known of a change. May be NULL, and all zero is the default.
typedef struct refl_change {
    const char *label; ///< for a menu, such as "Move"; it is copied

    /// Changes in a row with the same number, unless it is 0, are one step: those of a drag, say.
    uint64_t gesture;

    /// A JSON Pointer to the only part that has changed, which saves looking at the rest.
    const char *within;
} refl_change;

/// Starts a history of the value at `ref` as it is now, of which it keeps one copy. The value must
/// stay at that address. NULL with an error; otherwise the caller frees it with refl_history_free,
/// which ignores NULL.
refl_history *refl_history_new(refl_ref ref, const refl_history_options *options);
void refl_history_free(refl_history *history);

/// Makes a step of whatever has changed, by any means, since the last record, undo or redo, and
/// drops the steps that could be redone. If nothing has changed, or on failure, it does nothing.
refl_status refl_history_record(refl_history *history, const refl_change *change);

/// For a value that the program changes too: call it before writing numbers or text at `key`, or
/// with "" before any other edit. Whatever has changed there is accepted without a step, so that
/// undo takes back the edit alone, and the next record to succeed looks only at that part.
#define refl_history_prepare(history, key) refl_history_prepare_key(history, REFL_KEY_OF_(key))
refl_status refl_history_prepare_key(refl_history *history, refl_key key);

/// Ends the current gesture, so that the next change starts a step whatever its number.
void refl_history_end_gesture(refl_history *history);

/// Take back the last step, or do again the last that was taken back, as refl_patch would. They
/// fail with REFL_ERROR_STATE if there is none, or if it would overwrite a change that has not been
/// recorded. On failure nothing changes.
refl_status refl_history_undo(refl_history *history);
refl_status refl_history_redo(refl_history *history);

/// Whether there is such a step. False for a NULL history.
bool refl_history_can_undo(const refl_history *history);
bool refl_history_can_redo(const refl_history *history);

/// The label of the step that undo or redo would take: "" if it has none, NULL if there is no such
/// step. It lasts until the history next changes.
const char *refl_history_undo_label(const refl_history *history);
const char *refl_history_redo_label(const refl_history *history);

/// Names the recorded state: undo and redo lead back to the same number, and no other state has it.
/// Keep it when saving, to tell whether there are unsaved changes. 0 for a NULL history.
uint64_t refl_history_revision(const refl_history *history);

/// The bytes that the steps take. 0 for a NULL history.
size_t refl_history_size(const refl_history *history);

/// Forgets all steps and starts from the value as it is now, as after loading another file. On
/// failure nothing changes.
refl_status refl_history_clear(refl_history *history);

REFL_END_DECLARATIONS

#endif
