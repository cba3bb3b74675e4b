#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <random>
#include <sstream>
#include <thread>

#include <fmt/format.h>

#include "console/command.hpp"
#include "console/metrics.hpp"

namespace karst::console {
namespace {

Result<Fields> list_players(game::Session& session, const Arguments& /*arguments*/) {
    Rows rows;
    if (const game::Hosting* hosting = session.hosting()) {
        for (const auto& [author, identity, feet] : hosting->players())
            rows.push_back({{"player", std::int64_t{author.value}},
                            {"position", feet},
                            {"identity", identity}});
    } else {
        for (const game::OtherPlayer& other : session.others()) {
            if (game::is_creature(other)) continue;
            rows.push_back(
                {{"player", std::int64_t{other.author.value}}, {"position", other.feet}});
        }
    }
    return Fields{{"players", std::move(rows)}};
}

Result<Fields> kick(game::Session& session, const Arguments& arguments) {
    const Result<int> player = arguments.count(0, std::numeric_limits<int>::max());
    if (!player) return player.error();
    return no_fields(
        session.hosting()->kick({static_cast<std::uint32_t>(*player)},
                                arguments.has(1) ? arguments.text(1) : "kicked by the operator"));
}

Result<Fields> show_metrics(game::Session& session, const Arguments& /*arguments*/) {
    Lines lines;
    std::istringstream text(metrics_of(session));
    for (std::string line; std::getline(text, line);) lines.push_back(line);
    return Fields{{"metrics", std::move(lines)}};
}

void add_amounts(Amounts& sum, const Amounts& more) {
    for (const Amount& amount : more) {
        const auto found = std::ranges::find(sum, amount.name, &Amount::name);
        if (found == sum.end()) {
            sum.push_back(amount);
        } else {
            found->voxels += amount.voxels;
        }
    }
}

/// Digging is much faster than saving, so it waits here whenever memory has passed its budget.
/// A server's players play on meanwhile.
Result<> let_world_catch_up(game::Session& session, game::Stopwatch& clock) {
    game::Authority& authority = *session.authority();
    while (true) {
        if (auto served = session.hosting() != nullptr ? session.step({}, clock.lap()) : Result<>{};
            !served)
            return served;
        authority.update();
        if (Result<> going = authority.check_interruption(); !going) return going;
        if (!session.world().stats().over_budget) return {};
        if (authority.has_save()) return session.world().save();
        std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
}

Result<Fields> stress(game::Session& session, Arguments& arguments) {
    World& world = session.world();
    std::string name = world.volumes().empty() ? "" : world.volumes()[0].def().name;
    double reach = 2000;
    arguments.settings().read("volume", name);
    arguments.settings().read("reach", reach, scene::lengths);
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();
    const Result<int> count = arguments.count(0, 1'000'000);
    const Result<Volume> volume = count ? find_volume(world, name) : count.error();
    if (!volume) return volume.error();
    const double seed = arguments.number(1);
    if (seed < 0 || seed > 1e15 || seed != std::floor(seed))
        return Error{.message = "SEED must be a whole number, 0 or more"};

    // Not a standard distribution, which would give other holes on another system.
    std::mt19937_64 random(static_cast<std::uint64_t>(seed));
    const auto between = [&](double low, double high) {
        return low + (high - low) * static_cast<double>(random() >> 11) * 0x1p-53;
    };
    const auto along = [&](double WorldPos::* axis) {
        const double middle = volume->transform().position.*axis;
        return between(std::max(volume->bounds().min.*axis, middle - reach),
                       std::min(volume->bounds().max.*axis, middle + reach));
    };
    game::Stopwatch clock;
    EditResult sum;
    std::int64_t holes = 0;
    for (int tries = 0; holes < *count && tries < 4 * *count + 100; ++tries) {
        const double x = along(&WorldPos::x);
        const double z = along(&WorldPos::z);
        const double radius = between(2, 6) * volume->def().voxel_size;
        const auto height = world.ground_height(x, z, {{volume->id()}});
        if (height && !*height) continue;
        const Result<EditResult> dug =
            height ? world.edit(Dig{{Sphere{{x, **height, z}, radius}}}) : height.error();
        if (!dug) return dug.error();
        sum.changed = sum.changed || dug->changed;
        add_amounts(sum.dug, dug->dug);
        add_amounts(sum.fell, dug->fell);
        if (++holes % 100 != 0) continue;
        if (const Result<> caught_up = let_world_catch_up(session, clock); !caught_up) {
            return Error{caught_up.error().code, fmt::format("stopped after {} holes: {}", holes,
                                                             caught_up.error().message)};
        }
    }
    Fields fields = *edit_fields(sum);
    fields.push_back({"holes", holes});
    return fields;
}

}  // namespace

std::vector<Command> server_commands() {
    return {
        {"players", "List the other players", Needs::nothing, list_players},
        {"kick NUMBER [TEXT]", "Drop a player, and tell them why", Needs::guests, kick},
        {"metrics", "Show the server's figures as Prometheus reads them", Needs::guests,
         show_metrics},
        {"stress COUNT SEED", "Dig random holes into the ground", Needs::authority, stress,
         "volume reach"},
    };
}

}  // namespace karst::console
