// Registers the 1,000 types. This is not timed, and is built unoptimised to keep compiling short.
#include "../workload.h"

#include <rttr/type>

#define DECLARE(name) \
    struct name {     \
        int value;    \
    };
#define GET(name) rttr::type::get<name>(),

TYPE_NAMES(DECLARE)

extern const std::vector<rttr::type> rttr_types;
const std::vector<rttr::type> rttr_types = {TYPE_NAMES(GET)};
