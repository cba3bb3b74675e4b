#include <mutex>

#include "adapters/await.hpp"
#include "save_fixture.hpp"

namespace karst::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

/// An open save that has `many_entries`, and a backup that has something else.
class OpenSaveFile : public SaveFixture {
protected:
    OpenSaveFile() {
        EXPECT_TRUE(put(*must_open(other), {{"of", "the backup"}}));
        storage = opened(open_sqlite(file, [this](std::string_view line) {
            const std::lock_guard lock(mutex_);
            log_.append(line).push_back('\n');
        }));
        EXPECT_TRUE(put(*storage, many_entries()));
    }
    ~OpenSaveFile() override { storage.reset(); }

    std::string log() {
        const std::lock_guard lock(mutex_);
        return log_;
    }

    void expect_all_in_after_a_commit(const fs::path& name) {
        ASSERT_TRUE(put(*storage, {{"later", "1"}}));
        Entries all = many_entries();
        all.emplace_back("later", "1");
        EXPECT_EQ(entries_of(*storage), all);
        EXPECT_EQ(entries_of(*opened(open_sqlite_snapshot(name))), all);
        EXPECT_EQ(failure_of(open_sqlite(name)), ErrorCode::in_use);
        storage.reset();
        EXPECT_EQ(entries_of(*must_open(name)), all);
    }

    void await_folding() const {
        await("the log to be folded in", [&] { return fs::is_empty(file.string() + "-wal"); });
    }

    fs::path other = folder.path() / "other";
    std::unique_ptr<Storage> storage;

private:
    std::mutex mutex_;
    std::string log_;
};

TEST_F(OpenSaveFile, WhenIdleItsOneFileIsWhole) {
    await_folding();
    fs::copy_file(file, other, fs::copy_options::overwrite_existing);
    EXPECT_EQ(entries_of(*must_open(other)), many_entries());
    EXPECT_EQ(log(), "");
}

TEST_F(OpenSaveFile, OneThatIsDeletedComesBackWithNoCommit) {
    fs::remove(file);
    EXPECT_EQ(failure_of(open_sqlite(file)), ErrorCode::in_use);
    await("the file", [&] { return !log().empty(); });
    EXPECT_THAT(log(), HasSubstr(file.string()));
    EXPECT_EQ(entries_of(*opened(open_sqlite_snapshot(file))), many_entries());
    expect_all_in_after_a_commit(file);
    EXPECT_THAT(names_in(folder.path()), ElementsAre("other", "world.save"));
}

TEST_F(OpenSaveFile, OneWhoseFolderIsDeletedComesBack) {
    const ScratchFolder bin;
    fs::rename(folder.path(), bin.path() / "gone");
    fs::remove_all(bin.path() / "gone");
    expect_all_in_after_a_commit(file);
}

TEST_F(OpenSaveFile, OneThatIsDeletedJustBeforeTheEndComesBack) {
    fs::remove(file);
    storage.reset();
    EXPECT_EQ(entries_of(*must_open(file)), many_entries());
}

TEST_F(OpenSaveFile, OneThatIsRenamedLeavesAWholeCopyBehind) {
    fs::rename(file, other);
    expect_all_in_after_a_commit(file);
    EXPECT_EQ(entries_of(*must_open(other)), many_entries());
}

TEST_F(OpenSaveFile, OneThatIsReplacedGoesOnUnderAnotherNameAndSparesTheNewFile) {
    const std::string backup = read_whole(other);
    fs::rename(other, file);
    expect_all_in_after_a_commit(file.string() + ".recovered");
    EXPECT_THAT(log(), HasSubstr("world.save.recovered"));
    EXPECT_TRUE(read_whole(file) == backup);
    EXPECT_THAT(names_in(folder.path()), ElementsAre("world.save", "world.save.recovered"));
    std::string at_next_start;
    ASSERT_TRUE(open_sqlite(file, [&](std::string_view line) { at_next_start += line; }));
    EXPECT_THAT(at_next_start, HasSubstr("world.save.recovered"));
}

TEST_F(OpenSaveFile, OneThatIsWrittenOverGoesOnUnderAnotherNameAndSparesTheNewContent) {
    ASSERT_TRUE(put(*storage, {{"erased", "1"}}));
    await_folding();
    ASSERT_TRUE(storage->commit(std::array{Storage::Write{"erased", std::nullopt}}, {}));
    const std::string backup = read_whole(other);
    write_whole(file, backup);
    expect_all_in_after_a_commit(file.string() + ".recovered");
    EXPECT_THAT(log(), HasSubstr("world.save.recovered"));
    EXPECT_TRUE(read_whole(file) == backup);
    EXPECT_THAT(names_in(folder.path()),
                ElementsAre("other", "world.save", "world.save.recovered"));
}

/// A save that takes several steps to mirror, and is opened anew.
class LargeSaveFile : public OpenSaveFile {
protected:
    LargeSaveFile() {
        std::string large;
        large.resize(20'000'000, 'x');
        EXPECT_TRUE(put(*storage, {{"large", large}}));
        storage.reset();
        storage = must_open(file);
    }
};

TEST_F(LargeSaveFile, OneThatIsWrittenOverHasTheCommitsFromWhileItWasMirrored) {
    // The log is folded in only by a look that finds no commit, and each look takes one step.
    for (const char* key : {"first", "second", "third"}) {
        ASSERT_TRUE(put(*storage, {{key, "1"}}));
        await_folding();
    }
    const Entries all = entries_of(*storage);
    write_whole(file, read_whole(other));
    storage.reset();
    EXPECT_TRUE(entries_of(*must_open(file.string() + ".recovered")) == all);
}

TEST_F(LargeSaveFile, OneThatIsWrittenOverBeforeItIsMirroredTakesNoMoreAndSparesTheNewContent) {
    const std::string backup = read_whole(other);
    write_whole(file, backup);
    EXPECT_THAT(put(*storage, {{"later", "1"}}).error().message, HasSubstr("written over"));
    EXPECT_EQ(failure_of(storage->get("of")), ErrorCode::corrupt_data);
    storage.reset();
    EXPECT_TRUE(read_whole(file) == backup);
    EXPECT_EQ(entries_of(*must_open(file)), (Entries{{"of", "the backup"}}));
}

TEST_F(OpenSaveFile, OneThatIsOnlyTouchedGoesOn) {
    await_folding();
    fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
    expect_all_in_after_a_commit(file);
    EXPECT_EQ(log(), "");
}

TEST_F(OpenSaveFile, WithoutItsLogItLosesNothing) {
    fs::remove(file.string() + "-wal");
    expect_all_in_after_a_commit(file);
}

TEST_F(OpenSaveFile, WithoutItsLockFileOrByAnotherNameNoSecondWriterGetsIn) {
    fs::remove(file.string() + "-lock");
    EXPECT_EQ(failure_of(open_sqlite(file)), ErrorCode::in_use);
    fs::create_hard_link(file, folder.path() / "twin");
    EXPECT_EQ(failure_of(open_sqlite(folder.path() / "twin")), ErrorCode::in_use);
    await("the lock file", [&] { return !log().empty(); });
    EXPECT_TRUE(fs::exists(file.string() + "-lock"));
    expect_all_in_after_a_commit(file);
}

}  // namespace
}  // namespace karst::test
