#include "adapters/import/tiff_writer.hpp"

namespace karst::test {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;
using Tiff = TiffWriter;
using Shorts = Tiff::Shorts;
using Longs = Tiff::Longs;
using Doubles = Tiff::Doubles;

struct ReadTiff : HeightmapFixture {
    ReadTiff() : HeightmapFixture(u8"höhe.TIF") {}

    template <class T>
    void expect_strips(T extreme) {
        for (const bool big_endian : {false, true}) {
            Tiff tiff(2, 3, big_endian);
            tiff.set(Tiff::strip_rows, Longs{2}).add<T>({1, 2, 3, 4}).template add<T>({5, extreme});
            EXPECT_THAT(must(read(tiff.bytes())).samples,
                        ElementsAre(1, 2, 3, 4, 5, static_cast<float>(extreme)));
        }
    }

    /// Two by two samples, whose upper edge lies at `north`. `keys` are numbers and values.
    static Tiff surveyed(double step, double north, const Shorts& keys) {
        Shorts directory = {1, 1, 0, static_cast<std::uint16_t>(keys.size() / 2)};
        for (std::size_t i = 0; i < keys.size(); i += 2)
            directory.insert(directory.end(), {keys[i], 0, 1, keys[i + 1]});
        return Tiff(2, 2)
            .add<std::int16_t>({10, -9999, 10, 10})
            .set(Tiff::pixel_scale, Doubles{step, 2 * step, 0})
            .set(Tiff::tie_points, Doubles{0, 0, 0, 7, north, 0})
            .set(Tiff::geo_keys, directory);
    }

    void expect_scale(const Tiff& tiff, TrueScale expected) {
        const TrueScale scale = must(read(tiff.bytes())).true_scale.value();
        EXPECT_NEAR(scale.column, expected.column, 0.01);
        EXPECT_NEAR(scale.row, expected.row, 0.01);
        EXPECT_EQ(scale.height, expected.height);
    }
};

TEST_F(ReadTiff, ReadsStripsOfEveryTypeInBothByteOrders) {
    expect_strips<std::uint8_t>(255);
    expect_strips<std::int8_t>(-128);
    expect_strips<std::uint16_t>(65535);
    expect_strips<std::int16_t>(-430);
    expect_strips<std::uint32_t>(4'000'000'000);
    expect_strips<std::int32_t>(-100'000);
    expect_strips<float>(-0.125F);
    expect_strips<double>(8848.5);
}

TEST_F(ReadTiff, ReadsTilesThatReachPastItsEdges) {
    const auto value = [](int x, int y) { return 100 * y + x; };
    Tiff tiff(37, 20);
    tiff.set(Tiff::tile_width, Longs{32}).set(Tiff::tile_height, Longs{16});
    for (int i = 0; i < 4; ++i) {
        tiff.add(grid_of<float>(
            32, 16, [&](int x, int y) { return value(x + i % 2 * 32, y + i / 2 * 16); }));
    }
    const HeightmapFile map = must(read(tiff.bytes()));
    EXPECT_THAT(map.samples, ElementsAreArray(grid_of<float>(37, 20, value)));
    EXPECT_FALSE(map.true_scale);
}

TEST_F(ReadTiff, TakesTheFirstBandOrThePalettesRed) {
    Tiff woven(2, 2);
    woven.set(Tiff::bands, Shorts{2}).add(Shorts{1, 9, 2, 9, 3, 9, 4, 9});
    EXPECT_THAT(must(read(woven.bytes())).samples, ElementsAre(1, 2, 3, 4));
    Tiff planar(2, 2);
    planar.set(Tiff::bands, Shorts{2})
        .set(Tiff::planes, Shorts{2})
        .add(Shorts{1, 2, 3, 4})
        .add(Shorts(4, 9));
    EXPECT_THAT(must(read(planar.bytes())).samples, ElementsAre(1, 2, 3, 4));
    Tiff indexed(2, 2);
    indexed.set(Tiff::photometric, Shorts{3}).add<std::uint8_t>({0, 1, 2, 255});
    indexed.set(Tiff::palette, grid_of<std::uint16_t>(256, 3, [](int x, int y) {
                    return y == 0 ? 257 * (255 - x) : 0;
                }));
    EXPECT_THAT(must(read(indexed.bytes())).samples, ElementsAre(255, 254, 253, 0));
}

TEST_F(ReadTiff, FillsDeclaredVoidsAndPartsThatAreLeftOutWithoutAWord) {
    testing::internal::CaptureStderr();
    const auto declared =
        read(surveyed(1, 0, {}).set<char>(Tiff::no_data, {'-', '9', '9', '9', '9', 0}).bytes());
    const auto sparse =
        read(Tiff(2, 2).set(Tiff::strip_rows, Longs{1}).add(Shorts{8, 8}).add(Shorts{}).bytes());
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    EXPECT_THAT(must(declared).samples, ElementsAre(10, 10, 10, 10));
    EXPECT_EQ(must(declared).voids, 1);
    EXPECT_THAT(must(sparse).samples, ElementsAre(8, 8, 8, 8));
}

TEST_F(ReadTiff, GivesItsSpacingInMetres) {
    expect_scale(surveyed(30, 5e6, {1024, 1}), {30, 60, 1});
    // Web Mercator, and degrees, at 60° north.
    expect_scale(surveyed(10, 8399738, {1024, 1, 3072, 3857}), {5.013, 10.008, 1});
    expect_scale(surveyed(0.001, 60.002, {1024, 2}), {55.8, 222.824, 1});
    expect_scale(surveyed(0.001, 0, {})
                     .set(Tiff::geo_keys, Shorts{1, 1, 0, 2, 1024, 0, 1, 2, 2057, 34736, 1, 0})
                     .set(Tiff::geo_doubles, Doubles{1737400}),
                 {30.323, 60.647, 1});
    expect_scale(
        Tiff(2, 2).add(Shorts(4)).set(Tiff::transformation,
                                      Doubles{3, 8, 0, 0, 4, -6, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}),
        {5, 10, 1});
    EXPECT_FALSE(must(read(surveyed(NAN, 0, {1024, 2}).bytes())).true_scale);
}

TEST_F(ReadTiff, RefusesWhatItsHeaderOnlyClaims) {
    expect_refused(Tiff(16386, 2).add(Shorts(4)).bytes(), ErrorCode::too_large, "16386 by 2");
    expect_refused(Tiff(16385, 16385).add(Shorts(4)).bytes(), ErrorCode::corrupt_data, "damaged");
    expect_refused(
        Tiff(2, 900).set(Tiff::strip_rows, Longs{1}).add(Shorts(2)).add(Shorts(2)).bytes(),
        ErrorCode::corrupt_data, "damaged");
    expect_refused(Tiff(2, 2)
                       .set(Tiff::tile_width, Longs{1 << 16})
                       .set(Tiff::tile_height, Longs{1 << 16})
                       .add(Shorts(4))
                       .bytes(),
                   ErrorCode::too_large, "a tile");
    expect_refused(Tiff(2, 2).add(Shorts(4)).set(Tiff::compression, Shorts{999}).bytes(),
                   ErrorCode::corrupt_data, "codec of code 999");
}

TEST_F(ReadTiff, IsSafeFromDamage) { expect_safe_from_damage(surveyed(30, 0, {1024, 1}).bytes()); }

}  // namespace
}  // namespace karst::test
