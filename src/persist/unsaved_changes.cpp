#include "persist/unsaved_changes.hpp"

namespace karst::detail {

UnsavedChanges::UnsavedChanges(std::shared_ptr<VolumeState> volume, VolumeHeader head,
                               const Start& start, bool is_durable)
    : volume_(std::move(volume)),
      definition_(std::make_shared<const StoredLayout>(std::move(head.definition))),
      standing_(std::move(head.standing)),
      found_(start.stored ? std::optional(start.stored->standing) : std::nullopt),
      stored_standing_(found_ ? encode(*found_) : Bytes{}),
      is_new_(start.is_new),
      is_unchecked_(start.is_unchecked),
      is_untouched_(is_new_ && standing_.origin == SavedVolumeState::Origin::on_demand),
      lacks_definition_(!start.stored || start.stored->definition != *definition_),
      lacks_assets_(is_durable && !volume_->traits().has_parent &&
                    (!start.stored || skin_of(start.stored->definition.volumes[0]) !=
                                          skin_of(definition_->volumes[0]))) {
    if (!is_new_) return;
    for (const auto& sculpted : volume_->plants().all()) plants_[sculpted.first] = 0;
}

bool UnsavedChanges::has_changes() const {
    if (is_untouched_) return false;
    return !volume_->chunks().is_saved() || !plants_.empty() || is_leaving() || lacks_definition_ ||
           encode(standing_) != stored_standing_;
}

void UnsavedChanges::succeed(const UnsavedChanges& before) {
    found_ = before.found_;
    is_unchecked_ = before.is_unchecked_;
}

const std::shared_ptr<VolumeState>& UnsavedChanges::bring_back(VolumeId id) {
    return replace_volume(std::make_shared<VolumeState>(id, *volume_));
}

const std::shared_ptr<VolumeState>& UnsavedChanges::redefine(VolumeId id,
                                                             const CheckedVolumeDef& checked_def,
                                                             StoredLayout definition,
                                                             bool is_durable) {
    const bool has_new_skin = skin_of(definition.volumes[0]) != skin_of(definition_->volumes[0]);
    lacks_assets_ = lacks_assets_ || (is_durable && has_new_skin);
    lacks_definition_ = true;
    is_untouched_ = false;
    definition_ = std::make_shared<const StoredLayout>(std::move(definition));
    standing_ = {.origin = standing_.origin,
                 .slot = standing_.slot,
                 .shard = standing_.shard,
                 .run = standing_.run};
    return replace_volume(std::make_shared<VolumeState>(id, checked_def, *volume_));
}

const std::shared_ptr<VolumeState>& UnsavedChanges::replace_volume(
    std::shared_ptr<VolumeState> volume) {
    volume_ = std::move(volume);
    const VolumeId id = volume_->id();
    standing_.state = SavedVolume::State::loaded;
    standing_.order = id.value;
    for (const auto& [old, revision] : std::exchange(plants_, {})) {
        PlantId plant = old;
        plant.volume = id;
        plants_[plant] = revision;
    }
    return volume_;
}

void UnsavedChanges::note_plant(const PlantId& id) {
    plants_[id] = ++plant_revision_;
    note_edit();
}

SaveBatch::Volume UnsavedChanges::snapshot(std::uint64_t run, std::size_t most) const {
    SaveBatch::Volume part{.state = volume_,
                           .base = volume_->shared_base(),
                           .definition = definition_,
                           .standing = standing_,
                           .found = found_,
                           .is_new = is_new_,
                           .is_unchecked = is_unchecked_,
                           .lacks_definition = lacks_definition_};
    part.standing.run = run;
    part.lacks_standing = encode(part.standing) != stored_standing_;
    // An object's fragments may outlast it, and need its skin.
    if (lacks_assets_ && (!standing_.is_removed() || volume_->appearance()))
        part.assets = volume_->checked_def().assets;
    if (standing_.is_removed()) return part;
    part.chunks = volume_->snapshot_chunks(most);
    for (const auto& changed : plants_)
        part.plants.emplace_back(changed.first, volume_->plants().find(changed.first));
    part.plant_count = std::ssize(volume_->plants().all());
    part.plant_revision = plant_revision_;
    return part;
}

bool UnsavedChanges::saved(const SaveBatch::Volume& snapshot, std::span<const IndexNote> notes) {
    if (snapshot.standing.is_removed()) return true;
    volume_->saved(snapshot.chunks, notes);
    std::erase_if(plants_, [&](const auto& it) { return it.second <= snapshot.plant_revision; });
    is_new_ = is_unchecked_ = false;
    if (snapshot.definition == definition_) lacks_definition_ = lacks_assets_ = false;
    standing_.run = snapshot.standing.run;
    found_ = snapshot.standing;
    stored_standing_ = encode(snapshot.standing);
    return is_leaving() && encode(standing_) == stored_standing_ && plants_.empty() &&
           volume_->chunks().is_saved();
}

void UnsavedChanges::failed(const SaveBatch::Volume& snapshot) {
    if (snapshot.lacks_standing) stored_standing_.clear();
}

}  // namespace karst::detail
