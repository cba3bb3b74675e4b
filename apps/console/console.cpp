#include "console/console.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "console/command.hpp"
#include "console/words.hpp"
#include "game/names.hpp"
#include "scene/user_text.hpp"

namespace karst::console {
namespace {

using game::Role;

/// A ray takes one for each edited cell on its way.
constexpr int most_fetches = 1000;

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

/// For the word at `index` of a command, whose name is word 0.
std::vector<std::string> choices_for(const Command& command, std::size_t index,
                                     const World& world) {
    const std::vector<std::string> usage = *split_words(command.usage);
    const auto is = [&](std::string_view kind) {
        return index < usage.size() && usage[index].find(kind) != std::string::npos;
    };
    std::vector<std::string> choices(command.words.begin(), command.words.end());
    const auto add = [&](const auto& names) {
        choices.insert(choices.end(), names.begin(), names.end());
    };
    if (is("TOOL")) add(game::tool_names);
    if (is("BRUSH")) add(game::brush_names);
    if (is("MATERIAL")) add(game::material_names(world));
    for (const Volume& volume : world.volumes()) {
        const std::string& name = volume.def().name;
        if (is("VOLUME"))
            choices.push_back(name.find(' ') == std::string::npos ? name : '"' + name + '"');
    }
    // Settings with a comma are a description, not a list of keys.
    if (index < usage.size() || command.settings.find(',') != std::string::npos) return choices;
    const std::vector<std::string> keys = *split_words(command.settings);
    for (const std::string& key : keys) choices.push_back(key + '=');
    return choices;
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
        // A client's command that lacks ground has changed nothing, and runs again when it is here.
        int idle_rounds = 0;
        for (int round = 0;; ++round) {
            Result<Fields> fields = run_once(*command, words.subspan(1));
            if (fields || fields.error().code != ErrorCode::not_loaded ||
                session.role() != Role::client || idle_rounds > 1 || round == most_fetches)
                return fields;
            const Result<bool> has_fetched = session.fetch();
            if (!has_fetched) return has_fetched.error();
            idle_rounds = *has_fetched ? 0 : idle_rounds + 1;
        }
    }

    Result<Fields> run_once(const Command& command, std::span<const std::string> words) {
        Result<Arguments> arguments =
            Arguments::parse({command.usage, !command.settings.empty(), command.more}, words);
        if (!arguments) return arguments.error();
        return command.run(session, *arguments);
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
    for (const auto topic :
         {edit_commands,   erosion_commands, history_commands, query_commands,  voxel_commands,
          region_commands, foliage_commands, event_commands,   player_commands, path_commands,
          smoke_commands,  water_commands,   rule_commands,    mesh_commands,   volume_commands,
          body_commands,   ground_commands,  tile_commands,    spline_commands, save_commands,
          server_commands, world_commands}) {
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

void Console::add(Command command) {
    std::erase_if(parts_->commands,
                  [&](const Command& old) { return old.name() == command.name(); });
    parts_->commands.push_back(std::move(command));
}

std::vector<std::string> Console::complete(std::string_view line) const {
    Result<std::vector<std::string>> words = split_words(line);
    if (!words) return {};
    if (words->empty() || line.ends_with(' ')) words->emplace_back();
    std::vector<std::string> choices;
    for (const Command& command : parts_->commands) {
        if (!obstacle(command.needs, parts_->session.role()).empty()) continue;
        if (words->size() == 1) {
            choices.emplace_back(command.name());
        } else if (command.name() == words->front()) {
            choices = choices_for(command, words->size() - 1, parts_->session.world());
        }
    }
    std::erase_if(choices,
                  [&](const std::string& word) { return !word.starts_with(words->back()); });
    std::ranges::sort(choices);
    return choices;
}

std::optional<Answer> Console::run(std::string_view line) {
    const Result<std::vector<std::string>> words = split_words(line);
    if (words && words->empty()) return std::nullopt;
    const Result<Fields> fields = words ? parts_->run(*words) : words.error();
    return Answer{static_cast<bool>(fields),
                  parts_->format == Format::json ? to_json(fields) : to_text(fields)};
}

bool Console::quit_requested() const { return parts_->quit; }

}  // namespace karst::console
