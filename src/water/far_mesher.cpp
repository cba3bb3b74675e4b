#include "water/span_sampler.hpp"
#include "water/surface_mesher.hpp"

namespace karst::detail {
namespace {

constexpr int most_sea_quads = 16, most_lake_quads = 32;
/// Metres above the sea at which ground is taken to be land, whatever is higher up.
constexpr double highest_shore = 8;

/// Adds the vertices of a square grid to a piece as its quads need them.
class GridMesh {
public:
    struct Vertex {
        double y = 0, depth = 0;
        Vec3 flow;
        std::optional<std::uint32_t> index;
    };

    GridMesh(WaterPiece& piece, int quads, double size)
        : piece_(piece),
          side_(quads + 1),
          spacing_(size / quads),
          vertices_(static_cast<std::size_t>(side_) * side_) {}

    double spacing() const { return spacing_; }
    Vertex& at(int x, int z) { return vertices_[z * side_ + x]; }

    void add(int x, int z) {
        const std::array corners{index(x, z), index(x + 1, z), index(x, z + 1),
                                 index(x + 1, z + 1)};
        add_normal(piece_, corners);
        add_quad(piece_, corners);
    }

private:
    std::uint32_t index(int x, int z) {
        Vertex& vertex = at(x, z);
        if (vertex.index) return *vertex.index;
        const auto narrow = [](Vec3 v) {
            return Float3{static_cast<float>(v.x), static_cast<float>(v.y),
                          static_cast<float>(v.z)};
        };
        piece_.positions.push_back(
            narrow({x * spacing_, vertex.y - piece_.transform.position.y, z * spacing_}));
        piece_.normals.emplace_back();
        piece_.flows.push_back(narrow(vertex.flow));
        piece_.depths.push_back(static_cast<float>(std::min(vertex.depth, deepest_shown)));
        return vertex.index.emplace(static_cast<std::uint32_t>(piece_.depths.size() - 1));
    }

