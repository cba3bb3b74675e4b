#pragma once

#include <deque>
#include <set>

#include "rules/late_falls.hpp"

namespace karst::detail {

/// Adds the objects with no anchor that touch rock which the changes take from a volume. `before`
/// is that volume's voxels without the changes.
Result<> find_unsettled(const VolumeSet& volumes, const VolumeView& volume,
                        const PagedField& before, const ChunkChanges& changes,
                        std::vector<VolumeId>& unsettled);
/// The same for a whole step that is about to be made, with its tiles.
Result<std::vector<VolumeId>> find_unsettled(const VolumeSet& volumes, const UndoStep& change);

/// Makes bodies of the objects with no anchor when a body reaches them, or a volume that they rest
/// on leaves its place. It also releases and holds objects for the game.
class RestingObjects {
public:
    RestingObjects(VolumeSet& volumes, FragmentSet& fragments, const Diggers& diggers,
                   const ProtectedRegions& regions, LateFalls& late_falls)
        : volumes_(volumes),
          fragments_(fragments),
          diggers_(diggers),
          regions_(regions),
          late_falls_(late_falls) {}

    Result<> release(VolumeId object);
    Result<> hold(VolumeId object);
    /// Runs a call that moves, releases or removes a volume. What that held falls, but a move takes
    /// the objects on top of it along.
    Result<> displace(VolumeId volume, const std::function<Result<>()>& call);

    /// Only on the authority.
    void follow(const VolumeState& volume, VolumeChange change);
    void update(std::span<const Impact> impacts);

private:
    /// A body that has stirred, and where it was.
    struct Stirred {
        VolumeId body;
        Frame frame;
    };
    /// What touches a volume.
    struct Load {
        std::vector<VolumeId> on_top, beside;  ///< Objects.
        std::vector<RockSeed> rock;
    };

    Result<> check_object(VolumeId id) const;
    Result<Load> load_of(const VolumeState& volume) const;
    /// Notes the objects that the body touches, and says how many were near.
    Result<int> reach_from(const VolumeState& body, const Frame& frame);
    /// Unless the rules of the cause forbid it.
    Result<> unsettle(VolumeId object, const Cause& cause);

    VolumeSet& volumes_;
    FragmentSet& fragments_;
    const Diggers& diggers_;
    const ProtectedRegions& regions_;
    LateFalls& late_falls_;
    std::set<VolumeId> unmoved_;  ///< With none, a body's motion costs nothing here.
    std::deque<Stirred> stirred_;
    std::set<VolumeId> is_stirred_;
    std::map<VolumeId, Cause> reached_;  ///< Objects that become bodies in the next update.
};

}  // namespace karst::detail
