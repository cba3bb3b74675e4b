#pragma once

#include <functional>
#include <initializer_list>

#include <karst/edit.hpp>
#include <karst/foliage.hpp>

#include "input.hpp"

namespace karst::web {

/// A value for JavaScript. An id or a count is a number, and an empty optional is null.
struct Output {
    Output() : value(val::undefined()) {}
    Output(val given) : value(std::move(given)) {}
    Output(std::monostate /*nothing*/) : Output() {}
    Output(bool flag) : value(flag) {}
    template <class Number>
        requires std::is_arithmetic_v<Number>
    Output(Number number) : value(static_cast<double>(number)) {}
    template <class Tag, class Number>
    Output(Id<Tag, Number> id) : Output(id.value) {}
    Output(const char* text) : value(val::u8string(text)) {}
    Output(const std::string& text) : value(text) {}
    Output(std::string_view text) : Output(std::string(text)) {}
    Output(const Bytes& bytes);
    Output(Vec3 vector);
    Output(WorldPos point) : Output(Vec3{point.x, point.y, point.z}) {}
    Output(Rotation rotation);
    Output(const Transform& transform);
    Output(const Bounds& bounds);
    Output(const Capsule& capsule);
    Output(const Amount& amount);
    Output(const EditResult& result);
    /// As text; null if it is no plant's.
    Output(const PlantId& plant);
    Output(const Plant& plant);
    template <class T>
    Output(const std::optional<T>& maybe) : value(maybe ? Output(*maybe).value : val::null()) {}
    template <class T>
    Output(const std::vector<T>& items) : value(val::array()) {
        for (const T& item : items) push(item);
    }

    /// Adds to an array.
    void push(const Output& item) const;

    val value;
};

struct Property {
    const char* key;
    Output value;
};

Output object_of(std::initializer_list<Property> properties);

template <class Range, class Convert>
Output array_of(const Range& items, Convert convert) {
    const Output array(val::array());
    for (const auto& item : items) array.push(std::invoke(convert, item));
    return array;
}

template <class T, class Convert>
Output nullable(const std::optional<T>& maybe, Convert convert) {
    return maybe ? convert(*maybe) : Output(val::null());
}

/// A copy, of items that each are one or more `Number`s.
template <class Number, class Range>
Output typed_array(const Range& items) {
    const std::size_t count = std::span(items).size_bytes() / sizeof(Number);
    const auto* const first = reinterpret_cast<const Number*>(items.data());
    return val(emscripten::typed_memory_view(count, first)).template call<val>("slice");
}

template <class Enum>
Output word_for(Enum value, std::span<const std::string_view> words) {
    const auto index = static_cast<std::size_t>(value);
    return index < words.size() ? words[index] : "unknown";
}

/// Numbers with slashes between, as the key of a Map.
Output key_of(std::initializer_list<std::int64_t> parts);
Output hash_text(std::uint64_t hash);
Output error_code(ErrorCode code);

/// The object with `ok: true`, or the error as `{ok: false, code, message}`.
Output success(const Output& object);
Output failure(const Error& error);
Output outcome_of(const Result<EditResult>& result);

}  // namespace karst::web
