#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <karst/result.hpp>

namespace karst {

using Bytes = std::vector<std::byte>;
using ByteView = std::span<const std::byte>;

/// Where a world is saved: blobs under keys. A key is any bytes, zeros included.
class Storage {
public:
    struct Write {
        std::string key;
        std::optional<Bytes> value;  ///< None erases the key.
    };
    using Visitor = std::function<Result<>(std::string_view key, ByteView value)>;

    virtual ~Storage() = default;

    /// None if there is no such key.
    virtual Result<std::optional<Bytes>> get(std::string_view key) = 0;

    /// Visits the keys that begin with `prefix`, in the order of their unsigned bytes. Stops at the
    /// visitor's first error, and returns it.
    virtual Result<> scan(std::string_view prefix, const Visitor& visit) = 0;

    /// Does all of the writes or none. Returns once they would survive a power cut.
    virtual Result<> commit(std::span<const Write> writes) = 0;
};

}  // namespace karst
