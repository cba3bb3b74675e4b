#include "console/ask.hpp"
#include "console/command.hpp"

namespace karst::console {
namespace {

constexpr double longest_detour = 400;

Result<Fields> find_path(game::Session& session, Arguments& arguments) {
    double detour = Navigation::usual_detour;
    arguments.settings().read("detour", detour, {0, longest_detour});
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();
    const WorldPos from = arguments.position(0), to = arguments.position(3);
    Result<Path> path =
        session.hosting() != nullptr
            ? run(session, game::Pathfinder::search_task(session.land(), from, to, detour))
            : session.find_path(from, to, detour);
    if (!path) return path.error();
    return Fields{{"found", path->reaches_goal}, {"points", std::move(path->points)}};
}

Fields creature_fields(const game::OtherPlayer& creature) {
    return {{"creature", std::int64_t{creature.author.value & ~game::creature_mark}},
            {"position", creature.feet}};
}

Result<Fields> list_creatures(game::Session& session, const Arguments& /*arguments*/) {
    Rows rows;
    for (const game::OtherPlayer& other : session.others()) {
        if (game::is_creature(other)) rows.push_back(creature_fields(other));
    }
    return Fields{{"creatures", std::move(rows)}};
}

Result<Fields> add_creature(game::Session& session, const Arguments& arguments) {
    const Result<game::OtherPlayer> added =
        session.authority()->add_creature(arguments.position(0));
    if (!added) return added.error();
    return creature_fields(*added);
}

}  // namespace

std::vector<Command> path_commands() {
    return {{"path X1 Y1 Z1 X2 Y2 Z2", "Find a way on foot between two points", Needs::nothing,
             find_path, "detour"},
            {"creature X Y Z", "Add a creature that follows the nearest player", Needs::authority,
             add_creature},
            {"creatures", "List the creatures", Needs::nothing, list_creatures}};
}

}  // namespace karst::console
