/// Telling the watches of a sequence about an edit.
#ifndef REFL_VALUE_WATCH_H
#define REFL_VALUE_WATCH_H

#include <refl/sequence.h>

void refl_report_splice(refl_ref sequence, refl_splice splice);

#endif
