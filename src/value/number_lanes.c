#include "value/number_lanes.h"

const uint64_t refl_byte_masks[2 * REFL_MASK_LENGTH / 8] = {UINT64_MAX, UINT64_MAX, UINT64_MAX};

const struct refl_lane_factors refl_lane_factors = {
    .hundred = {100, 100, 100, 100, 100, 100, 100, 100},
    .split_tens = {2559, 2559, 2559, 2559, 2559, 2559, 2559, 2559},
    .join_tens = {2561, 2561, 2561, 2561, 2561, 2561, 2561, 2561},
};
