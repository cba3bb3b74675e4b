#include <gmock/gmock.h>

#include <bit>

#include <karst/import.hpp>

#include "adapters/import/table_file.hpp"
#include "adapters/whole_file.hpp"
#include "support/paths.hpp"
#include "support/scratch_folder.hpp"

namespace karst::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;

const std::string mark = "\xef\xbb\xbf";

// Each sample holds this tetrahedron, whose volume is 4.
constexpr std::array<std::array<float, 3>, 4> corners = {
    {{2, 0, 0}, {0, 3, 0}, {0, 0, 4}, {0, 0, 0}}};
constexpr std::array<std::array<std::uint32_t, 3>, 4> faces = {
    {{0, 1, 2}, {3, 1, 0}, {3, 2, 1}, {3, 0, 2}}};

const std::string obj = "v 2 0 0\nv 0 3 0\nv 0 0 4\nv 0 0 0\nf 1 2 3\nf 4 2 1\nf 4 3 2\nf 4 1 3\n";

template <class Number>
std::string bytes_of(Number number, bool big_endian = false) {
    const auto bytes = std::bit_cast<std::array<char, 4>>(number);
    const bool reversed = big_endian != (std::endian::native == std::endian::big);
    return reversed ? std::string(bytes.rbegin(), bytes.rend()) : std::string(bytes.data(), 4);
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::string ply(const std::string& encoding) {
    std::string file = "ply\nformat " + encoding +
                       " 1.0\ncomment four faces\nelement vertex 4\n"
                       "property float x\nproperty float y\nproperty float z\nelement face 4\n"
                       "property list uchar int vertex_indices\nend_header\n";
    if (encoding == "ascii")
        return file + "2 0 0\n0 3 0\n0 0 4\n0 0 0\n3 0 1 2\n3 3 1 0\n3 3 2 1\n3 3 0 2";
    const bool big_endian = encoding == "binary_big_endian";
    for (const auto& corner : corners) {
        for (const float part : corner) file += bytes_of(part, big_endian);
    }
    for (const auto& face : faces) {
        file += '\3';
        for (const std::uint32_t index : face) file += bytes_of(index, big_endian);
    }
    return file;
}

std::string corner_bytes(const std::array<std::uint32_t, 3>& face) {
    std::string bytes;
    for (const std::uint32_t index : face) {
        for (const float part : corners[index]) bytes += bytes_of(part);
    }
    return bytes;
}

std::string binary_stl() {
    std::string file = "solid" + std::string(75, ' ') + bytes_of(4);
    for (const auto& face : faces) file += std::string(12, '\0') + corner_bytes(face) + "\0\0"s;
    return file;
}

std::string text_stl() {
    std::ostringstream file;
    file << "solid four\n";
    for (const auto& face : faces) {
        file << "facet normal 0 0 0\nouter loop\n";
        for (const std::uint32_t i : face) {
            file << "vertex " << corners[i][0] << ' ' << corners[i][1] << ' ' << corners[i][2]
                 << '\n';
        }
        file << "endloop\nendfacet\n";
    }
    return file.str() + "endsolid";
}

std::string gltf_buffer() {
    std::string bytes;
    for (const auto& face : faces) bytes += corner_bytes(face);
    return bytes;
}

std::string gltf(const std::string& nodes, const std::string& buffer_keys) {
    return R"({"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0]}],"nodes":[)" + nodes +
           R"(],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
           "accessors":[{"bufferView":0,"componentType":5126,"count":12,"type":"VEC3"}],
           "bufferViews":[{"buffer":0,"byteLength":144}],"buffers":[{)" +
           buffer_keys + R"("byteLength":144}]})";
}

std::string glb() {
    std::string json = gltf(R"({"mesh":0})", "");
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const auto json_bytes = static_cast<int>(json.size());
    return "glTF" + bytes_of(2) + bytes_of(28 + json_bytes + 144) + bytes_of(json_bytes) + "JSON" +
           json + bytes_of(144) + "BIN\0"s + gltf_buffer();
}

double volume_of(const TriangleMesh& mesh) {
    double sum = 0;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](std::size_t k) {
            return mesh.positions.at(mesh.indices.at(i + k));
        };
        sum += dot(corner(0), cross(corner(1), corner(2))) / 6;
    }
    return sum;
}

Vec3 size_of(const TriangleMesh& mesh) {
    const auto along = [&](double Vec3::* axis) {
        const auto [least, most] = std::ranges::minmax(mesh.positions, {}, axis);
        return most.*axis - least.*axis;
    };
    return {along(&Vec3::x), along(&Vec3::y), along(&Vec3::z)};
}

