#include "slides/slide_ground.hpp"

#include "edit/hardness.hpp"
#include "field/channels.hpp"

namespace karst::detail {

Chunk& SlideGround::Block::change() {
    if (!after) after = std::make_shared<Chunk>(*before);
    now = after.get();
    return *after;
}

SlideGround::Block& SlideGround::find_block(ChunkPos at) {
    const auto [found, is_new] = blocks_.try_emplace(at);
    Block& block = found->second;
    if (!is_new) return block;
    block.position = at;
    block.before = uniform_chunk(0);
    if (auto done = read(block); !done) {
        block.walls = block.fixed = ChunkBits::of_box(at, voxels_of(at));
        if (status_) status_ = done;
    }
    block.now = block.before.get();
    return block;
}

Result<> SlideGround::read(Block& block) const {
    const ChunkPos at = block.position;
    const VoxelBox box = voxels_of(at);
    const ChunkBits all = ChunkBits::of_box(at, box);
    if ((box & volume_.extent()).empty()) {
        block.walls = block.fixed = all;
        return {};
    }
    const Result<PinnedVoxels> voxels = volume_.pin(box);
    if (!voxels) return voxels.error();
    block.before = voxels->chunk(at);
    block.fixed = fixed_in(at, *voxels);
    if (regions_ != nullptr) block.fixed |= regions_->voxels_in(volume_.frame(), at);

    std::array<Steps, chunk_voxels> room;
    room.fill(deep_rock);
    volume_.base().clip(box, room.data());
    block.walls = block.fixed | (all - ChunkBits::of_signs(room));
    if (volume_.traits().has_lowest_layer) {
        VoxelBox layer = volume_.bounds();
        layer.max.y = layer.min.y + 1;
        block.walls |= ChunkBits::of_box(at, layer) & ChunkBits::of_signs(block.before->distance);
    }
    return block.others.pin(volumes_, volume_, at);
}

void SlideGround::set(VoxelPos voxel, std::uint8_t material) {
    block(chunk_of(voxel)).change().material[index_in_chunk(voxel)] = material;
    moved_.insert(chunk_of(voxel));
}

VoxelSet SlideGround::moved() {
    VoxelSet voxels;
    for (const ChunkPos at : moved_)
        voxels.add(at, ChunkBits::of_unequal(block(at).before->material, block(at).now->material));
    return voxels;
}

ChunkChanges SlideGround::finish() && {
    ChunkChanges changes;
    for (auto& [at, block] : blocks_) {
        if (!block.after) continue;
        auto after = make_blank_chunk();
        after->distance = block.after->distance;
        after->material = block.after->material;
        carry_channels(*block.before, *after);
        ChangedChunk change =
            ChangedChunk::between(at, block.before, share_if_uniform(std::move(after)));
        if (!change.box.empty()) changes.push_back(std::move(change));
    }
    return changes;
}

}  // namespace karst::detail
