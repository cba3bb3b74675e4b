#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "godot_interface.hpp"

// Godot's values, in the layout of its single-precision builds.
namespace karst::godot::gd {

using VariantType = GDExtensionVariantType;

struct Vector2 {
    static constexpr VariantType type = GDEXTENSION_VARIANT_TYPE_VECTOR2;
    float x = 0, y = 0;
};
struct Vector2i {
    static constexpr VariantType type = GDEXTENSION_VARIANT_TYPE_VECTOR2I;
    std::int32_t x = 0, y = 0;
    friend auto operator<=>(const Vector2i&, const Vector2i&) = default;
};
struct Rect2i {
    Vector2i position, size;
};
struct Vector3 {
    static constexpr VariantType type = GDEXTENSION_VARIANT_TYPE_VECTOR3;
    float x = 0, y = 0, z = 0;
    friend bool operator==(const Vector3&, const Vector3&) = default;
};
struct Vector3i {
    static constexpr VariantType type = GDEXTENSION_VARIANT_TYPE_VECTOR3I;
    std::int32_t x = 0, y = 0, z = 0;
};
struct Vector4 {
    static constexpr VariantType type = GDEXTENSION_VARIANT_TYPE_VECTOR4;
    float x = 0, y = 0, z = 0, w = 0;
};
struct Color {
    static constexpr VariantType type = GDEXTENSION_VARIANT_TYPE_COLOR;
    float r = 0, g = 0, b = 0, a = 1;
};
struct Transform3D {
    static constexpr VariantType type = GDEXTENSION_VARIANT_TYPE_TRANSFORM3D;
    std::array<Vector3, 3> rows = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    Vector3 origin;
    friend bool operator==(const Transform3D&, const Transform3D&) = default;
};
struct AABB {
    static constexpr VariantType type = GDEXTENSION_VARIANT_TYPE_AABB;
    Vector3 position, size;
};
struct RID {
    static constexpr VariantType type = GDEXTENSION_VARIANT_TYPE_RID;
    std::uint64_t id = 0;
    friend auto operator<=>(const RID&, const RID&) = default;
};

/// Asks for a value of zero bytes, which Godot is about to construct in place.
struct Unset {};

/// A value that Godot alone can copy and destroy. One of zero bytes holds nothing.
template <VariantType Type, std::size_t Size>
class Builtin {
public:
    static constexpr VariantType type = Type;

