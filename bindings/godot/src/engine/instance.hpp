#pragma once

#include <map>

#include "engine/values.hpp"

namespace karst::godot {

struct ClassInfo;

/// The C++ half of an object of one of the add-on's classes. It holds the object's properties.
class Instance {
public:
    Instance() = default;
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;
    virtual ~Instance() = default;

    /// Joins it to its object, and gives the properties their defaults.
    void attach(GDExtensionObjectPtr object, const ClassInfo& info);

    /// Null unless the object is of that class of the add-on's.
    template <class T = Instance>
    static T* of(const gd::Handle& object) {
        return dynamic_cast<T*>(find(object));
    }

    template <class T = gd::Object>
    T self() const {
        return T(object_, gd::Handle::Borrowed{});
    }
    const ClassInfo& info() const { return *info_; }

    bool has(std::string_view property) const { return values_.contains(property); }
    /// Nil if the class has no such property.
    const gd::Variant& value(std::string_view property) const;
    template <class T>
    T get(std::string_view property) const {
        return value(property).as<T>();
    }
    /// Calls `changed`, and has it called again whenever a resource in the value changes.
    void set(const std::string& property, const gd::Variant& value);
    /// The same, but for a value that only records what has happened: it calls nothing now.
    void store(const std::string& property, const gd::Variant& value);

    /// A resource passes that on to whatever has it.
    virtual void changed(const std::string& property);
    virtual void notify(std::int64_t /*what*/) {}
    /// What the editor shows beside a node.
    virtual std::vector<std::string> warnings() const { return {}; }

private:
    static Instance* find(const gd::Handle& object);

    GDExtensionObjectPtr object_ = nullptr;
    const ClassInfo* info_ = nullptr;
    std::map<std::string, gd::Variant, std::less<>> values_;
    /// For each property, the resources whose signal is connected.
    std::map<std::string, std::vector<gd::Resource>> watched_;
    gd::Variant nil_;
};

/// The add-on's objects pass through Variants as pointers to their instances.
template <std::derived_from<Instance> T>
struct gd::Conversion<T*> {
    using Held = gd::Object;
    static Held to_godot(const T* instance) { return instance ? instance->self() : Held(); }
    static T* from_godot(const Held& object) { return Instance::of<T>(object); }
};

/// The instances in an array, less its empty places.
std::vector<Instance*> instances_in(const gd::Variant& array);

}  // namespace karst::godot
