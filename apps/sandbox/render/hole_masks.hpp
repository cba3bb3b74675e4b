#pragma once

#include <vector>

#include <karst/world.hpp>

#include "sandbox/render/gl_object.hpp"
#include "sandbox/render/program.hpp"

namespace karst::sandbox {

/// The masks of the first 16 patches, one under the other in a texture, for holes.glsl.
class HoleMasks {
public:
    /// Follows the patches that come, move and go. Gives whether any has.
    bool follow(const World& world);
    void apply(const Holes& holes);
    /// The program is in use. Its places are relative to `origin`.
    void bind(const Program& program, WorldPos origin) const;

private:
    struct Mask {
        VolumeId volume;
        WorldPos position;
        Rotation rotation;
        Vec3 size;
        int columns = 0, rows = 0, first_row = 0;
        friend bool operator==(const Mask&, const Mask&) = default;
    };

    std::vector<Mask> masks_;
    GlObject<GlKind::texture> texture_;
};

}  // namespace karst::sandbox
