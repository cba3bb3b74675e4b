#pragma once

#include <span>
#include <vector>

#include "mesh/kernel.hpp"

// Exact edges for the contoured style. A vertex whose cell two faces cross moves onto the line
// where they meet, even out of its cell. So the quads of each face end on that line.
namespace karst::detail {

/// What the faces that were found at a vertex are to an object.
struct Exposure {
    bool has_outside = false, has_cut = false;  ///< Neither: none was found.
    bool is_cut = false;                        ///< Of the face whose normal the vertex has.
};

class Creases {
public:
    /// Moves the vertices that `contour` gave for `cells` of a grid. `wide` has one more voxel on
    /// each side of that, and `pristine`, if any, the same before any edit.
    Creases(const Grid& wide, const Grid* pristine, std::span<const std::uint16_t> cells,
            float voxel_size, Geometry& geometry);

    /// Gives each face its own vertex and normal on a crease. The new vertices come last, and get
    /// their `cells`. The result has an entry for each vertex.
    std::vector<Exposure> split(Geometry& geometry, std::span<std::uint16_t> cells) const;

private:
    static constexpr std::size_t max_faces = 4;

    /// A vertex that has moved, and the faces that it is on.
    struct Moved {
        std::array<Float3, max_faces> normals{};
        std::array<bool, max_faces> is_cut{};
        std::uint32_t count = 0;
        std::uint32_t first_copy = 0;  ///< The vertex of its second face.
    };

    const Moved* moved(std::uint32_t vertex) const {
        return moved_of_[vertex] != 0 ? &moved_[moved_of_[vertex] - 1] : nullptr;
    }
    void choose_faces(const Geometry& geometry, std::span<std::uint32_t, 3> corners) const;

    std::vector<Moved> moved_;
    std::vector<std::size_t> moved_of_;  ///< For each vertex: from 1, or else 0.
    std::uint32_t vertex_count_;         ///< With the copies.
};

}  // namespace karst::detail
