#include <karst/region_copy.hpp>

#include <set>

#include <karst/world.hpp>

#include "core/checks.hpp"
#include "core/maths.hpp"
#include "field/chunk_codec.hpp"
#include "save/stamp_codec.hpp"

namespace karst {
namespace {

Error empty_copy() { return {.message = "the copy is empty; take one with copy_region"}; }

}  // namespace

Vec3 RegionCopy::size() const { return voxels_ ? voxels_->size : Vec3{}; }

std::vector<std::string> RegionCopy::materials() const {
    if (empty()) return {};
    std::set<std::string> names;
    for (const detail::RegionLayer& layer : voxels_->layers) {
        for (const detail::ChunkRef& chunk : layer.joined) {
            for (const MaterialId id : detail::materials_in(*chunk))
                names.insert((*layer.palette)[id].name);
        }
    }
    return {names.begin(), names.end()};
}

// It is what a paste gives, in a world that has only the box.
Result<Surface> RegionCopy::surface(int cells) const {
    if (empty()) return empty_copy();
    if (auto checked = detail::Checks().range("cells", cells, 2, 200).result(); !checked)
        return checked.error();
    VolumeDef box{.name = "preview", .base = Block{}, .size = size(), .voxel_size = 1000};
    for (const detail::RegionLayer& layer : voxels_->layers)
        box.voxel_size = std::min(box.voxel_size, layer.voxel_size);
    box.voxel_size =
        std::max({box.voxel_size, std::ranges::max(detail::parts(size())) / cells, 0.001});
    box.size = {std::max(box.size.x, box.voxel_size), std::max(box.size.y, box.voxel_size),
                std::max(box.size.z, box.voxel_size)};
    box.collapse.max_voxels = 0;
    for (std::string& name : materials()) box.materials.push_back({std::move(name)});
    if (box.materials.empty()) return Surface{};
    Result<World> world = World::create({.volumes = {box}}, {.history_steps = 0});
    if (!world) return world.error();
    if (auto pasted = world->edit(Paste{*this}); !pasted) return pasted.error();
    return world->volumes()[0].closed_surface();
}

Result<Bytes> RegionCopy::to_stamp() const {
    if (empty()) return empty_copy();
    return detail::write_stamp(*voxels_);
}

Result<RegionCopy> RegionCopy::from_stamp(ByteView bytes) {
    Result<detail::RegionVoxels> read = detail::read_stamp(bytes);
    if (!read) return read.error();
    return std::move(*read).share();
}

}  // namespace karst
