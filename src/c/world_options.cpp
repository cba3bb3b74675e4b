#include "c/definitions.hpp"
#include "c/hosts.hpp"
#include "c/options.hpp"

namespace karst::c_api {
namespace {

SaveOptions save_options_of(const karst_world_def& def, Storage* journal) {
    if (def.migrates != 0 && def.sets_aside != 0) refuse("set migrates or sets_aside, not both");
    SaveOptions saves{.shard = text_of(def.shard), .journal = journal};
    if (def.migrates != 0) saves.on_layout_change = LayoutChange::migrate;
    if (def.sets_aside != 0) saves.on_layout_change = LayoutChange::set_aside;
    set_if_given(saves.interval, def.save_interval);
    set_if_given(saves.journal_name, text_of(def.journal_name));
    set_if_given(saves.max_interiors, def.max_interiors, "max_interiors");
    set_if_given(saves.max_set_aside, def.max_set_aside, "max_set_aside");
    return saves;
}

MeshOutput mesh_output_of(const karst_world_def& def) {
    MeshOutput output{
        .materials = def.has_weights != 0 ? MeshMaterials::weights : MeshMaterials::sections,
        .up = def.is_z_up != 0 ? UpAxis::z : UpAxis::y,
        .handedness = def.is_left_handed != 0 ? Handedness::left : Handedness::right,
        .winding = def.is_clockwise != 0 ? Winding::clockwise : Winding::counter_clockwise};
    set_if_given(output.units_per_metre, def.units_per_metre);
    return output;
}

}  // namespace

MeshBudget budget_of(const karst_mesh_budget& budget) {
    MeshBudget own;
    set_if_given(own.start_up, budget.start_up);
    set_if_given(own.streaming, budget.streaming);
    set_if_given(own.edits, budget.edits);
    return own;
}

Hosted hosted_by(const karst_world_def& def) {
    if (def.storage != nullptr && def.database != nullptr)
        refuse("set storage or database, not both");
    if (def.physics != nullptr && def.physics_engine != nullptr)
        refuse("set physics or physics_engine, not both");
    Hosted hosted{.jobs = jobs_of(def.jobs)};
    if (def.storage != nullptr) hosted.storage = storage_of(def.storage);
    if (def.database != nullptr) hosted.storage = def.database->storage;
    if (def.journal != nullptr) hosted.journal = def.journal->storage;
    if (def.physics != nullptr) hosted.physics = physics_of(def.physics);
    if (def.physics_engine != nullptr) hosted.physics = def.physics_engine->physics;
    WorldOptions& options = hosted.options;
    options = {.threads = def.threads,
               .jobs = hosted.jobs.get(),
               .storage = hosted.storage.get(),
               .saves = save_options_of(def, hosted.journal.get()),
               .mesh_output = mesh_output_of(def),
               .mesh_budget = budget_of(def.mesh_budget),
               .visuals = def.has_no_visuals == 0,
               .collision = def.has_no_collision == 0,
               .generators = generators_of(def.generators, def.generator_count),
               .physics = hosted.physics.get(),
               .debris = def.has_no_debris == 0};
    set_if_given(options.smoke_budget, def.smoke_budget);
    set_if_given(options.structure_budget, def.structure_budget);
    set_if_given(options.water_budget, def.water_budget);
    set_if_given(options.slide_budget, def.slide_budget);
    set_if_given(options.chunk_budget, def.chunk_budget);
    set_if_given(options.max_edit_voxels, def.max_edit_voxels);
    set_if_given(options.history_steps, def.history_steps, "history_steps");
    set_if_given(options.remembered_players, def.remembered_players, "remembered_players");
    if (def.own_ground != nullptr) options.own_ground = std::bind_front(def.own_ground, def.user);
    return hosted;
}

}  // namespace karst::c_api
