#include <fmt/format.h>

#include "console/command.hpp"
#include "game/names.hpp"
#include "scene/user_text.hpp"

namespace karst::console {
namespace {

constexpr double walk_speed = 5;  // Metres a second.
constexpr double longest_walk = 1000;

bool is_aimed(Tool tool) { return tool <= Tool::sculpt; }

/// Reads "TOOL [DX DY DZ] [MATERIAL]" and the brush, and finishes the settings.
Result<ToolRequest> read_request(Arguments& arguments) {
    const Result<std::size_t> tool = find_word("tool", arguments.text(0), game::tool_names);
    if (!tool) return tool.error();
    ToolRequest request{.tool = static_cast<Tool>(*tool)};
    const bool has_direction = arguments.has(3);
    if (has_direction) request.aim = arguments.vector(1);
    if (is_aimed(request.tool)) arguments.settings().read("at", request.point);
    if (const std::size_t last = has_direction ? 4 : 1; arguments.has(last))
        request.material = arguments.text(last);
    if (request.tool == Tool::enter) {
        arguments.settings().read("interior", request.interior);
        arguments.settings().read("owner", request.owner);
    }
    if (request.tool == Tool::sculpt) {
        const auto brush = arguments.settings().choose("brush", game::brush_names);
        if (brush) request.brush = static_cast<Brush>(*brush);
    }
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();
    if (is_aimed(request.tool) && !has_direction && !request.point) {
        return Error{.message = fmt::format("{} needs a direction: DX DY DZ after it",
                                            game::tool_names[*tool])};
    }
    return request;
}

Result<Fields> use(game::Session& session, Arguments& arguments) {
    bool patient = true;
    arguments.settings().read("wait", patient);
    bool awaits_reply = true;
    arguments.settings().read("reply", awaits_reply);
    const Result<ToolRequest> request = read_request(arguments);
    if (!request) return request.error();
    if (const Result<> waited = patient ? session.wait_for_cap() : Result<>(); !waited) {
        return waited.error();
    }
    if (awaits_reply) return edit_fields(session.use(*request));
    session.take_outcomes();
    session.start_use(*request);
    const std::vector<Result<EditResult>> known = session.take_outcomes();
    return known.empty() ? Fields{} : edit_fields(known.back());
}

Result<Fields> target(game::Session& session, Arguments& arguments) {
    const AuthorId player = read_player(arguments.settings()).value_or(AuthorId{});
    const Result<ToolRequest> request = read_request(arguments);
    if (!request) return request.error();
    const Result<Target> found = session.authority()->target(player, *request);
    if (!found && found.error().code == ErrorCode::out_of_reach) return Fields{{"hit", false}};
    if (!found) return found.error();

    Fields fields =
        with_material({{"hit", true}, {"point", found->point}, {"normal", found->normal}},
                      session.world(), found->volume, found->material);
    const Result<EditResult>& outcome = found->outcome;
    fields.push_back({"allowed", static_cast<bool>(outcome)});
    if (outcome) {
        fields.push_back({"dug", counts_by_name(outcome->dug)});
        fields.push_back({"built", counts_by_name(outcome->built)});
    } else {
        fields.push_back({"reason", outcome.error().message});
        fields.push_back({"code", name_of(outcome.error().code)});
    }
    return fields;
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
        {"use TOOL [DX DY DZ] [MATERIAL]", "Use the player's tool along a direction", Needs::player,
         use, "at brush wait reply interior owner"},
        {"target TOOL [DX DY DZ] [MATERIAL]", "Tell what the player's tool would hit",
         Needs::authority, target, "at brush player"},
        {"walk DX DZ", "Walk that many metres, as far as rock allows", Needs::player, walk},
        {"where", "Tell where the player is", Needs::player, where},
    };
}

}  // namespace karst::console
