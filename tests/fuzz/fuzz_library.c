// What the loader reads of a plugin's file before it opens it.
#include "fuzz.h"
#include "module/binary.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    refl_buffer bytes = {0};
    refl_functions_by_name functions = {0};
    if (refl_buffer_append(&bytes, data, size) != REFL_OK)
        abort();
    refl_status status = refl_binary_check(&bytes);
    if (status == REFL_OK) {
        refl_binary_extent(&bytes);
        status = refl_binary_functions(&bytes, &functions);
    }
    if (status != REFL_OK && (status != REFL_ERROR_SYNTAX || !refl_last_error()->cause[0]))
        abort();
    refl_functions_free(&functions);
    refl_buffer_free(&bytes);
    return 0;
}
