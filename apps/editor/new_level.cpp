#include "editor/new_level.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <karst/import.hpp>
#include <karst/pack.hpp>
#include <numbers>

#include "editor/level.hpp"
#include "editor/level_files.hpp"
#include "scene/user_text.hpp"

namespace karst::editor {
namespace {

constexpr std::string_view new_palette = R"(material = [
    { name = "grass", colour = [0.36, 0.49, 0.2], texture = "grass" },
    { name = "dirt", colour = [0.47, 0.35, 0.24], texture = "dirt" },
    { name = "stone", colour = [0.52, 0.51, 0.49], texture = "stone" },
    { name = "gold", colour = [0.88, 0.69, 0.22], texture = "gold" },
    { name = "sand", colour = [0.76, 0.68, 0.5], texture = "sand" },
    { name = "snow", colour = [0.9, 0.92, 0.95], texture = "snow" },
]
)";

/// They grow only where they are planted.
constexpr std::string_view new_foliage = R"([
    { name = "pine", colour = [0.17, 0.28, 0.17], density = 0, distance = 400, collides = true },
    { name = "tree", colour = [0.3, 0.41, 0.16], density = 0, distance = 400, collides = true },
    { name = "bush", colour = [0.27, 0.37, 0.17], density = 0, distance = 140 },
    { name = "flower", colour = [0.9, 0.76, 0.15], density = 0, distance = 32 },
])";

Literal steep_rock(double degrees) {
    return {fmt::format(R"([{{ material = "stone", min_slope = {}, thickness = 4 }}])", degrees)};
}

/// Degrees. A map is seldom at its true scale here, so its steepest sixth counts as steep, unless
/// that is gentle or a cliff by any measure.
double steep_slope(const Heightmap& map, Vec3 size, double height_scale) {
    const int step = std::max(1, static_cast<int>(map.columns / size.x));  // A metre or more.
    const auto at = [&](int column, int row) {
        return height_scale * map.samples[static_cast<std::size_t>(row) * map.columns + column];
    };
    std::vector<double> rises;
    for (int row = 0; row + step < map.rows; row += std::max(1, map.rows / 128)) {
        for (int column = 0; column + step < map.columns;
             column += std::max(1, map.columns / 128)) {
            const double east = (at(column + step, row) - at(column, row)) * (map.columns - 1);
            const double south = (at(column, row + step) - at(column, row)) * (map.rows - 1);
            rises.push_back(std::hypot(east / size.x, south / size.z) / step);
        }
    }
    std::ranges::sort(rises);
    const double rise = rises.empty() ? 0 : rises[rises.size() * 5 / 6];
    return std::clamp(std::round(std::atan(rise) * 180 / std::numbers::pi), 22.0, 38.0);
}

/// The presets take their relief from it.
double height_for(Preset preset, double width) {
    switch (preset) {
        case Preset::mountains:
        case Preset::island: return std::clamp(width / 2, 48.0, 640.0);
        case Preset::canyon: return std::clamp(width / 6, 32.0, 160.0);
        default: return std::clamp(width * 3 / 8, 32.0, 128.0);
    }
}

Result<Keys> ground_keys(const NewLevelDef& def, const std::filesystem::path& file) {
    if (def.heightmap.empty()) {
        const double height = std::round(height_for(def.preset, def.width));
        Keys keys = {{"size", Vec3{def.width, height, def.width}},
                     {"preset", lower_case(preset_names[static_cast<std::size_t>(def.preset)])}};
        if (def.preset != Preset::flat) keys.emplace_back("seed", def.seed);
        // The others bring a cover of their own.
        if (def.preset == Preset::flat || def.preset == Preset::hills)
            keys.emplace_back("cover", steep_rock(38));
        return keys;
    }
    const Result<HeightmapFile> map = read_heightmap(def.heightmap);
    if (!map) return map.error();
    Keys keys = heightmap_terrain_keys(*map, def.width, default_materials());
    keys.emplace(keys.begin(), "heightmap", relative_name(def.heightmap, file.parent_path()));
    return keys;
}

Result<Scene> new_level_after(std::string comments, const NewLevelDef& def,
                              const std::filesystem::path& file) {
    if (!(def.width >= NewLevelDef::least_width && def.width <= NewLevelDef::most_width))
        return Error{.message =
                         fmt::format("the width is {} m; it must be from {} to {} m", def.width,
                                     NewLevelDef::least_width, NewLevelDef::most_width)};
    Result<Keys> keys = ground_keys(def, file);
    if (!keys) return keys.error();
    keys->emplace(keys->begin(), "name", std::string("ground"));
    keys->emplace_back("foliage", Literal{std::string(new_foliage)});
    if (!comments.empty()) comments += comments.ends_with('\n') ? "\n" : "\n\n";
    Result<Document> text = Document::parse(comments + std::string(new_palette));
    if (!text) return text.error();
    if (def.heightmap.empty() && def.preset == Preset::island) {
        if (auto set = text->set({{"water"}}, "sea_level", 0.0); !set) return set.error();
    }
    if (auto added = text->append({}, "volume", *keys); !added) return added.error();
    return parse_scene(text->text(), file);
}

}  // namespace

Result<Scene> new_level(const NewLevelDef& def, const std::filesystem::path& file) {
    return new_level_after({}, def, file);
}

bool is_blank_level(const std::filesystem::path& file) {
    namespace fs = std::filesystem;
    // A first save that was cut short has left no scene yet.
    if (file.extension() != ".toml" || !finish_interrupted_save(file)) return false;
    std::error_code ignored;
    if (fs::symlink_status(file, ignored).type() == fs::file_type::not_found)
        return fs::is_directory(fs::absolute(file, ignored).parent_path(), ignored);
    const std::optional<std::string> text = scene_text_in(file);
    if (!text) return false;
    const Result<Document> document = Document::parse(*text);
    return document && document->find({})->items.empty();
}

Result<Scene> read_level(const std::filesystem::path& file) {
    if (is_blank_level(file)) return new_level_after(scene_text_in(file).value_or(""), {}, file);
    if (auto finished = finish_interrupted_save(file); !finished) return finished.error();
    if (const std::string text = scene_text_in(file).value_or("");
        is_pack(std::as_bytes(std::span(text))))
        return Error{ErrorCode::not_allowed,
                     "a pack cannot be edited; open the scene that it was baked from"};
    return read_scene(file);
}

Keys height_keys(const Heightmap& map, Vec3 size) {
    const auto [low, high] = std::ranges::minmax(map.samples);
    const double relief = std::min(size.x / 8, size.y / 2);
    const double exact = high > low ? relief / (high - low) : 1;
    const double digits = std::pow(10, 2 - std::floor(std::log10(exact)));
    const double scale = std::round(exact * digits) / digits;
    return {{"height_scale", scale}, {"height_offset", std::round(-relief / 4 - scale * low)}};
}

Keys heightmap_terrain_keys(const Heightmap& map, double width,
                            std::span<const MaterialDef> palette) {
    const Vec3 size{width, std::max(32.0, std::ceil(width / 3)),
                    std::ceil(width * map.rows / map.columns)};
    Keys keys = height_keys(map, size);
    const double slope = steep_slope(map, size, std::get<double>(keys[0].second));
    keys.emplace(keys.begin(), "size", size);
    if (palette.empty() || std::ranges::count(palette, "stone", &MaterialDef::name) > 0)
        keys.emplace_back("cover", steep_rock(slope));
    return keys;
}

}  // namespace karst::editor