struct ReadMesh : testing::Test {
    Result<TriangleMesh> read(const std::string& extension, const std::string& content) const {
        const fs::path file = folder.path() / ("höhle mesh." + extension);
        write_whole(file, content);
        return read_mesh(file);
    }

    void expect_tetrahedron(const std::string& extension, const std::string& content) const {
        SCOPED_TRACE(content);
        const auto mesh = read(extension, content);
        ASSERT_TRUE(mesh) << mesh.error().message;
        EXPECT_EQ(mesh->positions.size(), 4U);
        EXPECT_EQ(mesh->indices.size(), 12U);
        EXPECT_NEAR(volume_of(*mesh), 4, 1e-5);
    }

    void expect_refused(const std::string& extension, const std::string& content,
                        const std::string& cause) const {
        const auto mesh = read(extension, content);
        ASSERT_FALSE(mesh) << content;
        EXPECT_EQ(mesh.error().code, ErrorCode::corrupt_data);
        EXPECT_THAT(mesh.error().message, AllOf(HasSubstr("mesh." + extension), HasSubstr(cause)));
    }

    ScratchFolder folder;
    std::vector<std::pair<std::string, std::string>> samples = {
        {"ply", ply("ascii")},
        {"ply", ply("binary_little_endian")},
        {"ply", ply("binary_big_endian")},
        {"stl", binary_stl()},
        {"stl", text_stl()},
        {"glb", glb()}};
};

TEST_F(ReadMesh, ReadsAndWeldsEachEncoding) {
    expect_tetrahedron("OBJ", obj);
    for (const auto& [extension, content] : samples) expect_tetrahedron(extension, content);
}

TEST_F(ReadMesh, TextKeepsItsShapeWithAMarkTabsOrOtherLineEnds) {
    for (const auto& [extension, text] :
         {std::pair{"obj", obj}, {"ply", ply("ascii")}, {"stl", text_stl()}}) {
        expect_tetrahedron(extension, mark + text);
        expect_tetrahedron(extension, replaced(text, " ", "\t"));
        expect_tetrahedron(extension, replaced(text, "\n", "\r\n"));
        expect_tetrahedron(extension, replaced(text, "\n", " \n\n  "));
        expect_refused(extension, "\xff\xfe" + text, "UTF-16");
    }
}

TEST_F(ReadMesh, TakesOnlyTheFacesOfAnObj) {
    expect_tetrahedron("obj", "# C:\\art\\\nmtllib gone.mtl\nusemtl rock\n" +
                                  replaced(obj, "f 4 1 3", "f -1/1/1 1//2 \\\n+3 # last") +
                                  "v 9 9 9 1 0 0\nl 1 5\np 5\n");
}

TEST_F(ReadMesh, CutsAConcavePolygonIntoTrianglesWithinIt) {
    const auto mesh = read("obj", "v 0 0 0\nv 4 0 0\nv 4 4 0\nv 2 1 0\nv 0 4 0\nf 1 2 3 4 5\n");
    ASSERT_TRUE(mesh) << mesh.error().message;
    double area = 0;
    for (std::size_t i = 0; i < mesh->indices.size(); i += 3) {
        const Vec3 first = mesh->positions[mesh->indices[i]];
        area += length(cross(mesh->positions[mesh->indices[i + 1]] - first,
                             mesh->positions[mesh->indices[i + 2]] - first)) /
                2;
    }
    EXPECT_DOUBLE_EQ(area, 10);
}

TEST_F(ReadMesh, AFaceMayHaveHundredsOfCorners) {
    std::string vertices, face = "f";
    for (int i = 1; i <= 300; ++i) {
        vertices += "v " + std::to_string(i) + ' ' + std::to_string(i * i) + " 0\n";
        face += ' ' + std::to_string(i);
    }
    const auto mesh = read("obj", vertices + face + "\nf 1 2 300\n");
    ASSERT_TRUE(mesh) << mesh.error().message;
    EXPECT_EQ(mesh->indices.size(), 3U * 299);
}

TEST_F(ReadMesh, ReadsBinaryFilesThatAssimpAloneGetsWrong) {
    expect_tetrahedron("stl", binary_stl() + "\n");
    std::string starts_with_line_feed = ply("binary_little_endian");
    starts_with_line_feed[starts_with_line_feed.find("end_header") + 11] = '\n';
    expect_tetrahedron("ply", starts_with_line_feed);
}

