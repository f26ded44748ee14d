/// Part of json/quick_read.c: the rest of an object that has unknown keys, read by comparing it
/// with an earlier one. All that lies between two values was checked there, so only the values are
/// checked here.
#include "serial/json/wide.h"
#include "serial/quick/reading.h"

enum {
    COMMA_WINDOW = 2 * REFL_JSON_WIDE,
    COMMA_SLACK = 10, // by which the values in a window may be longer than they were
    // A pattern that is of no use for long enough makes way for another.
    DOUBT_OF_OTHER = 1,
    DOUBT_OF_MISS = 16,
    TRUST_OF_HIT = 8,
    MOST_DOUBT = 128,
    LEAST_WAIT = 4,
    MOST_DOUBLINGS = 10,
};

typedef enum piece_kind {
    PIECE_NUMBER,
    PIECE_OTHER,
    PIECE_MEMBER, // of the struct
    PIECE_TEXT,   // no value: the text is too long for one piece
    PIECE_END,    // no value; its text takes in the byte after the last member
} piece_kind;

/* ---- Learning ---- */

typedef struct lesson {
    const refl_reader *r;
    refl_piece *next, *last;
    const char *start;
    const char *text;   // of the next piece
    const char *window; // in which commas will have been found; NULL if a new one is due
} lesson;

static bool add_text(lesson *l, refl_piece piece, size_t length)
{
    if (l->next > l->last || l->text - l->start > UINT16_MAX)
        return false;
    piece.mask = (uint32_t)((UINT64_C(1) << length) - 1);
    piece.offset = (uint16_t)(l->text - l->start);
    piece.length = (uint8_t)length;
    l->text += length;
    *l->next++ = piece;
    return true;
}

static bool add_piece(lesson *l, refl_piece piece, const char *value, const char *stop)
{
    if (stop >= l->r->limit)
        return false;
    for (; value - l->text > REFL_JSON_WIDE; l->window = NULL)
        if (!add_text(l, (refl_piece){.kind = PIECE_TEXT}, REFL_JSON_WIDE))
            return false;
    const char *comma = memchr(stop, ',', REFL_JSON_WIDE);
    piece.to_comma = comma ? (uint8_t)(comma - stop) : 0;
    piece.opens_window =
        piece.kind != PIECE_END &&
        (!l->window || stop + piece.to_comma - l->window > COMMA_WINDOW - COMMA_SLACK);
    l->window = piece.opens_window ? value : l->window;
    if (memchr(value, ',', (size_t)(stop - value)))
        l->window = NULL;
    if (!add_text(l, piece, (size_t)(value - l->text)))
        return false;
    l->text = stop;
    return true;
}

/// An object gives a piece for each of its values. Any other value is one piece.
static const char *learn_skipped(lesson *l, const char *at, size_t depth)
{
    const refl_reader *r = l->r;
    const bool opens = *at == '{' && depth < r->options.max_depth && depth < REFL_PATTERN_DEPTH;
    const char *key = opens ? next_item(r, at + 1, 0, REFL_UNCOUNTED, depth + 1) : NULL;
    if (!key || *key != '"') {
        const char *stop = skip_any_value(r, at, depth);
        const refl_piece piece = {.kind =
                                      *at == '-' || refl_is_digit(*at) ? PIECE_NUMBER : PIECE_OTHER,
                                  .depth = (uint8_t)depth};
        return stop && add_piece(l, piece, at, stop) ? stop : NULL;
    }
    for (; key; key = next_item(r, at, 1, REFL_UNCOUNTED, depth + 1)) {
        refl_string name;
        if (!(at = take_key(r, key, &name)) || !(at = learn_skipped(l, after_key(at), depth + 1)))
            return NULL;
    }
    return close_items(r, at, true, 1, REFL_UNCOUNTED, depth + 1);
}

/// Takes only a member that holds no others, and that `*unread` has the bit of.
static const char *learn_member(lesson *l, const refl_fields *fields, const char *key, size_t index,
                                uint64_t *unread)
{
    const refl_quick_step *step = NULL;
    const char *value = find_key(l->r, key, fields, l->r->depth, index, &step);
    if (!value || !step)
        return value ? learn_skipped(l, value, l->r->depth) : NULL;
    const refl_piece piece = {.kind = PIECE_MEMBER,
                              .field = (uint8_t)(step - fields->steps->fields),
                              .index = (uint8_t)(index + 1)};
    if (step->read_as == REFL_QUICK_RULES || step->read_as > REFL_QUICK_CHARS ||
        !(*unread >> piece.field & 1))
        return NULL;
    *unread ^= UINT64_C(1) << piece.field;
    const char *stop = skip_any_value(l->r, value, l->r->depth);
    return stop && add_piece(l, piece, value, stop) ? stop : NULL;
}

