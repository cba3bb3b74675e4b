#pragma once

#include <ostream>
#include <span>

#include <karst/volume.hpp>

namespace karst::formats {

/// A volume with at least one triangle.
struct MeshedVolume {
    Volume volume;
    Surface surface;
};

/// One object for each volume, with a `usemtl` for each material. Positions lose no bit.
Result<> write_obj(std::span<const MeshedVolume> volumes, std::ostream& out);

/// Binary glTF 2: one mesh for each volume, with normals, and materials as vertex colours.
Result<> write_glb(std::span<const MeshedVolume> volumes, std::ostream& out);

}  // namespace karst::formats
