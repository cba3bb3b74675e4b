#include "console/command.hpp"
#include "game/names.hpp"
#include "scene/tool_keys.hpp"

namespace karst::console {
namespace {

Result<Digger*> find_digger(game::Session& session, Arguments& arguments) {
    const AuthorId player = read_player(arguments.settings()).value_or(AuthorId{});
    if (arguments.settings().failed()) return arguments.finish().error();
    return session.authority()->digger(player);
}

Result<Fields> equip(game::Session& session, Arguments& arguments) {
    const Result<Digger*> digger = find_digger(session, arguments);
    if (!digger) return digger.error();
    DiggerDef def = (*digger)->def();
    read_digger(arguments.settings(), def, game::material_names(session.world()));
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();
    return no_fields((*digger)->set_def(def));
}

Result<Fields> retool(game::Session& session, Arguments& arguments) {
    const Result<Volume> volume = find_volume(session.world(), arguments.text(0));
    if (!volume) return volume.error();
    ToolShape tool = volume->def().tool;
    read_tool(arguments.settings(), tool);
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();
    return no_fields(session.world().set_tool(volume->id(), tool));
}

Result<Fields> supply(game::Session& session, Arguments& arguments) {
    const Result<Digger*> found = find_digger(session, arguments);
    if (!found) return found.error();
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();
    Digger& digger = **found;
    if (arguments.has(0)) {
        if (const Result<> set = digger.set_supply(arguments.number(0)); !set) return set.error();
    }
    return Fields{{"free", !digger.def().supply}, {"supply", digger.supply()}};
}

Result<Fields> protect(game::Session& session, Arguments& arguments) {
    const auto [low, high] = arguments.bounds(1);
    Box box{low + (high - low) / 2, high - low};
    arguments.settings().read("rotation", box.rotation);
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();
    return no_fields(session.world().protect({arguments.text(0), box}));
}

Result<Fields> unprotect(game::Session& session, const Arguments& arguments) {
    return no_fields(session.world().unprotect(arguments.text(0)));
}

Result<Fields> list_protected(game::Session& session, const Arguments& /*arguments*/) {
    const Result<std::vector<ProtectedRegion>> regions = session.world().protected_regions();
    if (!regions) return regions.error();
    Rows rows;
    for (const auto& [name, box] : *regions) {
        Fields fields{{"name", name}, {"position", box.centre}, {"size", box.size}};
        if (const Rotation turn = box.rotation; turn != Rotation{})
            fields.push_back({"quaternion", Numbers{turn.x, turn.y, turn.z, turn.w}});
        rows.push_back(std::move(fields));
    }
    return Fields{{"regions", std::move(rows)}};
}

}  // namespace

std::vector<Command> rule_commands() {
    return {
        {"equip", "Change a player's tool and rules", Needs::authority, equip,
         "player, and the keys of a scene's [player], as in tool.shape=box"},
        {"retool VOLUME", "Change a volume's tool", Needs::authority, retool,
         "shape size offset power smoothing"},
        {"supply [AMOUNT]", "Show or set a player's supply", Needs::authority, supply, "player"},
        {"protect NAME X1 Y1 Z1 X2 Y2 Z2", "Keep all players from changing a box", Needs::authority,
         protect, "rotation"},
        {"unprotect NAME", "Lift a region's protection", Needs::authority, unprotect},
        {"protected", "List the protected regions", Needs::authority, list_protected},
    };
}

}  // namespace karst::console
