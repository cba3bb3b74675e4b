#include "simulation/operations/table.hpp"

namespace karst::simulation {

std::span<const Operation> operations() {
    static const std::vector<Operation> table{
        {"dig", op::dig, 10, 3},
        {"build", op::build, 5, 3},
        {"paint", op::paint, 3, 2},
        {"sculpt", op::sculpt, 4, 1},
        {"explode", op::explode, 5, 3},
        {"build pillars", op::build_pillars, 6},
        {"cut through", op::cut_through, 8},
        {"preview", op::preview, 2},
        {"undo", op::undo, 6, 2},
        {"redo", op::redo, 3, 2},
        {"forget", op::forget, 1},
        {"reset", op::reset, 2, 1},
        {"record", op::record, 2},
        {"apply record", op::apply_record, 2},
        {"export edits", op::export_edits, 1},
        {"import edits", op::import_edits, 2},

        {"add volume", op::add_volume, 2, 2},
        {"move volume", op::move_volume, 2, 1},
        {"redefine volume", op::redefine_volume, 1},
        {"remove volume", op::remove_volume, 1, 1},
        {"unload volume", op::unload_volume, 2},
        {"load volume", op::load_volume, 3},
        {"add tile", op::add_tile, 2, 2},
        {"remove tile", op::remove_tile, 1},
        {"move tile", op::move_tile, 2, 2},
        {"generate tile", op::generate_tile, 1},
        {"plant", op::plant, 2},
        {"uproot", op::uproot, 2},
        {"push bodies", op::push_bodies, 2},

        {"tick", op::tick, 60, 70},
        {"run job", op::run_job, 2},
        {"use tool", op::use_tool, 12},
        {"enter or leave", op::enter_or_leave, 3},
        {"target", op::target, 1},
        {"place player", op::place_player, 3},
        {"equip", op::equip, 4},
        {"set supply", op::set_supply, 1},
        {"rejoin", op::rejoin, 1},
        {"retool", op::retool, 1},
        {"set characters", op::set_characters, 1},
        {"kick", op::kick, 1},
        {"send messages", op::send_messages, 1},

        {"set data", op::set_data, 4},
        {"get data", op::get_data, 1},
        {"save", op::save, 5},
        {"save in background", op::save_in_background, 2},
        {"inspect save", op::inspect_save, 1},
        {"outage", op::outage, 6},
        {"restart", op::restart, 4},
        {"crash", op::crash, 3},

        {"query point", op::query_point, 1},
        {"query ray", op::query_ray, 1},
        {"query body", op::query_body, 1},
        {"query region", op::query_region, 1},
        {"snapshot", op::snapshot, 1},
        {"mesh volume", op::mesh_volume, 1},
        {"move viewer", op::move_viewer, 1},
        {"take meshes", op::take_meshes, 1},
        {"restyle", op::restyle, 1},
        {"bake", op::bake, 1},
        {"add smoke", op::add_smoke, 1},
        {"change smoke", op::change_smoke, 1},
        {"query smoke", op::query_smoke, 1},
    };
    return table;
}

}  // namespace karst::simulation
