#include "mesh/conventions.hpp"

namespace karst::detail {
namespace {

template <class Vector>
Vector in_axes(Vector v, const MeshOutput& output) {
    const bool left = output.handedness == Handedness::left;
    if (output.up == UpAxis::z) return {v.x, left ? v.z : -v.z, v.y};
    return {v.x, v.y, left ? -v.z : v.z};
}

Vec3 between(Float3 from, Float3 to) { return {to.x - from.x, to.y - from.y, to.z - from.z}; }

Float3 direction_of(Vec3 v) {
    const Vec3 unit = v * (1 / length(v));
    return {static_cast<float>(unit.x), static_cast<float>(unit.y), static_cast<float>(unit.z)};
}

}  // namespace

void shade_flat(Geometry& geometry, std::vector<Weights>& weights) {
    const Float3* const places = geometry.positions;
    Buffer<std::uint32_t> sources(3 * geometry.triangle_count);
    Buffer<Float3> normals(3 * geometry.triangle_count);
    std::uint32_t count = 0;
    const auto add = [&](std::uint32_t source, Float3 normal) {
        sources.data()[count] = source;
        normals.data()[count] = normal;
        return count++;
    };
    std::uint32_t* const end = geometry.indices + 3 * geometry.triangle_count;
    for (std::uint32_t* corner = geometry.indices; corner != end; corner += 3) {
        const Float3 first = places[corner[0]];
        const Vec3 face =
            cross(between(first, places[corner[1]]), between(first, places[corner[2]]));
        const Float3 normal = face == Vec3{} ? geometry.normals[corner[0]] : direction_of(face);
        // The second half of a flat quad shares two vertices with the first.
        const bool is_quad =
            corner + 3 != end && corner[3] == corner[0] && corner[4] == corner[2] &&
            dot(face, between(first, places[corner[5]])) == 0 &&
            dot(face, cross(between(first, places[corner[4]]), between(first, places[corner[5]]))) >
                0;
        for (int i = 0; i < 3; ++i) corner[i] = add(corner[i], normal);
        if (!is_quad) continue;
        corner[3] = corner[0];
        corner[4] = corner[2];
        corner[5] = add(corner[5], normal);
        corner += 3;
    }

    const std::span<const std::uint32_t> used(sources.data(), count);
    Geometry flat(count, geometry.triangle_count);
    std::ranges::transform(used, flat.positions, [&](std::uint32_t i) { return places[i]; });
    std::copy_n(normals.data(), count, flat.normals);
    std::copy(geometry.indices, end, flat.indices);
    geometry = std::move(flat);
    if (weights.empty()) return;
    std::vector<Weights> own(count);
    std::ranges::transform(used, own.begin(), [&](std::uint32_t i) { return weights[i]; });
    weights = std::move(own);
}

void convert_axes(std::span<Float3> vectors, const MeshOutput& output) {
    if (output.up == UpAxis::y && output.handedness == Handedness::right) return;
    for (Float3& v : vectors) v = in_axes(v, output);
}

void convert_winding(std::span<std::uint32_t> indices, const MeshOutput& output) {
    if (output.winding == Winding::counter_clockwise) return;
    for (std::size_t i = 0; i < indices.size(); i += 3) std::swap(indices[i + 1], indices[i + 2]);
}

void convert(Geometry& geometry, const MeshOutput& output) {
    for (Float3* array : {geometry.positions, geometry.normals})
        convert_axes({array, geometry.vertex_count}, output);
    convert_winding({geometry.indices, 3 * geometry.triangle_count}, output);
}

Transform converted(const Transform& transform, const MeshOutput& output) {
    const auto& [position, turn] = transform;
    // In a mirror the same turn goes the other way round its axis.
    const Vec3 axis = in_axes(Vec3{turn.x, turn.y, turn.z}, output) *
                      (output.handedness == Handedness::left ? -1 : 1);
    return {WorldPos{} + in_axes(position - WorldPos{}, output) * output.units_per_metre,
            {axis.x, axis.y, axis.z, turn.w}};
}

}  // namespace karst::detail
