#include "foliage/planting.hpp"

#include <set>

#include "core/bounds.hpp"
#include "core/checks.hpp"
#include "foliage/burial.hpp"
#include "foliage/drowning.hpp"
#include "foliage/plant_scatter.hpp"
#include "volume/foliage_checks.hpp"

namespace karst::detail {
namespace {

/// Of a query: a few seconds, and two million plants or so.
constexpr std::uint64_t max_steps = 1 << 16;
/// Voxels. The band of distances tells no more.
constexpr double planting_reach = 1.5;

/// Those called `type`, or with none given all, in some volumes.
std::vector<FoliageSampler> species_called(const VolumeFinder::Volumes& volumes,
                                           std::string_view type) {
    std::vector<FoliageSampler> found;
    for (const VolumeView* volume : volumes) {
        std::ranges::copy_if(all_species(*volume), std::back_inserter(found),
                             [&](const auto& it) { return type.empty() || it.def().name == type; });
    }
    return found;
}

/// In one volume or in any. The error lists the names that there are.
Result<> check_type(const VolumeFinder& volumes, std::string_view type, VolumeId only) {
    std::set<std::string_view> others;
    const auto has_it = [&](const VolumeView& volume) {
        if (only && volume.id() != only) return false;
        for (const FoliageDef& def : volume.foliage()) others.insert(def.name);
        return others.contains(type);
    };
    if (volumes.any(has_it) != nullptr) return {};
    std::string names;
    for (const std::string_view name : others)
        names += (names.empty() ? "" : ", ") + in_quotes(name);
    return Error{ErrorCode::not_found,
                 "there is no foliage " + in_quotes(type) +
                     (names.empty() ? ", nor any other" : "; there is " + names)};
}

/// The chunks from which plants can come to stand in the region.
ChunkBox sources_of(const FoliageSampler& species, const Bounds& region) {
    const VolumeView& volume = species.volume();
    const VoxelBox box = volume.frame().to_voxels(region);
    return chunks_of(roaming_range(volume, box.grown(band)) & volume.extent());
}

Result<bool> has_plant(const FoliageSampler& species, const PlantId& id) {
    if (!species.volume().edits().extent().contains(chunk_of(id))) return false;
    const auto plants = PlantScatter(species, ChunkBox::of(chunk_of(id))).finish();
    if (!plants) return plants.error();
    return std::ranges::count(*plants, id, &Plant::id) > 0;
}

Result<> list_plant(const Committer& commit, const PlantId& id, const Listing& listing) {
    Commit planting{.plants = {{id, listing}}};
    return commit(planting);
}

/// None if its volume has no ground there.
Result<std::optional<Plant>> take_root(const Committer& commit, const FoliageSampler& species,
                                       const PlantDef& def) {
    const VolumeView& volume = species.volume();
    const Vec3 point = volume.frame().to_voxels(def.position);
    if (!volume.extent().contains(voxel_at(point))) return std::optional<Plant>();
    const Result<PinnedVoxels> voxels = volume.pin(VoxelBox::of(voxel_at(point)).grown(4 * band));
    if (!voxels) return voxels.error();
    VoxelCursor cursor(*voxels);
    const auto spot =
        nearest_spot(point, planting_reach, [&](VoxelPos first) { return cursor.cell(first); });
    if (!spot) return std::optional<Plant>();
    const ChunkPos chunk = chunk_of(voxel_at(spot->point));
    const auto shown = PlantGrounder(*voxels, chunk).in_style(*spot);
    if (!shown) return std::optional<Plant>();
    const PlantId id = species.plant_id(chunk, volume.plants().next_number());
    const PlantPlacement root{spot->point, spot->normal, def.turn, def.scale};
    if (auto listed = list_plant(commit, id, root); !listed) return listed.error();
    return std::optional(species.stand(id, root, *shown));
}

}  // namespace

Result<> count_steps(const FoliageSampler& species, const ChunkBox& sources, std::uint64_t& steps) {
    sources.descend(
        [&](const ChunkBox& box) { return steps <= max_steps && species.may_come_from(box); },
        [&](ChunkPos at) { steps += 1 + species.darts_in(at) / PlantScatter::darts_in_step; });
    if (steps <= max_steps) return {};
    return Error{ErrorCode::too_large, "the region has foliage on more than " +
                                           std::to_string(max_steps) +
                                           " chunks; ask for a smaller one, or for one type"};
}

Result<std::vector<Plant>> find_plants(const VolumeFinder& volumes, const Bounds& region,
                                       std::string_view type) {
    Checks checks;
    checks.position("the region's min", region.min)
        .position("the region's max", region.max)
        .that(contains(region, region.min), "the region's min is past its max");
    if (checks.failed()) return checks.error();
    if (auto known = type.empty() ? Result<>{} : check_type(volumes, type, {}); !known)
        return known.error();
    const std::vector<FoliageSampler> all = species_called(volumes.around(region), type);
    std::uint64_t steps = 0;
    for (const FoliageSampler& species : all) {
        if (auto fits = count_steps(species, sources_of(species, region), steps); !fits)
            return fits.error();
    }
    std::vector<Plant> plants;
    for (const FoliageSampler& species : all) {
        auto placed = PlantScatter(species, sources_of(species, region)).finish();
        if (!placed) return placed.error();
        std::erase_if(
            *placed, [&](const Plant& plant) { return !contains(region, species.foot_of(plant)); });
        drop_buried(volumes, species, *placed);
        if (auto dry = drop_drowned(volumes, species, *placed); !dry) return dry.error();
        plants.insert(plants.end(), placed->begin(), placed->end());
    }
    return plants;
}

Result<Plant> add_plant(const VolumeSet& volumes, const Committer& commit, const PlantDef& def) {
    Checks checks;
    checks.position("position", def.position)
        .range("turn", def.turn, -360, 360, "degrees")
        .range("scale", def.scale, min_plant_scale, max_plant_scale);
    if (checks.failed()) return checks.error();
    if (auto found = def.volume ? volumes.require(def.volume) : Result<>{}; !found)
        return found.error();
    if (auto known = check_type(volumes.finder(), def.type, def.volume); !known)
        return known.error();
    for (const auto& species : species_called(volumes.finder().around(def.position), def.type)) {
        if (def.volume && species.volume().id() != def.volume) continue;
        const Result<std::optional<Plant>> plant = take_root(commit, species, def);
        if (!plant) return plant.error();
        if (*plant) return **plant;
    }
    return Error{ErrorCode::out_of_reach, "no ground of a volume with " + in_quotes(def.type) +
                                              " is within 1.5 voxels of the position"};
}

Result<> remove_plant(const VolumeSet& volumes, const Committer& commit, const PlantId& id) {
    const VolumeState* volume = volumes.find(id.volume);
    const bool has_type =
        volume != nullptr && id.type && id.type.value <= volume->def().foliage.size();
    // A planted one may be removed while its ground is gone, so that no undo brings it back.
    const Result<bool> exists = !has_type        ? false
                                : is_planted(id) ? volume->plants().all().contains(id)
                                                 : has_plant({*volume, id.type}, id);
    if (!exists) return exists.error();
    if (!*exists) return Error{ErrorCode::not_found, "there is no plant with that id"};
    return list_plant(commit, id, is_planted(id) ? Listing{Unlisted{}} : Removed{});
}

}  // namespace karst::detail
