// expect: member name does not have type char[16]
#include <refl/refl.h>

struct item {
    char name[32];
};
REFL_DESCRIBE_STRUCT(struct item, REFL_PROPERTY(char[16], name););
