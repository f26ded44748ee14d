/// Does for the Python tests what they ask. A request is a line, `command type hex hex`, in which
/// the type is a name or the seed of a random one, and "-" is no bytes. The answer is `ok hex` or
/// `error hex`.
#include "../kinds.h"
#include "support/random_types.h"

enum {
    VECTOR_DEPTH = 512 // some of the CBOR test vectors lie that deep
};

typedef struct request {
    refl_buffer command, type, first, second;
} request;

static bool read_word(refl_buffer *word, bool is_hex)
{
    word->size = 0;
    for (int c; (c = getchar()) != ' ' && c != '\n';) {
        char byte[3] = {(char)c};
        if (c == '-')
            continue;
        if (is_hex) {
            byte[1] = (char)getchar();
            byte[0] = (char)strtoul(byte, NULL, 16);
        }
        if (c == EOF || refl_buffer_append(word, byte, 1) != REFL_OK)
            return false;
    }
    return refl_buffer_append(word, "", 0) == REFL_OK;
}

static const refl_type *type_named(const char *name)
{
    static const refl_type *made[1000];
    char *end = NULL;
    const unsigned long seed = strtoul(name, &end, 10) % 1000;
    if (*end)
        return strcmp(name, "value") == 0 ? refl_typeof(refl_value) : refl_find_type(name);
    if (!made[seed])
        made[seed] = random_type(&(randomness){.seed = seed, .saveable = true});
    return made[seed];
}

static refl_status read_json(refl_ref ref, const refl_buffer *text)
{
    return refl_json_read(ref, text->data, text->size, &(refl_read_options){.strict = true});
}

static refl_status write_sample(const refl_type *type, uint64_t seed, refl_buffer *out)
{
    const bool is_level = type == refl_typeof(Level);
    const refl_ref sample =
        is_level ? refl_new(type)
                 : random_instance(&(randomness){.seed = seed, .saveable = true}, type);
    const refl_status status =
        !is_level || fill_level(sample.ptr) ? refl_json_write(sample, out, NULL) : REFL_ERROR_STATE;
    refl_delete(sample);
    return status;
}

static refl_status serve(const request *r, refl_ref a, refl_ref b, refl_buffer *out)
{
    const char *command = r->command.data;
    if (strcmp(command, "schema") == 0)
        return refl_json_schema(a.type, out);
    if (strcmp(command, "sample") == 0)
        return write_sample(a.type, strtoul(r->first.data, NULL, 10), out);
    const refl_read_options options = {.ignore_unknown = strcmp(command, "cbor_skip") == 0,
                                       .max_depth = VECTOR_DEPTH};
    refl_status status = strncmp(command, "cbor", 4) == 0
                             ? refl_cbor_read(a, r->first.data, r->first.size, &options)
                             : read_json(a, &r->first);
    if (status == REFL_OK && strcmp(command, "diff") == 0)
        return (status = read_json(b, &r->second)) == REFL_OK ? refl_diff(a, b, out) : status;
    if (status == REFL_OK && strcmp(command, "patch") == 0)
        status = refl_patch(a, r->second.data, r->second.size);
    if (status != REFL_OK)
        return status;
    return strstr(command, "_cbor")
               ? refl_cbor_write(a, out, &(refl_write_options){.max_depth = VECTOR_DEPTH})
               : refl_json_write(a, out, NULL);
}

static void answer(refl_status status, const refl_buffer *out)
{
    const char *text = status == REFL_OK ? out->data : refl_last_error()->message;
    const size_t size = status == REFL_OK ? out->size : strlen(text);
    printf(status == REFL_OK ? "ok " : "error ");
    for (size_t i = 0; i < size; i++)
        printf("%02x", (unsigned char)text[i]);
    printf("\n");
    fflush(stdout);
}

int main(void)
{
    request r = {0};
    refl_buffer out = {0};
    while (read_word(&r.command, false) && read_word(&r.type, false) && read_word(&r.first, true) &&
           read_word(&r.second, true)) {
        const refl_type *type = type_named(r.type.data);
        const refl_ref a = refl_new(type), b = refl_new(type);
        out.size = 0;
        answer(a.ptr && b.ptr ? serve(&r, a, b, &out) : REFL_ERROR_MEMORY, &out);
        refl_delete(a);
        refl_delete(b);
    }
    refl_buffer *const buffers[] = {&r.command, &r.type, &r.first, &r.second, &out};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++)
        refl_buffer_free(buffers[i]);
    return EXIT_SUCCESS;
}
