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

void check_colour(Checks& checks, std::string_view field, const std::array<double, 3>& colour) {
    for (const double part : colour) checks.range(field, part, 0, 1);
}

Result<> check_looks(const VolumeDef& def, const Palette& palette) {
    const Object& object = *def.object;
    Checks checks;
    check_colour(checks, "the object's colour", object.colour.value_or(CutFaces{}.tint));
    check_colour(checks, "the cut faces' colour", object.cut.colour.value_or(CutFaces{}.tint));
    check_colour(checks, "the cut faces' tint", object.cut.tint);
    checks.range("the cut faces' tiling", object.cut.tiling, 1e-6, 1e6);
    if (checks.failed()) return checks.error();
    for (const std::string* name : {&object.outside, &object.inside}) {
        if (name->empty()) continue;
        if (const auto id = palette.require(*name); !id)
            return within(name == &object.inside ? "inside" : "outside", id.error());
    }
    return object.skin ? detail::check(*object.skin) : Result<>{};
}

}  // namespace

double skin_scale_of(const VolumeDef& def) {
    if (const Remnant* remnant = remnant_of(def)) return remnant->scale;
    const auto* solid = std::get_if<MeshSolid>(&def.base);
    return solid != nullptr ? scale_of(*solid, *check_mesh(*solid->mesh)) : 1;
}

Result<> complete_cells(VolumeDef& def) {
    if (!def.object || !def.object->cells) return {};
    const int cells = *std::exchange(def.object->cells, {});
    if (auto checked = Checks().range("cells", cells, 2, 1000).result(); !checked) return checked;
    if (const auto* solid = std::get_if<MeshSolid>(&def.base); solid != nullptr && solid->mesh) {
        const Result<Extent> extent = check_mesh(*solid->mesh);
        if (!extent) return extent.error();
        def.size = extent->half_size() * (2 * scale_of(*solid, *extent));
    } else if (auto checked = Checks().size("size", def.size).result(); !checked) {
        return checked;
    }
    def.voxel_size = std::max(std::ranges::max(parts(def.size)) / cells, 0.001);
    for (double* edge : {&def.size.x, &def.size.y, &def.size.z})
        *edge = std::max(*edge, def.voxel_size);
    return {};
}

Result<> complete_object(VolumeDef& def, const Palette& palette) {
    const Breakage& breakage = def.collapse.fragments;
    Checks checks;
    checks.range("the fragments' lifetime", breakage.lifetime.value_or(0), 0, 1e9, "s")
        .range("the fragments' min_voxels", static_cast<double>(breakage.min_voxels), 0, 1 << 26)
        .range("max_count", breakage.max_count, 0, 4096)
        .that(!def.object || !(std::holds_alternative<Terrain>(def.base) ||
                               std::holds_alternative<Interior>(def.base)),
              "an object is made of a block or of a mesh");
    if (checks.failed() || !traits_of(def).is_object) return checks.result();

    def.streamed = def.levels_of_detail = false;
    const Vec3 voxels = def.size / def.voxel_size;
    checks
        .range("the number of an object's voxels", voxels.x * voxels.y * voxels.z, 0,
               max_object_voxels)
        .that(def.foliage.empty(), "an object has no foliage");
    if (const Remnant* remnant = remnant_of(def)) {
        checks.position("the remnant's offset", WorldPos{} + remnant->offset)
            .length("the remnant's scale", remnant->scale);
    }
    return checks.failed() || !def.object ? checks.result() : check_looks(def, palette);
}

}  // namespace karst::detail
