#pragma once

#include "structure/cross_sections.hpp"
#include "structure/equilibrium.hpp"
#include "structure/solve_region.hpp"

namespace karst::detail {

/// The cells around one place, and the stress in their bonds.
class LoadModel {
public:
    /// See CellGraph.
    LoadModel(VolumeTree volumes, WorldPos origin, const std::optional<Landing>& landing,
              std::set<ChunkKey> refined);
    LoadModel(const LoadModel&) = delete;
    LoadModel& operator=(const LoadModel&) = delete;

    SlicedTask build(Bounds around);
    /// With the bonds that are whole. Nothing must have come loose.
    SlicedTask solve();

    const CellGraph& graph() const { return graph_; }
    const SolveRegion& region() const { return region_; }
    /// Whether its stress is known well enough to break it by.
    bool is_judged(const Bond& bond) const;
    /// Of each bond; 0 for one that is broken or cannot break.
    const std::vector<StressShare>& stresses() const { return stresses_; }
    Load load_on(int cell) const;
    /// Of the rock at a point that it was built around, or within a voxel of it.
    Result<Load> load_at(WorldPos point);

    void break_bond(int bond) { is_broken_[bond] = true; }
    bool has_come_loose() const { return held_cells().size() < nodes_.size(); }

private:
    /// Of the region's cells, those that whole bonds join to rock which is held still.
    std::vector<int> held_cells() const;
    SlicedTask find_sections();
    Equilibrium::Node node_of(int cell) const;
    SlicedTask judge(const std::vector<Vector6>& loads);

    std::optional<Landing> landing_;
    CellGraph graph_;
    SolveRegion region_;
    std::vector<int> nodes_;  ///< The cells that were held before any break.
    std::vector<CrossSection> sections_;
    std::vector<StressShare> stresses_;
    std::vector<bool> is_broken_;
};

}  // namespace karst::detail
