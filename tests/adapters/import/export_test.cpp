#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <gmock/gmock.h>
#include <assimp/Importer.hpp>

#include <map>

#include <karst/import.hpp>

#include "adapters/file_size_limit.hpp"
#include "adapters/whole_file.hpp"
#include "support/scratch_folder.hpp"

namespace karst::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

/// What another program finds in an exported file.
struct Triangles {
    std::vector<WorldPos> positions;
    std::vector<std::array<std::size_t, 3>> corners;

    /// Whether the directed edges cancel, by index: vertices must be shared, not only alike.
    bool is_closed() const {
        std::map<std::pair<std::size_t, std::size_t>, int> balance;
        for (const auto& triangle : corners) {
            for (std::size_t i = 0; i < 3; ++i) {
                const std::size_t from = triangle[i], to = triangle[(i + 1) % 3];
                if (from != to) balance[std::minmax(from, to)] += from < to ? 1 : -1;
            }
        }
        return std::ranges::all_of(balance, [](const auto& edge) { return edge.second == 0; });
    }

    /// Positive if the triangles face outward.
    double volume() const {
        double sum = 0;
        const WorldPos apex = positions.at(0);
        for (const auto& [a, b, c] : corners) {
            sum +=
                dot(positions.at(a) - apex, cross(positions.at(b) - apex, positions.at(c) - apex));
        }
        return sum / 6;
    }
};

Triangles load_obj(const fs::path& file) {
    Triangles found;
    std::ifstream stream(file);
    for (std::string line; std::getline(stream, line);) {
        std::istringstream words(line);
        std::string keyword;
        words >> keyword;
        if (keyword == "v") {
            WorldPos& at = found.positions.emplace_back();
            words >> at.x >> at.y >> at.z;
        } else if (keyword == "f") {
            for (std::size_t& corner : found.corners.emplace_back()) {
                words >> corner;
                --corner;
            }
        }
    }
    return found;
}

void add_meshes(const aiScene& scene, const aiNode& node, Triangles& found) {
    const Vec3 shift{node.mTransformation.a4, node.mTransformation.b4, node.mTransformation.c4};
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
        const aiMesh& mesh = *scene.mMeshes[index];
        const std::size_t first = found.positions.size();
        for (const aiVector3D& at : std::span(mesh.mVertices, mesh.mNumVertices)) {
            found.positions.push_back(WorldPos{at.x, at.y, at.z} + shift);
        }
        for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
            found.corners.push_back(
                {first + face.mIndices[0], first + face.mIndices[1], first + face.mIndices[2]});
        }
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
        add_meshes(scene, *child, found);
    }
}

Triangles load_glb(const fs::path& file) {
    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFile(file.string(), aiProcess_ValidateDataStructure);
    if (scene == nullptr) throw std::runtime_error(importer.GetErrorString());
    Triangles found;
    add_meshes(*scene, *scene->mRootNode, found);
    return found;
}

/// Layered flat ground of 8 × 4 × 8 m, and beside it a ball of 3 m radius.
World ground_and_ball(WorldPos centre = {}) {
    Layout layout;
    layout.volumes.push_back({.name = "ground\nv 1 2 3", .position = centre, .size = {8, 8, 8}});
    layout.volumes.push_back({.name = "the \"ball\"",
                              .base = Block{BlockShape::ellipsoid},
                              .position = centre + Vec3{20, 0, 0},
                              .size = {6, 6, 6},
                              .voxel_size = 0.25});
    return *World::create(layout);
}

constexpr double ground_and_ball_volume = 8 * 4 * 8 + 113.1;
constexpr WorldPos far_away{1'000'000.3, 5000, -2'000'000.7};

struct ExportSurface : testing::Test {
    ScratchFolder folder;
};

TEST_F(ExportSurface, BothFormatsAreClosedAndInPlaceNearAndFar) {
    for (const WorldPos centre : {WorldPos{}, far_away}) {
        const World world = ground_and_ball(centre);
        for (const auto& [name, load] : {std::pair("é a.Obj", &load_obj), {"é a.GLB", &load_glb}}) {
            SCOPED_TRACE(name);
            const auto triangles = export_surface(world, folder.path() / name);
            ASSERT_TRUE(triangles) << triangles.error().message;
            const Triangles found = load(folder.path() / name);
            EXPECT_EQ(std::ssize(found.corners), *triangles);
            EXPECT_TRUE(found.is_closed());
            EXPECT_NEAR(found.volume(), ground_and_ball_volume, 0.05 * ground_and_ball_volume);
            const WorldPos first = world.volumes()[0].closed_surface()->positions.at(0);
            const auto distance = [&](WorldPos at) { return length(at - first); };
            EXPECT_LT(distance(std::ranges::min(found.positions, {}, distance)), 1e-4);
        }
    }
    EXPECT_THAT(names_in(folder.path()), ElementsAre("é a.GLB", "é a.Obj"));
}

