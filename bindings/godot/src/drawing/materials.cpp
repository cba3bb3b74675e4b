#include "drawing/materials.hpp"

#include "drawing/shaders.hpp"
#include "fields/assets.hpp"

namespace karst::godot {
namespace {

/// Gathers textures into the layers of one array.
class TextureLayers {
public:
    /// -1 if there is no image.
    float add(const Instance* look, const char* property) {
        const gd::Image image = look != nullptr ? image_of(look->value(property)) : gd::Image();
        if (!image) return -1;
        side_ = std::max({side_, image.get_width(), image.get_height()});
        images_.push_back(image);
        return static_cast<float>(images_.size() - 1);
    }

    gd::Texture2DArray finish() const {
        if (images_.empty()) return {};
        const std::int64_t side = std::min<std::int64_t>(side_, 2048);
        auto array = gd::make<gd::Texture2DArray>();
        array.create_from_images(gd::array_of(images_, [&](const gd::Image& image) {
            image.convert(gd::Image::FORMAT_RGBA8);
            image.resize(side, side);
            image.generate_mipmaps();
            return image;
        }));
        return array;
    }

private:
    std::vector<gd::Image> images_;
    std::int64_t side_ = 1;
};

/// The material of a surface of an object's mesh, or null.
gd::Material surface_of(const VolumeNode* node, std::size_t surface) {
    if (node == nullptr) return {};
    const auto given = gd::items_of<gd::Material>(node->get<gd::Array>("surface_materials"));
    if (surface < given.size() && given[surface]) return given[surface];
    const auto mesh = node->get<gd::Mesh>("mesh");
    const auto index = static_cast<std::int64_t>(surface);
    return mesh && index < mesh.get_surface_count() ? mesh.surface_get_material(index)
                                                    : gd::Material();
}

}  // namespace

GroundMaterials::GroundMaterials(const Volume& volume, const VolumeSync& nodes) {
    std::vector<gd::Color> colours(1);
    std::vector<gd::Vector4> surfaces{{1, 0, -1, -1}};
    TextureLayers textures;
    TextureLayers normal_maps;
    for (const MaterialDef& material : volume.materials()) {
        const Instance* const look = nodes.look_of(volume, material.name);
        colours.push_back(gd::colour_of(material.look.colour));
        colours.back().a = static_cast<float>(material.look.roughness);
        surfaces.push_back({static_cast<float>(material.look.tiling),
                            static_cast<float>(material.look.metal), textures.add(look, "texture"),
                            normal_maps.add(look, "normal_texture")});
    }
    colours_ = gd::packed<gd::PackedColorArray>(colours);
    surfaces_ = gd::packed<gd::PackedVector4Array>(surfaces);
    textures_ = textures.finish();
    normal_maps_ = normal_maps.finish();
}

void GroundMaterials::describe_to(const gd::ShaderMaterial& material) const {
    material.set_shader_parameter("colours", colours_);
    material.set_shader_parameter("surfaces", surfaces_);
    material.set_shader_parameter("textures", textures_);
    material.set_shader_parameter("normal_maps", normal_maps_);
}

bool Materials::needs_sections(const Instance& owner, const VolumeSync& nodes) {
    const auto has_surface = [](const Instance& it) {
        const Instance* const palette = it.get<Instance*>("palette");
        return palette != nullptr &&
               std::ranges::any_of(
                   instances_in(palette->value("materials")),
                   [](const Instance* look) { return bool{look->get<gd::Material>("surface")}; });
    };
    return has_surface(owner) || std::ranges::any_of(nodes.nodes(), [&](const auto& entry) {
               return has_surface(*entry.second);
           });
}

gd::Material Materials::of(const Volume& volume, const Piece& piece, const Section* section) {
    if (!piece.mesh.uvs.empty()) return of_object(volume, section->finish);
    const Instance* const look =
        section != nullptr ? nodes_.look_of(volume, volume.material(section->material).name)
                           : nullptr;
    if (look != nullptr && look->get<gd::Material>("surface"))
        return look->get<gd::Material>("surface");
    if (auto own = owner_.get<gd::Material>("ground_material")) return own;
    return ground(volume, piece.palette, 0, GroundMaterials::fade_steps);
}

gd::Material Materials::fading(const Volume& volume,
                               const std::shared_ptr<const std::vector<MaterialDef>>& palette,
                               int from, int to) {
    if (owner_.get<gd::Material>("ground_material")) return {};
    return ground(volume, palette, from, to);
}

gd::ShaderMaterial Materials::ground(const Volume& volume,
                                     const std::shared_ptr<const std::vector<MaterialDef>>& palette,
                                     int from, int to) {
    std::string start = volume.def().receives_shadows ? "" : "render_mode shadows_disabled;\n";
    if (to - from < GroundMaterials::fade_steps) start += "#define FADES\n";
    if (std::holds_alternative<Remnant>(volume.def().base)) start += "#define MOVES\n";
    gd::Shader& shader = shaders_[start];
    if (!shader) shader = compile_shader(start, ground_shader);
    if (!palettes_.contains(palette))
        std::erase_if(palettes_, [](const auto& entry) { return entry.first.use_count() == 1; });
    GroundMaterials& all = palettes_.try_emplace(palette, volume, nodes_).first->second;
    gd::ShaderMaterial& material = all.made[{shader.id(), from, to}];
    if (material) return material;
    material = gd::make<gd::ShaderMaterial>();
    material.set_shader(shader);
    all.describe_to(material);
    constexpr float steps = GroundMaterials::fade_steps;
    material.set_shader_parameter(
        "shown", gd::Vector2{static_cast<float>(from) / steps, static_cast<float>(to) / steps});
    return material;
}

gd::Material Materials::of_object(const Volume& volume, std::size_t finish) {
    const VolumeNode* const node = nodes_.node_of(volume);
    const bool is_cut = finish + 1 == volume.finishes().size();
    const Instance* const cut = is_cut && node != nullptr ? node->get<Instance*>("cut") : nullptr;
    if (cut != nullptr && cut->get<gd::Material>("material"))
        return cut->get<gd::Material>("material");
    gd::Material outside = surface_of(node, is_cut ? 0 : finish);
    if (outside && !is_cut) return outside;

    const bool is_plain = cut != nullptr && !cut->value("colour").is_nil();
    const auto model = is_plain ? gd::BaseMaterial3D() : outside.as<gd::BaseMaterial3D>();
    std::array<double, 3> colour = volume.finishes()[finish].colour;
    if (model) {
        const gd::Color own = model.get_albedo();
        colour = {colour[0] * own.r, colour[1] * own.g, colour[2] * own.b};
    }
    gd::BaseMaterial3D& material = tinted_[{model.id(), colour}];
    if (material) return material;
    material =
        model ? model.duplicate().as<gd::BaseMaterial3D>() : gd::make<gd::StandardMaterial3D>();
    material.set_albedo(gd::colour_of(colour));
    return material;
}

}  // namespace karst::godot
