#include "connection.hpp"

#include <algorithm>
#include <array>
#include <random>
#include <sstream>

#include "parameters.hpp"
#include "platform.hpp"

namespace karst::postgres {
namespace {

constexpr double slowest_bytes_a_second = 1e6;
constexpr std::size_t max_statement_bytes = 1'000'000'000;  // PostgreSQL's messages end at 1 GiB.
constexpr std::chrono::milliseconds least_back_off{100};
constexpr std::string_view lock_not_available = "55P03", deadlock_detected = "40P01",
                           not_null_violation = "23502";

// A large scan must follow the index, since sorting or compiling it would be a long silence. The
// keepalives end the session of a host that has vanished. Any level of synchronous_commit but
// `off` syncs the disk, and the operator may have asked for more than that. A snapshot sets them
// only for its transaction, and so works through any pooler.
constexpr const char* settings = R"(
    SELECT set_config(name, value, $1::bool) FROM (VALUES
        ('default_transaction_isolation', 'read committed'),
        ('lock_timeout', '5s'),
        ('idle_in_transaction_session_timeout', CASE WHEN $1::bool THEN '0' ELSE '2s' END),
        ('enable_sort', 'off'),
        ('jit', 'off'),
        ('tcp_keepalives_idle', '10'),
        ('tcp_keepalives_interval', '2'),
        ('tcp_keepalives_count', '5'),
        ('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'))
    ) AS settings (name, value))";

using Answer = std::unique_ptr<PGresult, void (*)(PGresult*)>;

std::string one_line(const char* text) {
    std::istringstream words(text);
    std::string line;
    for (std::string word; words >> word;) line += (line.empty() ? "" : " ") + word;
    return line;
}

std::string_view state_of(const PGresult* answer) {
    const char* state = PQresultErrorField(answer, PG_DIAG_SQLSTATE);
    return state != nullptr ? state : "";
}

Error error_of(const PGresult* answer) {
    ErrorCode code = ErrorCode::io;
    if (state_of(answer) == lock_not_available) code = ErrorCode::in_use;
    if (state_of(answer) == not_null_violation) code = ErrorCode::conflict;
    const char* message = PQresultErrorField(answer, PG_DIAG_MESSAGE_PRIMARY);
    return {code, one_line(message != nullptr ? message : PQresultErrorMessage(answer))};
}

std::size_t size_of(const Connection::Parameters& parameters) {
    std::size_t bytes = 0;
    for (const std::string_view parameter : parameters) bytes += parameter.size();
    return bytes;
}

}  // namespace

Connection::Connection(Address address, Purpose purpose, double patience)
    : address_(std::move(address)), purpose_(purpose), patience_(patience) {
    std::random_device random;
    identity_ = to_bigint(std::uint64_t{random()} << 32 | random());
}

Result<> Connection::query(const char* sql, const Parameters& parameters, const RowVisitor& visit) {
    if (const std::size_t bytes = size_of(parameters); bytes > max_statement_bytes) {
        return Error{ErrorCode::too_large, "one commit has " + std::to_string(bytes) +
                                               " bytes; the limit is " +
                                               std::to_string(max_statement_bytes)};
    }
    const std::lock_guard lock(mutex_);
    if (is_in_transaction_) return run(sql, parameters, visit);
    if (session_) {
        bool has_visited = false;
        Result<> done = run_past_deadlocks(sql, parameters, [&](const Row& row) {
            has_visited = true;
            return !visit || visit(row);
        });
        // A session that a restart has ended shows it only now, and deserves another try.
        if (done || session_ || has_visited) return done;
    }
    if (Result<> connected = connect(); !connected) return connected;
    return run_past_deadlocks(sql, parameters, visit);
}

Result<> Connection::transact(const std::function<Result<>()>& queries) {
    const std::lock_guard lock(mutex_);
    if (Result<> begun = query("BEGIN"); !begun) return begun;
    is_in_transaction_ = true;
    Result<> done = queries();
    is_in_transaction_ = false;
    if (done) return run("COMMIT", {}, {});
    if (session_) static_cast<void>(run("ROLLBACK", {}, {}));
    return done;
}

std::uint64_t Connection::announced_backend() {
    const std::lock_guard lock(mutex_);
    return static_cast<std::uint64_t>(PQbackendPID(session_.get()));
}

Result<> Connection::connect() {
    if (purpose_ == Purpose::snapshot && has_connected_) {
        return Error{ErrorCode::io, "the connection was lost, and the snapshot with it"};
    }
    const Clock::time_point start = Clock::now();
    if (start < next_try_) return absence_;
    // A keyword here overrules the service file and the environment; a null value is passed over.
    // A standby may lag, so that even a snapshot goes to one only if the user says so.
    const char* target = purpose_ == Purpose::snapshot ? "primary" : "read-write";
    const std::array<const char*, 5> keywords = {"connect_timeout", "fallback_application_name",
                                                 "target_session_attrs", "dbname", nullptr};
    const std::array<const char*, 5> values = {
        address_.has_connect_timeout ? nullptr : "5", "karst",
        address_.has_target_session_attrs ? nullptr : target, address_.url.c_str()};
    session_.reset(PQconnectdbParams(keywords.data(), values.data(), 1));
    const Result<> ready = PQstatus(session_.get()) == CONNECTION_OK ? set_up() : drop();
    if (!ready) return back_off(ready.error(), Clock::now() - start);
    has_connected_ = true;
    return {};
}