TEST_F(ReadMesh, AppliesNodeTransformsAndKeepsMirroredCopiesRightSideOut) {
    const std::string file = gltf(
        R"({"children":[1,2],"scale":[2,2,2]},{"mesh":0},{"mesh":0,"scale":[-1,1,1],"translation":[-1,0,0]})",
        R"("uri":"data.bin",)");
    expect_refused("gltf", file, "data.bin");
    write_whole(folder.path() / "data.bin", gltf_buffer());
    const auto mesh = read("gltf", mark + file);
    ASSERT_TRUE(mesh) << mesh.error().message;
    EXPECT_EQ(size_of(*mesh), (Vec3{10, 6, 8}));
    EXPECT_DOUBLE_EQ(volume_of(*mesh), 64);
}

TEST_F(ReadMesh, RefusesEveryTruncation) {
    for (const auto& [extension, content] : samples) {
        for (std::size_t size = 0; size < content.size(); ++size) {
            expect_refused(extension, content.substr(0, size), "");
        }
    }
    expect_refused("obj", obj.substr(0, obj.size() - 2), "line 8");
    expect_refused("obj", obj.substr(0, 12), "line 2");
}

TEST_F(ReadMesh, GivesASoundMeshOrAnErrorForEveryChangedByte) {
    samples.emplace_back("obj", obj);
    for (const auto& [extension, content] : samples) {
        for (std::size_t i = 0; i < content.size() * 2; ++i) {
            std::string changed = content;
            changed[i / 2] = static_cast<char>(changed[i / 2] ^ (i % 2 == 0 ? 0x01 : 0x7f));
            const auto mesh = read(extension, changed);
            EXPECT_TRUE(!mesh || std::isfinite(volume_of(*mesh))) << extension << " byte " << i / 2;
        }
    }
}

TEST_F(ReadMesh, RefusesCountsAndIndicesThatTheFileDoesNotBearOut) {
    expect_refused("ply", replaced(ply("ascii"), "vertex 4", "vertex 40000000"), "claims 40000000");
    expect_refused("ply", replaced(ply("ascii"), "3 3 0 2", "3 3 0 7"), "index 7");
    expect_refused("stl", binary_stl().replace(80, 4, bytes_of(9'000'000)), "claims 9000000");
    expect_refused("glb", glb().replace(12, 4, bytes_of(2'000'000'000)), "claims more");
    expect_refused("obj", obj + "f 1 2 5\n", "index 5");
    expect_refused("obj", replaced(obj, "v 2", "v nan"), "not finite");
}

TEST_F(ReadMesh, NamesWhatIsNoMeshFile) {
    EXPECT_EQ(read_mesh(folder.path() / "gone.obj").error().code, ErrorCode::not_found);
    EXPECT_THAT(read_mesh(folder.path()).error().message, HasSubstr("folder"));
    EXPECT_THAT(read("png", obj).error().message, HasSubstr("must end in .obj"));
    expect_refused("fbx", "", "empty");
    expect_refused("fbx", obj, "another kind");
    expect_refused("ply", obj, "not a PLY");
    expect_refused("stl", obj, "not an STL");
    expect_refused("glb", obj, "not a GLB");
    expect_refused("obj", "v 1 2 3\n", "no triangles");
}

TEST_F(ReadMesh, GivesTheListedTrianglesSizeAndVolumeOfEveryMeshInTheCorpus) {
    const fs::path corpus = test::source_path("../shared/corpus");
    if (!fs::exists(corpus)) GTEST_SKIP() << "there is no corpus at " << corpus;
    const auto rows = read_table(corpus / "meshes.tsv");
    EXPECT_GE(rows.size(), 13U);
    for (const auto& row : rows) {
        SCOPED_TRACE(row.at("file"));
        const auto mesh = read_mesh(corpus / row.at("file"));
        ASSERT_TRUE(mesh) << mesh.error().message;
        EXPECT_EQ(mesh->indices.size(), 3 * std::stoul(row.at("triangles")));
        const double unit = row.at("format") == "fbx" ? 0.01 : 1;
        const Vec3 size{std::stod(row.at("size_x")), std::stod(row.at("size_y")),
                        std::stod(row.at("size_z"))};
        EXPECT_LT(length(size_of(*mesh) / unit - size), 1e-5 * length(size));
        if (row.at("volume").empty()) continue;
        EXPECT_NEAR(volume_of(*mesh) / std::pow(unit, 3) / std::stod(row.at("volume")), 1, 1e-4);
    }
}

}  // namespace
}  // namespace karst::test
