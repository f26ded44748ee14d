// An in-game console. It knows no game: all that it offers comes from reflection.
//
//     help [topic]                    lists or documents functions, properties and methods
//     player.health                   prints a property
//     player.health = 50              sets it
//     say hi times=2                  calls a function, by position and by name
//     player.heal 25                  calls a method; Vec3.UP reaches a type's
//     swap &player.gold &rival.gold   passes members themselves
#ifndef CONSOLE_H
#define CONSOLE_H

#include <refl/refl.h>

/// Runs one typed line against `root`, and prints the answer or the error.
void console_run(refl_ref root, char *line);

#endif
