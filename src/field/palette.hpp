#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include <karst/material.hpp>
#include <karst/result.hpp>

namespace karst::detail {

/// The materials of a volume. Voxels hold their ids, from 1.
class Palette {
public:
    static constexpr std::size_t max_materials = 255;

    static Result<Palette> create(std::vector<MaterialDef> materials);

    const std::vector<MaterialDef>& materials() const { return materials_; }
    const MaterialDef& operator[](MaterialId id) const { return materials_[id.value - 1U]; }

    MaterialId find(std::string_view name) const;
    /// The error lists the names that there are.
    Result<MaterialId> require(std::string_view name) const;

    /// A material's place in the order of names, from 1: what stays when a palette is reordered.
    std::uint8_t rank(std::uint8_t id) const { return ranks_[id]; }

    /// Equal for palettes that have the same names in the same order.
    std::uint64_t key() const { return key_; }

    /// As in MaterialDef; 1 for air.
    std::uint8_t hardness(std::uint8_t id) const { return hardness_[id]; }
    bool is_bedrock(std::uint8_t id) const { return hardness_[id] == 0; }
    bool has_bedrock() const { return has_bedrock_; }
    /// Whether a dig of this power opens every material at once.
    bool yields_to(int power) const { return !has_bedrock_ && hardest_ <= power; }

    /// Whether any material has one.
    bool has_strength() const { return has_strength_; }
    /// Of rock. It is infinite for a material that has none.
    Strength strength(std::uint8_t id) const {
        constexpr double any = std::numeric_limits<double>::infinity();
        return materials_[id - 1U].strength.value_or(Strength{any, any});
    }

    /// Whether the material slides. Air and bedrock never do.
    bool is_loose(std::uint8_t id) const { return is_loose_[id]; }
    bool has_loose() const { return has_loose_; }

private:
    std::vector<MaterialDef> materials_;
    std::array<std::uint8_t, max_materials + 1> ranks_{};
    std::array<std::uint8_t, max_materials + 1> hardness_{1};
    std::array<bool, max_materials + 1> is_loose_{};
    std::uint64_t key_ = 0;
    int hardest_ = 1;
    bool has_bedrock_ = false, has_strength_ = false, has_loose_ = false;
};

}  // namespace karst::detail
