#pragma once

#include <map>
#include <vector>

#include "core/deadline.hpp"
#include "structure/equilibrium.hpp"
#include "structure/solve_region.hpp"

namespace karst::detail {

/// What is to be solved.
struct LoadCase {
    Bounds around;              ///< Where the region begins.
    bool finds_cracks = false;  ///< If not, it gives the loads alone.
    std::optional<Landing> landing = {};
};

/// Overloaded rock of one volume.
struct Crack {
    StressEvent event;  ///< Of its worst bond, but for the kind, the author and the seconds.
    std::vector<VoxelBox> layers;
};

struct LoadReport {
    std::map<ChunkKey, std::vector<Load>> loads;  ///< Of every chunk that was solved.
    std::vector<Crack> cracks;
    Bounds region;                 ///< A change outside it leaves the report true.
    std::optional<Error> failure;  ///< Of a read. Then there is nothing else.
};

/// One solve on a snapshot of a world, on any one thread at a time.
class LoadAnalysis {
public:
    LoadAnalysis(VolumeTree volumes, const LoadCase& load_case);
    LoadAnalysis(const LoadAnalysis&) = delete;
    LoadAnalysis& operator=(const LoadAnalysis&) = delete;

    /// Works for one slice at least, and says whether it has finished.
    bool run(const Deadline& deadline);

    // Once it has finished.
    LoadReport& report() { return report_; }
    /// Of the rock at a point that the case was around, or within a voxel of it.
    Result<Load> load_at(WorldPos point);

private:
    SlicedTask analyse();
    /// Of the region's cells, those that whole bonds join to rock which is held still.
    std::vector<int> held_cells() const;
    bool bears_strength() const;
    /// Fills `stresses_`.
    SlicedTask solve(const std::vector<int>& cells);
    Equilibrium::Node node_of(int cell) const;
    /// Whether its stress is known well enough to break it by.
    bool is_judged(const Bond& bond) const;
    Load load_on(int cell) const;
    SlicedTask report_loads();
    /// Breaks the worst bonds, if they are overloaded, and says whether any was.
    bool break_bonds(double share_of_worst);
    void add_to_crack(const Bond& bond, const StressShare& stress);

    LoadCase case_;
    CellGraph graph_;
    SolveRegion region_;
    std::vector<StressShare> stresses_;  ///< Of each bond.
    std::vector<bool> is_broken_;
    LoadReport report_;
    SlicedTask task_ = analyse();
};

}  // namespace karst::detail
