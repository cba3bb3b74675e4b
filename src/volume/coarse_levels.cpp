#include "volume/coarse_levels.hpp"

#include <utility>

namespace karst::detail {
namespace {

VoxelBox fine_voxels_read(const VoxelBox& coarse) {
    return finer<VoxelSpace>(coarse.grown(coarsen_margin), 1);
}

}  // namespace

CoarseLevels::CoarseLevels(const std::shared_ptr<const Base>& base, const ChunkStore& chunks)
    : chunks_(chunks), bases_{base} {
    constexpr int least_voxels = 8;
    const VoxelPos size = base->bounds().size();
    const int longest = std::max({size.x, size.y, size.z});
    for (int level = 1; level <= max_level && longest >> level >= least_voxels; ++level) {
        bases_.push_back(base->coarser(level));
    }
    levels_.resize(bases_.size() + 1);
    for (const ChunkPos position : chunks.positions()) mark_changed(voxels_of(position));
}

void CoarseLevels::mark_changed(VoxelBox box) {
    for (std::size_t level = 1; level < levels_.size(); ++level) {
        box = coarser<VoxelSpace>(box, 1).grown(coarsen_margin);
        chunks_of(box).for_each([&](ChunkPos at) {
            VoxelBox& stale = levels_[level][at].stale;
            stale = stale | (box & voxels_of(at));
        });
    }
}

// Every chunk has an entry at the next level too, where there are fewer to look for.
bool CoarseLevels::has_edits(int level, const VoxelBox& box) const {
    if (!has_edits()) return false;
    const int coarse = std::min(level + 2, coarsest() + 1);
    bool any = false;
    chunks_of(coarser<VoxelSpace>(box, coarse - level)).for_each([&](ChunkPos at) {
        any = any || has_edits(coarse, at);
    });
    return any;
}

bool CoarseLevels::refresh(int level, const VoxelBox& box, const Deadline& deadline) {
    if (level == 0 || !has_edits(level, box)) return true;
    bool in_time = true;
    chunks_of(box).for_each([&](ChunkPos at) {
        const auto found = levels_[level].find(at);
        if (!in_time || found == levels_[level].end() || (found->second.stale & box).empty())
            return;
        in_time = refresh(level - 1, fine_voxels_read(found->second.stale), deadline);
        if (!in_time) return;
        remake(level, at, found->second);
        in_time = !deadline.passed();
    });
    return in_time;
}

ChunkRef CoarseLevels::find(int level, ChunkPos position) const {
    if (level == 0) return chunks_.find(position);
    const auto found = levels_[level].find(position);
    return found != levels_[level].end() ? found->second.chunk : nullptr;
}

unsigned CoarseLevels::losses_in(int level, const VoxelBox& box) const {
    unsigned losses = 0;
    chunks_of(box).for_each([&](ChunkPos at) {
        const auto found = levels_[level].find(at);
        if (found != levels_[level].end()) losses |= found->second.losses;
    });
    return losses;
}

void CoarseLevels::remake(int level, ChunkPos position, Entry& entry) {
    const VoxelBox part = std::exchange(entry.stale, {});
    auto& [fine, fine_base, coarse_base] = scratch_;
    coarse_base.reset(part.grown(coarsen_margin));
    bases_[level]->sample(coarse_base.view());
    fine_base.reset(fine_voxels_read(part));
    bases_[level - 1]->sample(fine_base.view());
    fine.assign(fine_base);
    chunks_of(fine_base.box()).for_each([&](ChunkPos at) {
        const ChunkRef chunk = find(level - 1, at);
        if (!chunk) return;
        scratch_.fine.view().copy_from(at, *chunk);
        scratch_.fine.copy_blend_from(at, *chunk);
    });

    Chunk unedited;
    bases_[level]->sample(view_of(position, unedited));
    auto chunk = std::make_shared<Chunk>(entry.chunk ? *entry.chunk : unedited);
    ChunkBits lost = entry.lost ? *entry.lost : ChunkBits{};
    coarsen(scratch_, part, *chunk, lost);

    bytes_ -= memory_of(entry.chunk);
    entry.chunk = *chunk == unedited ? nullptr : std::move(chunk);
    bytes_ += memory_of(entry.chunk);
    entry.lost = lost.any() ? std::make_unique<ChunkBits>(lost) : nullptr;
    entry.losses = (entry.lost ? 1U << level : 0) |
                   losses_in(level - 1, finer<VoxelSpace>(voxels_of(position), 1));
}

}  // namespace karst::detail
