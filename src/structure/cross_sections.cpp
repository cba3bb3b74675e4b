#include "structure/cross_sections.hpp"

namespace karst::detail {
namespace {

/// In cells.
constexpr double widest_beam = 2.5;
/// A section is a sliver up to this share of the side of a cell.
constexpr double largest_sliver = 0.125;
/// The stress in the corner of a step of voxels, over that in the smooth surface that it stands
/// for.
constexpr double peak_at_step = 1.6;

bool touch_in_plane(const CellGraph& graph, const Bond& a, const Bond& b) {
    const auto volume = [&](const Bond& bond, int end) {
        return graph.cells()[bond.cells[end]].volume;
    };
    return a.way.axis == b.way.axis && a.way.sign == b.way.sign &&
           a.faces.min[a.way.axis] == b.faces.min[a.way.axis] && volume(a, 0) == volume(b, 0) &&
           volume(a, 1) == volume(b, 1) && !(a.faces.grown(1) & b.faces).empty();
}

void take_beside(const CellGraph& graph, const Bond& bond, std::vector<int>& taken,
                 std::vector<bool>& is_taken) {
    for (const int cell : bond.cells) {
        for (const int link : graph.cells()[cell].bonds) {
            for (const int other : graph.cells()[graph.bonds()[link].other(cell)].bonds) {
                if (is_taken[other] || !touch_in_plane(graph, bond, graph.bonds()[other])) continue;
                is_taken[other] = true;
                taken.push_back(other);
            }
        }
    }
}

/// Whether so many bonds that are wider than `area` lead from one cell to the other.
bool has_wider_way(const CellGraph& graph, int from, int to, double area, int bonds) {
    return std::ranges::any_of(graph.cells()[from].bonds, [&](int index) {
        const Bond& bond = graph.bonds()[index];
        return bond.section.area() > area * 1.1 &&
               (bond.other(from) == to ||
                (bonds > 1 && has_wider_way(graph, bond.other(from), to, area, bonds - 1)));
    });
}

/// How far the rock of a slice moves sideways for each voxel along the axis, up to 1. It is
/// measured on each side where the rock goes on about as wide.
double slant_at(CellGraph& graph, const VolumeView& volume, const VoxelBox& slice, int axis) {
    constexpr int run = 4;
    const auto rock_in = [&](int offset) {
        VoxelBox box = slice.grown(std::abs(offset) + 1);
        box.min[axis] = slice.min[axis] + offset;
        box.max[axis] = box.min[axis] + 1;
        std::pair<Vec3, double> sum;
        box.for_each([&](VoxelPos at) {
            if (graph.ground_at(volume, at) == CellGraph::Ground::air) return;
            at[axis] = slice.min[axis];
            sum = {sum.first + corner_of(at - slice.min), sum.second + 1};
        });
        return sum;
    };
    const auto [own, own_count] = rock_in(0);
    Vec3 shift;
    int voxels = 0;
    for (const int sign : {-1, 1}) {
        const auto [other, count] = rock_in(sign * run);
        if (std::abs(count - own_count) > own_count / 4) continue;
        shift = shift + (other / count - own / own_count) * sign;
        voxels += run;
    }
    return voxels == 0 ? 0 : std::min(length(shift) / voxels, 1.0);
}

}  // namespace

SlicedTask find_bonds_across(const CellGraph& graph, std::vector<int>& bonds,
                             std::vector<bool>& is_taken) {
    is_taken[bonds[0]] = true;
    for (std::size_t next = 0; next < bonds.size();) {
        take_beside(graph, graph.bonds()[bonds[next++]], bonds, is_taken);
        if (next % 16 == 0) co_yield {};
    }
}

std::optional<CrossSection> beam_section(CellGraph& graph, const std::vector<int>& bonds) {
    const Bond& first = graph.bonds()[bonds[0]];
    const VolumeView& volume = *graph.cells()[first.cells[0]].volume;
    VoxelBox box;
    for (const int bond : bonds) box = box | graph.bonds()[bond].faces;
    if (std::max({box.size().x, box.size().y, box.size().z}) >
        widest_beam * cell_side(volume.frame().voxel_size()))
        return {};
    return CrossSection{bonds, slant_at(graph, volume, box, first.way.axis)};
}

bool is_at_step(const CellGraph& graph, const CrossSection& section) {
    const Bond& first = graph.bonds()[section.bonds[0]];
    const double size = graph.cells()[first.cells[0]].volume->frame().voxel_size();
    double area = 0;
    for (const int bond : section.bonds) area += graph.bonds()[bond].section.area();
    return area <= largest_sliver * cell_side(size) * size * cell_side(size) * size &&
           std::ranges::all_of(section.bonds, [&](int index) {
               const Bond& bond = graph.bonds()[index];
               return has_wider_way(graph, bond.cells[0], bond.cells[1], bond.section.area(), 3);
           });
}

StressShare stress_across(const CellGraph& graph, const CrossSection& section,
                          std::span<const Vector6> loads) {
    const std::span<const int> bonds = section.bonds;
    BondSection whole = graph.bonds()[bonds[0]].section;
    for (const int bond : bonds.subspan(1)) whole = whole.with(graph.bonds()[bond].section);
    Vector6 load{};
    Strength strength{0, 0};
    for (const int index : bonds) {
        const Bond& bond = graph.bonds()[index];
        add_scaled(load, load_from(loads[index], bond.section.centre() - whole.centre()), 1);
        strength.tension += bond.strength.tension * bond.section.area() / whole.area();
        strength.compression += bond.strength.compression * bond.section.area() / whole.area();
    }
    StressShare stress = whole.stress_under(load, strength, section.slant);
    if (section.is_at_step) stress.share /= peak_at_step;
    return stress;
}

}  // namespace karst::detail
