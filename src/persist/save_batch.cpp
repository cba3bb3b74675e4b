#include "persist/save_batch.hpp"

namespace karst::detail {
namespace {

Bytes place_and_tiles(const SavedVolumeState& standing) {
    return encode({.moved_to = standing.moved_to,
                   .pose = standing.pose,
                   .tiles = standing.tiles,
                   .is_held = standing.is_held});
}

}  // namespace

bool SaveBatch::Volume::is_worth_keeping() const {
    if (standing.is_removed()) return false;
    return has_voxels() || !plants.empty() ||
           (is_new && standing.origin != SavedVolumeState::Origin::layout) ||
           place_and_tiles(standing) != place_and_tiles(found.value_or(SavedVolumeState{}));
}

bool SaveBatch::Volume::fits(const std::optional<VolumeHeader>& stored) const {
    // A commit of this run that seemed to fail may have landed.
    if (stored && stored->standing.run == standing.run) return true;
    if (!stored || stored->standing.is_removed()) return !found || is_new || standing.is_removed();
    return found && stored->standing.run == found->run && stored->standing.slot == found->slot;
}

}  // namespace karst::detail
