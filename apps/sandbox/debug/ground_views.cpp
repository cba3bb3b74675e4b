#include "sandbox/debug/ground_views.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "game/creature_mark.hpp"
#include "sandbox/world_presenter.hpp"

namespace karst::sandbox {
namespace {

/// Metres by which lines lie over the ground, so that it does not hide them.
constexpr double line_lift = 0.04;
constexpr glm::vec4 shape_colour = {1, 0.85, 0.2, 0.95};

void outline_box(DebugDraw& sketch, const Transform& place, Vec3 size, glm::vec4 colour) {
    const auto corner = [&](int bits) {
        return place.to_world({size.x * ((bits & 1) - 0.5), size.y * ((bits >> 1 & 1) - 0.5),
                               size.z * ((bits >> 2) - 0.5)});
    };
    for (int from = 0; from < 8; ++from) {
        for (const int axis : {1, 2, 4}) {
            if ((from & axis) == 0)
                sketch.lines.push_back({{corner(from), corner(from | axis)}, colour});
        }
    }
}

void outline_ellipse(DebugDraw& sketch, WorldPos centre, Vec3 u, Vec3 v) {
    constexpr int steps = 32;
    const auto point = [&](int step) {
        const double angle = 2 * std::numbers::pi * step / steps;
        return centre + u * std::cos(angle) + v * std::sin(angle);
    };
    for (int step = 0; step < steps; ++step)
        sketch.lines.push_back({{point(step), point(step + 1)}, shape_colour});
}

struct ShapeOutline {
    void operator()(const Ellipsoid& shape) const {
        const Vec3 x = shape.rotation * Vec3{.x = shape.radii.x};
        const Vec3 y = shape.rotation * Vec3{.y = shape.radii.y};
        const Vec3 z = shape.rotation * Vec3{.z = shape.radii.z};
        for (const double height : {-0.7, -0.35, 0.0, 0.35, 0.7}) {
            const double width = std::sqrt(1 - height * height);
            outline_ellipse(sketch, shape.centre + y * height, x * width, z * width);
        }
        outline_ellipse(sketch, shape.centre, x, y);
        outline_ellipse(sketch, shape.centre, z, y);
    }
    void operator()(const Sphere& shape) const {
        (*this)(Ellipsoid{shape.centre, Vec3{1, 1, 1} * shape.radius});
    }
    void operator()(const Box& shape) const {
        outline_box(sketch, {shape.centre, shape.rotation}, shape.size, shape_colour);
    }
    void operator()(const Cylinder& shape) const {
        const Vec3 along = normalized(shape.to - shape.from);
        const Vec3 u =
            normalized(cross(along, std::abs(along.y) < 0.9 ? Vec3{.y = 1} : Vec3{.x = 1})) *
            shape.radius;
        const Vec3 v = cross(along, u);
        for (const WorldPos end : {shape.from, shape.to}) outline_ellipse(sketch, end, u, v);
        for (const Vec3 side : {u, v, -u, -v})
            sketch.lines.push_back({{shape.from + side, shape.to + side}, shape_colour});
    }
    void operator()(const Capsule& shape) const {
        (*this)(Cylinder{shape.from, shape.to, shape.radius});
        for (const WorldPos end : {shape.from, shape.to}) (*this)(Sphere{end, shape.radius});
    }
    void operator()(const Stamp& /*shape*/) const {}  // No player's tool is one.

