#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <karst/export.h>
#include <karst/result.hpp>

namespace karst {

using Bytes = std::vector<std::byte>;
using ByteView = std::span<const std::byte>;

/// Where a world is saved: blobs under keys. A key is up to 1,024 of any bytes, zeros included.
/// Several threads may call it at once, and a read should not wait for a commit.
class Storage {
public:
    struct Write {
        std::string key;
        std::optional<Bytes> value;  ///< None erases the key.
    };
    /// The sole right to write what goes by a name.
    struct Lease {
        std::string name;
        std::uint64_t token = 0;  ///< Grows each time that the name is leased.
    };
    /// What a key must still hold for a commit to land.
    struct Condition {
        std::string key;
        std::optional<Bytes> value;  ///< None: there must be no such key.
    };
    /// It may call another storage, but not this one.
    using Visitor = std::function<Result<>(std::string_view key, ByteView value)>;

    virtual ~Storage() = default;

    /// None if there is no such key.
    virtual Result<std::optional<Bytes>> get(std::string_view key) = 0;

    /// Visits the keys that begin with `prefix`, in the order of their unsigned bytes, all as of
    /// one moment. Stops at the visitor's first error, and returns it. corrupt_data comes after all
    /// that can still be read.
    virtual Result<> scan(std::string_view prefix, const Visitor& visit) = 0;

    /// Does all of the writes, in order, or none. Returns once they would survive a power cut.
    /// lease_lost, even with no writes, if one of the leases has been released or given to another.
    /// One that fails may have landed, but never lands once a later one, even of nothing, has
    /// returned.
    virtual Result<> commit(std::span<const Write> writes, std::span<const Lease> leases) = 0;

    /// `commit`, but conflict unless all conditions hold. A storage that several worlds share
    /// overrides it, so that nothing lands between the check and the writes.
    virtual Result<> commit_if(std::span<const Condition> conditions, std::span<const Write> writes,
                               std::span<const Lease> leases) {
        for (const Condition& condition : conditions) {
            const Result<std::optional<Bytes>> found = get(condition.key);
            if (!found) return found.error();
            if (*found != condition.value)
                return Error{ErrorCode::conflict, "another world has written the same key"};
        }
        return commit(writes, leases);
    }

    /// in_use while anyone holds the name. A storage that only one world opens may leave these two.
    virtual Result<Lease> acquire(std::string_view name) { return Lease{std::string(name)}; }
    /// Does nothing if the lease is lost.
    virtual Result<> release(const Lease& /*lease*/) { return {}; }
};

/// A storage that lasts as long as the object does.
KARST_API std::unique_ptr<Storage> make_memory_storage();

}  // namespace karst
