#include "adapters/await.hpp"
#include "apps/save_fixture.hpp"
#include "support/paths.hpp"

namespace karst::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class KarstSave : public SaveFixture {
protected:
    /// Writes level.toml.
    void lay_out(const std::string& settings, const std::string& first = "stone",
                 const std::string& second = "gold") const {
        write_file(folder, "level.toml",
                   "[[material]]\nname = '" + first + "'\n[[material]]\nname = '" + second +
                       "'\n[[volume]]\nname = 'ground'\nsize = [64, 32, 64]\n" + settings);
    }

    std::string dig_level() const {
        lay_out("seed = 1");
        return play("a.db", "dig 10 0 10 4\nbuild -10 0 0 2 gold", "level.toml");
    }

    Transcript look_in_crater(const Words& options = {}) const {
        return karst(Words{"run", "level.toml", "--save", "a.db"} + options, "solid 10 -2 10");
    }
};

TEST_F(KarstSave, AChangedSettingIsRefusedByNameAndAReorderedPaletteIsHarmless) {
    dig_level();
    const std::string before = content("a.db");
    for (const auto& [settings, name] :
         {std::pair{"seed = 1\nvoxel_size = 0.25", "voxel_size"}, std::pair{"seed = 2", "seed"}}) {
        lay_out(settings);
        const Transcript refused = look_in_crater();
        EXPECT_EQ(refused.status, 2);
        EXPECT_THAT(refused.errors,
                    AllOf(HasSubstr("a.db"), HasSubstr(name), HasSubstr("migrate")));
        EXPECT_TRUE(content("a.db") == before);
    }
    lay_out("seed = 1", "gold", "stone");
    EXPECT_EQ(look_in_crater().last().at("solid"), false);
    const Transcript run = karst({"run", "level.toml", "--save", "a.db"}, "solid -10 1 0");
    EXPECT_EQ(run.last().at("material"), "gold");
}

TEST_F(KarstSave, WhatIsSetAsideIsListedAndRestoredByItsNumber) {
    const std::string dug = dig_level();
    lay_out("seed = 2");
    const Transcript afresh = look_in_crater({"--on-layout-change", "set-aside"});
    EXPECT_EQ(afresh.last().at("solid"), true);
    EXPECT_THAT(afresh.errors, HasSubstr("aside"));

    const Json aside = karst({"save", "list", "a.db"}).last().at("set_aside").at(0);
    EXPECT_THAT(aside.at("reason").get<std::string>(), HasSubstr("seed"));
    EXPECT_GT(aside.at("volumes").at(0).at("chunks"), 0);
    EXPECT_EQ(karst({"save", "restore", "a.db", "7"}).last().at("code"), "not_found");
    EXPECT_EQ(karst({"save", "restore", "a.db", aside.at("number").dump()}).status, 0);
    lay_out("seed = 1");
    EXPECT_EQ(play("a.db", "", "level.toml"), dug);
}

TEST_F(KarstSave, MigratingByVerbOrByFlagKeepsTheCrater) {
    dig_level();
    lay_out("seed = 1\nvoxel_size = 0.25");
    const Words migrate = {"save", "migrate", "level.toml", "a.db"};
    EXPECT_THAT(karst(migrate).last().at("changes").dump(), HasSubstr("voxel_size"));
    EXPECT_EQ(karst(migrate).last().at("changes"), Json::array());
    EXPECT_EQ(look_in_crater().last().at("solid"), false);
    lay_out("seed = 1\nvoxel_size = 1");
    EXPECT_EQ(look_in_crater({"--on-layout-change", "migrate"}).last().at("solid"), false);
    EXPECT_EQ(karst({"save", "verify", "a.db"}).status, 0);
}

