#include <algorithm>
#include <cmath>
#include <numeric>

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "gltf_data.hpp"
#include "model_readers.hpp"

namespace karst::formats {
namespace {

using Attributes = std::map<std::string, Numbers>;

glm::dvec3 vector_at(const Numbers& numbers, std::size_t i) {
    return {numbers.at(i, 0), numbers.at(i, 1), numbers.at(i, 2)};
}

glm::dmat4 transform_of(const Numbers& moves, const Numbers& turns, const Numbers& scales,
                        std::size_t i) {
    glm::dmat4 matrix(1);
    if (!turns.values.empty())
        matrix = glm::mat4_cast(glm::normalize(glm::dquat(turns.at(i, 3), vector_at(turns, i))));
    for (int axis = 0; axis < 3 && !scales.values.empty(); ++axis)
        matrix[axis] *= scales.at(i, axis);
    if (!moves.values.empty()) matrix[3] = {vector_at(moves, i), 1};
    return matrix;
}

/// Which coordinates a material's image takes, and how it moves them.
struct Mapping {
    explicit Mapping(const tinygltf::TextureInfo& texture) : set(texture.texCoord) {
        const auto found = texture.extensions.find(texture_transform_extension);
        if (found == texture.extensions.end()) return;
        const tinygltf::Value& how = found->second;
        for (const auto& [key, pair] : {std::pair("offset", &offset), {"scale", &scale}}) {
            if (how.Has(key) && how.Get(key).ArrayLen() == 2)
                *pair = {how.Get(key).Get(0).GetNumberAsDouble(),
                         how.Get(key).Get(1).GetNumberAsDouble()};
        }
        if (how.Has("rotation")) turn = how.Get("rotation").GetNumberAsDouble();
        if (how.Has("texCoord")) set = how.Get("texCoord").GetNumberAsInt();
    }

    Float2 of(glm::dvec2 uv) const {
        uv *= scale;
        return to_uv(offset.x + std::cos(turn) * uv.x + std::sin(turn) * uv.y,
                     offset.y - std::sin(turn) * uv.x + std::cos(turn) * uv.y);
    }

    int set;
    glm::dvec2 offset{0}, scale{1};
    double turn = 0;
};

std::vector<std::uint32_t> triangles_of(const Attributes& attributes, int mode) {
    std::vector<std::uint32_t> list(attributes.at("POSITION").size()), triangles;
    std::iota(list.begin(), list.end(), 0U);
    if (const auto given = attributes.find("indices"); given != attributes.end()) {
        list.clear();
        for (const double index : given->second.values)
            list.push_back(index >= 0 && index < UINT32_MAX ? static_cast<std::uint32_t>(index)
                                                            : UINT32_MAX);
    }
    if (mode == TINYGLTF_MODE_TRIANGLES) return list;
    for (std::size_t i = 0; i + 2 < list.size(); ++i) {
        if (mode == TINYGLTF_MODE_TRIANGLE_FAN)
            triangles.insert(triangles.end(), {list[0], list[i + 1], list[i + 2]});
        if (mode == TINYGLTF_MODE_TRIANGLE_STRIP)
            triangles.insert(triangles.end(), {list[i + i % 2], list[i + 1 - i % 2], list[i + 2]});
    }
    return triangles;
}

class GltfReader {
public:
    GltfReader(const tinygltf::Model& file, ModelBuilder& model)
        : file_(file), data_(file), model_(model) {}

    Result<> read() {
        if (Result<> placed = place_nodes(); !placed) return placed;
        for (const int index : nodes_in_scene()) {
            const tinygltf::Node& node = file_.nodes[index];
            if (node.mesh < 0) continue;
            // Joints alone place a skinned mesh.
            const std::vector<glm::dmat4> copies =
                copies_of(node, node.skin < 0 ? places_[index] : glm::dmat4(1));
            for (const tinygltf::Primitive& primitive : file_.meshes.at(node.mesh).primitives) {
                if (!primitive.attributes.contains("POSITION")) continue;
                const Part part = part_of(node, primitive);
                for (const glm::dmat4& copy : copies) {
                    Result<> added = model_.add(part, copy, primitive.material,
                                                [&] { return finish_of(primitive.material); });
                    if (!added) return added;
                }
            }
        }
        return {};
    }

private:
    /// Those given and all under them, level by level.
    std::vector<int> with_descendants(std::vector<int> nodes) const {
        for (std::size_t i = 0; i < nodes.size() && nodes.size() <= file_.nodes.size(); ++i) {
            const std::vector<int>& children = file_.nodes.at(nodes[i]).children;
            nodes.insert(nodes.end(), children.begin(), children.end());
        }
        return nodes;
    }

