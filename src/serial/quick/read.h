/// The fast reader. A format includes it after defining READY, its index among refl_ready keys, and
/// QUICK, which names its hooks; after including quick/keys.h; and after these, which record no
/// error and give NULL for input that they do not read quickly:
///
///     open_items(r, at, is_map, &count)                the inside of a list or map
///     next_item(r, at, index, count, depth)            an element or a key, not past the limit
///     close_items(r, at, is_map, index, count, depth)  the end, if no item is left
///     close_at_once(at, count)                         the same for a list that is plainly empty
///     ends_input(r, at)
///     starts_value(at)                                 whether the rules may be handed `at`
///     end_of_text(guess_text(at))                      the end of a string, if the guess is right
///     take_null, take_bool, take_integer, take_float, take_double, take_text, skip_value
///     own_text(r, &text)                               a copy with room for a terminator
///
/// With read_by_pattern(r, fields, to, &position), which is false with an error, the format may
/// read on where a struct has left its order.
///
/// It never goes back over more than one scalar, one array of scalars, one run of skipped members
/// or one short input, so a read stays linear. Other functions named read_ give the end of what
/// they read, or NULL with an error.
// clang-format off
#include "serial/quick/read_values.h"
#include "serial/quick/read_in_order.h"
#include "serial/quick/read_items.h"
// clang-format on
