#include "net/coarse_changes.hpp"

#include <algorithm>
#include <cmath>

namespace karst::detail {
namespace {

/// Voxels along one side, from which a change shows from afar.
constexpr int large_change = 20;
constexpr double small_chunks_per_second = 120;

}  // namespace

void CoarseChanges::add(const VolumeState& volume, const ChunkChanges& record) {
    const int coarsest = CoarseLevels::coarsest_for(volume.bounds());
    for (VoxelBox box : boxes_around(record)) {
        Queue& queue =
            std::max({box.size().x, box.size().y, box.size().z}) >= large_change ? large_ : small_;
        for (int level = 1; level <= coarsest; ++level) {
            box = CoarseLevels::resting_on(box);
            chunks_of(box).for_each(
                [&](ChunkPos position) { queue.add({volume.id(), {level, position}}); });
        }
    }
}

CoarseChanges::Chunks CoarseChanges::take(double seconds) {
    Chunks chunks;
    take(large_, std::ceil(static_cast<double>(large_.size()) * seconds), chunks);
    credit_ += seconds * small_chunks_per_second;
    take(small_, std::floor(credit_), chunks);
    credit_ -= std::floor(credit_);
    return chunks;
}

CoarseChanges::Chunks CoarseChanges::take_all() {
    Chunks chunks;
    for (Queue* queue : {&large_, &small_})
        take(*queue, static_cast<double>(queue->size()), chunks);
    return chunks;
}

void CoarseChanges::take(Queue& queue, double count, Chunks& chunks) {
    for (; count >= 1 && !queue.empty(); --count) {
        const auto [volume, chunk] = queue.take();
        chunks[volume].push_back(chunk);
    }
}

}  // namespace karst::detail
