#include <numbers>

#include "core/bytes.hpp"
#include "core/maths.hpp"
#include "core/noise.hpp"
#include "core/range_coder.hpp"
#include "support/property.hpp"

namespace karst::test {
namespace {

using namespace detail;

TEST(Coords, EveryVoxelLiesInsideItsChunk) {
    for (const std::int32_t x : {-33, -17, -16, -1, 0, 15, 16, 1 << 22}) {
        const VoxelPos voxel{x, -x, x};
        EXPECT_TRUE(voxels_of(chunk_of(voxel)).contains(voxel)) << x;
        EXPECT_EQ(index_in_chunk(voxel), voxels_of(chunk_of(voxel)).index(voxel)) << x;
    }
}

TEST(Maths, SineAgreesWithTheCLibrary) {
    for (int tenths = -9000; tenths <= 9000; tenths += 7) {
        const double radians = tenths * std::numbers::pi / 1800;
        EXPECT_NEAR(sin_degrees(tenths / 10.0), std::sin(radians), 1e-14);
        EXPECT_NEAR(cos_degrees(tenths / 10.0), std::cos(radians), 1e-14);
    }
}

TEST(Rotation, TurnsAboutXThenYThenZCounterClockwise) {
    EXPECT_LT(length(Rotation::about({.y = 2}, 90) * Vec3{.x = 1} - Vec3{.z = -1}), 1e-12);
    EXPECT_LT(length(Rotation::from_degrees({90, 90, 0}) * Vec3{.y = 1} - Vec3{.x = 1}), 1e-12);
}

TEST(Bytes, ReadBackAndNoticeEveryTruncation) {
    const Bytes bytes =
        ByteWriter().natural(UINT64_MAX).integer(-300).real(0.1).text("a\"b").take();
    for (std::size_t size = 0; size <= bytes.size(); ++size) {
        ByteReader in(ByteView(bytes).first(size));
        const std::tuple read{in.natural(), in.integer(300), in.real(), in.text()};
        ASSERT_EQ(in.done(), size == bytes.size());
        if (!in.done()) continue;
        EXPECT_EQ(read, std::tuple(UINT64_MAX, -300, 0.1, "a\"b"));
    }
}

TEST(RangeCoder, ReadsBackAnyNumbers) {
    for_all_seeds(30, [](Random& random) {
        std::vector<std::int32_t> numbers = {INT32_MIN, INT32_MAX};
        const int limit = 1 << random.below(31);
        for (int i = random.below(3000); i > 0; --i)
            numbers.push_back(random.below(limit) - limit / 2);
        ByteWriter out;
        RangeEncoder encoder(out);
        IntegerModel model;
        for (const std::int32_t number : numbers) model.code(encoder, number);
        encoder.finish();

        ByteReader in(out.bytes());
        RangeDecoder decoder(in);
        model = {};
        for (const std::int32_t number : numbers) ASSERT_EQ(model.code(decoder, 0), number);
        EXPECT_TRUE(in.done());
    });
}

TEST(Noise, KeepsToItsStatedLimits) {
    constexpr double step = 1.0 / 16;
    std::vector<double> places(500);
    for (std::size_t i = 0; i < places.size(); ++i) places[i] = static_cast<double>(i) * step - 10;
    std::vector<float> values(places.size() * places.size());
    add_noise(3, places, places, 1, values);
    for (std::size_t i = 1; i + 1 < values.size(); ++i) {
        ASSERT_LE(std::abs(values[i]), noise_limit);
        if ((i + 1) % places.size() < 2) continue;
        const double bend = (values[i - 1] - 2.0 * values[i] + values[i + 1]) / (step * step);
        ASSERT_LE(std::abs(bend), noise_bend_limit);
    }
    EXPECT_GT(std::ranges::max(values), 0.4);
}

}  // namespace
}  // namespace karst::test
