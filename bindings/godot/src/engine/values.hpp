#pragma once

#include <algorithm>
#include <cstring>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include <karst/geometry.hpp>
#include <karst/ids.hpp>
#include <karst/storage.hpp>

#include "godot_classes.hpp"

// Godot's values and objects, to and from those of C++ and of Karst.
namespace karst::godot::gd {

std::string to_string(const String& text);

inline void* data_of(const PackedByteArray& array) {
    return api.packed_byte_array_operator_index(array.pointer(), 0);
}
inline void* data_of(const PackedInt32Array& array) {
    return api.packed_int32_array_operator_index(array.pointer(), 0);
}
inline void* data_of(const PackedFloat32Array& array) {
    return api.packed_float32_array_operator_index(array.pointer(), 0);
}
inline void* data_of(const PackedVector2Array& array) {
    return api.packed_vector2_array_operator_index(array.pointer(), 0);
}
inline void* data_of(const PackedVector3Array& array) {
    return api.packed_vector3_array_operator_index(array.pointer(), 0);
}
inline void* data_of(const PackedVector4Array& array) {
    return api.packed_vector4_array_operator_index(array.pointer(), 0);
}
inline void* data_of(const PackedColorArray& array) {
    return api.packed_color_array_operator_index(array.pointer(), 0);
}

/// Copies the bytes of `items`, which are laid out as the array's own.
template <class Packed, class Items>
Packed packed(const Items& items) {
    const std::span view(items);
    Packed array;
    constexpr bool is_bytes = std::same_as<Packed, PackedByteArray>;
    array.resize(static_cast<std::int64_t>(is_bytes ? view.size_bytes() : view.size()));
    if (!view.empty()) std::memcpy(data_of(array), view.data(), view.size_bytes());
    return array;
}

/// `Item` is laid out as the array's own items are.
template <class Item, class Packed>
std::vector<Item> unpacked(const Packed& array) {
    std::vector<Item> items(static_cast<std::size_t>(array.size()));
    if (!items.empty())
        std::memcpy(static_cast<void*>(items.data()), data_of(array), items.size() * sizeof(Item));
    return items;
}

template <class T>
std::vector<T> items_of(const Array& array) {
    std::vector<T> items;
    for (std::int64_t i = 0, size = array.size(); i < size; ++i)
        items.push_back(array.get(i).as<T>());
    return items;
}

Array array_of(std::initializer_list<Variant> items);
template <class Items, class Describe>
Array array_of(const Items& items, const Describe& describe) {
    Array array;
    for (const auto& item : items) array.append(describe(item));
    return array;
}
Dictionary dictionary_of(std::initializer_list<std::pair<const char*, Variant>> entries);
Callable callable_of(const Handle& object, const char* method);

template <class Triple>
Vector3 narrowed(const Triple& value) {
    const auto& [x, y, z] = value;
    return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}
inline Color colour_of(const std::array<double, 3>& colour) {
    const Vector3 parts = narrowed(colour);
    return {parts.x, parts.y, parts.z};
}
inline Vec3 vector_of(Vector3 value) { return {value.x, value.y, value.z}; }
inline WorldPos point_of(Vector3 value) { return {value.x, value.y, value.z}; }

/// Where it puts one of its own axes, scale included.
Vec3 axis_of(const Transform3D& transform, int axis);
/// The length of each axis; all are negative if it mirrors.
Vec3 scale_of(const Transform3D& transform);
WorldPos operator*(const Transform3D& transform, Vec3 local);
/// Leaves out the scale.
Transform rigid_part(const Transform3D& transform);
Transform3D transform_of(const Transform& transform, Vec3 scale = {1, 1, 1});

template <std::integral T>
    requires(!std::same_as<T, bool> && !std::same_as<T, std::int64_t>)
struct Conversion<T> {
    using Held = std::int64_t;
    static Held to_godot(T value) { return static_cast<Held>(value); }
    /// A number that does not fit stays outside every range that Karst checks.
    static T from_godot(Held value) {
        return sizeof(T) == sizeof(Held) || std::in_range<T>(value) ? static_cast<T>(value)
                                                                    : std::numeric_limits<T>::max();
    }
};
template <class Tag, class Number>
struct Conversion<Id<Tag, Number>> {
    using Held = std::int64_t;
    static Held to_godot(Id<Tag, Number> id) { return static_cast<Held>(id.value); }
    static Id<Tag, Number> from_godot(Held value) {
        return {std::in_range<Number>(value) ? static_cast<Number>(value) : Number{0}};
    }
};
template <>
struct Conversion<std::string> {
    using Held = String;
    static Held to_godot(const std::string& text) { return text; }
    static std::string from_godot(const Held& text) { return to_string(text); }
};
template <class T>
    requires std::same_as<T, Vec3> || std::same_as<T, WorldPos>
struct Conversion<T> {
    using Held = Vector3;
    static Held to_godot(T value) { return narrowed(value); }
    static T from_godot(Held value) { return {value.x, value.y, value.z}; }
};
template <>
struct Conversion<Bounds> {
    using Held = AABB;
    static Held to_godot(const Bounds& box) {
        return {narrowed(box.min), narrowed(box.max - box.min)};
    }
    static Bounds from_godot(const Held& box) {
        return {point_of(box.position), point_of(box.position) + vector_of(box.size)};
    }
};
template <>
struct Conversion<Bytes> {
    using Held = PackedByteArray;
    static Held to_godot(const Bytes& bytes) { return packed<Held>(bytes); }
    static Bytes from_godot(const Held& bytes) { return unpacked<std::byte>(bytes); }
};
template <>
struct Conversion<std::vector<std::string>> {
    using Held = PackedStringArray;
    static Held to_godot(const std::vector<std::string>& texts);
    static std::vector<std::string> from_godot(const Held& texts);
};

/// A new object. A node must then be given a parent, or be freed.
Handle make(const char* class_name);
template <class T>
T make() {
    const Handle object = make(T::class_name);
    return T(object.pointer());
}

template <class T>
T singleton() {
    static void* const object = api.global_get_singleton(StringName(T::class_name).pointer());
    return T(object, Handle::Borrowed{});
}
inline gd::RenderingServer rendering() { return singleton<RenderingServer>(); }
inline gd::PhysicsServer3D physics() { return singleton<PhysicsServer3D>(); }
inline bool is_editor() { return singleton<gd::Engine>().is_editor_hint(); }

/// Whether `queue_free` has been called on it, or on a node above it.
bool is_being_freed(gd::Node node);

/// To Godot's output, and to the editor's debugger.
void print_error(const std::string& message);
void print_warning(const std::string& message);

/// Something that one of Godot's servers made, and frees when this goes.
template <class Server>
class Owned {
public:
    Owned() = default;
    explicit Owned(RID rid) : rid_(rid) {}
    Owned(Owned&& other) noexcept : rid_(std::exchange(other.rid_, {})) {}
    Owned& operator=(Owned&& other) noexcept {
        std::swap(rid_, other.rid_);
        return *this;
    }
    ~Owned() {
        if (rid_.id != 0) singleton<Server>().free_rid(rid_);
    }

    operator RID() const { return rid_; }

private:
    RID rid_;
};

/// A node that the add-on made, which the scene neither shows nor saves. It goes when this does.
template <class T>
class OwnedNode {
public:
    /// `prepare` gets it before it enters the tree.
    OwnedNode(const gd::Node& parent, const std::function<void(const T&)>& prepare) {
        const T node = make<T>();
        id_ = node.id();
        node.set_as_top_level(true);
        prepare(node);
        parent.add_child(node, false, Node::INTERNAL_MODE_BACK);
    }
    OwnedNode(OwnedNode&& other) noexcept : id_(std::exchange(other.id_, 0)) {}
    OwnedNode& operator=(OwnedNode&& other) = delete;
    ~OwnedNode() {
        if (const T node = get()) node.queue_free();
    }

    /// Null if the game has freed it.
    T get() const { return object_of<T>(id_); }

private:
    std::uint64_t id_ = 0;
};

}  // namespace karst::godot::gd
