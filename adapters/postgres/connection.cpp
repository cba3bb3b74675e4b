#include "connection.hpp"

#include <algorithm>
#include <array>
#include <random>
#include <sstream>

#include "parameters.hpp"
#include "platform.hpp"

namespace karst::postgres {
namespace {

constexpr double patience_seconds = 10;
constexpr double slowest_bytes_a_second = 1e6;
constexpr std::size_t max_statement_bytes = 1'000'000'000;  // PostgreSQL's messages end at 1 GiB.
constexpr std::chrono::milliseconds least_back_off{100};
constexpr std::string_view lock_not_available = "55P03";

// A large scan must follow the index, since sorting or compiling it would be a long silence. The
// keepalives end the session of a host that has vanished. Any level of synchronous_commit but
// `off` syncs the disk, and the operator may have asked for more than that.
constexpr const char* settings = R"(
    SELECT set_config('default_transaction_isolation', 'read committed', false),
           set_config('lock_timeout', '5s', false),
           set_config('enable_sort', 'off', false),
           set_config('jit', 'off', false),
           set_config('tcp_keepalives_idle', '10', false),
           set_config('tcp_keepalives_interval', '2', false),
           set_config('tcp_keepalives_count', '5', false),
           set_config('synchronous_commit',
                      replace(current_setting('synchronous_commit'), 'off', 'on'), false))";

using Answer = std::unique_ptr<PGresult, void (*)(PGresult*)>;

std::string one_line(const char* text) {
    std::istringstream words(text);
    std::string line;
    for (std::string word; words >> word;) line += (line.empty() ? "" : " ") + word;
    return line;
}

Error error_of(const PGresult* answer) {
    const char* state = PQresultErrorField(answer, PG_DIAG_SQLSTATE);
    const char* message = PQresultErrorField(answer, PG_DIAG_MESSAGE_PRIMARY);
    return {state != nullptr && state == lock_not_available ? ErrorCode::in_use : ErrorCode::io,
            one_line(message != nullptr ? message : PQresultErrorMessage(answer))};
}

std::size_t size_of(const Connection::Parameters& parameters) {
    std::size_t bytes = 0;
    for (const std::string_view parameter : parameters) bytes += parameter.size();
    return bytes;
}

}  // namespace

Connection::Connection(Address address, Purpose purpose)
    : address_(std::move(address)), purpose_(purpose) {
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
    if (session_) {
        bool has_visited = false;
        Result<> done = run(sql, parameters, [&](const Row& row) {
            has_visited = true;
            return !visit || visit(row);
        });
        // A session that a restart has ended shows it only now, and deserves another try.
        if (done || session_ || has_visited) return done;
    }
    if (Result<> connected = connect(); !connected) return connected;
    return run(sql, parameters, visit);
}

Result<> Connection::connect() {
    if (purpose_ == Purpose::snapshot && has_connected_) {
        return Error{ErrorCode::io, "the connection was lost, and the snapshot with it"};
    }
    const Clock::time_point start = Clock::now();
    if (start < next_try_) return absence_;
    // The URL comes last, so that it may overrule the others.
    const std::array<const char*, 5> keywords = {"connect_timeout", "fallback_application_name",
                                                 "target_session_attrs", "dbname", nullptr};
    const std::array<const char*, 5> values = {
        "5", "karst", purpose_ == Purpose::snapshot ? "any" : "read-write", address_.url.c_str()};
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
    if (Result<> set = run(settings, {}, {}); !set) return set;
    switch (purpose_) {
        case Purpose::commits: return run("SELECT pg_advisory_lock($1::bigint)", {identity_}, {});
        case Purpose::snapshot:
            return run("BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY", {}, {});
        case Purpose::general: break;
    }
    return {};
}

Result<> Connection::run(const char* sql, const Parameters& parameters, const RowVisitor& visit) {
    if (Result<> sent = send(sql, parameters); !sent) return sent;
    const double patience =
        patience_seconds + static_cast<double>(size_of(parameters)) / slowest_bytes_a_second;
    Result<> outcome;
    for (bool wants_rows = static_cast<bool>(visit);;) {
        if (Result<> arrived = await_result(patience); !arrived) return arrived;
        const Answer answer(PQgetResult(session_.get()), &PQclear);
        if (!answer) break;
        const ExecStatusType status = PQresultStatus(answer.get());
        if (status == PGRES_FATAL_ERROR && outcome) outcome = error_of(answer.get());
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
    return cause;
}

Error Connection::back_off(Error cause, Clock::duration wasted) {
    session_.reset();
    next_try_ = Clock::now() + std::max<Clock::duration>(least_back_off, wasted);
    absence_ = {ErrorCode::io, std::move(cause.message)};
    return absence_;
}

}  // namespace karst::postgres
