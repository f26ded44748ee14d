"""What the options choose, what is skipped, and side files."""

import unittest

from harness import FIXTURES, Case

SHAPES = str(FIXTURES / "shapes.h")


class Selection(Case):
    def setUp(self):
        super().setUp()
        self.write("lib/inner.h", "struct Held { int x; }; struct Pointed { int x; };")
        self.write("a.h", """#include "lib/inner.h"
            struct LibA { struct Held held; struct Pointed *pointed; int count; };
            struct LibB { int x; };
            int lib_run(void);""")

    def test_what_is_held_by_value_comes_along(self):
        self.assertEqual(self.described("--all", "a.h"), ["Held", "LibA", "LibB", "lib_run"])
        self.assertEqual(self.described("--all", "a.h", "--match", "*A"), ["Held", "LibA"])

    def test_options_narrow_and_widen(self):
        self.assertEqual(self.described("-a", "a.h", "-x", "LibA", "--no-functions"), ["LibB"])
        self.assertEqual(self.described("-a", "a.h", "-mLibA", "-xLibA.held"), ["LibA"])
        self.assertEqual(self.described("-a", "a.h", "-m", "struct P*", "--from=lib/*"), ["Pointed"])

    def test_finding_nothing_is_explained(self):
        self.assertIn("mark nothing; --all", self.generate("a.h").stderr)
        self.assert_fails(["-a", "a.h", "-mPointed"], "Pointed is in lib/inner.h; add --from")
        self.assert_fails(["a.h", "-mLibA"], "add --all")
        self.assert_fails(["-a", "a.h", "-mNone*"], "--match 'None*' matches nothing")
        self.assert_fails(["-a", "a.h", "--from=none.h"], "matches none of the included files")
        self.write("b.h", '#include "a.h"')
        self.assertIn("declare nothing; --from", self.generate("-a", "b.h").stderr)

    def test_what_is_skipped_is_listed_with_the_reason(self):
        done = self.generate("--all", SHAPES)
        for line in ["log_line: it is variadic", "log_list: it takes a va_list",
                     "Everything.hyper: it has more than four dimensions",
                     "make_nothing: it takes or returns an incomplete type"]:
            self.assertRegex(done.stderr, r"shapes.h:\d+:\d+: note: skipped " + line)
            self.assertIn("// Skipped " + line, done.stdout)
        again = self.generate("--all", "--quiet", SHAPES)
        self.assertEqual((again.stdout, again.stderr), (done.stdout, ""))

    def test_a_counted_pointer_brings_its_elements(self):
        self.write("a.refl", "LibA.pointed: REFL_COUNT(count)")
        self.assertIn("Pointed", self.described("--all", "a.h", "--attributes", "a.refl"))

    def test_a_pattern_gives_a_type_its_attributes_once_and_typedefs_none(self):
        self.write("b.h", "typedef struct TagA { int x; } TypeA; typedef int TypeB;")
        self.write("b.refl", "T*: REFL_HIDDEN")
        output = self.generate("--all", "b.h", "--attributes", "b.refl").stdout
        self.assertEqual(output.count("REFL_HIDDEN"), 1)

    def test_a_side_file_cannot_name_what_is_not_there(self):
        for text, message in [
            ("LibC: REFL_HIDDEN", "2:1: error: no struct, union, enum or function is named LibC"),
            ("LibA.cuont: REFL_HIDDEN", '2:1: error: LibA has nothing named cuont; did you mean "count"'),
            ("LibA.pointed: REFL_COUNT(n)", "2:15: error: REFL_COUNT: LibA.pointed has no neighbour"),
            ("struct LibC.x: REFL_HIDDEN", '2:1: error: no struct, union, enum or function is named '
                                           'struct LibC; did you mean "struct LibA"'),
            ("LibA REFL_HIDDEN", "2:6: error: expected a colon"),
        ]:
            self.write("a.refl", "# first\n" + text)
            self.assert_fails(["--all", "a.h", "--attributes", "a.refl"], "a.refl:" + message)

    def test_the_output_is_the_same_for_other_targets(self):
        here = self.generate("--all", SHAPES, "--", "-ffreestanding").stdout
        for target in ["i686-linux-gnu", "aarch64-linux-gnu", "powerpc-linux-gnu", "arm-none-eabi",
                       "x86_64-w64-mingw32"]:
            there = self.generate("--all", SHAPES, "--", "-ffreestanding", f"--target={target}")
            self.assertEqual(there.stdout, here)


if __name__ == "__main__":
    unittest.main()
