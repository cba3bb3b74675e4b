#pragma once

#include <cmath>
#include <span>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "game/hosted_world.hpp"
#include "game/hosting.hpp"
#include "game/password_input.hpp"
#include "game/save_place.hpp"
#include "scene/user_text.hpp"

// What the programs' command lines share. Only the file that parses one includes this.
namespace karst::console {

/// Unlike CLI::Range, this refuses NaN. It also lets `word` pass, if there is one.
inline CLI::Validator between(double least, double most, const std::string& range,
                              const char* word = nullptr) {
    auto check = [=](const std::string& text) {
        char* end = nullptr;
        const double value = std::strtod(text.c_str(), &end);
        const bool valid = (!text.empty() && *end == '\0' && value >= least && value <= most) ||
                           (word != nullptr && text == word);
        return valid ? std::string() : "it is \"" + text + "\"; it must be " + range;
    };
    return {check, ""};
}

/// An unset shell variable must not quietly turn a save off.
inline std::string check_filled(const std::string& text) {
    return text.empty() ? "it is empty; it must name a file" : "";
}

/// A URL in a file's place would be quoted, password and all, as a file that is missing.
inline std::string check_path(const std::string& text) {
    return game::is_url(text) ? "it is a URL; it must name a file" : check_filled(text);
}

/// The parser's message, less the URLs that it quotes.
inline std::string without_urls(std::string message, std::span<const char* const> arguments) {
    for (std::string_view argument : arguments) {
        if (argument.starts_with("--")) argument.remove_prefix(argument.find('=') + 1);
        if (!game::is_url(argument)) continue;
        for (auto at = message.find(argument); at != std::string::npos;
             at = message.find(argument)) {
            message.replace(at, argument.size(), "(a URL)");
        }
    }
    return message;
}

/// Those that say how a world shares a database.
inline std::array<CLI::Option*, 2> add_fleet_flags(CLI::App& app, game::SaveDef& save) {
    return {
        app.add_option_function<std::string>(
               "--shard", [&save](const std::string& name) { save.shard = name; },
               "This world's name among others in the save; in PostgreSQL, by default the scene's")
            ->type_name("NAME"),
        app.add_option("--lease-time", save.lease_time,
                       "After this long a silent server's volumes are free for others")
            ->type_name("SECONDS")
            ->capture_default_str()
            ->check(between(0.1, 3600, "from 0.1 to 3600 seconds"))};
}

/// Of those that are given, the last in this order counts.
inline void add_password_flags(CLI::App& app, std::string& password, const char* help) {
    const auto take = [&password](const char* flag, Result<std::string> given) {
        if (!given) throw CLI::ValidationError(flag, given.error().message);
        password = *std::move(given);
    };
    app.add_option("--password", password, help)->type_name("TEXT")->envname("KARST_PASSWORD");
    app.add_option_function<std::string>(
           "--password-file",
           [take](const std::string& file) {
               take("--password-file", game::read_password(path_from_text(file)));
           },
           "The same from this file's first line, which other users need not see")
        ->type_name("FILE")
        ->check(check_path);
    app.add_flag_callback(
        "--ask-password", [take] { take("--ask-password", game::ask_for_password()); },
        "The same from the terminal");
}

/// Those of a server, less its address, its identity and its password.
inline std::vector<CLI::Option*> add_serve_flags(CLI::App& app, game::ServeDef& def) {
    const auto number = [&](const char* name, auto& value, const char* help, const char* unit,
                            double least, double most) {
        return app.add_option(name, value, help)
            ->type_name(unit)
            ->capture_default_str()
            ->check(between(least, most, fmt::format("from {} to {}", least, most)));
    };
    const auto set_list = [&def](const std::string& file) {
        def.allow_list = path_from_text(file);
    };
    return {app.add_option_function<std::string>("--allow", set_list,
                                                 "Let in only the identities in this file")
                ->type_name("FILE")
                ->check(check_path),
            app.add_flag("--open", def.is_open,
                         "Listen beyond this machine with no password and no allow list"),
            number("--max-players", def.server.max_players, "How many may join", "N", 1, 10'000),
            number("--byte-rate", def.server.bytes_per_second, "To each client, in a second",
                   "BYTES", 1000, 1e10),
            number("--volume-distance", def.server.volume_distance,
                   "Within which clients have volumes", "METRES", 1, 1e7),
            number("--detail-distance", def.server.detail_distance,
                   "Within which they have full detail", "METRES", 1, 1e7),
            app.add_flag("--log-requests", def.logs_requests,
                         "Log each use of a tool, and each refusal")};
}

inline std::array<CLI::Option*, 2> add_lag_flags(CLI::App& app, double& milliseconds,
                                                 double& percent) {
    return {app.add_option("--lag", milliseconds, "Simulated delay, each way")
                ->type_name("MS")
                ->check(between(0, 5000, "from 0 to 5000 milliseconds")),
            app.add_option("--loss", percent, "Simulated loss of datagrams, each way")
                ->type_name("PERCENT")
                ->check(between(0, 99, "from 0 to 99 percent"))};
}

inline CLI::Option* add_prediction_flag(CLI::App& app, bool& predicts) {
    return app.add_flag_callback(
        "--no-prediction", [&predicts] { predicts = false; },
        "Show an edit only once the server has made it");
}

/// Gives --save. With `needs_place`, those that only make sense for a save need it.
inline CLI::Option* add_save_flags(CLI::App& app, game::SaveDef& save, bool needs_place = true) {
    CLI::Option* place =
        app.add_option("--save", save.place, "Load this file or postgresql:// URL, and save to it")
            ->type_name("SAVE")
            ->check(check_filled);
    const auto of_save = [&](CLI::Option* flag) { return needs_place ? flag->needs(place) : flag; };

    const auto set_interval = [&save](const std::string& text) {
        save.interval = text == "never" ? SaveOptions::never : std::strtod(text.c_str(), nullptr);
    };
    of_save(app.add_option_function<std::string>("--save-interval", set_interval,
                                                 "From a change to its save; by default 3"))
        ->type_name("SECONDS")
        ->check(between(0, 86'400, "from 0 to 86400 seconds, or never", "never"));

    const std::map<std::string, LayoutChange> choices = {{"refuse", LayoutChange::refuse},
                                                         {"set-aside", LayoutChange::set_aside},
                                                         {"migrate", LayoutChange::migrate}};
    const auto choose = [&save, choices](const std::string& word) {
        save.on_layout_change = choices.at(word);
    };
    of_save(app.add_option_function<std::string>(
                "--on-layout-change", choose,
                "For a save of other ground; with --save, by default refuse"))
        ->type_name("CHOICE")
        ->check(CLI::IsMember(choices));
    for (CLI::Option* flag : add_fleet_flags(app, save)) of_save(flag);
    app.add_option("--max-interiors", save.max_interiors, "How many interiors the save may hold")
        ->type_name("N")
        ->capture_default_str()
        ->check(between(0, 1e6, "from 0 to 1000000"));

    const auto set_budget = [&save](double megabytes) {
        save.chunk_budget = std::llround(megabytes * (1 << 20));
    };
    app.add_option_function<double>("--chunk-budget", set_budget,
                                    "Memory for edited chunks far from players; by default 128")
        ->type_name("MB")
        ->check(between(0, 1e7, "from 0 to 10000000 megabytes"));
    return place;
}

}  // namespace karst::console
