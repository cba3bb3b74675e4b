#pragma once

#include <functional>
#include <map>

#include "net/interest_area.hpp"
#include "volume/volume_set.hpp"

namespace karst::detail {

/// Chooses the volumes that one client is to have.
class VolumeChooser {
public:
    /// Of a volume: none unless it is someone's interior, and else whether it is this player's.
    using IsOwn = std::function<std::optional<bool>(VolumeId)>;
    /// Metres that the player moves before the volumes are chosen again.
    static constexpr double step = 4;

    VolumeChooser(const VolumeSet& volumes, const ServerDef& def, const Whereabouts& player,
                  IsOwn is_own)
        : volumes_(volumes), def_(def), player_(player), is_own_(std::move(is_own)) {}

    /// It has come, gone or moved.
    void doubt(VolumeId volume) { doubted_.insert(volume); }
    /// Gives those that were taken, and are no longer wanted.
    std::vector<VolumeId> update();

    /// Metres to the nearest that is wanted and not yet taken.
    std::optional<double> next_distance() const;
    /// The client has it from now on, or it is on its way.
    VolumeId take_next();
    /// None for an interior that the player may not see.
    std::optional<double> distance_to(const VolumeState& volume) const;

private:
    bool has_moved() const;
    void doubt_all();
    void choose(VolumeId id, std::vector<VolumeId>& unwanted);

    const VolumeSet& volumes_;
    const ServerDef& def_;
    const Whereabouts& player_;
    IsOwn is_own_;
    std::optional<Whereabouts> chosen_at_;
    std::set<VolumeId> taken_, doubted_;
    std::map<VolumeId, double> lacking_;
    std::set<std::pair<double, VolumeId>> by_distance_;
};

}  // namespace karst::detail
