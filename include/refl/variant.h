/// The members of refl_value, which is a builtin type. <refl/value.h> has its functions, and says
/// who owns and locks one.
#ifndef REFL_VARIANT_H
#define REFL_VARIANT_H

#include <refl/type.h>

typedef enum refl_value_kind {
    REFL_VALUE_NIL,
    REFL_VALUE_BOOL,     ///< `boolean`
    REFL_VALUE_INT,      ///< `integer`
    REFL_VALUE_UINT,     ///< `natural`; only for integers above INT64_MAX
    REFL_VALUE_FLOAT,    ///< `real`
    REFL_VALUE_STRING,   ///< `string`
    REFL_VALUE_TYPE,     ///< `type`
    REFL_VALUE_LIST,     ///< `ref`, to a refl_list
    REFL_VALUE_MAP,      ///< `ref`, to a refl_dict
    REFL_VALUE_INSTANCE, ///< `ref`, to anything reflected
} refl_value_kind;

/// Text that may contain NUL bytes.
typedef struct refl_string {
    const char *text;
    size_t length;
} refl_string;

typedef struct refl_value {
    refl_value_kind kind;
    bool owned;
    bool read_only;    ///< writing through it is refused
    bool unterminated; ///< no NUL follows the text; never so for an owned string
    bool is_member;    ///< it refers to `property` itself and not to something inside it
    union {
        refl_ref ref;
        bool boolean;
        int64_t integer;
        uint64_t natural;
        double real;
        refl_string string;
        const refl_type *type;
    };
    const refl_property *property; ///< from refl_bind: whose rules a write through it obeys
} refl_value;

#endif
