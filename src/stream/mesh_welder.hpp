#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include <karst/mesh.hpp>

#include "field/frame.hpp"

namespace karst::detail {

/// Joins pieces into one surface in world space, at the vertices that they share.
class MeshWelder {
public:
    explicit MeshWelder(const Frame& frame) : frame_(frame) {}

    /// The mesh has sections, and its positions are in voxels of full detail.
    void add(const PieceId& piece, const Mesh& mesh);
    std::size_t triangles() const { return triangles_; }
    Surface finish();

private:
    std::uint32_t vertex(const PieceId& piece, Float3 position, Float3 normal);

    const Frame& frame_;
    Surface surface_;
    std::size_t triangles_ = 0;
    std::map<MaterialId, std::vector<std::uint32_t>> by_material_;
    std::unordered_map<VoxelPos, std::uint32_t, GridHash>
        on_rims_;  ///< By steps of the vertex grid.
};

}  // namespace karst::detail
