#include <karst/scene.hpp>

#include <algorithm>
#include <fstream>
#include <set>

#include <fmt/format.h>

#include <karst/tool_keys.hpp>
#include <karst/user_text.hpp>

#include "keys.hpp"

namespace karst {
namespace {

constexpr std::size_t max_scene_mebibytes = 16;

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
        if (text.size() > max_scene_mebibytes << 20) {
            return refuse(ErrorCode::too_large,
                          fmt::format("it is past the limit of {} MiB", max_scene_mebibytes));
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

void read_volumes(std::span<scene::Table> tables, std::span<const MaterialDef> materials,
                  Layout& layout) {
    std::set<std::string> names;
    for (scene::Table& table : tables) {
        VolumeDef& volume = layout.volumes.emplace_back();
        table.require_name("name", volume.name);
        read_volume(table, volume, materials);
        if (names.insert(volume.name).second) continue;
        table.fail("name", {.message = "two volumes are called " + in_quotes(volume.name)});
    }
}

void read_player(scene::Table& table, std::span<const MaterialDef> materials, Scene& result) {
    std::vector<std::string_view> names = scene::names_of(materials);
    for (const VolumeDef& volume : result.layout.volumes) {
        std::ranges::copy(scene::names_of(volume.materials), std::back_inserter(names));
    }
    table.read("spawn", result.spawn, scene::coordinates);
    read_digger(table, result.digger, names);
    table.finish("[player]");
}

}  // namespace

Result<Scene> read_scene(const std::filesystem::path& file) {
    const Result<std::string> text = read_text(file);
    if (!text) return text.error();
    return parse_scene(*text, file);
}

Result<Scene> parse_scene(std::string_view text, const std::filesystem::path& file) {
    const Result<scene::TomlValue> top = scene::parse_toml(text, printable_path(file));
    if (!top) return top.error();

    scene::Document document{.file = file};
    scene::Table root(*top, document);
    Scene result;
    std::optional<scene::Table> world = root.table("world");
    std::optional<scene::Table> player = root.table("player");
    result.layout.materials = read_palette(root);
    std::vector<scene::Table> volumes = root.tables("volume");
    root.finish("the scene");
    if (volumes.empty()) {
        root.fail("volume", {.message = "the scene has no [[volume]]; it needs at least one"});
    }

    const std::vector<MaterialDef> materials =
        result.layout.materials.empty() ? default_materials() : result.layout.materials;
    if (world) read_world(*world, result);
    read_volumes(volumes, materials, result.layout);
    if (player) read_player(*player, materials, result);
    if (document.error) return *document.error;
    return result;
}

}  // namespace karst
