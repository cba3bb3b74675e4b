#include <algorithm>
#include <karst/import.hpp>

#include "keys.hpp"

namespace karst::scene {
namespace {

constexpr double default_object_size = 2;
constexpr int default_cells = 48;

/// Puts the image on the finishes that have none.
void add_texture(Table& table, const std::filesystem::path& file, Skin& skin) {
    Result<Bytes> bytes = read_image_bytes(file);
    if (!bytes) return table.fail("texture", bytes.error());
    const auto image = std::make_shared<const Bytes>(*std::move(bytes));
    for (Finish& finish : skin.finishes) {
        if (!finish.image) finish.image = image;
    }
}

/// Whether it is white all over, as a file with no looks of its own is.
bool is_bare(const Skin& skin) {
    const Finish& first = skin.finishes.front();
    return skin.finishes.size() == 1 && !first.image && first.colour == Finish{}.colour &&
           std::ranges::all_of(skin.vertices, [](const Skin::Vertex& vertex) {
               return vertex.colour == Skin::Vertex{}.colour && vertex.uv == Float2{};
           });
}

void read_model(Table& table, const std::filesystem::path& file, VolumeDef& volume,
                Object& object) {
    MeshSolid& solid = read_fit(table, volume);
    if (!solid.fit && !table.has("scale")) solid.fit = default_object_size;
    std::filesystem::path texture;
    table.read("texture", texture);
    table.finish("an object with a mesh");
    if (table.failed()) return;
    Result<SkinFile> model = read_skin(file);
    if (!model) {
        if (table.fail_or_stand_in("mesh", model.error())) solid.mesh = TriangleMesh::box();
        return;
    }
    for (std::string& warning : model->warnings) table.warn(std::move(warning));
    solid.mesh = std::make_shared<const TriangleMesh>(std::move(model->mesh));
    if (!texture.empty()) add_texture(table, texture, model->skin);
    if (is_bare(model->skin)) return;
    for (Finish& finish : model->skin.finishes)
        finish.colour = object.colour.value_or(finish.colour);
    object.skin = std::make_shared<const Skin>(std::move(model->skin));
}

}  // namespace

void read_object(Table& table, VolumeDef& volume, Names materials) {
    Object& object = volume.object.emplace();
    read_part(table, volume, "object", materials);
    if (!table.has("voxel_size")) {
        object.cells = object.cells.value_or(default_cells);
    } else if (object.cells) {
        table.fail("cells", {.message = "an object has cells or a voxel_size; remove one"});
    }
    if (std::filesystem::path file; table.read("mesh", file))
        return read_model(table, file, volume, object);
    if (!table.has("size")) volume.size = Vec3{1, 1, 1} * default_object_size;
    volume.base = Block{};
    read_part(table, volume, "block");
    table.finish("an object with no mesh");
}

}  // namespace karst::scene
