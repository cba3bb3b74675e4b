#pragma once

#include <map>

#include "core/background_job.hpp"
#include "core/deadline.hpp"
#include "volume/volume_state.hpp"

namespace karst::detail {

/// Has the chunks of full detail that clients are owed encoded: on the host's thread while an
/// update has time for that, and the rest on workers. A chunk keeps its bytes, for saves too.
class ChunkEncoder {
public:
    explicit ChunkEncoder(JobSystem* jobs) : jobs_(jobs) {}

    /// The host's thread may encode for so many seconds.
    void begin_update(double seconds) { own_time_ = Deadline(seconds); }
    /// Gives the workers what has been asked for.
    void end_update();

    /// The chunk, once it is cheap to write; null for the base. None while it is read or encoded.
    std::optional<ChunkRef> prepare(const VolumeState& volume, ChunkPos position);

private:
    struct Task {
        ChunkRef chunk;
        std::shared_ptr<const Palette> palette;
    };

    JobSystem* jobs_;
    Deadline own_time_{0};
    std::map<const Chunk*, Task> wanted_;
    std::optional<BackgroundJob<bool>> encoding_;
};

}  // namespace karst::detail
