#!/usr/bin/env python3
"""Times refl-gen on Vulkan's header against Clang's parser, and the compilation of its output.

usage: generator.py BUILD_FOLDER [part of a row's name]

Fails if generating takes more than twice as long as `clang -fsyntax-only`, plus one second.
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include"
GENERATOR = Path(sys.argv[1]).resolve() / "src/gen/refl-gen"
HEADER = "vulkan/vulkan_core.h"
COMPILERS = [["gcc", "-O2", "-ftrack-macro-expansion=0"], ["clang", "-O2"]]  # as refl_generate does


def seconds(command, folder, runs):
    """The least processor time of several runs, which other programs disturb least."""
    def used():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    times = []
    for _ in range(runs):
        before = used()
        subprocess.run(command, cwd=folder, check=True)
        times.append(used() - before)
    return min(times)


def main(folder):
    Path(folder, "plain.c").write_text(f"#include <{HEADER}>\n", encoding="ascii")
    limit = 2 * (parse := seconds(["clang", "-fsyntax-only", "plain.c"], folder, 5)) + 1
    print(f"\n{HEADER:44} {'Time':>10} {'At most':>10}")
    print(f"{'clang -fsyntax-only':44} {parse:7.2f} s")
    slowest = 0
    for name, options in [("types", ["--match", "Vk*"]), ("everything", [])]:
        command = [GENERATOR, "--all", "--quiet", *options, HEADER, "-o", f"{name}.c"]
        took = seconds(command, folder, 5)
        slowest = max(slowest, took)
        verdict = "met" if took <= limit else "MISSED"
        print(f"{'refl-gen, ' + name:44} {took:7.2f} s  {limit:7.2f} s   {verdict}", flush=True)
    for name in ["types", "everything"]:
        for compiler, *flags in COMPILERS:
            took = seconds([compiler, *flags, f"-I{INCLUDE}", "-c", f"{name}.c"], folder, 1)
            print(f"{f'{compiler} -O2 on the output, {name}':44} {took:7.2f} s", flush=True)
    return slowest > limit


if __name__ == "__main__" and all(part in "refl-gen" for part in sys.argv[2:]):
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(scratch))
