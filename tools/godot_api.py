#!/usr/bin/env python3
"""Writes C++ for the parts of Godot that the add-on names: godot_api.py DUMP SOURCES OUTPUT

DUMP is a folder with Godot's gdextension_interface.h and extension_api.json. A class, a method or
a constant is written only if a file under SOURCES has its name, which keeps the build short.
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

NUMBERS = {"int": "std::int64_t", "float": "double", "bool": "bool"}
# engine/variant.hpp has these.
PLAIN = "Variant Vector2 Vector2i Vector3 Vector3i Vector4 Color Rect2i Transform3D AABB RID"
OPAQUE = """String StringName NodePath Callable Array Dictionary PackedByteArray PackedInt32Array
    PackedFloat32Array PackedStringArray PackedVector2Array PackedVector3Array PackedVector4Array
    PackedColorArray""".split()
EMPTY = {"null", '""', '&""', "[]", "{}", "RID()", "Callable()", "Vector3(0, 0, 0)"}


def variant_type(name: str) -> str:
    return "GDEXTENSION_VARIANT_TYPE_" + re.sub(r"(?<!^)(?=[A-Z])", "_", name).upper()


class Writer:
    def __init__(self, api: Json, sources: str) -> None:
        self.api = api
        self.words = set(re.findall(r"\w+", sources))
        self.calls = set(re.findall(r"[.:>](\w+)\(", sources))
        self.classes: dict[str, Json] = {it["name"]: it for it in api["classes"]}
        self.used: list[str] = []
        for name in sorted(set(re.findall(r"gd::(\w+)", sources)) & self.classes.keys()):
            self.use(name)
        # The list grows meanwhile.
        for name in self.used:
            for method in self.classes[name].get("methods", []):
                returned = method.get("return_value", {}).get("type")
                if method["name"] in self.calls and returned in self.classes:
                    self.use(returned)
        self.definitions: list[str] = []

    def use(self, name: str) -> None:
        if name in self.used:
            return
        if "inherits" in self.classes[name]:
            self.use(self.classes[name]["inherits"])
        self.used.append(name)

    def type_of(self, name: str) -> str | None:
        """A class that the add-on does not name is passed as the nearest base that it does."""
        kind = name.split("::")[0]
        name = {"enum": "int", "bitfield": "int", "typedarray": "Array"}.get(kind, name)
        while name in self.classes and name not in self.used:
            name = self.classes[name]["inherits"]
        if name in NUMBERS:
            return NUMBERS[name]
        return name if name in ["void", *PLAIN.split(), *OPAQUE, *self.used] else None

    def parameters(self, arguments: list[Json], with_defaults: bool) -> str:
        written: list[str] = []
        for argument in reversed(arguments):
            kind = self.type_of(argument["type"])
            is_number = kind in NUMBERS.values()
            default = argument.get("default_value")
            with_defaults &= default is not None and (is_number or default in EMPTY)
            text = f"{kind} " if is_number else f"const {kind}& "
            value = f" = {default if is_number else '{}'}" if with_defaults else ""
            written.insert(0, f"{text}p_{argument['name']}{value}")
        return ", ".join(written)

    def methods(self, owner: Json) -> Iterator[str]:
        name = owner["name"]
        for method in owner.get("methods", []):
            arguments = method.get("arguments", [])
            returned = method.get("return_type") or method.get("return_value", {}).get("type")
            result = self.type_of(returned or "void")
            if method["name"] not in self.calls or method.get("is_virtual") or not result:
                continue
            if not all(self.type_of(it["type"]) for it in arguments):
                continue
            is_static = method["is_static"]
            target = "nullptr" if is_static else "pointer()"
            passed = "".join(f", p_{it['name']}" for it in arguments)
            declared, defined = (self.parameters(arguments, it) for it in (True, False))
            key = f'"{method["name"]}", {method["hash"]}'
            if name in OPAQUE:
                if method["is_vararg"]:
                    continue
                find, call = f"find_method({variant_type(name)}, {key})", f"invoke<{result}>"
            elif method["is_vararg"]:
                find, call, result = f'find_method("{name}", {key})', "invoke_variadic", "Variant"
                declared = defined = "std::initializer_list<Variant> arguments"
                passed = ", arguments"
            else:
                is_counted = self.classes.get(returned, {}).get("is_refcounted", False)
                find = f'find_method("{name}", {key})'
                call = f"invoke_counted<{result}>" if is_counted else f"invoke<{result}>"
            after = "" if is_static else " const"
            self.definitions.append(
                f"{result} {name}::{method['name']}({defined}){after} {{\n"
                f"    static const auto method = {find};\n"
                f"    return {call}(method, {target}{passed});\n}}"
            )
            before = "static " if is_static else ""
            yield f"    {before}{result} {method['name']}({declared}){after};"

    def constants(self, enums: list[Json], more: list[Json]) -> Iterator[str]:
        for constant in [value for enum in enums for value in enum["values"]] + more:
            if constant["name"] in self.words:
                yield f"static constexpr std::int64_t {constant['name']} = {constant['value']};"

    def header(self) -> Iterator[str]:
        yield '#pragma once\n#include "engine/variant.hpp"\nnamespace karst::godot::gd {'
        yield from (f"struct {name};" for name in OPAQUE + self.used)
        yield from self.constants(self.api["global_enums"], [])
        configurations = self.api["builtin_class_sizes"]
        sizes = next(it for it in configurations if it["build_configuration"] == "float_64")
        size_of = {it["name"]: it["size"] for it in sizes["sizes"]}
        builtins = {it["name"]: it for it in self.api["builtin_classes"]}
        for name in OPAQUE:
            base = "Text" if name.startswith("String") else "Builtin"
            yield f"struct {name} : {base}<{variant_type(name)}, {size_of[name]}> {{"
            yield f"    using {base}::{base};"
            yield from self.methods(builtins[name])
            yield "};"
        for name in self.used:
            owner = self.classes[name]
            base = owner.get("inherits", "Handle")
            yield f"struct {name} : {base} {{\n    using {base}::{base};"
            yield f'    static constexpr const char* class_name = "{name}";'
            yield from self.constants(owner.get("enums", []), owner.get("constants", []))
            yield from self.methods(owner)
            yield "};"
        yield "}"


def interface_table(header: str, sources: str) -> Iterator[str]:
    used = set(re.findall(r"\bapi\.(\w+)", sources))
    found = re.findall(r"@name (\w+).*?typedef [^(;]*\(\*(\w+)\)", header, re.DOTALL)
    functions = [(name, kind) for name, kind in found if name in used]
    yield '#pragma once\n#include "gdextension_interface.h"\nnamespace karst::godot::gd {'
    yield "struct Interface {\n    GDExtensionClassLibraryPtr library;"
    yield from (f"    {kind} {name};" for name, kind in functions)
    yield "    void load(GDExtensionInterfaceGetProcAddress find) {"
    for name, kind in functions:
        yield f'        {name} = reinterpret_cast<{kind}>(find("{name}"));'
    yield "    }\n};\ninline Interface api;\n}"


def write_if_changed(file: Path, lines: list[str]) -> None:
    text = "\n".join(lines) + "\n"
    if not file.exists() or file.read_text() != text:
        file.write_text(text)


def main() -> None:
    dump, folder, output = map(Path, sys.argv[1:])
    sources = "\n".join(file.read_text() for file in sorted(folder.rglob("*.[ch]pp")))
    interface = (dump / "gdextension_interface.h").read_text()
    writer = Writer(json.loads((dump / "extension_api.json").read_text()), sources)
    output.mkdir(parents=True, exist_ok=True)
    write_if_changed(output / "godot_interface.hpp", list(interface_table(interface, sources)))
    write_if_changed(output / "godot_classes.hpp", list(writer.header()))
    start = '#include "engine/invoke.hpp"\nnamespace karst::godot::gd {'
    write_if_changed(output / "godot_classes.cpp", [start, *writer.definitions, "}"])


if __name__ == "__main__":
    main()
