#include "net/volume_chooser.hpp"

#include <algorithm>

#include "core/bounds.hpp"

namespace karst::detail {
namespace {

/// One that the client has stays until it is this much further away.
constexpr double hysteresis = 1.1;

double metres_to(const VolumeState& volume, WorldPos point) {
    const Frame& frame = volume.frame();
    return distance_to(volume.base().room(), frame.to_voxels(point)) * frame.voxel_size();
}

}  // namespace

std::vector<VolumeId> VolumeChooser::update() {
    if (has_moved()) doubt_all();
    std::vector<VolumeId> unwanted;
    for (const VolumeId id : doubted_) choose(id, unwanted);
    doubted_.clear();
    return unwanted;
}

std::optional<double> VolumeChooser::next_distance() const {
    return by_distance_.empty() ? std::nullopt : std::optional(by_distance_.begin()->first);
}

VolumeId VolumeChooser::take_next() {
    const VolumeId id = by_distance_.extract(by_distance_.begin()).value().second;
    lacking_.erase(id);
    taken_.insert(id);
    return id;
}

std::optional<double> VolumeChooser::distance_to(const VolumeState& volume) const {
    if (const std::optional<bool> is_own = is_own_(volume.id())) {
        if (volume.id() == player_.interior) return 0;
        return *is_own ? std::optional(def_.volume_distance) : std::nullopt;
    }
    double least = metres_to(volume, player_.position);
    // It counts as lying at the end of the player's full detail.
    for (const Sphere& interest : player_.interests) {
        if (metres_to(volume, interest.centre) <= interest.radius + step)
            least = std::min({least, def_.detail_distance, def_.volume_distance});
    }
    return least;
}

bool VolumeChooser::has_moved() const {
    const auto is_near = [](const Sphere& a, const Sphere& b) {
        return a.radius == b.radius && length(a.centre - b.centre) <= step;
    };
    return !chosen_at_ || chosen_at_->interior != player_.interior ||
           length(chosen_at_->position - player_.position) > step ||
           !std::ranges::equal(chosen_at_->interests, player_.interests, is_near);
}

void VolumeChooser::doubt_all() {
    const auto doubt_around = [&](WorldPos centre, double radius) {
        for (const VolumeState* volume : volumes_.around(bounds_around(centre, radius + step)))
            doubt(volume->id());
    };
    // The player's own interiors lie anywhere, and stay wanted.
    if (!chosen_at_) {
        for (const VolumeState& volume : volumes_.all()) doubt(volume.id());
    }
    chosen_at_ = player_;
    doubt_around(player_.position, def_.volume_distance);
    for (const Sphere& interest : player_.interests) doubt_around(interest.centre, interest.radius);
    if (player_.interior) doubt(player_.interior);
    doubted_.insert(taken_.begin(), taken_.end());
    for (const auto& [id, distance] : lacking_) doubt(id);
}

void VolumeChooser::choose(VolumeId id, std::vector<VolumeId>& unwanted) {
    if (const auto before = lacking_.extract(id)) by_distance_.erase({before.mapped(), id});
    const VolumeState* volume = volumes_.find(id);
    const std::optional<double> distance = volume != nullptr ? distance_to(*volume) : std::nullopt;
    const bool is_taken = taken_.contains(id);
    const bool is_wanted =
        distance && *distance <= def_.volume_distance * (is_taken ? hysteresis : 1) + step;
    if (is_wanted && !is_taken) by_distance_.emplace(lacking_[id] = *distance, id);
    if (is_wanted || !is_taken) return;
    taken_.erase(id);
    unwanted.push_back(id);
}

}  // namespace karst::detail
