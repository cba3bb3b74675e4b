#include "engine/class_info.hpp"

namespace karst::godot {

TypeInfo TypeInfo::resource(const std::string& name) {
    const bool is_several = name.find(',') != std::string::npos;
    return {.variant = GDEXTENSION_VARIANT_TYPE_OBJECT,
            .class_name = is_several ? "Resource" : name,
            .hint = gd::PROPERTY_HINT_RESOURCE_TYPE,
            .hint_text = name};
}

TypeInfo TypeInfo::node(const std::string& name) {
    return {.variant = GDEXTENSION_VARIANT_TYPE_OBJECT,
            .class_name = name,
            .hint = gd::PROPERTY_HINT_NODE_TYPE,
            .hint_text = name};
}

TypeInfo TypeInfo::resources(const std::string& name) {
    return {gd::Array::type, name, GDEXTENSION_VARIANT_TYPE_OBJECT, gd::PROPERTY_HINT_TYPE_STRING,
            std::to_string(GDEXTENSION_VARIANT_TYPE_OBJECT) + "/" +
                std::to_string(gd::PROPERTY_HINT_RESOURCE_TYPE) + ":" + name};
}

TypeInfo TypeInfo::number(const std::string& range) {
    return {.variant = GDEXTENSION_VARIANT_TYPE_FLOAT,
            .hint = gd::PROPERTY_HINT_RANGE,
            .hint_text = range};
}

PropertyInfo& ClassInfo::property(const std::string& word, const std::string& text,
                                  gd::Variant initial, TypeInfo type) {
    if (type.variant == GDEXTENSION_VARIANT_TYPE_NIL) type.variant = initial.type();
    const bool is_object = type.variant == GDEXTENSION_VARIANT_TYPE_OBJECT;
    const bool is_array = type.variant == gd::Array::type;
    const bool is_optional = initial.is_nil() && !is_object && !is_array;
    ParameterInfo parameter("value");
    if (!is_optional) parameter.type = type;
    methods.push_back({"set_" + accessor_of(word),
                       {},
                       {parameter},
                       {},
                       [word](Instance& instance, std::span<const gd::Variant> values) {
                           instance.set(word, values[0]);
                           return gd::Variant();
                       }});
    methods.push_back(
        {"get_" + accessor_of(word), {}, {}, parameter.type, [word](Instance& instance, auto) {
             return instance.value(word);
         }});
    if (is_object || is_array) {
        methods.push_back({"_" + word + "_changed", {}, {}, {}, [word](Instance& instance, auto) {
                               instance.changed(word);
                               return gd::Variant();
                           }});
    }
    return properties.emplace_back(
        PropertyInfo{word, text, std::move(type), std::move(initial), is_optional});
}

TypeInfo ClassInfo::add_enum(const std::string& prefix, std::span<const std::string_view> words,
                             bool is_flags) {
    enums.push_back({pascal_case(prefix), prefix, {words.begin(), words.end()}, is_flags});
    std::string labels;
    for (const std::string_view word : words)
        labels += (labels.empty() ? "" : ",") + gd::to_string(gd::String(word).capitalize());
    return {.variant = GDEXTENSION_VARIANT_TYPE_INT,
            .class_name = is_flags ? "" : name + "." + enums.back().name,
            .hint = is_flags ? gd::PROPERTY_HINT_FLAGS : gd::PROPERTY_HINT_ENUM,
            .hint_text = labels};
}

// A resource has `set_name` already.
std::string ClassInfo::accessor_of(const std::string& property) {
    return property == "name" ? "entry_name" : property;
}

const ClassInfo* ClassList::find(const std::string& name) const {
    const auto found = std::ranges::find(all_, name, &ClassInfo::name);
    return found != all_.end() ? &*found : nullptr;
}

std::string pascal_case(const std::string& words) {
    return gd::to_string(gd::String(words).to_pascal_case());
}

std::string constant_of(const EnumInfo& owner, const std::string& word) {
    return gd::to_string(gd::String(owner.prefix + "_" + word).to_upper());
}

}  // namespace karst::godot
