/// Everything refl needs from the compiler beyond standard C11 and C++11. Not part of the API.
#ifndef REFL_DETAIL_COMPILER_H
#define REFL_DETAIL_COMPILER_H

#include <stdint.h>

#if !defined(__GNUC__) && !defined(__clang__)
#error "refl needs a compiler with the GNU builtins, such as GCC or Clang"
#endif

#define REFL_UNUSED __attribute__((unused))
#if defined(__OPTIMIZE__) || !defined(REFL_BUILDING)
#define REFL_INLINE static inline __attribute__((always_inline, unused))
#else // the library's frames would keep every dead branch, and take up to 80 KiB
#define REFL_INLINE __attribute__((unused)) static inline
#endif
#define REFL_NOINLINE __attribute__((noinline))
#define REFL_COLD __attribute__((cold, noinline))
#define REFL_LIKELY(x) __builtin_expect(!!(x), 1)
#define REFL_UNLIKELY(x) __builtin_expect(!!(x), 0)

/// Has calls checked like printf: parameter `f` is the format and its values start at `a`.
#if defined(__MINGW32__) && !defined(__clang__)
#define REFL_PRINTF(f, a) __attribute__((format(gnu_printf, f, a)))
#else
#define REFL_PRINTF(f, a) __attribute__((format(printf, f, a)))
#endif

/// A microcontroller has neither locks nor thread-local storage that a library can count on.
#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M' && !defined(REFL_NO_THREADS)
#define REFL_NO_THREADS
#endif

#if defined(REFL_NO_THREADS)
#define REFL_THREAD_LOCAL
#elif defined(__cplusplus)
#define REFL_THREAD_LOCAL thread_local
#else
#define REFL_THREAD_LOCAL _Thread_local
#endif

/// Atomic access to the plain object that `p` points to, the same in C and C++.
#define REFL_LOAD_ACQUIRE(p) __atomic_load_n((p), __ATOMIC_ACQUIRE)
#define REFL_LOAD_RELAXED(p) __atomic_load_n((p), __ATOMIC_RELAXED)
#define REFL_STORE_RELEASE(p, v) __atomic_store_n((p), (v), __ATOMIC_RELEASE)
#define REFL_STORE_RELAXED(p, v) __atomic_store_n((p), (v), __ATOMIC_RELAXED)
#define REFL_EXCHANGE(p, v) __atomic_exchange_n((p), (v), __ATOMIC_ACQ_REL)
#define REFL_ADD(p, v) __atomic_add_fetch((p), (v), __ATOMIC_ACQ_REL)
/// Stores `v` if `*p` equals `*expected`; otherwise loads `*p` into `*expected` and gives false.
#define REFL_REPLACE(p, expected, v) \
    __atomic_compare_exchange_n((p), (expected), (v), 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)

#ifdef __cplusplus
#define REFL_BEGIN_DECLARATIONS extern "C" {
#define REFL_END_DECLARATIONS }
#define REFL_STATIC_ASSERT static_assert
#define REFL_ALIGNOF alignof
#else
#define REFL_BEGIN_DECLARATIONS
#define REFL_END_DECLARATIONS
#define REFL_STATIC_ASSERT _Static_assert
#define REFL_ALIGNOF _Alignof
#endif

/// Runs a function before the user's own constructors, so that those can use reflection.
#define REFL_CONSTRUCTOR __attribute__((constructor(101), cold))

