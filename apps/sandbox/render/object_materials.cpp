#include "sandbox/render/object_materials.hpp"

#include <karst/import.hpp>

#include "sandbox/render/patterns.hpp"

namespace karst::sandbox {
namespace {

Image image_or_white(const Bytes* file) {
    if (file != nullptr) {
        if (Result<Image> image = decode_image(*file)) return *std::move(image);
    }
    return {1, 1, {{255, 255, 255, 255}}};
}

}  // namespace

ObjectMaterial ObjectMaterialCache::resolve(const Volume& volume, std::size_t index,
                                            Palette& palette) {
    const Finish& finish = volume.finishes()[index];
    // A finish's name is no file's, though it may look like one.
    const std::string name = finish.image ? "" : finish.name;
    Look look{.colour = finish.colour, .texture = find_pattern(name) == Pattern::plain ? "" : name};
    if (const MaterialId named = volume.find_material(name)) {
        const Look& own = volume.material(named).look;
        look = own;
        if (finish.colour != Finish{}.colour) look.colour = finish.colour;
    }
    ObjectMaterial coat{palette.resolve(look), texture_of(finish.image)};
    if (look.texture.empty() && look.normal_texture.empty()) coat.look.pattern = -1;
    const std::optional<Object>& object = volume.def().object;
    if (object && index + 1 == volume.finishes().size())
        coat.look.tiling *= static_cast<float>(object->cut.tiling);
    return coat;
}

std::shared_ptr<const ObjectMaterialCache::Texture> ObjectMaterialCache::texture_of(
    const std::shared_ptr<const Bytes>& file) {
    if (auto known = textures_[file].lock()) return known;
    std::erase_if(textures_, [](const auto& entry) { return entry.second.expired(); });
    const Image image = image_or_white(file.get());
    auto texture = std::make_shared<const Texture>();
    glBindTexture(GL_TEXTURE_2D, texture->name());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, image.columns, image.rows, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, image.texels.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glGenerateMipmap(GL_TEXTURE_2D);
    textures_[file] = texture;
    return texture;
}

}  // namespace karst::sandbox
