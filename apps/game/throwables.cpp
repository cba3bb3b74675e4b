#include "game/throwables.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "game/loaded_ground.hpp"
#include "scene/tool_keys.hpp"
#include "scene/user_text.hpp"

namespace karst::game {
namespace {

constexpr double throw_speed = 14, grenade_gravity = 9.81;
constexpr double fuse_seconds = 2, longest_flight_step = 1.0 / 30;
/// The shares of its speed that a bounce leaves, off the ground and along it.
constexpr double rebound = 0.3, skid = 0.55;
// Metres.
constexpr double grenade_radius = 0.08, blast_radius = 3;
constexpr double shot_range = 100, muzzle_radius = 0.5, shot_spread = 0.02;
constexpr double boulder_radius = 0.8, boulder_distance = 4;
constexpr std::string_view boulder_prefix = "boulder-";

/// By their numbers, which rise. Those of a save are among them.
std::multimap<double, VolumeId> boulders_of(const World& world) {
    std::multimap<double, VolumeId> boulders;
    for (const Volume& volume : world.volumes()) {
        const std::string_view name = volume.def().name;
        if (volume.def().tag != "boulder" || !name.starts_with(boulder_prefix)) continue;
        const std::string_view rest = name.substr(boulder_prefix.size());
        if (const auto number = parse_number(rest.substr(0, rest.find('@'))))
            boulders.emplace(*number, volume.id());
    }
    return boulders;
}

/// Ahead and short of any wall; or if there is rock in that place, over it or beside it.
std::optional<WorldPos> room_for_boulder(const WalkableGround& land, WorldPos eye, Vec3 direction,
                                         double distance) {
    constexpr double clearance = boulder_radius * 1.1;
    const std::optional<Hit> wall = land.cast(eye, direction, distance + clearance);
    const WorldPos ahead =
        wall ? wall->point + wall->normal * (clearance * 1.1) : eye + direction * distance;
    for (const Vec3 side : {Vec3{}, Vec3{.x = 1}, Vec3{.x = -1}, Vec3{.z = 1}, Vec3{.z = -1}}) {
        const WorldPos beside = ahead + side * clearance;
        if (side != Vec3{} && land.cast(ahead, side, clearance)) continue;
        for (int lift = 0; lift < 6; ++lift) {
            const WorldPos centre = beside + Vec3{0, lift * 0.4, 0};
            const auto rock = land.world().overlap(Sphere{centre, clearance});
            if (rock && !*rock && length(centre - eye) > clearance) return centre;
        }
    }
    return std::nullopt;
}

/// Whether the player could dig where the boulder lies.
bool may_take(const Digger& player, const Volume& boulder) {
    return bool{player.check({.place = Sphere{boulder.transform().position, boulder_radius},
                              .needs_reach = false,
                              .is_paced = false})};
}

}  // namespace

Result<Vec3> checked_aim(Vec3 aim) {
    const double size = length(aim);
    if (std::isnormal(size)) return aim / size;
    return Error{.message =
                     fmt::format("the aim is {} {} {}; it must be a direction, such as 1 0 0",
                                 aim.x, aim.y, aim.z)};
}

Result<> Throwables::act(Digger& player, WorldPos eye, Act kind, Vec3 aim) {
    const Result<Vec3> direction = checked_aim(aim);
    if (!direction) return direction.error();
    if (std::ranges::find(allowed_, kind) == allowed_.end()) {
        return Error{ErrorCode::not_allowed,
                     fmt::format("{} is not among the acts of the scene's [player]",
                                 scene::act_names[static_cast<std::size_t>(kind)])};
    }
    if (kind == Act::shot) return shoot(eye, *direction);
    if (kind == Act::boulder) return drop_boulder(player, eye, *direction);
    if (grenades_.size() == max_projectiles) {
        return Error{
            ErrorCode::too_large,
            fmt::format("{} grenades have yet to go off, which is the limit", max_projectiles)};
    }
    if (kind == Act::grenade) {
        if (Result<> charged = player.charge({Tool::dig}); !charged) return charged;
    }
    grenades_.push_back({{kind, eye},
                         *direction * throw_speed,
                         player.author(),
                         fuse_seconds,
                         {eye, player.def().throw_reach}});
    return {};
}

void Throwables::step(double seconds) {
    for (Grenade& grenade : grenades_) {
        const double flight = (length(grenade.velocity) + grenade_gravity * seconds) * seconds;
        if (!is_loaded(world_, grenade.body.position,
                       std::min(flight, shot_range) + 3 * blast_radius))
            continue;
        for (double left = seconds; left > 0 && grenade.fuse > 0;) {
            const double slice = std::min({left, grenade.fuse, longest_flight_step});
            fly(grenade, slice);
            grenade.fuse -= slice;
            left -= slice;
        }
        if (grenade.fuse <= 0) set_off(grenade);
    }
    std::erase_if(grenades_, [](const Grenade& grenade) { return grenade.fuse <= 0; });
}

std::vector<Projectile> Throwables::projectiles() const {
    std::vector<Projectile> all(grenades_.size());
    std::ranges::transform(grenades_, all.begin(), &Grenade::body);
    return all;
}

Result<> Throwables::shoot(WorldPos eye, Vec3 direction) {
    // It ends where the ground is not in memory.
    constexpr double stretch = shot_range / 10;
    double range = 0;
    while (range < shot_range &&
           is_loaded(world_, eye + direction * (range + stretch / 2), stretch / 2))
        range += stretch;
    if (const std::optional<Hit> rock = land_.cast(eye, direction, range)) range = rock->distance;
    return world_.smoke().open_hole(
        {{eye, eye + direction * range, muzzle_radius}, muzzle_radius + range * shot_spread});
}

Result<> Throwables::drop_boulder(Digger& player, WorldPos eye, Vec3 direction) {
    const DiggerDef& rules = player.def();
    PlayerAction action{.tool = Tool::build,
                        .material = rules.build_materials.empty() ? "" : rules.build_materials[0]};
    if (Result<> allowed = player.check(action); !allowed) return allowed;
    const std::optional<WorldPos> centre =
        room_for_boulder(land_, eye, direction, std::min(boulder_distance, rules.reach));
    if (!centre)
        return Error{ErrorCode::blocked, "there is no room for a boulder; aim at open space"};
    action.place = Sphere{*centre, boulder_radius};
    if (Result<> allowed = player.check(action); !allowed) return allowed;

    const std::multimap<double, VolumeId> older = boulders_of(world_);
    const auto oldest = std::ranges::find_if(
        older, [&](const auto& it) { return may_take(player, *world_.volume(it.second)); });
    if (older.size() >= max_boulders && oldest == older.end()) {
        return Error{ErrorCode::not_allowed,
                     fmt::format("there are {} boulders, and the player may take none of them away",
                                 older.size())};
    }
    VolumeDef def{.name = fmt::format("{}{}{}", boulder_prefix,
                                      older.empty() ? 1 : older.rbegin()->first + 1, suffix_),
                  .base = Block{.shape = BlockShape::ellipsoid},
                  .position = *centre,
                  .size = Vec3{2, 2, 2} * boulder_radius,
                  .object = Object{.cells = 24},
                  .tag = "boulder"};
    def.fill = action.material;
    def.collapse.faces.clear();
    const Result<VolumeId> added = world_.add_volume(def);
    if (!added) return added.error();
    const Result<> released = world_.release(*added);
    if (Result<> charged = released ? player.charge(action) : released; !charged) {
        static_cast<void>(world_.remove_volume(*added));
        return charged;
    }
    return older.size() < max_boulders ? Result<>() : world_.remove_volume(oldest->second);
}

void Throwables::fly(Grenade& grenade, double seconds) const {
    Vec3& velocity = grenade.velocity;
    WorldPos& position = grenade.body.position;
    velocity.y -= grenade_gravity * seconds;
    const Vec3 direction = normalized(velocity);
    const std::optional<Hit> hit =
        land_.cast(position, direction, length(velocity) * seconds + grenade_radius);
    if (!hit) {
        position = position + velocity * seconds;
        return;
    }
    // Back along its own way, which is known to be free.
    position = position + direction * std::max(hit->distance - grenade_radius, 0.0);
    const Vec3 inward = hit->normal * dot(velocity, hit->normal);
    velocity = (velocity - inward) * skid - inward * rebound;
}

/// It is a dud if the rules refuse it, its thrower has left, or there are too many clouds.
void Throwables::set_off(const Grenade& grenade) {
    const WorldPos place = grenade.body.position;
    if (grenade.body.kind == Act::grenade) {
        if (length(place - grenade.reach.centre) > grenade.reach.radius) return;
        return static_cast<void>(world_.edit(
            Explosion{.centre = place, .radius = blast_radius, .power = 3, .rubble = rubble_lumps},
            {.author = grenade.thrower}));
    }
    CloudDef cloud{place, smoke_};
    cloud.smoke.is_reusable = false;  // Nobody would start it again.
    static_cast<void>(world_.smoke().add(cloud));
}

}  // namespace karst::game
