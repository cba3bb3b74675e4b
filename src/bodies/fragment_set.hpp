#pragma once

#include <functional>
#include <karst/edit.hpp>
#include <karst/events.hpp>
#include <map>
#include <memory>
#include <vector>

#include "bodies/body_causes.hpp"
#include "persist/volume_loader.hpp"
#include "volume/protected_regions.hpp"
#include "volume/volume_set.hpp"

namespace karst::detail {

/// A part that an edit has cut loose. A step of history keeps it, to take it back and drop it
/// again.
struct FallenPart {
    Fragment fragment;  ///< As it was last dropped.
    std::weak_ptr<const VolumeState> parent;
    std::shared_ptr<const FragmentBase> rock;  ///< Null if it vanishes.
    Vec3 middle;                               ///< Of the box of that, in its parent's voxels.
    VoxelPos size;                             ///< Of that box, in its own voxels.
    int fineness = 1;                          ///< Its own voxels along one of its parent's.
    Vec3 centre;                               ///< Of mass, in its parent's voxels.
    Vec3 thrown;
    /// Whether it is a lump of what a blast took. That is paid for as dug, so this has no amounts.
    bool is_rubble = false;
    bool is_carved = false;  ///< By an edit. A crack does not count.
    Falls pieces;            ///< That have broken off it since.

    /// Whether an edit has taken rock from it or from its pieces. Rubble never holds up an undo.
    bool is_spoiled() const;
};

/// Whether it is an object with no anchor, which has yet to become a body and is free to.
inline bool is_unmoved(const VolumeView& volume) {
    return volume.traits().is_movable && !volume.motion() && !volume.is_held();
}

/// None unless it is an explosion.
std::optional<Blast> blast_of(const Edit& edit);
/// Metres from its centre within which it hurts and throws.
double reach_of(const Explosion& explosion);
/// Whether the explosion is near enough to throw it: a body, or an object that would become one.
bool is_in_blast(const VolumeState& volume, const Explosion& explosion);

/// Makes fragments of what falls, and ends them.
class FragmentSet {
public:
    FragmentSet(VolumeSet& volumes, VolumeLoader& loader, const ProtectedRegions& regions,
                BodyCauses& causes, bool makes_debris)
        : volumes_(volumes),
          loader_(loader),
          regions_(regions),
          causes_(causes),
          makes_debris_(makes_debris) {}

    /// Of islands that are still in `voxels`, which stand in for the volume's own.
    Falls describe(const VolumeState& volume, const Field& voxels,
                   std::span<const VoxelSet> islands, const std::optional<Blast>& blast) const;
    /// On a client: the debris of the rock that the changes are about to take away.
    Result<Falls> describe_debris(const VolumeState& volume, const ChunkChanges& changes,
                                  const std::optional<Blast>& blast) const;

    /// Makes bodies of the objects that it carves, and of what falls; and ends what it recalls.
    void follow(const Commit& commit);
    void follow(const VolumeState& volume, VolumeChange change);

    /// Puts an object back, and removes all that came of a volume.
    void restore(const VolumeState& volume);
    /// Of those that `is_thrown` picks.
    void throw_bodies(const Explosion& explosion, const Cause& cause,
                      const std::function<bool(VolumeId)>& is_thrown);
    /// Makes an object a body where it is, or wakes a body.
    void set_moving(const VolumeState& volume, const Cause& cause);
    Cause cause_of(VolumeId body) const { return causes_.of(body); }
    void remove(VolumeId fragment);

    /// A client ends only its own debris.
    void update(double seconds, bool is_authority);

private:
    struct Life {
        double age = 0;
        double longest = 0;  ///< 0 for ever.
        std::shared_ptr<FallenPart> fall;
    };

    void drop(const std::shared_ptr<FallenPart>& fall, const Cause& cause);
    void recall(FallenPart& fall);
    /// Removes the oldest of each origin that has too many.
    void trim(bool is_authority);

    VolumeSet& volumes_;
    VolumeLoader& loader_;
    const ProtectedRegions& regions_;
    BodyCauses& causes_;
    bool makes_debris_;
    std::map<VolumeId, Life> lives_;
    bool may_have_surplus_ = false;
};

}  // namespace karst::detail