TEST_F(KarstSave, VolumesAndDataComeBackAsTheyWereLeftWhateverTheirNames) {
    const std::string save = "it's \"é\" 100%.db";
    const std::string hash = play(save, R"(
        add "o'clock/../洞" kind=block size=8,8,8 position=0,30,0 fill=gold
        dig 0 30 0 2
        move "o'clock/../洞" 20 30 0 rotation=0,45,0
        add 'say "no"; --' size=8,8,8 position=0,60,0
        dig 0 60 0 2
        unload 'say "no"; --'
        remove ground
        set "bag/o'clock" '🪨 "x" = 2'
        set gone 1
        unset gone)");
    EXPECT_EQ(play(save), hash);
    const Json listed = karst({"save", "list", save}).last();
    std::map<std::string, std::string> states;
    for (const Json& volume : listed.at("volumes"))
        states[volume.at("volume")] = volume.at("state");
    EXPECT_EQ(states, (decltype(states){{"ground", "removed"},
                                        {"o'clock/../洞", "loaded"},
                                        {"say \"no\"; --", "unloaded"}}));
    EXPECT_EQ(listed.at("data"), Json{"bag/o'clock"});

    const Transcript run = karst({"run", "flat.toml", "--save", save}, R"(
        get "bag/o'clock"
        solid 20 30 0
        solid 20 33 0
        load 'say "no"; --')");
    EXPECT_EQ(run.answers.at(0).at("text"), "🪨 \"x\" = 2");
    EXPECT_EQ(run.answers.at(1).at("solid"), false);
    EXPECT_EQ(run.answers.at(2).at("material"), "gold");
    EXPECT_GT(run.last().at("chunks"), 0);
}

TEST_F(KarstSave, AFileOfFormat1OpensWhole) {
    std::filesystem::copy(test::source_path("tests/apps/saves"), folder.path());
    EXPECT_EQ(karst({"save", "list", "format1.db"}).last().at("format"), 1);
    EXPECT_EQ(karst({"save", "verify", "format1.db"}).last().at("faults"), Json::array());
    const Transcript run = karst({"run", "format1.toml", "--save", "format1.db"}, R"(
        hash
        solid 0 12 0
        solid 20 60 0
        solid 20 62.5 0
        solid 0 40 0
        plants -2 10 -2 2 16 2
        get bag
        load cellar
        solid 0 -60 0)");
    EXPECT_EQ(run.errors, "");
    EXPECT_EQ(run.answers.at(0).at("hash"), "853c2ecb61dc0225");
    EXPECT_EQ(run.answers.at(1).at("material"), "gold");
    EXPECT_EQ(run.answers.at(2).at("solid"), false);
    EXPECT_EQ(run.answers.at(3).at("volume"), "o'clock/洞");
    EXPECT_EQ(run.answers.at(4).at("solid"), false);
    EXPECT_EQ(run.answers.at(5).at("count"), 1);
    EXPECT_EQ(run.answers.at(6).at("text"), "3 picks");
    EXPECT_GT(run.answers.at(7).at("chunks"), 0);
    EXPECT_EQ(run.answers.at(8).at("solid"), false);
}

TEST_F(KarstSave, ARunningServersSaveCanBeReadAndBackedUpButNotWritten) {
    auto server = serve("flat.toml", {"--save", "a.db", "--save-interval", "never"});
    server->order("dig 0 0 0 3");
    server->order("save");
    const std::string saved = server->hash();
    server->order("dig 9 0 0 3");
    EXPECT_EQ(server->order("stats").at("unsaved"), true);
    EXPECT_EQ(karst({"save", "list", "a.db"}).last().at("volumes").at(0).at("volume"), "ground");
    EXPECT_EQ(karst({"save", "verify", "a.db"}).last().at("sound"), true);
    EXPECT_EQ(karst({"save", "backup", "a.db", "b.db"}).status, 0);
    EXPECT_EQ(play("b.db"), saved);
    EXPECT_EQ(karst({"save", "restore", "a.db", "b.db"}).last().at("code"), "in_use");
    EXPECT_EQ(karst({"save", "migrate", "flat.toml", "a.db"}).last().at("code"), "in_use");

    const std::string later = server->hash();
    server->order("quit");
    EXPECT_EQ(server->wait(), 0);
    EXPECT_EQ(karst({"save", "restore", "a.db", "b.db"}).status, 0);
    EXPECT_EQ(play("a.db"), saved);
    EXPECT_EQ(karst({"save", "restore", "a.db", "1"}).status, 0);
    EXPECT_EQ(play("a.db"), later);
}

