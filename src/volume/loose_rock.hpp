#pragma once

#include <set>

#include "volume/commit.hpp"
#include "volume/rock_graph.hpp"

namespace karst::detail {

/// What a change has left with nothing to hold it.
struct LooseRock {
    std::map<VolumeId, std::vector<VoxelSet>> islands;
    std::vector<RockSeed> undecided;  ///< In parts that were too large to tell.
};

/// Of changes that are yet to be made. It pins what it reads. Rock that they add counts as held,
/// unless `checks_added`.
Result<LooseRock> find_loose_rock(const VolumeFinder& volumes, std::span<const Overlay> changes,
                                  bool checks_added = false);

/// Compares what holds rock before and after a change. Rock falls if nothing holds it after, but
/// generated rock that nothing held before either stays: if it has parted, its largest part does.
class LooseRockSearch {
public:
    /// With no `before`, all counts as having been held. The overlays must outlive it.
    LooseRockSearch(const VolumeFinder& volumes, std::span<const Overlay> after,
                    std::optional<std::span<const Overlay>> before, SearchLimits limits,
                    RockGraph::Exemption is_exempt = {});

    RockGraph& after() { return after_; }
    /// `finish` searches from the rock among these voxels.
    void add_seeds(const VolumeView& volume, const VoxelSet& voxels);
    /// Whether it refers to that volume.
    bool reads(VolumeId volume) const;

    /// Lets it go through that many more chunks.
    void resume(std::int64_t steps);
    /// After an error or a pause it goes on where it was.
    Result<LooseRock> finish();

private:
    struct Seed {
        const VolumeView* volume;
        ChunkPos position;
        ChunkBits voxels;
    };
    using Group = std::vector<RockGraph::Part>;

    /// The groups that stay although nothing holds them.
    Result<std::set<std::size_t>> never_held(const std::map<std::size_t, Group>& groups);

    SearchLimits limits_;
    RockGraph after_;
    std::optional<RockGraph> before_;
    std::vector<Seed> seeds_;
};

}  // namespace karst::detail
