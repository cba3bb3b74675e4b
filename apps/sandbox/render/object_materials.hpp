#pragma once

#include <karst/world.hpp>
#include <map>
#include <memory>

#include "sandbox/render/palette.hpp"

namespace karst::sandbox {

/// How a section of an object is drawn.
struct ObjectMaterial {
    LayerLook look;  ///< Its pattern is negative if it has none.
    std::shared_ptr<const GlObject<GlKind::texture>> image;  ///< White, if the finish has none.
};

/// Makes coats of finishes. An image stays on the GPU as long as any coat has it.
class ObjectMaterialCache {
public:
    using Texture = GlObject<GlKind::texture>;

    /// A finish with no image looks like the material or the pattern of its name, if there is one.
    ObjectMaterial resolve(const Volume& volume, std::size_t index, Palette& palette);

    /// White for null, and for what is no image.
    std::shared_ptr<const Texture> texture_of(const std::shared_ptr<const Bytes>& file);

private:
    std::map<std::shared_ptr<const Bytes>, std::weak_ptr<const Texture>> textures_;
};

}  // namespace karst::sandbox
