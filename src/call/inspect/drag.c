/// Moving a number by dragging.
#include "call/inspect/row.h"
#include "value/assign.h"

#include <float.h>

static const double TWO_TO_63 = 9223372036854775808.0;

static double nearest_whole(double x)
{
    const double all_whole = 1 / DBL_EPSILON;
    return x > -all_whole && x < all_whole ? (double)(int64_t)(x + (x < 0 ? -0.5 : 0.5)) : x;
}

static double drag_real(const refl_row *row, double start, double distance)
{
    const double most = row->ref.type->size == sizeof(float) ? (double)FLT_MAX : DBL_MAX;
    const double low = row->range && row->range->minimum > -most ? row->range->minimum : -most;
    const double high = row->range && row->range->maximum < most ? row->range->maximum : most;
    // Dividing gives the number that people would type: 3 / 10.0 is 0.3, and 3 * 0.1 is not.
    const double per_unit = nearest_whole(1 / row->step);
    const double steps = nearest_whole((start + distance) / row->step);
    const double moved =
        per_unit >= 1 && (double)(1 / per_unit) == row->step ? steps / per_unit : steps * row->step;
    if (moved < low)
        return low;
    return moved > high ? high : moved;
}

/// Integers of either sign are worked as ranks: unsigned numbers in the same order, with the
/// integer 0 at `zero`. This gives the rank nearest to a number, on the side towards zero.
static uint64_t rank_of(refl_number number, uint64_t zero)
{
    if (number.kind == REFL_NUMBER_REAL) {
        if (number.real >= 2 * TWO_TO_63)
            return UINT64_MAX;
        if (number.real <= -TWO_TO_63)
            return 0;
        number = number.real < 0 ? refl_number_of_int((int64_t)number.real)
                                 : refl_number_of_uint((uint64_t)number.real);
    }
    if (number.kind == REFL_NUMBER_UINT && zero)
        return UINT64_MAX;
    return number.kind == REFL_NUMBER_INT && number.integer < 0 && !zero ? 0
                                                                         : number.natural + zero;
}

static uint64_t clamped(uint64_t x, uint64_t low, uint64_t high)
{
    if (x < low)
        return low;
    return x > high ? high : x;
}

static refl_value drag_integer(const refl_row *row, refl_number start, double distance)
{
    const bool is_bits = row->property && (row->property->flags & REFL_FLAG_BITS);
    const size_t bits = is_bits ? row->property->detail.member->bit_width : row->ref.type->size * 8;
    const uint64_t zero = row->ref.type->kind == REFL_KIND_INT ? UINT64_C(1) << 63 : 0;
    const uint64_t span = bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX;
    const uint64_t lowest = zero ? zero - span / 2 - 1 : 0;

    const double change = nearest_whole(distance / row->step) * row->step;
    const uint64_t size = rank_of(refl_number_of_real(change < 0 ? -change : change), 0);
    uint64_t rank = rank_of(start, zero);
    rank = change < 0 ? rank - clamped(size, 0, rank) : rank + clamped(size, 0, UINT64_MAX - rank);
    if (row->range) {
        const refl_bounds *bounds = (const refl_bounds *)row->range;
        rank = clamped(rank, rank_of(bounds->low, zero), rank_of(bounds->high, zero));
    }
    rank = clamped(rank, lowest, lowest + span);
    return zero ? refl_value_int((int64_t)(rank - zero)) : refl_value_uint(rank);
}

refl_value refl_row_drag(const refl_row *row, refl_value start, double distance)
{
    if (!row || (row->widget != REFL_WIDGET_NUMBER && row->widget != REFL_WIDGET_SLIDER) ||
        !refl_value_is_number(&start) || !__builtin_isfinite(distance))
        return start;
    const refl_number number = refl_value_number(&start);
    double real = 0;
    refl_number_try_store(REFL_TAG_DOUBLE, &real, number);
    if (!__builtin_isfinite(real))
        return start;
    return row->ref.type->kind == REFL_KIND_FLOAT
               ? refl_value_double(drag_real(row, real, distance))
               : drag_integer(row, number, distance);
}