    Builtin() {
        static const auto construct = api.variant_get_ptr_constructor(Type, 0);
        construct(pointer(), nullptr);
    }
    explicit Builtin(Unset /*unset*/) {}
    Builtin(const Builtin& other) {
        static const auto copy = api.variant_get_ptr_constructor(Type, 1);
        const void* const from = other.pointer();
        copy(pointer(), &from);
    }
    Builtin(Builtin&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
    Builtin& operator=(Builtin other) noexcept {
        std::swap(bytes_, other.bytes_);
        return *this;
    }
    ~Builtin() {
        static const auto destroy = api.variant_get_ptr_destructor(Type);
        if (bytes_ != decltype(bytes_){}) destroy(pointer());
    }

    void* pointer() const { return bytes_.data(); }

private:
    alignas(8) mutable std::array<std::byte, Size> bytes_{};
};

template <VariantType Type, std::size_t Size>
class Text : public Builtin<Type, Size> {
public:
    using Builtin<Type, Size>::Builtin;
    Text() = default;
    Text(std::string_view text) : Builtin<Type, Size>(Unset{}) {
        const char* const bytes = text.empty() ? "" : text.data();
        const auto size = static_cast<GDExtensionInt>(text.size());
        if constexpr (Type == GDEXTENSION_VARIANT_TYPE_STRING) {
            api.string_new_with_utf8_chars_and_len2(this->pointer(), bytes, size);
        } else {
            api.string_name_new_with_utf8_chars_and_len(this->pointer(), bytes, size);
        }
    }
    Text(const char* text) : Text(std::string_view(text)) {}
    Text(const std::string& text) : Text(std::string_view(text)) {}
};

class Handle;

template <class T>
concept Value = std::same_as<decltype(T::type), const VariantType>;

/// Specialized for each type that a Variant holds as another.
template <class T>
struct Conversion;

template <class T>
concept Converted = requires { typename Conversion<T>::Held; };

class Variant {
public:
    Variant() = default;
    Variant(const Variant& other) { api.variant_new_copy(pointer(), other.pointer()); }
    Variant(Variant&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
    Variant& operator=(Variant other) noexcept {
        std::swap(bytes_, other.bytes_);
        return *this;
    }
    ~Variant() { api.variant_destroy(pointer()); }

    /// From the bytes of a value of that type.
    Variant(VariantType type, const void* value);
    template <Value T>
    Variant(const T& value) : Variant(T::type, &value) {}
    template <std::same_as<bool> T>
    Variant(T value) : Variant(GDEXTENSION_VARIANT_TYPE_BOOL, &value) {}
    Variant(std::int64_t value) : Variant(GDEXTENSION_VARIANT_TYPE_INT, &value) {}
    Variant(double value) : Variant(GDEXTENSION_VARIANT_TYPE_FLOAT, &value) {}
    Variant(const char* text);
    Variant(const Handle& object);
    template <Converted T>
    Variant(const T& value) : Variant(Conversion<T>::to_godot(value)) {}

    VariantType type() const { return api.variant_get_type(pointer()); }
    bool is_nil() const { return type() == GDEXTENSION_VARIANT_TYPE_NIL; }
    /// Whether it points to an object, even to one that has been freed.
    bool is_object() const { return api.variant_get_object_instance_id(pointer()) != 0; }
    bool converts_to(VariantType to) const {
        return api.variant_can_convert_strict(type(), to) != 0;
    }
    /// As that type, such as 2.0 for 2. It stays as it is if it cannot become one.
    Variant converted(VariantType to) const;
    /// Overwrites a value of that type, unless this cannot become one.
    void write_to(VariantType to, void* value) const;
    /// The type's default if it cannot be converted, and a null handle for another class.
    template <class T>
    T as() const;

    void* pointer() const { return bytes_.data(); }

private:
    alignas(8) mutable std::array<std::byte, 24> bytes_{};
};

/// Points to one of Godot's objects, and keeps it alive if it counts references.
class Handle {
public:
    /// Asks for a handle that counts no reference, as an object needs of itself.
    struct Borrowed {};

    Handle() = default;
    explicit Handle(GDExtensionObjectPtr object);
    Handle(GDExtensionObjectPtr object, Borrowed /*borrowed*/) : object_(object) {}

    explicit operator bool() const { return object_ != nullptr; }
    GDExtensionObjectPtr pointer() const { return object_; }
    /// Zero for none.
    std::uint64_t id() const { return *this ? api.object_get_instance_id(object_) : 0; }
    bool is_a(const char* class_name) const;
    /// Null if it is of another class.
    template <class T>
    T as() const {
        return *this && is_a(T::class_name) ? T(object_) : T();
    }

    friend bool operator==(const Handle& a, const Handle& b) { return a.object_ == b.object_; }

private:
    GDExtensionObjectPtr object_ = nullptr;
    Variant reference_;
};

/// Null if the object has been freed.
template <class T>
T object_of(std::uint64_t id) {
    return T(id != 0 ? api.object_get_instance_from_id(id) : nullptr);
}

/// The Variant type that holds a C++ type; NIL for a Variant itself.
template <class T>
constexpr VariantType variant_type_of() {
    if constexpr (Converted<T>) {
        return variant_type_of<typename Conversion<T>::Held>();
    } else if constexpr (Value<T>) {
        return T::type;
    } else {
        return std::derived_from<T, Handle>    ? GDEXTENSION_VARIANT_TYPE_OBJECT
               : std::same_as<T, bool>         ? GDEXTENSION_VARIANT_TYPE_BOOL
               : std::same_as<T, double>       ? GDEXTENSION_VARIANT_TYPE_FLOAT
               : std::same_as<T, std::int64_t> ? GDEXTENSION_VARIANT_TYPE_INT
                                               : GDEXTENSION_VARIANT_TYPE_NIL;
    }
}

template <class T>
T Variant::as() const {
    if constexpr (std::same_as<T, Variant>) {
        return *this;
    } else if constexpr (Converted<T>) {
        return Conversion<T>::from_godot(as<typename Conversion<T>::Held>());
    } else if constexpr (std::derived_from<T, Handle>) {
        return object_of<Handle>(api.variant_get_object_instance_id(pointer())).template as<T>();
    } else {
        T value{};
        write_to(variant_type_of<T>(), &value);
        return value;
    }
}

}  // namespace karst::godot::gd
