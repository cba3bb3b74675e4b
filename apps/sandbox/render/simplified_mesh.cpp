#include "sandbox/render/simplified_mesh.hpp"

#include <meshoptimizer.h>
#include <cmath>

namespace karst::sandbox {
namespace {

/// The simplifier sees only positions. So each vertex is moved along its normal, by more or less
/// with its material: where normals or materials change there is then a step, which it keeps. Long
/// waves keep enough vertices on flat ground for the fog and the lamp.
std::vector<Float3> embossed(const Mesh& mesh, float tolerance) {
    const bool is_coloured = !mesh.colours.empty();
    std::vector<Float3> points(mesh.positions.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        const auto [a, b, c, d] = is_coloured ? mesh.colours[i] : mesh.weights[i];
        const int material = is_coloured ? a + 2 * b + c : b + 2 * c + 3 * d;
        const Float3 at = mesh.positions[i], normal = mesh.normals[i];
        const float pace = 0.03F / tolerance;
        const float waves = std::sin(at.x * pace) + std::sin(at.y * pace) + std::sin(at.z * pace);
        const float height =
            tolerance * (2 + 1.5F * waves + 3 * static_cast<float>(material) / UINT8_MAX);
        points[i] = {at.x + normal.x * height, at.y + normal.y * height, at.z + normal.z * height};
    }
    return points;
}

}  // namespace

SimplifiedMesh SimplifiedMesh::of(const Mesh& mesh, float tolerance) {
    const std::vector<Float3> points = embossed(mesh, tolerance);
    const float* const numbers = &points.front().x;
    const float error = tolerance / meshopt_simplifyScale(numbers, points.size(), sizeof(Float3));
    SimplifiedMesh simple{std::vector<std::uint32_t>(mesh.indices.size()),
                          {mesh.sections.begin(), mesh.sections.end()}};
    if (simple.sections.empty())
        simple.sections.push_back({.index_count = static_cast<std::uint32_t>(mesh.indices.size())});
    std::uint32_t count = 0;
    for (Section& section : simple.sections) {
        section.index_count = static_cast<std::uint32_t>(meshopt_simplify(
            simple.indices.data() + count, mesh.indices.data() + section.first_index,
            section.index_count, numbers, points.size(), sizeof(Float3), 0, error,
            meshopt_SimplifyLockBorder, nullptr));
        section.first_index = count;
        count += section.index_count;
    }
    simple.indices.resize(count);
    return simple;
}

}  // namespace karst::sandbox
