#include "rules/resting_objects.hpp"

#include "core/bounds.hpp"
#include "core/checks.hpp"
#include "core/maths.hpp"
#include "edit/islands.hpp"
#include "volume/neighbours.hpp"
#include "volume/touching.hpp"

namespace karst::detail {
namespace {

/// The pairs of a body and an object that one update looks at.
constexpr int pairs_per_update = 32;
/// Two volumes that overlap in more chunks are taken to stand by themselves.
constexpr double max_shared_chunks = 512;

/// Those that may touch these voxels of the volume.
std::vector<const VolumeState*> unmoved_near(const VolumeSet& volumes, const PlacedRock& own,
                                             const VoxelBox& box) {
    std::vector<const VolumeState*> near = volumes.around(own.frame.to_world(box.grown(1)));
    std::erase_if(near, [&](const VolumeState* other) {
        if (other->id() == own.volume.id() || !is_unmoved(*other)) return true;
        const PinnedVoxels theirs(*other);
        return (box_near(own, {*other, theirs}) & box).empty();
    });
    return near;
}

Result<bool> touches(const PlacedRock& own, const VolumeView& object) {
    const PinnedVoxels voxels(object);
    const PlacedRock other{object, voxels};
    // Going through the larger voxels takes fewer chunks.
    const auto touched = own.frame.voxel_size() > other.frame.voxel_size()
                             ? rock_touching(own, other, Touch::rests, Find::first)
                             : rock_touching(other, own, Touch::rests, Find::first);
    if (!touched) return touched.error();
    return !touched->empty();
}

/// Whether those voxels of an object lie, on the whole, in its lowest third.
bool is_underside(const VolumeView& object, const VoxelSet& voxels) {
    double heights = 0;
    for (const auto& [position, bits] : voxels) {
        const Bounds box = object.frame().to_world(bits.box_in(position));
        heights += (box.min.y + box.max.y) / 2 * bits.count();
    }
    const Bounds whole = object.frame().to_world(object.base().rock_bounds());
    return heights / static_cast<double>(voxels.count()) < (2 * whole.min.y + whole.max.y) / 3;
}

}  // namespace

Result<> find_unsettled(const VolumeSet& volumes, const VolumeView& volume,
                        const PagedField& before, const ChunkChanges& changes,
                        std::vector<VolumeId>& unsettled) {
    if (changes.empty() || volumes.all().size() == 1 || !volume.traits().is_solid) return {};
    const PlacedRock own{volume, before};
    for (const VolumeState* object : unmoved_near(volumes, own, box_around(changes))) {
        if (std::ranges::count(unsettled, object->id()) > 0) continue;
        const PinnedVoxels voxels(*object);
        const auto touched =
            rock_touching(own, changes, {*object, voxels}, Touch::rests, Find::first);
        if (!touched) return touched.error();
        if (!touched->empty()) unsettled.push_back(object->id());
    }
    return {};
}

Result<std::vector<VolumeId>> find_unsettled(const VolumeSet& volumes, const UndoStep& change) {
    std::vector<VolumeId> unsettled;
    for (const auto& [id, changes] : change.records()) {
        const PinnedVoxels voxels(volumes[id]);
        if (auto found = find_unsettled(volumes, volumes[id], voxels, changes, unsettled); !found)
            return found.error();
    }
    for (const auto& [id, retiling] : change.tiles) {
        const PinnedVoxels voxels(volumes[id]);
        const PlacedRock own{volumes[id], voxels};
        for (const VoxelBox& tile : retiling.before->differences(*retiling.after)) {
            for (const VolumeState* object : unmoved_near(volumes, own, tile)) {
                const Result<bool> is_on_it = touches(own, *object);
                if (!is_on_it) return is_on_it.error();
                if (*is_on_it) unsettled.push_back(object->id());
            }
        }
    }
    return unsettled;
}

Result<> RestingObjects::release(VolumeId object) {
    if (auto checked = check_object(object); !checked) return checked;
    return displace(object, [&] {
        volumes_.set_held(object, false);
        fragments_.set_moving(volumes_[object], {});
        return Result<>{};
    });
}

Result<> RestingObjects::hold(VolumeId object) {
    if (auto checked = check_object(object); !checked) return checked;
    volumes_.set_held(object, true);
    return {};
}

Result<> RestingObjects::check_object(VolumeId id) const {
    if (auto found = volumes_.require(id); !found) return found;
    const VolumeState& volume = volumes_[id];
    if (volume.traits().is_object && volume.traits().is_replicated) return {};
    return Error{ErrorCode::not_allowed,
                 "volume " + in_quotes(volume.name()) + " is no object and no real fragment"};
}

Result<> RestingObjects::displace(VolumeId volume, const std::function<Result<>()>& call) {
    if (auto found = volumes_.require(volume); !found) return found;
    const Transform from = volumes_[volume].frame().transform();
    const Result<Load> load = load_of(volumes_[volume]);
    if (!load) return load.error();
    if (auto done = call(); !done) return done;

    const VolumeState* left = volumes_.find(volume);
    const Transform to = left != nullptr ? left->frame().transform() : from;
    const bool has_moved = to.position != from.position || to.rotation != from.rotation;
    if (left != nullptr && !has_moved && !left->motion()) return {};
    late_falls_.add(load->rock, {});
    for (const VolumeId id : load->beside) fragments_.set_moving(volumes_[id], {});
    for (const VolumeId id : load->on_top) fragments_.set_moving(volumes_[id], {});
    for (const VolumeId id : has_moved ? load->on_top : std::vector<VolumeId>()) {
        const Transform place = volumes_[id].frame().transform();
        const Transform carried{to.to_world(from.to_local(place.position)),
                                unit(to.rotation * from.rotation.inverse() * place.rotation)};
        // One that cannot be read is left behind, and falls.
        static_cast<void>(displace(id, [&] { return volumes_.move(id, carried); }));
    }
    return {};
}

Result<RestingObjects::Load> RestingObjects::load_of(const VolumeState& volume) const {
    Load load;
    if (!volume.traits().is_solid) return load;
    const PinnedVoxels voxels(volume);
    const PlacedRock own{volume, voxels};
    for (const VolumeState* object : unmoved_near(volumes_, own, volume.bounds())) {
        const PinnedVoxels theirs(*object);
        const auto touched = rock_touching(own, {*object, theirs}, Touch::rests);
        if (!touched) return touched.error();
        if (touched->empty()) continue;
        (is_underside(*object, *touched) ? load.on_top : load.beside).push_back(object->id());
    }
    for (const VolumeView* other : neighbours_of(volumes_.finder(), volume, volume.bounds())) {
        const PinnedVoxels theirs(*other);
        if (other->anchors().max_voxels == 0 ||
            chunks_of(box_near(own, {*other, theirs})).count() > max_shared_chunks)
            continue;
        const auto touched = rock_touching(own, {*other, theirs}, Touch::holds);
        if (!touched) return touched.error();
        const auto footing = footing_of(own, {*other, theirs});
        if (!footing) return footing.error();
        for (const VoxelSet& patch : parts_of(*touched)) {
            if (share_any(*footing, patch)) continue;
            const auto& [position, bits] = *patch.begin();
            load.rock.push_back({other->id(), VoxelBox::of(first_voxel(position, bits))});
        }
    }
    return load;
}

void RestingObjects::follow(const VolumeState& volume, VolumeChange change) {
    if (change != VolumeChange::removed && is_unmoved(volume)) {
        unmoved_.insert(volume.id());
    } else {
        unmoved_.erase(volume.id());
    }
    if (unmoved_.empty() || !volume.motion() || !volume.traits().is_solid) return;
    if (change == VolumeChange::removed) static_cast<void>(reach_from(volume, volume.frame()));
    if (change == VolumeChange::posed && !volume.is_held() &&
        is_stirred_.insert(volume.id()).second)
        stirred_.push_back({volume.id(), volume.frame()});
}

void RestingObjects::update(std::span<const Impact> impacts) {
    for (const Impact& impact : impacts) {
        if (!impact.is_cosmetic && unmoved_.contains(impact.other))
            reached_.emplace(impact.other, fragments_.cause_of(impact.body));
    }
    for (int pairs = 0;;) {
        std::erase_if(reached_, [&](const auto& it) {
            const Result<> done = unsettle(it.first, it.second);
            return done || !is_unread(done.error());
        });
        if (stirred_.empty() || pairs >= pairs_per_update) return;
        const auto [id, frame] = stirred_.front();
        const VolumeState* body = volumes_.find(id);
        const Result<int> near = body != nullptr && body->motion() ? reach_from(*body, frame) : 0;
        if (!near && is_unread(near.error())) return;
        pairs += near ? *near : 0;
        stirred_.pop_front();
        is_stirred_.erase(id);
    }
}

Result<int> RestingObjects::reach_from(const VolumeState& body, const Frame& frame) {
    const PinnedVoxels voxels(body);
    const PlacedRock own{body, voxels, frame};
    const std::vector<const VolumeState*> near = unmoved_near(volumes_, own, body.bounds());
    for (const VolumeState* object : near) {
        const Result<bool> is_reached = touches(own, *object);
        if (!is_reached) return is_reached.error();
        if (*is_reached) reached_.emplace(object->id(), fragments_.cause_of(body.id()));
    }
    return static_cast<int>(near.size());
}

Result<> RestingObjects::unsettle(VolumeId object, const Cause& cause) {
    if (!unmoved_.contains(object)) return {};
    const VolumeState& volume = volumes_[object];
    // A body from a save may have been a player's, so protected regions hold against all bodies.
    Result<> allowed = regions_.check_rock(volume);
    if (allowed) allowed = diggers_.check_unsettling(cause.author, volume);
    if (allowed) fragments_.set_moving(volume, cause);
    return allowed;
}

}  // namespace karst::detail
