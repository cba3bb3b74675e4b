#include "fenced_commit.hpp"

#include <map>

#include "lease_renewer.hpp"
#include "parameters.hpp"

namespace karst::postgres {
namespace {

// It gives a row for each lease that is lost and each key that is not as expected, and writes only
// if there is none.
// - The leases' rows stay locked until it ends, so no takeover comes between check and write.
// - Commits with a condition on one key take turns, by one of 1,024 advisory locks. Then the rows
//   of all keys are locked, and then new ones made. Each of these goes in order, so two shards do
//   not each wait for the other, and a value is checked as it is by then.
// - A key that must be absent has no row to lock. If another shard makes one meanwhile, the insert
//   meets it and sets a null, which fails the whole statement.
constexpr const char* fenced_commit = R"(
    WITH claimed (name, token) AS (SELECT * FROM unnest($1::bytea[], $2::bigint[])),
    held AS (SELECT name, token FROM karst_leases WHERE (name, token) IN (TABLE claimed)
             FOR KEY SHARE),
    lost AS (TABLE claimed EXCEPT TABLE held),
    turns AS MATERIALIZED (
        SELECT pg_advisory_xact_lock(1263686484, turn)
        FROM (SELECT DISTINCT hashtext(encode(key, 'hex')) & 1023 AS turn
              FROM unnest($6::bytea[] || $8::bytea[]) AS key ORDER BY turn) AS sorted),
    locked AS MATERIALIZED (
        SELECT key, value FROM karst_blobs
        WHERE (SELECT count(*) FROM turns) >= 0
              AND key = ANY ($3::bytea[] || $4::bytea[] || $6::bytea[])
        ORDER BY key FOR UPDATE),
    refused AS MATERIALIZED (
        SELECT 'lease' AS kind, name FROM lost
        UNION ALL
        SELECT 'key', key FROM unnest($6::bytea[], $7::bytea[]) AS expected (key, value)
        LEFT JOIN locked USING (key) WHERE locked.value IS DISTINCT FROM expected.value
        UNION ALL
        SELECT 'key', key FROM locked WHERE key = ANY ($8::bytea[])),
    verdict AS MATERIALIZED (
        SELECT (SELECT count(*) FROM locked) AS locks, NOT EXISTS (TABLE refused) AS lands),
    erased AS (DELETE FROM karst_blobs
               WHERE key = ANY ($3::bytea[]) AND (SELECT lands FROM verdict)),
    written AS (INSERT INTO karst_blobs
                SELECT * FROM unnest($4::bytea[], $5::bytea[]) WHERE (SELECT lands FROM verdict)
                ON CONFLICT (key) DO UPDATE
                SET value = CASE WHEN excluded.key <> ALL ($8::bytea[]) THEN excluded.value END)
    TABLE refused)";

constexpr const char* erase_keys = "DELETE FROM karst_blobs WHERE key = ANY ($1::bytea[])";

std::string_view text_of(const Bytes& bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

struct CommitArrays {
    CommitArrays(std::span<const Storage::Condition> conditions,
                 std::span<const Storage::Write> writes) {
        // One statement may touch a row only once, so this holds the last write to each key.
        std::map<std::string_view, std::optional<std::string_view>> last;
        for (const auto& [key, value] : writes)
            last[key] = value ? std::optional(text_of(*value)) : std::nullopt;
        for (const auto& [key, value] : conditions) {
            (value ? expected_keys : absent).add(key);
            if (value) {
                expected_values.add(text_of(*value));
            } else if (!last[key]) {
                last[key] = "";
                placeholders.add(key);
            }
        }
        for (const auto& [key, value] : last) {
            (value ? keys : erased).add(key);
            if (value) values.add(*value);
        }
    }

    Array erased{Array::Of::bytea}, keys{Array::Of::bytea}, values{Array::Of::bytea};
    Array expected_keys{Array::Of::bytea}, expected_values{Array::Of::bytea};
    Array absent{Array::Of::bytea};
    /// Keys that must be absent and stay so. Only a row holds off another shard's insert, so each
    /// gets one that is erased in the same transaction.
    Array placeholders{Array::Of::bytea};
};

Error key_changed() { return {ErrorCode::conflict, "another world has written the same key"}; }

}  // namespace

Result<> commit_fenced(Connection& connection, std::span<const Storage::Condition> conditions,
                       std::span<const Storage::Write> writes,
                       std::span<const Storage::Lease> leases) {
    const LeaseArrays claimed(leases);
    const CommitArrays arrays(conditions, writes);
    const auto check_and_write = [&]() -> Result<> {
        std::optional<Error> refusal;
        const auto note = [&](const Row& row) {
            if (row[0] == "lease") {
                refusal = {ErrorCode::lease_lost,
                           "the lease on " + lease_in_quotes(row[1]) + " is lost"};
            } else if (!refusal) {
                refusal = key_changed();
            }
            return true;
        };
        Result<> done = connection.query(
            fenced_commit,
            {claimed.names.bytes(), claimed.tokens.bytes(), arrays.erased.bytes(),
             arrays.keys.bytes(), arrays.values.bytes(), arrays.expected_keys.bytes(),
             arrays.expected_values.bytes(), arrays.absent.bytes()},
            note);
        if (!done) return done.error().code == ErrorCode::conflict ? key_changed() : done;
        if (refusal) return *refusal;
        if (arrays.placeholders.empty()) return {};
        return connection.query(erase_keys, {arrays.placeholders.bytes()});
    };
    if (!arrays.placeholders.empty()) return connection.transact(check_and_write);

    const std::uint64_t sessions_lost = connection.sessions_lost();
    Result<> done = check_and_write();
    // It has run twice, and what it met the second time may be its own writes.
    if (!done && done.error().code == ErrorCode::conflict &&
        connection.sessions_lost() != sessions_lost) {
        return Error{ErrorCode::io, "the connection was lost during the commit"};
    }
    return done;
}

}  // namespace karst::postgres
