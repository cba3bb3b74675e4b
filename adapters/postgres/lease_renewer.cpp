#include "lease_renewer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "parameters.hpp"

namespace karst::postgres {
namespace {

using std::chrono::milliseconds;

constexpr int renewals_a_term = 4;
constexpr milliseconds longest_retry{250};
constexpr double least_patience = 2;

// Nobody could renew while the database was down, so a restart counts as a renewal.
constexpr const char* find_holder = R"(
    SELECT token, renewed, (extract(epoch FROM term) * 1000)::bigint,
           greatest(renewed, pg_postmaster_start_time()) + term < clock_timestamp()
    FROM karst_leases WHERE name = $1)";
// A lease changes hands only by the deletion of its row, which waits for the lock of a commit under
// way; a renewal does not.
constexpr const char* evict =
    "DELETE FROM karst_leases WHERE name = $1 AND token = $2 AND renewed = $3";
constexpr const char* insert_lease = R"(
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

LeaseRenewer::LeaseRenewer(const Address& address, double lease_time)
    : handovers_(address, Connection::Purpose::commits),
      renewals_(
          address, Connection::Purpose::renewals,
          std::clamp(lease_time / renewals_a_term, least_patience, Connection::usual_patience)),
      term_(std::llround(lease_time * 1000)),
      heartbeat_([this] { renew_until_stopped(); }) {}

LeaseRenewer::~LeaseRenewer() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    stopped_.notify_one();
    heartbeat_.join();
    abandoned_.insert(abandoned_.end(), held_.begin(), held_.end());
    static_cast<void>(give_back_abandoned());  // Failing that, they expire.
}

Result<Storage::Lease> LeaseRenewer::acquire(std::string_view name) {
    const Result<> cleared = give_back_abandoned();
    Result<std::optional<Storage::Lease>> lease = cleared ? take(name) : cleared.error();
    if (lease && !*lease) {
        const Result<bool> is_free = evict_if_expired(name);
        if (!is_free || *is_free) lease = is_free ? take(name) : is_free.error();
    }
    if (!lease) return handovers_.address().failed_to("take a lease in", lease.error());
    if (!*lease) {
        return Error{ErrorCode::in_use, lease_in_quotes(name) + " is in use by another world"};
    }
    const std::lock_guard lock(mutex_);
    return held_.emplace_back(**lease);
}

Result<> LeaseRenewer::release(const Storage::Lease& lease) {
    {
        const std::lock_guard lock(mutex_);
        const auto is_same = [&](const Storage::Lease& each) {
            return each.token == lease.token && each.name == lease.name;
        };
        std::erase_if(held_, is_same);
        if (std::ranges::none_of(abandoned_, is_same)) abandoned_.push_back(lease);
    }
    const Result<> given = give_back_abandoned();
    if (!given) return handovers_.address().failed_to("release a lease in", given.error());
    return {};
}

// The token is known before the commit, so that a row whose commit gets no answer can be taken
// back.
Result<std::optional<Storage::Lease>> LeaseRenewer::take(std::string_view name) {
    std::optional<Storage::Lease> lease;
    const std::string term = to_bigint(static_cast<std::uint64_t>(term_.count()));
    const Result<> taken = handovers_.transact([&] {
        return handovers_.query(insert_lease, {name, term}, [&](const Row& row) {
            lease = {std::string(name), from_bigint(row[0])};
            return true;
        });
    });
    if (taken) return lease;
    const std::lock_guard lock(mutex_);
    if (lease) abandoned_.push_back(*lease);
    return taken.error();
}

// The database's clock runs on through a freeze, a failover or a broken network, in which nobody
// can renew. So a lease that is overdue is taken only once this program has itself seen the
// database answer for a whole term. A pause of under half a term cannot have made it overdue.
Result<bool> LeaseRenewer::evict_if_expired(std::string_view name) {
    for (const auto start = ContactHistory::Clock::now();;) {
        std::string token, renewed;
        milliseconds term{};
        bool is_overdue = false;
        const Result<> found = watch(find_holder, {name}, [&](const Row& row) {
            token = row[0];
            renewed = row[1];
            term = milliseconds(from_bigint(row[2]));
            is_overdue = row[3][0] != 0;
            return true;
        });
        if (!found) return found.error();
        if (!is_overdue) return token.empty();
        const milliseconds grace = std::min(term, ContactHistory::longest_span);
        if (contact_.covers(grace, std::max(term / 2, longest_retry))) {
            const Result<> evicted = handovers_.query(evict, {name, token, renewed});
            if (!evicted) return evicted.error();
            return true;
        }
        if (ContactHistory::Clock::now() - start > 2 * grace) return false;
        std::this_thread::sleep_for(std::min(grace / 8, longest_retry));
    }
}

Result<> LeaseRenewer::give_back_abandoned() {
    std::unique_lock lock(mutex_);
    const std::vector<Storage::Lease> leases = abandoned_;
    lock.unlock();
    if (leases.empty()) return {};
    const LeaseArrays arrays(leases);
    Result<> given = handovers_.query(give_back, {arrays.names.bytes(), arrays.tokens.bytes()});
    if (!given) return given;
    lock.lock();
    std::erase_if(abandoned_, [&](const Storage::Lease& each) {
        return std::ranges::find(leases, each.token, &Storage::Lease::token) != leases.end();
    });
    return {};
}

void LeaseRenewer::renew_until_stopped() {
    const milliseconds period = term_ / renewals_a_term;
    std::unique_lock lock(mutex_);
    for (milliseconds pause = period;
         !stopped_.wait_for(lock, pause, [this] { return stopping_; });) {
        const LeaseArrays arrays(held_);
        lock.unlock();
        // The next commit tells of a database that is away, or of a lease that is lost.
        const Result<> renewed = watch(renew, {arrays.names.bytes(), arrays.tokens.bytes()});
        pause = renewed ? period : std::min(period, longest_retry);
        lock.lock();
    }
}

Result<> LeaseRenewer::watch(const char* sql, const Connection::Parameters& parameters,
                             const Connection::RowVisitor& visit) {
    Result<> answered = renewals_.query(sql, parameters, visit);
    if (answered) contact_.add_answer(renewals_.sessions_lost());
    return answered;
}

}  // namespace karst::postgres
