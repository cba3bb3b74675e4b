// The part of Editor that plans what falls, and what an act breaks later.

#include "edit/detach.hpp"
#include "rules/apply_to_volume.hpp"
#include "rules/editor.hpp"
#include "rules/resting_objects.hpp"
#include "volume/grains.hpp"
#include "volume/loose_rock.hpp"

namespace karst::detail {
namespace {

/// The parts that are left of the islands without their loose materials, which go into `grains`.
std::vector<VoxelSet> firm_parts(const Field& field, const Palette& palette,
                                 std::span<const VoxelSet> islands, VoxelSet& grains) {
    std::vector<VoxelSet> parts;
    for (const VoxelSet& island : islands) {
        VoxelSet firm;
        for (const auto& [position, bits] : island) {
            const ChunkBits loose = bits & grains_in(*field.chunk(position), palette);
            grains.add(position, loose);
            firm.add(position, bits - loose);
        }
        std::ranges::move(parts_of(firm), std::back_inserter(parts));
    }
    return parts;
}

}  // namespace

Result<> Editor::add_collapse(const VolumeState& volume, const PagedField& field,
                              std::span<const VoxelSet> islands, const std::optional<Blast>& blast,
                              PlannedEdit& plan) const {
    for (const VoxelSet& island : islands) {
        for (const auto& [position, bits] : island) {
            if (auto pinned = field.pin(voxels_of(position).grown(2 * band)); !pinned)
                return pinned;
        }
    }
    std::vector<VoxelSet> firm;
    if (has_slides_ && can_slide(volume)) {
        VoxelSet grains;
        firm = firm_parts(field, volume.palette(), islands, grains);
        if (!grains.empty()) {
            islands = firm;
            plan.unheld.push_back({volume.id(), std::move(grains)});
        }
    }
    if (islands.empty()) return {};
    plan.collapses.push_back({volume.id(), remove_islands(field, islands),
                              fragments_.describe(volume, field, islands, blast)});
    for (const std::shared_ptr<FallenPart>& fall : plan.collapses.back().falls)
        fall->fragment.author = plan.author;
    return find_unsettled(volumes_, volume, field, plan.collapses.back().removal, plan.unsettled);
}

Result<> Editor::plan_collapse(const Edit& edit, PlannedEdit& plan) const {
    static const ChunkChanges none;
    std::vector<Overlay> changes;
    changes.reserve(plan.edits.size());
    for (std::size_t i = 0; i < plan.edits.size(); ++i) {
        const VolumeState& volume = volumes_[plan.edits[i].volume];
        changes.push_back({&volume, &plan.records[i]});
        if (auto found = find_unsettled(volumes_, volume, PinnedVoxels(volume), plan.records[i],
                                        plan.unsettled);
            !found)
            return found;
    }
    Result<LooseRock> loose =
        find_loose_rock(volumes_.finder(), changes, std::holds_alternative<Paste>(edit));
    if (!loose) return loose.error();
    plan.undecided = std::move(loose->undecided);
    for (const auto& [id, islands] : loose->islands) {
        const VolumeState& volume = volumes_[id];
        const auto change = std::ranges::find(changes, &volume, &Overlay::view);
        const PinnedVoxels voxels(volume);
        const EditedField edited(voxels, change != changes.end() ? *change->changes : none);
        if (auto added = add_collapse(volume, edited, islands, blast_of(edit), plan); !added)
            return added;
    }
    return {};
}

Result<PlannedEdit> Editor::plan_crack(VolumeId volume, std::vector<Solid> solids,
                                       const Cause& cause) const {
    if (auto found = volumes_.require(volume); !found) return found.error();
    const VolumeState& state = volumes_[volume];
    if (!state.traits().is_replicated)
        return Error{ErrorCode::not_allowed, "cosmetic debris does not crack"};
    PlannedEdit plan{.author = cause.author,
                     .has_shapes = solids.size() <= VoxelEdit::max_solids,
                     .cause = cause};
    VoxelEdit edit{.operation = Remove{.power = UINT8_MAX},
                   .solids = std::move(solids),
                   .keeps_lowest_layer = cause.author && state.traits().has_lowest_layer};
    Result<ChunkChanges> record = apply_to_volume(edit, state, {}, workers_);
    if (!record) return record.error();
    plan.records.push_back(*std::move(record));
    plan.edits.push_back({volume, std::move(edit)});
    if (auto found = plan_collapse(Dig{}, plan); !found) return found.error();
    return plan;
}

Result<PlannedEdit> Editor::plan_fall(VolumeId volume, const VoxelSet& voxels,
                                      const Cause& cause) const {
    if (auto found = volumes_.require(volume); !found) return found.error();
    const PinnedVoxels field(volumes_[volume]);
    VoxelSet rock;
    for (const auto& [position, bits] : voxels) {
        if (auto pinned = field.pin(voxels_of(position)); !pinned) return pinned.error();
        rock.add(position, bits & ChunkBits::of_signs(field.chunk(position)->distance));
    }
    PlannedEdit plan{.author = cause.author, .cause = cause};
    if (auto added = add_collapse(volumes_[volume], field, parts_of(rock), {}, plan); !added)
        return added.error();
    return plan;
}

Result<PlannedEdit> Editor::plan_slide(VolumeId volume, ChunkChanges changes,
                                       const Cause& cause) const {
    PlannedEdit plan{.author = cause.author,
                     .edits = {{volume}},
                     .has_shapes = false,
                     .cause = cause,
                     .is_slide = true};
    plan.records.push_back(std::move(changes));
    if (auto found = plan_collapse(Build{}, plan); !found) return found.error();
    return plan;
}

}  // namespace karst::detail
