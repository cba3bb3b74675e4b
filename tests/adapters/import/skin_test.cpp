#include <gmock/gmock.h>

#include <fstream>

#include <karst/import.hpp>

#include "support/paths.hpp"
#include "support/png_writer.hpp"
#include "support/scratch_folder.hpp"
#include "support/worlds.hpp"

namespace karst::test {
namespace {

using Texel = std::array<std::uint8_t, 4>;

struct SkinFiles : testing::Test {
    std::filesystem::path write(const std::string& name, const std::string& content) const {
        std::ofstream(folder.path() / name, std::ios::binary) << content;
        return folder.path() / name;
    }

    ScratchFolder folder;
    std::string png = grey_png(2, 1, 8, std::string("\0\x10\x20", 3));
};

TEST_F(SkinFiles, AnObjHasItsCoordinatesColoursAndMaterials) {
    write("my map.png", png);
    write("a.mtl",
          "newmtl one\r\nKd 1 0.5 0\r\nmap_Kd -s 1 1 1 -clamp on C:\\art\\My Map.PNG\r\nnewmtl "
          "two\nmap_Kd lost.png\nnewmtl unused\n");
    const auto file =
        write("a.obj",
              "mtllib a.mtl\nv 0 0 0 1 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0.25 1\nvt 1 0\n"
              "usemtl one\nf 1/1 2/2 3/-1 4/9\nusemtl two\nf 3 2 1\n");
    const auto [mesh, skin, warnings] = must(read_skin(file));
    EXPECT_EQ(mesh.positions, must(read_mesh(file)).positions);
    EXPECT_EQ(mesh.indices, must(read_mesh(file)).indices);
    EXPECT_THAT(skin.triangle_finishes, testing::ElementsAre(0, 0, 1));
    ASSERT_EQ(skin.finishes.size(), 2);
    EXPECT_EQ(skin.finishes[0].name, "one");
    EXPECT_THAT(skin.finishes[0].colour, testing::ElementsAre(1, 0.5, 0));
    ASSERT_TRUE(skin.finishes[0].image);
    EXPECT_THAT(must(decode_image(*skin.finishes[0].image)).texels,
                testing::ElementsAre(Texel{16, 16, 16, 255}, Texel{32, 32, 32, 255}));
    EXPECT_FALSE(skin.finishes[1].image);
    EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("lost.png")));
    EXPECT_THAT(skin.vertices,
                testing::IsSupersetOf({Skin::Vertex{{0, 0, 0}, {0.25, 0}, {255, 0, 0, 255}},
                                       Skin::Vertex{{1, 1, 0}, {1, 1}}}));
}

TEST_F(SkinFiles, APlyHasItsColoursAndItsImage) {
    write("p.png", png);
    const Skin skin =
        must(read_skin(write("a.ply",
                             "ply\nformat ascii 1.0\ncomment TextureFile p.png\nelement vertex "
                             "3\nproperty float x\n"
                             "property float y\nproperty float z\nproperty uchar red\nproperty "
                             "float s\nproperty float t\nelement face 1\n"
                             "property list uchar int vertex_indices\nend_header\n0 0 0 7 0 0\n1 0 "
                             "0 8 1 0\n0 1 0 9 0 1\n3 2 0 1\n")))
            .skin;
    EXPECT_TRUE(skin.finishes[0].image);
    EXPECT_THAT(skin.vertices,
                testing::Contains(Skin::Vertex{{1, 0, 0}, {1, 1}, {8, 255, 255, 255}}));
}

TEST_F(SkinFiles, AnImageThatIsCutOffOrTooLargeIsRefused) {
    EXPECT_EQ(must(read_image(write("a.png", png))).columns, 2);
    EXPECT_TRUE(
        fails(read_image(write("b.png", png.substr(0, 45))), ErrorCode::corrupt_data, "b.png"));
    EXPECT_TRUE(fails(read_image(write("c.png", grey_png(20000, 2, 8, "x"))), ErrorCode::too_large,
                      "20000 by 2"));
    EXPECT_TRUE(
        fails(read_image(write("d.jpg", "\xff\xd8\xff\xe0 and no more")), ErrorCode::corrupt_data));
}

TEST_F(SkinFiles, TheCorpusHasJpegsAndEmbeddedImages) {
    const std::filesystem::path corpus = test::source_path("../shared/corpus/meshes");
    if (!exists(corpus)) GTEST_SKIP() << "there is no corpus at " << corpus;
    for (const auto& [name, count] :
         {std::pair{"spider.obj", 4}, {"fuze.obj", 1}, {"greenman.glb", 1}}) {
        const Skin skin = must(read_skin(corpus / name)).skin;
        EXPECT_EQ(std::ssize(skin.finishes), count) << name;
        for (const Finish& finish : skin.finishes) {
            ASSERT_TRUE(finish.image) << name;
            EXPECT_GT(must(decode_image(*finish.image)).rows, 1);
            EXPECT_FALSE(decode_image(std::span(*finish.image).first(finish.image->size() / 2)));
        }
    }
}

}  // namespace
}  // namespace karst::test
