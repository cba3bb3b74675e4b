#include <sqlite3.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "save_fixture.hpp"

namespace karst::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::size_t page_bytes = 4096;
constexpr fs::perms read_only =
    fs::perms::owner_read | fs::perms::group_read | fs::perms::others_read;

/// For a child process, since no permission binds root.
void become_ordinary_user() {
    constexpr uid_t nobody = 65534;
    if (geteuid() == 0 && setuid(nobody) != 0) std::_Exit(2);
}

/// Runs SQL on the file as another program would.
void run_sql(const fs::path& file, const std::string& sql) {
    sqlite3* database = nullptr;
    EXPECT_EQ(sqlite3_open(file.c_str(), &database), SQLITE_OK);
    EXPECT_EQ(sqlite3_exec(database, sql.c_str(), nullptr, nullptr, nullptr), SQLITE_OK)
        << sqlite3_errmsg(database);
    sqlite3_close(database);
}

struct SqliteFile : SaveFixture {
    std::string make_save() const {
        EXPECT_TRUE(put(*must_open(file), many_entries()));
        return read_whole(file);
    }

    void expect_refused_untouched(ErrorCode code, const std::string& cause) const {
        const std::string before = read_whole(file);
        for (const auto& result : {open_sqlite(file), open_sqlite_snapshot(file)}) {
            ASSERT_EQ(failure_of(result), code);
            EXPECT_THAT(result.error().message, AllOf(HasSubstr(file.string()), HasSubstr(cause)));
        }
        EXPECT_TRUE(read_whole(file) == before);
        EXPECT_THAT(names_in(folder.path()), ElementsAre("world.save"));
    }

    /// For a child process: exits with 1 and the cause if the save cannot be opened.
    [[noreturn]] void open_and_exit() const {
        const auto storage = open_sqlite(file);
        if (!storage) std::cerr << storage.error().message;
        std::_Exit(storage ? 0 : 1);
    }
};

TEST_F(SqliteFile, AfterClosingOneFileHoldsEverything) {
    make_save();
    EXPECT_THAT(names_in(folder.path()), ElementsAre("world.save"));
    fs::copy_file(file, folder.path() / "copy");
    EXPECT_EQ(entries_of(*must_open(folder.path() / "copy")), many_entries());
}

TEST_F(SqliteFile, AnEmptyFileIsRefused) {
    write_whole(file, "");
    expect_refused_untouched(ErrorCode::corrupt_data, "empty");
}

TEST_F(SqliteFile, AFileOfAnotherKindIsRefused) {
    write_whole(file, "[[volume]]\n");
    expect_refused_untouched(ErrorCode::corrupt_data, "not a Karst save");
}

TEST_F(SqliteFile, AnotherProgramsDatabaseIsRefused) {
    run_sql(file, "PRAGMA journal_mode = WAL; CREATE TABLE blobs (key, value)");
    expect_refused_untouched(ErrorCode::corrupt_data, "another program");
}

TEST_F(SqliteFile, ANewerVersionIsRefused) {
    make_save();
    run_sql(file, "PRAGMA user_version = 2");
    expect_refused_untouched(ErrorCode::incompatible, "version 2");
}

TEST_F(SqliteFile, ACutFileIsRefused) {
    const std::string whole = make_save();
    for (const std::size_t size : {1UL, 50UL, 100UL, 4096UL, whole.size() / 2, whole.size() - 1}) {
        write_whole(file, whole.substr(0, size));
        expect_refused_untouched(ErrorCode::corrupt_data, "cut off");
    }
}

TEST_F(SqliteFile, TheFullCheckFindsAChangedKey) {
    std::string content = make_save();
    EXPECT_THAT(*check_sqlite(file), testing::IsEmpty());
    content[content.find("chunk/100025")] = 'C';
    write_whole(file, content);
    EXPECT_THAT(*check_sqlite(file), testing::Contains(HasSubstr("index")));
}

