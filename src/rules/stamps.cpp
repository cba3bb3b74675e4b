#include "rules/stamps.hpp"

#include "core/checks.hpp"
#include "ground/voxelize.hpp"
#include "rules/stamp_grid.hpp"

namespace karst::detail {
namespace {

constexpr std::size_t max_entries = 1024;

/// Sampling between the cells of a model reads up to a cell further than the band.
constexpr int reach_in_voxels = band + 1;

/// Sampling rounds edges off by a part of a cell, which a small stamp shows most and can avoid at
/// the least cost.
int cells_per_voxel(const TriangleMesh& mesh, Vec3 half_size_in_voxels) {
    const Vec3 size = (half_size_in_voxels + Vec3{1, 1, 1} * reach_in_voxels) * 2;
    return mesh.indices.size() / 3 <= 2048 && size.x * size.y * size.z <= 48 * 48 * 48 ? 2 : 1;
}

/// From offsets from `centre`, a point of the mesh, to the volume's voxel space.
Affine to_volume(const Stamp& stamp, Vec3 centre, const Frame& frame) {
    const Rotation back = frame.transform().rotation.inverse();
    const double size = frame.voxel_size();
    Affine map{back * stamp.x / size, back * stamp.y / size, back * stamp.z / size};
    map.origin = frame.to_voxels(stamp.position) + map.of_offset(centre);
    return map;
}

/// Brings the mesh's entry that `fits` to the front, if there is one, and drops those of dead
/// meshes.
template <class Entry, class Fits>
bool recall(std::list<Entry>& entries, const Stamp& stamp, Fits&& fits) {
    entries.remove_if([](const Entry& entry) { return entry.mesh.expired(); });
    const auto found = std::ranges::find_if(entries, [&](const Entry& entry) {
        return fits(entry) && entry.mesh.lock() == stamp.mesh;
    });
    if (found == entries.end()) return false;
    entries.splice(entries.begin(), entries, found);
    return true;
}

}  // namespace

Result<> check(const Stamp& stamp) {
    const double fullness =
        dot(cross(normalized(stamp.x), normalized(stamp.y)), normalized(stamp.z));
    return Checks()
        .that(stamp.mesh != nullptr, "the stamp has no mesh")
        .that(!stamp.mesh || !stamp.mesh->indices.empty(), "the stamp's mesh has no triangles")
        .position("the stamp's position", stamp.position)
        .direction("the stamp's x", stamp.x)
        .direction("the stamp's y", stamp.y)
        .direction("the stamp's z", stamp.z)
        .that(std::abs(fullness) >= 1e-6,
              "the stamp's x, y and z lie in one plane; they must leave it a volume")
        .result();
}

Result<VoxelBox> Stamps::box_of(const Stamp& stamp, const Frame& frame) {
    const auto outline = outline_of(stamp);
    if (!outline) return outline.error();
    const Affine map = to_volume(stamp, outline->centre, frame);
    const Vec3 as_box = map.extent(outline->half_size);
    const Affine ball{map.x * outline->radii.x, map.y * outline->radii.y, map.z * outline->radii.z};
    const Vec3 half{std::min(as_box.x, length(ball.pull_back({.x = 1}))) + band,
                    std::min(as_box.y, length(ball.pull_back({.y = 1}))) + band,
                    std::min(as_box.z, length(ball.pull_back({.z = 1}))) + band};
    const Vec3 middle = map.origin + Vec3{0.5, 0.5, 0.5};
    return VoxelBox{voxel_at(middle - half), voxel_at(middle + half)};
}

Result<double> Stamps::radius_of(const Stamp& stamp) {
    const auto outline = outline_of(stamp);
    if (!outline) return outline.error();
    const Affine map{stamp.x, stamp.y, stamp.z};
    return length(map.of_offset(outline->centre)) + length(map.extent(outline->half_size));
}

Result<PlacedModel> Stamps::place(const Stamp& stamp, const Frame& frame) {
    const auto box = box_of(stamp, frame);
    if (!box) return box.error();
    const Outline outline = *outline_of(stamp);
    StampGrid grid = grid_for(to_volume(stamp, outline.centre, frame));
    const int fineness = cells_per_voxel(*stamp.mesh, grid.from_mesh.extent(outline.half_size));
    for (Affine* map : {&grid.from_mesh, &grid.from_volume}) {
        *map = {map->x * fineness, map->y * fineness, map->z * fineness, map->origin * fineness};
    }
    grid.from_mesh.origin = -grid.from_mesh.of_offset(outline.centre);

    auto model = model_of(stamp, grid.from_mesh, reach_in_voxels * fineness);
    if (!model) return model.error();
    return PlacedModel{*std::move(model), grid.from_volume, *box};
}

std::size_t Stamps::bytes() const {
    std::size_t sum = 0;
    for (const Kept& kept : models_) sum += kept.model->bytes();
    return sum;
}

Result<Stamps::Outline> Stamps::outline_of(const Stamp& stamp) {
    if (auto checked = check(stamp); !checked) return checked.error();
    if (recall(outlines_, stamp, [](const Outline&) { return true; })) return outlines_.front();

    const auto extent = check_mesh(*stamp.mesh);
    if (!extent) return extent.error();
    const Vec3 half = extent->half_size();
    const auto share = [](double part, double whole) { return whole > 0 ? part / whole : 0; };
    double bulge = 0;
    for (const std::uint32_t index : stamp.mesh->indices) {
        const Vec3 p = stamp.mesh->positions[index] - extent->centre();
        bulge =
            std::max(bulge, length({share(p.x, half.x), share(p.y, half.y), share(p.z, half.z)}));
    }
    outlines_.push_front({stamp.mesh, extent->centre(), half, half * bulge});
    if (outlines_.size() > max_entries) outlines_.pop_back();
    return outlines_.front();
}

Result<std::shared_ptr<const Model>> Stamps::model_of(const Stamp& stamp, const Affine& to_grid,
                                                      int reach) {
    const auto fits = [&](const Kept& kept) {
        return kept.to_grid == to_grid && kept.model->reach() == reach;
    };
    if (recall(models_, stamp, fits)) return models_.front().model;

    const auto distances = voxelize(*stamp.mesh, to_grid, reach);
    if (!distances) return distances.error();
    models_.push_front({stamp.mesh, to_grid, std::make_shared<const Model>(*distances)});
    while (models_.size() > max_entries || (models_.size() > 1 && bytes() > max_bytes_)) {
        models_.pop_back();
    }
    return models_.front().model;
}

}  // namespace karst::detail
