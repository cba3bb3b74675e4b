#include "apps/console_fixture.hpp"

namespace karst::test {
namespace {

using FoliageCommands = ConsoleFixture;

const std::string ferns = "[[volume.foliage]]\nname = 'fern'\nmaterials = ['stone']\ndensity = 1\n";
const std::string list = "plants 5 1 5 -5 -1 -5";

TEST_F(FoliageCommands, ListUprootAndPlant) {
    open(ferns);
    const Json start = order(list);
    EXPECT_NEAR(start.at("count").get<double>(), 100, 30);
    const std::string first = start.at("plants").at(0).at("id");
    order("uproot " + first);
    EXPECT_EQ(refusal("uproot " + first), "not_found");
    EXPECT_EQ(order(list + " fern").at("count"), start.at("count").get<int>() - 1);

    Json planted = order("plant 1 0.5 2 fern scale=3 turn=45 volume=ground");
    EXPECT_EQ(planted.at("position").at(0), 1);
    EXPECT_NEAR(planted.at("position").at(1).get<double>(), 0, 0.01);
    EXPECT_EQ(planted.at("position").at(2), 2);
    planted.erase("ok");
    EXPECT_EQ(order("plants 1 -1 2 1 1 2").at("plants"), Json::array({planted}));
    order("reset");
    EXPECT_EQ(order(list), start);
}

TEST_F(FoliageCommands, RefuseWhatIsNotThere) {
    open(ferns);
    EXPECT_EQ(refusal(list + " oak"), "not_found");
    EXPECT_EQ(refusal("plant 0 9 0 fern"), "out_of_reach");
    EXPECT_EQ(refusal("plant 0 0 0 fern volume=moon"), "not_found");
    EXPECT_EQ(refusal("plant 0 0 0 fern scale=-1"), "invalid_argument");
    for (const char* id : {"7", "''", "1/1/0/0/0", "1/257/0/0/0/1", "1/1/0/0/0/1/", "a/b"}) {
        EXPECT_EQ(refusal(std::string("uproot ") + id), "invalid_argument") << id;
    }
}

}  // namespace
}  // namespace karst::test
