#include "adapters/postgres/postgres_fixture.hpp"

namespace karst::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST_F(Postgres, ServersThatStartTogetherAllGetTheTablesAndOneGetsTheLease) {
    EXPECT_EQ(failure_of(open_postgres_snapshot(database.url())), ErrorCode::not_found);
    std::vector<std::future<std::pair<std::unique_ptr<Storage>, bool>>> starts(8);
    for (auto& start : starts) {
        start = std::async(std::launch::async, [&] {
            auto storage = connect();
            const Result<Storage::Lease> lease = storage->acquire("cave");
            EXPECT_TRUE(lease || lease.error().code == ErrorCode::in_use);
            return std::pair(std::move(storage), static_cast<bool>(lease));
        });
    }
    for (const auto& start : starts) start.wait();
    EXPECT_EQ(std::ranges::count_if(starts, [](auto& start) { return start.get().second; }), 1);
}

TEST_F(Postgres, ALeaseIsRenewedUnasked) {
    const auto holder = connect(0.2);
    leased(*holder, "cave");
    const std::string taken = database.sql("SELECT renewed FROM karst_leases");
    await("renewals past the first term", [&] {
        return database.sql("SELECT renewed > '" + taken +
                            "'::timestamptz + term FROM karst_leases") == "t";
    });
}

TEST_F(Postgres, AnExpiredLeaseIsGoodUntilAnotherTakesIt) {
    const auto late = connect(), other = connect();
    const Storage::Lease old = leased(*late, "cave");
    EXPECT_EQ(failure_of(other->acquire("cave")), ErrorCode::in_use);
    expire_leases();
    EXPECT_TRUE(put(*late, {{"a", "in time"}}, {old}));

    const Storage::Lease next = leased(*other, "cave");
    EXPECT_GT(next.token, old.token);
    EXPECT_EQ(failure_of(put(*late, {{"a", "too late"}}, {old})), ErrorCode::lease_lost);
    EXPECT_TRUE(late->release(old));
    EXPECT_TRUE(put(*other, {{"b", "next"}}, {next}));
    EXPECT_EQ(entries_of(*other), (Entries{{"a", "in time"}, {"b", "next"}}));
}

TEST_F(Postgres, AReadDoesNotWaitForACommitButATakeoverDoes) {
    const auto holder = connect(), other = connect();
    const Storage::Lease lease = leased(*holder, "cave");
    close_gate();
    auto commit =
        std::async(std::launch::async, [&] { return put(*holder, {{"a", "1"}}, {lease}); });
    await_a_session("wait_event = 'PgSleep'");
    EXPECT_EQ(entries_of(*holder), Entries());
    EXPECT_EQ(failure_of(other->acquire("cave")), ErrorCode::in_use);

    expire_leases();
    auto takeover = std::async(std::launch::async, [&] {
        await("the takeover", [&] { return static_cast<bool>(other->acquire("cave")); });
        return entries_of(*other);
    });
    await_a_session("wait_event_type = 'Lock'");
    open_gate();
    EXPECT_TRUE(commit.get());
    EXPECT_EQ(takeover.get(), (Entries{{"a", "1"}}));
}

TEST_F(Postgres, AServerFrozenInACommitNeitherBlocksATakeoverNorWritesAfterIt) {
    connect();
    close_gate();
    const pid_t frozen = fork();
    ASSERT_GE(frozen, 0);
    if (frozen == 0) {
        const auto storage = connect();
        const Storage::Lease lease = leased(*storage, "cave");
        static_cast<void>(put(*storage, {{"a", "before"}}, {lease}));
        const Result<> late = put(*storage, {{"a", "after"}}, {lease});
        std::_Exit(failure_of(late) == ErrorCode::lease_lost ? 0 : 1);
    }
    await_a_session("wait_event = 'PgSleep'");
    kill(frozen, SIGSTOP);
    int status = 0;
    waitpid(frozen, &status, WUNTRACED);
    open_gate();
    expire_leases();
    const auto other = connect();
    const Result<Storage::Lease> lease = other->acquire("cave");
    EXPECT_TRUE(lease && put(*other, {{"a", "taken"}}, {*lease}));
    kill(frozen, SIGCONT);
    waitpid(frozen, &status, 0);
    EXPECT_EQ(status, 0);
    EXPECT_EQ(entries_of(*other), (Entries{{"a", "taken"}}));
}

