#include "support/match.hpp"
#include "support/saved_world.hpp"

namespace karst::test {
namespace {

VolumeDef rock_block(std::string name, WorldPos centre, Vec3 size, double voxel_size = 0.5) {
    return {.name = std::move(name),
            .base = Block{},
            .position = centre,
            .size = size,
            .voxel_size = voxel_size};
}

/// With no anchor of its own. Its underside is at y = 6.
VolumeDef rock_deck(Vec3 size, double voxel_size) {
    VolumeDef deck = rock_block("deck", {0, 6 + size.y / 2, 0}, size, voxel_size);
    deck.collapse = {.faces = {}, .fragments = {.break_off = true}};
    return deck;
}

std::int64_t voxels_left(const World& world, std::string_view volume) {
    std::int64_t voxels = 0;
    for (const Amount& amount : must(world.count()))
        voxels += amount.volume == world.volume(volume)->id() ? amount.voxels : 0;
    return voxels;
}

EditResult cut_at(World& world, double x, AuthorId author = {}) {
    return must(world.edit(Dig{{Box{{x, 3, 0}, {3, 1, 3}}}}, {.author = author}));
}

TEST(RockBetweenVolumes, ADeckStandsUntilItsLastPillarIsCut) {
    for (const double voxel_size : {0.125, 0.5, 1.0}) {
        for (const double turn : {0, 30}) {
            VolumeDef deck = rock_deck({12, 2, 8}, voxel_size);
            deck.rotation = Rotation::from_degrees({0, turn, 0});
            World world =
                must(World::create({.volumes = {rock_block("west", {-3, 3, 0}, {1, 6, 1}),
                                                rock_block("east", {3, 3, 0}, {1, 6, 1}), deck}}));
            const std::uint64_t whole = world.hash();
            EXPECT_TRUE(dig(world, {0, 8, 0}, 1).fell.empty());
            EXPECT_TRUE(cut_at(world, -3).fell.empty());
            Ledger left = count_of(world);
            add_to(left, cut_at(world, 3));
            EXPECT_EQ(left, count_of(world));
            EXPECT_EQ(voxels_left(world, "deck"), 0) << voxel_size << " m, " << turn << "°";
            EXPECT_FALSE(is_solid(world, {-3, 4.5, 0}) || is_solid(world, {3, 4.5, 0}));
            for (int i = 0; i < 3; ++i) must(world.undo());
            EXPECT_EQ(world.hash(), whole);
        }
    }
}

Layout deck_on_pillar(const VolumeDef& deck = rock_deck({12, 1, 4}, 0.25)) {
    return {.volumes = {rock_block("pillar", {0, 3, 0}, {1, 6, 1}), deck}};
}

TEST(RockBetweenVolumes, ADeckFallsWhenEitherSideOfTheJointIsDug) {
    for (const char* side : {"pillar", "deck"}) {
        World world = must(World::create(deck_on_pillar()));
        must(world.edit(Dig{{Box{{0, 6, 0}, {2, 1, 2}}}}, {world.volume(side)->id()}));
        EXPECT_EQ(voxels_left(world, "deck"), 0) << side;
    }
}

TEST(RockBetweenVolumes, ADeckFallsWhenItsPillarIsRemovedOrMovedAway) {
    for (const bool is_moved : {false, true}) {
        World world = must(World::create(deck_on_pillar()));
        const VolumeId pillar = world.volume("pillar")->id();
        must(world.move_volume(pillar, {{1, 3, 0}}));
        pass(world, 1);
        EXPECT_GT(voxels_left(world, "deck"), 0);
        must(is_moved ? world.move_volume(pillar, {{20, 3, 0}}) : world.remove_volume(pillar));
        pass(world, 2);
        EXPECT_EQ(voxels_left(world, "deck"), 0);
    }
}

TEST(RockBetweenVolumes, AnObjectDoesNotHoldUpWhatItStandsOn) {
    Layout layout = deck_on_pillar();
    layout.volumes.push_back(rock_block("statue", {4, 8, 0}, {1, 2, 1}, 0.125));
    layout.volumes.back().object = Object{};
    World world = must(World::create(layout));
    cut_at(world, 0);
    EXPECT_EQ(voxels_left(world, "deck"), 0);
    EXPECT_TRUE(is_solid(world, {4, 8.5, 0}));
}

TEST(RockBetweenVolumes, APlayersRulesSeeWhatFallsInAnotherVolume) {
    World world = must(World::create(deck_on_pillar()));
    const Digger player =
        must(world.add_digger({.can_dig = [](const Attempt& it) { return it.bounds.max.x < 5; }}));
    EXPECT_TRUE(fails(world.edit(Dig{{Box{{0, 3, 0}, {3, 1, 3}}}}, {.author = player.author()}),
                      ErrorCode::not_allowed));
}

TEST(RockBetweenVolumes, ClientsSeeTheDeckFall) {
    Match match(deck_on_pillar());
    Player& player = match.join();
    cut_at(match.world, 0);
    EXPECT_EQ(match.hash_of(player), match.world.hash());
    EXPECT_EQ(player.world().fragments().size(), 1U);
    EXPECT_EQ(player.client.stats().repairs, 0);
}

/// Of more voxels than one edit searches.
class LargeDeck : public testing::Test {
protected:
    static constexpr std::int64_t voxels = std::int64_t{256} * 32 * 160;

