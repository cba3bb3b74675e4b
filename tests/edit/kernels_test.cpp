#include "core/maths.hpp"
#include "edit/combine.hpp"
#include "support/lone_volume.hpp"
#include "support/property.hpp"
#include "support/vector_targets.hpp"

// The shortcuts that edits take, each against the plain way.
namespace karst::test {
namespace {

using namespace detail;

TEST(EditKernels, ASphereHasTheDistancesOfItsFormula) {
    for_each_vector_target([] {
        for_all_seeds(60, [](Random& random) {
            const double radius = random.between(0.1, 40);
            const Solid sphere =
                Solid::of(Solid::Kind::sphere, random.offset(radius), {radius, radius, radius});
            const VoxelBox box = voxels_of(chunk_of(voxel_at(random.offset(8))));
            const ChunkShape shape = shape_of({&sphere, 1}, box);
            const std::optional<Steps> uniform = sphere.uniform_in(box);
            int worst = 0;
            box.for_each([&](VoxelPos at) {
                const double away = length(centre_of(at) - sphere.centre_in_voxels()) -
                                    sphere.half_size_in_voxels().x;
                const Steps steps = shape[index_in_chunk(at)];
                worst = std::max(worst, std::abs(steps - to_steps(static_cast<float>(away))));
                if (uniform && steps != uniform) worst = 255;
            });
            EXPECT_LE(worst, 1);
        });
    });
}

TEST(EditKernels, AChunkThatIsNotSampledIsAsIfItWere) {
    int uniform = 0;
    for_all_seeds(15, [&](Random& random) {
        const Terrain terrain{
            .preset = static_cast<Preset>(random.below(5)),
            .seed = static_cast<std::uint64_t>(random.below(100)),
            .layers = {{"grass", random.between(0.1, 2)}, {"dirt", random.between(0.1, 9)}},
            .base_level = random.between(-4, 4),
            .cover = {{.material = "gold", .min_slope = 20, .thickness = random.between(0.1, 5)}}};
        const LoneVolume lone(
            {.volumes = {
                 {.name = "land", .base = terrain, .size = {90, 90, 90}, .fill = "stone"}}});
        const Base& base = lone.base();
        const auto sampled = make_blank_chunk();
        for (int i = 0; i < 400; ++i) {
            const VoxelBox room = base.bounds().grown(chunk_side);
            const VoxelPos size = room.size();
            const ChunkPos at =
                chunk_of(room.min + VoxelPos{random.below(size.x), random.below(size.y),
                                             random.below(size.z)});
            base.sample(view_of(at, *sampled));
            const ChunkRef chunk = base.chunk(at);
            ASSERT_TRUE(*chunk == *sampled);
            uniform +=
                chunk->material[0] != 0 && chunk == uniform_chunk(chunk->material[0]) ? 1 : 0;
        }
    });
    EXPECT_GT(uniform, 100);
}

TEST(EditKernels, ALargeEditIsTheSameOnAnyNumberOfThreads) {
    std::vector<std::pair<std::uint64_t, std::int64_t>> outcomes;
    for (const int threads : {0, 1, 3}) {
        World world =
            make_world({.name = "hills", .base = Terrain{Preset::hills}, .size = {90, 90, 90}},
                       {.threads = threads});
        build(world, {9, 9, 0}, 20);
        const std::int64_t dug = total_voxels(must(world.edit(Explosion{{1, 2, 3}, 30})).dug);
        outcomes.emplace_back(world.hash(), dug);
    }
    EXPECT_GT(outcomes[0].second, 100'000);
    EXPECT_THAT(outcomes, testing::Each(outcomes[0]));
}

TEST(EditKernels, AFloodReachesWhatSingleStepsDo) {
    for_each_vector_target([] {
        for_all_seeds(40, [](Random& random) {
            const int share = 25 + random.below(75);
            const ChunkBits open =
                ChunkBits::where([&](std::size_t) { return random.below(100) < share; });
            const ChunkBits seeds =
                ChunkBits::where([&](std::size_t) { return random.below(900) == 0; });
            ChunkBits reached = seeds & open;
            for (ChunkBits before; before.words != reached.words; reached = reached & open) {
                before = reached;
                for (int axis = 0; axis < 3; ++axis) reached.add_neighbours(before, axis);
            }
            EXPECT_EQ(seeds.flooded(open).words, reached.words);
        });
    });
}

}  // namespace
}  // namespace karst::test
