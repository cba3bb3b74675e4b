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
