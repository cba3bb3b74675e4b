#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "adapters/import/heightmap_fixture.hpp"
#include "model_readers.hpp"

namespace karst::test {
namespace {

using Json = nlohmann::json;
using testing::ElementsAre;
using testing::UnorderedElementsAre;

MATCHER_P3(IsAt, x, y, z, "") { return length(arg - Vec3{1.0 * x, 1.0 * y, 1.0 * z}) < 1e-4; }

/// A glTF of one triangle, to which a test adds what it is about.
struct ModelKinds : testing::Test {
    Result<SkinFile> read(const std::string& name, const std::string& content) const {
        write_whole(folder.path() / name, content);
        return read_skin(folder.path() / name);
    }

    int add_view(const std::string& bytes) {
        gltf["bufferViews"].push_back(
            {{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}});
        buffer += bytes;
        return static_cast<int>(gltf["bufferViews"].size()) - 1;
    }

    template <class Number>
    int add(const std::vector<Number>& numbers, const char* type, int count) {
        const int component = std::is_floating_point_v<Number> ? 5126
                              : std::is_signed_v<Number>       ? 5122
                                                               : 5123;
        gltf["accessors"].push_back({{"bufferView", add_view(packed(numbers))},
                                     {"componentType", component},
                                     {"count", count},
                                     {"type", type}});
        return static_cast<int>(gltf["accessors"].size()) - 1;
    }

    Result<SkinFile> read_gltf(const char* extension = nullptr) {
        if (extension != nullptr) gltf["extensionsUsed"] = gltf["extensionsRequired"] = {extension};
        gltf["buffers"][0] = {{"uri", "my%20data+1.bin"}, {"byteLength", buffer.size()}};
        write_whole(folder.path() / "my data+1.bin", buffer);
        return read("a.gltf", gltf.dump());
    }

    Json& primitive() { return gltf["meshes"][0]["primitives"][0]; }
    void add_triangle() { primitive()["attributes"]["POSITION"] = add(corners, "VEC3", 3); }
    static auto is_triangle() {
        return UnorderedElementsAre(IsAt(0, 0, 0), IsAt(1, 0, 0), IsAt(0, 2, 0));
    }

    ScratchFolder folder;
    std::vector<float> corners = {0, 0, 0, 1, 0, 0, 0, 2, 0};
    std::string buffer;
    Json gltf =
        Json::parse(R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}]})");
};

TEST_F(ModelKinds, QuantizedGltfHasItsTrueSize) {
    primitive()["attributes"]["POSITION"] =
        add<std::int16_t>({0, 0, 0, 9, 32767, 0, 0, 9, 0, 32767, 0, 9}, "VEC3", 3);
    gltf["bufferViews"][0]["byteStride"] = 8;
    gltf["accessors"][0]["normalized"] = true;
    gltf["nodes"][0]["scale"] = {1, 2, 1};
    EXPECT_THAT(must(read_gltf("KHR_mesh_quantization")).mesh.positions, is_triangle());
}

TEST_F(ModelKinds, GltfInstancesAreAllThere) {
    add_triangle();
    gltf["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] =
        add<float>({0, 0, 0, 0, 0, 5}, "VEC3", 2);
    const TriangleMesh mesh = must(read_gltf("EXT_mesh_gpu_instancing")).mesh;
    EXPECT_EQ(mesh.indices.size(), 6U);
    EXPECT_THAT(mesh.positions, testing::Contains(IsAt(0, 2, 5)));
}

TEST_F(ModelKinds, MeshoptGltfIsUnpacked) {
    std::string bytes(meshopt_encodeVertexBufferBound(3, 12), '\0');
    bytes.resize(meshopt_encodeVertexBuffer(reinterpret_cast<unsigned char*>(bytes.data()),
                                            bytes.size(), corners.data(), 3, 12));
    add_triangle();
    buffer = bytes;
    gltf["bufferViews"][0]["buffer"] = 1;
    gltf["bufferViews"][0]["extensions"]["EXT_meshopt_compression"] = {{"buffer", 0},
                                                                       {"byteLength", bytes.size()},
                                                                       {"byteStride", 12},
                                                                       {"count", 3},
                                                                       {"mode", "ATTRIBUTES"}};
    gltf["buffers"][1] = Json::parse(
        R"({"byteLength":36,"extensions":{"EXT_meshopt_compression":{"fallback":true}}})");
    EXPECT_THAT(must(read_gltf("EXT_meshopt_compression")).mesh.positions, is_triangle());
}

TEST_F(ModelKinds, DracoGltfIsUnpacked) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const int position =
        builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    builder.SetAttributeValuesForFace(position, draco::FaceIndex(0), corners.data(), &corners[3],
                                      &corners[6]);
    draco::EncoderBuffer bytes;
    ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &bytes).ok());
    gltf["accessors"] = Json::parse(
        R"([{"componentType":5126,"count":3,"type":"VEC3"},{"componentType":5123,"count":3,"type":"SCALAR"}])");
    primitive() = {{"attributes", {{"POSITION", 0}}}, {"indices", 1}};
    primitive()["extensions"]["KHR_draco_mesh_compression"] = {
        {"bufferView", add_view({bytes.data(), bytes.size()})}, {"attributes", {{"POSITION", 0}}}};
    EXPECT_THAT(must(read_gltf("KHR_draco_mesh_compression")).mesh.positions, is_triangle());
}

