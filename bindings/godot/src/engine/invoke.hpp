#pragma once

#include "engine/values.hpp"

// How the generated classes call Godot's methods.
namespace karst::godot::gd {

GDExtensionMethodBindPtr find_method(const char* class_name, const char* name, std::int64_t hash);
GDExtensionPtrBuiltInMethod find_method(VariantType type, const char* name, std::int64_t hash);

/// What Godot reads an argument from. It must last as long as the call.
template <class T>
auto passed(const T& value) {
    if constexpr (std::derived_from<T, Handle>) {
        return value.pointer();
    } else {
        return std::cref(value);
    }
}
inline const void* address_of(const GDExtensionObjectPtr& object) {
    return object != nullptr ? &object : nullptr;
}
template <class T>
const void* address_of(std::reference_wrapper<const T> value) {
    return &value.get();
}

inline void call(GDExtensionMethodBindPtr method, void* object,
                 std::initializer_list<const void*> arguments, void* result) {
    api.object_method_bind_ptrcall(method, object, arguments.begin(), result);
}
inline void call(GDExtensionPtrBuiltInMethod method, void* value,
                 std::initializer_list<const void*> arguments, void* result) {
    method(value, arguments.begin(), result, static_cast<int>(arguments.size()));
}

template <class Result, class Method, class... Arguments>
Result invoke(Method method, void* target, const Arguments&... arguments) {
    if constexpr (std::is_void_v<Result>) {
        call(method, target, {address_of(passed(arguments))...}, nullptr);
    } else if constexpr (std::derived_from<Result, Handle>) {
        GDExtensionObjectPtr object = nullptr;
        call(method, target, {address_of(passed(arguments))...}, &object);
        return Result(object);
    } else {
        Result result{};
        call(method, target, {address_of(passed(arguments))...}, &result);
        return result;
    }
}

/// For a method that returns a reference, which Godot has counted already.
template <class Result, class... Arguments>
Result invoke_counted(GDExtensionMethodBindPtr method, void* object,
                      const Arguments&... arguments) {
    Result result = invoke<Result>(method, object, arguments...);
    if (result) gd::RefCounted(result.pointer(), Handle::Borrowed{}).unreference();
    return result;
}

Variant invoke_variadic(GDExtensionMethodBindPtr method, void* object,
                        std::initializer_list<Variant> arguments);

}  // namespace karst::godot::gd
