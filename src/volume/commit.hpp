#pragma once

#include <functional>
#include <vector>

#include <karst/events.hpp>

#include "edit/voxel_edit.hpp"
#include "volume/volume_state.hpp"

namespace karst::detail {

struct FallenPart;
using Falls = std::vector<std::shared_ptr<FallenPart>>;

/// What throws the rock that an explosion cuts loose.
struct Blast {
    WorldPos centre;
    double speed = 0;
};

/// The act that a change belongs to, also if it comes about later.
struct Cause {
    AuthorId author;
    std::uint64_t step = 0;  ///< The serial of its step of history; 0 if it has none.
};

/// Rock that may have nothing left to hold it.
struct RockSeed {
    VolumeId volume;
    VoxelBox box;
};

/// Voxels of loose materials that nothing holds any more. They slide, and make no fragment.
struct UnheldGrains {
    VolumeId volume;
    VoxelSet voxels;
};

/// All that one call does to a world's ground. It is made whole or not at all, and then handed to
/// each part of the world that follows the ground, by WorldParts::commit.
struct Commit {
    struct Chunks {
        const VolumeState& volume;
        ChunkChanges changes;
        const VoxelEdit* edit = nullptr;  ///< That gives the same changes anywhere, if one does.
        bool crumbles = false;            ///< Whether the rock that goes falls as cosmetic debris.
    };
    struct Region {
        const VolumeState& volume;
        VoxelBox box;
    };
    struct Received {
        const VolumeState& volume;
        LevelPos chunk;
    };
    struct Tiles {
        const VolumeState& volume;
        SharedTiles tiles;
    };

    // These come about in this order.
    std::vector<Tiles> tiles;
    /// Where a base has changed. Storing the tiles adds theirs; an empty one if only ids change.
    std::vector<Region> rebased;
    std::vector<Chunks> chunks;  ///< Each begins where the last of its volume ends.
    std::vector<std::pair<PlantId, Listing>> plants;
    // On a client: the coarse chunks from the server that have changed, and where chunks of full
    // detail have gone missing.
    std::vector<Received> received;
    std::vector<Region> missing;

    Cause cause;
    bool is_crack = false;            ///< Whether it is a later consequence of that act.
    std::vector<VolumeId> unsettled;  ///< The objects that lose what they rest on.
    std::vector<RockSeed> undecided;  ///< Updates find out whether these fall.
    std::vector<UnheldGrains> unheld;
    bool is_slide = false;  ///< Whether it is a step of loose ground, which yields nothing.

    bool carves = false;  ///< Whether it is an edit's, and not a change that restores voxels.
    std::optional<Blast> blast;
    Falls recalled, fallen;
    std::vector<Cue> cues;
    std::vector<Edited> edited;  ///< On the authority: what it does to each volume.

    /// Unless there are none.
    void add(const VolumeState& volume, ChunkChanges changes, const VoxelEdit* edit = nullptr) {
        if (!changes.empty()) chunks.push_back({volume, std::move(changes), edit});
    }
};

/// Makes a commit, or fails and changes nothing.
using Committer = std::function<Result<>(Commit&)>;

}  // namespace karst::detail
