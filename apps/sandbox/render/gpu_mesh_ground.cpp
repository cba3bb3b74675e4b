#include "sandbox/render/gpu_mesh_ground.hpp"

#include <algorithm>

#include "sandbox/embedded.hpp"

namespace karst::sandbox {
namespace {

Float3 narrowed(Vec3 v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

GpuPiece as_piece(const TriangleMesh& mesh, const glm::vec4& look) {
    const Vec3 origin = mesh.positions.front();
    std::vector<Vec3> sums(mesh.positions.size());
    std::vector<std::uint32_t> indices = mesh.indices;
    for (std::size_t first = 0; first < indices.size(); first += 3) {
        const auto corner = [&](std::size_t i) { return mesh.positions[indices[first + i]]; };
        Vec3 normal = cross(corner(1) - corner(0), corner(2) - corner(0));
        if (normal.y < 0) {
            normal = -normal;
            std::swap(indices[first], indices[first + 1]);
        }
        for (const std::uint32_t index : std::span(indices).subspan(first, 3))
            sums[index] = sums[index] + normal;
    }
    std::vector<Float3> positions(sums.size());
    std::vector<Float3> normals(sums.size());
    std::ranges::transform(mesh.positions, positions.begin(),
                           [&](Vec3 at) { return narrowed(at - origin); });
    std::ranges::transform(sums, normals.begin(),
                           [](Vec3 sum) { return narrowed(normalized(sum)); });
    const std::vector<std::array<std::uint8_t, 4>> weights(sums.size(), {UINT8_MAX});
    return {{.transform = {WorldPos{} + origin},
             .mesh = {.positions = positions,
                      .normals = normals,
                      .indices = indices,
                      .weights = weights}},
            {look}};
}

}  // namespace

Result<GpuMeshGround> GpuMeshGround::create(const TriangleMesh& mesh, const glm::vec4& look) {
    auto lit =
        Program::compile("mesh ground", embedded::ground_glsl,
                         {embedded::holes_glsl, embedded::air_glsl, embedded::daylight_glsl});
    if (!lit) return lit.error();
    auto depth_only = Program::compile("mesh depth", embedded::depth_glsl, {embedded::holes_glsl});
    if (!depth_only) return depth_only.error();
    return GpuMeshGround(*std::move(lit), *std::move(depth_only), as_piece(mesh, look));
}

void GpuMeshGround::draw(WorldPos origin) const {
    masks_.bind(lit_, origin);
    glUniform4fv(lit_.location("looks"), 4, &piece_.looks().front().x);
    piece_.draw(lit_.location("offset"), origin);
}

void GpuMeshGround::cast(const glm::mat4& to_map, WorldPos origin) const {
    depth_only_.use();
    depth_only_.set("to_clip", to_map);
    masks_.bind(depth_only_, origin);
    piece_.draw(depth_only_.location("offset"), origin);
}

}  // namespace karst::sandbox
