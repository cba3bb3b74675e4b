#include "sandbox/edit/region_preview.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace karst::sandbox::edit {
namespace {

constexpr int region_cells = 32, contour_count = 12;

/// The median, over the directions from the middle, of the highest rock at the sides.
double level_at_sides(const Surface& surface, Vec3 half, double cell) {
    constexpr int sectors = 16;
    std::array<double, sectors> tops;
    tops.fill(-half.y);
    for (const WorldPos p : surface.positions) {
        if (std::abs(p.x) < half.x - 1.5 * cell && std::abs(p.z) < half.z - 1.5 * cell) continue;
        const double turns = std::atan2(p.z / half.z, p.x / half.x) / (2 * std::numbers::pi) + 1;
        double& top = tops[static_cast<int>(turns * sectors) % sectors];
        top = std::max(top, p.y);
    }
    std::ranges::nth_element(tops, tops.begin() + sectors / 2);
    return tops[sectors / 2];
}

bool is_wall(const std::array<Vec3, 3>& triangle, Vec3 half, double cell) {
    const auto& [a, b, c] = triangle;
    const Vec3 middle = (a + b + c) / 3;
    const Vec3 normal = normalized(cross(b - a, c - a));
    return std::ranges::any_of(std::array{&Vec3::x, &Vec3::y, &Vec3::z}, [&](double Vec3::* axis) {
        return std::abs(middle.*axis) > half.*axis - cell &&
               std::copysign(1.0, middle.*axis) * normal.*axis > 0.6;
    });
}

void add_contour(const std::array<Vec3, 3>& triangle, double y,
                 std::vector<std::array<Vec3, 2>>& lines) {
    std::array<Vec3, 2> ends;
    std::size_t found = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        const Vec3 from = triangle[i], to = triangle[(i + 1) % 3];
        if ((from.y < y) != (to.y < y))
            ends[found++] = from + (to - from) * ((y - from.y) / (to.y - from.y));
    }
    if (found > 0) lines.push_back(ends);
}

}  // namespace

Result<RegionPreview> RegionPreview::of(const RegionCopy& copy) {
    const Result<Surface> surface = copy.surface(region_cells);
    if (!surface) return surface.error();
    const Vec3 half = copy.size() / 2;
    // A voxel of the mesh is about as long as its edges, and may be larger than was asked for.
    const auto corner = [&](std::size_t i) {
        return surface->positions[surface->indices[i]] - WorldPos{};
    };
    double edges = 0;
    for (std::size_t i = 0; i < surface->indices.size(); i += 3)
        edges += length(corner(i) - corner(i + 1));
    const double cell =
        2.5 * edges / static_cast<double>(std::max<std::size_t>(surface->indices.size(), 1));

    RegionPreview preview;
    preview.ground_level_ = level_at_sides(*surface, half, cell);
    for (std::size_t i = 0; i < surface->indices.size(); i += 3) {
        const std::array triangle{corner(i), corner(i + 1), corner(i + 2)};
        if (is_wall(triangle, half, cell)) continue;
        preview.triangles_.push_back(triangle);
        for (int n = 0; n < contour_count; ++n)
            add_contour(triangle, half.y * ((2 * n + 0.9) / contour_count - 1), preview.contours_);
    }
    return preview;
}

void RegionPreview::show(const Paste& paste, const ViewportOverlay& lens, DebugDraw& sketch) const {
    const Transform frame{paste.centre, paste.rotation};
    const auto place = [&](Vec3 p) {
        return frame.to_world({paste.mirror_x ? -p.x : p.x, p.y, paste.mirror_z ? -p.z : p.z});
    };
    const ImU32 colour = paste.part == PastePart::air ? removing_colour : adding_colour;
    const ImVec4 tint = ImGui::ColorConvertU32ToFloat4(colour);
    // Toward the eye, so that level ground shows over level ground.
    const auto lifted = [&](Vec3 p) { return place(p) + (lens.eye() - place(p)) * 0.004; };
    for (const auto& triangle : triangles_) {
        WorldPos a = lifted(triangle[0]), b = lifted(triangle[1]), c = lifted(triangle[2]);
        const double facing = dot(normalized(cross(b - a, c - a)), normalized(lens.eye() - a));
        if (facing < 0) std::swap(b, c);
        const auto edge = static_cast<float>(1 - std::abs(facing));
        sketch.triangles.push_back(
            {{a, b, c}, {tint.x, tint.y, tint.z, 0.2F + 0.4F * edge * edge}});
    }
    for (const auto& [from, to] : contours_)
        lens.line(place(from), place(to), IM_COL32(255, 255, 255, 150), 1);
    lens.box(frame, paste.copy.size() / -2, paste.copy.size() / 2, colour);
}

}  // namespace karst::sandbox::edit
