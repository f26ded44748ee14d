"""Layouts as the compiler's debug information gives them, read from readelf's listing."""

import math
import re

TAGGED = ("structure_type", "union_type", "enumeration_type")


def read_entries(listing):
    entries, parents = {}, {}
    for line in listing.splitlines():
        if head := re.match(r" <(\d+)><(\w+)>: .*\(DW_TAG_(\w+)\)", line):
            depth = int(head[1])
            entry = entries[int(head[2], 16)] = parents[depth] = {"tag": head[3], "children": []}
            if depth > 0:
                parents[depth - 1]["children"].append(entry)
        elif attribute := re.match(r" +<\w+> +DW_AT_(\w+) *: (?:.*: )?(.*)", line):
            entry[attribute[1]] = attribute[2].strip()
    for entry in entries.values():
        if "type" in entry:
            entry["type"] = entries[int(entry["type"].strip("<>"), 16)]
    return list(entries.values())


def number(entry, name, default=0):
    return int(entry[name], 0) if name in entry else default


def size_of(entry, pointer_size):
    if "byte_size" in entry or entry["tag"] == "pointer_type":
        return number(entry, "byte_size", pointer_size)
    extents = [number(it, "count", number(it, "upper_bound", -1) + 1) for it in entry["children"]]
    return math.prod(extents) * size_of(entry["type"], pointer_size)


def members(entry, start=0):
    """Each named member with its owner's offset, through anonymous ones."""
    for member in entry["children"]:
        if member["tag"] == "member" and "name" in member:
            yield member, start
        elif member["tag"] == "member":
            yield from members(member["type"], start + number(member, "data_member_location"))


def first_bit(member):
    """Clang gives a bit-field's place in the older form: from the top of a unit of storage."""
    if "bit_offset" not in member:
        return number(member, "data_bit_offset")
    unit_end = 8 * (number(member, "data_member_location") + number(member, "byte_size"))
    return unit_end - number(member, "bit_offset") - number(member, "bit_size")


def facts(entry, pointer_size):
    """The lines that print_layouts.c prints for a type, without its name."""
    lines = [f"size {size_of(entry, pointer_size)}"]
    for member, start in members(entry):
        if "bit_size" in member:
            byte = start + first_bit(member) // 8
            lines.append(f".{member['name']} bits in {byte}")
        else:
            offset = start + number(member, "data_member_location")
            lines.append(f".{member['name']} {size_of(member['type'], pointer_size)} at {offset}")
    constants = [it for it in entry["children"] if it["tag"] == "enumerator"]
    return lines + [f".{it['name']} = {number(it, 'const_value') % 2**32}" for it in constants]


def layouts(listing):
    """From each tag, typedef and name that refl-gen makes up to the facts of that type."""
    pointer_size = int(re.search(r"Pointer Size: +(\d+)", listing)[1])
    result = {}

    def add(name, entry):
        while entry["tag"] not in TAGGED and "type" in entry:
            entry = entry["type"]
        if entry["tag"] in TAGGED and "byte_size" in entry:
            result[name] = facts(entry, pointer_size)
            for member, _ in members(entry):
                if is_unnamed(member["type"]):
                    add(f"{name}_{member['name']}", member["type"])

    def is_unnamed(entry):
        return "name" not in entry and (entry["tag"] in TAGGED or is_unnamed(entry.get("type", {"name": ""})))

    for entry in read_entries(listing):
        if "name" in entry and entry["tag"] in ("typedef", *TAGGED):
            add(entry["name"], entry)
    return result
