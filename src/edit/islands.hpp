#pragma once

#include <functional>
#include <queue>
#include <unordered_map>
#include <vector>

#include "edit/anchors.hpp"
#include "edit/chunk_changes.hpp"
#include "field/base.hpp"
#include "field/palette.hpp"
#include "field/voxel_set.hpp"

namespace karst::detail {

/// How far a search for loose rock goes.
struct SearchLimits {
    /// Where Anchors::max_voxels is unset, a larger part is left undecided.
    std::int64_t voxels = 1 << 20;
    /// The chunks that it may still go through. With none left it pauses.
    std::int64_t steps = INT64_MAX;

    /// Takes a step, or fails with not_loaded.
    Result<> step();
};

/// Finds the parts of one field that have no way through faces to an anchor. Each search ends at
/// the first anchor or at a limit, so its cost does not grow with the volume. It pins what it
/// reads. After an error or a pause, the same call goes on where it was.
class IslandFinder {
public:
    /// Is shown a part that has proved large, and says whether it counts as held.
    using Exemption = std::function<bool(const VoxelSet&)>;

    IslandFinder(const PagedField& field, const Palette& palette, const Anchors& anchors,
                 SearchLimits& limits, Exemption is_exempt = {})
        : field_(field),
          palette_(palette),
          anchors_(anchors),
          limits_(limits),
          is_exempt_(std::move(is_exempt)) {}

    /// From the rock beside what the record opened. The field has the record applied, and the band
    /// around it pinned.
    Result<> search_beside(const ChunkChanges& record);
    /// From the rock among these voxels.
    Result<> search(ChunkPos position, const ChunkBits& seeds);

    const std::vector<VoxelSet>& islands() const { return islands_; }
    /// A voxel of each part that passed SearchLimits::voxels.
    const std::vector<VoxelPos>& undecided() const { return undecided_; }

private:
    struct Node {
        explicit Node(const Chunk& chunk) : rock(ChunkBits::of_signs(chunk.distance)) {}

        ChunkBits rock;
        /// What earlier searches went through. An island is found whole, so a later search that
        /// meets any of this has met rock that is held.
        ChunkBits settled;
    };
    struct Front {
        std::int64_t distance;  ///< To the nearest anchor.
        ChunkPos position;
        ChunkBits bits;

        bool operator<(const Front& other) const {
            return std::pair(distance, position) > std::pair(other.distance, other.position);
        }
    };
    /// The search through one part.
    struct Flood {
        std::priority_queue<Front> fronts;
        VoxelSet part;
        std::int64_t voxels = 0;
    };

    Node& node_at(ChunkPos position);
    /// Whether that leaves no rock to search from, as it does in most chunks but the first.
    bool settle_from_neighbours(ChunkPos position, Node& node) const;
    Result<> search_node(ChunkPos position, const Node& node, const ChunkBits& seeds);
    Result<> finish_flood();
    /// Fills the part a chunk at a time, toward the anchors first, and stops as soon as it is held.
    Result<bool> spread(Flood& flood);
    /// Whether its size ends the search, now that it has reached these voxels too.
    bool is_too_large(const Flood& flood, ChunkPos position, const ChunkBits& reached);
    bool meets_settled(ChunkPos position, const ChunkBits& reached) const;
    std::int64_t distance_to_anchor(ChunkPos position) const;
    bool is_anchored(ChunkPos position, const ChunkBits& reached) const;
    /// Whether untouched rock leads straight from a face of the chunk to the anchor. This spares
    /// most searches their way down to the bottom.
    bool stands_on_column(ChunkPos position, const ChunkBits& reached,
                          const VoxelBox& anchor) const;

    const PagedField& field_;
    const Palette& palette_;
    const Anchors& anchors_;
    SearchLimits& limits_;
    Exemption is_exempt_;
    std::unordered_map<ChunkPos, Node, GridHash> nodes_;
    std::optional<Flood> flood_;
    std::vector<VoxelSet> islands_;
    std::vector<VoxelPos> undecided_;
};

/// Whether the record turns any rock into air.
bool opens_any(const ChunkChanges& record);
/// Whether the rock around what the record opened is all joined close by, and no anchor has gone,
/// so that nothing can have parted. The field is as for `search_beside`.
bool stays_joined(const Field& field, const Anchors& anchors, const ChunkChanges& record);

/// The groups of voxels that are joined through faces.
std::vector<VoxelSet> parts_of(const VoxelSet& voxels);
/// There must be one.
VoxelPos first_voxel(ChunkPos position, const ChunkBits& bits);

}  // namespace karst::detail
