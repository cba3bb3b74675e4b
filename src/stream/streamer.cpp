#include "stream/streamer.hpp"

namespace karst::detail {
namespace {

// New regions in a round. Each takes about half a millisecond, which is an edit's wait behind it.
constexpr int regions_without_workers = 8;
constexpr int regions_for_each_worker = 32;

}  // namespace

Streamer::Streamer(VolumeSet& volumes, JobSystem* jobs, MeshMaterials materials)
    : ChangeListener(volumes), jobs_(jobs), materials_(materials) {
    for (const VolumeState& volume : volumes.all()) coverage_.emplace_back(volume);
}

Streamer::~Streamer() {
    if (round_) round_->cancel();
}

void Streamer::update() {
    if (round_ && round_->done()) complete_round();
    if (!round_) start_round();
    if (round_ && jobs_ == nullptr) complete_round();
}

void Streamer::finish() {
    while (is_behind()) {
        if (!round_) start_round();
        if (round_) complete_round();
    }
}

bool Streamer::is_behind() const {
    return round_ || std::ranges::any_of(coverage_, [&](const Coverage& coverage) {
               return coverage.is_behind(viewers_);
           });
}

void Streamer::changed(const VolumeState& volume, const Record& record, const VoxelEdit* /*edit*/) {
    Coverage& coverage = coverage_[volume.id().value - 1];
    for (const ChunkChange& change : record) coverage.mark_changed(change.box);
}

void Streamer::start_round() {
    std::vector<Round::Task> tasks;
    for (const VolumeState& volume : volumes().all()) {
        Coverage& coverage = coverage_[volume.id().value - 1];
        for (const RegionPos region : coverage.follow(viewers_)) {
            chunks_of(RegionBox::of(region)).for_each([&](ChunkPos position) {
                const PieceId id = piece_id(volume.id(), position);
                if (forget(id)) next_batch_.removed.push_back(id);
            });
        }
        for (const ChunkPos piece : coverage.take_changed()) {
            tasks.push_back({volume.id(), {volume, piece}});
        }
    }
    add_nearest_regions(tasks);
    if (tasks.empty() && next_batch_.removed.empty()) return;

    const auto task_count = static_cast<int>(tasks.size());
    round_ = std::make_shared<Round>(std::move(tasks), materials_);
    for (int i = 0; jobs_ != nullptr && i < std::min(jobs_->worker_count(), task_count); ++i) {
        jobs_->submit([round = round_] {
            if (!round->has_work()) return;
            Grid grid;
            Mesher mesher;
            round->work(grid, mesher);
        });
    }
}

void Streamer::add_nearest_regions(std::vector<Round::Task>& tasks) {
    const int regions = jobs_ != nullptr
                            ? regions_for_each_worker * std::max(1, jobs_->worker_count())
                            : regions_without_workers;
    for (int i = 0; i < regions; ++i) {
        std::optional<std::pair<double, VolumeId>> nearest;
        for (const VolumeState& volume : volumes().all()) {
            const auto distance = coverage_[volume.id().value - 1].next_distance();
            if (distance && (!nearest || *distance < nearest->first))
                nearest = {*distance, volume.id()};
        }
        if (!nearest) return;
        const VolumeState& volume = volumes()[nearest->second];
        for (const ChunkPos piece : coverage_[volume.id().value - 1].take_next()) {
            tasks.push_back({volume.id(), {volume, piece}});
        }
    }
}

// Helps with what is left, so it also ends when the host's job system has not run the jobs.
void Streamer::complete_round() {
    round_->work(grid_, mesher_);
    round_->wait();
    for (Round::Task& task : round_->tasks()) {
        const PieceId id = piece_id(task.volume, task.source.position());
        const bool was_shown = forget(id);
        if (task.mesh.indices.empty()) {
            if (was_shown) next_batch_.removed.push_back(id);
            continue;
        }
        triangles_ += shown_[id] = std::ssize(task.mesh.indices) / 3;
        next_batch_.pieces.push_back(
            make_piece(volumes()[task.volume], task.source.position(), std::move(task.mesh)));
    }
    round_.reset();
    if (next_batch_.pieces.empty() && next_batch_.removed.empty()) return;
    batches_.push_back(std::exchange(next_batch_, {}));
}

bool Streamer::forget(const PieceId& id) {
    const auto found = shown_.find(id);
    if (found == shown_.end()) return false;
    triangles_ -= found->second;
    shown_.erase(found);
    return true;
}

}  // namespace karst::detail
