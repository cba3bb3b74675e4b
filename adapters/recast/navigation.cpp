#include <algorithm>
#include <karst/navigation.hpp>
#include <limits>
#include <sstream>
#include <string_view>

#include "boxes.hpp"
#include "tile_scheduler.hpp"

namespace karst {
namespace {

constexpr double first_detour = 16;
constexpr double least_height_detour = 32;

struct Limit {
    std::string_view name;
    double value, least, most;
};

Result<> check_limits(std::initializer_list<Limit> limits) {
    for (const auto& [name, value, least, most] : limits) {
        if (value >= least && value <= most) continue;
        std::ostringstream text;
        text << name << " is " << value << "; it must be from " << least << " to " << most;
        return Error{ErrorCode::invalid_argument, text.str()};
    }
    return {};
}

Result<> check_points(std::string_view name, std::initializer_list<WorldPos> points) {
    for (const WorldPos point : points) {
        for (const double metres : {point.x, point.y, point.z}) {
            if (Result<> ok = check_limits({{name, metres, -max_coordinate, max_coordinate}}); !ok)
                return ok;
        }
    }
    return {};
}

Result<> check_ground(const TriangleMesh& mesh) {
    const auto is_known = [&](std::uint32_t index) { return index < mesh.positions.size(); };
    if (mesh.indices.size() % 3 != 0 || !std::ranges::all_of(mesh.indices, is_known)) {
        return Error{
            ErrorCode::invalid_argument,
            "NavigationDef.ground must have three indices of its positions for each triangle"};
    }
    for (const Vec3 position : mesh.positions) {
        if (Result<> ok =
                check_points("a coordinate of NavigationDef.ground", {WorldPos{} + position});
            !ok)
            return ok;
    }
    return {};
}

Result<Path> widen_and_find(recast::TileScheduler& tiles, const recast::WorldGround& world,
                            WorldPos from, WorldPos to, double max_detour) {
    const std::vector<Bounds> areas = tiles.areas();
    Path path;
    for (double detour = std::min(first_detour, max_detour);;
         detour = std::min(2 * detour, max_detour)) {
        const Bounds area =
            recast::grown(recast::joined({from, from}, to),
                          {detour, std::max(least_height_detour, detour / 2), detour});
        // The other areas stay if there is room for them, so that their agents lose no tiles.
        std::vector<Bounds> all = areas;
        all.push_back(area);
        Result<> kept = tiles.keep(std::move(all));
        if (!kept) kept = tiles.keep({area});
        if (!kept) return detour > first_detour ? Result<Path>(path) : kept.error();
        if (const Result<> built = tiles.finish(world); !built) return built.error();
        path = tiles.mesh().find_path(from, to);
        const Bounds inner = recast::grown(area, {-1, -4, -1});
        if (path.reaches_goal || detour >= max_detour || !tiles.mesh().leads_out(from, inner) ||
            !tiles.mesh().leads_out(to, inner))
            return path;
    }
}

Result<Path> search_in(recast::TileScheduler& tiles, const recast::WorldGround& world,
                       WorldPos from, WorldPos to, double max_detour) {
    Result<> ok = check_points("a coordinate of the path", {from, to});
    if (ok) ok = check_limits({{"max_detour", max_detour, 0, Navigation::max_spread}});
    if (!ok) return ok.error();
    std::vector<Bounds> kept = tiles.areas();
    Result<Path> path = widen_and_find(tiles, world, from, to, max_detour);
    ok = tiles.keep(std::move(kept));
    return ok ? path : ok.error();
}

}  // namespace

Result<Navigation> Navigation::create(const NavigationDef& def) {
    const double cell = def.cell_size;
    Result<> ok = check_limits(
        {{"NavigationDef.cell_size", cell, 0.02, 2},
         {"NavigationDef.tile_size", def.tile_size, 16 * cell, 256 * cell},
         {"Agent.radius", def.agent.radius, 0, 32 * cell},
         {"Agent.height", def.agent.height, 2 * cell, 100 * cell},
         {"Agent.climb", def.agent.climb, 0, def.agent.height},
         {"Agent.slope", def.agent.slope, 0, 85},
         {"Agent.wade", def.agent.wade, 0, std::numeric_limits<double>::infinity()},
         {"NavigationDef.threads", static_cast<double>(def.threads), 0, 256},
         {"NavigationDef.budget", def.budget, 0, std::numeric_limits<double>::infinity()}});
    if (ok && def.ground) ok = check_ground(*def.ground);
    if (!ok) return ok.error();
    return Navigation(std::make_unique<recast::TileScheduler>(def));
}

Navigation::Navigation(std::unique_ptr<recast::TileScheduler> tiles) : tiles_(std::move(tiles)) {}
Navigation::Navigation(Navigation&& other) noexcept = default;
Navigation& Navigation::operator=(Navigation&& other) noexcept = default;
Navigation::~Navigation() = default;

Result<> Navigation::keep(std::span<const Bounds> areas) {
    for (const Bounds& area : areas) {
        if (Result<> ok = check_points("a coordinate of an area", {area.min, area.max}); !ok)
            return ok;
        if (!recast::holds(area, area.min))
            return Error{ErrorCode::invalid_argument, "an area's min must not be past its max"};
    }
    return tiles_->keep({areas.begin(), areas.end()});
}

Result<> Navigation::update(const World& world) { return tiles_->update(world); }

Result<> Navigation::finish(const World& world) { return tiles_->finish(tiles_->ground_of(world)); }

Result<Path> Navigation::find_path(WorldPos from, WorldPos to) const {
    if (const Result<> ok = check_points("a coordinate of the path", {from, to}); !ok)
        return ok.error();
    return tiles_->mesh().find_path(from, to);
}

Result<Path> Navigation::search(const World& world, WorldPos from, WorldPos to, double max_detour) {
    return search_in(*tiles_, tiles_->ground_of(world), from, to, max_detour);
}

Task<Path> Navigation::search_task(const NavigationDef& def, const World& world, WorldPos from,
                                   WorldPos to, double max_detour) {
    return [=, ground = recast::WorldGround(world, def.ground != nullptr)]() -> Result<Path> {
        const Result<Navigation> own = create(def);
        return own ? search_in(*own->tiles_, ground, from, to, max_detour) : own.error();
    };
}

std::vector<std::vector<WorldPos>> Navigation::polygons() const {
    return tiles_->mesh().polygons();
}

NavigationStats Navigation::stats() const { return tiles_->stats(); }

}  // namespace karst