    Result<> place_nodes() {
        std::vector<int> parents(file_.nodes.size(), -1);
        for (int i = 0; i < std::ssize(parents); ++i) {
            for (const int child : file_.nodes[i].children) {
                if (std::exchange(parents.at(child), i) >= 0)
                    return damaged("a node has two parents");
            }
        }
        for (int i = 0; i < std::ssize(parents); ++i) {
            if (parents[i] < 0) roots_.push_back(i);
        }
        const std::vector<int> all = with_descendants(roots_);
        if (all.size() != parents.size()) return damaged("a node is its own ancestor");
        places_.resize(all.size());
        for (const int i : all) {
            const tinygltf::Node& node = file_.nodes[i];
            const glm::dmat4 own =
                node.matrix.size() == 16
                    ? glm::make_mat4(node.matrix.data())
                    : transform_of({node.translation, 3}, {node.rotation, 4}, {node.scale, 3}, 0);
            places_[i] = parents[i] < 0 ? own : places_[parents[i]] * own;
        }
        return {};
    }

    std::vector<int> nodes_in_scene() const {
        std::vector<int> nodes = with_descendants(
            file_.scenes.empty() ? roots_ : file_.scenes.at(std::max(file_.defaultScene, 0)).nodes);
        for (const int index : nodes) static_cast<void>(file_.nodes.at(index));
        return nodes;
    }

    std::vector<glm::dmat4> copies_of(const tinygltf::Node& node, const glm::dmat4& place) {
        const auto found = node.extensions.find(instancing_extension);
        if (found == node.extensions.end() || !found->second.Has("attributes")) return {place};
        const tinygltf::Value& names = found->second.Get("attributes");
        const auto values = [&](const char* name) {
            return names.Has(name) ? data_.accessor(names.Get(name).GetNumberAsInt()) : Numbers{};
        };
        const Numbers moves = values("TRANSLATION"), turns = values("ROTATION"),
                      scales = values("SCALE");
        std::vector<glm::dmat4> copies(std::max({moves.size(), turns.size(), scales.size()}));
        for (std::size_t i = 0; i < copies.size(); ++i)
            copies[i] = place * transform_of(moves, turns, scales, i);
        return copies;
    }

    Part part_of(const tinygltf::Node& node, const tinygltf::Primitive& primitive) {
        const Attributes attributes = data_.attributes(primitive);
        Part part{.indices = triangles_of(attributes, primitive.mode)};
        const Numbers& positions = attributes.at("POSITION");
        for (std::size_t i = 0; i < positions.size(); ++i)
            part.positions.push_back(vector_at(positions, i));
        morph(node.weights.empty() ? file_.meshes[node.mesh].weights : node.weights, primitive,
              part);
        if (node.skin >= 0) pose(file_.skins.at(node.skin), attributes, part);
        if (model_.wants_skin()) add_looks(primitive.material, attributes, part);
        return part;
    }

    void morph(std::span<const double> weights, const tinygltf::Primitive& primitive, Part& part) {
        for (std::size_t n = 0; n < std::min(weights.size(), primitive.targets.size()); ++n) {
            if (weights[n] == 0 || !primitive.targets[n].contains("POSITION")) continue;
            const Numbers moves = data_.accessor(primitive.targets[n].at("POSITION"));
            for (std::size_t i = 0; i < part.positions.size(); ++i)
                part.positions[i] += weights[n] * vector_at(moves, i);
        }
    }

