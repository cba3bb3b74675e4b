#include "volume/volume_set.hpp"

#include "core/bounds.hpp"
#include "edit/request_checks.hpp"

namespace karst::detail {
namespace {

/// Voxels around a volume's extent within which an edit or a query may yet reach it.
constexpr int spare_voxels = 8;
/// Metres that a body may move before it needs another leaf.
constexpr double body_leeway = 1;

}  // namespace

const VolumeState* VolumeSet::find(VolumeId id) const {
    const auto found = std::ranges::lower_bound(entries_, id, {}, &Entry::id);
    return found != entries_.end() && found->id() == id ? found->volume.get() : nullptr;
}

// Without its snapshot the volume's index is not shared, and so changes in place.
VolumeState& VolumeSet::change(VolumeId id) {
    const Entry& entry = entry_of(id);
    if (entry.box && changed_.insert(id).second) tree_.set_snapshot(*entry.box, id, nullptr);
    return *entry.volume;
}

std::vector<const VolumeState*> VolumeSet::around(const Bounds& region) const {
    std::vector<const VolumeState*> volumes;
    for (const VolumeView* view : finder().around(region))
        volumes.push_back(static_cast<const VolumeState*>(view));
    return volumes;
}

const VolumeState* VolumeSet::coarsest() const {
    return by_voxel_size_.empty() ? nullptr : find(by_voxel_size_.rbegin()->second);
}

const VolumeTree& VolumeSet::snapshot() {
    for (const VolumeId id : changed_)
        tree_.set_snapshot(*entry_of(id).box, id, (*this)[id].snapshot());
    changed_.clear();
    return tree_;
}

void VolumeSet::add(std::shared_ptr<VolumeState> volume) {
    const VolumeState& state = *volume;
    entries_.insert(std::ranges::lower_bound(entries_, state.id(), {}, &Entry::id),
                    {std::move(volume)});
    tree_.list(state.id());
    if (state.chunks().is_stored() || state.chunks().revision() > 0) edited_.insert(state.id());
    if (!state.traits().is_object) by_voxel_size_.emplace(state.def().voxel_size, state.id());
    place(state.id());
    observer_(state, VolumeChange::added);
}

void VolumeSet::remove(VolumeId volume) {
    const auto found = std::ranges::lower_bound(entries_, volume, {}, &Entry::id);
    const Entry leaving = std::move(*found);
    entries_.erase(found);
    if (leaving.box) tree_.erase(*leaving.box, volume);
    tree_.unlist(volume);
    changed_.erase(volume);
    edited_.erase(volume);
    by_voxel_size_.erase({leaving.volume->def().voxel_size, volume});
    leaving.volume->edits().close();
    observer_(*leaving.volume, VolumeChange::removed);
}

std::map<std::string, VolumeId> VolumeSet::ids_by_name() const {
    std::map<std::string, VolumeId> ids;
    for (const VolumeState& volume : all()) ids[volume.name()] = volume.id();
    return ids;
}

Result<> VolumeSet::move(VolumeId volume, const Transform& place) {
    if (auto found = require(volume); !found) return found;
    Checks checks;
    checks.position("position", place.position).rotation("rotation", place.rotation);
    if (checks.failed()) return checks.error();
    if (const std::optional<Motion>& motion = (*this)[volume].motion()) {
        pose(volume, Motion{{volume, place}, motion->centre});
        return {};
    }
    change(volume).move_to(place);
    this->place(volume);
    observer_((*this)[volume], VolumeChange::moved);
    return {};
}

void VolumeSet::pose(VolumeId volume, const std::optional<Motion>& motion) {
    change(volume).set_motion(motion);
    place(volume);
    observer_((*this)[volume], VolumeChange::posed);
}

void VolumeSet::set_held(VolumeId volume, bool is_held) {
    if ((*this)[volume].is_held() == is_held) return;
    change(volume).set_held(is_held);
    observer_((*this)[volume], VolumeChange::posed);
}

Result<> VolumeSet::set_tool(VolumeId volume, const ToolShape& tool) {
    if (auto found = require(volume); !found) return found;
    if (auto checked = check(tool); !checked) return checked;
    change(volume).set_tool(tool);
    observer_((*this)[volume], VolumeChange::retooled);
    return {};
}

Result<> VolumeSet::pin(const Commit& commit) {
    Result<> outcome;
    const auto pin_box = [&](const VolumeState& volume, const VoxelBox& box) {
        if (outcome) outcome = volume.edits().load(chunks_of(box));
    };
    for (const auto& [volume, tiles] : commit.tiles) {
        for (const VoxelBox& box : volume.tiled()->differences(*tiles)) pin_box(volume, box);
    }
    for (const auto& [volume, box] : commit.rebased) pin_box(volume, box);
    for (const Commit::Chunks& chunks : commit.chunks) {
        for (const ChangedChunk& change : chunks.changes)
            pin_box(chunks.volume, voxels_of(change.position));
    }
    return outcome;
}

void VolumeSet::store(Commit& commit) {
    for (const auto& [volume, tiles] : commit.tiles) {
        if (tiles->tiles() == volume.tiled()->tiles()) continue;
        std::vector<VoxelBox> boxes = change(volume.id()).set_tiles(tiles);
        if (boxes.empty()) boxes.emplace_back();
        for (const VoxelBox& box : boxes) commit.rebased.push_back({volume, box});
    }
    for (const auto& [volume, box] : commit.rebased) change(volume.id()).rebase(box);
    for (const Commit::Chunks& chunks : commit.chunks) {
        change(chunks.volume.id()).take(chunks.changes);
        edited_.insert(chunks.volume.id());
    }
    for (const auto& [id, listing] : commit.plants) change(id.volume).list_plant(id, listing);
}

void VolumeSet::place(VolumeId volume) {
    Entry& entry = *std::ranges::lower_bound(entries_, volume, {}, &Entry::id);
    const VolumeState& state = *entry.volume;
    if (!state.traits().is_replicated) return;
    const Bounds box = state.frame().to_world(state.extent().grown(spare_voxels));
    if (entry.box && contains(*entry.box, box)) return;
    if (entry.box) tree_.erase(*entry.box, volume);
    entry.box = grown(box, state.motion() ? body_leeway : 0);
    tree_.insert(*entry.box, {volume, &state});
    changed_.insert(volume);
}

}  // namespace karst::detail
