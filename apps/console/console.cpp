#include "console/console.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <karst/user_text.hpp>

#include "console/command.hpp"
#include "console/words.hpp"

namespace karst::console {
namespace {

using game::Role;

/// Why a command cannot run in this role; empty if it can.
std::string_view obstacle(Needs needs, Role role) {
    if (needs == Needs::authority && role == Role::client) {
        return "is for the server; a client acts only as its player, with use and walk";
    }
    if (needs == Needs::player && role == Role::server) {
        return "needs a player, and a server has none; join it from another program";
    }
    if (needs == Needs::guests && role != Role::server && role != Role::host)
        return "is for a server";
    if (needs == Needs::own_clock && role != Role::local) {
        return "is for a local world; a server and its clients run by the clock";
    }
    return {};
}

}  // namespace

struct Console::Parts {
    game::Session& session;
    Format format;
    std::vector<Command> commands;
    bool quit = false;

    Result<Fields> run(std::span<const std::string> words) {
        const auto command = std::ranges::find(commands, lower_case(words[0]), &Command::name);
        if (command == commands.end()) return unknown(words[0]);
        if (const std::string_view why = obstacle(command->needs, session.role()); !why.empty()) {
            const ErrorCode code = command->needs == Needs::authority ? ErrorCode::not_authority
                                                                      : ErrorCode::not_allowed;
            return Error{code, fmt::format("{} {}", command->name(), why)};
        }
        Result<Arguments> arguments = Arguments::parse(
            {command->usage, !command->settings.empty(), command->more}, words.subspan(1));
        if (!arguments) return arguments.error();
        return command->run(session, *arguments);
    }

    Error unknown(std::string_view word) const {
        std::vector<std::string_view> names(commands.size());
        std::ranges::transform(commands, names.begin(), &Command::name);
        return {ErrorCode::not_found,
                fmt::format("unknown command {}; {}", in_quotes(word), suggest(word, names))};
    }

    Fields help() const {
        Lines lines;
        for (const Command& command : commands) {
            if (!obstacle(command.needs, session.role()).empty()) continue;
            lines.push_back(fmt::format("{:<32} {}", command.usage, command.help));
            if (!command.more.empty()) lines.push_back(fmt::format("  [{}]...", command.more));
            if (!command.settings.empty()) lines.push_back("  KEY=VALUE: " + command.settings);
        }
        return {{"commands", lines}};
    }
};

Console::Console(game::Session& session, Format format)
    : parts_(std::make_unique<Parts>(Parts{session, format})) {
    std::vector<Command>& commands = parts_->commands;
    for (const auto topic : {edit_commands, history_commands, query_commands, foliage_commands,
                             event_commands, player_commands, path_commands, smoke_commands,
                             rule_commands, mesh_commands, volume_commands, ground_commands,
                             tile_commands, save_commands, server_commands, world_commands}) {
        std::ranges::move(topic(), std::back_inserter(commands));
    }
    commands.push_back({"help", "List the commands", Needs::nothing,
                        [this](game::Session&, const Arguments&) { return parts_->help(); }});
    add("quit", "End the program", [this](std::span<const double>) {
        parts_->quit = true;
        return Result<>();
    });
}

Console::~Console() = default;

void Console::add(std::string_view usage, std::string_view help, NumberCommand command) {
    auto run = [command = std::move(command)](game::Session&,
                                              const Arguments& arguments) -> Result<Fields> {
        if (const Result<> done = command(arguments.numbers()); !done) return done.error();
        return Fields{};
    };
    parts_->commands.push_back(
        {std::string(usage), std::string(help), Needs::nothing, std::move(run)});
}

void Console::add(Command command) { parts_->commands.push_back(std::move(command)); }

std::optional<Answer> Console::run(std::string_view line) {
    const Result<std::vector<std::string>> words = split_words(line);
    if (words && words->empty()) return std::nullopt;
    const Result<Fields> fields = words ? parts_->run(*words) : words.error();
    return Answer{static_cast<bool>(fields),
                  parts_->format == Format::json ? to_json(fields) : to_text(fields)};
}

bool Console::quit_requested() const { return parts_->quit; }

}  // namespace karst::console
