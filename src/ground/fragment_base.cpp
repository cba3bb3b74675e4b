#include "ground/fragment_base.hpp"

#include <algorithm>

#include "core/bytes.hpp"
#include "field/chunk_codec.hpp"

namespace karst::detail {
namespace {

constexpr std::uint64_t max_remnant_chunks = 1 << 18;

enum class PristineForm : std::uint8_t { none, same, own };

void sample_chunks(const FragmentBase::Chunks& chunks, const GridView& out) {
    out.fill(deep_air, 0);
    chunks_of(out.box).for_each([&](ChunkPos at) {
        if (const auto found = chunks.find(at); found != chunks.end())
            out.copy_from(at, *found->second);
    });
}

ChunkRef chunk_from(const Grid& grid) {
    auto chunk = make_blank_chunk();
    std::copy_n(grid.distance(), chunk_voxels, chunk->distance.begin());
    std::copy_n(grid.material(), chunk_voxels, chunk->material.begin());
    return chunk;
}

bool has_any(const FragmentBase::Chunks& chunks, const ChunkBox& box) {
    for (auto it = chunks.lower_bound(box.min); it != chunks.end() && it->first.x < box.max.x;
         ++it) {
        if (box.contains(it->first)) return true;
    }
    return false;
}

}  // namespace

std::shared_ptr<const FragmentBase> FragmentBase::cut(const Chunks& rock, const VoxelBox& box,
                                                      const VoxelBox& bounds,
                                                      const Base* pristine) {
    const VoxelPos shift = box.min - bounds.min;
    const auto source_of = [&](const ChunkBox& part) {
        return VoxelBox{voxels_of(part).min + shift, voxels_of(part).max + shift};
    };
    Chunks own, before;
    Grid grid;
    chunks_of(bounds).descend(
        [&](const ChunkBox& part) { return has_any(rock, chunks_of(source_of(part))); },
        [&](ChunkPos at) {
            grid.reset(source_of(ChunkBox::of(at)));
            sample_chunks(rock, grid.view());
            const ChunkRef chunk = share_if_uniform(chunk_from(grid));
            if (chunk->material[0] == 0 && is_uniform(*chunk)) return;
            own[at] = chunk;
            if (pristine == nullptr) return;
            pristine->sample(grid.view());
            const ChunkRef whole = chunk_from(grid);
            before[at] = whole->distance == chunk->distance ? chunk : share_if_uniform(whole);
        });
    const Sides sides = Sides::of(bounds);
    return std::make_shared<FragmentBase>(
        sides, std::move(own),
        pristine != nullptr ? std::make_shared<FragmentBase>(sides, std::move(before)) : nullptr);
}

Result<std::shared_ptr<const Base>> FragmentBase::decode(std::string_view encoded,
                                                         const VoxelBox& bounds,
                                                         const Palette& palette) {
    ByteReader in(bytes_of(encoded));
    Chunks own, before;
    for (std::uint64_t left = in.natural(max_remnant_chunks); left > 0 && !in.failed(); --left) {
        const ChunkPos at = read_chunk_position(in, chunks_of(bounds));
        const Result<ChunkRef> chunk = read_chunk(in, palette);
        if (!chunk) return chunk.error();
        own[at] = share_if_uniform(*chunk);
        const PristineForm form = in.choice(PristineForm::own);
        if (form == PristineForm::none) continue;
        const Result<ChunkRef> whole =
            form == PristineForm::own ? read_chunk(in, palette) : own[at];
        if (!whole) return whole.error();
        before[at] = share_if_uniform(*whole);
    }
    if (!in.done() || own.empty()) return Error{ErrorCode::corrupt_data, "its voxels are damaged"};
    const Sides sides = Sides::of(bounds);
    auto pristine =
        before.empty() ? nullptr : std::make_shared<FragmentBase>(sides, std::move(before));
    return {std::make_shared<FragmentBase>(sides, std::move(own), std::move(pristine))};
}

std::string FragmentBase::encode(const Palette& palette) const {
    ByteWriter out;
    out.natural(chunks_.size());
    for (const auto& [at, chunk] : chunks_) {
        write_chunk_position(out, at);
        write_chunk(out, *chunk, palette);
        const ChunkRef whole =
            pristine_ && pristine_->chunks_.contains(at) ? pristine_->chunks_.at(at) : nullptr;
        const PristineForm form = !whole           ? PristineForm::none
                                  : whole == chunk ? PristineForm::same
                                                   : PristineForm::own;
        out.natural(static_cast<std::uint64_t>(form));
        if (form == PristineForm::own) write_chunk(out, *whole, palette);
    }
    return text_in(out.bytes());
}

// A fragment is never drawn at a coarse level, so a sample of its voxels will do.
std::shared_ptr<const Base> FragmentBase::coarser(int level) const {
    std::map<ChunkPos, std::shared_ptr<Chunk>> coarse;
    const int stride = 1 << level;
    for (const auto& [at, chunk] : chunks_) {
        const Chunk& fine = *chunk;
        const VoxelBox box = voxels_of(at);
        detail::coarser<VoxelSpace>(box, level).for_each([&](VoxelPos voxel) {
            const VoxelPos middle = finer<VoxelSpace>(VoxelBox::of(voxel), level).min + stride / 2;
            if (!box.contains(middle)) return;
            std::shared_ptr<Chunk>& target = coarse[chunk_of(voxel)];
            if (!target) view_of(chunk_of(voxel), *(target = make_blank_chunk())).fill(deep_air, 0);
            target->distance[index_in_chunk(voxel)] = fine.distance[index_in_chunk(middle)];
            target->material[index_in_chunk(voxel)] = fine.material[index_in_chunk(middle)];
        });
    }
    return std::make_shared<FragmentBase>(sides().coarser(level),
                                          Chunks(coarse.begin(), coarse.end()));
}

Side FragmentBase::unbounded_side(const VoxelBox& box) const {
    return has_any(chunks_, chunks_of(box)) ? Side::either : Side::air;
}

void FragmentBase::sample_unbounded(const GridView& out) const { sample_chunks(chunks_, out); }

}  // namespace karst::detail
