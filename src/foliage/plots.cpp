#include "foliage/plots.hpp"

#include <utility>

#include "foliage/burial.hpp"
#include "foliage/drowning.hpp"

namespace karst::detail {
namespace {

constexpr double first_turn = -1;

}  // namespace

void Plots::hold(const FoliageSampler& species, const PlotReference& hold, double distance) {
    const PlotId id = species.plot_id(hold.position);
    const auto [found, is_new] = plots_.try_emplace(id);
    State& plot = found->second;
    if (is_new) {
        plot.species = &species;
        plot.stale = species.chunks_in(PlotBox::of(hold.position));
    }
    if (is_new || (plot.turn && distance < *plot.turn)) enqueue(id, plot, distance);
    count(id, plot, hold, 1);
}

void Plots::release(const FoliageSampler& species, const PlotReference& hold) {
    const PlotId id = species.plot_id(hold.position);
    State& plot = plots_.at(id);
    count(id, plot, hold, -1);
    if (plot.visuals == 0 && plot.collision == 0) erase(id);
}

void Plots::forget(VolumeId volume) {
    for (auto it = plots_.lower_bound({volume});
         it != plots_.end() && it->first.volume == volume;) {
        erase(it++->first);
    }
}

bool Plots::spoil(const FoliageSampler& species, const ChunkBox& box) {
    bool any = false;
    const auto spoil_plot = [&](const PlotId& id, State& plot) {
        const ChunkBox part = box & species.chunks_in(PlotBox::of({id.x, id.y, id.z}));
        if (plot.species != &species || part.empty()) return;
        any = true;
        plot.stale = plot.stale | part;
        if (plot.is_placed) enqueue(id, plot, first_turn);
    };
    const PlotBox over = species.plots_over(box);
    if (over.count() > static_cast<double>(plots_.size())) {
        for (auto& [id, plot] : plots_) spoil_plot(id, plot);
        return any;
    }
    over.for_each([&](PlotPos at) {
        const auto found = plots_.find(species.plot_id(at));
        if (found != plots_.end()) spoil_plot(found->first, found->second);
    });
    return any;
}

Result<> Plots::step() {
    if (queue_.empty()) return {};
    const PlotId id = queue_.begin()->second;
    State& plot = plots_.at(id);
    if (plot.sowing && plot.sowing->done()) {
        harvest(id, plot);
        enqueue(id, plot, plot.stale.empty() ? std::nullopt : std::optional(first_turn));
        return {};
    }
    if (!plot.sowing) {
        // So that a worker reads it all at once, and not a chunk in each update.
        const VolumeView& volume = plot.species->volume();
        const VoxelBox read = roaming_range(volume, voxels_of(plot.stale)).grown(2 * band);
        if (auto loaded = volume.edits().load_to_draw(chunks_of(read)); !loaded) return loaded;
        plot.sowing.emplace(*plot.species, std::exchange(plot.stale, {}));
    }
    return plot.sowing->step();
}

FoliageBatch Plots::take() {
    FoliageBatch batch;
    for (const PlotId& id : std::exchange(changed_, {})) {
        State& plot = plots_.at(id);
        if (!plot.plants.empty()) {
            batch.plots.push_back({id, plot.visuals > 0, plot.collision > 0, plot.plants});
        } else if (plot.is_shown) {
            removed_.insert(id);
        }
        plot.is_shown = !plot.plants.empty();
    }
    batch.removed.assign(removed_.begin(), removed_.end());
    removed_.clear();
    return batch;
}

void Plots::count(const PlotId& id, State& plot, const PlotReference& hold, int change) {
    const auto uses = [&] { return std::pair(plot.visuals > 0, plot.collision > 0); };
    const auto before = uses();
    if (hold.visuals) plot.visuals += change;
    if (hold.collision) plot.collision += change;
    if (plot.is_shown && uses() != before) changed_.insert(id);
}

void Plots::enqueue(const PlotId& id, State& plot, std::optional<double> turn) {
    if (plot.turn == turn) return;
    if (plot.turn) queue_.erase({*plot.turn, id});
    if (turn) queue_.emplace(*turn, id);
    plot.turn = turn;
}

void Plots::erase(PlotId id) {
    State& plot = plots_.at(id);
    enqueue(id, plot, {});
    changed_.erase(id);
    if (plot.is_shown) removed_.insert(id);
    plots_.erase(id);
}

void Plots::harvest(const PlotId& id, State& plot) {
    const ChunkBox sown = plot.sowing->box();
    std::vector<Plant> plants = *std::move(*plot.sowing).finish();
    plot.sowing.reset();
    drop_buried(volumes_.finder(), *plot.species, plants);
    drop_roughly_drowned(volumes_.finder(), *plot.species, plants);
    plot.is_placed = true;
    const auto fresh = std::ssize(plants);
    std::ranges::copy_if(plot.plants, std::back_inserter(plants),
                         [&](const Plant& plant) { return !sown.contains(chunk_of(plant.id)); });
    std::ranges::inplace_merge(plants, plants.begin() + fresh, {}, &Plant::id);
    if (plants == plot.plants) return;
    plants.shrink_to_fit();
    plot.plants = std::move(plants);
    changed_.insert(id);
}

}  // namespace karst::detail
