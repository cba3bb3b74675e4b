#include "physics/navigation_tiles.hpp"

#include "physics/navigation_overlaps.hpp"

namespace karst::godot {
namespace {

constexpr double tile_size = 16;
/// Metres that a bake reaches past its tile, so that its edges meet those of the next.
constexpr double border = 2;
/// Metres around the way from an agent to its target, and how far along that way at most.
constexpr double detour = 24, max_way = 160;
/// Metres by which a new path must end nearer to its target, for an agent to set out again.
constexpr double least_gain = 0.1;
constexpr std::size_t max_tiles = 1024;

gd::NavigationServer3D server() { return gd::singleton<gd::NavigationServer3D>(); }

std::int32_t square_at(double metres) {
    return static_cast<std::int32_t>(
        std::floor(std::clamp(metres, -max_coordinate, max_coordinate) / tile_size));
}

gd::PackedVector3Array faces_of(const Snapshot& ground, double wading_depth) {
    std::vector<gd::Vector3> corners;
    for (const Piece& piece : ground.mesh()) {
        const Mesh& mesh = piece.mesh;
        for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
            const auto corner = [&](std::size_t k) {
                const auto [x, y, z] = mesh.positions[mesh.indices[i + k]];
                return piece.transform.to_world({x, y, z});
            };
            const WorldPos a = corner(0), b = corner(2), c = corner(1);
            if (ground.water_depth(a + (b - a + (c - a)) / 3) > wading_depth) continue;
            for (const WorldPos point : {a, b, c}) corners.push_back(gd::narrowed(point));
        }
    }
    return gd::packed<gd::PackedVector3Array>(corners);
}

}  // namespace

void NavigationTiles::update(const World& world, std::span<const gd::NavigationAgent3D> agents) {
    if (agents.empty() && tiles_.empty()) return;
    for (auto& [square, tile] : tiles_) tile.distance = INFINITY;
    for (const gd::NavigationAgent3D& agent : agents) {
        const auto body = agent.get_parent().as<gd::Node3D>();
        if (body)
            want(gd::point_of(body.get_global_position()),
                 gd::point_of(agent.get_target_position()));
    }
    for (const Bounds& changed : world.events().reshaped) mark_stale(changed);
    resume(agents);

    int baking = 0;
    auto next = tiles_.end();
    for (auto entry = tiles_.begin(); entry != tiles_.end();) {
        Tile& tile = entry->second;
        if (std::isinf(tile.distance) && (tile.is_stale || tiles_.size() > max_tiles)) {
            entry = tiles_.erase(entry);
            continue;
        }
        if (tile.bake && tile.bake->is_done)
            server().region_set_navigation_mesh(tile.region, std::exchange(tile.bake, {})->mesh);
        baking += tile.bake ? 1 : 0;
        if (tile.is_stale && !tile.bake &&
            (next == tiles_.end() || tile.distance < next->second.distance))
            next = entry;
        ++entry;
    }
    if (next != tiles_.end() && baking < std::max(1, jobs_.worker_count() / 2))
        start_bake(world, next->first, next->second);
}

void NavigationTiles::invalidate() {
    game_geometry_ = {};
    for (auto& [square, tile] : tiles_) tile.is_stale = true;
}

void NavigationTiles::want(WorldPos from, WorldPos to) {
    const Vec3 way = to - from;
    if (!std::isfinite(length(way))) return;
    to = from + way * std::min(1.0, max_way / std::max(length(way), 1.0));
    // Whole tiles up and down too, so that walking uphill seldom causes a bake.
    const double bottom = square_at(std::min(from.y, to.y) - detour) * tile_size;
    const double top = (square_at(std::max(from.y, to.y) + detour) + 1) * tile_size;
    for (std::int32_t x = square_at(std::min(from.x, to.x) - detour);
         x <= square_at(std::max(from.x, to.x) + detour); ++x) {
        for (std::int32_t z = square_at(std::min(from.z, to.z) - detour);
             z <= square_at(std::max(from.z, to.z) + detour); ++z) {
            const auto [entry, is_new] =
                tiles_.try_emplace({x, z}, Tile{{}, bottom, top, INFINITY});
            Tile& tile = entry->second;
            if (bottom < tile.bottom || top > tile.top) {
                const bool is_wanted = !std::isinf(tile.distance);
                tile.bottom = is_wanted ? std::min(bottom, tile.bottom) : bottom;
                tile.top = is_wanted ? std::max(top, tile.top) : top;
                tile.is_stale = true;
            }
            const WorldPos middle{(x + 0.5) * tile_size, from.y, (z + 0.5) * tile_size};
            tile.distance = std::min(tile.distance, length(middle - from));
        }
    }
}

