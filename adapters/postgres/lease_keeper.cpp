#include "lease_keeper.hpp"

#include <cmath>

#include "parameters.hpp"

namespace karst::postgres {
namespace {

constexpr int renewals_a_term = 4;

// A lease changes hands only by the deletion of its row, which waits for the lock of a commit under
// way; a renewal does not. Nobody could renew while the database was down, so a restart counts as
// a renewal.
constexpr const char* evict = R"(
    DELETE FROM karst_leases
    WHERE name = $1 AND greatest(renewed, pg_postmaster_start_time()) + term < clock_timestamp())";
constexpr const char* take = R"(
    INSERT INTO karst_leases (name, renewed, term)
    VALUES ($1, clock_timestamp(), $2::bigint * interval '1 millisecond')
    ON CONFLICT DO NOTHING RETURNING token)";
constexpr const char* renew = R"(
    UPDATE karst_leases SET renewed = clock_timestamp()
    WHERE (name, token) IN (SELECT * FROM unnest($1::bytea[], $2::bigint[])))";
constexpr const char* give_back = R"(
    DELETE FROM karst_leases
    WHERE (name, token) IN (SELECT * FROM unnest($1::bytea[], $2::bigint[])))";

}  // namespace

std::string lease_in_quotes(std::string_view name) {
    std::string text = "\"";
    for (const char letter : name) text += static_cast<unsigned char>(letter) < ' ' ? '?' : letter;
    return text + '"';
}

LeaseKeeper::LeaseKeeper(Address address, double lease_time)
    : connection_(std::move(address), Connection::Purpose::general),
      term_(std::llround(lease_time * 1000)),
      heartbeat_([this] { renew_until_stopped(); }) {}

LeaseKeeper::~LeaseKeeper() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    stopped_.notify_one();
    heartbeat_.join();
    static_cast<void>(run_on(give_back, held_));  // Failing that, they expire.
}

Result<Storage::Lease> LeaseKeeper::acquire(std::string_view name) {
    std::optional<Storage::Lease> lease;
    Result<> asked = connection_.query(evict, {name});
    if (asked) {
        const std::string term = to_bigint(static_cast<std::uint64_t>(term_.count()));
        asked = connection_.query(take, {name, term}, [&](const Row& row) {
            lease = {std::string(name), from_bigint(row[0])};
            return true;
        });
    }
    if (!asked) return connection_.address().failed_to("take a lease in", asked.error());
    if (!lease) {
        return Error{ErrorCode::in_use, lease_in_quotes(name) + " is in use by another world"};
    }
    const std::lock_guard lock(mutex_);
    return held_.emplace_back(*lease);
}

Result<> LeaseKeeper::release(const Storage::Lease& lease) {
    {
        const std::lock_guard lock(mutex_);
        std::erase_if(held_, [&](const Storage::Lease& each) {
            return each.token == lease.token && each.name == lease.name;
        });
    }
    const Result<> given = run_on(give_back, {&lease, 1});
    if (!given) return connection_.address().failed_to("release a lease in", given.error());
    return {};
}

void LeaseKeeper::renew_until_stopped() {
    std::unique_lock lock(mutex_);
    while (!stopped_.wait_for(lock, term_ / renewals_a_term, [this] { return stopping_; })) {
        const std::vector<Storage::Lease> leases = held_;
        lock.unlock();
        // The next commit tells of a database that is away, or of a lease that is lost.
        static_cast<void>(run_on(renew, leases));
        lock.lock();
    }
}

Result<> LeaseKeeper::run_on(const char* sql, std::span<const Storage::Lease> leases) {
    if (leases.empty()) return {};
    const LeaseArrays arrays(leases);
    return connection_.query(sql, {arrays.names.bytes(), arrays.tokens.bytes()});
}

}  // namespace karst::postgres
