"""The C# form of each struct: a blittable struct, a class that is copied, or a view."""

from calls import Calls
from header import Declaration, Value
from mapping import (BYTES, CONVERTED, Mapping, block, camel, counts, is_size, is_user, length,
                     pascal, summary)


class Roles:
    """Which structs with pointers go to Karst, and which come from it."""

    def __init__(self, types: Mapping) -> None:
        self.types, api = types, types.api
        parameters = [it for function in api.functions.values() for it in function.parameters]
        fields = [it for struct in api.structs.values() for it in struct.members]
        given = [it for each in parameters + fields if each.type in api.callbacks
                 for it in api.callbacks[each.type].parameters]
        # Karst's own functions, which a callback is given.
        self.wrapped = sorted({it.type for it in given if it.type in api.callbacks})
        answers = [it for name in self.wrapped for it in api.callbacks[name].parameters]
        taken = [api.callbacks[it.type].parameters[1] for it in parameters if it.name == "take"]
        outputs = [it for it in parameters if it.stars and not it.is_const]
        self.inputs = self.closure([it for it in parameters if it not in outputs] + answers)
        self.outputs = self.closure(outputs + given)
        kept = self.inputs | {it.type for it in fields + taken + outputs}
        self.views = self.outputs - kept

    def closure(self, roots: list[Value]) -> set[str]:
        found = {it.type for it in roots if self.types.is_deep(it.type) and it.type != BYTES}
        inner = [member for name in found for member in self.types.api.structs[name].members]
        return found | self.closure(inner) if found else found


def constructor(name: str, members: list[tuple[str, Value]], chain: str) -> list[str]:
    listed = ", ".join(f"{it} {camel(member.name)}" for it, member in members)
    return ["/// <summary>Sets every field.</summary>", *block(
        f"public {name}({listed}){chain}",
        [f"{pascal(member.name)} = {camel(member.name)};" for _, member in members])]


def native_struct(types: Mapping, struct: Declaration) -> list[str]:
    lines = [f"public fixed {types.native(it)} {it.name}[{it.fixed_length}];" if it.fixed_length
             else f"public {types.native(it)} {it.name};" for it in struct.members]
    return block(f"internal unsafe struct {struct.name}", lines)


def blittable(types: Mapping, struct: Declaration) -> list[str]:
    name, lines = pascal(struct.name), []
    for member in struct.members:
        declared = f"public {types.item(member)} {pascal(member.name)}"
        if is_size(member):
            lines.append("internal uint size;")
        elif member.type in CONVERTED:
            raw = f"_{member.name}"
            lines += [f"{types.native(member)} {raw};", summary(member.doc),
                      f"{declared} {{ get => {types.from_native(member, raw)}; "
                      f"set => {raw} = {types.to_native(member, 'value')}; }}"]
        else:
            lines += [summary(member.doc), f"{declared};"]
    if types.is_sized(struct.name):
        lines += block(f"internal {name} Sized()", [
            f"{name} copy = this;", f"copy.size = (uint)sizeof({name});", "return copy;"])
    else:
        lines += constructor(name, [(types.item(it), it) for it in struct.members], " : this()")
    return [summary(struct.doc), "[StructLayout(LayoutKind.Sequential)]",
            *block(f"public unsafe partial struct {name}", lines)]


def view(types: Mapping, struct: Declaration) -> list[str]:
    name, native = pascal(struct.name), f"Native.{struct.name}"
    lines = [f"readonly {native}* _it;", f"internal {name}({native}* it) {{ _it = it; }}"]
    for member in struct.members:
        if not is_size(member):
            count = length(member, struct.members, "_it->")
            value = types.borrow(member, f"_it->{member.name}", count)
            declared = types.span(member) or types.stored(member)
            lines += [summary(member.doc), f"public {declared} {pascal(member.name)} => {value};"]
    doc = f"{struct.doc} It and its spans last until the callback returns."
    return [summary(doc), *block(f"public readonly unsafe ref struct {name}", lines)]


