#pragma once

#include <memory>
#include <type_traits>

namespace karst::quic {

template <auto release>
struct Releaser {
    void operator()(auto* handle) const { release(handle); }
};

/// Owns a C library's handle, and frees it with `release`.
template <class Handle, auto release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<release>>;

}  // namespace karst::quic
