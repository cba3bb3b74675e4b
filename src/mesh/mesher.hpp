#pragma once

#include <karst/mesh.hpp>

#include "mesh/creases.hpp"
#include "mesh/kernel.hpp"
#include "mesh/piece_shape.hpp"
#include "mesh/seam.hpp"
#include "mesh/surroundings.hpp"

namespace karst::detail {

struct MeshSettings {
    double voxel_size = 1;  ///< Metres, at full detail.
    MeshStyle style = {};
    MeshOutput output = {};
    bool for_collision = false;
    bool only_changes = false;  ///< Of a patch.

    bool has_weights() const {
        return !for_collision && output.materials == MeshMaterials::weights;
    }
};

/// Turns voxels into a mesh, with positions from the piece's corner. It is empty if there is no
/// surface. A mesher holds only scratch memory: use one for each thread. With `around`, the piece
/// is read through that, and trimmed by it.
class Mesher {
public:
    Mesh mesh(const PieceShape& shape, const LevelSource& own, const MeshSettings& settings,
              const Surroundings* around = nullptr);
    /// For a piece of full detail with no seam, whose `grid_box` has been read. With a mark for
    /// each of its voxels, it keeps only the triangles that touch a cell with a marked corner.
    Mesh mesh(const Grid& grid, const MeshSettings& settings,
              std::span<const std::uint8_t> marks = {}, const Surroundings* around = nullptr);
    /// The visuals of a piece of an object, with exact edges if its style has any sharpness. `wide`
    /// and `pristine` are as for Creases. If there are such edges, it fills `exposures`.
    Mesh mesh_object(const Grid& wide, const Grid* pristine, const MeshSettings& settings,
                     const Surroundings* around, std::vector<Exposure>& exposures);
    /// Gives the collision of a piece with no seam, and its visuals. The voxels are read once, the
    /// surface is found once if both have the same, and they share their arrays if those are equal.
    Mesh mesh_both(const PieceShape& shape, const LevelSource& lone, const MeshSettings& settings,
                   const MeshSettings& visual_settings, Mesh& visuals,
                   const Surroundings* around = nullptr);

private:
    Mesh build(KernelJob job, const Seam& seam, const MeshSettings& settings,
               const Surroundings* around, std::span<const std::uint8_t> marks = {});
    Mesh finish(Geometry found, const KernelJob& job, const Seam& seam,
                const MeshSettings& settings, bool is_cubes);
    std::array<MaterialId, 4> weigh(const KernelJob& job, const Seam& seam,
                                    std::span<Weights> weights);

    std::unique_ptr<KernelScratch> scratch_ = std::make_unique_for_overwrite<KernelScratch>();
    Grid grid_;
    std::array<Grid, 8> neighbours_;
    std::vector<Share> shares_;
};

/// The memory of a mesh's arrays.
std::int64_t memory_of(const Mesh& mesh);

inline bool shades_flat(const MeshStyle& style) {
    return style.shading ? style.shading == Shading::flat : style.style == Style::blocky;
}

}  // namespace karst::detail
