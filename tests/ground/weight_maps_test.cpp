#include "save/stored_layout.hpp"
#include "support/lone_volume.hpp"

namespace karst::test {
namespace {

/// It runs evenly from `west` to `east`.
std::shared_ptr<const Heightmap> fade(float west, float east) {
    Heightmap map{65, 2};
    for (int i = 0; i < 130; ++i)
        map.samples.push_back(west + (east - west) * static_cast<float>(i % 65) / 64);
    return std::make_shared<const Heightmap>(std::move(map));
}

VolumeDef field_of(std::vector<WeightMap> maps) {
    return {.name = "field", .base = Terrain{.weight_maps = std::move(maps)}, .size = {64, 16, 16}};
}

int weight_at(const World& world, WorldPos point, std::string_view name) {
    const Volume volume = world.volumes()[0];
    const VoxelIndex index = must(world.voxel_grid(volume.id())).index_at(point);
    const VoxelData voxel = must(world.read_voxels(volume.id(), {index, {1, 1, 1}}));
    int own = 255;
    for (std::size_t i = 0; i < 3 && !voxel.paint.empty(); ++i) {
        if (voxel.paint[0].materials[i] == volume.find_material(name))
            return voxel.paint[0].weights[i];
        own -= voxel.paint[0].weights[i];
    }
    return voxel.materials[0] == volume.find_material(name) ? own : 0;
}

/// The greatest difference between the gold of a vertex on the level ground and that of `fade`.
double error_of_meshes(World& world, WorldPos viewer) {
    const ViewerId id = must(world.add_viewer({.position = viewer, .detail_distance = 16}));
    world.finish_meshing();
    std::map<PieceId, Piece> shown;
    for (const MeshBatch& batch : world.take_batches()) {
        for (const PieceId& gone : batch.removed) shown.erase(gone);
        for (const Piece& piece : batch.pieces) shown[piece.id] = piece;
    }
    double worst = -1;
    for (const auto& [key, piece] : shown) {
        for (std::size_t v = 0; v < piece.mesh.positions.size(); ++v) {
            const auto [x, y, z] = piece.mesh.positions[v];
            const WorldPos at = piece.transform.to_world({x, y, z});
            if (std::abs(at.y) > 0.1 || piece.mesh.normals[v].y < 0.999) continue;
            int gold = 0;
            for (int i = 0; i < 4; ++i)
                gold += piece.mesh.layers[i] == MaterialId{4} ? piece.mesh.weights[v][i] : 0;
            worst = std::max(worst, std::abs(gold - 255 * (at.x + 32) / 64));
        }
    }
    must(world.remove_viewer(id));
    return worst < 0 ? 255 : worst;
}

TEST(WeightMaps, F8AMapThatFadesBlendsWithOthersOrWithTheLayers) {
    const World two = make_world(field_of({{"dirt", fade(255, 0)}, {"gold", fade(0, 255)}}));
    const World one = make_world(field_of({{"gold", fade(0, 1)}}));
    for (double x = -31.75; x < 32; x += 2.5) {
        const double gold = 255 * (x + 32) / 64;
        EXPECT_NEAR(weight_at(two, {x, -0.25, 0}, "gold"), gold, 1) << x;
        EXPECT_NEAR(weight_at(two, {x, -0.25, 0}, "dirt"), 255 - gold, 1) << x;
        EXPECT_NEAR(weight_at(one, {x, -0.25, 0}, "gold"), gold, 3) << x;
        EXPECT_NEAR(weight_at(one, {x, -0.25, 0}, "grass"), 255 - gold, 3) << x;
        EXPECT_EQ(weight_at(two, {x, -6, 0}, "stone"), 255) << x;
    }
}

TEST(WeightMaps, MeshesBlendAtEveryLevelBesideADigAndUnderAGenerator) {
    const auto level = [](const VolumeDef&, std::span<const MaterialDef>) {
        return make_generator([](Vec3 point) { return point.y; });
    };
    for (const char* generator : {"", "level"}) {
        VolumeDef def = field_of({{"gold", fade(0, 255)}});
        std::get<Terrain>(def.base).generator = generator;
        World world =
            must(World::create({.volumes = {def}}, {.mesh_output = {MeshMaterials::weights},
                                                    .generators = {{"level", level}}}));
        must(world.edit(Dig{{Sphere{{3, -5, 0}, 2}}}));
        EXPECT_LT(error_of_meshes(world, {}), 8) << generator;
        EXPECT_LT(error_of_meshes(world, {0, 60, 0}), 16) << generator;
    }
}

TEST(WeightMaps, UnpaintingBringsTheBlendBack) {
    World world = make_world(field_of({{"gold", fade(0, 255)}}));
    const std::uint64_t before = world.hash();
    must(world.edit(Paint{{Sphere{{8, 0, 0}, 3}}, "gold"}));
    EXPECT_EQ(weight_at(world, {8, -0.25, 0}, "gold"), 255);
    must(world.edit(Paint{{Sphere{{8, 0, 0}, 4}}}));
    EXPECT_EQ(world.hash(), before);
    EXPECT_EQ(world.volumes()[0].stats().chunks, 0);
}

TEST(WeightMaps, EditsMoveToNewWeightsAndLeaveTheOldBehind) {
    World world = make_world(field_of({{"gold", fade(0, 255)}}));
    must(world.edit(Dig{{Sphere{{4, 0, 4}, 1}}}));
    must(world.redefine_volume(VolumeId{1}, field_of({{"gold", fade(100, 255)}})));
    EXPECT_NEAR(weight_at(world, {6.25, -0.25, 4}, "gold"), 100 + 155 * 38.25 / 64, 1);
    EXPECT_FALSE(must(world.sample({4, -0.5, 4})).solid());
}

TEST(WeightMaps, OneThatWasStoredWithoutBlendingKeepsItsHardEdge) {
    detail::Assets assets;
    auto stored = detail::store_volume(field_of({{"gold", fade(0, 255)}}), assets);
    ASSERT_EQ(stored.ground.erase("weight_maps.0.blend"), 1U);
    const World world = make_world(must(detail::restore_layout({{}, {stored}}, assets)).volumes[0]);
    EXPECT_EQ(weight_at(world, {-20, -0.25, 0}, "gold"), 255);
}

}  // namespace
}  // namespace karst::test
