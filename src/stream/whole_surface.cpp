#include "stream/whole_surface.hpp"

#include <set>
#include <unordered_map>

#include "core/checks.hpp"
#include "field/chunk_bits.hpp"
#include "stream/piece_source.hpp"

namespace karst::detail {
namespace {

constexpr std::size_t max_triangles = 50'000'000;
/// Well over what that many triangles take, so that most refusals come before any meshing.
constexpr std::size_t max_pieces = 300'000;

class Welder {
public:
    explicit Welder(const Frame& frame) : frame_(frame) {}

    void add(ChunkPos piece, const Mesh& mesh) {
        constexpr std::uint32_t unused = UINT32_MAX;
        std::vector<std::uint32_t> welded(mesh.positions.size(), unused);
        for (const Section& section : mesh.sections) {
            std::vector<std::uint32_t>& indices = by_material_[section.material];
            for (const std::uint32_t i :
                 mesh.indices.subspan(section.first_index, section.index_count)) {
                if (welded[i] == unused)
                    welded[i] = vertex(piece, mesh.positions[i], mesh.normals[i]);
                indices.push_back(welded[i]);
            }
        }
    }

    Surface finish() {
        for (const auto& [material, indices] : by_material_) {
            surface_.sections.push_back({material,
                                         static_cast<std::uint32_t>(surface_.indices.size()),
                                         static_cast<std::uint32_t>(indices.size())});
            surface_.indices.insert(surface_.indices.end(), indices.begin(), indices.end());
        }
        return std::move(surface_);
    }

private:
    std::uint32_t vertex(ChunkPos piece, Float3 position, Float3 normal) {
        const auto on_grid = [&](float metres) {
            return std::round(metres / frame_.voxel_size() * vertex_grid) / vertex_grid;
        };
        const Vec3 local{on_grid(position.x), on_grid(position.y), on_grid(position.z)};
        const VoxelPos first = voxels_of(piece).min;
        const auto index = static_cast<std::uint32_t>(surface_.positions.size());
        // A cell has one vertex, and only those on a piece's rim can be another piece's too.
        if (!VoxelBox{{1, 1, 1}, {chunk_side, chunk_side, chunk_side}}.contains(voxel_at(local))) {
            const auto [found, is_new] = on_rims_.try_emplace(first + voxel_at(local), index);
            if (!is_new) return found->second;
        }
        surface_.positions.push_back(frame_.to_world(centre_of(first) + local));
        const Vec3 turned = frame_.transform().rotation * Vec3{normal.x, normal.y, normal.z};
        surface_.normals.push_back({static_cast<float>(turned.x), static_cast<float>(turned.y),
                                    static_cast<float>(turned.z)});
        return index;
    }

    const Frame& frame_;
    Surface surface_;
    std::map<MaterialId, std::vector<std::uint32_t>> by_material_;
    std::unordered_map<VoxelPos, std::uint32_t, GridHash> on_rims_;
};

}  // namespace

Result<Surface> whole_surface(const VolumeState& volume) {
    const Error too_large{ErrorCode::too_large, "the surface of volume " +
                                                    in_quotes(volume.def().name) +
                                                    " is too large for one mesh; the limit is " +
                                                    std::to_string(max_triangles) + " triangles"};
    std::vector<ChunkPos> pieces;
    pieces_reading(volume.extent())
        .descend(
            [&](const ChunkBox& box) {
                return pieces.size() <= max_pieces && may_have_surface(volume, box);
            },
            [&](ChunkPos piece) { pieces.push_back(piece); });
    if (pieces.size() > max_pieces) return too_large;

    Grid grid;
    Mesher mesher;
    Welder welder(volume.frame());
    std::size_t triangles = 0;
    for (const ChunkPos piece : pieces) {
        const Mesh mesh = PieceSource(volume, piece).mesh(grid, mesher, MeshMaterials::sections);
        triangles += mesh.indices.size() / 3;
        if (triangles > max_triangles) return too_large;
        welder.add(piece, mesh);
    }
    return welder.finish();
}

Surface whole_surface(const std::map<ChunkPos, ChunkRef>& chunks, const Frame& frame) {
    std::set<ChunkPos> pieces;
    for (const auto& [position, chunk] : chunks) {
        const VoxelBox rock = ChunkBits::of_signs(chunk->distance).box_in(position);
        if (!rock.empty()) pieces_reading(rock).for_each([&](ChunkPos at) { pieces.insert(at); });
    }
    Grid grid;
    Mesher mesher;
    Welder welder(frame);
    for (const ChunkPos piece : pieces) {
        grid.reset(voxels_read(ChunkBox::of(piece)));
        grid.view().fill(deep_air, 0);
        chunks_of(grid.box()).for_each([&](ChunkPos at) {
            if (chunks.contains(at)) grid.view().copy_from(at, *chunks.at(at));
        });
        welder.add(piece, mesher.mesh(grid, frame.voxel_size(), MeshMaterials::sections));
    }
    return welder.finish();
}

}  // namespace karst::detail
