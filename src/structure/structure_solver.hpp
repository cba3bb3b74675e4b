#pragma once

#include "structure/disturbances.hpp"
#include "structure/load_map.hpp"
#include "volume/saved_state.hpp"

namespace karst::detail {

/// The authority's solver of loads. It notes what changes, solves there one place at a time, warns
/// of each break, and has the crack made if nothing has changed by then.
class StructureSolver {
public:
    struct Hooks {
        /// Removes the rock in the solids, as an act of the cause, and says whether it met any.
        std::function<Result<bool>(VolumeId, std::vector<Solid>, const Cause&)> crack;
        /// What set a body moving.
        std::function<Cause(VolumeId)> cause_of;
        /// Whether a callback of the game's rules an author, which the next run could not ask.
        std::function<bool(AuthorId)> has_rule;
        /// Takes note of an author of the last run who had none.
        std::function<void(AuthorId)> assume_no_rule;
        StateWriter write;
    };

    /// Solves read from the storage, so `workers` are those that may wait for it.
    StructureSolver(VolumeSet& volumes, JobSystem* workers, double budget, Hooks hooks)
        : volumes_(volumes), workers_(workers), budget_(budget), hooks_(std::move(hooks)) {}

    /// Takes up what the last run left unsolved.
    Result<> load(const SavedState& saved);

    void follow(const Commit& commit);
    void follow(const VolumeState& volume, VolumeChange change);
    /// Runs a call that moves or removes a volume, and disturbs what that may have held up. An
    /// unloaded volume is still meant to be there, and disturbs nothing.
    Result<> displace(VolumeId volume, const std::function<Result<>()>& call);
    /// Has the next updates break what the landing overloads.
    void add_landing(const Landing& landing, const Cause& cause);

    std::vector<StressEvent> update(double now);
    /// Solves all that waits. The next update gives the warnings.
    void finish();
    /// Whether anything can break.
    bool is_active() const { return budget_ > 0 && strong_volumes_ > 0; }
    bool is_solving() const;

    /// It solves there, and waits.
    Result<Load> load_at(WorldPos point);
    LoadMap& loads() { return loads_; }

private:
    struct Job {
        Job(const VolumeTree& volumes, const LoadCase& load_case) : analysis(volumes, load_case) {}

        std::optional<Disturbance> disturbance;  ///< None for a survey.
        double began = 0;
        std::vector<Bounds> changes;  ///< Since its snapshot.
        LoadAnalysis analysis;
        std::optional<BackgroundJob<bool>> slice;
    };
    struct PendingBreak {
        Disturbance disturbance;
        std::vector<Crack> cracks;
        Bounds region;
        bool is_final = false;  ///< It is so overdue that no further change puts it off.
    };

    bool may_load_strength(const VolumeState& volume, const Bounds& box) const;
    bool has_edits_in(const Bounds& region) const;
    /// Has the breaks that rest on what was there solved again.
    void invalidate(const Bounds& box);
    void follow_body(const VolumeState& body);

    void make_due_breaks(std::vector<StressEvent>& events);
    /// The cracks that wait for ground to be read are pending again.
    void make_break(PendingBreak pending, std::vector<StressEvent>& events);
    bool begin_job();
    /// Says whether it has finished.
    bool advance_job(const Deadline& deadline);
    void finish_job(std::vector<StressEvent>& events);
    void save() const;

    VolumeSet& volumes_;
    JobSystem* workers_;
    double budget_;
    Hooks hooks_;
    int strong_volumes_ = 0;  ///< Whose palette has a strength.
    double now_ = 0, paused_until_ = 0;
    bool is_cracking_ = false;
    std::set<VolumeId> moving_;
    DisturbanceQueue queue_;
    std::vector<PendingBreak> pending_;
    std::vector<StressEvent> warnings_;  ///< That `finish` has left for the next update.
    LoadMap loads_{volumes_};
    std::unique_ptr<Job> job_;
};

}  // namespace karst::detail
