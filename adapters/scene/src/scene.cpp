#include <karst/scene.hpp>

#include <algorithm>
#include <fstream>

#include <fmt/format.h>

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

void read_player(scene::Table& table, Scene& result) {
    if (table.read("spawn", result.spawn)) {
        // No world sees this position before a player stands there, so it is checked here.
        const WorldPos at = *result.spawn;
        const double furthest = std::max({std::abs(at.x), std::abs(at.y), std::abs(at.z)});
        if (furthest > max_coordinate) {
            table.fail("spawn", {.message = fmt::format("spawn is {} m out; the limit is {} m",
                                                        furthest, max_coordinate)});
        }
    }
    table.read("reach", result.digger.reach);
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
    std::optional<scene::Table> player = root.table("player");
    std::vector<scene::Table> materials = root.tables("material");
    std::vector<scene::Table> volumes = root.tables("volume");
    root.finish("the scene");
    if (volumes.empty()) {
        root.fail("volume", {.message = "the scene has no [[volume]]; it needs at least one"});
    }

    Scene result;
    if (player) read_player(*player, result);
    for (scene::Table& table : materials) result.layout.materials.push_back(read_material(table));
    for (scene::Table& table : volumes) result.layout.volumes.push_back(read_volume(table));
    if (document.error) return *document.error;
    return result;
}

}  // namespace karst
