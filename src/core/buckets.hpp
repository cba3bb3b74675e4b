#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace karst::detail {

/// Values grouped by small keys, in linear time.
template <class Value>
class Buckets {
public:
    using Entry = std::pair<std::uint32_t, Value>;

    Buckets(std::size_t keys, const std::vector<Entry>& entries)
        : starts_(keys + 1), values_(entries.size()) {
        for (const Entry& entry : entries) ++starts_[entry.first];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (const Entry& entry : entries) values_[--starts_[entry.first]] = entry.second;
    }

    std::span<Value> operator[](std::size_t key) {
        return std::span(values_).subspan(starts_[key], starts_[key + 1] - starts_[key]);
    }
    std::span<const Value> operator[](std::size_t key) const {
        return std::span(values_).subspan(starts_[key], starts_[key + 1] - starts_[key]);
    }
    /// In order of key.
    std::span<const Value> all() const { return values_; }

private:
    std::vector<std::size_t> starts_;
    std::vector<Value> values_;
};

}  // namespace karst::detail
