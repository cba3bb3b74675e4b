#include "adapters/await.hpp"
#include "apps/program.hpp"

namespace karst::test {
namespace {

void write_pillar_scene(const ScratchFolder& folder) {
    write_file(
        folder, "scene.toml",
        std::string(flat_scene) +
            "[[volume]]\nname = 'pillar'\nkind = 'object'\nshape = 'box'\nposition = [5, 1.5, 0]\n"
            "size = [1, 3, 1]\nvoxel_size = 0.125\n");
}

TEST(KarstBodies, ATickDoesNotOutrunTheWorkers) {
    const ScratchFolder folder;
    write_pillar_scene(folder);
    const auto fall_with = [&](const char* threads) {
        Program local(folder, {"run", "scene.toml", "--json", "--threads", threads});
        const auto height = [&] {
            return local.order("fragments")
                .at("fragments")
                .at(0)
                .at("position")
                .at(1)
                .get<double>();
        };
        local.order("dig 5 1.2 0 0.8");
        const double start = height();
        local.order("tick 0.3");
        return start - height();
    };
    const double fall = fall_with("0");
    EXPECT_GT(fall, 0.25);
    EXPECT_EQ(fall_with("4"), fall);
}

TEST(KarstBodies, AreHeldReleasedAndPushed) {
    const ScratchFolder folder;
    write_pillar_scene(folder);
    Program local(folder, {"run", "scene.toml", "--json", "--threads", "2"});
    const auto place = [&](std::size_t volume, std::size_t axis) {
        return local.order("volumes")
            .at("volumes")
            .at(volume)
            .at("position")
            .at(axis)
            .get<double>();
    };
    local.order("add crate kind=object position=5,3.5,0 size=1,1,1 cells=16 collapse.faces=");
    local.order("hold crate");
    local.order("remove pillar");
    local.order("tick 0.5");
    EXPECT_EQ(place(1, 1), 3.5);
    EXPECT_EQ(local.order("contacts crate").at("held"), true);

    local.order("release crate");
    local.order("tick 2");
    EXPECT_NEAR(place(1, 1), 0.5, 0.1);
    EXPECT_FALSE(local.order("contacts crate").at("contacts").empty());
    local.order("push crate 8000 0 0");
    local.order("tick 0.5");
    EXPECT_GT(place(1, 0), 5.5);
}

TEST(KarstBodies, ALateJoinerHasTheServersFragments) {
    const ScratchFolder folder, home;
    write_pillar_scene(folder);
    Program server(folder, {"serve", "scene.toml", "--json", "--listen", "127.0.0.1:0"});
    const std::string address = server.read_json().at("listening");
    const Json fell = server.order("dig 5 1.2 0 0.8").at("fell");
    ASSERT_FALSE(fell.empty());
    const auto fragments_of = [](Program& program) -> Json {
        return program.order("fragments").at("fragments");
    };
    const double start = fragments_of(server).at(0).at("position").at(1);
    await("the top to rest", [&] { return fragments_of(server).at(0).at("resting") == true; });
    const Json truth = fragments_of(server).at(0);
    EXPECT_LT(truth.at("position").at(1), start - 0.3);

    Program client(home, {"join", address, "--json"});
    client.order("wait");
    const Json seen = fragments_of(client);
    ASSERT_EQ(seen.size(), 1U);
    EXPECT_EQ(seen[0].at("id"), truth.at("id"));
    EXPECT_EQ(seen[0].at("materials"), fell);
    for (std::size_t axis = 0; axis < 3; ++axis)
        EXPECT_NEAR(seen[0].at("position").at(axis), truth.at("position").at(axis), 0.005);
    EXPECT_EQ(client.finish(), 0);
    server.order("quit");
    EXPECT_EQ(server.wait(), 0);
}

}  // namespace
}  // namespace karst::test
