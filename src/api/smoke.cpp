#include <karst/smoke.hpp>
#include <karst/world.hpp>

#include "api/world_parts.hpp"
#include "core/checks.hpp"

namespace karst {
namespace {

using detail::Checks;
using detail::CloudState;
using detail::Millis;

/// `change` gets the schedule and the time.
template <class Change>
Result<> reschedule(detail::WorldParts& world, CloudId id, Change&& change) {
    return world.as_authority([&]() -> Result<> {
        const Result<CloudState*> cloud = world.clouds.find(id);
        if (!cloud) return cloud.error();
        detail::Schedule schedule = (*cloud)->schedule;
        change(schedule, world.clouds.now());
        world.clouds.reschedule(**cloud, schedule);
        return {};
    });
}

/// `view` gets the cloud.
template <class View>
auto view_cloud(detail::WorldParts& world, CloudId id, View&& view) {
    using Answer = Result<decltype(view(std::declval<CloudState&>()))>;
    return world.read([&]() -> Answer {
        const Result<CloudState*> cloud = world.clouds.find(id);
        return cloud ? Answer(view(**cloud)) : cloud.error();
    });
}

Result<Millis> checked_time(double seconds) {
    if (auto checked = Checks().range("the time", seconds, -1e12, 1e12, "s").result(); !checked)
        return checked.error();
    return detail::to_millis(seconds);
}

}  // namespace

Smoke World::smoke() const { return Smoke(*parts_); }

Result<CloudId> Smoke::add(const CloudDef& def) {
    return world_->as_authority([&] { return world_->clouds.add(def); });
}

Result<> Smoke::remove(CloudId id) {
    Result<> idled = reset(id);
    if (idled) world_->clouds.remove(id);
    return idled;
}

Result<> Smoke::start(CloudId id, double age) {
    if (auto checked = Checks().range("the age", age, 0, 1e9, "s").result(); !checked)
        return checked;
    return reschedule(*world_, id, [&](detail::Schedule& schedule, Millis now) {
        schedule = {now - detail::to_millis(age)};
    });
}

Result<> Smoke::stop(CloudId id) {
    return reschedule(*world_, id, [](detail::Schedule& schedule, Millis now) {
        if (schedule.started <= now) schedule.stopped = std::min(schedule.stopped, now);
    });
}

Result<> Smoke::reset(CloudId id) {
    return reschedule(*world_, id,
                      [](detail::Schedule& schedule, Millis /*now*/) { schedule = {}; });
}

Result<> Smoke::open_hole(const SmokeHole& hole) {
    return world_->as_authority([&] {
        Result<> checked = detail::check(hole);
        if (checked) world_->clouds.open_hole(hole);
        return checked;
    });
}

void Smoke::set_obstacles(SmokeObstacles obstacles) {
    world_->smoke_walls.set_obstacles(std::move(obstacles));
}

Result<> Smoke::report_change(const Bounds& region) {
    Result<> checked = detail::check(region);
    if (checked) world_->smoke_walls.report(region);
    return checked;
}

double Smoke::time() const { return world_->clouds.seconds(); }

Result<> Smoke::set_time(double seconds) {
    if (const Result<Millis> time = checked_time(seconds); !time) return time.error();
    world_->clouds.set_time(seconds, detail::Clouds::Clock::game);
    return {};
}

std::vector<CloudId> Smoke::clouds() const {
    std::vector<CloudId> ids;
    ids.reserve(world_->clouds.all().size());
    for (const auto& [id, cloud] : world_->clouds.all()) ids.push_back(id);
    return ids;
}

Result<Cloud> Smoke::cloud(CloudId id, std::optional<double> time) const {
    const Result<Millis> then = checked_time(time.value_or(this->time()));
    if (!then) return then.error();
    return view_cloud(*world_, id, [&](const CloudState& cloud) { return cloud.at(*then); });
}

std::vector<SmokeHole> Smoke::holes() const {
    return world_->clouds.holes_at(world_->clouds.now());
}

Result<SmokeSight> Smoke::sight(WorldPos from, WorldPos to, const SightOptions& options) const {
    if (auto checked = Checks().position("the eye", from).position("the target", to).result();
        !checked)
        return checked.error();
    const Result<Millis> then = checked_time(options.time.value_or(time()));
    if (!then) return then.error();
    return world_->read([&]() -> Result<SmokeSight> {
        return world_->clouds.sight(from, to, *then, options.counts_holes);
    });
}

Result<std::vector<Bounds>> Smoke::boxes(CloudId id) const {
    return view_cloud(*world_, id, [&](const CloudState& cloud) {
        return detail::merged_boxes(cloud, world_->clouds.now());
    });
}

Result<SmokeGrid> Smoke::take_grid(CloudId id) {
    return view_cloud(*world_, id,
                      [&](const CloudState& cloud) { return world_->clouds.take_grid(cloud); });
}

}  // namespace karst
