#ifndef REFL_VISIT_H
#define REFL_VISIT_H
#endif
