#include <algorithm>
#include <bit>
#include <cmath>

#include "scene/mesh_bytes.hpp"

namespace karst::scene {

Bytes to_bytes(const TriangleMesh& mesh) {
    Bytes bytes;
    const auto put = [&](std::uint64_t word) {
        for (int i = 0; i < 8; ++i) bytes.push_back(static_cast<std::byte>(word >> 8 * i));
    };
    put(mesh.positions.size());
    for (const Vec3 position : mesh.positions) {
        for (const double metres : {position.x, position.y, position.z})
            put(std::bit_cast<std::uint64_t>(metres));
    }
    std::ranges::for_each(mesh.indices, put);
    return bytes;
}

Result<TriangleMesh> mesh_from_bytes(ByteView bytes) {
    const Error damaged{ErrorCode::corrupt_data, "the mesh of the ground is damaged"};
    const auto take = [&] {
        std::uint64_t word = 0;
        for (int i = 0; i < 8; ++i) word |= static_cast<std::uint64_t>(bytes[i]) << 8 * i;
        bytes = bytes.subspan(8);
        return word;
    };
    if (bytes.size() % 24 != 8) return damaged;
    const std::uint64_t count = take();
    if (count >= bytes.size() / 24) return damaged;
    TriangleMesh mesh{.positions = std::vector<Vec3>(count)};
    for (Vec3& position : mesh.positions) {
        for (double* metres : {&position.x, &position.y, &position.z}) {
            *metres = std::bit_cast<double>(take());
            if (!(std::abs(*metres) <= max_coordinate)) return damaged;
        }
    }
    while (!bytes.empty()) {
        const std::uint64_t index = take();
        if (index >= count) return damaged;
        mesh.indices.push_back(static_cast<std::uint32_t>(index));
    }
    return mesh;
}

}  // namespace karst::scene
