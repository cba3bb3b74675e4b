#include "support/meshes.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include <gtest/gtest.h>

namespace karst::test {

std::size_t open_edges(const Surface& surface) {
    std::vector<std::uint64_t> forward;
    std::vector<std::uint64_t> backward;
    for (std::size_t i = 0; i < surface.indices.size(); ++i) {
        const std::uint64_t from = surface.indices[i];
        const std::uint64_t to = surface.indices[i - i % 3 + (i + 1) % 3];
        (from < to ? forward : backward).push_back(std::min(from, to) << 32 | std::max(from, to));
    }
    std::sort(forward.begin(), forward.end());
    std::sort(backward.begin(), backward.end());
    std::vector<std::uint64_t> open;
    std::ranges::set_symmetric_difference(forward, backward, std::back_inserter(open));
    return open.size();
}

double enclosed_volume(const Surface& surface) {
    double sum = 0;
    for (std::size_t i = 0; i < surface.indices.size(); i += 3) {
        const auto corner = [&](std::size_t n) {
            return surface.positions[surface.indices[i + n]] - surface.positions[0];
        };
        sum += dot(corner(0), cross(corner(1), corner(2)));
    }
    return sum / 6;
}

void Screen::show(World& world) {
    for (const MeshBatch& batch : world.take_batches()) {
        for (const PieceId& id : batch.removed) EXPECT_EQ(pieces_.erase(id), 1U);
        for (const Piece& piece : batch.pieces) pieces_[piece.id] = piece;
    }
}

void Screen::finish(World& world) {
    world.finish_meshing();
    show(world);
}

Surface Screen::joined() const {
    Surface surface;
    std::map<std::array<std::int64_t, 4>, std::uint32_t> places;
    for (const auto& [id, piece] : pieces_) {
        const auto on_grid = [size = piece.size](std::int64_t index, float metres) {
            return index * 16 * 256 + std::llround(metres / size * 17 * 256);
        };
        std::vector<std::uint32_t> vertices;
        for (const Float3 p : piece.mesh.positions) {
            const auto [place, is_new] = places.try_emplace(
                {id.volume.value, on_grid(id.x, p.x), on_grid(id.y, p.y), on_grid(id.z, p.z)},
                static_cast<std::uint32_t>(places.size()));
            if (is_new) surface.positions.push_back(piece.transform.to_world({p.x, p.y, p.z}));
            vertices.push_back(place->second);
        }
        for (const std::uint32_t i : piece.mesh.indices) surface.indices.push_back(vertices[i]);
    }
    return surface;
}

bool Screen::shows_the_same_as(const Screen& other) const {
    return std::ranges::equal(pieces_, other.pieces_, [](const auto& mine, const auto& theirs) {
        const Mesh& a = mine.second.mesh;
        const Mesh& b = theirs.second.mesh;
        return mine.first == theirs.first && std::ranges::equal(a.positions, b.positions) &&
               std::ranges::equal(a.normals, b.normals) &&
               std::ranges::equal(a.indices, b.indices) &&
               std::ranges::equal(a.weights, b.weights) && a.layers == b.layers;
    });
}

}  // namespace karst::test
