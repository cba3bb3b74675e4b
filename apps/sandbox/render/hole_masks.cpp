#include "sandbox/render/hole_masks.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "sandbox/render/view.hpp"

namespace karst::sandbox {
namespace {

constexpr std::size_t most_masks = 16;  // As in holes.glsl.
constexpr int masks_unit = 4;           // After the patterns and the shadow maps.

void bind_masks(GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + masks_unit);
    glBindTexture(GL_TEXTURE_2D, texture);
}

}  // namespace

bool HoleMasks::follow(const World& world) {
    std::vector<Mask> masks;
    int columns = 1;
    int rows = 0;
    for (const Volume& volume : world.volumes()) {
        const VolumeDef& def = volume.def();
        const auto* terrain = std::get_if<Terrain>(&def.base);
        if (terrain == nullptr || !terrain->patch || masks.size() == most_masks) continue;
        const auto voxels = [&](double metres) {
            return static_cast<int>(std::lround(metres / def.voxel_size));
        };
        const Vec3 size{voxels(def.size.x) * def.voxel_size, def.size.y,
                        voxels(def.size.z) * def.voxel_size};
        masks.push_back(
            {volume.id(), def.position, def.rotation, size, voxels(size.x), voxels(size.z), rows});
        columns = std::max(columns, masks.back().columns);
        rows += masks.back().rows;
    }
    if (masks == masks_) return false;

    masks_ = std::move(masks);
    bind_masks(texture_.name());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, columns, rows, 0, GL_RED, GL_UNSIGNED_BYTE, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    for (const Mask& mask : masks_) {
        if (const Result<Holes> all = world.volume(mask.volume)->holes()) apply(*all);
    }
    return true;
}

void HoleMasks::apply(const Holes& holes) {
    const auto mask = std::ranges::find(masks_, holes.volume, &Mask::volume);
    if (mask == masks_.end()) return;
    bind_masks(texture_.name());
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, holes.column, mask->first_row + holes.row, holes.columns,
                    holes.rows, GL_RED, GL_UNSIGNED_BYTE, holes.texels.data());
}

void HoleMasks::bind(const Program& program, WorldPos origin) const {
    bind_masks(texture_.name());
    program.set("masks", masks_unit);
    program.set("patch_count", static_cast<int>(masks_.size()));
    for (std::size_t i = 0; i < masks_.size(); ++i) {
        const Mask& mask = masks_[i];
        const auto within = [&](Vec3 offset) {
            return to_floats(mask.rotation.inverse() * offset) / to_floats(mask.size);
        };
        const glm::mat4 to_mask{{within({1, 0, 0}), 0},
                                {within({0, 1, 0}), 0},
                                {within({0, 0, 1}), 0},
                                {within(origin - mask.position) + 0.5F, 1}};
        program.set(fmt::format("to_mask[{}]", i).c_str(), to_mask);
        program.set(fmt::format("mask_area[{}]", i).c_str(),
                    glm::vec3(mask.columns, mask.rows, mask.first_row));
    }
}

}  // namespace karst::sandbox
