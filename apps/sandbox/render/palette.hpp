#pragma once

#include <glm/vec4.hpp>
#include <karst/material.hpp>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "sandbox/render/assets.hpp"
#include "sandbox/render/layer_stack.hpp"

namespace karst::sandbox {

/// A look as ground.glsl takes it.
struct LayerLook {
    static constexpr float no_image = -1, rock = -2;  ///< Rock has no image either.

    glm::vec3 colour{};  ///< Linear.
    float pattern = 0;   ///< Its layer.
    float tiling = 0.25F, roughness = 0.9F, metal = 0;
    float image = no_image;  ///< Its layer.
};

/// The patterns and the user's images on the GPU. Each is made when a material first needs it.
class Palette {
public:
    static constexpr int patterns_unit = 0, images_unit = 10;

    Palette(Assets& assets, const Quality& quality);

    LayerLook resolve(const Look& look);
    void bind();

private:
    /// Its tone is that of the pattern `tone`, or even if that is empty.
    int pattern_layer(const std::string& tone, const std::string& relief);
    std::optional<int> image_layer(const std::string& file);
    /// Empty if the file cannot be read.
    std::vector<std::uint8_t> read(const std::string& file, int side);

    Assets& assets_;
    LayerStack patterns_, images_;
    std::map<std::pair<std::string, std::string>, int> pattern_layers_;
    std::map<std::string, std::optional<int>> image_layers_;
};

}  // namespace karst::sandbox
