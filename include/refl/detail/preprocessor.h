/// Preprocessor tools for the declaration macros. Not part of the API.
#ifndef REFL_DETAIL_PREPROCESSOR_H
#define REFL_DETAIL_PREPROCESSOR_H

#define REFL_NOTHING_(...)
#define REFL_OPEN_(...) __VA_ARGS__
#define REFL_JOIN_(a, b) REFL_JOIN_NOW_(a, b)
#define REFL_JOIN_NOW_(a, b) a##b
#define REFL_UNIQUE_ REFL_JOIN_(refl_id_, __COUNTER__)
#define REFL_SECOND_(...) REFL_SECOND_NOW_(__VA_ARGS__)
#define REFL_SECOND_NOW_(first, second, ...) second

/// The first argument as a string. Callers paste `_` onto it, which keeps a name that is itself a
/// macro, such as st_mtime, from expanding.
#define REFL_LABEL_(name, ...) #name

/// `yes` if `word` is REFL_WORD_ pasted onto a scalar type spelt with one well-known word, else
/// `no`. Most members have such a type, and skipping their shapes is what keeps compilation quick.
#define REFL_IF_SCALAR_(word, yes, no) REFL_SECOND_(word(REFL_FOUND_)(yes), no, )
#define REFL_FOUND_(...) , __VA_ARGS__,
#define REFL_WORD__Bool REFL_OPEN_ // NOLINT(bugprone-reserved-identifier): pasted from _Bool
#define REFL_WORD_bool REFL_OPEN_
#define REFL_WORD_char REFL_OPEN_
#define REFL_WORD_short REFL_OPEN_
#define REFL_WORD_int REFL_OPEN_
#define REFL_WORD_unsigned REFL_OPEN_
#define REFL_WORD_long REFL_OPEN_
#define REFL_WORD_float REFL_OPEN_
#define REFL_WORD_double REFL_OPEN_
#define REFL_WORD_size_t REFL_OPEN_
#define REFL_WORD_int8_t REFL_OPEN_
#define REFL_WORD_int16_t REFL_OPEN_
#define REFL_WORD_int32_t REFL_OPEN_
#define REFL_WORD_int64_t REFL_OPEN_
#define REFL_WORD_uint8_t REFL_OPEN_
#define REFL_WORD_uint16_t REFL_OPEN_
#define REFL_WORD_uint32_t REFL_OPEN_
#define REFL_WORD_uint64_t REFL_OPEN_

/// Turns up to 16 attributes, followed by an empty argument, into elements. Each attribute is a
/// tuple (KIND, arguments...), and its element is (KIND, unique name, type, arguments...).
#define REFL_ATTRIBUTES_(type, ...)                                                               \
    REFL_18TH_(__VA_ARGS__, REFL_EACH16_, REFL_EACH15_, REFL_EACH14_, REFL_EACH13_, REFL_EACH12_, \
               REFL_EACH11_, REFL_EACH10_, REFL_EACH9_, REFL_EACH8_, REFL_EACH7_, REFL_EACH6_,    \
               REFL_EACH5_, REFL_EACH4_, REFL_EACH3_, REFL_EACH2_, REFL_EACH1_, REFL_NOTHING_, )  \
    (type, __VA_ARGS__)
#define REFL_18TH_(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, chosen, ...) chosen
#define REFL_EACH1_(t, a, ...) REFL_ATTRIBUTE_(t, a)
#define REFL_EACH2_(t, a, ...) REFL_ATTRIBUTE_(t, a) REFL_EACH1_(t, __VA_ARGS__)
#define REFL_EACH3_(t, a, ...) REFL_ATTRIBUTE_(t, a) REFL_EACH2_(t, __VA_ARGS__)
#define REFL_EACH4_(t, a, ...) REFL_ATTRIBUTE_(t, a) REFL_EACH3_(t, __VA_ARGS__)
#define REFL_EACH5_(t, a, ...) REFL_ATTRIBUTE_(t, a) REFL_EACH4_(t, __VA_ARGS__)
#define REFL_EACH6_(t, a, ...) REFL_ATTRIBUTE_(t, a) REFL_EACH5_(t, __VA_ARGS__)
#define REFL_EACH7_(t, a, ...) REFL_ATTRIBUTE_(t, a) REFL_EACH6_(t, __VA_ARGS__)
#define REFL_EACH8_(t, a, ...) REFL_ATTRIBUTE_(t, a) REFL_EACH7_(t, __VA_ARGS__)
#define REFL_EACH9_(t, a, ...) REFL_ATTRIBUTE_(t, a) REFL_EACH8_(t, __VA_ARGS__)
#define REFL_EACH10_(t, a, ...) REFL_ATTRIBUTE_(t, a) REFL_EACH9_(t, __VA_ARGS__)
#define REFL_EACH11_(t, a, ...) REFL_ATTRIBUTE_(t, a) REFL_EACH10_(t, __VA_ARGS__)
#define REFL_EACH12_(t, a, ...) REFL_ATTRIBUTE_(t, a) REFL_EACH11_(t, __VA_ARGS__)
#define REFL_EACH13_(t, a, ...) REFL_ATTRIBUTE_(t, a) REFL_EACH12_(t, __VA_ARGS__)
#define REFL_EACH14_(t, a, ...) REFL_ATTRIBUTE_(t, a) REFL_EACH13_(t, __VA_ARGS__)
#define REFL_EACH15_(t, a, ...) REFL_ATTRIBUTE_(t, a) REFL_EACH14_(t, __VA_ARGS__)
#define REFL_EACH16_(t, a, ...) REFL_ATTRIBUTE_(t, a) REFL_EACH15_(t, __VA_ARGS__)

/// A misspelt attribute is not in parentheses, so the probe stays as it is.
#define REFL_ATTRIBUTE_(type, a) REFL_SECOND_(REFL_PROBE_ a, REFL_MISSPELT_, )(type, a)
#define REFL_PROBE_(...) , REFL_WELL_SPELT_,
#define REFL_MISSPELT_(type, a) (REFL_CHECK_, , , 0, "refl: " #a " is not an attribute")
#define REFL_WELL_SPELT_(type, a) REFL_ELEMENT_(type, REFL_OPEN_ a)
#define REFL_ELEMENT_(...) REFL_ELEMENT_NOW_(__VA_ARGS__)
#define REFL_ELEMENT_NOW_(type, kind, ...) (kind, REFL_UNIQUE_, type, __VA_ARGS__)

#endif
