#pragma once

#include <glm/vec3.hpp>
#include <karst/smoke.hpp>
#include <map>
#include <vector>

#include "sandbox/render/gl_object.hpp"

namespace karst::sandbox {

/// A cloud in one frame.
struct CloudFrame {
    Cloud cloud;
    SmokeGrid grid;
};

/// All smoke in one frame.
struct SmokeFrame {
    /// Once a frame, since the grids tell what has changed since the last call.
    static SmokeFrame take(Smoke smoke);

    double time = 0;
    std::vector<CloudFrame> clouds;
    std::vector<SmokeHole> holes;
};

/// The grids of all clouds in one 3D texture: each voxel's density, and the same blurred.
class SmokeAtlas {
public:
    /// Uploads what has changed.
    void follow(std::span<const CloudFrame> clouds);
    /// A grid's first texel. None if the texture has no room for it.
    std::optional<glm::ivec3> corner(CloudId id) const;
    void bind(int unit) const;

private:
    struct Slot {
        glm::ivec3 corner, size;
        bool fits = true;
    };

    void pack(std::span<const CloudFrame> clouds);

    std::map<CloudId, Slot> slots_;
    GlObject<GlKind::texture> texture_;
};

/// Gives the bound 3D texture linear filtering.
void filter_volume(GLint wrap);

}  // namespace karst::sandbox
