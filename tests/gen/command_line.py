"""Options, exit codes and the files that refl-gen writes."""

import os
import unittest

from harness import Case

HEADER = "REFL_EXPOSE() struct A { int x; };\n"


class CommandLine(Case):
    def setUp(self):
        super().setUp()
        self.write("a.h", HEADER)

    def test_help_and_version(self):
        self.assertIn("--exclude PATTERN", self.generate("--help").stdout)
        self.assertRegex(self.generate("--version").stdout, r"^refl-gen \d+\.\d+\.\d+")

    def test_a_wrong_command_line_exits_with_2(self):
        for arguments, message in [
            ([], "no header"),
            (["a.h", "--mach", "A"], "did you mean --match?"),
            (["a.h", "-Iinclude"], "compiler flags go after --"),
            (["a.h", "-o"], "--output needs a FILE"),
            (["a.h", "-oa.c", "-ob.c"], "given twice"),
            (["a.h", "--all=yes"], "takes no value"),
            (["a.h", "-o", "--"], "--output needs a FILE"),
            (["a.h", "--output="], "--output needs a FILE"),
            (["a.h", "-all"], "did you mean --all?"),
            (["a.h", "--depfile=a.d"], "needs --output"),
        ]:
            self.assert_fails(arguments, message, status=2)

    def test_files_that_cannot_be_used_are_named(self):
        self.assert_fails(["missing.h"], "'missing.h' file not found")
        self.assert_fails(["."], ". is not a file")
        self.assert_fails(["a.h", "--attributes", "none.refl"], "cannot read none.refl")
        self.assert_fails(["a.h", "--attributes", "."], "cannot read .")
        self.assert_fails(["a.h", "-o", "none/a.c"], "cannot write none/a.c")
        self.assert_fails(["a.h", "-o", "/dev/full"], "cannot write /dev/full")
        self.assert_fails(["a.h", "-o", "./a.h"], "is an input")
        self.assert_fails(["a.h", "-o", "a.c", "--depfile", "a.h"], "a.h is an input")
        self.assert_fails(["a.h", "-o", "a.c", "--depfile", "none/a.d"], "cannot write none/a.d")
        self.assert_fails(["a.h", "--flags", "none"], "cannot read none")
        self.assertEqual(self.read("a.h"), HEADER)
        self.assertEqual(os.listdir(self.folder), ["a.h"])

    def test_a_full_standard_output_is_an_error(self):
        done = self.run_command("sh", "-c", '"$REFL_GEN" a.h >/dev/full', status=1)
        self.assertIn("cannot write the output", done.stderr)

    def test_an_oversized_side_file_is_refused(self):
        os.truncate(self.write("huge.refl", ""), 65 << 20)
        self.assert_fails(["a.h", "--attributes", "huge.refl"], "huge.refl: File too large")

    def test_a_header_s_name_stays_inside_its_include_line(self):
        for name in ['quote".h', "what??.h", "two\nlines.h"]:
            self.write(name, HEADER)
            self.assert_fails([name], "an #include line cannot hold the name")
        self.assert_fails(["none>.h"], "an #include line cannot hold the name")
        self.assert_fails([""], "an #include line cannot hold the name")

    def test_standard_output_by_any_name(self):
        output = self.generate("a.h").stdout
        for name in ["-", "/dev/stdout", "/dev/fd/1"]:
            self.assertEqual(self.generate("a.h", "-o", name).stdout, output)

    def test_the_compiler_s_notes_come_with_its_errors(self):
        self.write("b.h", "struct B { int x; };\nstruct B { int y; };")
        self.assert_fails(["b.h"], "b.h:1:8: note: previous definition")

    def test_a_failure_leaves_the_old_output(self):
        self.generate("a.h", "-o", "a.c")
        before = self.read("a.c")
        for text, message in [
            ("\nstruct A { itn x; };", "a.h:2:12: error: unknown type name 'itn'"),
            ("REFL_EXPOSE() int x;", "a.h:1:1: error: REFL_EXPOSE means nothing"),
        ]:
            self.write("a.h", text)
            self.assert_fails(["a.h", "-o", "a.c"], message)
            self.assertEqual(self.read("a.c"), before)
            self.assertEqual(sorted(os.listdir(self.folder)), ["a.c", "a.h"])

    def test_the_output_finds_the_header_from_its_own_folder(self):
        self.write("my include/b.h", HEADER)
        self.write("out/deep/keep", "")
        self.generate("my include/b.h", "-o", "out/deep/b.c")
        self.assertIn('#include "../../my include/b.h"', self.read("out/deep/b.c"))
        self.assertIn("#include <b.h>", self.generate("b.h", "--", "-Imy include").stdout)
        self.assertIn("#include <a.h>", self.generate("<a.h>", "--", "-I.").stdout)

    def test_a_link_to_the_output_stays_a_link(self):
        os.symlink(self.write("real.c", ""), self.folder / "link.c")
        self.generate("a.h", "-o", "link.c")
        self.assertIn("struct A", self.read("real.c"))

    def test_the_depfile_lists_every_input(self):
        self.write("in ner.h", "")
        self.write("b.h", '#include "in ner.h"\n' + HEADER)
        self.write("b.refl", "A.x: REFL_HIDDEN")
        self.generate("b.h", "-o", "b.c", "--depfile", "b.d", "--attributes", "b.refl")
        self.assertEqual(self.read("b.d"), "b.c: \\\n  b.h \\\n  in\\ ner.h \\\n  b.refl\n")
        self.generate("a.h", "-o", "$#.c", "--depfile", "b.d")
        self.assertEqual(self.read("b.d"), "$$\\#.c: \\\n  a.h\n")

    def test_flags_reach_the_compiler(self):
        self.write("b.h", "_Static_assert(sizeof TEXT == 4 && SUM == 3, \"\");\n#warning x\n" + HEADER)
        self.write("flags", "-DSUM=1 + 2\r\nSHELL:-Werror '-DTEXT=\"a b\"'\n")
        self.generate("b.h", "--flags", "flags", "--", "-fno-tree-dse", "-c", "-MD", "-MF", "x.d")
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.h", "b.h", "flags"])

    def test_a_shell_line_is_split_as_a_shell_would(self):
        self.write("b.h", '_Static_assert(X + B + C == 9 && sizeof D == 2, "");\n' + HEADER)
        self.write("flags", r"""SHELL: -DX=1\ +\ 1	"-DB=1 + 2" -DC=4 '-DD="\n"' """)
        self.assertEqual(self.described("b.h", "--flags", "flags"), ["A"])

    def test_flags_that_only_gcc_takes_are_ignored_with_a_note(self):
        flags = ["-flto=4", "-fsanitize=bounds-strict", "-march=of-tomorrow", "-mtune=intel"]
        done = self.generate("a.h", "--", *flags, "-std=gnu23", "-Wp,-MD,a.d", "-save-temps")
        self.assertEqual(done.stdout, self.generate("a.h").stdout)
        for text in ["flto", "bounds-strict", "of-tomorrow"]:
            self.assertRegex(done.stderr, "note: ignoring .*" + text)
        self.assertEqual(os.listdir(self.folder), ["a.h"])

    def test_flags_that_leave_nothing_to_parse_are_errors(self):
        self.assert_fails(["a.h", "--", "-std=c++17"], "cannot run with these flags")
        self.assert_fails(["a.h", "--", "-include", "none.h"], "'none.h' file not found")


if __name__ == "__main__":
    unittest.main()