// An agent that has walked to the end of a partial path never asks for another by itself.
void NavigationTiles::resume(std::span<const gd::NavigationAgent3D> agents) {
    const gd::RID map = owner_.self<gd::Node3D>().get_world_3d().get_navigation_map();
    const std::int64_t iteration = server().map_get_iteration_id(map);
    if (std::exchange(map_iteration_, iteration) == iteration) return;
    for (const gd::NavigationAgent3D& agent : agents) {
        // These calls, unlike is_navigation_finished, run none of the game's handlers.
        const auto body = agent.get_parent().as<gd::Node3D>();
        const gd::PackedVector3Array path = agent.get_current_navigation_path();
        if (!body || agent.get_navigation_map() != map || agent.is_target_reached() ||
            path.is_empty() || agent.get_current_navigation_path_index() < path.size() - 1)
            continue;
        const gd::Vector3 target = agent.get_target_position();
        const auto shortfall = [&](const gd::PackedVector3Array& way) {
            return length(gd::point_of(way.get(way.size() - 1)) - gd::point_of(target));
        };
        const gd::PackedVector3Array next = server().map_get_path(
            map, body.get_global_position(), target, true, agent.get_navigation_layers());
        if (!next.is_empty() && shortfall(next) < shortfall(path) - least_gain)
            agent.set_target_position(target);
    }
}

void NavigationTiles::mark_stale(const Bounds& changed) {
    const gd::Vector2i least{square_at(changed.min.x - border), square_at(changed.min.z - border)};
    const gd::Vector2i most{square_at(changed.max.x + border), square_at(changed.max.z + border)};
    for (auto entry = tiles_.lower_bound(least); entry != tiles_.end() && entry->first <= most;
         ++entry) {
        Tile& tile = entry->second;
        tile.is_stale |= least.y <= entry->first.y && entry->first.y <= most.y &&
                         changed.min.y <= tile.top && changed.max.y >= tile.bottom;
    }
}

gd::NavigationMesh NavigationTiles::settings() const {
    if (const auto given = owner_.get<gd::NavigationMesh>("navigation_mesh"))
        return given.duplicate().as<gd::NavigationMesh>();
    const gd::RID map = owner_.self<gd::Node3D>().get_world_3d().get_navigation_map();
    const double cell = server().map_get_cell_size(map);
    const double step = server().map_get_cell_height(map);
    auto mesh = gd::make<gd::NavigationMesh>();
    mesh.set_cell_size(cell);
    mesh.set_cell_height(step);
    mesh.set_agent_radius(std::ceil(0.45 / cell) * cell);
    mesh.set_agent_height(std::ceil(1.7 / step) * step);
    mesh.set_agent_max_climb(std::floor(0.55 / step) * step);
    mesh.set_detail_sample_max_error(0.5);
    mesh.set_parsed_geometry_type(gd::NavigationMesh::PARSED_GEOMETRY_STATIC_COLLIDERS);
    return mesh;
}

void NavigationTiles::start_bake(const World& world, gd::Vector2i square, Tile& tile) {
    const WorldPos corner{square.x * tile_size - border, tile.bottom,
                          square.y * tile_size - border};
    const Bounds box{corner, corner + Vec3{tile_size + 2 * border, tile.top - tile.bottom,
                                           tile_size + 2 * border}};
    const Result<Snapshot> ground = world.snapshot(box);
    // A client fetches the ground meanwhile.
    if (!ground && ground.error().code == ErrorCode::not_loaded) return;
    tile.is_stale = false;
    if (!ground)
        return gd::print_error("KarstWorld cannot bake navigation: " + ground.error().message);

    const auto node = owner_.self<gd::Node3D>();
    if (!game_geometry_) {
        game_geometry_ = gd::make<gd::NavigationMeshSourceGeometryData3D>();
        server().parse_source_geometry_data(settings(), game_geometry_, node.get_viewport());
    }
    const gd::RID map = node.get_world_3d().get_navigation_map();
    if (gd::RID(tile.region).id == 0) {
        tile.region = gd::Owned<gd::NavigationServer3D>(server().region_create());
        // Godot 4.6 loses a change that a region finishes while the map is being built.
        server().region_set_use_async_iterations(tile.region, false);
        server().region_set_map(tile.region, map);
    }
    tile.bake = std::make_shared<Bake>();
    tile.bake->mesh = settings();
    tile.bake->mesh.set_border_size(border);
    tile.bake->mesh.set_edge_max_error(1);
    tile.bake->mesh.set_filter_baking_aabb(gd::Conversion<Bounds>::to_godot(box));
    const double width = server().map_get_cell_size(map);
    const gd::Vector3 cell = gd::narrowed(Vec3{width, server().map_get_cell_height(map), width} *
                                          server().map_get_merge_rasterizer_cell_scale(map));
    jobs_.submit([bake = tile.bake, ground = *ground, game = game_geometry_, cell,
                  wade = owner_.get<double>("wading_depth")] {
        const auto source = gd::make<gd::NavigationMeshSourceGeometryData3D>();
        source.merge(game);
        if (const gd::PackedVector3Array faces = faces_of(ground, wade); !faces.is_empty())
            source.add_faces(faces, {});
        bake->mesh.clear();
        if (source.has_data()) server().bake_from_source_geometry_data(bake->mesh, source);
        remove_overlaps(bake->mesh, cell);
        bake->is_done = true;
    });
}

}  // namespace karst::godot
