#pragma once

#include "field/chunk.hpp"

// All the materials of one voxel, while their weights are worked out.
namespace karst::detail {

struct MaterialShare {
    std::uint8_t material = 0;
    int weight = 0;
};

/// The weights add up to 255.
using Shares = std::array<MaterialShare, 4>;

/// A voxel's own material, then the others of its blend.
inline Shares shares_of(std::uint8_t own, const Blend& blend) {
    Shares shares{{{own, blend.own_weight()}}};
    for (int i = 0; i < 3; ++i) shares[i + 1] = {blend.material[i], blend.weight[i]};
    return shares;
}

/// Of all shares but the first. They are in order of weight.
inline Blend blend_of(const Shares& shares) {
    Blend blend;
    for (int i = 0; i < 3 && shares[i + 1].weight > 0; ++i) {
        blend.material[i] = shares[i + 1].material;
        blend.weight[i] = static_cast<std::uint8_t>(shares[i + 1].weight);
    }
    return blend;
}

}  // namespace karst::detail
