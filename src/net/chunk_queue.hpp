#pragma once

#include <set>
#include <unordered_map>

#include "core/cells.hpp"

namespace karst::detail {

/// The chunks of one volume that one client is owed, in the order of their turns, which are metres.
class ChunkQueue {
public:
    /// Grows with each request of the client's, to tell what was owed by then.
    using Epoch = std::uint64_t;
    using Place = std::pair<double, LevelPos>;

    struct Debt {
        double turn = 0;
        Epoch epoch = 0;
        double since = 0;  ///< On the server's clock.
    };

    bool empty() const { return order_.empty(); }
    std::size_t size() const { return order_.size(); }
    const std::set<Place>& order() const { return order_; }
    const Debt& operator[](LevelPos chunk) const { return debts_.at(chunk); }

    /// One that it has only gets the new turn.
    void add(LevelPos chunk, const Debt& debt) {
        const auto [found, is_new] = debts_.try_emplace(chunk, debt);
        if (!is_new) order_.erase({std::exchange(found->second.turn, debt.turn), chunk});
        order_.emplace(debt.turn, chunk);
    }
    void erase(LevelPos chunk) { order_.erase({debts_.extract(chunk).mapped().turn, chunk}); }

    /// Whether it has any of that epoch or before, up to the turn.
    bool has_old(Epoch epoch, double last_turn) const {
        for (const auto& [turn, chunk] : order_) {
            if (turn > last_turn) break;
            if (debts_.at(chunk).epoch <= epoch) return true;
        }
        return false;
    }

private:
    std::unordered_map<LevelPos, Debt, LevelHash> debts_;
    std::set<Place> order_;
};

}  // namespace karst::detail
