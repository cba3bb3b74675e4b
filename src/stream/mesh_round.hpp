#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "core/deadline.hpp"
#include "stream/piece_source.hpp"

namespace karst::detail {

/// Pieces that are meshed from one moment of the world, on any threads, and shown together.
class MeshRound {
public:
    struct Task {
        PieceSource source;
        Mesh mesh;
        PieceHoles holes;  ///< Once the round is done.

        // A task of collision may make the piece's visuals too, for a task of visuals to take.
        Mesh visuals;
        std::optional<std::size_t> collision_task;
    };

    /// The tasks are in order of their ids. `collision` is of the same moment, or null.
    MeshRound(std::vector<Task> tasks, std::shared_ptr<MeshRound> collision)
        : tasks_(std::move(tasks)),
          collision_(std::move(collision)),
          is_done_(tasks_.size()),
          unfinished_(tasks_.size()) {}

    /// Meshes at least one piece, and goes on until none is left to start or the deadline passes.
    void work(Mesher& mesher, const Deadline& deadline);
    bool has_work() const { return next_.load() < tasks_.size(); }
    /// Lets no more pieces start. The round is then never done.
    void cancel() { next_.store(tasks_.size()); }

    std::size_t unfinished() const { return unfinished_.load(); }
    /// For the pieces that other threads have started.
    void wait() const;

    std::vector<Task>& tasks() { return tasks_; }
    /// The task that makes these visuals too, if any does.
    std::optional<std::size_t> find_visuals(const PieceRequest& order) const;

private:
    void run(Task& task, Mesher& mesher) const;

    std::vector<Task> tasks_;
    std::shared_ptr<MeshRound> collision_;
    std::vector<std::atomic<bool>> is_done_;
    std::atomic<std::size_t> next_ = 0;
    std::atomic<std::size_t> unfinished_;
};

}  // namespace karst::detail
