#include <karst/copy_ground.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/checks.hpp"
#include "ground/height_lattice.hpp"
#include "ground/voxelize.hpp"

namespace karst {
namespace {

using detail::Checks;
using detail::HeightLattice;

/// Takes the share of one pass that is done, and fails if the copy is cancelled.
using Report = std::function<Result<>(double)>;
using Measure = std::function<Result<>(HeightLattice&, const Report&)>;

Result<> report_to(const CopyGroundDef& def, double share) {
    if (!def.progress || def.progress(share)) return {};
    return Error{ErrorCode::not_allowed, "the copy of the ground was cancelled"};
}

Result<> check(const CopyGroundDef& def, const Bounds& area) {
    return Checks()
        .name("name", def.name)
        .position("area", {area.min.x, 0, area.min.z})
        .position("area", {area.max.x, 0, area.max.z})
        .range("headroom", def.headroom, 0, max_coordinate, "m")
        .length("depth", def.depth)
        .range("voxel_size", def.voxel_size, 0.001, 1000, "m")
        .range("min_voxel_size", def.min_voxel_size, 0.001, 1000, "m")
        .length("tolerance", def.tolerance)
        .range("the area's length along X", area.max.x - area.min.x, def.voxel_size,
               2 * max_coordinate, "m")
        .range("the area's length along Z", area.max.z - area.min.z, def.voxel_size,
               2 * max_coordinate, "m")
        .result();
}

Result<VolumeDef> to_volume(HeightLattice lattice, double voxel_size, const CopyGroundDef& def) {
    if (!lattice.datum()) return Error{.message = "there is no ground in the area"};
    const WorldPos corner = lattice.place_of(0, 0);
    Vec3 size = lattice.place_of(lattice.columns() - 1, lattice.rows() - 1) - corner;
    Heightmap map = lattice.take_map();
    float least = std::numeric_limits<float>::max();
    float most = std::numeric_limits<float>::lowest();
    for (const float sample : map.samples) {
        least = std::fmin(least, sample);
        most = std::fmax(most, sample);
    }
    // The top and the bottom would bend the ground if they were within the band of its distances.
    const double bottom = least - std::max(def.depth, 3 * voxel_size);
    const double top = most + std::max(def.headroom, 3 * voxel_size);
    size.y = std::ceil((top - bottom) / voxel_size) * voxel_size;
    std::ranges::replace_if(
        map.samples, [](float sample) { return std::isnan(sample); },
        static_cast<float>(bottom - 3 * voxel_size));
    return VolumeDef{.name = def.name,
                     .base = Terrain{.heightmap = std::make_shared<const Heightmap>(std::move(map)),
                                     .height_offset = -bottom - size.y / 2},
                     .position = corner + size / 2 + Vec3{0, *lattice.datum() + bottom, 0},
                     .size = size,
                     .voxel_size = voxel_size};
}

Result<CopiedGround> copy(const Measure& measure, const Bounds& area, const CopyGroundDef& def) {
    if (auto checked = check(def, area); !checked) return checked.error();
    const Vec3 extent = area.max - area.min;
    const double voxels_x = std::floor(extent.x / def.voxel_size + 1e-7);
    const double voxels_z = std::floor(extent.z / def.voxel_size + 1e-7);
    const double longest = std::max(voxels_x, voxels_z);
    if (longest > HeightLattice::max_voxels) {
        return Error{ErrorCode::too_large, "the area is " + detail::text_of(longest) +
                                               " voxels long; the limit is " +
                                               std::to_string(HeightLattice::max_voxels)};
    }
    const WorldPos corner = area.min + (extent - Vec3{voxels_x, 0, voxels_z} * def.voxel_size) / 2;
    int finest = 1;
    while (def.voxel_size / (2 * finest) >= def.min_voxel_size &&
           longest * 2 * finest <= HeightLattice::max_voxels) {
        finest *= 2;
    }

    // Each pass has four times the samples of the one before. Progress expects all of them.
    const double all_work = (4.0 * finest * finest - 1) / 3;
    for (int split = 1;; split *= 2) {
        const double work = split * split;
        const double voxel_size = def.voxel_size / split;
        HeightLattice lattice(corner, static_cast<int>(voxels_x) * split,
                              static_cast<int>(voxels_z) * split, voxel_size);
        const Result<> measured = measure(lattice, [&](double share) {
            return report_to(def, ((work - 1) / 3 + share * work) / all_work);
        });
        if (!measured) return measured.error();
        const double error = lattice.error();
        if (error > def.tolerance && split < finest) continue;
        Result<VolumeDef> volume = to_volume(std::move(lattice), voxel_size, def);
        if (!volume) return volume.error();
        if (auto done = report_to(def, 1); !done) return done.error();
        return CopiedGround{*std::move(volume), error};
    }
}

Result<> measure_heights(const std::function<double(double, double)>& height,
                         HeightLattice& lattice, const Report& report) {
    for (int row = 0; row < lattice.rows(); ++row) {
        if (auto going = report(static_cast<double>(row) / lattice.rows()); !going) return going;
        for (int column = 0; column < lattice.columns(); ++column) {
            const WorldPos place = lattice.place_of(column, row);
            const double y = height(place.x, place.z);
            if (std::abs(y) > max_coordinate) {
                return Checks().position("a point of the ground", {place.x, y, place.z}).result();
            }
            if (!std::isnan(y)) lattice.raise(column, row, y);
        }
    }
    return {};
}

Result<> measure_triangles(const TriangleMesh& mesh, HeightLattice& lattice, const Report& report) {
    constexpr std::int64_t work_between_reports = 1 << 16;
    std::int64_t work = work_between_reports;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        if (work >= work_between_reports) {
            const double share = static_cast<double>(i) / static_cast<double>(mesh.indices.size());
            if (auto going = report(share); !going) return going;
            work = 0;
        }
        const auto corner = [&](std::size_t n) { return mesh.positions[mesh.indices[i + n]]; };
        work += 1 + lattice.raise({corner(0), corner(1), corner(2)});
    }
    return {};
}

}  // namespace

Result<CopiedGround> copy_ground(const std::function<double(double x, double z)>& height,
                                 const CopyGroundDef& def) {
    if (!height || !def.area)
        return Error{.message = "a copy of heights needs a function and an area"};
    return copy(std::bind_front(measure_heights, std::cref(height)), *def.area, def);
}

Result<CopiedGround> copy_ground(const TriangleMesh& mesh, const CopyGroundDef& def) {
    const Result<detail::Extent> extent = detail::check_mesh(mesh);
    if (!extent) return extent.error();
    const Bounds bounds{WorldPos{} + extent->min, WorldPos{} + extent->max};
    Checks checks;
    checks.position("a corner of the mesh", bounds.min)
        .position("a corner of the mesh", bounds.max);
    if (checks.failed()) return checks.error();
    return copy(std::bind_front(measure_triangles, std::cref(mesh)), def.area.value_or(bounds),
                def);
}

}  // namespace karst
