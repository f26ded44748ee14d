/// Numbers to and from decimal text: exact, independent of the locale and of the floating-point
/// rounding mode, free of allocation, and safe to use from any thread.
#ifndef REFL_VALUE_NUMBER_H
#define REFL_VALUE_NUMBER_H

#include "value/number_read.h"
#include "value/number_scan.h"
#include "value/number_write.h"

#endif
