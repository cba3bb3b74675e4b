#include <algorithm>

#include <fmt/format.h>

#include "console/ask.hpp"
#include "console/command.hpp"

namespace karst::console {
namespace {

Result<Fields> pour(game::Session& session, const Arguments& arguments) {
    const Result<double> poured =
        session.world().water().pour(arguments.position(0), arguments.number(3));
    if (!poured) return poured.error();
    return Fields{{"poured", *poured}};
}

Fields totals_of(const Water& water) {
    const WaterTotals totals = water.totals();
    const auto cubic_metres = [&](std::int64_t units) {
        return static_cast<double>(units) * totals.unit;
    };
    Fields fields{{"cubic_metres", totals.cubic_metres()},
                  {"resting", totals.is_resting},
                  {"poured", cubic_metres(totals.poured)},
                  {"from_springs", cubic_metres(totals.from_springs)},
                  {"from_sea", cubic_metres(totals.from_sea)},
                  {"drained", cubic_metres(totals.drained)},
                  {"fell_out", cubic_metres(totals.fell_out)},
                  {"hash", fmt::format("{:016x}", water.hash())}};
    if (const std::optional<double> sea = water.def().sea_level)
        fields.push_back({"sea_level", *sea});
    return fields;
}

Result<Fields> show_water(game::Session& session, const Arguments& arguments) {
    if (!arguments.has(0)) return totals_of(session.world().water());
    const auto found = ask(
        session, [&](const WorldQueries& world) { return world.water_at(arguments.position(0)); });
    if (!found) return found.error();
    if (!*found) return Fields{{"wet", false}};
    const WaterSample& sample = **found;
    return Fields{{"wet", true},
                  {"surface", sample.surface},
                  {"depth", sample.depth},
                  {"flow", sample.flow},
                  {"sea", sample.is_sea}};
}

Result<Fields> set_sea(game::Session& session, const Arguments& arguments) {
    Water water = session.world().water();
    WaterDef def = water.def();
    def.sea_level = arguments.has(0) ? std::optional(arguments.number(0)) : std::nullopt;
    return no_fields(water.set_def(def));
}

/// Puts an item in place of any at its position, or with `removes` only takes those out.
template <class Item>
Result<Fields> replace(game::Session& session, std::vector<Item> WaterDef::* list, const Item& item,
                       bool removes) {
    Water water = session.world().water();
    WaterDef def = water.def();
    const auto is_there = [&](const Item& it) { return it.position == item.position; };
    if (std::erase_if(def.*list, is_there) == 0 && removes)
        return Error{ErrorCode::not_found, "there is none at that point; `sources` lists them"};
    if (!removes) (def.*list).push_back(item);
    return no_fields(water.set_def(def));
}

Result<Fields> set_lake(game::Session& session, const Arguments& arguments) {
    Lake lake{arguments.position(0)};
    if (arguments.has(3)) lake.radius = arguments.number(3);
    const Water water = session.world().water();
    const WaterTotals before = water.totals();
    const Result<Fields> done = replace(session, &WaterDef::lakes, lake, lake.radius == 0);
    if (!done) return done.error();
    return Fields{
        {"poured", static_cast<double>(water.totals().poured - before.poured) * before.unit}};
}

template <std::vector<WaterSource> WaterDef::* sources>
Result<Fields> set_source(game::Session& session, const Arguments& arguments) {
    const WaterSource source{arguments.position(0), arguments.number(3)};
    return replace(session, sources, source, source.rate == 0);
}

Result<Fields> list_sources(game::Session& session, const Arguments& /*arguments*/) {
    const auto rows_of = [](const std::vector<WaterSource>& sources) {
        Rows rows;
        for (const auto& [position, rate] : sources)
            rows.push_back({{"position", position}, {"rate", rate}});
        return rows;
    };
    const WaterDef def = session.world().water().def();
    Rows lakes;
    for (const auto& [position, radius] : def.lakes)
        lakes.push_back({{"position", position}, {"radius", radius}});
    return Fields{{"lakes", std::move(lakes)},
                  {"springs", rows_of(def.springs)},
                  {"drains", rows_of(def.drains)}};
}

Result<Fields> reset_water(game::Session& session, const Arguments& /*arguments*/) {
    return no_fields(session.world().water().reset());
}

}  // namespace

std::vector<Command> water_commands() {
    return {
        {"pour X Y Z CUBIC_METRES", "Add water, or with a negative amount take some away",
         Needs::authority, pour},
        {"water [X Y Z]", "Tell how much water there is, or what is at a point", Needs::nothing,
         show_water},
        {"sea [Y]", "Set the level of the sea, or without one take it away", Needs::authority,
         set_sea},
        {"lake X Y Z [RADIUS]", "Fill a hollow up to a point; a radius of 0 forgets it",
         Needs::authority, set_lake},
        {"spring X Y Z RATE", "Let in cubic metres a second at a point; 0 removes it",
         Needs::authority, set_source<&WaterDef::springs>},
        {"drain X Y Z RATE", "Let out the water above a point; 0 removes it", Needs::authority,
         set_source<&WaterDef::drains>},
        {"sources", "List the lakes, the springs and the drains", Needs::authority, list_sources},
        {"reset-water", "Take all water away, and fill the lakes again", Needs::authority,
         reset_water},
    };
}

}  // namespace karst::console
