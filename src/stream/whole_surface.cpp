#include "stream/whole_surface.hpp"

#include <set>

#include "core/checks.hpp"
#include "stream/lod_selection.hpp"
#include "stream/mesh_welder.hpp"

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

Error too_large(const VolumeState& volume) {
    return {ErrorCode::too_large, "the surface of volume " + in_quotes(volume.name()) +
                                      " is too large for one mesh; the limit is " +
                                      std::to_string(max_triangles) + " triangles"};
}

Result<std::vector<PieceRequest>> all_at_full_detail(const VolumeState& volume) {
    if (auto loaded = volume.edits().load(volume.edits().extent()); !loaded) return loaded.error();
    std::vector<PieceRequest> orders;
    for_each_piece(volume, volume.base().room(), [&](const PieceId& id) {
        orders.push_back({id});
        return orders.size() <= max_pieces;
    });
    if (orders.size() > max_pieces) return too_large(volume);
    return orders;
}

Result<std::vector<PieceRequest>> all_for(const Viewers& viewers, const VolumeState& volume) {
    constexpr double max_roots = 1 << 15;
    if (nodes_of(volume.base().room(), volume.coarse_levels().coarsest()).count() > max_roots)
        return too_large(volume);
    LodSelection selection(volume, false);
    if (auto chosen = selection.follow(viewers, Deadline::never()); !chosen) return chosen.error();
    while (selection.next()) selection.step();
    if (auto pinned = selection.prepare(Deadline::never()); !pinned) return pinned.error();
    return selection.orders();
}

}  // namespace

Result<Surface> whole_surface(const VolumeState& volume, std::optional<WorldPos> viewer,
                              const VolumeFinder* others) {
    Viewers viewers;
    if (auto added = viewers.add({viewer.value_or(WorldPos{})}); !added) return added.error();
    const auto orders = viewer && volume.traits().has_levels ? all_for(viewers, volume)
                                                             : all_at_full_detail(volume);
    if (!orders) return orders.error();

    Mesher mesher;
    MeshWelder welder(volume.frame());
    for (const PieceRequest& order : *orders) {
        PieceSource source(volume, order, settings_to_weld(volume));
        if (others != nullptr) {
            auto nearby = find_nearby(*others, volume, order.shape(volume.style().style), true);
            if (!nearby) return nearby.error();
            source.set_nearby(*std::move(nearby));
        }
        welder.add(order.id, source.mesh(mesher));
        if (welder.triangles() > max_triangles) return too_large(volume);
    }
    return welder.finish();
}

Result<std::vector<std::pair<PieceSource, Piece>>> sources_in(const VolumeFinder& volumes,
                                                              const Bounds& region) {
    constexpr std::size_t most = 65'536;
    if (auto checked = check(region); !checked) return checked.error();
    std::vector<std::pair<PieceSource, Piece>> sources;
    for (const VolumeView* volume : volumes.around(region)) {
        if (!volume->is_obstacle()) continue;
        const MeshSettings settings{volume->frame().voxel_size(), volume->style(), {}, true};
        const VoxelBox box = volume->frame().to_voxels(region) & volume->base().room();
        Result<> status = volume->load_index(box.grown(2 * chunk_side));
        for_each_piece(*volume, status ? box : VoxelBox{}, [&](const PieceId& id) {
            const PieceShape shape = PieceRequest{id}.shape(settings.style.style);
            status = volume->edits().load(chunks_of(shape.grid_box()));
            if (!status) return false;
            Result<SharedNearby> nearby = find_nearby(volumes, *volume, shape, true);
            if (!nearby) {
                status = nearby.error();
                return false;
            }
            PieceSource source(*volume, nullptr, {id}, settings);
            source.set_nearby(*std::move(nearby));
            sources.emplace_back(source, source.place({}, *volume));
            return sources.size() <= most;
        });
        if (!status) return status.error();
    }
    if (sources.size() <= most) return sources;
    return Error{ErrorCode::too_large, "the region has more than 65536 pieces; give a smaller one"};
}

}  // namespace karst::detail
