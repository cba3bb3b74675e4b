#include "mesh/creases.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <utility>

#include "core/maths.hpp"
#include "mesh/cell_faces.hpp"
#include "mesh/vertex_maths.hpp"

namespace karst::detail {
namespace {

// In voxels.
/// A crossing that is this near a face is on it. All four cells around an edge fit their own faces,
/// so a crossing near a crease must count for both, or they might each take it for another.
constexpr double on_face = 0.12;
/// From its cell's centre. The tip of a thin wedge lies well beyond its last voxel of rock.
constexpr double max_crease_move = 2.4;

/// Places the vertex of one cell on the faces that cross the cell's edges.
class CreaseCell {
public:
    CreaseCell(const CellFaces& found, const Grid& grid, std::size_t cell)
        : faces_(std::span(found.faces).first(found.count)) {
        const VoxelPos size = grid.box().size();
        const auto is_rock = [&](VoxelPos at) {
            return grid.distance()[cell + at.x + (at.y + at.z * size.y) * size.x] < 0;
        };
        for (int i = 0; i < 12; ++i) {
            const int axis = i / 4;
            VoxelPos from;
            from[(axis + 1) % 3] = i & 1;
            from[(axis + 2) % 3] = i >> 1 & 1;
            VoxelPos to = from;
            to[axis] = 1;
            if (is_rock(from) == is_rock(to)) continue;
            if (is_rock(to)) std::swap(from, to);
            constexpr Vec3 half{0.5, 0.5, 0.5};
            cross_edge(corner_of(from) - half, corner_of(to) - half);
        }
    }

    /// A bit for each face that the vertex is on.
    unsigned faces() const { return is_explained_ || std::popcount(crossed_) > 1 ? crossed_ : 0; }

    Vec3 place() const {
        const Vec3 mean = sum_ / crossings_;
        // Where all of them do not meet nearby, as many as do.
        for (int count = std::min(std::popcount(crossed_), 3); count > 0; --count) {
            std::optional<Vec3> best;
            for (unsigned some = crossed_; some != 0; some = (some - 1) & crossed_) {
                const auto met = std::popcount(some) == count ? meet(some, mean) : std::nullopt;
                if (met && (!best || length(*met - mean) < length(*best - mean))) best = met;
            }
            if (best) return *best;
            if (count == 2) break;
        }
        return mean;
    }

private:
    /// How far a place near face `own` is from the part of it that the others leave.
    double miss(std::size_t own, Vec3 place) const {
        const FittedFace& face = faces_[own];
        double worst = std::abs(face.at(place));
        for (const FittedFace& other : faces_) {
            const bool is_convex = dot(face.slope - other.slope, face.anchor - other.anchor) > 0;
            worst = std::max(worst, is_convex ? other.at(place) : -other.at(place));
        }
        return worst;
    }

    void cross_edge(Vec3 rock, Vec3 air) {
        double least = on_face;
        std::optional<Vec3> crossing;
        for (std::size_t i = 0; i < faces_.size(); ++i) {
            const double from = faces_[i].at(rock);
            const double rise = faces_[i].at(air) - from;
            if (rise < -on_face) continue;
            const Vec3 place =
                rock + (air - rock) * (rise > 0 ? std::clamp(-from / rise, 0.0, 1.0) : 0.5);
            if (const double off = miss(i, place); off < least) {
                least = off;
                crossing = place;
            }
        }
        is_explained_ = is_explained_ && crossing;
        if (!crossing) return;
        sum_ = sum_ + *crossing;
        ++crossings_;
        for (std::size_t i = 0; i < faces_.size(); ++i)
            crossed_ |= (std::abs(faces_[i].at(*crossing)) <= on_face ? 1U : 0U) << i;
    }

    /// The nearest place that is on one, two or three faces, by Newton's method.
    std::optional<Vec3> meet(unsigned some, Vec3 place) const {
        for (int round = 0; round < 2; ++round) {
            std::array<Vec3, 3> normals;
            std::array<double, 3> gaps{};
            std::size_t count = 0;
            for (unsigned left = some; left != 0; left &= left - 1, ++count) {
                const FittedFace& face = faces_[static_cast<std::size_t>(std::countr_zero(left))];
                normals[count] = face.gradient(place);
                gaps[count] = face.at(place);
            }
            if (count == 1) {
                place = place - normals[0] * (gaps[0] / std::max(dot(normals[0], normals[0]), 0.5));
                continue;
            }
            // Two faces and the plane across their line.
            if (count == 2) normals[2] = cross(normals[0], normals[1]);
            const auto [a, b, c] = normals;
            const double volume = dot(a, cross(b, c));
            if (std::abs(volume) < 0.03) return {};
            place =
                place -
                (cross(b, c) * gaps[0] + cross(c, a) * gaps[1] + cross(a, b) * gaps[2]) / volume;
        }
        return length(place) < max_crease_move ? std::optional(place) : std::nullopt;
    }

