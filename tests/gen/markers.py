"""Markers in wrong places, and text that has to stay text."""

import unittest

from harness import INCLUDE, Case

NOTHING = "REFL_EXPOSE means nothing here"
PRINT_DOCS = """#include <refl/refl.h>
#include <stdio.h>
int main(void)
{
    const refl_type *type = refl_find_type("A");
    for (size_t i = 0; i < type->property_count; i++)
        printf("%s|", refl_doc(&type->properties[i]) ? refl_doc(&type->properties[i]) : "-");
    return refl_check_types() != REFL_OK || refl_check_functions() != REFL_OK;
}
"""


class Markers(Case):
    def test_mistakes_have_a_file_line_and_column(self):
        many = ", ".join(["REFL_HIDDEN"] * 17)
        for text, message in [
            ("@ int variable;", NOTHING),
            ("@ struct A { int x; } variable;", NOTHING),
            ("@; struct A { int x; };", NOTHING),
            ("struct A { int x; }; @", NOTHING),
            ("struct A { int x; @ int : 3; };", NOTHING),
            ("struct A { void (*f)(@ int x); };", NOTHING),
            ("void f(void) { @ int local; }", NOTHING),
            ("void f(void) { @ struct Local { int x; }; }", "an attribute list cannot appear"),
            ("enum E { @ FIRST };", "expected identifier"),
            ("@ int f(const char *, ...);", "cannot reflect f: it is variadic"),
            ("@ int f();", "cannot reflect f: it has no prototype"),
            ("@ struct A;", "cannot reflect A: it is declared but not defined"),
            ("@ enum { FIRST };", "cannot reflect the type that holds FIRST"),
            ("@(REFL_HIDDEN) typedef int Id;", "Id is only a typedef"),
            ("@(REFL_PACKED) struct A { int x; };", "REFL_PACKED cannot change"),
            ("@(REFL_FLAGS) struct A { int x; };", "REFL_FLAGS goes on an enum"),
            ("struct A { int x; @(REFL_BASE) int y; };", "REFL_BASE goes alone"),
            ("struct A { @(REFL_BASE) int x; };", "REFL_BASE goes alone"),
            ("struct A { @(REFL_BASE) enum E { X } x; };", "REFL_BASE goes alone"),
            ("struct A { @(REFL_BASE, REFL_HIDDEN) struct B { int x; } b; };", "REFL_BASE goes alone"),
            ("@(REFL_BASE) struct A { int x; };", "REFL_BASE goes alone"),
            ("@(REFL_COUNT(n)) struct A { int n; };", "REFL_COUNT: A has no neighbour"),
            ("struct A { @(REFL_AS(A)) int x; };", "REFL_AS needs an enum"),
            ("struct A { @(REFL_AS) int x; };", "REFL_AS needs an enum"),
            ("@ struct {};", "cannot reflect an unnamed type"),
            ("struct A { @(REFL_AS(None)) int x; };", "REFL_AS needs an enum"),
            ("struct A { int size; @(REFL_COUNT(szie)) int *x; };",
             'REFL_COUNT: A.x has no neighbour named szie; did you mean "size"?'),
            ("struct A { @(REFL_OWNED REFL_HIDDEN) int *x; };", "in REFL_EXPOSE: expected a comma"),
            (f"struct A {{ @({many}) int x; }};", "A.x has more than 16 attributes"),
        ]:
            with self.subTest(text):
                source = text.replace("@(", "REFL_EXPOSE(").replace("@", "REFL_EXPOSE()")
                self.write("a.h", "\n" + source)
                self.assert_fails(["a.h"], f"a.h:2:{text.index('@') + 1}: error: {message}")

    def test_a_misplaced_marker_in_a_macro_is_reported_where_that_is_used(self):
        self.write("a.h", "#define GLOBAL(x) REFL_EXPOSE() int x\n\n  GLOBAL(count);")
        self.assert_fails(["a.h"], f"a.h:3:3: error: {NOTHING}")

    def test_a_header_cannot_define_the_marker_away(self):
        self.write("a.h", "#define REFL_EXPOSE(...)\n#define M REFL_EXPOSE()\nM struct A { int x; };")
        self.assert_fails(["a.h"], "a.h:1:9: error: this hides the markers")

    def test_a_marker_is_utf8(self):
        self.write("a.h", b'REFL_EXPOSE(REFL_DOC("\\xe9 \xe9")) struct A { int x; };')
        self.assert_fails(["a.h"], "a.h:1:1: error: this marker is not UTF-8")

    def test_a_typedef_with_several_names_takes_its_attributes_once(self):
        self.write("a.h", "REFL_EXPOSE(REFL_HIDDEN) typedef struct { int x; } A, B, *Pointer;")
        self.assertEqual(self.described("a.h"), ["A", "B", "Pointer"])
        self.assertEqual(self.generate("a.h").stdout.count("REFL_HIDDEN"), 1)

    def test_attributes_may_be_spaced_out_and_end_in_a_comma(self):
        self.write("a.h", "enum E { X }; struct A { REFL_EXPOSE( REFL_AS( enum E ) , ) int x; };")
        self.assertEqual(self.described("a.h"), ["E", "A"])

    def test_what_the_macros_reflect_takes_no_more_attributes(self):
        self.write("a.h", """#include <refl/refl.h>
            REFL_STRUCT(Vec, REFL_PROPERTY(float, x););
            struct Tagged { int x; };
            REFL_DESCRIBE_STRUCT(struct Tagged, REFL_PROPERTY(int, x););
            typedef short Id;
            REFL_DESCRIBE_ALIAS(Id, short);
            struct A { struct Tagged tagged; Id id; };
            #ifdef MARKED
            REFL_EXPOSE() struct Vec;
            #endif""")
        self.assertEqual(self.described("--all", "a.h", "--", INCLUDE), ["A"])
        self.assert_fails(["a.h", "--", INCLUDE, "-DMARKED"], "Vec is reflected already")
        self.write("a.refl", "Vec.x: REFL_HIDDEN")
        self.assert_fails(["a.h", "--attributes=a.refl", "--", INCLUDE], "Vec is reflected already")

    def test_a_comment_that_finds_no_room_is_noted(self):
        many = ", ".join(["REFL_HIDDEN"] * 14 + ["REFL_VERSION(1, migrate)"])
        self.write("a.h", f"/// Text\nREFL_EXPOSE({many}) struct A {{ int x; }};")
        done = self.generate("a.h")
        self.assertNotIn("Text", done.stdout)
        self.assertIn("skipped the comment of A: it has 16 attributes", done.stderr)

    def test_a_side_file_s_text_stays_text(self):
        text = "*/ ??/ \u202e \x01\x7f #) caf\u00e9"
        self.write("a.refl", f'A.x: REFL_DOC("{text}")')
        self.assertEqual(self.docs(b"int x;", "--attributes=a.refl"), [text])

    def test_comments_in_each_style(self):
        for before, after, doc in [
            ("//! bang\n", "", "bang"), ("/*! bang */", "", "bang"), ("/**/", "", None),
            ("///\n", "", None), ("/*** rule ***/", "", None), ("/// @file a.h\n", "", None),
            ("/** \\file */", "", None), ("/// \\brief short\n", "", "short"),
            ("/**\ttabs\t\n\t*\tmore\t**/", "", r'tabs\n" "more'), ("/** a\r *\r *b */", "", r'a\n" "\n" "*b'),
            ("", " /** last */", "last"), ("", " /**< back */ int g(void);", "back"),
            ("", "\n/// again\nint f(void);", "again"), ("", "\n\n///< far", None),
        ]:
            with self.subTest(before + after):
                self.write("a.h", f"{before}int f(void);{after}")
                output = " ".join(self.generate("--all", "-mf", "a.h").stdout.split())
                self.assertIn(f'f, REFL_DOC("{doc}"));' if doc else "(int, f);", output)

    def docs(self, members, *options):
        self.write("a.h", b"struct A {\n" + members + b"\n};")
        self.write("main.c", PRINT_DOCS)
        self.generate("--all", "a.h", "-o", "a.c", *options)
        return self.build_and_run("a.c", "main.c").split("|")[:-1]

    def test_comments_stay_text(self):
        texts = ['"); int injected; ("', r"back\slash \n \x41 \u12 %s", "what???! ??/ ??) end",
                 "*/ ends /* starts // line", "caf\u00e9 \u65e5\u672c \U0001f600", "\u202eturned\u202c \u2066\u2069 \u2014\u2070",
                 "tab\t1 bell\a2", "REFL_DOC(a, b)) #if", "x" * 5000]
        members = b"".join(b"/// %s\nint m%d;\n" % (text.encode(), i) for i, text in enumerate(texts))
        members += b"/// \xe9t\xff\xfe \0 \xed\xa0\x80\nint a;\n/** ends in \\*/ int b;\n"
        members += b"/**\r\n * one\r\n * two\r\n */\r\nint c;\r\n"
        bad = "\ufffd"
        self.assertEqual(self.docs(members),
                         texts + [f"{bad}t{bad * 2} {bad} {bad * 3}", "ends in \\", "one\ntwo"])

    def test_each_comment_goes_to_its_own_member(self):
        members = b"""int a; ///< one
                             ///< two
            int b; /* plain */
            int c;
            /// far

            int d;
            //////////
            int e; /** before */ int f;
            // above
            int g;"""
        self.assertEqual(self.docs(members), ["one\ntwo", "-", "-", "-", "-", "before", "-"])
        self.assertEqual(self.docs(members, "--all-comments"),
                         ["one\ntwo", "plain", "-", "-", "-", "before", "above"])

    def test_markers_mix_with_the_macros(self):
        self.write("a.h", """#include <refl/refl.h>
            REFL_STRUCT(Vec, REFL_PROPERTY(float, x););
            REFL_VECTOR(Vecs, Vec);
            static REFL_FUNCTION(int, one) { return 1; }
            #define PROPERTY(...) REFL_EXPOSE(__VA_ARGS__)
            struct A {
                PROPERTY(REFL_RANGE(0, 1), REFL_DOC("passed on")) int x;
                PROPERTY() Vec at;
                PROPERTY() Vecs path;
                PROPERTY() refl_value extra;
            };""")
        self.assertEqual(self.described("--all", "a.h", "--", INCLUDE), ["A"])
        self.write("main.c", PRINT_DOCS)
        self.generate("a.h", "-o", "a.c", "--", INCLUDE)
        self.assertEqual(self.build_and_run("a.c", "main.c"), "passed on|-|-|-|")


if __name__ == "__main__":
    unittest.main()
