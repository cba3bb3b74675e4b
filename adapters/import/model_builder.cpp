#include "model_builder.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "files.hpp"

namespace karst::formats {
namespace {

template <class Vertex, class Key>
void weld(std::vector<Vertex>& vertices, std::vector<std::uint32_t>& indices, Key key) {
    const std::vector<Vertex> loose = std::exchange(vertices, {});
    std::vector<std::uint32_t> order(loose.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return key(loose[i]); });
    std::vector<std::uint32_t> places(loose.size());
    for (const std::uint32_t i : order) {
        if (vertices.empty() || vertices.back() != loose[i]) vertices.push_back(loose[i]);
        places[i] = static_cast<std::uint32_t>(vertices.size() - 1);
    }
    for (std::uint32_t& index : indices) index = places[index];
}

/// A skin has floats, which are too coarse for a model in map coordinates.
void bring_near_origin(std::vector<Vec3>& positions) {
    const Vec3 first = positions.front();
    double size = 0;
    for (const Vec3 position : positions) size = std::max(size, length(position - first));
    if (length(first) <= 256 * size) return;
    for (Vec3& position : positions) position = position - first;
}

}  // namespace

std::uint8_t to_byte(double part) {
    return part > 0 ? static_cast<std::uint8_t>(std::lround(std::min(part, 1.0) * 255)) : 0;
}

double to_srgb(double part) {
    if (!(part > 0) || part >= 1) return part >= 1 ? 1 : 0;
    return part < 0.0031308 ? 12.92 * part : 1.055 * std::pow(part, 1 / 2.4) - 0.055;
}

Float2 to_uv(double u, double v) {
    if (!(std::abs(u) < 1e30 && std::abs(v) < 1e30)) return {};
    return {static_cast<float>(u), static_cast<float>(v)};
}

Result<> check_triangle_count(std::uint64_t triangles) {
    if (triangles <= TriangleMesh::max_triangles) return {};
    return Error{ErrorCode::too_large, "it has more triangles than the limit of " +
                                           std::to_string(TriangleMesh::max_triangles)};
}

Error wrong_index(std::int64_t index, std::size_t vertices) {
    return damaged("a face has the index " + std::to_string(index) + ", but there are only " +
                   std::to_string(vertices) + " vertices");
}

Result<> ModelBuilder::add(const Part& part, const glm::dmat4& transform, std::int64_t material,
                           const std::function<Finish()>& make) {
    TriangleMesh& mesh = file_.mesh;
    const std::size_t corners = part.indices.size() / 3 * 3;
    if (auto fits = check_triangle_count((mesh.indices.size() + corners) / 3); !fits) return fits;
    constexpr std::uint32_t unused = UINT32_MAX;
    std::vector<std::uint32_t> places(part.positions.size(), unused);
    // A mirrored copy would be inside out, and cancel the shells that it overlaps.
    const bool is_mirrored = glm::determinant(transform) < 0;
    for (std::size_t i = 0; i < corners; ++i) {
        const std::uint32_t index = part.indices[is_mirrored ? i + 2 - 2 * (i % 3) : i];
        if (index >= places.size()) return wrong_index(index, places.size());
        if (places[index] == unused) {
            const glm::dvec4 p = transform * glm::dvec4(part.positions[index], 1);
            if (!(std::abs(p.x) + std::abs(p.y) + std::abs(p.z) < 1e30))
                return damaged("a vertex is not finite");
            places[index] = static_cast<std::uint32_t>(mesh.positions.size());
            mesh.positions.push_back({p.x, p.y, p.z});
            if (wants_skin_) {
                file_.skin.vertices.push_back(
                    {.uv = index < part.uvs.size() ? part.uvs[index] : Float2{},
                     .colour = index < part.colours.size() ? part.colours[index] : white});
            }
        }
        mesh.indices.push_back(places[index]);
    }
    if (wants_skin_ && corners > 0)
        file_.skin.triangle_finishes.resize(mesh.indices.size() / 3, finish_for(material, make));
    return {};
}

std::uint16_t ModelBuilder::finish_for(std::int64_t material, const std::function<Finish()>& make) {
    std::vector<Finish>& finishes = file_.skin.finishes;
    const auto next = static_cast<std::uint16_t>(finishes.size() % Skin::max_finishes);
    const auto [known, is_new] = finish_of_material_.try_emplace(material, next);
    if (is_new && finishes.size() < Skin::max_finishes) {
        Finish& finish = finishes.emplace_back(make ? make() : Finish{});
        finish.name.resize(std::min<std::size_t>(finish.name.size(), UINT8_MAX));
        for (double& part : finish.colour) part = part > 0 ? std::min(part, 1.0) : 0;
    }
    return known->second;
}

Result<SkinFile> ModelBuilder::finish() {
    auto& [mesh, skin, warnings] = file_;
    if (mesh.indices.empty()) return damaged("it has no triangles");
    if (wants_skin_) {
        bring_near_origin(mesh.positions);
        for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
            const auto [x, y, z] = mesh.positions[i];
            skin.vertices[i].position = {static_cast<float>(x), static_cast<float>(y),
                                         static_cast<float>(z)};
        }
        skin.indices = mesh.indices;
        weld(skin.vertices, skin.indices, [](const Skin::Vertex& v) {
            return std::tie(v.position.x, v.position.y, v.position.z, v.uv.x, v.uv.y, v.colour);
        });
    }
    weld(mesh.positions, mesh.indices, [](const Vec3& p) { return std::tie(p.x, p.y, p.z); });
    return std::move(file_);
}

}  // namespace karst::formats
