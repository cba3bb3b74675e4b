#include <algorithm>

#include <fmt/format.h>

#include "keys.hpp"
#include "scene/user_text.hpp"

namespace karst::scene {
namespace {

constexpr std::size_t max_materials = 255;

/// The name stays as it is written, since clients and packs get it too.
void check_texture(Table& table, std::string_view key, const std::string& name) {
    const std::string lower = lower_case(name);
    if (!lower.ends_with(".png") && !lower.ends_with(".jpg") && !lower.ends_with(".jpeg")) return;
    std::filesystem::path file;
    std::error_code problem;
    if (!table.read(key, file) || is_regular_file(file, problem)) return;
    table.fail(key, {ErrorCode::not_found, fmt::format("{} names {}, and there is no such file",
                                                       key, printable_path(file))});
}

MaterialDef read_material(Table& table) {
    MaterialDef material;
    table.require_name("name", material.name);
    for (const MaterialDef& standard : default_materials()) {
        if (standard.name == material.name) material = standard;
    }
    read_fields(table, material);
    check_texture(table, "texture", material.look.texture);
    check_texture(table, "normal_texture", material.look.normal_texture);
    table.finish("a material");
    return material;
}

}  // namespace

std::vector<MaterialDef> read_palette(Table& owner) {
    std::vector<MaterialDef> palette;
    for (Table& table : owner.tables("material")) {
        if (palette.size() == max_materials) {
            table.fail("name", {ErrorCode::too_large,
                                fmt::format("a palette has at most {} materials", max_materials)});
            break;
        }
        MaterialDef material = read_material(table);
        if (std::ranges::count(palette, material.name, &MaterialDef::name) > 0) {
            table.fail("name", {.message = "two materials are called " + in_quotes(material.name)});
        }
        palette.push_back(std::move(material));
    }
    return palette;
}

std::vector<std::string_view> names_of(std::span<const MaterialDef> materials) {
    std::vector<std::string_view> names(materials.size());
    std::ranges::transform(materials, names.begin(), &MaterialDef::name);
    return names;
}

void check_material(Table& table, std::string_view key, std::string_view name,
                    std::span<const std::string_view> materials) {
    if (std::ranges::find(materials, name) != materials.end()) return;
    table.fail(key, {ErrorCode::not_found, fmt::format("{} names the unknown material {}; {}", key,
                                                       in_quotes(name), suggest(name, materials))});
}

}  // namespace karst::scene
