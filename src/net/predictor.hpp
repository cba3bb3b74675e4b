#pragma once

#include <set>
#include <vector>

#include "net/protocol.hpp"
#include "rules/diggers.hpp"

namespace karst::detail {

/// Shows a client's own uses of its tool over the confirmed voxels, until the server answers them.
/// When those voxels change, it takes all of its guesses back and makes them again within the same
/// update, so no mesh or query sees the ground without them.
class Predictor {
public:
    Predictor(VolumeSet& volumes, Committer commit, Diggers& diggers, AuthorId author);
    Predictor(const Predictor&) = delete;
    Predictor& operator=(const Predictor&) = delete;
    ~Predictor();

    AuthorId author() const { return author_; }
    std::size_t size() const { return guesses_.size(); }

    /// Fills in what the player sees, and shows the use if it `predicts`. Fails if the server would
    /// refuse it.
    Result<> begin(RequestId id, ToolUse& use, bool predicts);

    /// The server's own result is about to be committed, or there will be none.
    void settle(RequestId id);
    /// The pace has counted a use that the server has not.
    void note_refusal() { pace_ = {}; }
    /// A chunk has come that holds the results of all requests up to that one.
    void settle(RequestId last, const ChunkKey& key);

    /// Call one of these before confirmed voxels are read or changed.
    void make_way(const ChunkKey& key);
    void make_way();
    /// Lays the guesses over the confirmed voxels again.
    void restore();

private:
    struct Guess {
        RequestId id;
        ToolRequest request;
        PlayerPose stance;
        Vec3 advance;
        std::optional<Hit> seen;
        double supply_change = 0;
        std::set<ChunkKey> reads;
    };

    Result<> check_switches(const ToolRequest& request) const;
    Result<Diggers::Allowed> rehearse(Guess& guess);
    void show(Guess& guess, const PlannedEdit& plan, std::vector<Cue> cues = {});

    VolumeSet& volumes_;
    Committer commit_;
    Diggers& diggers_;
    AuthorId author_;
    ToolCooldown pace_;
    std::vector<Guess> guesses_;
    std::set<VolumeId> guessed_;  ///< Those that have confirmed chunks under guesses.
    bool is_shown_ = true;
};

/// Adds to a commit what puts a chunk that was made elsewhere in the place of a volume's own.
Result<> add_replacement(Commit& commit, const VolumeState& volume, ChunkPos position,
                         ChunkRef chunk);

}  // namespace karst::detail