TEST_F(KarstSave, ExportedEditsReplaceOnlyEditsAndLeaveTheOpenSaveLocked) {
    auto server = serve("flat.toml", {"--save", "a.db"});
    server->order("export-edits ground a.edits");
    const std::string untouched = content("a.edits");
    server->order("dig 0 0 0 3");
    server->order("export-edits ground a.edits");
    EXPECT_GT(content("a.edits").size(), untouched.size());

    std::filesystem::create_symlink("a.db", folder.path() / "link");
    for (const std::string file :
         {"flat.toml", "a.db", "a.db-wal", "a.db-shm", "a.db-lock", "link"}) {
        EXPECT_EQ(server->ask("export-edits ground " + file).at("code"), "not_allowed") << file;
        EXPECT_EQ(server->ask("import-edits ground " + file).at("ok"), false) << file;
    }
    EXPECT_EQ(content("flat.toml"), flat_scene);
    EXPECT_EQ(karst({"run", "flat.toml", "--save", "a.db"}, "hash").status, 2);
    // This would remove the log of a server that had lost its locks.
    EXPECT_EQ(karst({"save", "verify", "a.db"}).status, 0);
    server->order("dig 9 0 0 3");
    server->order("save");
    const std::string hash = server->hash();
    server.reset();
    EXPECT_EQ(play("a.db"), hash);
}

TEST_F(KarstSave, AServersFileIsWholeWhenIdleAndIsWrittenAgainWhenItIsDeletedOrReplaced) {
    namespace fs = std::filesystem;
    const std::string of_backup = play("backup.db", "dig -9 0 0 3");
    const auto server = serve("flat.toml", {"--save", "a.db", "--chunk-budget", "0"});
    const auto dig_and_save = [&](const std::string& x) {
        server->order("dig " + x + " 0 0 3");
        server->order("save");
        return server->hash();
    };
    const auto await_log = [&](const char* text) {
        await(text, [&] { return server->errors().find(text) != std::string::npos; });
    };
    const std::string first = dig_and_save("0");
    await("an idle save", [&] { return fs::is_empty(folder.path() / "a.db-wal"); });
    fs::copy_file(folder.path() / "a.db", folder.path() / "copy.db");
    EXPECT_EQ(play("copy.db"), first);

    fs::remove(folder.path() / "a.db-lock");
    EXPECT_THAT(karst({"run", "flat.toml", "--save", "a.db"}, "hash").errors, HasSubstr("in use"));
    fs::remove(folder.path() / "a.db");
    await_log("deleted or renamed");
    dig_and_save("9");
    fs::rename(folder.path() / "backup.db", folder.path() / "a.db");
    const std::string last = dig_and_save("18");
    await_log("a.db.recovered");
    server->send_signal(SIGKILL);
    server->wait();
    EXPECT_EQ(play("a.db.recovered"), last);
    EXPECT_EQ(play("a.db"), of_backup);
}

TEST_F(KarstSave, OneSaveLeavesAloneAnotherWithALongerName) {
    const std::string dug = play("world-new", "dig 0 0 0 3");
    EXPECT_EQ(play("world-lock", "dig 0 0 0 3"), dug);
    EXPECT_NE(play("world", "dig 9 0 0 3"), dug);
    EXPECT_EQ(play("world-new"), dug);
    EXPECT_EQ(play("world-lock"), dug);
    EXPECT_THAT(names_in(folder.path()),
                testing::ElementsAre("flat.toml", "world", "world-lock", "world-new"));
}

TEST_F(KarstSave, PruningErasesWhatIsNamedAndGivesItsRoomBack) {
    lay_out("seed = 1");
    play("a.db", "stress 60 1", "level.toml");
    lay_out("seed = 2");
    look_in_crater({"--on-layout-change", "set-aside"});
    const std::string hash = play(
        "a.db", "add shed size=8,8,8 position=0,60,0\ndig 0 60 0 2\nunload shed", "level.toml");
    const std::size_t before = content("a.db").size();
    EXPECT_EQ(karst({"save", "prune", "a.db"}).status, 2);
    EXPECT_EQ(karst({"save", "prune", "a.db", "--kept", "7"}).last().at("code"), "not_found");
    const Json pruned =
        karst({"save", "prune", "--volume", "shed", "a.db", "--keep-set-aside", "0"}).last();
    EXPECT_EQ(pruned.at("set_aside"), 1);
    EXPECT_EQ(pruned.at("volumes"), 1);
    EXPECT_LT(content("a.db").size(), before);
    EXPECT_EQ(karst({"save", "list", "a.db"}).last().at("set_aside"), Json::array());
    EXPECT_EQ(play("a.db", "", "level.toml"), hash);
}

