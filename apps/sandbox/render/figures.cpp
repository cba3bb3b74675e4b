#include "sandbox/render/figures.hpp"

#include "game/footing.hpp"

#include <algorithm>
#include <iterator>

namespace karst::sandbox {
namespace {

void add_blob(TriangleMesh& mesh, Vec3 centre, Vec3 size) {
    const auto ball = TriangleMesh::ellipsoid();
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    std::ranges::transform(ball->positions, std::back_inserter(mesh.positions), [&](Vec3 at) {
        return centre + Vec3{at.x * size.x, at.y * size.y, at.z * size.z};
    });
    std::ranges::transform(ball->indices, std::back_inserter(mesh.indices),
                           [&](std::uint32_t index) { return first + index; });
}

}  // namespace

GpuPiece make_player_figure() {
    TriangleMesh mesh = *TriangleMesh::ellipsoid();
    for (Vec3& at : mesh.positions)
        at = at * (2 * game::body_radius) +
             Vec3{.y = at.y > 0 ? game::body_height - game::body_radius : game::body_radius};
    return GpuPiece::of(mesh, {});
}

GpuPiece make_creature_figure() {
    TriangleMesh mesh;
    add_blob(mesh, {0, 0.25, 0}, {0.6, 0.5, 0.6});
    add_blob(mesh, {0, 0.58, 0}, {0.38, 0.34, 0.38});
    for (const double side : {-0.1, 0.1}) add_blob(mesh, {side, 0.82, 0}, {0.1, 0.3, 0.1});
    return GpuPiece::of(mesh, {});
}

GpuPiece make_grenade() {
    TriangleMesh mesh;
    add_blob(mesh, {}, {0.18, 0.24, 0.18});
    add_blob(mesh, {0, 0.12, 0}, {0.08, 0.1, 0.08});
    return GpuPiece::of(mesh, {});
}

}  // namespace karst::sandbox
