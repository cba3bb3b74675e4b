#include <karst/sqlite.hpp>

#include "apps/save_fixture.hpp"
#include "support/paths.hpp"

namespace karst::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr int craters = 50;
constexpr std::size_t page_bytes = 4096;

class DamagedSave : public SaveFixture {
protected:
    DamagedSave() {
        write_file(folder, "flat.toml",
                   "[[volume]]\nname = 'ground'\nsize = [480, 32, 240]\nfill = 'stone'\n");
        std::string digs;
        for (int i = 0; i < craters; ++i) {
            digs += "dig " + std::to_string(i % 10 * 40 - 180) + " 0 " +
                    std::to_string(i / 10 * 40 - 80) + " 3\n";
        }
        hash = play("sound.db", digs);
        sound = content("sound.db");
        rock = survey("sound.db").answers;
    }

    /// Reads every chunk.
    Transcript survey(const std::string& save) const {
        return karst({"run", "flat.toml", "--save", save}, "count\nhash");
    }

    void put_in_place(const std::string& bytes) const {
        for (const char* log : {"bad.db-wal", "bad.db-shm"}) fs::remove(folder.path() / log);
        write_file(folder, "bad.db", bytes);
    }

    /// Damages a page that has only chunks in it, so that the world opens.
    std::string tear_a_page_of_chunks() const {
        for (std::size_t at = sound.size() / page_bytes / 2 * page_bytes;; at += page_bytes) {
            std::string bytes = sound;
            bytes.at(at) = '?';
            put_in_place(bytes);
            if (karst({"run", "flat.toml", "--save", "bad.db"}, "hash").errors.empty() &&
                !survey("bad.db").errors.empty()) {
                return bytes;
            }
        }
    }

    /// As the docs say to.
    void salvage() const {
        fs::rename(folder.path() / "bad.db", folder.path() / "torn.db");
        EXPECT_EQ(karst({"save", "copy", "torn.db", "bad.db"}).status, 1);
    }

    std::string hash, sound;
    std::vector<Json> rock;
};

TEST_F(DamagedSave, OneThatIsCutEmptyOrNoSaveIsRefusedAndLeftAsItIs) {
    for (const auto& [bytes, cause] : std::vector<std::pair<std::string, std::string>>{
             {sound.substr(0, sound.size() / 2), "cut off"},
             {"", "empty"},
             {std::string(sound.rbegin(), sound.rend()), "not a Karst save"}}) {
        put_in_place(bytes);
        const Transcript run = survey("bad.db");
        EXPECT_EQ(run.status, 2);
        EXPECT_THAT(run.errors, testing::AllOf(HasSubstr("bad.db"), HasSubstr(cause)));
        EXPECT_EQ(karst({"save", "verify", "bad.db"}).status, 1);
        EXPECT_TRUE(content("bad.db") == bytes);
    }
}

TEST_F(DamagedSave, OneWithoutPermissionIsRefused) {
    put_in_place(sound);
    fs::permissions(folder.path() / "bad.db", fs::perms::none);
    Words command = {test::program_path(), "run", "flat.toml", "--save", "bad.db"};
    if (geteuid() == 0) {
        command =
            Words{"/usr/bin/env", "setpriv", "--bounding-set=-all", "--inh-caps=-all"} + command;
    }
    ChildProcess run(command, folder.path());
    run.close_input();
    EXPECT_EQ(run.wait(), 2);
    EXPECT_THAT(run.errors(), HasSubstr("Permission denied"));
    fs::permissions(folder.path() / "bad.db", fs::perms::owner_read);
    EXPECT_TRUE(content("bad.db") == sound);
}

TEST_F(DamagedSave, AChangedByteIsHarmlessOrReportedAndTheFileIsNotOverwritten) {
    // Pages begin with SQLite's own structure, which an even spread would seldom hit.
    std::vector<std::size_t> offsets;
    for (std::size_t at = 0; at < sound.size(); at += sound.size() / 100 + 1) offsets.push_back(at);
    for (std::size_t i = 0; i < 40; ++i) offsets.push_back(i % 5 * page_bytes + i / 5 * 3);
    int reported = 0;
    for (const std::size_t at : offsets) {
        SCOPED_TRACE("byte " + std::to_string(at));
        std::string bytes = sound;
        bytes.at(at) ^= 0x24;
        put_in_place(bytes);
        const Transcript run = survey("bad.db");
        ASSERT_GE(run.status, 0);
        if (run.answers == rock) continue;
        ++reported;
        EXPECT_NE(run.errors, "");
        EXPECT_TRUE(content("bad.db") == bytes);
        EXPECT_NE(karst({"save", "verify", "bad.db"}).status, 0);
    }
    EXPECT_GT(reported, 20);
}

TEST_F(DamagedSave, AWriterThatDiesAnywhereInACommitLeavesTheOldStateOrTheNew) {
    auto server = serve("flat.toml", {"--save", "sound.db", "--save-interval", "never"});
    auto delays_folding = open_sqlite_snapshot(folder.path() / "sound.db");
    server->order("dig 0 0 0 14");
    const std::string newer = server->hash();
    server->order("save");
    server.reset();
    delays_folding->reset();
    const std::string file = content("sound.db"), log = content("sound.db-wal");
    for (std::size_t part = 0; part <= 20; ++part) {
        put_in_place(file);
        write_file(folder, "bad.db-wal", log.substr(0, log.size() * part / 20));
        EXPECT_EQ(karst({"save", "verify", "bad.db"}).status, 0);
        EXPECT_EQ(play("bad.db"), part < 20 ? hash : newer) << part;
    }
}

