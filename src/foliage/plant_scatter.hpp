#pragma once

#include <vector>

#include "foliage/box_walker.hpp"
#include "foliage/foliage_sampler.hpp"

namespace karst::detail {

/// Places the plants of one type that come from a box of chunks, in short steps.
class PlantScatter {
public:
    /// The most darts that one step throws.
    static constexpr std::uint64_t darts_in_step = 1024;

    PlantScatter(const FoliageSampler& species, const ChunkBox& box);
    /// Leaves out the scattered plants whose darts land outside `homes`, and costs that much less.
    static PlantScatter within(const FoliageSampler& species, const VoxelBox& homes);

    const ChunkBox& box() const { return box_; }
    bool done() const { return !chunk_ && chunks_.done(); }
    /// After a failure it can be tried again.
    Result<> step();

    /// Takes the steps that are left, and gives the plants in order of id.
    Result<std::vector<Plant>> finish() &&;

private:
    bool may_come_from(const ChunkBox& box) const;
    void throw_darts(const PinnedVoxels& voxels, std::uint64_t first, std::uint64_t end);
    void add_planted(const PinnedVoxels& voxels);
    void sample_around(const VoxelBox& darts);
    /// None unless the dart has landed at the base's surface.
    std::optional<Spot> home_of(Vec3 dart) const;
    void add(const PlantId& id, const PlantPlacement& root, const Spot& spot,
             PlantGrounder& footing);

    const FoliageSampler* species_;
    ChunkBox box_;
    std::optional<VoxelBox> homes_;
    BoxWalker<ChunkSpace> chunks_;
    std::optional<ChunkPos> chunk_;  ///< The one in hand.
    std::uint64_t thrown_ = 0;       ///< Of its darts.
    Grid base_;                      ///< Around the darts in hand.
    std::vector<Plant> plants_;
};

}  // namespace karst::detail
