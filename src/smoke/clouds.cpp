#include "smoke/clouds.hpp"

#include <algorithm>

#include "core/checks.hpp"

namespace karst::detail {
namespace {

/// For how long the past can be asked about.
constexpr Millis remembered = 2000;
/// A change of walls takes effect this much later, by when most clients have heard of it; and no
/// two come closer together.
constexpr Millis notice = 300;
constexpr std::size_t max_spreads = 64;
/// The natural logarithm of 10.
constexpr double blocking_depth = 2.302585;

bool wants_spread(const CloudState& cloud, Millis now) {
    if (cloud.spreads.empty()) return cloud.schedule.started != never;
    return cloud.is_stale && cloud.spreads.back()->cause().since <= now;
}

}  // namespace

void Clouds::set_time(double seconds, Clock clock) {
    if (clock < clock_) return;
    const Millis shift = to_millis(seconds) - now();
    seconds_ = seconds;
    if (std::exchange(clock_, clock) == clock || !is_authority_) return;
    holes_.clear();
    for (auto& [id, cloud] : clouds_) {
        for (Millis* time : {&cloud.schedule.started, &cloud.schedule.stopped})
            *time += *time != never ? shift : 0;
        cloud.forget_spreads();
    }
}

Result<CloudState*> Clouds::find(CloudId id) {
    const auto found = clouds_.find(id);
    if (found == clouds_.end())
        return Error{ErrorCode::not_found, "there is no cloud " + std::to_string(id.value)};
    CloudState& cloud = found->second;
    if (is_authority_ && cloud.spreads.empty() && wants_spread(cloud, now())) {
        if (auto made = spread(cloud); !made) return made.error();
    }
    return &cloud;
}

std::vector<SmokeHole> Clouds::holes_at(Millis time) const {
    std::vector<SmokeHole> open;
    for (const TimedHole& hole : holes_) {
        if (hole.opened <= time && time < hole.closes()) open.push_back(hole.at(time));
    }
    return open;
}

Result<SmokeSight> Clouds::sight(WorldPos from, WorldPos to, Millis time, bool counts_holes) {
    const std::vector<SmokeHole> holes = counts_holes ? holes_at(time) : std::vector<SmokeHole>();
    SmokeSight sight;
    for (const auto& [id, cloud] : clouds_) {
        if (!touches({{from, to, 0}}, cloud.lattice.bounds_of(cloud.lattice.box))) continue;
        const Result<CloudState*> spread_cloud = find(id);
        if (!spread_cloud) return spread_cloud.error();
        const double thickness = thickness_along(**spread_cloud, time, from, to, holes);
        sight.thickness += thickness;
        sight.depth += thickness * cloud.smoke.opacity;
    }
    sight.is_blocked = sight.depth > blocking_depth;
    return sight;
}

Result<CloudId> Clouds::add(const CloudDef& def) {
    if (auto checked = Checks().position("the smoke's position", def.position).result(); !checked)
        return checked.error();
    if (auto checked = check(def.smoke); !checked) return checked.error();
    const SmokeDef smoke = rounded(def.smoke);
    if (auto checked = check(smoke); !checked) return checked.error();
    if (clouds_.size() >= Smoke::max_clouds)
        return Error{ErrorCode::too_large, "a world may have 1024 clouds at most"};
    const Result<WorldPos> origin = environment_.free_point(def.position);
    if (!origin) return origin.error();
    ++last_.value;
    CloudState& cloud = put({last_, rounded(*origin), smoke, def.seed.value_or(last_.value)});
    if (!def.is_idle) cloud.schedule.started = now();
    return last_;
}

void Clouds::reschedule(CloudState& cloud, const Schedule& schedule) {
    if (schedule.started == never && is_authority_) cloud.forget_spreads();
    cloud.schedule = schedule;
}

void Clouds::remove(CloudId id) {
    const auto cloud = clouds_.extract(id);
    grids_.erase(id);
    if (cloud && cloud.mapped().told != SmokePhase::finished)
        events_.push_back({id, SmokePhase::finished});
}

void Clouds::open_hole(const SmokeHole& hole) {
    const auto is_near = [&](const auto& it) {
        return touches(hole, it.second.lattice.bounds_of(it.second.lattice.box));
    };
    if (std::ranges::none_of(clouds_, is_near)) return;
    put_hole({{rounded(hole.shape.from), rounded(hole.shape.to), hole.shape.radius},
              hole.end_radius,
              hole.seconds},
             now());
}

std::vector<SmokeEvent> Clouds::update(const Deadline& deadline) {
    note_changes();
    std::erase_if(holes_,
                  [&](const TimedHole& hole) { return hole.closes() + remembered < now(); });
    std::vector<CloudId> ended;
    for (auto& [id, cloud] : clouds_) {
        auto& spreads = cloud.spreads;
        while (spreads.size() > 1 &&
               spreads[1]->cause().since + Spread::memory_of(cloud.smoke) + remembered <= now())
            spreads.pop_front();
        tell_phases(cloud, events_);
        if (is_authority_ && cloud.told == SmokePhase::finished) ended.push_back(id);
    }
    for (const CloudId id : ended) {
        CloudState& cloud = clouds_.at(id);
        cloud.smoke.is_reusable ? reschedule(cloud, {}) : remove(id);
    }
    auto next = clouds_.upper_bound(turn_);
    for (std::size_t left = is_authority_ ? clouds_.size() : 0; left > 0; --left, ++next) {
        if (next == clouds_.end()) next = clouds_.begin();
        if (!wants_spread(next->second, now())) continue;
        const Deadline began(0);
        static_cast<void>(spread(next->second));  // It is tried again in the next update.
        turn_ = next->first;
        // The next would take about as long.
        if (deadline.seconds_left() < -began.seconds_left()) break;
    }
    return std::exchange(events_, {});
}

void Clouds::follow_server() {
    is_authority_ = false;
    holes_.clear();
    while (!clouds_.empty()) remove(clouds_.begin()->first);
}

CloudState& Clouds::put(CloudState cloud) {
    const CloudId id = cloud.id;
    if (const auto old = clouds_.find(id); old != clouds_.end()) cloud.told = old->second.told;
    return clouds_.insert_or_assign(id, std::move(cloud)).first->second;
}

const Spread& Clouds::put_spread(CloudState& cloud, Spread::Cause cause, bool has_walls) {
    note_changes();
    const WallSource given = [&](BlockPos block) {
        const auto found = cause.walls.find(block);
        return found != cause.walls.end() ? found->second : Walls{};
    };
    // After a failure the spread is not the server's, which then sends its own walls.
    Result<> status;
    const std::vector<SmokePos> order =
        flooder_.flood(cloud.lattice, cloud.smoke, cloud.seed, cause.source,
                       has_walls ? given : own_walls(cloud, cause.walls, status));
    return append(cloud, std::move(cause), order);
}

void Clouds::put_hole(const SmokeHole& hole, Millis opened) {
    holes_.push_back({hole, opened, ++last_hole_});
    if (holes_.size() > Smoke::max_holes) holes_.pop_front();
}

void Clouds::note_changes() {
    for (const Bounds& region : environment_.take_changes()) {
        for (auto& [id, cloud] : clouds_) {
            const GridBox<BlockSpace> blocks = cloud.lattice.blocks_in(region);
            if (!blocks.empty() && std::erase_if(cloud.probed, [&](const auto& it) {
                                       return blocks.contains(it.first);
                                   }) > 0)
                cloud.is_stale = true;
        }
    }
}

WallSource Clouds::own_walls(CloudState& cloud, WallMap& used, Result<>& status) {
    return [this, &cloud, &used, &status](BlockPos block) {
        if (!cloud.lattice.blocks().contains(block)) return Walls{};
        auto found = cloud.probed.find(block);
        if (found == cloud.probed.end() && status) {
            const Result<Walls> walls = environment_.walls_of(cloud.lattice, block);
            if (walls) found = cloud.probed.emplace(block, *walls).first;
            if (!walls) status = walls.error();
        }
        if (!status) return Walls{UINT64_MAX, UINT64_MAX, UINT64_MAX};
        if (found->second != Walls{}) used.insert(*found);
        return found->second;
    };
}

Result<> Clouds::spread(CloudState& cloud) {
    note_changes();
    const Spread* before = cloud.spreads.empty() ? nullptr : cloud.spreads.back().get();
    Spread::Cause cause{before != nullptr ? now() + notice : -never};
    Result<> status;
    const WallSource walls = own_walls(cloud, cause.walls, status);
    // Where rock has closed over its origin, it goes on from the first voxel that is left.
    for (std::size_t i = 0;
         before != nullptr && i < before->voxels().size() && is_enclosed(cause.source, walls); ++i)
        cause.source = before->voxels()[i].at;
    const std::vector<SmokePos> order =
        flooder_.flood(cloud.lattice, cloud.smoke, cloud.seed, cause.source, walls);
    if (!status) return status;
    cloud.is_stale = false;
    if (before != nullptr && before->checksum() == checksum_of(order)) return {};
    append(cloud, std::move(cause), order);
    if (watcher_) watcher_(cloud);
    return {};
}

const Spread& Clouds::append(CloudState& cloud, Spread::Cause cause,
                             std::span<const SmokePos> order) {
    if (cloud.spreads.size() >= max_spreads) cloud.spreads.pop_front();
    const Spread* before = cloud.spreads.empty() ? nullptr : cloud.spreads.back().get();
    return *cloud.spreads.emplace_back(
        std::make_shared<const Spread>(std::move(cause), order, cloud.smoke, cloud.seed, before));
}

// A long update skips no phase.
void Clouds::tell_phases(CloudState& cloud, std::vector<SmokeEvent>& events) const {
    const SmokePhase phase = cloud.schedule.phase_at(cloud.smoke, now());
    while (cloud.told != phase) {
        cloud.told =
            phase < cloud.told ? phase : static_cast<SmokePhase>(static_cast<int>(cloud.told) + 1);
        const bool was_cut_short =
            cloud.told == SmokePhase::sustained && phase > cloud.told &&
            cloud.schedule.stopped < cloud.schedule.started + to_millis(cloud.smoke.expansion);
        if (!was_cut_short) events.push_back({cloud.id, cloud.told});
    }
}

}  // namespace karst::detail
