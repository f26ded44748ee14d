"""Checks refl against cbor2, jsonschema and jsonpatch: agree.py SERVER DATA_FOLDER TEST_CLASS."""

import copy
import datetime
import json
import math
import pathlib
import random
import re
import struct
import subprocess
import sys
import unittest

SKIPPED = 77

try:
    import cbor2
    import jsonpatch
    import jsonschema
except ImportError as missing:
    print(missing)
    sys.exit(SKIPPED)

RANDOM_TYPES = [str(seed) for seed in range(1, 41)]
KINDS = {
    "pet": {"$type": "dog", "age": 3, "leash": True},
    "breed": "dog",
    "reading": {"form": "FORM_TEXT", "value": "abc"},
    "versioned": {"$version": 2, "count": 4},
    "forecast": {"sun": True, "WEATHER_FOG": False},
    "mask": 3,
    "few": [1, 2],
    "level": 5,
    "precise": "0x1.0000000000000002p0",
    "tilt": -4,
    "styles": ["c++", "abc"],
    "keys": "KEY_A | KEY_I",
    "ledger": {"-128": True, "127": False},
    "looks": {"c++|STYLE_FAR": True},
    "branches": [[], [[]]],
    "angle": 3.14159265358979,
    "reach": "Infinity",
}
HUNT = {"monsters": [{"name": "a"}, {"name": "b"}], "quarry": "/monsters/1", "wind": [1]}
ODD_VALUES = [None, True, 0, 1, -1, 2, 3, 4, 7, 8, 2.0, 0.5, 51, 101, 128, 256, -129, 2**31, 2**32,
              2**64 - 1, 2**64, -2**63, 1e39, "", "abc", "abcd", "abcdefgh", "a\0b", "1", "NaN",
              "-Infinity", "sun", "wet", "WEATHER_SUN", "FORM_NONE", "FORM_ROUND", "FORM_TEXT",
              "RULE_DARK", "RULE_TIMED|RULE_DARK", "hound", "Pet", "Spot", [], [0], [0, 0],
              [1, 2, 3, 4], ["RULE_DARK"], [[0, 0], [0, 0]], {}, {"name": "x"}, {"x": 1},
              "c++", "cc", " c++ | abc", "c++|", 'a."b\\', 'ax"b\\', 511, 512, 135,
              {"power": 1}, {"age": 1}, {"$type": "Pet", "leash": True}]
ODD_KEYS = ["hp", "mood", "frame", "name", "radius", "text", "kind", "value", "n", "$version",
            "$type", "$schema", "secret", "borrowed", "height_count", "wet", "5", "05", "x",
            "-0", "0", "128", "-129", "119", "c++", "a\0", "power", "on"]


class Refused(Exception):
    pass


def ask(command, type_name, first=b"", second=b""):
    server.stdin.write(f"{command} {type_name} {first.hex() or '-'} {second.hex() or '-'}\n")
    server.stdin.flush()
    verdict, _, payload = server.stdout.readline().partition(" ")
    if verdict == "error":
        raise Refused(bytes.fromhex(payload).decode(errors="replace"))
    assert verdict == "ok", "the server has died"
    return bytes.fromhex(payload)


def text(document):
    return json.dumps(document).encode()


def attempt(command, type_name, *documents):
    """The answer as a document, or the class Refused."""
    try:
        return json.loads(ask(command, type_name, *map(text, documents)))
    except Refused:
        return Refused


def sample(type_name, seed=1):
    if type_name in ("Kinds", "Hunt"):
        return json.loads(ask("json", type_name, text(KINDS if type_name == "Kinds" else HUNT)))
    return json.loads(ask("sample", type_name, str(seed).encode()))


def paths(document, path=()):
    yield path
    if isinstance(document, (dict, list)):
        for key in document if isinstance(document, dict) else range(len(document)):
            yield from paths(document[key], path + (key,))


def at(document, path):
    for key in path:
        document = document[key]
    return document


def pointer(path):
    return "".join("/" + str(key).replace("~", "~0").replace("/", "~1") for key in path)