    std::span<const FittedFace> faces_;
    Vec3 sum_;
    int crossings_ = 0;
    unsigned crossed_ = 0;
    bool is_explained_ = true;  ///< Whether each crossing is on a face.
};

}  // namespace

Creases::Creases(const Grid& wide, const Grid* pristine, std::span<const std::uint16_t> cells,
                 float voxel_size, Geometry& geometry)
    : moved_of_(geometry.vertex_count),
      vertex_count_(static_cast<std::uint32_t>(geometry.vertex_count)) {
    static_assert(CellFaces::most == max_faces);
    FaceFinder finder(wide, pristine);
    const int side = wide.box().size().x - 2;
    const float scale = voxel_size / vertex_grid;
    for (std::size_t vertex = 0; vertex < geometry.vertex_count; ++vertex) {
        const int own = cells[vertex];
        // The cell's first corner in the wide grid, which is also its centre in the piece.
        const VoxelPos centre = VoxelPos{own % side, own / side % side, own / side / side} + 1;
        const std::size_t index = wide.box().index(wide.box().min + centre);
        const CellFaces found = finder.around(index);
        if (found.count == 0) continue;
        const CreaseCell cell(found, wide, index);
        if (cell.faces() == 0) continue;

        const Vec3 place = cell.place();
        Moved& added = moved_.emplace_back();
        moved_of_[vertex] = moved_.size();
        Vec3 sum;
        for (unsigned left = cell.faces(); left != 0; left &= left - 1, ++added.count) {
            const FittedFace& face = found.faces[static_cast<std::size_t>(std::countr_zero(left))];
            const Vec3 normal = normalized(face.gradient(place));
            added.normals[added.count] = in_floats(normal);
            added.is_cut[added.count] = face.is_cut;
            sum = sum + normal;
        }
        added.first_copy = vertex_count_;
        vertex_count_ += added.count - 1;
        const Float3 steps =
            in_floats((corner_of(centre) + rounded(place, vertex_grid)) * vertex_grid);
        geometry.positions[vertex] = {steps.x * scale, steps.y * scale, steps.z * scale};
        if (sum != Vec3{}) geometry.normals[vertex] = in_floats(normalized(sum));
    }
}

std::vector<Exposure> Creases::split(Geometry& geometry, std::span<std::uint16_t> cells) const {
    std::vector<Exposure> exposures(vertex_count_);
    if (moved_.empty()) return exposures;
    Geometry out(vertex_count_, geometry.triangle_count);
    std::copy_n(geometry.positions, geometry.vertex_count, out.positions);
    std::copy_n(geometry.normals, geometry.vertex_count, out.normals);
    std::copy_n(geometry.indices, 3 * geometry.triangle_count, out.indices);
    for (std::uint32_t vertex = 0; vertex < geometry.vertex_count; ++vertex) {
        const Moved* const own = moved(vertex);
        if (own == nullptr) continue;
        const auto cut = std::ranges::count(std::span(own->is_cut).first(own->count), true);
        for (std::uint32_t face = 0; face < own->count; ++face) {
            const std::uint32_t copy = face == 0 ? vertex : own->first_copy + face - 1;
            out.positions[copy] = geometry.positions[vertex];
            out.normals[copy] = own->normals[face];
            cells[copy] = cells[vertex];
            exposures[copy] = {std::cmp_less(cut, own->count), cut > 0, own->is_cut[face]};
        }
    }
    for (std::size_t first = 0; first < 3 * geometry.triangle_count; first += 3)
        choose_faces(geometry, std::span<std::uint32_t, 3>(out.indices + first, 3));
    geometry = std::move(out);
    return exposures;
}

// A triangle beside a crease may be a sliver with any normal, so its other corners tell its face.
void Creases::choose_faces(const Geometry& geometry, std::span<std::uint32_t, 3> corners) const {
    const auto is_on_crease = [&](std::uint32_t vertex) {
        return moved(vertex) != nullptr && moved(vertex)->count > 1;
    };
    if (std::ranges::none_of(corners, is_on_crease)) return;
    Vec3 outward;
    for (const std::uint32_t vertex : corners) {
        if (!is_on_crease(vertex)) outward = outward + widened(geometry.normals[vertex]);
    }
    if (outward == Vec3{}) {
        const auto at = [&](std::size_t i) { return widened(geometry.positions[corners[i]]); };
        outward = cross(at(1) - at(0), at(2) - at(0));
    }
    for (std::uint32_t& vertex : corners) {
        if (!is_on_crease(vertex)) continue;
        const std::span normals = std::span(moved(vertex)->normals).first(moved(vertex)->count);
        const auto face = static_cast<std::uint32_t>(
            std::ranges::max_element(normals, {},
                                     [&](Float3 normal) { return dot(widened(normal), outward); }) -
            normals.begin());
        if (face > 0) vertex = moved(vertex)->first_copy + face - 1;
    }
}

}  // namespace karst::detail
