#pragma once

#include <map>
#include <vector>

#include "net/interest_area.hpp"
#include "net/stale_queue.hpp"

namespace karst::detail {

/// The coarse chunks that edits have changed, until the clients are told. Many edits share one, and
/// each telling has it made and encoded again, so in a busy world those of small edits wait long.
class CoarseChanges {
public:
    using Chunks = std::map<VolumeId, std::vector<LevelPos>>;

    void add(const VolumeState& volume, const ChunkChanges& record);

    /// Those whose turn comes in so many seconds.
    Chunks take(double seconds);
    Chunks take_all();

private:
    using Queue = StaleQueue<std::pair<VolumeId, LevelPos>>;

    static void take(Queue& queue, double count, Chunks& chunks);

    Queue large_, small_;
    double credit_ = 0;
};

}  // namespace karst::detail
