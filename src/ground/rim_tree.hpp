#pragma once

#include <span>
#include <vector>

#include "ground/grid_mesh.hpp"

namespace karst::detail {

/// A bounding tree over a mesh's rim: the edges that no opposite edge cancels.
class RimTree {
public:
    struct Edge {
        Vec3 from, to;
    };

    struct Node {
        Extent extent;
        Vec3 centre;        ///< Of its edges, weighted by length.
        double radius = 0;  ///< About the centre.
        Vec3 chord;         ///< The sum of its edges.
        Vec3 area;          ///< Of the fan from the centre to its edges, along the normal.
        std::size_t first = 0, count = 0;
        std::size_t next = 0;  ///< The first node that is not below it.
    };

    explicit RimTree(const GridMesh& mesh);

    /// Visits the edges, but for those below a node for which `enter` says no.
    template <class Enter, class Visit>
    void descend(Enter&& enter, Visit&& visit) const {
        for (std::size_t i = 0; i < nodes_.size();) {
            const Node& node = nodes_[i];
            const bool entered = enter(node);
            if (entered && node.count <= leaf_edges) {
                for (const Edge& edge : std::span(edges_).subspan(node.first, node.count))
                    visit(edge);
            }
            i = entered ? i + 1 : node.next;
        }
    }

private:
    static constexpr std::size_t leaf_edges = 4;

    void add_node(std::size_t first, std::size_t count);

    std::vector<Edge> edges_;
    std::vector<Node> nodes_;
};

}  // namespace karst::detail
