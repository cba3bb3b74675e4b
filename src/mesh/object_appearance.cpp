#include "mesh/object_appearance.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "mesh/conventions.hpp"
#include "mesh/cut_faces.hpp"

namespace karst::detail {
namespace {

using CornerColour = std::array<std::uint8_t, 4>;

struct DressedMemory {
    Geometry geometry;
    std::vector<Section> sections;
    std::vector<MaterialId> triangle_materials;
    std::vector<Float2> uvs;
    std::vector<CornerColour> colours;
};

Float2 projected(Vec3 point, Vec3 normal) {
    const Vec3 size = {std::abs(normal.x), std::abs(normal.y), std::abs(normal.z)};
    if (size.y >= std::max(size.x, size.z))
        return {static_cast<float>(point.x), static_cast<float>(point.z)};
    return {static_cast<float>(size.x > size.z ? point.z : point.x), static_cast<float>(-point.y)};
}

/// Dresses one triangle after another. A vertex of the plain mesh becomes one for each different
/// look that its triangles give it.
class Tailor {
public:
    Tailor(const SortedFaces& plain, const ObjectAppearance& appearance,
           const PieceToTexture& where)
        : plain_(plain),
          appearance_(appearance),
          where_(where),
          latest_(plain.positions.size(), none) {
        vertices_.reserve(plain.positions.size() * 3 / 2);
    }

    void add(const SortedFaces::Triangle& triangle) {
        const auto& [corners, material, is_cut] = triangle;
        const Vec3 a = place_of(corners[0]);
        const Vec3 b = place_of(corners[1]);
        const Vec3 c = place_of(corners[2]);
        const Vec3 middle = (a + b + c) * (1.0 / 3);
        const Vec3 face = cross(b - a, c - a);
        // A sliver along an edge may face any way, and its corners know better.
        const Vec3 outward =
            where_.keeps_triangles
                ? face
                : normal_of(corners[0]) + normal_of(corners[1]) + normal_of(corners[2]);
        const bool is_skin = appearance_.skin && !is_cut && !where_.for_collision;
        std::uint16_t finish = is_cut ? appearance_.cut_finish : std::uint16_t{0};
        if (is_skin) {
            // Of the two sides of a thin part, the wrong one may be the nearer.
            const double voxel = where_.voxel_size / appearance_.scale;
            under_ = appearance_.skin->nearest({on_skin(middle), outward, voxel * voxel, under_});
            finish = appearance_.skin->skin().triangle_finishes[under_];
        }
        const MaterialId own = is_cut ? appearance_.inside : appearance_.outside;
        std::vector<std::uint32_t>& run = runs_[{finish, own ? own : material}];
        const bool is_flat = where_.flat && !where_.for_collision && face != Vec3{};
        const Float3 flat = is_flat ? in_floats(normalized(face)) : Float3{};
        for (const std::uint32_t source : corners) {
            Vertex vertex{source, is_flat ? flat : plain_.normals[source]};
            if (!is_skin && !where_.for_collision)
                vertex.uv =
                    projected((where_.origin + place_of(source)) * appearance_.tiling, outward);
            run.push_back(is_skin ? share_skinned(vertex) : share(vertex));
        }
    }

    Mesh finish() const {
        auto memory = std::make_shared<DressedMemory>();
        write_vertices(*memory);
        write_triangles(*memory);
        Geometry& geometry = memory->geometry;
        convert(geometry, where_.output);
        Mesh mesh;
        mesh.positions = {geometry.positions, geometry.vertex_count};
        mesh.normals = {geometry.normals, geometry.vertex_count};
        mesh.indices = {geometry.indices, 3 * geometry.triangle_count};
        mesh.sections = memory->sections;
        mesh.triangle_materials = memory->triangle_materials;
        mesh.uvs = memory->uvs;
        mesh.colours = memory->colours;
        mesh.memory = std::move(memory);
        return mesh;
    }

private:
    static constexpr std::uint32_t none = UINT32_MAX;

