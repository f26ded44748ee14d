// expect: is_in_a_named_nested_struct
#include <refl/refl.h>

REFL_STRUCT(Player,
    int x;
    struct { REFL_PROPERTY(int, x); } inner;
);