def to_native(calls: Calls, struct: Declaration) -> list[str]:
    types, name, native = calls.types, pascal(struct.name), f"Native.{struct.name}"
    derived = counts(struct.members)
    callbacks = [it for it in struct.members if it.type in types.api.callbacks]
    lines, checks = [f'if (it == null) throw new ArgumentNullException("{name}");',
                     f"var _own = default({native});"], []
    for member in struct.members:
        source = f"it.{pascal(member.name)}"
        if is_size(member):
            value = f"(uint)sizeof({native})"
        elif is_user(member):
            value = f"_call.Register({', '.join('it.' + pascal(it.name) for it in callbacks)})"
        elif member in callbacks:
            pointer = calls.pointer_to(member.type, callbacks.index(member))
            value = f"{source} == null ? IntPtr.Zero : {pointer}"
        elif member.name in derived:
            array, divisor = derived[member.name]
            value = f"Raw.ToSize(Raw.Length(it.{pascal(array.name)}){divisor})"
        else:
            value = types.to_native(member, source)
        lines.append(f"_own.{member.name} = {value};")
        if member.items:
            checks.append(f"if (_own.{member.name} != null) Raw.CheckLength({source}.Length, "
                          f'{length(member, struct.members, "_own.")}, "{pascal(member.name)}");')
    return [
        *block(f"internal static {native} ToValue(Call _call, {name} it)",
               [*lines, *checks, "return _own;"]),
        f"internal static {native}* ToPointer(Call _call, {name} it) => "
        "it == null ? null : ToArray(_call, new[] { it });",
        *block(f"internal static {native}* ToArray(Call _call, {name}[] all)", [
            f"var _own = ({native}*)_call.Allocate(Raw.Length(all), sizeof({native}));",
            "for (int i = 0; i < Raw.Length(all); ++i) _own[i] = ToValue(_call, all[i]);",
            "return _own;"])]


def from_native(types: Mapping, struct: Declaration, fields: list[Value]) -> list[str]:
    name, native = pascal(struct.name), f"Native.{struct.name}"
    stride = "all->size" if types.is_sized(struct.name) else f"sizeof({native})"
    copied = [it for it in fields if it.type not in {*types.api.callbacks, *types.api.handles}]
    values = [types.from_native(it, f"it.{it.name}", length(it, struct.members, "it."))
              for it in copied]
    return [
        *block(f"internal static {name} FromValue({native} it)", [
            f"var _own = new {name}();",
            *(f"_own.{pascal(it.name)} = {value};" for it, value in zip(copied, values)),
            "return _own;"]),
        f"internal static {name} FromPointer({native}* it) => it == null ? null : FromValue(*it);",
        *block(f"internal static {name}[] FromArray({native}* all, long count)", [
            f"var _own = new {name}[count];",
            "for (long i = 0; i < count; ++i)",
            f"    _own[i] = FromValue(*({native}*)((byte*)all + i * {stride}));",
            "return _own;"])]


def copied_class(calls: Calls, roles: Roles, struct: Declaration) -> list[str]:
    types, name, derived = calls.types, pascal(struct.name), counts(struct.members)
    fields = [it for it in struct.members if not (is_size(it) or is_user(it) or it.name in derived)]
    lines = [line for it in fields
             for line in (summary(it.doc), f"public {types.stored(it)} {pascal(it.name)};")]
    if not types.is_sized(struct.name):
        lines += ["/// <summary>Leaves every field empty.</summary>", f"public {name}() {{ }}",
                  *constructor(name, [(types.stored(it), it) for it in fields], "")]
    if struct.name in roles.inputs:
        lines += to_native(calls, struct)
    if struct.name in roles.outputs:
        lines += from_native(types, struct, fields)
    return [summary(struct.doc), *block(f"public sealed unsafe partial class {name}", lines)]


def managed_struct(calls: Calls, roles: Roles, struct: Declaration) -> list[str]:
    if struct.name in calls.types.flat:
        return blittable(calls.types, struct)
    if struct.name in roles.views:
        return view(calls.types, struct)
    return [] if struct.name == BYTES else copied_class(calls, roles, struct)
