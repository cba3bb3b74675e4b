#include "persist/change_tracker.hpp"

namespace karst::detail {

void ChangeTracker::admit(std::shared_ptr<VolumeState> volume, VolumeHeader head,
                          const UnsavedChanges::Start& start) {
    UnsavedChanges changes(volume, std::move(head), start, is_durable_);
    if (const UnsavedChanges* before = find(volume->def().name)) changes.succeed(*before);
    entries_.try_emplace(++last_serial_, std::move(changes), leases_);
    latest_[volume->def().name] = last_serial_;
    volumes().add(std::move(volume));
    on_change_(Change::other);
}

void ChangeTracker::dismiss(VolumeId volume, SavedVolume::State state) {
    UnsavedChanges* changes = changes_of(volumes()[volume]);
    const std::string name = volumes()[volume].def().name;
    volumes().remove(volume);
    if (changes == nullptr) return;
    if (changes->is_untouched()) return erase(latest_.at(name));
    changes->change_standing().state = state;
    const bool is_fragment = changes->volume().is_fragment();
    on_change_(is_fragment && changes->standing().is_removed() ? Change::other : Change::leaving);
    if (state != SavedVolume::State::unloaded || is_fragment) return;
    for (const auto& [serial, entry] : entries_) {
        if (entry.lease.name() == name && !entry.changes.is_leaving())
            dismiss(entry.changes.volume().id(), state);
    }
}

VolumeId ChangeTracker::bring_back(const std::string& name, VolumeId first) {
    VolumeId id = first;
    volumes().add(entries_.at(latest_.at(name)).changes.bring_back(id));
    for (auto& [serial, entry] : entries_) {
        const SavedVolumeState& standing = entry.changes.standing();
        if (standing.parent == name && standing.state == SavedVolume::State::unloaded)
            volumes().add(entry.changes.bring_back({++id.value}));
    }
    on_change_(Change::other);
    return id;
}

const UnsavedChanges* ChangeTracker::find(const std::string& name) const {
    const auto found = latest_.find(name);
    return found != latest_.end() ? &entries_.at(found->second).changes : nullptr;
}

bool ChangeTracker::has(const std::string& name) const {
    const UnsavedChanges* changes = find(name);
    return changes != nullptr && !changes->is_leaving();
}

bool ChangeTracker::is_unloading(const std::string& name) const {
    const UnsavedChanges* changes = find(name);
    return changes != nullptr && changes->standing().state == SavedVolume::State::unloaded;
}

bool ChangeTracker::has_changes() const {
    return std::ranges::any_of(entries_,
                               [](const auto& it) { return it.second.changes.has_changes(); });
}

bool ChangeTracker::any_leaving() const {
    return std::ranges::any_of(entries_,
                               [](const auto& it) { return it.second.changes.is_leaving(); });
}

void ChangeTracker::snapshot(SaveBatch& batch, std::size_t most_chunks) const {
    for (const auto& [serial, entry] : entries_) {
        if (entry.changes.is_untouched()) continue;
        batch.leases.insert(entry.lease.name());
        if (!entry.changes.has_changes()) continue;
        batch.volumes.push_back(entry.changes.snapshot(batch.mark.run, most_chunks));
        batch.volumes.back().serial = serial;
    }
}

void ChangeTracker::settle(const SaveBatch& batch, const SaveOutcome& receipt) {
    for (std::size_t i = 0; i < batch.volumes.size(); ++i) {
        const SaveBatch::Volume& part = batch.volumes[i];
        UnsavedChanges& changes = entries_.at(part.serial).changes;
        if (!receipt.outcome) {
            changes.failed(part);
        } else if (changes.saved(part, receipt.notes[i])) {
            erase(part.serial);
        }
    }
}

void ChangeTracker::give_up(const std::string& lease, SaveBatch& lost) {
    std::vector<std::uint32_t> serials;
    for (const auto& [serial, entry] : entries_) {
        if (entry.lease.name() == lease) serials.push_back(serial);
    }
    for (const std::uint32_t serial : serials) {
        const UnsavedChanges& changes = entries_.at(serial).changes;
        if (changes.has_changes()) {
            lost.volumes.push_back(changes.snapshot(lost.mark.run, SIZE_MAX));
            lost.volumes.back().serial = serial;
        }
        if (!changes.is_leaving()) volumes().remove(changes.volume().id());
        erase(serial);
    }
}

void ChangeTracker::changed(const VolumeState& volume, const ChunkChanges& /*record*/,
                            const VoxelEdit* /*edit*/) {
    if (UnsavedChanges* changes = changes_of(volume)) changes->note_edit();
    on_change_(Change::edit);
}

void ChangeTracker::rebased(const VolumeState& volume, const VoxelBox& /*box*/) {
    if (!volume.first_tiles()) return;
    SavedVolumeState& standing = changes_of(volume)->change_standing();
    standing.tiles = volume.tiled()->tiles();
    standing.last_tile = volume.last_tile();
    on_change_(Change::edit);
}

void ChangeTracker::listed(const PlantId& id) {
    changes_of(volumes()[id.volume])->note_plant(id);
    on_change_(Change::other);
}

void ChangeTracker::posed(const VolumeState& volume) {
    UnsavedChanges* changes = changes_of(volume);
    if (changes == nullptr) return;
    SavedVolumeState& standing = changes->change_standing();
    const std::optional<Motion>& motion = volume.motion();
    standing.pose = motion ? std::optional(volume.frame().transform()) : std::nullopt;
    standing.flight.reset();
    if (motion && (motion->state.velocity != Vec3{} || motion->state.spin != Vec3{}))
        standing.flight = std::array{motion->state.velocity, motion->state.spin, motion->centre};
    on_change_(Change::other);
}

void ChangeTracker::placed(const VolumeState& volume, VolumeEvent::Kind how) {
    // By the time that it is back, another world may have changed it.
    if (how == VolumeEvent::Kind::removed)
        volumes().pager().forget_under(volume.chunks().volume_keys().prefix());
    if (how != VolumeEvent::Kind::moved) return;
    changes_of(volume)->change_standing().moved_to =
        Transform{volume.def().position, volume.def().rotation};
    on_change_(Change::other);
}

UnsavedChanges* ChangeTracker::changes_of(const VolumeState& volume) {
    const auto found = latest_.find(volume.def().name);
    if (found == latest_.end()) return nullptr;
    UnsavedChanges& changes = entries_.at(found->second).changes;
    return &changes.volume() == &volume ? &changes : nullptr;
}

void ChangeTracker::erase(std::uint32_t serial) {
    const auto entry = entries_.extract(serial);
    const std::string& name = entry.mapped().changes.volume().def().name;
    const auto latest = latest_.find(name);
    if (latest == latest_.end() || latest->second != serial) return;
    latest_.erase(latest);
    if (!entry.mapped().changes.is_untouched()) return;
    // It may have taken the name of one whose removal is still to be saved.
    for (const auto& [earlier, other] : entries_) {
        if (other.changes.volume().def().name == name) latest_[name] = earlier;
    }
}

}  // namespace karst::detail
