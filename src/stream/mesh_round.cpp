#include "stream/mesh_round.hpp"

namespace karst::detail {

void MeshRound::work(Mesher& mesher, const Deadline& deadline) {
    for (std::size_t i = next_++; i < tasks_.size(); i = next_++) {
        run(tasks_[i], mesher);
        is_done_[i].store(true, std::memory_order_release);
        if (--unfinished_ == 0) unfinished_.notify_all();
        if (deadline.passed()) return;
    }
}

// No job waits for another, so visuals that collision has not made yet are meshed again.
void MeshRound::run(Task& task, Mesher& mesher) const {
    if (task.source.has_visuals()) {
        task.mesh = task.source.mesh_both(mesher, task.visuals);
    } else if (task.collision_task && collision_->is_done_[*task.collision_task]) {
        task.mesh = std::move(collision_->tasks_[*task.collision_task].visuals);
    } else {
        task.mesh = task.source.mesh(mesher, task.holes);
    }
}

std::optional<std::size_t> MeshRound::find_visuals(const PieceRequest& order) const {
    const auto found = std::ranges::lower_bound(tasks_, order.id, {},
                                                [](const Task& task) { return task.source.id(); });
    if (found == tasks_.end() || found->source.id() != order.id || !found->source.has_visuals() ||
        order.neighbours != Neighbours{})
        return {};
    return static_cast<std::size_t>(found - tasks_.begin());
}

void MeshRound::wait() const {
    for (std::size_t left = unfinished_.load(); left != 0; left = unfinished_.load()) {
        unfinished_.wait(left);
    }
}

}  // namespace karst::detail
