#include "sandbox/render/hole_masks.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <glm/matrix.hpp>

#include "sandbox/render/vertex_layout.hpp"
#include "sandbox/render/view.hpp"

namespace karst::sandbox {
namespace {

// As in holes.glsl. A row of a tile is one word.
constexpr std::size_t most_masks = 32;
constexpr int mask_tile_side = 32;
constexpr int masks_unit = 4;  // After the patterns and the shadow maps.

std::size_t tiles_over(int texels) {
    return static_cast<std::size_t>((texels + mask_tile_side - 1) / mask_tile_side);
}

}  // namespace

bool HoleMasks::follow(const World& world) {
    std::vector<Mask> masks;
    for (const Volume& volume : world.volumes()) {
        const VolumeDef& def = volume.def();
        const auto* terrain = std::get_if<Terrain>(&def.base);
        if (terrain == nullptr || !terrain->patch) continue;
        const auto voxels = [&](double metres) {
            return static_cast<int>(std::lround(metres / def.voxel_size));
        };
        const Vec3 size{voxels(def.size.x) * def.voxel_size, def.size.y,
                        voxels(def.size.z) * def.voxel_size};
        masks.push_back(
            {volume.id(), def.position, def.rotation, size, voxels(size.x), voxels(size.z)});
    }
    if (masks == masks_) return false;

    masks_ = std::move(masks);
    tables_.assign(masks_.size(), 0);
    words_.assign(mask_tile_side, 0);
    for (const Mask& mask : masks_) {
        if (const Result<Holes> all = world.volume(mask.volume)->holes()) apply(*all);
    }
    return true;
}

void HoleMasks::apply(const Holes& holes) {
    const auto mask = std::ranges::find(masks_, holes.volume, &Mask::volume);
    if (mask == masks_.end()) return;
    const auto grow = [&](std::size_t count) {
        words_.resize(words_.size() + count);
        return static_cast<std::uint32_t>(words_.size() - count);
    };
    std::uint32_t& table = tables_[mask - masks_.begin()];
    if (table == 0) {
        if (std::ranges::all_of(holes.texels, [](std::uint8_t texel) { return texel == 0; }))
            return;
        table = grow(tiles_over(mask->columns) * tiles_over(mask->rows));
    }
    const std::uint8_t* texel = holes.texels.data();
    for (int row = holes.row; row < holes.row + holes.rows; ++row) {
        const std::size_t first_entry = table + row / mask_tile_side * tiles_over(mask->columns);
        for (int column = holes.column; column < holes.column + holes.columns; ++column, ++texel) {
            const std::size_t entry = first_entry + column / mask_tile_side;
            if (words_[entry] == 0 && *texel == 0) continue;
            if (words_[entry] == 0) words_[entry] = grow(mask_tile_side);
            std::uint32_t& word = words_[words_[entry] + row % mask_tile_side];
            const std::uint32_t bit = 1U << column % mask_tile_side;
            word = *texel != 0 ? word | bit : word & ~bit;
        }
    }
    upload<std::uint32_t>(GL_TEXTURE_BUFFER, buffer_.name(), words_);
    glActiveTexture(GL_TEXTURE0 + masks_unit);
    glBindTexture(GL_TEXTURE_BUFFER, texture_.name());
    glTexBuffer(GL_TEXTURE_BUFFER, GL_R32UI, buffer_.name());
}

void HoleMasks::bind(const Program& program, WorldPos origin) const {
    std::vector<std::pair<double, std::size_t>> nearest;
    for (std::size_t i = 0; i < masks_.size(); ++i) {
        if (tables_[i] != 0)
            nearest.emplace_back(length(masks_[i].position - origin) - length(masks_[i].size) / 2,
                                 i);
    }
    std::ranges::sort(nearest);
    nearest.resize(std::min(nearest.size(), most_masks));

    glActiveTexture(GL_TEXTURE0 + masks_unit);
    glBindTexture(GL_TEXTURE_BUFFER, texture_.name());
    program.set("masks", masks_unit);
    program.set("patch_count", static_cast<int>(nearest.size()));
    for (std::size_t slot = 0; slot < nearest.size(); ++slot) {
        const std::size_t index = nearest[slot].second;
        const Mask& mask = masks_[index];
        const auto within = [&](Vec3 offset) {
            return to_floats(mask.rotation.inverse() * offset) / to_floats(mask.size);
        };
        const glm::mat3x4 to_mask =
            glm::transpose(glm::mat4x3{within({1, 0, 0}), within({0, 1, 0}), within({0, 0, 1}),
                                       within(origin - mask.position) + 0.5F});
        glUniformMatrix3x4fv(program.location(fmt::format("to_mask[{}]", slot).c_str()), 1,
                             GL_FALSE, &to_mask[0][0]);
        glUniform3i(program.location(fmt::format("mask_table[{}]", slot).c_str()), mask.columns,
                    mask.rows, static_cast<GLint>(tables_[index]));
    }
}

}  // namespace karst::sandbox
