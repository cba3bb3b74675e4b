#include <gmock/gmock.h>

#include "support/match.hpp"
#include "support/property.hpp"

namespace karst::test {
namespace {

constexpr double range = 32;

/// 32 clients on bad links, who come, go, leap about and use every tool amid the game's own edits.
class Crowd {
public:
    explicit Crowd(Random& random) : random_(random) {}

    void run(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) {
            for (int i = 0; i < 4 && present().size() < 32; ++i) arrive();
            for (Player* player : present()) act(*player);
            edit();
            match_.step();
        }
    }

    void expect_agreement() {
        for (int tick = 0; tick < 3000 && !is_quiet(); ++tick) match_.step();
        std::vector<std::pair<Player*, RequestId>> asked;
        for (Player* player : present())
            asked.emplace_back(player, must(player->client.catch_up()));
        for (const auto& [player, request] : asked) {
            must(match_.await(*player, request));
            const Sphere around{match_.digger(*player).body()->from, range};
            EXPECT_EQ(must(player->world().hash(around)), must(match_.world.hash(around)));
            EXPECT_EQ(player->client.stats().predictions, 0);
        }
        for (const Player& player : match_.players) {
            EXPECT_EQ(player.client.stats().repairs, 0);
            EXPECT_TRUE(player.state || player.state.error().message == "bye")
                << player.state.error().message;
        }
        EXPECT_GT(match_.server.stats().requests, 2 * match_.server.stats().refusals);
        EXPECT_GT(match_.server.stats().edits_sent, 0);
    }

private:
    static Layout layout() {
        return {hard_materials(),
                {{.name = "land",
                  .base = Terrain{.preset = Preset::hills, .relief = 3},
                  .size = {200, 24, 48}},
                 {.name = "tiles",
                  .base = Terrain{.tiling = Tiling{8, -4, 6}},
                  .position = {0, 6, 20},
                  .size = {8, 8, 8}}},
                {{.name = "mine", .base = Interior{}, .size = {12, 10, 12}}}};
    }

    WorldPos somewhere() {
        return {random_.below(3) == 0 ? random_.between(-95, 95) : random_.between(-9, 9), 1,
                random_.between(-9, 9)};
    }

    std::vector<Player*> present() {
        std::vector<Player*> players;
        for (Player& player : match_.players) {
            if (player.state) players.push_back(&player);
        }
        return players;
    }

    bool is_quiet() {
        return std::ranges::all_of(present(), [&](Player* player) {
            return player->client.author() &&
                   std::ranges::all_of(asked_[player],
                                       [&](RequestId id) { return player->replies.contains(id); });
        });
    }

    void arrive() {
        const std::uint64_t seed = random_.below(1 << 30);
        Player& player = match_.connect({{.visuals = false, .collision = false}},
                                        "player " + std::to_string(seed), {0.25, 0.25, seed});
        player.start = somewhere();
        player.client.set_prediction(seed % 4 != 0);
    }

    void act(Player& player) {
        if (!player.client.author()) return;
        const int choice = random_.below(400);
        if (choice == 0) return player.pipe.close(player.pipe.id, "bye");
        if (choice < 4 && !match_.digger(player).interior())
            return match_.move(player, somewhere());
        if (choice >= 24) return;
        const WorldPos feet = match_.digger(player).body()->from - Vec3{.y = 0.4};
        must(player.client.place(body_at(feet), eye_at(feet)));
        const auto tool =
            static_cast<Tool>(random_.below(3) == 0 ? random_.below(8) : random_.below(4));
        const auto asked = player.client.use(
            {tool, random_.offset(1) - Vec3{.y = 1}, "dirt", static_cast<Brush>(random_.below(7))});
        if (asked) asked_[&player].push_back(*asked);
    }

    void edit() {
        World& world = match_.world;
        const std::optional<Volume> rock = world.volume("rock");
        switch (random_.below(40)) {
            case 0: static_cast<void>(world.undo()); break;
            case 1: static_cast<void>(world.redo()); break;
            case 2: static_cast<void>(world.add_tile({2}, random_.below(3), 0)); break;
            case 3:
                static_cast<void>(
                    world.move_tile({2}, {1}, random_.below(3) - 1, random_.below(2)));
                break;
            case 4:
                static_cast<void>(world.add_volume({.name = "rock",
                                                    .base = MeshSolid{TriangleMesh::box(), 3},
                                                    .position = somewhere()}));
                break;
            case 5:
                if (rock)
                    must(random_.below(2) == 0 ? world.remove_volume(rock->id())
                                               : world.move_volume(rock->id(), {somewhere()}));
                break;
            case 6: must(world.reset({2})); break;
            case 7:
            case 8: must(world.edit(Explosion{somewhere(), 3, 3})); break;
            case 9:
            case 10:
            case 11:
            case 12:
            case 13: must(world.edit(random_edit(random_))); break;
            default: break;
        }
    }

    Random& random_;
    Match match_{
        layout(),
        {.digger = {.may_build = true, .may_paint = true, .may_sculpt = true, .may_undo = true},
         .volume_distance = 50,
         .detail_distance = range}};
    std::map<const Player*, std::vector<RequestId>> asked_;
};

void simulate(int cases, int ticks) {
    for_all_seeds(cases, [&](Random& random) {
        Crowd crowd(random);
        crowd.run(ticks);
        crowd.expect_agreement();
    });
}

TEST(Simulation, EveryClientEndsEqualToTheServerInItsRange) { simulate(1, 200); }

// Run it with --gtest_also_run_disabled_tests.
TEST(Simulation, DISABLED_AtLength) { simulate(20, 900); }

}  // namespace
}  // namespace karst::test