    struct Vertex {
        std::uint32_t source;
        Float3 normal;
        Float2 uv = {};
        CornerColour colour = {255, 255, 255, 255};
        std::uint32_t from = none, to = none;  ///< The ends of a walk over the skin that gives it.
        std::uint32_t earlier = none;          ///< Another of the same source.
    };

    Vec3 place_of(std::uint32_t source) const { return widened(plain_.positions[source]); }
    Vec3 normal_of(std::uint32_t source) const { return widened(plain_.normals[source]); }
    Vec3 on_skin(Vec3 place) const {
        return appearance_.skin->centre() + (where_.origin + place) * (1 / appearance_.scale);
    }

    std::uint32_t share_skinned(Vertex vertex) {
        for (std::uint32_t i = latest_[vertex.source]; i != none; i = vertices_[i].earlier) {
            const Vertex& old = vertices_[i];
            if ((old.from == under_ || old.to == under_) && old.normal == vertex.normal) return i;
        }
        const auto sample = appearance_.skin->sample(under_, on_skin(place_of(vertex.source)));
        vertex.uv = sample.uv;
        vertex.colour = sample.colour;
        vertex.to = sample.triangle;
        const std::uint32_t index = share(vertex);
        vertices_[index].from = under_;
        return index;
    }

    std::uint32_t share(Vertex vertex) {
        constexpr float rounding = 1e-6F;
        for (std::uint32_t i = latest_[vertex.source]; i != none; i = vertices_[i].earlier) {
            const Vertex& old = vertices_[i];
            if (std::abs(old.uv.x - vertex.uv.x) + std::abs(old.uv.y - vertex.uv.y) < rounding &&
                old.colour == vertex.colour && old.normal == vertex.normal)
                return i;
        }
        const auto index = static_cast<std::uint32_t>(vertices_.size());
        vertex.earlier = std::exchange(latest_[vertex.source], index);
        vertices_.push_back(vertex);
        return index;
    }

    void write_vertices(DressedMemory& memory) const {
        Geometry& geometry = memory.geometry;
        const std::size_t count = vertices_.size();
        geometry = Geometry(count, plain_.triangles.size());
        std::ranges::transform(vertices_, geometry.positions, [&](const Vertex& vertex) {
            return in_floats(place_of(vertex.source) * where_.output.units_per_metre);
        });
        std::ranges::transform(vertices_, geometry.normals, &Vertex::normal);
        if (where_.for_collision) return;
        memory.uvs.resize(count);
        memory.colours.resize(count);
        std::ranges::transform(vertices_, memory.uvs.begin(), &Vertex::uv);
        std::ranges::transform(vertices_, memory.colours.begin(), &Vertex::colour);
    }

    void write_triangles(DressedMemory& memory) const {
        memory.sections.reserve(runs_.size());
        std::uint32_t first = 0;
        for (const auto& [key, run] : runs_) {
            const auto count = static_cast<std::uint32_t>(run.size());
            memory.sections.push_back({key.second, first, count, key.first});
            std::ranges::copy(run, memory.geometry.indices + first);
            first += count;
            if (where_.for_collision) memory.triangle_materials.resize(first / 3, key.second);
        }
    }

    const SortedFaces& plain_;
    const ObjectAppearance& appearance_;
    const PieceToTexture& where_;
    std::uint32_t under_ = 0;  ///< The triangle of the skin that the last one lay on.
    std::vector<Vertex> vertices_;
    std::vector<std::uint32_t> latest_;  ///< Of the vertices of each source.
    std::map<std::pair<std::uint16_t, MaterialId>, std::vector<std::uint32_t>> runs_;
};

}  // namespace

Mesh dress(const Mesh& plain, const ObjectAppearance& appearance, const PieceToTexture& where) {
    if (plain.indices.empty()) return {};
    const SortedFaces faces = find_cut_faces(plain, where);
    Tailor tailor(faces, appearance, where);
    for (const SortedFaces::Triangle& triangle : faces.triangles) tailor.add(triangle);
    return tailor.finish();
}

}  // namespace karst::detail
