#include <algorithm>
#include <cmath>

#include "gltf_library.hpp"
#include "mesh_writers.hpp"

namespace karst::formats {
namespace {

using Triple = std::array<float, 3>;

/// glTF has only floats, so vertices are relative to a nearby point that floats hold exactly. For a
/// volume near the world's origin it is the origin, and the node has no transform.
WorldPos local_origin(WorldPos centre) {
    const auto snap = [](double metres) { return std::trunc(metres / 1024) * 1024; };
    return {snap(centre.x), snap(centre.y), snap(centre.z)};
}

Triple to_floats(Vec3 v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// Gives its number.
template <class Value>
int add_accessor(tinygltf::Model& file, const std::vector<Value>& values) {
    constexpr bool is_index = std::is_integral_v<Value>;
    if (file.buffers.empty()) file.buffers.emplace_back();
    std::vector<unsigned char>& bytes = file.buffers[0].data;
    tinygltf::BufferView& view = file.bufferViews.emplace_back();
    view.buffer = 0;
    view.byteOffset = bytes.size();
    view.byteLength = values.size() * sizeof(Value);
    view.target = is_index ? TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER : TINYGLTF_TARGET_ARRAY_BUFFER;
    const auto* first = reinterpret_cast<const unsigned char*>(values.data());
    bytes.insert(bytes.end(), first, first + view.byteLength);
    tinygltf::Accessor& accessor = file.accessors.emplace_back();
    accessor.count = values.size();
    accessor.type = is_index ? TINYGLTF_TYPE_SCALAR : TINYGLTF_TYPE_VEC3;
    accessor.componentType =
        is_index ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT : TINYGLTF_COMPONENT_TYPE_FLOAT;
    return accessor.bufferView = static_cast<int>(file.bufferViews.size()) - 1;
}

// One for all materials, because one for each would be open along their borders.
tinygltf::Primitive add_primitive(tinygltf::Model& file, const MeshedVolume& meshed,
                                  WorldPos origin) {
    const Surface& surface = meshed.surface;
    std::vector<Triple> positions, normals, colours;
    for (const WorldPos position : surface.positions)
        positions.push_back(to_floats(position - origin));
    for (const Float3 normal : surface.normals) {
        const Vec3 unit = normalized({normal.x, normal.y, normal.z});
        normals.push_back(to_floats(unit != Vec3{} ? unit : Vec3{0, 1, 0}));
    }
    for (const Vec3 colour : meshed.colours) colours.push_back(to_floats(colour));
    tinygltf::Primitive primitive;
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.material = 0;
    primitive.attributes["POSITION"] = add_accessor(file, positions);
    for (int axis = 0; axis < 3; ++axis) {
        const auto [least, most] =
            std::ranges::minmax(positions, {}, [&](const Triple& p) { return p[axis]; });
        file.accessors.back().minValues.push_back(least[axis]);
        file.accessors.back().maxValues.push_back(most[axis]);
    }
    primitive.attributes["NORMAL"] = add_accessor(file, normals);
    primitive.attributes["COLOR_0"] = add_accessor(file, colours);
    primitive.indices = add_accessor(file, surface.indices);
    return primitive;
}

}  // namespace

Result<> write_glb(std::span<const MeshedVolume> volumes, std::ostream& out) {
    tinygltf::Model file;
    file.asset.generator = "Karst";
    file.defaultScene = 0;
    file.scenes.emplace_back().name = "world";
    if (!volumes.empty()) {
        file.materials.emplace_back().name = "ground";
        file.materials[0].pbrMetallicRoughness.metallicFactor =
            0;  // The default is polished metal.
    }
    for (const MeshedVolume& meshed : volumes) {
        const WorldPos origin = local_origin(meshed.centre);
        tinygltf::Node& node = file.nodes.emplace_back();
        node.name = meshed.name;
        if (origin != WorldPos{}) node.translation = {origin.x, origin.y, origin.z};
        node.mesh = static_cast<int>(file.meshes.size());
        file.scenes[0].nodes.push_back(node.mesh);
        file.meshes.emplace_back().name = meshed.name;
        file.meshes.back().primitives = {add_primitive(file, meshed, origin)};
    }
    try {
        // The caller reports a stream that has failed, with the cause.
        if (tinygltf::TinyGLTF().WriteGltfSceneToStream(&file, out, false, true) || !out) return {};
    } catch (const std::exception&) {
        return Error{.message = "the name of a volume is not UTF-8"};
    }
    return Error{ErrorCode::io, "it could not be written"};
}

}  // namespace karst::formats
