/// Writes annotations for the Lua language server. Users' names and docs go only into comments, and
/// are escaped so that they cannot become annotations, markup or code.
#include "lua/library.h"

#include <stdio.h>

enum {
    MAX_TYPE_DEPTH = 8
};

/// After a failure it writes nothing more.
typedef struct writer {
    refl_buffer *out;
    refl_status status;
} writer;

static const char preamble[] =
    "---@meta\n"
    "\n"
    "---@class refl.Type\n"
    "\n"
    "---@class refl.Sequence\n"
    "---@field append fun(self: any, value?: any): any\n"
    "---@field insert fun(self: any, index: integer, value?: any): any\n"
    "---@field remove fun(self: any, index: integer)\n"
    "---@field resize fun(self: any, length: integer)\n"
    "---@field clear fun(self: any)\n"
    "---@field swap fun(self: any, first: integer, second: integer)\n"
    "---@field sort fun(self: any, comes_before?: fun(a: any, b: any): boolean)\n"
    "\n"
    "---@class refl.Object\n"
    "---@field disconnect fun(self: any, connection: integer): boolean\n"
    "---@field emit fun(self: any, signal: string, ...: any)\n"
    "---@field destroy fun(self: any)\n"
    "---@field destroy_later fun(self: any)\n"
    "---@field is_alive fun(self: any): boolean\n"
    "\n"
    "---@class refl: refl.Sequence, refl.Object\n"
    "---@field types refl.types\n"
    "---@field functions refl.functions\n"
    "---@field connect fun(object: any, signal: string, listener: function, ...: string): integer\n"
    "---@field equal fun(a: any, b: any): boolean\n"
    "---@field typeof fun(value: any): refl.Type?\n"
    "---@field is_a fun(value: any, type: refl.Type|string): boolean\n"
    "---@field emplace fun(holder: any, key: any, type?: refl.Type|string): any\n"
    "---@field override fun(target: function, replacement: function?): function\n"
    "refl = {}\n"
    "\n"
    "---@generic T\n"
    "---@param type `T`\n"
    "---@return T\n"
    "---@overload fun(type: refl.Type, ...: any): any\n"
    "function refl.new(type, ...) end\n"
    "\n"
    "---@generic T\n"
    "---@param type? `T`\n"
    "---@return T[]\n"
    "---@overload fun(type: refl.Type): any[]\n"
    "function refl.objects(type) end\n"
    "\n"
    "---@generic T\n"
    "---@param value T\n"
    "---@return T\n"
    "function refl.copy(value) end\n";

static void put_bytes(writer *w, const char *bytes, size_t size)
{
    if (w->status == REFL_OK)
        w->status = refl_buffer_append(w->out, bytes, size);
}

static void put(writer *w, const char *text)
{
    put_bytes(w, text, strlen(text));
}

/// Gives what a call that may fail with NULL gave, and remembers its failure.
static const refl_type *checked(writer *w, const refl_type *type)
{
    if (!type && w->status == REFL_OK)
        w->status = last_failure();
    return type;
}

/* ---- Users' text ---- */

