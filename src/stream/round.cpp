#include "stream/round.hpp"

namespace karst::detail {

void Round::work(Grid& grid, Mesher& mesher) {
    for (std::size_t i = next_++; i < tasks_.size(); i = next_++) {
        tasks_[i].mesh = tasks_[i].source.mesh(grid, mesher, materials_);
        if (--unfinished_ == 0) unfinished_.notify_all();
    }
}

void Round::wait() const {
    for (std::size_t left = unfinished_.load(); left != 0; left = unfinished_.load()) {
        unfinished_.wait(left);
    }
}

}  // namespace karst::detail
