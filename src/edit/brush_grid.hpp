#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "edit/draft.hpp"
#include "field/palette.hpp"
#include "field/solid.hpp"

namespace karst::detail {

struct GroundAround;

/// Visits the first voxel of each row along X.
template <class Visit>
void for_each_row(const VoxelBox& box, Visit&& visit) {
    VoxelBox{box.min, {box.min.x + 1, box.max.y, box.max.z}}.for_each(visit);
}

/// A dense copy of a box of voxels that takes new distances pass by pass, and keeps the rules that
/// every brush shares: rock that is fixed stays, barred places stay clear, and rock has a material.
class BrushGrid {
public:
    /// The resistance of rock that does not move. That of other rock is its hardness less 1.
    static constexpr std::uint8_t fixed = 255;

    /// `part` is what may change, and is not empty. Bedrock is fixed, as is rock harder than
    /// `hardest`.
    BrushGrid(const Field& field, const VoxelBox& part, const Palette& palette, int hardest);

    /// Puts the ground beyond the volume's sides into the grid, less what has just been dug, so
    /// that passes find no surface at a side. What they do there is not written.
    void fill_beyond_sides(const Field& field, const GroundAround& around,
                           std::span<const Solid> dug);
    /// Lets passes add rock, where the base has room and outside `clips`. Until then they only
    /// remove it.
    void allow_growth(MaterialId material, const Base& base, std::span<const Solid> clips);

    const VoxelBox& part() const { return part_; }
    /// The part and its margin: the box of every array here. They all have GridView::slack.
    const VoxelBox& box() const { return grid_.box(); }
    std::size_t size() const { return static_cast<std::size_t>(box().count()); }
    /// From a voxel's index to that of its neighbour along X, Y and Z.
    std::array<std::ptrdiff_t, 3> strides() const;
    const Steps* distance() const { return grid_.distance(); }
    const std::uint8_t* material() const { return grid_.material(); }

    /// For each voxel, the resistance of the rock at the nearest surface. Null if all are 0.
    const std::uint8_t* find_resistance();

    /// Where a pass puts its distances. It starts as a copy of them.
    Steps* next() { return next_.data(); }
    /// Takes as much of `next()` as the rules allow.
    void commit();
    /// Gives a voxel of rock another material, which is not bedrock.
    void repaint(std::size_t i, std::uint8_t material) {
        changed_ = changed_ || grid_.material()[i] != material;
        grid_.view().material[i] = material;
    }

    void write_to(Draft& draft, EditSource shaper) const;

private:
    void find_most_resistance();
    std::array<std::size_t, 6> neighbours(std::size_t i) const;
    bool is_fixed(std::size_t i) const;
    void hold_fixed_rock(std::size_t i);
    void give_materials();
    std::uint8_t material_beside(std::size_t i) const;

    VoxelBox part_;
    Grid grid_;
    const Palette& palette_;
    std::array<std::uint8_t, 256> resistance_of_{};
    std::uint8_t most_resistance_ = 0;
    std::uint8_t material_ = 0, spare_material_ = 0;
    bool changed_ = false;
    std::vector<Steps> next_;
    std::vector<Steps> floor_;  ///< No distance falls below this.
    std::vector<std::uint8_t> resistance_, spread_;
    std::vector<std::size_t> grown_;
    // Empty unless it is filled beyond the sides.
    std::vector<Steps> to_sides_;
    std::vector<Steps> at_first_;  ///< The distances before any pass.
};

}  // namespace karst::detail
