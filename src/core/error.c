#include "core/error.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {
    CAUSE_SIZE = 512,
    PATH_SIZE = 256,
    SUBJECT_SIZE = 256
};

static REFL_THREAD_LOCAL struct {
    refl_error view;
    unsigned serial;
    bool in_file;
    char cause[CAUSE_SIZE], path[PATH_SIZE], subject[SUBJECT_SIZE];
    char message[CAUSE_SIZE + PATH_SIZE + SUBJECT_SIZE + 8];
} last;

static const char elision[] = "...";

const refl_error *refl_last_error(void)
{
    last.view.message = last.message;
    last.view.path = last.path;
    last.view.cause = last.cause;
    return &last.view;
}

const char *refl_status_text(refl_status code)
{
#define CASE(status, text) \
    case status:           \
        return text;
    switch (code) {
        REFL_STATUSES_(CASE)
    }
    return "unknown status";
}

static refl_status compose(void)
{
    const char *joint = last.in_file ? ": " : ".";
    if (!last.subject[0] || !last.path[0] || (!last.in_file && last.path[0] == '['))
        joint = "";
    const char *colon = last.subject[0] || last.path[0] ? ": " : "";
    (void)snprintf(last.message, sizeof last.message, "%s%s%s%s%s", last.subject, joint, last.path,
                   colon, last.cause);
    return last.view.code;
}

refl_status refl_fail(refl_status code, const char *format, ...)
{
    char cause[CAUSE_SIZE] = ""; // an argument may be the last error's own text
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format ? format : refl_status_text(code), arguments);
    va_end(arguments);
    memcpy(last.cause, cause, sizeof cause);
    last.path[0] = last.subject[0] = '\0';
    last.in_file = false;
    last.view.code = code;
    last.view.line = last.view.column = 0;
    last.serial++;
    return compose();
}

void refl_record_no_memory(void)
{
    refl_fail(REFL_ERROR_MEMORY, "out of memory");
}

void refl_record_null(const char *what)
{
    refl_fail(REFL_ERROR_ARGUMENT, "%s is NULL", what);
}

refl_status refl_recorded_code(void)
{
    return last.view.code;
}

refl_status refl_error_in_step(const char *text, size_t length)
{
    const size_t used = strlen(last.path);
    if (length == 0 || strncmp(last.path, elision, strlen(elision)) == 0)
        return last.view.code;
    size_t dot = used > 0 && last.path[0] != '[';
    if (used + dot + length + sizeof elision > sizeof last.path) { // the end of a path says most
        text = elision;
        length = strlen(elision);
        dot = 0;
    }
    memmove(last.path + length + dot, last.path, used + 1);
    memcpy(last.path, text, length);
    if (dot)
        last.path[length] = '.';
    return compose();
}

refl_status refl_error_in_name(const char *name)
{
    return refl_error_in_step(name, (size_t)refl_quoted_length(name, strlen(name)));
}

refl_status refl_error_in_index(size_t index)
{
    char step[32];
    (void)snprintf(step, sizeof step, "[%zu]", index);
    return refl_error_in_step(step, strlen(step));
}

refl_status refl_error_in_key(const char *key, size_t length)
{
    char step[REFL_QUOTED_MAX + 8];
    (void)snprintf(step, sizeof step, "[\"%.*s\"]", refl_quoted_length(key, length), key);
    return refl_error_in_step(step, strlen(step));
}

refl_status refl_error_of(const char *subject)
{
    (void)snprintf(last.subject, sizeof last.subject, "%s", subject);
    last.in_file = false;
    return compose();
}

refl_status refl_error_at(const char *file, size_t line, size_t column)
{
    enum {
        POSITION_ROOM = 48
    };
    const char *name = file ? file : "";
    const size_t length = strlen(name);
    if (length > SUBJECT_SIZE - POSITION_ROOM)
        name += length - (SUBJECT_SIZE - POSITION_ROOM);
    if (line > 0)
        (void)snprintf(last.subject, sizeof last.subject, "%s%s%zu:%zu", name, file ? ":" : "",
                       line, column);
    else
        (void)snprintf(last.subject, sizeof last.subject, "%s", name);
    last.in_file = true;
    last.view.line = line;
    last.view.column = column;
    return compose();
}

refl_status refl_error_wrap(void)
{
    return refl_fail(last.view.code, "%s", last.message);
}

unsigned refl_error_serial(void)
{
    return last.serial;
}

int refl_quoted_length(const char *text, size_t length)
{
    if (length <= REFL_QUOTED_MAX)
        return (int)length;
    int kept = REFL_QUOTED_MAX;
    while (kept > 0 && ((unsigned char)text[kept] & 0xC0) == 0x80)
        kept--;
    return kept;
}