TEST_F(ModelKinds, AGltfTextureIsTransformedAndAMissingImageIsAWarning) {
    add_triangle();
    primitive()["attributes"]["TEXCOORD_0"] = add<float>({0, 0, 1, 0, 0, 1}, "VEC2", 3);
    primitive()["material"] = 0;
    gltf.update(Json::parse(
        R"({"images":[{"uri":"lost%20one.png"}],"textures":[{"source":0}],"materials":[{"pbrMetallicRoughness":
        {"baseColorTexture":{"index":0,"extensions":{"KHR_texture_transform":{"offset":[0.5,0],"scale":[2,4]}}}}}]})"));
    const SkinFile file = must(read_gltf("KHR_texture_transform"));
    EXPECT_THAT(file.skin.vertices, testing::Contains(Skin::Vertex{{0, 2, 0}, {0.5, 4}}));
    EXPECT_THAT(file.warnings, ElementsAre(testing::HasSubstr("lost one.png")));
}

TEST_F(ModelKinds, AGltfHasItsDefaultMorphWeightsAndPose) {
    add_triangle();
    primitive()["targets"][0]["POSITION"] = add<float>({0, 0, 0, 0, 0, 0, 0, 2, 0}, "VEC3", 3);
    gltf["meshes"][0]["weights"] = {0.5};
    primitive()["attributes"]["JOINTS_0"] =
        add<std::uint16_t>({0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0}, "VEC4", 3);
    primitive()["attributes"]["WEIGHTS_0"] =
        add<float>({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, "VEC4", 3);
    gltf.update(Json::parse(
        R"({"skins":[{"joints":[1,2]}],"nodes":[{"mesh":0,"skin":0,"scale":[9,9,9]},{"children":[2]},{"translation":[0,0,7]}]})"));
    EXPECT_THAT(must(read_gltf()).mesh.positions,
                UnorderedElementsAre(IsAt(0, 0, 0), IsAt(1, 0, 7), IsAt(0, 3, 0)));
}

TEST_F(ModelKinds, AnyOtherRequiredExtensionIsRefusedByName) {
    add_triangle();
    EXPECT_TRUE(fails(read_gltf("KHR_gaussian_splatting"), ErrorCode::incompatible,
                      "KHR_gaussian_splatting"));
}

TEST_F(ModelKinds, MapCoordinatesKeepTheirPrecision) {
    const std::string points =
        "400000.25 5400456.125 0\n400001.25 5400456.125 0\n400000.25 5400458.125 0\n";
    const std::string header =
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty double x\nproperty double y\nproperty "
        "double z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n";
    add_triangle();
    gltf["nodes"][0]["translation"] = {400000.25, 5400456.125, 0};
    must(read_gltf());
    must(read("a.ply", header + points + "3 0 1 2\n"));
    must(read("a.obj",
              "v 400000.25 5400456.125 0\nv 400001.25 5400456.125 0\nv 400000.25 5400458.125 0\nf "
              "1 2 3\n"));
    for (const char* name : {"a.gltf", "a.ply", "a.obj"}) {
        EXPECT_THAT(must(read_mesh(folder.path() / name)).positions,
                    testing::Contains(IsAt(400001.25, 5400456.125, 0)))
            << name;
        EXPECT_THAT(must(read_skin(folder.path() / name)).skin.vertices,
                    testing::Contains(Skin::Vertex{{1, 0, 0}}))
            << name;
    }
}

std::string text_fbx(int version, const std::string& objects, const std::string& connections) {
    return "; FBX\nFBXHeaderExtension: {\nFBXHeaderVersion: 1003\nFBXVersion: " +
           std::to_string(version) + R"(
}
GlobalSettings: {
Properties70: {
P: "UpAxis", "int", "Integer", "",2
P: "UpAxisSign", "int", "Integer", "",1
P: "FrontAxis", "int", "Integer", "",1
P: "FrontAxisSign", "int", "Integer", "",-1
P: "CoordAxis", "int", "Integer", "",0
P: "CoordAxisSign", "int", "Integer", "",1
P: "UnitScaleFactor", "double", "Number", "",10
}
}
Objects: {
Geometry: 1, "Geometry::g", "Mesh" {
Vertices: *9 {
a: 0,0,0,10,0,0,0,0,20
}
PolygonVertexIndex: *3 {
a: 0,1,-3
}
}
Model: 2, "Model::m", "Mesh" {
Version: 232
}
)" + objects +
           "}\nConnections: {\nC: \"OO\",2,0\nC: \"OO\",1,2\n" + connections + "}\n";
}

TEST_F(ModelKinds, AnFbxIsUprightAndInMetres) {
    EXPECT_THAT(must(read("a.fbx", text_fbx(7400, "", ""))).mesh.positions, is_triangle());
    EXPECT_TRUE(fails(read("a.fbx", text_fbx(6100, "", "")), ErrorCode::incompatible, "FBX 6.1"));
}

