#include "sandbox/debug/stress_view.hpp"

#include <algorithm>
#include <span>

namespace karst::sandbox {
namespace {

constexpr double view_reach = 48, terrain_reach = 8;

bool is_terrain(const Volume& volume) { return std::holds_alternative<Terrain>(volume.def().base); }

/// A terrain is surveyed only close by, since all of it would keep the solver from the rest.
void survey_around(const World& world, WorldPos eye) {
    Structure structure = world.structure();
    // What is too large for a survey shows its loads once it is dug.
    static_cast<void>(structure.survey(Navigation::around(eye, terrain_reach)));
    for (const Volume& volume : world.volumes()) {
        if (!is_terrain(volume) && !volume.is_body() &&
            length(volume.transform().position - eye) < view_reach)
            static_cast<void>(structure.survey(volume.bounds()));
    }
}

}  // namespace

void sketch_stress(const DebugSubject& subject, DebugDraw& sketch) {
    constexpr Vec3 clearance{0.06, 0.06, 0.06};  // So that the rock does not hide its box.
    const World& world = subject.session.world();
    const WorldPos eye = subject.session.player().eye();
    const auto loads = world.structure().loads_in(Navigation::around(eye, view_reach));
    if (!loads) return;
    survey_around(world, eye);
    for (const Load& load : *loads) {
        const std::optional<Volume> volume = world.volume(load.volume);
        // All of the ground would be covered in cells that bear next to nothing.
        if (!volume || (load.share < 0.1 && is_terrain(*volume))) continue;
        const glm::vec4 colour{heat_colour(1 - std::min(static_cast<float>(load.share), 1.0F)),
                               0.8};
        const Vec3 half = load.size / 2 + clearance;
        const std::size_t first = sketch.triangles.size();
        for (int side = 0; side < DebugDraw::box_sides; ++side)
            sketch.fill_side({WorldPos{} - half, WorldPos{} + half}, side, colour);
        const Transform place{load.place, volume->transform().rotation};
        for (auto& triangle : std::span(sketch.triangles).subspan(first)) {
            for (WorldPos& corner : triangle.corners) corner = place.to_world(corner - WorldPos{});
        }
    }
}

}  // namespace karst::sandbox
