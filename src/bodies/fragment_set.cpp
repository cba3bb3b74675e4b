#include "bodies/fragment_set.hpp"

#include "bodies/body_shape.hpp"
#include "core/maths.hpp"
#include "edit/detach.hpp"

namespace karst::detail {
namespace {

const std::string& origin_of(const VolumeDef& def) {
    const Remnant* remnant = remnant_of(def);
    return remnant != nullptr ? remnant->origin : def.name;
}

VolumeDef definition_for(const FallenPart& fall, const VolumeState& parent) {
    const VolumeDef& from = parent.def();
    const Vec3 middle = corner_of(fall.box.min + fall.box.max) / 2;
    Remnant remnant{origin_of(from), (middle - parent.frame().centre()) * from.voxel_size};
    if (const Remnant* before = remnant_of(from)) remnant.offset = remnant.offset + before->offset;
    if (from.object) remnant.scale = parent.checked_def().looks->appearance.scale;
    return {.base = std::move(remnant),
            .position = parent.frame().to_world(middle),
            .rotation = parent.frame().transform().rotation,
            .size = corner_of(fall.box.size()) * from.voxel_size,
            .voxel_size = from.voxel_size,
            .fill = from.fill,
            .materials = from.materials,
            .collapse = {{}, {}, from.collapse.max_voxels, from.collapse.fragments},
            .tool = from.tool,
            .style = from.style,
            .casts_shadows = from.casts_shadows,
            .receives_shadows = from.receives_shadows,
            .object = from.object,
            .collision_layer = from.collision_layer,
            .tag = from.tag};
}

double reach_of(const Explosion& explosion) {
    return explosion.damage_radius.value_or(2 * explosion.radius);
}

Vec3 way_from(const Explosion& explosion, const Motion& motion) {
    return motion.state.transform.to_world(motion.centre) - explosion.centre;
}

}  // namespace

bool is_in_blast(const VolumeState& volume, const Explosion& explosion) {
    return volume.motion() && length(way_from(explosion, *volume.motion())) < reach_of(explosion);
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
        for (const auto& [position, bits] : island) {
            const Chunk& chunk = *chunks.at(position);
            const VoxelPos first = voxels_of(position).min;
            count_voxels(chunk, census);
            fall.box = fall.box | bits.box_in(position).grown(band);
            bits.for_each([&](std::size_t i) {
                moments.add(centre_of(first + offset_in_chunk(i)),
                            volume.palette()[{chunk.material[i]}].density);
            });
        }
        fall.parent = volumes().share(volume.id());
        fall.centre = moments.first / moments.weight;
        fall.fragment = {.parent = volume.id(),
                         .mass = moments.weight * def.voxel_size * def.voxel_size * def.voxel_size,
                         .is_cosmetic = !breaks_off(def)};
        volume.report(census, fall.fragment.amounts);
        if (blast)
            fall.thrown =
                normalized(volume.frame().to_world(fall.centre) - blast->centre) * blast->speed;
        if (island.count() < def.collapse.fragments.min_voxels ||
            !(breaks_off(def) || makes_debris_))
            continue;
        const VoxelBox bounds = Frame({}, corner_of(fall.box.size()), 1).bounds();
        fall.rock = FragmentBase::cut(chunks, fall.box, bounds,
                                      def.object ? &volume.base().pristine() : nullptr);
    }
    return falls;
}

void FragmentSet::drop(const std::shared_ptr<FallenPart>& fall) {
    Fragment& fragment = fall->fragment;
    const VolumeState& parent = volumes()[fragment.parent];
    const std::optional<Motion>& carried = parent.motion();
    fragment.centre = parent.frame().to_world(fall->centre);
    fragment.velocity = fall->thrown + (carried ? carried->velocity_at(fragment.centre) : Vec3{});
    const Result<VolumeId> id =
        fall->rock ? loader_.add_fragment(definition_for(*fall, parent), fall->rock) : VolumeId{};
    // One that lies past the limits of a world vanishes.
    fragment.id = id ? *id : VolumeId{};
    if (!fragment.id) return;
    lives_[fragment.id].fall = fall;
    const Transform place = volumes()[fragment.id].frame().transform();
    volumes().pose(fragment.id, Motion{{fragment.id, place, fragment.velocity,
                                        carried ? carried->state.spin : Vec3{}},
                                       place.to_local(fragment.centre)});
}

