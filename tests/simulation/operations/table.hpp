#pragma once

#include <span>
#include <string_view>

#include "simulation/game.hpp"

namespace karst::simulation {

/// Chooses arguments, prints the console's command for them, calls the API, and hands the result
/// to `Game::did` or `Game::asked`. It changes what is saved at most once, since the laws see the
/// world only between steps.
using Play = void(Game& game, Choices& choose);

struct Operation {
    std::string_view name;
    Play* play = nullptr;
    int weight = 1;           ///< How often it is played, beside the others.
    int weight_in_crowd = 0;  ///< The same in a run of 32 clients.
};

std::span<const Operation> operations();

namespace op {

// edits.cpp
Play dig, build, paint, sculpt, explode, copy_region, paste, build_pillars, cut_through, preview,
    undo, redo, forget, reset, record, apply_record, export_edits, import_edits;
// erosion.cpp
Play erode;
// voxels.cpp
Play write_voxels, copy_voxels;
// volumes.cpp
Play add_volume, move_volume, redefine_volume, remove_volume, unload_volume, load_volume,
    prepare_volume, add_tile, remove_tile, move_tile, generate_tile, plant, uproot, push_bodies,
    release, hold, push;
// splines.cpp
Play change_spline;
// players.cpp
Play tick, run_job, use_tool, walk_player, enter_or_leave, target, throw_something, protect,
    place_player, equip, set_supply, rejoin, retool, set_characters, kick, send_messages;
// saves.cpp
Play set_data, get_data, save, save_in_background, inspect_save, outage, journal_outage, restart,
    crash, restore, prune;
// shards.cpp
Play take_over, write_same_key, import_kept;
// queries.cpp
Play query_point, query_load, query_ray, query_body, query_region, snapshot, mesh_volume,
    move_viewer, take_meshes, restyle, bake, add_smoke, change_smoke, query_smoke;
// water.cpp
Play pour, define_water, query_water;
// views.cpp
Play take_view, query_view, query_batch, query_map, prefetch;

}  // namespace op
}  // namespace karst::simulation
