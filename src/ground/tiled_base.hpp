#pragma once

#include <variant>
#include <vector>

#include <karst/ground.hpp>
#include <karst/result.hpp>

#include "field/base.hpp"

namespace karst::detail {

/// Any other base, cut down to some squares of a grid, with sheer walls around them.
class TiledBase final : public Base {
public:
    /// `side` is in voxels, and no tile lies more than `reach` tiles out. The tiles are in order.
    TiledBase(std::shared_ptr<const Base> ground, double side, std::int32_t reach,
              std::vector<Tile> tiles);

    /// The same ground with other tiles, in any order.
    Result<std::shared_ptr<const TiledBase>> with(std::vector<Tile> tiles) const;
    /// The same with one tile less or more, or both. The new one's id is no other's.
    Result<std::shared_ptr<const TiledBase>> with(TileId gone,
                                                  const std::optional<Tile>& come) const;
    /// The same tiles of other ground.
    std::shared_ptr<const TiledBase> over(std::shared_ptr<const Base> ground) const {
        return std::make_shared<const TiledBase>(std::move(ground), side_, reach_, tiles_);
    }

    /// What it is cut from.
    const Base& ground() const { return *ground_; }
    /// In order of X, then Z.
    const std::vector<Tile>& tiles() const { return tiles_; }
    /// It has no id if there is no tile. The point is in voxels.
    Tile tile_at(Vec3 point) const { return square(square_of(point.x), square_of(point.z)); }
    /// Within the bounds, which cut it short if the terrain is trimmed.
    VoxelBox box_of(const Tile& tile) const { return whole_box_of(tile) & bounds(); }
    VoxelBox whole_box_of(const Tile& tile) const;
    /// They hold every voxel in which the two differ.
    std::vector<VoxelBox> differences(const TiledBase& other) const;

    std::shared_ptr<const Base> coarser(int level) const override;
    VoxelBox room() const override { return room_; }
    VoxelBox room_at(VoxelPos voxel) const override;
    void clip(const VoxelBox& box, Steps* distance) const override;
    MaterialId surface_material(VoxelPos voxel, float rise) const override {
        return ground_->surface_material(voxel, rise);
    }
    bool is_bare(Vec3 point) const override { return ground_->is_bare(point); }
    float plant_share(FoliageId type, Vec3 point) const override {
        return ground_->plant_share(type, point);
    }

private:
    Side unbounded_side(const VoxelBox& box) const override;
    void sample_unbounded(const GridView& out) const override;

    std::int32_t square_of(double at) const;
    Tile square(std::int32_t x, std::int32_t z) const;
    /// `rock` if the box is all over tiles, and `air` if none of it is.
    Side cover(const VoxelBox& box) const;
    Steps steps_to_wall(double x, double z) const;

    std::shared_ptr<const Base> ground_;
    double side_;
    std::int32_t reach_;
    std::vector<Tile> tiles_;
    VoxelBox room_;
};

using SharedTiles = std::shared_ptr<const TiledBase>;

/// How many tiles of a complete tiling fit between its centre and its limit.
std::int32_t reach_of(const Tiling& tiling, double voxel_size);
/// Checks the tiles, and puts them in order.
Result<> arrange(std::vector<Tile>& tiles, std::int32_t reach);
/// Null unless the definition is of a terrain of tiles.
template <class Def>
auto* tiling_of(Def& def) {
    auto* terrain = std::get_if<Terrain>(&def.base);
    return terrain != nullptr && terrain->tiling ? &*terrain->tiling : nullptr;
}

}  // namespace karst::detail
