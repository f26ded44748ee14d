#include "edit.h"

int edit_from_cpp(Player *player)
{
    return edit_containers(player);
}

size_t size_in_cpp(void)
{
    return sizeof(Player);
}
