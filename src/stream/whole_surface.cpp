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
MeshSettings settings_to_weld(const VolumeView& volume) {
    MeshSettings settings{.style = volume.style()};
    settings.style.shading = Shading::smooth;
    return settings;
}

Error too_large(const VolumeView& volume) {
    return {ErrorCode::too_large, "the surface of volume " + in_quotes(volume.name()) +
                                      " is too large for one mesh; the limit is " +
                                      std::to_string(max_triangles) + " triangles"};
}

Result<std::vector<PieceRequest>> all_at_full_detail(const VolumeView& volume) {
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

/// None if it is all of full detail.
Result<std::optional<std::vector<PieceRequest>>> levels_for(std::optional<WorldPos> viewer,
                                                            const VolumeState& volume) {
    Viewers viewers;
    if (auto added = viewers.add({viewer.value_or(WorldPos{})}); !added) return added.error();
    if (!viewer || volume.traits().coarsest_level == 0)
        return std::optional<std::vector<PieceRequest>>();
    Result<std::vector<PieceRequest>> orders = all_for(viewers, volume);
    if (!orders) return orders.error();
    return std::optional(*std::move(orders));
}

/// `source_of` gives the PieceSource of an item, or an error.
template <class Items, class SourceOf>
Result<Surface> weld(const VolumeView& volume, const Items& items, const SourceOf& source_of) {
    Mesher mesher;
    MeshWelder welder(volume.frame());
    for (const auto& item : items) {
        const Result<PieceSource> source = source_of(item);
        if (!source) return source.error();
        welder.add(source->id(), source->mesh(mesher));
        if (welder.triangles() > max_triangles) return too_large(volume);
    }
    return welder.finish();
}

}  // namespace

Result<Surface> whole_surface(const VolumeState& volume, std::optional<WorldPos> viewer,
                              const VolumeFinder* others) {
    const auto levels = levels_for(viewer, volume);
    if (!levels) return levels.error();
    const Result<std::vector<PieceRequest>> orders =
        *levels ? **levels : all_at_full_detail(volume);
    if (!orders) return orders.error();
    return weld(volume, *orders, [&](const PieceRequest& order) -> Result<PieceSource> {
        PieceSource source(volume, order, settings_to_weld(volume));
        if (others == nullptr) return source;
        auto nearby = find_nearby(*others, volume, order.shape(volume.style().style), true);
        if (!nearby) return nearby.error();
        source.set_nearby(*std::move(nearby));
        return source;
    });
}

Result<Task<Surface>> closed_surface_task(const VolumeState& volume,
                                          std::optional<WorldPos> viewer) {
    const auto levels = levels_for(viewer, volume);
    if (!levels) return levels.error();
    if (*levels) {
        std::vector<PieceSource> sources;
        for (const PieceRequest& order : **levels)
            sources.emplace_back(volume, order, settings_to_weld(volume));
        return Task<Surface>([view = volume.snapshot(), sources = std::move(sources)] {
            return weld(*view, sources, std::identity{});
        });
    }
    return Task<Surface>([view = volume.snapshot()]() -> Result<Surface> {
        const auto orders = all_at_full_detail(*view);
        if (!orders) return orders.error();
        return weld(*view, *orders, [&](const PieceRequest& order) {
            return PieceSource(*view, nullptr, order, settings_to_weld(*view));
        });
    });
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
