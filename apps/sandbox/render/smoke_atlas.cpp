#include "sandbox/render/smoke_atlas.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

namespace karst::sandbox {
namespace {

glm::ivec3 to_texels(const SmokeGrid::Voxel& voxel) { return {voxel[0], voxel[1], voxel[2]}; }

std::array<std::uint8_t, 2> atlas_texel(const SmokeGrid& grid, glm::ivec3 at) {
    const glm::ivec3 size = to_texels(grid.size);
    // The rim stays empty, so that nothing reaches beyond it.
    if (any(equal(at, glm::ivec3(0))) || any(equal(at, size - 1))) return {};
    const int here = at.x + size.x * (at.y + size.y * at.z);
    int sum = 0;
    for (int i = 0; i < 9; ++i) {
        const int row = here + size.x * (i % 3 - 1 + size.y * (i / 3 - 1));
        sum += grid.density[row - 1] + grid.density[row] + grid.density[row + 1];
    }
    // What is empty beside an early voxel is a wall, which must not thin the smoke of a tight
    // space.
    const int core = grid.density[here] * std::clamp(190 - grid.order[here], 0, 100) / 110;
    return {grid.density[here], static_cast<std::uint8_t>(std::max(sum / 27, core))};
}

void upload_region(const SmokeGrid& grid, glm::ivec3 corner, glm::ivec3 from, glm::ivec3 to) {
    const glm::ivec3 size = to - from;
    std::vector<std::array<std::uint8_t, 2>> texels;
    texels.reserve(static_cast<std::size_t>(size.x) * size.y * size.z);
    for (int z = from.z; z < to.z; ++z) {
        for (int y = from.y; y < to.y; ++y) {
            for (int x = from.x; x < to.x; ++x) texels.push_back(atlas_texel(grid, {x, y, z}));
        }
    }
    corner += from;
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexSubImage3D(GL_TEXTURE_3D, 0, corner.x, corner.y, corner.z, size.x, size.y, size.z, GL_RG,
                    GL_UNSIGNED_BYTE, texels.data());
}

}  // namespace

SmokeFrame SmokeFrame::take(Smoke smoke) {
    SmokeFrame frame{.time = smoke.time(), .holes = smoke.holes()};
    for (const CloudId id : smoke.clouds()) {
        const Result<Cloud> cloud = smoke.cloud(id);
        const Result<SmokeGrid> grid = smoke.take_grid(id);
        if (cloud && grid) frame.clouds.push_back({*cloud, *grid});
    }
    return frame;
}

void SmokeAtlas::follow(std::span<const CloudFrame> clouds) {
    glBindTexture(GL_TEXTURE_3D, texture_.name());
    const bool is_packed =
        clouds.size() == slots_.size() && std::ranges::all_of(clouds, [&](const CloudFrame& one) {
            const auto slot = slots_.find(one.cloud.id);
            return slot != slots_.end() && slot->second.size == to_texels(one.grid.size);
        });
    if (!is_packed) pack(clouds);
    for (const auto& [cloud, grid] : clouds) {
        const Slot& slot = slots_.at(cloud.id);
        const glm::ivec3 from = is_packed ? to_texels(grid.changed_from) : glm::ivec3(0);
        const glm::ivec3 to = is_packed ? to_texels(grid.changed_to) : slot.size;
        // The blur carries a change one voxel further.
        if (slot.fits && all(lessThan(from, to)))
            upload_region(grid, slot.corner, glm::max(from - 1, 0), glm::min(to + 1, slot.size));
    }
}

void SmokeAtlas::pack(std::span<const CloudFrame> clouds) {
    constexpr int row_length = 1024;
    GLint most = 0;
    glGetIntegerv(GL_MAX_3D_TEXTURE_SIZE, &most);
    slots_.clear();
    glm::ivec3 next(0), whole(1);
    for (const auto& [cloud, grid] : clouds) {
        const glm::ivec3 size = to_texels(grid.size);
        if (next.x > 0 && next.x + size.x > std::min(row_length, most)) next = {0, 0, whole.z};
        const bool fits = all(lessThanEqual(next + size, glm::ivec3(most)));
        slots_[cloud.id] = {next, size, fits};
        if (!fits) continue;
        whole = glm::max(whole, next + size);
        next.x += size.x;
    }
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RG8, whole.x, whole.y, whole.z, 0, GL_RG, GL_UNSIGNED_BYTE,
                 nullptr);
    filter_volume(GL_CLAMP_TO_EDGE);
}

std::optional<glm::ivec3> SmokeAtlas::corner(CloudId id) const {
    const Slot& slot = slots_.at(id);
    return slot.fits ? std::optional(slot.corner) : std::nullopt;
}

void SmokeAtlas::bind(int unit) const {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_3D, texture_.name());
}

void filter_volume(GLint wrap) {
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        glTexParameteri(GL_TEXTURE_3D, filter, GL_LINEAR);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
        glTexParameteri(GL_TEXTURE_3D, axis, wrap);
}

}  // namespace karst::sandbox
