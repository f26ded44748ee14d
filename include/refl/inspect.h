/// All of a property panel but the drawing: which rows it has, their labels and widgets, searching,
/// defaults, and the edits that refl_set does not already make.
///
/// A panel visits rows to draw them, and edits afterwards with a row's `root` and a copy of its
/// `path`. Arguments are borrowed, and nothing that comes back needs freeing. A call that fails
/// changes nothing. Any thread may call these; instances are the user's to lock.
#ifndef REFL_INSPECT_H
#define REFL_INSPECT_H

#include <refl/access.h>
#include <refl/attributes.h>
#include <refl/function.h>

REFL_BEGIN_DECLARATIONS

/* ---- Hints. On a container they hold for its elements, and on a type wherever it is used. ---- */

/// What to call a property, constant or method instead of its name.
#define REFL_LABEL(text) REFL_META("label", text)

/// Text to show after a number, and the number by which dragging changes it.
#define REFL_UNIT(text) REFL_META("unit", text)
#define REFL_STEP(number) REFL_META("step", #number)

/// An array or struct of three or four floats from 0 to 1 or bytes, or a 32-bit 0xRRGGBBAA.
#define REFL_COLOR REFL_META("widget", "color")

/// A string of several lines.
#define REFL_MULTILINE REFL_META("widget", "multiline")

/* ---- Labels ---- */

/// Text for people. What is longer than 80 bytes is cut at a whole character and ends in "...".
typedef struct refl_label {
    char text[84];
} refl_label;

/// A REFL_LABEL among `notes`, which may be NULL, or else `name` in words: `max_speed`, `maxSpeed`
/// and `MAX_SPEED` all give "Max speed".
refl_label refl_label_of(const char *name, const refl_note *notes);

/// The same for a constant of `type`, less the words with which all of its constants start.
refl_label refl_constant_label(const refl_type *type, const refl_constant *constant);

/* ---- Rows ---- */

enum {
    REFL_MAX_ROW_DEPTH = 64,     ///< a row this deep has no parts
    REFL_MAX_SEARCH_WORDS = 32,  ///< later words are ignored
    REFL_MAX_SEARCH_ROWS = 4096, ///< that a search looks at within one part
};

typedef enum refl_widget {
    REFL_WIDGET_LABEL, ///< only refl_row_text: what is opaque, unreadable or nested too deeply
    REFL_WIDGET_CHECKBOX,
    REFL_WIDGET_NUMBER,
    REFL_WIDGET_SLIDER, ///< a number with a finite range
    REFL_WIDGET_CHOICE, ///< one of an enum's constants
    REFL_WIDGET_FLAGS,
    REFL_WIDGET_TEXT, ///< a string, or a refl_value that holds no instance
    REFL_WIDGET_MULTILINE,
    REFL_WIDGET_COLOR,
    REFL_WIDGET_TYPE,      ///< one of refl_row_types, or none
    REFL_WIDGET_ABSENT,    ///< an owned pointer that is NULL; refl_emplace takes refl_row_types
    REFL_WIDGET_REFERENCE, ///< never followed
    REFL_WIDGET_VECTOR,    ///< two to four numbers that suit one line. The rest have parts too.
    REFL_WIDGET_STRUCT,
    REFL_WIDGET_LIST,
    REFL_WIDGET_MAP,
} refl_widget;

/// One line of a panel. It, and all that it points to, last until the visitor returns.
typedef struct refl_row {
    refl_ref root;
    const char *path; ///< from the root, as refl_set takes it
    /// What to show, for reading only: an owned pointer's child, with its real type, or a copy of a
    /// bit-field or of a getter's result. `ptr` is NULL if there is a `problem`.
    refl_ref ref;
    const refl_property *property; ///< NULL for the root, elements and dynamic properties
    refl_widget widget;
    refl_label label;
    const char *doc, *category, *unit; ///< each may be NULL
    const char *problem;               ///< why it cannot be shown, or NULL
    const refl_range *range;           ///< NULL when there is none
    double step;                       ///< of a number: REFL_STEP, or else one that suits its range
    size_t length;                     ///< how many elements it has, or a colour's channels
    size_t depth;                      ///< 0 for the root
    bool read_only;
    bool resizable; ///< elements can be added
    bool removable; ///< refl_remove takes its path
    bool optional;  ///< it is an owned pointer's child, which setting it to NULL frees
    bool matches;   ///< it matches the search itself, and is not only on the way to what does
    struct {
        refl_ref holder;               // the member or element itself
        const refl_property *rules;    // the nearest on the way
        const struct refl_row *vector; // that it is in, whose hints it takes
        refl_value name;               // or key; nil for an index
        refl_value fallback;
        const char *search;
        uint32_t missing; // a bit for each word that neither it nor a row above it has
        bool has_default, temporary, borrows;
    } detail;
} refl_row;

