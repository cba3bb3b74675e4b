#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include <libpq-fe.h>

#include "address.hpp"

namespace karst::postgres {

/// Valid until its visitor returns.
class Row {
public:
    explicit Row(const PGresult* result) : result_(result) {}

    std::string_view operator[](int column) const {
        return {PQgetvalue(result_, 0, column),
                static_cast<std::size_t>(PQgetlength(result_, 0, column))};
    }

private:
    const PGresult* result_;
};

/// A session with the database that is made when it is needed. Threads take turns at it. Its errors
/// give the cause only; a lock that it could not get is in_use, and a null that a column refuses
/// is conflict.
class Connection {
public:
    enum class Purpose {
        general,
        /// A commit whose answer was lost may still be under way. So that it cannot land on a later
        /// one, a new session waits until the old one has ended.
        commits,
        /// One read-only transaction, which cannot be taken up again once the session is lost.
        snapshot,
        /// Gives up early on a silence and tries again at once, to be back before a lease expires.
        renewals,
        /// Sets nothing in its session, which may be another client's too.
        probe,
    };
    using Parameters = std::vector<std::string_view>;
    /// Gives whether it wants another row.
    using RowVisitor = std::function<bool(const Row&)>;

    static constexpr double usual_patience = 10;

    /// `patience` is the seconds for which the database may be silent in a call.
    Connection(Address address, Purpose purpose, double patience = usual_patience);

    /// Runs one statement, with parameters and results in binary, and holds one row at a time.
    /// Outside a snapshot it is a transaction of one round trip, so a program that freezes holds no
    /// lock. It must be safe to run twice.
    Result<> query(const char* sql, const Parameters& parameters = {},
                   const RowVisitor& visit = {});

    /// Keeps all that `queries` do on this connection, or none if they fail. It runs them once. The
    /// database ends a transaction that is left waiting for 2 s.
    Result<> transact(const std::function<Result<>()>& queries);

    std::uint64_t sessions_lost() const { return sessions_lost_; }
    /// The process that the other end named in its greeting.
    std::uint64_t announced_backend();
    const Address& address() const { return address_; }

private:
    using Clock = std::chrono::steady_clock;

    Result<> connect();
    Result<> set_up();
    Result<> run(const char* sql, const Parameters& parameters, const RowVisitor& visit);
    Result<> run_past_deadlocks(const char* sql, const Parameters& parameters,
                                const RowVisitor& visit);
    Result<> send(const char* sql, const Parameters& parameters);
    Result<> await_result(double patience);
    /// Ends the session, with libpq's reason.
    Error drop();
    /// Fails every call for a while, which is longer the longer that it took to learn of this.
    Error back_off(Error cause, Clock::duration wasted);

    const Address address_;
    const Purpose purpose_;
    const double patience_;
    std::string identity_;  ///< A random bigint, the same for all of its sessions.
    std::recursive_mutex mutex_;
    std::unique_ptr<PGconn, void (*)(PGconn*)> session_{nullptr, &PQfinish};
    bool has_connected_ = false, is_in_transaction_ = false, met_deadlock_ = false;
    std::atomic<std::uint64_t> sessions_lost_ = 0;
    Error absence_;
    Clock::time_point next_try_;
};

}  // namespace karst::postgres
