#include "mesh/cell_faces.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace karst::detail {
namespace {

/// In voxels. A ball of three voxels' radius leaves less.
constexpr double max_plane_error = 0.05;
constexpr double no_plane = 1e9;

constexpr Vec3 corner_place(int corner) {
    return {(corner & 1) - 0.5, (corner >> 1 & 1) - 0.5, (corner >> 2) - 0.5};
}

/// Whether their normals are within 19 degrees there. Two fits of one small, uneven bump differ
/// by more, so it grows with their curvature unless one is hollow.
bool are_one_face(const FittedFace& first, const FittedFace& second, Vec3 place) {
    const auto [flatter, rounder] = std::minmax(first.curvature, second.curvature);
    const double cosine = 0.945 - (flatter > -0.04 ? std::max(rounder, 0.0) : 0);
    const Vec3 a = first.gradient(place);
    const Vec3 b = second.gradient(place);
    const double along = dot(a, b);
    return along > 0 && along * along > cosine * cosine * dot(a, a) * dot(b, b);
}

bool has_like(const CellFaces& known, const FittedFace& face, Vec3 place) {
    return std::ranges::any_of(std::span(known.faces).first(known.count),
                               [&](const auto& other) { return are_one_face(other, face, place); });
}

/// A distance d to a sphere at place p obeys d = offset + slope·p + curvature (p² − d²) / 2, which
/// is linear in the five unknowns. These are its weighted least squares.
class SphereFit {
public:
    using Terms = std::array<double, 5>;

    void add(Vec3 place, double distance, double weight) {
        const std::array terms = {
            1.0,     place.x, place.y, place.z, (dot(place, place) - distance * distance) / 2,
            distance};
        for (std::size_t i = 0; i < size; ++i) {
            const double weighted = weight * terms[i];
            for (std::size_t j = i; j <= size; ++j) sums_[i][j] += weighted * terms[j];
        }
    }

    /// It is drawn a little toward what it was, and toward flat. That also keeps every pivot above
    /// 0.
    void solve(FittedFace& face) {
        constexpr double weight = 0.1;
        const Terms guess = {face.offset, face.slope.x, face.slope.y, face.slope.z, 0};
        for (std::size_t i = 0; i < size; ++i) {
            sums_[i][i] += weight;
            sums_[i][size] += weight * guess[i];
        }
        for (std::size_t i = 0; i < size; ++i) {
            for (std::size_t below = i + 1; below < size; ++below) {
                const double factor = sums_[i][below] / sums_[i][i];
                for (std::size_t j = below; j <= size; ++j) sums_[below][j] -= factor * sums_[i][j];
            }
        }
        Terms found{};
        for (std::size_t i = size; i-- > 0;) {
            double rest = sums_[i][size];
            for (std::size_t j = i + 1; j < size; ++j) rest -= sums_[i][j] * found[j];
            found[i] = rest / sums_[i][i];
        }
        face.offset = found[0];
        face.slope = {found[1], found[2], found[3]};
        face.curvature = found[4];
    }

private:
    static constexpr std::size_t size = 5;

    std::array<std::array<double, size + 1>, size> sums_{};
};

struct StencilVoxel {
    int x, y, z;  ///< From the cell's first corner.
    Vec3 place;
    double weight;
};

/// The 4³ voxels around a cell, but for the eight farthest.
constexpr auto face_stencil = [] {
    std::array<StencilVoxel, 56> voxels{};
    for (int i = 0, count = 0; i < 64; ++i) {
        const int x = i % 4 - 1, y = i / 4 % 4 - 1, z = i / 16 - 1;
        const Vec3 place{x - 0.5, y - 0.5, z - 0.5};
        const double squared = place.x * place.x + place.y * place.y + place.z * place.z;
        if (squared < 6) voxels[count++] = {x, y, z, place, 1 / (squared * squared)};
    }
    return voxels;
}();

}  // namespace

FaceFinder::FaceFinder(const Grid& now, const Grid* pristine)
    : now_(now.distance()),
      pristine_(pristine != nullptr ? pristine->distance() : now.distance()),
      row_(now.box().size().x),
      slice_(row_ * now.box().size().y),
      plane_of_cell_(static_cast<std::size_t>(now.box().count())) {}

CellFaces FaceFinder::around(std::size_t cell) {
    CellFaces found;
    if (!is_bent(cell)) return found;
    std::array<FittedFace, 27> seeds;
    std::array<std::pair<double, std::size_t>, 27> order;
    std::size_t count = 0;
    for (int i = 0; i < 27; ++i) {
        const int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
        const Plane plane = plane_in(cell + step(x, y, z));
        if (plane.error > max_plane_error) continue;
        const Vec3 centre{1.0 * x, 1.0 * y, 1.0 * z};
        seeds[count] = {plane.distance - dot(plane.slope, centre), plane.slope, 0, centre};
        // The flattest and nearest first.
        order[count] = {plane.error + 0.012 * dot(centre, centre), count};
        ++count;
    }
    const auto is_like_first = [&](const FittedFace& seed) {
        return are_one_face(seed, seeds[0], {});
    };
    if (std::ranges::all_of(std::span(seeds).first(count), is_like_first)) return found;

    std::ranges::sort(std::span(order).first(count));
    for (std::size_t i = 0; i < count && found.count < CellFaces::most; ++i) {
        const FittedFace& seed = seeds[order[i].second];
        if (!has_like(found, seed, seed.anchor)) found.faces[found.count++] = seed;
    }
    for (int round = 0; round < 3; ++round) {
        if (found.count < 2) return {};
        refit(found, cell);
        CellFaces distinct;
        for (const FittedFace& face : std::span(found.faces).first(found.count)) {
            if (std::abs(face.curvature) < 0.5 && !has_like(distinct, face, {}))
                distinct.faces[distinct.count++] = face;
        }
        found = distinct;
    }
    const bool has_cut =
        std::ranges::any_of(std::span(found.faces).first(found.count), &FittedFace::is_cut);
    return found.count > 1 && (has_cut || is_sharp(found, cell)) ? found : CellFaces{};
}

