#include "stream/streamer.hpp"

#include "core/checks.hpp"
#include "stream/collision_selection.hpp"
#include "stream/lod_selection.hpp"
#include "stream/whole_volume_selection.hpp"

namespace karst::detail {
namespace {

// Steps in a round. Each takes up to half a millisecond, which is an edit's wait behind it; but the
// more there are, the fewer pieces are meshed only to be replaced.
constexpr int steps_within_budget = 4;
constexpr int steps_for_each_worker = 24;
constexpr int steps_at_start = 128;
constexpr int steps_without_limit = 8192;

// Seconds that the start of a round, and a piece with a long seam, may take.
constexpr double round_reserve = 0.001;
constexpr double piece_reserve = 0.0008;

/// One region stands for all the chunks of a change in one place.
std::vector<ChangedRegion> touches_of(const ChunkChanges& record) {
    std::vector<ChangedRegion> touches;
    for (const VoxelBox& box : boxes_around(record)) touches.push_back({box, {}});
    for (std::size_t i = 0; i < record.size(); ++i) {
        // From both ends, since that soon covers the chunks between.
        const std::size_t index = i % 2 == 0 ? i / 2 : record.size() - 1 - i / 2;
        VoxelBox& turned = touches[touches.size() == 1 ? 0 : index].turned;
        if (!turned.contains(record[index].box)) turned = turned | record[index].turned();
    }
    return touches;
}

}  // namespace

Result<> check(const MeshBudget& budget) {
    constexpr double least = 1e-9;
    return Checks()
        .range("the budget for start_up", budget.start_up, least, MeshBudget::unlimited, "s")
        .range("the budget for streaming", budget.streaming, least, MeshBudget::unlimited, "s")
        .range("the budget for edits", budget.edits, least, MeshBudget::unlimited, "s")
        .result();
}

Streamer::Streamer(const VolumeSet& volumes, JobSystem* jobs, const WorldOptions& options)
    : jobs_(jobs),
      budget_(options.mesh_budget),
      neighbours_(volumes, viewers_),
      collision_(volumes, options.collision, jobs,
                 {.output = options.physics != nullptr ? MeshOutput{} : options.mesh_output,
                  .for_collision = true},
                 options.physics != nullptr),
      visuals_(volumes, options.visuals, jobs, {.output = options.mesh_output}),
      readiness_(collision_) {
    collision_.share_with(visuals_);
}

Result<> Streamer::set_budget(const MeshBudget& budget) {
    if (auto checked = check(budget); !checked) return checked;
    budget_ = budget;
    return {};
}

void Streamer::restyle(const VolumeState& volume) {
    for (MeshQueue* queue : queues()) queue->mark_all(volume.id());
    mark(neighbours_.of_voxels(volume, volume.base().room()));
}

Deadline Streamer::update(double spared) {
    if (is_starting_ && is_behind()) {
        const Deadline deadline(budget_.start_up);
        follow_viewers(deadline);
        stream(steps_at_start, deadline);
        is_starting_ = visuals_.is_behind(viewers_) &&
                       visuals_.next().value_or(Priority{}).tier <= Priority::Tier::horizon;
        return deadline;
    }
    const Deadline for_following(budget_.streaming);
    follow_viewers(Deadline(budget_.streaming - round_reserve));
    const double left = for_following.seconds_left();
    if (jobs_ == nullptr || budget_.edits == MeshBudget::unlimited)
        show_edits(Deadline(budget_.edits));
    const Deadline whole(left);
    const Deadline deadline(left * (1 - spared));
    if (deadline.is_never()) {
        stream(steps_without_limit, deadline);
    } else if (jobs_ == nullptr) {
        stream_within(deadline);
    } else {
        hand_to_workers(deadline);
    }
    return whole;
}

void Streamer::finish() {
    if (!is_behind()) return;
    follow_viewers(Deadline::never());
    stream(steps_without_limit, Deadline::never());
    is_starting_ = false;
}

Result<> Streamer::make_ready(ViewerId viewer) {
    const auto def = viewers_.find(viewer);
    if (!def) return def.error();
    if (!def->collision || !collision_.is_on()) {
        return Error{ErrorCode::invalid_argument,
                     "viewer " + std::to_string(viewer.value) + " has no collision to make ready"};
    }
    const Deadline never = Deadline::never();
    collision_.follow(viewers_, never);
    readiness_.hurry(*def);
    while (!readiness_.is_ready(*def) || collision_.has_edits()) {
        if (auto begun = collision_.begin(steps_at_start, never); !begun) return begun;
        collision_.work(mesher_, never);
    }
    return {};
}

void Streamer::follow(const Commit& commit) {
    for (const auto* regions : {&commit.rebased, &commit.missing}) {
        for (const auto& [volume, box] : *regions) {
            if (box.empty()) continue;
            for (MeshQueue* queue : queues())
                queue->mark(volume.id(), std::array{ChangedRegion{box}});
            mark(neighbours_.of_voxels(volume, box));
        }
    }
    for (const auto& [volume, chunk] : commit.received) {
        const VoxelBox box = voxels_of(chunk.position);
        visuals().mark(volume.id(), std::array{ChangedRegion{.box = box, .level = chunk.level}});
        const NeighbourChanges::Regions others =
            neighbours_.of_voxels(volume, finer<VoxelSpace>(box, chunk.level));
        for (const auto& [other, region] : others) visuals().mark(other, {&region, 1});
    }
    for (const Commit::Chunks& chunks : commit.chunks) mark(chunks.volume, chunks.changes);
}

void Streamer::mark(const VolumeState& volume, const ChunkChanges& changes) {
    if (!neighbours_.is_alone()) {
        for (const VoxelBox& box : boxes_around(changes)) mark(neighbours_.of_voxels(volume, box));
    }
    const auto is_idle = [&](const MeshQueue* queue) {
        return queue->is_idle(volume.id(), viewers_);
    };
    if (viewers_.all().empty() && volume.traits().is_streamed &&
        std::ranges::all_of(queues(), is_idle))
        return;
    std::vector<ChangedRegion> touches = touches_of(changes);
    // Even paint gives triangles to a piece of a patch that had none.
    for (ChangedRegion& touch : touches)
        touch.turned = volume.traits().shows_only_changes ? touch.box : touch.turned;
    for (MeshQueue* queue : queues()) queue->mark(volume.id(), touches);
}

void Streamer::mark(const NeighbourChanges::Regions& regions) {
    for (const auto& [volume, region] : regions) {
        for (MeshQueue* queue : queues()) queue->mark(volume, {&region, 1});
    }
}

// A body has hulls in place of pieces of collision.
void Streamer::move(const VolumeState& volume) {
    for (MeshQueue* queue : queues()) queue->move(volume.id());
    if (volume.motion()) {
        collision_.remove(volume.id());
    } else if (collision_.is_on() && !collision_.has(volume.id())) {
        collision_.add(std::make_unique<CollisionSelection>(volume));
    }
}

void Streamer::follow(const VolumeState& volume, VolumeChange change) {
    mark(neighbours_.of_place(volume, change));
    if (change == VolumeChange::moved || change == VolumeChange::posed) return move(volume);
    if (change == VolumeChange::removed) {
        for (MeshQueue* queue : queues()) queue->remove(volume.id());
        return;
    }
    if (collision_.is_on() && !volume.motion())
        collision_.add(std::make_unique<CollisionSelection>(volume));
    if (!visuals_.is_on()) return;
    if (volume.traits().is_object)
        return visuals_.add(std::make_unique<WholeVolumeSelection>(volume));
    visuals_.add(std::make_unique<LodSelection>(volume, volume.traits().is_streamed));
}

// Collision wins a tie, since its round of an edit makes the visuals too.
MeshQueue* Streamer::most_urgent() {
    const std::optional<Priority> for_collision = collision_.next();
    const std::optional<Priority> for_visuals = visuals_.next();
    if (for_collision && (!for_visuals || for_collision <= for_visuals)) return &collision_;
    return for_visuals ? &visuals_ : nullptr;
}

void Streamer::follow_viewers(const Deadline& deadline) {
    for (MeshQueue* queue : queues()) queue->follow(viewers_, deadline);
}

void Streamer::show_edits(const Deadline& deadline) {
    for (MeshQueue* queue : queues()) {
        for (bool in_time = true; in_time && queue->has_edits(); in_time = !deadline.passed()) {
            if (!queue->begin(0, deadline)) break;
            queue->work(mesher_, deadline);
        }
    }
}

// It also helps the workers, so it ends even if the host's job system has not run the jobs.
void Streamer::stream(int steps, const Deadline& deadline) {
    while (MeshQueue* queue = most_urgent()) {
        if (!queue->begin(steps, deadline)) return;
        queue->work(mesher_, deadline);
        if (deadline.passed()) return;
    }
}

// Neither the start of a round nor a piece can be cut short, so each needs some time in hand; but
// not in two updates running, or a small budget would get nothing done.
void Streamer::stream_within(const Deadline& deadline) {
    const Deadline for_rounds(deadline.seconds_left() - round_reserve);
    const Deadline for_pieces(deadline.seconds_left() - piece_reserve);
    bool is_owed = std::exchange(was_idle_, true);
    for (MeshQueue* queue = most_urgent(); queue != nullptr;
         queue = most_urgent(), is_owed = false) {
        if (!is_owed && (queue->is_meshing() ? for_pieces : for_rounds).passed()) return;
        was_idle_ = false;
        if (!queue->begin(steps_within_budget, for_pieces)) return;
        if (is_owed || !for_pieces.passed()) queue->work(mesher_, for_pieces);
    }
}

void Streamer::hand_to_workers(const Deadline& deadline) {
    for (MeshQueue* queue : queues()) {
        queue->collect();
        static_cast<void>(
            queue->begin(steps_for_each_worker * std::max(1, jobs_->worker_count()), deadline));
    }
}

}  // namespace karst::detail
