#include <csignal>

#include "adapters/file_size_limit.hpp"
#include "save_fixture.hpp"

namespace karst::test {
namespace {

using SqliteStorage = SaveFixture;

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
    EXPECT_THAT(failed.error().message, testing::AllOf(testing::HasSubstr("world.save"),
                                                       testing::HasSubstr("File too large")));
    EXPECT_EQ(entries_of(*storage), (Entries{{"a", "old"}}));
    ASSERT_TRUE(put(*storage, large));
    EXPECT_TRUE(entries_of(*storage) == large);
}

TEST_F(SqliteStorage, CompactingGivesBackTheRoomOfWhatWasErased) {
    auto storage = must_open(file);
    ASSERT_TRUE(put(*storage, {{"kept", "1"}, {"large", std::string(4 << 20, 'x')}}));
    ASSERT_TRUE(storage->commit(std::vector<Storage::Write>{{"large", {}}}, {}));
    EXPECT_EQ(failure_of(compact_sqlite(file)), ErrorCode::in_use);
    storage.reset();
    ASSERT_TRUE(compact_sqlite(file));
    EXPECT_LT(std::filesystem::file_size(file), 64 << 10);
    EXPECT_THAT(names_in(folder.path()), testing::ElementsAre("world.save"));
    EXPECT_EQ(entries_of(*must_open(file)), (Entries{{"kept", "1"}}));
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