static bool is_word_byte(char c)
{
    return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

static bool is_reserved(const char *name)
{
    static const char words[] =
        " and break do else elseif end false for function goto if in local nil not or repeat return"
        " then true until while any boolean fun integer lightuserdata number self string table"
        " thread unknown userdata async package private protected public refl ";
    const size_t length = strlen(name);
    for (const char *at = words; length > 0 && (at = strstr(at + 1, name));)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

static void put_escape(writer *w, const char *prefix, char c)
{
    char escape[8];
    (void)snprintf(escape, sizeof escape, "%s%03u", prefix, (unsigned)(unsigned char)c);
    put(w, escape);
}

/// A name for a class or a parameter, which scripts never have to spell.
static void put_identifier(writer *w, const char *name)
{
    if (!*name || (*name >= '0' && *name <= '9'))
        put(w, "_");
    for (const char *at = name; *at; at++) {
        if (is_word_byte(*at))
            put_bytes(w, at, 1);
        else
            put_escape(w, "_", *at);
    }
    if (is_reserved(name))
        put(w, "_");
}

static void put_string(writer *w, const char *text)
{
    put(w, "\"");
    for (const char *at = text; *at; at++) {
        if (is_word_byte(*at) || *at == ' ')
            put_bytes(w, at, 1);
        else
            put_escape(w, "\\", *at);
    }
    put(w, "\"");
}

/// Docs are Markdown to the server, where a backslash makes any punctuation stand for itself.
static void put_doc(writer *w, const char *doc)
{
    if (!doc || !*doc)
        return;
    put(w, "--- ");
    for (const char *at = doc; *at; at++) {
        if (*at == '\n') {
            put(w, "\n--- ");
        } else if ((unsigned char)*at < ' ') {
            put(w, " ");
        } else {
            put(w, strchr("\\`*_[]<>&#@|~!", *at) ? "\\" : "");
            put_bytes(w, at, 1);
        }
    }
    put(w, "\n");
}

static void begin_field(writer *w, const char *name, const char *doc)
{
    size_t length = 0;
    while (is_word_byte(name[length]))
        length++;
    put_doc(w, doc);
    put(w, "---@field ");
    if (length > 0 && !name[length] && *name > '9' && !is_reserved(name)) {
        put(w, name);
        put(w, " ");
    } else {
        put(w, "[");
        put_string(w, name);
        put(w, "] ");
    }
}

/* ---- Types ---- */

static void put_constants(writer *w, const refl_type *type)
{
    for (size_t i = 0; i < type->constant_count; i++) {
        put_string(w, type->constants[i].name);
        put(w, "|");
    }
    put(w, type->kind == REFL_KIND_FLAGS ? "string|integer" : "integer");
}

static void put_type_at(writer *w, const refl_type *type, unsigned depth);

static void put_holder(writer *w, const refl_type *type, unsigned depth)
{
    const refl_type *element = checked(w, refl_element_type(type));
    put(w, type->kind == REFL_KIND_MAP ? "table<" : "(");
    if (type->kind == REFL_KIND_MAP) {
        put_type_at(w, checked(w, refl_key_type(type)), depth + 1);
        put(w, ", ");
    }
    put_type_at(w, element, depth + 1);
    put(w, type->kind == REFL_KIND_MAP       ? ">"
           : type->kind == REFL_KIND_POINTER ? ")|nil"
           : type->kind == REFL_KIND_ARRAY   ? ")[]"
                                             : ")[]|refl.Sequence");
}

static void put_type_at(writer *w, const refl_type *type, unsigned depth)
{
    static const char *const plain[REFL_KIND_TYPE + 1] = {[REFL_KIND_OPAQUE] = "userdata",
                                                          [REFL_KIND_BOOL] = "boolean",
                                                          [REFL_KIND_INT] = "integer",
                                                          [REFL_KIND_UINT] = "integer",
                                                          [REFL_KIND_FLOAT] = "number",
                                                          [REFL_KIND_STRING] = "string",
                                                          [REFL_KIND_CHARS] = "string",
                                                          [REFL_KIND_VALUE] = "any",
                                                          [REFL_KIND_TYPE] =
                                                              "refl.Type|string|nil"};
    if (!type || depth == MAX_TYPE_DEPTH ||
        (type->kind == REFL_KIND_STRUCT && refl_find_type(type->name) != type))
        put(w, "any");
    else if (plain[type->kind])
        put(w, plain[type->kind]);
    else if (type == refl_typeof(refl_id))
        put(w, "refl_object|nil");
    else if (type->kind > REFL_KIND_FLAGS && type->kind != REFL_KIND_STRUCT)
        put_holder(w, type, depth);
    else if (refl_find_type(type->name) == type)
        put_identifier(w, type->name);
    else
        put_constants(w, type);
}

static void put_type(writer *w, const refl_type *type)
{
    put_type_at(w, type, 0);
}

/* ---- Functions ---- */

/// An output is its pointer's target, and a table serves for a struct that is only read.
static void put_parameter(writer *w, const refl_property *parameter, bool is_given)
{
    const refl_type *type = checked(w, refl_property_type(parameter));
    const bool is_pointer = type && type->kind == REFL_KIND_POINTER;
    const refl_type *target = is_pointer ? checked(w, refl_element_type(type)) : type;
    const bool is_text =
        type && type->kind == REFL_KIND_SEQUENCE && refl_element_type(type) == refl_typeof(char);
    if (is_text)
        put(w, "string");
    else
        put_type(w, is_pointer && is_given && !(parameter->flags & REFL_FLAG_OUT) ? type : target);
    if (is_given && target && target->kind == REFL_KIND_STRUCT &&
        (!is_pointer || (type->flags & REFL_FLAG_CONST)) && !(target->flags & REFL_FLAG_IDENTITY))
        put(w, "|table");
}

static void put_results(writer *w, const refl_function *function, const refl_type *signature)
{
    const bool constructs = (function->flags & REFL_FUNCTION_CONSTRUCTOR) != 0;
    const refl_type *result = constructs ? function->owner : refl_result_type(function);
    const char *joint = result ? ", " : ": ";
    if (result) {
        put(w, ": ");
        put_type(w, result);
    }
    for (size_t i = 0; !constructs && i < signature->property_count; i++) {
        if (refl_lua_is_result(signature, &signature->properties[i])) {
            put(w, joint);
            put_parameter(w, &signature->properties[i], false);
            joint = ", ";
        }
    }
}

static void put_function(writer *w, const refl_function *function)
{
    const refl_type *signature = checked(w, refl_signature(function));
    if (!signature || refl_function_is_hidden(function))
        return;
    begin_field(w, function->name, refl_doc(function));
    if (function->flags & REFL_FUNCTION_CONSTANT) {
        put_type(w, refl_result_type(function));
        put(w, "\n");
        return;
    }
    const bool has_self = (function->flags & (REFL_FUNCTION_METHOD | REFL_FUNCTION_CONSTRUCTOR)) ==
                          REFL_FUNCTION_METHOD;
    put(w, has_self ? "fun(self: " : "fun(");
    if (has_self)
        put_type(w, function->owner);
    const char *joint = has_self ? ", " : "";
    for (size_t i = 0; i < signature->property_count; i++) {
        const refl_property *parameter = &signature->properties[i];
        if (refl_lua_is_result(signature, parameter) && !(parameter->flags & REFL_FLAG_IN))
            continue;
        put(w, joint);
        put_identifier(w, parameter->name);
        put(w, refl_parameter_default(parameter, NULL) ? "?: " : ": ");
        put_parameter(w, parameter, true);
        joint = ", ";
    }
    put(w, ")");
    put_results(w, function, signature);
    put(w, "\n");
}

static void *room_for(writer *w, size_t count)
{
    void *room = refl_allocate((count + 1) * sizeof(void *), REFL_ALIGNOF(void *));
    if (!room)
        w->status = REFL_ERROR_MEMORY;
    return room;
}

/// Writes a type's functions, or with NULL the plain ones, except those with any of the flags.
static void put_functions(writer *w, const refl_type *type, uint32_t left_out)
{
    const size_t count = type ? refl_list_methods(type, NULL, 0) : refl_list_functions(NULL, 0);
    const refl_function **functions = room_for(w, count);
    if (!functions)
        return;
    const size_t listed =
        type ? refl_list_methods(type, functions, count) : refl_list_functions(functions, count);
    for (size_t i = 0; i < count && i < listed; i++)
        if (!(functions[i]->flags & left_out))
            put_function(w, functions[i]);
    refl_free((void *)functions);
}

static void put_signal(writer *w, const refl_signal *signal)
{
    begin_field(w, "connect", refl_doc(signal));
    put(w, "fun(self: any, signal: ");
    put_string(w, signal->name);
    put(w, ", listener: fun(");
    for (size_t i = 0; i < signal->parameter_count; i++) {
        put(w, i > 0 ? ", " : "");
        put_identifier(w, signal->parameters[i].name);
        put(w, ": ");
        put_parameter(w, &signal->parameters[i], false);
    }
    put(w, "), ...: \"once\"|\"deferred\"): integer\n");
}

static void put_signals(writer *w, const refl_type *type)
{
    const size_t count = refl_list_signals(type, NULL, 0);
    const refl_signal **signals = checked(w, count > 0 ? type : NULL) ? room_for(w, count) : NULL;
    const size_t listed = signals ? refl_list_signals(type, signals, count) : 0;
    for (size_t i = 0; i < count && i < listed; i++)
        put_signal(w, signals[i]);
    refl_free((void *)signals);
}

/* ---- Declarations ---- */

static void put_class(writer *w, const refl_type *type)
{
    const bool has_identity = (type->flags & REFL_FLAG_IDENTITY) != 0;
    put_doc(w, refl_doc(type));
    put(w, "---@class ");
    put_identifier(w, type->name);
    put(w, type->base ? ": " : has_identity ? ": refl.Object" : "");
    if (type->base)
        put_type(w, type->base);
    put(w, "\n");
    for (size_t i = type->inherited_count; i < type->property_count; i++) {
        const refl_property *property = &type->properties[i];
        if (property->flags & REFL_FLAG_HIDDEN)
            continue;
        begin_field(w, property->name, refl_doc(property));
        put_type(w, checked(w, refl_property_type(property)));
        put(w, property->flags & REFL_FLAG_READONLY ? " # Read-only\n" : "\n");
    }
    put_functions(w, type, REFL_FUNCTION_CONSTRUCTOR);
    if (has_identity && !refl_find_method(type, "connect"))
        put_signals(w, type);
    put(w, "\n");
}

/// What `refl.types` has under the type's name.
static void put_type_value(writer *w, const refl_type *type)
{
    put(w, "---@class refl.types.");
    put_identifier(w, type->name);
    put(w, ": refl.Type\n");
    for (size_t i = 0; i < type->constant_count; i++) {
        begin_field(w, type->constants[i].name, refl_doc(&type->constants[i]));
        put(w, "integer\n");
    }
    if (type->kind == REFL_KIND_STRUCT)
        put_functions(w, type, 0);
    put(w, "---@overload fun(...: any): ");
    put_type(w, type);
    put(w, "\n");
}

static void put_declaration(writer *w, const refl_type *type)
{
    put(w, "\n");
    if (type->kind == REFL_KIND_STRUCT) {
        put_class(w, type);
    } else if (type->kind == REFL_KIND_ENUM || type->kind == REFL_KIND_FLAGS) {
        put_doc(w, refl_doc(type));
        put(w, "---@alias ");
        put_identifier(w, type->name);
        put(w, " ");
        put_constants(w, type);
        put(w, "\n\n");
    }
    put_type_value(w, type);
}

static void put_types(writer *w)
{
    const size_t count = refl_list_types(NULL, NULL, 0);
    const refl_type **types = room_for(w, count);
    const size_t listed = types ? refl_list_types(NULL, types, count) : 0;
    size_t named = 0; // a script cannot name a type whose name is ambiguous
    for (size_t i = 0; i < count && i < listed; i++)
        if (refl_find_type(types[i]->name) == types[i] && types[i] != refl_typeof(refl_id))
            types[named++] = types[i];
    for (size_t i = 0; i < named; i++)
        put_declaration(w, types[i]);
    put(w, "\n---@class refl.types\n");
    for (size_t i = 0; i < named; i++) {
        begin_field(w, types[i]->name, refl_doc(types[i]));
        put(w, "refl.types.");
        put_identifier(w, types[i]->name);
        put(w, "\n");
    }
    refl_free((void *)types);
}

refl_status refl_lua_definitions(refl_buffer *out)
{
    if (!out)
        return refl_fail(REFL_ERROR_ARGUMENT, "the buffer is NULL");
    TRY(refl_check_types()); // or the lists would leave out what cannot be built
    TRY(refl_check_functions());
    const size_t size = out->size;
    writer w = {out, REFL_OK};
    put(&w, preamble);
    put_types(&w);
    put(&w, "\n---@class refl.functions\n");
    put_functions(&w, NULL, 0);
    if (w.status != REFL_OK && out->data) {
        out->size = size;
        out->data[size] = '\0';
    }
    return w.status;
}
