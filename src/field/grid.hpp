#pragma once

#include <cstdint>
#include <vector>

#include "field/chunk.hpp"

namespace karst::detail {

/// Someone else's arrays for the voxels of a box, in the order of VoxelBox::index. Unless its rows
/// are as long as a chunk's, they have `slack` more bytes, which vectors may read and write.
struct GridView {
    static constexpr std::size_t slack = 128;

    VoxelBox box;
    Steps* distance;
    std::uint8_t* material;
    /// If not null, a base puts its soft paint here. That stays empty while there is none.
    std::vector<Blend>* blend = nullptr;

    std::size_t size() const { return static_cast<std::size_t>(box.count()); }
    void fill(Steps steps, std::uint8_t id) const;
    /// Gives all rock this material, and the air none.
    void fill_rock(std::uint8_t id) const;
    /// Gives one voxel a material, and soft paint if the view takes that.
    void paint(std::size_t index, std::uint8_t id, const Blend& others = {}) const {
        material[index] = id;
        if (blend == nullptr || (blend->empty() && others == Blend{})) return;
        blend->resize(size());
        (*blend)[index] = others;
    }
    /// Copies those of the chunk's voxels that lie in the box.
    void copy_from(ChunkPos position, const Chunk& chunk) const;
};

inline GridView view_of(ChunkPos position, Chunk& chunk) {
    return {voxels_of(position), chunk.distance.data(), chunk.material.data()};
}

/// The voxels of any small box, for work that reads across the borders of chunks.
class Grid {
public:
    /// Makes room for the box. What the voxels hold is left over from before.
    void reset(const VoxelBox& box);

    /// Takes the box and the voxels of another.
    void assign(const Grid& other);

    const VoxelBox& box() const { return box_; }
    GridView view() { return {box_, distance_.data(), material_.data()}; }
    GridView view_with_blend() { return {box_, distance_.data(), material_.data(), &blend_}; }
    const Steps* distance() const { return distance_.data(); }
    const std::uint8_t* material() const { return material_.data(); }

    /// Copies the chunk's soft paint, of which a grid has none after `reset`.
    void copy_blend_from(ChunkPos position, const Chunk& chunk);
    /// Null if there is none.
    const Blend* blend() const { return blend_.empty() ? nullptr : blend_.data(); }
    Blend blend_at(std::size_t i) const { return blend_.empty() ? Blend{} : blend_[i]; }

private:
    VoxelBox box_;
    std::vector<Steps> distance_;
    std::vector<std::uint8_t> material_;
    std::vector<Blend> blend_;
};

}  // namespace karst::detail
