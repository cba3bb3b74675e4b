#pragma once

#include <functional>

#include <karst/layout.hpp>

#include "field/palette.hpp"
#include "ground/spline_carver.hpp"

namespace karst::detail {

/// Any other base of a terrain, with roads, rivers and tunnels.
class SplineBase final : public Base {
public:
    /// `def` is a complete terrain. `survey` is that of its splines; see survey_splines.
    SplineBase(std::shared_ptr<const Base> ground, const LevelScale& gauge, const VolumeDef& def,
               const Palette& palette, std::vector<double> survey);

    /// What the splines lie on.
    const Base& ground() const { return *ground_; }
    const std::vector<PavedSpline>& splines() const { return splines_; }
    const std::vector<double>& survey() const { return survey_; }
    const LevelScale& gauge() const { return carver_.gauge; }
    /// The same ground with only some of the splines.
    std::shared_ptr<const SplineBase> with(std::vector<PavedSpline> splines) const;

    /// Lays the splines over other voxels than the ground's. `out` has them, and `read` gives the
    /// distances of any box.
    void lay(const std::function<void(const GridView&)>& read, const GridView& out) const;
    /// The columns of a box, as far as they can have a say in its voxels.
    SplineShape::Columns columns_of(const SplineShape& shape, const VoxelBox& box) const;

    /// It leaves out the bores that are too narrow for its voxels.
    std::shared_ptr<const Base> coarser(int level) const override;
    VoxelBox rock_bounds() const override { return ground_->rock_bounds(); }
    MaterialId surface_material(VoxelPos voxel, float rise) const override;
    float plant_share(FoliageId type, Vec3 point) const override {
        return ground_->plant_share(type, point);
    }
    bool is_bare(Vec3 point) const override;
    std::optional<std::uint8_t> uniform_material(const VoxelBox& box) const override;

private:
    /// What splines may do within some voxels above and below a box.
    struct Effects {
        bool fills = false, cuts = false;
    };

    SplineBase(std::shared_ptr<const Base> ground, std::vector<PavedSpline> splines,
               SplineCarver carver, TerrainMaterials dressing);

    Side unbounded_side(const VoxelBox& box) const override;
    void sample_unbounded(const GridView& out) const override;

    SplineExtent extent_over(const SplineShape& shape, const VoxelBox& box) const;
    SplineExtent extent_over(const VoxelBox& box) const;
    Effects effects_on(const VoxelBox& box, const SplineExtent& extent, double voxels) const;
    /// The last spline that has a point, in voxels, within `leeway` metres of its bed or its bore.
    const PavedSpline* spline_at(Vec3 point, double leeway) const;

    std::shared_ptr<const Base> ground_;
    std::vector<PavedSpline> splines_;
    std::vector<double> survey_;
    TerrainMaterials dressing_;
    SplineCarver carver_;
};

/// Null unless it is a terrain's base with splines, tiled or not.
const SplineBase* splines_of(const Base& base);
/// The line of any spline over the ground of a volume with that definition and base.
Result<std::vector<SplineStation>> trace_over(const VolumeDef& def, const Base& base,
                                              const Spline& spline);

}  // namespace karst::detail
