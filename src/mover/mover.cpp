#include <karst/mover.hpp>

#include <limits>
#include <tuple>

#include "core/checks.hpp"
#include "mover/body_probe.hpp"
#include "volume/query_filter.hpp"

namespace karst {
namespace detail {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double longest_step = 60;
constexpr double longest_substep = 0.05;

Checks checked(const MoverDef& def) {
    Checks checks;
    checks.range("MoverDef.radius", def.radius, 0.05, 10, "m")
        .range("MoverDef.height", def.height, 2 * def.radius, 100, "m")
        .range("MoverDef.eye_height", def.eye_height, 0, def.height, "m")
        .range("MoverDef.step_height", def.step_height, 0.6 * def.radius, def.height / 2, "m")
        .range("MoverDef.max_slope", def.max_slope, 10, 80, "degrees")
        .range("MoverDef.max_speed", def.max_speed, 0, 1000, "m/s")
        .range("MoverDef.jump_speed", def.jump_speed, 0, 1000, "m/s")
        .range("MoverDef.gravity", def.gravity, 0.01, 1000, "m/s²")
        .range("MoverDef.max_fall_speed", def.max_fall_speed, 0.01, 1000, "m/s")
        .range("MoverDef.swim_speed", def.swim_speed, 0, 1000, "m/s");
    return checks;
}

Vec3 level_velocity(Vec3 wanted, double max_speed) {
    wanted.y = 0;
    const double speed = length(wanted);
    return speed > max_speed ? wanted * (max_speed / speed) : wanted;
}

/// One step of one mover.
class MoverStep {
public:
    MoverStep(MoverQueries& land, const MoverDef& def, const MoverState& state)
        : land_(land), probe_(land, def), def_(def), state_(state) {
        land.set_least_drop(def.step_height + step_down());
    }

    const MoverState& state() const { return state_; }

    /// Follows the platform to where it is now, and gives the offset.
    Vec3 ride() {
        const VolumeView* platform = find_platform();
        if (platform == nullptr) return {};
        const Transform& now = platform->frame().transform();
        // The way there and back rounds, and one who stands on still ground must stay still.
        if (now.to_local(state_.feet) == state_.foothold) return {};
        const WorldPos from = state_.feet;
        state_.feet = from + held_back(now.to_world(state_.foothold) - from);
        return state_.feet - from;
    }

    /// `climb` is the speed at which it wants to swim upward.
    void walk(const MoverInput& input, double climb, double seconds) {
        const double substeps = std::ceil(std::max(
            seconds / longest_substep, seconds * length(input.velocity) / longest_stride()));
        const bool is_idle = input.velocity == Vec3{} && !input.jump;
        unbury();
        for (std::int64_t done = 0; static_cast<double>(done) < substeps; ++done) {
            const WorldPos before = state_.feet;
            advance(input, climb, seconds / substeps);
            if (land_.failure() || (is_idle && state_.on_ground && state_.feet == before)) break;
        }
        note_foothold();
    }

private:
    const VolumeView* find_platform() const {
        return state_.platform ? land_.volume(state_.platform, state_.feet) : nullptr;
    }

    /// What is left of a ride's offset where something else is in the way.
    Vec3 held_back(Vec3 offset) {
        // A platform that goes further at once has been teleported, and takes its rider along.
        constexpr double longest_drive = 8;
        const Vec3 ahead = normalized({offset.x, 0, offset.z});
        double run = length({offset.x, 0, offset.z});
        if (run == 0 || length(offset) > longest_drive) return offset;
        for (const double height : {def_.step_height, def_.height / 2, def_.height - slack()}) {
            const Ray ray{above(state_.feet, height), ahead, run + def_.radius};
            if (const auto wall = land_.cast_past(state_.platform, ray))
                run = std::clamp(wall->distance - def_.radius, 0.0, run);
        }
        return ahead * run + Vec3{.y = offset.y};
    }

    void note_foothold() {
        if (!state_.on_ground && state_.platform) {
            const double jump = def_.jump_speed * def_.jump_speed / (2 * def_.gravity);
            const auto under = probe_.floor(state_.feet, jump + def_.height);
            if (!under || under->volume != state_.platform) state_.platform = {};
        }
        const VolumeView* platform = find_platform();
        if (platform == nullptr) state_.platform = {};
        state_.foothold =
            platform != nullptr ? platform->frame().transform().to_local(state_.feet) : Vec3{};
    }

