#include "support/meshes.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <iterator>
#include <numbers>
#include <unordered_map>

#include <gtest/gtest.h>

#include "support/random.hpp"

namespace karst::test {
namespace {

using Place = std::array<std::int64_t, 4>;

struct PlaceHash {
    std::size_t operator()(const Place& p) const {
        return static_cast<std::size_t>(p[0] + p[1] * 73856093 + p[2] * 19349663 + p[3] * 83492791);
    }
};

/// In voxels of full detail.
int side_of(const PieceId& id) { return id.level == 0 ? 16 : 32 << id.level; }

}  // namespace

double degrees_between(Vec3 a, Vec3 b) {
    return std::atan2(length(cross(a, b)), dot(a, b)) * 180 / std::numbers::pi;
}

std::size_t open_edges(const Surface& surface) {
    std::vector<std::uint64_t> forward;
    std::vector<std::uint64_t> backward;
    for (std::size_t i = 0; i < surface.indices.size(); ++i) {
        const std::uint64_t from = surface.indices[i];
        const std::uint64_t to = surface.indices[i - i % 3 + (i + 1) % 3];
        if (from == to) continue;  // It is its own opposite.
        (from < to ? forward : backward).push_back(std::min(from, to) << 32 | std::max(from, to));
    }
    std::sort(forward.begin(), forward.end());
    std::sort(backward.begin(), backward.end());
    std::vector<std::uint64_t> open;
    std::ranges::set_symmetric_difference(forward, backward, std::back_inserter(open));
    return open.size();
}

double enclosed_volume(const Surface& surface, std::optional<WorldPos> apex) {
    double sum = 0;
    for (std::size_t i = 0; i < surface.indices.size(); i += 3) {
        const auto corner = [&](std::size_t n) {
            return surface.positions[surface.indices[i + n]] - apex.value_or(surface.positions[0]);
        };
        sum += dot(corner(0), cross(corner(1), corner(2)));
    }
    return sum / 6;
}

std::optional<double> cast_at(const Surface& surface, WorldPos origin, Vec3 direction) {
    std::optional<double> nearest;
    for (std::size_t i = 0; i < surface.indices.size(); i += 3) {
        const Vec3 a = surface.positions[surface.indices[i]] - origin;
        const Vec3 b = surface.positions[surface.indices[i + 1]] - origin;
        const Vec3 c = surface.positions[surface.indices[i + 2]] - origin;
        if (dot(cross(a, b), direction) > 0 || dot(cross(b, c), direction) > 0 ||
            dot(cross(c, a), direction) > 0)
            continue;
        const Vec3 normal = cross(b - a, c - a);
        const double distance = dot(a, normal) / dot(direction, normal);
        if (distance >= 0) nearest = std::min(distance, nearest.value_or(distance));
    }
    return nearest;
}

int rays_into_rock(const Surface& surface, int rays) {
    if (surface.indices.empty()) return 0;
    Surface behind = surface;
    std::ranges::reverse(behind.indices);
    Random random(surface.indices.size());
    int count = 0;
    for (int i = 0; i < rays; ++i) {
        const Vec3 way = normalized(random.offset(1));
        const WorldPos from =
            surface.positions[random.below(static_cast<int>(surface.positions.size()))] +
            random.offset(0.5) - way * 1000;
        const std::optional<double> back = cast_at(behind, from, way);
        if (back && *back < cast_at(surface, from, way).value_or(INFINITY) - 1e-6) ++count;
    }
    return count;
}

void Screen::apply(const MeshBatch& batch, const World& world) {
    for (const PieceId& id : batch.removed) EXPECT_EQ(pieces_.erase(id), 1U);
    for (const Piece& piece : batch.pieces) {
        pieces_[piece.id] = piece;
        if (const auto volume = world.volume(piece.id.volume))
            voxel_sizes_[piece.id.volume] = volume->def().voxel_size;
    }
    for (const Move& move : batch.moves) pieces_.at(move.id).transform = move.transform;
}

void Screen::show(World& world) {
    for (const MeshBatch& batch :
         kind_ == Kind::visuals ? world.take_batches() : world.take_collision_batches()) {
        apply(batch, world);
    }
}

void Screen::finish(World& world) {
    world.finish_meshing();
    show(world);
}

Surface Screen::joined(const std::optional<Sphere>& region) const {
    double gap = 0;
    return join(region, gap);
}

double Screen::worst_normal_gap() const {
    double gap = 0;
    join({}, gap);
    return gap;
}

Surface Screen::join(const std::optional<Sphere>& region, double& worst_gap) const {
    Surface surface;
    std::unordered_map<Place, std::uint32_t, PlaceHash> places;
    for (const auto& [id, piece] : pieces_) {
        const double half = piece.size / 2;
        if (region && length(piece.transform.to_world({half, half, half}) - region->centre) >
                          region->radius + 2 * half)
            continue;
        const auto on_grid = [side = side_of(id), voxel = voxel_sizes_.at(id.volume)](
                                 std::int64_t index, float metres) {
            return index * side * 256 + std::llround(metres / voxel * 256);
        };
        std::vector<std::uint32_t> vertices(piece.mesh.positions.size(), UINT32_MAX);
        for (const std::uint32_t i : piece.mesh.indices) {
            if (vertices[i] == UINT32_MAX) {
                const Float3 p = piece.mesh.positions[i];
                const Float3 normal = piece.mesh.normals[i];
                const auto [place, is_new] = places.try_emplace(
                    {id.volume.value, on_grid(id.x, p.x), on_grid(id.y, p.y), on_grid(id.z, p.z)},
                    static_cast<std::uint32_t>(places.size()));
                vertices[i] = place->second;
                if (is_new) {
                    surface.positions.push_back(piece.transform.to_world(widened(p)));
                    surface.normals.push_back(normal);
                } else if (normal != surface.normals[vertices[i]]) {
                    worst_gap = std::max(
                        worst_gap,
                        degrees_between(widened(normal), widened(surface.normals[vertices[i]])));
                }
            }
            surface.indices.push_back(vertices[i]);
        }
    }
    return surface;
}

bool Screen::has_overlap() const {
    for (const auto& [id, piece] : pieces_) {
        for (int level = id.level + 1; level <= 8; ++level) {
            const auto around = [&, side = side_of(id)](std::int32_t index) {
                return index * side >> (5 + level);
            };
            if (pieces_.contains({id.volume, level, around(id.x), around(id.y), around(id.z)}))
                return true;
        }
    }
    return false;
}

int Screen::finest_level_at(WorldPos point) const {
    int finest = INT_MAX;
    for (const auto& [id, piece] : pieces_) {
        const Vec3 at =
            piece.transform.to_local(point) / (side_of(id) * voxel_sizes_.at(id.volume));
        if (std::min({at.x, at.y, at.z}) >= 0 && std::max({at.x, at.y, at.z}) <= 1)
            finest = std::min(finest, id.level);
    }
    return finest;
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
