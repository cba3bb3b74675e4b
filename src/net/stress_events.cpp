#include "net/stress_events.hpp"

#include <algorithm>
#include <cmath>

#include "core/maths.hpp"

namespace karst::detail {
namespace {

constexpr double thousandths = 1000;
constexpr double furthest_crack = 2 * max_coordinate, greatest_share = 1e12;

}  // namespace

void write_stress_event(ByteWriter& out, const StressEvent& event) {
    out.natural(event.volume.value).natural(static_cast<std::uint64_t>(event.kind));
    out.natural(event.author.value).byte(event.material.value);
    out.natural(static_cast<std::uint64_t>(event.stress));
    for (const double metres : parts(event.place - WorldPos{}))
        out.integer(
            std::llround(std::clamp(metres, -furthest_crack, furthest_crack) * thousandths));
    // Rounded up, so that it stays above 1.
    out.natural(std::llround(std::ceil(std::min(event.share, greatest_share) * thousandths)));
    out.natural(std::llround(event.seconds * thousandths));
}

StressEvent read_stress_event(ByteReader& in, const VolumeSet& volumes) {
    const auto metres = [&] {
        constexpr auto furthest = static_cast<std::int64_t>(furthest_crack * thousandths);
        return static_cast<double>(in.integer(furthest)) / thousandths;
    };
    StressEvent event;
    event.volume = read_id<VolumeId>(in);
    event.kind = in.choice(StressEvent::Kind::broke);
    event.author = read_id<AuthorId>(in);
    event.material = {in.byte()};
    event.stress = in.choice(Stress::compression);
    event.place = {metres(), metres(), metres()};
    event.share = static_cast<double>(in.natural()) / thousandths;
    event.seconds = static_cast<double>(in.natural()) / thousandths;
    const VolumeState* volume = volumes.find(event.volume);
    if (volume == nullptr || event.material.value > volume->palette().materials().size())
        event.material = {};
    return event;
}

}  // namespace karst::detail
