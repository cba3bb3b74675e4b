#include "c/definitions.hpp"

namespace karst::c_api {
namespace {

FoliageDef foliage_of(const karst_foliage_def& def) {
    FoliageDef type{.name = text_of(def.name),
                    .model = text_of(def.model),
                    .seed = def.seed,
                    .collides = def.collides != 0};
    if (def.material != nullptr) type.materials = {def.material};
    set_if_given(type.density, def.density);
    set_if_given(type.max_slope, def.max_slope);
    set_if_given(type.min_scale, def.min_scale);
    set_if_given(type.max_scale, def.max_scale);
    set_if_given(type.distance, def.distance);
    set_if_given(type.collider_radius, def.collider_radius);
    set_if_given(type.collider_height, def.collider_height);
    return type;
}

std::shared_ptr<const Heightmap> heightmap_of(const float* samples, int columns, int rows,
                                              const char* what) {
    if (std::min(columns, rows) < 2 || std::max(columns, rows) > Heightmap::max_side)
        refuse(std::string(what) + " must have 2 to 16385 columns and rows");
    const std::span all = array_of(samples, static_cast<std::size_t>(columns) * rows, what);
    return std::make_shared<const Heightmap>(Heightmap{columns, rows, {all.begin(), all.end()}});
}

Terrain terrain_of(const karst_volume_def& def) {
    Terrain terrain{.preset = static_cast<Preset>(def.preset),
                    .seed = def.seed,
                    .generator = text_of(def.generator)};
    for (const karst_layer& layer : array_of(def.layers, def.layer_count, "the layers"))
        terrain.layers.push_back({text_of(layer.material), layer.thickness});
    if (def.heights == nullptr) return terrain;
    terrain.heightmap = heightmap_of(def.heights, def.columns, def.rows, "the heights");
    terrain.height_scale = 1;
    return terrain;
}

VolumeDef volume_from(const Layout& source, const std::string& name) {
    const auto found = std::ranges::find(source.volumes, name, &VolumeDef::name);
    if (found != source.volumes.end()) return *found;
    if (source.volumes.size() != 1)
        refuse("the source has no volume called " + name, ErrorCode::not_found);
    VolumeDef only = source.volumes.front();
    set_if_given(only.name, name);
    return only;
}

VolumeDef volume_from(const karst_volume_def& def) {
    VolumeDef volume{.name = text_of(def.name),
                     .position = point_of(def.transform.position),
                     .rotation = rotation_of(def.transform.rotation),
                     .fill = text_of(def.fill),
                     .style = {static_cast<Style>(def.style)},
                     .tag = text_of(def.tag)};
    if (def.kind == KARST_TERRAIN) {
        volume.base = terrain_of(def);
    } else if (def.kind == KARST_MODEL) {
        volume.base = MeshSolid{.mesh = need(def.model, "the model").mesh,
                                .fit = def.fit != 0 ? std::optional(def.fit) : std::nullopt};
    } else if (def.kind >= KARST_BOX && def.kind <= KARST_CYLINDER) {
        volume.base = Block{static_cast<BlockShape>(def.kind - KARST_BOX)};
    } else {
        refuse("there is no kind of volume " + std::to_string(def.kind));
    }
    set_if_given(volume.size, vector_of(def.edges));
    set_if_given(volume.voxel_size, def.voxel_size);
    set_if_given(volume.collision_layer, def.collision_layer);
    for (const karst_foliage_def& type :
         read_all(def.foliage, def.foliage_count, "a type of foliage"))
        volume.foliage.push_back(foliage_of(type));
    if (def.is_object != 0) {
        set_if_given(volume.object.emplace().cells, def.cells);
        if (def.model != nullptr) volume.object->skin = def.model->skin;
    }
    if (def.has_no_anchor != 0) volume.collapse.faces.clear();
    set_if_given(volume.collapse.fragments.break_off, def.breaks_off != 0);
    set_if_given(volume.collapse.fragments.lifetime, def.fragment_lifetime);
    return volume;
}

}  // namespace

VolumeDef volume_of(const karst_volume_def& def, bool is_interior) {
    VolumeDef volume = def.source != nullptr
                           ? volume_from(def.source->pack.layout, text_of(def.name))
                           : volume_from(def);
    if (is_interior && !std::holds_alternative<Interior>(volume.base)) volume.base = Interior{};
    for (const karst_weight_map& map :
         read_all(def.weight_maps, def.weight_map_count, "a weight map")) {
        auto* terrain = std::get_if<Terrain>(&volume.base);
        if (terrain == nullptr) refuse("only a terrain has weight maps");
        terrain->weight_maps.push_back(
            {.material = text_of(map.material),
             .weights = heightmap_of(map.weights, map.columns, map.rows, "the weights"),
             .blend = map.has_hard_edges == 0});
    }
    for (const karst_formula_map& map :
         read_all(def.formula_maps, def.formula_map_count, "a formula's map")) {
        auto* terrain = std::get_if<Terrain>(&volume.base);
        if (terrain == nullptr) refuse("only a terrain has formulas");
        terrain->formula_maps.push_back(
            {text_of(map.name), heightmap_of(map.heights, map.columns, map.rows, "the heights")});
    }
    if (def.sculpting.size != 0)
        volume.sculpting = std::make_shared<const Bytes>(copy_of(def.sculpting));
    apply_settings(volume, def.settings, def.setting_count);
    return volume;
}

ProtectedRegion region_of(const karst_protected_region& region) {
    return {text_of(region.name),
            {point_of(region.place.position), vector_of(region.edges),
             rotation_of(region.place.rotation)}};
}

DiggerDef digger_of(const karst_digger_def& def) {
    DiggerDef digger{.may_build = def.may_build != 0,
                     .may_paint = def.may_paint != 0,
                     .may_sculpt = def.may_sculpt != 0,
                     .may_undo = def.may_undo != 0,
                     .interval = def.interval,
                     .may_carve = def.may_not_carve == 0};
    set_if_given(digger.reach, def.reach);
    if (def.tool_width != 0) digger.tool = ToolShape{.size = Vec3{1, 1, 1} * def.tool_width};
    if (def.digs_to_build != 0) digger.supply.emplace();
    apply_settings(digger, def.settings, def.setting_count);
    if (def.can_visit != nullptr) {
        digger.can_visit = [def](const Visit& visit) {
            return def.can_visit(def.user, visit.guest.c_str(), visit.owner.c_str(),
                                 visit.type.c_str()) != 0;
        };
    }
    if (def.allows == nullptr) return digger;
    const auto rule = [def](int builds) {
        return [def, builds](const Attempt& attempt) {
            return def.allows(def.user, attempt.author.value, attempt.volume.value,
                              to_c(attempt.bounds), builds) != 0;
        };
    };
    digger.can_dig = rule(0);
    digger.can_build = rule(1);
    return digger;
}

ToolRequest request_of(const karst_tool_request* given) {
    const karst_tool_request request = read(given, "the request");
    ToolRequest own{.tool = static_cast<Tool>(request.tool),
                    .material = text_of(request.material),
                    .brush = static_cast<Brush>(request.brush),
                    .interior = text_of(request.interior),
                    .owner = text_of(request.owner),
                    .point = optional_point(request.point)};
    set_if_given(own.aim, vector_of(request.aim));
    return own;
}

}  // namespace karst::c_api
