#!/usr/bin/env python3
"""Measures what reflection costs a program: compile time, size and start-up.

usage: costs.py BUILD_FOLDER [part of a row's name]
"""

import functools
import os
import subprocess
import sys
import time
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include"
BUILD = Path(sys.argv[1]).resolve()
WORK = BUILD / "costs"
COMPILE = ["gcc", "-std=c11", "-O2", f"-I{INCLUDE}"]

MEMBERS = [
    (kind, name)
    for kind, names in [
        ("double", "spawn_time last_damage_time"),
        ("float", "health max_health move_speed armor heading radius"),
        ("int", "id level score team_index ammo_count flags"),
        ("bool", "visible invulnerable"),
    ]
    for name in names.split()
]

# Given a name, fails unless that type is registered: no row may measure a program without types.
FIND_MAIN = "int main(int argc, char **argv) { return argc > 1 && !refl_find_type(argv[1]); }\n"

GET_AND_SET_MAIN = """
int main(int argc, char **argv)
{
    Type0 value = {0};
    refl_ref ref = refl_ref_of(Type0, &value);
    const char *name = argc > 1 ? argv[1] : "level";
    double level = 0;
    return refl_set(ref, name, 12) || refl_get(ref, name, &level) || level != 12;
}
"""


def members(index):
    """The members of a type. Types differ in their names, so a linker cannot share the strings."""
    return [(kind, f"{name}{index}" if index else name) for kind, name in MEMBERS]


def refl_types(count):
    text = "#include <refl/refl.h>\n#include <stdbool.h>\n"
    for i in range(count):
        body = "".join(f"    REFL_PROPERTY({kind}, {name});\n" for kind, name in members(i))
        text += f"REFL_STRUCT(Type{i},\n{body});\n"
    return text


def plain_tables(count):
    text = "#include <stdbool.h>\n#include <stddef.h>\n"
    text += "struct member { const char *name, *type; size_t offset, size; };\n"
    text += "struct type { const char *name; size_t size, count; const struct member *members; };\n"
    text += "void add_type(const struct type *type);\n"
    for i in range(count):
        body = "".join(f"    {kind} {name};\n" for kind, name in members(i))
        rows = "".join(
            f'    {{"{name}", "{kind}", offsetof(Type{i}, {name}), sizeof({kind})}},\n'
            for kind, name in members(i)
        )
        text += f"typedef struct Type{i} {{\n{body}}} Type{i};\n"
        text += f"static const struct member members{i}[] = {{\n{rows}}};\n"
        text += f"static const struct type type{i} =\n"
        text += f'    {{"Type{i}", sizeof(Type{i}), 16, members{i}}};\n'
        text += f"__attribute__((constructor)) static void add{i}(void) {{ add_type(&type{i}); }}\n"
    return text


def qt_types(count):
    """Gadgets, Qt's lightest reflected types. They are not even registered by name."""
    text = "#include <QObject>\n"
    for i in range(count):
        properties = "".join(f"    Q_PROPERTY({k} {n} MEMBER {n})\n" for k, n in members(i))
        body = "".join(f"    {kind} {name};\n" for kind, name in members(i))
        text += f"struct Type{i} {{\n    Q_GADGET\n{properties}public:\n{body}}};\n"
    text += '#include "types.moc"\n'
    return text + "int main() { return Type0::staticMetaObject.propertyCount() != 16; }\n"


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def write(name, text):
    path = WORK / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def link(name, texts, *options):
    """Builds a stripped program from the texts of its files."""
    sources = [write(f"{name}/{i}.c", text) for i, text in enumerate(texts)]
    program = WORK / name / "program"
    output_of(*COMPILE, *sources, BUILD / "librefl.a", "-s", *options, "-o", program)
    return program


@functools.cache
def refl_program(types, files=1):
    header = refl_types(types)
    program = link(f"refl_{types}_{files}", [header + FIND_MAIN] + [header] * (files - 1))
    output_of(program, f"Type{types - 1}")
    return program


