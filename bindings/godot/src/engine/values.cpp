#include "engine/values.hpp"

#include "engine/invoke.hpp"

namespace karst::godot::gd {
namespace {

Variant constructed(VariantType type, std::initializer_list<const void*> arguments) {
    Variant result;
    GDExtensionCallError error{};
    api.variant_construct(type, result.pointer(), arguments.begin(),
                          static_cast<std::int32_t>(arguments.size()), &error);
    return result;
}

}  // namespace

Variant::Variant(VariantType type, const void* value) {
    api.get_variant_from_type_constructor(type)(pointer(), const_cast<void*>(value));
}

Variant::Variant(const char* text) : Variant(String(text)) {}

Variant::Variant(const Handle& object) {
    GDExtensionObjectPtr held = object.pointer();
    if (held != nullptr) *this = Variant(GDEXTENSION_VARIANT_TYPE_OBJECT, &held);
}

Variant Variant::converted(VariantType to) const {
    const bool stays = to == type() || to == GDEXTENSION_VARIANT_TYPE_NIL || is_nil();
    return stays || !converts_to(to) ? *this : constructed(to, {pointer()});
}

void Variant::write_to(VariantType to, void* value) const {
    if (type() != to) {
        if (const Variant other = converted(to); other.type() == to) other.write_to(to, value);
        return;
    }
    // Godot constructs the value in place.
    if (const auto destroy = api.variant_get_ptr_destructor(to)) destroy(value);
    api.get_variant_to_type_constructor(to)(value, pointer());
}

Handle::Handle(GDExtensionObjectPtr object) : object_(object) {
    const bool counts_references = id() >> 63 != 0;
    if (counts_references) reference_ = Variant(*this);
}

bool Handle::is_a(const char* class_name) const {
    return gd::Object(object_, Borrowed{}).is_class(class_name);
}

GDExtensionMethodBindPtr find_method(const char* class_name, const char* name, std::int64_t hash) {
    return api.classdb_get_method_bind(StringName(class_name).pointer(), StringName(name).pointer(),
                                       hash);
}

GDExtensionPtrBuiltInMethod find_method(VariantType type, const char* name, std::int64_t hash) {
    return api.variant_get_ptr_builtin_method(type, StringName(name).pointer(), hash);
}

Variant invoke_variadic(GDExtensionMethodBindPtr method, void* object,
                        std::initializer_list<Variant> arguments) {
    std::vector<const void*> pointers;
    for (const Variant& argument : arguments) pointers.push_back(argument.pointer());
    Variant result;
    GDExtensionCallError error{};
    api.object_method_bind_call(method, object, pointers.data(), std::ssize(pointers),
                                result.pointer(), &error);
    return result;
}

std::string to_string(const String& text) {
    std::string bytes(api.string_to_utf8_chars(text.pointer(), nullptr, 0), '\0');
    api.string_to_utf8_chars(text.pointer(), bytes.data(), std::ssize(bytes));
    return bytes;
}

Array array_of(std::initializer_list<Variant> items) { return array_of(items, std::identity()); }

Dictionary dictionary_of(std::initializer_list<std::pair<const char*, Variant>> entries) {
    Dictionary dictionary;
    for (const auto& [key, value] : entries) dictionary.set(key, value);
    return dictionary;
}

Callable callable_of(const Handle& object, const char* method) {
    return constructed(Callable::type,
                       {Variant(object).pointer(), Variant(StringName(method)).pointer()})
        .as<Callable>();
}

Vec3 axis_of(const Transform3D& transform, int axis) {
    const auto part = [&](Vector3 row) { return axis == 0 ? row.x : axis == 1 ? row.y : row.z; };
    return {part(transform.rows[0]), part(transform.rows[1]), part(transform.rows[2])};
}

Vec3 scale_of(const Transform3D& transform) {
    const Vec3 x = axis_of(transform, 0), y = axis_of(transform, 1), z = axis_of(transform, 2);
    return Vec3{length(x), length(y), length(z)} * (dot(cross(x, y), z) < 0 ? -1 : 1);
}

WorldPos operator*(const Transform3D& transform, Vec3 local) {
    const auto& [x, y, z] = transform.rows;
    return point_of(transform.origin) +
           Vec3{dot(vector_of(x), local), dot(vector_of(y), local), dot(vector_of(z), local)};
}

Transform rigid_part(const Transform3D& transform) {
    const double sign = std::copysign(1.0, scale_of(transform).x);
    const Vec3 x = normalized(axis_of(transform, 0)) * sign;
    const Vec3 y = normalized(axis_of(transform, 1)) * sign;
    const Vec3 z = normalized(axis_of(transform, 2)) * sign;
    // Each row is the quaternion times one of its parts. The one of the largest is the most exact.
    const std::array<Rotation, 4> rows{{{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                                        {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                        {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                                        {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}}};
    const auto size_of = [](Rotation r) {
        return std::sqrt(r.x * r.x + r.y * r.y + r.z * r.z + r.w * r.w);
    };
    const Rotation best = std::ranges::max(rows, {}, size_of);
    const double size = size_of(best);
    return {point_of(transform.origin),
            {best.x / size, best.y / size, best.z / size, best.w / size}};
}

Transform3D transform_of(const Transform& transform, Vec3 scale) {
    const Vec3 x = transform.rotation * Vec3{scale.x, 0, 0};
    const Vec3 y = transform.rotation * Vec3{0, scale.y, 0};
    const Vec3 z = transform.rotation * Vec3{0, 0, scale.z};
    return {{narrowed(Vec3{x.x, y.x, z.x}), narrowed(Vec3{x.y, y.y, z.y}),
             narrowed(Vec3{x.z, y.z, z.z})},
            narrowed(transform.position)};
}

PackedStringArray Conversion<std::vector<std::string>>::to_godot(
    const std::vector<std::string>& texts) {
    PackedStringArray array;
    for (const std::string& text : texts) array.append(text);
    return array;
}

std::vector<std::string> Conversion<std::vector<std::string>>::from_godot(const Held& texts) {
    return items_of<std::string>(Variant(texts).as<Array>());
}

Handle make(const char* class_name) {
    Object object(api.classdb_construct_object2(StringName(class_name).pointer()));
    object.notification(Object::NOTIFICATION_POSTINITIALIZE);
    return object;
}

bool is_being_freed(Node node) {
    while (node && !node.is_queued_for_deletion()) node = node.get_parent();
    return static_cast<bool>(node);
}

void print_error(const std::string& message) {
    api.print_error(message.c_str(), "Karst", "addons/karst", 0, 0);
}

void print_warning(const std::string& message) {
    api.print_warning(message.c_str(), "Karst", "addons/karst", 0, 0);
}

}  // namespace karst::godot::gd
