#pragma once

#include <cmath>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <emscripten/val.h>

#include <karst/shapes.hpp>
#include <karst/storage.hpp>

namespace karst::web {

using emscripten::val;

/// Thrown within the binding, and returned to JavaScript by `call`.
struct Refusal {
    Error error;
};

template <class T>
T granted(Result<T> result) {
    if (!result) throw Refusal{result.error()};
    return *std::move(result);
}

/// A value from JavaScript, with its name. Reading it as another type throws a Refusal.
class Input {
public:
    Input(val value, std::string name) : value_(std::move(value)), name_(std::move(name)) {}

    const val& value() const { return value_; }
    const std::string& name() const { return name_; }
    /// False for undefined and null.
    explicit operator bool() const { return !value_.isUndefined() && !value_.isNull(); }
    [[noreturn]] void refuse(std::string_view wanted) const;

    /// A property of an object. One that is absent has only absent properties.
    Input operator[](const char* key) const;
    /// Of an object.
    std::vector<std::string> keys() const;
    /// Of an array. One that is absent has none.
    std::vector<Input> items() const;

    bool flag() const;
    double number() const;
    std::string text() const;
    /// A number or a BigInt.
    std::uint64_t seed() const;
    Vec3 vector() const;
    WorldPos point() const { return WorldPos{} + vector(); }
    Rotation rotation() const;
    Bounds bounds() const { return {(*this)["min"].point(), (*this)["max"].point()}; }
    Sphere sphere() const { return {(*this)["centre"].point(), (*this)["radius"].number()}; }
    Capsule capsule() const;
    Bytes bytes() const;

    template <class Whole>
    Whole whole() const {
        using Limits = std::numeric_limits<Whole>;
        return static_cast<Whole>(
            whole_within(static_cast<double>(Limits::min()), static_cast<double>(Limits::max())));
    }
    template <class Id>
    Id id() const {
        return {whole<decltype(Id::value)>()};
    }
    /// The enumerator at the place of its word.
    template <class Enum>
    Enum choice(std::span<const std::string_view> words) const {
        return static_cast<Enum>(index_in(words));
    }
    /// An array or a typed array.
    template <class Number>
    std::vector<Number> numbers() const {
        std::vector<Number> all(length());
        val(emscripten::typed_memory_view(all.size(), all.data())).call<void>("set", value_);
        return all;
    }

    /// Leaves `target` as it is if this is absent.
    template <class T>
    void read(T& target) const {
        if (!*this) return;
        if constexpr (std::is_same_v<T, bool>) {
            target = flag();
        } else if constexpr (std::is_same_v<T, double>) {
            target = number();
        } else if constexpr (std::is_integral_v<T>) {
            target = whole<T>();
        } else if constexpr (std::is_same_v<T, std::string>) {
            target = text();
        } else if constexpr (std::is_same_v<T, Vec3>) {
            target = vector();
        } else if constexpr (std::is_same_v<T, WorldPos>) {
            target = point();
        } else if constexpr (std::is_same_v<T, Rotation>) {
            target = rotation();
        } else {
            target = id<T>();
        }
    }
    template <class T>
    void read(std::optional<T>& target) const {
        if (*this) read(target.emplace());
    }
    template <class T>
    void read(std::vector<T>& target) const {
        for (const Input& item : items()) item.read(target.emplace_back());
    }

private:
    double whole_within(double least, double most) const;
    std::size_t index_in(std::span<const std::string_view> words) const;
    std::size_t length() const;

    val value_;
    std::string name_;
};

}  // namespace karst::web
