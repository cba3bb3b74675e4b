#pragma once

#include <cstdint>
#include <deque>
#include <set>

namespace karst::detail {

/// The things of which a client has an older state: each once, oldest first.
template <class Key>
class StaleQueue {
public:
    bool empty() const { return queue_.empty(); }
    std::size_t size() const { return queue_.size(); }

    /// How many have been taken, and how many will have been once all that are here now are.
    std::uint64_t taken() const { return taken_; }
    std::uint64_t added() const { return taken_ + size(); }

    void add(const Key& key) {
        if (keys_.insert(key).second) queue_.push_back(key);
    }

    Key take() {
        const Key key = queue_.front();
        queue_.pop_front();
        keys_.erase(key);
        ++taken_;
        return key;
    }

private:
    std::set<Key> keys_;
    std::deque<Key> queue_;
    std::uint64_t taken_ = 0;
};

}  // namespace karst::detail
