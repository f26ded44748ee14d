/// Reading: the rules (read*.c) pull tokens from a format's syntax and stage what they say.
///
/// A function that reads or fills `to` expects the saved members there to be zero. If it fails,
/// what it leaves there is fit to be released.
///
/// The deepest input must fit a small stack. So what needs room but does not recurse is kept out of
/// line, as is each way to recurse that is an alternative to another.
#ifndef REFL_SERIAL_READER_H
#define REFL_SERIAL_READER_H

#include "serial/links.h"
#include "value/number_scan.h"
#include "value/transaction.h"

#include <refl/container.h>

#define REFL_UNCOUNTED SIZE_MAX

typedef struct refl_reader refl_reader;

typedef enum refl_token_kind {
    REFL_TOKEN_NULL,
    REFL_TOKEN_BOOL,
    REFL_TOKEN_NUMBER,
    REFL_TOKEN_DECIMAL,
    REFL_TOKEN_TEXT,
    REFL_TOKEN_BYTES,
    REFL_TOKEN_LIST,
    REFL_TOKEN_MAP,
} refl_token_kind;

/// An open list or map.
typedef struct refl_items {
    size_t count; // REFL_UNCOUNTED if the format does not say
    size_t index; // items begun so far
    bool is_map;
    const char *start;
    void *state; // the syntax's own
} refl_items;

/// A scalar, or the start of a list or map. Its text lasts until the next token or key.
typedef struct refl_token {
    refl_token_kind kind;
    union {
        bool boolean;
        refl_number number;
        refl_decimal decimal;
        refl_string text; // valid UTF-8, or bytes
        refl_items items;
    };
} refl_token;

/// A struct that is being read.
typedef struct refl_members {
    const refl_form *form;
    char *to;
    const void *base;
    refl_items items;
    bool closed;     // a shortcut has read their end
    uint8_t *marks;  // a refl_mark for each field
    size_t found;    // how many fields are marked
    unsigned roles;  // a bit for each refl_key_role that has been met
    size_t waiting;  // refl_waiting at its start
    refl_pile later; // union members that came before their tag
} refl_members;

typedef enum refl_mark {
    REFL_MARK_MISSING,
    REFL_MARK_READ,
    REFL_MARK_KEPT,
    REFL_MARK_EMPTY, // an array that shares its count, read as []
} refl_mark;

/// Elements on their way into a vector or a counted array.
typedef struct refl_gathering {
    const refl_form *element;
    char *items;
    size_t count, capacity;
    bool allocated;
    bool closed; // a shortcut has read the end of the list
    refl_items list;
} refl_gathering;

/// `at` is always where the next value starts, and errors are about `mark`.
typedef struct refl_syntax {
    refl_status (*token)(refl_reader *r, refl_token *token);
    /// Moves to the next item, giving a map's key as text or a number, or else closes the items.
    refl_status (*next)(refl_reader *r, refl_items *items, refl_token *key, bool *more);
    /// Checks a value and moves past it. `count` gets how many items it has, if it has any.
    refl_status (*skip)(refl_reader *r, size_t *count);
    /// Puts the place of `mark` in front of the last error.
    void (*locate)(const refl_reader *r);

    /// Optional shortcuts, which read what they can do quickly and leave the rest to the rules.
    refl_status (*quick_struct)(refl_reader *r, const refl_form *form, void *to); // with no base
    refl_status (*quick_members)(refl_reader *r, refl_members *members);
    refl_status (*quick_elements)(refl_reader *r, refl_gathering *gathering);
    /// For a REFL_MAP with no base, whose `element` needs no preparing.
    refl_status (*quick_entries)(refl_reader *r, const refl_form *key, const refl_form *element,
                                 refl_ref map, refl_items *items);
} refl_syntax;

/// A step of the path to what is being read.
typedef struct refl_frame {
    struct refl_frame *parent;
    const char *text; // a member's or a map's key; NULL for an index
    size_t length;    // or the index
    bool in_map;
    struct refl_frame *lasting; // a copy that outlives it, once one is needed
} refl_frame;

struct refl_reader {
    const char *at, *end;
    const char *start, *mark;
    const char *limit; // of shortcuts, which look ahead
    struct refl_quick_state *quick;
    const refl_syntax *syntax;
    size_t depth;
    refl_frame *frame;
    size_t budget;             // of elements that may still be allocated on the input's word
    refl_read_options options; // with its defaults filled in
    bool last_key_wins;        // the whole input goes into a refl_value, which takes any JSON
    bool may_edit;             // the input is a document that a migration made
    bool makes_spare;          // see refl_copy_saved
    unsigned in_argument;      // above 0 while the value for a setter is read
    refl_spot root;
    refl_buffer text;
    refl_pile type_names, kept, spans;
    struct aside *asides; // the last made
    refl_arena arena;
    struct refl_later *later; // NULL until something waits for the end
    size_t chores;            // how much does
    refl_arena *decimals;     // where numbers in a refl_value keep their digits, or NULL
    refl_transaction transaction;
    int placeholder;
};

