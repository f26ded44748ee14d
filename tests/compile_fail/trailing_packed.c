// expect: expected '
#include <refl/refl.h>

REFL_STRUCT(Packet, REFL_PROPERTY(char, kind); REFL_PROPERTY(int, length);) __attribute__((packed));
