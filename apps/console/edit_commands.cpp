#include "console/command.hpp"

namespace karst::console {
namespace {

Sphere sphere(const Arguments& arguments) { return {arguments.position(0), arguments.number(3)}; }

Result<Fields> dig(game::Session& session, const Arguments& arguments) {
    return edit_fields(session.world().edit(Dig{{sphere(arguments)}}));
}

Result<Fields> build(game::Session& session, const Arguments& arguments) {
    return edit_fields(session.world().edit(Build{{sphere(arguments)}, arguments.text(4)}));
}

}  // namespace

Counts counts_by_name(const Amounts& amounts) {
    Counts counts;
    for (const Amount& amount : amounts) counts[amount.name] += amount.voxels;
    return counts;
}

Result<Fields> edit_fields(const Result<EditResult>& result) {
    if (!result) return result.error();
    return Fields{{"changed", result->changed},
                  {"dug", counts_by_name(result->dug)},
                  {"built", counts_by_name(result->built)},
                  {"fell", counts_by_name(result->fell)}};
}

std::vector<Command> edit_commands() {
    return {
        {"dig X Y Z RADIUS", "Remove the rock in a sphere", Needs::authority, dig},
        {"build X Y Z RADIUS MATERIAL", "Fill the air in a sphere", Needs::authority, build},
    };
}

}  // namespace karst::console