/// Reads a whole input. `r` has its `syntax`, `start`, `at` and `end`;
/// `finish` checks what follows.
refl_status refl_read_root(refl_reader *r, refl_ref ref, refl_status (*finish)(refl_reader *r));

/// Sets up a reader, or fails if the input is NULL or too large.
refl_status refl_reader_open(refl_reader *r, const refl_syntax *syntax, const void *input,
                             size_t size, const refl_read_options *options);

/// For reading parts of `root` where they are. Always end the reader, even if this fails. Ending it
/// points references, then runs setters and hooks; after a failure the caller puts the parts back.
refl_status refl_reader_begin_in_place(refl_reader *r, refl_ref root,
                                       const refl_read_options *options);
refl_status refl_reader_end(refl_reader *r, refl_status status);

/// Gives `to`, which is all zero and no instance, copies of the saved members of `from`, as a merge
/// keeps them. Adds to `moved` where the memory that `from` owns has its copy.
refl_status refl_copy_saved(refl_spot from, void *to, size_t max_depth, refl_pile *moved);

/// Makes `document`, which must last while it is read, the input.
void refl_reader_use_document(refl_reader *r, const refl_value *document);

/// Lets a number in a document keep the digits that it was read from, if they can matter.
refl_status refl_keep_decimal(refl_arena *decimals, const refl_decimal *decimal,
                              refl_value *number);

/// The value that is next in a document, or NULL if the input is none.
const refl_value *refl_next_in_document(const refl_reader *r);

/* ---- Reading the next value ---- */

refl_status refl_read_form(refl_reader *r, const refl_form *form, void *to, const void *base);
refl_status refl_read_field(refl_reader *r, const refl_field *field, char *owner,
                            const void *owner_base);
refl_status refl_read_scalar(refl_reader *r, const refl_form *form, void *to);
refl_status refl_read_text(refl_reader *r, const refl_form *form, void *to, const void *base);
refl_status refl_read_sequence(refl_reader *r, const refl_form *form, void *to, const void *base);
refl_status refl_read_map(refl_reader *r, const refl_form *form, void *to, const void *base);
refl_status refl_read_value(refl_reader *r, refl_value *to, const refl_value *base);
refl_status refl_read_decoded(refl_reader *r, const refl_form *form, void *to);
refl_status refl_read_pointer(refl_reader *r, const refl_form *form, void *to, const void *base);

/// In a merge: reads an array or a sequence as if there were none, so that `base` is a default.
refl_status refl_replace_sequence(refl_reader *r, const refl_form *form, void *to,
                                  const void *base);

/// `kept` is NULL, or says by index which properties hold their values already.
refl_status refl_read_struct_keeping(refl_reader *r, const refl_form *form, void *to,
                                     const void *base, const bool *kept);

/// The two cases of that: a struct that may be of an older version, and one that is not.
refl_status refl_read_versioned(refl_reader *r, const refl_form *form, void *to, const void *base,
                                const bool *kept);
refl_status refl_read_current(refl_reader *r, const refl_form *form, void *to, const void *base,
                              const bool *kept);

/// How far a shortcut has read a struct that has no base.
typedef struct refl_progress {
    refl_items items;
    size_t passed;    // the first so many fields have been read,
    uint64_t missing; // but for those with a bit here
    unsigned roles;
    size_t waiting; // as in refl_members; it matters only if the struct finishes
} refl_progress;

refl_status refl_resume_struct(refl_reader *r, const refl_form *form, void *to,
                               const refl_progress *progress);

/// Reads the value as only data, for a hook. `to` starts as nil, and is the caller's to finalise.
refl_status refl_read_plain(refl_reader *r, refl_value *to);

/// Reads from `document` instead of the input, which stays where it is.
refl_status refl_read_from(refl_reader *r, const refl_value *document, const refl_form *form,
                           void *to, const void *base);

/// Reads a new instance on the heap, which is in `*instance` only after a success.
refl_status refl_read_new(refl_reader *r, const refl_form *form, const void *base, void **instance);

/// Takes the start of a map, and fails for anything else.
refl_status refl_open_map(refl_reader *r, refl_items *items);

/// Moves to a map's next entry and holds its key. The caller drops that if there is `*more`.
struct refl_held_key;
refl_status refl_next_entry(refl_reader *r, refl_items *items, struct refl_held_key *key,
                            bool *more);

