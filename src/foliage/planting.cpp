#include "foliage/planting.hpp"

#include <set>

#include "core/checks.hpp"
#include "foliage/plant_scatter.hpp"
#include "volume/foliage_checks.hpp"

namespace karst::detail {
namespace {

/// Of a query: a few seconds, and two million plants or so.
constexpr std::uint64_t max_steps = 1 << 16;
/// Voxels. The band of distances tells no more.
constexpr double planting_reach = 1.5;

/// Those called `type`, in one volume or in all. The error lists the names that there are.
Result<std::vector<FoliageSampler>> species_called(const VolumeSet& volumes, std::string_view type,
                                                   VolumeId only) {
    std::vector<FoliageSampler> found;
    std::set<std::string_view> others;
    for (const VolumeState& volume : volumes.all()) {
        if (only && volume.id() != only) continue;
        if (const FoliageId id = find_foliage(volume.def(), type)) found.emplace_back(volume, id);
        for (const FoliageDef& def : volume.def().foliage) others.insert(def.name);
    }
    if (!found.empty()) return found;
    std::string names;
    for (const std::string_view name : others)
        names += (names.empty() ? "" : ", ") + in_quotes(name);
    return Error{ErrorCode::not_found,
                 "there is no foliage " + in_quotes(type) +
                     (names.empty() ? ", nor any other" : "; there is " + names)};
}

/// The chunks from which plants can come to stand in the region.
ChunkBox sources_of(const FoliageSampler& species, const Bounds& region) {
    const VolumeState& volume = species.volume();
    const VoxelBox box = volume.frame().to_voxels(region);
    return chunks_of(roaming_range(volume, box.grown(band)) & volume.extent());
}

bool is_too_much(const std::vector<FoliageSampler>& all, const Bounds& region) {
    std::uint64_t steps = 0;
    for (const FoliageSampler& species : all) {
        sources_of(species, region)
            .descend(
                [&](const ChunkBox& box) {
                    return steps <= max_steps && species.may_come_from(box);
                },
                [&](ChunkPos at) {
                    steps += 1 + species.darts_in(at) / PlantScatter::darts_in_step;
                });
    }
    return steps > max_steps;
}

bool contains(const Bounds& region, WorldPos p) {
    const auto [low, high] = region;
    return low.x <= p.x && p.x <= high.x && low.y <= p.y && p.y <= high.y && low.z <= p.z &&
           p.z <= high.z;
}

std::optional<Plant> find_plant(const FoliageSampler& species, const PlantId& id) {
    if (!chunks_of(species.volume().extent()).contains(chunk_of(id))) return {};
    const std::vector<Plant> plants = PlantScatter(species, ChunkBox::of(chunk_of(id))).finish();
    const auto found = std::ranges::find(plants, id, &Plant::id);
    return found == plants.end() ? std::nullopt : std::optional(*found);
}

std::optional<Plant> take_root(VolumeSet& volumes, const FoliageSampler& species,
                               const PlantDef& def) {
    const VolumeState& volume = species.volume();
    const Vec3 point = volume.frame().to_voxels(def.position);
    if (!volume.extent().contains(voxel_at(point))) return {};
    VoxelCursor cursor(volume);
    const auto spot =
        nearest_spot(point, planting_reach, [&](VoxelPos first) { return cursor.cell(first); });
    if (!spot) return {};
    const ChunkPos chunk = chunk_of(voxel_at(spot->point));
    const auto shown = PlantGrounder(volume, chunk).in_style(*spot);
    if (!shown || !volumes.pager().status()) return {};
    const PlantId id = species.plant_id(chunk, volume.plants().next_number());
    const PlantPlacement root{spot->point, spot->normal, def.turn, def.scale};
    volumes.list_plant(id, root);
    return species.stand(id, root, *shown);
}

}  // namespace

Result<std::vector<Plant>> find_plants(const VolumeSet& volumes, const Bounds& region,
                                       std::string_view type) {
    Checks checks;
    checks.position("the region's min", region.min)
        .position("the region's max", region.max)
        .that(contains(region, region.min), "the region's min is past its max");
    if (checks.failed()) return checks.error();
    const auto all = type.empty() ? all_species(volumes) : species_called(volumes, type, {});
    if (!all) return all.error();
    if (is_too_much(*all, region)) {
        return Error{ErrorCode::too_large, "the region has foliage on more than " +
                                               std::to_string(max_steps) +
                                               " chunks; ask for a smaller one, or for one type"};
    }
    std::vector<Plant> plants;
    for (const FoliageSampler& species : *all) {
        std::ranges::copy_if(
            PlantScatter(species, sources_of(species, region)).finish(), std::back_inserter(plants),
            [&](const Plant& plant) { return contains(region, species.foot_of(plant)); });
    }
    return plants;
}

Result<Plant> add_plant(VolumeSet& volumes, const PlantDef& def) {
    Checks checks;
    checks.position("position", def.position)
        .range("turn", def.turn, -360, 360, "degrees")
        .range("scale", def.scale, min_plant_scale, max_plant_scale);
    if (checks.failed()) return checks.error();
    if (auto found = def.volume ? volumes.require(def.volume) : Result<>{}; !found)
        return found.error();
    const auto all = species_called(volumes, def.type, def.volume);
    if (!all) return all.error();
    for (const FoliageSampler& species : *all) {
        if (const std::optional<Plant> plant = take_root(volumes, species, def)) return *plant;
    }
    return Error{ErrorCode::out_of_reach, "no ground of a volume with " + in_quotes(def.type) +
                                              " is within 1.5 voxels of the position"};
}

Result<> remove_plant(VolumeSet& volumes, const PlantId& id) {
    const VolumeState* volume = volumes.find(id.volume);
    const bool has_type =
        volume != nullptr && id.type && id.type.value <= volume->def().foliage.size();
    // A planted one may be removed while its ground is gone, so that no undo brings it back.
    const bool exists =
        has_type && (is_planted(id) ? volume->plants().all().contains(id)
                                    : find_plant({*volume, id.type}, id).has_value());
    if (auto status = volumes.pager().status(); !status) return status;
    if (!exists) return Error{ErrorCode::not_found, "there is no plant with that id"};
    volumes.list_plant(id, is_planted(id) ? Listing{Unlisted{}} : Removed{});
    return {};
}

}  // namespace karst::detail