TEST_F(KarstSave, ALocalWorldSavesByItselfWhileItWaitsForInput) {
    std::optional<Program> run;
    run.emplace(folder,
                Words{"run", "flat.toml", "--json", "--save", "a.db", "--save-interval", "0.2"});
    run->order("dig 0 0 0 3");
    const std::string hash = run->hash();
    await("a save", [&] {
        const Json volumes = karst({"save", "list", "a.db"}).last().at("volumes");
        return !volumes.empty() && volumes.at(0).at("chunks") > 0;
    });
    await("its event", [&] { return !run->order("events").at("saves").empty(); });
    run.reset();
    EXPECT_EQ(play("a.db"), hash);
}

TEST_F(KarstSave, AJoinedPlayerSeesVolumesComeMoveAndGo) {
    const auto server = start_serving("flat.toml", {"--chunk-budget", "0"});
    Program client(folder, {"join", server->read_json().at("listening"), "--json"});
    client.order("use dig 1 -1 0");
    for (const char* command : {"add rock kind=block size=8,8,8 position=12,4,0", "dig 12 8 0 2",
                                "move rock 0 4 12", "unload rock", "load rock", "remove ground"}) {
        server->order(command);
        client.order("wait");
        EXPECT_EQ(client.hash(), server->hash()) << command;
        EXPECT_EQ(client.order("volumes"), server->order("volumes")) << command;
    }
    EXPECT_EQ(client.ask("remove rock").at("code"), "not_authority");
}

TEST_F(KarstSave, EditedChunksStayInMemoryOnlyAroundAPlayer) {
    const auto server = start_serving("flat.toml", {"--save", "a.db", "--chunk-budget", "0"});
    Program client(folder, {"join", server->read_json().at("listening"), "--json"});
    client.order("use dig 1 -1 0");
    server->order("save");
    const auto bytes = [&] { return server->order("stats").at("volumes").at(0).at("chunk_bytes"); };
    const int later = server->order("stats").at("ticks").get<int>() + 30;
    await("a second of ticks", [&] { return server->order("stats").at("ticks") > later; });
    EXPECT_GT(bytes(), 0);
    EXPECT_EQ(client.finish(), 0);
    await("the chunks to leave", [&] { return bytes() == 0; });
}

TEST_F(KarstSave, WhatIsRefusedNamesItsCauseAndMakesAndChangesNoFile) {
    play("a.db", "dig 0 0 0 2");
    write_file(folder, "letter.txt", "This is not a save.");
    write_file(folder, "crashed.db-wal", "The log of a save that was moved without it.");
    const std::set<std::string> names = names_in(folder.path());
    const std::string saved = content("a.db");
    const Words run = {"run", "flat.toml", "--save", "new.db"};
    for (const auto& [arguments, cause] : std::vector<std::pair<Words, std::string>>{
             {{"save"}, "subcommand"},
             {{"save", "list"}, "SAVE"},
             {{"save", "list", "new.db"}, "no such file"},
             {{"save", "list", "letter.txt"}, "not a Karst save"},
             {{"save", "verify", "new.db"}, "no such file"},
             {{"save", "migrate", "flat.toml", "new.db"}, "no such file"},
             {{"save", "restore", "new.db", "1"}, "no such file"},
             {{"save", "restore", "a.db", "new.db"}, "no such file"},
             {{"save", "prune", "new.db", "--keep-set-aside", "0"}, "no such file"},
             {{"save", "import", "a.db", "7"}, "no changes are kept"},
             {{"save", "backup", "new.db", "b.db"}, "no such file"},
             {{"save", "backup", "a.db", "a.db"}, "exists"},
             {{"save", "backup", "a.db", "crashed.db"}, "exists"},
             {{"save", "copy", "a.db", "letter.txt"}, "exists"},
             {{"save", "copy", "a.db", "nowhere/b.db"}, "no folder"},
             {{"save", "copy", "a.db", "mysql:///b"}, "postgresql://"},
             {run + Words{"--save-interval", "-1"}, "--save-interval"},
             {run + Words{"--on-layout-change", "ignore"}, "set-aside"},
             {run + Words{"--chunk-budget", "nan"}, "--chunk-budget"},
             {run + Words{"--lease-time", "0"}, "--lease-time"},
             {run + Words{"--shard", std::string(256, 'x')}, "shard"},
             {{"run", "flat.toml", "--save-interval", "1"}, "requires --save"}}) {
        const Transcript refused = karst(arguments);
        EXPECT_EQ(refused.status, 2) << cause;
        EXPECT_THAT(refused.errors, HasSubstr(cause));
        EXPECT_EQ(names_in(folder.path()), names) << cause;
    }
    EXPECT_TRUE(content("a.db") == saved);
}

}  // namespace
}  // namespace karst::test
