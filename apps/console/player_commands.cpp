#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <karst/user_text.hpp>

#include "console/command.hpp"

namespace karst::console {
namespace {

constexpr double walk_speed = 5;  // Metres a second.
constexpr double longest_walk = 1000;

Result<Tool> find_tool(std::string_view word) {
    constexpr std::array<std::string_view, 2> names = {"dig", "build"};  // In the order of Tool.
    const std::ptrdiff_t index = std::ranges::find(names, lower_case(word)) - names.begin();
    if (index < std::ssize(names)) return static_cast<Tool>(index);
    return Error{ErrorCode::not_found,
                 fmt::format("unknown tool {}; {}", in_quotes(word), suggest(word, names))};
}

Result<Fields> use(game::Session& session, const Arguments& arguments) {
    const Result<Tool> tool = find_tool(arguments.text(0));
    if (!tool) return tool.error();
    return edit_fields(session.use({.tool = *tool,
                                    .aim = arguments.vector(1),
                                    .material = arguments.has(4) ? arguments.text(4) : ""}));
}

Result<Fields> where(game::Session& session, const Arguments& /*arguments*/) {
    return Fields{{"position", session.player().feet()}, {"eye", session.player().eye()}};
}

Result<Fields> walk(game::Session& session, const Arguments& arguments) {
    const Vec3 offset{arguments.number(0), 0, arguments.number(1)};
    const double distance = length(offset);
    if (distance > longest_walk) {
        return Error{ErrorCode::too_large,
                     fmt::format("the walk is {} m; the limit is {} m", distance, longest_walk)};
    }
    const Result<> walked = session.play({normalized(offset) * walk_speed}, distance / walk_speed);
    if (!walked) return walked.error();
    return where(session, arguments);
}

}  // namespace

std::vector<Command> player_commands() {
    return {
        {"use TOOL DX DY DZ [MATERIAL]", "Dig or build as the player, along a direction",
         Needs::player, use},
        {"walk DX DZ", "Walk that many metres, as far as rock allows", Needs::player, walk},
        {"where", "Tell where the player is", Needs::player, where},
    };
}

}  // namespace karst::console
