#include "sandbox/effects/chips.hpp"

#include <algorithm>

namespace karst::sandbox {
namespace {

constexpr Vec3 chip_gravity{0, -9.81, 0};

void bounce(Chip& chip, const Hit& hit) {
    constexpr double spring = 0.35, grip = 0.6, resting_speed = 0.5;
    const Vec3 into = hit.normal * dot(chip.velocity, hit.normal);
    chip.velocity = (chip.velocity - into) * grip - into * spring;
    chip.spin = chip.spin * grip;
    chip.transform.position = hit.point + hit.normal * (chip.full_size / 4);
    chip.is_resting = hit.normal.y > 0.5 && length(chip.velocity) < resting_speed;
}

void fly(Chip& chip, const World& world, double seconds) {
    const Vec3 motion = (chip.velocity + chip_gravity * (seconds / 2)) * seconds;
    const auto hit = world.ray({chip.transform.position, motion, length(motion)});
    // One that starts in rock, as from a hit that opened none, flies on until it is out.
    if (hit && *hit && (*hit)->distance > 0) {
        chip.velocity =
            chip.velocity + chip_gravity * (seconds * (*hit)->distance / length(motion));
        return bounce(chip, **hit);
    }
    chip.velocity = chip.velocity + chip_gravity * seconds;
    chip.transform.position = chip.transform.position + motion;
    chip.transform.rotation = Rotation::from_degrees(chip.spin * seconds) * chip.transform.rotation;
}

}  // namespace

void Chips::scatter(const Cue& cue, const std::array<double, 3>& colour) {
    if (cue.kind == Cue::Kind::build) return;
    const bool is_blast = cue.kind == Cue::Kind::blast;
    for (int i = 0; i < count_ * (is_blast ? 5 : 1); ++i) {
        const Vec3 way = normalized(cue.normal + Vec3{.y = 0.6} + dice_.direction() * 0.9);
        const double lifetime = lifetime_ * dice_.between(0.7, 1);
        Chip chip{.transform = {cue.place + way * dice_.between(0.05, 0.4),
                                Rotation::from_degrees(dice_.direction() * 180)},
                  .velocity = way * (is_blast ? dice_.between(5, 13) : dice_.between(2, 4.5)),
                  .spin = dice_.direction() * 600,
                  .colour = colour,
                  .full_size = dice_.between(0.09, is_blast ? 0.34 : 0.22),
                  .seconds_left = lifetime,
                  .lifetime = lifetime};
        const double shade = dice_.between(0.75, 1.15);
        for (double& channel : chip.colour) channel = std::min(channel * shade, 1.0);
        if (chips_.size() == max_chips) chips_.pop_front();
        chips_.push_back(chip);
    }
}

void Chips::update(const World& world, double seconds) {
    constexpr double longest_step = 0.1;
    const Events& events = world.events();
    const bool has_ground_changed = !events.cues.empty() || !events.edited.empty();
    for (Chip& chip : chips_) {
        chip.seconds_left -= seconds;
        if (has_ground_changed) chip.is_resting = false;
        if (!chip.is_resting) fly(chip, world, std::min(seconds, longest_step));
    }
    std::erase_if(chips_, [](const Chip& chip) { return chip.seconds_left <= 0; });
}

}  // namespace karst::sandbox
