#include <limits>

#include <fmt/format.h>

#include "console/ask.hpp"
#include "console/command.hpp"

namespace karst::console {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr int longest_map_side = 256;

Result<Fields> solid(game::Session& session, const Arguments& arguments) {
    const Result<Sample> sample =
        ask(session, [&](const WorldQueries& rock) { return rock.sample(arguments.position(0)); });
    if (!sample) return sample.error();
    if (!sample->solid()) return Fields{{"solid", false}};
    return with_material({{"solid", true}}, session.world(), sample->volume, sample->material);
}

Result<Fields> density(game::Session& session, const Arguments& arguments) {
    const Result<Sample> sample =
        ask(session, [&](const WorldQueries& rock) { return rock.sample(arguments.position(0)); });
    if (!sample) return sample.error();
    if (!sample->volume) return Fields{{"solid", false}};
    return with_material(
        {{"solid", sample->solid()}, {"distance", sample->distance}, {"normal", sample->normal}},
        session.world(), sample->volume, sample->material);
}

Result<Fields> load_at(game::Session& session, const Arguments& arguments) {
    const Result<Load> found = session.world().structure().load_at(arguments.position(0));
    if (!found) return found.error();
    if (!found->volume) return Fields{{"solid", false}};
    return with_material({{"solid", true},
                          {"share", found->share},
                          {"stress", name_of(found->stress)},
                          {"point", found->place},
                          {"size", found->size}},
                         session.world(), found->volume, {});
}

/// The last of a command's settings to be read.
Result<QueryFilter> finish_with_filter(const World& world, Arguments& arguments,
                                       QueryFilter filter = {}) {
    std::vector<std::string> names;
    arguments.settings().read("volumes", names);
    arguments.settings().read("pass_through", filter.pass_through);
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();
    for (const std::string& name : names) {
        const Result<Volume> volume = find_volume(world, name);
        if (!volume) return volume.error();
        filter.volumes.push_back(volume->id());
    }
    return filter;
}

/// The same, for a query that can stop at water.
Result<QueryFilter> finish_with_water(const World& world, Arguments& arguments) {
    QueryFilter filter;
    arguments.settings().read("water", filter.water);
    return finish_with_filter(world, arguments, filter);
}

Ray read_ray(const Arguments& arguments) {
    return {arguments.position(0), arguments.vector(3),
            arguments.has(6) ? arguments.number(6) : infinity};
}

Capsule read_body(Arguments& arguments) {
    Capsule body{arguments.position(0), arguments.position(0), arguments.number(3)};
    arguments.settings().read("to", body.to);
    return body;
}

Result<Fields> hit_fields(const World& world, const Result<std::optional<Hit>>& cast) {
    if (!cast) return cast.error();
    if (!*cast) return Fields{{"hit", false}};
    const Hit& hit = **cast;
    Fields fields{
        {"hit", true}, {"point", hit.point}, {"normal", hit.normal}, {"distance", hit.distance}};
    if (hit.is_water) fields.push_back({"water", true});
    return with_material(std::move(fields), world, hit.volume, hit.material);
}

Result<Fields> ray(game::Session& session, Arguments& arguments) {
    const World& world = session.world();
    const Result<QueryFilter> filter = finish_with_water(world, arguments);
    if (!filter) return filter.error();
    return hit_fields(world, ask(session, [&](const WorldQueries& rock) {
                          return rock.ray(read_ray(arguments), *filter);
                      }));
}

Result<Fields> pierce(game::Session& session, Arguments& arguments) {
    const World& world = session.world();
    double thickness = infinity;
    arguments.settings().read("thickness", thickness);
    const Result<QueryFilter> filter = finish_with_filter(world, arguments);
    if (!filter) return filter.error();
    const auto passages = ask(session, [&](const WorldQueries& rock) {
        return rock.pierce(read_ray(arguments), thickness, *filter);
    });
    if (!passages) return passages.error();
    Rows rows;
    for (const Passage& passage : *passages) {
        rows.push_back(with_material({{"distance", passage.entry.distance},
                                      {"thickness", passage.thickness()},
                                      {"entry", passage.entry.point},
                                      {"entry_normal", passage.entry.normal},
                                      {"exit", passage.exit.point},
                                      {"exit_normal", passage.exit.normal},
                                      {"emerges", passage.emerges}},
                                     world, passage.entry.volume, passage.entry.material));
    }
    return Fields{{"passages", rows}};
}

Result<Fields> height(game::Session& session, Arguments& arguments) {
    const World& world = session.world();
    const Result<QueryFilter> filter = finish_with_water(world, arguments);
    if (!filter) return filter.error();
    const auto found = ask(session, [&](const WorldQueries& rock) {
        return rock.ground_height(arguments.number(0), arguments.number(1), *filter);
    });
    if (!found) return found.error();
    if (!*found) return Fields{{"hit", false}};
    return Fields{{"hit", true}, {"height", **found}};
}

Result<Fields> top_down_map(game::Session& session, Arguments& arguments) {
    const World& world = session.world();
    const Result<QueryFilter> filter = finish_with_water(world, arguments);
    if (!filter) return filter.error();
    const Result<int> columns = arguments.count(6, longest_map_side);
    if (!columns) return columns.error();
    const Result<int> rows = arguments.count(7, longest_map_side);
    if (!rows) return rows.error();
    const auto map = ask(session, [&](const WorldQueries& rock) {
        return rock.top_down_map(arguments.bounds(0), *columns, *rows, *filter);
    });
    if (!map) return map.error();
    Rows cells;
    for (const MapCell& cell : *map) {
        const std::int64_t index = std::ssize(cells);
        Fields fields{{"column", index % *columns}, {"row", index / *columns}};
        if (cell.volume) fields.push_back({"height", cell.height});
        cells.push_back(with_material(std::move(fields), world, cell.volume, cell.material));
    }
    return Fields{{"cells", std::move(cells)}};
}

Result<Fields> prefetch(game::Session& session, const Arguments& arguments) {
    const Result<Loading> loading = session.world().prefetch(arguments.bounds(0));
    if (!loading) return loading.error();
    return Fields{{"ready", *loading == Loading::ready}};
}

Result<Fields> sweep(game::Session& session, Arguments& arguments) {
    const World& world = session.world();
    const Capsule body = read_body(arguments);
    const Result<QueryFilter> filter = finish_with_filter(world, arguments);
    if (!filter) return filter.error();
    return hit_fields(world, ask(session, [&](const WorldQueries& rock) {
                          return rock.sweep(body, arguments.vector(4), *filter);
                      }));
}

Result<Fields> overlap(game::Session& session, Arguments& arguments) {
    const World& world = session.world();
    const Capsule body = read_body(arguments);
    const Result<QueryFilter> filter = finish_with_filter(world, arguments);
    if (!filter) return filter.error();
    const auto found =
        ask(session, [&](const WorldQueries& rock) { return rock.overlap(body, *filter); });
    if (!found) return found.error();
    if (!*found) return Fields{{"hit", false}};
    const Overlap& deepest = **found;
    return with_material({{"hit", true},
                          {"point", deepest.point},
                          {"normal", deepest.normal},
                          {"depth", deepest.depth}},
                         world, deepest.volume, deepest.material);
}

Result<Fields> count(game::Session& session, const Arguments& arguments) {
    std::optional<Bounds> region;
    if (arguments.has(0)) region = arguments.bounds(0);
    const Result<Amounts> amounts =
        ask(session, [&](const WorldQueries& rock) { return rock.count(region); });
    if (!amounts) return amounts.error();
    return Fields{{"voxels", counts_by_name(*amounts)}};
}

Result<Fields> hash(game::Session& session, const Arguments& arguments) {
    const bool is_whole = !arguments.has(0);
    const Sphere region =
        is_whole ? Sphere{{}, max_coordinate} : Sphere{arguments.position(0), arguments.number(3)};
    Result<std::uint64_t> value = std::uint64_t{0};
    // For the whole, a client has to have all chunks first.
    if (!is_whole || session.role() == game::Role::client)
        value = ask(session, [&](const WorldQueries& rock) { return rock.hash(region); });
    if (value && is_whole) value = session.world().hash();
    if (!value) return value.error();
    return Fields{{"hash", fmt::format("{:016x}", *value)}};
}

Result<Fields> materials(game::Session& session, const Arguments& arguments) {
    const World& world = session.world();
    if (!arguments.has(0) && world.volumes().empty()) return Fields{{"materials", Rows{}}};
    const Result<Volume> volume =
        arguments.has(0) ? find_volume(world, arguments.text(0)) : world.volumes().front();
    if (!volume) return volume.error();
    Rows rows;
    for (const MaterialDef& material : volume->materials()) {
        const auto [red, green, blue] = material.look.colour;
        rows.push_back({{"id", std::int64_t{std::ssize(rows) + 1}},
                        {"name", material.name},
                        {"hardness", std::int64_t{material.hardness}},
                        {"density", material.density},
                        {"friction", material.friction},
                        {"colour", Vec3{red, green, blue}},
                        {"texture", material.look.texture},
                        {"dig_sounds", material.sounds.dig},
                        {"build_sounds", material.sounds.build},
                        {"tag", material.tag}});
    }
    return Fields{{"materials", rows}};
}

}  // namespace

