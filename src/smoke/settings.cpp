#include "smoke/settings.hpp"

#include <algorithm>
#include <cmath>

#include "core/checks.hpp"
#include "core/maths.hpp"

namespace karst::detail {
namespace {

constexpr double longest_phase = 86'400;
constexpr double max_grid_voxels = 1 << 22;

template <class Def>
auto reals_of(Def& def) {
    return std::array{&def.voxel_size, &def.extent.x,  &def.extent.y,    &def.extent.z,
                      &def.radii.x,    &def.radii.y,   &def.radii.z,     &def.noise,
                      &def.colour[0],  &def.colour[1], &def.colour[2],   &def.opacity,
                      &def.expansion,  &def.sustain,   &def.dissipation, &def.fade};
}

}  // namespace

Millis to_millis(double seconds) { return seconds > 1e13 ? never : std::llround(seconds * 1000); }

// For ever is -1.
SmokeNumbers numbers_of(const SmokeDef& def) {
    SmokeNumbers numbers = {def.max_voxels, static_cast<int>(def.expansion_curve),
                            static_cast<int>(def.dissipation_curve),
                            def.dissipates_by_noise ? 1 : 0, def.is_reusable ? 1 : 0};
    std::ranges::transform(reals_of(def), numbers.begin() + 5,
                           [](const double* real) -> std::int64_t {
                               return std::isinf(*real) ? -1 : std::llround(*real * 1000);
                           });
    return numbers;
}

SmokeDef smoke_of(const SmokeNumbers& numbers) {
    SmokeDef def{.max_voxels = static_cast<int>(numbers[0]),
                 .expansion_curve = static_cast<Curve>(numbers[1]),
                 .dissipation_curve = static_cast<Curve>(numbers[2]),
                 .dissipates_by_noise = numbers[3] != 0,
                 .is_reusable = numbers[4] != 0};
    const std::int64_t* number = &numbers[5];
    for (double* real : reals_of(def)) {
        *real = *number < 0 ? SmokeDef::for_ever : static_cast<double>(*number) / 1000;
        ++number;
    }
    return def;
}

WorldPos rounded(WorldPos position) {
    const auto round = [](double metres) { return std::round(metres * 1000) / 1000; };
    return {round(position.x), round(position.y), round(position.z)};
}

Result<> check(const SmokeDef& def) {
    Checks checks;
    checks.range("the smoke's voxel_size", def.voxel_size, 0.02, 16, "m")
        .range("the smoke's max_voxels", def.max_voxels, 1, 1 << 18)
        .range("the smoke's noise", def.noise, 0, 1)
        .range("the smoke's opacity", def.opacity, 0, 1000)
        .range("the smoke's expansion", def.expansion, 0, longest_phase, "s")
        .range("the smoke's sustain", def.sustain == SmokeDef::for_ever ? 0 : def.sustain, 0,
               longest_phase, "s")
        .range("the smoke's dissipation", def.dissipation, 0, longest_phase, "s")
        .range("the smoke's fade", def.fade, 0, 10, "s")
        .choice("the smoke's expansion_curve", def.expansion_curve, Curve::ease_out)
        .choice("the smoke's dissipation_curve", def.dissipation_curve, Curve::ease_out);
    double voxels = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        checks
            .range("an edge of the smoke's extent", parts(def.extent)[axis] / def.voxel_size, 0,
                   1000, "voxels")
            .range("one of the smoke's radii", parts(def.radii)[axis], 0.01, 100)
            .range("the smoke's colour", def.colour[axis], 0, 1);
        voxels *= parts(def.extent)[axis] / def.voxel_size + 1;
    }
    return checks.range("the smoke's extent", voxels, 0, max_grid_voxels, "voxels").result();
}

Result<> check(const SmokeHole& hole) {
    return Checks()
        .position("the hole's start", hole.shape.from)
        .position("the hole's end", hole.shape.to)
        .length("the hole's radius", hole.shape.radius)
        .range("the hole's end_radius", hole.end_radius.value_or(0), 0, max_coordinate, "m")
        .range("the hole's time", hole.seconds, 0.001, 3600, "s")
        .result();
}

SmokeHole hole_of(const Explosion& explosion) {
    constexpr double seconds = 4;
    return {{explosion.centre, explosion.centre, std::min(2 * explosion.radius, max_coordinate)},
            {},
            seconds};
}

}  // namespace karst::detail
