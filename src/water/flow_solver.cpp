#include "water/flow_solver.hpp"

#include "core/parallel_for.hpp"

namespace karst::detail {
namespace {

/// About 80 KB for each layer of each. Water waits at the edge of these until some have calmed.
constexpr std::size_t most_open_tiles = 4096;
constexpr std::size_t tiles_in_job = 8, jobs_in_group = 8;
/// Water that is further behind the clock than this does not make up for it.
constexpr double longest_backlog = 0.1;

}  // namespace

void FlowSolver::define(const WaterDef& def) {
    for (auto& [at, tile] : tiles_) {
        if (tile.is_restless() || disturbed_.contains(at)) wanted_[at] = true;
        publish(at, tile, false);
    }
    tiles_.clear();
    disturbed_.clear();
    sources_.clear();
    next_.reset();
    const WaterGrid& grid = store_.grid();
    const auto add = [&](const WaterSource& source, double sign) {
        const double units = source.rate * grid.cell * seconds_per_step_and_metre / grid.unit();
        const TilePos tile = grid.tile_at(source.position);
        sources_[tile].push_back(
            {column_of(grid.column_at(source.position.x), grid.column_at(source.position.z)),
             std::min(grid.height_of(source.position.y), highest_height - 1),
             std::llround(sign * units * 0x10000)});
        wanted_[tile] = true;
    };
    for (const WaterSource& spring : def.springs) add(spring, 1);
    for (const WaterSource& drain : def.drains) add(drain, -1);
}

void FlowSolver::clear() {
    tiles_.clear();
    wanted_.clear();
    disturbed_.clear();
    next_.reset();
    steps_due_ = 0;
    step_ = 0;
}

void FlowSolver::disturb(TilePos tile, bool wakes) {
    wakes = wakes || sources_.contains(tile);
    if (has(tile)) {
        disturbed_[tile] |= wakes;
    } else if (wakes) {
        wanted_[tile] = true;
    }
}

void FlowSolver::disturb(const Rect& tiles) {
    const auto disturb_keys = [&](const auto& map) {
        for (auto it = map.lower_bound({tiles.z0, tiles.x0});
             it != map.end() && it->first.z < tiles.z1; ++it) {
            if (tiles.contains(it->first.x, it->first.z)) disturb(it->first, false);
        }
    };
    disturb_keys(tiles_);
    disturb_keys(sources_);
}

std::vector<TilePos> FlowSolver::awake() const {
    std::vector<TilePos> all;
    for (const auto& [at, tile] : tiles_) {
        if (tile.is_restless() || disturbed_.contains(at)) all.push_back(at);
    }
    for (const auto& [at, wakes] : wanted_) {
        if (wakes) all.push_back(at);
    }
    return all;
}

void FlowSolver::update(double seconds, const Deadline& deadline) {
    if (is_resting()) return;
    failed_.clear();
    reload_disturbed();
    const double rate = 1 / (store_.grid().cell * seconds_per_step_and_metre);
    // A frame that is as long as a step must not miss it by rounding.
    for (steps_due_ += seconds * rate; steps_due_ > 1 - 1e-6 && (next_ || begin_step(deadline));) {
        step_group();
        if (deadline.passed()) break;
    }
    steps_due_ = is_resting() ? 0 : std::min(steps_due_, std::max(longest_backlog * rate, 1.0));
    for (auto& [at, tile] : tiles_) {
        if (tile.is_changed()) publish(at, tile, true);
    }
}

void FlowSolver::reload_disturbed() {
    for (const auto& [at, wakes] : std::exchange(disturbed_, {})) {
        const auto found = tiles_.find(at);
        if (found == tiles_.end()) continue;
        needs_review_ = true;
        const Result<SharedTile> water = is_closed_(at) ? still_loading() : store_.read(at);
        if (water) {
            found->second.load(**water);
            if (wakes) found->second.wake();
        } else {
            wanted_[at] = true;
            tiles_.erase(found);
        }
    }
}

bool FlowSolver::begin_step(const Deadline& deadline) {
    while (true) {
        if (std::exchange(needs_review_, false)) review();
        bool has_opened = false;
        for (auto it = wanted_.begin(); it != wanted_.end() && tiles_.size() < most_open_tiles;) {
            const auto [at, wakes] = *it++;
            if (is_closed_(at)) halt(at);
            if (is_closed_(at) || failed_.contains(at)) continue;
            const Result<SharedTile> water = store_.read(at);
            if (!water) failed_.insert(at);
            if (water) open(at, **water, wakes);
            has_opened = true;
            if (deadline.passed()) return false;
        }
        if (!has_opened) break;
    }
    // Water may be waiting to go into these, and may have calmed down by the time that it can.
    for (auto& [at, wakes] : wanted_) wakes = true;
    if (!tiles_.empty()) next_ = tiles_.begin()->first;
    return next_.has_value();
}

void FlowSolver::halt(TilePos at) {
    wanted_.erase(at);
    const SharedRecord record = store_.map().find(at);
    if (!record || !record->is_moving()) return;
    auto still = std::make_shared<WaterTile>(record->at_hand()->spans);
    still->amount = record->at_hand()->amount;
    store_.write(at, std::move(still), false);
}

void FlowSolver::open(TilePos at, const WaterTile& water, bool wakes) {
    wanted_.erase(at);
    const auto sources = sources_.find(at);
    FlowTile& tile = tiles_
                         .try_emplace(at, FlowRules(store_.grid().cell), water,
                                      sources != sources_.end() ? sources->second
                                                                : std::span<const TileSource>())
                         .first->second;
    for (int way = 0; way < 4; ++way) {
        if (const auto next = tiles_.find(at + tile_ways[way]); next != tiles_.end())
            tile.join(way, next->second);
    }
    if (wakes) tile.wake();
    needs_review_ = true;
}

void FlowSolver::review() {
    for (auto it = tiles_.begin(); it != tiles_.end();) {
        auto& [at, tile] = *it;
        bool is_needed = tile.is_restless();
        for (int way = 0; way < 4; ++way) {
            const FlowTile* next = tile.neighbour(way);
            is_needed = is_needed || (next != nullptr && next->is_restless());
            if (next == nullptr && tile.is_restless() && !is_closed_(at + tile_ways[way]))
                wanted_.try_emplace(at + tile_ways[way], false);
        }
        if (!is_needed) publish(at, tile, false);
        it = is_needed ? std::next(it) : tiles_.erase(it);
    }
}

void FlowSolver::publish(TilePos at, FlowTile& tile, bool is_moving) {
    const std::int64_t lost = tile.take_lost();
    store_.grid().has_sea() ? store_.totals().from_sea -= lost : store_.totals().fell_out += lost;
    const SharedRecord& record = store_.map().find(at);
    // The store is ahead of a tile that has been disturbed.
    if (!disturbed_.contains(at) && (tile.is_changed() || (record && record->is_moving())))
        store_.write(at, tile.publish(is_moving), is_moving);
}

void FlowSolver::step_group() {
    std::vector<FlowTile*> group;
    std::vector<bool> were_restless;
    auto next = tiles_.lower_bound(*next_);
    for (const std::size_t most = tiles_in_job * (workers_ != nullptr ? jobs_in_group : 1);
         next != tiles_.end() && group.size() < most; ++next) {
        group.push_back(&next->second);
        were_restless.push_back(next->second.is_restless());
    }
    const auto for_each_tile = [&](void (FlowTile::*part)()) {
        // Each step would queue more jobs behind workers that are busy.
        const bool are_free = last_jobs_.expired();
        const auto jobs =
            parallel_for(are_free ? workers_ : nullptr,
                         (group.size() + tiles_in_job - 1) / tiles_in_job, [&](std::size_t job) {
                             for (std::size_t i = job * tiles_in_job;
                                  i < std::min((job + 1) * tiles_in_job, group.size()); ++i)
                                 (group[i]->*part)();
                         });
        if (are_free) last_jobs_ = jobs;
    };
    for_each_tile(&FlowTile::drive);
    for (FlowTile* tile : group) tile->exchange(step_, store_.totals());
    for_each_tile(&FlowTile::settle);
    for (std::size_t i = 0; i < group.size(); ++i)
        needs_review_ = needs_review_ || group[i]->is_restless() != were_restless[i];

    next_ = next != tiles_.end() ? std::optional(next->first) : std::nullopt;
    if (next_) return;
    ++step_;
    steps_due_ -= 1;
}

}  // namespace karst::detail
