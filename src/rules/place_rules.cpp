#include "rules/place_rules.hpp"

#include "core/bounds.hpp"
#include "core/checks.hpp"
#include "rules/shapes.hpp"
#include "volume/neighbours.hpp"
#include "volume/queries.hpp"

namespace karst::detail {
namespace {

Error forbidden(const std::string& why) { return {ErrorCode::not_allowed, why}; }

Error may_not_carve() { return forbidden("the player may not carve objects"); }

Result<> check_listed(std::string_view material, const Edit& edit, const DiggerDef& def) {
    const bool paints = std::holds_alternative<Paint>(edit);
    const std::vector<std::string>& listed = paints ? def.paint_materials : def.build_materials;
    if (listed.empty() || std::ranges::count(listed, material) > 0) return {};
    return forbidden(std::string("the player may not ") + (paints ? "paint" : "build") + " with " +
                     in_quotes(material));
}

/// Whether rock that a change adds to a volume touches that of another, which cannot move.
Result<bool> touches_another(const VolumeState& volume, const ChangedChunk& change,
                             const VolumeSet& volumes) {
    const Frame& frame = volume.frame();
    QueryFilter others;
    for (const VolumeView* other : volumes.finder().around(frame.to_world(change.box.grown(1)))) {
        if (other->id() != volume.id() && !other->traits().is_movable)
            others.volumes.push_back(other->id());
    }
    Result<bool> touches = false;
    if (others.volumes.empty()) return touches;
    change.box.for_each([&](VoxelPos voxel) {
        const std::size_t i = index_in_chunk(voxel);
        if (!touches || *touches || change.before->distance[i] < 0 ||
            change.after->distance[i] >= 0)
            return;
        const WorldPos centre = frame.to_world(corner_of(voxel) + Vec3{0.5, 0.5, 0.5});
        const auto rock =
            overlap_world(volumes.finder(), {centre, centre, frame.voxel_size()}, others);
        touches = rock ? Result<bool>(rock->has_value()) : rock.error();
    });
    return touches;
}

Result<> check_footing(const Build& build, const VolumeState& volume, const ChunkChanges& record,
                       const VolumeSet& volumes) {
    for (const Shape& shape : build.shapes) {
        // A centre on the very side of the volume counts as inside it.
        if (!volume.bounds().grown(1).contains(
                voxel_at(volume.frame().to_voxels(centre_of(shape))))) {
            return forbidden("a build must stay inside the volume");
        }
    }
    const VoxelSet added = closed_by(record);
    if (added.empty()) return forbidden("there is no room for a build there");
    for (const auto& [position, near] : added.with_neighbours()) {
        const Result<ChunkRef> chunk = volume.chunk(position);
        if (!chunk) return chunk.error();
        if (near.meets(ChunkBits::of_signs((*chunk)->distance))) return {};
    }
    for (const ChangedChunk& change : record) {
        const Result<bool> touches = touches_another(volume, change, volumes);
        if (!touches) return touches.error();
        if (*touches) return {};
    }
    return forbidden("a build must touch rock");
}

Result<> keep_footed(const Build& build, const VolumeSet& volumes, PlannedEdit& plan) {
    Result<> refusal = forbidden("a build must stay inside the volume");
    std::vector<std::size_t> loose;
    bool is_on_ground = false;
    for (std::size_t i = plan.edits.size(); i-- > 0;) {
        auto footed = check_footing(build, volumes[plan.edits[i].volume], plan.records[i], volumes);
        is_on_ground = is_on_ground || (footed && is_ground(volumes[plan.edits[i].volume]));
        if (footed) continue;
        if (footed.error().code != ErrorCode::not_allowed) return footed;
        refusal = std::move(footed);
        loose.push_back(i);
    }
    // The parts of a build that the one ground shares out stand together.
    for (const std::size_t i : loose) {
        if (!is_on_ground || !is_ground(volumes[plan.edits[i].volume]) || plan.records[i].empty())
            plan.drop(i);
    }
    return plan.edits.empty() ? refusal : Result<>{};
}

Result<> spare_objects(const VolumeSet& volumes, PlannedEdit& plan) {
    const std::size_t before = plan.edits.size();
    for (std::size_t i = before; i-- > 0;) {
        if (volumes[plan.edits[i].volume].traits().is_object) plan.drop(i);
    }
    return before > 0 && plan.edits.empty() ? may_not_carve() : Result<>{};
}

}  // namespace

Result<> check_switches(const Edit& edit, const DiggerDef& def) {
    const bool pastes_rock = std::holds_alternative<Paste>(edit) && may_add_rock(edit);
    if ((std::holds_alternative<Build>(edit) || pastes_rock) && !def.may_build)
        return forbidden("the player may not build");
    if (std::holds_alternative<Paint>(edit) && !def.may_paint)
        return forbidden("the player may not paint");
    if (std::holds_alternative<Sculpt>(edit) && !def.may_sculpt)
        return forbidden("the player may not sculpt");
    const std::string_view material = material_of(edit);
    return material.empty() ? Result<>{} : check_listed(material, edit, def);
}

Result<> trim_plan(const Edit& edit, const DiggerDef& def, const VolumeSet& volumes,
                   PlannedEdit& plan) {
    if (auto spared = def.may_carve ? Result<>{} : spare_objects(volumes, plan); !spared)
        return spared;
    if (const auto* build = std::get_if<Build>(&edit)) {
        if (auto footed = keep_footed(*build, volumes, plan); !footed) return footed;
    }
    if (digs(edit) || !material_of(edit).empty()) return {};
    // An edit that names no material takes those that it finds.
    Amounts gained;
    for (std::size_t i = 0; i < plan.edits.size(); ++i)
        volumes[plan.edits[i].volume].report(Yield(plan.records[i]).gained, gained);
    for (const Amount& amount : gained) {
        if (auto listed = check_listed(amount.name, edit, def); !listed) return listed;
    }
    return {};
}

Result<> PlaceRules::check_edit(const Edit& edit, const PlannedEdit& plan) const {
    const Asks asks{may_remove_rock(edit),
                    may_add_rock(edit) || std::holds_alternative<Paint>(edit)};
    for (std::size_t i = 0; i < plan.edits.size(); ++i) {
        const VolumeState& volume = volumes_[plan.edits[i].volume];
        if (auto free = regions_.check_changes(volume, plan.records[i]); !free) return free;
        const auto fall =
            std::ranges::find(plan.collapses, volume.id(), &PlannedEdit::Collapse::volume);
        VoxelBox box = fall != plan.collapses.end() ? box_around(fall->removal) : VoxelBox{};
        for (const VoxelBox& part : boxes_of(plan.edits[i].edit, volume.extent())) box = box | part;
        if (!plan.has_shapes) box = box | box_around(plan.records[i]);
        auto allowed = plan.records[i].empty()
                           ? ask_game({author_, volume.id(), volume.frame().to_world(box)}, asks)
                           : check_volume(volume, box, asks);
        if (!allowed) return allowed;
    }
    return check_collapse(plan);
}

Result<> PlaceRules::check_slide(const PlannedEdit& plan) const {
    const VolumeState& volume = volumes_[plan.edits[0].volume];
    if (auto free = regions_.check_changes(volume, plan.records[0]); !free) return free;
    VoxelBox box = box_around(plan.records[0]);
    for (const auto& [id, removal, falls] : plan.collapses) {
        if (id == volume.id()) box = box | box_around(removal);
    }
    if (auto allowed = check_volume(volume, box, {true, true}); !allowed) return allowed;
    return check_collapse(plan);
}

Result<> PlaceRules::check_collapse(const PlannedEdit& plan) const {
    for (const auto& [id, removal, falls] : plan.collapses) {
        if (auto free = regions_.check_changes(volumes_[id], removal); !free) return free;
        if (std::ranges::count(plan.edits, id, &ResolvedEdit::volume) > 0) continue;
        if (auto allowed = check_volume(volumes_[id], box_around(removal), {.dig = true}); !allowed)
            return allowed;
    }
    for (const VolumeId id : plan.unsettled) {
        if (auto allowed = check_unsettling(volumes_[id]); !allowed) return allowed;
    }
    return {};
}

Result<> PlaceRules::check_step(const UndoStep& change) const {
    for (const auto& [id, record] : change.records()) {
        const VolumeState& volume = volumes_[id];
        if (!def_.may_carve && volume.traits().is_object) return may_not_carve();
        if (auto free = regions_.check_changes(volume, record); !free) return free;
        const bool opens = !opened_by(record).empty();
        // Paint that is taken back opens nothing, and counts as building.
        const Asks asks{opens, !opens || !closed_by(record).empty()};
        if (auto allowed = check_volume(volume, box_around(record), asks); !allowed) return allowed;
    }
    for (const std::shared_ptr<FallenPart>& fall : change.recalled) {
        const VolumeState* fragment = volumes_.find(fall->fragment.id);
        if (fragment == nullptr || fall->fragment.is_cosmetic) continue;
        if (auto allowed = check_volume(*fragment, {}, {.dig = true}); !allowed) return allowed;
    }
    return {};
}

Result<> PlaceRules::check_place(Tool tool, const Sphere& place) const {
    if (auto free = regions_.check_sphere(place); !free) return free;
    const Vec3 half{place.radius, place.radius, place.radius};
    return ask_game({author_, {}, {place.centre - half, place.centre + half}},
                    {tool == Tool::dig, tool == Tool::build});
}

Result<std::vector<VolumeId>> PlaceRules::spared_by(const Explosion& explosion) const {
    std::vector<VolumeId> spared;
    for (const auto* body : volumes_.around(bounds_around(explosion.centre, reach_of(explosion)))) {
        if (!is_in_blast(*body, explosion)) continue;
        const Result<> allowed =
            def_.may_carve ? check_volume(*body, {}, {.dig = true}) : may_not_carve();
        if (!allowed && allowed.error().code != ErrorCode::not_allowed) return allowed.error();
        if (!allowed) spared.push_back(body->id());
    }
    return spared;
}

Result<> PlaceRules::check_volume(const VolumeState& volume, VoxelBox box, Asks asks) const {
    if (volume.traits().is_movable || volume.motion()) {
        if (auto free = regions_.check_rock(volume); !free) return free;
        box = box | volume.bounds();
    }
    return ask_game({author_, volume.id(), volume.frame().to_world(box)}, asks);
}

Result<> PlaceRules::ask_game(const Attempt& attempt, Asks asks) const {
    if (asks.dig && def_.can_dig && !def_.can_dig(attempt))
        return forbidden("the game's rule forbids digging there");
    if (asks.build && def_.can_build && !def_.can_build(attempt))
        return forbidden("the game's rule forbids building there");
    return {};
}

}  // namespace karst::detail
