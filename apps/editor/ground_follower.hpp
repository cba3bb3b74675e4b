#pragma once

#include <vector>

#include "editor/footing.hpp"

namespace karst::editor {

/// Notes how things stand before a step, and has them stand so again after it. A thing stands on
/// the terrains, or is carried by another volume.
class GroundFollower {
public:
    /// If the world `after` the step is there already, only the things near its changes are noted.
    GroundFollower(const WorldQueries& before, Things things, const Scene& scene,
                   const WorldQueries* after = nullptr);

    /// Moves the volumes in the world, and gives all things that have moved, at their new heights.
    /// `things` are those after the step; one that the step itself has placed stays. After a stroke
    /// lakes keep their level, and a thing stays under a roof that was built over it.
    Result<std::vector<SceneItem>> follow(World& world, std::vector<SceneItem> things,
                                          const Scene& scene, bool is_stroke) const;

private:
    struct Standing {
        SceneItem thing;
        Footing footing;
        std::optional<SceneItem> carrier;
        /// In a cave: the height of the ground over it.
        std::optional<double> top = {};
    };

    std::vector<Standing> standing_;  ///< Each after its carrier.
};

/// Volumes from the lowest up, and then all else: each after those that it may rest on.
std::vector<SceneItem> from_the_bottom_up(Things things);

}  // namespace karst::editor
