#include "ground/formula_base.hpp"

#include <bit>
#include <numbers>

#include "formula/evaluate.hpp"
#include "ground/biomes.hpp"
#include "ground/density_grid.hpp"
#include "ground/generated_base.hpp"
#include "ground/terrain_base.hpp"

namespace karst::detail {
namespace {

/// The most voxels that are searched above one for the surface. Deeper rock counts as endlessly so.
constexpr int max_headroom = 256;

/// An arc cosine, right to 0.005 degrees.
float degrees_of_rise(float rise) {
    const float size = std::abs(rise);
    const float angle =
        std::sqrt(1 - size) *
        (1.5707288F + size * (-0.2121144F + size * (0.074261F - size * 0.0187293F))) *
        (180 / std::numbers::pi_v<float>);
    return rise < 0 ? 180 - angle : angle;
}

template <class Visit>
void for_each_bit(std::uint64_t bits, Visit&& visit) {
    for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

/// What all levels of one terrain share.
struct FormulaGround {
    TerrainFormulas formulas;
    /// The metres of depth past which the formula of materials is the same at any.
    double deciding_depth = 0;
    /// For each type of foliage, a bit for each biome that lists it, as BiomeShares counts them.
    std::vector<std::uint32_t> habitats;
};

/// Gives the rock of one box its materials.
class FormulaPainter {
public:
    FormulaPainter(const FormulaGround& ground, const BiomeMaterials& materials,
                   const LevelScale& gauge, const DensityGrid& grid, const GridView& out)
        : ground_(ground),
          materials_(materials),
          gauge_(gauge),
          grid_(grid),
          out_(out),
          box_(out.box),
          xs_(gauge.along(0, box_)),
          zs_(gauge.along(2, box_)) {}

    void paint(int headroom) {
        const std::optional<formula::Program>& material = ground_.formulas.material;
        if (material || materials_.has_surface()) depths_.assign(out_.size(), formula::max_value);
        for (std::int32_t z = box_.min.z; z < box_.max.z; ++z) {
            for (std::int32_t y = box_.min.y; y < box_.max.y + headroom - 1; ++y) {
                for_each_bit(grid_.rock(y, z) & ~grid_.rock(y + 1, z),
                             [&](int bit) { paint_under({box_.min.x + bit, y, z}, headroom); });
            }
        }
        if (materials_.has_surface()) for_each_near([&](VoxelPos voxel) { paint_surface(voxel); });
        if (material) paint_by(formula::pruned(*material, region_of(gauge_, box_)));
    }

private:
    struct Columns {
        BiomeShares biomes;
        std::vector<Shares> mapped;
    };

    /// Rock far from the surface needs none.
    const Columns& columns() {
        if (!columns_)
            columns_ = {{ground_.formulas.weights, xs_, zs_}, materials_[0].mapped(xs_, zs_)};
        return *columns_;
    }
    std::size_t column_of(VoxelPos voxel) const {
        return static_cast<std::size_t>(voxel.z - box_.min.z) * xs_.size() + (voxel.x - box_.min.x);
    }
    const Shares* mapped_at(std::size_t column) {
        return columns().mapped.empty() ? nullptr : &columns().mapped[column];
    }

    template <class Visit>
    void for_each_near(Visit&& visit) const {
        for (std::int32_t z = box_.min.z; z < box_.max.z; ++z) {
            for (std::int32_t y = box_.min.y; y < box_.max.y; ++y) {
                for_each_bit(grid_.near(y, z) & grid_.rock(y, z), [&](int bit) {
                    const VoxelPos voxel{box_.min.x + bit, y, z};
                    if (out_.distance[box_.index(voxel)] != deep_rock) visit(voxel);
                });
            }
        }
    }

    /// Lays the strata and the cover under a voxel that has air above it.
    void paint_under(VoxelPos top, int headroom) {
        const std::uint64_t bit = std::uint64_t{1} << (top.x - box_.min.x);
        std::int32_t y = top.y;
        for (; y >= box_.max.y; --y) {
            if ((grid_.rock(y - 1, top.z) & bit) == 0) return;
        }
        const std::size_t column = column_of(top);
        const TerrainMaterials& own = materials_[columns().biomes.prevailing(column)];
        const float way = grid_.way_up(top);
        SurfaceLayer coat;
        float rise = 1;
        if (own.has_coats()) {
            rise = std::max(grid_.rise_at(top), 0.0F);
            coat = own.coat(mapped_at(column), gauge_.metres_at(1, top.y) + way * gauge_.voxel_size,
                            rise);
        }
        // In locals, since a store of a byte could otherwise change any of them.
        const std::size_t stride = xs_.size();
        const Steps* const distance = out_.distance;
        std::uint8_t* const material = out_.material;
        float* const depths = depths_.empty() ? nullptr : depths_.data();
        const Strata::Stratum* layer = own.strata().layers.data();
        const Strata::Stratum* const end = layer + own.strata().layers.size();
        const std::int32_t last = std::min(top.y - box_.min.y, headroom - 1);
        std::size_t i = box_.index({top.x, y, top.z});
        for (std::int32_t down = top.y - y; down <= last && distance[i] < 0; ++down, i -= stride) {
            const float depth = static_cast<float>(down) + way;
            if (depths != nullptr) depths[i] = depth;
            while (layer != end && depth > layer->depth) ++layer;
            if (coat.material != 0 && depth * rise <= coat.depth) {
                out_.paint(i, coat.material, coat.blend);
            } else if (layer != end) {
                material[i] = layer->material;
            } else if (depths == nullptr) {
                break;
            }
        }
    }

    /// By its own slope, so that walls and ceilings are covered too.
    void paint_surface(VoxelPos voxel) {
        const std::size_t i = box_.index(voxel);
        const std::size_t column = column_of(voxel);
        const SurfaceLayer layer =
            materials_.at({mapped_at(column), gauge_.metres_at(1, voxel.y), grid_.rise_at(voxel),
                           static_cast<float>(-to_voxels(out_.distance[i])), depths_[i]},
                          columns().biomes.of(column));
        out_.paint(i, layer.material, layer.blend);
    }

    void paint_by(const formula::Program& material) {
        if (material.result().op == formula::Op::constant && material.result().value == 0) return;
        std::vector<float> slopes;
        if ((material.result().axes & formula::with_slope) != 0) {
            slopes.resize(out_.size());
            for_each_near([&](VoxelPos voxel) {
                slopes[box_.index(voxel)] = degrees_of_rise(grid_.rise_at(voxel));
            });
        }
        const auto metres = static_cast<float>(gauge_.voxel_size);
        for (float& depth : depths_) depth = depth < formula::max_value ? depth * metres : depth;
        Buffer<float> ids(out_.size());
        formula::evaluate(
            material, {xs_, gauge_.along(1, box_), zs_, depths_.data(), slopes.data()}, ids.data());
        for (std::size_t i = 0, size = out_.size(); i < size; ++i) {
            if (ids.data()[i] > 0 && out_.distance[i] < 0)
                out_.paint(i, static_cast<std::uint8_t>(ids.data()[i]));
        }
    }

    const FormulaGround& ground_;
    const BiomeMaterials& materials_;
    const LevelScale& gauge_;
    const DensityGrid& grid_;
    const GridView& out_;
    const VoxelBox box_;
    const std::vector<double> xs_, zs_;
    std::optional<Columns> columns_;
    std::vector<float> depths_;  ///< In voxels, straight up to the air. Empty if nothing asks.
};

class FormulaBase final : public Base {
public:
    FormulaBase(const Sides& sides, const LevelScale& gauge,
                std::shared_ptr<const FormulaGround> ground, BiomeMaterials materials)
        : Base(sides),
          gauge_(gauge),
          ground_(std::move(ground)),
          materials_(std::move(materials)),
          headroom_(static_cast<int>(std::ceil(std::min<double>(
              std::max(materials_.depth_of_fill(), ground_->deciding_depth / gauge.voxel_size),
              max_headroom)))) {}

    std::shared_ptr<const Base> coarser(int level) const override {
        return std::make_shared<FormulaBase>(coarser_with_floor(sides(), level),
                                             gauge_.coarser(level), ground_,
                                             materials_.coarser(level));
    }

    MaterialId surface_material(VoxelPos voxel, float rise) const override {
        const Vec3 at = gauge_.metres_at(voxel);
        if (const std::optional<formula::Program>& material = ground_->formulas.material) {
            const float depth = rise > 0 ? 0 : formula::max_value;
            const float slope = degrees_of_rise(std::clamp(rise, -1.0F, 1.0F));
            float id = 0;
            formula::evaluate(*material, {{&at.x, 1}, {&at.y, 1}, {&at.z, 1}, &depth, &slope}, &id);
            if (id > 0) return {static_cast<std::uint8_t>(id)};
        }
        return materials_[biomes_at(at).prevailing(0)].on_surface(at, rise);
    }

    float plant_share(FoliageId type, Vec3 point) const override {
        const std::uint32_t habitat = ground_->habitats[type.value - 1U];
        if (habitat == 0) return 1;
        const BiomeShares biomes = biomes_at((point - gauge_.centre) * gauge_.voxel_size);
        float share = 0;
        for_each_bit(habitat, [&](int biome) { share += biomes.of(0)[biome]; });
        return share;
    }

private:
    BiomeShares biomes_at(Vec3 metres) const {
        return {ground_->formulas.weights, {&metres.x, 1}, {&metres.z, 1}};
    }

    Side unbounded_side(const VoxelBox& box) const override {
        return side_by_bounds(ground_->formulas.density, gauge_, box);
    }

    std::optional<std::uint8_t> uniform_material(const VoxelBox& box) const override {
        VoxelBox wide = box.grown(band);
        const Side side = unbounded_side(wide);
        if (side == Side::air) return 0;
        wide.max.y = box.max.y + headroom_;
        if (side == Side::either || unbounded_side(wide) != Side::rock) return {};
        const std::uint8_t fill = materials_[0].strata().fill;
        if (!ground_->formulas.material) return fill;
        formula::Region deep = region_of(gauge_, box);
        deep.depth.least = formula::max_value;
        deep.slope = {};
        const auto [least, most] = formula::bounds_of(*ground_->formulas.material, deep);
        if (least != most) return {};
        return least > 0 ? static_cast<std::uint8_t>(least) : fill;
    }

    void sample_unbounded(const GridView& out) const override {
        const auto [x, y, z] = out.box.size();
        if (std::max({x, y, z}) > DensityGrid::max_width) return sample_halves(out);
        DensityGrid grid(ground_->formulas.density, gauge_, out.box, headroom_);
        grid.write_distances(out.distance);
        out.fill_rock(materials_[0].strata().fill);
        if (grid.has_rock())
            FormulaPainter(*ground_, materials_, gauge_, grid, out).paint(headroom_);
    }

    void sample_halves(const GridView& out) const {
        Grid grid;
        for (const VoxelBox& half : out.box.halves()) {
            grid.reset(half);
            sample_unbounded(grid.view_with_blend());
            std::size_t from = 0;
            half.for_each([&](VoxelPos voxel) {
                const std::size_t to = out.box.index(voxel);
                out.distance[to] = grid.distance()[from];
                out.paint(to, grid.material()[from], grid.blend_at(from));
                ++from;
            });
        }
    }

    LevelScale gauge_;
    std::shared_ptr<const FormulaGround> ground_;
    BiomeMaterials materials_;
    int headroom_;  ///< The voxels over one that can have a say in its material.
};

double deciding_depth_of(const formula::Program& material) {
    constexpr Vec3 far{1e8, 1e8, 1e8};
    for (float depth = 0;; depth += std::max(0.25F, depth / 4)) {
        const formula::Program deep = pruned(material, {-far, far, {depth, formula::max_value}});
        if ((deep.result().axes & formula::with_depth) == 0 || depth > 1e6F) return depth;
    }
}

std::vector<std::uint32_t> habitats_of(const VolumeDef& def) {
    const std::vector<Biome>& biomes = std::get<Terrain>(def.base).biomes;
    std::vector<std::uint32_t> habitats(def.foliage.size());
    for (std::size_t type = 0; type < habitats.size(); ++type) {
        for (std::size_t biome = 0; biome < biomes.size(); ++biome) {
            if (std::ranges::count(biomes[biome].plants, def.foliage[type].name) > 0)
                habitats[type] |= 2U << biome;
        }
    }
    return habitats;
}

}  // namespace

Result<std::shared_ptr<const Base>> make_formula_base(const VolumeDef& def, const Palette& palette,
                                                      const Sides& sides, const LevelScale& gauge) {
    Result<TerrainFormulas> formulas = compile_formulas(def, palette);
    if (!formulas) return formulas.error();
    BiomeMaterials materials(def, palette);
    if (formulas->height && !formulas->material && formulas->weights.results().empty()) {
        return {std::make_shared<TerrainBase>(
            sides, gauge, make_formula_heights(*std::move(formulas->height)), materials[0])};
    }
    const double depth = formulas->material ? deciding_depth_of(*formulas->material) : 0;
    auto ground = std::make_shared<const FormulaGround>(
        FormulaGround{*std::move(formulas), depth, habitats_of(def)});
    return {std::make_shared<FormulaBase>(sides, gauge, std::move(ground), std::move(materials))};
}

}  // namespace karst::detail