void FragmentSet::recall(const FallenPart& fall) { remove(fall.fragment.id); }

void FragmentSet::crumble(const VolumeState& volume, const ChunkChanges& record,
                          const std::optional<Blast>& blast) {
    if (!makes_debris_ || breaks_off(volume.def())) return;
    for (const std::shared_ptr<FallenPart>& fall :
         describe(volume, volume, parts_of(opened_by(record)), blast))
        drop(fall);
}

void FragmentSet::loosen(const VolumeState& volume) {
    if (!volume.motion() && can_move(volume.def()))
        volumes().pose(volume.id(), Motion{{volume.id(), volume.frame().transform()}});
}

void FragmentSet::restore(const VolumeState& volume) {
    if (volume.motion()) volumes().pose(volume.id(), {});
    std::vector<VolumeId> own;
    for (const auto& [id, life] : lives_) {
        if (origin_of(volumes()[id].def()) == volume.def().name) own.push_back(id);
    }
    for (const VolumeId id : own) remove(id);
}

void FragmentSet::throw_bodies(const Explosion& explosion,
                               const std::function<bool(VolumeId)>& is_thrown) {
    const double reach = reach_of(explosion);
    const auto push = [&](const VolumeState& volume) {
        if (!is_in_blast(volume, explosion) || !is_thrown(volume.id())) return;
        Motion motion = *volume.motion();
        const Vec3 away = way_from(explosion, motion);
        motion.state.velocity =
            motion.state.velocity +
            normalized(away) * (explosion.speed * std::min(1.0, 2 - 2 * length(away) / reach));
        motion.state.mode = BodyState::Mode::moving;
        volumes().pose(volume.id(), motion);
    };
    std::ranges::for_each(volumes().all(), push);
    for (auto it = lives_.lower_bound(VolumeSet::first_debris); it != lives_.end(); ++it)
        push(volumes()[it->first]);
}

void FragmentSet::remove(VolumeId fragment) {
    if (lives_.contains(fragment))
        static_cast<void>(loader_.dismiss(fragment, SavedVolume::State::removed));
}

void FragmentSet::update(double seconds, bool is_authority) {
    std::vector<VolumeId> ended;
    std::map<std::string_view, std::vector<VolumeId>> by_origin;  // The oldest first.
    for (auto& [id, life] : lives_) {
        const VolumeDef& def = volumes()[id].def();
        if (!is_authority && !is_cosmetic(def)) continue;
        life.age += seconds;
        const bool is_over = lifetime_of(def) > 0 && life.age >= lifetime_of(def);
        (is_over ? ended : by_origin[origin_of(def)]).push_back(id);
    }
    // Rock that is not read yet counts as uncarved, which can only spare a fragment.
    const Pager::Impatience impatience(volumes().pager());
    for (const auto& [origin, ids] : by_origin) {
        auto surplus = std::ssize(ids) - volumes()[ids.back()].def().collapse.fragments.max_count;
        for (auto it = ids.begin(); surplus > 0 && it != ids.end(); ++it) {
            // A player who makes more must not end one that they could not carve.
            const VolumeState& fragment = volumes()[*it];
            if (!is_cosmetic(fragment.def()) && !regions_.check_rock(fragment)) continue;
            ended.push_back(*it);
            --surplus;
        }
    }
    for (const VolumeId id : ended) remove(id);
}

void FragmentSet::changed(const VolumeState& volume, const ChunkChanges& /*record*/,
                          const VoxelEdit* /*edit*/) {
    const auto found = lives_.find(volume.id());
    if (found != lives_.end() && found->second.fall) found->second.fall->is_carved = true;
}

void FragmentSet::placed(const VolumeState& volume, VolumeEvent::Kind how) {
    if (how == VolumeEvent::Kind::removed) lives_.erase(volume.id());
    if (how == VolumeEvent::Kind::added && volume.is_fragment()) lives_[volume.id()];
}

}  // namespace karst::detail
