/// refl_visit for callers that put their own path and subject in its errors.
#ifndef REFL_VALUE_VISIT_H
#define REFL_VALUE_VISIT_H

#include <refl/visit.h>

refl_status refl_visit_within(refl_ref ref, refl_visitor *visitor, void *user);

#endif
