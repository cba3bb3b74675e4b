#include "sandbox/render/shaders.hpp"

#include "sandbox/embedded.hpp"

namespace karst::sandbox {
namespace {

Result<Program> compile_variant(const Quality& quality, Shader shader, std::string_view defines) {
    using namespace embedded;
    switch (shader) {
        case Shader::ground:
        case Shader::mesh_ground:
            return Program::compile("ground", quality.is_plain ? plain_ground_glsl : ground_glsl,
                                    {defines, shader == Shader::mesh_ground ? holes_glsl : "",
                                     air_glsl, daylight_glsl, vertex_light_glsl});
        case Shader::mesh_depth: return Program::compile("mesh depth", depth_glsl, {holes_glsl});
        case Shader::smoke_shadow:
            return Program::compile("smoke shadow", smoke_shadow_glsl, {smoke_density_glsl});
        case Shader::plant:
            return Program::compile("plant", plant_glsl,
                                    {defines, "#define VERTEX_SHADOWS\n", air_glsl, daylight_glsl,
                                     vertex_light_glsl, model_glsl});
        case Shader::prop:
            return Program::compile("prop", prop_glsl,
                                    {defines, "#define VERTEX_SHADOWS\n", air_glsl, daylight_glsl,
                                     vertex_light_glsl, model_glsl});
        case Shader::sky: return Program::compile("sky", sky_glsl, {defines, air_glsl});
        case Shader::pyramid:
            return Program::compile("pyramid", pyramid_glsl, {defines, scene_depth_glsl});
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
        if (Result<Program> compiled =
                compile_variant(quality_, shader, quality_.defines() + defines)) {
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
