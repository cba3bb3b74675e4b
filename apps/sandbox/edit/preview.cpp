#include "sandbox/edit/preview.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace karst::sandbox::edit {
namespace {

constexpr int preview_columns = 24, ring_points = 48;

/// The ground over or under a point of the brush's plane, or else as near to it as the brush
/// reaches.
Hit ground_near(World& world, const Hit& at, WorldPos point, double radius) {
    for (const double lift : {radius, radius / 4}) {  // The first may be in a cave's roof.
        const auto hit = world.ray({point + at.normal * lift, -at.normal, lift + radius},
                                   {.volumes = {at.volume}});
        if (!hit || !*hit) return {point - at.normal * radius, at.normal};
        if ((*hit)->distance > 0) return **hit;
    }
    return {point + at.normal * radius, at.normal};
}

/// On all but steep ground the brush lies level, so that it does not wobble with each bump.
Hit steadied(Hit at) {
    if (at.normal.y > 0.6) at.normal = {0, 1, 0};
    return at;
}

/// Rock would hide what sinks, so that is shown as a hollow held over the ground.
WorldPos held_over(const Hit& ground, Vec3 way, double radius) {
    return ground.point + ground.normal * (0.02 * radius) +
           (dot(way, ground.normal) < 0 ? -way : way);
}

}  // namespace

void Preview::lay_rings(World& world, const Hit& at, double radius, double falloff) {
    const Hit plane = steadied(at);
    const Transform frame{plane.point, standing_on(plane.normal)};
    for (int i = 0; i < ring_points; ++i) {
        rim_.push_back(
            ground_near(world, plane, on_circle(frame, radius, i, ring_points), radius).point);
        if (falloff > 0 && i % 2 == 0)
            middle_.push_back(
                ground_near(world, plane,
                            on_circle(frame, radius * (1 - falloff / 2), i, ring_points), radius)
                    .point);
    }
}

void Preview::add_sheet(World& world, const Hit& at, const BrushSettings& settings,
                        const std::function<WorldPos(const Hit&)>& moved) {
    constexpr int rows = 7;
    const Hit plane = steadied(at);
    const Transform frame{plane.point, standing_on(plane.normal)};
    add_rows(rows, [&](int row, int column) {
        const double out = row / (rows - 1.0);
        const Hit ground = ground_near(
            world, plane, on_circle(frame, settings.radius * out, column, preview_columns),
            settings.radius);
        const double faded = std::clamp((out - 1) / std::max(settings.falloff, 1e-3) + 1, 0.0, 1.0);
        const Vec3 way =
            (moved(ground) - ground.point) * ((1 + std::cos(faded * std::numbers::pi)) / 2);
        return held_over(ground, way, settings.radius);
    });
}

void Preview::add_image_sheet(World& world, const Hit& at, const Sculpt& stroke,
                              const std::function<WorldPos(const Hit&)>& moved) {
    constexpr int last = preview_columns - 1;
    const Heightmap& image = *stroke.image;
    Hit plane = at;
    plane.normal = stroke.normal;
    const Transform frame{
        plane.point, standing_on(plane.normal) * Rotation::about({0, 1, 0}, stroke.image_turn)};
    const double per_sample = 2 * stroke.radius / (std::max(image.columns, image.rows) - 1);
    std::array<std::array<WorldPos, preview_columns>, preview_columns> points;
    for (int z = 0; z <= last; ++z) {
        for (int x = 0; x <= last; ++x) {
            const Vec3 offset{(image.columns - 1) * (1.0 * x / last - 0.5), 0,
                              (image.rows - 1) * (1.0 * z / last - 0.5)};
            const Hit ground =
                ground_near(world, plane, frame.to_world(offset * per_sample), stroke.radius);
            const int sample =
                z * (image.rows - 1) / last * image.columns + x * (image.columns - 1) / last;
            const double weight = x % last == 0 || z % last == 0 ? 0 : image.samples[sample];
            points[z][x] =
                held_over(ground, (moved(ground) - ground.point) * weight, stroke.radius);
            // The sheet is left out where the image is dark, so that its outline shows.
            if (weight < 0.1) continue;
            triangles_.push_back({points[z - 1][x - 1], points[z][x - 1], points[z][x]});
            triangles_.push_back({points[z - 1][x - 1], points[z][x], points[z - 1][x]});
        }
    }
    for (int n = 0; n < last; ++n) rim_.push_back(points[0][n]);
    for (int n = 0; n < last; ++n) rim_.push_back(points[n][last]);
    for (int n = last; n > 0; --n) rim_.push_back(points[last][n]);
    for (int n = last; n > 0; --n) rim_.push_back(points[n][0]);
}

