#pragma once

#include <atomic>
#include <vector>

#include "stream/piece_source.hpp"

namespace karst::detail {

/// Pieces that are meshed from one moment of the world, on any threads, and shown together.
class Round {
public:
    struct Task {
        VolumeId volume;
        PieceSource source;
        Mesh mesh;  ///< Once the round is done.
    };

    Round(std::vector<Task> tasks, MeshMaterials materials)
        : tasks_(std::move(tasks)), materials_(materials), unfinished_(tasks_.size()) {}

    /// Meshes pieces until none is left to start.
    void work(Grid& grid, Mesher& mesher);
    bool has_work() const { return next_.load() < tasks_.size(); }
    /// Lets no more pieces start. The round is then never done.
    void cancel() { next_.store(tasks_.size()); }

    bool done() const { return unfinished_.load() == 0; }
    /// For the pieces that other threads have started.
    void wait() const;

    std::vector<Task>& tasks() { return tasks_; }

private:
    std::vector<Task> tasks_;
    MeshMaterials materials_;
    std::atomic<std::size_t> next_ = 0;
    std::atomic<std::size_t> unfinished_;
};

}  // namespace karst::detail
