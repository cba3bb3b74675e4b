// Pushes, contacts, and the load that a volume carries.

#include <algorithm>
#include <set>

#include "bodies/body_sync.hpp"
#include "core/checks.hpp"
#include "core/maths.hpp"
#include "field/sampling.hpp"

namespace karst::detail {
namespace {

/// The change of spin for an angular impulse, both along the body's own axes.
Vec3 spin_from(const Body& body, Vec3 turn) {
    const auto [xx, yy, zz] = body.moments;
    const auto [yz, zx, xy] = body.products;
    const Vec3 x{xx, xy, zx}, y{xy, yy, yz}, z{zx, yz, zz};
    return Vec3{dot(cross(y, z), turn), dot(cross(z, x), turn), dot(cross(x, y), turn)} /
           dot(x, cross(y, z));
}

Motion pushed(Motion motion, const Body& body, Vec3 impulse, std::optional<WorldPos> at) {
    BodyState& state = motion.state;
    const Rotation rotation = state.transform.rotation;
    const WorldPos centre = state.transform.to_world(body.centre);
    const Vec3 turn = cross(at.value_or(centre) - centre, impulse);
    state.velocity = motion.velocity_at(centre) + impulse / body.mass;
    state.spin = state.spin + rotation * spin_from(body, rotation.inverse() * turn);
    state.mode = BodyState::Mode::moving;
    motion.centre = body.centre;
    return motion;
}

/// Whether those volumes bear most of the body that has the contacts.
bool is_borne_by(const std::set<VolumeId>& bearers, std::span<const Contact> contacts) {
    double borne = 0, all = 0;
    for (const Contact& contact : contacts) {
        // One that bears nothing yet counts only where no other does. A wall bears nothing.
        const double lift = (contact.force + 1e-6) * std::max(0.0, contact.normal.y - 0.1);
        all += lift;
        if (bearers.contains(contact.other)) borne += lift;
    }
    return borne > all / 2;
}

}  // namespace

Result<> BodySync::push(VolumeId id, Vec3 impulse, std::optional<WorldPos> at) {
    if (auto found = volumes_.require(id); !found) return found;
    Checks checks;
    checks.that(std::isfinite(length(impulse)), "the impulse must be finite");
    if (at) checks.position("the place of the push", *at);
    if (checks.failed()) return checks.error();
    const VolumeState& volume = volumes_[id];
    if (volume.is_held() || (!volume.motion() && !volume.traits().is_movable)) {
        return Error{ErrorCode::not_allowed, "volume " + in_quotes(volume.name()) +
                                                 " cannot be pushed, as it is anchored or held"};
    }

    std::optional<BodyShape> unmoved;
    BodyShape& shape = volume.motion() ? entries_.at(id).shape : unmoved.emplace(volume, false);
    if (auto built = shape.finish(); !built) return built;
    if (shape.built().voxels == 0) return {};
    const Motion motion = pushed(volume.motion().value_or(Motion{{id, volume.frame().transform()}}),
                                 shape.built().body, impulse, at);
    checks.range("the speed after the push", length(motion.state.velocity), 0, 1e6, "m/s")
        .range("the spin after the push", length(motion.state.spin), 0, 1e6, "rad/s");
    if (checks.failed()) return checks.error();
    volumes_.pose(id, motion);
    return {};
}

std::optional<Motion> BodySync::change_by(VolumeId id, Vec3 impulse, WorldPos at) const {
    const auto found = entries_.find(id);
    if (found == entries_.end() || found->second.shape.built().voxels == 0) return std::nullopt;
    const Entry& entry = found->second;
    return pushed({{id, entry.volume.frame().transform()}}, entry.shape.built().body, impulse, at);
}

std::vector<Contact> BodySync::contacts(VolumeId id) const {
    std::vector<Contact> contacts = bare_contacts(id);
    for (Contact& contact : contacts) add_materials(contact);
    return contacts;
}

Result<> BodySync::move(VolumeId id, const Transform& place) {
    if (auto found = volumes_.require(id); !found) return found;
    const std::vector<VolumeId> load = load_of(id);
    const Transform from = volumes_[id].frame().transform();
    if (auto moved = volumes_.move(id, place); !moved) return moved;
    carry(load, from, volumes_[id].frame().transform());
    return {};
}

std::vector<Contact> BodySync::bare_contacts(VolumeId id) const {
    const VolumeState* volume = volumes_.find(id);
    if (physics_ == nullptr || volume == nullptr || entries_.empty()) return {};
    std::vector<Contact> contacts;
    if (volume->motion()) {
        const Entry& entry = entries_.at(id);
        if (entry.is_known && !entry.is_displaced) contacts = physics_->contacts(id);
        std::erase_if(contacts, [&](const Contact& contact) {
            return contact.other && volumes_.find(contact.other) == nullptr;
        });
        return contacts;
    }
    for (const VolumeState* body :
         volumes_.around(volume->frame().to_world(volume->base().room()))) {
        if (!body->motion()) continue;
        for (const Contact& it : bare_contacts(body->id())) {
            if (it.other != id) continue;
            contacts.push_back(
                {id, it.body, it.place, -it.normal, it.force, it.other_material, it.material});
        }
    }
    return contacts;
}

std::vector<VolumeId> BodySync::load_of(VolumeId id) const {
    std::set<VolumeId> bearers{id};
    std::vector<VolumeId> found{id};
    for (std::size_t i = 0; i < found.size(); ++i) {
        std::set<VolumeId> touched;
        for (const Contact& contact : bare_contacts(found[i])) touched.insert(contact.other);
        for (const VolumeId other : touched) {
            const auto body = entries_.find(other);
            if (body != entries_.end() && is_simulated(body->second) && !bearers.contains(other) &&
                is_borne_by(bearers, bare_contacts(other)))
                found.push_back(*bearers.insert(other).first);
        }
    }
    found.erase(found.begin());
    return found;
}

void BodySync::carry(std::span<const VolumeId> load, const Transform& from, const Transform& to) {
    const Rotation turn = to.rotation * from.rotation.inverse();
    for (const VolumeId id : load) {
        Motion motion = *volumes_[id].motion();
        const BodyState before = motion.state;
        motion.state = {id,
                        {to.to_world(from.to_local(before.transform.position)),
                         unit(turn * before.transform.rotation)},
                        turn * before.velocity,
                        turn * before.spin};
        volumes_.pose(id, motion);
        // It touches its bearer as it did.
        entries_.at(id).is_displaced = false;
    }
}

MaterialId BodySync::material_at(VolumeId id, WorldPos place, Vec3 inward) const {
    const VolumeState* volume = volumes_.find(id);
    if (volume == nullptr) return {};
    const auto body = entries_.find(id);
    MaterialId material = body != entries_.end() ? body->second.shape.built().commonest
                                                 : volume->palette().find(volume->def().fill);
    const Frame& frame = volume->frame();
    const Vec3 point = frame.to_voxels(place + inward * (frame.voxel_size() / 2));
    const VoxelBox around = VoxelBox::of(voxel_at(point)).grown(1) & volume->bounds();
    const Result<PinnedVoxels> voxels = volume->pin(around);
    if (!voxels) return material;
    VoxelCursor cursor(*voxels);
    double nearest = max_coordinate;
    around.for_each([&](VoxelPos voxel) {
        const std::uint8_t found = cursor.chunk_at(voxel).material[index_in_chunk(voxel)];
        const Vec3 way = centre_of(voxel) - point;
        if (found == 0 || dot(way, way) >= nearest) return;
        nearest = dot(way, way);
        material = {found};
    });
    return material;
}

}  // namespace karst::detail
