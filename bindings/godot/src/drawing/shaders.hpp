#pragma once

#include "engine/values.hpp"

namespace karst::godot {

/// The texts of the files in src/shaders, and of patch.gdshaderinc.
extern const char* const ground_shader;
extern const char* const smoke_shader;
extern const char* const water_shader;
extern const char* const patched_shader;
extern const char* const patch_include;

/// `start` goes before the text, for its render modes and its defines.
inline gd::Shader compile_shader(const std::string& start, const char* text) {
    auto shader = gd::make<gd::Shader>();
    shader.set_code("shader_type spatial;\n" + start + text);
    return shader;
}

}  // namespace karst::godot