/// Makes a pattern of as many members as lend themselves to it. False if there are none.
REFL_COLD static bool learn_pattern(const refl_reader *r, const refl_fields *fields,
                                    const position *p, uint64_t unread)
{
    refl_piece *pieces = r->quick->pieces;
    lesson l = {r, pieces, pieces + REFL_MOST_PIECES - 2, p->at, p->at, NULL};
    const char *at = p->at;
    size_t index = p->index;
    for (const char *key; index < UINT8_MAX && (key = next_item(r, at, index, p->count, r->depth));
         index++) {
        lesson further = l;
        const char *stop = learn_member(&further, fields, key, index, &unread);
        if (!stop || stop >= r->limit ||
            (*stop != ',' && *stop != '}' && !refl_json_is_space(*stop)))
            break;
        l = further;
        at = stop;
    }
    l.last++;
    return index > p->index &&
           add_piece(&l, (refl_piece){.kind = PIECE_END, .index = (uint8_t)index}, at + 1, at + 1);
}

/* ---- Following ---- */

/// Whether the bytes up to `end` are a number without an exponent, and no digit is seen to follow.
REFL_INLINE bool is_plain_number(refl_json_masks masks, const char *at, uintptr_t end)
{
    // By the first digit: how many may come before the point.
    static const uint8_t most[UINT8_MAX + 1] = {['0'] = 1, 32, 32, 32, 32, 32, 32, 32, 32, 32};
    at += *at == '-';
    const size_t length = end - (uintptr_t)at;
    const uint32_t stops = masks.non_digits(at);
    const size_t point = masks.lowest32(stops);
    if (REFL_UNLIKELY((uint8_t)(point - 1) >= most[(unsigned char)*at]))
        return false;
    return point == length ||
           REFL_LIKELY(at[point] == '.' && masks.lowest32(stops & (stops - 1)) == length &&
                       at[length - 1] != '.');
}

typedef enum outcome {
    PATTERN_HIT,
    PATTERN_MISS,
    PATTERN_FAILED
} outcome;

/// Gives what read_value does.
REFL_INLINE const char *read_piece(refl_reader *r, const refl_piece *piece,
                                   const refl_quick_step *step, const char *at, char *to,
                                   position *p)
{
    const refl_field *field = step->field;
    const char *stop =
        step->read_as <= REFL_QUICK_CHARS
            ? read_value(r, step->read_as, &field->form, at, to + step->offset, &field->key)
            : at;
    if (REFL_LIKELY(stop != at)) {
        p->at = stop;
        p->index = piece->index;
        p->missing ^= UINT64_C(1) << piece->field;
    }
    return stop;
}

