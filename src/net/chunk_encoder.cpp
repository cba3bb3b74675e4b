#include "net/chunk_encoder.hpp"

#include "field/chunk_codec.hpp"

namespace karst::detail {
namespace {

/// About 50 ms of work.
constexpr std::size_t most_in_job = 512;

}  // namespace

void ChunkEncoder::end_update() {
    if (encoding_ && encoding_->is_done()) encoding_.reset();
    // What is still wanted is asked for again.
    std::map<const Chunk*, Task> wanted = std::exchange(wanted_, {});
    if (encoding_ || wanted.empty()) return;
    std::vector<Task> tasks;
    tasks.reserve(wanted.size());
    for (auto& [chunk, task] : wanted) tasks.push_back(std::move(task));
    encoding_.emplace(jobs_, [tasks = std::move(tasks)] {
        for (const Task& task : tasks) keep_encoding(task.chunk, *task.palette);
        return true;
    });
}

std::optional<ChunkRef> ChunkEncoder::prepare(const VolumeState& volume, ChunkPos position) {
    Result<ChunkRef> chunk = volume.edits().chunk(position);
    if (!chunk) return {};
    if (!*chunk || has_encoding(**chunk)) return *std::move(chunk);
    if (jobs_ == nullptr || !own_time_.passed()) {
        keep_encoding(*chunk, volume.palette());
        return *std::move(chunk);
    }
    if (wanted_.size() < most_in_job)
        wanted_.try_emplace(chunk->get(), Task{*chunk, volume.shared_palette()});
    return {};
}

}  // namespace karst::detail
