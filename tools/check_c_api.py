#!/usr/bin/env python3
"""Checks that the C API keeps up with C++: check_c_api.py DOXYGEN_XML_FOLDER

Run it in the project's root. It fails if
- docs/c-counterparts.md gives a public C++ call neither a C function nor a reason for having none;
- the C API and the field table never name a public C++ field, and that page does not say why;
- that page names something that does not exist; or
- no test calls a C function.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

PAGE = Path("docs/c-counterparts.md")
TESTS = ["tests/c/*", "tests/adapters/c/*"]
CONVERSIONS = ["src/c/*", "adapters/*/c_api.cpp"]
FIELD_TABLE = Path("src/schema/table.cpp")


def words_in(patterns: list[str]) -> set[str]:
    """Those of the files' code, without comments and strings."""
    files = (file for pattern in patterns for file in Path().glob(pattern))
    text = "\n".join(file.read_text(encoding="utf-8") for file in files)
    return set(re.findall(r"\w+", re.sub(r'"(\\.|[^"\\\n])*"|//.*', "", text)))


def is_call(member: Element, owner: str) -> bool:
    """Operators, destructors, copies, moves and overrides need no counterpart of their own."""
    name, arguments = member.findtext("name", ""), member.findtext("argsstring", "")
    is_copy = name == owner and re.match(rf"\((const )?{owner} &", arguments)
    return not (name.startswith(("~", "operator")) or is_copy or "override" in arguments)


class PublicNames:
    def __init__(self, compounds: Iterable[Element]) -> None:
        # With the number of their overloads.
        self.calls: Counter[str] = Counter()
        self.fields: set[str] = set()
        self.c_functions: set[str] = set()
        for compound in compounds:
            scope = compound.findtext("compoundname", "")
            for member in compound.iter("memberdef"):
                if member.get("prot") == "public":
                    self.add(member, scope, compound.get("kind") == "file")

    def add(self, member: Element, scope: str, is_in_file: bool) -> None:
        name, kind = member.findtext("name", ""), member.get("kind")
        qualified = f"{scope}::{name}".removeprefix("karst::")
        if is_in_file and kind == "function" and name.startswith("karst_"):
            self.c_functions.add(name)
        elif is_in_file or scope.startswith("karst_"):
            return
        elif kind == "function" and is_call(member, scope.split("::")[-1]):
            self.calls[qualified] += 1
        elif kind == "variable" and member.get("static") != "yes" and scope != "karst":
            self.fields.add(qualified)


def rows() -> Iterator[tuple[Counter[str], str]]:
    """The C++ names of each row of the page, such as `World::hash` ×2, and its second cell."""
    for match in re.finditer(r"(?m)^\| (`.*?) \|(.*)\|$", PAGE.read_text(encoding="utf-8")):
        names = re.findall(r"`([\w:]+)`(?: ×(\d+))?", match[1])
        yield Counter({name: int(count or 1) for name, count in names}), match[2].strip()


def findings(public: PublicNames) -> Iterator[str]:
    listed: Counter[str] = Counter()
    c_names = words_in(["include/karst/karst.h", "adapters/*/include/karst/*.h"])
    for names, cell in rows():
        listed += names
        counterparts = re.findall(r"\bkarst_\w+", cell)
        if not counterparts and not re.match(r"None: \w", cell):
            yield f'{PAGE}: give {", ".join(names)} a C name, or "None: " and the reason'
        yield from (f"{PAGE}: C has no {name}" for name in counterparts if name not in c_names)

    for name in sorted(listed.keys() - public.calls.keys() - public.fields):
        yield f"{PAGE}: C++ has no {name}"
    for name, count in public.calls.items():
        if listed[name] != count:
            yield f"{name} has {count} form(s) in C++, and {PAGE} accounts for {listed[name]}"

    converted = words_in(CONVERSIONS)
    table = set(re.findall(r"&(\w+::\w+)", FIELD_TABLE.read_text(encoding="utf-8")))
    for name in sorted(public.fields - table - listed.keys()):
        if name.split("::")[-1] not in converted:
            yield f"{name} is neither in the field table, nor in the C API, nor in {PAGE}"

    for name in sorted(public.c_functions - words_in(TESTS)):
        yield f"{name} has no test in {' or '.join(TESTS)}"


def main(folder: str) -> int:
    files = sorted(Path(folder).glob("*.xml"))
    public = PublicNames(it for file in files for it in ElementTree.parse(file).iter("compounddef"))
    found = list(findings(public)) if public.c_functions else [f"{folder} has no C function"]
    for line in found:
        print(line, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