/// Reads the `$value` of a map that has that key, `$type` and no other.
refl_status refl_enter_box(refl_reader *r, refl_items *box);
refl_status refl_leave_box(refl_reader *r, refl_items *box);

/// A reference to an object of `type`, which may be NULL.
refl_status refl_read_object(refl_reader *r, const refl_type *type, refl_ref *object);

/// Reads the value into an entry of the map in `map`, which is made if that is nil.
refl_status refl_read_entry(refl_reader *r, refl_value *map, refl_string key,
                            const refl_value *base, bool may_repeat);

/// Whether a sequence of these elements is gathered, and then handed over.
REFL_INLINE bool refl_gathers(const refl_form *form, const refl_form *element)
{
    const refl_recipe *recipe = refl_recipe_of(form->type);
    return (recipe->layout == REFL_LAYOUT_VECTOR || recipe->layout == REFL_LAYOUT_COUNTED) &&
           (form->type->flags & REFL_FLAG_OWNED) && !recipe->shares_count &&
           element->type->kind != REFL_KIND_OPAQUE;
}

/// Reads such a sequence from an open list. `length` is 0 if the elements may
/// move as their number grows.
refl_status refl_read_gathering(refl_reader *r, const refl_form *form, const refl_form *element,
                                const refl_items *list, char *to, size_t length);

/// Makes room for at least one more element.
refl_status refl_gathering_grow(refl_gathering *gathering);

/// Reads one element, for which there is room.
refl_status refl_gather(refl_reader *r, refl_gathering *gathering);

/// Converts a token that is a number into the scalar with that tag.
refl_status refl_token_number(const refl_token *token, unsigned tag, void *to);

/// The value that a token with no items stands for, borrowing its text.
refl_status refl_token_value(const refl_token *token, refl_value *value);

/// A token's text as an owned string, or NULL with an error. The token is then spent.
char *refl_own_text(refl_reader *r, refl_string text);

/// The list of numbers that a byte string stands for.
refl_status refl_list_of_bytes(refl_string bytes, refl_value *list);

/* ---- What a file does not say ---- */

/// Makes an all-zero instance whole, with its saved members zero.
refl_status refl_prepare_slowly(const refl_form *form, void *instance);
REFL_INLINE refl_status refl_prepare(const refl_form *form, void *instance)
{
    return REFL_UNLIKELY(form->prepares) ? refl_prepare_slowly(form, instance) : REFL_OK;
}

/// Gives `to` the value of `base`, or its defaults. `loaded` has its REFL_ON_LOAD hooks run.
refl_status refl_fill(refl_reader *r, const refl_type *type, void *to, const void *base,
                      bool loaded);
refl_status refl_fill_struct(refl_reader *r, const refl_type *type, char *to, const char *base,
                             bool loaded);
refl_status refl_fill_member(refl_reader *r, const refl_property *property, char *owner,
                             const char *owner_base, bool loaded);

/// Ends a struct with its members that are not saved.
refl_status refl_fill_unsaved(refl_reader *r, const refl_type *type, char *to, const char *base);

/// Copies what a merge keeps, as refl_stage_copy does, and with it all that codecs save. The copies
/// are new instances, so their load hooks run.
refl_status refl_stage_kept(refl_reader *r, const refl_type *type, void *to, const void *from,
                            refl_extent extent);

/// Adds to `moved` where a merge has copied memory to, from relocation number `first` on.
refl_status refl_list_moved(refl_transaction *t, size_t first, refl_pile *moved);

/// Whether a codec saves more of such an instance than a copy takes along.
bool refl_needs_recoding(const refl_form *form);

/// Makes an all-zero `to` a copy of `from` through their codec. Release it whatever the outcome.
refl_status refl_recode(const refl_form *form, void *to, const void *from);

/// Exchanges all of two instances but their members of that extent. `a` has room for two.
void refl_exchange_unstaged(const refl_type *type, char *a, void *b, refl_extent extent);

/// For a missing key: makes the plain members that a codec stands for initial, or in a merge keeps
/// them. The codec is that of `property`, or if that is NULL of `type`.
refl_status refl_fill_decoded(refl_reader *r, const refl_type *type, const refl_property *property,
                              void *to, const void *base);

/// Frees the plain members that codecs replaced, after putting them back if the read failed.
void refl_end_asides(refl_reader *r, bool undo);

/// Adds to the map in `to` the entries that only `base` has, and puts the keys of `base` first.
refl_status refl_fill_entries(refl_reader *r, refl_value *to, const refl_value *base);

/// Whether the address is among the bytes that will be moved into the target.
bool refl_is_staged(const refl_reader *r, const void *address);

/// Whether the address is in the target's own bytes, whose plain and transient members stay.
bool refl_is_in_target(const refl_reader *r, const void *address);