TEST_F(SqliteFile, ADamagedPageFailsItsReadsAndEveryLaterCommit) {
    const std::string whole = make_save();
    // The index is the third page, and the rows begin after it.
    for (const bool of_index : {true, false}) {
        std::string content = whole;
        content[(of_index ? 2 : 6) * page_bytes] = '?';
        write_whole(file, content);
        EXPECT_THAT(*check_sqlite(file), testing::Not(testing::IsEmpty()));
        {
            const auto storage = must_open(file);
            const auto unreadable = std::ranges::count_if(many_entries(), [&](const auto& entry) {
                return failure_of(storage->get(entry.first)) == ErrorCode::corrupt_data;
            });
            EXPECT_EQ(unreadable, of_index ? 50 : 5);
            Entries reached;
            EXPECT_EQ(failure_of(collect(*storage, "chunk/", reached)), ErrorCode::corrupt_data);
            EXPECT_EQ(reached.size(), of_index ? 50 : 45);
            EXPECT_THAT(reached, testing::IsSubsetOf(many_entries()));
            EXPECT_THAT(put(*storage, {{"a", "1"}}).error().message, HasSubstr("karst save copy"));
            EXPECT_EQ(failure_of(put(*storage, {})), ErrorCode::corrupt_data);
        }
        EXPECT_TRUE(read_whole(file) == content);
        EXPECT_THAT(names_in(folder.path()), ElementsAre("world.save"));
    }
}

TEST_F(SqliteFile, CommitsFromBeforeDamageIsMetStayInTheLog) {
    std::string content = make_save();
    content[6 * page_bytes] = '?';
    write_whole(file, content);
    {
        const auto storage = must_open(file);
        const auto delays_folding = opened(open_sqlite_snapshot(file));
        ASSERT_TRUE(put(*storage, {{"a", "1"}}));
        EXPECT_THROW(entries_of(*storage), std::runtime_error);
    }
    EXPECT_EQ(entries_of(*opened(open_sqlite_snapshot(file)), "a"), (Entries{{"a", "1"}}));
    EXPECT_TRUE(read_whole(file) == content);
}

TEST_F(SqliteFile, ASnapshotMakesAndChangesNoFile) {
    EXPECT_EQ(failure_of(open_sqlite_snapshot(file)), ErrorCode::not_found);
    EXPECT_TRUE(fs::is_empty(folder.path()));
    const std::string content = make_save();
    EXPECT_EQ(entries_of(*opened(open_sqlite_snapshot(file))), many_entries());
    EXPECT_TRUE(read_whole(file) == content);
    EXPECT_THAT(names_in(folder.path()), ElementsAre("world.save"));
}

TEST_F(SqliteFile, ASnapshotNeedsNoPermissionToWrite) {
    file.replace_filename("it's 100%?.save");
    make_save();
    fs::permissions(file, read_only);
    const auto read_as_ordinary_user = [&] {
        become_ordinary_user();
        std::_Exit(entries_of(*opened(open_sqlite_snapshot(file))) == many_entries() ? 0 : 1);
    };
    EXPECT_EXIT(read_as_ordinary_user(), testing::ExitedWithCode(0), "");
    EXPECT_EQ(names_in(folder.path()).size(), 1);
}

TEST_F(SqliteFile, AFileWithoutPermissionIsRefused) {
    make_save();
    const auto open_as_ordinary_user = [&](fs::perms permissions) {
        fs::permissions(folder.path(), fs::perms::all);
        fs::permissions(file, permissions);
        become_ordinary_user();
        open_and_exit();
    };
    EXPECT_EXIT(open_as_ordinary_user(fs::perms::none), testing::ExitedWithCode(1),
                "Permission denied");
    EXPECT_EXIT(open_as_ordinary_user(read_only), testing::ExitedWithCode(1), "read-only");
}