/// The head of such a function, for those that must run in the order of the source. Windows runs
/// constructors backwards, so there they go in the C runtime's own list, which comes earlier.
#ifdef _WIN32
#ifdef __clang__
#define REFL_START_UP_ENTRY __attribute__((section(".CRT$XCT"), used))
#else
#define REFL_START_UP_ENTRY __attribute__((section(".CRT$XCT"), used, no_reorder))
#endif
#define REFL_ORDERED_CONSTRUCTOR(f)                         \
    static void f(void);                                    \
    REFL_START_UP_ENTRY static void (*f##_entry)(void) = f; \
    __extension__ __attribute__((cold)) static void f(void)
#else
#define REFL_ORDERED_CONSTRUCTOR(f) __extension__ REFL_CONSTRUCTOR static void f(void)
#endif

/// Runs a function after the user's own destructors.
#define REFL_DESTRUCTOR __attribute__((destructor(101), cold))

/// Defined where the code may go into a shared library.
#if (defined(__PIC__) && !defined(__PIE__)) || defined(_WIN32)
#define REFL_MAY_BE_SHARED
#endif

/// Defines an object once in each program or shared library, however many files define it.
#ifdef _WIN32
#define REFL_ONE_PER_IMAGE __attribute__((selectany))
#else
#define REFL_ONE_PER_IMAGE __attribute__((weak, visibility("hidden")))
#endif

/// Has the linker keep one copy of identical zero-terminated arrays of 32-bit words, as it does
/// with strings. Merging by content can never confuse two types. Only x86 is safe: elsewhere GCC
/// addresses a section's objects from a shared anchor.
#if defined(__ELF__) && !defined(__clang__) && (defined(__x86_64__) || defined(__i386__))
#define REFL_MERGED __attribute__((section(".rodata.refl,\"aMS\",@progbits,4\n#"), aligned(4)))
#else
#define REFL_MERGED
#endif

/// Brackets generated code that repeats or widens what the user wrote.
#ifdef __clang__
#define REFL_BEGIN_GENERATED                                                      \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow\"") \
        _Pragma("GCC diagnostic ignored \"-Wdouble-promotion\"")
#else
#define REFL_BEGIN_GENERATED \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow\"")
#endif
#define REFL_END_GENERATED _Pragma("GCC diagnostic pop")

/// Around loads and stores that a descriptor guards. GCC cannot see that one which is wider than
/// the caller's whole struct never runs.
#ifdef __clang__
#define REFL_BEGIN_GUARDED _Pragma("GCC diagnostic push")
#else
#define REFL_BEGIN_GUARDED                                                              \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Warray-bounds\"") \
        _Pragma("GCC diagnostic ignored \"-Wstringop-overflow\"")
#endif
#define REFL_END_GUARDED _Pragma("GCC diagnostic pop")

/// Type tests that are constant expressions. Qualifiers at the top level are ignored.
#define REFL_SAME_TYPE __builtin_types_compatible_p
#define REFL_CHOOSE __builtin_choose_expr
#define REFL_DECAYED(x) __typeof__((void)0, (x))
#ifdef __clang__
#define REFL_NOT_ARRAY(T) \
    (REFL_SAME_TYPE(T, REFL_DECAYED(*(T *)0)) | REFL_SAME_TYPE(T, _Atomic REFL_DECAYED(*(T *)0)))
#else
#define REFL_NOT_ARRAY(T) REFL_SAME_TYPE(T, REFL_DECAYED(*(T *)0))
#endif

/// What REFL_CLASS_OF gives for a value. Classes 1 to 4 are the integers.
#define REFL_CLASS_OF(x) (__builtin_classify_type(x) & 0xFF)
enum {
    REFL_CLASS_POINTER = 5,
    REFL_CLASS_REAL = 8,
    REFL_CLASS_COMPLEX = 9
};

#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define REFL_BIG_ENDIAN 1
#else
#define REFL_BIG_ENDIAN 0
#endif

/// Hides the value of an integer variable from the optimizer, at no cost. It keeps a select from
/// becoming a branch, and a multiplication by a constant from becoming a chain of shifts.
#ifdef __clang_analyzer__
#define REFL_OPAQUE(variable) ((void)0)
#else
#define REFL_OPAQUE(variable) __asm__("" : "+r"(variable))
#endif

/// Marks a function that may use AVX2 and BMI, and so may run only if REFL_HAS_AVX2().
#if defined(__x86_64__) && defined(__SSE2__) && !defined(_WIN32)
#define REFL_FOR_AVX2 __attribute__((target("avx2,bmi,bmi2")))
#define REFL_HAS_AVX2()                                                 \
    (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && \
     __builtin_cpu_supports("bmi2"))
#endif

/// strlen, which is a constant for a literal, and otherwise saves the jump through the PLT.
#if defined(__ELF__) && defined(__x86_64__) && !defined(__clang__)
__SIZE_TYPE__ refl_direct_strlen(const char *text) __asm__("strlen")
    __attribute__((noplt, pure, nothrow));
#define REFL_STRLEN(text)                                                  \
    (__builtin_constant_p(__builtin_strlen(text)) ? __builtin_strlen(text) \
                                                  : refl_direct_strlen(text))
#else
#define REFL_STRLEN(text) __builtin_strlen(text)
#endif

/// Without an optimizer, the library's code is faster than an inline path. Tests may choose.
#if !defined(REFL_OPTIMIZING) && defined(__OPTIMIZE__)
#define REFL_OPTIMIZING 1
#elif !defined(REFL_OPTIMIZING)
#define REFL_OPTIMIZING 0
#endif

/// Counts as a use of an address, so that the linker keeps what is there.
#define REFL_KEEP(address) __asm__ volatile("" : : "r"(address))

/// Lets AddressSanitizer report uses of pooled memory that is free.
#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define REFL_ADDRESS_SANITIZER
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(REFL_ADDRESS_SANITIZER)
#include <sanitizer/asan_interface.h>
#define REFL_POISON __asan_poison_memory_region
#define REFL_UNPOISON __asan_unpoison_memory_region
#else
#define REFL_POISON(address, size) ((void)(address), (void)(size))
#define REFL_UNPOISON REFL_POISON
#endif

/// Two words that are worked on at once where the processor can.
typedef uint64_t refl_two_words __attribute__((vector_size(16)));

/// An unsigned 128-bit number.
typedef struct refl_wide {
    uint64_t low;
    uint64_t high;
} refl_wide;

/// The full product of `a` and `b`.
REFL_INLINE refl_wide refl_multiply_wide(uint64_t a, uint64_t b)
{
    refl_wide product;
#ifdef __SIZEOF_INT128__
    __extension__ const unsigned __int128 full = (unsigned __int128)a * b;
    product.low = (uint64_t)full;
    product.high = (uint64_t)(full >> 64);
#else
    const uint64_t low = (a & UINT32_MAX) * (b & UINT32_MAX);
    const uint64_t middle = (a >> 32) * (b & UINT32_MAX) + (low >> 32);
    const uint64_t cross = (a & UINT32_MAX) * (b >> 32) + (middle & UINT32_MAX);
    product.low = (cross << 32) | (low & UINT32_MAX);
    product.high = (a >> 32) * (b >> 32) + (middle >> 32) + (cross >> 32);
#endif
    return product;
}

/// The number of zero bits above the highest, or below the lowest, set bit. `x` must not be 0.
REFL_INLINE unsigned refl_leading_zeros32(uint32_t x)
{
    return (unsigned)__builtin_clz(x);
}

REFL_INLINE unsigned refl_leading_zeros64(uint64_t x)
{
    return (unsigned)__builtin_clzll(x);
}

REFL_INLINE unsigned refl_trailing_zeros32(uint32_t x)
{
    return (unsigned)__builtin_ctz(x);
}

REFL_INLINE unsigned refl_trailing_zeros64(uint64_t x)
{
    return (unsigned)__builtin_ctzll(x);
}

/// `x` with its bytes in reverse order.
REFL_INLINE uint16_t refl_swap16(uint16_t x)
{
    return __builtin_bswap16(x);
}

REFL_INLINE uint32_t refl_swap32(uint32_t x)
{
    return __builtin_bswap32(x);
}

REFL_INLINE uint64_t refl_swap64(uint64_t x)
{
    return __builtin_bswap64(x);
}

/// Loads in native byte order from an address of any alignment.
REFL_INLINE uint16_t refl_load16(const void *from)
{
    uint16_t x;
    __builtin_memcpy(&x, from, sizeof x);
    return x;
}

REFL_INLINE uint32_t refl_load32(const void *from)
{
    uint32_t x;
    __builtin_memcpy(&x, from, sizeof x);
    return x;
}

REFL_INLINE uint64_t refl_load64(const void *from)
{
    uint64_t x;
    __builtin_memcpy(&x, from, sizeof x);
    return x;
}

/// Stores in native byte order to an address of any alignment.
REFL_INLINE void refl_store16(void *to, uint16_t x)
{
    __builtin_memcpy(to, &x, sizeof x);
}

REFL_INLINE void refl_store32(void *to, uint32_t x)
{
    __builtin_memcpy(to, &x, sizeof x);
}

REFL_INLINE void refl_store64(void *to, uint64_t x)
{
    __builtin_memcpy(to, &x, sizeof x);
}

/// Loads and stores with the first byte in memory as the lowest, on every target.
REFL_INLINE uint64_t refl_load64_little(const void *from)
{
    return REFL_BIG_ENDIAN ? refl_swap64(refl_load64(from)) : refl_load64(from);
}

REFL_INLINE void refl_store64_little(void *to, uint64_t x)
{
    refl_store64(to, REFL_BIG_ENDIAN ? refl_swap64(x) : x);
}

#endif
