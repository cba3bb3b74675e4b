#include "ground/spline_base.hpp"

#include <karst/fields.hpp>

#include "core/checks.hpp"
#include "ground/make_base.hpp"
#include "ground/spline_course.hpp"
#include "ground/tiled_base.hpp"
#include "schema/field_checks.hpp"

namespace karst::detail {
namespace {

/// The lowest of a terrain, which no spline opens.
constexpr int kept_layers = 2;

std::uint8_t paving_of(const Spline& spline, const Palette& palette, const Strata& strata) {
    if (!spline.material.empty()) return palette.find(spline.material).value;
    if (spline.kind != SplineKind::river) return 0;
    return strata.layers.size() > 1 ? strata.layers[1].material : strata.fill;
}

bool is_all(const GridView& grid, Steps steps) {
    return std::all_of(grid.distance, grid.distance + grid.size(),
                       [=](Steps own) { return own == steps; });
}

const Base& untiled(const Base& base) {
    const auto* tiled = dynamic_cast<const TiledBase*>(&base);
    return tiled != nullptr ? tiled->ground() : base;
}

}  // namespace

SplineBase::SplineBase(std::shared_ptr<const Base> ground, const LevelScale& gauge,
                       const VolumeDef& def, const Palette& palette, std::vector<double> survey)
    : Base(ground->sides()),
      ground_(std::move(ground)),
      survey_(std::move(survey)),
      dressing_(std::get<Terrain>(def.base), def, palette),
      carver_{ground_.get(), gauge, dressing_.strata(), sides().min.y + kept_layers} {
    std::span<const double> heights = survey_;
    for (const Spline& spline : std::get<Terrain>(def.base).splines) {
        splines_.push_back({std::make_shared<SplineShape>(spline, trace_spline(spline, heights)),
                            paving_of(spline, palette, carver_.strata)});
        heights = heights.subspan(spline.points.size());
    }
}

SplineBase::SplineBase(std::shared_ptr<const Base> ground, std::vector<PavedSpline> splines,
                       SplineCarver carver, TerrainMaterials dressing)
    : Base(ground->sides()),
      ground_(std::move(ground)),
      splines_(std::move(splines)),
      dressing_(std::move(dressing)),
      carver_(std::move(carver)) {
    carver_.ground = ground_.get();
}

std::shared_ptr<const SplineBase> SplineBase::with(std::vector<PavedSpline> splines) const {
    return std::shared_ptr<const SplineBase>(
        new SplineBase(ground_, std::move(splines), carver_, dressing_));
}

std::shared_ptr<const Base> SplineBase::coarser(int level) const {
    std::shared_ptr<const Base> ground = ground_->coarser(level);
    TerrainMaterials dressing = dressing_.coarser(level);
    // A whole voxel stays, or a deep cut would be a hole.
    const double floor = std::max(carver_.floor / (1 << level), ground->bounds().min.y + 1.0);
    SplineCarver carver{nullptr, gauge().coarser(level), dressing.strata(), floor, level > 0};
    return std::shared_ptr<const Base>(
        new SplineBase(std::move(ground), splines_, std::move(carver), std::move(dressing)));
}

SplineExtent SplineBase::extent_over(const SplineShape& shape, const VoxelBox& box) const {
    const Vec3 low = gauge().metres_at(box.min - 1);
    const Vec3 high = gauge().metres_at(box.max);
    return shape.extent_in({low.x, low.z, high.x, high.z}, band * gauge().voxel_size);
}

SplineExtent SplineBase::extent_over(const VoxelBox& box) const {
    SplineExtent extent;
    for (const PavedSpline& spline : splines_) extent.add(extent_over(*spline.shape, box));
    return extent;
}

SplineBase::Effects SplineBase::effects_on(const VoxelBox& box, const SplineExtent& extent,
                                           double voxels) const {
    const double low = gauge().metres_at(1, box.min.y) - voxels * gauge().voxel_size;
    const double high = gauge().metres_at(1, box.max.y - 1) + voxels * gauge().voxel_size;
    return {low <= extent.fill_top, high >= extent.cut_bottom && low <= extent.cut_top};
}

std::optional<std::uint8_t> SplineBase::uniform_material(const VoxelBox& box) const {
    const std::optional<std::uint8_t> material = ground_->uniform_material(box);
    if (!material) return {};
    const Effects effects = effects_on(box, extent_over(box), SplineCarver::distance_reach);
    return (material == 0 ? effects.fills : effects.cuts) ? std::nullopt : material;
}

Side SplineBase::unbounded_side(const VoxelBox& box) const {
    const Side side = ground_->side(box);
    if (side == Side::either) return side;
    const Effects effects = effects_on(box, extent_over(box), SplineCarver::sign_reach);
    return (side == Side::air ? effects.fills : effects.cuts) ? Side::either : side;
}

void SplineBase::sample_unbounded(const GridView& out) const {
    ground_->sample(out);
    lay([&](const GridView& grid) { ground_->sample(grid); }, out);
}

void SplineBase::lay(const std::function<void(const GridView&)>& read, const GridView& out) const {
    const SplineExtent extent = extent_over(out.box);
    const Effects effects = effects_on(out.box, extent, SplineCarver::distance_reach);
    if (!effects.cuts && (!effects.fills || is_all(out, deep_rock))) return;
    if (!effects.fills && is_all(out, deep_air)) return;

    VoxelBox upper = out.box;
    upper.min.y = out.box.max.y;
    upper.max.y = std::max(
        upper.min.y,
        std::min(floor_to_grid(extent.fill_top / gauge().voxel_size + gauge().centre.y) + 2,
                 bounds().max.y));
    Grid above;
    // Nothing that lies over a layer of deep rock matters.
    for (VoxelBox layer = upper; layer.min.y + chunk_side < upper.max.y;
         layer.min.y += chunk_side) {
        layer.max.y = layer.min.y + 1;
        if (effects_on(layer, extent, SplineCarver::distance_reach).cuts) continue;
        above.reset(layer);
        read(above.view());
        if (is_all(above.view(), deep_rock)) upper.max.y = layer.max.y;
    }
    above.reset(upper);
    if (!upper.empty()) read(above.view());
    for (const PavedSpline& spline : splines_) {
        if (!extent_over(*spline.shape, out.box).is_empty())
            carver_.carve(spline, above.view(), out);
    }
}

SplineShape::Columns SplineBase::columns_of(const SplineShape& shape, const VoxelBox& box) const {
    return shape.columns(gauge().along(0, box), gauge().along(2, box),
                         shape.def().bank_width + band * gauge().voxel_size);
}

const PavedSpline* SplineBase::spline_at(Vec3 point, double leeway) const {
    const Vec3 at = (point - gauge().centre) * gauge().voxel_size;
    const double thickness = band * gauge().voxel_size;
    const PavedSpline* found = nullptr;
    for (const PavedSpline& spline : splines_) {
        const SplineShape& shape = *spline.shape;
        const std::optional<SplineColumn> column = shape.column_on_bed(at.x, at.z, leeway);
        if (!column) continue;
        const double over = at.y - shape.bed_at(*column);
        const bool is_bore = shape.def().kind == SplineKind::tunnel && leeway > 0;
        if (-thickness <= over && over <= (is_bore ? shape.def().height + leeway : thickness))
            found = &spline;
    }
    return found;
}

MaterialId SplineBase::surface_material(VoxelPos voxel, float rise) const {
    const PavedSpline* spline = spline_at(centre_of(voxel), 0);
    return spline != nullptr && spline->paving != 0 ? MaterialId{spline->paving}
                                                    : ground_->surface_material(voxel, rise);
}

bool SplineBase::is_bare(Vec3 point) const {
    return spline_at(point, gauge().voxel_size) != nullptr;
}

const SplineBase* splines_of(const Base& base) {
    return dynamic_cast<const SplineBase*>(&untiled(base));
}

Result<std::vector<SplineStation>> trace_over(const VolumeDef& def, const Base& base,
                                              const Spline& spline) {
    if (!std::holds_alternative<Terrain>(def.base))
        return Error{.message =
                         "volume " + in_quotes(def.name) + " is no terrain, so it has no splines"};
    const SplineBase* const own = splines_of(base);
    for (std::size_t i = 0; own != nullptr && i < own->splines().size(); ++i) {
        if (const SplineShape& shape = *own->splines()[i].shape; shape.def() == spline)
            return shape.stations();
    }
    VolumeDef probe{.base = Terrain{.splines = {spline}}};
    if (spline.name.empty()) std::get<Terrain>(probe.base).splines[0].name = "spline";
    if (auto checked = check(*FieldView(probe).find("terrain")); !checked) return checked.error();
    const LevelScale gauge{frame_of(def).centre(), def.voxel_size};
    return trace_spline(
        spline,
        survey_splines({&spline, 1}, own != nullptr ? own->ground() : untiled(base), gauge));
}

}  // namespace karst::detail
