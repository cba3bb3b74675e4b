#pragma once

#include "mesh/piece_shape.hpp"
#include "stream/node_set.hpp"

namespace karst::detail {

/// Which nodes of an endless grid of roots are split into their children. Leaves that touch, even
/// at a corner, differ by one level at most.
class Octree {
public:
    explicit Octree(int root_level) : root_level_(root_level) {}

    int root_level() const { return root_level_; }
    const NodeSet& splits() const { return splits_; }
    bool is_split(const Node& node) const { return node.level > 0 && splits_.contains(node); }
    bool exists(const Node& node) const {
        return node.level == root_level_ || is_split(node.parent());
    }
    bool is_leaf(const Node& node) const { return exists(node) && !is_split(node); }

    /// First splits the coarser nodes that would be too coarse beside its children, and tells of
    /// each.
    template <class Told>
    void split(const Node& node, Told&& told) {
        if (is_split(node)) return;
        if (node.level < root_level_) {
            node.for_each_coarser_neighbour([&](const Node& next) { split(next, told); });
        }
        splits_.insert(node);
        told(node);
    }
    /// No node of the next finer level that touches it may be split.
    void merge(const Node& node) { splits_.erase(node); }

    /// Of a box of the voxels of one leaf, as large as a piece or as the leaf.
    Neighbours neighbours_of(int level, const VoxelBox& box) const {
        const NodePos own = coarser<NodeSpace>(box.min, node_shift);
        const NodePos far = coarser<NodeSpace>(box.max, node_shift);
        const Node parent = Node{level, own}.parent();
        Neighbours neighbours{};
        for (int i = 1; i < 8; ++i) {
            const Node next{level,
                            {(i & 1) != 0 ? far.x : own.x, (i & 2) != 0 ? far.y : own.y,
                             (i & 4) != 0 ? far.z : own.z}};
            if (next.position == own) continue;
            neighbours[i] = static_cast<std::int8_t>(is_split(next)                            ? -1
                                                     : next.parent() == parent || exists(next) ? 0
                                                                                               : 1);
        }
        return neighbours;
    }

private:
    int root_level_;
    NodeSet splits_;
};

}  // namespace karst::detail
