/// With no allocator set, refl_free takes blocks of any alignment, and also those from malloc.
#include "support/testing.h"

#include <stdlib.h>

enum {
    ALIGNMENTS = 13,
    EACH = 40,
    SIZE = 100
};

static void aligned_blocks_mix_with_those_from_malloc(void **state)
{
    (void)state;
    unsigned char *ours[ALIGNMENTS * EACH], *theirs[ALIGNMENTS * EACH];
    const size_t count = sizeof ours / sizeof *ours;
    for (size_t i = 0; i < count; i++) {
        const size_t align = (size_t)1 << i % ALIGNMENTS;
        ours[i] = refl_allocate(SIZE, align);
        theirs[i] = malloc(SIZE);
        assert_non_null(ours[i]);
        assert_int_equal((uintptr_t)ours[i] % align, 0);
        memset(ours[i], (unsigned char)i, SIZE);
    }
    for (size_t i = 0; i < count; i++) {
        assert_true(ours[i][0] == (unsigned char)i && ours[i][SIZE - 1] == (unsigned char)i);
        refl_free(theirs[i]);
        refl_free(ours[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(aligned_blocks_mix_with_those_from_malloc)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
