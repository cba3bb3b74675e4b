#pragma once

#include <karst/karst.h>
#include <algorithm>
#include <cstring>
#include <karst/world.hpp>
#include <new>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace karst::c_api {

// What all calls of the C API share. A fault travels as an exception up to `guarded`, and no
// further.

struct Refusal {
    Error error;
};

karst_status note_failure(const Error& error);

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
    }
}

constexpr karst_status status_of(ErrorCode code) {
    return static_cast<karst_status>(static_cast<int>(code) + 1);
}

template <class T>
T granted(Result<T> result) {
    if (!result) throw Refusal{result.error()};
    return *std::move(result);
}

[[noreturn]] void refuse(std::string message);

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
std::size_t size_of(const void* sized, const char* what);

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

/// Zero stands for the default, which the target has.
template <class Target, class Given>
void set_if_given(Target& target, Given given) {
    if (given != Given{}) target = given;
}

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
inline ByteView view_of(karst_bytes bytes) {
    return array_of(static_cast<const std::byte*>(bytes.data), bytes.size, "the data");
}

inline karst_vec3 to_c(Vec3 v) { return {v.x, v.y, v.z}; }
inline karst_vec3 to_c(WorldPos v) { return {v.x, v.y, v.z}; }
inline karst_bounds to_c(const Bounds& bounds) { return {to_c(bounds.min), to_c(bounds.max)}; }
inline karst_transform to_c(const Transform& t) {
    return {to_c(t.position), {t.rotation.x, t.rotation.y, t.rotation.z, t.rotation.w}};
}
inline karst_bytes to_c(ByteView bytes) { return {bytes.data(), bytes.size()}; }
inline karst_edit_result to_c(const EditResult& result) {
    return {sizeof(karst_edit_result), result.changed,
            total_voxels(result.dug),  total_voxels(result.built),
            total_voxels(result.fell), total_voxels(result.carved)};
}

}  // namespace karst::c_api
