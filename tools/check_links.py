#!/usr/bin/env python3
"""Checks the manual's links and anchors, and that the README lists every page.

Run it in the project's root. Links to other sites are not followed.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path


def prose(page: Path) -> str:
    """The page with its blocks of code emptied, so that lines keep their numbers."""
    block = re.compile(r"^ *```.*?^ *```", re.MULTILINE | re.DOTALL)
    return block.sub(lambda code: "\n" * code[0].count("\n"), page.read_text(encoding="utf-8"))


def anchors(page: Path) -> Iterator[str]:
    """The names that GitHub gives to the page's headings."""
    seen: Counter[str] = Counter()
    for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE):
        name = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        yield f"{name}-{seen[name]}" if seen[name] else name
        seen[name] += 1


def links(page: Path) -> Iterator[tuple[int, Path, str]]:
    """The line, the file and the anchor of each link within the project."""
    for number, line in enumerate(prose(page).splitlines(), 1):
        for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", line):
            yield number, page.parent / (file or page.name), anchor


def findings(page: Path) -> Iterator[str]:
    for number, file, anchor in links(page):
        if not file.exists():
            yield f"{page}:{number}: there is no {file}"
        elif anchor and (file.suffix != ".md" or anchor not in anchors(file)):
            yield f"{page}:{number}: {file} has no heading #{anchor}"


def main() -> int:
    manual = sorted(Path("docs").glob("*.md"))
    found = [line for page in [*Path().glob("*.md"), *manual] for line in findings(page)]
    listed = {file for _, file, _ in links(Path("README.md"))}
    found += [f"README.md: has no link to {page}" for page in manual if page not in listed]
    for line in found:
        print(line, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
