#include "adapters/import/heightmap_fixture.hpp"
#include "support/png_writer.hpp"

namespace karst::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

struct ReadPng : HeightmapFixture {
    ReadPng() : HeightmapFixture(u8"höhe map.PNG") {}

    std::string small_png = grey_png(2, 2, 8, "\0\x01\x02\0\x03\x80"s);
};

TEST_F(ReadPng, GivesTheStoredSamplesRowAfterRow) {
    for (const int depth : {8, 16}) {
        const std::uint16_t top = depth == 8 ? 255 : 65535;
        const std::vector<std::uint16_t> samples = {
            0, 1, 128, 77, static_cast<std::uint16_t>(top - 1), top};
        write_grey_png(file, 3, 2, depth, samples);
        const auto map = read_heightmap(file, options);
        ASSERT_TRUE(map) << map.error().message;
        EXPECT_EQ(map->columns, 3);
        EXPECT_EQ(map->rows, 2);
        EXPECT_THAT(map->samples, testing::ElementsAreArray(samples));
    }
}

TEST_F(ReadPng, ABrushImageIsBrightnessTimesOpacityOrOpacityAloneIfItIsBlack) {
    const auto brush_of = [&](const std::string& grey_and_opacity) {
        std::string png = grey_png(2, 2, 8, grey_and_opacity);
        png.replace(8, 25, png_chunk("IHDR", png.substr(16, 9) + "\x04\0\0\0"s));
        std::ofstream(file, std::ios::binary) << png;
        return must(read_brush_image(file)).samples;
    };
    EXPECT_THAT(brush_of("\0\xff\xff\xff\0\0\xff\x33\x33\xff"s), ElementsAre(1, 0, 0.2F, 0.2F));
    EXPECT_THAT(brush_of("\0\0\xff\0\0\0\0\x33\0\xff"s), ElementsAre(1, 0, 0.2F, 1));
    write_grey_png(file, 2048, 4, 16, std::vector<std::uint16_t>(8192, 300));
    const Heightmap large = must(read_brush_image(file));
    EXPECT_EQ(std::pair(large.columns, large.rows), std::pair(1024, 2));
}

TEST_F(ReadPng, DoesNotScaleSamplesOfFewBits) {
    EXPECT_THAT(read(grey_png(2, 2, 4, "\0\x1f\0\x70"s))->samples, ElementsAre(1, 15, 7, 0));
}

TEST_F(ReadPng, ReadsSixteenBitsThatAreInterlaced) {
    // Of two by two pixels, the first, sixth and seventh passes have any.
    std::string png = grey_png(2, 2, 16, "\0\0\x01\0\0\x02\0\0\x03\x01\0"s);
    constexpr std::size_t header = 8, header_bytes = 25;
    png.replace(header, header_bytes, png_chunk("IHDR", png.substr(header + 8, 12) + '\1'));
    EXPECT_THAT(must(read(png)).samples, ElementsAre(1, 2, 3, 256));
}

TEST_F(ReadPng, IgnoresGamma) {
    constexpr std::size_t after_header = 33;
    small_png.insert(after_header, png_chunk("gAMA", big_endian(45455)));
    EXPECT_THAT(read(small_png)->samples, ElementsAre(1, 2, 3, 128));
}

TEST_F(ReadPng, NamesWhatIsNoPngFile) {
    EXPECT_EQ(read_heightmap(file).error().code, ErrorCode::not_found);
    EXPECT_THAT(read_heightmap(folder.path()).error().message, HasSubstr("folder"));
    expect_refused("", ErrorCode::corrupt_data, "empty");
    expect_refused("GIF89a", ErrorCode::corrupt_data, "not a PNG");
    expect_refused("[[volume]]\nname = 'valley'\n", ErrorCode::corrupt_data, "not a PNG");
}

TEST_F(ReadPng, RefusesEveryTruncation) {
    for (std::size_t size = 1; size < small_png.size(); ++size) {
        expect_refused(small_png.substr(0, size), ErrorCode::corrupt_data, "cut off");
    }
}

TEST_F(ReadPng, RefusesEveryChangedByteThatMatters) {
    // The last checksum guards no data, and only some versions of libpng mind it.
    for (std::size_t i = 0; i < small_png.size() - 4; ++i) {
        std::string damaged = small_png;
        damaged[i] ^= 0x10;
        EXPECT_FALSE(read(damaged)) << "byte " << i;
    }
}

TEST_F(ReadPng, RefusesSizesOutsideTheLimits) {
    expect_refused(grey_png(16386, 2, 8, "x"), ErrorCode::too_large, "16386 by 2 samples");
    expect_refused(grey_png(2, 1'000'000, 16, "x"), ErrorCode::too_large, "2 to 16385");
    expect_refused(grey_png(2, 2'000'000'000, 16, "x"), ErrorCode::corrupt_data, "IHDR");
    expect_refused(grey_png(1, 2, 8, "\0a\0b"s), ErrorCode::invalid_argument, "1 by 2 samples");
}

TEST_F(ReadPng, RefusesAHeaderThatClaimsMoreThanTheFileHolds) {
    expect_refused(grey_png(16385, 16385, 16, "x"), ErrorCode::corrupt_data,
                   "Not enough image data");
    expect_refused(grey_png(2, 3, 8, "\0ab\0cd"s), ErrorCode::corrupt_data, "damaged");
}

}  // namespace
}  // namespace karst::test
