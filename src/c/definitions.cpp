#include "c/handles.hpp"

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

Terrain terrain_of(const karst_volume_def& def) {
    Terrain terrain{.preset = static_cast<Preset>(def.preset),
                    .seed = def.seed,
                    .generator = text_of(def.generator)};
    for (const karst_layer& layer : array_of(def.layers, def.layer_count, "the layers"))
        terrain.layers.push_back({text_of(layer.material), layer.thickness});
    if (def.heights == nullptr) return terrain;
    if (std::min(def.columns, def.rows) < 2 ||
        std::max(def.columns, def.rows) > Heightmap::max_side)
        refuse("the heights must have 2 to 16385 columns and rows");
    terrain.heightmap = std::make_shared<const Heightmap>(
        Heightmap{def.columns, def.rows, {def.heights, def.heights + def.columns * def.rows}});
    terrain.height_scale = 1;
    return terrain;
}

Skin skin_of(const karst_model_def& def, const TriangleMesh& mesh) {
    Skin skin{.vertices = std::vector<Skin::Vertex>(def.vertex_count),
              .indices = mesh.indices,
              .triangle_finishes = std::vector<std::uint16_t>(def.index_count / 3)};
    for (std::size_t i = 0; i < def.vertex_count; ++i) {
        Skin::Vertex& vertex = skin.vertices[i];
        vertex.position = {def.positions[3 * i], def.positions[3 * i + 1],
                           def.positions[3 * i + 2]};
        if (def.uvs != nullptr) vertex.uv = {def.uvs[2 * i], def.uvs[2 * i + 1]};
        if (def.colours != nullptr) std::copy_n(def.colours + 4 * i, 4, vertex.colour.begin());
    }
    if (def.finishes != nullptr)
        std::copy_n(def.finishes, skin.triangle_finishes.size(), skin.triangle_finishes.begin());
    skin.finishes.resize(std::ranges::max(skin.triangle_finishes) + 1U);
    return skin;
}

}  // namespace

VolumeDef volume_of(const karst_volume_def& def) {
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
    apply_settings(volume, def.settings, def.setting_count);
    return volume;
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
                    .brush = static_cast<Brush>(request.brush)};
    set_if_given(own.aim, vector_of(request.aim));
    return own;
}

}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_model_create(const karst_model_def* def, karst_model** model) {
    return guarded([&] {
        const karst_model_def own = read(def, "the model");
        if (own.index_count == 0 || own.index_count % 3 != 0)
            refuse("a model has three indices for each triangle, and at least one of those");
        const std::span<const std::uint32_t> indices =
            array_of(own.indices, own.index_count, "the indices");
        const std::span<const float> numbers =
            array_of(own.positions, 3 * own.vertex_count, "the positions");
        TriangleMesh mesh{std::vector<Vec3>(numbers.size() / 3), {indices.begin(), indices.end()}};
        for (std::size_t i = 0; i < mesh.positions.size(); ++i)
            mesh.positions[i] = {numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
        auto made = std::make_unique<karst_model>();
        if (own.uvs != nullptr || own.colours != nullptr || own.finishes != nullptr)
            made->skin = std::make_shared<const Skin>(skin_of(own, mesh));
        made->mesh = std::make_shared<const TriangleMesh>(std::move(mesh));
        karst_model*& out = need(model, "the place for the model");
        out = made.release();
    });
}

void karst_model_destroy(karst_model* model) { delete model; }