    DebugDraw& sketch;
};

std::vector<Shape> shapes_aimed_at(game::Session& session, const ToolRequest& request) {
    if (game::Authority* authority = session.authority()) {
        const Result<Target> target = authority->target({}, request);
        if (!target) return {};
        return std::visit(
            [](const auto& edit) -> std::vector<Shape> {
                if constexpr (requires { edit.shapes; }) {
                    return edit.shapes;
                } else if constexpr (requires { edit.radius; }) {
                    return {Sphere{edit.centre, edit.radius}};
                } else {
                    return {};  // No player's tool pastes.
                }
            },
            target->edit);
    }
    // A client has no digger to ask, so this is only a ball of the tool's width.
    const auto hit =
        session.land().cast(session.player().eye(), request.aim, session.rules().reach);
    const auto volume = hit ? session.world().volume(hit->volume) : std::nullopt;
    if (!volume) return {};
    const ToolShape tool = session.rules().tool.value_or(volume->def().tool);
    const double width = tool.size ? tool.size->x : std::max(2.0, 4 * volume->def().voxel_size);
    return {Sphere{hit->point + request.aim * tool.offset, width / 2}};
}

}  // namespace

void sketch_bounds(const DebugSubject& subject, DebugDraw& sketch) {
    for (const Volume& volume : subject.session.world().volumes()) {
        const auto [low, high] = volume.bounds();
        const WorldPos middle = low + (high - low) / 2;
        outline_box(sketch, {middle}, high - low, {1, 0.45, 0.1, 0.9});
        sketch.labels.push_back({{middle.x, high.y, middle.z}, volume.def().name});
    }
}

void sketch_collision(const DebugSubject& subject, DebugDraw& sketch) {
    constexpr double reach = 8;
    const WorldPos eye = subject.session.player().eye();
    const Result<Snapshot> snapshot =
        subject.session.world().snapshot(Navigation::around(eye, reach));
    if (!snapshot) return;
    for (const Piece& piece : snapshot->mesh()) {
        const auto corner = [&](std::size_t index) {
            const Float3 at = piece.mesh.positions[piece.mesh.indices[index]];
            const WorldPos point = piece.transform.to_world({at.x, at.y, at.z});
            return point + normalized(eye - point) * line_lift * 3;
        };
        for (std::size_t i = 0; i < piece.mesh.indices.size(); ++i) {
            if (length(corner(i) - eye) < reach)
                sketch.lines.push_back(
                    {{corner(i), corner(i % 3 == 2 ? i - 2 : i + 1)}, {1, 0.3, 0.9, 0.6}});
        }
    }
}

void sketch_dig_shape(const DebugSubject& subject, DebugDraw& sketch) {
    for (const Shape& shape : shapes_aimed_at(subject.session, subject.vantage.request))
        std::visit(ShapeOutline{sketch}, shape);
}

void sketch_levels(const DebugSubject& subject, DebugDraw& sketch) {
    constexpr std::array<glm::vec4, 6> colours = {{{1, 0.15, 0.1, 0.8},
                                                   {1, 0.85, 0.1, 0.8},
                                                   {0.1, 1, 0.3, 0.8},
                                                   {0.1, 0.9, 1, 0.8},
                                                   {0.2, 0.3, 1, 0.8},
                                                   {1, 0.3, 1, 0.8}}};
    if (subject.vantage.stage == nullptr) return;
    for (const ShownPiece& piece : subject.vantage.stage->pieces()) {
        const auto [low, high] = piece.bounds;
        outline_box(sketch, {low + (high - low) / 2}, high - low,
                    colours[piece.id.level % std::ssize(colours)]);
    }
}

void sketch_navigation(const DebugSubject& subject, DebugDraw& sketch) {
    game::Session& session = subject.session;
    // Creatures keep a mesh around themselves. Elsewhere there is none unless it is asked for.
    if (session.authority() == nullptr || std::ranges::none_of(session.others(), game::is_creature))
        session.keep_navigation_at_player();
    if (session.navigation() == nullptr) return;
    for (std::vector<WorldPos>& corners : session.navigation()->polygons()) {
        for (WorldPos& corner : corners) corner.y += 0.4;  // They cut through bumps.
        for (std::size_t i = 0; i < corners.size(); ++i) {
            sketch.lines.push_back(
                {{corners[i], corners[(i + 1) % corners.size()]}, {0, 0.25, 0.6, 0.9}});
            if (i < 2) continue;
            sketch.triangles.push_back(
                {{corners[0], corners[i - 1], corners[i]}, {0.1, 0.7, 1, 0.35}});
        }
    }
}

}  // namespace karst::sandbox