    void pose(const tinygltf::Skin& skin, const Attributes& attributes, Part& part) {
        const Numbers unbind =
            skin.inverseBindMatrices >= 0 ? data_.accessor(skin.inverseBindMatrices) : Numbers{};
        std::vector<glm::dmat4> joints;
        for (const int node : skin.joints) {
            glm::dmat4 own(1);
            for (int k = 0; k < 16 && !unbind.values.empty(); ++k)
                own[k / 4][k % 4] = unbind.at(joints.size(), k);
            joints.push_back(places_.at(node) * own);
        }
        std::vector<glm::dvec4> sums(part.positions.size(), glm::dvec4(0));
        for (int set = 0; attributes.contains("JOINTS_" + std::to_string(set)); ++set) {
            const Numbers& which = attributes.at("JOINTS_" + std::to_string(set));
            const Numbers& weights = attributes.at("WEIGHTS_" + std::to_string(set));
            for (std::size_t k = 0; k < 4 * sums.size(); ++k) {
                const double weight = weights.at(k / 4, k % 4), joint = which.at(k / 4, k % 4);
                if (weight > 0 && joint >= 0 && joint <= UINT16_MAX)
                    sums[k / 4] += weight * (joints.at(static_cast<std::size_t>(joint)) *
                                             glm::dvec4(part.positions[k / 4], 1));
            }
        }
        for (std::size_t i = 0; i < sums.size(); ++i) {
            if (sums[i].w > 0) part.positions[i] = glm::dvec3(sums[i]) / sums[i].w;
        }
    }

    void add_looks(int material, const Attributes& attributes, Part& part) const {
        const Mapping mapping(
            material >= 0 ? file_.materials.at(material).pbrMetallicRoughness.baseColorTexture
                          : tinygltf::TextureInfo{});
        if (const auto uvs = attributes.find("TEXCOORD_" + std::to_string(mapping.set));
            uvs != attributes.end()) {
            for (std::size_t i = 0; i < uvs->second.size(); ++i)
                part.uvs.push_back(mapping.of({uvs->second.at(i, 0), uvs->second.at(i, 1)}));
        }
        const auto colours = attributes.find("COLOR_0");
        for (std::size_t i = 0; colours != attributes.end() && i < colours->second.size(); ++i) {
            const auto byte = [&](std::size_t k) {
                return to_byte(to_srgb(colours->second.at(i, k)));
            };
            part.colours.push_back(
                {byte(0), byte(1), byte(2), to_byte(colours->second.at(i, 3, 1))});
        }
    }

    Finish finish_of(int index) {
        if (index < 0) return {};
        const tinygltf::Material& material = file_.materials.at(index);
        const std::vector<double>& colour = material.pbrMetallicRoughness.baseColorFactor;
        Finish finish{material.name,
                      {to_srgb(colour.at(0)), to_srgb(colour.at(1)), to_srgb(colour.at(2))}};
        const int texture = material.pbrMetallicRoughness.baseColorTexture.index;
        const int source = texture >= 0 ? file_.textures.at(texture).source : -1;
        if (source < 0) return finish;
        const tinygltf::Image& image = file_.images.at(source);
        const std::span<const unsigned char> bytes =
            image.bufferView >= 0 ? data_.view(image.bufferView) : image.image;
        finish.image = bytes.empty() ? model_.finishes().image_in(image.uri)
                                     : model_.finishes().image_of("*" + std::to_string(source),
                                                                  std::as_bytes(bytes));
        return finish;
    }

    const tinygltf::Model& file_;
    GltfData data_;
    ModelBuilder& model_;
    std::vector<int> roots_;
    std::vector<glm::dmat4> places_;
};

}  // namespace

Result<> read_gltf(std::string_view content, ModelBuilder& model) {
    try {
        const Result<tinygltf::Model> file = load_gltf(content, model.folder());
        return file ? GltfReader(*file, model).read() : file.error();
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::out_of_range&) {
        return damaged("it is damaged: an index names something that it lacks");
    } catch (const std::exception& failure) {
        return damaged("it is cut off or damaged (" + in_one_line(failure.what()) + ")");
    }
}

}  // namespace karst::formats
