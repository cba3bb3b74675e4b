#include "volume/volume_set.hpp"

#include "edit/request_checks.hpp"

namespace karst::detail {

ChangeListener::ChangeListener(VolumeSet& volumes, Hears hears) : volumes_(volumes), hears_(hears) {
    volumes_.listeners_.push_back(this);
}

ChangeListener::~ChangeListener() { std::erase(volumes_.listeners_, this); }

const std::shared_ptr<VolumeState>& VolumeSet::share(VolumeId id) const {
    const auto found = std::ranges::lower_bound(volumes_, id, {}, &VolumeState::id);
    return found != volumes_.end() && (*found)->id() == id ? *found : none_;
}

Result<> VolumeSet::require(VolumeId id) const {
    if (find(id) != nullptr) return {};
    return Error{ErrorCode::not_found, "there is no volume " + std::to_string(id.value)};
}

void VolumeSet::add(std::shared_ptr<VolumeState> volume) {
    const auto place = std::ranges::lower_bound(volumes_, volume->id(), {}, &VolumeState::id);
    announce(**volumes_.insert(place, std::move(volume)), VolumeEvent::Kind::added);
}

void VolumeSet::remove(VolumeId volume) {
    const auto found = std::ranges::lower_bound(volumes_, volume, {}, &VolumeState::id);
    const std::shared_ptr<VolumeState> leaving = std::move(*found);
    volumes_.erase(found);
    announce(*leaving, VolumeEvent::Kind::removed);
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
    share(volume)->move_to(place);
    announce((*this)[volume], VolumeEvent::Kind::moved);
    return {};
}

void VolumeSet::pose(VolumeId volume, const std::optional<Motion>& motion) {
    VolumeState& state = *share(volume);
    state.set_motion(motion);
    for (ChangeListener* listener : listeners_) {
        if (hears(*listener, volume)) listener->posed(state);
    }
}

Result<> VolumeSet::set_tool(VolumeId volume, const ToolShape& tool) {
    if (auto found = require(volume); !found) return found;
    if (auto checked = check(tool); !checked) return checked;
    share(volume)->set_tool(tool);
    for (ChangeListener* listener : listeners_) listener->retooled((*this)[volume]);
    return {};
}

Result<> VolumeSet::set_style(VolumeId volume, const MeshStyle& style) {
    if (auto checked = check(style); !checked) return checked;
    share(volume)->set_style(style);
    return {};
}

void VolumeSet::retile(VolumeId volume, const SharedTiles& tiles) {
    if (tiles->tiles() == (*this)[volume].tiled()->tiles()) return;
    std::vector<VoxelBox> boxes = share(volume)->set_tiles(tiles);
    // Where only ids have changed, the listeners still have to hear.
    if (boxes.empty()) boxes.emplace_back();
    for (const VoxelBox& box : boxes) rebase(volume, box);
}

void VolumeSet::rebase(VolumeId volume, const VoxelBox& box) {
    share(volume)->rebase(box);
    for (ChangeListener* listener : listeners_) listener->rebased((*this)[volume], box);
}

void VolumeSet::commit(VolumeId volume, const ChunkChanges& record, const VoxelEdit* edit) {
    if (record.empty()) return;
    VolumeState& state = *share(volume);
    state.take(record);
    for (ChangeListener* listener : listeners_) listener->changed(state, record, edit);
}

void VolumeSet::replace(VolumeId volume, ChunkPos position, ChunkRef chunk) {
    ChunkRef before = (*this)[volume].chunk(position);
    if (*before == *chunk) return;
    commit(volume, {{position, std::move(before), std::move(chunk), voxels_of(position)}});
}

void VolumeSet::predict(VolumeId volume, const ChunkChanges& record) {
    for (const ChangedChunk& change : record)
        share(volume)->confirmed().try_emplace(change.position, change.before);
    commit(volume, record);
}

void VolumeSet::retract() {
    for (const std::shared_ptr<VolumeState>& volume : volumes_) {
        for (const auto& [position, chunk] : std::exchange(volume->confirmed(), {}))
            replace(volume->id(), position, chunk);
    }
}

void VolumeSet::give_coarse(VolumeId volume, int level, ChunkPos position, ByteView chunk) {
    if (!(*this)[volume].coarse_levels().give(level, position, chunk)) return;
    const VoxelBox box = finer<VoxelSpace>(voxels_of(position), level);
    for (ChangeListener* listener : listeners_) listener->coarsened((*this)[volume], box);
}

void VolumeSet::announce(const Cue& cue) const {
    for (ChangeListener* listener : listeners_) listener->cued(cue);
}

void VolumeSet::announce_crumbling(const std::optional<Blast>& blast) const {
    for (ChangeListener* listener : listeners_) listener->crumbles(blast);
}

void VolumeSet::announce(const Edited& edited) const {
    for (ChangeListener* listener : listeners_) listener->reported(edited);
}

void VolumeSet::list_plant(const PlantId& id, const Listing& listing) {
    share(id.volume)->list_plant(id, listing);
    for (ChangeListener* listener : listeners_) listener->listed(id);
}

void VolumeSet::set_plants(VolumeId volume, const std::map<PlantId, Listing>& plants) {
    const auto& listed = (*this)[volume].plants().all();
    while (!listed.empty()) list_plant(PlantId(listed.begin()->first), Unlisted{});
    for (const auto& [id, listing] : plants) list_plant(id, listing);
}

void VolumeSet::announce(const VolumeState& volume, VolumeEvent::Kind how) {
    for (ChangeListener* listener : listeners_) {
        if (hears(*listener, volume.id())) listener->placed(volume, how);
    }
}

}  // namespace karst::detail