    void unbury() {
        if (const WorldPos free = probe_.free_place(state_.feet, infinity); free != state_.feet)
            state_ = {free};
    }

    void advance(const MoverInput& input, double climb, double seconds) {
        const auto water = land_.water_at(above(state_.feet, def_.step_height / 2));
        const double depth = water ? water->surface - state_.feet.y : 0;
        // One who has jumped flies on until the water would slow them down.
        state_.is_swimming =
            depth > 0.9 * floating_depth() && -state_.fall_speed <= def_.swim_speed;
        if (state_.is_swimming) return swim(input, climb, *water, seconds);
        const double wet = std::min(depth / floating_depth(), 1.0);
        water ? drift((input.velocity * (1 - wet / 2) + water->flow * (wet * wet)) * seconds)
              : stride(input.velocity * seconds);
        if (input.jump && state_.on_ground) {
            const auto floor = probe_.floor(state_.feet, step_down());
            if (floor && !probe_.is_too_steep(state_.feet, *floor)) {
                state_.fall_speed = -def_.jump_speed;
                state_.on_ground = false;
            }
        }
        fall(std::min(state_.fall_speed + def_.gravity * seconds, def_.max_fall_speed), seconds);
        unbury();
    }

    void swim(const MoverInput& input, double climb, const WaterSample& water, double seconds) {
        // Per second: how fast it comes to the speed that it wants, and to the depth that it floats
        // at.
        constexpr double drag = 8, buoyancy = 2;
        drift((level_velocity(input.velocity, def_.swim_speed) + water.flow) * seconds);
        const double too_deep = water.surface - state_.feet.y - floating_depth();
        if (input.jump && too_deep < 0.1 * floating_depth()) {
            state_.fall_speed = -def_.jump_speed;
            fall(state_.fall_speed, seconds);
        } else {
            const double wanted = input.jump   ? def_.swim_speed
                                  : climb != 0 ? climb
                                               : def_.swim_speed / 2;
            const double rise = std::max(std::min({wanted, def_.swim_speed, too_deep * buoyancy}),
                                         -def_.swim_speed);
            state_.on_ground = false;
            fall((state_.fall_speed - rise * drag * seconds) / (1 + drag * seconds), seconds);
        }
        unbury();
    }

    /// A current may take it further than one stride.
    void drift(Vec3 offset) {
        const int strides = 1 + static_cast<int>(length(offset) / longest_stride());
        for (int i = 0; i < strides; ++i) stride(offset / strides);
    }

    void stride(Vec3 offset) {
        const Vec3 push = probe_.wall_push(state_.feet + offset);
        // One who stands on a slope stays there, but not one whom a wall has moved into.
        if (offset == Vec3{} && length(push) <= (state_.on_ground ? 2 * slack() : 0)) return;
        if (state_.on_ground && push != Vec3{} && offset != Vec3{}) {
            if (const auto top = probe_.place_on_cube(state_.feet, normalized(offset))) {
                state_.feet = *top;
                return;
            }
        }
        auto [next, squeeze] = probe_.pushed_out(state_.feet + offset, push);
        // A body that rock has closed in on may still move to where it has more room.
        if (squeeze > slack() && squeeze >= length(probe_.wall_push(state_.feet))) return;
        auto floor = probe_.floor(next, 0);
        if (floor && floor->height > next.y && probe_.is_too_steep(next, *floor)) {
            const Vec3 downhill = normalized({floor->normal.x, 0, floor->normal.z});
            next = next - downhill * std::min(0.0, dot(next - state_.feet, downhill));
            floor = probe_.floor(next, 0);
        }
        if (probe_.fits({next.x, floor ? floor->height : next.y, next.z})) state_.feet = next;
    }

