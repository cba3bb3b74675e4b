#include "adapters/postgres/pooler.hpp"
#include "adapters/postgres/postgres_fixture.hpp"
#include "adapters/whole_file.hpp"

namespace karst::test {
namespace {

using testing::HasSubstr;

/// An environment variable, for as long as this lives.
class Variable {
public:
    Variable(const char* name, const std::string& value) : name_(name) {
        setenv(name, value.c_str(), 1);
    }
    Variable(const Variable&) = delete;
    Variable& operator=(const Variable&) = delete;
    ~Variable() { unsetenv(name_); }

private:
    const char* name_;
};

std::string cause_of(const Result<std::unique_ptr<Storage>>& storage) {
    return storage ? "none" : storage.error().message;
}

/// An io error says nothing of who has the lease.
std::optional<ErrorCode> failure_to_take(Storage& storage, std::string_view name) {
    std::optional<ErrorCode> failure;
    await("an answer",
          [&] { return (failure = failure_of(storage.acquire(name))) != ErrorCode::io; });
    return failure;
}

TEST_F(Postgres, AfterAFailoverAHealthyServerKeepsItsLeaseAndADeadOneDoesNot) {
    const DatabaseServer standby(&database);
    const std::string both = standby.url_before(database);
    const auto holder = opened(open_postgres({both, 8})), other = opened(open_postgres({both, 8}));
    const Storage::Lease lease = leased(*holder, "cave");
    ASSERT_TRUE(put(*holder, {{"a", "1"}}, {lease}));
    database.sql("INSERT INTO karst_leases (name, renewed, term) VALUES ('dead', now(), '1 s')");
    standby.catch_up_with(database);
    const std::string overdue =
        "SELECT bool_and(greatest(renewed, pg_postmaster_start_time()) + term < now()) "
        "FROM karst_leases";
    database.crash();
    await("the leases to be overdue", [&] { return standby.sql(overdue) == "t"; });

    ASSERT_EQ(standby.sql("SELECT pg_promote(wait => false)"), "t");
    EXPECT_EQ(failure_to_take(*other, "cave"), ErrorCode::in_use);
    await("a commit", [&] { return static_cast<bool>(put(*holder, {{"b", "2"}}, {lease})); });
    EXPECT_EQ(entries_of(*other), (Entries{{"a", "1"}, {"b", "2"}}));
    await("the takeover", [&] { return static_cast<bool>(other->acquire("dead")); });
}

TEST_F(Postgres, AnOverdueLeaseIsNotTakenBeforeItsHolderHasHadATermToRenewIt) {
    const auto other = connect(1);
    database.sql("INSERT INTO karst_leases (name, renewed, term) VALUES ('cave', now(), '4 s')");
    database.freeze();
    std::this_thread::sleep_for(std::chrono::milliseconds(4100));
    database.thaw();
    auto takeover = std::async(std::launch::async, [&] { return failure_to_take(*other, "cave"); });
    await_a_session("query LIKE '%extract(epoch FROM term)%' AND pid <> pg_backend_pid()");
    EXPECT_EQ(database.sql("UPDATE karst_leases SET renewed = now() WHERE term = '4 s'"),
              "UPDATE 1");
    EXPECT_EQ(takeover.get(), ErrorCode::in_use);
}

TEST_F(Postgres, ASnapshotIsOfThePrimaryUnlessLibpqsSettingsAskForAStandby) {
    const auto storage = connect();
    ASSERT_TRUE(put(*storage, {{"a", "old"}}));
    const DatabaseServer standby(&database);
    standby.catch_up_with(database);
    standby.sql("SELECT pg_wal_replay_pause()");
    ASSERT_TRUE(put(*storage, {{"a", "new"}}));
    const std::string both = standby.url_before(database);
    const auto seen = [](const std::string& url) {
        return entries_of(*opened(open_postgres_snapshot(url))).at(0).second;
    };
    EXPECT_EQ(seen(both), "new");
    EXPECT_THAT(cause_of(open_postgres_snapshot(standby.url())), HasSubstr("standby"));
    EXPECT_EQ(seen(both + "&target_session_attrs=any"), "old");
    EXPECT_EQ(*postgres_identity(standby.url() + "&target_session_attrs=any"),
              *postgres_identity(database.url()));
    {
        const Variable attrs("PGTARGETSESSIONATTRS", "prefer-standby");
        EXPECT_EQ(seen(database.url_before(standby)), "old");
        EXPECT_EQ(seen(both + "&target_session_attrs=primary"), "new");
        EXPECT_THAT(cause_of(open_postgres({both})), HasSubstr("needs the primary"));
    }
    const ScratchFolder folder;
    write_whole(
        folder.path() / "services",
        "[game]\nuser=karst\npassword=sesame\ndbname=postgres\ntarget_session_attrs=standby\n"
        "host=" +
            database.host() + "," + standby.host() + "\n");
    const Variable services("PGSERVICEFILE", folder.path() / "services");
    EXPECT_EQ(seen("service=game"), "old");
}

TEST_F(Postgres, LibpqsOwnConnectTimeoutCounts) {
    const Variable timeout("PGCONNECT_TIMEOUT", "soon");
    EXPECT_THAT(cause_of(open_postgres({database.url()})), HasSubstr("connect_timeout"));
    EXPECT_TRUE(open_postgres({database.url() + "&connect_timeout=60"}));
}

TEST_F(Postgres, ASaveHasOneIdentityHoweverItIsReached) {
    connect();
    database.sql("CREATE DATABASE second");
    database.sql("CREATE ROLE guest LOGIN PASSWORD 'guest'");
    const std::string identity = *postgres_identity(database.url());
    EXPECT_THAT(identity, testing::Not(HasSubstr(DatabaseServer::password)));
    EXPECT_EQ(*postgres_identity(
                  "dbname=postgres user=guest password=guest host=" + database.host() + "/."),
              identity);
    EXPECT_EQ(*postgres_identity(Pooler(database, "session").url()), identity);
    EXPECT_NE(*postgres_identity(database.url("second")), identity);
    EXPECT_NE(*postgres_identity(DatabaseServer().url()), identity);
}

TEST_F(Postgres, APoolerWorksInSessionModeAndIsRefusedInTheOthers) {
    const Pooler sessions(database, "session"), transactions(database, "transaction");
    const auto storage = opened(open_postgres({sessions.url()}));
    EXPECT_TRUE(put_if(*storage, {{"a"}}, {{"a", "1"}}, {leased(*storage, "cave")}));
    EXPECT_THAT(cause_of(open_postgres({transactions.url()})), HasSubstr("pool_mode = session"));
    EXPECT_THAT(cause_of(open_postgres({Pooler(database, "statement").url()})),
                HasSubstr("pool_mode = session"));
    EXPECT_EQ(entries_of(*opened(open_postgres_snapshot(transactions.url()))),
              (Entries{{"a", "1"}}));
}

}  // namespace
}  // namespace karst::test
