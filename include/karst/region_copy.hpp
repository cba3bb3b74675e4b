#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <karst/export.h>
#include <karst/geometry.hpp>
#include <karst/mesh.hpp>
#include <karst/result.hpp>
#include <karst/storage.hpp>

namespace karst {

namespace detail {
struct RegionVoxels;
}

/// The rock and the air of a box, from WorldQueries::copy_region, for a Paste in any world. It
/// never changes, so it is cheap to copy and safe on any thread, and it may outlive its world.
class KARST_API RegionCopy {
public:
    /// The most voxels in a copy. Those of all its volumes count, in whole chunks of 16³.
    static constexpr std::int64_t max_voxels = std::int64_t{1} << 26;

    /// True for one that was only default-constructed. It cannot be pasted.
    bool empty() const { return voxels_ == nullptr; }
    /// The edges of the box, in metres.
    Vec3 size() const;
    /// The names of the materials in the box and just around it, in alphabetical order.
    std::vector<std::string> materials() const;
    /// A closed mesh of its rock for a preview, with the box's centre at the origin. It has up to
    /// `cells` voxels along the longest edge, 2 to 200. Its sections' ids count `materials` from 1.
    Result<Surface> surface(int cells = 48) const;

    /// The bytes of a stamp, to keep in a file. They are the same on every machine.
    Result<Bytes> to_stamp() const;
    /// Decodes a stamp, and keeps no pointer into `bytes`. corrupt_data if they are damaged.
    static Result<RegionCopy> from_stamp(ByteView bytes);

private:
    friend struct detail::RegionVoxels;

    std::shared_ptr<const detail::RegionVoxels> voxels_;
};

}  // namespace karst
