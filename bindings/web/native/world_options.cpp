#include "world_options.hpp"

#include "generators.hpp"

namespace karst::web {

MeshBudget read_mesh_budget(const Input& in) {
    MeshBudget budget{.start_up = 0.012, .streaming = 0.004};
    in["startUp"].read(budget.start_up);
    in["streaming"].read(budget.streaming);
    in["edits"].read(budget.edits);
    return budget;
}

GroundHeight read_ground_height(const Input& in) {
    if (!in) return {};
    return [height = in.value()](double x, double z) {
        const val y = height(x, z);
        return y.isNumber() ? y.as<double>() : std::nan("");
    };
}

WorldOptions read_world_options(const Input& in) {
    static constexpr std::string_view mesh_materials[] = {"sections", "weights"};
    static constexpr std::string_view layout_changes[] = {"refuse", "set_aside", "migrate"};
    WorldOptions options{.saves = {.interval = 1},
                         .mesh_output = {MeshMaterials::weights},
                         .mesh_budget = read_mesh_budget(in["meshBudget"]),
                         .collision = false,
                         .generators = read_generators(in["generators"])};
    if (const Input word = in["meshMaterials"])
        options.mesh_output.materials = word.choice<MeshMaterials>(mesh_materials);
    if (const Input word = in["onLayoutChange"])
        options.saves.on_layout_change = word.choice<LayoutChange>(layout_changes);
    // No more than the module's memory can hold.
    if (const Input bytes = in["chunkBudget"]) options.chunk_budget = bytes.whole<std::int32_t>();
    in["saveInterval"].read(options.saves.interval);
    in["smokeBudget"].read(options.smoke_budget);
    in["waterBudget"].read(options.water_budget);
    in["slideBudget"].read(options.slide_budget);
    in["structureBudget"].read(options.structure_budget);
    in["visuals"].read(options.visuals);
    in["collision"].read(options.collision);
    in["maxEditVoxels"].read(options.max_edit_voxels);
    in["historySteps"].read(options.history_steps);
    options.own_ground = read_ground_height(in["ownGround"]);
    return options;
}

}  // namespace karst::web
