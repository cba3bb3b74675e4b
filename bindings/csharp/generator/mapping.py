"""Which C# type stands for each type of C, and the expressions that convert between them."""

import re
from collections.abc import Iterable
from xml.sax.saxutils import escape

from header import Api, Value

NUMBERS = {
    "void": "void", "char": "byte", "float": "float", "double": "double", "uint8_t": "byte",
    "uint16_t": "ushort", "int32_t": "int", "uint32_t": "uint", "int64_t": "long",
    "uint64_t": "ulong",
}
# The native type, the managed one, and the pair of functions in Raw that converts them.
CONVERTED = {
    "size_t": ("UIntPtr", "int", "Size"),
    "karst_flag": ("int", "bool", "Flag"),
    "karst_optional_double": ("double", "double?", "Optional"),
    "karst_optional_int": ("long", "long?", "Optional"),
    "karst_optional_vec3": ("Vec3", "Vec3?", "Optional"),
}
KEYWORDS = {"base", "event", "fixed", "in", "lock", "object", "out", "params", "ref", "string"}
BYTES = "karst_bytes"


def pascal(name: str) -> str:
    words = re.sub(r"_fn$", "_callback", name.lower().removeprefix("karst_")).split("_")
    return "".join(word.upper() if word[0].isdigit() else word.capitalize() for word in words)


def camel(name: str) -> str:
    return "@" + name if name in KEYWORDS else name[0] + pascal(name)[1:]


def summary(doc: str) -> str:
    text = re.sub(r"`([^`]*)`", r"<c>\1</c>", escape(doc))
    return f"/// <summary>{text}</summary>"


def block(head: str, lines: Iterable[str]) -> list[str]:
    return [head, "{", *("    " + line if line else "" for line in lines), "}"]


def is_user(value: Value) -> bool:
    return value.type == "void" and value.stars == 1


def is_text(value: Value) -> bool:
    return value.type == "char" and value.stars == 1


def is_size(value: Value) -> bool:
    return value.name == "size" and value.type == "uint32_t"


def counts(members: list[Value]) -> dict[str, tuple[Value, str]]:
    """For each count that an array's length tells: that array, and what to divide its length by."""
    names = {member.name for member in members if member.type == "size_t"}
    found: dict[str, tuple[Value, str]] = {}
    for member in members:
        match member.items:
            case [name] if name in names:
                found.setdefault(name, (member, ""))
            case [factor, name] if name in names and factor.isdigit():
                found.setdefault(name, (member, f" / {factor}"))
    return found


def length(array: Value, members: list[Value], owner: str) -> str:
    """The array's length as a long, from the native values whose names follow `owner`."""
    types = {member.name: member.type for member in members}

    def number(word: re.Match[str]) -> str:
        native = owner + (word[0] if owner.endswith((".", ">", "_")) else camel(word[0]))
        return f"Raw.FromSize({native})" if types[word[0]] == "size_t" else native

    return " * ".join(f"(long)({re.sub(r'[a-z_]+', number, it)})" for it in array.items or [])


