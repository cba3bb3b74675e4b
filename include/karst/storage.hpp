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

/// Binary data that its holder owns.
using Bytes = std::vector<std::byte>;
/// Binary data that is borrowed for the length of a call.
using ByteView = std::span<const std::byte>;

/// A key-value store in which a world is saved. A key is up to 1,024 bytes of any value, zeros
/// included. Several threads may call it at once, and a read should not wait for a commit.
class Storage {
public:
    /// One change in a commit.
    struct Write {
        std::string key;             ///< It need not exist yet.
        std::optional<Bytes> value;  ///< Unset: erases the key.
    };
    /// An exclusive lock on a name, which keeps two worlds from writing one volume.
    struct Lease {
        std::string name;         ///< As given to `acquire`.
        std::uint64_t token = 0;  ///< A fencing token: it grows each time that the name is leased.
    };
    /// What a key must still hold for `commit_if` to succeed.
    struct Condition {
        std::string key;             ///< It need not be one of the keys written.
        std::optional<Bytes> value;  ///< Unset: there must be no such key.
    };
    /// Receives the entries of a scan. It may call another storage, but not this one.
    using Visitor = std::function<Result<>(std::string_view key, ByteView value)>;

    virtual ~Storage() = default;

    /// Returns the key's value, or an empty optional if there is no such key.
    virtual Result<std::optional<Bytes>> get(std::string_view key) = 0;

    /// Visits the keys that begin with `prefix`, in the order of their unsigned bytes, all as of
    /// one moment. Stops at the visitor's first error, and returns it. A damaged storage visits all
    /// that it can still read, and then returns corrupt_data.
    virtual Result<> scan(std::string_view prefix, const Visitor& visit) = 0;

    /// Does all of the writes, in order, or none. Returns once they would survive a power cut.
    /// Fails with lease_lost, even with no writes, if one of the leases has been released or given
    /// to another. A failed commit may still have been applied, but must never be applied after a
    /// later commit, even an empty one, has returned.
    virtual Result<> commit(std::span<const Write> writes, std::span<const Lease> leases) = 0;

    /// Like `commit`, but fails with `conflict` unless all conditions hold. A storage that several
    /// worlds share must override it, to make the check and the writes one transaction.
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

    /// Takes the lease on a name; in_use while anyone holds it. A storage that only one world opens
    /// need not override this or `release`.
    virtual Result<Lease> acquire(std::string_view name) { return Lease{std::string(name)}; }
    /// Gives a lease back. Does nothing if the lease is already lost.
    virtual Result<> release(const Lease& /*lease*/) { return {}; }
};

/// Makes a storage in RAM, for tests and temporary worlds.
KARST_API std::unique_ptr<Storage> make_memory_storage();

}  // namespace karst