    static Layout layout() { return deck_on_pillar(rock_deck({32, 4, 20}, 0.125)); }
    /// Says what fell.
    std::int64_t play(int updates, AuthorId author = {}) {
        std::int64_t fell = 0;
        for (int i = 0; i < updates; ++i) {
            world_->update(0.01);
            for (const Edited& edited : world_->events().edited) {
                EXPECT_EQ(edited.author, author);
                EXPECT_LE(total_voxels(edited.fell), 64 * 64 * 64);
                fell += edited.volume == deck() ? total_voxels(edited.fell) : 0;
            }
        }
        return fell;
    }
    void play_until_it_falls() {
        for (int i = 0; i < 100 && play(1) == 0; ++i) {
        }
    }
    VolumeId deck() const { return world_->volume("deck")->id(); }
    void open() {
        world_.reset();
        world_ = must(World::create(layout(), {.storage = storage_.get()}));
    }

    std::unique_ptr<Storage> storage_ = make_memory_storage();
    std::optional<World> world_ = must(World::create(layout()));
};

TEST_F(LargeDeck, FallsInPiecesThatOneUndoPutsBack) {
    const Digger player = must(world_->add_digger({}));
    const std::uint64_t whole = world_->hash();
    cut_at(*world_, 0, player.author());
    EXPECT_EQ(play(80, player.author()), voxels);
    EXPECT_GT(world_->fragments().size(), 4U);
    must(world_->undo(player.author()));
    EXPECT_EQ(world_->hash(), whole);
    EXPECT_TRUE(world_->fragments().empty());
}

TEST_F(LargeDeck, StopsFallingWhenTheCutIsUndone) {
    cut_at(*world_, 0);
    play(2);
    must(world_->undo());
    EXPECT_EQ(play(60), 0);
    cut_at(*world_, 0);
    play_until_it_falls();
    must(world_->undo());
    EXPECT_EQ(play(60), 0);
    EXPECT_EQ(voxels_left(*world_, "deck"), voxels);
}

TEST_F(LargeDeck, GoesOnFallingAfterARestart) {
    open();
    cut_at(*world_, 0);
    open();
    play_until_it_falls();
    open();
    play(80);
    EXPECT_EQ(voxels_left(*world_, "deck"), 0);
}

TEST_F(LargeDeck, StaysUnderItsOwnLimit) {
    Layout limited = layout();
    limited.volumes[1].collapse.max_voxels = 1 << 20;
    world_ = must(World::create(limited));
    cut_at(*world_, 0);
    EXPECT_EQ(play(60), 0);
}

/// A ball of generated rock, which counts the points that it is asked for.
World floating_ball_world(double radius, std::int64_t& samples) {
    const auto ball = [radius, &samples](const VolumeDef&, std::span<const MaterialDef>) {
        return make_generator([radius, &samples](Vec3 at) {
            ++samples;
            return length(at) - radius;
        });
    };
    return must(World::create({.volumes = {{.name = "ball",
                                            .base = Terrain{.generator = "ball"},
                                            .size = Vec3{1, 1, 1} * (2 * radius + 8)}}},
                              {.generators = {{"ball", ball}}}));
}

TEST(FloatingRock, ThatWasGeneratedStaysButForWhatIsCutOffIt) {
    std::int64_t samples = 0;
    World world = floating_ball_world(5, samples);
    EXPECT_TRUE(dig(world, {0, 5, 0}, 1).fell.empty());
    EXPECT_FALSE(must(world.edit(Dig{{Box{{0, -3, 0}, {20, 1, 20}}}})).fell.empty());
    EXPECT_TRUE(is_solid(world, {}));
    EXPECT_FALSE(is_solid(world, {0, -4.3, 0}));

    build(world, {7, 7, 7}, 1.5);
    EXPECT_FALSE(dig(world, {7, 8.5, 7}, 0.8).fell.empty());
}

TEST(FloatingRock, ThatWasBuiltInAPitFallsAtTheFirstDig) {
    World world = make_world(flat_ground());
    dig(world, {}, 8);
    build(world, {0, -3, 0}, 2, "stone");
    EXPECT_FALSE(dig(world, {0, -1, 0}, 0.8).fell.empty());
    EXPECT_FALSE(is_solid(world, {0, -4, 0}));
}

TEST(FloatingRock, IsNotSearchedToItsEndByADig) {
    std::int64_t samples = 0;
    World world = floating_ball_world(60, samples);
    samples = 0;
    EXPECT_TRUE(dig(world, {0, 60, 0}, 1).fell.empty());
    pass(world, 1);
    EXPECT_LT(samples, 400'000);
    EXPECT_TRUE(is_solid(world, {}));
}

}  // namespace
}  // namespace karst::test
