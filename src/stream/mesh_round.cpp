#include "stream/mesh_round.hpp"

namespace karst::detail {

void MeshRound::work(Mesher& mesher, const Deadline& deadline) {
    for (std::size_t i = next_++; i < tasks_.size(); i = next_++) {
        tasks_[i].mesh = tasks_[i].source.mesh(mesher, tasks_[i].holes);
        if (--unfinished_ == 0) unfinished_.notify_all();
        if (deadline.passed()) return;
    }
}

void MeshRound::wait() const {
    for (std::size_t left = unfinished_.load(); left != 0; left = unfinished_.load()) {
        unfinished_.wait(left);
    }
}

}  // namespace karst::detail
