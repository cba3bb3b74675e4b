"""Reads the declarations of Karst's C headers. It knows only the forms that they use."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

ITEMS = re.compile(r"\s*KARST_ITEMS\(([^)]*)\)")
TYPE = re.compile(r"\s*(const )?(?:struct )?(\w+)(.*)")
POINTER_TO_FUNCTION = re.compile(r"(.+?) ?\(\*(\w+)\)\((.*)\)")


@dataclass
class Value:
    """A field, a parameter or a result."""

    name: str
    type: str
    stars: int = 0
    is_const: bool = False
    doc: str = ""
    # The factors of an array's length; None unless it points to an array.
    items: list[str] | None = None
    fixed_length: int = 0


@dataclass
class Function:
    """A function, or the type of a callback."""

    name: str
    result: Value
    parameters: list[Value]
    doc: str
    header: str


@dataclass
class Declaration:
    """A struct with its fields, an enum with its values, or a handle."""

    name: str
    doc: str
    header: str
    members: list[Value] = field(default_factory=list)


@dataclass
class Api:
    enums: dict[str, Declaration] = field(default_factory=dict)
    structs: dict[str, Declaration] = field(default_factory=dict)
    handles: dict[str, Declaration] = field(default_factory=dict)
    callbacks: dict[str, Function] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)


def statements(text: str) -> Iterator[tuple[str, str]]:
    """Each statement, enumerator and opening of a body, with its comment."""
    text = re.sub(r"(?m)^#ifdef __cplusplus\n.*\n#endif|^(///.*\n)*#.*", "", text)
    text = re.sub(r"\n\s*///<", "", text)
    code, doc, is_enum = "", "", False
    for line in text.splitlines():
        words, slashes, comment = line.partition("//")
        if slashes and comment.startswith("/"):
            doc += comment.lstrip("/<")
        code = f"{code} {words.strip()}".strip()
        if code.endswith((";", "{")) or (code and is_enum):
            is_enum = code.startswith("typedef enum") or (is_enum and not code.startswith("}"))
            yield code.rstrip(",;"), " ".join(doc.split())
            code, doc = "", ""


def split(text: str) -> list[str]:
    """At the commas that are in no brackets."""
    return [part.strip() for part in re.split(r",(?![^(]*\))", text)]


def values(code: str, doc: str = "") -> list[Value]:
    """Those of one declaration, such as `const char *name, *tag`."""
    match = TYPE.fullmatch(code)
    if not match:
        raise ValueError(f"cannot read the declaration {code!r}")
    found = []
    for part in split(match[3]):
        items, length = ITEMS.search(part), re.search(r"\[(\d+)\]", part)
        bare = re.sub(r"\bconst\b|\[\d+\]", "", ITEMS.sub("", part))
        value = Value(bare.strip("* "), match[2], bare.count("*"), bool(match[1]), doc)
        value.items = split(items[1]) if items else None
        value.fixed_length = int(length[1]) if length else 0
        found.append(value)
    return found


def mark_arrays(api: Api, members: list[Value]) -> list[Value]:
    """A pointer that is followed by a count is an array of that length."""
    for pointer, count in zip(members, members[1:]):
        is_count = count.type == "size_t" and not count.stars and count.name.endswith("count")
        is_list = pointer.stars > (pointer.type == "char") and pointer.items is None
        if is_count and is_list and pointer.type not in api.handles:
            pointer.items = [count.name]
    return members


def function(api: Api, name: str, result: str, parameters: str, doc: str, header: str) -> Function:
    listed = [] if parameters == "void" else [values(each)[0] for each in split(parameters)]
    return Function(name, values(result)[0], mark_arrays(api, listed), doc, header)


def add_member(api: Api, owner: Declaration, code: str, doc: str) -> None:
    if owner.name in api.enums:
        name, _, number = code.partition(" = ")
        owner.members.append(Value(name, number, doc=doc))
    elif match := POINTER_TO_FUNCTION.fullmatch(code):
        name = f"{owner.name.removesuffix('_def')}_{match[2]}_fn"
        api.callbacks[name] = function(api, name, match[1], match[3], doc, owner.header)
        owner.members.append(Value(match[2], name, doc=doc))
    else:
        owner.members += values(code, doc)


def add_header(api: Api, file: Path) -> None:
    owner: Declaration | None = None
    for code, doc in statements(file.read_text(encoding="utf-8")):
        if owner and code.startswith("}"):
            mark_arrays(api, owner.members)
            owner = None
        elif owner:
            add_member(api, owner, code, doc)
        elif match := re.fullmatch(r"typedef (struct|enum) (\w+) \{", code):
            owner = Declaration(match[2], doc, file.stem)
            (api.enums if match[1] == "enum" else api.structs)[owner.name] = owner
        elif match := re.fullmatch(r"typedef struct (\w+) \1", code):
            api.handles[match[1]] = Declaration(match[1], doc, file.stem)
        elif match := POINTER_TO_FUNCTION.fullmatch(code.removeprefix("typedef ")):
            api.callbacks[match[2]] = function(api, match[2], match[1], match[3], doc, file.stem)
        elif match := re.fullmatch(r"KARST_(?:ADAPTER_)?API (.+?) (\w+)\( ?(.*)\)", code):
            api.functions[match[2]] = function(api, match[2], match[1], match[3], doc, file.stem)
        elif not re.fullmatch(r"typedef \w+ karst_(flag|optional_\w+)|struct \w+", code):
            raise ValueError(f"{file}: cannot read {code!r}")


def read(files: list[Path]) -> Api:
    api = Api()
    for file in files:
        add_header(api, file)
    return api
