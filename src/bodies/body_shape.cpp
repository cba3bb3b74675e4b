#include "bodies/body_shape.hpp"

#include <utility>

namespace karst::detail {
namespace {

/// After so many seconds a job gives its worker back, so that a large body holds up no mesh.
constexpr double longest_job = 0.02;

}  // namespace

BodyShape::BodyShape(const VolumeState& volume, bool needs_hulls)
    : volume_(volume), builder_(std::make_shared<ShapeBuilder>(volume, needs_hulls)) {}

void BodyShape::mark(const VoxelBox& changed) {
    chunks_of(changed.grown(1) & volume_.bounds()).for_each([&](ChunkPos at) {
        stale_.insert(at);
    });
}

Result<> BodyShape::hand_to(JobSystem& workers) {
    collect();
    if (auto begun = begin(); !begun) return begun;
    if (!is_out_ || has_job_->exchange(true)) return {};
    workers.submit([builder = builder_, has_job = has_job_] {
        builder->work(Deadline(longest_job));
        *has_job = false;
    });
    return {};
}

Result<> BodyShape::work(const Deadline& deadline) {
    if (auto begun = begin(); !begun) return begun;
    builder_->work(deadline);
    collect();
    return {};
}

Result<> BodyShape::finish() {
    while (!is_current()) {
        if (auto worked = work(Deadline::never()); !worked) return worked;
    }
    return {};
}

Result<> BodyShape::begin() {
    if (is_out_ || is_current()) return {};
    const ChunkIndex& edits = volume_.edits();
    ChunkBox read = is_new_ ? edits.extent() : ChunkBox{};
    for (const ChunkPos at : stale_) read = read | ChunkBox::of(at).grown(1);
    if (auto loaded = edits.load(read); !loaded) return loaded;
    const Result<std::vector<ChunkPos>> positions = edits.positions_in(read);
    if (!positions) return positions.error();

    ShapeBuilder::Chunks edited;
    for (const ChunkPos at : *positions) {
        if (ChunkRef chunk = edits.pinned(at)) edited.emplace(at, std::move(chunk));
        if (is_new_) stale_.insert(at);
    }
    builder_->begin(std::exchange(stale_, {}), std::move(edited));
    is_new_ = false;
    is_out_ = true;
    return {};
}

void BodyShape::collect() {
    if (!is_out_ || builder_->is_building()) return;
    built_ = builder_->take();
    is_out_ = false;
    ++builds_;
}

}  // namespace karst::detail
