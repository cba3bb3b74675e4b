#include "tile_builder.hpp"

#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>
#include <algorithm>
#include <numbers>

#include "boxes.hpp"

namespace karst::recast {
namespace {

// In cells.
constexpr int least_island_area = 16;
constexpr int merged_region_area = 400;
constexpr int longest_edge = 64;
constexpr float outline_error = 1.1F;
constexpr float detail_spacing = 8;
constexpr float detail_error = 1;

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// Recast's steps from triangles to polygons.
class TileBuilder {
public:
    explicit TileBuilder(const TileInput& input) : input_(input), grid_(input.grid) {}

    std::optional<TileData> build() {
        if (!rasterize() || !find_floors()) return std::nullopt;
        if (floors_->spanCount == 0) return TileData{};
        if (!make_polygons() || polygons_->npolys > max_tile_polygons) return std::nullopt;
        return polygons_->npolys == 0 ? TileData{} : pack();
    }

private:
    bool rasterize() {
        const int side = grid_.tile_cells + 2 * grid_.border_cells();
        bool ok = rcCreateHeightfield(&context_, *solid_, side, side,
                                      grid_.to_floats(input_.region.min).data(),
                                      grid_.to_floats(input_.region.max).data(), cell_size_,
                                      static_cast<float>(grid_.cell_height()));
        for (const Piece& piece : input_.rock) {
            const auto corner = [&](std::size_t i) {
                const Float3 at = piece.mesh.positions[piece.mesh.indices[i]];
                return piece.transform.to_world({at.x, at.y, at.z});
            };
            for (std::size_t i = 0; ok && i < piece.mesh.indices.size(); i += 3)
                ok = add({corner(i), corner(i + 1), corner(i + 2)}, false);
        }
        for (const PlantCollider& plant : input_.plants) ok = ok && add(plant.shape);
        if (!ok || !input_.ground) return ok;
        return std::ranges::all_of(input_.ground->triangles(input_.region, input_.patches),
                                   [&](const Triangle& triangle) { return add(triangle, true); });
    }

    /// As eight flat sides with a point at each end. None is a floor, but one may step on a low
    /// one.
    bool add(const Capsule& capsule) {
        constexpr int sides = 8;
        const Vec3 axis =
            capsule.to == capsule.from ? Vec3{.y = 1} : normalized(capsule.to - capsule.from);
        const Vec3 first =
            normalized(cross(axis, std::abs(axis.x) < 0.9 ? Vec3{.x = 1} : Vec3{.z = 1}));
        const auto out = [&](int side) {
            const double angle = 2 * std::numbers::pi * side / sides;
            return (first * std::cos(angle) + cross(axis, first) * std::sin(angle)) *
                   capsule.radius;
        };
        const WorldPos bottom = capsule.from - axis * capsule.radius;
        const WorldPos top = capsule.to + axis * capsule.radius;
        bool ok = true;
        for (int side = 0; side < sides && ok; ++side) {
            const WorldPos a = capsule.from + out(side);
            const WorldPos b = capsule.from + out(side + 1);
            const WorldPos c = capsule.to + out(side + 1);
            const WorldPos d = capsule.to + out(side);
            for (const Triangle& triangle :
                 {Triangle{a, b, c}, {a, c, d}, {b, a, bottom}, {d, c, top}})
                ok = ok && rasterize(triangle, RC_NULL_AREA);
        }
        return ok;
    }

    bool add(const Triangle& triangle, bool is_two_sided) {
        const auto& [a, b, c] = triangle;
        const Bounds box = joined(joined({a, a}, b), c);
        if (!overlap(box, input_.region)) return true;
        has_triangles_ = true;
        const double up = normalized(cross(b - a, c - a)).y;
        // A higher floor may have a ceiling that the snapshot lacks.
        const bool is_floor =
            (is_two_sided ? std::abs(up) : up) >= least_up_ &&
            box.min.y <= input_.region.max.y - grid_.agent.height &&
            input_.water.water_depth(a + (b - a + (c - a)) / 3) <= grid_.agent.wade;
        return rasterize(triangle, is_floor ? RC_WALKABLE_AREA : RC_NULL_AREA);
    }

