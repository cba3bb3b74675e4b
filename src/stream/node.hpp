#pragma once

#include <karst/mesh.hpp>

#include "core/coords.hpp"

// A node is 32³ voxels of one level: the unit in which ground is chosen for meshing. A coarse node
// is one piece. One of full detail is eight, since a dig then has less to mesh again.
namespace karst::detail {

struct NodeSpace;
using NodePos = GridPos<NodeSpace>;
using NodeBox = GridBox<NodeSpace>;

inline constexpr int node_shift = chunk_shift + 1;

constexpr NodeBox nodes_of(const VoxelBox& full_detail, int level) {
    return coarser<NodeSpace>(full_detail, node_shift + level);
}
constexpr VoxelBox space_of(const NodeBox& nodes, int level) {
    return finer<VoxelSpace>(nodes, node_shift + level);
}

struct Node {
    int level = 0;
    NodePos position;

    /// Its own voxels, and those of full detail that it covers.
    constexpr VoxelBox voxels() const { return space_of(NodeBox::of(position), 0); }
    constexpr VoxelBox space() const { return space_of(NodeBox::of(position), level); }

    constexpr Node parent() const { return {level + 1, coarser<NodeSpace>(position, 1)}; }

    template <class Visit>
    void for_each_child(Visit&& visit) const {
        finer<NodeSpace>(NodeBox::of(position), 1).for_each([&](NodePos at) {
            visit(Node{level - 1, at});
        });
    }
    /// The nodes of the next coarser level that touch it, its parent among them.
    template <class Visit>
    void for_each_coarser_neighbour(Visit&& visit) const {
        coarser<NodeSpace>(NodeBox::of(position).grown(1), 1).for_each([&](NodePos at) {
            visit(Node{level + 1, at});
        });
    }
    template <class Visit>
    void for_each_piece(VolumeId volume, Visit&& visit) const {
        finer<NodeSpace>(NodeBox::of(position), level == 0 ? 1 : 0).for_each([&](NodePos at) {
            visit(PieceId{volume, level, at.x, at.y, at.z});
        });
    }

    friend constexpr auto operator<=>(const Node&, const Node&) = default;
};

constexpr int piece_shift(int level) { return level == 0 ? chunk_shift : node_shift; }

/// At its own level.
constexpr VoxelBox voxels_of(const PieceId& piece) {
    return finer<VoxelSpace>(VoxelBox::of({piece.x, piece.y, piece.z}), piece_shift(piece.level));
}
constexpr Node node_of(const PieceId& piece) {
    return {piece.level, coarser<NodeSpace>(voxels_of(piece).min, node_shift)};
}

/// The piece of a level that holds a voxel of full detail.
constexpr PieceId piece_at(VolumeId volume, int level, VoxelPos voxel) {
    const VoxelPos at = coarser<VoxelSpace>(voxel, piece_shift(level) + level);
    return {volume, level, at.x, at.y, at.z};
}

struct NodeHash {
    std::size_t operator()(const Node& node) const noexcept {
        return GridHash{}(node.position) + static_cast<std::size_t>(node.level) * 0x9E3779B9;
    }
    std::size_t operator()(const PieceId& piece) const noexcept {
        return (*this)(Node{piece.level, {piece.x, piece.y, piece.z}});
    }
};

}  // namespace karst::detail
