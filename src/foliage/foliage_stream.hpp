#pragma once

#include <map>

#include "core/deadline.hpp"
#include "foliage/viewer_plots.hpp"
#include "stream/viewers.hpp"

namespace karst::detail {

/// Keeps the plots around the viewers placed, on the host's thread.
class FoliageStream {
public:
    /// Without `visuals` it places only the types that collide.
    FoliageStream(const VolumeSet& volumes, bool visuals) : visuals_(visuals), plots_(volumes) {}

    /// Works in short steps, at least one, until all is done, the deadline passes or it has to wait
    /// for a read.
    void update(const Viewers& viewers, const Deadline& deadline);
    bool is_behind(const Viewers& viewers) const;

    void follow(const Commit& commit);
    void follow(const VolumeState& volume, VolumeChange change);
    /// Water has risen or sunk there.
    void follow_water(const Bounds& box) { spoil_around(box); }

    FoliageBatch take_batch() { return plots_.take(); }

private:
    using ClaimKey = std::pair<ViewerId, const FoliageSampler*>;

    void spoil(const VolumeState& volume, const ChunkChanges& changes);
    void spoil(const VolumeState& volume, const VoxelBox& rebased);
    void spoil(const PlantId& id);
    void spoil_around(const Bounds& box);

    void forget(VolumeId volume);
    std::span<const FoliageSampler> species_of(VolumeId volume) const;
    auto all() const { return std::views::join(std::views::values(species_)); }
    bool is_restyled(const FoliageSampler& species) const;
    void follow_styles();
    /// Gives the claims that have work to do.
    std::vector<ViewerPlots*> review_claims(const Viewers& viewers);

    bool visuals_;
    std::map<VolumeId, std::vector<FoliageSampler>> species_;
    std::set<const FoliageSampler*> on_cubes_;  ///< Those that were placed for the blocky style.
    std::map<ClaimKey, ViewerPlots> claims_;
    std::map<VolumeId, Bounds>
        covers_;            ///< Where each ground volume may bury the plants of others.
    std::size_t turn_ = 0;  ///< Claims take turns across updates, so that none starves.
    Plots plots_;
};

}  // namespace karst::detail
