#include "ground/objects.hpp"

#include <algorithm>

#include "core/checks.hpp"
#include "core/maths.hpp"
#include "ground/mesh_base.hpp"
#include "ground/skin_checks.hpp"
#include "ground/traits.hpp"
#include "ground/voxelize.hpp"

namespace karst::detail {
namespace {

constexpr double max_object_voxels = 1.05e9;

}  // namespace

double skin_scale_of(const VolumeDef& def) {
    if (const Remnant* remnant = remnant_of(def)) return remnant->scale;
    const auto* solid = std::get_if<MeshSolid>(&def.base);
    return solid != nullptr ? scale_of(*solid, *check_mesh(*solid->mesh)) : 1;
}

Result<> complete_cells(VolumeDef& def) {
    if (!def.object || !def.object->cells) return {};
    const int cells = *std::exchange(def.object->cells, {});
    if (const auto* solid = std::get_if<MeshSolid>(&def.base); solid != nullptr && solid->mesh) {
        const Result<Extent> extent = check_mesh(*solid->mesh);
        if (!extent) return extent.error();
        def.size = extent->half_size() * (2 * scale_of(*solid, *extent));
    }
    def.voxel_size = std::max(std::ranges::max(parts(def.size)) / cells, 0.001);
    for (double* edge : {&def.size.x, &def.size.y, &def.size.z})
        *edge = std::max(*edge, def.voxel_size);
    return {};
}

Result<> complete_object(VolumeDef& def) {
    Checks checks;
    checks.that(!def.object || !(std::holds_alternative<Terrain>(def.base) ||
                                 std::holds_alternative<Interior>(def.base)),
                "an object is made of a block or of a mesh");
    if (checks.failed() || !traits_of(def).is_object) return checks.result();

    def.streamed = def.levels_of_detail = false;
    const Vec3 voxels = def.size / def.voxel_size;
    checks
        .range("the number of an object's voxels", voxels.x * voxels.y * voxels.z, 0,
               max_object_voxels)
        .that(def.foliage.empty(), "an object has no foliage");
    if (checks.failed() || !def.object || !def.object->skin) return checks.result();
    return check(*def.object->skin);
}

}  // namespace karst::detail
