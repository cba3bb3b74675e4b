#include <fstream>
#include <numbers>
#include <set>

#include <karst/scene.hpp>

#include "support/paths.hpp"
#include "support/picture.hpp"
#include "support/png_writer.hpp"
#include "support/scratch_folder.hpp"

namespace karst::test {
namespace {

using PieceMap = std::map<PieceId, Piece>;

/// A barrel, 2 m high and 1 m across. An image of bands is wrapped round it once, with the seam
/// at +X, and its two lids are red.
class Looks : public testing::Test {
protected:
    static constexpr int staves = 32;

    Looks() {
        std::ofstream obj(folder.path() / "barrel.obj");
        obj << "mtllib barrel.mtl\n";
        for (int i = 0; i <= staves; ++i) {
            const double angle = 2 * std::numbers::pi * (i % staves) / staves;
            for (const int up : {0, 1}) {
                obj << "v " << std::cos(angle) / 2 << ' ' << 2 * up - 1 << ' '
                    << -std::sin(angle) / 2 << "\nvt " << 1.0 * i / staves << ' ' << up << '\n';
            }
        }
        obj << "usemtl side\n";
        for (int first = 1; first < 2 * staves; first += 2) {
            obj << 'f';
            for (const int step : {0, 2, 3, 1}) obj << ' ' << first + step << '/' << first + step;
            obj << '\n';
        }
        obj << "usemtl lid\nf";
        for (int i = 0; i < staves; ++i) obj << ' ' << 2 * i + 2;
        obj << "\nf";
        for (int i = staves; i > 0; --i) obj << ' ' << 2 * i - 1;
        std::ofstream(folder.path() / "barrel.mtl")
            << "newmtl side\nmap_Kd bands.png\nnewmtl lid\nKd 1 0 0\n";
        std::vector<std::uint16_t> texels(64);
        for (std::size_t i = 0; i < texels.size(); ++i)
            texels[i] = static_cast<std::uint16_t>(i * 83 % 256);
        write_grey_png(folder.path() / "bands.png", 8, 8, 8, texels);
    }

    static World object_world(const std::string& keys, const std::filesystem::path& from,
                              const WorldOptions& options = {}) {
        const Scene scene = must(parse_scene("[[volume]]\nname = 'thing'\nkind = 'object'\n" + keys,
                                             from / "scene.toml"));
        EXPECT_TRUE(scene.warnings.empty());
        World world = must(World::create(scene.layout, options));
        must(world.add_viewer({}));
        return world;
    }
    World barrel(const std::string& keys = "", const WorldOptions& options = {}) const {
        return object_world("mesh = 'barrel.obj'\n" + keys, folder.path(), options);
    }

    ScratchFolder folder;
};

void follow_pieces(World& world, PieceMap& pieces, bool of_collision = false) {
    world.update(0);
    world.finish_meshing();
    for (const MeshBatch& batch :
         of_collision ? world.take_collision_batches() : world.take_batches()) {
        for (const PieceId& id : batch.removed) pieces.erase(id);
        for (const Piece& piece : batch.pieces) pieces.insert_or_assign(piece.id, piece);
    }
}

using Corners = std::array<Picture::Corner, 3>;

struct ShownTriangle {
    Corners corners;
    Section section;
    VolumeId volume;