class Mapping:
    def __init__(self, api: Api) -> None:
        self.api = api
        # Structs with no pointer are the same in both layers.
        self.flat: set[str] = set()
        for name, struct in api.structs.items():
            if all(self.is_flat_member(member) for member in struct.members):
                self.flat.add(name)

    def is_flat_member(self, member: Value) -> bool:
        is_deep = member.type in self.api.callbacks or self.is_deep(member.type)
        return not (member.stars or member.fixed_length or is_deep)

    def is_deep(self, name: str) -> bool:
        """Whether it is a struct with pointers."""
        return name in self.api.structs and name not in self.flat

    def is_sized(self, name: str) -> bool:
        return name in self.api.structs and is_size(self.api.structs[name].members[0])

    def enum_of(self, value: Value) -> str | None:
        """The enum that an int32_t holds: the one that its comment begins with, or of its name."""
        named = re.match(r"(?:A|The) (karst_\w+)", value.doc)
        name = named[1] if named else f"karst_{value.name}"
        return name if value.type == "int32_t" and name in self.api.enums else None

    def native(self, value: Value) -> str:
        if is_user(value) or value.type in self.api.callbacks:
            return "IntPtr"
        if value.type in self.api.handles:
            return "IntPtr" + "*" * (value.stars - 1)
        return self.native_item(value) + "*" * value.stars

    def native_item(self, value: Value) -> str:
        if value.type in CONVERTED:
            return CONVERTED[value.type][0]
        if self.is_deep(value.type):
            return f"Native.{value.type}"
        return self.item(value) if value.type != "char" else "byte"

    def item(self, value: Value) -> str:
        """The managed type, whatever pointers lead to it."""
        if value.type in CONVERTED:
            return CONVERTED[value.type][1]
        if value.type in ("char", BYTES):
            return "string" if value.type == "char" else "byte[]"
        if enum := self.enum_of(value):
            return pascal(enum)
        return NUMBERS.get(value.type) or pascal(value.type)

    def is_blittable(self, value: Value) -> bool:
        return value.type in self.flat or (value.type in NUMBERS and value.type != "char")

    def stored(self, value: Value) -> str:
        """The managed type of a value that can be kept."""
        if value.items:
            return self.item(value) + "[]"
        is_optional = value.stars and self.is_blittable(value)
        return self.item(value) + ("?" if is_optional else "")

    def span(self, value: Value) -> str | None:
        """The managed type of a value that is borrowed, if that is a span."""
        if value.type == BYTES and not value.stars:
            return "ReadOnlySpan<byte>"
        if (value.items or value.fixed_length) and self.is_blittable(value):
            is_read = value.is_const or value.fixed_length
            return f"{'ReadOnlySpan' if is_read else 'Span'}<{self.item(value)}>"
        return None

    def to_native(self, value: Value, managed: str) -> str:
        """From the stored type. What it allocates belongs to `_call`."""
        statics = f"global::Karst.{self.item(value)}"
        if value.type in CONVERTED:
            return f"Raw.To{CONVERTED[value.type][2]}({managed})"
        if value.type in self.api.handles:
            return f"_call.Use({managed})"
        if value.type in ("char", BYTES):
            name = "Text" if value.type == "char" else "Bytes"
            return f"_call.{name}{'List' if value.items else ''}({managed})"
        if self.is_deep(value.type):
            form = "Array" if value.items else "Pointer" if value.stars else "Value"
            return f"{statics}.To{form}(_call, {managed})"
        if value.stars and not value.items:
            one = f"{managed}.Value" + (".Sized()" if self.is_sized(value.type) else "")
            managed = f"{managed}.HasValue ? new[] {{ {one} }} : null"
        return f"({self.native(value)})_call.Pin({managed})" if value.stars else managed

    def from_native(self, value: Value, native: str, count: str = "") -> str:
        """To the stored type, as a copy."""
        statics = f"global::Karst.{self.item(value)}"
        if value.type in CONVERTED:
            return f"Raw.From{CONVERTED[value.type][2]}({native})"
        if value.type == "char":
            return f"Raw.TextList({native}, {count})" if value.items else f"Raw.Text({native})"
        if value.type == BYTES:
            return f"Raw.Copy({native})"
        if self.is_deep(value.type):
            if value.items:
                return f"{statics}.FromArray({native}, {count})"
            return f"{statics}.From{'Pointer' if value.stars else 'Value'}({native})"
        if value.items:
            return f"Raw.Copy<{self.item(value)}>({native}, {count})"
        if value.stars:
            return f"{native} == null ? ({self.stored(value)})null : *{native}"
        return native

    def borrow(self, value: Value, native: str, count: str = "") -> str:
        """To a span where there is one, and else to the stored type."""
        if not self.span(value):
            return self.from_native(value, native, count)
        if value.type == BYTES:
            return f"Raw.Span({native})"
        return f"Raw.Span<{self.item(value)}>({native}, {value.fixed_length or count})"
