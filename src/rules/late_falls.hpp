#pragma once

#include <deque>
#include <memory>

#include "rules/diggers.hpp"
#include "volume/saved_state.hpp"

namespace karst::detail {

class LooseRockSearch;

/// Finishes the searches for loose rock that were too large for their edit, a little in each
/// update, and lets what they find fall in pieces.
class LateFalls {
public:
    LateFalls(const VolumeSet& volumes, Diggers& diggers, StateWriter write);
    LateFalls(const LateFalls&) = delete;
    LateFalls& operator=(const LateFalls&) = delete;
    ~LateFalls();

    /// Takes up the searches that the last run left.
    Result<> load(const SavedState& saved);
    /// Of rock that was held until now.
    void add(std::span<const RockSeed> seeds, const Cause& cause);

    void follow(const Commit& commit);
    void follow(const VolumeState& volume, VolumeChange change);
    void update();

private:
    struct Job {
        Cause cause;
        std::vector<RockSeed> seeds;
        /// What takes its edit back. Empty if the rock is known to have been held.
        std::map<VolumeId, ChunkChanges> reversal;
    };
    struct Piece {
        VolumeId volume;
        VoxelSet voxels;
    };
    struct Search;

    /// False if the first job has taken all of this update.
    bool search();
    void split(const std::map<VolumeId, std::vector<VoxelSet>>& islands);
    void drop_piece();
    /// New rock there may hold what has been found loose.
    void note_growth(const Bounds& box);
    /// The first job begins again.
    void restart();
    void end_job();
    void save();

    const VolumeSet& volumes_;
    Diggers& diggers_;
    StateWriter write_;
    std::deque<Job> jobs_;
    bool is_saved_ = true, has_record_ = false;
    // Of the first job, which has one or the other once it has begun.
    std::unique_ptr<Search> search_;
    std::vector<Piece> pieces_;  ///< The next to fall is last.
    Bounds falling_;             ///< Around those.
};

}  // namespace karst::detail
