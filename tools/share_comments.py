#!/usr/bin/env python3
"""Doxygen's input filter: share_comments.py HEADER

In `double min = 0, max = 1;  ///< Metres.` the comment is about both fields, but Doxygen gives it
to only one. This prints the header with a copy for each, on the same lines. It also marks the
file as documented, without which Doxygen leaves out the functions of the C API.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

STATEMENT = re.compile(r"(?P<code>[^/]*);\s*(///<(?P<comment>.*))?")


def declarators(code: str) -> list[str]:
    """The parts of a statement between the commas that are in no brackets."""
    parts, depth = [""], 0
    for token in re.findall(r'"[^"]*"|<< |->|.', code):
        depth += (token in ("(", "{", "<")) - (token in (")", "}", ">"))
        if token == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += token
    return parts if depth == 0 else [code]


def shared(lines: list[str]) -> Iterator[str]:
    above: list[str] = []
    for line in lines:
        if line.lstrip().startswith("/// "):
            above.append(line)
            continue
        statement = STATEMENT.fullmatch(line)
        parts = declarators(statement["code"]) if statement else []
        if statement and len(parts) > 1:
            text = statement["comment"] or "".join(each.lstrip()[3:] for each in above)
            comment = f" /**<{text} */" if text else ""
            line, above = f"{comment},".join(parts) + ";" + comment, [""] * len(above)
        yield from (*above, line)
        above = []


if __name__ == "__main__":
    header = Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()
    sys.stdout.buffer.write("\n".join([*shared(header), "/// @file", ""]).encode())
