"""The methods that call C, and the static functions that C calls back."""

from dataclasses import dataclass, field

from header import Function, Value
from mapping import BYTES, Mapping, block, camel, counts, is_user, length, pascal, summary

# Structs that a call both reads and writes.
IN_AND_OUT = {"karst_mover"}
# Callbacks of these names are never called after their function has returned.
SCOPED = {"take", "visit"}


@dataclass
class Arguments:
    """How a method's parameters become those of a native function."""

    managed: list[str] = field(default_factory=list)
    native: list[str] = field(default_factory=list)
    before: list[str] = field(default_factory=list)
    pins: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    callbacks: list[str] = field(default_factory=list)
    # The type, the name and the expression of each output.
    outputs: list[tuple[str, str, str]] = field(default_factory=list)


class Calls:
    def __init__(self, mapping: Mapping, views: set[str]) -> None:
        self.types, self.api, self.views = mapping, mapping.api, views
        self.trampolines: set[tuple[str, int]] = set()

    def pointer_to(self, callback: str, slot: int) -> str:
        """The native pointer that calls the delegate in that slot of a Callbacks."""
        self.trampolines.add((callback, slot))
        return f"Native.{callback}_{slot}.Pointer"

    def add_callback(self, arguments: Arguments, value: Value) -> None:
        name, delegate = camel(value.name), pascal(value.type)
        if value.name == "take":
            given = self.api.callbacks[value.type].parameters[1]
            copy = "_it.ToArray()" if given.type == BYTES else "_it"
            arguments.before += [
                f"{self.types.item(given)} _taken = null;",
                f"{delegate} take = _it => _taken = {copy};",
            ]
            arguments.outputs.append((self.types.item(given), "taken", "_taken"))
        else:
            arguments.managed.append(f"{delegate} {name}")
        pointer = self.pointer_to(value.type, len(arguments.callbacks))
        arguments.native.append(f"{name} == null ? IntPtr.Zero : {pointer}")
        arguments.callbacks.append(name)

    def add_span(self, arguments: Arguments, value: Value, span: str) -> None:
        name, pin = camel(value.name), f"_{value.name}"
        item = "byte" if value.type == BYTES else self.types.item(value)
        arguments.managed.append(f"{span} {name}")
        arguments.pins.append(f"fixed ({item}* {pin} = &MemoryMarshal.GetReference({name}))")
        if self.types.is_sized(value.type):
            arguments.before.append(f"if (!{name}.IsEmpty) {name}[0] = {name}[0].Sized();")
        arguments.native.append(f"Raw.Bytes({pin}, {name}.Length)" if value.type == BYTES else pin)

    def add_output(self, arguments: Arguments, value: Value, parent: str) -> None:
        one, local = Value(value.name, value.type, value.stars - 1), f"_{value.name}"
        start = f"default({self.types.native(one)})"
        if value.type in IN_AND_OUT:
            start = camel(value.name)
            arguments.managed.append(f"ref {self.types.item(value)} {start}")
            arguments.after.append(f"{start} = {local};")
        elif value.type in self.api.handles:
            made = f"new {pascal(value.type)}({local}, {parent}, _call.Used())"
            handle = f"{local} == IntPtr.Zero ? null : {made}"
            arguments.outputs.append((pascal(value.type), "", handle))
        else:
            result = self.types.from_native(one, local)
            arguments.outputs.append((self.types.item(one), camel(value.name), result))
        arguments.before.append(f"var {local} = {start};")
        if self.types.is_sized(value.type):
            arguments.before.append(f"{local}.size = (uint)sizeof({self.types.native(one)});")
        arguments.native.append(f"&{local}")

    def arguments(self, parameters: list[Value], parent: str = "null") -> Arguments:
        arguments, derived = Arguments(), counts(parameters)
        for name, (array, divisor) in derived.items():
            items = camel(array.name)
            size = f"{items}.Length" if self.types.span(array) else f"Raw.Length({items})"
            arguments.before.append(f"UIntPtr {camel(name)} = Raw.ToSize({size}{divisor});")
        for value in parameters:
            name, span = camel(value.name), self.types.span(value)
            is_output = value.stars > (value.type in self.api.handles) and not value.is_const
            if value.name in derived:
                arguments.native.append(name)
            elif value.type in self.api.callbacks:
                self.add_callback(arguments, value)
            elif span:
                self.add_span(arguments, value, span)
                if value.items and not any(array is value for array, _ in derived.values()):
                    wanted = length(value, parameters, "")
                    arguments.before.append(f'Raw.CheckLength({name}.Length, {wanted}, "{name}");')
            elif is_user(value):
                verb = "Lend" if SCOPED.intersection(arguments.callbacks) else "Register"
                arguments.native.append(f"_call.{verb}({', '.join(arguments.callbacks)})")
            elif is_output:
                self.add_output(arguments, value, parent)
            else:
                arguments.managed.append(f"{self.types.stored(value)} {name}")
                arguments.native.append(self.types.to_native(value, name))
        return arguments

    def invocation(self, target: str, function: Function, arguments: Arguments) -> list[str]:
        """The statements that make the call and check it. A result is left in `_result`."""
        call = f"{target}({', '.join(arguments.native)})"
        if function.result.type == "karst_status":
            lines = [f"_call.Check({call});"]
        elif function.result.type == "void":
            lines = [f"{call};"]
        else:
            return [*arguments.before, f"{self.types.native(function.result)} _result;",
                    *arguments.pins, f"_result = {call};"]
        return [*arguments.before, *arguments.pins, *lines, *arguments.after]

    def owner(self, function: Function) -> tuple[str, str, bool]:
        """The class that has the method, its name there, and whether it is static."""
        first = function.parameters[0] if function.parameters else Value("", "")
        handle = self.api.handles.get(first.type)
        if handle and first.stars == 1 and handle.header == function.header:
            return pascal(handle.name), pascal(function.name.removeprefix(handle.name + "_")), False
        group = next((name for name in self.api.handles if function.name.startswith(name + "_")),
                     "karst_library" if function.header == "karst" else f"karst_{function.header}")
        return pascal(group), pascal(function.name.removeprefix(group + "_")), True

    def method(self, function: Function) -> list[str]:
        _, name, is_static = self.owner(function)
        parameters, result = function.parameters, function.result
        arguments = self.arguments(parameters, "null" if is_static else "this")
        keeper = camel(parameters[0].name) if parameters else ""
        if not is_static:
            del arguments.managed[0]
            arguments.native[0], keeper = "_call.Use(this)", "this"
        makes_handle = any(not output[1] for output in arguments.outputs)
        # What a setter is given stays in use until the same setter replaces it.
        is_setter = ("_set_" in function.name or function.name.endswith("_reconnect")) and any(
            self.is_retained(value) for value in parameters[1:])
        body = self.invocation(f"Native.Functions.{function.name}", function, arguments)
        if is_setter:
            body.append(f'{keeper}.Retain("{function.name}", _call.Used());')

        returned = ("void", "", "")
        if result.type in self.api.handles:
            lent = pascal(result.type)
            returned = (lent, "", f"Borrowed(_result, (_it, _owner) => new {lent}(_it, _owner))")
        elif result.type not in ("void", "karst_status"):
            returned = (self.types.item(result), "", self.types.from_native(result, "_result"))
        elif makes_handle or len(arguments.outputs) == 1:
            returned = arguments.outputs.pop()
        body += [f"{output} = {value};" for _, output, value in arguments.outputs]
        body += [f"return {returned[2]};"] if returned[2] else []
        outputs = [f"out {declared} {output}" for declared, output, _ in arguments.outputs]
        listed = with_defaults(arguments.managed + outputs)
        keeps = "true" if makes_handle or is_setter else "false"
        return [summary(function.doc), *block(
            f"public {'static ' if is_static else ''}{returned[0]} {name}({', '.join(listed)})",
            block(f"using (Call _call = Call.Begin({keeps}))", body))]

    def is_retained(self, value: Value) -> bool:
        struct = self.api.structs.get(value.type)
        has_user = struct is not None and any(is_user(member) for member in struct.members)
        return has_user or value.type in self.api.callbacks or value.type in self.api.handles

    def callback_parameters(self, callback: Function) -> list[tuple[str, Value]]:
        """The parameters of its delegate, each with its type and modifier."""
        derived, found = counts(callback.parameters), []
        for value in callback.parameters:
            if is_user(value) or value.name in derived:
                continue
            item = self.types.item(value)
            declared = self.types.span(value) or (f"{item}[]" if value.items else item)
            if value.stars and not value.items and not value.is_const:
                declared = ("ref " if value.type in self.types.flat else "out ") + declared
            found.append((declared, value))
        return found

    def delegate_parameters(self, callback: Function) -> str:
        listed = self.callback_parameters(callback)
        return ", ".join(f"{declared} {camel(value.name)}" for declared, value in listed)

    def delegate(self, callback: Function) -> list[str]:
        is_void = callback.result.type == "karst_status"
        result = "void" if is_void else self.types.item(callback.result)
        listed = self.delegate_parameters(callback)
        doc = callback.doc + (" To fail, it throws." if is_void else "")
        return [summary(doc), f"public delegate {result} {pascal(callback.name)}({listed});"]

    def signature(self, function: Function) -> str:
        return ", ".join(f"{self.types.native(it)} {camel(it.name)}" for it in function.parameters)

    def native_delegate(self, callback: Function) -> list[str]:
        return ["[UnmanagedFunctionPointer(CallingConvention.Cdecl)]",
                f"internal unsafe delegate {self.types.native(callback.result)} {callback.name}"
                f"({self.signature(callback)});"]

    def wrapper(self, callback: Function) -> list[str]:
        """Makes a delegate of a function of Karst's that a callback is given."""
        arguments = self.arguments(callback.parameters)
        arguments.native[0] = "_context"
        for index, value in enumerate(callback.parameters):
            if value.stars and value.type in self.types.flat:
                arguments.before.append(f"var _{value.name} = {camel(value.name)}.Sized();")
                arguments.native[index] = f"&_{value.name}"
        keeps = any(self.is_retained(value) for value in callback.parameters)
        body = self.invocation("_function", callback, arguments)
        body += ["_owner.Retain(_call.Used());"] if keeps else []
        using = f"using (Call _call = Call.Begin({'true' if keeps else 'false'}))"
        lambda_lines = block(f"return ({self.delegate_parameters(callback)}) =>",
                             block(using, body))
        return block(
            f"internal static {pascal(callback.name)} {callback.name}"
            "(Callbacks _owner, IntPtr _pointer, IntPtr _context)",
            [f"var _function = Marshal.GetDelegateForFunctionPointer<{callback.name}>(_pointer);",
             *lambda_lines[:-1], "};"])

    def passed_on(self, callback: Function, declared: str, value: Value) -> str:
        name = camel(value.name)
        if value.type in self.api.callbacks:
            context = callback.parameters[callback.parameters.index(value) + 1]
            return f"Wrappers.{value.type}(_owner, {name}, {camel(context.name)})"
        if declared.startswith(("ref ", "out ")):
            return f"{declared[:4]}*{name}"
        if value.type in self.views:
            return f"new {declared}({name})"
        if value.stars and value.type in self.types.flat and not value.items:
            return f"*{name}"
        return self.types.borrow(value, name, length(value, callback.parameters, ""))

    def trampoline(self, callback: Function, slot: int) -> list[str]:
        """IL2CPP can call back only a static method, and no exception may unwind through C."""
        result = self.types.native(callback.result)
        passed = [self.passed_on(callback, *each) for each in self.callback_parameters(callback)]
        call = f"(({pascal(callback.name)})_owner[{slot}])({', '.join(passed)})"
        if callback.result.type == "karst_status":
            body = [f"{call};", "return Status.Ok;"]
            failure = ["return Callbacks.Refuse(_owner, _error);"]
        elif result == "void":
            body, failure = [f"{call};"], ["Callbacks.Report(_owner, _error);"]
        else:
            body = [f"return {self.types.to_native(callback.result, call)};"]
            failure = ["Callbacks.Report(_owner, _error);", f"return default({result});"]
        return block(f"internal static unsafe class {callback.name}_{slot}", [
            f"static readonly {callback.name} Kept = Run;",
            "internal static readonly IntPtr Pointer = "
            "Marshal.GetFunctionPointerForDelegate(Kept);",
            f"[MonoPInvokeCallback(typeof({callback.name}))]",
            *block(f"static {result} Run({self.signature(callback)})", [
                f"Callbacks _owner = Callbacks.Find({callback.parameters[0].name});",
                *block("try", body), *block("catch (Exception _error)", failure)])])


def with_defaults(parameters: list[str]) -> list[str]:
    """Lets a caller leave out the optional parameters at the end, and list settings one by one."""
    if parameters and parameters[-1].startswith("Setting[]"):
        return [*parameters[:-1], "params " + parameters[-1]]
    if parameters and ("? " in parameters[-1] or parameters[-1].endswith((" filter", " options"))):
        return [*with_defaults(parameters[:-1]), parameters[-1] + " = null"]
    return parameters
