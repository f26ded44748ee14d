/// What a Cortex-M reads at reset, on the board of cmake/toolchains/board. A fault has no handler,
/// which stops the emulator with an error.
#include <stdint.h>

void newlib_start(void) __asm__("_start");

__attribute__((section(".vectors"), used)) const struct {
    uintptr_t stack;
    void (*reset)(void);
} vectors = {0x400000, newlib_start};
