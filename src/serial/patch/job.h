/// The work of committing an overlay, as a tree with the shape of the paths that changed.
#ifndef REFL_SERIAL_PATCH_JOB_H
#define REFL_SERIAL_PATCH_JOB_H

#include "serial/patch/journal.h"
#include "serial/reader.h"

typedef enum refl_job_kind {
    REFL_JOB_NONE,   // its owner's `document` covers it
    REFL_JOB_PART,   // read `document` into the part
    REFL_JOB_FIELD,  // read `document` into `field` of its owner
    REFL_JOB_INSIDE, // do the children; then read `document`, if any, into the fields not `kept`
} refl_job_kind;

typedef struct refl_job {
    refl_job_kind kind;
    struct refl_job *next, *first, *last;
    refl_frame step;         // from its parent
    const refl_field *field; // of its owner, if that is a struct
    refl_part part;
    const refl_value *document;
    const bool *kept;
    const refl_type *real; // what a struct says of its type, if it says anything
    bool is_new;
    bool has_spare;
} refl_job;

/// Whether the value cannot take a node's edits piece by piece, so that the part is read anew.
refl_status refl_needs_replacing(const refl_patch_node *node, const refl_part *part, bool *needs);

/// Whether the edits lie in a struct that a load hook or a setter may edit too.
bool refl_meets_user_code(const refl_patch_node *node, size_t room);

/// Gives the value the shape of an overlay whose root does not need replacing, clears what is to be
/// read, and fills in the job that reads it. All of that is in the journal. One that watches
/// references edits them anywhere, so only a spare of the whole value will do: `spares_all`.
refl_status refl_jobs_prepare(refl_overlay *o, refl_journal *j, bool spares_all, refl_job *root);

/// What an instance says that it is, or NULL if its type has no REFL_DYNAMIC_TYPE.
const refl_type *refl_claimed_type(const refl_part *part);

/// Does the jobs and runs setters and load hooks. `file` is NULL, or the whole patched document,
/// whose references are then all followed anew.
refl_status refl_jobs_run(refl_journal *j, refl_ref target, const refl_job *root,
                          const refl_value *file, const refl_read_options *options);

/// Tells REFL_ON_CHANGE hooks, the innermost first. `part` is where the job's part is now.
void refl_jobs_notify(const refl_job *job, refl_part part);

REFL_INLINE void refl_enter_step(refl_reader *r, refl_frame *frame, refl_frame step)
{
    refl_enter(r, frame, step.text, step.length);
    frame->in_map = step.in_map;
}

#endif
