#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace karst::detail {

/// Long work as a list of loops, so that it can stop after any turn of one and tell how far it is.
class Stages {
public:
    /// `cost` is about the nanoseconds of one turn. It is never measured, so every machine stops at
    /// the same turns.
    void add(int turns, double cost, std::function<void(int)> turn) {
        if (turns <= 0) return;
        stages_.push_back({turns, cost, std::move(turn)});
        total_ += turns * cost;
    }

    /// Runs turns until they have cost that much, and at least one.
    void run(double cost) {
        for (const double until = spent_ + cost; !is_done() && spent_ < until;) {
            Stage& stage = stages_[stage_];
            stage.turn(turn_);
            spent_ += stage.cost;
            if (++turn_ < stage.turns) continue;
            stage.turn = {};  // Frees what only it has used.
            turn_ = 0;
            ++stage_;
        }
    }

    bool is_done() const { return stage_ == stages_.size(); }
    /// From 0 to 1.
    double progress() const { return is_done() ? 1 : spent_ / total_; }

private:
    struct Stage {
        int turns;
        double cost;
        std::function<void(int)> turn;
    };

    std::vector<Stage> stages_;
    std::size_t stage_ = 0;
    int turn_ = 0;
    double spent_ = 0, total_ = 0;
};

}  // namespace karst::detail
