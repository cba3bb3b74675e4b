#include "sandbox/edit/thumbnails.hpp"

#include <epoxy/gl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui.h>
#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <karst/import.hpp>

#include "sandbox/render/assets.hpp"
#include "sandbox/render/figures.hpp"
#include "sandbox/render/patterns.hpp"
#include "sandbox/render/plant_shapes.hpp"

// They are drawn by the processor, so that they leave the renderer's state alone.
namespace karst::sandbox::edit {
namespace {

constexpr int thumbnail_side = 96;

/// From the top left. X is to the right, Y up, and Z toward the eye.
struct Thumbnail {
    void put(int x, int y, glm::vec3 linear, glm::vec3 normal) {
        const glm::vec3 sun = glm::normalize(glm::vec3(-0.45F, 0.7F, 0.55F));
        const glm::vec3 lit = linear * (0.35F + 1.15F * std::max(0.0F, glm::dot(normal, sun)));
        for (int i = 0; i < 3; ++i) {
            texels[y * thumbnail_side + x][i] =
                static_cast<std::uint8_t>(255 * std::pow(std::clamp(lit[i], 0.0F, 1.0F), 1 / 2.2F));
        }
    }

    std::vector<std::array<std::uint8_t, 4>> texels = std::vector<std::array<std::uint8_t, 4>>(
        thumbnail_side * thumbnail_side, {150, 168, 186, 255});
};

/// Linear, of an image that repeats.
glm::vec4 texel_at(const Image& image, glm::vec2 place) {
    const glm::ivec2 size(image.columns, image.rows);
    const glm::ivec2 at =
        glm::clamp(glm::ivec2(glm::fract(place) * glm::vec2(size)), glm::ivec2(0), size - 1);
    const auto [red, green, blue, alpha] = image.texels[at.y * size.x + at.x];
    return {to_linear({red / 255.0, green / 255.0, blue / 255.0}), alpha / 255.0};
}

Thumbnail draw_material(const Look& look, const std::filesystem::path& folder) {
    const Result<Image> image = std::filesystem::path(look.texture).has_extension()
                                    ? read_image(folder / look.texture)
                                    : Error{};
    const std::vector<std::uint8_t> pattern =
        image ? std::vector<std::uint8_t>() : paint(find_pattern(look.texture));
    Thumbnail picture;
    for (int y = 0; y < thumbnail_side; ++y) {
        for (int x = 0; x < thumbnail_side; ++x) {
            // A cushion, which shows the relief in light and in shade.
            const glm::vec2 place = (glm::vec2(x, y) + 0.5F) / float{thumbnail_side};
            glm::vec3 normal(place.x - 0.5F, 0.5F - place.y, 0.9F);
            glm::vec3 colour;
            if (image) {
                colour = to_tint(look.colour) * glm::vec3(texel_at(*image, place));
            } else {
                const std::uint8_t* bytes = &pattern[4 * (2 * y * pattern_side + 2 * x)];
                const glm::vec4 grain =
                    glm::vec4(bytes[0], bytes[1], bytes[2], bytes[3]) / 127.5F - 1.0F;
                colour = to_linear(look.colour) * (1 + grain.x) *
                         (1.0F + grain.y * glm::vec3(0.6F, 0, -0.5F));
                normal += glm::vec3(-grain.z, grain.w, 0);
            }
            picture.put(x, y, colour, glm::normalize(normal));
        }
    }
    return picture;
}

ModelMesh plant_model(const std::string& name, const std::filesystem::path& folder) {
    if (std::optional<ModelMesh> figure = make_figure(name)) return *std::move(figure);
    const Result<SkinFile> file = is_mesh_file(name) ? read_skin(folder / name) : Error{};
    return file ? ModelMesh::of(file->skin) : make_plant_shape(name);
}

/// Draws a model from the side and a little above, as large as fits.
class ModelPainter {
public:
    ModelPainter(ModelMesh mesh, glm::vec3 colour) : mesh_(std::move(mesh)), colour_(colour) {
        glm::vec3 low(HUGE_VALF), high(-HUGE_VALF);
        for (ModelMesh::Vertex& vertex : mesh_.vertices) {
            vertex.position = tilted(vertex.position);
            vertex.normal = tilted(vertex.normal);
            low = glm::min(low, vertex.position);
            high = glm::max(high, vertex.position);
        }
        const float scale =
            0.92F * thumbnail_side / std::max({high.x - low.x, high.y - low.y, 1e-9F});
        for (ModelMesh::Vertex& vertex : mesh_.vertices) {
            vertex.position =
                (vertex.position - (low + high) / 2.0F) * scale * glm::vec3(1, -1, 1) +
                thumbnail_side / 2.0F;
        }
        if (mesh_.parts.empty()) mesh_.parts = {{0, mesh_.indices.size(), nullptr}};
    }

