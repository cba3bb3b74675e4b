#include "fields/assets.hpp"

#include <numeric>

#include "fields/field_properties.hpp"

namespace karst::godot {
namespace {

std::array<std::uint8_t, 4> bytes_of(gd::Color colour) {
    const auto byte = [](float part) {
        return static_cast<std::uint8_t>(std::lround(std::clamp(part, 0.0F, 1.0F) * 255));
    };
    return {byte(colour.r), byte(colour.g), byte(colour.b), byte(colour.a)};
}

void add_surface(const gd::Array& arrays, const gd::Transform3D& transform, TriangleMesh& mesh,
                 Skin& skin) {
    const auto positions =
        gd::unpacked<gd::Vector3>(arrays.get(gd::Mesh::ARRAY_VERTEX).as<gd::PackedVector3Array>());
    const auto uvs =
        gd::unpacked<Float2>(arrays.get(gd::Mesh::ARRAY_TEX_UV).as<gd::PackedVector2Array>());
    const auto colours =
        gd::unpacked<gd::Color>(arrays.get(gd::Mesh::ARRAY_COLOR).as<gd::PackedColorArray>());
    auto indices =
        gd::unpacked<std::uint32_t>(arrays.get(gd::Mesh::ARRAY_INDEX).as<gd::PackedInt32Array>());
    if (indices.empty()) {
        indices.resize(positions.size());
        std::iota(indices.begin(), indices.end(), 0U);
    }
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const Vec3 position = transform * gd::vector_of(positions[i]) - WorldPos();
        const auto [x, y, z] = gd::narrowed(position);
        mesh.positions.push_back(position);
        skin.vertices.push_back({{x, y, z}, i < uvs.size() ? uvs[i] : Float2()});
        if (i < colours.size()) skin.vertices.back().colour = bytes_of(colours[i]);
    }
    // Godot's triangles run clockwise.
    const std::size_t second = gd::scale_of(transform).x < 0 ? 1 : 2;
    for (std::size_t i = 0; i + 2 < indices.size(); i += 3) {
        for (const std::size_t corner : {i, i + second, i + 3 - second})
            mesh.indices.push_back(first + indices[corner]);
        skin.triangle_finishes.push_back(static_cast<std::uint16_t>(skin.finishes.size() - 1));
    }
}

}  // namespace

gd::Image image_of(const gd::Variant& source) {
    const auto texture = source.as<gd::Texture2D>();
    const gd::Image shared = texture ? texture.get_image() : source.as<gd::Image>();
    if (!shared || shared.is_empty()) return {};
    auto image = gd::make<gd::Image>();
    image.copy_from(shared);
    if (image.is_compressed() && image.decompress() != 0) return {};
    image.clear_mipmaps();
    return image;
}

Result<std::shared_ptr<const Heightmap>> heightmap_of(const gd::Variant& source,
                                                      const std::string& property) {
    const gd::Image image = image_of(source);
    if (!image) return Error{ErrorCode::not_found, property + " has no image"};
    image.convert(gd::Image::FORMAT_RF);
    Heightmap map{static_cast<int>(image.get_width()), static_cast<int>(image.get_height())};
    map.samples = gd::unpacked<float>(image.get_data().to_float32_array());
    return std::make_shared<const Heightmap>(std::move(map));
}

Result<std::shared_ptr<const Heightmap>> brush_image_of(const gd::Variant& source) {
    const gd::Image image = image_of(source);
    if (!image) return Error{.message = "the image must be an Image or a Texture2D with pixels"};
    // A picture that has only red is grey.
    const std::int64_t format = image.get_format();
    if (format == gd::Image::FORMAT_R8 || format == gd::Image::FORMAT_RH ||
        format == gd::Image::FORMAT_RF)
        return heightmap_of(image, "the brush");
    image.convert(gd::Image::FORMAT_RGBAF);
    const auto parts = gd::unpacked<float>(image.get_data().to_float32_array());
    Heightmap map{static_cast<int>(image.get_width()), static_cast<int>(image.get_height())};
    for (std::size_t i = 0; i < parts.size(); i += 4)
        map.samples.push_back((parts[i] + parts[i + 1] + parts[i + 2]) / 3 * parts[i + 3]);
    if (std::ranges::max(map.samples) <= 0) {
        for (std::size_t i = 0; i < map.samples.size(); ++i) map.samples[i] = parts[4 * i + 3];
    }
    return std::make_shared<const Heightmap>(std::move(map));
}

Result<Model> model_of(const gd::Mesh& mesh, const gd::Transform3D& transform) {
    if (!mesh) return Error{ErrorCode::not_found, "it has no mesh"};
    TriangleMesh triangles;
    Skin skin;
    const auto built = mesh.as<gd::ArrayMesh>();
    for (std::int64_t i = 0; i < mesh.get_surface_count(); ++i) {
        skin.finishes.emplace_back();
        if (!built || built.surface_get_primitive_type(i) == gd::Mesh::PRIMITIVE_TRIANGLES)
            add_surface(mesh.surface_get_arrays(i), transform, triangles, skin);
    }
    if (triangles.indices.empty()) return Error{.message = "its mesh has no triangles"};
    skin.indices = triangles.indices;
    const auto middle = [&](double Vec3::* axis) {
        const auto [least, most] = std::ranges::minmax(triangles.positions, {}, axis);
        return (least.*axis + most.*axis) / 2;
    };
    const Vec3 centre{middle(&Vec3::x), middle(&Vec3::y), middle(&Vec3::z)};
    return Model{std::make_shared<const TriangleMesh>(std::move(triangles)),
                 std::make_shared<const Skin>(std::move(skin)), centre};
}

Result<std::vector<MaterialDef>> materials_of(const Instance* palette) {
    std::vector<MaterialDef> materials;
    if (palette == nullptr) return materials;
    for (const Instance* material : instances_in(palette->value("materials"))) {
        if (const Result<> read = read_fields(*material, materials.emplace_back()); !read) {
            return Error{read.error().code, "material " + std::to_string(materials.size()) +
                                                " of the palette: " + read.error().message};
        }
    }
    return materials;
}

const Instance* find_named(const gd::Variant& array, const std::string& name) {
    for (const Instance* item : instances_in(array)) {
        if (item->get<std::string>("name") == name) return item;
    }
    return nullptr;
}

}  // namespace karst::godot
