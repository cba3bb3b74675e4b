#include <atomic>

#include <gmock/gmock.h>

#include <karst/postgres.hpp>
#include <karst/sqlite.hpp>

#include "adapters/entries.hpp"
#include "adapters/postgres/database_server.hpp"

namespace karst::test {
namespace {

using namespace std::string_literals;

/// In the order of their unsigned bytes.
const std::vector<std::string> awkward_names = {"",      "\0"s,
                                                "\"a\"", "$1",
                                                "%",     "'); DROP TABLE blobs; --",
                                                "../a/", "NULL",
                                                "\\x00", "_",
                                                "a",     "a\0"s,
                                                "a\0b"s, "a\x7f",
                                                "a\xff", "a\xff\xff",
                                                "b",     "{a,b}",
                                                "\xc3(", "é洞🪨",
                                                "\xff",  std::string(1024, '\xff')};

/// What every Storage promises.
class Conformance : public testing::TestWithParam<std::string> {
protected:
    Conformance() {
        if (GetParam() == "postgres") database.emplace();
        storage = open();
    }

    std::unique_ptr<Storage> open() const {
        if (GetParam() == "memory") return make_memory_storage();
        return opened(database ? open_postgres({database->url()}) : open_sqlite(file));
    }

    ScratchFolder folder;
    std::filesystem::path file = folder.path() / "world.db";
    std::optional<DatabaseServer> database;
    std::unique_ptr<Storage> storage;
};

INSTANTIATE_TEST_SUITE_P(, Conformance, testing::Values("memory", "sqlite", "postgres"),
                         [](const auto& each) { return each.param; });

TEST_P(Conformance, WritesTakeEffectInOrderAndAnEmptyValueIsAValue) {
    ASSERT_TRUE(put(*storage, {{"a", "1"}, {"b", "2"}, {"c", "3"}, {"empty", ""}}));
    const Bytes four{std::byte{'4'}};
    const std::vector<Storage::Write> writes = {{"a", Bytes()},     {"a", four}, {"b", four},
                                                {"b", {}},          {"c", {}},   {"c", four},
                                                {"never there", {}}};
    ASSERT_TRUE(storage->commit(writes, {}));
    ASSERT_TRUE(storage->commit({}, {}));
    EXPECT_EQ(entries_of(*storage), (Entries{{"a", "4"}, {"c", "4"}, {"empty", ""}}));
    EXPECT_EQ(*storage->get("a"), four);
    EXPECT_EQ(*storage->get("b"), std::nullopt);
    EXPECT_EQ(*storage->get("empty"), Bytes());
}

TEST_P(Conformance, KeysAndValuesAreAnyBytesInUnsignedOrder) {
    Entries sorted;
    for (const std::string& name : awkward_names) sorted.emplace_back(name, name);
    ASSERT_TRUE(put(*storage, {sorted.rbegin(), sorted.rend()}));
    for (const std::string& name : awkward_names) {
        Entries expected = sorted;
        std::erase_if(expected, [&](const auto& each) { return !each.first.starts_with(name); });
        EXPECT_EQ(entries_of(*storage, name), expected);
        EXPECT_EQ(storage->get(name)->value().size(), name.size());
    }
    EXPECT_EQ(entries_of(*storage, "A"), Entries());
}

TEST_P(Conformance, OneCommitHoldsManyKeysAndLargeValues) {
    Entries entries = many_entries(20'000);
    entries.emplace_back("large", std::string(20 << 20, 'y'));
    ASSERT_TRUE(put(*storage, entries));
    EXPECT_TRUE(entries_of(*storage) == entries);
}

TEST_P(Conformance, AScanStopsAtItsVisitorsErrorAndTheStorageGoesOn) {
    ASSERT_TRUE(put(*storage, many_entries()));
    int visits = 0;
    const auto scanned = storage->scan("", [&](std::string_view, ByteView) -> Result<> {
        if (++visits < 3) return {};
        return Error{ErrorCode::blocked, "enough"};
    });
    ASSERT_FALSE(scanned);
    EXPECT_EQ(scanned.error().message, "enough");
    EXPECT_EQ(visits, 3);
    ASSERT_TRUE(put(*storage, many_entries(50, 'y')));
    EXPECT_EQ(entries_of(*storage), many_entries(50, 'y'));
}

TEST_P(Conformance, ANameHasOneHolderAndItsTokenGrows) {
    std::vector<Storage::Lease> leases;
    leases.reserve(awkward_names.size());
    for (const std::string& name : awkward_names) leases.push_back(leased(*storage, name));
    ASSERT_TRUE(put(*storage, {{"a", "1"}}, leases));
    for (const Storage::Lease& first : leases) {
        EXPECT_EQ(failure_of(storage->acquire(first.name)), ErrorCode::in_use);
        ASSERT_TRUE(storage->release(first));
        EXPECT_GT(leased(*storage, first.name).token, first.token);
    }
}

TEST_P(Conformance, OneLostLeaseStopsAllOfACommit) {
    const Storage::Lease kept = leased(*storage, "kept");
    const Storage::Lease old = leased(*storage, "passed on");
    ASSERT_TRUE(put(*storage, {{"a", "1"}, {"b", "2"}}, {kept, old}));
    ASSERT_TRUE(storage->release(old));
    EXPECT_EQ(failure_of(put(*storage, {}, {old})), ErrorCode::lease_lost);

    const Storage::Lease next = leased(*storage, "passed on");
    const std::vector<Storage::Write> writes = {{"a", Bytes()}, {"b", {}}, {"c", Bytes()}};
    EXPECT_EQ(failure_of(storage->commit(writes, std::vector{kept, old})), ErrorCode::lease_lost);
    EXPECT_EQ(failure_of(put(*storage, {}, {{"other", kept.token}})), ErrorCode::lease_lost);
    EXPECT_EQ(entries_of(*storage), (Entries{{"a", "1"}, {"b", "2"}}));

    EXPECT_TRUE(storage->release(old));
    EXPECT_TRUE(put(*storage, {{"a", "3"}}, {kept, next}));
}

TEST_P(Conformance, AConditionalCommitLandsOnlyIfAllOfItsKeysAreAsExpected) {
    const Entries before = {{"a", "1"}, {"empty", ""}};
    ASSERT_TRUE(put(*storage, before));
    const Storage::Condition holds{"a", bytes_from("1")};
    for (const Storage::Condition& fails : std::vector<Storage::Condition>{
             {"a", bytes_from("2")}, {"a"}, {"empty"}, {"new", Bytes()}, {"other", Bytes()}}) {
        const std::vector<Storage::Write> writes = {{"a", {}}, {"new", Bytes()}};
        EXPECT_EQ(failure_of(storage->commit_if(std::vector{holds, fails, {"none"}}, writes, {})),
                  ErrorCode::conflict);
        EXPECT_EQ(failure_of(put_if(*storage, {fails}, {})), ErrorCode::conflict);
        EXPECT_EQ(entries_of(*storage), before);
    }
    EXPECT_EQ(failure_of(put_if(*storage, {holds}, {{"a", "2"}}, {{"cave", 77}})),
              ErrorCode::lease_lost);
    ASSERT_TRUE(put_if(*storage, {holds, {"empty", Bytes()}, {"new"}, {"none"}},
                       {{"a", "2"}, {"new", "3"}}, {leased(*storage, "cave")}));
    EXPECT_EQ(entries_of(*storage), (Entries{{"a", "2"}, {"empty", ""}, {"new", "3"}}));
}

TEST_P(Conformance, ReadersSeeWholeCommitsInOrder) {
    ASSERT_TRUE(put(*storage, many_entries(300, 'A')));
    std::atomic<bool> writing = true;
    const auto read = [&] {
        for (char seen = 'A'; seen != 'z' && writing;) {
            const auto one = static_cast<char>(storage->get("chunk/100000")->value().at(0));
            const Entries all = entries_of(*storage);
            EXPECT_LE(seen, one);
            seen = all.at(0).second.at(0);
            EXPECT_LE(one, seen);
            EXPECT_TRUE(all == many_entries(300, seen));
        }
    };
    const std::jthread first(read), second(read);
    for (char filling = 'B'; filling <= 'z'; ++filling) {
        EXPECT_TRUE(put(*storage, many_entries(300, filling)));
    }
    writing = false;
}

/// What the storages that outlive their object promise besides.
class LastingConformance : public Conformance {
protected:
    Result<std::unique_ptr<Storage>> open_snapshot() const {
        return database ? open_postgres_snapshot(database->url()) : open_sqlite_snapshot(file);
    }
};

INSTANTIATE_TEST_SUITE_P(, LastingConformance, testing::Values("sqlite", "postgres"),
                         [](const auto& each) { return each.param; });

TEST_P(LastingConformance, BlobsOutliveClosingAndLeasesDoNot) {
    ASSERT_TRUE(put(*storage, many_entries(), {leased(*storage, "cave")}));
    storage.reset();
    storage = open();
    EXPECT_EQ(entries_of(*storage), many_entries());
    EXPECT_TRUE(storage->acquire("cave"));
}

TEST_P(LastingConformance, WritersThatCountByConditionalCommitsLoseNoUpdate) {
    constexpr std::size_t writers = 4, each = 20;
    const auto count = [&] {
        const std::unique_ptr<Storage> own = database ? open() : nullptr;
        Storage& shared = own ? *own : *storage;
        for (std::size_t done = 0; done < each;) {
            const std::optional<Bytes> seen = *shared.get("count");
            const std::string next(seen ? seen->size() + 1 : 1, 'x');
            const Result<> added = put_if(shared, {{"count", seen}}, {{"count", next}});
            ASSERT_TRUE(added || added.error().code == ErrorCode::conflict)
                << added.error().message;
            done += added ? 1 : 0;
        }
    };
    std::vector<std::jthread> threads(writers);
    for (std::jthread& thread : threads) thread = std::jthread(count);
    threads.clear();
    EXPECT_EQ(storage->get("count")->value().size(), writers * each);
}

TEST_P(LastingConformance, ASnapshotStaysAtItsMomentAndTakesNoWrites) {
    ASSERT_TRUE(put(*storage, many_entries()));
    const auto snapshot = opened(open_snapshot());
    ASSERT_TRUE(put(*storage, many_entries(60, 'y')));
    EXPECT_FALSE(snapshot->scan("", [](std::string_view, ByteView) { return Error{}; }));
    EXPECT_EQ(*snapshot->get("chunk/100055"), std::nullopt);
    EXPECT_EQ(failure_of(put(*snapshot, {{"a", "1"}})), ErrorCode::not_allowed);
    storage.reset();
    EXPECT_EQ(entries_of(*snapshot), many_entries());
    EXPECT_EQ(entries_of(*opened(open_snapshot())), many_entries(60, 'y'));
}

}  // namespace
}  // namespace karst::test