    WaterPiece& piece_;
    int side_;
    double spacing_;
    std::vector<Vertex> vertices_;
};

Bounds near_sea_level(Bounds box) {
    box.min.y -= deepest_shown;
    box.max.y += highest_shore;
    return box;
}

/// From a point on the sea's level down to the unedited ground. It is negative on land.
double sea_depth(const VolumeFinder::Volumes& volumes, WorldPos point, Grid& voxels) {
    double depth = deepest_shown;
    for (const VolumeView* volume : volumes) {
        const Frame& frame = volume->frame();
        const VoxelPos top = voxel_at(frame.to_voxels(point + Vec3{0, highest_shore, 0}));
        const std::int32_t bottom = voxel_at(frame.to_voxels(point - Vec3{0, depth, 0})).y;
        const VoxelBox left = VoxelBox{{top.x, bottom, top.z}, top + 1} & volume->extent();
        if (left.empty()) continue;
        voxels.reset(left);
        volume->base().sample(voxels.view());
        for (std::int32_t y = left.size().y - 1; y >= 0; --y) {
            const Steps distance = voxels.distance()[y];
            if (distance >= 0) continue;
            const Vec3 surface =
                centre_of({top.x, left.min.y + y, top.z}) - Vec3{0, to_voxels(distance), 0};
            depth = std::min(depth, point.y - frame.to_world(surface).y);
            break;
        }
    }
    return depth;
}

void add_sea(WaterPiece& piece, const WaterMap& map, const VolumeFinder& finder, double size) {
    const WorldPos first = piece.transform.position;
    const Bounds box = near_sea_level({first, first + Vec3{size, 0, size}});
    VolumeFinder::Volumes volumes = finder.around(box);
    std::erase_if(volumes, [&](const VolumeView* volume) {
        return !holds_water(*volume) || !is_upright(*volume) ||
               !volume->traits().has_lowest_layer ||
               volume->base().side(volume->frame().to_voxels(box)) == Side::air;
    });
    const int quads = volumes.empty() ? 1 : most_sea_quads;
    GridMesh mesh(piece, quads, size);
    const auto point_at = [&](double x, double z) {
        return first + Vec3{x, 0, z} * mesh.spacing();
    };
    Grid voxels;
    Rect{0, quads + 1, 0, quads + 1}.for_each([&](int x, int z) {
        mesh.at(x, z) = {first.y, sea_depth(volumes, point_at(x, z), voxels)};
    });
    // It is left out under high land, where it would show in caves. A designer may have sculpted
    // a bay there, but what players dig has a tile, and is not sea.
    Rect{0, quads, 0, quads}.for_each([&](int x, int z) {
        const double deepest = std::max({mesh.at(x, z).depth, mesh.at(x + 1, z).depth,
                                         mesh.at(x, z + 1).depth, mesh.at(x + 1, z + 1).depth});
        const auto is_edited = [&](const VolumeView* volume) {
            return volume->edits().may_have(chunks_of(
                volume->frame().to_voxels(Bounds{point_at(x, z), point_at(x + 1, z + 1)})));
        };
        const bool is_sculpted = std::ranges::any_of(volumes, is_edited) &&
                                 !map.find(map.grid().tile_at(point_at(x + 0.5, z + 0.5)));
        if (deepest > -mesh.spacing() / 2 || is_sculpted) mesh.add(x, z);
    });
}

void add_stored_water(WaterPiece& piece, const WaterMap& map, TilePos first, int level) {
    const WaterGrid& grid = map.grid();
    const std::int32_t tiles = 1 << level;
    const int blocks = tiles * TileSummary::side, quads = std::min(blocks, most_lake_quads);
    GridMesh mesh(piece, quads, tiles * grid.tile_size());
    std::vector<int> weights(static_cast<std::size_t>(quads + 1) * (quads + 1));
    std::vector<int> wet_blocks(static_cast<std::size_t>(quads) * quads);
    map.search({first.x, first.x + tiles, first.z, first.z + tiles}, [&](TilePos tile,
                                                                         const TileRecord& record) {
        const TileSummary& summary = record.summary();
        Rect{0, TileSummary::side, 0, TileSummary::side}.for_each([&](int x, int z) {
            const TileSummary::Block& block = summary.blocks[z * TileSummary::side + x];
            const Height top = block.level * TileSummary::level_step;
            if (block.depth == 0 || std::abs(top - grid.sea) < cell_units / 2) return;
            const int quad_x = ((tile.x - first.x) * TileSummary::side + x) / (blocks / quads);
            const int quad_z = ((tile.z - first.z) * TileSummary::side + z) / (blocks / quads);
            ++wet_blocks[quad_z * quads + quad_x];
            Rect{quad_x, quad_x + 2, quad_z, quad_z + 2}.for_each([&](int at_x, int at_z) {
                GridMesh::Vertex& mean = mesh.at(at_x, at_z);
                const double share = 1.0 / ++weights[at_z * (quads + 1) + at_x];
                mean.y += (grid.metres(top) - mean.y) * share;
                mean.depth +=
                    (grid.metres((block.depth - 0.5) * TileSummary::depth_step) - mean.depth) *
                    share;
                mean.flow = mean.flow + (block.velocity() - mean.flow) * share;
            });
        });
        return true;
    });
    Rect{0, quads, 0, quads}.for_each([&](int x, int z) {
        if (wet_blocks[z * quads + x] >= blocks / quads) mesh.add(x, z);
    });
}

}  // namespace

WaterPiece mesh_far_water(const WaterMap& map, const VolumeFinder& volumes, TilePos first,
                          int level) {
    const WaterGrid& grid = map.grid();
    WaterPiece piece;
    // A near piece of level water reaches from the centre of its first column to that of the next
    // tile's.
    piece.transform.position = {first.x * grid.tile_size() + grid.cell / 2,
                                grid.has_sea() ? grid.metres(grid.sea) : 0,
                                first.z * grid.tile_size() + grid.cell / 2};
    const std::int32_t tiles = 1 << level;
    if (grid.has_sea()) add_sea(piece, map, volumes, tiles * grid.tile_size());
    if (map.any_in({first.x, first.x + tiles, first.z, first.z + tiles}))
        add_stored_water(piece, map, first, level);
    finish_normals(piece);
    return piece;
}

}  // namespace karst::detail
