"""Checks the README and the manual under the folder that is given.

Every relative link must lead to a file and a heading that exist. Every `fragment` block must be an
excerpt of one source file under examples/ or tests/, but for white space and comments. In a
fragment, a line `// ...` stands for any code.
"""

import re
import sys
from pathlib import Path

BLOCK = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.M | re.S)
CODE_SPAN = re.compile(r"`[^`\n]*`")
LINK = re.compile(r'\]\(([^)\s]+)\)|\b(?:src|href)="([^"]+)"')
HEADING = re.compile(r"^#+ (.*)$", re.M)
GAP = re.compile(r"^ *// \.\.\.$", re.M)
LITERAL_OR_FILLER = re.compile(r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|//[^\n]*|/\*.*?\*/|\s+""",
                               re.S)


def read(path):
    return path.read_text(encoding="utf-8", errors="replace")


def prose_of(page):
    return BLOCK.sub("", read(page))


def anchors_of(page):
    """The names that GitHub gives to the headings."""
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in HEADING.findall(prose_of(page))}


def broken_links(page):
    for match in LINK.finditer(CODE_SPAN.sub("", prose_of(page))):
        link = match[1] or match[2]
        if "://" in link:
            continue
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists():
            yield f"{link}: there is no such file"
        elif anchor and anchor not in anchors_of(target):
            yield f"{link}: there is no such heading"


def bare(code):
    return LITERAL_OR_FILLER.sub(r"\1", code)


def stray_fragments(page, sources):
    for language, code in BLOCK.findall(read(page)):
        if not language.endswith(" fragment"):
            continue
        excerpt = re.compile(".*".join(re.escape(bare(piece)) for piece in GAP.split(code)))
        if not any(excerpt.search(source) for source in sources):
            yield f"no example or test holds the fragment that starts: {code.splitlines()[0]}"


def faults_under(root):
    sources = [bare(read(path)) for folder in ("examples", "tests")
               for path in (root / folder).rglob("*") if path.suffix in (".c", ".h", ".cpp", ".hpp")]
    for page in [root / "README.md", *sorted(root.glob("docs/*.md"))]:
        faults = ["there is no such file"]
        if page.exists():
            faults = [*broken_links(page), *stray_fragments(page, sources)]
        yield from (f"{page.relative_to(root)}: {fault}" for fault in faults)


if __name__ == "__main__":
    sys.exit("\n".join(faults_under(Path(sys.argv[1]))) or None)
