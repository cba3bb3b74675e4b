#include "sandbox/edit/fields.hpp"

#include <algorithm>

#include "sandbox/edit/widgets.hpp"

namespace karst::sandbox::edit {
namespace {

using enum Field::Type;

Field number_key(std::string_view key, double fallback, double least = 0, double most = 1e7) {
    return {key, number, {fallback}, least, most};
}
Field whole_key(std::string_view key, double fallback, double least = 0, double most = 1e9) {
    return {key, whole, {fallback}, least, most};
}
Field flag_key(std::string_view key, bool fallback) { return {key, flag, {fallback ? 1.0 : 0.0}}; }
Field word_key(std::string_view key, std::vector<std::string> choices) {
    return {.key = key, .type = word, .words = std::move(choices)};
}
Field words_key(std::string_view key, int chosen, std::vector<std::string> choices) {
    return {.key = key,
            .type = words,
            .fallback = {static_cast<double>(chosen)},
            .words = std::move(choices)};
}
Field sounds_key(std::string_view key) {
    return words_key(key, 0, {"grass", "dirt", "stone", "sand", "snow", "gold", "plain"});
}
Field size_key(std::string_view key, Vec3 fallback) { return {key, vector, fallback, 0.01}; }
Field colour_key(std::string_view key, const std::array<double, 3>& rgb) {
    return {key, colour, {rgb[0], rgb[1], rgb[2]}};
}
Field block_key(std::string_view key) { return word_key(key, {"box", "ellipsoid", "cylinder"}); }
void extend(Fields& fields, const Fields& more) {
    fields.insert(fields.end(), more.begin(), more.end());
}

Fields smoke_fields(const SmokeDef& smoke) {
    return {whole_key("max_voxels", smoke.max_voxels, 1, 262144),
            number_key("voxel_size", smoke.voxel_size, 0.02, 16),
            size_key("extent", smoke.extent),
            size_key("radii", smoke.radii),
            number_key("noise", smoke.noise, 0, 1),
            colour_key("colour", smoke.colour),
            number_key("opacity", smoke.opacity),
            number_key("expansion", smoke.expansion),
            number_key("sustain", smoke.sustain),
            number_key("dissipation", smoke.dissipation),
            number_key("fade", smoke.fade, 0, 10),
            word_key("expansion_curve", {"ease_out", "linear", "ease_in"}),
            word_key("dissipation_curve", {"linear", "ease_in", "ease_out"}),
            flag_key("dissipates_by_noise", smoke.dissipates_by_noise),
            flag_key("reusable", smoke.is_reusable)};
}

Section palette_section(const char* title, const Scene& scene) {
    Section section{title,
                    {{"name", text},
                     colour_key("colour", Look{}.colour),
                     {"texture", text},
                     {"normal_texture", text},
                     number_key("tiling", 0.25, 0.001, 100),
                     number_key("roughness", 0.9, 0, 1),
                     number_key("metal", 0, 0, 1),
                     whole_key("hardness", 1, 0, 255),
                     number_key("density", 2000, 0.001, 1e6),
                     number_key("friction", 0.7, 0, 100),
                     sounds_key("sounds.dig"),
                     sounds_key("sounds.build"),
                     {"tag", text}},
                    Section::Shape::list,
                    "material",
                    {{"name", std::string("material")}}};
    for (const auto& def :
         scene.layout.materials.empty() ? default_materials() : scene.layout.materials) {
        const auto [red, green, blue] = def.look.colour;
        section.implied.push_back({{"name", def.name}, {"colour", Vec3{red, green, blue}}});
        if (!def.look.texture.empty())
            section.implied.back().emplace_back("texture", def.look.texture);
        if (def.hardness != 1)
            section.implied.back().emplace_back("hardness", std::int64_t{def.hardness});
    }
    return section;
}

Section tool_section() {
    return {"Players' tool",
            {word_key("shape", {"sphere", "ellipsoid", "box", "cylinder", "capsule"}),
             size_key("size", {2, 2, 2}), number_key("offset", 0, -100, 100),
             whole_key("power", 1, 1, 255), number_key("smoothing.radius", 0),
             number_key("smoothing.floor", 1, 0, 1), number_key("smoothing.walls", 0, 0, 1)},
            Section::Shape::option,
            "tool"};
}

std::vector<Section> player_sections() {
    return {{"Player",
             {{"spawn", vector},
              number_key("spawn_radius", 0),
              number_key("reach", 6),
              word_key("targeting", {"aim", "body"}),
              number_key("pitch_offset", 0, -90, 90),
              words_key("acts", 4, {"grenade", "smoke_grenade", "shot", "boulder"}),
              flag_key("may_build", true),
              flag_key("may_paint", true),
              flag_key("may_sculpt", true),
              flag_key("may_carve", true),
              flag_key("may_undo", false),
              flag_key("may_enter", true),
              {"build_materials", materials},
              {"paint_materials", materials},
              number_key("interval", 0, 0, 3600),
              number_key("max_rate", 20),
              whole_key("burst", 3, 1)}},
            {"Players' brush",
             {number_key("radius", 2, 0.01), number_key("strength", 0.25),
              number_key("falloff", 1, 0, 1)},
             Section::Shape::keys,
             "brush"},
            tool_section(),
            {"Dig to build",
             {number_key("gain", 1), number_key("cost", 1), number_key("start", 0),
              number_key("cap", 0)},
             Section::Shape::option,
             "supply"}};
}

Section crop_section(const Heightmap& map) {
    return {"Crop",
            {whole_key("column", 0), whole_key("row", 0),
             whole_key("columns", map.columns, 2, Heightmap::max_side),
             whole_key("rows", map.rows, 2, Heightmap::max_side)},
            Section::Shape::option,
            "crop",
            {{"columns", std::int64_t{map.columns}}, {"rows", std::int64_t{map.rows}}}};
}

void add_terrain_sections(std::vector<Section>& sections, const SceneItem& thing,
                          const Terrain& terrain, const Document& document,
                          const std::string& rock) {
    Fields ground;
    const std::string heightmap = text_at(document, thing.place, "heightmap");
    if (!heightmap.empty()) {
        ground = {{"heightmap", text},
                  number_key("height_scale", terrain.height_scale.value_or(1), -1e7),
                  number_key("height_offset", terrain.height_offset.value_or(0), -1e7)};
    } else if (!terrain.generator.empty()) {
        ground = {{"generator", text}, {"generator_settings", text}};
    } else if (terrain.heightmap) {
        ground = {{"mesh", text}};
    } else {
        ground = {word_key("preset", {"flat", "hills", "mountains", "canyon", "island"}),
                  number_key("relief", terrain.relief.value_or(0)),
                  number_key("feature_size", terrain.feature_size.value_or(0)),
                  flag_key("endless", false)};
    }
    extend(ground, {whole_key("seed", 0),
                    number_key("base_level", 0, -1e7),
                    number_key("detail.height", 0),
                    number_key("detail.size", 8, 0.1),
                    {"bottom", material}});
    if (terrain.patch) ground.push_back(number_key("margin", 1.5));
    sections.push_back({"Ground", ground});
    if (!heightmap.empty()) sections.push_back(crop_section(*terrain.heightmap));

    Section strata{"Strata",
                   {{"material", material}, number_key("thickness", 1, 0.01)},
                   Section::Shape::list,
                   "layers",
                   {{"material", rock}, {"thickness", 2.0}}};
    for (const Layer& layer : terrain.layers)
        strata.implied.push_back({{"material", layer.material}, {"thickness", layer.thickness}});
    sections.push_back(strata);
    Section cover{"Cover",
                  {{"material", material},
                   number_key("min_slope", 0, 0, 180),
                   number_key("max_slope", 180, 0, 180),
                   number_key("min_height", 0, -1e7),
                   number_key("max_height", 0, -1e7),
                   number_key("thickness", 1, 0.01)},
                  Section::Shape::list,
                  "cover",
                  {{"material", rock}, {"min_slope", 40.0}}};
    for (const Cover& def : terrain.cover) {
        Keys& keys = cover.implied.emplace_back(Keys{{"material", def.material},
                                                     {"min_slope", def.min_slope},
                                                     {"max_slope", def.max_slope},
                                                     {"thickness", def.thickness}});
        if (def.min_height) keys.emplace_back("min_height", *def.min_height);
        if (def.max_height) keys.emplace_back("max_height", *def.max_height);
    }
    sections.push_back(cover);
    if (!heightmap.empty()) {
        // A new one needs some file that can be read.
        sections.push_back({"Weight maps",
                            {{"material", material}, {"file", text}},
                            Section::Shape::list,
                            "weight_maps",
                            {{"material", rock}, {"file", heightmap}}});
    }
    sections.push_back(
        {"Caves",
         {number_key("scale", 60, 1), number_key("radius", 2.5, 0.1), number_key("min_depth", 6)},
         Section::Shape::option,
         "caves"});
    if (terrain.tiling)
        sections.push_back({"Tiles",
                            {number_key("size", 128, 1), number_key("bottom", -32, -1e4),
                             number_key("top", 96, -1e4)},
                            Section::Shape::keys,
                            "tiling"});
}

Fields volume_fields(const SceneItem& thing, const Document& document) {
    const VolumeDef& def = thing.def;
    Fields fields = {{"name", text}};
    if (thing.moves())
        extend(fields, {{"position", vector, def.position - WorldPos{}},
                        {"rotation", vector, {}, -360, 360}});
    if (const auto* solid = std::get_if<MeshSolid>(&def.base)) {
        const bool is_scaled = document.find(thing.place, "scale") != nullptr;
        extend(fields,
               {{"mesh", text},
                is_scaled ? number_key("scale", solid->scale, 1e-6)
                          : number_key("fit", std::max({def.size.x, def.size.y, def.size.z}), 0.01),
                number_key("min_thickness", 0)});
    } else {
        fields.push_back(size_key("size", def.size));
    }
    const bool has_cells = def.object && document.find(thing.place, "voxel_size") == nullptr;
    extend(fields, {has_cells ? whole_key("cells", 48, 2, 1000)
                              : number_key("voxel_size", def.voxel_size, 0.001, 1000),
                    {"fill", material}});
    if (std::holds_alternative<Block>(def.base) || !thing.moves())
        fields.push_back(block_key("shape"));
    if (!thing.moves()) {
        extend(fields,
               {size_key("cavity", {6, 4, 6}), block_key("cavity_shape"), number_key("wall", 1),
                flag_key("open_to_guests", false), flag_key("guests_may_edit", false)});
    }
    return fields;
}

std::vector<Section> volume_sections(const SceneItem& thing, const Document& document,
                                     const Scene& scene) {
    const auto& listed = thing.def.materials.empty() ? scene.layout.materials : thing.def.materials;
    const std::vector<std::string> names = names_of(listed.empty() ? default_materials() : listed);
    const auto or_last = [&](const std::string& name) {
        return std::ranges::find(names, name) == names.end() ? names.back() : name;
    };

    std::vector<Section> sections = {{"Volume", volume_fields(thing, document)}};
    if (const auto* terrain = std::get_if<Terrain>(&thing.def.base))
        add_terrain_sections(sections, thing, *terrain, document, or_last("stone"));
    if (thing.def.object) {
        sections.push_back({"Object",
                            {colour_key("colour", Look{}.colour),
                             {"texture", text},
                             {"cut.material", material},
                             colour_key("cut.colour", Look{}.colour),
                             colour_key("cut.tint", CutFaces{}.tint),
                             number_key("cut.tiling", 1, 0.001, 1000),
                             {"outside", material},
                             {"inside", material}}});
    }
    sections.push_back({"Veins",
                        {{"material", material},
                         number_key("size", 2, 0.1),
                         number_key("share", 0.02, 0.0001, 1),
                         number_key("min_depth", 0),
                         whole_key("seed", 0)},
                        Section::Shape::list,
                        "veins",
                        {{"material", or_last("gold")}}});
    sections.push_back({"Foliage",
                        {{"name", text},
                         {.key = "model",
                          .type = text,
                          .words = {"grass", "flower", "stone", "bush", "tree", "pine"}},
                         colour_key("colour", Look{}.colour),
                         {"materials", materials},
                         number_key("density", 0.1),
                         number_key("max_slope", 35, 0, 180),
                         word_key("stance", {"upright", "along_normal"}),
                         number_key("depth", 0, -100, 100),
                         number_key("min_scale", 1, 0.01),
                         number_key("max_scale", 1, 0.01),
                         number_key("distance", 100, 1),
                         whole_key("seed", 0),
                         flag_key("collides", false)},
                        Section::Shape::list,
                        "foliage",
                        {{"name", std::string("pine")},
                         {"model", std::string("pine")},
                         {"colour", Vec3{0.17, 0.28, 0.17}},
                         {"density", 0.001},
                         {"min_scale", 0.7},
                         {"max_scale", 1.4},
                         {"distance", 400.0}}});
    sections.push_back({"Look",
                        {word_key("style", {"contoured", "smooth", "blocky"}),
                         number_key("sharpness", 0.35, 0, 1),
                         word_key("shading", {"default", "smooth", "flat"}),
                         flag_key("levels_of_detail", thing.def.levels_of_detail),
                         flag_key("streamed", thing.def.streamed),
                         flag_key("casts_shadows", true),
                         flag_key("receives_shadows", true),
                         whole_key("collision_layer", 1, 0, 4294967295),
                         {"tag", text}}});
    sections.push_back(
        {"Collapse",
         {words_key("faces", 1, {"bottom", "top", "min_x", "max_x", "min_z", "max_z"}),
          whole_key("max_voxels", 1 << 20),
          flag_key("fragments.break_off", thing.def.object.has_value()),
          number_key("fragments.lifetime", 0), whole_key("fragments.min_voxels", 8),
          whole_key("fragments.max_count", 256, 0, 4096), flag_key("fragments.passable", false)},
         Section::Shape::keys,
         "collapse"});
    sections.push_back({"Anchors",
                        {{"offset", vector}, size_key("size", {1, 1, 1})},
                        Section::Shape::list,
                        "collapse.boxes",
                        {{"size", Vec3{1, 1, 1}}}});
    sections.push_back(tool_section());
    sections.push_back(palette_section("Its own palette", scene));
    return sections;
}

Section ground_section(const Document& document) {
    const Fields box = {{"position", vector}, size_key("size", {64, 2, 64})};
    return {"Plain ground",
            document.find({{"ground"}}, "mesh") != nullptr ? Fields{{"mesh", text}} : box,
            Section::Shape::option,
            "ground",
            {{"size", Vec3{64, 2, 64}}}};
}

}  // namespace

std::vector<Section> sections_of(const SceneItem& thing, const Document& document,
                                 const Scene& scene) {
    if (thing.is_volume()) return volume_sections(thing, document, scene);
    if (thing.kind == SceneItem::Kind::spawn) return player_sections();
    if (thing.kind == SceneItem::Kind::creature) return {{"Creature", {{"position", vector}}}};
    Fields fields = {{"position", vector}, whole_key("seed", 0), flag_key("idle", false)};
    extend(fields, smoke_fields(scene.smoke));
    return {{"Cloud", fields}};
}

std::vector<Section> scene_sections(const Document& document, const Scene& scene) {
    return {palette_section("Palette", scene),
            {"Smoke grenade", smoke_fields({}), Section::Shape::keys, "smoke"},
            {"Effects",
             {whole_key("chips.count", 14, 0, 200),
              number_key("chips.lifetime", 1.6, 0, 60),
              {.key = "chips.model", .type = text, .words = {"chip", "ball", "box"}},
              {"tool_model", text},
              number_key("volume", 0.8, 0, 1),
              sounds_key("sounds.dig"),
              sounds_key("sounds.build")},
             Section::Shape::keys,
             "effects"},
            ground_section(document),
            {"World",
             {whole_key("history_steps", 32, 0, 10000),
              whole_key("max_edit_voxels", 1 << 24, 1, 1 << 30)},
             Section::Shape::keys,
             "world"}};
}

}  // namespace karst::sandbox::edit
