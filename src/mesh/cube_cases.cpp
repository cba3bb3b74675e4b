#include "mesh/cube_cases.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace karst::detail {
namespace {

// An edge is numbered as its lower corner times three, plus its axis.
constexpr int edge_numbers = 24;
constexpr int no_edge = -1;
using Links = std::array<int, edge_numbers>;

constexpr int edge_between(int a, int b) {
    return (a & b) * 3 + std::countr_zero(static_cast<unsigned>(a ^ b));
}

constexpr CubeEdge edge_of(int number) {
    return {static_cast<std::uint8_t>(number / 3), static_cast<std::uint8_t>(number % 3)};
}

/// On each face a line cuts off each run of rock corners. That rests on the face alone, so two
/// cubes agree on it; and it parts rock that meets only at an edge, as the search for islands does.
constexpr Links link_faces(unsigned rock) {
    Links next{};
    next.fill(no_edge);
    const auto is_rock = [rock](int corner) { return (rock >> corner & 1) != 0; };
    for (int face = 0; face < 6; ++face) {
        const int first = (face & 1) << face / 2;
        int u = 1 << (face / 2 + 1) % 3;
        int v = 1 << (face / 2 + 2) % 3;
        if (first == 0) std::swap(u, v);
        const std::array<int, 4> ring = {first, first + u, first + u + v, first + v};
        for (int i = 0; i < 4; ++i) {
            if (is_rock(ring[i]) || !is_rock(ring[(i + 1) % 4])) continue;
            int end = i + 1;
            while (is_rock(ring[(end + 1) % 4])) ++end;
            next[edge_between(ring[i], ring[(i + 1) % 4])] =
                edge_between(ring[end % 4], ring[(end + 1) % 4]);
        }
    }
    return next;
}

constexpr bool share_a_face(CubeEdge a, CubeEdge b) {
    const int along = 1 << a.axis | 1 << b.axis;
    return ((a.corner ^ b.corner) | along) != 7;
}

/// A fan, from a vertex whose diagonals keep off the cube's faces, where the next cube could have
/// the same one.
constexpr void add_fan(const std::array<CubeEdge, 12>& loop, std::size_t size, CubeCase& out) {
    const auto keeps_off = [&](std::size_t hub) {
        for (std::size_t i = 2; i + 1 < size; ++i) {
            if (share_a_face(loop[hub], loop[(hub + i) % size])) return false;
        }
        return true;
    };
    std::size_t hub = 0;
    while (hub + 1 < size && !keeps_off(hub)) ++hub;
    for (std::size_t i = 1; i + 1 < size; ++i, ++out.triangles) {
        out.edges[3 * out.triangles] = loop[hub];
        out.edges[3 * out.triangles + 1] = loop[(hub + i) % size];
        out.edges[3 * out.triangles + 2] = loop[(hub + i + 1) % size];
    }
}

constexpr std::array<CubeCase, 256> make_cases() {
    std::array<CubeCase, 256> cases{};
    for (unsigned rock = 0; rock < cases.size(); ++rock) {
        Links next = link_faces(rock);
        for (int start = 0; start < edge_numbers; ++start) {
            std::array<CubeEdge, 12> loop{};
            std::size_t size = 0;
            for (int at = start; next[at] != no_edge; at = std::exchange(next[at], no_edge)) {
                loop[size++] = edge_of(at);
            }
            add_fan(loop, size, cases[rock]);
        }
    }
    return cases;
}

}  // namespace

const std::array<CubeCase, 256>& cube_cases() {
    static const std::array<CubeCase, 256> cases = make_cases();
    return cases;
}

}  // namespace karst::detail
