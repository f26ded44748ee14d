/// A loop over a list of macro arguments. Not part of the API.
#ifndef REFL_DETAIL_FOR_H
#define REFL_DETAIL_FOR_H

#include <refl/detail/preprocessor.h>

// clang-format off

/// Expands M(context, n, item) for up to 48 items, which an empty argument follows. `n` counts down.
#define REFL_FOR_(M, c, ...) REFL_50TH_(__VA_ARGS__, \
    REFL_FOR48_, REFL_FOR47_, REFL_FOR46_, REFL_FOR45_, REFL_FOR44_, REFL_FOR43_, \
    REFL_FOR42_, REFL_FOR41_, REFL_FOR40_, REFL_FOR39_, REFL_FOR38_, REFL_FOR37_, \
    REFL_FOR36_, REFL_FOR35_, REFL_FOR34_, REFL_FOR33_, REFL_FOR32_, REFL_FOR31_, \
    REFL_FOR30_, REFL_FOR29_, REFL_FOR28_, REFL_FOR27_, REFL_FOR26_, REFL_FOR25_, \
    REFL_FOR24_, REFL_FOR23_, REFL_FOR22_, REFL_FOR21_, REFL_FOR20_, REFL_FOR19_, \
    REFL_FOR18_, REFL_FOR17_, REFL_FOR16_, REFL_FOR15_, REFL_FOR14_, REFL_FOR13_, \
    REFL_FOR12_, REFL_FOR11_, REFL_FOR10_, REFL_FOR9_, REFL_FOR8_, REFL_FOR7_, REFL_FOR6_, \
    REFL_FOR5_, REFL_FOR4_, REFL_FOR3_, REFL_FOR2_, REFL_FOR1_, REFL_NOTHING_, )(M, c, __VA_ARGS__)
#define REFL_50TH_( \
    a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, a17, a18, a19, \
    a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, a30, a31, a32, a33, a34, a35, a36, a37, \
    a38, a39, a40, a41, a42, a43, a44, a45, a46, a47, a48, a49, chosen, ...) chosen
