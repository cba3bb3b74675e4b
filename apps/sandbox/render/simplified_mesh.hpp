#pragma once

#include <cstdint>
#include <karst/mesh.hpp>
#include <vector>

namespace karst::sandbox {

/// Fewer triangles over the vertices of a mesh.
struct SimplifiedMesh {
    /// Its surface is off by about `tolerance` metres at most. Its rim and those of its sections
    /// stay, so no crack opens between pieces.
    static SimplifiedMesh of(const Mesh& mesh, float tolerance);

    std::vector<std::uint32_t> indices;
    std::vector<Section> sections;
};

}  // namespace karst::sandbox
