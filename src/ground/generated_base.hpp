#pragma once

#include <karst/generator.hpp>

#include "field/base.hpp"
#include "ground/level_scale.hpp"
#include "ground/terrain_materials.hpp"

namespace karst::detail {

/// With a whole voxel under the bottom, or ground that is thinner than one would have holes.
Sides coarser_with_floor(const Sides& sides, int level);

/// The ground of a game's generator.
class GeneratedBase final : public Base {
public:
    struct Source {
        std::shared_ptr<const Generator> generator;
        double level = 0;           ///< Metres that its ground is raised by.
        std::size_t materials = 0;  ///< An id past these counts as none.
    };

    GeneratedBase(const Sides& sides, const LevelScale& gauge, Source source,
                  TerrainMaterials dressing)
        : Base(sides), gauge_(gauge), source_(std::move(source)), dressing_(std::move(dressing)) {}

    std::shared_ptr<const Base> coarser(int level) const override;
    MaterialId surface_material(VoxelPos voxel, float rise) const override {
        return dressing_.on_surface(gauge_.metres_at(voxel), rise);
    }

private:
    Side unbounded_side(const VoxelBox& box) const override;
    void sample_unbounded(const GridView& out) const override;
    /// `depth` is in voxels from the surface.
    SurfaceLayer dress(const Shares* mapped, std::int32_t y, float depth, float rise) const;

    LevelScale gauge_;
    Source source_;
    TerrainMaterials dressing_;
};

}  // namespace karst::detail
