#include "editor/level_volumes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>

#include "scene/user_text.hpp"

namespace karst::editor {
namespace {

Error no_such_volume(std::string_view name) {
    return {ErrorCode::not_found, "the scene has no volume " + in_quotes(name)};
}

/// What the terrains are made from and where they lie, and the scene's own ground.
std::string terrains_of(const Document& document) {
    std::string all = meaning_of(document.find({}, "ground"));
    for (int index = 0; index < document.count({}, "volume"); ++index) {
        const Place place = {{"volume", index}};
        const scene::TomlValue* kind = document.find(place, "kind");
        const std::string word = kind != nullptr ? lower_case(kind->text) : "terrain";
        if (word != "terrain" && word != "patch") continue;
        all += substance_of(document, index) + meaning_of(document.find(place, "position")) +
               meaning_of(document.find(place, "rotation"));
    }
    return all;
}

/// The size of a block or a model in its voxels, before any rounding.
Vec3 voxels_across(const VolumeDef& def) {
    const auto* solid = std::get_if<MeshSolid>(&def.base);
    return (solid != nullptr ? Vec3{.x = solid->fit.value_or(solid->scale)} : def.size) /
           def.voxel_size;
}

Result<> write_scaled(World& world, const Volume& volume, VoxelData voxels, double old_voxel_size) {
    const Result<VoxelGrid> grid = world.voxel_grid(volume.id());
    if (!grid) return grid.error();
    const VoxelIndex old = voxels.range.size;
    voxels.range.first = {(grid->size.x - old.x) / 2, (grid->size.y - old.y) / 2,
                          (grid->size.z - old.z) / 2};
    for (float& distance : voxels.distances)
        distance *= static_cast<float>(grid->voxel_size / old_voxel_size);
    const Result<EditResult> written = world.write_voxels(volume.id(), voxels);
    return written ? Result<>{} : written.error();
}

}  // namespace

std::vector<VolumeDef> shown_volumes(const Scene& scene) {
    std::vector<VolumeDef> defs = scene.layout.volumes;
    defs.insert(defs.end(), scene.layout.interiors.begin(), scene.layout.interiors.end());
    for (VolumeDef& def : defs) {
        if (def.materials.empty())
            def.materials =
                scene.layout.materials.empty() ? default_materials() : scene.layout.materials;
        def.collapse = {.max_voxels = 0};
    }
    return defs;
}

std::string meaning_of(const scene::TomlValue* value, std::span<const std::string_view> ignored) {
    if (value == nullptr) return {};
    std::vector<std::string> items;
    for (const scene::TomlValue& item : value->items) {
        if (std::ranges::count(ignored, item.key) == 0) items.push_back(meaning_of(&item));
    }
    if (value->type == scene::TomlValue::Type::table) std::ranges::sort(items);
    return fmt::format("{}={},{},{}({})", value->key, value->number,
                       value->integer != 0 && value->number == 0,
                       in_quotes(value->text) + value->text, fmt::join(items, ";"));
}

std::string substance_of(const Document& document, int index) {
    constexpr std::array<std::string_view, 5> ignored = {"name", "sculpting", "editor", "position",
                                                         "rotation"};
    const Place place = {{"volume", index}};
    const scene::TomlValue* kind = document.find(place, "kind");
    const bool copies = (kind != nullptr && lower_case(kind->text) == "patch") ||
                        (document.find(place, "mesh") != nullptr &&
                         (kind == nullptr || lower_case(kind->text) == "terrain"));
    return meaning_of(document.find(place), std::span(ignored).first(copies ? 3 : 5)) +
           (copies ? meaning_of(document.find({}, "ground")) : "") +
           meaning_of(document.find({}, "material"));
}

int index_of(const Document& document, std::string_view volume) {
    for (int index = 0; index < document.count({}, "volume"); ++index) {
        const scene::TomlValue* name = document.find({{"volume", index}}, "name");
        if (name != nullptr && name->text == volume) return index;
    }
    return -1;
}

int model_for(const Document& before, const Document& after, std::string_view volume) {
    if (const int same = index_of(before, volume); same >= 0) return same;
    const int index = index_of(after, volume);
    const bool is_renamed = before.count({}, "volume") == after.count({}, "volume") &&
                            substance_of(before, index) == substance_of(after, index);
    return is_renamed ? index : -1;
}

bool changes_ground(const Document& before, const Document& after) {
    for (int index = 0; index < after.count({}, "volume"); ++index) {
        const int old = index_of(before, after.find({{"volume", index}}, "name")->text);
        if (old >= 0 && substance_of(before, old) != substance_of(after, index)) return true;
    }
    return terrains_of(before) != terrains_of(after);
}

Result<VolumeDef> with_sculpting(const World& world, std::string_view volume) {
    const std::optional<Volume> found = world.volume(volume);
    if (!found) return no_such_volume(volume);
    Result<Bytes> edits = world.export_edits(found->id());
    if (!edits) return edits.error();
    VolumeDef def = found->def();
    def.sculpting = std::make_shared<const Bytes>(*std::move(edits));
    return def;
}

Result<> add_copy(World& world, const VolumeDef& def, const VolumeDef& original) {
    VolumeDef sculpted = def;
    sculpted.sculpting = original.sculpting;
    if (const auto added = world.add_volume(sculpted)) return {};
    if (const auto added = world.add_volume(original); !added) return added.error();
    return redefine(world, def);
}

Result<> redefine(World& world, const VolumeDef& def) {
    const std::optional<Volume> volume = world.volume(def.name);
    if (!volume) return no_such_volume(def.name);
    const VolumeDef old = volume->def();
    const Result<VoxelGrid> grid = world.voxel_grid(volume->id());
    if (!grid) return grid.error();
    Result<VoxelData> voxels = Error{};
    if (!std::holds_alternative<Terrain>(old.base) && volume->stats().chunks > 0)
        voxels = world.read_voxels(volume->id(), {{}, grid->size});
    if (auto moved = world.move_volume(volume->id(), {def.position, def.rotation}); !moved)
        return moved;
    const Result<VolumeId> made = world.redefine_volume(volume->id(), def);
    if (!made) return made.error();
    const Volume now = *world.volume(*made);
    const bool is_scaled =
        voxels && now.def().voxel_size != old.voxel_size &&
        length(voxels_across(now.def()) - voxels_across(old)) < 1e-5 * length(voxels_across(old));
    return is_scaled ? write_scaled(world, now, *std::move(voxels), old.voxel_size) : Result<>{};
}

Result<> place_volumes(World& world, const Scene& scene) {
    for (const std::vector<VolumeDef>* defs : {&scene.layout.volumes, &scene.layout.interiors}) {
        for (const VolumeDef& def : *defs) {
            const std::optional<Volume> volume = world.volume(def.name);
            if (!volume) return no_such_volume(def.name);
            if (volume->def().position == def.position && volume->def().rotation == def.rotation)
                continue;
            if (auto moved = world.move_volume(volume->id(), {def.position, def.rotation}); !moved)
                return moved;
        }
    }
    return {};
}

}  // namespace karst::editor
