#pragma once

#include <map>
#include <mutex>

#include <karst/storage.hpp>

namespace karst::detail {

/// The leases that a world has, which are given back when this goes. Any thread may call it, and
/// only `acquire` and the releases wait for the storage.
class Leases {
public:
    /// While one lives, `release_unwanted` leaves the lease of that name alone.
    class Want {
    public:
        Want(Leases& leases, std::string name);
        Want(const Want&) = delete;
        Want& operator=(const Want&) = delete;
        ~Want();

        const std::string& name() const { return name_; }

    private:
        Leases& leases_;
        std::string name_;
    };

    explicit Leases(Storage& storage) : storage_(storage) {}
    Leases(const Leases&) = delete;
    Leases& operator=(const Leases&) = delete;
    ~Leases();

    Storage& storage() const { return storage_; }
    std::vector<Storage::Lease> all() const;
    /// Whether `release_unwanted` may have anything to do.
    bool has_unwanted() const;

    /// Unless it has that one already.
    Result<Storage::Lease> acquire(const std::string& name);
    void release(const std::string& name);
    /// Those that cannot be released now are tried again by the next call.
    Result<> release_unwanted();
    /// For one that is lost.
    void forget(const std::string& name);

private:
    using Tokens = std::map<std::string, std::uint64_t>;

    std::optional<Storage::Lease> find(const std::string& name) const;
    /// Finishes the release of one in `leaving_`.
    Result<> give_back(const std::string& name);

    Storage& storage_;
    std::mutex calling_;  ///< Held over calls of the storage, and guards `leaving_`.
    Tokens leaving_;      ///< The storage may or may not have heard of their release.
    mutable std::mutex mutex_;
    Tokens held_;
    std::map<std::string, int> wants_;
    bool has_unwanted_ = false;
};

}  // namespace karst::detail
