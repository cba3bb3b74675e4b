#include <karst/smoke.hpp>
#include <karst/world.hpp>

#include "api/world_parts.hpp"
#include "core/checks.hpp"

namespace karst {
namespace {

using detail::Checks;
using detail::CloudState;
using detail::Millis;
using detail::WorldParts;

/// `change` gets the schedule and the time.
template <class Change>
Result<> reschedule(const std::weak_ptr<WorldParts>& link, CloudId id, Change&& change) {
    return with_authority(link, [&](WorldParts& world) -> Result<> {
        const Result<CloudState*> cloud = world.clouds.find(id);
        if (!cloud) return cloud.error();
        detail::Schedule schedule = (*cloud)->schedule;
        change(schedule, world.clouds.now());
        world.clouds.reschedule(**cloud, schedule);
        return {};
    });
}

/// `view` gets the cloud, and all of them.
template <class View>
auto view_cloud(const std::weak_ptr<WorldParts>& link, CloudId id, View&& view) {
    using Answer =
        Result<decltype(view(std::declval<CloudState&>(), std::declval<detail::Clouds&>()))>;
    return with_world(link, [&](WorldParts& world) -> Answer {
        const Result<CloudState*> cloud = world.clouds.find(id);
        return cloud ? Answer(view(**cloud, world.clouds)) : cloud.error();
    });
}

Result<Millis> checked_time(double seconds) {
    if (auto checked = Checks().range("the time", seconds, -1e12, 1e12, "s").result(); !checked)
        return checked.error();
    return detail::to_millis(seconds);
}

}  // namespace

Smoke World::smoke() const { return Smoke(parts_->self); }

Result<CloudId> Smoke::add(const CloudDef& def) {
    return with_authority(world_, [&](WorldParts& world) { return world.clouds.add(def); });
}

Result<> Smoke::remove(CloudId id) {
    Result<> idled = reset(id);
    if (idled) with_world(world_, [&](WorldParts& world) { world.clouds.remove(id); });
    return idled;
}

Result<> Smoke::start(CloudId id, double age) {
    if (auto checked = Checks().range("the age", age, 0, 1e9, "s").result(); !checked)
        return checked;
    return reschedule(world_, id, [&](detail::Schedule& schedule, Millis now) {
        schedule = {now - detail::to_millis(age)};
    });
}

Result<> Smoke::stop(CloudId id) {
    return reschedule(world_, id, [](detail::Schedule& schedule, Millis now) {
        if (schedule.started <= now) schedule.stopped = std::min(schedule.stopped, now);
    });
}

Result<> Smoke::reset(CloudId id) {
    return reschedule(world_, id,
                      [](detail::Schedule& schedule, Millis /*now*/) { schedule = {}; });
}

Result<> Smoke::open_hole(const SmokeHole& hole) {
    return with_authority(world_, [&](WorldParts& world) {
        Result<> checked = detail::check(hole);
        if (checked) world.clouds.open_hole(hole);
        return checked;
    });
}

void Smoke::set_obstacles(SmokeObstacles obstacles) {
    with_world(world_,
               [&](WorldParts& world) { world.smoke_walls.set_obstacles(std::move(obstacles)); });
}

Result<> Smoke::report_change(const Bounds& region) {
    return with_world(world_, [&](WorldParts& world) {
        Result<> checked = detail::check(region);
        if (checked) world.smoke_walls.report(region);
        return checked;
    });
}

double Smoke::time() const {
    return with_world(world_, [&](WorldParts& world) { return world.clouds.seconds(); });
}

Result<> Smoke::set_time(double seconds) {
    if (const Result<Millis> time = checked_time(seconds); !time) return time.error();
    return with_world(world_, [&](WorldParts& world) {
        world.clouds.set_time(seconds, detail::Clouds::Clock::game);
        return Result<>{};
    });
}

std::vector<CloudId> Smoke::clouds() const {
    return with_world(world_, [&](WorldParts& world) {
        const auto ids = std::views::keys(world.clouds.all());
        return std::vector(ids.begin(), ids.end());
    });
}

Result<Cloud> Smoke::cloud(CloudId id, std::optional<double> time) const {
    const Result<Millis> then = checked_time(time.value_or(this->time()));
    if (!then) return then.error();
    return view_cloud(world_, id,
                      [&](const CloudState& cloud, auto& /*all*/) { return cloud.at(*then); });
}

std::vector<SmokeHole> Smoke::holes() const {
    return with_world(world_,
                      [&](WorldParts& world) { return world.clouds.holes_at(world.clouds.now()); });
}

Result<SmokeSight> Smoke::sight(WorldPos from, WorldPos to, const SightOptions& options) const {
    if (auto checked = Checks().position("the eye", from).position("the target", to).result();
        !checked)
        return checked.error();
    const Result<Millis> then = checked_time(options.time.value_or(time()));
    if (!then) return then.error();
    return with_world(world_, [&](WorldParts& world) {
        return world.clouds.sight(from, to, *then, options.counts_holes);
    });
}

Result<std::vector<Bounds>> Smoke::boxes(CloudId id) const {
    return view_cloud(world_, id, [](const CloudState& cloud, detail::Clouds& all) {
        return detail::merged_boxes(cloud, all.now());
    });
}

Result<SmokeGrid> Smoke::take_grid(CloudId id) {
    return view_cloud(world_, id, [](const CloudState& cloud, detail::Clouds& all) {
        return all.take_grid(cloud);
    });
}

}  // namespace karst