/// It must not change the value. Returning false ends the visit, which succeeds.
typedef bool refl_row_visitor(void *user, const refl_row *row);

/// Calls `visitor` with the row at `key`, even a hidden one. `search` may be NULL. A row matches if
/// each of its words is, whatever its ASCII case, in the name, label, category or title of that row
/// or of one between it and the row at `key`.
#define refl_inspect(ref, key, search, visitor, user) \
    refl_inspect_key(ref, REFL_KEY_OF_(key), search, visitor, user)
refl_status refl_inspect_key(refl_ref ref, refl_key key, const char *search,
                             refl_row_visitor *visitor, void *user);

/// Some of a container's elements.
typedef struct refl_page {
    size_t first, count; ///< where to start, and the most to visit
    size_t next;         ///< gets where the following page starts: the row's `length` at the end
} refl_page;

/// Calls `visitor` for the parts of `row` that match the search or may hold what does. Of a struct,
/// those are its live properties that are not hidden, first those without a category and then each
/// category together, and last its dynamic ones. Of a container, they are the elements of `page`,
/// or all if that is NULL. A page ends early once a search has looked at REFL_MAX_SEARCH_ROWS.
refl_status refl_row_parts(const refl_row *row, refl_page *page, refl_row_visitor *visitor,
                           void *user);

/// The row's value in brief, such as "2.5 m", "Read, Write" or "3 items". For a struct it is its
/// title: its string property `name`, `title` or `label`, or else the name of its type.
refl_label refl_row_text(const refl_row *row);

/// Store up to `capacity` of the types that the row can be or hold, or of the methods that deserve
/// a button on it, and return how many there are: 0 with an error if memory runs out. A read-only
/// row has only methods that leave it be, and a search applies to methods as it does to parts.
size_t refl_row_types(const refl_row *row, const refl_type **types, size_t capacity);
size_t refl_row_methods(const refl_row *row, const refl_function **methods, size_t capacity);

/// The number `start` moved by about `distance`: in whole steps, and no further than the row's
/// range and type allow. Anything but a finite number in a number's row stays as it is.
refl_value refl_row_drag(const refl_row *row, refl_value start, double distance);

/// Gives a colour row's red, green, blue and alpha, where 1 is full. Fails for any other row.
refl_status refl_row_color(const refl_row *row, float rgba[4]);

/// Whether refl_reset would change nothing: also true for a row that has no default to go back to.
bool refl_row_is_default(const refl_row *row);

/* ---- Edits ---- */

/// Gives a member the default that the outermost REFL_DEFAULT around it says, or else that of its
/// type, as refl_set would. Init hooks are not asked. Hidden, read-only and borrowed parts stay as
/// they are. It fails for a whole object, and for an accessor without a REFL_DEFAULT.
#define refl_reset(ref, key) refl_reset_key(ref, REFL_KEY_OF_(key))
refl_status refl_reset_key(refl_ref ref, refl_key key);

/// Writes all channels of a member with REFL_COLOR, as refl_set would.
#define refl_set_color(ref, key, rgba) refl_set_color_key(ref, REFL_KEY_OF_(key), rgba)
refl_status refl_set_color_key(refl_ref ref, refl_key key, const float rgba[4]);

/// Adds an element with its defaults to a map, under a key as people type it. Fails with
/// REFL_ERROR_STATE if the map has that key.
#define refl_add_entry(ref, key, text) refl_add_entry_key(ref, REFL_KEY_OF_(key), text)
refl_status refl_add_entry_key(refl_ref ref, refl_key key, const char *text);

/// Calls a method of the struct at `key`. `arguments` has `count` texts as refl_set_text takes
/// them, in the order of the parameters; one that is NULL or missing stands for the default.
/// Appends the result and the out parameters to `out`, for people to read; if only that fails, the
/// method has run.
#define refl_call_text(ref, key, method, arguments, count, out) \
    refl_call_text_key(ref, REFL_KEY_OF_(key), method, arguments, count, out)
refl_status refl_call_text_key(refl_ref ref, refl_key key, const refl_function *method,
                               const char *const *arguments, size_t count, refl_buffer *out);

REFL_END_DECLARATIONS

#endif
