#include "editor/planted_plants.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "editor/splines.hpp"

namespace karst::editor {
namespace {

/// A world lists planted plants only among the scattered ones, of which there may be millions. So
/// this asks a copy of the volume in which none are scattered.
Result<std::vector<Plant>> planted_on(const World& world, const Volume& volume,
                                      const Generators& generators) {
    Result<Bytes> edits = world.export_edits(volume.id());
    if (!edits) return edits.error();
    VolumeDef def = volume.def();
    def.sculpting = std::make_shared<const Bytes>(*std::move(edits));
    for (FoliageDef& type : def.foliage) type.density = 0;
    const Result<World> copy = World::create(
        {.volumes = {def}}, {.visuals = false, .collision = false, .generators = generators});
    if (!copy) return copy.error();
    const Vec3 margin = Vec3{1, 1, 1} * def.voxel_size;
    return copy->plants({volume.bounds().min - margin, volume.bounds().max + margin});
}

WorldPos foot_of(const Plant& plant, const Volume& volume) {
    const double depth = volume.def().foliage[plant.id.type.value - 1U].depth;
    return plant.position + plant.rotation * Vec3{.y = depth * plant.scale};
}

/// Zero if the volume no longer has it.
FoliageId type_called(const Volume& volume, const std::string& name) {
    const std::vector<FoliageDef>& types = volume.def().foliage;
    const auto found = std::ranges::find(types, name, &FoliageDef::name);
    return {static_cast<std::uint8_t>(found == types.end() ? 0 : found - types.begin() + 1)};
}

double distance_at(const World& world, WorldPos point) {
    const Result<Sample> sample = world.sample(point);
    return sample ? sample->distance : 0;
}

}  // namespace

Result<PlantedPlants> PlantedPlants::of(const World& world, const Generators& generators) {
    PlantedPlants all;
    for (const Volume& volume : world.volumes()) {
        if (volume.stats().plants == 0) continue;
        const Result<std::vector<Plant>> plants = planted_on(world, volume, generators);
        if (!plants) return plants.error();
        const Ground ground(world, volume.id());
        const double voxel = volume.def().voxel_size;
        OfVolume& own = all.volumes_.emplace_back(OfVolume{.name = volume.def().name});
        for (const Plant& plant : *plants) {
            const WorldPos foot = foot_of(plant, volume);
            const std::optional<double> floor = ground.floor(foot + Vec3{.y = voxel / 2});
            // Its tilt has no part about Y.
            const double turn = std::atan2(plant.rotation.y, plant.rotation.w) / std::numbers::pi;
            own.plants.push_back({plant.id, volume.def().foliage[plant.id.type.value - 1U].name,
                                  volume.transform().to_local(foot), 360 * turn, plant.scale,
                                  distance_at(world, foot),
                                  floor && std::abs(*floor - foot.y) < voxel &&
                                      ground.sees_sky({foot.x, *floor, foot.z})});
        }
    }
    return all;
}

Result<> PlantedPlants::lift(World& world, const Volume& volume) {
    const auto own = std::ranges::find(volumes_, volume.def().name, &OfVolume::name);
    if (own == volumes_.end()) return {};
    for (Planted& plant : own->plants) {
        plant.id.volume = volume.id();
        if (auto removed = world.remove_plant(plant.id); !removed) return removed;
        plant.is_lifted = true;
    }
    return {};
}

Result<> PlantedPlants::replant(World& world, Ground::Roofed roofed) {
    for (OfVolume& own : volumes_) {
        const std::optional<Volume> volume = world.volume(own.name);
        if (!volume) continue;
        const Ground ground(world, volume->id());
        // A plant stays at home while its ground has moved by less.
        const double slack = volume->def().voxel_size / 16;
        for (Planted& plant : own.plants) {
            const WorldPos foot = volume->transform().to_world(plant.foot);
            const bool is_disturbed = plant.is_on_open_floor &&
                                      std::abs(distance_at(world, foot) - plant.distance) > slack;
            const double y =
                is_disturbed ? ground.floor_after(foot, roofed).value_or(foot.y) : foot.y;
            if (!plant.is_lifted && std::abs(y - foot.y) <= slack) continue;
            if (!plant.is_lifted && is_over_road_or_river(*volume, foot)) continue;
            if (auto done = plant_at(world, *volume, plant, {foot.x, y, foot.z}); !done)
                return done;
        }
    }
    return {};
}

Result<> PlantedPlants::plant_at(World& world, const Volume& volume, Planted& plant,
                                 WorldPos foot) {
    plant.id.volume = volume.id();
    plant.id.type = type_called(volume, plant.type);
    if (!plant.id.type) return {};
    const Result<Plant> fresh =
        world.add_plant({plant.type, foot, plant.turn, plant.scale, volume.id()});
    if (!fresh) return fresh.error().code == ErrorCode::out_of_reach ? Result<>{} : fresh.error();
    if (!std::exchange(plant.is_lifted, false)) {
        // One that lies outside its volume's new ground has gone already.
        const Result<> removed = world.remove_plant(plant.id);
        if (!removed && removed.error().code != ErrorCode::not_found) return removed.error();
    }
    plant.id = fresh->id;
    plant.foot = volume.transform().to_local(foot_of(*fresh, volume));
    plant.distance = distance_at(world, foot_of(*fresh, volume));
    return {};
}

}  // namespace karst::editor
