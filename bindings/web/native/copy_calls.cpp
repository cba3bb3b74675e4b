#include "copy_calls.hpp"

#include "calls.hpp"
#include "mesh_calls.hpp"

namespace karst::web {
namespace {

struct CopyHandle : Handled {
    explicit CopyHandle(RegionCopy made) : copy(std::move(made)) {}
    RegionCopy copy;
};

Output copy_region(const Input& in) {
    VolumeId volume;
    in["volume"].read(volume);
    return add_handle(std::make_shared<CopyHandle>(
        granted(world_of(in)->copy_region(in["box"].bounds(), volume))));
}

Output copy_from_stamp(const Input& in) {
    return add_handle(
        std::make_shared<CopyHandle>(granted(RegionCopy::from_stamp(in["bytes"].bytes()))));
}

Output copy_to_stamp(const Input& in) { return granted(region_copy_of(in["copy"]).to_stamp()); }
Output copy_size(const Input& in) { return region_copy_of(in["copy"]).size(); }
Output copy_materials(const Input& in) { return region_copy_of(in["copy"]).materials(); }

Output copy_surface(const Input& in) {
    const RegionCopy copy = region_copy_of(in["copy"]);
    return surface_of(
        granted(in["cells"] ? copy.surface(in["cells"].whole<int>()) : copy.surface()));
}

}  // namespace

RegionCopy region_copy_of(const Input& handle) { return handled<CopyHandle>(handle)->copy; }

Calls copy_calls() {
    return {
        {"copy_region", copy_region},       {"copy_from_stamp", copy_from_stamp},
        {"copy_to_stamp", copy_to_stamp},   {"copy_size", copy_size},
        {"copy_materials", copy_materials}, {"copy_surface", copy_surface},
    };
}

}  // namespace karst::web
