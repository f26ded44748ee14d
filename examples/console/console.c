#include "console.h"

#include <stdlib.h>
#include <string.h>

#define SPACE " \t\r\n"

enum {
    MAX_ARGUMENTS = 48
};

static refl_ref world; // of the line that is running

/// What a word such as `player.heal` stands for.
typedef struct Command {
    const refl_function *function;
    refl_ref self;
} Command;

typedef struct Arguments {
    refl_value values[MAX_ARGUMENTS];
    const char *names[MAX_ARGUMENTS];
    size_t count;
} Arguments;

/// The instance at a path, or the one that a pointer there leads to.
static refl_ref instance_at(const char *path)
{
    refl_ref instance = {0};
    refl_get(world, path, &instance);
    return instance;
}

/// Its function is NULL, with an error, if the word names none.
static Command find_command(char *word)
{
    char *dot = strrchr(word, '.');
    if (!dot)
        return (Command){refl_require_function(NULL, word), {0}};
    *dot = '\0';
    refl_ref self = {refl_find_type(word), NULL};
    if (!self.type)
        self = instance_at(word);
    *dot = '.';
    return (Command){self.type ? refl_require_function(self.type, dot + 1) : NULL, self};
}

static void print_line(const char *indent, const char *text, const char *doc)
{
    printf("%s%s%s%s\n", indent, text, doc ? " -- " : "", doc ? doc : "");
}

static void print_function(const refl_function *function, const char *indent)
{
    refl_buffer text = {0};
    if (refl_function_text(function, &text) == REFL_OK)
        print_line(indent, text.data, refl_doc(function));
    refl_buffer_free(&text);
}

static void print_properties(const refl_type *type)
{
    for (size_t i = 0; i < type->property_count; i++) {
        const refl_property *property = &type->properties[i];
        const refl_type *its_type = refl_property_type(property);
        if (!its_type || (property->flags & REFL_FLAG_HIDDEN))
            continue;
        printf("  %s: %s", property->name, its_type->name);
        if (property->range)
            printf(", %g to %g", property->range->minimum, property->range->maximum);
        print_line("", "", refl_doc(property));
    }
}

/// Lists a type's methods, or for NULL the plain functions.
static void print_functions(const refl_type *type)
{
    const size_t count = type ? refl_list_methods(type, NULL, 0) : refl_list_functions(NULL, 0);
    const refl_function **all = calloc(count + 1, sizeof(const refl_function *));
    if (!all)
        return;
    const size_t now = type ? refl_list_methods(type, all, count) : refl_list_functions(all, count);
    for (size_t i = 0; i < count && i < now; i++)
        if (!refl_function_is_hidden(all[i]))
            print_function(all[i], "  ");
    free(all);
}

static REFL_FUNCTION(void, help, REFL_DOC("Lists what there is, or explains one thing"),
                     REFL_PARAM(const char *, topic, REFL_DEFAULT("")))
{
    char word[128];
    snprintf(word, sizeof word, "%s", topic ? topic : "");
    const refl_type *type = refl_find_type(word);
    if (!type)
        type = instance_at(word).type;
    const refl_function *function = type ? NULL : find_command(word).function;
    if (type) {
        print_line("", type->name, refl_doc(type));
        print_properties(type);
        print_functions(word[0] ? type : NULL);
    } else if (function) {
        print_function(function, "");
        print_properties(refl_signature(function));
    } else {
        printf("error: %s\n", refl_last_error()->message);
    }
}

/// Takes `name=` from the front of the text, if it is there.
static const char *take_name(char **text)
{
    char *name = *text;
    const size_t length = strcspn(name, SPACE "=\"'[{");
    if (length == 0 || name[length] != '=')
        return NULL;
    name[length] = '\0';
    *text += length + 1;
    return name;
}

/// Ends the word at `*text`, and moves on past it.
static char *take_word(char **text, const char *enders)
{
    char *word = *text;
    *text += strcspn(word, enders);
    if (**text)
        *(*text)++ = '\0';
    return word;
}

/// The type that says how to read a literal for the parameter: `42` may be text, and `{1, 2}` a
/// struct. Anything else is left for the call to check, whose errors name the parameter.
static const refl_type *hint_for(const refl_property *parameter)
{
    const refl_type *type = parameter ? refl_property_type(parameter) : NULL;
    if (type && type->kind == REFL_KIND_POINTER)
        type = type->flags & REFL_FLAG_CONST ? refl_element_type(type) : NULL;
    return type && type->kind >= REFL_KIND_STRING ? type : NULL;
}

static refl_status read_argument(const refl_type *signature, char **text, Arguments *arguments)
{
    const size_t index = arguments->count++;
    refl_value *value = &arguments->values[index];
    const char *name = arguments->names[index] = take_name(text);
    const refl_property *parameter = refl_find_property(signature, name);
    if (!name && index < signature->property_count)
        parameter = &signature->properties[index];
    if (**text == '&')
        return refl_bind(world, take_word(text, SPACE ",") + 1, value);
    const char *end = *text;
    const refl_status status = refl_parse_literal(*text, hint_for(parameter), value, &end);
    *text += end - *text;
    return status;
}

static refl_status print_text(refl_ref ref, const char *path)
{
    refl_buffer text = {0};
    const refl_status status = refl_get_text(ref, path, &text);
    if (status == REFL_OK)
        puts(text.data ? text.data : "");
    refl_buffer_free(&text);
    return status;
}

static refl_status print_result(const refl_function *function, const refl_value *result)
{
    const refl_type *type = refl_result_type(function);
    if (!type)
        return REFL_OK;
    const refl_constant *constant =
        type->kind == REFL_KIND_ENUM ? refl_find_constant_by_value(type, result->integer) : NULL;
    if (!constant)
        return print_text(
            result->kind == REFL_VALUE_INSTANCE ? result->ref : refl_value_ref(result), "");
    puts(constant->name);
    return REFL_OK;
}

static refl_status call(Command command, char *text)
{
    const refl_type *signature = refl_signature(command.function);
    if (!signature)
        return refl_last_error()->code;
    Arguments arguments = {0};
    refl_value result = {0};
    refl_status status = REFL_OK;
    while (status == REFL_OK && *(text += strspn(text, SPACE ",")))
        status = arguments.count < MAX_ARGUMENTS
                     ? read_argument(signature, &text, &arguments)
                     : refl_fail(REFL_ERROR_LIMIT, "too many arguments");
    if (status == REFL_OK)
        status = refl_call_named(command.function, command.self, &result, arguments.values,
                                 arguments.names, arguments.count);
    if (status == REFL_OK)
        status = print_result(command.function, &result);
    refl_value_fini(&result);
    for (size_t i = 0; i < arguments.count; i++)
        refl_value_fini(&arguments.values[i]);
    return status;
}

static refl_status run(char *line)
{
    char *after_word = line + strcspn(line, SPACE "=");
    char *rest = after_word + strspn(after_word, SPACE);
    const bool assigns = *rest == '=';
    rest += assigns ? 1 + strspn(rest + 1, SPACE) : 0;
    *after_word = '\0';
    if (assigns)
        return refl_set_text(world, line, rest);
    const Command command = find_command(line);
    if (command.function)
        return call(command, rest);
    return *rest ? refl_last_error()->code : print_text(world, line);
}

void console_run(refl_ref root, char *line)
{
    world = root;
    line += strspn(line, SPACE);
    for (size_t length = strlen(line); length > 0 && strchr(SPACE, line[length - 1]);)
        line[--length] = '\0';
    if (*line && run(line) != REFL_OK)
        printf("error: %s\n", refl_last_error()->message);
}
