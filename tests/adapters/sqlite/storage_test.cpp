#include <csignal>

#include "adapters/file_size_limit.hpp"
#include "save_fixture.hpp"

namespace karst::test {
namespace {

using namespace std::string_literals;
using SqliteStorage = SaveFixture;

TEST_F(SqliteStorage, KeepsWritesReplacementsAndErasuresAcrossReopening) {
    {
        const auto storage = must_open(file);
        ASSERT_TRUE(put(*storage, {{"a", "1"}, {"b", "2"}, {"c", "3"}}));
        ASSERT_TRUE(put(*storage, {{"a", "4"}, {"a", "5"}}));
        const std::vector<Storage::Write> erasures = {{"b", {}}, {"never there", {}}};
        ASSERT_TRUE(storage->commit(erasures));
        ASSERT_TRUE(storage->commit({}));
    }
    const auto storage = must_open(file);
    EXPECT_EQ(entries_of(*storage), (Entries{{"a", "5"}, {"c", "3"}}));
    EXPECT_EQ(*storage->get("c"), Bytes{std::byte{'3'}});
    EXPECT_EQ(*storage->get("b"), std::nullopt);
}

TEST_F(SqliteStorage, AnEmptyValueIsNotAMissingOne) {
    const auto storage = must_open(file);
    ASSERT_TRUE(put(*storage, {{"", ""}}));
    EXPECT_EQ(*storage->get(""), Bytes());
}

TEST_F(SqliteStorage, KeysAreAnyBytesInUnsignedOrder) {
    const Entries sorted = {{"", "0"},      {"%", "1"},         {"'); DROP TABLE blobs; --", "2"},
                            {"a", "3"},     {"a\0"s, "4"},      {"a\0b"s, "5"},
                            {"a\x7f", "6"}, {"a\xff", "7"},     {"a\xff\xff", "8"},
                            {"b", "9"},     {"\xff", "\0\xff"s}};
    const auto storage = must_open(file);
    ASSERT_TRUE(put(*storage, {sorted.rbegin(), sorted.rend()}));
    for (const auto& entry : sorted) {
        Entries expected = sorted;
        std::erase_if(expected,
                      [&](const auto& each) { return !each.first.starts_with(entry.first); });
        EXPECT_EQ(entries_of(*storage, entry.first), expected);
    }
    EXPECT_EQ(entries_of(*storage, "A"), Entries());
}

TEST_F(SqliteStorage, AScanStopsAtItsVisitorsError) {
    const auto storage = must_open(file);
    ASSERT_TRUE(put(*storage, many_entries()));
    int visits = 0;
    const auto scanned = storage->scan("", [&](std::string_view key, ByteView) -> Result<> {
        EXPECT_TRUE(storage->get(key)->has_value());
        if (++visits < 3) return {};
        return Error{ErrorCode::blocked, "enough"};
    });
    ASSERT_FALSE(scanned);
    EXPECT_EQ(scanned.error().message, "enough");
    EXPECT_EQ(visits, 3);
}

TEST_F(SqliteStorage, ACommitThatRunsOutOfRoomChangesNothingAndCanBeRepeated) {
    const auto storage = must_open(file);
    ASSERT_TRUE(put(*storage, {{"a", "old"}}));
    const Entries large = {{"a", "new"}, {"b", std::string(8 << 20, 'x')}};

    const auto failed = [&] {
        const FileSizeLimit limit(1 << 20);
        return put(*storage, large);
    }();
    ASSERT_FALSE(failed);
    EXPECT_EQ(failed.error().code, ErrorCode::io);
    EXPECT_THAT(failed.error().message, testing::HasSubstr("world.save"));
    EXPECT_EQ(entries_of(*storage), (Entries{{"a", "old"}}));
    ASSERT_TRUE(put(*storage, large));
    EXPECT_TRUE(entries_of(*storage) == large);
}

TEST_F(SqliteStorage, ACommitOutlivesItsKilledWriter) {
    const auto commit_and_die = [&] {
        const auto storage = must_open(file);
        if (put(*storage, many_entries())) std::raise(SIGKILL);
    };
    EXPECT_EXIT(commit_and_die(), testing::KilledBySignal(SIGKILL), "");
    EXPECT_EQ(entries_of(*must_open(file)), many_entries());
}

}  // namespace
}  // namespace karst::test
