#include "engine/instance.hpp"

#include "engine/class_info.hpp"

namespace karst::godot {
namespace {

gd::Variant initial_value(const PropertyInfo& property) {
    if (property.type.variant != gd::Array::type) return property.initial;
    const gd::Array array;
    gd::api.array_set_typed(array.pointer(), property.type.item,
                            gd::StringName(property.type.item == GDEXTENSION_VARIANT_TYPE_OBJECT
                                               ? property.type.class_name
                                               : "")
                                .pointer(),
                            gd::Variant().pointer());
    array.append_array(property.initial.as<gd::Array>());
    return array;
}

std::vector<gd::Resource> resources_in(const gd::Variant& value) {
    std::vector<gd::Resource> resources = value.type() == gd::Array::type
                                              ? gd::items_of<gd::Resource>(value.as<gd::Array>())
                                              : std::vector{value.as<gd::Resource>()};
    std::erase(resources, gd::Resource());
    return resources;
}

}  // namespace

void Instance::attach(GDExtensionObjectPtr object, const ClassInfo& info) {
    object_ = object;
    info_ = &info;
    for (const ClassInfo* owner = &info; owner != nullptr; owner = owner->parent) {
        for (const PropertyInfo& property : owner->properties)
            values_.emplace(property.name, initial_value(property));
    }
    static constexpr GDExtensionInstanceBindingCallbacks no_callbacks{};
    gd::api.object_set_instance(object, gd::StringName(info.name).pointer(), this);
    gd::api.object_set_instance_binding(object, gd::api.library, this, &no_callbacks);
}

Instance* Instance::find(const gd::Handle& object) {
    if (!object) return nullptr;
    return static_cast<Instance*>(
        gd::api.object_get_instance_binding(object.pointer(), gd::api.library, nullptr));
}

const gd::Variant& Instance::value(std::string_view property) const {
    const auto found = values_.find(property);
    return found != values_.end() ? found->second : nil_;
}

void Instance::set(const std::string& property, const gd::Variant& value) {
    store(property, value);
    changed(property);
}

void Instance::store(const std::string& property, const gd::Variant& value) {
    values_[property] = value;
    std::vector<gd::Resource> resources = resources_in(value);
    std::vector<gd::Resource>& watched = watched_[property];
    if (resources.empty() && watched.empty()) return;
    const gd::Callable listener = gd::callable_of(self(), ("_" + property + "_changed").c_str());
    for (const gd::Resource& resource : watched) resource.disconnect("changed", listener);
    watched = std::move(resources);
    for (const gd::Resource& resource : watched)
        resource.connect("changed", listener, gd::Object::CONNECT_REFERENCE_COUNTED);
}

void Instance::changed(const std::string& /*property*/) {
    if (self().is_a(gd::Resource::class_name)) self<gd::Resource>().emit_changed();
}

std::vector<Instance*> instances_in(const gd::Variant& array) {
    std::vector<Instance*> instances = gd::items_of<Instance*>(array.as<gd::Array>());
    std::erase(instances, nullptr);
    return instances;
}

}  // namespace karst::godot
