#include "sandbox/render/gpu_mesh_ground.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace karst::sandbox {
namespace {

TriangleMesh facing_up(TriangleMesh mesh) {
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
        const auto corner = [&](std::size_t i) { return mesh.positions[mesh.indices[first + i]]; };
        if (cross(corner(1) - corner(0), corner(2) - corner(0)).y < 0)
            std::swap(mesh.indices[first], mesh.indices[first + 1]);
    }
    return mesh;
}

/// So that the bottom of a slab is not shaded before its top hides it.
TriangleMesh highest_first(TriangleMesh mesh) {
    std::vector<std::array<std::uint32_t, 3>> triangles(mesh.indices.size() / 3);
    for (std::size_t i = 0; i < mesh.indices.size(); ++i) triangles[i / 3][i % 3] = mesh.indices[i];
    std::ranges::stable_sort(triangles, {},
                             [&](const auto& corners) { return -mesh.positions[corners[0]].y; });
    for (std::size_t i = 0; i < mesh.indices.size(); ++i) mesh.indices[i] = triangles[i / 3][i % 3];
    return mesh;
}

/// For light that is worked out at vertices. Whether an edge is halved depends on that edge alone,
/// so no crack opens.
TriangleMesh subdivided(const TriangleMesh& mesh) {
    double width = 0;
    for (const Vec3& point : mesh.positions)
        width = std::max(width, length(point - mesh.positions[0]));
    const double longest = std::max(3.0, width / 32);
    TriangleMesh fine{.positions = mesh.positions};
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> middles;
    for (std::vector<std::uint32_t> left = mesh.indices; !left.empty();) {
        std::array<std::uint32_t, 3> corners = {};
        std::copy(left.end() - 3, left.end(), corners.begin());
        left.resize(left.size() - 3);
        const auto edge = [&](int i) {
            return length(fine.positions[corners[i]] - fine.positions[corners[(i + 1) % 3]]);
        };
        const int first = std::ranges::max({0, 1, 2}, {}, edge);
        if (edge(first) <= longest) {
            fine.indices.insert(fine.indices.end(), corners.begin(), corners.end());
            continue;
        }
        std::ranges::rotate(corners, corners.begin() + first);
        const auto [a, b, c] = corners;
        const auto [middle, is_new] = middles.try_emplace(
            std::minmax(a, b), static_cast<std::uint32_t>(fine.positions.size()));
        if (is_new) fine.positions.push_back((fine.positions[a] + fine.positions[b]) / 2);
        left.insert(left.end(), {a, middle->second, c, middle->second, b, c});
    }
    return fine;
}

}  // namespace

GpuMeshGround::GpuMeshGround(const TriangleMesh& mesh, const LayerLook& look,
                             const Quality& quality)
    : piece_(GpuPiece::of(facing_up(quality.is_plain ? highest_first(subdivided(mesh)) : mesh),
                          look)) {}

void GpuMeshGround::draw(const Pass& pass) const {
    const Program& program = pass.use(masks_.has_holes() ? Shader::mesh_ground : Shader::ground,
                                      piece_.has_images() ? "#define IMAGES\n" : "");
    masks_.bind(program, pass.origin);
    piece_.draw(PieceUniforms(program), pass.origin);
}

void GpuMeshGround::cast(const Pass& pass) const {
    const Program& program = pass.use(Shader::mesh_depth, "");
    masks_.bind(program, pass.origin);
    piece_.cast(PieceUniforms(program), pass.origin);
}

}  // namespace karst::sandbox