    Thumbnail draw() {
        for (const auto& [first, count, bytes] : mesh_.parts) {
            const Result<Image> image = bytes ? decode_image(*bytes) : Error{};
            for (std::size_t i = first; i + 3 <= first + count; i += 3) {
                fill(mesh_.vertices[mesh_.indices[i]], mesh_.vertices[mesh_.indices[i + 1]],
                     mesh_.vertices[mesh_.indices[i + 2]], image ? &*image : nullptr);
            }
        }
        return picture_;
    }

private:
    static glm::vec3 tilted(glm::vec3 v) {
        return {v.x, 0.96F * v.y - 0.28F * v.z, 0.28F * v.y + 0.96F * v.z};
    }
    static float area(glm::vec2 a, glm::vec2 b, glm::vec2 c) {
        return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    }

    void fill(const ModelMesh::Vertex& a, const ModelMesh::Vertex& b, const ModelMesh::Vertex& c,
              const Image* image) {
        const float whole = area(a.position, b.position, c.position);
        if (!std::isnormal(whole)) return;
        const auto within = [](glm::vec2 at) {
            return glm::ivec2(glm::clamp(at, 0.0F, thumbnail_side - 1.0F));
        };
        const glm::ivec2 low = within(glm::min(a.position, glm::min(b.position, c.position)));
        const glm::ivec2 high = within(glm::max(a.position, glm::max(b.position, c.position)));
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) {
                const glm::vec2 at = glm::vec2(x, y) + 0.5F;
                const glm::vec3 shares =
                    glm::vec3(area(at, b.position, c.position), area(a.position, at, c.position),
                              area(a.position, b.position, at)) /
                    whole;
                const auto mixed = [&](auto member) {
                    return a.*member * shares.x + b.*member * shares.y + c.*member * shares.z;
                };
                if (std::min({shares.x, shares.y, shares.z}) < 0) continue;
                const float nearness = mixed(&ModelMesh::Vertex::position).z;
                const glm::vec4 texel = image != nullptr
                                            ? texel_at(*image, mixed(&ModelMesh::Vertex::uv))
                                            : glm::vec4(1);
                if (texel.a < 0.4F || nearness < nearest_[y * thumbnail_side + x]) continue;
                nearest_[y * thumbnail_side + x] = nearness;
                const glm::vec4 own = mixed(&ModelMesh::Vertex::paint);
                const glm::vec3 colour =
                    own.a < 0 ? glm::vec3(own) * colour_ : glm::vec3(own) + own.a * colour_;
                picture_.put(x, y, colour * glm::vec3(texel), mixed(&ModelMesh::Vertex::normal));
            }
        }
    }

    ModelMesh mesh_;
    glm::vec3 colour_;
    Thumbnail picture_;
    std::vector<float> nearest_ = std::vector<float>(picture_.texels.size(), -HUGE_VALF);
};

}  // namespace

template <class Draw>
unsigned Thumbnails::find(const std::string& key, Draw&& draw) {
    if (const auto known = textures_.find(key); known != textures_.end()) return known->second;
    if (std::exchange(last_frame_, ImGui::GetFrameCount()) == ImGui::GetFrameCount()) return 0;
    const Thumbnail picture = draw();
    GLint bound = 0;
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
    release_ = [](unsigned name) { glDeleteTextures(1, &name); };
    GLuint& texture = textures_[key];
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, thumbnail_side, thumbnail_side, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, picture.texels.data());
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glTexParameteri(GL_TEXTURE_2D, axis, GL_CLAMP_TO_EDGE);
    glBindTexture(GL_TEXTURE_2D, bound);
    return texture;
}

unsigned Thumbnails::of(const Look& look) {
    return find(fmt::format("material {} {}", look.colour, look.texture),
                [&] { return draw_material(look, folder); });
}

unsigned Thumbnails::of(const FoliageDef& type) {
    return find(fmt::format("plant {} {}", type.colour, type.model), [&] {
        ModelMesh mesh = plant_model(type.model, folder);
        const glm::vec3 colour = mesh.parts.empty() ? to_linear(type.colour) : to_tint(type.colour);
        return ModelPainter(std::move(mesh), colour).draw();
    });
}

}  // namespace karst::sandbox::edit