Result<> Connection::set_up() {
    // libpq would print notices to standard error.
    PQsetNoticeProcessor(session_.get(), [](void*, const char*) {}, nullptr);
    if (PQsetnonblocking(session_.get(), 1) != 0) return drop();
    if (purpose_ == Purpose::probe) return {};
    const char is_snapshot = purpose_ == Purpose::snapshot ? 1 : 0;
    Result<> done;
    if (is_snapshot != 0) done = run("BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY", {}, {});
    if (done) done = run(settings, {{&is_snapshot, 1}}, {});
    if (!done || is_snapshot != 0) return done;
    bool is_standby = false;
    done =
        run("SELECT WHERE pg_is_in_recovery()", {}, [&](const Row&) { return is_standby = true; });
    if (is_standby) return Error{ErrorCode::io, "it is a standby, and a world needs the primary"};
    if (!done || purpose_ != Purpose::commits) return done;
    return run("SELECT pg_advisory_lock($1::bigint)", {identity_}, {});
}

// Commits that make and erase the same keys with no condition can end up waiting for each other.
Result<> Connection::run_past_deadlocks(const char* sql, const Parameters& parameters,
                                        const RowVisitor& visit) {
    constexpr int most_tries = 4;
    for (int tries = 1;; ++tries) {
        met_deadlock_ = false;
        Result<> done = run(sql, parameters, visit);
        if (!met_deadlock_ || !session_ || tries == most_tries) return done;
    }
}

Result<> Connection::run(const char* sql, const Parameters& parameters, const RowVisitor& visit) {
    if (Result<> sent = send(sql, parameters); !sent) return sent;
    const double patience =
        patience_ + static_cast<double>(size_of(parameters)) / slowest_bytes_a_second;
    Result<> outcome;
    for (bool wants_rows = static_cast<bool>(visit);;) {
        if (Result<> arrived = await_result(patience); !arrived) return arrived;
        const Answer answer(PQgetResult(session_.get()), &PQclear);
        if (!answer) break;
        const ExecStatusType status = PQresultStatus(answer.get());
        if (status == PGRES_FATAL_ERROR && outcome) {
            outcome = error_of(answer.get());
            met_deadlock_ = state_of(answer.get()) == deadlock_detected;
        }
        if (status != PGRES_SINGLE_TUPLE || !wants_rows) continue;
        wants_rows = visit(Row(answer.get()));
        if (!wants_rows && purpose_ != Purpose::snapshot) {
            session_.reset();  // A new session costs less than the rest of a long scan.
            return {};
        }
    }
    if (PQstatus(session_.get()) != CONNECTION_OK) return drop();
    return outcome;
}

Result<> Connection::send(const char* sql, const Parameters& parameters) {
    constexpr int binary = 1;
    std::vector<const char*> values;
    std::vector<int> lengths;
    for (const std::string_view parameter : parameters) {
        values.push_back(parameter.empty() ? "" : parameter.data());  // A null pointer is NULL.
        lengths.push_back(static_cast<int>(parameter.size()));
    }
    const std::vector<int> formats(parameters.size(), binary);
    if (PQsendQueryParams(session_.get(), sql, static_cast<int>(parameters.size()), nullptr,
                          values.data(), lengths.data(), formats.data(), binary) == 0 ||
        PQsetSingleRowMode(session_.get()) == 0) {
        return drop();
    }
    return {};
}

Result<> Connection::await_result(double patience) {
    while (PQisBusy(session_.get()) != 0) {
        const Clock::time_point start = Clock::now();
        const int unsent = PQflush(session_.get());
        if (unsent < 0) return drop();
        // Flushing may have read the answer.
        if (PQisBusy(session_.get()) == 0) break;
        if (!wait_for_socket(PQsocket(session_.get()), unsent > 0, patience)) {
            return back_off({.message = "it does not answer"}, Clock::now() - start);
        }
        if (PQconsumeInput(session_.get()) == 0) return drop();
    }
    return {};
}

Error Connection::drop() {
    Error cause{ErrorCode::io, one_line(PQerrorMessage(session_.get()))};
    session_.reset();
    ++sessions_lost_;
    return cause;
}

Error Connection::back_off(Error cause, Clock::duration wasted) {
    session_.reset();
    ++sessions_lost_;
    if (purpose_ == Purpose::renewals) wasted = {};
    next_try_ = Clock::now() + std::max<Clock::duration>(least_back_off, wasted);
    absence_ = {ErrorCode::io, std::move(cause.message)};
    return absence_;
}

}  // namespace karst::postgres
