#pragma once

#include <map>

#include "core/deadline.hpp"
#include "foliage/viewer_plots.hpp"
#include "stream/viewers.hpp"

namespace karst::detail {

/// Keeps the plots around the viewers placed, on the host's thread.
class FoliageStream final : ChangeListener {
public:
    /// Without `visuals` it places only the types that collide.
    FoliageStream(VolumeSet& volumes, bool visuals) : ChangeListener(volumes), visuals_(visuals) {}

    /// Works in short steps, at least one, until all is done, the deadline passes or a read misses.
    void update(const Viewers& viewers, const Deadline& deadline);
    bool is_behind(const Viewers& viewers) const;

    FoliageBatch take_batch() { return plots_.take(); }

private:
    using ClaimKey = std::pair<ViewerId, const FoliageSampler*>;

    void changed(const VolumeState& volume, const ChunkChanges& record,
                 const VoxelEdit* edit) override;
    void rebased(const VolumeState& volume, const VoxelBox& box) override;
    void listed(const PlantId& id) override;
    void placed(const VolumeState& volume, VolumeEvent::Kind how) override;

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
    std::size_t turn_ = 0;  ///< Claims take turns across updates, so that none starves.
    Plots plots_;
};

}  // namespace karst::detail
