#pragma once

#include <array>
#include <cstdint>
#include <karst/skin.hpp>
#include <memory>
#include <vector>

#include "mesh/triangle_tree.hpp"

namespace karst::detail {

/// Tells what a skin looks like near a point, in the skin's own space. It never changes, so any
/// thread may ask.
class SkinMap {
public:
    struct Sample {
        std::uint32_t triangle = 0;
        Float2 uv;
        std::array<std::uint8_t, 4> colour = {255, 255, 255, 255};
    };

    /// The skin has passed `check`.
    explicit SkinMap(std::shared_ptr<const Skin> skin);

    const Skin& skin() const { return *skin_; }
    /// Of its bounds.
    Vec3 centre() const { return centre_; }

    /// A skin that is inside out counts as if it were not.
    std::uint32_t nearest(TriangleTree::Search search) const;
    /// Walks from the triangle towards the point, as far as it can without crossing a seam.
    Sample sample(std::uint32_t triangle, Vec3 point) const;

private:
    void join_edges();

    std::shared_ptr<const Skin> skin_;
    TriangleTree tree_;
    Vec3 centre_;
    bool is_inside_out_ = false;
    /// The triangle across the edge opposite each corner. At a seam, the corner's own.
    std::vector<std::uint32_t> across_;
};

}  // namespace karst::detail
