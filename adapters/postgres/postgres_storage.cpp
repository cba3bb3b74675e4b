#include <karst/postgres.hpp>

#include <sstream>

#include "connection.hpp"
#include "fenced_commit.hpp"
#include "lease_renewer.hpp"
#include "pooler_check.hpp"

namespace karst {
namespace postgres {
namespace {

using Purpose = Connection::Purpose;

constexpr std::size_t max_key_bytes = 1024;
constexpr double least_lease_time = 0.1, most_lease_time = 3600;

constexpr const char* find_tables = "SELECT WHERE to_regclass('karst_blobs') IS NOT NULL";

// IF NOT EXISTS alone fails for the slower of two servers. The lock's number spells "KRST".
constexpr const char* make_tables = R"(
    DO $$ BEGIN
        PERFORM pg_advisory_xact_lock(1263686484);
        CREATE TABLE IF NOT EXISTS karst_blobs (key bytea PRIMARY KEY, value bytea NOT NULL);
        CREATE TABLE IF NOT EXISTS karst_leases (
            name bytea PRIMARY KEY,
            token bigint GENERATED ALWAYS AS IDENTITY,
            renewed timestamptz NOT NULL,
            term interval NOT NULL);
    END $$)";

// A standby has its primary's system identifier. Some hosts keep that from their customers.
constexpr const char* may_find_cluster =
    "SELECT WHERE has_function_privilege('pg_control_system()', 'EXECUTE')";
constexpr const char* find_cluster = "SELECT system_identifier::text FROM pg_control_system()";
constexpr const char* find_place = R"(
    SELECT format('%s/%I', current_database(), coalesce(
        (SELECT nspname FROM pg_namespace JOIN pg_class ON relnamespace = pg_namespace.oid
         WHERE pg_class.oid = to_regclass('karst_blobs')), current_schema(), '')))";

ByteView bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }

/// By itself a snapshot; the storage of a server adds the writing.
class ReadingStorage : public Storage {
public:
    ReadingStorage(const Address& address, Purpose purpose) : reader_(address, purpose) {}

    Result<bool> has_tables() {
        bool found = false;
        const Result<> asked =
            reader_.query(find_tables, {}, [&](const Row&) { return found = true; });
        if (!asked) return address().failed_to("open", asked.error());
        return found;
    }

    Result<std::optional<Bytes>> get(std::string_view key) override {
        std::optional<Bytes> value;
        const Result<> read = reader_.query("SELECT value FROM karst_blobs WHERE key = $1", {key},
                                            [&](const Row& row) {
                                                const ByteView bytes = bytes_of(row[0]);
                                                value.emplace(bytes.begin(), bytes.end());
                                                return true;
                                            });
        if (!read) return failed_to("read", read.error());
        return value;
    }

    Result<> scan(std::string_view prefix, const Visitor& visit) override {
        const std::string last = std::string(prefix).append(max_key_bytes, '\xff');
        Result<> visited;
        const Result<> read = reader_.query(
            "SELECT key, value FROM karst_blobs WHERE key BETWEEN $1 AND $2 ORDER BY key",
            {prefix, last}, [&](const Row& row) {
                visited = visit(row[0], bytes_of(row[1]));
                return static_cast<bool>(visited);
            });
        if (visited && !read) return failed_to("read", read.error());
        return visited;
    }

    Result<> commit(std::span<const Write> /*writes*/, std::span<const Lease> /*leases*/) override {
        return failed_to("write", {ErrorCode::not_allowed, "this is a snapshot of it"});
    }

protected:
    const Address& address() const { return reader_.address(); }

    /// Only a lease is ever in use: any other lock that is not to be had is worth another try.
    Error failed_to(std::string_view verb, Error cause) const {
        if (cause.code == ErrorCode::in_use) cause.code = ErrorCode::io;
        return address().failed_to(verb, cause);
    }

private:
    Connection reader_;
};

class PostgresStorage final : public ReadingStorage {
public:
    PostgresStorage(const Address& address, double lease_time)
        : ReadingStorage(address, Purpose::general),
          writer_(address, Purpose::commits),
          leases_(address, lease_time) {}

    Result<> start() {
        if (const Result<> own = check_sessions_are_own(address()); !own)
            return failed_to("open", own.error());
        // Asking first lets a role that may not create tables use those that are there.
        const Result<bool> found = has_tables();
        if (!found) return found.error();
        const Result<> made = *found ? Result<>() : writer_.query(make_tables);
        if (!made) return failed_to("make the tables in", made.error());
        return {};
    }

    Result<> commit(std::span<const Write> writes, std::span<const Lease> leases) override {
        return commit_if({}, writes, leases);
    }

    Result<> commit_if(std::span<const Condition> conditions, std::span<const Write> writes,
                       std::span<const Lease> leases) override {
        Result<> done = commit_fenced(writer_, conditions, writes, leases);
        const bool is_refused = !done && (done.error().code == ErrorCode::lease_lost ||
                                          done.error().code == ErrorCode::conflict);
        return done || is_refused ? done : failed_to("write", done.error());
    }

    Result<Lease> acquire(std::string_view name) override { return leases_.acquire(name); }
    Result<> release(const Lease& lease) override { return leases_.release(lease); }

private:
    Connection writer_;
    LeaseRenewer leases_;
};

}  // namespace
}  // namespace postgres

Result<std::unique_ptr<Storage>> open_postgres(const PostgresDef& def) {
    using namespace postgres;
    if (!(def.lease_time >= least_lease_time && def.lease_time <= most_lease_time)) {
        std::ostringstream text;
        text << "PostgresDef.lease_time is " << def.lease_time << " s; it must be from "
             << least_lease_time << " to " << most_lease_time << " s";
        return Error{ErrorCode::invalid_argument, text.str()};
    }
    const Result<Address> address = Address::parse(def.url);
    if (!address) return address.error();
    auto storage = std::make_unique<PostgresStorage>(*address, def.lease_time);
    if (const Result<> started = storage->start(); !started) return started.error();
    return {std::move(storage)};
}

Result<std::unique_ptr<Storage>> open_postgres_snapshot(const std::string& url) {
    using namespace postgres;
    const Result<Address> address = Address::parse(url);
    if (!address) return address.error();
    auto snapshot = std::make_unique<ReadingStorage>(*address, Purpose::snapshot);
    // As its first query, this also fixes the moment.
    const Result<bool> found = snapshot->has_tables();
    if (!found) return found.error();
    if (!*found) return address->failed_to("open", {ErrorCode::not_found, "it holds no save"});
    return {std::move(snapshot)};
}

Result<std::string> postgres_identity(const std::string& url) {
    using namespace postgres;
    const Result<Address> address = Address::parse(url);
    if (!address) return address.error();
    Connection connection(*address, Purpose::snapshot);
    std::string identity;
    const auto add = [&](const Row& row) {
        identity.append(row[0]).push_back('/');
        return true;
    };
    Result<> asked = connection.query(find_place, {}, add);
    bool may_ask = false;
    if (asked)
        asked = connection.query(may_find_cluster, {}, [&](const Row&) { return may_ask = true; });
    if (asked && may_ask) asked = connection.query(find_cluster, {}, add);
    if (!asked) return address->failed_to("open", asked.error());
    return may_ask ? identity : identity + address->name;
}

}  // namespace karst
