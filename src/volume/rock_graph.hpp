#pragma once

#include <map>
#include <span>

#include "edit/edited_field.hpp"
#include "edit/islands.hpp"
#include "volume/volume_tree.hpp"

namespace karst::detail {

/// Changes that lie over a volume's own voxels.
struct Overlay {
    const VolumeView* view;
    const ChunkChanges* changes;
};

/// The islands that have been found in a world's volumes, joined where they touch. An island is
/// held if it touches, however indirectly, rock of the one ground that is no island, but for
/// an object that stands on it.
class RockGraph {
public:
    /// One volume, as the graph sees it.
    struct Volume {
        Volume(const VolumeView& of, const ChunkChanges& changes, SearchLimits& limits,
               IslandFinder::Exemption is_exempt)
            : view(of),
              voxels(of),
              field(voxels, changes),
              finder(field, of.palette(), of.anchors(), limits, std::move(is_exempt)) {}

        const VolumeView& view;
        PinnedVoxels voxels;
        EditedField field;
        IslandFinder finder;
        std::vector<std::size_t> parts;  ///< For each of its islands.
    };
    struct Part {
        const Volume* volume;
        std::size_t island;

        const VoxelSet& voxels() const { return volume->finder.islands()[island]; }
    };
    using Exemption = std::function<bool(const VolumeView&, const VoxelSet&)>;

    /// The overlays and the limits must outlive it.
    RockGraph(VolumeFinder finder, std::span<const Overlay> overlays, SearchLimits& limits,
              Exemption is_exempt = {})
        : finder_(finder), overlays_(overlays), limits_(limits), is_exempt_(std::move(is_exempt)) {}
    RockGraph(const RockGraph&) = delete;
    RockGraph& operator=(const RockGraph&) = delete;

    Volume& operator[](const VolumeView& view);
    const std::map<VolumeId, Volume>& volumes() const { return volumes_; }

    /// Forgets the reads that have failed, so that they are tried again.
    void resume();
    /// Follows what the islands touch, until each is known to be held or not. After an error or a
    /// pause it goes on where it was.
    Result<> link();

    // These two need the graph linked. A group is some parts that touch, and that nothing holds.
    std::map<std::size_t, std::vector<Part>> groups();
    /// Of a voxel of rock that a search has begun at. None if it is held.
    std::optional<std::size_t> group_at(const VolumeView& view, VoxelPos voxel);

private:
    struct Node {
        Part part;
        std::size_t parent;    ///< Toward the node that stands for all that it touches.
        bool is_held = false;  ///< Of that one.
    };

    void add_islands(Volume& volume);
    std::size_t root_of(std::size_t node);
    Result<> link_part(std::size_t node);
    Result<bool> stands_on(const Volume& object, const Part& part);
    /// Joins the node to the rock that it touches.
    Result<> join(std::size_t node, Volume& other, const VoxelSet& touched);

    VolumeFinder finder_;
    std::span<const Overlay> overlays_;
    SearchLimits& limits_;
    Exemption is_exempt_;
    std::map<VolumeId, Volume> volumes_;
    std::vector<Node> nodes_;
    std::map<std::pair<VolumeId, VolumeId>, VoxelSet> footings_;  ///< By object and ground.
    std::size_t nodes_linked_ = 0;
    std::ptrdiff_t chunks_linked_ = 0;  ///< Of the next node.
};

}  // namespace karst::detail
