#include "field/chunk_codec.hpp"
#include "ground/heightmap_codec.hpp"
#include "support/property.hpp"

namespace karst::test {
namespace {

using namespace detail;

/// Part of a ball, with a share of its voxels replaced by noise.
Chunk random_chunk(Random& random) {
    Chunk chunk{};
    const Vec3 centre = Vec3{8, 8, 8} + random.offset(12);
    const int noise = random.below(3) * random.below(50);
    voxels_of(ChunkPos{}).for_each([&](VoxelPos v) {
        const bool noisy = random.below(100) < noise;
        const double distance = noisy ? random.between(-3, 3)
                                      : length(Vec3{1.0 * v.x, 1.0 * v.y, 1.0 * v.z} - centre) - 7;
        const std::size_t i = index_in_chunk(v);
        chunk.distance[i] = to_steps(static_cast<float>(distance));
        if (distance < 0)
            chunk.material[i] = static_cast<std::uint8_t>(1 + (noisy ? random.below(4) : v.y / 6));
    });
    return chunk;
}

Bytes encoded(const Chunk& chunk, const Palette& palette) {
    ByteWriter out;
    write_chunk(out, chunk, palette);
    return out.take();
}

TEST(ChunkCodec, ReadsBackEveryVoxel) {
    const Palette palette = must(Palette::create(default_materials()));
    for_all_seeds(100, [&](Random& random) {
        const Chunk chunk = random_chunk(random);
        const Bytes bytes = encoded(chunk, palette);
        ByteReader in(bytes);
        EXPECT_TRUE(*must(read_chunk(in, palette)) == chunk);
        EXPECT_TRUE(in.done());
    });
}

TEST(ChunkCodec, RefusesEveryTruncationAndSurvivesAnyChange) {
    const Palette palette = must(Palette::create(default_materials()));
    Random random(4);
    Chunk chunk = random_chunk(random);
    while (encoded(chunk, palette).size() / 100 != 2) chunk = random_chunk(random);
    const Bytes bytes = encoded(chunk, palette);
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        ByteReader cut(ByteView(bytes).first(i));
        EXPECT_FALSE(read_chunk(cut, palette)) << i;

        Bytes changed = bytes;
        changed[i] ^= std::byte{0x55};
        ByteReader in(changed);
        const auto read = read_chunk(in, palette);
        for (int v = 0; read && v < chunk_voxels; ++v) {
            ASSERT_EQ((*read)->distance[v] < 0, (*read)->material[v] != 0);
        }
    }
}

TEST(HeightmapCodec, LosesNoBit) {
    for_all_seeds(20, [](Random& random) {
        Heightmap map{2 + random.below(30), 2 + random.below(30)};
        const bool whole = random.below(2) == 0;
        for (int i = 0; i < map.columns * map.rows; ++i) {
            const double value = random.between(-1, 1) * (i % 7 == 0 ? 65535 : 3);
            map.samples.push_back(static_cast<float>(whole ? std::floor(value) : value));
        }
        ByteWriter out;
        write_heightmap(out, map);
        ByteReader in(out.bytes());
        EXPECT_EQ(hash_heightmap(read_heightmap(in)), hash_heightmap(map));
        EXPECT_TRUE(in.done());
    });
}

}  // namespace
}  // namespace karst::test
