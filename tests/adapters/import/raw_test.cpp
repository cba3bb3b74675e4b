#include "adapters/import/heightmap_fixture.hpp"

namespace karst::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;

struct ReadRaw : HeightmapFixture {
    ReadRaw() : HeightmapFixture(u8"terrain.R16") {}

    void rename(const char* name) { file.replace_filename(name); }

    /// What an 8-bit file of these heights, rounded, comes to.
    template <class Height>
    std::vector<float> smoothed(int side, const Height& height) {
        rename("steps.r8");
        options = {};
        const auto rounded = [&](int x, int y) { return std::round(height(x, y)); };
        return must(read(packed(grid_of<std::uint8_t>(side, side, rounded)))).samples;
    }
};

TEST_F(ReadRaw, FindsTheSideOfASquareAndItsBitsFromItsName) {
    EXPECT_THAT(must(read(packed<std::uint16_t>({1, 256, 32768, 65535}))).samples,
                ElementsAre(1, 256, 32768, 65535));
    rename("a.r8");
    EXPECT_THAT(must(read("\x01\x02\x03\xff")).samples, ElementsAre(1, 2, 3, 255));
    rename("a.r32");
    EXPECT_THAT(must(read(packed<float>({-1.5, 0, 0.25, 9}))).samples,
                ElementsAre(-1.5, 0, 0.25, 9));
}

TEST_F(ReadRaw, RefusesALengthThatDoesNotFit) {
    expect_refused(std::string(12, 'a'), ErrorCode::corrupt_data, "give its columns and rows");
    options.raw = {.columns = 129, .rows = 65};
    expect_refused(std::string(16768, 'a'), ErrorCode::corrupt_data,
                   "16768 bytes, but 129 by 65 samples of 16 bits make 16770");
    options.raw = {.columns = 100'000, .rows = 100'000};
    expect_refused("ab", ErrorCode::too_large, "2 to 16385");
    rename("a.png");
    expect_refused("ab", ErrorCode::invalid_argument, "takes a raw layout");
}

TEST_F(ReadRaw, AnSrtmTileHasTheSpacingOfItsLatitude) {
    const std::string tile = packed<std::int16_t>({-5, 1, 300, 2, 3, 4, 5, 6, 7}, true);
    rename("s61e010.SRTMGL3.HGT");
    const HeightmapFile map = must(read(tile));
    EXPECT_THAT(map.samples, ElementsAre(-5, 1, 300, 2, 3, 4, 5, 6, 7));
    // Half a degree each way, at 60.5° south.
    EXPECT_NEAR(map.true_scale.value().column, 27478, 5);
    EXPECT_NEAR(map.true_scale.value().row, 55710, 5);
    options.crop = {.column = 1, .row = 1, .columns = 2, .rows = 2};
    EXPECT_NEAR(must(read(tile)).true_scale.value().column, 27266, 5);
    expect_refused(tile.substr(2), ErrorCode::corrupt_data, "cut off");
    rename("alps.hgt");
    EXPECT_FALSE(must(read(tile)).true_scale);
}

TEST_F(ReadRaw, ACropIsAPartOfTheFile) {
    const std::string content =
        packed(grid_of<std::uint16_t>(5, 5, [](int x, int y) { return 10 * y + x; }));
    options.crop = {.column = 2, .row = 1, .columns = 3, .rows = 2};
    EXPECT_THAT(must(read(content)).samples, ElementsAre(12, 13, 14, 22, 23, 24));
    for (const Crop crop :
         {Crop{3, 0, 3, 2}, Crop{0, -1, 2, 2}, Crop{0, INT32_MAX, 2, 2}, Crop{}}) {
        options.crop = crop;
        expect_refused(content, ErrorCode::invalid_argument, "within the file's 5 by 5");
    }
}

TEST_F(ReadRaw, AVoidInASlopeIsFilledWithThatSlope) {
    rename("voids.r32");
    const auto slope = [](int x, int y) { return static_cast<float>(x + 2 * y); };
    const auto holed = [&](int x, int y) {
        constexpr std::array<float, 4> voids = {-32768, NAN, INFINITY, -3.4e38F};
        return x >= 21 && x < 91 && y >= 13 && y < 73 ? voids[x % 4] : slope(x, y);
    };
    const HeightmapFile map = must(read(packed(grid_of<float>(101, 101, holed))));
    EXPECT_EQ(map.voids, 70 * 60);
    EXPECT_THAT(map.samples, Pointwise(FloatNear(3), grid_of<float>(101, 101, slope)));
}

TEST_F(ReadRaw, OneSampleFillsAnyVoidAndNoneIsRefused) {
    rename("voids.r32");
    std::vector<float> samples(301 * 301, NAN);
    expect_refused(packed(samples), ErrorCode::invalid_argument, "all of its samples are voids");
    samples.back() = 7;
    EXPECT_THAT(must(read(packed(samples))).samples, Each(7));
}

TEST_F(ReadRaw, EightBitsGiveSlopesAndNotStairs) {
    constexpr int side = 128;
    for (const auto& [along_x, along_y] :
         {std::pair{0.1, 0.0}, {0.0, 0.29}, {0.07, 0.12}, {0.03, -0.01}}) {
        const auto height = [a = along_x, b = along_y](int x, int y) {
            return 20.03 + a * x + b * y;
        };
        const std::vector<float> samples = smoothed(side, height);
        double worst = 0;
        for (int y = 45; y < side - 45; ++y) {
            for (int x = 45; x < side - 45; ++x) {
                worst = std::max(worst, std::abs(samples[y * side + x] - height(x, y)));
            }
        }
        // Stairs would be off by 0.5.
        EXPECT_LT(worst, 0.15) << along_x << " " << along_y;
    }
}

TEST_F(ReadRaw, PlateausStayFlatAndCliffsSharp) {
    const auto steep = [](int x, int y) { return std::clamp(x, 20, 30) + (y > 40 ? 50 : 0); };
    EXPECT_EQ(smoothed(64, steep), grid_of<float>(64, 64, steep));
    const auto gentle = [](int x, int /*y*/) { return std::clamp(x, 24, 40) / 4.0; };
    const std::vector<float> samples = smoothed(64, gentle);
    EXPECT_THAT(std::span(samples).first(22), Each(6));
    EXPECT_THAT(std::span(samples).last(22), Each(10));
}

}  // namespace
}  // namespace karst::test
