#include "volume/plant_list.hpp"

#include "core/copy_on_write.hpp"

namespace karst::detail {

Listing PlantList::find(const PlantId& id) const {
    const auto found = listed_->find(id);
    return found == listed_->end() ? Listing{} : found->second;
}

// Ids are in order of X, Y and Z, so each miss tells the next place at which the box can begin.
bool PlantList::any_in(VolumeId volume, FoliageId type, const ChunkBox& box) const {
    for (ChunkPos from = box.min; !box.empty();) {
        const auto next = listed_->lower_bound({volume, type, from.x, from.y, from.z});
        if (next == listed_->end() || next->first.type != type) break;
        const ChunkPos at = chunk_of(next->first);
        if (box.contains(at)) return true;
        if (at.x >= box.max.x) break;
        if (at.y < box.min.y || at.y >= box.max.y) {
            from = {at.y < box.min.y ? at.x : at.x + 1, box.min.y, box.min.z};
        } else {
            from = {at.x, at.z < box.min.z ? at.y : at.y + 1, box.min.z};
        }
    }
    return false;
}

void PlantList::set(const PlantId& id, const Listing& listing) {
    ++revision_;
    next_number_ = std::max(next_number_, id.number + 1);
    if (const auto* root = std::get_if<PlantPlacement>(&listing))
        largest_scale_ = std::max(largest_scale_, root->scale);
    if (std::holds_alternative<Unlisted>(listing)) {
        writable(listed_).erase(id);
    } else {
        writable(listed_)[id] = listing;
    }
}

}  // namespace karst::detail
