#include "game_geometry.hpp"

#include "boxes.hpp"

namespace karst::recast {
namespace {

using Outline = std::vector<WorldPos>;

/// The part of a convex outline that lies more than `offset` along `normal` from `centre`.
Outline part_beyond(const Outline& outline, WorldPos centre, Vec3 normal, double offset) {
    Outline part;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const WorldPos a = outline[i];
        const WorldPos b = outline[(i + 1) % outline.size()];
        const double over_a = dot(a - centre, normal) - offset;
        const double over_b = dot(b - centre, normal) - offset;
        if (over_a > 0) part.push_back(a);
        if ((over_a > 0) != (over_b > 0))
            part.push_back(a + (b - a) * (over_a / (over_a - over_b)));
    }
    return part;
}

void add_outside(const Triangle& triangle, const Box& box, std::vector<Triangle>& outside) {
    Outline rest(triangle.begin(), triangle.end());
    for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
        const double half = dot(box.size, axis) / 2;
        for (const Vec3 normal : {box.rotation * axis, box.rotation * -axis}) {
            const Outline part = part_beyond(rest, box.centre, normal, half);
            for (std::size_t i = 2; i < part.size(); ++i)
                outside.push_back({part[0], part[i - 1], part[i]});
            rest = part_beyond(rest, box.centre, -normal, -half);
        }
    }
}

}  // namespace

WorldGround::WorldGround(const World& world, bool needs_patches) : view(world.view()) {
    if (!needs_patches) return;
    for (const Volume& volume : world.volumes()) {
        const auto* terrain = std::get_if<Terrain>(&volume.def().base);
        if (terrain == nullptr || !terrain->patch) continue;
        // A patch's rim is rounded off. The ground covers that, within the margin that no edit
        // changes.
        const Vec3 rims = Vec3{3, 0, 3} * volume.def().voxel_size;
        const Transform place = volume.transform();
        patches.push_back(
            {volume.bounds(), {place.position, volume.def().size - rims, place.rotation}});
    }
}

std::vector<Box> WorldGround::patches_in(const Bounds& region) const {
    std::vector<Box> found;
    for (const auto& [bounds, patch] : patches) {
        if (overlap(bounds, region)) found.push_back(patch);
    }
    return found;
}

GameGeometry::GameGeometry(std::shared_ptr<const TriangleMesh> mesh) : mesh_(std::move(mesh)) {
    for (std::size_t i = 0; i < mesh_->indices.size() / 3; ++i) {
        const Triangle corners = triangle(i);
        if (i % run_length == 0) runs_.push_back({corners[0], corners[0]});
        for (const WorldPos corner : corners) runs_.back() = joined(runs_.back(), corner);
    }
}

std::vector<Triangle> GameGeometry::triangles(const Bounds& region,
                                              std::span<const Box> patches) const {
    std::vector<Triangle> found;
    for (std::size_t run = 0; run < runs_.size(); ++run) {
        if (!overlap(runs_[run], region)) continue;
        const std::size_t end = std::min((run + 1) * run_length, mesh_->indices.size() / 3);
        for (std::size_t i = run * run_length; i < end; ++i) {
            const auto [a, b, c] = triangle(i);
            if (overlap(joined(joined({a, a}, b), c), region)) found.push_back({a, b, c});
        }
    }
    for (const Box& patch : patches) {
        std::vector<Triangle> outside;
        for (const Triangle& whole : found) add_outside(whole, patch, outside);
        found = std::move(outside);
    }
    return found;
}

Triangle GameGeometry::triangle(std::size_t index) const {
    const auto corner = [&](std::size_t i) {
        return WorldPos{} + mesh_->positions[mesh_->indices[3 * index + i]];
    };
    return {corner(0), corner(1), corner(2)};
}

}  // namespace karst::recast
