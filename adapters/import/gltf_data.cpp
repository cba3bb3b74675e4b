#include "gltf_data.hpp"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace karst::formats {
namespace {

using Octets = std::span<const unsigned char>;

constexpr std::size_t max_count = std::size_t{1} << 26;

void require(bool holds, const char* fault) {
    if (!holds) throw std::runtime_error(fault);
}

Octets part_of(Octets bytes, std::size_t offset, std::size_t size) {
    require(offset <= bytes.size() && size <= bytes.size() - offset,
            "data lies past the end of its buffer");
    return bytes.subspan(offset, size);
}

template <class Number>
double load(Octets bytes, std::size_t offset) {
    Number number{};
    std::memcpy(&number, part_of(bytes, offset, sizeof number).data(), sizeof number);
    return number;
}

double number_at(Octets bytes, std::size_t offset, int type) {
    switch (type) {
        case TINYGLTF_COMPONENT_TYPE_BYTE: return load<std::int8_t>(bytes, offset);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return load<std::uint8_t>(bytes, offset);
        case TINYGLTF_COMPONENT_TYPE_SHORT: return load<std::int16_t>(bytes, offset);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return load<std::uint16_t>(bytes, offset);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return load<std::uint32_t>(bytes, offset);
        case TINYGLTF_COMPONENT_TYPE_FLOAT: return load<float>(bytes, offset);
        default: throw std::runtime_error("an accessor has no known type");
    }
}

void normalize(Numbers& numbers, int type) {
    const int bits = 8 * tinygltf::GetComponentSizeInBytes(type);
    const bool is_signed =
        type == TINYGLTF_COMPONENT_TYPE_BYTE || type == TINYGLTF_COMPONENT_TYPE_SHORT;
    if (bits != 8 && bits != 16) return;
    const double most = (1 << (is_signed ? bits - 1 : bits)) - 1;
    for (double& value : numbers.values) value = std::max(value / most, -1.0);
}

std::size_t whole(const tinygltf::Value& object, const char* key) {
    const double number = object.Has(key) ? object.Get(key).GetNumberAsDouble() : 0;
    require(number >= 0 && number <= INT32_MAX, "a count or an offset is out of range");
    return static_cast<std::size_t>(number);
}

std::vector<unsigned char> unpack_meshopt(const tinygltf::Model& model,
                                          const tinygltf::Value& how) {
    const Octets packed = part_of(model.buffers.at(whole(how, "buffer")).data,
                                  whole(how, "byteOffset"), whole(how, "byteLength"));
    const std::size_t count = whole(how, "count"), stride = whole(how, "byteStride");
    const auto word = [&](const char* key) {
        return how.Has(key) ? how.Get(key).Get<std::string>() : "";
    };
    const bool is_vertices = word("mode") == "ATTRIBUTES";
    require(count <= max_count && (is_vertices ? stride > 0 && stride % 4 == 0 && stride <= 256
                                               : stride == 2 || stride == 4),
            "compressed data has no valid size");
    std::vector<unsigned char> bytes(count * stride);
    auto* decode = &meshopt_decodeVertexBuffer;
    if (word("mode") == "TRIANGLES") decode = &meshopt_decodeIndexBuffer;
    if (word("mode") == "INDICES") decode = &meshopt_decodeIndexSequence;
    require(decode(bytes.data(), count, stride, packed.data(), packed.size()) == 0,
            "compressed data is damaged");
    if (word("filter") == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
    if (word("filter") == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
    if (word("filter") == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
    return bytes;
}

bool is_used(const std::string& attribute) {
    return attribute != "NORMAL" && attribute != "TANGENT" && !attribute.starts_with('_');
}

}  // namespace

std::span<const unsigned char> GltfData::view(int index) {
    const tinygltf::BufferView& view = model_.bufferViews.at(index);
    const auto packed = view.extensions.find(meshopt_extension);
    if (packed == view.extensions.end())
        return part_of(model_.buffers.at(view.buffer).data, view.byteOffset, view.byteLength);
    const auto [known, is_new] = unpacked_.try_emplace(index);
    if (is_new) known->second = unpack_meshopt(model_, packed->second);
    return known->second;
}

Numbers GltfData::accessor(int index) {
    const tinygltf::Accessor& accessor = model_.accessors.at(index);
    const int type = accessor.componentType;
    const auto width = static_cast<std::size_t>(tinygltf::GetNumComponentsInType(accessor.type));
    const auto size = static_cast<std::size_t>(tinygltf::GetComponentSizeInBytes(type));
    require(accessor.count <= max_count && width <= 16 && size <= 4,
            "an accessor has no valid size");
    Numbers numbers{.width = width};
    if (accessor.bufferView >= 0) {
        const Octets bytes = view(accessor.bufferView);
        const std::size_t stride =
            std::max(model_.bufferViews[accessor.bufferView].byteStride, width * size);
        for (std::size_t i = 0; i < accessor.count * width; ++i)
            numbers.values.push_back(number_at(
                bytes, accessor.byteOffset + i / width * stride + i % width * size, type));
    }
    numbers.values.resize(accessor.count * width);
    const auto& sparse = accessor.sparse;
    for (int i = 0; sparse.isSparse && i < sparse.count; ++i) {
        const auto n = static_cast<std::size_t>(i);
        const std::size_t index_size =
            tinygltf::GetComponentSizeInBytes(sparse.indices.componentType);
        const double at =
            number_at(view(sparse.indices.bufferView), sparse.indices.byteOffset + n * index_size,
                      sparse.indices.componentType);
        require(at >= 0 && at < static_cast<double>(accessor.count),
                "a sparse index is out of range");
        for (std::size_t k = 0; k < width; ++k) {
            numbers.values[static_cast<std::size_t>(at) * width + k] =
                number_at(view(sparse.values.bufferView),
                          sparse.values.byteOffset + (n * width + k) * size, type);
        }
    }
    if (accessor.normalized) normalize(numbers, type);
    return numbers;
}

std::map<std::string, Numbers> GltfData::attributes(const tinygltf::Primitive& primitive) {
    std::map<std::string, Numbers> found;
    if (primitive.extensions.contains(draco_extension)) add_draco(primitive, found);
    for (const auto& [name, index] : primitive.attributes) {
        if (is_used(name) && !found.contains(name)) found[name] = accessor(index);
    }
    if (primitive.indices >= 0 && !found.contains("indices"))
        found["indices"] = accessor(primitive.indices);
    return found;
}

void GltfData::add_draco(const tinygltf::Primitive& primitive,
                         std::map<std::string, Numbers>& found) {
    const tinygltf::Value& how = primitive.extensions.at(draco_extension);
    const Octets bytes = view(static_cast<int>(whole(how, "bufferView")));
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    require(decoded.ok() && how.Has("attributes"), "its Draco data is damaged");
    const draco::Mesh& mesh = *decoded.value();
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh.face(face))
            found["indices"].values.push_back(corner.value());
    }
    for (const std::string& name : how.Get("attributes").Keys()) {
        if (!is_used(name)) continue;
        const auto* attribute = mesh.GetAttributeByUniqueId(
            static_cast<std::uint32_t>(whole(how.Get("attributes"), name.c_str())));
        require(attribute != nullptr && attribute->num_components() > 0,
                "its Draco data lacks an attribute");
        Numbers& numbers = found[name];
        numbers.width = attribute->num_components();
        numbers.values.resize(mesh.num_points() * numbers.width);
        for (draco::PointIndex point(0); point < mesh.num_points(); ++point)
            attribute->ConvertValue(attribute->mapped_index(point),
                                    &numbers.values[point.value() * numbers.width]);
        const tinygltf::Accessor& accessor = model_.accessors.at(primitive.attributes.at(name));
        if (accessor.normalized && !attribute->normalized())
            normalize(numbers, accessor.componentType);
    }
}

}  // namespace karst::formats