/* ---- What waits for the end of the read. A failure then is about the present place. ---- */

refl_status refl_call_later(refl_reader *r, const refl_hook *hook, void *instance, void *argument);
refl_status refl_load_later(refl_reader *r, const refl_type *type, void *instance);

/// Takes `value`, even if it fails.
refl_status refl_set_later(refl_reader *r, const refl_property *property, void *owner,
                           refl_value value);

/// `start` is where the JSON Pointer can be read again, or NULL if the input is a document.
refl_status refl_link_later(refl_reader *r, const refl_form *form, void *slot, refl_string pointer,
                            const char *start);

/// Ends the transaction of a read in which something waits.
refl_status refl_end_with_chores(refl_reader *r, refl_status status);

/// Grows with everything that is left for the end.
REFL_INLINE size_t refl_waiting(const refl_reader *r)
{
    const refl_transaction *t = &r->transaction;
    return r->chores + t->actions.count + t->references.count + t->deferred.count;
}

/// Checks an instance that has been read, and runs its REFL_ON_LOAD hooks once it is complete.
/// `waiting` is what refl_waiting gave when it began.
refl_status refl_run_load_hooks(refl_reader *r, const refl_type *type, void *to, size_t waiting);

/// Calls those hooks now, a base's first.
refl_status refl_call_load_hooks(const refl_type *type, void *instance);

/// Takes a value, even if it fails, and finalises it when the read ends. NULL with an error.
refl_value *refl_keep(refl_reader *r, refl_value value);

/* ---- Tokens and paths ---- */

REFL_INLINE refl_status refl_take(refl_reader *r, refl_token *token)
{
    REFL_TRY(r->syntax->token(r, token));
    if (token->kind >= REFL_TOKEN_LIST && REFL_UNLIKELY(r->depth++ >= r->options.max_depth))
        return refl_fail_too_deep(r->options.max_depth);
    return REFL_OK;
}

REFL_INLINE refl_status refl_advance(refl_reader *r, refl_items *items, refl_token *key, bool *more)
{
    REFL_TRY(r->syntax->next(r, items, key, more));
    r->depth -= !*more;
    items->index += *more;
    return REFL_OK;
}

REFL_INLINE refl_status refl_skip(refl_reader *r)
{
    size_t count = 0;
    return r->syntax->skip(r, &count);
}

/// Shortcuts double the stack that a level takes, and little of any document lies deep.
REFL_INLINE bool refl_takes_shortcuts(const refl_reader *r)
{
    return r->depth < 20;
}

/// A place in the input to come back to.
typedef struct refl_bookmark {
    const char *at;
    size_t depth;
} refl_bookmark;

REFL_INLINE refl_bookmark refl_here(const refl_reader *r)
{
    return (refl_bookmark){r->at, r->depth};
}

REFL_INLINE void refl_go_to(refl_reader *r, refl_bookmark place)
{
    r->at = place.at;
    r->depth = place.depth;
}

/// Skips a value that will be read after all. However deep such values lie in one another, their
/// bytes are gone through only a few times.
refl_status refl_look_past(refl_reader *r, size_t *count);

/// Moves to the value of `key`, if the next value is a map that has it. The caller goes back.
refl_status refl_look_for(refl_reader *r, const char *key, bool *found);

REFL_INLINE void refl_enter(refl_reader *r, refl_frame *frame, const char *text, size_t length)
{
    *frame = (refl_frame){r->frame, text, length, false, NULL};
    r->frame = frame;
}

REFL_COLD refl_status refl_error_in_frame(const refl_frame *frame);

/// Leaves the innermost frame, which a failure gets in its path.
REFL_INLINE refl_status refl_leave(refl_reader *r, const refl_frame *frame, refl_status status)
{
    r->frame = frame->parent;
    return REFL_LIKELY(status == REFL_OK) ? REFL_OK : refl_error_in_frame(frame);
}

/// Tells `on_unknown` of the present path.
refl_status refl_report_unknown(refl_reader *r);

/// "expected `wanted`, found ...".
REFL_COLD refl_status refl_fail_found(const char *wanted, const refl_token *token);
REFL_COLD refl_status refl_fail_repeated(void);
REFL_COLD refl_status refl_fail_other_type(const refl_type *read, const refl_type *real);

/// A key as text that lasts, with a terminator. Close it whether or not opening it succeeds.
typedef struct refl_held_key {
    refl_string text;
    char *allocated;
    char room[48];
} refl_held_key;

refl_status refl_hold_key(refl_held_key *held, const refl_token *key);

REFL_INLINE void refl_drop_key(refl_held_key *held)
{
    if (held->allocated)
        refl_free(held->allocated);
}

#endif
