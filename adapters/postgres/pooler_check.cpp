#include "pooler_check.hpp"

#include "connection.hpp"
#include "parameters.hpp"

namespace karst::postgres {
namespace {

Result<std::uint64_t> backend_of(Connection& connection) {
    std::uint64_t backend = 0;
    const Result<> asked =
        connection.query("SELECT pg_backend_pid()::bigint", {}, [&](const Row& row) {
            backend = from_bigint(row[0]);
            return true;
        });
    if (!asked) return asked.error();
    return backend;
}

}  // namespace

Result<> check_sessions_are_own(const Address& address) {
    Connection first(address, Connection::Purpose::probe);
    const Result<std::uint64_t> own = backend_of(first);
    if (!own) return own.error();
    // A pooler cannot know the session as it greets a client, and makes a number up.
    if (*own == first.announced_backend()) return {};

    // An idle pool gives a second client the session that the first has just used. A busy one, or
    // one that goes round, soon gives the first client another.
    constexpr int rounds = 8;
    Connection second(address, Connection::Purpose::probe);
    for (int round = 0; round < rounds; ++round) {
        const Result<std::uint64_t> other = backend_of(second);
        const Result<std::uint64_t> again = other ? backend_of(first) : other;
        if (!again) return again.error();
        if (*other != *own && *again == *own) continue;
        return Error{ErrorCode::incompatible,
                     "it is reached through a pooler in transaction or statement mode, and saves "
                     "need sessions of their own; set pool_mode = session, or connect directly"};
    }
    return {};
}

}  // namespace karst::postgres
