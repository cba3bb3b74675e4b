#pragma once

#include <memory>

namespace karst::detail {

/// Whether nothing else holds it. Only the thread that makes all its copies may ask.
template <class T>
bool is_sole_owner(const std::shared_ptr<T>& shared) {
    if (shared.use_count() != 1) return false;
    // Reading the count orders nothing. Changing it comes after all that the last owner did.
    std::shared_ptr<T>(shared).reset();
    return true;
}

/// The value, to change. If anything else holds it, that keeps it as it is, and this is a copy.
template <class T>
T& writable(std::shared_ptr<T>& shared) {
    if (!is_sole_owner(shared)) shared = std::make_shared<T>(*shared);
    return *shared;
}

}  // namespace karst::detail
