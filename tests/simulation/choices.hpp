#pragma once

#include <ranges>
#include <span>

#include <karst/world.hpp>

#include "support/random.hpp"

namespace karst::simulation {

/// The random arguments of one step. Numbers are short, so that a script says them exactly.
class Choices : public test::Random {
public:
    /// `targets` are places where things are now.
    Choices(std::uint64_t seed, std::span<const WorldPos> targets)
        : Random(seed), targets_(targets) {}

    bool one_in(int chances) { return below(chances) == 0; }
    template <class Range>
    std::ranges::range_value_t<Range> one_of(const Range& range) {
        return *std::next(std::begin(range), below(static_cast<int>(std::size(range))));
    }

    double number(double low, double high);
    Vec3 vector(double low, double high);
    WorldPos near(WorldPos centre, double reach);
    Rotation rotation();
    /// Mostly where something is, and now and then far along the land.
    WorldPos place();
    /// For a player.
    WorldPos feet();

    /// It may or may not be in the world.
    std::string volume_name();
    std::string material();
    std::vector<Shape> shapes();
    ToolRequest request();
    DiggerDef rules();

private:
    Shape shape(WorldPos centre);

    std::span<const WorldPos> targets_;
};

}  // namespace karst::simulation
