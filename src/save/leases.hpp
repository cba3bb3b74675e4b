#pragma once

#include <map>

#include <karst/storage.hpp>

namespace karst::detail {

/// Leases that are given back when this goes.
class Leases {
public:
    explicit Leases(Storage& storage) : storage_(storage) {}
    Leases(const Leases&) = delete;
    Leases& operator=(const Leases&) = delete;
    ~Leases();

    Storage& storage() const { return storage_; }
    std::vector<Storage::Lease> all() const;
    bool has(const std::string& name) const { return tokens_.contains(name); }

    /// Unless it has that one already.
    Result<> acquire(const std::string& name);
    void release(const std::string& name);
    /// For one that is lost, or was released elsewhere.
    void forget(const std::string& name) { tokens_.erase(name); }

private:
    Storage& storage_;
    std::map<std::string, std::uint64_t> tokens_;
};

}  // namespace karst::detail
