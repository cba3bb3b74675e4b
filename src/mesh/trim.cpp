#include "mesh/trim.hpp"

#include <optional>

#include "mesh/vertex_maths.hpp"

namespace karst::detail {
namespace {

// In the other volume's voxels.
constexpr double touching = 0.05;
constexpr double safely_inside = -0.75;

// In the voxels of the vertex's own level.
/// How far apart two meshes of one surface can be.
constexpr double same_surface = 0.6;
/// How far a triangle lies from a curved surface that its corners are on.
constexpr double sag = 0.25;
/// Enough for a depth buffer, and too little to see or to roll against.
constexpr double nudge = 1.0 / 48;

struct Vertex {
    Vec3 point, normal;  ///< In voxels of its own level.
    int level = 0;       ///< An index into NearbyLevels.
    bool is_buried = false;
    bool is_replaced = false;  ///< A volume that precedes has the same surface.
};

class Trimmer {
public:
    Trimmer(NearbyLevels& nearby, bool for_collision)
        : nearby_(nearby), for_collision_(for_collision) {}

    /// Gives how far the vertex is to move.
    Vec3 classify(Vertex& vertex) {
        std::vector<NearbyVoxels>& volumes = nearby_[vertex.level];
        Vec3 move;
        int sharers = 0;
        for (std::size_t i = 1; i < volumes.size() && !vertex.is_buried; ++i) {
            NearbyVoxels& other = volumes[i];
            const Vec3 point = other.from_own(vertex.point);
            if (!covers(other, point)) continue;
            const Vec3 normal = other.volume().from_own.direction(vertex.normal);
            const double distance = other.distance_at(point);
            // The second holds for two faces that lie against each other.
            vertex.is_buried =
                distance <= -1 ||
                (distance <= touching && other.distance_at(point + normal) <= safely_inside);
            if (vertex.is_buried || !other.volume().precedes) continue;
            if (!vertex.is_replaced) move = give_way(vertex, other, point, normal).value_or(move);
            if (is_on_shared_side(volumes[0], vertex.point, other, point)) ++sharers;
        }
        // Across a side that volumes share, their flanges may make the very same triangle.
        return move != Vec3{} || vertex.is_buried ? move : vertex.normal * (sharers * -nudge / 4);
    }

    /// Its corners may be in the rock of a finer volume, and yet not all that lies between them.
    bool is_covered(const std::array<Vertex, 3>& corners) {
        const bool is_replaced = std::ranges::all_of(corners, &Vertex::is_replaced);
        if (!is_replaced && !std::ranges::all_of(corners, &Vertex::is_buried)) return false;
        const int level = corners[0].level;
        std::array<Vec3, 3> points;
        for (std::size_t i = 0; i < 3; ++i)
            points[i] = corners[i].point * std::ldexp(1.0, corners[i].level - level);
        const Vec3 middle = (points[0] + points[1] + points[2]) / 3;
        const Vec3 under = normalized(corners[0].normal + corners[1].normal + corners[2].normal) *
                           (is_replaced ? -sag : 0);
        const auto cover_at = [&](Vec3 point) {
            const NearbyVoxels* cover = rock_at(level, point);
            return cover != nullptr || !is_replaced ? cover : rock_at(level, point + under);
        };
        const NearbyVoxels* cover = cover_at(middle);
        if (cover == nullptr) return false;
        const int parts = static_cast<int>(cover->scale() / 2) + 1;
        for (int i = 0; i <= parts && parts > 1; ++i) {
            for (int j = 0; i + j <= parts; ++j) {
                const Vec3 sum = points[0] * i + points[1] * j + points[2] * (parts - i - j);
                if (cover_at(sum / parts) == nullptr) return false;
            }
        }
        return true;
    }

private:
    bool covers(NearbyVoxels& other, Vec3 point) const {
        const NearbyVolume& volume = other.volume();
        return volume.has_rock && (volume.has_own_layers || !for_collision_) &&
               (!volume.shows_only_changes || other.is_changed_at(point));
    }

    static bool is_on_shared_side(NearbyVoxels& own, Vec3 own_point, NearbyVoxels& other,
                                  Vec3 point) {
        const auto is_on_side = [](NearbyVoxels& voxels, Vec3 at) {
            constexpr Vec3 half{0.5, 0.5, 0.5};
            const Sides sides = voxels.sides_at(at);
            return voxels.volume().joins && Sides{sides.min - half, sides.max + half}.hold(at) &&
                   !Sides{sides.min + half, sides.max - half}.hold(at);
        };
        return is_on_side(own, own_point) && is_on_side(other, point);
    }

