#include "persist/change_tracker.hpp"

namespace karst::detail {

void ChangeTracker::admit(std::shared_ptr<VolumeState> volume, VolumeHeader head,
                          const UnsavedChanges::Start& start) {
    UnsavedChanges changes(volume, std::move(head), start, is_durable_);
    if (const UnsavedChanges* before = find(volume->def().name)) changes.succeed(*before);
    entries_.try_emplace(++last_serial_, std::move(changes), leases_);
    latest_[volume->def().name] = last_serial_;
    volumes_.add(std::move(volume));
    on_change_(Change::other);
}

void ChangeTracker::dismiss(VolumeId volume, SavedVolume::State state) {
    UnsavedChanges* changes = changes_of(volumes_[volume]);
    const std::string name = volumes_[volume].def().name;
    volumes_.remove(volume);
    if (changes == nullptr) return;
    if (changes->is_untouched()) return erase(latest_.at(name));
    changes->change_standing().state = state;
    const bool has_parent = changes->volume().traits().has_parent;
    on_change_(has_parent && changes->standing().is_removed() ? Change::other : Change::leaving);
    if (state != SavedVolume::State::unloaded || has_parent) return;
    for (const auto& [serial, entry] : entries_) {
        if (entry.lease.name() == name && !entry.changes.is_leaving())
            dismiss(entry.changes.volume().id(), state);
    }
}

VolumeId ChangeTracker::bring_back(const std::string& name, VolumeId first) {
    VolumeId id = first;
    volumes_.add(entries_.at(latest_.at(name)).changes.bring_back(id));
    for (auto& [serial, entry] : entries_) {
        const SavedVolumeState& standing = entry.changes.standing();
        if (standing.parent == name && standing.state == SavedVolume::State::unloaded)
            volumes_.add(entry.changes.bring_back({++id.value}));
    }
    on_change_(Change::other);
    return id;
}

void ChangeTracker::redefine(VolumeId volume, VolumeId id, const CheckedVolumeDef& checked_def,
                             StoredLayout definition, SavedVolumeState::Origin origin) {
    UnsavedChanges& changes = *changes_of(volumes_[volume]);
    volumes_.remove(volume);
    changes.change_standing().origin = origin;
    volumes_.add(changes.redefine(id, checked_def, std::move(definition), is_durable_));
    on_change_(Change::other);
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

std::size_t ChangeTracker::unsaved_chunks() const {
    std::size_t count = 0;
    for (const auto& [serial, entry] : entries_)
        count += entry.changes.is_untouched() ? 0 : entry.changes.volume().chunks().unsaved();
    return count;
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
        if (!changes.is_leaving()) volumes_.remove(changes.volume().id());
        erase(serial);
    }
}

void ChangeTracker::follow(const Commit& commit) {
    for (const auto& [volume, box] : commit.rebased) {
        if (!volume.traits().has_tiles) continue;
        SavedVolumeState& standing = changes_of(volume)->change_standing();
        standing.tiles = volume.tiled()->tiles();
        standing.last_tile = volume.last_tile();
        on_change_(Change::edit);
    }
    for (const Commit::Chunks& chunks : commit.chunks) {
        if (UnsavedChanges* changes = changes_of(chunks.volume)) changes->note_edit();
        on_change_(Change::edit);
    }
    for (const auto& [id, listing] : commit.plants) {
        changes_of(volumes_[id.volume])->note_plant(id);
        on_change_(Change::other);
    }
}

void ChangeTracker::follow(const VolumeState& volume, VolumeChange change) {
    UnsavedChanges* changes = changes_of(volume);
    if (changes == nullptr || (change != VolumeChange::moved && change != VolumeChange::posed))
        return;
    SavedVolumeState& standing = changes->change_standing();
    const std::optional<Motion>& motion = volume.motion();
    if (change == VolumeChange::moved)
        standing.moved_to = Transform{volume.def().position, volume.def().rotation};
    standing.pose = motion ? std::optional(volume.frame().transform()) : std::nullopt;
    standing.is_released = motion && !volume.traits().is_movable;
    standing.is_held = volume.is_held();
    standing.flight.reset();
    if (motion && (motion->state.velocity != Vec3{} || motion->state.spin != Vec3{}))
        standing.flight = std::array{motion->state.velocity, motion->state.spin, motion->centre};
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
