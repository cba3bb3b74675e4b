#include "core/bounds.hpp"
#include "core/checks.hpp"
#include "field/body_cast.hpp"
#include "volume/joined_rock.hpp"
#include "volume/queries.hpp"

namespace karst::detail {
namespace {

/// The deepest or the first contact in any volume. As in BodyContact, a depth is a negative
/// distance.
Result<std::optional<Hit>> first_contact(const VolumeFinder& volumes, const Capsule& body,
                                         Vec3 motion, const QueryFilter& filter) {
    Checks checks;
    checks.position("the body's place", body.from)
        .position("the body's other end", body.to)
        .length("the body's radius", body.radius)
        .position("the body's place after its motion", body.from + motion);
    if (checks.failed()) return checks.error();
    if (auto known = check(filter, volumes); !known) return known.error();

    const Bounds start =
        joined(bounds_around(body.from, body.radius), bounds_around(body.to, body.radius));
    std::optional<Hit> first;
    for (const VolumeView* volume :
         volumes.around(joined(start, {start.min + motion, start.max + motion}))) {
        if (!lets_meet(filter, *volume)) continue;
        const PinnedVoxels voxels(*volume);
        JoinedRock rock(volumes, *volume, voxels, filter);
        const Frame& frame = volume->frame();
        const Rotation rotation = frame.transform().rotation;
        const double size = frame.voxel_size();
        const auto cast = cast_body(
            rock, {{frame.to_voxels(body.from), frame.to_voxels(body.to)}, body.radius / size},
            rotation.inverse() * motion / size);
        if (!cast) return within("volume " + in_quotes(volume->name()), cast.error());
        const std::optional<BodyContact>& contact = *cast;
        if (!contact || (first && contact->distance * size > first->distance)) continue;
        first = {frame.to_world(contact->point), rotation * contact->normal,
                 contact->distance * size, volume->id(), contact->material};
        motion = normalized(motion) * std::max(0.0, first->distance);
    }
    return first;
}

}  // namespace

Result<std::optional<Hit>> sweep_world(const VolumeFinder& volumes, const Capsule& body,
                                       Vec3 motion, const QueryFilter& filter) {
    auto contact = first_contact(volumes, body, motion, filter);
    if (!contact || !*contact) return contact;
    Hit& hit = **contact;
    hit.distance = std::max(0.0, hit.distance);
    if (hit.normal == Vec3{}) hit.normal = length(motion) > 0 ? -normalized(motion) : Vec3{.y = 1};
    return contact;
}

Result<std::optional<Overlap>> overlap_world(const VolumeFinder& volumes, const Capsule& body,
                                             const QueryFilter& filter) {
    const auto contact = first_contact(volumes, body, {}, filter);
    if (!contact) return contact.error();
    if (!*contact) return std::optional<Overlap>{};
    const Hit& hit = **contact;
    return std::optional(Overlap{hit.point, hit.normal, -hit.distance, hit.volume, hit.material});
}

}  // namespace karst::detail
