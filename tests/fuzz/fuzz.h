#ifndef REFL_TESTS_FUZZ_H
#define REFL_TESTS_FUZZ_H

#include <stddef.h>
#include <stdint.h>

/// Each fuzz target defines this. It aborts when the input breaks a rule, and otherwise returns 0.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