std::vector<Command> query_commands() {
    return {
        {"solid X Y Z", "Tell whether a point is in rock", Needs::nothing, solid},
        {"density X Y Z", "Measure the way to a surface nearby", Needs::nothing, density},
        {"load-at X Y Z", "Measure the stress in rock against its strength", Needs::authority,
         load_at},
        {"ray X Y Z DX DY DZ [MAX]", "Find the first rock along a line", Needs::nothing, ray,
         "volumes pass_through water"},
        {"pierce X Y Z DX DY DZ [MAX]", "List the rock along a line", Needs::nothing, pierce,
         "thickness volumes pass_through"},
        {"height X Z", "Find the highest ground at a place", Needs::nothing, height,
         "volumes pass_through water"},
        {"map X1 Y1 Z1 X2 Y2 Z2 COLUMNS ROWS", "List heights and materials as seen from above",
         Needs::nothing, top_down_map, "volumes pass_through water"},
        {"prefetch X1 Y1 Z1 X2 Y2 Z2", "Have the saved ground in a box read", Needs::nothing,
         prefetch},
        {"sweep X Y Z RADIUS DX DY DZ", "Move a sphere or a capsule until it meets rock",
         Needs::nothing, sweep, "to volumes pass_through"},
        {"overlap X Y Z RADIUS", "Find how deep a sphere or a capsule is in rock", Needs::nothing,
         overlap, "to volumes pass_through"},
        {"count [X1 Y1 Z1 X2 Y2 Z2]", "Count the solid voxels, or those in a box", Needs::nothing,
         count},
        {"hash [X Y Z RADIUS]", "Hash the world, or the chunks at a sphere", Needs::nothing, hash},
        {"materials [VOLUME]", "List a palette", Needs::nothing, materials},
    };
}

}  // namespace karst::console
