#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfTiledOutputFile.h>

#include "adapters/import/heightmap_fixture.hpp"

namespace karst::test {
namespace {

using testing::Each;
using testing::ElementsAreArray;

struct ReadExr : HeightmapFixture {
    ReadExr() : HeightmapFixture(u8"ridge.EXR") {}

    /// The channel at each index holds `heights` plus that index.
    std::string exr(Imf::Header header, const std::vector<const char*>& channels,
                    const std::vector<float>& heights) const {
        std::vector<std::vector<float>> planes(channels.size(), heights);
        Imf::FrameBuffer buffer;
        for (std::size_t i = 0; i < channels.size(); ++i) {
            for (float& sample : planes[i]) sample += static_cast<float>(i);
            header.channels().insert(channels[i], Imf::Channel(Imf::FLOAT));
            buffer.insert(channels[i],
                          Imf::Slice::Make(Imf::FLOAT, planes[i].data(), header.dataWindow()));
        }
        if (header.hasTileDescription()) {
            Imf::TiledOutputFile out(file.string().c_str(), header);
            out.setFrameBuffer(buffer);
            out.writeTiles(0, out.numXTiles() - 1, 0, out.numYTiles() - 1);
        } else {
            Imf::OutputFile out(file.string().c_str(), header);
            out.setFrameBuffer(buffer);
            out.writePixels(header.dataWindow().size().y + 1);
        }
        return read_whole(file);
    }

    std::string small(const std::vector<const char*>& channels) const {
        return exr(Imf::Header(2, 2), channels, std::vector<float>(4));
    }
};

TEST_F(ReadExr, KeepsFullFloatsOfRowsAndTilesWhereverTheirWindowLies) {
    const auto heights = grid_of<float>(7, 300, [](int x, int y) { return 1000 + x * 0.001 + y; });
    const Imath::Box2i window({-3, 10}, {3, 309});
    Imf::Header header(window, window);
    EXPECT_THAT(must(read(exr(header, {"Y"}, heights))).samples, ElementsAreArray(heights));
    header.lineOrder() = Imf::DECREASING_Y;
    EXPECT_THAT(must(read(exr(header, {"Y"}, heights))).samples, ElementsAreArray(heights));
    header.setTileDescription(Imf::TileDescription(4, 100));
    EXPECT_THAT(must(read(exr(header, {"Y"}, heights))).samples, ElementsAreArray(heights));
}

TEST_F(ReadExr, TakesYOrRedAndNeverAlpha) {
    EXPECT_THAT(must(read(small({"A", "Y"}))).samples, Each(1));
    EXPECT_THAT(must(read(small({"A", "B", "G", "R"}))).samples, Each(3));
    EXPECT_THAT(must(read(small({"A", "height"}))).samples, Each(1));
    EXPECT_THAT(must(read(small({"layer.B", "layer.G", "layer.R"}))).samples, Each(2));
}

TEST_F(ReadExr, RefusesWhatItsHeaderOnlyClaims) {
    const auto with_window = [&](std::int32_t side) {
        std::string content = small({"Y"});
        return content.replace(content.find("box2i") + 18, 8,
                               packed<std::int32_t>({side - 1, side - 1}));
    };
    expect_refused(with_window(2'000'000'000), ErrorCode::too_large, "2 to 16385");
    expect_refused(with_window(16385), ErrorCode::corrupt_data, "damaged");
}

TEST_F(ReadExr, IsSafeFromDamage) { expect_safe_from_damage(small({"Y"})); }

}  // namespace
}  // namespace karst::test
