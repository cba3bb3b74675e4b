#pragma once

#include <condition_variable>
#include <thread>

#include <karst/storage.hpp>

#include "connection.hpp"
#include "contact_history.hpp"

namespace karst::postgres {

/// The name in double quotes, with a ? for each control character.
std::string lease_in_quotes(std::string_view name);

/// Takes leases, renews them from a thread of its own, and gives them back by its end at the
/// latest.
class LeaseRenewer {
public:
    LeaseRenewer(const Address& address, double lease_time);
    ~LeaseRenewer();

    Result<Storage::Lease> acquire(std::string_view name);
    Result<> release(const Storage::Lease& lease);

private:
    /// None while another holds the name.
    Result<std::optional<Storage::Lease>> take(std::string_view name);
    /// Gives whether the name is free now. It waits out the holder's grace period.
    Result<bool> evict_if_expired(std::string_view name);
    Result<> give_back_abandoned();
    void renew_until_stopped();
    /// On the connection of the renewals, whose answers go into `contact_`.
    Result<> watch(const char* sql, const Connection::Parameters& parameters,
                   const Connection::RowVisitor& visit = {});

    /// Apart, so that a takeover that waits for a lock holds up no renewal.
    Connection handovers_, renewals_;
    ContactHistory contact_;
    const std::chrono::milliseconds term_;
    std::mutex mutex_;
    std::condition_variable stopped_;
    bool stopping_ = false;
    std::vector<Storage::Lease> held_;
    /// Not renewed, but perhaps still in the database: the answer to a take or a release was lost.
    std::vector<Storage::Lease> abandoned_;
    std::thread heartbeat_;  // Last, since it uses the others.
};

}  // namespace karst::postgres
