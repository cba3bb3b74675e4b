#pragma once

#include <condition_variable>
#include <thread>

#include <karst/storage.hpp>

#include "connection.hpp"

namespace karst::postgres {

/// The name in double quotes, with a ? for each control character.
std::string lease_in_quotes(std::string_view name);

/// Takes leases, renews them from a thread of its own, and gives them back by its end at the
/// latest.
class LeaseKeeper {
public:
    LeaseKeeper(Address address, double lease_time);
    ~LeaseKeeper();

    Result<Storage::Lease> acquire(std::string_view name);
    Result<> release(const Storage::Lease& lease);

private:
    void renew_until_stopped();
    Result<> run_on(const char* sql, std::span<const Storage::Lease> leases);

    Connection connection_;
    const std::chrono::milliseconds term_;
    std::mutex mutex_;
    std::condition_variable stopped_;
    bool stopping_ = false;
    std::vector<Storage::Lease> held_;
    std::thread heartbeat_;  // Last, since it uses the others.
};

}  // namespace karst::postgres
