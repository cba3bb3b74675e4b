#pragma once

#include <ostream>
#include <span>

#include <karst/volume.hpp>

namespace karst::formats {

/// A volume with at least one triangle.
struct MeshedVolume {
    VolumeId id;
    std::string name;
    WorldPos centre;
    std::vector<MaterialDef> materials;
    Surface surface;
    std::vector<Vec3> colours;  ///< Linear RGB for each vertex; only for glTF.

    const MaterialDef& material_of(const Section& section) const {
        return materials.at(section.material.value - 1U);
    }
};

/// One object for each volume, with a `usemtl` for each material. Positions lose no bit.
Result<> write_obj(std::span<const MeshedVolume> volumes, std::ostream& out);

/// Binary glTF 2: one mesh for each volume, with normals, and vertex colours.
Result<> write_glb(std::span<const MeshedVolume> volumes, std::ostream& out);

}  // namespace karst::formats
