// Without an optimizer, call sites expand to other code, which must behave the same.
#define REFL_OPTIMIZING 0
#include "test_call.c" // NOLINT(bugprone-suspicious-include)
