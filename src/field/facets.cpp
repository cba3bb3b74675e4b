#include "field/facets.hpp"

#include <span>

namespace karst::detail {
namespace {

/// The corners around each face of a cell.
constexpr std::array<std::array<int, 4>, 6> faces = {
    {{0, 2, 6, 4}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 3, 7, 6}, {0, 1, 3, 2}, {4, 5, 7, 6}}};

Vec3 crossing(const Cell& cell, int from, int to, bool blocky) {
    const double first = to_voxels(cell.distance[from]);
    const double share = blocky ? 0.5 : first / (first - to_voxels(cell.distance[to]));
    return cell.centre(from) + (cell.centre(to) - cell.centre(from)) * share;
}

}  // namespace

// On each face, lines join the crossings: straight, or by way of a hub. Each line makes a facet
// with one apex. With hubs and apex at the centres, those are the cubes' faces.
void find_facets(const Cell& cell, bool blocky, std::vector<Facet>& facets) {
    facets.clear();
    Vec3 sum;
    double total = 0;
    for (const auto& face : faces) {
        std::array<Vec3, 4> found;
        std::size_t count = 0;
        for (std::size_t edge = 0; edge < 4; ++edge) {
            const int from = face[edge];
            const int to = face[(edge + 1) % 4];
            if ((cell.distance[from] < 0) == (cell.distance[to] < 0)) continue;
            found[count] = crossing(cell, from, to, blocky);
            sum = sum + found[count++];
            ++total;
        }
        if (count == 2 && !blocky) {
            facets.push_back({found[0], found[1]});
            continue;
        }
        const Vec3 hub = blocky ? (cell.centre(face[0]) + cell.centre(face[2])) / 2
                                : (found[0] + found[1] + found[2] + found[3]) / 4;
        for (const Vec3 point : std::span(found).first(count)) facets.push_back({point, hub});
    }
    const Vec3 apex = blocky ? (cell.centre(0) + cell.centre(7)) / 2 : sum / total;
    for (Facet& facet : facets) facet[2] = apex;
}

}  // namespace karst::detail
