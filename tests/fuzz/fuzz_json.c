#include "reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_reads(REFL_FORMAT_JSON, data, size);
    return 0;
}