TEST_F(ExportSurface, GlbColoursBlendWeightMapsAndSoftPaint) {
    const auto even = [](float weight) {
        return std::make_shared<const Heightmap>(Heightmap{2, 2, std::vector(4, weight)});
    };
    Terrain terrain;
    terrain.layers = {{.material = "black", .thickness = 1}};
    terrain.weight_maps = {{"red", even(0.75F)}, {"blue", even(0.25F)}};
    Layout layout;
    layout.materials = {{"black", {{0, 0, 0}}},
                        {"red", {{1, 0, 0}}},
                        {"green", {{0, 1, 0}}},
                        {"blue", {{0, 0, 1}}}};
    layout.volumes.push_back({.name = "ground", .base = terrain, .size = {48, 8, 8}});
    World world = *World::create(layout);
    ASSERT_TRUE(world.edit(Paint{{Sphere{{16, 0, 0}, 3}}, "green", 51}));

    for (const auto viewer : {std::optional<WorldPos>(), std::optional(WorldPos{})}) {
        const fs::path file = folder.path() / "a.glb";
        ASSERT_TRUE(export_surface(world, file, viewer));
        Assimp::Importer importer;
        const aiScene* const scene = importer.ReadFile(file.string(), 0);
        ASSERT_NE(scene, nullptr);
        const aiMesh& mesh = *scene->mMeshes[0];
        const auto error_at = [&](aiVector3D point, Vec3 expected) {
            const std::span vertices(mesh.mVertices, mesh.mNumVertices);
            const auto nearest = std::ranges::min_element(
                vertices, {}, [&](const aiVector3D& at) { return (at - point).Length(); });
            const aiColor4D colour = mesh.mColors[0][nearest - vertices.begin()];
            return length(Vec3{colour.r, colour.g, colour.b} - expected);
        };
        EXPECT_LT(error_at({-16, 0, 0}, {0.75, 0, 0.25}), 0.01);
        EXPECT_LT(error_at({16, 0, 0}, {0.6, 0.2, 0.2}), 0.01);
        EXPECT_EQ(error_at({0, -4, 0}, {0, 0, 0}), 0);
    }
}

TEST_F(ExportSurface, ObjKeepsEveryBitOfEveryPosition) {
    const World world = ground_and_ball(far_away);
    ASSERT_TRUE(export_surface(world, folder.path() / "far.obj"));
    std::vector<WorldPos> expected;
    for (const Volume& volume : world.volumes()) {
        const Surface surface = *volume.closed_surface();
        expected.insert(expected.end(), surface.positions.begin(), surface.positions.end());
    }
    EXPECT_TRUE(load_obj(folder.path() / "far.obj").positions == expected);
}

TEST_F(ExportSurface, AWorldWithNoRockGivesAFileWithNoTriangles) {
    auto world =
        World::create({.volumes = {{.name = "pebble", .base = Block{}, .size = {2, 2, 2}}}});
    ASSERT_TRUE(world);
    ASSERT_TRUE(world->edit(Dig{{Sphere{.radius = 5}}}));
    for (const char* name : {"none.obj", "none.glb"}) {
        const auto triangles = export_surface(*world, folder.path() / name);
        ASSERT_TRUE(triangles) << triangles.error().message;
        EXPECT_EQ(*triangles, 0);
    }
    EXPECT_THAT(read_whole(folder.path() / "none.glb"), testing::StartsWith("glTF\x02"));
}

TEST_F(ExportSurface, NamesAPathThatCannotWork) {
    const World world = ground_and_ball();
    fs::create_directory(folder.path() / "folder.obj");
    const auto refusal = [&](const char* name) {
        const auto triangles = export_surface(world, folder.path() / name);
        return triangles ? "(it worked)" : triangles.error().message;
    };
    EXPECT_THAT(refusal("a.stl"), testing::AllOf(HasSubstr("a.stl"), HasSubstr(".obj or .glb")));
    EXPECT_THAT(refusal("absent/a.obj"), HasSubstr("no folder"));
    EXPECT_THAT(refusal("folder.obj"), HasSubstr("it is a folder"));
    EXPECT_THAT(names_in(folder.path()), ElementsAre("folder.obj"));
}

TEST_F(ExportSurface, RunningOutOfRoomKeepsTheOldFileAndLeavesNoOther) {
    const World world = ground_and_ball();
    for (const char* name : {"a.obj", "a.glb"}) {
        write_whole(folder.path() / name, "old");
        const auto triangles = [&] {
            const FileSizeLimit limit(1000);
            return export_surface(world, folder.path() / name);
        }();
        ASSERT_FALSE(triangles);
        EXPECT_THAT(triangles.error().message, HasSubstr("too large"));
        EXPECT_EQ(read_whole(folder.path() / name), "old");
    }
    EXPECT_THAT(names_in(folder.path()), ElementsAre("a.glb", "a.obj"));
}

}  // namespace
}  // namespace karst::test
