#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <utility>

namespace karst::detail {

/// A value that is made by the first thread to need it.
template <class T>
class Lazy {
public:
    explicit Lazy(T value) : value_(std::move(value)) {}
    explicit Lazy(std::function<T()> make) : make_(std::move(make)) {}

    const T& get() const {
        const std::lock_guard lock(mutex_);
        if (!value_) value_ = std::exchange(make_, {})();
        return *value_;
    }

private:
    mutable std::mutex mutex_;
    mutable std::function<T()> make_;
    mutable std::optional<T> value_;
};

}  // namespace karst::detail
