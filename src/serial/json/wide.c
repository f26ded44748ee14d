#include "serial/json/wide.h"

#define ROW(byte)                                                                              \
    {                                                                                          \
        REFL_EACH_BYTE(byte), REFL_EACH_BYTE(byte), REFL_EACH_BYTE(byte), REFL_EACH_BYTE(byte) \
    }

#ifdef REFL_FOR_AVX2
const struct refl_json_rows refl_json_rows = {ROW(','), ROW(0x80 - '0'), ROW(0x80 + 9)};
#endif
