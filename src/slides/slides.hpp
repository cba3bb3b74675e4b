#pragma once

#include <deque>
#include <memory>

#include "rules/diggers.hpp"
#include "slides/slide.hpp"
#include "volume/saved_state.hpp"

namespace karst::detail {

class ReposeCones;

/// The authority's loose ground. It notes the grains that each change disturbs, and has them slide
/// a step at a time, as an act of whoever disturbed them.
class Slides {
public:
    Slides(const VolumeSet& volumes, Diggers& diggers, const ProtectedRegions& regions,
           double budget, StateWriter write);
    Slides(const Slides&) = delete;
    Slides& operator=(const Slides&) = delete;
    ~Slides();

    /// Takes up the slides that the last run left.
    Result<> load(const SavedState& saved);

    void follow(const Commit& commit);
    void follow(const VolumeState& volume, VolumeChange change);
    /// Runs a call that takes a volume from its place, and disturbs the grains that lay on it.
    Result<> displace(VolumeId id, const std::function<Result<>()>& call);
    /// Of a volume that has been removed for good.
    void forget(std::string_view volume);
    void update(double seconds);
    bool is_sliding() const { return !active_.empty(); }

private:
    /// Halts what an undo or a reset takes back, and takes up again what a redo brings back.
    void follow_restoration(const Commit& commit);
    void disturb(const VolumeView& volume, const VoxelSet& grains, const Cause& cause);
    /// Of the first slide. It gives the share of that slide's turn which it has taken.
    Result<double> step();
    void trim_waiting();
    void save();

    const VolumeSet& volumes_;
    Diggers& diggers_;
    const ProtectedRegions& regions_;
    double budget_;
    StateWriter write_;
    std::unique_ptr<ReposeCones> cones_;
    std::deque<Slide> active_;  ///< They take turns.
    /// Those that have been undone, and those of volumes that are not loaded. The latest is last.
    std::deque<Slide> waiting_;
    int loose_volumes_ = 0;  ///< Whose palette has a loose material.
    double rounds_due_ = 0;
    bool is_saved_ = true, has_record_ = false;
};

}  // namespace karst::detail
