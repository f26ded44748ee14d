"""Declarations that real headers hold, though portable C would not."""

import shutil
import unittest

from harness import FIXTURES, INCLUDE, STRICT, Case

ODDITIES = str(FIXTURES / "oddities.h")


class Oddities(Case):
    def test_the_output_compiles_and_its_types_work(self):
        self.generate("--all", ODDITIES, "-o", "generated.c")
        if shutil.which("clang"):
            self.run_command("clang", *STRICT.split(), INCLUDE, "-fsyntax-only", "generated.c")
        outcomes = self.use_zeroed()
        self.assertIn("type Vector is not reflected", outcomes.pop("Simd"))
        self.assertIn("flexible array member", outcomes.pop("Flexible"))
        self.assertIn("give each a REFL_WHEN", outcomes.pop("Either"))
        self.assertRegex(outcomes.pop("Arguments"), "ok|va_list is not reflected")  # by target
        self.assertEqual({name: text for name, text in outcomes.items() if text != "ok"}, {})
        self.assertLessEqual({"OwnBool", "Hidden", "HiddenTag", "OfTheCompiler", "Public", "Twins",
                              "Clash_type_", "Twin_type", "Partly", "Pointers"}, set(outcomes))

    def test_what_the_output_says(self):
        done = self.generate("--all", ODDITIES)
        for text in ["REFL_DESCRIBE_FLAGS(enum Bits", "REFL_PARAM(void (*)(const char *, va_list), log)",
                     "REFL_PARAM(int *, varying)", "REFL_PARAM(int, _int)", "REFL_PARAM(int, x)",
                     "REFL_PARAM(int, _2)", "REFL_PARAM(int, _Row)", "REFL_PROPERTY(unsigned int, flag)",
                     "REFL_PROPERTY(void (*)(const int *, int *), takes_row)",
                     "Skipped Huge: it is not smaller than 2 GiB",
                     "Skipped Deep: it has more than four dimensions",
                     "Skipped Unsized: it is an incomplete type",
                     "Skipped Partly.gone: it is marked unavailable",
                     "Skipped Choice.GONE: it is marked unavailable",
                     "Skipped withdrawn: it is marked unavailable",
                     "Skipped forbidden: the compiler is told to complain",
                     "Skipped discouraged: the compiler is told to complain",
                     "Skipped local_type: it takes or returns a type that cannot be spelt"]:
            self.assertIn(text, done.stdout)
        self.assertIn("Simd.lanes is opaque: refl has no kind for Vector", done.stderr)
        self.assertIn("Arguments.list is opaque", done.stderr)

    def test_awkward_members_can_be_left_out(self):
        self.write("a.h", """typedef float Lanes __attribute__((vector_size(16)));
            struct A { int bool; Lanes wide; union { int whole; float real; }; };
            static inline int f(int bool) { return bool; }""")
        self.write("a.refl", "A.real: REFL_TRANSIENT")
        done = self.generate("--all", "a.h", "-xA.wide", "--attributes=a.refl", "-o", "generated.c")
        self.assertIn("skipped A.bool: <stdbool.h> takes that name", done.stderr)
        self.assertEqual(self.use_zeroed(), {"A": "ok"})

    def test_functions_that_a_thunk_cannot_call(self):
        self.write("a.h", """int __attribute__((ms_abi)) foreign(int);
            static inline __attribute__((always_inline, target("avx2"))) int wide(void) { return 1; }
            static inline __attribute__((always_inline)) int narrow(void) { return 1; }
            struct A { int (__attribute__((ms_abi)) *callback)(int); };
            static int bodiless(void);
            int many(%s);""" % ", ".join(["int"] * 49))
        output = self.generate("--all", "a.h", "--", "--target=x86_64-linux-gnu").stdout
        for text in ["Skipped foreign: it has a calling convention", "FUNCTION(int, narrow)",
                     "Skipped wide: only code for a certain processor",
                     "Skipped bodiless: it is static and has no body",
                     "Skipped many: it has more than 48", "__typeof__(((struct A *)0)->callback)"]:
            self.assertIn(text, output)


if __name__ == "__main__":
    unittest.main()
