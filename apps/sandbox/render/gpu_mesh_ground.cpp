#include "sandbox/render/gpu_mesh_ground.hpp"

#include <utility>

#include "sandbox/embedded.hpp"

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

}  // namespace

Result<GpuMeshGround> GpuMeshGround::create(const TriangleMesh& mesh, const LayerLook& look) {
    auto lit = Program::compile("mesh ground", embedded::ground_glsl,
                                {look.image >= 0 ? "#define IMAGES\n" : "", embedded::holes_glsl,
                                 embedded::air_glsl, embedded::daylight_glsl});
    if (!lit) return lit.error();
    auto depth_only = Program::compile("mesh depth", embedded::depth_glsl, {embedded::holes_glsl});
    if (!depth_only) return depth_only.error();
    return GpuMeshGround(*std::move(lit), *std::move(depth_only),
                         GpuPiece::of(facing_up(mesh), look));
}

void GpuMeshGround::draw(WorldPos origin) const {
    masks_.bind(lit_, origin);
    piece_.draw(PieceUniforms(lit_), origin);
}

void GpuMeshGround::cast(const glm::mat4& to_map, WorldPos origin) const {
    depth_only_.use();
    depth_only_.set("to_clip", to_map);
    masks_.bind(depth_only_, origin);
    piece_.cast(PieceUniforms(depth_only_), origin);
}

}  // namespace karst::sandbox
