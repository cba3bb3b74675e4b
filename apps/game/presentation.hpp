#pragma once

#include <karst/scene.hpp>

namespace karst::game {

/// What a scene says of how to show it. A server sends it before the first PlayerSnapshot.
struct Presentation {
    static Presentation of(const Scene& scene) { return {scene.hint, scene.look_at, scene.sky}; }

    std::string hint;
    std::optional<WorldPos> look_at;
    SkyDef sky;
};

}  // namespace karst::game
