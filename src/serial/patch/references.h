/// A reference that a patch leaves alone still means the path that its file shows. So a patch that
/// may move what references lead to runs on the whole file, and then they are all followed anew.
#ifndef REFL_SERIAL_PATCH_REFERENCES_H
#define REFL_SERIAL_PATCH_REFERENCES_H

#include "serial/patch/job.h"

/// Whether an overlay's edits may move or free what a reference leads to, or carry one elsewhere.
/// It goes by types, and looks only at the edits.
refl_status refl_disturbs_references(const refl_overlay *o, bool *disturbs);

/// Looks through the whole value for a reference that a file might show as a path.
refl_status refl_has_references(refl_ref root, bool *has);

/// Has the reader point the references in `part` at the paths that its document gives.
refl_status refl_relink(refl_reader *r, refl_journal *j, refl_part part, const refl_value *file);

#endif
