#include "structure/disturbances.hpp"

#include <cmath>

#include "core/bounds.hpp"
#include "core/checks.hpp"

namespace karst::detail {
namespace {

/// In metres: the gap across which two join, and the longest edge for one solve.
constexpr double joining_gap = 8, longest_edge = 48;
/// Past this many, one joins the nearest of its author however far that is.
constexpr std::size_t most_waiting = 256;

}  // namespace

double longest_edge_of(const Bounds& box) { return std::ranges::max(parts(box.max - box.min)); }

void DisturbanceQueue::add(const Disturbance& disturbance) {
    const bool is_full = waiting_.size() >= most_waiting;
    if (disturbance.landing) {
        if (!is_full) waiting_.push_back(disturbance);
        return;
    }
    Disturbance* best = nullptr;
    double shortest = is_full ? std::numeric_limits<double>::infinity() : longest_edge;
    for (Disturbance& other : waiting_) {
        if (other.landing || other.cause.author != disturbance.cause.author) continue;
        const double edge = longest_edge_of(joined(other.box, disturbance.box));
        const bool is_near = bounds_meet(grown(other.box, joining_gap), disturbance.box);
        if (edge > shortest || (!is_near && !is_full)) continue;
        best = &other;
        shortest = edge;
    }
    if (best == nullptr) return waiting_.push_back(disturbance);
    best->box = joined(best->box, disturbance.box);
    best->cause.step = std::max(best->cause.step, disturbance.cause.step);
    best->needs_edits = best->needs_edits && disturbance.needs_edits;
    best->warning_seconds = std::max(best->warning_seconds, disturbance.warning_seconds);
}

Disturbance DisturbanceQueue::take(const std::deque<Disturbance>::const_iterator& which) {
    Disturbance next = *which;
    waiting_.erase(which);
    while (!next.landing && longest_edge_of(next.box) > longest_edge) {
        const Vec3 size = next.box.max - next.box.min;
        const double edge = longest_edge_of(next.box);
        Vec3 half{0, 0, edge / 2};
        if (size.x == edge || size.y == edge)
            half = size.x == edge ? Vec3{edge / 2, 0, 0} : Vec3{0, edge / 2, 0};
        waiting_.push_front(next);
        waiting_.front().box.min = next.box.min + half;
        next.box.max = next.box.max - half;
    }
    return next;
}

void write_disturbance(ByteWriter& out, const Disturbance& disturbance, const VolumeSet& volumes) {
    const std::optional<Landing>& landing = disturbance.landing;
    const VolumeState* body = landing ? volumes.find(landing->body) : nullptr;
    if (landing && body == nullptr) return;
    for (const WorldPos corner : {disturbance.box.min, disturbance.box.max})
        out.real(corner.x).real(corner.y).real(corner.z);
    out.natural(disturbance.cause.author.value).byte(disturbance.needs_edits ? 1 : 0);
    out.text(landing ? body->name() : "");
    if (!landing) return;
    for (const Vec3 vector : {landing->acceleration, landing->centre, landing->spin_up})
        out.real(vector.x).real(vector.y).real(vector.z);
    out.natural(landing->held.size());
    for (const VoxelBox& box : landing->held) {
        for (const VoxelPos corner : {box.min, box.max})
            out.integer(corner.x).integer(corner.y).integer(corner.z);
    }
}

Disturbance read_disturbance(ByteReader& in, const std::map<std::string, VolumeId>& ids) {
    Disturbance disturbance;
    disturbance.box = {{in.real(), in.real(), in.real()}, {in.real(), in.real(), in.real()}};
    disturbance.cause.author = {static_cast<std::uint32_t>(in.natural(UINT32_MAX))};
    disturbance.needs_edits = in.byte() != 0;
    if (!check(disturbance.box)) in.fail();
    const std::string body = in.text();
    if (body.empty()) return disturbance;

    Landing& landing = disturbance.landing.emplace();
    if (ids.contains(body)) landing.body = ids.at(body);
    for (Vec3* vector : {&landing.acceleration, &landing.centre, &landing.spin_up}) {
        *vector = {in.real(), in.real(), in.real()};
        if (!std::isfinite(length(*vector))) in.fail();
    }
    const auto coordinate = [&] { return static_cast<std::int32_t>(in.integer(1 << 29)); };
    const auto corner = [&] { return VoxelPos{coordinate(), coordinate(), coordinate()}; };
    for (std::size_t left = in.count(); left > 0 && !in.failed(); --left)
        landing.held.push_back({corner(), corner()});
    return disturbance;
}

}  // namespace karst::detail
