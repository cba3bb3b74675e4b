// Each member stands at 80% of the size at which beam theory breaks it, and falls at 120%.

#include "structure/site.hpp"

namespace karst::test {
namespace {

constexpr double rock_weight = 2000 * 9.81;
/// Of concrete that is 1 m thick.
const double longest_cantilever = std::sqrt(4e6 / (3 * rock_weight));

struct Placing {
    std::string name;
    double voxel_size;
    Vec3 volume_degrees;
    double member_degrees;  ///< About Y.
};

class BeamTheory : public testing::TestWithParam<Placing> {
protected:
    /// The cubic metres that fall of the concrete, which is built on stone supports.
    static double fallen_of(const std::vector<Box>& supports, const Box& member,
                            const Strength& strength = {}) {
        const Placing& placing = GetParam();
        Layout layout = site(placing.voxel_size, strength);
        VolumeDef& ground = layout.volumes[0];
        ground.rotation = Rotation::from_degrees(placing.volume_degrees);
        ground.size = {48, 48, 48};
        ground.base = Terrain{.base_level = -12};
        World world = make_site(layout);
        const Rotation turn = Rotation::about({0, 1, 0}, placing.member_degrees);
        const auto placed = [&](const Box& box) {
            return Box{WorldPos{} + turn * (box.centre - WorldPos{}), box.size, turn};
        };
        for (const Box& support : supports) pour(world, {placed(support)}, "stone");
        pour(world, {placed(member)});
        return settle(world).fallen;
    }

    /// A pier of stone, from the ground up to that height.
    static Box pier(double x, double width, double top) {
        return {{x, top - 12, 0}, {width, 24, 3}};
    }
};

TEST_P(BeamTheory, Cantilever) {
    const auto fallen_at = [](double length) {
        return fallen_of({pier(-1.5, 3, 2)}, {{length / 2 - 0.5, 0.5, 0.5}, {length + 1, 1, 1}});
    };
    EXPECT_EQ(fallen_at(0.8 * longest_cantilever), 0);
    EXPECT_GT(fallen_at(1.2 * longest_cantilever), 0.8 * longest_cantilever);
}

// Rock is joined to what it lies on, so the supports are posts that are thin enough to bend.
TEST_P(BeamTheory, SpanOnTwoSupports) {
    const auto fallen_at = [](double length) {
        std::vector<Box> posts;
        for (const double x : {-length / 2, length / 2}) {
            posts.push_back({{x, -11, 0.5}, {0.5, 24, 1}});
            posts.push_back({{x, 0.5, 0.5}, {1, 1, 1}});
        }
        return fallen_of(posts, {{0, 0.5, 0.5}, {length, 1, 1}});
    };
    EXPECT_EQ(fallen_at(0.8 * 2 * longest_cantilever), 0);
    EXPECT_GT(fallen_at(1.2 * 2 * longest_cantilever), 1);
}

TEST_P(BeamTheory, SpanThatIsClampedAtBothEnds) {
    const auto fallen_at = [](double length) {
        return fallen_of({pier(-length / 2 - 2, 4, 2), pier(length / 2 + 2, 4, 2)},
                         {{0, 0.5, 0.5}, {length + 2, 1, 1}});
    };
    const double longest = std::sqrt(6) * longest_cantilever;
    EXPECT_EQ(fallen_at(0.8 * longest), 0);
    EXPECT_GT(fallen_at(1.2 * longest), 0.5 * longest);
}

TEST_P(BeamTheory, Column) {
    constexpr double tallest = 12;
    const auto fallen_at = [](double height) {
        return fallen_of({pier(0, 3, -4)}, {{0, height / 2 - 4.5, 0}, {1.5, height + 1, 1.5}},
                         {.compression = tallest * rock_weight / 1e6});
    };
    EXPECT_EQ(fallen_at(0.8 * tallest), 0);
    EXPECT_GT(fallen_at(1.2 * tallest), tallest);
}

INSTANTIATE_TEST_SUITE_P(, BeamTheory,
                         testing::Values(Placing{"Coarse", 0.25, {}, 0},
                                         Placing{"Fine", 0.125, {}, 0},
                                         Placing{"CoarseInATurnedVolume", 0.25, {0, 35, 0}, 35},
                                         Placing{"FineInATurnedVolume", 0.125, {0, 35, 0}, 35},
                                         Placing{"CoarseAcrossTheGrid", 0.25, {}, 30},
                                         Placing{"FineAcrossTheGrid", 0.125, {}, 30},
                                         Placing{"CoarseInATiltedVolume", 0.25, {10, 20, 15}, 0},
                                         Placing{"FineInATiltedVolume", 0.125, {10, 20, 15}, 0}),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace karst::test
