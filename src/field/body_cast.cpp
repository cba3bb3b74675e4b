#include "field/body_cast.hpp"

#include <limits>
#include <span>

#include "field/joined_field.hpp"
#include "field/ray_cast.hpp"
#include "field/surface_search.hpp"

namespace karst::detail {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
/// Rock counts once it is this far inside a body, so that a body which a sweep has brought to rest
/// can slide along it.
constexpr double slack = 1e-4;
/// How much further than its radius a buried body looks for a way out.
constexpr double buried_reach = 64;

Vec3 lower(Vec3 a, Vec3 b) { return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)}; }
Vec3 upper(Vec3 a, Vec3 b) { return -lower(-a, -b); }

/// The least and the greatest corner of the box around a body.
std::pair<Vec3, Vec3> corners_of(const VoxelCapsule& body) {
    const Vec3 reach{body.radius, body.radius, body.radius};
    return {lower(body.axis.from, body.axis.to) - reach,
            upper(body.axis.from, body.axis.to) + reach};
}

VoxelBox cells_around(const VoxelCapsule& body) {
    const auto [low, high] = corners_of(body);
    return {Cell::around(low), Cell::around(high) + 1};
}

/// Scores the surface by its distance from a segment.
struct Nearness {
    LineSegment axis;
    bool needs_air = false;

    double score(const Facet& facet) const { return length(separation(facet, axis).way); }

    double least(Vec3 low, Vec3 high) const {
        const auto [from, to] = corners_of({axis});
        const double between_boxes = length(upper({}, upper(low - to, from - high)));
        const double from_ball =
            length(separation((low + high) / 2, axis).way) - length(high - low) / 2;
        return std::max(between_boxes, from_ball);
    }
};

/// Scores the surface by how far a body moves before it touches.
struct Arrival {
    static constexpr bool needs_air = false;

    VoxelCapsule body;
    Vec3 direction;

    double score(const Facet& facet) const { return to_within(body.radius, facet); }

    double least(Vec3 low, Vec3 high) const {
        const auto [from, to] = corners_of(body);
        const RayStretch boxes_meet = part_within(low - to, high - from, {{}, direction, never});
        if (boxes_meet.from > boxes_meet.to) return never;
        return std::max(boxes_meet.from,
                        to_within(body.radius + length(high - low) / 2, (low + high) / 2));
    }

    // The gap between convex shapes is a convex function of the way gone, so Newton's method never
    // oversteps, and a gap that has stopped closing never closes.
    template <class Shape>
    double to_within(double radius, const Shape& shape) const {
        double gone = 0;
        for (int step = 0; step < 64; ++step) {
            const Vec3 way = separation(shape, body.axis.moved(direction * gone)).way;
            const double apart = length(way);
            if (apart - radius < slack / 100) break;
            const double closing = -dot(way, direction) / apart;
            if (closing < 1e-12) return never;
            gone += (apart - radius) / closing;
        }
        return gone;
    }
};

class BodyCaster {
public:
    BodyCaster(RockView& rock, const VoxelCapsule& body)
        : rock_(rock),
          search_(rock),
          axis_(body.axis),
          radius_(std::max(body.radius, 10 * slack)) {}

    const Result<>& status() const { return search_.status(); }

    /// The parts of the axis that are in rock.
    Result<std::vector<RockSpan>> buried_spans() { return cast_ray(rock_, axis_ray(), never); }

    std::optional<BodyContact> overlap(std::span<const RockSpan> buried) {
        if (auto contact = deepest_on_axis(buried)) return contact;
        const auto found = nearest({axis_, radius_ - slack});
        if (!found) return {};
        return contact_with(*found, axis_, found->score - radius_);
    }

    std::optional<BodyContact> sweep(Vec3 motion) {
        const Vec3 direction = normalized(motion);
        const VoxelBox cells =
            cells_around({axis_, radius_}) | cells_around({axis_.moved(motion), radius_});
        const auto found =
            search_.best(cells, Arrival{{axis_, radius_ - slack}, direction}, length(motion));
        if (!found) return {};
        const double distance =
            std::min(found->score, Arrival{{axis_, radius_}, direction}.score(found->facet));
        return contact_with(*found, axis_.moved(direction * distance), distance);
    }

private:
    std::optional<FoundFacet> nearest(const VoxelCapsule& within, bool needs_air = false) {
        return search_.best(cells_around(within), Nearness{within.axis, needs_air}, within.radius);
    }

    BodyContact contact_with(const FoundFacet& found, const LineSegment& axis, double distance) {
        const auto [point, way] = separation(found.facet, axis);
        const Vec3 normal = length(way) > slack ? normalized(way) : rock_.sample(point).normal;
        return {distance, point, normal, found.cell.material_at(point)};
    }

    VoxelRay axis_ray() const {
        const Vec3 along = axis_.to - axis_.from;
        return {axis_.from, length(along) > 0 ? normalized(along) : Vec3{.y = 1}, length(along)};
    }

    /// None if the axis is all in air. Else it tries the ends and the middle of each part in rock.
    std::optional<BodyContact> deepest_on_axis(std::span<const RockSpan> buried) {
        const VoxelRay ray = axis_ray();
        std::optional<BodyContact> deepest;
        double tried = -1;
        for (const RockSpan& span : buried) {
            for (const double at : {span.from, (span.from + span.to) / 2, span.to}) {
                if (std::exchange(tried, at) == at) continue;
                const BodyContact contact = way_out(ray.at(at), span.material);
                if (contact.normal == Vec3{} && contact.distance <= -radius_ - reach()) {
                    return contact;
                }
                if (!deepest || contact.distance < deepest->distance) deepest = contact;
            }
        }
        return deepest;
    }

    double reach() const { return radius_ + buried_reach; }

    BodyContact way_out(Vec3 buried, MaterialId material) {
        const LineSegment point{buried, buried};
        const auto found = nearest({point, reach()}, true);
        // A volume that is buried has no way out of its own. That of the one around it is deeper.
        if (!found && rock_.joined() != nullptr && rock_.joined()->is_in_larger(buried))
            return {-radius_, buried, {}, material};
        if (!found) return {-radius_ - reach(), buried, {}, material};
        BodyContact contact = contact_with(*found, point, -radius_ - found->score);
        if (found->score > slack) contact.normal = Vec3{} - contact.normal;
        return contact;
    }

    RockView& rock_;
    SurfaceSearch search_;
    LineSegment axis_;
    double radius_;
};

}  // namespace

Result<std::optional<BodyContact>> cast_body(RockView& rock, const VoxelCapsule& body,
                                             Vec3 motion) {
    BodyCaster caster(rock, body);
    const Result<std::vector<RockSpan>> buried = caster.buried_spans();
    if (!buried) return buried.error();
    std::optional<BodyContact> contact = caster.overlap(*buried);
    if (!contact && length(motion) > 0) contact = caster.sweep(motion);
    if (!caster.status()) return caster.status().error();
    return contact;
}

}  // namespace karst::detail
