#include "simulation/script.hpp"

#include <array>
#include <cmath>
#include <iostream>
#include <numbers>

namespace karst::simulation {
namespace {

bool is_printing = false;

constexpr std::array brush_names{"raise", "lower",  "smooth", "flatten", "noise",
                                 "ramp",  "amount", "erode",  "slump",   "terrace"};

template <class Enum, std::size_t size>
const char* word_for(Enum value, const std::array<const char*, size>& words) {
    return words[static_cast<std::size_t>(value)];
}

std::string joined(const std::vector<std::string>& names) {
    std::string list;
    for (const std::string& name : names) list += (list.empty() ? "" : ",") + name;
    return list;
}

/// A shape's arguments, and its settings.
struct ShapeWords {
    using Words = std::pair<std::string, std::string>;

    Words operator()(const Sphere& it) const { return {text(it.centre, ' ', it.radius), ""}; }
    Words operator()(const Ellipsoid& it) const {
        return scaled(it.centre, "shape=ellipsoid", it.radii, it.rotation);
    }
    Words operator()(const Box& it) const {
        return scaled(it.centre, "shape=box", it.size / 2, it.rotation);
    }
    Words operator()(const Cylinder& it) const {
        return {text(it.from, ' ', it.radius), " shape=cylinder to=" + listed(it.to)};
    }
    Words operator()(const Capsule& it) const {
        return {text(it.from, ' ', it.radius), " shape=capsule to=" + listed(it.to)};
    }
    Words operator()(const Stamp& it) const {
        return scaled(it.position, "mesh=box", Vec3{it.x.x, it.y.y, it.z.z} / 2, {});
    }

