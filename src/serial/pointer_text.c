#include "serial/pointer_text.h"

#include "core/error.h"
#include "value/number.h"

refl_status refl_pointer_add_key(refl_buffer *pointer, refl_string key)
{
    REFL_TRY(refl_buffer_reserve(pointer, 1 + 2 * key.length));
    char *out = pointer->data + pointer->size;
    *out++ = '/';
    for (size_t i = 0; i < key.length; i++) {
        char letter = key.text[i];
        if (letter == '~' || letter == '/') {
            *out++ = '~';
            letter = letter == '~' ? '0' : '1';
        }
        *out++ = letter;
    }
    refl_pointer_cut(pointer, (size_t)(out - pointer->data));
    return REFL_OK;
}

refl_status refl_pointer_add_index(refl_buffer *pointer, size_t index)
{
    char digits[REFL_NUMBER_TEXT_MAX];
    const size_t length = (size_t)(refl_write_uint(digits, index) - digits);
    return refl_pointer_add_key(pointer, (refl_string){digits, length});
}

refl_status refl_pointer_take(refl_string *pointer, refl_buffer *step)
{
    const char *at = pointer->text, *end = at + pointer->length;
    if (*at++ != '/')
        return refl_fail(REFL_ERROR_SYNTAX, "a JSON Pointer starts with \"/\", as in /bag/0/name");
    step->size = 0;
    REFL_TRY(refl_buffer_reserve(step, pointer->length));
    size_t length = 0;
    for (; at < end && *at != '/'; at++) {
        char letter = *at;
        if (letter == '~') {
            if (++at == end || (*at != '0' && *at != '1'))
                return refl_fail(REFL_ERROR_SYNTAX, "a \"~\" in a JSON Pointer is written \"~0\"");
            letter = *at == '0' ? '~' : '/';
        }
        step->data[length++] = letter;
    }
    refl_pointer_cut(step, length);
    *pointer = (refl_string){at, (size_t)(end - at)};
    return REFL_OK;
}

bool refl_pointer_index(refl_string step, size_t *index)
{
    *index = 0;
    for (size_t i = 0; i < step.length; i++) {
        const unsigned digit = (unsigned)(step.text[i] - '0');
        if (digit > 9)
            return false;
        *index = *index >= SIZE_MAX / 10 ? SIZE_MAX : *index * 10 + digit;
    }
    return step.length == 1 || (step.length > 1 && step.text[0] != '0');
}
