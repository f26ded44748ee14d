/// From a spelling and a shape to a plain C type.
#include "core/resolve.h"

#include "core/builtin.h"
#include "core/declaration.h"
#include "core/derived.h"
#include "core/lock.h"
#include "core/record.h"
#include "core/spelling.h"

#include <string.h>

REFL_COLD refl_shape refl_shape_read(const uint32_t *words, const char *spelling, bool is_held)
{
    refl_shape shape = {.spelling = spelling, .word = words[0], .is_held = is_held};
    if (!(shape.word & REFL_SHAPE_DETAILED)) {
        shape.tag = (uint8_t)refl_builtin_tag(spelling, strlen(spelling));
        shape.sizes[0] = refl_builtin(shape.tag)->size;
    } else if (!is_held) {
        shape.tag = (uint8_t)shape.word <= REFL_TAG_LDOUBLE ? (uint8_t)shape.word : 0;
        shape.rank = shape.word >> REFL_SHAPE_RANK_SHIFT & 7;
        shape.align = words[1];
        for (size_t level = 0; level <= REFL_MAX_RANK; level++)
            shape.sizes[level] = words[2 + level] - 1;
        if (shape.word & REFL_SHAPE_FLEXIBLE)
            shape.sizes[0] = 0;
    }
    return shape;
}

static const refl_type *innermost(const refl_type *type)
{
    while (type->kind == REFL_KIND_ARRAY || type->kind == REFL_KIND_CHARS)
        type = refl_recipe_of(type)->element;
    return type;
}

/// Looks a name up: in the scope, or else as the only type with that name. Gives false on an error,
/// and otherwise leaves the type, if there is one, in `found`.
static bool look_up(refl_resolver *resolver, const refl_spelling *spelling, const refl_type **found,
                    bool *in_scope)
{
    const unsigned tag = refl_builtin_tag(spelling->name, spelling->length);
    *found = tag ? refl_builtin(tag) : NULL;
    *in_scope = true;
    const refl_entry *entry = tag ? NULL : refl_registry_entry(spelling->name, spelling->length);
    if (!entry || !entry->groups)
        return true;
    refl_group *group = refl_registry_in_scope(entry, resolver->scope);
    *in_scope = group != NULL;
    if (!group && !(group = refl_registry_in_image(entry, resolver->scope)))
        group = refl_only_group(entry);
    if (!group || group->building)
        return true;
    *found = refl_group_type(group);
    resolver->missed |= !group->type; // an alias of something that is still unknown
    return *found != NULL;
}

static const refl_type *missed(refl_resolver *resolver, const refl_type *stand_in)
{
    resolver->missed = true;
    return stand_in;
}

/// What the innermost pointer of a spelling points to. Its size is unknown, as it may be an
/// incomplete type, but `tag` says which number it is, if it is one.
static const refl_type *resolve_target(refl_resolver *resolver, const refl_spelling *spelling,
                                       unsigned tag)
{
    const refl_type *found = NULL;
    bool in_scope = false;
    if (resolver->mode == REFL_RESOLVE_BY_VALUE &&
        !refl_builtin_tag(spelling->name, spelling->length))
        resolver->deferred = true;
    else if (!look_up(resolver, spelling, &found, &in_scope))
        return NULL;
    if (found && (!tag || tag == REFL_TAG_VOID || found->detail.tag == tag))
        return found;
    return missed(resolver, tag ? refl_builtin(tag)
                                : refl_derive_opaque(spelling->name, spelling->length, 0, 1));
}

static bool is_named(const refl_spelling *spelling, const char *name)
{
    return spelling->length == strlen(name) && memcmp(spelling->name, name, spelling->length) == 0;
}

/// The spelt type without its arrays. `tag` is that of the type which the stars are added to.
static const refl_type *resolve_stars(refl_resolver *resolver, const refl_spelling *spelling,
                                      unsigned tag)
{
    const bool is_type = spelling->stars > 0 && is_named(spelling, "refl_type");
    const refl_type *type =
        is_type ? refl_builtin(REFL_TAG_TYPE) : resolve_target(resolver, spelling, tag);
    for (unsigned star = is_type; star < spelling->stars; star++)
        type = refl_derive_pointer(type, spelling->to_const >> star & 1);
    return type;
}

static const refl_type *resolve_loosely(refl_resolver *resolver, const char *text, unsigned tag)
{
    const refl_spelling spelling = refl_spelling_read(text, strlen(text));
    if (!spelling.understood || !spelling.literal)
        return missed(resolver, refl_derive_opaque(text, strlen(text), 0, 1));
    const refl_type *type = resolve_stars(resolver, &spelling, tag);
    for (unsigned level = spelling.rank; level > 0; level--)
        type = refl_derive_array(type, spelling.extents[level - 1]);
    return type;
}

REFL_COLD const refl_type *refl_resolve_text(refl_resolver *resolver, const char *text)
{
    return resolve_loosely(resolver, text, REFL_TAG_NONE);
}

REFL_COLD const refl_type *refl_resolve_spelling(const char *text)
{
    // Checking first keeps names that are only probed from piling up as opaque types.
    const refl_spelling spelling = refl_spelling_read(text, strlen(text));
    refl_resolver resolver = {0};
    const refl_type *found = NULL;
    bool in_scope = false;
    if (!spelling.understood || !spelling.literal ||
        !look_up(&resolver, &spelling, &found, &in_scope) ||
        (!found && !(spelling.stars > 0 && is_named(&spelling, "refl_type"))))
        return NULL;
    return refl_resolve_text(&resolver, text);
}

