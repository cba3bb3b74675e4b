#pragma once

#include <optional>

#include "ground/tunnels.hpp"
#include "ground/veins.hpp"

namespace karst::detail {

/// Any other base, with veins, caves and a bottom in its rock.
class UndergroundBase final : public Base {
public:
    struct Features {
        std::vector<Ore> ores;
        std::optional<Tunnels> tunnels;
        MaterialId bottom;
    };

    UndergroundBase(std::shared_ptr<const Base> ground, const LevelScale& gauge, Features features)
        : Base(ground->sides()),
          ground_(std::move(ground)),
          gauge_(gauge),
          features_(std::move(features)) {}

    /// It leaves out what is smaller than its voxels.
    std::shared_ptr<const Base> coarser(int level) const override;
    VoxelBox rock_bounds() const override { return ground_->rock_bounds(); }
    MaterialId surface_material(VoxelPos voxel, float rise) const override {
        return ground_->surface_material(voxel, rise);
    }
    float plant_share(FoliageId type, Vec3 point) const override {
        return ground_->plant_share(type, point);
    }

private:
    Side unbounded_side(const VoxelBox& box) const override;
    void sample_unbounded(const GridView& out) const override;
    void add_features(const GridView& out) const;

    std::shared_ptr<const Base> ground_;
    LevelScale gauge_;
    Features features_;
};

}  // namespace karst::detail