TEST_F(ModelKinds, AnFbxIsPosedAndItsUnusedBlendShapeMovesNothing) {
    const std::string same = "*16 {\na: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1\n}\n";
    const std::string objects = R"(Deformer: 3, "Deformer::b", "BlendShape" {
Version: 100
}
Deformer: 4, "SubDeformer::c", "BlendShapeChannel" {
DeformPercent: 0
FullWeights: *1 {
a: 100
}
}
Geometry: 5, "Geometry::s", "Shape" {
Indexes: *1 {
a: 2
}
Vertices: *3 {
a: 0,0,20
}
Normals: *3 {
a: 0,0,0
}
}
Model: 6, "Model::bone", "LimbNode" {
Properties70: {
P: "Lcl Translation", "Lcl Translation", "", "A",30,0,0
}
}
Deformer: 7, "Deformer::skin", "Skin" {
Version: 101
}
Deformer: 8, "SubDeformer::cluster", "Cluster" {
Indexes: *1 {
a: 1
}
Weights: *1 {
a: 1
}
Transform: )" + same +
                                "TransformLink: " + same + "}\n";
    std::string connections;
    for (const char* pair : {"3,1", "4,3", "5,4", "6,0", "7,1", "8,7", "6,8"})
        connections += std::string("C: \"OO\",") + pair + '\n';
    EXPECT_THAT(must(read("a.fbx", text_fbx(7400, objects, connections))).mesh.positions,
                UnorderedElementsAre(IsAt(0, 0, 0), IsAt(4, 0, 0), IsAt(0, 2, 0)));
}

TEST_F(ModelKinds, ColladaIsUprightAndInMetres) {
    const std::string file =
        R"(<?xml version="1.0"?><COLLADA version="1.4.1"><asset><unit meter="0.5"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh><source id="p"><float_array id="f" count="9">0 0 0 2 0 0 0 0 4</float_array>
<technique_common><accessor source="#f" count="3" stride="3"><param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node id="n"><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>)";
    EXPECT_THAT(must(read("a.dae", file)).mesh.positions, is_triangle());
    EXPECT_TRUE(fails(read("a.dae", file.substr(0, 400)), ErrorCode::corrupt_data, "cut off"));
}

TEST_F(ModelKinds, MagicaVoxelHasItsColoursAndItsPlaces) {
    const auto numbers = [](const std::vector<std::uint32_t>& values) { return packed(values); };
    const auto text = [&](const std::string& words) {
        return numbers({static_cast<std::uint32_t>(words.size())}) + words;
    };
    const auto chunk = [&](const std::string& kind, const std::string& body) {
        return kind + text(body).insert(4, 4, '\0');
    };
    const auto vox = [&](const std::string& chunks) {
        return "VOX " + numbers({150}) + "MAIN" + numbers({0}) + text(chunks);
    };
    const std::string model =
        chunk("SIZE", numbers({1, 1, 2})) + chunk("XYZI", numbers({2, 0x01000000, 0xd8010000}));

    const SkinFile plain = must(read("a.vox", vox(model)));
    EXPECT_EQ(plain.mesh.indices.size(), 60U);
    EXPECT_THAT(plain.skin.vertices,
                testing::Contains(Skin::Vertex{{0, 0.1F, 0}, {}, {0xee, 0, 0, 255}}));

    const std::string placed =
        vox(model +
            chunk("nTRN", numbers({0, 0, 1, UINT32_MAX, 0, 1, 1}) + text("_t") + text("0 10 20")) +
            chunk("nSHP", numbers({1, 0, 1, 0, 0})) +
            chunk("RGBA", numbers(std::vector<std::uint32_t>(256, 0xff030201))));
    const SkinFile file = must(read("a.vox", placed));
    EXPECT_THAT(file.mesh.positions, testing::Contains(IsAt(0, 2.1, -1)));
    EXPECT_THAT(file.skin.vertices[0].colour, ElementsAre(1, 2, 3, 255));
    for (std::size_t size = 1; size < placed.size(); size += 7)
        EXPECT_TRUE(
            fails(read("a.vox", placed.substr(0, size)), ErrorCode::corrupt_data, "cut off"));
}

TEST(ChildProcess, AReaderThatCrashesOrHangsGivesAnError) {
    const auto ending_in = [](int signal) {
        return formats::read_in_child(0, [&] {
            static_cast<void>(std::raise(signal));
            return SkinFile{};
        });
    };
    EXPECT_TRUE(fails(ending_in(SIGABRT), ErrorCode::corrupt_data, "crashes"));
    EXPECT_TRUE(fails(ending_in(SIGALRM), ErrorCode::corrupt_data, "20 s"));
}

TEST(ChildProcess, AReaderThatTakesTooMuchMemoryGivesAnError) {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "the sanitizer ends a program that is out of memory";
#endif
    const auto read = formats::read_in_child(0, [] {
        SkinFile file;
        file.mesh.indices.reserve(std::size_t{1} << 30);
        return file;
    });
    EXPECT_TRUE(fails(read, ErrorCode::too_large, "2048 MB"));
}

}  // namespace
}  // namespace karst::test
