// Loads a save that the first version of a game wrote, and saves it in today's form.
//
//     save_game old_save.json new_save.cbor
#include <refl/refl.h>
#include <stdio.h>
#include <stdlib.h>

// Version 1 counted play time in minutes. Only a change of meaning like this one needs code.
static refl_status migrate(refl_value *document, unsigned version)
{
    const refl_ref old = refl_value_ref(document);
    if (version >= 2 || !refl_find_element(old, "", "minutes", NULL).ptr)
        return REFL_OK;
    double minutes = 0;
    refl_status status = refl_get(old, "minutes", &minutes);
    if (status == REFL_OK)
        status = refl_set(old, "seconds", minutes * 60);
    return status == REFL_OK ? refl_remove(old, "minutes") : status;
}

// clang-format off
REFL_ENUM(Calling,
    REFL_CONSTANT(CALLING_BARD),                                      // new, and in front
    REFL_CONSTANT(CALLING_KNIGHT),
    REFL_CONSTANT(CALLING_MAGE, REFL_FORMERLY("CALLING_WIZARD"))      // renamed
);

REFL_STRUCT(Item,
    REFL_PROPERTY(char *, name, REFL_OWNED, REFL_REQUIRED);
    REFL_PROPERTY(int, count, REFL_DEFAULT(1), REFL_RANGE(1, 99));    // new
);
REFL_VECTOR(Items, Item);

REFL_STRUCT(Save,
    REFL_TYPE(REFL_VERSION(2, migrate), REFL_RETIRED("lives"));
    REFL_PROPERTY(char[24], hero, REFL_REQUIRED);
    REFL_PROPERTY(Calling, calling);
    REFL_PROPERTY(float, health, REFL_DEFAULT(100), REFL_FORMERLY("hp")); // was an int
    REFL_PROPERTY(double, seconds);
    REFL_PROPERTY(Items, bag);
    REFL_PROPERTY(Item *, in_hand);                                   // points into the bag
);
// clang-format on

static refl_status upgrade(Save *save, const char *from, const char *to)
{
    const refl_ref ref = refl_ref_of(Save, save);
    const refl_status status = refl_load(ref, from, NULL);
    return status == REFL_OK ? refl_save(ref, to, NULL) : status;
}

static refl_status show(Save *save, const char *file, refl_buffer *text)
{
    const refl_ref ref = refl_ref_of(Save, save);
    const refl_status status = refl_load(ref, file, NULL);
    if (status != REFL_OK)
        return status;
    printf("%s has played for %.0f seconds. In hand: %s.\n", save->hero, save->seconds,
           save->in_hand && save->in_hand->name ? save->in_hand->name : "nothing");
    return refl_json_write(ref, text, &(refl_write_options){.indent = 2});
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: save_game OLD_SAVE NEW_SAVE\n", stderr);
        return 2;
    }
    Save old = {0}, resumed = {0};
    refl_buffer text = {0};
    const bool ok =
        upgrade(&old, argv[1], argv[2]) == REFL_OK && show(&resumed, argv[2], &text) == REFL_OK;
    if (ok)
        puts(text.data);
    else
        fprintf(stderr, "%s\n", refl_last_error()->message);
    refl_buffer_free(&text);
    refl_fini(refl_ref_of(Save, &old));
    refl_fini(refl_ref_of(Save, &resumed));
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
