#pragma once

#include <span>
#include <vector>

#include "structure/cell_graph.hpp"

// A beam that lies across the boxes of cells is cut by each plane into several bonds, some of them
// slivers. How they share its load depends on the grid, but their sum does not, so the beam is
// judged by its whole cross-section.
namespace karst::detail {

/// Bonds that are judged as one section.
struct CrossSection {
    std::vector<int> bonds;
    double slant = 0;  ///< See BondSection::stress_under.
    bool is_at_step = false;
};

/// Adds to one bond those that touch it in its plane, and those that touch them in turn. It marks
/// all in `is_taken`.
SlicedTask find_bonds_across(const CellGraph& graph, std::vector<int>& bonds,
                             std::vector<bool>& is_taken);

/// Of those, if they are narrow enough to bend as one, unlike a floor or bulk rock.
std::optional<CrossSection> beam_section(CellGraph& graph, const std::vector<int>& bonds);

/// Whether it is a sliver with wider bonds around it, where a plane nicks a slanted surface.
bool is_at_step(const CellGraph& graph, const CrossSection& section);

/// `loads` has the load on every bond of the graph.
StressShare stress_across(const CellGraph& graph, const CrossSection& section,
                          std::span<const Vector6> loads);

}  // namespace karst::detail
