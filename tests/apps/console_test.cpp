#include "console/console.hpp"

#include <gmock/gmock.h>

namespace karst::console {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Commands : public testing::Test {
protected:
    void SetUp() override {
        const Layout layout{.materials = {{"stone"}, {"red #2 clay"}},
                            .volumes = {{.name = "ground", .size = {32, 16, 32}}}};
        auto opened = game::open_local({.scene = {.layout = layout}});
        ASSERT_TRUE(opened) << opened.error().message;
        session = *std::move(opened);
        console.emplace(*session, Format::json);
    }

    std::string ask(std::string_view line) { return console->run(line).value().text; }

    std::unique_ptr<game::Session> session;
    std::optional<Console> console;
};

TEST_F(Commands, BlankLinesAndCommentsHaveNoAnswer) {
    for (const char* line : {"", " \t\r", "# it's a note", "\xef\xbb\xbf# first"}) {
        EXPECT_FALSE(console->run(line)) << line;
    }
}

TEST_F(Commands, ALineMeansTheSameHoweverItIsTyped) {
    for (const char* line :
         {"solid 1 -2 0.5", "\xef\xbb\xbfsolid 1 -2 0.5\r", "\tSOLID\t+1  -2. .5",
          "solid 1e0 '-2' 0.5# why", "solid\xc2\xa0 1 -2 0.5 # \"why"}) {
        EXPECT_EQ(ask(line), R"({"ok":true,"solid":true,"material":"stone","volume":"ground"})");
    }
}

TEST_F(Commands, QuotesKeepSpacesAndCommentSigns) {
    EXPECT_THAT(ask(R"(build 0 4 0 1 "red #2 clay")"), HasSubstr(R"("built":{"red #2 clay":)"));
}

TEST_F(Commands, AnEditOfNothingSaysSo) {
    EXPECT_EQ(ask("dig 200 0 0 6"), R"({"ok":true,"changed":false,"dug":{},"built":{},"fell":{}})");
}

TEST_F(Commands, QueriesAnswerWithTheirFields) {
    EXPECT_EQ(ask("solid 0 1 0"), R"({"ok":true,"solid":false})");
    EXPECT_EQ(ask("ray 0 5 0 0 -1 0 4"), R"({"ok":true,"hit":false})");
    EXPECT_EQ(ask("count"), R"({"ok":true,"voxels":{"stone":65536}})");
    EXPECT_EQ(ask("count 1 1 1 -1 -1 -1"), R"({"ok":true,"voxels":{"stone":32}})");
    EXPECT_EQ(ask("wait"), R"({"ok":true})");
    EXPECT_THAT(ask("stats"), AllOf(HasSubstr("sent_bytes"), HasSubstr("received_bytes")));
    EXPECT_THAT(ask("help"), HasSubstr("dig X Y Z RADIUS"));
}

TEST_F(Commands, ARegionsHashSeesOnlyItsOwnChunks) {
    const std::string here = ask("hash 12 0 12 1");
    const std::string there = ask("hash -12 0 -12 1");
    ask("dig 12 0 12 1");
    EXPECT_NE(ask("hash 12 0 12 1"), here);
    EXPECT_EQ(ask("hash -12 0 -12 1"), there);
}

TEST_F(Commands, AWrongLineNamesItsFaultAndChangesNothing) {
    const std::vector<std::pair<std::string, std::string>> faults = {
        {"dgi 0 0 0 1", R"(did you mean \"dig\"?)"},
        {"dig 0 0 0", "dig has 3 arguments; write: dig X Y Z RADIUS"},
        {"dig 0 0 0 1 2", "dig has 5 arguments"},
        {"hash 0 0", "hash [X Y Z RADIUS]"},
        {"dig 0 nan 0 1", R"(Y is \"nan\")"},
        {"dig 0 0 0 inf", "finite"},
        {"dig 0 0 0 1e999", "finite"},
        {"dig 0 0 0 1,5", R"(RADIUS is \"1,5\")"},
        {"dig 0 0 +-1 1", "finite"},
        {"dig 0 0 0 -1", "-1"},
        {"build 0 4 0 1 cheese", "cheese"},
        {"build 0 4 0 1 \"red clay", "closing quote"},
        {"build 0 4 0 1 \xff\xfe", "\xef\xbf\xbd"},
        {"use pick 0 -1 0", "dig, build"},
        {"use dig 0 1 0", "within 6 m"},
        {"tick -1", "from 0 to 3600"},
        {"walk 1e300 0", "limit"},
        {"save", "--save"},
        {"export surface.txt", ".obj"},
        {std::string("d\0i\0g\0", 6), "UTF-16"},
        {std::string(max_line_bytes + 1, 'a'), "longer than"},
    };
    const std::uint64_t before = session->world().hash();
    for (const auto& [line, message] : faults) {
        EXPECT_THAT(ask(line), AllOf(StartsWith(R"({"ok":false,"error":")"), HasSubstr(message)));
    }
    EXPECT_EQ(session->world().hash(), before);
}

TEST_F(Commands, ThePlayerWalksDigsAndFallsAsTimePasses) {
    ask("walk 3 -4");
    EXPECT_LT(length(session->player().feet() - WorldPos{3, 0, -4}), 0.01);
    EXPECT_THAT(ask("use dig 0 -1 0"), HasSubstr(R"("dug":{"stone":)"));
    EXPECT_NEAR(session->player().feet().y, 0, 0.01);
    ask("tick 1");
    EXPECT_LT(session->player().feet().y, -0.3);
}

TEST_F(Commands, AProgramAddsItsOwn) {
    std::vector<double> seen;
    console->add("look DX [DY]", "Turn the head", [&](std::span<const double> numbers) {
        seen.assign(numbers.begin(), numbers.end());
        return Result<>();
    });
    EXPECT_EQ(ask("look 1 2"), R"({"ok":true})");
    EXPECT_THAT(seen, ElementsAre(1, 2));
    EXPECT_THAT(ask("help"), HasSubstr("Turn the head"));
}

TEST_F(Commands, TextIsForPeopleAndCannotSteerATerminal) {
    Console text(*session, Format::text);
    EXPECT_EQ(
        text.run("ray 0 5 0 0 -1 0")->text,
        "hit: yes; point: 0 0 0; normal: 0 1 0; distance: 5; material: stone; volume: ground");
    EXPECT_EQ(text.run("fragments")->text, "fragments: none");
    EXPECT_THAT(text.run("materials")->text,
                AllOf(StartsWith("materials:\n  id: 1; name: stone; hardness: 1;"),
                      HasSubstr("\n  id: 2; name: red #2 clay;")));
    EXPECT_THAT(text.run("build 0 4 0 1 \x1b[2J")->text,
                AllOf(StartsWith("error: "), Not(HasSubstr("\x1b"))));
}

}  // namespace
}  // namespace karst::console