    /// It has that speed at the end.
    void fall(double speed, double seconds) {
        const double drop = (state_.fall_speed + speed) / 2 * seconds;
        state_.fall_speed = speed;
        if (drop < 0) return rise(-drop);
        const bool stood = state_.on_ground;
        const auto floor = probe_.floor(state_.feet, stood ? step_down() : drop);
        state_.on_ground = floor.has_value();
        if (!floor) {
            // The ground that it stood on may have been replaced by some that lies wholly higher.
            const auto top = stood ? probe_.place_on_terrain_above(state_.feet) : std::nullopt;
            if (top) state_ = {*top};
            if (!top) state_.feet.y -= drop;
            return;
        }
        state_.fall_speed = 0;
        state_.platform = floor->volume;
        // Rays from two heights round differently, and one at rest should report no movement.
        if (std::abs(floor->height - state_.feet.y) > 1e-3) state_.feet.y = floor->height;
    }

    void rise(double height) {
        // A hair under the ceiling, so that rounding does not count the head as inside it.
        const double room = std::max(0.0, probe_.headroom(state_.feet, slack() + height) - slack());
        if (room < height - 1e-9) {
            height = room;
            state_.fall_speed = 0;
        }
        state_.feet.y += height;
        if (const auto floor = probe_.floor(state_.feet, 0)) state_.feet.y = floor->height;
    }

    /// A stride ends before any wall that the body has not felt yet.
    double longest_stride() const { return def_.radius / 1.75; }
    /// Of its feet, when its eyes are well above the surface.
    double floating_depth() const {
        return std::max(def_.eye_height - def_.height / 7, def_.height / 2);
    }
    double slack() const { return probe_.slack(); }
    /// The feet follow ground that drops away by this much.
    double step_down() const { return def_.step_height * 0.64; }

    MoverQueries& land_;
    BodyProbe probe_;
    const MoverDef& def_;
    MoverState state_;
};

}  // namespace
}  // namespace detail

Result<> Mover::step(const WorldQueries& world, const MoverInput& input, double seconds,
                     const MoverObstacles& obstacles) {
    const Vec3 hold = state_.foothold;
    detail::Checks checks = detail::checked(def_);
    checks.range("the step's time", seconds, 0, detail::longest_step, "s")
        .that(std::isfinite(length({input.velocity.x, 0, input.velocity.z})),
              "the mover's velocity must be finite")
        .position("the mover's place", state_.feet)
        .range("the mover's fall speed", state_.fall_speed, -1000, 1000, "m/s")
        .that(std::isfinite(length(hold)), "the mover's foothold must be finite");
    if (checks.failed()) return checks.error();
    const detail::VolumeFinder volumes(world.tree(), false);
    if (auto known = detail::check(obstacles.filter, volumes); !known) return known;

    detail::MoverQueries land(volumes, obstacles);
    detail::MoverStep step(land, def_, state_);
    const Vec3 carried = step.ride();
    step.walk({detail::level_velocity(input.velocity, def_.max_speed), input.jump},
              std::isfinite(input.velocity.y) ? input.velocity.y : 0, seconds);
    if (land.failure()) return *land.failure();
    state_ = step.state();
    carried_ = carried;
    return {};
}

Result<std::optional<WorldPos>> Mover::standing_place(const WorldQueries& world, WorldPos feet,
                                                      const MoverObstacles& obstacles) const {
    if (auto sound = detail::checked(def_).position("the place", feet).result(); !sound)
        return sound.error();
    const detail::VolumeFinder volumes(world.tree(), false);
    if (auto known = detail::check(obstacles.filter, volumes); !known) return known.error();

    detail::MoverQueries land(volumes, obstacles);
    detail::BodyProbe probe(land, def_);
    // One who is deep in the ground comes out on top of it, and not in a cave nearby.
    feet = probe.free_place(probe.place_on_terrain_above(feet).value_or(feet), def_.height);
    auto floor = probe.floor(feet, detail::infinity);
    if (floor) {
        // It may have come down in a plant, or against a wall.
        const WorldPos landed{feet.x, floor->height, feet.z};
        const Vec3 push = probe.wall_push(landed);
        const WorldPos aside = probe.pushed_out(landed, push).feet;
        const auto beside = length(push) > 2 * probe.slack() && probe.fits(aside)
                                ? probe.floor(aside, def_.height)
                                : std::nullopt;
        if (beside) std::tie(feet, floor) = std::pair(aside, beside);
    }
    if (land.failure()) return *land.failure();
    return floor ? std::optional(WorldPos{feet.x, floor->height, feet.z}) : std::nullopt;
}

}  // namespace karst
