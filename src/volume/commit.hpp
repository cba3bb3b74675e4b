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
    /// On a client: where the server has sent a coarse chunk, in voxels of full detail.
    std::vector<Region> coarsened;

    bool carves = false;  ///< Whether an object with no anchor becomes a body by it.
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
