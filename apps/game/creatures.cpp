#include "game/creatures.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <sstream>

#include "game/loaded_ground.hpp"
#include "game/spawn_places.hpp"

namespace karst::game {
namespace {

constexpr double creature_speed = 3.5;
constexpr double seconds_between_plans = 0.4, seconds_remembered = 20;
// Metres.
constexpr double sense_distance = 40;
constexpr double close_enough = 1.5;
constexpr double at_point = 0.1;
/// Around a creature and its quarry, in which it finds a way.
constexpr Vec3 roaming_room = {16, 8, 16};

/// Smoke hides a player, and rock does not.
bool can_sense(const Smoke& smoke, const Walker& creature, WorldPos player) {
    if (length(player - creature.feet()) > sense_distance) return false;
    const Result<SmokeSight> sight = smoke.sight(creature.eye(), Walker(player).eye());
    return sight && !sight->is_blocked;
}

std::optional<WorldPos> nearest_sensed(const Smoke& smoke, const Walker& creature,
                                       std::span<const OtherPlayer> players) {
    std::optional<WorldPos> nearest;
    for (const OtherPlayer& player : players) {
        const bool is_nearer =
            !nearest || length(player.feet - creature.feet()) < length(*nearest - creature.feet());
        if (is_nearer && can_sense(smoke, creature, player.feet)) nearest = player.feet;
    }
    return nearest;
}

Bounds hunting_ground(WorldPos a, WorldPos b) {
    return {WorldPos{std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)} - roaming_room,
            WorldPos{std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)} + roaming_room};
}

Vec3 level_offset(WorldPos from, WorldPos to) { return {to.x - from.x, 0, to.z - from.z}; }

std::optional<WorldPos> read_position(std::istream& numbers) {
    WorldPos position;
    if (numbers >> position.x >> position.y >> position.z) return position;
    return std::nullopt;
}

}  // namespace

Result<OtherPlayer> Creatures::add(const WalkableGround& land, WorldPos feet) {
    if (creatures_.size() == max_count) {
        return Error{ErrorCode::too_large,
                     fmt::format("there are {} creatures already, which is the limit", max_count)};
    }
    if (const Result<Sample> there = land.world().sample(feet); !there) return there.error();
    creatures_.push_back({Walker(standing_place(land, feet).value_or(feet))});
    has_changed_ = true;
    return figure(creatures_.size() - 1);
}

Result<> Creatures::populate(const WalkableGround& land, std::string_view saved,
                             std::span<const WorldPos> scene) {
    const auto add_one = [&](WorldPos feet, std::optional<WorldPos> origin) -> Result<> {
        if (const Result<OtherPlayer> added = add(land, feet); !added) return added.error();
        creatures_.back().origin = origin;
        return {};
    };
    std::vector<WorldPos> missing(scene.begin(), scene.end());
    std::istringstream lines{std::string(saved)};
    for (std::string line; std::getline(lines, line);) {
        std::istringstream numbers(line);
        const std::optional<WorldPos> feet = read_position(numbers);
        const std::optional<WorldPos> origin = read_position(numbers);
        const auto listed = origin ? std::ranges::find(missing, *origin) : missing.end();
        if (!feet || (origin && listed == missing.end())) continue;
        if (origin) missing.erase(listed);
        if (Result<> added = add_one(*feet, origin); !added) return added;
    }
    if (!saved.empty()) missing.resize(std::min(missing.size(), max_count - creatures_.size()));
    for (const WorldPos feet : missing) {
        if (Result<> added = add_one(feet, feet); !added) return added;
    }
    has_changed_ = to_text() != saved;
    return {};
}

std::string Creatures::to_text() const {
    const auto text_of = [](WorldPos at) { return fmt::format("{} {} {}", at.x, at.y, at.z); };
    std::string text;
    for (const Creature& creature : creatures_) {
        text += text_of(creature.walker.feet());
        text += creature.origin ? ' ' + text_of(*creature.origin) + '\n' : "\n";
    }
    return text;
}

void Creatures::step(World& world, const WalkableGround& land, Navigation& navigation,
                     std::span<const OtherPlayer> players, double seconds) {
    std::vector<Bounds> areas;
    for (Creature& creature : creatures_) {
        const WorldPos feet = creature.walker.feet();
        if (!can_walk(world, feet)) continue;
        creature.sense(land.world().smoke(), players, seconds);
        const std::optional<WorldPos>& quarry = creature.quarry;
        if (quarry) areas.push_back(hunting_ground(feet, *quarry));
        creature.until_plan -= seconds;
        if (!quarry || length(*quarry - feet) < close_enough) {
            creature.route.clear();
        } else if (creature.until_plan <= 0) {
            creature.plan(navigation, *quarry);
        }
        creature.walk(land, seconds);
        has_changed_ = has_changed_ || creature.walker.feet() != feet;
    }
    // Where they are spread too far for one mesh, the oldest get it.
    while (!navigation.keep(areas)) areas.resize(areas.size() / 2);
}

std::vector<OtherPlayer> Creatures::figures() const {
    std::vector<OtherPlayer> all(creatures_.size());
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = figure(i);
    return all;
}

std::vector<Capsule> Creatures::bodies() const {
    std::vector<Capsule> all(creatures_.size());
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = creatures_[i].walker.body();
    return all;
}

OtherPlayer Creatures::figure(std::size_t index) const {
    return {{creature_mark | static_cast<std::uint32_t>(index + 1)},
            creatures_[index].walker.feet()};
}

void Creatures::Creature::sense(const Smoke& smoke, std::span<const OtherPlayer> players,
                                double seconds) {
    until_forgotten -= seconds;
    if (const std::optional<WorldPos> sensed = nearest_sensed(smoke, walker, players)) {
        quarry = sensed;
        until_forgotten = seconds_remembered;
    } else if (until_forgotten <= 0) {
        quarry.reset();
    }
}

void Creatures::Creature::plan(const Navigation& navigation, WorldPos goal) {
    until_plan = seconds_between_plans;
    const Result<Path> path = navigation.find_path(walker.feet(), goal);
    if (!path || path->points.empty()) return;
    route.assign(path->points.rbegin(), path->points.rend());
    // The first is where it stands, or beside that at the edge of the mesh.
    if (route.size() > 1) route.pop_back();
}

void Creatures::Creature::walk(const WalkableGround& land, double seconds) {
    const WorldPos before = walker.feet();
    while (!route.empty() && length(level_offset(before, route.back())) < at_point)
        route.pop_back();
    if (route.empty() || seconds <= 0) return walker.walk(land, {}, seconds);
    const Vec3 way = level_offset(before, route.back());
    const double distance = std::min(length(way), creature_speed * seconds);
    walker.walk(land, {normalized(way) * (distance / seconds), is_stuck}, seconds);
    is_stuck = walker.on_ground() && length(walker.feet() - before) < distance / 10;
}

}  // namespace karst::game
