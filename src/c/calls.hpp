#pragma once

#include <karst/karst.h>
#include <algorithm>
#include <array>
#include <cstring>
#include <karst/world.hpp>
#include <new>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <system_error>
#include <type_traits>
#include <utility>
#include <vector>

namespace karst::c_api {

// What all calls of the C API share. A fault travels as an exception up to `guarded`, and no
// further. The adapters' calls use this too, so it is inline: a shared Karst does not export it.

struct Refusal {
    Error error;
};

constexpr karst_status status_of(ErrorCode code) {
    return static_cast<karst_status>(static_cast<int>(code) + 1);
}

inline karst_status note_failure(const Error& error) {
    karst_set_last_error(error.message.c_str());
    return status_of(error.code);
}

template <class Call>
karst_status guarded(Call&& call) noexcept {
    try {
        call();
        return KARST_OK;
    } catch (const Refusal& refusal) {
        return note_failure(refusal.error);
    } catch (const std::bad_alloc&) {
        return note_failure({ErrorCode::too_large, "no memory"});
    } catch (const std::length_error&) {
        return note_failure({ErrorCode::too_large, "no memory"});
    } catch (const std::system_error& error) {
        return note_failure({ErrorCode::io, error.what()});
    }
}

template <class T>
T granted(Result<T> result) {
    if (!result) throw Refusal{result.error()};
    return *std::move(result);
}

[[noreturn]] inline void refuse(std::string message, ErrorCode code = ErrorCode::invalid_argument) {
    throw Refusal{{code, std::move(message)}};
}

template <class T>
T& need(T* pointer, const char* what) {
    if (pointer == nullptr) refuse(std::string(what) + " is null");
    return *pointer;
}

template <class T>
std::span<const T> array_of(const T* items, std::size_t count, const char* what) {
    return count == 0 ? std::span<const T>() : std::span(&need(items, what), count);
}

/// The size at the start of a struct of the caller's.
inline std::size_t size_of(const void* sized, const char* what) {
    constexpr std::uint32_t largest = 4096;
    const std::uint32_t size = need(static_cast<const std::uint32_t*>(sized), what);
    if (size < sizeof size || size > largest)
        refuse("the size of " + std::string(what) + " is " + std::to_string(size) +
               "; it must be its sizeof");
    return size;
}

/// The caller's struct as this version has it. Fields that it lacks are zero.
template <class T>
T read(const T* given, const char* what) {
    const std::size_t size = size_of(given, what);
    const std::span bytes(reinterpret_cast<const unsigned char*>(given), size);
    if (std::ranges::any_of(bytes.subspan(std::min(size, sizeof(T))),
                            [](unsigned char byte) { return byte != 0; }))
        refuse(std::string(what) + " sets a field that this version of Karst lacks");
    T own{};
    std::memcpy(&own, given, std::min(size, sizeof own));
    return own;
}

template <class T>
T read_or_default(const T* given, const char* what) {
    return given != nullptr ? read(given, what) : T{};
}

template <class T>
std::vector<T> read_all(const T* first, std::size_t count, const char* what) {
    std::vector<T> all(count);
    for (std::size_t i = 0; i < count; ++i)
        all[i] = read(reinterpret_cast<const T*>(reinterpret_cast<const char*>(first) +
                                                 i * size_of(first, what)),
                      what);
    return all;
}

/// As much of it as the caller's struct has room for.
template <class T>
void write(T* out, T value, const char* what) {
    value.size = static_cast<std::uint32_t>(size_of(out, what));
    std::memcpy(out, &value, std::min<std::size_t>(value.size, sizeof value));
}

/// For an output that the caller must take. It is checked before anything is computed or changed.
template <class T, class Compute>
karst_status answer(T* out, Compute&& compute) noexcept {
    return guarded([&] {
        T& place = need(out, "the place for the answer");
        if constexpr (requires { T{}.size; }) {
            size_of(out, "the answer");
            write(out, T(compute()), "the answer");
        } else {
            place = compute();
        }
    });
}

/// For an output that may be null.
template <class T>
void put(T* out, std::type_identity_t<T> value) {
    if (out != nullptr) *out = value;
}

/// Gives the caller's function what `convert` makes of each item: a struct by its address, unless
/// the function takes it by value.
template <class Argument, class Items, class Convert>
void visit_all(void (*visit)(void*, Argument), void* user, const Items& items, Convert&& convert) {
    need(visit, "the visitor");
    for (const auto& item : items) {
        const auto given = convert(item);
        if constexpr (std::is_convertible_v<decltype(given), Argument>) {
            visit(user, given);
        } else {
            visit(user, &given);
        }
    }
}

inline void visit_texts(karst_text_fn visit, void* user, const std::vector<std::string>& texts) {
    visit_all(visit, user, texts, [](const std::string& text) { return text.c_str(); });
}

inline void give_text(karst_text_fn take, void* user, const std::string& text) {
    need(take, "the function")(user, text.c_str());
}

inline void give_bytes(karst_bytes_fn take, void* user, ByteView bytes) {
    need(take, "the function")(user, {bytes.data(), bytes.size()});
}

template <class Items, class Convert>
auto converted(const Items& items, Convert&& convert) {
    std::vector<std::remove_cvref_t<decltype(convert(*std::begin(items)))>> all;
    all.reserve(std::size(items));
    for (const auto& item : items) all.push_back(convert(item));
    return all;
}

// Zero stands for the default, and KARST_ZERO and KARST_ZERO_INT for zero.

template <class T>
T literal(T given) {
    return given;
}
inline double literal(double given) { return given == KARST_ZERO ? 0 : given; }
inline std::int64_t literal(std::int64_t given) { return given == KARST_ZERO_INT ? 0 : given; }
inline Vec3 literal(Vec3 v) { return {literal(v.x), literal(v.y), literal(v.z)}; }
inline std::array<double, 3> literal(std::array<double, 3> c) {
    return {literal(c[0]), literal(c[1]), literal(c[2])};
}

inline karst_optional_double marked(double number) { return number == 0 ? KARST_ZERO : number; }
inline karst_optional_int marked(std::int64_t number) {
    return number == 0 ? KARST_ZERO_INT : number;
}

/// The target has the default.
template <class Target, class Given>
void set_if_given(Target& target, Given given) {
    if (given != Given{}) target = literal(given);
}

/// The same for a whole number that is narrower in C++.
template <class Number>
void set_if_given(Number& target, karst_optional_int given, const char* name) {
    if (given == 0) return;
    if (!std::in_range<Number>(literal(given)))
        refuse(std::string(name) + " is " + std::to_string(given) + ", which is out of range");
    target = static_cast<Number>(literal(given));
}

inline std::array<double, 3> colour_of(karst_vec3 v) { return {v.x, v.y, v.z}; }
inline std::string text_of(const char* text) { return text != nullptr ? text : ""; }
inline Vec3 vector_of(karst_vec3 v) { return {v.x, v.y, v.z}; }
inline WorldPos point_of(karst_vec3 v) { return {v.x, v.y, v.z}; }
inline Rotation rotation_of(karst_rotation r) {
    const Rotation given{r.x, r.y, r.z, r.w};
    return given == Rotation{0, 0, 0, 0} ? Rotation{} : given;
}
inline Transform transform_of(const karst_transform& t) {
    return {point_of(t.position), rotation_of(t.rotation)};
}
inline Capsule capsule_of(const karst_capsule& body) {
    return {point_of(body.from), point_of(body.to), body.radius};
}
inline Bounds bounds_of(const karst_bounds& box) { return {point_of(box.min), point_of(box.max)}; }
inline Sphere sphere_of(const karst_sphere& ball) { return {point_of(ball.centre), ball.radius}; }
inline Ray ray_of(const karst_ray& ray) {
    return {point_of(ray.origin), vector_of(ray.direction), ray.max_distance};
}
inline std::optional<WorldPos> optional_point(const karst_vec3* point) {
    return point != nullptr ? std::optional(point_of(*point)) : std::nullopt;
}
inline std::vector<std::string> texts_of(const char* const* texts, std::size_t count,
                                         const char* what) {
    return converted(array_of(texts, count, what), text_of);
}
inline ByteView view_of(karst_bytes bytes) {
    return array_of(static_cast<const std::byte*>(bytes.data), bytes.size, "the data");
}
inline Bytes copy_of(karst_bytes bytes) {
    const ByteView view = view_of(bytes);
    return {view.begin(), view.end()};
}
inline std::string string_of(karst_bytes bytes) {
    const std::span text = array_of(static_cast<const char*>(bytes.data), bytes.size, "the data");
    return {text.begin(), text.end()};
}

inline karst_vec3 to_c(Vec3 v) { return {v.x, v.y, v.z}; }
inline karst_vec3 to_c(WorldPos v) { return {v.x, v.y, v.z}; }
inline karst_bounds to_c(const Bounds& bounds) { return {to_c(bounds.min), to_c(bounds.max)}; }
inline karst_transform to_c(const Transform& t) {
    return {to_c(t.position), {t.rotation.x, t.rotation.y, t.rotation.z, t.rotation.w}};
}
inline karst_bytes to_c(ByteView bytes) { return {bytes.data(), bytes.size()}; }
inline karst_bytes bytes_for_c(std::string_view text) { return {text.data(), text.size()}; }
inline karst_capsule to_c(const Capsule& body) {
    return {to_c(body.from), to_c(body.to), body.radius};
}
inline karst_plant_id to_c(const PlantId& id) {
    return {id.volume.value, id.type.value, id.x, id.y, id.z, id.number};
}
inline karst_plant to_c(const Plant& plant) {
    return {to_c(plant.id), to_c(Transform{plant.position, plant.rotation}), plant.scale};
}
inline karst_section to_c(const Section& section) {
    return {section.material.value, section.finish, section.first_index, section.index_count};
}
inline karst_hit to_c(const std::optional<Hit>& found) {
    const Hit hit = found.value_or(Hit{});
    return {sizeof(karst_hit), found.has_value(),  to_c(hit.point), to_c(hit.normal), hit.distance,
            hit.volume.value,  hit.material.value, to_c(hit.plant), hit.is_water};
}

template <class Items>
auto all_to_c(const Items& items) {
    return converted(items, [](const auto& item) { return to_c(item); });
}

/// An array of small structs of numbers, as those numbers; null if it is empty.
template <class Number, class Items>
const Number* numbers_in(const Items& items) {
    return items.empty() ? nullptr : reinterpret_cast<const Number*>(items.data());
}

}  // namespace karst::c_api
