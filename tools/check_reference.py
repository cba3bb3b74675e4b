#!/usr/bin/env python3
"""Lists the public names that have no comment: check_reference.py DOXYGEN_XML_FOLDER

Destructors, copies, moves and defaulted comparisons need none, and an override has its base's.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element


def has_comment(element: Element) -> bool:
    parts = [*element.findall("briefdescription"), *element.findall("detaileddescription")]
    return any(text.strip() for part in parts for text in part.itertext())


def needs_comment(member: Element, owner: str) -> bool:
    name, arguments = member.findtext("name", ""), member.findtext("argsstring", "")
    is_copy_or_move = name in (owner, "operator=") and re.match(rf"\((const )?{owner} &", arguments)
    is_friend_class = member.get("kind") == "friend" and not arguments
    is_obvious = name.startswith("~") or arguments.endswith("=default") or is_copy_or_move
    return member.get("prot") != "private" and not is_obvious and not is_friend_class


def finding(element: Element, name: str) -> str:
    place = element.find("location")
    assert place is not None
    return f"{place.get('file')}:{place.get('line')}: {name} has no /// comment"


def findings(compound: Element) -> Iterator[str]:
    owner = compound.findtext("compoundname", "").split("::")[-1]
    if compound.get("kind") in ("class", "struct", "union") and not has_comment(compound):
        yield finding(compound, owner)
    for member in compound.iter("memberdef"):
        if not needs_comment(member, owner):
            continue
        name = member.findtext("name", "")
        # Doxygen calls an enumeration with no name @1, @2 and so on.
        if not has_comment(member) and not name.startswith("@"):
            yield finding(member, name)
        for value in member.findall("enumvalue"):
            if not has_comment(value):
                yield finding(member, f"{name}::{value.findtext('name')}")


def main(folder: str) -> int:
    files = Path(folder).glob("*.xml")
    compounds = [each for file in files for each in ElementTree.parse(file).iter("compounddef")]
    found = sorted({line for compound in compounds for line in findings(compound)})
    if not compounds:
        found = [f"{folder} holds none of Doxygen's XML"]
    for line in found:
        print(line, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
