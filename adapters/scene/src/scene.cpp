#include <karst/scene.hpp>

#include <algorithm>
#include <fstream>
#include <set>

#include <fmt/format.h>

#include <karst/pack.hpp>

#include "effect_keys.hpp"
#include "keys.hpp"
#include "scene/mesh_bytes.hpp"
#include "scene/stand_ins.hpp"
#include "scene/tool_keys.hpp"
#include "scene/user_text.hpp"

namespace karst {
namespace {

constexpr std::size_t max_scene_mebibytes = 16;
constexpr std::size_t max_pack_mebibytes = 4096;

ByteView bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }

Result<std::string> read_text(const std::filesystem::path& file) {
    const auto refuse = [&](ErrorCode code, std::string_view reason) {
        return Error{code,
                     fmt::format("cannot read the scene {}: {}", printable_path(file), reason)};
    };
    std::error_code problem;
    const std::filesystem::file_status status = std::filesystem::status(file, problem);
    if (status.type() == std::filesystem::file_type::not_found) {
        return refuse(ErrorCode::not_found, "there is no such file");
    }
    if (problem) return refuse(ErrorCode::io, problem.message());
    if (is_directory(status)) return refuse(ErrorCode::io, "it is a folder; name a .toml file");

    // In blocks, because a pipe has no size to ask for.
    std::ifstream stream(file, std::ios::binary);
    std::string text;
    std::array<char, 16384> block{};
    while (stream.read(block.data(), block.size()).gcount() > 0) {
        text.append(block.data(), static_cast<std::size_t>(stream.gcount()));
        const std::size_t limit =
            is_pack(bytes_of(text)) ? max_pack_mebibytes : max_scene_mebibytes;
        if (text.size() >> 20 >= limit) {
            return refuse(ErrorCode::too_large,
                          fmt::format("it is past the limit of {} MiB", limit));
        }
    }
    if (!stream.eof()) return refuse(ErrorCode::io, "permission is missing, or the disk failed");
    return text;
}

void read_world(scene::Table& table, Scene& result) {
    table.read("history_steps", result.history_steps, {0, 10'000});
    table.read("max_edit_voxels", result.max_edit_voxels, {1, 1 << 30});
    table.finish("[world]");
}

/// Each triangle has corners of its own, so that the edges are lit as sharp.
TriangleMesh slab_mesh(WorldPos centre, Vec3 size) {
    const auto box = TriangleMesh::box();
    TriangleMesh slab = {.positions = std::vector<Vec3>(box->indices.size()),
                         .indices = box->indices};
    for (std::uint32_t i = 0; i < slab.indices.size(); ++i) {
        const auto [x, y, z] = box->positions[std::exchange(slab.indices[i], i)];
        slab.positions[i] = centre - WorldPos{} + Vec3{x * size.x, y * size.y, z * size.z};
    }
    return slab;
}

void read_ground(scene::Table& table, Scene& result) {
    if (Vec3 size; table.read("size", size, scene::lengths)) {
        WorldPos centre;
        table.read("position", centre, scene::coordinates);
        table.finish("a [ground] with a size");
        result.ground = std::make_shared<const TriangleMesh>(slab_mesh(centre, size));
        return;
    }
    std::filesystem::path file;
    table.require("mesh", file);
    table.finish("[ground]");
    result.ground = load_mesh(table, file);
}

void read_volumes(std::span<scene::Table> tables, std::span<const MaterialDef> materials,
                  Scene& result) {
    std::set<std::string> names;
    for (scene::Table& table : tables) {
        VolumeDef volume;
        table.require_name("name", volume.name);
        read_volume(table, volume, materials);
        if (result.ground && lacks_ground(table, volume))
            copy_terrain(table, "kind", *result.ground, volume);
        if (!names.insert(volume.name).second) {
            table.fail("name", {.message = "two volumes are called " + in_quotes(volume.name)});
        }
        const bool is_type = std::holds_alternative<Interior>(volume.base);
        (is_type ? result.layout.interiors : result.layout.volumes).push_back(std::move(volume));
    }
}

void read_acts(scene::Table& table, std::vector<Act>& acts) {
    std::vector<std::string> words;
    if (!table.read("acts", words)) return;
    acts.clear();
    for (const std::string& word : words) {
        const Result<std::size_t> index = find_word("act", word, scene::act_names);
        if (!index) return table.fail("acts", index.error());
        acts.push_back(static_cast<Act>(*index));
    }
}

void read_player(scene::Table& table, Scene& result) {
    const Layout& layout = result.layout;
    const std::vector<MaterialDef> shared =
        layout.materials.empty() ? default_materials() : layout.materials;
    std::vector<std::string_view> names = scene::names_of(shared);
    for (const auto* volumes : {&layout.volumes, &layout.interiors}) {
        for (const VolumeDef& volume : *volumes)
            std::ranges::copy(scene::names_of(volume.materials), std::back_inserter(names));
    }
    table.read("spawn", result.spawn, scene::coordinates);
    table.read("spawn_radius", result.spawn_radius, scene::depths);
    table.read("look_at", result.look_at, scene::coordinates);
    if (table.read("hint", result.hint) && result.hint.size() > Scene::max_hint_bytes) {
        table.fail("hint", {.message = fmt::format("hint is {} bytes long; it must be at most {}",
                                                   result.hint.size(), Scene::max_hint_bytes)});
    }
    read_acts(table, result.acts);
    read_digger(table, result.digger, names);
    table.finish("[player]");
}

void read_creatures(scene::Table& root, Scene& result) {
    constexpr std::size_t max_creatures = 256;
    for (scene::Table& table : root.tables("creature", max_creatures)) {
        table.require("position", result.creatures.emplace_back(), scene::coordinates);
        table.finish("a creature");
    }
}

void read_protected(scene::Table& root, Scene& result) {
    std::set<std::string> names;
    for (scene::Table& table : root.tables("protected", ProtectedRegion::max_regions)) {
        auto& [name, box] = result.layout.protected_regions.emplace_back();
        table.require_name("name", name);
        table.require("position", box.centre, scene::coordinates);
        table.require("size", box.size, scene::lengths);
        table.read("rotation", box.rotation);
        table.finish("a protected region");
        if (!names.insert(name).second)
            table.fail("name", {.message = "two protected regions are called " + in_quotes(name)});
    }
}

void read_clouds(scene::Table& root, Scene& result) {
    root.nest("smoke", result.smoke, scene::read_smoke);
    for (scene::Table& table : root.tables("cloud", Smoke::max_clouds)) {
        CloudDef& cloud = result.clouds.emplace_back(CloudDef{.smoke = result.smoke});
        table.require("position", cloud.position, scene::coordinates);
        read_cloud(table, cloud);
        table.finish("a cloud");
    }
}

void read_water(scene::Table& table, WaterDef& water) {
    scene::read_fields(table, water);
    for (const char* list : {"lakes", "springs", "drains"}) {
        for (scene::Table& item : table.tables(list)) {
            if (!item.has("position"))
                item.fail("position",
                          {.message = fmt::format("each of the {} needs a position", list)});
        }
    }
    const double most = WaterDef::max_height * water.cell_size;
    table.read("sea_level", water.sea_level, {-most, most, "m"});
    table.finish("[water]");
}

Result<Scene> unpack_scene(ByteView bytes) {
    Result<Pack> pack = read_pack(bytes);
    if (!pack) return pack.error();
    Scene result{.layout = std::move(pack->layout)};
    if (pack->data.contains("ground")) {
        Result<TriangleMesh> ground = scene::mesh_from_bytes(pack->data["ground"]);
        if (!ground) return ground.error();
        result.ground = std::make_shared<const TriangleMesh>(*std::move(ground));
    }
    const Bytes& text = pack->data["scene"];
    result.text.assign(reinterpret_cast<const char*>(text.data()), text.size());
    Result<scene::TomlValue> top = scene::parse_toml(result.text, "its scene");
    if (!top) return top.error();
    scene::Document document{.file = "its scene"};
    take_editor_keys(*top, document);
    scene::Table root(*top, document);
    if (std::optional<scene::Table> world = root.table("world")) read_world(*world, result);
    if (std::optional<scene::Table> player = root.table("player")) read_player(*player, result);
    read_creatures(root, result);
    read_clouds(root, result);
    root.nest("effects", result.effects, scene::read_effects);
    root.nest("sky", result.sky, scene::read_sky);
    if (document.error) return *document.error;
    return result;
}

Result<Scene> parse_document(std::string_view text, scene::Document document) {
    Result<scene::TomlValue> top = scene::parse_toml(text, printable_path(document.file));
    if (!top) return top.error();
    take_editor_keys(*top, document);

    document.text = text;
    scene::Table root(*top, document);
    Scene result{.text = std::string(text)};
    std::optional<scene::Table> world = root.table("world");
    std::optional<scene::Table> ground = root.table("ground");
    std::optional<scene::Table> player = root.table("player");
    result.layout.materials = read_palette(root);
    std::vector<scene::Table> volumes = root.tables("volume");
    read_protected(root, result);
    read_creatures(root, result);
    read_clouds(root, result);
    root.nest("effects", result.effects, scene::read_effects);
    root.nest("sky", result.sky, scene::read_sky);
    if (std::optional<scene::Table> water = root.table("water"))
        read_water(*water, result.layout.water);
    root.finish("the scene");
    if (volumes.empty()) {
        root.fail("volume", {.message = "the scene has no [[volume]]; it needs at least one"});
    }

    const std::vector<MaterialDef> materials =
        result.layout.materials.empty() ? default_materials() : result.layout.materials;
    if (world) read_world(*world, result);
    if (ground) read_ground(*ground, result);
    read_volumes(volumes, materials, result);
    if (player) read_player(*player, result);
    if (document.error) return *document.error;
    result.warnings = std::move(document.warnings);
    return result;
}

}  // namespace

Result<Scene> read_scene(const std::filesystem::path& file) {
    const Result<std::string> text = read_text(file);
    if (!text) return text.error();
    if (!is_pack(bytes_of(*text))) return parse_scene(*text, file);
    Result<Scene> packed = unpack_scene(bytes_of(*text));
    if (packed) return packed;
    return Error{packed.error().code, printable_path(file) + ": " + packed.error().message};
}

Result<Scene> parse_scene(std::string_view text, const std::filesystem::path& file) {
    return parse_document(text, {.file = file});
}

Result<Scene> scene::read_scene_for_saved(const std::filesystem::path& file,
                                          std::set<std::string> volumes) {
    const Result<std::string> text = read_text(file);
    if (!text || is_pack(bytes_of(*text))) return read_scene(file);
    return parse_document(*text, {.file = file, .saved_volumes = std::move(volumes)});
}

std::map<std::string, Bytes> pack_data(const Scene& scene) {
    const ByteView text = bytes_of(scene.text);
    std::map<std::string, Bytes> data{{"scene", Bytes(text.begin(), text.end())}};
    if (scene.ground) data["ground"] = scene::to_bytes(*scene.ground);
    return data;
}

}  // namespace karst