/// Moves `p` past each member that it reads, and at the end past all. The next comma tells where a
/// value should end, so no value waits for the one before it to be checked. What follows a number
/// is checked as the text of the next piece.
REFL_INLINE outcome follow_with(refl_json_masks masks, refl_reader *r, const refl_quick_step *steps,
                                char *to, position *p)
{
    // A window that opens before this holds only values that start before the limit.
    const char *far = r->limit - COMMA_WINDOW - 2 * REFL_JSON_WIDE;
    const char *sample = r->quick->pattern.sample;
    const char *at = p->at;
    const char *window = at;
    uint64_t commas = 0;
    if (at >= far)
        return PATTERN_MISS;
    for (const refl_piece *piece = r->quick->pieces;; piece++) {
        if (REFL_UNLIKELY(~masks.same(at, sample + piece->offset) & piece->mask))
            return PATTERN_MISS;
        at += piece->length;
        if (REFL_UNLIKELY(piece->opens_window)) {
            if (REFL_UNLIKELY(at >= far))
                return PATTERN_MISS;
            window = at;
            commas = masks.commas(at) | (uint64_t)masks.commas(at + REFL_JSON_WIDE) << 32;
        }
        const ptrdiff_t end = (ptrdiff_t)masks.lowest64(commas) - piece->to_comma;
        commas &= commas - 1;
        uintptr_t guess = (uintptr_t)window + (uintptr_t)end;
        REFL_OPAQUE(guess); // or the compiler goes on from the end that it finds equal
        if (REFL_LIKELY(piece->kind == PIECE_NUMBER && is_plain_number(masks, at, guess))) {
            at = window + end;
            continue;
        }
        if (piece->kind == PIECE_END) {
            p->at = at - 1;
            p->index = piece->index;
            return PATTERN_HIT;
        }
        const char *stop = at;
        if (piece->kind == PIECE_MEMBER) {
            stop = read_piece(r, piece, steps + piece->field, at, to, p);
            if (REFL_UNLIKELY(!stop || stop == at))
                return stop ? PATTERN_MISS : PATTERN_FAILED;
        } else if (piece->kind != PIECE_TEXT && !(stop = skip_value(r, at, piece->depth))) {
            return PATTERN_MISS;
        }
        if (REFL_LIKELY((uintptr_t)stop == guess))
            at = window + end;
        else if ((at = stop) >= far)
            return PATTERN_MISS;
    }
}

REFL_NOINLINE static outcome follow_portably(refl_reader *r, const refl_quick_step *steps, char *to,
                                             position *p)
{
    return follow_with(REFL_JSON_PORTABLE_MASKS, r, steps, to, p);
}

#ifdef REFL_FOR_AVX2
REFL_FOR_AVX2 static outcome follow_with_avx2(refl_reader *r, const refl_quick_step *steps,
                                              char *to, position *p)
{
    return follow_with(REFL_JSON_AVX2_MASKS, r, steps, to, p);
}
#endif

REFL_INLINE outcome follow_pattern(refl_reader *r, const refl_quick_step *steps, char *to,
                                   position *p)
{
#ifdef REFL_FOR_AVX2
    if (REFL_HAS_AVX2())
        return follow_with_avx2(r, steps, to, p);
#endif
    return follow_portably(r, steps, to, p);
}

/* ---- Keeping one ---- */

static void doubt_pattern(refl_pattern *pattern, unsigned doubt)
{
    if ((pattern->doubt += doubt) >= MOST_DOUBT)
        *pattern = (refl_pattern){.doublings = pattern->doublings};
}

/// For an object that the pattern is not for. With no pattern, doubt counts towards the next.
REFL_NOINLINE static void do_without_pattern(const refl_reader *r, const refl_fields *fields,
                                             const position *p)
{
    refl_pattern *pattern = &r->quick->pattern;
    if (pattern->step) {
        doubt_pattern(pattern, DOUBT_OF_OTHER);
        return;
    }
    if (fields->count - 1 >= 64 || r->depth > REFL_PATTERN_DEPTH ||
        ++pattern->doubt < (unsigned)LEAST_WAIT << pattern->doublings)
        return;
    uint64_t unread = p->missing;
    for (const refl_quick_step *step = p->step; step < fields->steps->end; step++)
        unread |= UINT64_C(1) << (step - fields->steps->fields);
    const bool learnt = learn_pattern(r, fields, p, unread);
    *pattern =
        (refl_pattern){.step = learnt ? p->step : NULL,
                       .missing = p->missing,
                       .unread = unread,
                       .depth = r->depth,
                       .sample = p->at,
                       .doublings = pattern->doublings + (pattern->doublings < MOST_DOUBLINGS)};
}

static bool read_by_pattern(refl_reader *r, const refl_fields *fields, char *to, position *p)
{
    refl_pattern *pattern = &r->quick->pattern;
    if (r->start == r->quick->input)
        return true;
    if (pattern->step != p->step || pattern->missing != p->missing || pattern->depth != r->depth) {
        do_without_pattern(r, fields, p);
        return true;
    }
    p->step = fields->steps->end;
    p->missing = pattern->unread;
    const outcome found = follow_pattern(r, fields->steps->fields, to, p);
    if (found == PATTERN_HIT)
        pattern->doubt -= pattern->doubt < TRUST_OF_HIT ? pattern->doubt : TRUST_OF_HIT;
    else
        doubt_pattern(pattern, DOUBT_OF_MISS);
    return found != PATTERN_FAILED;
}
