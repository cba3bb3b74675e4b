#!/usr/bin/env python3
"""Checks that includes point only down the layers. Run it in the project's root."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Each folder of src/ includes only itself, those before it here, and the public headers.
LAYERS = """core schema field formula ground erosion edit mesh smoke save volume stream persist
    water foliage bodies mover structure rules slides net api c""".split()

# What each top folder may include from. Tests and benchmarks may look anywhere.
VISIBLE = {
    "include": ["include"],
    "src": ["include", "src"],
    "adapters": ["include", "adapters"],
    "apps": ["include", "adapters", "apps"],
    "bindings": ["include", "adapters", "bindings"],
    "examples": ["include", "adapters", "examples"],
}

INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')


def locate(name: str, source: Path) -> Path | None:
    """The project's file that an include means, or None if it is not the project's."""
    adapters = [*Path("adapters").glob("*/include"), *Path("adapters").glob("*/private")]
    for folder in [source.parent, Path("include"), *adapters, Path("apps"), Path("src"), Path()]:
        if (folder / name).is_file():
            return Path(os.path.relpath(folder / name))
    return None


def objection(source: Path, name: str) -> str | None:
    """Why `source` may not include `name`, or None if it may."""
    target = locate(name, source)
    if target is None:
        is_standard = re.fullmatch(r"[a-z_]+|std(def|int)\.h", name)
        if "include" in source.parts and not is_standard:
            return "a public header includes only Karst's and the standard library's"
        return None
    top = source.parts[0]
    if top == "adapters" and source.name == "c_api.cpp" and target.parent == Path("src/c"):
        return None
    if target.parts[0] not in VISIBLE[top]:
        return f"{top}/ includes only from " + ", ".join(f"{each}/" for each in VISIBLE[top])
    if top == "src" and target.parts[0] == "src":
        allowed = LAYERS[: LAYERS.index(source.parts[1]) + 1]
        if target.parts[1] not in allowed:
            return f"src/{source.parts[1]}/ includes only from " + ", ".join(allowed)
    return None


def findings(source: Path) -> Iterator[str]:
    if source.parts[0] == "src" and source.parts[1] not in LAYERS:
        yield f"{source}: is in none of the folders that tools/check_includes.py lists"
        return
    for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1):
        if (match := INCLUDE.match(line)) and (reason := objection(source, match[1])):
            yield f"{source}:{number}: includes {match[1]}, but {reason}"


def main() -> int:
    files = (file for top in VISIBLE for file in Path(top).rglob("*"))
    sources = sorted(file for file in files if file.suffix in (".cpp", ".hpp", ".c", ".h"))
    found = [finding for source in sources for finding in findings(source)]
    for finding in found:
        print(finding, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
