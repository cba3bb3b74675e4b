#pragma once

#include <stdexcept>

#include <karst/result.hpp>

namespace karst::test {

/// The value, or a failed test.
template <class T>
T must(Result<T> result) {
    if (!result) throw std::runtime_error("unexpected error: " + result.error().message);
    return std::move(*result);
}

}  // namespace karst::test
