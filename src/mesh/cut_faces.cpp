#include "mesh/cut_faces.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/maths.hpp"
#include "mesh/vertex_maths.hpp"

namespace karst::detail {
namespace {

/// Interpolated, in voxels, at a point in voxels from the centre of the grid's first.
double distance_in(const Grid& grid, Vec3 point) {
    const VoxelPos size = grid.box().size();
    const VoxelPos first = {std::clamp(static_cast<int>(point.x), 0, size.x - 2),
                            std::clamp(static_cast<int>(point.y), 0, size.y - 2),
                            std::clamp(static_cast<int>(point.z), 0, size.z - 2)};
    const Vec3 share = point - corner_of(first);
    const Steps* const cell = grid.distance() + grid.box().index(grid.box().min + first);
    const auto mix = [](double a, double b, double t) { return a + (b - a) * t; };
    const auto row = [&](int at) { return mix(cell[at], cell[at + 1], share.x); };
    const auto face = [&](int at) { return mix(row(at), row(at + size.x), share.y); };
    return (mix(face(0), face(size.x * size.y), share.z) + 0.5) / steps_per_voxel;
}

class CutSorter {
public:
    CutSorter(const Mesh& plain, const PieceToTexture& where)
        : where_(where),
          out_{{plain.positions.begin(), plain.positions.end()},
               {plain.normals.begin(), plain.normals.end()}} {
        out_.triangles.reserve(plain.indices.size() / 3);
        if (where.keeps_triangles) return;
        depths_.resize(plain.positions.size());
        for (std::uint32_t vertex = 0; vertex < depths_.size(); ++vertex)
            depths_[vertex] = depth_of(vertex);
    }

    void add(std::array<std::uint32_t, 3> corners, MaterialId material) {
        if (where_.keeps_triangles) {
            const Vec3 middle =
                (place_of(corners[0]) + place_of(corners[1]) + place_of(corners[2])) / 3;
            return out_.triangles.push_back({corners, material, depth_at(middle) > 0.25});
        }
        for (int i = 0; i < 3; ++i) {
            const auto [a, b, c] = corners;
            if (depths_[a] * depths_[b] < 0) {
                const std::uint32_t middle = vertex_between(a, b);
                add({a, middle, c}, material);
                return add({middle, b, c}, material);
            }
            corners = {b, c, a};
        }
        const double depth = depths_[corners[0]] + depths_[corners[1]] + depths_[corners[2]];
        const auto is_cut = [&](std::uint32_t vertex) { return exposure_of(vertex).is_cut; };
        out_.triangles.push_back(
            {corners, material,
             depth != 0 ? depth > 0 : std::ranges::count_if(corners, is_cut) > 1});
    }

    SortedFaces finish() && { return std::move(out_); }

private:
    /// In voxels, and exact, so that two pieces split an edge that they share alike.
    Vec3 place_of(std::uint32_t vertex) const {
        return rounded(widened(out_.positions[vertex]) / where_.voxel_size, vertex_grid);
    }
    Exposure exposure_of(std::uint32_t vertex) const {
        return vertex < where_.exposures.size() ? where_.exposures[vertex] : Exposure{};
    }

    /// How much further the place is from the first surface than from the present one.
    double depth_at(Vec3 place) const {
        const Vec3 point = place + corner_of(where_.corner) - centre_of(where_.now.box().min);
        return std::abs(distance_in(where_.pristine, point)) -
               std::abs(distance_in(where_.now, point));
    }

    /// Above 0 on a cut, and 0 on its outline.
    double depth_of(std::uint32_t vertex) const {
        constexpr double outline = 0.15;
        const Exposure known = exposure_of(vertex);
        if (!known.has_cut && !known.has_outside) return depth_at(place_of(vertex)) - outline;
        return (known.has_cut ? outline : 0) - (known.has_outside ? outline : 0);
    }

    std::uint32_t vertex_between(std::uint32_t from, std::uint32_t to) {
        if (depths_[from] > 0) std::swap(from, to);
        const auto [found, is_new] =
            between_.try_emplace({from, to}, static_cast<std::uint32_t>(depths_.size()));
        if (!is_new) return found->second;
        const double share = depths_[from] / (depths_[from] - depths_[to]);
        const Vec3 start = place_of(from);
        const Vec3 place = start + rounded((place_of(to) - start) * share, vertex_grid);
        const Vec3 normal =
            widened(out_.normals[from]) * (1 - share) + widened(out_.normals[to]) * share;
        out_.positions.push_back(in_floats(place * where_.voxel_size));
        out_.normals.push_back(normal != Vec3{} ? in_floats(normalized(normal)) : out_.normals[to]);
        depths_.push_back(0);
        return found->second;
    }

    const PieceToTexture& where_;
    SortedFaces out_;
    std::vector<double> depths_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> between_;
};

}  // namespace

SortedFaces find_cut_faces(const Mesh& plain, const PieceToTexture& where) {
    CutSorter sorter(plain, where);
    for (const Section& section : plain.sections) {
        for (std::uint32_t i = 0; i < section.index_count; i += 3) {
            const std::uint32_t* const corners = &plain.indices[section.first_index + i];
            sorter.add({corners[0], corners[1], corners[2]}, section.material);
        }
    }
    return std::move(sorter).finish();
}

}  // namespace karst::detail
