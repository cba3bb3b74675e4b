#include "game/mesh_ground.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace karst::game {
namespace {

using Corners = std::array<WorldPos, 3>;

Corners corners_of(const TriangleMesh& mesh, std::size_t first) {
    const auto corner = [&](std::size_t i) {
        return WorldPos{} + mesh.positions[mesh.indices[first + i]];
    };
    return {corner(0), corner(1), corner(2)};
}

Bounds joined(const Bounds& box, WorldPos at) {
    return {{std::min(box.min.x, at.x), std::min(box.min.y, at.y), std::min(box.min.z, at.z)},
            {std::max(box.max.x, at.x), std::max(box.max.y, at.y), std::max(box.max.z, at.z)}};
}

/// Möller and Trumbore's test, from either side.
std::optional<Hit> meet(const Ray& ray, const Corners& corners) {
    constexpr double overlap = 1e-9;  // No ray slips between two triangles.
    const Vec3 one = corners[1] - corners[0];
    const Vec3 other = corners[2] - corners[0];
    const Vec3 normal = cross(one, other);
    const double facing = -dot(normal, ray.direction);
    if (facing == 0) return std::nullopt;
    const Vec3 from = ray.origin - corners[0];
    const Vec3 turn = cross(from, ray.direction);
    const double u = dot(other, turn) / facing;
    const double v = -dot(one, turn) / facing;
    const double distance = dot(from, normal) / facing;
    if (std::min({u, v, 1 - u - v}) < -overlap || distance < 0 || distance > ray.max_distance)
        return std::nullopt;
    return Hit{ray.origin + ray.direction * distance, normalized(normal * facing), distance};
}

}  // namespace

template <class Visit>
void MeshGround::for_each_square(WorldPos a, WorldPos b, Visit&& visit) const {
    const auto span = [&](double WorldPos::* axis) {
        const double size = std::max(bounds_.max.*axis - bounds_.min.*axis, 1.0);
        const auto square = [&](double at) {
            return static_cast<int>(
                std::clamp((at - bounds_.min.*axis) / size * side_, 0.0, side_ - 1.0));
        };
        return std::pair(square(std::min(a.*axis, b.*axis)), square(std::max(a.*axis, b.*axis)));
    };
    const auto [first_x, last_x] = span(&WorldPos::x);
    const auto [first_z, last_z] = span(&WorldPos::z);
    for (int z = first_z; z <= last_z; ++z) {
        for (int x = first_x; x <= last_x; ++x) visit(z * side_ + x);
    }
}

MeshGround::MeshGround(std::shared_ptr<const TriangleMesh> mesh)
    : mesh_(std::move(mesh)),
      side_(std::min(1 + static_cast<int>(std::sqrt(mesh_->indices.size() / 24)), 256)),
      squares_(static_cast<std::size_t>(side_) * side_) {
    bounds_.min = bounds_.max = WorldPos{} + mesh_->positions.front();
    for (const Vec3 position : mesh_->positions) bounds_ = joined(bounds_, WorldPos{} + position);
    for (std::uint32_t first = 0; first < mesh_->indices.size(); first += 3) {
        const auto [a, b, c] = corners_of(*mesh_, first);
        const Bounds box = joined(joined({a, a}, b), c);
        for_each_square(box.min, box.max, [&](int square) { squares_[square].push_back(first); });
    }
}

std::optional<Hit> MeshGround::cast(const Ray& ray) const {
    const WorldPos end = ray.origin + ray.direction * std::min(ray.max_distance, max_coordinate);
    std::optional<Hit> nearest;
    for_each_square(ray.origin, end, [&](int square) {
        for (const std::uint32_t first : squares_[square]) {
            const std::optional<Hit> hit = meet(ray, corners_of(*mesh_, first));
            if (hit && (!nearest || hit->distance < nearest->distance)) nearest = hit;
        }
    });
    return nearest;
}

double MeshGround::height(double x, double z) const {
    const double above = bounds_.max.y + 1;
    const std::optional<Hit> hit = cast({{x, above, z}, {0, -1, 0}, above - bounds_.min.y + 1});
    return hit ? hit->point.y : std::nan("");
}

void ReceivedGround::set(TriangleMesh mesh) {
    arrived_ = &ground_.emplace(std::make_shared<const TriangleMesh>(std::move(mesh)));
}

double ReceivedGround::height(double x, double z) const {
    const MeshGround* ground = get();
    return ground != nullptr ? ground->height(x, z) : std::nan("");
}

GroundHeight height_of(const std::shared_ptr<const TriangleMesh>& mesh) {
    if (!mesh) return {};
    return std::bind_front(&MeshGround::height, std::make_shared<const MeshGround>(mesh));
}

}  // namespace karst::game
