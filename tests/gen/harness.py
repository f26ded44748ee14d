"""Runs refl-gen and the compiler in a scratch folder. CMakeLists.txt sets the environment."""

import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

FIXTURES = Path(__file__).resolve().parent / "fixtures"
INCLUDE = "-I" + os.environ["REFL_SOURCE"] + "/include"
CC = [os.environ["CC"], *shlex.split(os.environ.get("CFLAGS", ""))]
STRICT = "-Wall -Wextra -pedantic -Wshadow -Wconversion -Wcast-qual -Wmissing-prototypes -Werror"
STRICT += " -Wno-newline-eof"  # Clang's, about the headers that the tests write


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def run_command(self, *command, status=0):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8",
                              errors="backslashreplace", check=False)
        self.assertEqual(done.returncode, status, f"{command}\n{done.stdout}\n{done.stderr[:9999]}")
        return done

    def generate(self, *arguments, status=0):
        return self.run_command(os.environ["REFL_GEN"], *arguments, status=status)

    def assert_fails(self, arguments, message, status=1):
        self.assertIn(message, self.generate(*arguments, status=status).stderr)

    def described(self, *arguments):
        """The names that the output describes, in order."""
        pattern = r"^REFL_DESCRIBE_(?:FUNCTION\([^,]*, |(?!TYPEOF)\w+\((?:struct |enum )?)(\w+)"
        return re.findall(pattern, self.generate(*arguments).stdout, re.M)

    def build_and_run(self, *sources):
        """Builds without a warning, and gives what the program prints."""
        library = Path(os.environ["REFL_LIBRARY"])
        self.run_command(*CC, "-std=c11", "-O0", *STRICT.split(), INCLUDE, *sources, library,
                         f"-Wl,-rpath,{library.parent}", "-lm", "-o", "program")
        return self.run_command("./program").stdout

    def use_zeroed(self, *flags):
        """For each type of generated.c, "ok" or why it cannot be printed, copied, saved or loaded."""
        printed = self.build_and_run("generated.c", FIXTURES / "use_zeroed.c", *flags)
        return dict(line.split(" ", 1) for line in printed.splitlines())