#define REFL_FOR1_(M, c, a, ...) M(c, 1, a)
#define REFL_FOR2_(M, c, a, ...) M(c, 2, a) REFL_FOR1_(M, c, __VA_ARGS__)
#define REFL_FOR3_(M, c, a, ...) M(c, 3, a) REFL_FOR2_(M, c, __VA_ARGS__)
#define REFL_FOR4_(M, c, a, ...) M(c, 4, a) REFL_FOR3_(M, c, __VA_ARGS__)
#define REFL_FOR5_(M, c, a, ...) M(c, 5, a) REFL_FOR4_(M, c, __VA_ARGS__)
#define REFL_FOR6_(M, c, a, ...) M(c, 6, a) REFL_FOR5_(M, c, __VA_ARGS__)
#define REFL_FOR7_(M, c, a, ...) M(c, 7, a) REFL_FOR6_(M, c, __VA_ARGS__)
#define REFL_FOR8_(M, c, a, ...) M(c, 8, a) REFL_FOR7_(M, c, __VA_ARGS__)
#define REFL_FOR9_(M, c, a, ...) M(c, 9, a) REFL_FOR8_(M, c, __VA_ARGS__)
#define REFL_FOR10_(M, c, a, ...) M(c, 10, a) REFL_FOR9_(M, c, __VA_ARGS__)
#define REFL_FOR11_(M, c, a, ...) M(c, 11, a) REFL_FOR10_(M, c, __VA_ARGS__)
#define REFL_FOR12_(M, c, a, ...) M(c, 12, a) REFL_FOR11_(M, c, __VA_ARGS__)
#define REFL_FOR13_(M, c, a, ...) M(c, 13, a) REFL_FOR12_(M, c, __VA_ARGS__)
#define REFL_FOR14_(M, c, a, ...) M(c, 14, a) REFL_FOR13_(M, c, __VA_ARGS__)
#define REFL_FOR15_(M, c, a, ...) M(c, 15, a) REFL_FOR14_(M, c, __VA_ARGS__)
#define REFL_FOR16_(M, c, a, ...) M(c, 16, a) REFL_FOR15_(M, c, __VA_ARGS__)
#define REFL_FOR17_(M, c, a, ...) M(c, 17, a) REFL_FOR16_(M, c, __VA_ARGS__)
#define REFL_FOR18_(M, c, a, ...) M(c, 18, a) REFL_FOR17_(M, c, __VA_ARGS__)
#define REFL_FOR19_(M, c, a, ...) M(c, 19, a) REFL_FOR18_(M, c, __VA_ARGS__)
#define REFL_FOR20_(M, c, a, ...) M(c, 20, a) REFL_FOR19_(M, c, __VA_ARGS__)
#define REFL_FOR21_(M, c, a, ...) M(c, 21, a) REFL_FOR20_(M, c, __VA_ARGS__)
#define REFL_FOR22_(M, c, a, ...) M(c, 22, a) REFL_FOR21_(M, c, __VA_ARGS__)
#define REFL_FOR23_(M, c, a, ...) M(c, 23, a) REFL_FOR22_(M, c, __VA_ARGS__)
#define REFL_FOR24_(M, c, a, ...) M(c, 24, a) REFL_FOR23_(M, c, __VA_ARGS__)
#define REFL_FOR25_(M, c, a, ...) M(c, 25, a) REFL_FOR24_(M, c, __VA_ARGS__)
#define REFL_FOR26_(M, c, a, ...) M(c, 26, a) REFL_FOR25_(M, c, __VA_ARGS__)
#define REFL_FOR27_(M, c, a, ...) M(c, 27, a) REFL_FOR26_(M, c, __VA_ARGS__)
#define REFL_FOR28_(M, c, a, ...) M(c, 28, a) REFL_FOR27_(M, c, __VA_ARGS__)
#define REFL_FOR29_(M, c, a, ...) M(c, 29, a) REFL_FOR28_(M, c, __VA_ARGS__)
#define REFL_FOR30_(M, c, a, ...) M(c, 30, a) REFL_FOR29_(M, c, __VA_ARGS__)
#define REFL_FOR31_(M, c, a, ...) M(c, 31, a) REFL_FOR30_(M, c, __VA_ARGS__)
#define REFL_FOR32_(M, c, a, ...) M(c, 32, a) REFL_FOR31_(M, c, __VA_ARGS__)
#define REFL_FOR33_(M, c, a, ...) M(c, 33, a) REFL_FOR32_(M, c, __VA_ARGS__)
#define REFL_FOR34_(M, c, a, ...) M(c, 34, a) REFL_FOR33_(M, c, __VA_ARGS__)
#define REFL_FOR35_(M, c, a, ...) M(c, 35, a) REFL_FOR34_(M, c, __VA_ARGS__)
#define REFL_FOR36_(M, c, a, ...) M(c, 36, a) REFL_FOR35_(M, c, __VA_ARGS__)
#define REFL_FOR37_(M, c, a, ...) M(c, 37, a) REFL_FOR36_(M, c, __VA_ARGS__)
#define REFL_FOR38_(M, c, a, ...) M(c, 38, a) REFL_FOR37_(M, c, __VA_ARGS__)
#define REFL_FOR39_(M, c, a, ...) M(c, 39, a) REFL_FOR38_(M, c, __VA_ARGS__)
#define REFL_FOR40_(M, c, a, ...) M(c, 40, a) REFL_FOR39_(M, c, __VA_ARGS__)
#define REFL_FOR41_(M, c, a, ...) M(c, 41, a) REFL_FOR40_(M, c, __VA_ARGS__)
#define REFL_FOR42_(M, c, a, ...) M(c, 42, a) REFL_FOR41_(M, c, __VA_ARGS__)
#define REFL_FOR43_(M, c, a, ...) M(c, 43, a) REFL_FOR42_(M, c, __VA_ARGS__)
#define REFL_FOR44_(M, c, a, ...) M(c, 44, a) REFL_FOR43_(M, c, __VA_ARGS__)
#define REFL_FOR45_(M, c, a, ...) M(c, 45, a) REFL_FOR44_(M, c, __VA_ARGS__)
#define REFL_FOR46_(M, c, a, ...) M(c, 46, a) REFL_FOR45_(M, c, __VA_ARGS__)
#define REFL_FOR47_(M, c, a, ...) M(c, 47, a) REFL_FOR46_(M, c, __VA_ARGS__)
#define REFL_FOR48_(M, c, a, ...) M(c, 48, a) REFL_FOR47_(M, c, __VA_ARGS__)

// clang-format on

#endif
