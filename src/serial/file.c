/// refl_save and refl_load.
#include "core/descriptor.h"
#include "serial/document.h"
#include "serial/file_system.h"

#include <refl/serial.h>
#include <string.h>

enum {
    SAVED_INDENT = 2
};

static bool is_cbor(const char *path, refl_format format)
{
    if (format != REFL_FORMAT_AUTO)
        return format == REFL_FORMAT_CBOR;
    const char *ending = strrchr(path, '.');
    return ending && (strcmp(ending, ".cbor") == 0 || strcmp(ending, ".CBOR") == 0);
}

static refl_status write_text(refl_ref ref, refl_buffer *out, refl_write_options options)
{
    if (options.indent == 0 && !options.compact)
        options.indent = SAVED_INDENT;
    REFL_TRY(refl_json_write(ref, out, &options));
    return refl_buffer_append(out, "\n", 1);
}

refl_status refl_save(refl_ref ref, const char *path, const refl_write_options *options)
{
    if (!path)
        return refl_fail_null("the path");
    const refl_write_options given = options ? *options : (refl_write_options){0};
    refl_buffer bytes = {0};
    refl_status status = is_cbor(path, given.format) ? refl_cbor_write(ref, &bytes, &given)
                                                     : write_text(ref, &bytes, given);
    if (status == REFL_OK)
        status = refl_file_replace(path, bytes.data, bytes.size);
    refl_buffer_free(&bytes);
    return status == REFL_OK ? REFL_OK : refl_error_at(path, 0, 0);
}

refl_status refl_load_exactly(refl_ref ref, const char *path, const refl_read_options *options,
                              refl_arena *decimals)
{
    if (!path)
        return refl_fail_null("the path");
    refl_read_options named = options ? *options : (refl_read_options){0};
    if (!named.name)
        named.name = path;
    refl_buffer bytes = {0};
    refl_status status = refl_check_ref(ref);
    if (status == REFL_OK)
        status =
            refl_file_read(path, named.max_size ? named.max_size : REFL_DEFAULT_MAX_SIZE, &bytes);
    if (status != REFL_OK)
        refl_error_at(named.name, 0, 0);
    else if (is_cbor(path, named.format))
        status = refl_cbor_read(ref, bytes.data, bytes.size, &named);
    else if (decimals)
        status = refl_json_read_exactly(ref.ptr, bytes.data, bytes.size, &named, decimals);
    else
        status = refl_json_read(ref, bytes.data, bytes.size, &named);
    refl_buffer_free(&bytes);
    return status;
}

refl_status refl_load(refl_ref ref, const char *path, const refl_read_options *options)
{
    return refl_load_exactly(ref, path, options, NULL);
}
