#include "persist/account.hpp"

namespace karst::detail {

Account::Account(std::shared_ptr<VolumeState> volume, Head head, const std::optional<Head>& stored,
                 bool is_durable)
    : volume_(std::move(volume)),
      head_(std::move(head)),
      is_new_(!stored),
      lacks_definition_(!stored || stored->definition != head_.definition),
      lacks_assets_(is_durable && !volume_->is_fragment() &&
                    (!stored || skin_of(stored->definition.volumes[0]) !=
                                    skin_of(head_.definition.volumes[0]))),
      stored_standing_(stored ? encode(stored->standing) : Bytes{}) {
    if (stored) return;
    for (const auto& sculpted : volume_->plants().all()) note_plant(sculpted.first);
}

bool Account::has_changes() const {
    return has_edits() || is_leaving() || lacks_definition_ ||
           encode(head_.standing) != stored_standing_;
}

Batch::Volume Account::snapshot(std::size_t most) {
    Batch::Volume part{
        .state = volume_, .base = volume_->shared_base(), .is_new = is_new_, .obsolete = obsolete_};
    if (lacks_definition_) part.definition = head_.definition;
    if (is_leaving() || encode(head_.standing) != stored_standing_) part.standing = head_.standing;
    part.is_last = head_.standing.state == SavedVolume::State::removed;
    // An object's fragments may outlast it, and need its skin.
    if (lacks_assets_ && (!part.is_last || volume_->def().object))
        part.assets = volume_->blueprint().assets;
    if (part.is_last) return part;
    part.chunks = volume_->chunks().snapshot(most);
    for (const PlantId& id : std::exchange(plants_, {})) {
        part.plants.emplace_back(id, volume_->plants().find(id));
    }
    part.plant_count = std::ssize(volume_->plants().all());
    part.is_last = is_leaving() && volume_->chunks().unsaved() <= most;
    return part;
}

void Account::saved(const Batch::Volume& snapshot, std::span<const IndexNote> notes) {
    volume_->saved(snapshot.chunks, notes);
    is_new_ = lacks_definition_ = lacks_assets_ = false;
    obsolete_.reset();
    if (snapshot.standing) stored_standing_ = encode(*snapshot.standing);
}

void Account::failed(const Batch::Volume& snapshot) {
    for (const auto& plant : snapshot.plants) plants_.insert(plant.first);
    if (snapshot.standing) stored_standing_.clear();
}

}  // namespace karst::detail
