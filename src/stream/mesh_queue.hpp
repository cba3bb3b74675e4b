#pragma once

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include <karst/jobs.hpp>
#include <set>

#include "stream/mesh_round.hpp"
#include "stream/selection.hpp"
#include "volume/volume_set.hpp"

namespace karst::detail {

/// Meshes one kind of piece for all volumes, one round at a time. A round holds every piece that
/// changed since the last, so what is on show is always of one moment, and no late result is stale.
class MeshQueue {
public:
    struct Busy {
        Selection* selection;
        bool follows = false;  ///< Whether it has followed the viewers since it last changed.
    };

    /// If it is not on, it takes no selections.
    MeshQueue(const VolumeSet& volumes, bool is_on, JobSystem* jobs, const MeshSettings& settings,
              bool has_whole_patches = false)
        : volumes_(volumes),
          is_on_(is_on),
          has_whole_patches_(has_whole_patches),
          jobs_(jobs),
          settings_(settings) {}
    MeshQueue(const MeshQueue&) = delete;
    MeshQueue& operator=(const MeshQueue&) = delete;
    ~MeshQueue();

    /// Of collision: its rounds then make the visuals of the pieces that an edit has changed too.
    void share_with(MeshQueue& visuals) { visuals_ = &visuals; }

    bool is_on() const { return is_on_; }
    /// In order of volume.
    const std::vector<std::unique_ptr<Selection>>& selections() const { return selections_; }
    /// Likewise. After `follow`, all others have delivered what the viewers want, and cost nothing.
    const std::vector<Busy>& busy() const { return busy_; }
    void add(std::unique_ptr<Selection> selection);
    /// Its pieces go in a batch of their own.
    void remove(VolumeId volume);

    void follow(const Viewers& viewers, const Deadline& deadline);
    void mark(VolumeId volume, std::span<const ChangedRegion> touches);
    void mark_all(VolumeId volume);
    bool has(VolumeId volume) const { return find(volume) != nullptr; }
    /// Its pieces follow it with the next batches that are taken.
    void move(VolumeId volume);

    /// Whether ground that has changed waits to be shown.
    bool has_edits() const { return edits_wait_ || (round_ && round_has_edits_); }
    /// The number of rounds after which all changes so far are on show, and of those delivered.
    std::uint64_t next_round() const { return delivered_ + (round_ ? 2 : 1); }
    std::uint64_t delivered() const { return delivered_; }
    bool is_meshing() const { return round_ != nullptr; }
    /// Of the round under way, or else of the next step.
    std::optional<Priority> next() const;
    bool is_behind(const Viewers& viewers) const;
    /// Whether it has nothing to do for one volume.
    bool is_idle(VolumeId volume, const Viewers& viewers) const;

    /// Unless one is under way, begins a round of all changes and up to so many steps of one tier.
    /// It fails until their voxels can be pinned.
    Result<> begin(int steps, const Deadline& deadline);
    /// Meshes on this thread, and delivers the round if that ends it.
    void work(Mesher& mesher, const Deadline& deadline);
    /// Delivers the round if it is done.
    void collect();

    std::vector<MeshBatch> take_batches();
    PieceStats stats(VolumeId volume) const;

private:
    using NearbyPieces = std::map<PieceId, SharedNearby>;

    /// Null if there is none.
    Selection* find(VolumeId volume) const;
    void wake(Selection& selection);
    /// Not while a round is under way.
    void forget_idle();
    Selection* most_urgent() const;
    /// The most urgent first, and all of the tier that is under way.
    void take_steps(int steps);
    MeshSettings settings_for(const VolumeState& volume) const;
    /// For the pieces that are to be meshed, but those that no other volume bears on.
    Result<NearbyPieces> find_all_nearby(const Deadline& deadline) const;
    void add_tasks(Selection& selection, const NearbyPieces& nearby,
                   std::vector<MeshRound::Task>& tasks);
    void start_round(const NearbyPieces& nearby);

    const VolumeSet& volumes_;
    bool is_on_, has_whole_patches_;
    std::vector<std::unique_ptr<Selection>> selections_;
    std::vector<Busy> busy_;
    std::uint64_t followed_ = 0;  ///< The revision of the viewers.
    JobSystem* jobs_;
    MeshSettings settings_;
    MeshQueue* visuals_ = nullptr;
    /// The round of collision that makes visuals for the next round. Any change discards it.
    std::shared_ptr<MeshRound> collision_round_;

    bool edits_wait_ = false;
    std::optional<Priority> under_way_;  ///< Of a round that is being prepared or meshed.
    std::shared_ptr<MeshRound> round_;
    bool round_has_edits_ = false;
    std::vector<PieceId> dropped_;
    std::vector<MeshBatch> batches_;
    std::set<VolumeId> moved_;
    std::uint64_t delivered_ = 0;
};

}  // namespace karst::detail
