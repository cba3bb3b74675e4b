#include "engine/class_db.hpp"

#include <deque>

namespace karst::godot {
namespace {

/// Keeps the strings that Godot's structs point to, until Godot has copied them.
class Descriptions {
public:
    void* name(const std::string& text) { return names_.emplace_back(text).pointer(); }
    void* text(const std::string& words) { return texts_.emplace_back(words).pointer(); }

    GDExtensionPropertyInfo of(const std::string& word, const TypeInfo& type,
                               std::int64_t usage = gd::PROPERTY_USAGE_DEFAULT) {
        if (type.variant == GDEXTENSION_VARIANT_TYPE_NIL)
            usage |= gd::PROPERTY_USAGE_NIL_IS_VARIANT;
        if (type.hint == gd::PROPERTY_HINT_ENUM) usage |= gd::PROPERTY_USAGE_CLASS_IS_ENUM;
        return {type.variant,
                name(word),
                name(type.variant == gd::Array::type ? "" : type.class_name),
                static_cast<std::uint32_t>(type.hint),
                text(type.hint_text),
                static_cast<std::uint32_t>(usage)};
    }

    std::vector<GDExtensionPropertyInfo> of(const MethodInfo& method) {
        std::vector<GDExtensionPropertyInfo> all;
        all.reserve(method.parameters.size());
        for (const ParameterInfo& it : method.parameters) all.push_back(of(it.name, it.type));
        return all;
    }

private:
    std::deque<gd::StringName> names_;
    std::deque<gd::String> texts_;
};

bool accepts(const TypeInfo& type, const gd::Variant& value) {
    if (type.variant == GDEXTENSION_VARIANT_TYPE_NIL) return true;
    if (!value.converts_to(type.variant)) return false;
    const auto object = value.as<gd::Object>();
    return !object || object.is_a(type.class_name.c_str());
}

void call_with_variants(void* data, void* instance, const GDExtensionConstVariantPtr* arguments,
                        GDExtensionInt count, void* result, GDExtensionCallError* error) {
    const auto& method = *static_cast<const MethodInfo*>(data);
    const auto expected = static_cast<std::int32_t>(method.parameters.size());
    if (count > expected) {
        *error = {GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, 0, expected};
        return;
    }
    std::vector<gd::Variant> values;
    for (std::int32_t i = 0; i < expected; ++i) {
        const ParameterInfo& parameter = method.parameters[i];
        if (i >= count && !parameter.initial) {
            *error = {GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, 0, i + 1};
            return;
        }
        values.push_back(i < count ? *static_cast<const gd::Variant*>(arguments[i])
                                   : *parameter.initial);
        if (!accepts(parameter.type, values.back())) {
            *error = {GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, i, parameter.type.variant};
            return;
        }
        values.back() = values.back().converted(parameter.type.variant);
    }
    *static_cast<gd::Variant*>(result) = method.call(*static_cast<Instance*>(instance), values);
}

void call_with_values(void* data, void* instance, const GDExtensionConstTypePtr* arguments,
                      void* result) {
    const auto& method = *static_cast<const MethodInfo*>(data);
    std::vector<gd::Variant> values;
    for (const ParameterInfo& parameter : method.parameters) {
        const void* const argument = *arguments++;
        values.push_back(argument == nullptr ? gd::Variant()
                         : parameter.type.variant == GDEXTENSION_VARIANT_TYPE_NIL
                             ? *static_cast<const gd::Variant*>(argument)
                             : gd::Variant(parameter.type.variant, argument));
    }
    const gd::Variant answer = method.call(*static_cast<Instance*>(instance), values);
    if (!method.result) return;
    if (method.result->variant == GDEXTENSION_VARIANT_TYPE_NIL) {
        *static_cast<gd::Variant*>(result) = answer;
    } else if (method.result->variant != GDEXTENSION_VARIANT_TYPE_OBJECT) {
        answer.write_to(method.result->variant, result);
    } else if (const auto counted = answer.as<gd::RefCounted>()) {
        gd::api.ref_set_object(result, counted.pointer());
    } else {
        *static_cast<GDExtensionObjectPtr*>(result) = answer.as<gd::Object>().pointer();
    }
}

GDExtensionObjectPtr create_instance(void* data, GDExtensionBool notifies) {
    const auto& info = *static_cast<const ClassInfo*>(data);
    void* const object = gd::api.classdb_construct_object2(gd::StringName(info.base).pointer());
    Instance* const instance = info.create();
    instance->attach(object, info);
    if (notifies != 0) instance->self().notification(gd::Object::NOTIFICATION_POSTINITIALIZE);
    return object;
}

/// Ticks the check box of an optional property that has a value.
GDExtensionBool validate_property(void* data, GDExtensionPropertyInfo* property) {
    if ((property->usage & gd::PROPERTY_USAGE_CHECKABLE) == 0) return 0;
    const auto name = gd::Variant(gd::StringName::type, property->name).as<std::string>();
    if (!static_cast<Instance*>(data)->value(name).is_nil())
        property->usage |= gd::PROPERTY_USAGE_CHECKED;
    return 1;
}

/// The one virtual method that the add-on overrides.
void* find_virtual(void* data, GDExtensionConstStringNamePtr name, std::uint32_t /*hash*/) {
    const auto word = gd::Variant(gd::StringName::type, name).as<std::string>();
    return word == "_get_configuration_warnings" ? data : nullptr;
}

void call_virtual(void* instance, GDExtensionConstStringNamePtr /*name*/, void* /*data*/,
                  const GDExtensionConstTypePtr* /*arguments*/, void* result) {
    gd::Variant(static_cast<Instance*>(instance)->warnings())
        .write_to(gd::PackedStringArray::type, result);
}

void register_method(void* owner, const MethodInfo& method, bool is_virtual) {
    Descriptions strings;
    std::vector<GDExtensionPropertyInfo> parameters = strings.of(method);
    const auto count = static_cast<std::uint32_t>(parameters.size());
    std::vector<GDExtensionClassMethodArgumentMetadata> metadata(count);
    GDExtensionPropertyInfo result = strings.of("", method.result.value_or(TypeInfo()));
    if (is_virtual) {
        const GDExtensionClassVirtualMethodInfo info{strings.name(method.name),
                                                     GDEXTENSION_METHOD_FLAG_VIRTUAL,
                                                     result,
                                                     {},
                                                     count,
                                                     parameters.data(),
                                                     metadata.data()};
        return gd::api.classdb_register_extension_class_virtual_method(gd::api.library, owner,
                                                                       &info);
    }
    std::vector<GDExtensionVariantPtr> defaults;
    for (const ParameterInfo& parameter : method.parameters) {
        if (parameter.initial) defaults.push_back(parameter.initial->pointer());
    }
    const GDExtensionClassMethodInfo info{
        .name = strings.name(method.name),
        .method_userdata = const_cast<MethodInfo*>(&method),
        .call_func = call_with_variants,
        .ptrcall_func = call_with_values,
        .method_flags = GDEXTENSION_METHOD_FLAGS_DEFAULT,
        .has_return_value = static_cast<GDExtensionBool>(method.result.has_value()),
        .return_value_info = &result,
        .argument_count = count,
        .arguments_info = parameters.data(),
        .arguments_metadata = metadata.data(),
        .default_argument_count = static_cast<std::uint32_t>(defaults.size()),
        .default_arguments = defaults.data()};
    gd::api.classdb_register_extension_class_method(gd::api.library, owner, &info);
}

void register_property(void* owner, const PropertyInfo& property) {
    Descriptions strings;
    if (!property.group.empty()) {
        gd::api.classdb_register_extension_class_property_group(
            gd::api.library, owner, strings.text(property.group), strings.text(""));
    }
    const GDExtensionPropertyInfo info =
        strings.of(property.name, property.type,
                   property.usage | (property.is_optional ? gd::PROPERTY_USAGE_CHECKABLE : 0));
    const std::string accessor = ClassInfo::accessor_of(property.name);
    gd::api.classdb_register_extension_class_property(gd::api.library, owner, &info,
                                                      strings.name("set_" + accessor),
                                                      strings.name("get_" + accessor));
}

}  // namespace

void register_class(const ClassInfo& info) {
    Descriptions strings;
    const GDExtensionClassCreationInfo5 callbacks{
        .is_abstract = static_cast<GDExtensionBool>(!info.create),
        .is_exposed = 1,
        .validate_property_func = validate_property,
        .notification_func =
            [](void* instance, std::int32_t what, GDExtensionBool) {
                static_cast<Instance*>(instance)->notify(what);
            },
        .create_instance_func = info.create ? create_instance : nullptr,
        .free_instance_func = [](void*,
                                 void* instance) { delete static_cast<Instance*>(instance); },
        .get_virtual_call_data_func = find_virtual,
        .call_virtual_with_data_func = call_virtual,
        .class_userdata = const_cast<ClassInfo*>(&info)};
    void* const name = strings.name(info.name);
    gd::api.classdb_register_extension_class5(
        gd::api.library, name, strings.name(info.parent != nullptr ? info.parent->name : info.base),
        &callbacks);

    for (const EnumInfo& it : info.enums) {
        for (std::size_t i = 0; i < it.words.size(); ++i) {
            gd::api.classdb_register_extension_class_integer_constant(
                gd::api.library, name, strings.name(it.name),
                strings.name(constant_of(it, it.words[i])),
                static_cast<GDExtensionInt>(it.is_flags ? std::size_t{1} << i : i),
                static_cast<GDExtensionBool>(it.is_flags));
        }
    }
    for (const MethodInfo& method : info.methods) register_method(name, method, false);
    for (const MethodInfo& method : info.virtuals) register_method(name, method, true);
    for (const PropertyInfo& property : info.properties) register_property(name, property);
    for (const MethodInfo& signal : info.signals) {
        const std::vector<GDExtensionPropertyInfo> parameters = strings.of(signal);
        gd::api.classdb_register_extension_class_signal(gd::api.library, name,
                                                        strings.name(signal.name),
                                                        parameters.data(), std::ssize(parameters));
    }
}

void unregister_class(const ClassInfo& info) {
    gd::api.classdb_unregister_extension_class(gd::api.library,
                                               gd::StringName(info.name).pointer());
}

}  // namespace karst::godot