static unsigned target_tag(const refl_shape *shape)
{
    return shape->word & REFL_TAG_POINTER ? shape->word & REFL_TAG_MASK : REFL_TAG_NONE;
}

static const refl_type *resolve_pointer(refl_resolver *resolver, const refl_shape *shape,
                                        const refl_spelling *spelling)
{
    const unsigned tag = target_tag(shape);
    if ((uint8_t)shape->word == REFL_TAG_TYPE)
        return refl_builtin(REFL_TAG_TYPE);
    if (spelling->understood && spelling->stars > 0)
        return resolve_stars(resolver, spelling, tag);
    if (spelling->understood) { // a typedef, which may have been described
        const refl_type *alias = resolve_target(resolver, spelling, REFL_TAG_NONE);
        if (!alias || innermost(alias)->detail.storage->kind == REFL_KIND_POINTER)
            return alias ? innermost(alias) : NULL;
    }
    if (tag)
        return refl_derive_pointer(refl_builtin(tag), (shape->word & REFL_TAG_TO_CONST) != 0);
    const size_t length = spelling->understood ? spelling->length : strlen(shape->spelling);
    const char *name = spelling->understood ? spelling->name : shape->spelling;
    return refl_derive_pointer(refl_derive_opaque(name, length, 0, 1), false);
}

static const refl_type *complex_of(size_t size)
{
    for (unsigned tag = REFL_TAG_FLOAT; tag < REFL_TAG_LDOUBLE; tag++)
        if (size == 2 * refl_builtin(tag)->size)
            return refl_derive_array(refl_builtin(tag), 2);
    return refl_derive_array(refl_builtin(REFL_TAG_LDOUBLE), 2);
}

static const refl_type *resolve_innermost(refl_resolver *resolver, const refl_shape *shape)
{
    const refl_spelling spelling = refl_spelling_read(shape->spelling, strlen(shape->spelling));
    const unsigned category = (uint8_t)(shape->word >> REFL_SHAPE_CLASS_SHIFT);
    const size_t size = shape->sizes[REFL_MAX_RANK];
    if (category == REFL_CLASS_POINTER)
        return resolve_pointer(resolver, shape, &spelling);
    if (category == REFL_CLASS_COMPLEX)
        return complex_of(size);
    const refl_type *found = NULL;
    bool in_scope = false;
    if (spelling.understood && !look_up(resolver, &spelling, &found, &in_scope))
        return NULL;
    found = found ? innermost(found) : NULL;
    if (found && found->size == size && found->detail.tag == shape->tag &&
        (in_scope || found->align == shape->align))
        return found;
    if (shape->tag) // only an integer can still turn out to be an enum
        return refl_tag_is_integer(shape->tag) ? missed(resolver, refl_builtin(shape->tag))
                                               : refl_builtin(shape->tag);
    return missed(resolver, refl_derive_opaque(spelling.name, spelling.length, size, shape->align));
}

REFL_COLD const refl_type *refl_resolve_shape(refl_resolver *resolver, const refl_shape *shape)
{
    if (!(shape->word & REFL_SHAPE_DETAILED))
        return refl_builtin(shape->tag);
    if (shape->is_held)
        return resolve_loosely(resolver, shape->spelling, target_tag(shape));
    const refl_type *type = resolve_innermost(resolver, shape);
    for (unsigned level = shape->rank; level > 0; level--) {
        const size_t stride = shape->sizes[level];
        type = refl_derive_array(type, stride > 0 ? shape->sizes[level - 1] / stride : 0);
    }
    return type;
}

static const refl_type *resolve_site(refl_site *site, const refl_file *file, const char *spelling,
                                     const uint32_t *words)
{
    const uint32_t generation = refl_generation();
    if (refl_registry_update() != REFL_OK)
        return NULL;
    refl_resolver resolver = {.scope = refl_scope_of(file)};
    const refl_shape shape = refl_shape_read(words, spelling, false);
    const refl_type *type = refl_resolve_shape(&resolver, &shape);
    if (type && !resolver.missed && type->kind != REFL_KIND_OPAQUE) {
        REFL_STORE_RELEASE(&site->type, type);
    } else if (type) {
        REFL_STORE_RELEASE(&site->provisional, type);
        REFL_STORE_RELEASE(&site->generation, generation);
    }
    return type;
}

const refl_type *refl_resolve_site(refl_site *site, const refl_file *file, const char *spelling,
                                   const uint32_t *shape, bool allow_opaque)
{
    const refl_type *type = NULL;
    if (REFL_LOAD_ACQUIRE(&site->generation) == refl_generation()) {
        type = REFL_LOAD_ACQUIRE(&site->provisional);
    } else {
        refl_lock();
        type = resolve_site(site, file, spelling, shape);
        refl_unlock();
    }
    if (!type || allow_opaque || type->kind != REFL_KIND_OPAQUE)
        return type;
    refl_fail(REFL_ERROR_DECLARATION,
              "type %s is not reflected; this file needs its REFL_STRUCT or REFL_DESCRIBE_STRUCT",
              spelling);
    return NULL;
}
