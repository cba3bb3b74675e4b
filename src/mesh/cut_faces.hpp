#pragma once

#include <array>
#include <vector>

#include "mesh/object_appearance.hpp"

namespace karst::detail {

/// A piece of an object, whose triangles each lie on its outside or on a cut.
struct SortedFaces {
    struct Triangle {
        std::array<std::uint32_t, 3> corners;
        MaterialId material;
        bool is_cut;
    };

    std::vector<Float3> positions, normals;
    std::vector<Triangle> triangles;
};

/// Where no crease parts the two, it splits the triangles along the outline of the cut. Collision
/// and cubes keep their triangles whole.
SortedFaces find_cut_faces(const Mesh& plain, const PieceToTexture& where);

}  // namespace karst::detail
