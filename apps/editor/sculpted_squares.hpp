#pragma once

#include <array>
#include <karst/world.hpp>
#include <map>
#include <vector>

// Where a terrain is sculpted, and how far a change of its keys moves the ground there.
namespace karst::editor {

/// In voxels: of the cubes in which sculpting is looked for, and of the squares that it is moved
/// in.
inline constexpr int cube_side = 16, square_side = 3 * cube_side;

/// A terrain in a world of its own, at the origin, so that its columns run along Y.
struct LoneTerrain {
    World world;
    VolumeId id;
    VoxelGrid grid;

    static Result<LoneTerrain> of(VolumeDef def, const Generators& generators, int undo_steps = 0);
    Volume volume() const { return *world.volume(id); }
};

/// Of one column of the unsculpted ground.
struct ColumnChange {
    float rise = 0;               ///< In voxels.
    MaterialId old_top, new_top;  ///< Both in the new palette.
    bool has_turf = false;        ///< Whether it is reshaped, and still topped as its ground is.
};

struct SculptedSquare {
    VoxelRange range;                   ///< Holds all of its sculpting, before that moves.
    std::vector<ColumnChange> columns;  ///< Along X, then Z.

    std::size_t column_at(int x, int z) const {
        return VoxelRange{range.first, {range.size.x, 1, range.size.z}}.offset_of(
            {x, range.first.y, z});
    }
};
using SculptedSquares = std::map<std::pair<int, int>, SculptedSquare>;

/// A terrain as it was, without and with its sculpting.
struct OldGround {
    WorldView bare, sculpted;
    VolumeId id;
    VoxelGrid grid;
};

/// For each id of the old palette, that of the same name in the new one, or none.
using MaterialMap = std::array<MaterialId, 256>;

MaterialMap map_materials(const Volume& from, const Volume& to);
/// Their columns are not filled in yet. Those beside the sculpting may be among them.
SculptedSquares find_sculpted_squares(const OldGround& old);
/// Fills in the columns of all squares, on the workers of `world`.
Result<> measure_rises(const World& world, const LoneTerrain& before, const LoneTerrain& after,
                       SculptedSquares& squares);

}  // namespace karst::editor
