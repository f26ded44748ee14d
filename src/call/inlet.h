/// Works out, once for each parameter, which arguments it takes without a conversion.
#ifndef REFL_CALL_INLET_H
#define REFL_CALL_INLET_H

#include <refl/detail/inlet.h>

/// Passes only numbers that are valid for a parameter of that type, though maybe not all of them.
refl_quick_check refl_number_check(const refl_property *parameter, const refl_type *type);

/// Fills in an inlet for each parameter. False if the signature's calls all need a full frame.
bool refl_open_inlets(const refl_type *signature, refl_inlet *inlets);

#endif
