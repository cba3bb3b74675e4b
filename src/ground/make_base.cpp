#include "ground/make_base.hpp"

#include "core/checks.hpp"
#include "ground/block_base.hpp"
#include "ground/generated_base.hpp"
#include "ground/mesh_base.hpp"
#include "ground/terrain_base.hpp"
#include "ground/underground_base.hpp"

namespace karst::detail {
namespace {

using Made = Result<std::shared_ptr<const Base>>;

struct Maker {
    const VolumeDef& def;
    const Palette& palette;
    const Generators& generators;
    Frame frame{{}, def.size, def.voxel_size};
    Sides sides = Sides::of(frame.bounds());
    Gauge gauge{frame.centre(), def.voxel_size};

    Made operator()(const Block& block) const {
        return {std::make_shared<BlockBase>(sides, block.shape, palette.find(def.fill))};
    }

    Made operator()(const MeshSolid& solid) const {
        return make_mesh_base(solid, frame, palette.find(def.fill));
    }

    Made operator()(const Terrain& terrain) const {
        Dressing dressing(terrain, def, palette);
        if (terrain.generator.empty()) {
            return {std::make_shared<TerrainBase>(sides, gauge, make_heights(terrain, def.size),
                                                  std::move(dressing))};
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

Made make_base(const VolumeDef& def, const Palette& palette, const Generators& generators) {
    const Maker maker{def, palette, generators};
    Made ground = std::visit(maker, def.base);
    UndergroundBase::Features features = maker.features();
    if (!ground || (features.ores.empty() && !features.tunnels && !features.bottom)) return ground;
    return {
        std::make_shared<UndergroundBase>(*std::move(ground), maker.gauge, std::move(features))};
}

}  // namespace karst::detail
