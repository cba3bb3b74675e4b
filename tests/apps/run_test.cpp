#include <map>

#include <gmock/gmock.h>

#include "apps/program.hpp"

namespace karst::test {
namespace {

using testing::HasSubstr;

class KarstRun : public testing::Test {
protected:
    KarstRun() { write_file(folder, "flat.toml", flat_scene); }

    ScratchFolder folder;
};

TEST_F(KarstRun, EachCommandOfAScriptHasOneAnswerAndAFailureDoesNotEndIt) {
    write_file(folder, "my script.karst",
               "\xef\xbb\xbf# Saved on Windows\r\ndig 0 0 0 2\r\n\r\ndig 0 0\r\nsolid 0 -1 0");
    Program run(folder, {"--json", "run", "flat.toml", "my script.karst"});
    EXPECT_EQ(run.read_json().at("changed"), true);
    EXPECT_EQ(run.read_json().at("ok"), false);
    EXPECT_EQ(run.read_json().at("solid"), false);
    EXPECT_EQ(run.read_line(), std::nullopt);
    EXPECT_EQ(run.wait(), 1);
}

TEST_F(KarstRun, ForPeopleAFailureNamesItsLine) {
    write_file(folder, "a.karst", "solid 0 1 0\r\n\r\ndog\r\nquit\r\nhash\r\n");
    Program run(folder, {"run", "flat.toml", "a.karst"});
    EXPECT_EQ(run.read_line(), "solid: no");
    EXPECT_EQ(run.read_line(), "ok");
    EXPECT_EQ(run.read_line(), std::nullopt);
    EXPECT_EQ(run.wait(), 1);
    EXPECT_THAT(run.errors(), HasSubstr("a.karst:3: error: unknown command"));
}

TEST_F(KarstRun, CountsAddUpAndNothingIsStoredUnasked) {
    Program run(folder, {"run", "flat.toml", "--json"});
    const int before = run.order("count").at("voxels").at("stone");
    const int dug = run.order("dig -8 0 -8 3").at("dug").at("stone");
    const int built = run.order("build -8 0 -8 2 gold").at("built").at("gold");
    EXPECT_EQ(run.order("count").at("voxels"), (Json{{"stone", before - dug}, {"gold", built}}));
    const Json hit = run.order("ray -8 9 -8 0 -1 0");
    EXPECT_NEAR(hit.at("point").at(1), 2, 0.1);
    EXPECT_NEAR(hit.at("normal").at(1), 1, 0.01);
    EXPECT_NEAR(hit.at("distance"), 7, 0.1);
    EXPECT_EQ(hit.at("material"), "gold");
    EXPECT_EQ(run.finish(), 0);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST_F(KarstRun, ASaveIsWrittenAtTheEndOrOnASignalAndLoadedWithAnyThreads) {
    std::string hash;
    for (const std::string threads : {"0", "1", "4"}) {
        Program run(folder, {"run", "flat.toml", "--json", "--save", "a.db", "--threads", threads});
        EXPECT_TRUE(hash.empty() || run.hash() == hash);
        EXPECT_EQ(run.order("dig " + threads + " 0 0 2").at("changed"), true);
        hash = run.hash();
        if (threads == "1") run.send_signal(SIGINT);
        EXPECT_EQ(threads == "1" ? run.wait() : run.finish(), threads == "1" ? -SIGINT : 0);
    }
}

TEST_F(KarstRun, AnExportedSurfaceIsClosed) {
    Program run(folder, {"run", "flat.toml", "--json"});
    run.order("dig 0 0 0 3");
    run.order("dig 32 -16 32 5");
    const int triangles = run.order("export \"my ground.obj\"").at("triangles");
    EXPECT_EQ(run.order("export seen.glb 0 2 0").at("triangles"), triangles);

    int faces = 0;
    std::map<std::pair<int, int>, int> edges;
    std::ifstream file(folder.path() / "my ground.obj");
    for (std::string line; std::getline(file, line);) {
        if (!line.starts_with("f ")) continue;
        ++faces;
        std::array<std::string, 3> corners;
        std::istringstream(line.substr(2)) >> corners[0] >> corners[1] >> corners[2];
        for (std::size_t i = 0; i < 3; ++i) {
            const int from = std::stoi(corners[i]);
            const int to = std::stoi(corners[(i + 1) % 3]);
            edges[{std::min(from, to), std::max(from, to)}] += from < to ? 1 : -1;
        }
    }
    EXPECT_GT(faces, 0);
    EXPECT_EQ(faces, triangles);
    EXPECT_EQ(std::ranges::count_if(edges, [](const auto& edge) { return edge.second != 0; }), 0);
}

TEST_F(KarstRun, WhatCannotStartExitsWithTwoAndNamesTheCause) {
    write_file(folder, "typo.toml", std::string(flat_scene) + "sead = 3");
    write_file(folder, "range.toml", std::string(flat_scene) + "voxel_size = -1");
    write_file(folder, "cut.toml", std::string(flat_scene) + "heightmap = 'cut.png'");
    write_file(folder, "cut.png", "\x89PNG\r\n");
    write_file(folder, "letter.txt", "This is not a save.");
    const std::vector<std::pair<std::vector<std::string>, std::string>> faults = {
        {{}, "serve"},
        {{"dance"}, "dance"},
        {{"run"}, "SCENE"},
        {{"run", "absent.toml"}, "absent.toml"},
        {{"run", "typo.toml"}, "typo.toml:7"},
        {{"run", "range.toml", "--save", "new.db"}, "voxel_size"},
        {{"run", "cut.toml"}, "cut.png"},
        {{"run", "flat.toml", "absent.karst", "--save", "new.db"}, "absent.karst"},
        {{"run", "flat.toml", "."}, "script"},
        {{"run", "flat.toml", "--threads", "-1"}, "--threads"},
        {{"run", "flat.toml", "--save", "letter.txt"}, "letter.txt"},
        {{"run", "flat.toml", "--save", ""}, "--save"},
        {{"serve", "flat.toml", "--listen", "127.0.0.1:99999", "--save", "new.db"}, "99999"},
        {{"join", "127.0.0.1"}, "PORT"},
        {{"join", "127.0.0.1:0", "--loss", "100"}, "--loss"},
        {{"join", "127.0.0.1:0", "--lag", "nan"}, "--lag"},
    };
    for (const auto& [arguments, cause] : faults) {
        Program program(folder, arguments);
        EXPECT_EQ(program.finish(), 2) << cause;
        EXPECT_EQ(program.read_line(), std::nullopt) << cause;
        EXPECT_THAT(program.errors(), HasSubstr(cause));
    }
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "new.db"));
}

}  // namespace
}  // namespace karst::test
