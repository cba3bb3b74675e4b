#include "foliage/sowing.hpp"

namespace karst::detail {

Sowing::Sowing(const Species& species, const ChunkBox& box)
    : species_(&species), box_(box), chunks_(box & chunks_of(species.volume().extent())) {}

void Sowing::step() {
    if (!chunk_) {
        chunk_ = chunks_.step([&](const ChunkBox& box) { return species_->may_come_from(box); });
        thrown_ = 0;
        if (!chunk_) return;
    }
    const std::uint64_t darts = species_->darts_in(*chunk_);
    const std::uint64_t end = std::min(darts, thrown_ + darts_in_step);
    if (thrown_ < end) throw_darts(thrown_, end);
    thrown_ = end;
    if (thrown_ < darts) return;
    add_planted();
    chunk_.reset();
}

std::vector<Plant> Sowing::finish() && {
    while (!done()) step();
    std::ranges::sort(plants_, {}, &Plant::id);
    return std::move(plants_);
}

void Sowing::throw_darts(std::uint64_t first, std::uint64_t end) {
    const VolumeState& volume = species_->volume();
    const std::uint64_t seed = species_->seed_of(*chunk_);
    // A few darts are cheaper to sample around one by one than their chunk is as a whole.
    const bool are_few = end - first <= 3;
    std::optional<Footing> footing;
    for (std::uint64_t number = first; number < end; ++number) {
        const Dart dart = Species::dart(*chunk_, seed, number);
        const VoxelBox near = VoxelBox::of(voxel_at(dart.point)).grown(2);
        if (!base_.box().contains(near)) {
            base_.reset(are_few ? near : voxels_of(*chunk_).grown(2));
            volume.base().sample(base_.view());
        }
        const std::optional<Spot> home = home_of(dart);
        const PlantId id = species_->plant_id(*chunk_, number);
        if (!home || volume.plants().all().contains(id)) continue;
        if (!footing) footing.emplace(volume, *chunk_);
        const std::optional<Spot> spot = footing->of_scattered(*home);
        if (spot && species_->grows_on(*spot))
            add(id, species_->root_of(dart, *home), *spot, *footing);
    }
}

void Sowing::add_planted() {
    const auto& listed = species_->volume().plants().all();
    const auto first = listed.lower_bound(species_->plant_id(*chunk_, first_planted));
    const auto end = listed.lower_bound(species_->plant_id(*chunk_, UINT64_MAX));
    if (first == end) return;
    Footing footing(species_->volume(), *chunk_);
    for (auto each = first; each != end; ++each) {
        const Root& root = std::get<Root>(each->second);
        const std::optional<Spot> spot = footing.of_planted({root.point, root.normal, {}});
        if (spot) add(each->first, root, *spot, footing);
    }
}

std::optional<Spot> Sowing::home_of(const Dart& dart) const {
    // Most darts are far off, which their own voxel tells: its centre is within 0.87 of them.
    const Steps own = base_.distance()[base_.box().index(voxel_at(dart.point))];
    if (std::abs(to_voxels(own)) > 1.4) return {};
    const auto cell_at = [&](VoxelPos first) {
        Cell cell{first, {}, {}};
        const VoxelBox corners{first, first + 2};
        corners.for_each([&](VoxelPos voxel) {
            cell.distance[corners.index(voxel)] = base_.distance()[base_.box().index(voxel)];
            cell.material[corners.index(voxel)] = base_.material()[base_.box().index(voxel)];
        });
        return cell;
    };
    if (std::abs(cell_at(Cell::around(dart.point)).distance_at(dart.point)) >= 0.5) return {};
    return nearest_spot(dart.point, 0.99, cell_at);
}

void Sowing::add(const PlantId& id, const Root& root, const Spot& spot, Footing& footing) {
    if (const auto shown = footing.in_style(spot))
        plants_.push_back(species_->stand(id, root, *shown));
}

}  // namespace karst::detail
