#include "bodies/fragment_set.hpp"

#include <utility>

#include "bodies/body_shape.hpp"
#include "core/bounds.hpp"
#include "core/maths.hpp"
#include "edit/detach.hpp"
#include "edit/islands.hpp"

namespace karst::detail {
namespace {

/// Of one volume at one time.
constexpr int max_rubble = 64;

const std::string& origin_of(const VolumeState& volume) {
    return volume.remnant() != nullptr ? volume.remnant()->origin : volume.name();
}

VolumeDef definition_for(const FallenPart& fall, const VolumeState& parent) {
    const VolumeDef& from = parent.def();
    const double voxel_size = from.voxel_size / fall.fineness;
    Remnant remnant{origin_of(parent), (fall.middle - parent.frame().centre()) * from.voxel_size};
    if (const Remnant* before = parent.remnant()) remnant.offset = remnant.offset + before->offset;
    if (parent.appearance()) remnant.scale = parent.appearance()->appearance.scale;
    Breakage breakage = from.collapse.fragments;
    // It stays real, whatever becomes of the palette.
    if (parent.traits().drops_bodies || fall.is_rubble) breakage.break_off = true;
    if (fall.is_rubble && !std::exchange(breakage.is_passable, true))
        breakage.max_count = std::min(breakage.max_count, max_rubble);
    return {.base = std::move(remnant),
            .position = parent.frame().to_world(fall.middle),
            .rotation = parent.frame().transform().rotation,
            .size = corner_of(fall.size) * voxel_size,
            .voxel_size = voxel_size,
            .fill = from.fill,
            .materials = from.materials,
            .collapse = {{}, {}, from.collapse.max_voxels, breakage},
            .tool = from.tool,
            .style = from.style,
            .casts_shadows = from.casts_shadows,
            .receives_shadows = from.receives_shadows,
            .object = from.object,
            .collision_layer = from.collision_layer,
            .tag = from.tag};
}

Vec3 way_from(const Explosion& explosion, const Motion& motion) {
    return motion.state.transform.to_world(motion.centre) - explosion.centre;
}

}  // namespace

bool FallenPart::is_spoiled() const {
    return !is_rubble && (is_carved || std::ranges::any_of(pieces, &FallenPart::is_spoiled));
}

std::optional<Blast> blast_of(const Edit& edit) {
    const auto* explosion = std::get_if<Explosion>(&edit);
    if (explosion == nullptr) return {};
    return Blast{explosion->centre, explosion->speed};
}

double reach_of(const Explosion& explosion) {
    return explosion.damage_radius.value_or(2 * explosion.radius);
}

bool is_in_blast(const VolumeState& volume, const Explosion& explosion) {
    if (is_unmoved(volume)) {
        const Frame& frame = volume.frame();
        const VoxelBox rock = volume.base().rock_bounds();
        const Vec3 at = frame.to_voxels(explosion.centre);
        const Vec3 low = corner_of(rock.min), high = corner_of(rock.max);
        const Vec3 nearest{std::clamp(at.x, low.x, high.x), std::clamp(at.y, low.y, high.y),
                           std::clamp(at.z, low.z, high.z)};
        return length(nearest - at) * frame.voxel_size() < reach_of(explosion);
    }
    return volume.motion() && !volume.is_held() &&
           length(way_from(explosion, *volume.motion())) < reach_of(explosion);
}

Falls FragmentSet::describe(const VolumeState& volume, const Field& voxels,
                            std::span<const VoxelSet> islands,
                            const std::optional<Blast>& blast) const {
    const VolumeDef& def = volume.def();
    Falls falls;
    falls.reserve(islands.size());
    for (const VoxelSet& island : islands) {
        FallenPart& fall = *falls.emplace_back(std::make_shared<FallenPart>());
        const FragmentBase::Chunks chunks = copy_island(voxels, island);
        MaterialCounts census{};
        Moments moments;
        VoxelBox box;
        for (const auto& [position, bits] : island) {
            const Chunk& chunk = *chunks.at(position);
            const VoxelPos first = voxels_of(position).min;
            count_voxels(chunk, census);
            box = box | bits.box_in(position).grown(band);
            bits.for_each([&](std::size_t i) {
                moments.add(centre_of(first + offset_in_chunk(i)),
                            volume.palette()[{chunk.material[i]}].density);
            });
        }
        fall.parent = volumes_.share(volume.id());
        fall.middle = corner_of(box.min + box.max) / 2;
        fall.size = box.size();
        fall.centre = moments.first / moments.weight;
        fall.fragment = {.parent = volume.id(),
                         .mass = moments.weight * def.voxel_size * def.voxel_size * def.voxel_size,
                         .is_cosmetic = !volume.traits().drops_bodies};
        volume.report(census, fall.fragment.amounts);
        if (blast)
            fall.thrown =
                normalized(volume.frame().to_world(fall.centre) - blast->centre) * blast->speed;
        if (island.count() < def.collapse.fragments.min_voxels ||
            !(volume.traits().drops_bodies || makes_debris_))
            continue;
        const VoxelBox bounds = Frame({}, corner_of(fall.size), 1).bounds();
        fall.rock = FragmentBase::cut(chunks, box, bounds,
                                      volume.appearance() ? &volume.base().pristine() : nullptr);
    }
    return falls;
}

void FragmentSet::drop(const std::shared_ptr<FallenPart>& fall, const Cause& cause) {
    Fragment& fragment = fall->fragment;
    const VolumeState& parent = volumes_[fragment.parent];
    if (const auto life = lives_.find(parent.id()); life != lives_.end() && life->second.fall)
        life->second.fall->pieces.push_back(fall);
    const std::optional<Motion>& carried = parent.motion();
    fragment.centre = parent.frame().to_world(fall->centre);
    fragment.velocity = fall->thrown + (carried ? carried->velocity_at(fragment.centre) : Vec3{});
    const Result<VolumeId> id =
        fall->rock ? loader_.add_fragment(definition_for(*fall, parent), fall->rock) : VolumeId{};
    // One that lies past the limits of a world vanishes.
    fragment.id = id ? *id : VolumeId{};
    if (!fragment.id) return;
    lives_[fragment.id].fall = fall;
    causes_.set(volumes_[fragment.id], cause);
    const Transform place = volumes_[fragment.id].frame().transform();
    volumes_.pose(fragment.id, Motion{{fragment.id, place, fragment.velocity,
                                       carried ? carried->state.spin : Vec3{}},
                                      place.to_local(fragment.centre)});
}

Result<Falls> FragmentSet::describe_debris(const VolumeState& volume, const ChunkChanges& changes,
                                           const std::optional<Blast>& blast) const {
    if (!makes_debris_ || volume.traits().drops_bodies) return Falls{};
    const PinnedVoxels voxels(volume);
    for (const VoxelBox& box : boxes_around(changes)) {
        if (auto pinned = voxels.pin(box.grown(band)); !pinned) return pinned.error();
    }
    return describe(volume, voxels, parts_of(opened_by(changes)), blast);
}

void FragmentSet::follow(const Commit& commit) {
    for (const Commit::Chunks& chunks : commit.chunks) {
        const VolumeState& volume = chunks.volume;
        const auto life = lives_.find(volume.id());
        if (life != lives_.end() && life->second.fall && !commit.is_crack &&
            opens_any(chunks.changes))
            life->second.fall->is_carved = true;
        if (commit.carves && is_unmoved(volume)) set_moving(volume, commit.cause);
    }
    for (const VolumeId id : commit.unsettled) {
        if (is_unmoved(volumes_[id])) set_moving(volumes_[id], commit.cause);
    }
    for (const std::shared_ptr<FallenPart>& fall : commit.recalled) recall(*fall);
    for (const std::shared_ptr<FallenPart>& fall : commit.fallen) drop(fall, commit.cause);
    causes_.save();
}

void FragmentSet::recall(FallenPart& fall) {
    remove(fall.fragment.id);
    for (const std::shared_ptr<FallenPart>& piece : std::exchange(fall.pieces, {})) recall(*piece);
}

void FragmentSet::set_moving(const VolumeState& volume, const Cause& cause) {
    causes_.set(volume, cause);
    Motion motion = volume.motion().value_or(Motion{{volume.id(), volume.frame().transform()}});
    motion.state.mode = BodyState::Mode::moving;
    volumes_.pose(volume.id(), motion);
}

void FragmentSet::follow(const VolumeState& volume, VolumeChange change) {
    if (change == VolumeChange::removed) lives_.erase(volume.id());
    if (change == VolumeChange::removed || !volume.motion()) causes_.forget(volume.id());
    if (change != VolumeChange::added || !volume.traits().has_parent) return;
    lives_[volume.id()].longest = volume.traits().lifetime;
    may_have_surplus_ = true;
}

void FragmentSet::restore(const VolumeState& volume) {
    if (volume.motion()) volumes_.pose(volume.id(), {});
    volumes_.set_held(volume.id(), false);
    std::vector<VolumeId> own;
    for (const auto& [id, life] : lives_) {
        if (origin_of(volumes_[id]) == volume.name()) own.push_back(id);
    }
    for (const VolumeId id : own) remove(id);
}

void FragmentSet::throw_bodies(const Explosion& explosion, const Cause& cause,
                               const std::function<bool(VolumeId)>& is_thrown) {
    const double reach = reach_of(explosion);
    const auto push = [&](const VolumeState& volume) {
        if (!is_in_blast(volume, explosion) || !is_thrown(volume.id())) return;
        if (!volume.motion()) set_moving(volume, cause);
        Motion motion = *volume.motion();
        const Vec3 away = way_from(explosion, motion);
        motion.state.velocity =
            motion.state.velocity +
            normalized(away) *
                (explosion.speed * std::clamp(2 - 2 * length(away) / reach, 0.0, 1.0));
        motion.state.mode = BodyState::Mode::moving;
        causes_.set(volume, cause);
        volumes_.pose(volume.id(), motion);
    };
    for (const VolumeState* volume : volumes_.around(bounds_around(explosion.centre, reach)))
        push(*volume);
    for (auto it = lives_.lower_bound(VolumeSet::first_debris); it != lives_.end(); ++it)
        push(volumes_[it->first]);
    causes_.save();
}

void FragmentSet::remove(VolumeId fragment) {
    if (lives_.contains(fragment))
        static_cast<void>(loader_.dismiss(fragment, SavedVolume::State::removed));
}

void FragmentSet::update(double seconds, bool is_authority) {
    std::vector<VolumeId> ended;
    for (auto& [id, life] : lives_) {
        life.age += seconds;
        const bool is_over = life.longest > 0 && life.age >= life.longest;
        if (is_over && (is_authority || !volumes_[id].traits().is_replicated)) ended.push_back(id);
    }
    for (const VolumeId id : ended) remove(id);
    if (std::exchange(may_have_surplus_, false)) trim(is_authority);
    causes_.save();
}

void FragmentSet::trim(bool is_authority) {
    std::vector<VolumeId> ended;
    // The oldest first. Rubble is passable, and so takes the place of no solid part.
    std::map<std::pair<std::string_view, bool>, std::vector<VolumeId>> by_origin;
    for (const auto& [id, life] : lives_) {
        const VolumeState& fragment = volumes_[id];
        if (is_authority || !fragment.traits().is_replicated)
            by_origin[{origin_of(fragment), fragment.def().collapse.fragments.is_passable}]
                .push_back(id);
    }
    for (const auto& [origin, ids] : by_origin) {
        auto surplus = std::ssize(ids) - volumes_[ids.back()].def().collapse.fragments.max_count;
        for (auto it = ids.begin(); surplus > 0 && it != ids.end(); ++it) {
            // A player who makes more must not end one that they could not carve.
            const VolumeState& fragment = volumes_[*it];
            if (fragment.traits().is_replicated && !regions_.check_rock(fragment)) continue;
            ended.push_back(*it);
            --surplus;
        }
        may_have_surplus_ = may_have_surplus_ || surplus > 0;
    }
    for (const VolumeId id : ended) remove(id);
}

}  // namespace karst::detail