    static Words scaled(WorldPos centre, const char* kind, Vec3 scale, Rotation rotation) {
        return {text(centre, " 1"),
                text(' ', kind, " scale=", listed(scale), " rotation=", listed(rotation))};
    }
};

std::string with_shapes(const char* verb, const std::vector<Shape>& shapes,
                        const std::string& material = {}) {
    std::string line;
    for (const Shape& shape : shapes) {
        const auto [arguments, settings] = std::visit(ShapeWords{}, shape);
        line += line.empty() ? text(verb, ' ', arguments, material.empty() ? "" : " ", material)
                             : " and " + arguments;
        line += settings;
    }
    return line;
}

struct EditWords {
    std::string operator()(const Dig& it) const {
        std::string line = text(with_shapes("dig", it.shapes), " power=", it.power);
        if (it.smoothing.radius == 0) return line;
        return text(line, " smoothing.radius=", it.smoothing.radius,
                    " smoothing.walls=", it.smoothing.walls);
    }
    std::string operator()(const Build& it) const {
        return with_shapes("build", it.shapes, it.material);
    }
    std::string operator()(const Paint& it) const {
        const char* verb = it.material.empty() && !it.automatic ? "unpaint" : "paint";
        return text(with_shapes(verb, it.shapes, it.material), " weight=", it.weight,
                    it.automatic ? " automatic=true" : "");
    }
    std::string operator()(const Sculpt& it) const {
        return text("sculpt ", it.centre, ' ', it.radius, ' ', word_for(it.brush, brush_names),
                    " strength=", it.strength, it.held ? text(" held=", *it.held) : "",
                    it.brush == Brush::ramp ? " to=" + listed(it.end) : "",
                    it.brush == Brush::noise
                        ? text(" wavelength=", it.wavelength, " octaves=", it.octaves)
                        : "",
                    it.brush == Brush::slump ? text(" angle=", it.angle) : "",
                    it.brush == Brush::terrace ? text(" step_height=", it.step_height) : "",
                    it.image ? text(" image=tests/simulation/fade.r8 turn=", it.image_turn) : "");
    }
    std::string operator()(const Explosion& it) const {
        return text("explode ", it.centre, ' ', it.radius, ' ', it.power, " rubble=", it.rubble,
                    it.targets.empty() ? "" : " targets=" + listed(it.targets[0]));
    }
    std::string operator()(const Paste& it) const {
        const std::string axes =
            text(it.mirror_x ? "x" : "", it.mirror_y ? "y" : "", it.mirror_z ? "z" : "");
        return text("paste ", it.centre, " rotation=", listed(it.rotation),
                    axes.empty() ? "" : " mirror=" + axes,
                    " part=", word_for(it.part, std::array{"all", "rock", "air"}),
                    it.snaps ? " snap=true" : "");
    }
};

/// Keys with their values in TOML.
using Keys = std::vector<std::pair<std::string, std::string>>;

std::string in_brackets(const std::string& list) { return "[" + list + "]"; }
std::string in_quotes(const std::string& word) { return '"' + word + '"'; }

void add_terrain_keys(const Terrain& terrain, Keys& keys) {
    keys.emplace_back("kind", in_quotes(terrain.patch ? "patch" : "terrain"));
    keys.emplace_back("preset", in_quotes(terrain.preset == Preset::hills ? "hills" : "flat"));
    keys.emplace_back("base_level", text(terrain.base_level));
    if (terrain.relief) keys.emplace_back("relief", text(*terrain.relief));
    if (!terrain.formula.empty()) keys.emplace_back("formula", in_quotes(terrain.formula));
    if (!terrain.weight_maps.empty()) {
        keys.emplace_back("weight_maps",
                          R"([{material = "dirt", file = "tests/simulation/fade.r8", )"
                          "raw = {columns = 2, rows = 2}}]");
    }
    if (!terrain.tiling) return;
    keys.emplace_back("tiling.size", text(terrain.tiling->size));
    keys.emplace_back("tiling.bottom", text(terrain.tiling->bottom));
    keys.emplace_back("tiling.top", text(terrain.tiling->top));
}

/// As far as scene.cpp uses them.
Keys keys_of(const VolumeDef& volume) {
    Keys keys{{"size", in_brackets(listed(volume.size))}};
    if (std::holds_alternative<Interior>(volume.base)) {
        keys.emplace_back("kind", in_quotes("interior"));
    } else {
        keys.emplace_back("position", in_brackets(listed(volume.position)));
        keys.emplace_back("rotation", in_brackets(listed(volume.rotation)));
    }
    keys.emplace_back("voxel_size", text(volume.voxel_size));
    if (const auto* terrain = std::get_if<Terrain>(&volume.base)) add_terrain_keys(*terrain, keys);
    if (const auto* block = std::get_if<Block>(&volume.base)) {
        keys.emplace_back("kind", in_quotes(volume.object ? "object" : "block"));
        keys.emplace_back(
            "shape", in_quotes(word_for(block->shape, std::array{"box", "ellipsoid", "cylinder"})));
    }
    if (const auto* solid = std::get_if<MeshSolid>(&volume.base)) {
        keys[0] = {"kind", in_quotes("mesh")};
        keys.emplace_back("mesh", in_quotes("tests/simulation/cube.obj"));
        keys.emplace_back("fit", text(solid->scale));
    }
    if (!volume.fill.empty()) keys.emplace_back("fill", in_quotes(volume.fill));
    if (volume.collapse.faces.empty()) keys.emplace_back("collapse.faces", "[]");
    if (volume.collapse.fragments.break_off)
        keys.emplace_back("collapse.fragments.break_off", "true");
    return keys;
}

std::string table_of(const VolumeDef& volume) {
    std::string table = text("\n[[volume]]\nname = ", in_quotes(volume.name), '\n');
    for (const auto& [key, value] : keys_of(volume)) table += text(key, " = ", value, '\n');
    for (const Vein& vein : volume.veins) {
        table += text("[[volume.veins]]\nmaterial = ", in_quotes(vein.material),
                      "\nshare = ", vein.share, '\n');
    }
    const auto* terrain = std::get_if<Terrain>(&volume.base);
    for (const Biome& biome : terrain != nullptr ? terrain->biomes : std::vector<Biome>()) {
        table += text("[[volume.biomes]]\nname = ", in_quotes(biome.name),
                      "\nformula = ", in_quotes(biome.formula),
                      "\nlayers = [{material = ", in_quotes(biome.layers.at(0).material),
                      "}]\nplants = [", in_quotes(biome.plants.at(0)), "]\n");
    }
    for (const FoliageDef& type : volume.foliage)
        table += text("[[volume.foliage]]\nname = ", in_quotes(type.name), '\n');
    return table;
}

}  // namespace

void print_script(bool is_on) { is_printing = is_on; }

void print_line(const std::string& line) {
    if (is_printing) std::cout << line << '\n' << std::flush;
}

std::string listed(Vec3 v) { return text(v.x, ',', v.y, ',', v.z); }
std::string listed(WorldPos p) { return listed(p - WorldPos{}); }

// The simulation turns things by whole degrees.
std::string listed(Rotation rotation) {
    const auto degrees = [](double radians) {
        return std::round(radians * 180 / std::numbers::pi) + 0.0;
    };
    const Vec3 x = rotation * Vec3{.x = 1}, y = rotation * Vec3{.y = 1};
    const Vec3 z = rotation * Vec3{.z = 1};
    return listed(Vec3{degrees(std::atan2(y.z, z.z)), degrees(std::asin(-x.z)),
                       degrees(std::atan2(x.y, x.x))});
}

std::string command_of(const Edit& edit) { return std::visit(EditWords{}, edit); }

std::string command_of(const ToolRequest& request) {
    constexpr std::array tools{"dig", "build", "paint", "sculpt", "undo", "redo", "enter", "leave"};
    std::string line = word_for(request.tool, tools);
    if (request.tool <= Tool::sculpt) line += text(' ', request.aim);
    if (request.tool == Tool::build || request.tool == Tool::paint) line += " " + request.material;
    if (request.tool == Tool::sculpt) line += text(" brush=", word_for(request.brush, brush_names));
    if (const auto& at = request.point) line += text(" at=", at->x, ',', at->y, ',', at->z);
    if (request.tool == Tool::enter && !request.owner.empty()) line += " owner=" + request.owner;
    return line;
}

std::string settings_of(const VolumeDef& volume) {
    std::string settings;
    for (const auto& [key, value] : keys_of(volume)) settings += text(' ', key, '=', value);
    std::erase_if(settings, [](char c) { return c == '[' || c == ']' || c == '"'; });
    return settings;
}

std::string settings_of(const DiggerDef& rules) {
    const std::string supply = rules.supply ? text(" supply.start=", rules.supply->start,
                                                   " supply.cost=", rules.supply->cost,
                                                   " supply.cap=", rules.supply->cap.value_or(0))
                                            : " supply=none";
    return text(" reach=", rules.reach, " interval=", rules.interval,
                " targeting=", rules.targeting == Targeting::aim ? "aim" : "body",
                " may_build=", rules.may_build, " may_paint=", rules.may_paint,
                " may_sculpt=", rules.may_sculpt, " may_undo=", rules.may_undo,
                " may_carve=", rules.may_carve, " may_enter=", rules.may_enter,
                " may_pick_point=", rules.may_pick_point,
                " build_materials=", joined(rules.build_materials),
                " paint_materials=", joined(rules.paint_materials), supply);
}

std::string scene_of(const Layout& layout) {
    std::string scene = "[player]\nmay_undo = true\n";
    for (const MaterialDef& material : layout.materials) {
        scene += text("\n[[material]]\nname = ", in_quotes(material.name),
                      "\nhardness = ", material.hardness, '\n');
        if (material.repose) scene += text("repose = ", *material.repose, '\n');
        if (const std::optional<Strength>& strength = material.strength) {
            scene += text("strength = {tension = ", strength->tension,
                          ", compression = ", strength->compression, "}\n");
        }
    }
    for (const VolumeDef& volume : layout.volumes) scene += table_of(volume);
    for (const VolumeDef& type : layout.interiors) scene += table_of(type);
    for (const auto& [name, box] : layout.protected_regions) {
        scene += text("\n[[protected]]\nname = ", in_quotes(name),
                      "\nposition = ", in_brackets(listed(box.centre)),
                      "\nsize = ", in_brackets(listed(box.size)), '\n');
    }
    return scene;
}

}  // namespace karst::simulation
