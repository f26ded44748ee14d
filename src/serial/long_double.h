/// A long double that no double holds, as exact hexadecimal text such as `0x1.999999999999999ap-4`.
#ifndef REFL_SERIAL_LONG_DOUBLE_H
#define REFL_SERIAL_LONG_DOUBLE_H

#include <refl/value.h>

enum {
    REFL_HEX_FLOAT_MAX = 64
};

/// Writes a finite value that is not zero, with a terminator.
void refl_hex_float_write(char text[REFL_HEX_FLOAT_MAX], long double value);

/// False if the text has another form, or is too large.
bool refl_hex_float_read(refl_string text, long double *value);

#endif
