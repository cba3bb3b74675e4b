#include "api/world_parts.hpp"
#include "support/worlds.hpp"

namespace karst::test {
namespace {

using namespace detail;

/// A pillar of hard stone from y = 0 to 10, and a player who has nicked it near its top.
class Cracks : public testing::Test {
protected:
    static constexpr VolumeId pillar{1};

    static Layout layout() {
        Layout layout{hard_materials(),
                      {{.name = "pillar",
                        .base = Block{},
                        .position = {0, 5, 0},
                        .size = {2, 10, 2},
                        .fill = "stone"}}};
        layout.materials[0].strength = Strength{};
        return layout;
    }

    Cracks() { nick(); }

    void nick(double height = 9) {
        must(world_->diggers.edit(Dig{.shapes = {Sphere{{1, height, 1}, 0.6}}, .power = 9},
                                  {.author = author_}));
    }
    Result<EditResult> crack(VolumeId volume, double height) {
        const Vec3 at = world_->volumes[volume].frame().to_voxels(WorldPos{0, height + 0.25, 0});
        return world_->diggers.crack(volume, {Solid::of(Solid::Kind::box, at, {9, 0.5, 9})},
                                     {author_, 1});
    }
    bool is_whole() { return must(world_->volumes[pillar].chunks().positions()).empty(); }

    std::unique_ptr<WorldParts> world_ = must(WorldParts::create(layout(), std::array{pillar}, {}));
    AuthorId author_ = must(world_->diggers.add({}, {}));
};

TEST_F(Cracks, CutHardRockAndDropARealFragmentInThePlayersName) {
    const EditResult result = must(crack(pillar, 2));
    EXPECT_EQ(total_voxels(result.dug), 16);
    EXPECT_GT(total_voxels(result.fell), 200);
    const Events& events = world_->events.gathering();
    EXPECT_EQ(events.edited.back().author, author_);
    EXPECT_EQ(events.cues.size(), 1U);
    ASSERT_EQ(events.fragments.size(), 1U);
    EXPECT_FALSE(events.fragments[0].is_cosmetic);
    EXPECT_EQ(world_->fragments.cause_of(events.fragments[0].id).author, author_);
}

TEST_F(Cracks, OneUndoPutsBackTheDigItsCracksAndThePiecesOfItsFragments) {
    must(crack(pillar, 2));
    EXPECT_FALSE(must(crack(world_->bodies.fragments().at(0).id, 5)).carved.empty());
    EXPECT_EQ(world_->bodies.fragments().size(), 2U);
    must(world_->diggers.step(Direction::backward, author_));
    EXPECT_TRUE(is_whole());
    EXPECT_TRUE(world_->bodies.fragments().empty());
    must(world_->diggers.step(Direction::forward, author_));
    EXPECT_EQ(world_->bodies.fragments().size(), 1U);
}

TEST_F(Cracks, APieceThatWasDugBlocksTheUndo) {
    must(crack(pillar, 2));
    must(crack(world_->bodies.fragments().at(0).id, 5));
    must(world_->editor.edit(Dig{.shapes = {Sphere{{0, 4, 0}, 0.6}}, .power = 9}, {}));
    EXPECT_TRUE(fails(world_->diggers.step(Direction::backward, author_), ErrorCode::blocked));
}

TEST_F(Cracks, JoinALaterDigThatLiesOverTheirOwn) {
    nick(8.5);
    must(crack(pillar, 2));
    must(world_->diggers.step(Direction::backward, author_));
    must(world_->diggers.step(Direction::backward, author_));
    EXPECT_TRUE(is_whole());
}

TEST_F(Cracks, KeepOutOfProtectedRockEvenOnceThePlayerHasLeft) {
    must(world_->regions.add({"middle", {{0, 5, 0}, {3, 1, 3}}}));
    EXPECT_TRUE(fails(crack(pillar, 2), ErrorCode::not_allowed, "middle"));
    world_->diggers.remove(author_);
    EXPECT_TRUE(fails(crack(pillar, 2), ErrorCode::not_allowed, "middle"));
    EXPECT_FALSE(must(crack(pillar, 7)).fell.empty());
}

TEST_F(Cracks, AskTheGamesRuleAboutAllThatWouldFall) {
    must(world_->diggers.set_def(
        author_, {.can_dig = [](const Attempt& it) { return it.bounds.max.y < 8; }}));
    EXPECT_TRUE(fails(crack(pillar, 2), ErrorCode::not_allowed));
    world_->diggers.remove(author_);
    EXPECT_TRUE(fails(crack(pillar, 2), ErrorCode::not_allowed));
}

}  // namespace
}  // namespace karst::test