def random_operation(rng, document):
    places = list(paths(document))[1:] or [("x",)]
    path, other = rng.choice(places), rng.choice(places)
    parent = at(document, path[:-1])
    sibling = path[:-1] + (rng.choice(ODD_KEYS if isinstance(parent, dict) else ["-", 0]),)
    value = copy.deepcopy(rng.choice(ODD_VALUES))
    return rng.choice([
        {"op": "replace", "path": pointer(path), "value": value},
        {"op": "replace", "path": pointer(path), "value": value},
        {"op": "add", "path": pointer(sibling), "value": value},
        {"op": "remove", "path": pointer(path)},
        {"op": "copy", "from": pointer(path), "path": pointer(sibling)},
        {"op": "move", "from": pointer(path), "path": pointer(sibling)},
        {"op": "copy", "from": pointer(other), "path": pointer(path)},
    ])


def applied(document, patch):
    """What jsonpatch makes of the two, or the class Refused."""
    try:
        return jsonpatch.apply_patch(document, copy.deepcopy(patch))
    except (jsonpatch.JsonPatchException, jsonpatch.JsonPointerException):
        return Refused


def mutants(type_name, count):
    """Yields a sample, a random patch, and what jsonpatch makes of the two."""
    rng = random.Random(type_name)
    original = sample(type_name)
    for _ in range(count):
        patch, document = [], original
        for _ in range(rng.choice([1, 1, 1, 2, 3])):
            patch.append(random_operation(rng, document))
            result = applied(document, patch[-1:])
            if result is Refused:
                patch.pop()
            else:
                document = result
        yield original, patch, document


class Patch(unittest.TestCase):
    def test_each_applies_the_other_s_diffs(self):
        compared = 0
        for name in RANDOM_TYPES:
            before, after = sample(name, 1), sample(name, 2)
            ours = json.loads(ask("diff", name, text(before), text(after)))
            self.assertEqual(jsonpatch.apply_patch(before, ours), after, name)
            self.assertEqual(attempt("patch", name, before, ours), after, name)
            theirs = jsonpatch.make_patch(before, after).patch
            if applied(before, theirs) == after:  # make_patch is sometimes wrong about lists
                self.assertEqual(attempt("patch", name, before, theirs), after, name)
                compared += 1
        self.assertGreater(compared, 30)

    def test_a_patch_is_like_patching_the_file(self):
        accepted = 0
        for name in ["Level", "Kinds", "Hunt"] + RANDOM_TYPES:
            for original, patch, document in mutants(name, 40 if name.isdigit() else 1000):
                expected = attempt("json", name, document)
                self.assertEqual(attempt("patch", name, original, patch), expected, (name, patch))
                accepted += expected is not Refused
        self.assertGreater(accepted, 500)


class Schema(unittest.TestCase):
    # What JSON Schema cannot say; docs/schema.md lists it.
    BEYOND = re.compile(r"tint: a hook|the reference .* leads|forecast\[.*repeated key|"
                        r"looks\[.*repeated key|no one type is named")

    def is_beyond(self, document, cause):
        is_old = " versioned." in cause and document["versioned"].get("$version", 0) in (0, 1)
        return is_old or self.BEYOND.search(cause)

    def test_it_accepts_what_a_strict_read_accepts(self):
        verdicts, disagreements = [], []
        for name in ["Level", "Kinds", "Hunt"] + RANDOM_TYPES:
            schema = json.loads(ask("schema", name))
            jsonschema.Draft202012Validator.check_schema(schema)
            validator = jsonschema.Draft202012Validator(schema)
            validator.validate(sample(name))
            for _, patch, document in mutants(name, 25 if name.isdigit() else 1000):
                verdicts.append(validator.is_valid(document))
                try:
                    ask("json", name, text(document))
                    if not verdicts[-1]:
                        disagreements.append(f"{name}: only the schema refuses {patch}")
                except Refused as cause:
                    if verdicts[-1] and not self.is_beyond(document, str(cause)):
                        disagreements.append(f"{name}: only a read refuses {patch}: {cause}")
        self.assertFalse(disagreements, "\n".join(disagreements))
        self.assertGreater(min(verdicts.count(True), verdicts.count(False)), 500)


