#pragma once

#include <functional>
#include <karst/geometry.hpp>
#include <map>
#include <string>
#include <utility>

#include "sandbox/render/assets.hpp"
#include "sandbox/render/program.hpp"
#include "sandbox/render/quality.hpp"

namespace karst::sandbox {

enum class Shader {
    ground,
    depth,
    mesh_ground,
    mesh_depth,
    plant,
    prop,
    sky,
    pyramid,
    water,
    smoke_shadow
};

/// The variants of the shaders, each compiled when it is first needed.
class Shaders {
public:
    Shaders(Assets& assets, const Quality& quality) : assets_(assets), quality_(quality) {}

    /// `defines` are lines for the preprocessor. A variant that the driver refuses draws nothing,
    /// and leaves a warning.
    const Program& use(Shader shader, const std::string& defines = {});

private:
    Assets& assets_;
    Quality quality_;
    std::map<std::pair<Shader, std::string>, Program> programs_;
};

/// One drawing of the scene: lit, or as depth alone.
struct Pass {
    WorldPos origin;  ///< All places that the GPU gets are relative to it.
    /// Puts a variant to use, with the uniforms that are the same for all of the pass.
    std::function<const Program&(Shader, const std::string& defines)> use;
};

Pass depth_pass(Shaders& shaders, WorldPos origin, const glm::mat4& to_clip);

}  // namespace karst::sandbox
