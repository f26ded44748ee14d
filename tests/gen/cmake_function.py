"""refl_generate in a user's project: its flags, and when it runs."""

import os
import time
import unittest

from harness import Case

CMAKE = os.environ["CMAKE"]
PROJECT = """cmake_minimum_required(VERSION 3.24)
project(game LANGUAGES C)
%s
add_compile_definitions(FROM_FOLDER)
add_library(settings INTERFACE)
target_include_directories(settings INTERFACE "my include")
add_executable(game main.c)
refl_generate(game HEADERS game.h ATTRIBUTES game.refl)
refl_generate(game HEADERS time.h ALL MATCH "struct tm")
target_link_libraries(game PRIVATE refl::refl settings)
target_compile_definitions(game PRIVATE "TEXT=\\"a b\\"" "MEMBER=${MEMBER}")
target_compile_options(game PRIVATE "$<$<COMPILE_LANGUAGE:C>:-DFROM_OPTION>" "SHELL:-D FROM_SHELL")
set_target_properties(game PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
"""
HEADER = """#include <refl/expose.h>
#include <inner.h>
_Static_assert(FROM_FOLDER + FROM_OPTION + FROM_SHELL + NDEBUG + __STRICT_ANSI__ == 5, "");
REFL_EXPOSE() struct Game { char MEMBER[sizeof TEXT]; INNER };
"""
MAIN = """#include <refl/refl.h>
#include <stdio.h>
int main(void)
{
    const refl_type *type = refl_find_type("Game");
    for (size_t i = 0; i < type->property_count; i++)
        printf("%s%s ", type->properties[i].name, type->properties[i].flags ? "!" : "");
    return !refl_find_type("tm");
}
"""


class CMakeFunction(Case):
    def configure(self, how, *options):
        self.write("game/CMakeLists.txt", PROJECT % how)
        self.write("game/game.h", HEADER)
        self.write("game/game.refl", "")
        self.write("game/my include/inner.h", "#define INNER")
        self.write("game/main.c", MAIN)
        self.run_command(CMAKE, "-S", "game", "-B", "build", "-DMEMBER=name",
                         "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_C_FLAGS_RELEASE=-DNDEBUG", *options)

    def change(self, name, text):
        time.sleep(0.05)  # file times are coarser than the clock
        self.write(name, text)

    def assert_builds(self, regenerates, printed):
        log = self.run_command(CMAKE, "--build", "build", "-j2").stdout
        self.assertEqual("Reflecting game.h" in log, regenerates, log)
        self.assertEqual(self.run_command("build/game").stdout, printed)

    def check_installed(self, *options):
        self.run_command(CMAKE, "--install", os.environ["REFL_BUILD"], "--prefix", "first")
        (self.folder / "first").rename(self.folder / "installed")
        self.configure("find_package(refl REQUIRED)", *options,
                       f"-DCMAKE_PREFIX_PATH={self.folder}/installed")
        self.assert_builds(True, "name ")
        self.assert_builds(False, "name ")
        self.change("game/main.c", MAIN + "\n")
        self.run_command(CMAKE, "build")
        self.assert_builds(False, "name ")
        self.change("game/my include/inner.h", "#define INNER int score;")
        self.assert_builds(True, "name score ")
        self.change("game/game.refl", "Game.score: REFL_HIDDEN")
        self.assert_builds(True, "name score! ")
        self.run_command(CMAKE, "build", "-DMEMBER=title")
        self.assert_builds(True, "title score! ")

    def test_installed(self):
        self.check_installed()
        self.write("alone.h", "#include <refl/expose.h>\nREFL_EXPOSE() struct A { int x; };")
        self.assertIn("struct A", self.run_command("installed/bin/refl-gen", "alone.h").stdout)

    def test_installed_with_make(self):
        self.check_installed("-GUnix Makefiles")

    def test_subproject(self):
        self.configure(f'add_subdirectory("{os.environ["REFL_SOURCE"]}" refl)')
        self.assert_builds(True, "name ")
        self.assert_builds(False, "name ")


if __name__ == "__main__":
    unittest.main()
