#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <karst/world.hpp>

#include "sandbox/render/gl_object.hpp"
#include "sandbox/render/program.hpp"

namespace karst::sandbox {

/// The masks of the patches, for holes.glsl. A texture for each could pass the driver's limits, so
/// one buffer has a table of square tiles for each, and a bit a texel of the tiles that have holes.
class HoleMasks {
public:
    /// Follows the patches that come, move and go. Gives whether any has.
    bool follow(const World& world);
    void apply(const Holes& holes);
    bool has_holes() const {
        return std::ranges::any_of(tables_, [](std::uint32_t table) { return table != 0; });
    }
    /// Gives the program, which is in use, the nearest patches that have holes. Its places are
    /// relative to `origin`.
    void bind(const Program& program, WorldPos origin) const;

private:
    struct Mask {
        VolumeId volume;
        WorldPos position;
        Rotation rotation;
        Vec3 size;
        int columns = 0, rows = 0;
        friend bool operator==(const Mask&, const Mask&) = default;
    };

    std::vector<Mask> masks_;
    std::vector<std::uint32_t>
        tables_;  ///< Where each mask's starts in `words_`; 0 if it has none.
    /// An entry of a table is where that tile starts. The first tile is one without holes.
    std::vector<std::uint32_t> words_;
    GlObject<GlKind::buffer> buffer_;
    GlObject<GlKind::texture> texture_;
};

}  // namespace karst::sandbox