    const NearbyVoxels* rock_at(int level, Vec3 own_point) {
        for (std::size_t i = 1; i < nearby_[level].size(); ++i) {
            NearbyVoxels& other = nearby_[level][i];
            const Vec3 point = other.from_own(own_point);
            if (covers(other, point) && other.distance_at(point) <= touching) return &other;
        }
        return nullptr;
    }

    /// Whether the other has as much rock at each voxel that the vertex was made from. Unlike its
    /// distance at the vertex, that does not depend on how well the vertex fits a curved surface.
    static bool has_as_much_rock(NearbyVoxels& own, NearbyVoxels& other, Vec3 point) {
        const double scale = other.scale();
        const double known = std::min(0.5, 1.5 / scale);
        const double error = 0.05 + 0.25 / std::max(scale, 1.0);
        const Cell cell = own.cell_at(point);
        for (int corner = 0; corner < 8; ++corner) {
            const double mine = std::max(to_voxels(cell.distance[corner]), -known);
            if (mine < known &&
                other.distance_at(other.from_own(cell.centre(corner))) / scale > mine + error)
                return false;
        }
        return true;
    }

    /// The move that takes the vertex under the surface of a volume that precedes, if it is near.
    std::optional<Vec3> give_way(Vertex& vertex, NearbyVoxels& other, Vec3 point, Vec3 normal) {
        const double scale = other.scale();
        const Cell cell = other.cell_at(point);
        const double distance = cell.distance_at(point) / scale;
        if (distance > same_surface || distance < -same_surface / 2) return {};
        NearbyVoxels& own = nearby_[vertex.level][0];
        // A flange has dipped already.
        const Sides sides = own.sides_at(vertex.point);
        const Vec3 slack{0.25, 0.25, 0.25};
        if (!Sides{sides.min - slack, sides.max + slack}.hold(vertex.point)) return {};

        // Along the other's normal, so that a floor slides under a wall and does not dip before it.
        Vec3 up = cell.normal_at(point);
        if (up == Vec3{}) up = normal;
        double depth = distance;
        for (double left = depth; left > 0 && depth <= same_surface;) {
            left = other.distance_at(point - up * (depth * scale)) / scale;
            if (left > 0) depth += std::max(left, nudge);
        }
        if (depth > same_surface) return {};
        if (!has_as_much_rock(own, other, vertex.point)) {
            if (std::abs(depth) > 4 * nudge || dot(up, normal) < 0.8) return {};
            return vertex.normal * -nudge;
        }
        depth = std::max(0.0, depth + std::min(0.1, -safely_inside / scale));
        vertex.is_replaced = true;
        vertex.is_buried = other.distance_at(point - up * (depth * scale)) <= safely_inside / 2;
        return other.volume().to_own.direction(up) * -depth;
    }

    NearbyLevels& nearby_;
    bool for_collision_;
};

}  // namespace

void trim(NearbyLevels& nearby, const PieceShape& shape, float voxel_size, bool for_collision,
          Geometry& geometry, std::span<std::uint8_t> materials) {
    Trimmer trimmer(nearby, for_collision);
    const Vec3 corner = corner_of(shape.box.min);
    const double side = shape.box.size().x;
    std::vector<Vertex> vertices(geometry.vertex_count);
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        Float3& position = geometry.positions[i];
        const Float3 normal = geometry.normals[i];
        // The grid of the finer level holds all vertices exactly.
        Vec3 local =
            rounded(Vec3{position.x, position.y, position.z} / voxel_size, 2 * vertex_grid);
        // A vertex has the level of the piece that it lies in.
        const int level = shape.neighbours[(local.x >= side ? 1 : 0) | (local.y >= side ? 2 : 0) |
                                           (local.z >= side ? 4 : 0)];
        const double size = std::ldexp(1.0, level);
        Vertex& vertex = vertices[i];
        vertex = {(corner + local) / size, {normal.x, normal.y, normal.z}, level + 1};
        const Vec3 move = rounded(trimmer.classify(vertex), vertex_grid);
        if (move == Vec3{}) continue;
        vertex.point = vertex.point + move;
        local = (local + move * size) * voxel_size;
        position = {static_cast<float>(local.x), static_cast<float>(local.y),
                    static_cast<float>(local.z)};
    }

    std::size_t kept = 0;
    for (std::size_t triangle = 0; triangle < geometry.triangle_count; ++triangle) {
        const std::uint32_t* corners = geometry.indices + 3 * triangle;
        if (trimmer.is_covered({vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]}))
            continue;
        for (std::size_t i = 0; i < 3; ++i) geometry.indices[3 * kept + i] = corners[i];
        materials[kept++] = materials[triangle];
    }
    geometry.triangle_count = kept;
}

}  // namespace karst::detail
