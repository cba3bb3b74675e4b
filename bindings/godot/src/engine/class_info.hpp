#pragma once

#include <list>
#include <memory>
#include <optional>

#include "engine/instance.hpp"

// Describes the add-on's classes once, for Godot's ClassDB and for its help.
namespace karst::godot {

struct TypeInfo {
    gd::VariantType variant = GDEXTENSION_VARIANT_TYPE_NIL;  ///< NIL is any.
    /// Of an object, of an array's items or of an enum.
    std::string class_name;
    gd::VariantType item = GDEXTENSION_VARIANT_TYPE_NIL;  ///< Of a typed array.
    std::int64_t hint = gd::PROPERTY_HINT_NONE;
    std::string hint_text;

    static TypeInfo resource(const std::string& name);
    static TypeInfo node(const std::string& name);
    static TypeInfo resources(const std::string& name);
    static TypeInfo number(const std::string& range);

    template <class T>
    static TypeInfo of() {
        if constexpr (std::is_pointer_v<T>) {
            return {GDEXTENSION_VARIANT_TYPE_OBJECT, std::remove_pointer_t<T>::class_name};
        } else if constexpr (std::derived_from<T, gd::Handle>) {
            return {GDEXTENSION_VARIANT_TYPE_OBJECT, T::class_name};
        } else {
            return {gd::variant_type_of<T>()};
        }
    }
};

struct ParameterInfo {
    ParameterInfo(const char* word) : name(word) {}
    ParameterInfo(const char* word, gd::Variant usual) : name(word), initial(std::move(usual)) {}

    std::string name;
    std::optional<gd::Variant> initial;
    TypeInfo type;
};

struct MethodInfo {
    std::string name, help;
    std::vector<ParameterInfo> parameters;
    std::optional<TypeInfo> result;
    /// Unset for a signal, and for a method that scripts override.
    std::function<gd::Variant(Instance&, std::span<const gd::Variant>)> call;
};

struct PropertyInfo {
    std::string name, help;
    TypeInfo type;
    gd::Variant initial;
    /// Whether it may be null, which the inspector shows by a check box.
    bool is_optional = false;
    std::int64_t usage = gd::PROPERTY_USAGE_DEFAULT;
    std::string group;  ///< Begins a group of the inspector's.
};

struct EnumInfo {
    std::string name, prefix;
    std::vector<std::string> words;
    bool is_flags = false;
};

struct ClassInfo {
    std::string name;
    std::string base;  ///< The class of Godot's own that it extends in the end.
    std::string brief, help;
    std::function<Instance*()> create;  ///< Unset for an abstract class.
    const ClassInfo* parent = nullptr;
    std::list<MethodInfo> methods;
    std::vector<MethodInfo> signals, virtuals;
    std::vector<PropertyInfo> properties;
    std::vector<EnumInfo> enums;

    /// `function` is a member function, or a function whose first parameter is the instance.
    template <class Function>
    void method(const char* word, std::vector<ParameterInfo> parameters, const char* text,
                Function function) {
        if constexpr (std::is_member_function_pointer_v<Function>) {
            add({word, text, std::move(parameters)}, wrapped(function));
        } else {
            add({word, text, std::move(parameters)}, std::function(function));
        }
    }
    template <class... Arguments>
    void signal(const char* word, std::vector<ParameterInfo> parameters, const char* text) {
        [[maybe_unused]] std::size_t i = 0;
        ((parameters.at(i++).type = TypeInfo::of<Arguments>()), ...);
        signals.push_back({word, text, std::move(parameters)});
    }
    /// It gets a setter and a getter. Without a type it has that of its default.
    PropertyInfo& property(const std::string& word, const std::string& text, gd::Variant initial,
                           TypeInfo type = {});
    /// Adds constants that are `PREFIX_WORD`, and gives the type of a property that has one.
    TypeInfo add_enum(const std::string& prefix, std::span<const std::string_view> words,
                      bool is_flags = false);

    /// The name of a property's accessors, after `set_` and `get_`.
    static std::string accessor_of(const std::string& property);

private:
    template <class Result, class T, class... Arguments>
    static std::function<Result(T&, Arguments...)> wrapped(Result (T::*function)(Arguments...)) {
        return function;
    }
    template <class Result, class T, class... Arguments>
    static std::function<Result(T&, Arguments...)> wrapped(Result (T::*function)(Arguments...)
                                                               const) {
        return function;
    }

    template <class Result, class T, class... Arguments>
    void add(MethodInfo info, std::function<Result(T&, Arguments...)> function) {
        [[maybe_unused]] std::size_t i = 0;
        ((info.parameters.at(i++).type = TypeInfo::of<std::decay_t<Arguments>>()), ...);
        if constexpr (!std::is_void_v<Result>) info.result = TypeInfo::of<Result>();
        info.call = [function](Instance& instance, std::span<const gd::Variant> values) {
            return [&]<std::size_t... N>(std::index_sequence<N...>) -> gd::Variant {
                if constexpr (std::is_void_v<Result>) {
                    function(static_cast<T&>(instance), values[N].as<std::decay_t<Arguments>>()...);
                    return {};
                } else {
                    return function(static_cast<T&>(instance),
                                    values[N].as<std::decay_t<Arguments>>()...);
                }
            }(std::index_sequence_for<Arguments...>());
        };
        methods.push_back(std::move(info));
    }
};

/// In an order in which each comes after its parent.
class ClassList {
public:
    template <class T = Instance>
    ClassInfo& add(std::string name, std::string base, std::string brief, std::string help = {}) {
        return all_.emplace_back(ClassInfo{std::move(name), std::move(base), std::move(brief),
                                           std::move(help), []() -> Instance* { return new T; }});
    }
    const ClassInfo* find(const std::string& name) const;
    const std::list<ClassInfo>& all() const { return all_; }

private:
    std::list<ClassInfo> all_;
};

/// Such as "WeightMap" for "weight_map".
std::string pascal_case(const std::string& words);
std::string constant_of(const EnumInfo& owner, const std::string& word);

}  // namespace karst::godot
