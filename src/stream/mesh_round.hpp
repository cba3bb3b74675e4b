#pragma once

#include <atomic>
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
    };

    explicit MeshRound(std::vector<Task> tasks)
        : tasks_(std::move(tasks)), unfinished_(tasks_.size()) {}

    /// Meshes at least one piece, and goes on until none is left to start or the deadline passes.
    void work(Mesher& mesher, const Deadline& deadline);
    bool has_work() const { return next_.load() < tasks_.size(); }
    /// Lets no more pieces start. The round is then never done.
    void cancel() { next_.store(tasks_.size()); }

    std::size_t unfinished() const { return unfinished_.load(); }
    /// For the pieces that other threads have started.
    void wait() const;

    std::vector<Task>& tasks() { return tasks_; }

private:
    std::vector<Task> tasks_;
    std::atomic<std::size_t> next_ = 0;
    std::atomic<std::size_t> unfinished_;
};

}  // namespace karst::detail
