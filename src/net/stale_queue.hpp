#pragma once

#include <list>
#include <set>

namespace karst::detail {

/// The things of which a client has an older state: each once, oldest first.
template <class Key>
class StaleQueue {
public:
    bool empty() const { return queue_.empty(); }
    std::size_t size() const { return queue_.size(); }

    void add(const Key& key) {
        if (keys_.insert(key).second) queue_.push_back(key);
    }

    Key take() {
        const Key key = queue_.front();
        queue_.pop_front();
        keys_.erase(key);

        return key;
    }

private:
    std::set<Key> keys_;
    std::list<Key> queue_;
};

}  // namespace karst::detail
