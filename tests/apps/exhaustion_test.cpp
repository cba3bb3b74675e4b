#include <gmock/gmock.h>

#include "adapters/await.hpp"
#include "apps/save_fixture.hpp"

namespace karst::test {
namespace {

using testing::HasSubstr;

class Exhaustion : public SaveFixture {
protected:
    Exhaustion() {
        write_file(folder, "wide.toml",
                   "[[volume]]\nname = 'ground'\nsize = [4000, 32, 4000]\nfill = 'stone'");
    }

    const Words serving = {"serve",       "wide.toml", "--json", "--listen",
                           "127.0.0.1:0", "--save",    "a.db"};
};

TEST_F(Exhaustion, AServerPastItsLimitOnFilesStopsWithTheCauseAndASoundSave) {
    Program server(folder, serving + Words{"--save-interval", "0.05", "--lease-time", "0.1"},
                   "ulimit -f 256");
    server.read_json();
    server.order("dig 0 0 0 3");
    server.order("save");
    // More than the journal can take either.
    std::string commands;
    for (const char* key : {"a", "b", "c", "d"})
        commands += std::string("set ") + key + ' ' + std::string(60'000, *key) + '\n';
    server.write(commands);
    EXPECT_EQ(server.wait(), 1);
    EXPECT_THAT(server.errors(), HasSubstr("nothing more can be saved"));
    EXPECT_EQ(karst({"save", "verify", "a.db"}).status, 0);
    EXPECT_EQ(karst({"run", "wide.toml", "--save", "a.db"}, "solid 0 -1 0").last().at("solid"),
              false);
}

TEST_F(Exhaustion, AProgramThatRunsOutOfMemorySavesAndSaysSo) {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "the sanitizer cannot start under a limit on memory";
#endif
    std::string script = "dig 0 0 0 3\n";
    for (int i = 0; i < 20'000; ++i)
        script += "add b" + std::to_string(i) + " kind=block size=1,1,1 position=0,100,0\n";
    write_file(folder, "script", script);
    Program program(folder,
                    {"run", "wide.toml", "script", "--json", "--save", "a.db", "--threads", "1",
                     "--save-interval", "never"},
                    "ulimit -d 120000");
    std::size_t done = 0;
    while (const auto line = program.read_line())
        done += Json::parse(*line).at("ok") == true ? 1 : 0;
    EXPECT_EQ(program.wait(), 1);
    EXPECT_THAT(program.errors(), HasSubstr("stopping, because the program is out of memory"));
    const Json volumes = karst({"save", "list", "a.db"}).last().at("volumes");
    EXPECT_GT(done, 1U);
    EXPECT_EQ(volumes.size(), done);
    EXPECT_GT(volumes.back().at("chunks"), 0);
}

TEST_F(Exhaustion, StressSavesAsItGoesAndStopsOnASignal) {
    Program server(folder, serving + Words{"--chunk-budget", "1", "--save-interval", "never"});
    server.read_json();
    server.write("stress 1000000 1\n");
    await("a save", [&] {
        const Json volumes = karst({"save", "list", "a.db"}).last().value("volumes", Json::array());
        return !volumes.empty() && volumes.at(0).at("chunks") > 100;
    });
    server.send_signal(SIGTERM);
    EXPECT_THAT(server.read_json().value("error", ""), HasSubstr("the program is stopping"));
    EXPECT_EQ(server.wait(), 0);
}

}  // namespace
}  // namespace karst::test
