#include "net/impacts.hpp"

#include <algorithm>
#include <cmath>

#include "core/maths.hpp"

namespace karst::detail {
namespace {

constexpr double impact_steps_per_metre = 1000, steps_of_normal = 127;
constexpr double steps_of_impulse = 1000, steps_of_speed = 100, most_steps_of_amount = 1e18;

/// A host's physics may report any number.
std::int64_t steps_within(double steps, double least, double most) {
    return std::isnan(steps) ? 0 : std::llround(std::clamp(steps, least, most));
}

}  // namespace

void write_impact(ByteWriter& out, const Impact& impact) {
    constexpr double furthest = max_coordinate * impact_steps_per_metre;
    out.natural(impact.body.value).byte(impact.material.value);
    out.natural(impact.other.value).byte(impact.other_material.value);
    for (const double metres : parts(impact.place - WorldPos{}))
        out.integer(steps_within(metres * impact_steps_per_metre, -furthest, furthest));
    for (const double part : parts(impact.normal)) {
        out.byte(static_cast<std::uint8_t>(
            steps_within((part + 1) * steps_of_normal, 0, 2 * steps_of_normal)));
    }
    out.natural(steps_within(impact.impulse * steps_of_impulse, 0, most_steps_of_amount));
    out.natural(steps_within(impact.speed * steps_of_speed, 0, most_steps_of_amount));
}

Impact read_impact(ByteReader& in, const VolumeSet& volumes) {
    const auto read_side = [&](VolumeId& id, MaterialId& material) {
        id = read_id<VolumeId>(in);
        material = {in.byte()};
        const VolumeState* volume = volumes.find(id);
        if (volume == nullptr || material.value > volume->palette().materials().size())
            material = {};
    };
    const auto metres = [&] {
        constexpr auto furthest =
            static_cast<std::int64_t>(max_coordinate * impact_steps_per_metre);
        return static_cast<double>(in.integer(furthest)) / impact_steps_per_metre;
    };
    const auto part = [&] { return in.byte() - steps_of_normal; };
    Impact impact;
    read_side(impact.body, impact.material);
    read_side(impact.other, impact.other_material);
    impact.place = {metres(), metres(), metres()};
    impact.normal = normalized({part(), part(), part()});
    impact.impulse = static_cast<double>(in.natural()) / steps_of_impulse;
    impact.speed = static_cast<double>(in.natural()) / steps_of_speed;
    return impact;
}

}  // namespace karst::detail
