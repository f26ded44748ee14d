// A server's settings: read from a file that people edit, overridden on the command line, and
// reloaded with a report of what changed.
//
//     config server.json --set server.port=8080 --reload edited.json --print
//     config --schema
#include <refl/refl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
REFL_ENUM(LogLevel,
    REFL_CONSTANT(LOG_DEBUG, REFL_KEY("debug")),
    REFL_CONSTANT(LOG_INFO, REFL_KEY("info")),
    REFL_CONSTANT(LOG_ERROR, REFL_KEY("error"))
);

REFL_STRUCT(Server,
    REFL_PROPERTY(char *, host, REFL_OWNED, REFL_DEFAULT("localhost"));
    REFL_PROPERTY(uint16_t, port, REFL_DEFAULT(80), REFL_RANGE(1, 65535));
    REFL_PROPERTY(double, timeout, REFL_DEFAULT(30), REFL_RANGE(0, 3600), REFL_DOC("In seconds"));
);

REFL_STRUCT(Route,
    REFL_PROPERTY(char *, path, REFL_OWNED, REFL_REQUIRED, REFL_DOC("The start of a URL's path"));
    REFL_PROPERTY(char *, folder, REFL_OWNED, REFL_REQUIRED);
    REFL_PROPERTY(bool, listing, REFL_OMIT_DEFAULT);
);
REFL_VECTOR(Routes, Route);
REFL_MAP(Headers, char *, char *);

REFL_STRUCT(Config,
    REFL_PROPERTY(Server, server);
    REFL_PROPERTY(LogLevel, log, REFL_DEFAULT(LOG_INFO));
    REFL_PROPERTY(Routes, routes);
    REFL_PROPERTY(Headers, headers, REFL_DOC("Sent with every response"));
);
// clang-format on

typedef struct Arguments {
    const char *file, *reload;
    char **settings; // each is "path=value"
    int setting_count;
    bool print, schema;
} Arguments;

static refl_status apply_setting(refl_ref config, char *setting)
{
    char *equals = strchr(setting, '=');
    if (!equals)
        return refl_fail(REFL_ERROR_SYNTAX, "--set needs path=value, not \"%s\"", setting);
    *equals = '\0';
    const refl_status status = refl_set_text(config, setting, equals + 1);
    *equals = '=';
    return status;
}

// The command line has the last word, also after a reload.
static refl_status load(refl_ref config, const char *file, const Arguments *arguments)
{
    refl_status status = refl_load(config, file, NULL);
    for (int i = 0; status == REFL_OK && i < arguments->setting_count; i++)
        status = apply_setting(config, arguments->settings[i]);
    return status;
}

static void report(void *user, const char *pointer)
{
    (void)user;
    printf("changed: %s\n", pointer);
}

// A patch touches only what differs, so pointers to the other settings stay good.
static refl_status reload(refl_ref config, const Arguments *arguments)
{
    Config fresh = {0};
    refl_buffer changes = {0};
    refl_status status = load(refl_ref_of(Config, &fresh), arguments->reload, arguments);
    if (status == REFL_OK)
        status = refl_diff(config, refl_ref_of(Config, &fresh), &changes);
    if (status == REFL_OK)
        status = refl_patch_with(config, changes.data, changes.size,
                                 &(refl_patch_options){.on_change = report});
    refl_buffer_free(&changes);
    refl_fini(refl_ref_of(Config, &fresh));
    return status;
}

static refl_status run(Config *config, const Arguments *arguments, refl_buffer *text)
{
    const refl_ref ref = refl_ref_of(Config, config);
    if (arguments->schema)
        return refl_json_schema(ref.type, text);
    refl_status status = load(ref, arguments->file, arguments);
    if (status != REFL_OK)
        return status;
    printf("%zu routes on port %d\n", config->routes.count, config->server.port);
    if (arguments->reload)
        status = reload(ref, arguments);
    if (status == REFL_OK && arguments->print)
        status = refl_json_write(ref, text, &(refl_write_options){.indent = 2});
    return status;
}

// The settings are gathered at the start of `argv`, which has been read by then.
static bool parse(Arguments *arguments, int argc, char **argv)
{
    *arguments = (Arguments){.settings = argv};
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--set") == 0 && i + 1 < argc)
            arguments->settings[arguments->setting_count++] = argv[++i];
        else if (strcmp(argv[i], "--reload") == 0 && i + 1 < argc)
            arguments->reload = argv[++i];
        else if (strcmp(argv[i], "--print") == 0)
            arguments->print = true;
        else if (strcmp(argv[i], "--schema") == 0)
            arguments->schema = true;
        else if (argv[i][0] != '-' && !arguments->file)
            arguments->file = argv[i];
        else
            return false;
    }
    return arguments->schema ? argc == 2 : arguments->file != NULL;
}

int main(int argc, char **argv)
{
    Arguments arguments;
    if (!parse(&arguments, argc, argv)) {
        fputs("usage: config FILE [--set PATH=VALUE]... [--reload FILE] [--print]\n"
              "       config --schema\n",
              stderr);
        return 2;
    }
    Config config = {0};
    refl_buffer text = {0};
    const refl_status status = run(&config, &arguments, &text);
    if (status != REFL_OK)
        fprintf(stderr, "%s\n", refl_last_error()->message);
    else if (text.size > 0)
        puts(text.data);
    refl_buffer_free(&text);
    refl_fini(refl_ref_of(Config, &config));
    return status == REFL_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
