#pragma once

#include <array>
#include <deque>

#include <karst/scene.hpp>

#include "sandbox/effects/random.hpp"

namespace karst::sandbox {

struct Chip {
    Transform transform;
    Vec3 velocity = {};
    Vec3 spin = {};  ///< Degrees a second.
    std::array<double, 3> colour = {};
    double full_size = 0;  ///< Metres.
    double seconds_left = 0, lifetime = 0;
    bool is_resting = false;

    /// It shrinks away at the end.
    double size() const { return full_size * std::min(1.0, 4 * seconds_left / lifetime); }
};

/// The crumbs that digs and blasts throw. They are only for show.
class Chips {
public:
    static constexpr std::size_t max_chips = 600;

    explicit Chips(const EffectsDef& def) : count_(def.chip_count), lifetime_(def.chip_lifetime) {}

    /// A build throws none. Past `max_chips` the oldest go.
    void scatter(const Cue& cue, const std::array<double, 3>& colour);
    void update(const World& world, double seconds);
    const std::deque<Chip>& all() const { return chips_; }

private:
    int count_;
    double lifetime_;
    std::deque<Chip> chips_;
    Random dice_{2};
};

}  // namespace karst::sandbox
