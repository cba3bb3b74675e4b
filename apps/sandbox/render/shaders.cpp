#include "sandbox/render/shaders.hpp"

#include "sandbox/embedded.hpp"

namespace karst::sandbox {
namespace {

Result<Program> compile_variant(Shader shader, std::string_view defines) {
    using namespace embedded;
    switch (shader) {
        case Shader::ground:
            return Program::compile("ground", ground_glsl, {defines, air_glsl, daylight_glsl});
        case Shader::plant:
            return Program::compile("plant", plant_glsl,
                                    {defines, air_glsl, daylight_glsl, model_glsl});
        case Shader::prop:
            return Program::compile("prop", prop_glsl,
                                    {defines, air_glsl, daylight_glsl, model_glsl});
        case Shader::sky: return Program::compile("sky", sky_glsl, {air_glsl});
        case Shader::pyramid: return Program::compile("pyramid", pyramid_glsl, {scene_depth_glsl});
        case Shader::water:
            return Program::compile(
                "water", water_glsl,
                {defines, "#define OWN_VERTICES\n", air_glsl, daylight_glsl, scene_depth_glsl});
        case Shader::depth: break;
    }
    return Program::compile("depth", depth_glsl);
}

}  // namespace

const Program& Shaders::use(Shader shader, const std::string& defines) {
    const auto [entry, is_new] = programs_.try_emplace({shader, defines});
    if (is_new) {
        if (Result<Program> compiled = compile_variant(shader, defines)) {
            entry->second = *std::move(compiled);
        } else {
            assets_.warnings.push_back(compiled.error().message);
        }
    }
    glUseProgram(0);  // Or a refused program would leave the last one in use.
    entry->second.use();
    return entry->second;
}

Pass depth_pass(Shaders& shaders, WorldPos origin, const glm::mat4& to_clip) {
    return {origin,
            [&shaders, to_clip](Shader shader, const std::string& defines) -> const Program& {
                const Program& program = shaders.use(shader, "#define DEPTH_ONLY\n" + defines);
                program.set("to_clip", to_clip);
                return program;
            }};
}

}  // namespace karst::sandbox