    bool rasterize(const Triangle& triangle, unsigned char area) {
        const auto& [a, b, c] = triangle;
        return rcRasterizeTriangle(&context_, grid_.to_floats(a).data(), grid_.to_floats(b).data(),
                                   grid_.to_floats(c).data(), area, *solid_, climb_);
    }

    bool find_floors() {
        if (!has_triangles_) return true;
        rcFilterLowHangingWalkableObstacles(&context_, climb_, *solid_);
        rcFilterLedgeSpans(&context_, height_, climb_, *solid_);
        rcFilterWalkableLowHeightSpans(&context_, height_, *solid_);
        return rcBuildCompactHeightfield(&context_, height_, climb_, *solid_, *floors_) &&
               rcErodeWalkableArea(&context_, grid_.radius_cells(), *floors_);
    }

    bool make_polygons() {
        const Owned<rcContourSet> outlines{rcAllocContourSet(), rcFreeContourSet};
        return rcBuildDistanceField(&context_, *floors_) &&
               rcBuildRegions(&context_, *floors_, grid_.border_cells(), least_island_area,
                              merged_region_area) &&
               rcBuildContours(&context_, *floors_, outline_error, longest_edge, *outlines) &&
               rcBuildPolyMesh(&context_, *outlines, DT_VERTS_PER_POLYGON, *polygons_) &&
               rcBuildPolyMeshDetail(&context_, *polygons_, *floors_, detail_spacing * cell_size_,
                                     detail_error * cell_size_, *detail_);
    }

    std::optional<TileData> pack() {
        // Detour's filter passes over a polygon that has no flag.
        std::fill_n(polygons_->flags, polygons_->npolys, 1);
        dtNavMeshCreateParams params{.verts = polygons_->verts,
                                     .vertCount = polygons_->nverts,
                                     .polys = polygons_->polys,
                                     .polyFlags = polygons_->flags,
                                     .polyAreas = polygons_->areas,
                                     .polyCount = polygons_->npolys,
                                     .nvp = polygons_->nvp,
                                     .detailMeshes = detail_->meshes,
                                     .detailVerts = detail_->verts,
                                     .detailVertsCount = detail_->nverts,
                                     .detailTris = detail_->tris,
                                     .detailTriCount = detail_->ntris,
                                     .tileX = input_.tile.x - grid_.home.x,
                                     .tileY = input_.tile.z - grid_.home.z,
                                     .walkableHeight = static_cast<float>(grid_.agent.height),
                                     .walkableRadius = static_cast<float>(grid_.agent.radius),
                                     .walkableClimb = static_cast<float>(grid_.agent.climb),
                                     .cs = polygons_->cs,
                                     .ch = polygons_->ch,
                                     .buildBvTree = true};
        std::copy_n(polygons_->bmin, 3, params.bmin);
        std::copy_n(polygons_->bmax, 3, params.bmax);
        unsigned char* data = nullptr;
        int size = 0;
        if (!dtCreateNavMeshData(&params, &data, &size)) return std::nullopt;
        const Owned<void> owned{data, dtFree};
        return TileData(data, data + size);
    }

    const TileInput& input_;
    const Grid& grid_;
    float cell_size_ = static_cast<float>(grid_.cell_size);
    int height_ = static_cast<int>(std::ceil(grid_.agent.height / grid_.cell_height()));
    int climb_ = static_cast<int>(grid_.agent.climb / grid_.cell_height());
    double least_up_ = std::cos(grid_.agent.slope * std::numbers::pi / 180);
    bool has_triangles_ = false;

    rcContext context_{false};
    Owned<rcHeightfield> solid_{rcAllocHeightfield(), rcFreeHeightField};
    Owned<rcCompactHeightfield> floors_{rcAllocCompactHeightfield(), rcFreeCompactHeightfield};
    Owned<rcPolyMesh> polygons_{rcAllocPolyMesh(), rcFreePolyMesh};
    Owned<rcPolyMeshDetail> detail_{rcAllocPolyMeshDetail(), rcFreePolyMeshDetail};
};

}  // namespace

std::optional<TileData> build_tile(const TileInput& input) { return TileBuilder(input).build(); }

}  // namespace karst::recast
