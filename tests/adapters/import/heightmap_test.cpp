#include <gmock/gmock.h>

#include <karst/import.hpp>

#include "adapters/whole_file.hpp"
#include "support/png_writer.hpp"
#include "support/scratch_folder.hpp"

namespace karst::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

struct ReadHeightmap : testing::Test {
    Result<Heightmap> read(const std::string& content) const {
        write_whole(file, content);
        return read_heightmap(file);
    }

    void expect_refused(const std::string& content, ErrorCode code,
                        const std::string& cause) const {
        const auto map = read(content);
        ASSERT_FALSE(map);
        EXPECT_EQ(map.error().code, code);
        EXPECT_THAT(map.error().message, AllOf(HasSubstr(file.string()), HasSubstr(cause)));
    }

    ScratchFolder folder;
    fs::path file = folder.path() / "höhe map.PNG";
    std::string small_png = grey_png(2, 2, 8, "\0\x01\x02\0\x03\x80"s);
};

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
}

TEST_F(ReadHeightmap, GivesTheStoredSamplesRowAfterRow) {
    for (const int depth : {8, 16}) {
        const std::uint16_t top = depth == 8 ? 255 : 65535;
        const std::vector<std::uint16_t> samples = {
            0, 1, 128, 77, static_cast<std::uint16_t>(top - 1), top};
        write_grey_png(file, 3, 2, depth, samples);
        const auto map = read_heightmap(file);
        ASSERT_TRUE(map) << map.error().message;
        EXPECT_EQ(map->columns, 3);
        EXPECT_EQ(map->rows, 2);
        EXPECT_THAT(map->samples, testing::ElementsAreArray(samples));
    }
}

TEST_F(ReadHeightmap, DoesNotScaleSamplesOfFewBits) {
    EXPECT_THAT(read(grey_png(2, 2, 4, "\0\x1f\0\x70"s))->samples, ElementsAre(1, 15, 7, 0));
}

TEST_F(ReadHeightmap, IgnoresGamma) {
    constexpr std::size_t after_header = 33;
    small_png.insert(after_header, png_chunk("gAMA", big_endian(45455)));
    EXPECT_THAT(read(small_png)->samples, ElementsAre(1, 2, 3, 128));
}

TEST_F(ReadHeightmap, GivesTheListedProbesOfEveryPngInTheCorpus) {
    const fs::path corpus = KARST_SOURCE_DIR "/../shared/corpus";
    if (!fs::exists(corpus)) GTEST_SKIP() << "there is no corpus at " << corpus;
    const auto lines = split(read_whole(corpus / "heightmaps.tsv"), '\n');
    const auto titles = split(lines.at(0), '\t');
    int probes = 0;
    for (const std::string& line : lines) {
        const auto cell = [&](const char* title) {
            return split(line, '\t').at(std::ranges::find(titles, title) - titles.begin());
        };
        if (cell("format") != "png") continue;
        SCOPED_TRACE(cell("file"));
        const auto map = read_heightmap(corpus / cell("file"));
        ASSERT_TRUE(map) << map.error().message;
        ASSERT_EQ(map->columns, std::stoi(cell("width")));
        ASSERT_EQ(map->rows, std::stoi(cell("height")));
        ASSERT_EQ(std::ssize(map->samples), map->columns * map->rows);
        EXPECT_EQ(std::ranges::min(map->samples), std::stof(cell("min")));
        EXPECT_EQ(std::ranges::max(map->samples), std::stof(cell("max")));
        for (const std::string& probe : split(cell("probes"), ';')) {
            const auto numbers = split(probe, ',');
            const int index = std::stoi(numbers.at(1)) * map->columns + std::stoi(numbers.at(0));
            EXPECT_EQ(map->samples.at(index), std::stof(numbers.at(2))) << probe;
            ++probes;
        }
    }
    EXPECT_GE(probes, 30);
}

TEST_F(ReadHeightmap, NamesWhatIsNoPngFile) {
    EXPECT_EQ(read_heightmap(file).error().code, ErrorCode::not_found);
    EXPECT_THAT(read_heightmap(folder.path()).error().message, HasSubstr("folder"));
    expect_refused("", ErrorCode::corrupt_data, "empty");
    expect_refused("II*", ErrorCode::corrupt_data, "not a PNG");
    expect_refused("[[volume]]\nname = 'valley'\n", ErrorCode::corrupt_data, "not a PNG");
}

TEST_F(ReadHeightmap, RefusesEveryTruncation) {
    for (std::size_t size = 1; size < small_png.size(); ++size) {
        expect_refused(small_png.substr(0, size), ErrorCode::corrupt_data, "cut off");
    }
}

TEST_F(ReadHeightmap, RefusesEveryChangedByteThatMatters) {
    // The last checksum guards no data, and only some versions of libpng mind it.
    for (std::size_t i = 0; i < small_png.size() - 4; ++i) {
        std::string damaged = small_png;
        damaged[i] ^= 0x10;
        EXPECT_FALSE(read(damaged)) << "byte " << i;
    }
}

TEST_F(ReadHeightmap, RefusesSizesOutsideTheLimits) {
    expect_refused(grey_png(16386, 2, 8, "x"), ErrorCode::too_large, "16386 by 2 samples");
    expect_refused(grey_png(2, 2'000'000'000, 16, "x"), ErrorCode::too_large, "2 to 16385");
    expect_refused(grey_png(1, 2, 8, "\0a\0b"s), ErrorCode::invalid_argument, "1 by 2 samples");
}

TEST_F(ReadHeightmap, RefusesAHeaderThatClaimsMoreThanTheFileHolds) {
    expect_refused(grey_png(16385, 16385, 16, "x"), ErrorCode::corrupt_data, "cannot hold");
    expect_refused(grey_png(2, 3, 8, "\0ab\0cd"s), ErrorCode::corrupt_data, "damaged");
}

}  // namespace
}  // namespace karst::test