void Preview::add_stamp(const BrushSettings& settings, const Hit& at) {
    constexpr std::size_t most_triangles = 20'000;
    const Transform frame = stamp_frame(settings, at);
    const double radius = settings.radius;
    const double half = radius * settings.height;
    const auto form = static_cast<Form>(settings.form);
    if (form == Form::box || form == Form::mesh) {
        const bool is_box = form == Form::box || !settings.mesh ||
                            settings.mesh->indices.size() > 3 * most_triangles;
        const auto mesh = is_box ? TriangleMesh::box() : settings.mesh;
        const auto corner = [&](std::size_t index) {
            const Vec3 p = mesh->positions[mesh->indices[index]] * (is_box ? 2 : 1);
            return frame.to_world({p.x * radius, p.y * half, p.z * radius});
        };
        for (std::size_t i = 0; i < mesh->indices.size(); i += 3)
            triangles_.push_back({corner(i), corner(i + 1), corner(i + 2)});
        return;
    }
    // Two quarter circles, which a cylinder has flat and a capsule apart.
    constexpr int quarter = 6;
    const double cap = form == Form::capsule ? radius : 0;
    add_rows(2 * quarter + 2, [&](int row, int column) {
        const double side = row <= quarter ? 1 : -1;
        const double angle = (row <= quarter ? row : row - 1) * std::numbers::pi / (2 * quarter);
        const double y =
            form == Form::sphere ? half * std::cos(angle) : half * side + cap * std::cos(angle);
        return on_circle({frame.to_world({.y = y}), frame.rotation}, radius * std::sin(angle),
                         column, preview_columns);
    });
}

void Preview::add_ramp(WorldPos from, WorldPos to, double radius) {
    const Vec3 aside = normalized(cross(to - from, {0, 1, 0})) * radius;
    middle_ = {from - aside, from + aside, to + aside, to - aside};
    triangles_.push_back({middle_[0], middle_[1], middle_[2]});
    triangles_.push_back({middle_[2], middle_[3], middle_[0]});
}

void Preview::add_rows(int rows, const std::function<WorldPos(int row, int column)>& point) {
    std::array<WorldPos, preview_columns> before;
    for (int row = 0; row < rows; ++row) {
        std::array<WorldPos, preview_columns> now;
        for (int i = 0; i < preview_columns; ++i) now[i] = point(row, i);
        for (int i = 0; row > 0 && i < preview_columns; ++i) {
            const int next = (i + 1) % preview_columns;
            triangles_.push_back({before[i], now[next], now[i]});
            triangles_.push_back({before[i], before[next], now[next]});
        }
        before = now;
    }
}

void Preview::show(const ViewportOverlay& lens, DebugDraw& sketch, ImU32 colour) const {
    lens.loop(rim_, colour, 2);
    lens.loop(middle_, IM_COL32(255, 255, 255, 210));
    const ImVec4 tint = ImGui::ColorConvertU32ToFloat4(colour);
    sketch.triangles.reserve(sketch.triangles.size() + triangles_.size());
    for (auto [a, b, c] : triangles_) {
        const double facing = dot(normalized(cross(b - a, c - a)), normalized(lens.eye() - a));
        if (facing < 0) std::swap(b, c);
        const auto edge = static_cast<float>(1 - std::abs(facing));
        sketch.triangles.push_back(
            {{a, b, c}, {tint.x, tint.y, tint.z, 0.24F + 0.4F * edge * edge}});
    }
}

}  // namespace karst::sandbox::edit
