/// Uses of the access macros that are both C and C++.
#ifndef REFL_TESTS_CORE_CPP_EDIT_H
#define REFL_TESTS_CORE_CPP_EDIT_H

#include "types.h"

#include <string.h>

#define EXPECT(condition) \
    if (!(condition))     \
    return __LINE__

static inline int edit_members(Player *player)
{
    const refl_ref ref = refl_ref_of(Player, player);
    const refl_property *id = refl_find_property(refl_typeof(Entity), "id");
    Vec2 spot = {3, 4};
    double real = 0;
    const char *text = NULL;
    Team team = TEAM_RED;
    EXPECT(ref.type == refl_find_type("Player"));
    EXPECT(refl_typeof(unsigned char) == refl_find_type("unsigned char"));
    EXPECT(refl_ptr(int, ref, id) == &player->entity.id);
    EXPECT(refl_ptr(float, ref, "matrix[1][0]") == &player->matrix[1][0]);
    EXPECT(refl_ptr(Vec2, ref, "position") == &player->position);
    EXPECT(refl_ptr(double, ref, 0) == NULL);
    EXPECT(refl_set(ref, "doubled", 14U) == REFL_OK);
    EXPECT(refl_get(ref, id, &real) == REFL_OK && real == 7);
    EXPECT(refl_set(ref, "id", 51) == REFL_ERROR_RANGE);
    EXPECT(refl_set(ref, "name", "Ada") == REFL_OK);
    EXPECT(refl_get(ref, "name", &text) == REFL_OK && strcmp(text, "Ada") == 0);
    EXPECT(refl_set(ref, "team", TEAM_BLUE) == REFL_OK);
    EXPECT(refl_get(ref, "team", &team) == REFL_OK && team == TEAM_BLUE);
    EXPECT(refl_set(ref, "fee", 2.5F) == REFL_OK);
    EXPECT(refl_set(ref, "ready", true) == REFL_OK);
    EXPECT(refl_set(ref, "position", refl_ref_of(Vec2, &spot)) == REFL_OK);
    EXPECT(refl_set_text(ref, "lives", "0x5") == REFL_OK);
    EXPECT(refl_append_value(ref, "scores", 9) == REFL_OK);
    return 0;
}

static inline int edit_containers(Player *player)
{
    double sum = 0;
    refl_vector_append(Route, &player->route)->y = 6;
    *refl_map_put(Prices, &player->prices, "rope") = 1.5;
    refl_vector_each(point, &player->route)
        sum += (double)point->y;
    refl_map_each(entry, &player->prices)
        sum += *entry.value;
    EXPECT(sum == 7.5);
    return edit_members(player);
}

#endif
