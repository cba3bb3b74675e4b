#include "ground/default_bounds.hpp"

#include <algorithm>
#include <cmath>

#include "core/checks.hpp"
#include "core/maths.hpp"
#include "ground/tiled_base.hpp"

namespace karst::detail {
namespace {

Result<> complete_tiling(Tiling& tiling, const VolumeDef& def) {
    constexpr double furthest = 1 << 21;
    const double voxel = def.voxel_size;
    Checks checks;
    checks.range("the tiles' size", tiling.size / voxel, 7.5, 2048.5, "voxels")
        .range("the tiles' bottom", tiling.bottom / voxel, -furthest, furthest, "voxels")
        .range("the tiles' height from bottom to top", (tiling.top - tiling.bottom) / voxel, 2,
               4096, "voxels")
        .that(def.streamed, "a terrain of tiles must be streamed");
    if (checks.failed()) return checks.error();
    tiling.size = 2 * std::floor(tiling.size / voxel / 2 + 0.5) * voxel;
    TileId last;
    for (const Tile& tile : tiling.tiles) last = std::max(last, tile.id);
    for (Tile& tile : tiling.tiles) {
        if (!tile.id) tile.id = {++last.value};
    }
    return arrange(tiling.tiles, reach_of(tiling, voxel));
}

Result<> complete_patch(const Patch& patch, VolumeDef& def) {
    def.levels_of_detail = false;
    return Checks()
        .range("a patch's longer side", std::max(def.size.x, def.size.z) / def.voxel_size, 0,
               8192.5, "voxels")
        .range("the margin", patch.margin, 0, std::ranges::min(parts(def.size)) / 2, "m")
        .result();
}

Result<> check(const Interior& interior, const VolumeDef& def) {
    Checks checks;
    checks.range("the wall", interior.wall, 0, std::ranges::min(parts(def.size)) / 2, "m");
    const double walls = 2 * std::max(interior.wall, band * def.voxel_size);
    for (int axis = 0; axis < 3; ++axis) {
        checks.range("an edge of the cavity", parts(interior.cavity)[axis], 0,
                     parts(def.size)[axis] - walls, "m");
    }
    if (checks.failed()) return checks.error();
    // How far out the centre is in a round shape, squared: 1 is at the wall.
    double outward = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const double room = parts(def.size)[axis] - walls;
        const double spare = (room - parts(interior.cavity)[axis]) / 2;
        const double centre = parts(interior.cavity_centre)[axis];
        checks.range(std::string("the ") + "XYZ"[axis] + " of cavity_centre", centre, 0 - spare,
                     spare, "m");
        const bool is_round = interior.shape == BlockShape::ellipsoid ||
                              (interior.shape == BlockShape::cylinder && axis != 1);
        if (is_round) outward += 4 * centre * centre / (room * room);
    }
    return checks.that(outward < 1, "cavity_centre must lie within the round wall").result();
}

}  // namespace

Result<> complete_bounds(VolumeDef& def) {
    if (const auto* interior = std::get_if<Interior>(&def.base)) return check(*interior, def);
    auto* terrain = std::get_if<Terrain>(&def.base);
    if (terrain == nullptr) return {};
    if (std::ranges::count(
            std::array{terrain->endless, terrain->tiling.has_value(), terrain->patch.has_value()},
            true) > 1) {
        return Error{.message = "a terrain is endless, of tiles or a patch, and only one of these"};
    }
    if (terrain->tiling) return complete_tiling(*terrain->tiling, def);
    return terrain->patch ? complete_patch(*terrain->patch, def) : Result<>{};
}

}  // namespace karst::detail