def qt_program(types):
    """Builds Qt's program, which is slow and so is done once. None when Qt is missing."""
    if subprocess.run(["pkg-config", "--exists", "Qt6Core"], check=False).returncode:
        return None
    text = qt_types(types)
    source = WORK / f"qt_{types}/types.cpp"
    program = source.with_name("program")
    if not program.exists() or source.read_text() != text:
        program.unlink(missing_ok=True)
        write(source, text)
        tools = output_of("pkg-config", "--variable=libexecdir", "Qt6Core").strip()
        flags = output_of("pkg-config", "--cflags", "--libs", "Qt6Core").split()
        output_of(f"{tools}/moc", source, "-o", source.with_suffix(".moc"))
        output_of("g++", "-std=c++17", "-O2", "-fPIC", "-s", source, *flags, "-o", program)
    return program


def size_of(program):
    """Bytes of code, data and relocations; the file's own size is rounded up to pages."""
    text, data = output_of("size", program).splitlines()[1].split()[:2]
    return int(text) + int(data)


def least_seconds(commands, rounds):
    """The least time of each command, run in turns."""
    least = [float("inf")] * len(commands)
    environment = {"PATH": os.environ["PATH"]}
    for _ in range(rounds):
        for i, command in enumerate(commands):
            start = time.perf_counter()
            _, status = os.waitpid(os.posix_spawnp(command[0], command, environment), 0)
            least[i] = min(least[i], time.perf_counter() - start)
            if status:
                sys.exit(f"{command[0]} failed")
    return least


def compile_time():
    sources = [write("refl.c", refl_types(100)), write("plain.c", plain_tables(100))]
    commands = [[*COMPILE, "-c", source, "-o", source.with_suffix(".o")] for source in sources]
    ours, plain = least_seconds(commands, 5)
    return ours, 3 * plain, "s", f"3x plain tables; is {ours / plain:.1f}x"


def growth(files):
    added = size_of(refl_program(101, files)) - size_of(refl_program(1, files))
    return added / 100 / 1024, 1, "KB", ""


def start_up():
    """What 1,000 more types add to the time of a whole process."""
    few, many = refl_program(1), refl_program(1001)
    commands = [[few], [many], [few, "Type0"], [many, "Type0"]]
    commands += [[program] for program in (qt_program(1), qt_program(1001)) if program]
    times = least_seconds(commands, 500)
    ours, with_look_up, *qt = [1e3 * (b - a) for a, b in zip(times[::2], times[1::2])]
    note = f"{with_look_up:.2f} ms with the first look-up"
    if not qt:
        return ours, None, "ms", f"Qt is skipped; {note}"
    return ours, qt[0] / 2, "ms", f"half of Qt's; {note}"


def library_code():
    def added(*options):
        program = link("get_and_set", [refl_types(1) + GET_AND_SET_MAIN], *options)
        output_of(program)
        empty = link("empty", ["int main(void) { return 0; }\n"], *options)
        return (size_of(program) - size_of(empty)) / 1024

    return added(), 48, "KB", f"{added('-Wl,--gc-sections'):.1f} KB with --gc-sections"


ROWS = {
    "cost: compile 100 types": compile_time,
    "cost: growth a type, one file": lambda: growth(1),
    "cost: growth a type, included by 4 files": lambda: growth(4),
    "cost: start-up with 1,000 types": start_up,
    "cost: library code to get and set": library_code,
}


def main():
    wanted = [name for name in ROWS if len(sys.argv) < 3 or sys.argv[2] in name]
    if wanted:
        print(f"\n{'Types of 16 members':44} {'refl':>10} {'At most':>10}")
    for name in wanted:
        value, limit, unit, note = ROWS[name]()
        verdict = ""
        if limit is not None:
            verdict = f"{limit:7.2f} {unit:2}  {'met' if value <= limit else 'MISSED':6}"
        print(f"{name:44} {value:7.2f} {unit:2} {verdict}  {note}".rstrip(), flush=True)


if __name__ == "__main__":
    main()