TEST_F(SqliteFile, APathThatNamesNoFileIsRefused) {
    EXPECT_THAT(open_sqlite(folder.path()).error().message, HasSubstr("folder"));
    EXPECT_THAT(open_sqlite(folder.path() / "no" / "x").error().message, HasSubstr("no folder"));
    EXPECT_EQ(open_sqlite("").error().code, ErrorCode::invalid_argument);
    EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST_F(SqliteFile, NamesThatMeanSomethingToSqliteArePlainFiles) {
    const fs::path previous = fs::current_path();
    fs::current_path(folder.path());
    const std::set<std::string> names = {":memory:", "file:x?mode=memory", "it's é 100%.save"};
    for (const std::string& name : names) {
        EXPECT_TRUE(put(*must_open(name), {{"name", name}}));
        EXPECT_EQ(entries_of(*must_open(name)), (Entries{{"name", name}}));
    }
    fs::current_path(previous);
    EXPECT_EQ(names_in(folder.path()), names);
}

TEST_F(SqliteFile, ASecondWriterInThisProcessIsKeptOutByAnyName) {
    auto first = must_open(file);
    fs::create_symlink(file, folder.path() / "link");
    for (const fs::path& name : {file, folder.path() / "link", file}) {
        const auto second = open_sqlite(name);
        EXPECT_EQ(failure_of(second), ErrorCode::in_use);
    }
    EXPECT_TRUE(put(*first, many_entries()));
    first.reset();
    EXPECT_EQ(entries_of(*must_open(file)), many_entries());
}

TEST_F(SqliteFile, AWriterInAnotherProcessKeepsThisOneOutUntilItDies) {
    std::array<int, 2> ready = {};
    ASSERT_EQ(pipe(ready.data()), 0);
    const pid_t writer = fork();
    ASSERT_GE(writer, 0);
    char byte = 0;
    if (writer == 0) {
        const auto storage = open_sqlite(file);
        if (storage && write(ready[1], &byte, 1) == 1) sleep(60);
        std::_Exit(1);
    }
    close(ready[1]);
    EXPECT_EQ(read(ready[0], &byte, 1), 1);
    close(ready[0]);
    const auto second = open_sqlite(file);
    kill(writer, SIGKILL);
    waitpid(writer, nullptr, 0);
    ASSERT_FALSE(second);
    EXPECT_THAT(second.error().message, HasSubstr("in use"));
    EXPECT_TRUE(open_sqlite(file));
}

TEST_F(SqliteFile, CanBeBackedUpWhileItIsOpen) {
    const auto storage = must_open(file);
    ASSERT_TRUE(put(*storage, many_entries()));
    const fs::path backup = folder.path() / "backup";
    run_sql(file, "VACUUM INTO '" + backup.string() + "'");
    EXPECT_EQ(entries_of(*must_open(backup)), many_entries());
}

TEST_F(SqliteFile, ANewSaveTakesNothingFromWhatACrashLeftBehindAndKeepsItsLog) {
    const auto commit_and_die = [&] {
        const auto storage = must_open(file);
        const auto delays_folding = opened(open_sqlite_snapshot(file));
        if (put(*storage, many_entries())) std::raise(SIGKILL);
    };
    EXPECT_EXIT(commit_and_die(), testing::KilledBySignal(SIGKILL), "");
    const std::string moved = read_whole(file);
    fs::remove(file);
    EXPECT_EQ(entries_of(*must_open(file)), Entries());
    EXPECT_THAT(names_in(folder.path()), ElementsAre("world.save", "world.save.orphan-wal"));
    write_whole(folder.path() / "world.save.orphan", moved);
    EXPECT_EQ(entries_of(*must_open(folder.path() / "world.save.orphan")), many_entries());
}

TEST_F(SqliteFile, NoFileOfTheUsersWithANameLikeTheSavesIsTouched) {
    const std::string save = make_save();
    for (const std::string suffix : {"-new", "-lock", "-wal", "-shm", "-journal"}) {
        const fs::path own = file.string() + suffix;
        const bool is_needed = suffix != "-new" && suffix != "-lock";
        for (const std::string& content : {save, std::string("a note")}) {
            for (const bool is_new : {true, false}) {
                SCOPED_TRACE(suffix + (is_new ? " beside a new save" : " beside an old one"));
                write_whole(own, content);
                is_new ? static_cast<void>(fs::remove(file)) : write_whole(file, save);
                if (const auto storage = open_sqlite(file); is_needed) {
                    ASSERT_FALSE(storage);
                    EXPECT_THAT(storage.error().message, HasSubstr(own.filename().string()));
                    EXPECT_FALSE(open_sqlite_snapshot(file));
                } else {
                    ASSERT_TRUE(storage && put(**storage, {{"a", "1"}}));
                    EXPECT_EQ(failure_of(open_sqlite(file)), ErrorCode::in_use);
                }
                EXPECT_TRUE(read_whole(own) == content);
            }
        }
        fs::remove(own);
    }
}

TEST_F(SqliteFile, AFolderThatCannotBeWrittenIsRefusedWithThatCause) {
    const auto open_as_ordinary_user = [&] {
        fs::permissions(folder.path(), read_only | fs::perms::owner_exec | fs::perms::others_exec);
        become_ordinary_user();
        open_and_exit();
    };
    EXPECT_EXIT(open_as_ordinary_user(), testing::ExitedWithCode(1), "Permission denied");
    fs::permissions(folder.path(), fs::perms::owner_all);
}

}  // namespace
}  // namespace karst::test