TEST_F(DamagedSave, OneWithADamagedLogIsRefusedAndRestoringKeepsTheLog) {
    put_in_place(sound);
    auto server = serve("flat.toml", {"--save", "bad.db"});
    auto delays_folding = open_sqlite_snapshot(folder.path() / "bad.db");
    for (const std::string x : {"0", "9", "18"}) {
        server->order("dig " + x + " 0 0 3");
        server->order("save");
    }
    server.reset();
    delays_folding->reset();
    std::string log = content("bad.db-wal");
    log.at(1000) ^= 1;
    write_file(folder, "bad.db-wal", log);
    EXPECT_EQ(survey("bad.db").status, 2);
    EXPECT_THAT(karst({"save", "verify", "bad.db"}).last().at("faults").dump(),
                HasSubstr("bad.db-wal"));
    EXPECT_EQ(karst({"save", "restore", "bad.db", "sound.db"}).status, 0);
    EXPECT_EQ(play("bad.db"), hash);
    EXPECT_TRUE(content("bad.db.damaged-wal") == log);
}

TEST_F(DamagedSave, AServerThatMeetsADamagedPageStopsAndItsDigsReachTheSalvagedCopy) {
    const std::string bytes = tear_a_page_of_chunks();
    const auto server = serve("flat.toml", {"--save", "bad.db", "--save-interval", "never"});
    server->order("dig 0 0 110 3");
    const Json counted = server->order("count");
    EXPECT_EQ(server->wait(), 1);
    EXPECT_THAT(server->errors(), testing::AllOf(HasSubstr("nothing more can be saved"),
                                                 HasSubstr("are in the journal")));
    EXPECT_TRUE(content("bad.db") == bytes);
    salvage();
    EXPECT_EQ(survey("bad.db").answers.at(0), counted);
    EXPECT_TRUE(fs::is_empty(folder.path() / "karst" / "journals"));
}

TEST_F(DamagedSave, ALocalWorldGoesOnPastADamagedPageAndJournalsItsDigs) {
    tear_a_page_of_chunks();
    const Transcript run =
        karst({"run", "flat.toml", "--save", "bad.db"}, "count\ndig 0 0 110 3\ncount");
    EXPECT_EQ(run.status, 1);
    salvage();
    EXPECT_EQ(survey("bad.db").answers.at(0), run.last());
}

TEST_F(DamagedSave, ASaveThatIsMovedFindsItsJournalAndAnotherSaveDoesNot) {
    tear_a_page_of_chunks();
    const std::string untouched = play("other.db");
    const Transcript run = karst({"run", "flat.toml", "--save", "bad.db"}, "dig 0 0 110 3\ncount");
    salvage();
    fs::rename(folder.path() / "bad.db", folder.path() / "moved.db");
    EXPECT_EQ(play("other.db"), untouched);
    EXPECT_EQ(play("new.db"), untouched);
    EXPECT_EQ(survey("moved.db").answers.at(0), run.last());
}

TEST_F(DamagedSave, ACopySalvagesAllButADamagedPageAndABackupRefuses) {
    const auto stone = [](const Json& count) { return count.at("voxels").at("stone").get<int>(); };
    const int untouched = stone(karst({"run", "flat.toml"}, "count").last());
    int whole = 0, partial = 0;
    // From the root of the index, which is the third page.
    for (std::size_t at = 2 * page_bytes; at < sound.size(); at += 4 * page_bytes) {
        SCOPED_TRACE("byte " + std::to_string(at));
        std::string bytes = sound;
        bytes.at(at) = '?';
        put_in_place(bytes);
        EXPECT_EQ(karst({"save", "backup", "bad.db", "saved.db"}).status, 2);
        EXPECT_THAT(names_in(folder.path()),
                    testing::ElementsAre("bad.db", "flat.toml", "sound.db"));
        const int copied = karst({"save", "copy", "bad.db", "saved.db"}).status;
        EXPECT_TRUE(content("bad.db") == bytes);
        if (copied == 2) continue;  // The page had the definition.
        EXPECT_EQ(copied, 1);

        const Transcript run =
            karst({"run", "flat.toml", "--save", "saved.db"}, "count\ndig 0 0 0 2");
        EXPECT_EQ(run.status, 0) << run.errors;
        const bool is_whole = run.answers.at(0) == rock.at(0);
        ++(is_whole ? whole : partial);
        EXPECT_TRUE(is_whole || run.errors.find("damaged") != std::string::npos);
        EXPECT_GT(untouched - stone(run.answers.at(0)), (untouched - stone(rock.at(0))) / 2);
        fs::remove(folder.path() / "saved.db");
    }
    EXPECT_GT(whole, 0);
    EXPECT_GT(partial, 0);
}

TEST_F(DamagedSave, RestoringOverOneKeepsItUnderAnotherName) {
    std::string torn = sound;
    torn.at(4 * page_bytes) = '?';
    for (const std::string& bytes : {sound.substr(0, 5000), torn}) {
        put_in_place(bytes);
        EXPECT_EQ(karst({"save", "restore", "sound.db", "bad.db"}).last().at("code"),
                  "corrupt_data");
        const Transcript restored = karst({"save", "restore", "bad.db", "sound.db"});
        EXPECT_TRUE(content(restored.last().at("damaged_file")) == bytes);
        EXPECT_EQ(play("bad.db"), hash);
    }
    EXPECT_TRUE(content("bad.db.damaged") == sound.substr(0, 5000));
}

}  // namespace
}  // namespace karst::test