def alike(ours, theirs):
    """Whether a document of ours means what cbor2 decoded."""
    if isinstance(theirs, cbor2.CBORTag):
        return alike(ours, theirs.value)
    if isinstance(theirs, datetime.datetime):
        return ours in (theirs.timestamp(), theirs.strftime("%Y-%m-%dT%H:%M:%SZ"))
    if isinstance(theirs, (list, bytes)):
        return len(ours) == len(theirs) and all(map(alike, ours, theirs))
    if isinstance(theirs, dict):
        return list(ours) == list(map(str, theirs)) and alike([*ours.values()], [*theirs.values()])
    if isinstance(theirs, float) and isinstance(ours, str):
        return alike(float(ours), theirs)
    if isinstance(theirs, float) and math.isnan(theirs):
        return math.isnan(ours)
    return ours == theirs or (ours is None and theirs is cbor2.undefined)


def to_singles(document):
    """JSON gives a float's shortest text, and CBOR its bits."""
    if isinstance(document, dict):
        return {key: to_singles(value) for key, value in document.items()}
    if isinstance(document, list):
        return [to_singles(value) for value in document]
    if isinstance(document, float) and abs(document) < 3.4028235677973366e38:
        return struct.unpack("f", struct.pack("f", document))[0]
    return document


class Cbor(unittest.TestCase):
    def test_each_reads_what_the_other_writes(self):
        for name in ["Level", "Kinds", "Hunt"] + RANDOM_TYPES:
            document = sample(name)
            decoded = cbor2.loads(ask("json_cbor", name, text(document)))
            self.assertTrue(alike(to_singles(document), to_singles(decoded)), name)
            for encoded in (cbor2.dumps(decoded), cbor2.dumps(document, canonical=True)):
                self.assertEqual(json.loads(ask("cbor_json", name, encoded)), document, name)


class Vectors(unittest.TestCase):
    # The starts of the good ones that no refl_value can hold, and what the error must say.
    UNHOLDABLE = {
        "c2491c": "64 bits", "c3491c": "64 bits", "c24901": "64 bits", "c34901": "64 bits",
        "3bffffffffffffffff": "64 bits", "f0": "simple value", "f8ff": "simple value",
        "a1f98000": "as the key", "b81a8080": "as the key", "a1a1a1a1": "as the key",
    }

    def vectors(self, pattern):
        for path in sorted((data / "cbor").glob(pattern)):
            cases = re.findall(r""""encoded": h'([^']*)'""", path.read_text())
            self.assertEqual(len(cases), path.read_text().count('"encoded"'), path)
            for encoded in map(bytes.fromhex, cases):
                yield f"{path.name} {encoded.hex():.40}", encoded

    def test_bad_ones_are_refused(self):
        cases = list(self.vectors("*/bad.edn"))
        self.assertGreater(len(cases), 40)
        for title, encoded in cases:
            with self.subTest(title), self.assertRaises(Refused):
                ask("cbor_cbor", "value", encoded)

    def test_good_ones_are_read(self):
        cases = list(self.vectors("*/[!b]*.edn"))
        self.assertGreater(len(cases), 150)
        sys.setrecursionlimit(10000)
        refused = 0
        for title, encoded in cases:
            with self.subTest(title):
                ask("cbor_skip", "Spot", b"\xa1\x61?" + encoded)
                causes = [cause for start, cause in self.UNHOLDABLE.items()
                          if encoded.hex().startswith(start)]
                if causes:
                    self.assertRaisesRegex(Refused, causes[0], ask, "cbor_cbor", "value", encoded)
                    refused += 1
                    continue
                ours = cbor2.loads(ask("cbor_cbor", "value", encoded))
                self.assertTrue(alike(ours, cbor2.loads(encoded)), (ours, encoded.hex()))
        self.assertEqual(refused, len(self.UNHOLDABLE))


if __name__ == "__main__":
    program, data, wanted = sys.argv[1], pathlib.Path(sys.argv[2]), sys.argv[3]
    if wanted == "Vectors" and not data.is_dir():
        sys.exit(SKIPPED)
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True) as server:
        result = unittest.main(argv=[sys.argv[0], wanted], exit=False).result
    sys.exit(server.returncode or not result.wasSuccessful())