bool FaceFinder::is_sharp(const CellFaces& found, std::size_t cell) const {
    // A tight bend is close to two curved faces at a blunt edge. Planes need 37 degrees.
    for (std::size_t i = 0; i < found.count; ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            const FittedFace &a = found.faces[i], &b = found.faces[j];
            const double curvature = std::abs(a.curvature) + std::abs(b.curvature);
            if (dot(normalized(a.slope), normalized(b.slope)) > 0.8 - 3 * curvature) return false;
        }
    }
    constexpr double tolerance = 0.06;
    for (int corner = 0; corner < 8; ++corner) {
        const double distance =
            to_voxels(now_[cell + step(corner & 1, corner >> 1 & 1, corner >> 2)]);
        bool is_on_one = false;
        // Out from a model's edge, the distance is to that edge, and more than to either face.
        int passed = 0;
        for (const FittedFace& face : std::span(found.faces).first(found.count)) {
            const double own =
                face.at(corner_place(corner)) - face.curvature / 2 * distance * distance;
            is_on_one = is_on_one || std::abs(own - distance) < tolerance;
            passed += own * distance > 0 && std::abs(own) < std::abs(distance) ? 1 : 0;
        }
        if (!is_on_one && passed < 2) return false;
    }
    return true;
}

// Both ends of a crossed edge are within a voxel of the surface, so their neighbours are not deep.
bool FaceFinder::is_bent(std::size_t cell) const {
    constexpr int much = steps_per_voxel / 6;
    for (int corner = 0; corner < 8; ++corner) {
        const Steps* const at = now_ + cell + step(corner & 1, corner >> 1 & 1, corner >> 2);
        if (std::abs(*at) > steps_per_voxel) continue;
        for (const std::ptrdiff_t stride : {std::ptrdiff_t{1}, row_, slice_}) {
            if (std::abs(at[stride] + at[-stride] - 2 * *at) > much) return true;
        }
    }
    return false;
}

FaceFinder::Plane FaceFinder::plane_in(std::size_t cell) {
    if (plane_of_cell_[cell] == 0) {
        planes_.push_back(fit_plane(cell));
        plane_of_cell_[cell] = static_cast<std::uint16_t>(planes_.size());
    }
    return planes_[plane_of_cell_[cell] - 1U];
}

// A deep corner has lost its distance, and is left out.
FaceFinder::Plane FaceFinder::fit_plane(std::size_t cell) const {
    std::array<Steps, 8> corners{};
    for (int corner = 0; corner < 8; ++corner)
        corners[corner] = now_[cell + step(corner & 1, corner >> 1 & 1, corner >> 2)];
    const auto known = 8 - std::ranges::count_if(corners, is_deep);
    if (known < 5) return {.error = no_plane};
    // Five corners have an edge along each axis.
    const auto rise = [&](int along) {
        int sum = 0, edges = 0;
        for (int from = 0; from < 8; ++from) {
            if ((from & along) != 0 || is_deep(corners[from]) || is_deep(corners[from | along]))
                continue;
            sum += corners[from | along] - corners[from];
            ++edges;
        }
        return static_cast<double>(sum) / (edges * steps_per_voxel);
    };
    Plane plane{.slope = {rise(1), rise(2), rise(4)}};
    double least = no_plane, most = -no_plane;
    for (int corner = 0; corner < 8; ++corner) {
        if (is_deep(corners[corner])) continue;
        const double distance = to_voxels(corners[corner]) - dot(plane.slope, corner_place(corner));
        least = std::min(least, distance);
        most = std::max(most, distance);
    }
    plane.distance = (least + most) / 2;
    // A mix of two faces may be flat too, but rises more slowly.
    plane.error = (most - least) / 2 + 0.4 * std::abs(length(plane.slope) - 1);
    return plane;
}

void FaceFinder::refit(CellFaces& found, std::size_t cell) const {
    // A face may curve away from its fit, the more the further from its anchor.
    constexpr double tolerance = 0.06;
    std::array<SphereFit, CellFaces::most> fits;
    std::array<int, CellFaces::most> edited{};
    for (const auto& [x, y, z, place, weight] : face_stencil) {
        const std::size_t index = cell + step(x, y, z);
        if (is_deep(now_[index])) continue;
        const double distance = to_voxels(now_[index]);
        std::size_t best = 0;
        double least = no_plane;
        for (std::size_t i = 0; i < found.count; ++i) {
            const FittedFace& face = found.faces[i];
            const double miss =
                std::abs(face.at(place) - face.curvature / 2 * distance * distance - distance);
            if (miss < least) best = i;
            least = std::min(least, miss);
        }
        const Vec3 away = place - found.faces[best].anchor;
        if (least > tolerance * (1 + dot(away, away))) continue;
        fits[best].add(place, distance, weight);
        edited[best] += now_[index] != pristine_[index] ? 1 : -1;
    }
    for (std::size_t i = 0; i < found.count; ++i) {
        fits[i].solve(found.faces[i]);
        found.faces[i].is_cut = edited[i] > 0;
    }
}

}  // namespace karst::detail
