#pragma once

#include <map>
#include <vector>

#include "core/deadline.hpp"
#include "structure/load_model.hpp"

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
    Result<Load> load_at(WorldPos point) { return model_->load_at(point); }

private:
    SlicedTask analyse();
    SlicedTask solve_with(std::set<ChunkKey> refined);
    /// The bonds above a share of their strength, the worst first.
    std::vector<int> bonds_above(double share) const;
    /// Where finer cells could change whether anything breaks.
    std::set<ChunkKey> chunks_in_doubt() const;
    SlicedTask report_loads();
    /// Breaks the worst bonds, if they are overloaded, and says whether any was.
    bool break_bonds(double share_of_worst);
    /// Ends a crack that is still running: the overhead cells that are overloaded come away, with
    /// all that hangs under them.
    void cut_out_overloaded();
    void add_to_crack(const Bond& bond, const StressShare& stress);

    VolumeTree volumes_;
    LoadCase case_;
    std::optional<LoadModel> model_;
    LoadReport report_;
    SlicedTask task_ = analyse();
};

}  // namespace karst::detail