TEST_F(Postgres, AnEmptyCommitWaitsForOneThatFailedButIsStillUnderWay) {
    database.sql("CREATE ROLE guest SUPERUSER LOGIN PASSWORD 'guest'");
    const auto storage = opened(open_postgres({database.url("postgres", "guest:guest"), 3600}));
    close_gate();
    auto failing = std::async(std::launch::async, [&] { return put(*storage, {{"a", "1"}}); });
    await_a_session("wait_event = 'PgSleep'");
    database.sql("ALTER ROLE guest NOLOGIN");
    cut_connections();
    EXPECT_EQ(failure_of(failing.get()), ErrorCode::io);
    database.sql("ALTER ROLE guest LOGIN");

    auto barrier = std::async(std::launch::async, [&] {
        await("an empty commit", [&] { return static_cast<bool>(put(*storage, {})); });
        return entries_of(*storage);
    });
    await_a_session("wait_event = 'advisory'");
    EXPECT_EQ(database.sql("SELECT count(*) FROM karst_blobs"), "0");
    open_gate();
    EXPECT_EQ(barrier.get(), (Entries{{"a", "1"}}));
}

TEST_F(Postgres, CommitsAndLeasesOutliveACrashOfTheDatabase) {
    const auto storage = connect(), idle = connect();
    const auto snapshot = opened(open_postgres_snapshot(database.url()));
    const Storage::Lease lease = leased(*storage, "cave");
    database.sql("UPDATE karst_leases SET renewed = renewed - term");
    ASSERT_TRUE(put(*storage, {{"a", "1"}}, {lease}));
    database.crash();
    EXPECT_EQ(failure_of(storage->get("a")), ErrorCode::io);
    EXPECT_EQ(failure_of(storage->acquire("hill")), ErrorCode::io);
    EXPECT_EQ(failure_of(put(*storage, {{"a", "2"}}, {lease})), ErrorCode::io);

    database.start();
    EXPECT_EQ(entries_of(*idle), (Entries{{"a", "1"}}));
    EXPECT_EQ(failure_of(idle->acquire("cave")), ErrorCode::in_use);
    await("a commit", [&] { return static_cast<bool>(put(*storage, {{"a", "3"}}, {lease})); });
    EXPECT_EQ(entries_of(*idle), (Entries{{"a", "3"}}));
    EXPECT_EQ(failure_of(snapshot->get("a")), ErrorCode::io);
}

TEST_F(Postgres, ALeaseWhoseAnswerWasLostDoesNotLockItsOwnServerOut) {
    const auto storage = connect();
    close_gate();
    database.sql(
        "CREATE CONSTRAINT TRIGGER halt AFTER INSERT ON karst_leases INITIALLY DEFERRED "
        "FOR EACH ROW EXECUTE FUNCTION halt()");
    auto lost = std::async(std::launch::async, [&] { return storage->acquire("cave"); });
    await_a_session("wait_event = 'PgSleep'");
    cut_connections();
    EXPECT_EQ(failure_of(lost.get()), ErrorCode::io);
    open_gate();
    await("the lease to land", [&] { return database.sql("TABLE karst_leases").size() > 1; });
    EXPECT_TRUE(put(*storage, {{"a", "1"}}, {leased(*storage, "cave")}));
}

TEST_F(Postgres, AConditionalCommitWhoseAnswerWasLostIsNoConflictWithItself) {
    const auto storage = connect();
    close_gate();
    auto commit =
        std::async(std::launch::async, [&] { return put_if(*storage, {{"a"}}, {{"a", "1"}}); });
    await_a_session("wait_event = 'PgSleep'");
    cut_connections();
    open_gate();
    EXPECT_EQ(failure_of(commit.get()), ErrorCode::io);
    await("the commit to land", [&] { return entries_of(*storage) == Entries{{"a", "1"}}; });
}

TEST_F(Postgres, AKeyThatMustBeAbsentIsCheckedAgainstACommitUnderWay) {
    const auto first = connect(), second = connect();
    close_gate();
    // The first has made its row by the time that it waits.
    database.sql(
        "DROP TRIGGER halt ON karst_blobs; CREATE TRIGGER halt AFTER INSERT ON karst_blobs "
        "FOR EACH ROW WHEN (NEW.value = 'first') EXECUTE FUNCTION halt()");
    for (const std::string key : {"written", "only checked"}) {
        database.sql("TRUNCATE gate, karst_blobs");
        auto made = std::async(std::launch::async, [&] { return put(*first, {{key, "first"}}); });
        await_a_session("wait_event = 'PgSleep'");
        auto late = std::async(std::launch::async, [&] {
            return put_if(*second, {{key}}, {{"written", "second"}, {"z", "second"}});
        });
        await_a_session("wait_event_type = 'Lock'");
        open_gate();
        EXPECT_TRUE(made.get());
        EXPECT_EQ(failure_of(late.get()), ErrorCode::conflict);
        EXPECT_EQ(entries_of(*second), (Entries{{key, "first"}}));
    }
}

