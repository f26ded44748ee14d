"""Reflects libraries' own headers, and compares every size and offset with debug information."""

import collections
import re
import subprocess
import unittest

import debug_info
from harness import CC, FIXTURES, Case


class RealHeaders(Case):
    def compare(self, headers, options=(), flags=()):
        """Gives the facts of each reflected type, and those of the debug information."""
        self.write("plain.c", "".join(f"#include <{header}>\n" for header in headers))
        plain = [*CC, "-std=c11", *flags, "-gdwarf-5", "-fno-eliminate-unused-debug-types"]
        if subprocess.run([*plain, "-c", "plain.c"], cwd=self.folder, check=False).returncode != 0:
            self.skipTest(f"{headers[0]} is not installed")
        expected = debug_info.layouts(self.run_command("readelf", "-wi", "plain.o").stdout)

        self.generate("--all", *headers, *options, "-o", "generated.c", "--", "-std=c11", *flags)
        printed = self.build_and_run("generated.c", FIXTURES / "print_layouts.c", *flags)
        found = collections.defaultdict(list)
        for line in printed.splitlines():
            name, fact = line.split(" ", 1)
            found[name].append(fact)
        for name, facts in found.items():
            self.assertEqual(facts, expected[name], name)
        print(f"{len(found)} types and {sum(map(len, found.values()))} facts agree", flush=True)
        return found, expected

    def test_vulkan(self):
        found, expected = self.compare(["vulkan/vulkan_core.h"], ["--match", "Vk*"])
        aliases = re.findall(r"REFL_DESCRIBE_ALIAS\((\w+)", self.read("generated.c"))
        missing = {name for name in expected if name.startswith("Vk")} - {*found, *aliases}
        self.assertEqual(missing, set())
        self.assertGreater(len(found), 900)

    def test_cglm(self):
        options = ["--from", "cglm/types*.h", "--from", "cglm/mat4.h", "--from", "cglm/struct/vec3.h"]
        found, _ = self.compare(["cglm/struct.h"], options)
        self.assertLessEqual({"vec2s", "vec3s", "vec4s", "versors", "mat3s", "mat4s"}, set(found))
        self.assertIn("glms_vec3_cross", self.read("generated.c"))

    def test_glibc(self):
        headers = ["sys/stat.h", "time.h", "elf.h", "signal.h", "netinet/ip.h"]
        found, _ = self.compare(headers, flags=["-D_DEFAULT_SOURCE"])
        wanted = {"stat", "timespec", "tm", "Elf64_Ehdr", "Elf32_Dyn_d_un", "sigaction", "iphdr"}
        self.assertLessEqual(wanted, set(found))

    def test_zeroed_instances_work_or_say_why_not(self):
        headers = ["sys/socket.h", "netdb.h", "dirent.h", "regex.h", "stdlib.h"]
        flags = ["-D_GNU_SOURCE"]  # with it, the C library gives GCC and Clang different types
        self.generate("--all", *headers, "--match=struct *", "--match=strto*",
                      "-o", "generated.c", "--", *flags)
        outcomes = self.use_zeroed(*flags)
        self.assertEqual([outcomes[name] for name in ["msghdr", "addrinfo"]], ["ok", "ok"])
        for outcome in outcomes.values():
            self.assertRegex(outcome, "^ok$|give each a REFL_WHEN|flexible array member")


if __name__ == "__main__":
    unittest.main()
