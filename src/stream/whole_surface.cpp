#include "stream/whole_surface.hpp"

#include <set>

#include "core/checks.hpp"
#include "stream/scenery.hpp"
#include "stream/welder.hpp"

namespace karst::detail {
namespace {

constexpr std::size_t max_triangles = 50'000'000;
/// Well over what that many triangles take, so that most refusals come before any meshing.
constexpr std::size_t max_pieces = 300'000;

/// In voxels, which floats hold exactly.
MeshSettings settings_to_weld(const VolumeState& volume) {
    MeshSettings settings{.style = volume.def().style};
    settings.style.shading = Shading::smooth;
    return settings;
}

std::optional<std::vector<PieceOrder>> all_at_full_detail(const VolumeState& volume) {
    std::vector<PieceOrder> orders;
    pieces_reading(volume.base().room(), Style::contoured)
        .descend(
            [&](const ChunkBox& box) {
                return orders.size() <= max_pieces && may_have_surface(volume, voxels_of(box));
            },
            [&](ChunkPos at) { orders.push_back({{volume.id(), 0, at.x, at.y, at.z}}); });
    if (orders.size() > max_pieces) return {};
    return orders;
}

std::optional<std::vector<PieceOrder>> all_for(const Viewers& viewers, const VolumeState& volume) {
    constexpr double max_roots = 1 << 15;
    if (nodes_of(volume.base().room(), volume.coarse_levels().coarsest()).count() > max_roots)
        return {};
    Scenery scenery(volume, false);
    scenery.follow(viewers, Deadline::never());
    while (scenery.next()) scenery.step();
    scenery.prepare(Deadline::never());
    std::vector<PieceOrder> orders;
    std::vector<PieceId> dropped;
    scenery.take(orders, dropped);
    return orders;
}

}  // namespace

Result<Surface> whole_surface(const VolumeState& volume, std::optional<WorldPos> viewer) {
    const Error too_large{ErrorCode::too_large, "the surface of volume " +
                                                    in_quotes(volume.def().name) +
                                                    " is too large for one mesh; the limit is " +
                                                    std::to_string(max_triangles) + " triangles"};
    Viewers viewers;
    if (auto added = viewers.add({viewer.value_or(WorldPos{})}); !added) return added.error();
    const auto orders = viewer && volume.def().levels_of_detail ? all_for(viewers, volume)
                                                                : all_at_full_detail(volume);
    if (!orders) return too_large;

    Mesher mesher;
    Welder welder(volume.frame());
    for (const PieceOrder& order : *orders) {
        welder.add(order.id, PieceSource(volume, order, settings_to_weld(volume)).mesh(mesher));
        if (welder.triangles() > max_triangles) return too_large;
    }
    return welder.finish();
}

Surface whole_surface(const std::map<ChunkPos, ChunkRef>& chunks, const VolumeState& volume) {
    const MeshSettings settings = settings_to_weld(volume);
    std::set<PieceId> pieces;
    for (const auto& [position, chunk] : chunks) {
        const VoxelBox rock = ChunkBits::of_signs(chunk->distance).box_in(position);
        if (rock.empty()) continue;
        pieces_reading(rock, Style::contoured).for_each([&](ChunkPos at) {
            pieces.insert({volume.id(), 0, at.x, at.y, at.z});
        });
    }
    Grid grid;
    Mesher mesher;
    Welder welder(volume.frame());
    for (const PieceId& piece : pieces) {
        grid.reset(PieceOrder{piece}.shape(settings.style.style).grid_box());
        grid.view().fill(deep_air, 0);
        chunks_of(grid.box()).for_each([&](ChunkPos at) {
            if (chunks.contains(at)) grid.view().copy_from(at, *chunks.at(at));
        });
        welder.add(piece, mesher.mesh(grid, settings));
    }
    return welder.finish();
}

}  // namespace karst::detail