TEST_F(Postgres, ConditionalCommitsThatMakeAndEraseTheSameKeysDoNotDeadlock) {
    const auto turn_all_over = [&] {
        const auto storage = connect();
        for (int landed = 0; landed < 15;) {
            std::map<std::string, std::optional<Bytes>> seen;
            for (int i = 0; i < 100; ++i) seen[std::to_string(i)];
            for (const auto& [key, value] : entries_of(*storage)) seen[key] = bytes_from(value);
            std::vector<Storage::Condition> conditions;
            std::vector<Storage::Write> writes;
            for (const auto& [key, value] : seen) {
                conditions.push_back({key, value});
                writes.push_back({key, value ? std::nullopt : std::optional(Bytes())});
            }
            const Result<> done = storage->commit_if(conditions, writes, {});
            ASSERT_TRUE(done || done.error().code == ErrorCode::conflict) << done.error().message;
            landed += done ? 1 : 0;
        }
    };
    const auto storage = connect();
    for (int i = 0; i < 100; i += 2) ASSERT_TRUE(put(*storage, {{std::to_string(i), ""}}));
    {
        const std::jthread west(turn_all_over), east(turn_all_over), north(turn_all_over);
    }
    EXPECT_EQ(entries_of(*storage).size(), 50);
    EXPECT_THAT(database.log(), Not(HasSubstr("deadlock")));
}

TEST_F(Postgres, ACommitThatIsEndedToBreakADeadlockIsRunAgain) {
    const auto storage = connect();
    database.sql(
        "CREATE SEQUENCE tries; CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$"
        "BEGIN IF nextval('tries') = 1 THEN RAISE deadlock_detected; END IF; RETURN NEW; END $$;"
        "CREATE TRIGGER fail BEFORE INSERT ON karst_blobs FOR EACH ROW EXECUTE FUNCTION fail()");
    EXPECT_TRUE(put(*storage, {{"a", "1"}}));
    EXPECT_EQ(database.sql("SELECT last_value FROM tries"), "2");
}

TEST_F(Postgres, ACommitThatTheDatabaseRefusesChangesNothing) {
    const auto storage = connect();
    ASSERT_TRUE(put(*storage, {{"a", "old"}}));
    database.sql("ALTER TABLE karst_blobs ADD CHECK (key <> 'z')");
    EXPECT_EQ(failure_of(put(*storage, {{"a", "new"}, {"z", "new"}})), ErrorCode::io);
    EXPECT_EQ(entries_of(*storage), (Entries{{"a", "old"}}));
}

TEST_F(Postgres, ARoleThatMayOnlyUseTheTablesIsEnough) {
    connect();
    database.sql(
        "CREATE ROLE guest LOGIN PASSWORD 'p@ss/word';"
        "GRANT SELECT, INSERT, UPDATE, DELETE ON karst_blobs, karst_leases TO guest");
    const auto guest = opened(open_postgres({database.url("postgres", "guest:p%40ss%2Fword")}));
    EXPECT_TRUE(put(*guest, {{"a", "1"}}, {leased(*guest, "cave")}));
}

TEST_F(Postgres, AFailureToOpenNamesItsCauseAndNeverThePassword) {
    const std::vector<std::pair<std::string, std::string>> faults = {
        {database.url("postgres", "karst:sesame2"), "authentication failed"},
        {database.url("absent"), "\"absent\" does not exist"},
        {database.url() + "/nowhere", "No such file"},
        {database.url() + "&sesame", "malformed"},
        {"host=" + database.host() + " user=karst password=sesame2", "authentication failed"},
        {"host=" + database.host() + " password=open sesame", "malformed"},
        {"host=" + database.host() + " user= password=sesame", "malformed"},
        {database.url("postgres", "karst:sesame%"), "malformed"},
        {database.url("postgres", "karst:op@en/sesame"), "malformed"},
        {database.url("postgres", "karst:sesame/open"), "malformed"}};
    for (const auto& [url, cause] : faults) {
        for (const auto& result : {open_postgres({url}), open_postgres_snapshot(url)}) {
            ASSERT_FALSE(result) << url;
            EXPECT_THAT(result.error().message, AllOf(HasSubstr(cause), Not(HasSubstr("sesame"))));
        }
    }
    EXPECT_THAT(open_postgres({database.url(), 0}).error().message, HasSubstr("lease_time"));
}

}  // namespace
}  // namespace karst::test
