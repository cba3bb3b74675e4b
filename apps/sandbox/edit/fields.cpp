#include "sandbox/edit/fields.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include "scene/tool_keys.hpp"

// The field table gives the sections and their keys. This file adds the keys that only scenes have,
// and leaves out those that do not apply.
namespace karst::sandbox::edit {
namespace {

using enum FieldType;
using Sections = std::vector<Section>;
using Names = std::vector<std::string_view>;

const std::vector<std::string> known_sounds = {"grass", "dirt", "stone", "sand",
                                               "snow",  "gold", "plain"};

/// A record that is always there has a section of its own only if it is listed here.
const std::map<std::string, std::string> titles = {
    {"brush", "Players' brush"},
    {"collapse", "Collapse"},
    {"collapse.boxes", "Anchors"},
    {"formula_maps", "Maps for formulas"},
    {"layers", "Strata"},
    {"material", "Its own palette"},
    {"supply", "Dig to build"},
    {"spline", "Splines"},
    {"tiling", "Tiles"},
    {"tool", "Players' tool"},
    {"weight_maps", "Weight maps"},
    {"expansion_points", "Curve of expansion"},
    {"dissipation_points", "Curve of dissipation"},
    {"smoke.expansion_points", "Grenade's curve of expansion"},
    {"smoke.dissipation_points", "Grenade's curve of dissipation"}};

FormKey form_key(const FieldView& view, const std::string& key) {
    const FieldInfo& field = view.field();
    FormKey form{.key = key,
                 .type = field.type,
                 .range = field.range,
                 .words = {field.choices.begin(), field.choices.end()},
                 .is_list = view.is_list(),
                 .help = std::string(field.help),
                 .is_formula = field.is_multiline};
    if (field.type == rotation) form.range = {-360, 360, "degrees"};
    if (field.type == seed) form.range = {0, 1e9};
    if (field.type == colour) form.fallback = {0.5, 0.5, 0.5};
    const FieldValue value = view.get();
    if (const auto* it = std::get_if<bool>(&value)) form.fallback.x = *it ? 1 : 0;
    if (const auto* it = std::get_if<double>(&value)) form.fallback.x = *it;
    if (const auto* it = std::get_if<Vec3>(&value)) form.fallback = *it;
    for (std::size_t i = 0; i < view.size(); ++i) form.chosen.push_back(view.item(i).text());
    if (field.type == choice && field.count == FieldCount::optional) {
        form.words.insert(form.words.begin(), "default");
        if (form.chosen.empty()) form.chosen = {"default"};
    }
    if (key.starts_with("sounds.")) form.words = known_sounds;
    return form;
}

/// The keys that write an item out: its first, and those that differ from their defaults.
Keys keys_of(const FieldView& item) {
    Keys keys;
    for (const FieldView& field : item.fields()) {
        const std::string name(field.field().name);
        const FieldValue value = field.get();
        if (field.field().type == FieldType::record &&
            field.field().count == FieldCount::optional && field.size() > 0)
            keys.emplace_back(name, editor::table_of(keys_of(field)));
        if (!keys.empty() && value == field.defaults().get()) continue;
        if (const auto* it = std::get_if<bool>(&value)) {
            keys.emplace_back(name, *it);
        } else if (const auto* parts = std::get_if<Vec3>(&value)) {
            keys.emplace_back(name, *parts);
        } else if (field.field().type == text || field.field().type == material ||
                   field.field().type == choice) {
            keys.emplace_back(name, field.text());
        } else {
            keys.emplace_back(name, editor::Literal{field.text()});
        }
    }
    return keys;
}

/// Adds the record's keys to the section at `index`, and new sections for its lists and options.
void add_keys(Sections& sections, std::size_t index, const FieldView& record,
              const Names& hidden = {}, const std::string& prefix = {}) {
    for (const FieldView& view : record.fields()) {
        const FieldInfo& field = view.field();
        const std::string key = prefix + std::string(field.name);
        const std::string path =
            sections[index].key.empty() ? key : sections[index].key + "." + key;
        if (field.count == FieldCount::alternative || std::ranges::count(hidden, path) > 0)
            continue;
        if (field.type != FieldType::record) {
            sections[index].fields.push_back(form_key(view, key));
        } else if (field.count == FieldCount::one && !titles.contains(path)) {
            add_keys(sections, index, view, hidden, key + ".");
        } else {
            using enum Section::Shape;
            Section section{titles.contains(path) ? titles.at(path) : path,
                            {},
                            view.is_list()                   ? list
                            : field.count == FieldCount::one ? keys
                                                             : option,
                            path};
            section.title[0] = static_cast<char>(std::toupper(section.title[0]));
            for (std::size_t i = 0; view.is_list() && i < view.size(); ++i)
                section.implied.push_back(keys_of(view.item(i)));
            sections.push_back(std::move(section));
            add_keys(sections, sections.size() - 1, view, hidden);
            if (sections[index].shape != list) continue;
            sections.back().key = sections.back().title = key;
            sections[index].options.push_back(std::move(sections.back()));
            sections.pop_back();
        }
    }
}

void add_section(Sections& sections, Section section, const FieldView& record,
                 const Names& hidden = {}) {
    sections.push_back(std::move(section));
    add_keys(sections, sections.size() - 1, record, hidden);
}

// These two take one that is there.
Section& section_at(Sections& sections, std::string_view key) {
    return *std::ranges::find(sections, key, &Section::key);
}
FormKey& key_in(Section& section, std::string_view key) {
    return *std::ranges::find(section.fields, key, &FormKey::key);
}

Section palette_section(std::string title, const Scene& scene) {
    const auto& listed = scene.layout.materials;
    const VolumeDef def{.materials = listed.empty() ? default_materials() : listed};
    Sections sections(1);
    add_keys(sections, 0, def);
    Section section = section_at(sections, "material");
    section.title = std::move(title);
    section.fresh = {{"name", std::string("material")}};
    return section;
}

Sections player_sections(const Scene& scene) {
    const std::vector<std::string> acts(scene::act_names.begin(), scene::act_names.end());
    Sections sections;
    add_section(sections,
                {"Player",
                 {{"spawn", vector},
                  {"spawn_radius", number, {}, {0, max_coordinate}},
                  {"look_at", vector},
                  {"hint", text},
                  {.key = "acts", .type = choice, .words = acts, .chosen = acts, .is_list = true}}},
                scene.digger);
    key_in(section_at(sections, "tool"), "size").fallback = {2, 2, 2};
    return sections;
}

Section crop_section(const Heightmap& map) {
    constexpr FieldRange starts{0, Heightmap::max_side};
    constexpr FieldRange sides{2, Heightmap::max_side};
    return {"Crop",
            {{"column", whole, {}, starts},
             {"row", whole, {}, starts},
             {"columns", whole, {static_cast<double>(map.columns)}, sides},
             {"rows", whole, {static_cast<double>(map.rows)}, sides}},
            Section::Shape::option,
            "crop",
            {{"columns", std::int64_t{map.columns}}, {"rows", std::int64_t{map.rows}}}};
}

void fill_biomes(Section& biomes, const VolumeDef& def, const std::string& rock) {
    const std::size_t count = std::get<Terrain>(def.base).biomes.size();
    biomes.fresh = {
        {"name", std::string("biome")},
        {"formula", "patches = noise(x / 150, z / 150, seed = " + std::to_string(20 + count) +
                        ")\nweight = smoothstep(0, 0.1, patches)\n"}};
    section_at(biomes.options, "layers").fresh = {{"material", rock}, {"thickness", 2.0}};
    section_at(biomes.options, "cover").fresh = {{"material", rock}, {"min_slope", 40.0}};
    std::ranges::transform(def.foliage, std::back_inserter(key_in(biomes, "plants").words),
                           &FoliageDef::name);
}

void add_terrain(Sections& sections, const VolumeDef& def, const std::string& heightmap,
                 const std::string& map_file, const std::string& rock) {
    const auto& terrain = std::get<Terrain>(def.base);
    Section ground{"Ground"};
    Names hidden = {"patch", "tiling.tiles"};  // The tile tool makes and moves tiles.
    const auto hide = [&](bool is_hidden, const Names& names) {
        if (is_hidden) hidden.insert(hidden.end(), names.begin(), names.end());
    };
    hide(terrain.heightmap || !terrain.generator.empty(), {"preset", "relief", "feature_size"});
    hide(terrain.generator.empty(), {"generator", "generator_settings"});
    hide(!terrain.generator.empty(), {"formula", "biomes"});
    // A new map needs a file that can be read.
    const std::string& any_map = map_file.empty() ? heightmap : map_file;
    hide(any_map.empty(), {"formula_maps"});
    hide(heightmap.empty(), {"height_scale", "height_offset", "weight_maps"});
    hide(terrain.heightmap != nullptr, {"endless"});
    hide(!terrain.tiling, {"tiling"});
    if (terrain.heightmap) ground.fields = {{heightmap.empty() ? "mesh" : "heightmap", text}};
    const std::size_t index = sections.size();
    add_section(sections, ground, *FieldView(def).find("terrain"), hidden);
    if (terrain.patch) add_keys(sections, index, *FieldView(def).find("terrain.patch"));
    if (terrain.tiling) section_at(sections, "tiling").shape = Section::Shape::keys;
    section_at(sections, "layers").fresh = {{"material", rock}, {"thickness", 2.0}};
    section_at(sections, "cover").fresh = {{"material", rock}, {"min_slope", 40.0}};
    section_at(sections, "spline").fresh = {{"name", std::string("road")}};
    if (terrain.generator.empty()) fill_biomes(section_at(sections, "biomes"), def, rock);
    if (!any_map.empty()) {
        Section& maps = section_at(sections, "formula_maps");
        maps.fields.push_back({"file", text});
        maps.fresh = {{"name", std::string("map")}, {"file", any_map}};
    }
    if (heightmap.empty()) return;
    Section& weights = section_at(sections, "weight_maps");
    weights.fields.push_back({"file", text});
    weights.fresh = {{"material", rock}, {"file", heightmap}};  // It needs a file that can be read.
    sections.push_back(crop_section(*terrain.heightmap));
}

/// What the first section shows of the volume itself.
const Names basics = {"name", "position", "rotation", "size", "voxel_size", "fill"};

Sections basic_sections(const SceneItem& thing, const Document& document) {
    const FieldView def(thing.def);
    const auto has = [&](std::string_view key) {
        return document.find(thing.place, key) != nullptr;
    };
    const bool is_mesh = std::holds_alternative<MeshSolid>(thing.def.base);
    Sections sections = {{"Volume"}};
    for (const std::string_view name : basics) {
        if ((name == "position" || name == "rotation") && !thing.moves()) continue;
        if (name == "size" && is_mesh) {
            sections[0].fields.push_back({"mesh", text});
        } else if (name == "voxel_size" && thing.def.object && !has(name)) {
            sections[0].fields.push_back(form_key(*def.find("object.cells"), "cells"));
            sections[0].fields.back().fallback.x = 48;
        } else {
            sections[0].fields.push_back(form_key(*def.find(name), std::string(name)));
        }
    }
    for (const FieldView& base : def.fields()) {
        if (base.field().count == FieldCount::alternative && base.size() > 0 &&
            base.field().name != "terrain")
            add_keys(sections, 0, base, {has("scale") ? "fit" : "scale"});
    }
    const auto [x, y, z] = thing.def.size;
    if (is_mesh && !has("scale")) key_in(sections[0], "fit").fallback.x = std::max({x, y, z});
    return sections;
}

Sections volume_sections(const SceneItem& thing, const Document& document, const Scene& scene) {
    const VolumeDef& def = thing.def;
    const auto& listed = def.materials.empty() ? scene.layout.materials : def.materials;
    const std::vector<MaterialDef> palette = listed.empty() ? default_materials() : listed;
    const auto or_last = [&](const std::string& name) {
        return std::ranges::count(palette, name, &MaterialDef::name) > 0 ? name
                                                                         : palette.back().name;
    };

    Sections sections = basic_sections(thing, document);
    if (std::holds_alternative<Terrain>(def.base))
        add_terrain(sections, def, text_at(document, thing.place, "heightmap"),
                    text_at(document, {thing.place[0], {"formula_maps", 0}}, "file"),
                    or_last("stone"));
    if (def.object) {
        add_section(sections, {"Object", {{"texture", text}}}, *FieldView(def).find("object"),
                    {"cells"});
        std::ranges::transform(palette,
                               std::back_inserter(key_in(sections.back(), "cut.material").words),
                               &MaterialDef::name);
    }
    Names hidden = basics;
    hidden.insert(hidden.end(), {"object", "material"});
    add_section(sections, {"Look"}, def, hidden);
    sections.push_back(palette_section(titles.at("material"), scene));

    section_at(sections, "veins").fresh = {{"material", or_last("gold")}};
    section_at(sections, "collapse.boxes").fresh = {{"size", Vec3{1, 1, 1}}};
    key_in(section_at(sections, "collapse"), "fragments.break_off").fallback.x = def.object ? 1 : 0;
    key_in(section_at(sections, "tool"), "size").fallback = {2, 2, 2};
    Section& foliage = section_at(sections, "foliage");
    key_in(foliage, "model").words = {"grass", "flower", "stone", "bush", "tree", "pine"};
    foliage.fresh = {{"name", std::string("pine")},
                     {"model", std::string("pine")},
                     {"colour", Vec3{0.17, 0.28, 0.17}},
                     {"density", 0.001},
                     {"min_scale", 0.7},
                     {"max_scale", 1.4},
                     {"distance", 400.0}};
    return sections;
}

Section ground_section(const Document& document) {
    const FormKeys box = {{"position", vector}, {"size", vector, {64, 2, 64}, scene::lengths}};
    return {"Plain ground",
            document.find({{"ground"}}, "mesh") != nullptr ? FormKeys{{"mesh", text}} : box,
            Section::Shape::option,
            "ground",
            {{"size", Vec3{64, 2, 64}}}};
}

}  // namespace

Sections sections_of(const SceneItem& thing, const Document& document, const Scene& scene) {
    if (thing.is_volume()) return volume_sections(thing, document, scene);
    if (thing.kind == SceneItem::Kind::spawn) return player_sections(scene);
    if (thing.kind == SceneItem::Kind::creature) return {{"Creature", {{"position", vector}}}};
    Sections sections;
    if (thing.kind == SceneItem::Kind::water) {
        const auto& [list, index] = thing.place.back();
        add_section(sections, {"Water"}, FieldView(scene.layout.water).find(list)->item(index));
        return sections;
    }
    add_section(sections,
                {"Cloud", {{"position", vector}, {"seed", whole, {}, {0, 1e9}}, {"idle", flag}}},
                scene.smoke);
    return sections;
}

Sections scene_sections(const Document& document, const Scene& scene) {
    Sections sections = {palette_section("Palette", scene)};
    add_section(sections, {"Smoke grenade", {}, Section::Shape::keys, "smoke"}, SmokeDef{});
    add_section(sections, {"Water", {}, Section::Shape::keys, "water"}, WaterDef{},
                {"water.lakes", "water.springs", "water.drains"});
    sections.push_back(
        {"Effects",
         {{"chips.count", whole, {14}, {0, 200}},
          {"chips.lifetime", number, {1.6}, {0, 60, "s", true}},
          {.key = "chips.model", .type = text, .words = {"chip", "ball", "box"}},
          {"tool_model", text},
          {"volume", number, {0.8}, scene::fractions},
          {.key = "sounds.dig", .type = text, .words = known_sounds, .is_list = true},
          {.key = "sounds.build", .type = text, .words = known_sounds, .is_list = true}},
         Section::Shape::keys,
         "effects"});
    sections.push_back(ground_section(document));
    sections.push_back({"World",
                        {{"history_steps", whole, {32}, {0, 10000}},
                         {"max_edit_voxels", whole, {1 << 24}, {1, 1 << 30}}},
                        Section::Shape::keys,
                        "world"});
    return sections;
}

}  // namespace karst::sandbox::edit
