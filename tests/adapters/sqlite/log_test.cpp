#include <future>
#include <random>

#include "save_fixture.hpp"

namespace karst::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

constexpr std::size_t header_bytes = 32, frame_bytes = 24 + 4096, sector_bytes = 512;

/// The two files, as a crash would leave them.
struct Remains {
    std::string file, log;
};

/// A save with a reader, which keeps the log from being folded in.
class Unfolded {
public:
    explicit Unfolded(const fs::path& file)
        : storage_(must_open(file)), reader_(opened(open_sqlite_snapshot(file))) {}

    Storage& operator*() const { return *storage_; }
    void reset() {
        reader_.reset();
        storage_.reset();
    }

private:
    std::unique_ptr<Storage> storage_, reader_;
};

struct SqliteLog : SaveFixture {
    Remains remains() const { return {read_whole(file), read_whole(log)}; }

    Remains commit(Storage& storage, const Entries& entries) const {
        EXPECT_TRUE(put(storage, entries));
        return remains();
    }

    void put_in_place(const Remains& crashed) const {
        write_whole(file, crashed.file);
        write_whole(log, crashed.log);
    }

    /// `after`, but for the sectors that `is_lost` picks, which are as they were before.
    static std::string torn(std::string before, std::string after, auto is_lost) {
        before.resize(after.size());
        for (std::size_t at = 0; at < after.size(); at += sector_bytes) {
            if (is_lost(at)) after.replace(at, sector_bytes, before, at, sector_bytes);
        }
        return after;
    }

    fs::path log = file.string() + "-wal";
};

TEST_F(SqliteLog, AChangedBitBeforeTheLastCommitIsRefusedAndBothFilesAreKept) {
    Unfolded storage(file);
    commit(*storage, {{"a", "1"}});
    const std::size_t end = commit(*storage, {{"b", "2"}}).log.size();
    const Remains sound = commit(*storage, {{"c", "3"}});
    storage.reset();
    for (std::size_t at = 0; at < end; ++at) {
        if (at >= header_bytes && (at - header_bytes) % frame_bytes >= 24 && at % 997 != 0)
            continue;
        Remains crashed = sound;
        crashed.log[at] ^= 0x10;
        put_in_place(crashed);
        for (const auto& result : {open_sqlite(file), open_sqlite_snapshot(file)}) {
            ASSERT_EQ(failure_of(result), ErrorCode::corrupt_data) << at;
            EXPECT_THAT(result.error().message, HasSubstr("world.save-wal"));
        }
        EXPECT_TRUE(read_whole(file) == crashed.file && read_whole(log) == crashed.log);
    }
}

TEST_F(SqliteLog, CutWhereTheErrorSaysItGivesTheCommitsBeforeTheDamage) {
    Unfolded storage(file);
    const std::size_t end = commit(*storage, {{"a", "1"}}).log.size();
    commit(*storage, {{"b", "2"}});
    Remains crashed = commit(*storage, {{"c", "3"}});
    storage.reset();
    crashed.log[end + 100] ^= 1;
    put_in_place(crashed);
    EXPECT_THAT(open_sqlite(file).error().message,
                AllOf(HasSubstr("backup"), HasSubstr("to " + std::to_string(end) + " bytes")));
    fs::resize_file(log, end);
    EXPECT_EQ(entries_of(*must_open(file)), (Entries{{"a", "1"}}));
}

TEST_F(SqliteLog, OneThatACrashLeftIsNotAppliedToAnEarlierOrALaterFile) {
    const Entries first{{"a", "1"}}, crashed_with{{"a", "2"}}, later{{"a", "1"}, {"b", "4"}};
    ASSERT_TRUE(put(*must_open(file), {{"a", "0"}}));
    const std::string earlier = read_whole(file);
    ASSERT_TRUE(put(*must_open(file), first));
    Unfolded storage(file);
    const Remains crashed = commit(*storage, crashed_with);
    storage.reset();
    const std::string folded = read_whole(file);
    write_whole(file, crashed.file);
    ASSERT_TRUE(put(*must_open(file), {{"b", "4"}}));

    for (const auto& [content, entries] : {std::pair(read_whole(file), later),
                                           {earlier, {{"a", "0"}}},
                                           {crashed.file, crashed_with},
                                           {folded, crashed_with}}) {
        put_in_place({content, crashed.log});
        EXPECT_EQ(entries_of(*opened(open_sqlite_snapshot(file))), entries);
        put_in_place({content, crashed.log});
        std::string told;
        const auto tell = [&](std::string_view line) { told += line; };
        EXPECT_EQ(entries_of(*opened(open_sqlite(file, tell))), entries);
        const fs::path orphan = file.string() + ".orphan-wal";
        EXPECT_EQ(told.find("orphan-wal") != std::string::npos, entries != crashed_with);
        EXPECT_TRUE(entries == crashed_with || read_whole(orphan) == crashed.log);
        fs::remove(orphan);
    }
}

TEST_F(SqliteLog, PowerCutsInARowEachLoseOnlyTheCommitUnderWay) {
    std::mt19937 random(5);
    Unfolded storage(file);
    for (int cut = 0; cut < 40; ++cut) {
        const Entries kept = {{"a", std::to_string(cut)}};
        const Remains before = commit(*storage, kept);
        // Shorter and shorter, so that the ends of the earlier ones stay in the log.
        const Remains after = commit(*storage, many_entries(200 - 4 * cut));
        storage.reset();
        const auto first = static_cast<std::size_t>(
            std::ranges::mismatch(before.log, after.log).in2 - after.log.begin());
        put_in_place({after.file, torn(before.log, after.log, [&](std::size_t at) {
                          return at / sector_bytes == first / sector_bytes || random() % 50 == 0;
                      })});
        storage = Unfolded(file);
        ASSERT_EQ(entries_of(*storage), kept);
    }
}

TEST_F(SqliteLog, AnOldCommitMarkInHalfAFramesHeaderIsATornWrite) {
    Unfolded storage(file);
    const Remains before = commit(*storage, {{"a", "1"}});
    Remains crashed = commit(*storage, many_entries(500));
    storage.reset();
    std::size_t at = before.log.size();
    while ((at + 8) % sector_bytes != 0) at += frame_bytes;
    ASSERT_LT(at + frame_bytes, crashed.log.size());
    crashed.log[at + 7] = 9;
    put_in_place(crashed);
    EXPECT_EQ(entries_of(*must_open(file)), (Entries{{"a", "1"}}));
}

TEST_F(SqliteLog, AnUnwrittenHeaderWithNoFramesIsHarmless) {
    ASSERT_TRUE(put(*must_open(file), {{"a", "1"}}));
    write_whole(log, std::string(header_bytes, '\0'));
    EXPECT_EQ(entries_of(*must_open(file)), (Entries{{"a", "1"}}));
}

TEST_F(SqliteLog, OneThatAWriterExtendsAndRestartsIsNeverRefused) {
    const auto storage = must_open(file);
    auto writing = std::async(std::launch::async, [&] {
        for (int i = 0; i < 150; ++i) {
            EXPECT_TRUE(put(*storage, many_entries(100, static_cast<char>(i))));
        }
    });
    for (bool is_done = false; !is_done;) {
        is_done = writing.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        const auto snapshot = open_sqlite_snapshot(file);
        ASSERT_TRUE(snapshot) << snapshot.error().message;
    }
}

}  // namespace
}  // namespace karst::test
