#pragma once

#include <bitset>

#include <glm/vec4.hpp>

#include <karst/material.hpp>

#include "sandbox/render/gl_object.hpp"
#include "sandbox/render/patterns.hpp"

namespace karst::sandbox {

/// The patterns on the GPU, as one array texture. Each is painted when a material first needs it.
class Palette {
public:
    explicit Palette(bool anisotropic);

    /// For the ground's shader: the linear colour, and then the pattern's layer.
    glm::vec4 resolve(const Look& look);
    void bind(int unit) const;

private:
    void load(Pattern pattern);

    GlObject<GlKind::texture> texture_;
    std::bitset<pattern_count> loaded_;
};

}  // namespace karst::sandbox