    Vec3 middle() const {
        return (corners[0].position + corners[1].position + corners[2].position) / 3;
    }
};

std::vector<ShownTriangle> shown_by(World& world) {
    PieceMap pieces;
    follow_pieces(world, pieces);
    std::vector<ShownTriangle> triangles;
    for (const auto& [id, piece] : pieces) {
        const Mesh& mesh = piece.mesh;
        const auto corner = [&, &transform = piece.transform](std::size_t i) {
            const std::uint32_t index = mesh.indices[i];
            const auto [x, y, z] = mesh.positions[index];
            return Picture::Corner{transform.to_world({x, y, z}) - WorldPos{}, mesh.uvs[index],
                                   mesh.colours[index]};
        };
        for (const Section& section : mesh.sections) {
            for (std::size_t i = section.first_index; i < section.first_index + section.index_count;
                 i += 3)
                triangles.push_back(
                    {{corner(i), corner(i + 1), corner(i + 2)}, section, id.volume});
        }
    }
    return triangles;
}

/// With its bounds fitted into 2 m around the origin.
std::vector<ShownTriangle> shown_by(const Skin& skin) {
    const auto range = [&](float Float3::* axis) {
        const auto [low, high] = std::ranges::minmax(
            skin.vertices, {}, [&](const Skin::Vertex& v) { return v.position.*axis; });
        return std::pair<double, double>{low.position.*axis, high.position.*axis};
    };
    const auto [x, y, z] = std::array{range(&Float3::x), range(&Float3::y), range(&Float3::z)};
    const Vec3 low{x.first, y.first, z.first};
    const Vec3 size = Vec3{x.second, y.second, z.second} - low;
    std::vector<ShownTriangle> triangles(skin.triangle_finishes.size());
    for (std::size_t i = 0; i < skin.indices.size(); ++i) {
        const auto& [at, uv, colour] = skin.vertices[skin.indices[i]];
        triangles[i / 3].corners[i % 3] = {
            (Vec3{at.x, at.y, at.z} - low - size / 2) * (2 / std::max({size.x, size.y, size.z})),
            uv, colour};
        triangles[i / 3].section.finish = skin.triangle_finishes[i / 3];
    }
    return triangles;
}

/// The largest share of the model's pixels, from three sides, that the world shows otherwise.
double change_of_looks(World& world) {
    const Volume volume = *world.volume("thing");
    const auto before = shown_by(*volume.def().object->skin);
    const auto after = shown_by(world);
    std::vector<Image> images(volume.finishes().size());
    std::ranges::transform(volume.finishes(), images.begin(), [](const Finish& finish) {
        return finish.image ? must(decode_image(*finish.image)) : Image{};
    });
    const auto picture = [&](const std::vector<ShownTriangle>& triangles, Vec3 degrees) {
        Picture drawn(Rotation::from_degrees(degrees), 2.6);
        for (const ShownTriangle& triangle : triangles) {
            const Image& image = images[triangle.section.finish];
            drawn.draw(triangle.corners, volume.finishes()[triangle.section.finish],
                       image.texels.empty() ? nullptr : &image);
        }
        return drawn;
    };
    double most = 0;
    for (const Vec3 degrees : {Vec3{10, 15, 0}, Vec3{20, -100, 0}, Vec3{-50, 160, 0}})
        most = std::max(most, picture(before, degrees).share_missing_in(picture(after, degrees)));
    return most;
}

TEST_F(Looks, ATexturedModelLooksTheSameOnceItIsDestructible) {
    for (const std::string style : {"contoured", "smooth"}) {
        World world = barrel("style = '" + style + "'");
        EXPECT_LT(change_of_looks(world), 0.01) << style;
    }
}

TEST_F(Looks, ThePicturesTellWhenAModelIsTurned) {
    World world = barrel("rotation = [0, 45, 0]");
    EXPECT_GT(change_of_looks(world), 0.5);
}

TEST_F(Looks, TheModelsOfTheCorpusLookTheSameToo) {
    const std::filesystem::path corpus = test::source_path("../shared/corpus/meshes");
    if (!exists(corpus)) GTEST_SKIP() << "there is no corpus at " << corpus;
    for (const auto& [keys, most] :
         std::map<std::string, double>{{"mesh = 'spot.obj'\ntexture = 'spot_texture.png'", 0.01},
                                       {"mesh = 'fuze.obj'", 0.03},
                                       {"mesh = 'spider.obj'\nmin_thickness = 0.01", 0.02},
                                       {"mesh = 'colour_sphere.ply'", 0.01},
                                       {"mesh = 'greenman.glb'", 0.02}}) {
        World world = object_world("cells = 128\n" + keys, corpus);
        EXPECT_LT(change_of_looks(world), most) << keys;
    }
}

TEST_F(Looks, NoTriangleSmearsAcrossASeam) {
    World world = barrel();
    int at_seam = 0;
    for (const ShownTriangle& triangle : shown_by(world)) {
        if (triangle.section.finish != 0) continue;
        const auto& [a, b, c] = triangle.corners;
        const auto [least, most] = std::minmax({a.uv.x, b.uv.x, c.uv.x});
        ASSERT_LT(most - least, 0.04);
        at_seam += least < 1e-3 || most > 1 - 1e-3 ? 1 : 0;
    }
    EXPECT_GT(at_seam, 90);
}

TEST_F(Looks, CutFacesAreASectionOfTheirOwnWithProjectedCoordinates) {
    World world =
        barrel("cut = {colour = [0, 1, 0], tiling = 3}\noutside = 'dirt'\ninside = 'gold'");
    const Volume volume = *world.volume("thing");
    ASSERT_EQ(volume.finishes().size(), 3);
    EXPECT_EQ(volume.finishes()[2].colour, (std::array<double, 3>{0, 1, 0}));
    const WorldPos centre{0.5, 0.2, 0};
    must(world.edit(Dig{{Sphere{centre, 0.3}}}));
    int cut = 0;
    for (const ShownTriangle& triangle : shown_by(world)) {
        const Vec3 middle = triangle.middle();
        const bool is_cut = triangle.section.finish == 2;
        ASSERT_EQ(triangle.section.material, volume.find_material(is_cut ? "gold" : "dirt"));
        if (std::hypot(middle.x, middle.z) < 0.45 && std::abs(middle.y) < 0.9) {
            ASSERT_TRUE(is_cut);
        }
        if (!is_cut) continue;
        ++cut;
        ASSERT_NEAR(length(WorldPos{} + middle - centre), 0.3, 0.03);
        const auto& [at, uv, colour] = triangle.corners[0];
        ASSERT_LT(std::min(std::abs(uv.x - 3 * at.x), std::abs(uv.x - 3 * at.z)), 1e-4);
        ASSERT_LT(std::min(std::abs(uv.y + 3 * at.y), std::abs(uv.y - 3 * at.z)), 1e-4);
    }
    EXPECT_GT(cut, 300);
}

TEST_F(Looks, CollisionTellsOutsideFromInsideInTheHostsUnits) {
    World world = barrel("outside = 'dirt'\ninside = 'gold'",
                         {.mesh_output = {.up = UpAxis::z, .units_per_metre = 100}});
    must(world.edit(Dig{{Sphere{{0.5, 0.2, 0}, 0.3}}}));
    PieceMap pieces;
    follow_pieces(world, pieces, true);
    std::set<std::string> names;
    double top = 0;
    for (const auto& [id, piece] : pieces) {
        ASSERT_EQ(piece.mesh.triangle_materials.size() * 3, piece.mesh.indices.size());
        for (const MaterialId material : piece.mesh.triangle_materials)
            names.insert((*piece.palette)[material.value - 1].name);
        for (const auto& [x, y, z] : piece.mesh.positions)
            top = std::max(top, piece.transform.to_world({x, y, z}).z);
    }
    EXPECT_EQ(names, (std::set<std::string>{"dirt", "gold"}));
    EXPECT_NEAR(top, 100, 2);
}

TEST_F(Looks, FragmentsAndTheirFragmentsInheritThem) {
    World world = barrel("cut.material = 'wood'\ninside = 'gold'");
    for (const double height : {-0.4, 0.4})
        must(world.edit(Dig{{Box{.centre = {0, height, 0}, .size = {2, 0.15, 2}}}}));
    ASSERT_EQ(world.fragments().size(), 2);
    std::map<VolumeId, std::set<int>> finishes;
    for (const ShownTriangle& triangle : shown_by(world)) {
        const Volume volume = *world.volume(triangle.volume);
        const Finish& finish = volume.finishes()[triangle.section.finish];
        const Vec3 middle = triangle.middle();
        finishes[triangle.volume].insert(triangle.section.finish);
        if (std::hypot(middle.x, middle.z) < 0.45) {
            ASSERT_EQ(finish.name, std::abs(middle.y) > 0.9 ? "lid" : "wood");
        }
        if (finish.name == "wood") {
            ASSERT_EQ(triangle.section.material, volume.find_material("gold"));
        } else if (finish.name == "side") {
            ASSERT_TRUE(finish.image);
            ASSERT_NEAR(triangle.corners[0].uv.y, (1 - triangle.corners[0].position.y) / 2, 1e-3);
        }
    }
    ASSERT_EQ(finishes.size(), 3);
    for (const auto& [volume, used] : finishes) EXPECT_TRUE(used.contains(0) && used.contains(2));
}

}  // namespace
}  // namespace karst::test
