#include "ground/make_base.hpp"

#include "core/checks.hpp"
#include "core/maths.hpp"
#include "ground/block_base.hpp"
#include "ground/formula_base.hpp"
#include "ground/fragment_base.hpp"
#include "ground/generated_base.hpp"
#include "ground/interior_base.hpp"
#include "ground/mesh_base.hpp"
#include "ground/spline_base.hpp"
#include "ground/spline_course.hpp"
#include "ground/terrain_base.hpp"
#include "ground/tiled_base.hpp"
#include "ground/underground_base.hpp"
#include "ground/volume_defaults.hpp"

namespace karst::detail {
namespace {

using Made = Result<std::shared_ptr<const Base>>;

Solid solid_of(BlockShape shape, Vec3 centre, Vec3 half_size) {
    constexpr std::array kinds = {Solid::Kind::box, Solid::Kind::ellipsoid, Solid::Kind::cylinder};
    return Solid::of(kinds[static_cast<std::size_t>(shape)], centre, half_size);
}

Sides sides_of(const VolumeDef& def, const Frame& frame) {
    VoxelBox bounds = frame.bounds();
    if (const Tiling* tiling = tiling_of(def)) {
        bounds.min.y = floor_to_grid(tiling->bottom / def.voxel_size + 0.5);
        bounds.max.y = floor_to_grid(tiling->top / def.voxel_size + 0.5);
    }
    return Sides::of(bounds);
}

struct Maker {
    const VolumeDef& def;
    const Palette& palette;
    const Generators& generators;
    const std::shared_ptr<const Heights>& mapped;
    Frame frame = frame_of(def);
    Sides sides = sides_of(def, frame);
    LevelScale gauge{frame.centre(), def.voxel_size};

    Made operator()(const Block& block) const {
        return {std::make_shared<BlockBase>(sides, block.shape, palette.find(def.fill))};
    }

    Made operator()(const Interior& interior) const {
        const Solid cavity = solid_of(interior.cavity_shape,
                                      frame.centre() + interior.cavity_centre / def.voxel_size,
                                      interior.cavity / def.voxel_size / 2);
        return {std::make_shared<InteriorBase>(*(*this)(Block{interior.shape}), cavity,
                                               *workable_of(def))};
    }

    Made operator()(const MeshSolid& solid) const {
        return make_mesh_base(solid, frame, palette.find(def.fill));
    }

    Made operator()(const Remnant& remnant) const {
        return FragmentBase::decode(remnant.voxels, frame.bounds(), palette);
    }

    Made operator()(const Terrain& terrain) const {
        if (has_formulas(terrain)) return make_formula_base(def, palette, sides, gauge);
        TerrainMaterials dressing(terrain, def, palette);
        if (terrain.generator.empty()) {
            return {std::make_shared<TerrainBase>(
                sides, gauge, make_heights(terrain, def.size, mapped), std::move(dressing))};
        }
        const auto generator = set_up(terrain.generator);
        if (!generator) return generator.error();
        return {std::make_shared<GeneratedBase>(
            sides, gauge,
            GeneratedBase::Source{*generator, terrain.base_level, palette.materials().size()},
            std::move(dressing))};
    }

    Result<std::shared_ptr<const Generator>> set_up(const std::string& name) const {
        const std::string subject = "generator " + in_quotes(name);
        const auto found = generators.find(name);
        if (found == generators.end() || !found->second) {
            std::string names;
            for (const auto& known : generators)
                names += (names.empty() ? "" : ", ") + in_quotes(known.first);
            return Error{ErrorCode::not_found, "there is no " + subject + "; this program has " +
                                                   (names.empty() ? "none" : names)};
        }
        auto generator = found->second(def, palette.materials());
        if (!generator) return within(subject, generator.error());
        if (!*generator) return Error{ErrorCode::invalid_argument, subject + " was set up as null"};
        return generator;
    }

    UndergroundBase::Features features() const {
        UndergroundBase::Features features;
        for (const Vein& vein : def.veins) features.ores.emplace_back(vein, palette);
        if (const auto* terrain = std::get_if<Terrain>(&def.base)) {
            if (terrain->caves) features.tunnels.emplace(*terrain->caves, terrain->seed);
            features.bottom = palette.find(terrain->bottom);
        }
        return features;
    }
};

}  // namespace

Made make_base(const VolumeDef& def, const Palette& palette, const Generators& generators,
               const std::shared_ptr<const Heights>& mapped, std::span<const double> survey) {
    const Maker maker{def, palette, generators, mapped};
    Made ground = std::visit(maker, def.base);
    if (!ground) return ground;
    std::shared_ptr<const Base> base = *std::move(ground);
    UndergroundBase::Features features = maker.features();
    if (!features.ores.empty() || features.tunnels || features.bottom) {
        base = std::make_shared<UndergroundBase>(std::move(base), maker.gauge, std::move(features));
    }
    if (const auto* terrain = std::get_if<Terrain>(&def.base);
        terrain != nullptr && !terrain->splines.empty()) {
        base = std::make_shared<SplineBase>(
            base, maker.gauge, def, palette,
            mapped ? std::vector(survey.begin(), survey.end())
                   : survey_splines(terrain->splines, *base, maker.gauge));
    }
    const Tiling* tiling = tiling_of(def);
    if (tiling == nullptr) return base;
    const Result<SharedTiles> tiled =
        TiledBase(std::move(base), std::floor(tiling->size / def.voxel_size + 0.5),
                  reach_of(*tiling, def.voxel_size), {})
            .with(tiling->tiles);
    if (!tiled) return tiled.error();
    return {*tiled};
}

Frame frame_of(const VolumeDef& def) {
    Vec3 size = def.size;
    if (const Tiling* tiling = tiling_of(def)) {
        size.y = Frame::max_side * def.voxel_size;
        if (!tiling->trimmed) size.x = size.z = size.y;
    }
    return {{def.position, def.rotation}, size, def.voxel_size};
}

std::optional<Solid> workable_of(const VolumeDef& def) {
    const Frame frame = frame_of(def);
    const auto half_within = [&](double metres) {
        return corner_of(frame.bounds().size()) / 2 -
               Vec3{1, 1, 1} * std::max<double>(band, metres / def.voxel_size);
    };
    if (const auto* interior = std::get_if<Interior>(&def.base)) {
        return solid_of(interior->shape, frame.centre(), half_within(interior->wall));
    }
    const Patch* patch = patch_of(def);
    if (patch == nullptr) return {};
    const Vec3 open_top{.y = static_cast<double>(frame.bounds().size().y)};
    return solid_of(BlockShape::box, frame.centre() + open_top,
                    half_within(patch->margin) + open_top);
}

}  // namespace karst::detail
