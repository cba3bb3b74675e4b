#include "foliage/plant_scatter.hpp"

#include "core/hash.hpp"

namespace karst::detail {

PlantScatter::PlantScatter(const FoliageSampler& species, const ChunkBox& box)
    : species_(&species), box_(box), chunks_(box & chunks_of(species.volume().extent())) {}

PlantScatter PlantScatter::within(const FoliageSampler& species, const VoxelBox& homes) {
    PlantScatter scatter(species, chunks_of(homes));
    scatter.homes_ = homes;
    return scatter;
}

// Among a few chunks it is cheaper to see where the darts land than to ask the base.
bool PlantScatter::may_come_from(const ChunkBox& box) const {
    constexpr int most_chunks = 64;
    if (!homes_ || box.count() > most_chunks) return species_->may_come_from(box);
    if (box.count() > 1) return true;
    const VolumeView& volume = species_->volume();
    if (volume.plants().any_in(volume.id(), species_->type(), box)) return true;
    const std::uint64_t seed = species_->seed_of(box.min);
    for (std::uint64_t number = species_->darts_in(box.min); number-- > 0;) {
        const PlantCandidate dart{box.min, combine(seed, static_cast<std::int64_t>(number))};
        if (homes_->contains(dart.voxel())) return species_->may_come_from(box);
    }
    return false;
}

Result<> PlantScatter::step() {
    if (!chunk_) {
        chunk_ = chunks_.step([&](const ChunkBox& box) { return may_come_from(box); });
        thrown_ = 0;
        if (!chunk_) return {};
    }
    const Result<PinnedVoxels> voxels = PlantGrounder::pin(species_->volume(), *chunk_);
    if (!voxels) return voxels.error();
    const std::uint64_t darts = species_->darts_in(*chunk_);
    const std::uint64_t end = std::min(darts, thrown_ + darts_in_step);
    if (thrown_ < end) throw_darts(*voxels, thrown_, end);
    thrown_ = end;
    if (thrown_ < darts) return {};
    add_planted(*voxels);
    chunk_.reset();
    return {};
}

Result<std::vector<Plant>> PlantScatter::finish() && {
    while (!done()) {
        if (auto stepped = step(); !stepped) return stepped.error();
    }
    std::ranges::sort(plants_, {}, &Plant::id);
    return std::move(plants_);
}

void PlantScatter::throw_darts(const PinnedVoxels& voxels, std::uint64_t first, std::uint64_t end) {
    const VolumeView& volume = species_->volume();
    const std::uint64_t seed = species_->seed_of(*chunk_);
    // A few darts are cheaper to sample around one by one than their chunk is as a whole.
    const VoxelBox homes = homes_ ? *homes_ & voxels_of(*chunk_) : voxels_of(*chunk_);
    const bool are_few = static_cast<double>(end - first) * homes.count() <= 3 * chunk_voxels;
    if (!are_few) sample_around(homes);
    std::optional<PlantGrounder> footing;
    for (std::uint64_t number = first; number < end; ++number) {
        const PlantCandidate dart{*chunk_, combine(seed, static_cast<std::int64_t>(number))};
        if (homes_ && !homes.contains(dart.voxel())) continue;
        if (are_few) sample_around(VoxelBox::of(dart.voxel()));
        // Its voxel's centre is within 0.87 of it.
        if (std::abs(to_voxels(base_.distance()[base_.box().index(dart.voxel())])) > 1.4) continue;
        const std::optional<Spot> home = home_of(dart.point());
        const PlantId id = species_->plant_id(*chunk_, number);
        if (!home || volume.plants().all().contains(id)) continue;
        if (!footing) footing.emplace(voxels, *chunk_);
        const std::optional<Spot> spot = footing->of_scattered(*home);
        if (spot && species_->grows_on(*spot) && species_->suits_biome(dart, *home))
            add(id, species_->root_of(dart, *home), *spot, *footing);
    }
}

void PlantScatter::add_planted(const PinnedVoxels& voxels) {
    const auto& listed = species_->volume().plants().all();
    const auto first = listed.lower_bound(species_->plant_id(*chunk_, first_planted));
    const auto end = listed.lower_bound(species_->plant_id(*chunk_, UINT64_MAX));
    if (first == end) return;
    PlantGrounder footing(voxels, *chunk_);
    for (auto each = first; each != end; ++each) {
        const PlantPlacement& root = std::get<PlantPlacement>(each->second);
        const std::optional<Spot> spot = footing.of_planted({root.point, root.normal, {}});
        if (spot) add(each->first, root, *spot, footing);
    }
}

void PlantScatter::sample_around(const VoxelBox& darts) {
    if (base_.box().contains(darts.grown(2))) return;
    base_.reset(darts.grown(2));
    species_->volume().base().sample(base_.view());
}

std::optional<Spot> PlantScatter::home_of(Vec3 dart) const {
    const auto cell_at = [&](VoxelPos first) {
        Cell cell{first, {}, {}};
        for (int corner = 0; corner < 8; ++corner) {
            const std::size_t i = base_.box().index(first + Cell::offset(corner));
            cell.distance[corner] = base_.distance()[i];
            cell.material[corner] = base_.material()[i];
        }
        return cell;
    };
    if (std::abs(cell_at(Cell::around(dart)).distance_at(dart)) >= 0.5) return {};
    return nearest_spot(dart, 0.99, cell_at);
}

void PlantScatter::add(const PlantId& id, const PlantPlacement& root, const Spot& spot,
                       PlantGrounder& footing) {
    if (const auto shown = footing.in_style(spot))
        plants_.push_back(species_->stand(id, root, *shown));
}

}  // namespace karst::detail
