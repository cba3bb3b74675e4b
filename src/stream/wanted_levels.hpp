#pragma once

#include <optional>
#include <vector>

#include "core/deadline.hpp"
#include "stream/local_viewer.hpp"
#include "stream/octree.hpp"

namespace karst::detail {

/// What some eyes want to see of one volume, and at which levels.
class WantedLevels {
public:
    /// It sees nothing of the volume that is not in or near the box.
    WantedLevels(const VolumeState& volume, const VoxelBox& bounds)
        : volume_(&volume), bounds_(bounds) {}

    /// None if the deadline passed while coarse levels caught up with edits, or if a read missed.
    Result<WantedLevels> moved_to(std::vector<LocalViewer> eyes, const Deadline& deadline) const;

    const std::vector<LocalViewer>& eyes() const { return eyes_; }
    const Octree& tree() const { return tree_; }

    /// Whether the node is in view and may have triangles. One on show is seen a little further.
    bool sees(const Node& node, bool is_shown) const {
        return !(node.space() & reach_at(node.level)).empty() && sees(node.space(), is_shown);
    }
    /// Whether it is too coarse to bring into view even for a moment.
    bool hides(const Node& node) const { return node.level > coarsest_shown_; }
    bool hides_as(const WantedLevels& other) const {
        return coarsest_shown_ == other.coarsest_shown_;
    }
    /// Whether one eye has all of the node that can have triangles in view.
    bool sees_all_of(const Node& node) const;
    /// From the nearest eye, in the node's own voxels.
    double distance_to(const Node& node) const;
    /// Whether an edit in the box could call for other levels.
    bool rests_on(const VoxelBox& box) const;

    template <class Visit>
    void for_each_root(Visit&& visit) const {
        const int level = tree_.root_level();
        nodes_of(reach_at(level), level)
            .descend([&](const NodeBox& box) { return sees(space_of(box, level), true); },
                     [&](NodePos at) { visit(Node{level, at}); });
    }

private:
    class Chooser;

    /// The space in which nodes of a level may have triangles.
    VoxelBox reach_at(int level) const { return bounds_.grown(4 << level); }
    bool sees(const VoxelBox& space, bool is_shown) const;
    /// What its distance is measured to.
    VoxelBox measured_space(const Node& node) const;

    const VolumeState* volume_;
    VoxelBox bounds_;
    std::vector<LocalViewer> eyes_;
    int coarsest_shown_ = 0;
    Octree tree_{0};
    NodeSet near_;  ///< Split for their distance alone.
};

}  // namespace karst::detail
