#include "mesh/cubes.hpp"

#include <cassert>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/cubes.cpp"
#include <hwy/foreach_target.h>

#include "mesh/cells_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {
namespace {

/// The four vertices of a face, counter-clockwise seen from the air.
struct Face {
    /// From the least corner of the voxel before it. Each is padded to the size of a vector.
    std::array<std::array<float, 4>, 4> corners;
    std::array<float, 12> normals;
};

constexpr Face face_of(int axis, bool from_rock) {
    const int first = (axis + (from_rock ? 1 : 2)) % 3;
    const int second = 3 - axis - first;
    Face face{};
    for (int corner = 0; corner < 4; ++corner) {
        face.corners[corner][axis] = 1;
        face.corners[corner][first] = corner == 1 || corner == 2 ? 1 : 0;
        face.corners[corner][second] = corner >= 2 ? 1 : 0;
        face.normals[3 * corner + axis] = from_rock ? 1 : -1;
    }
    return face;
}

/// Writes one float past the face's vertices.
HWY_INLINE void write_face(const Face& face, const float* voxel, float voxel_size,
                           Float3* positions, Float3* normals) {
    const hn::CappedTag<float, 4> tag;
    constexpr std::size_t lanes = hn::MaxLanes(tag);
    std::array<float, 4> at;
    std::memcpy(at.data(), voxel, sizeof(at));
    for (std::size_t corner = 0; corner < 4; ++corner) {
        for (std::size_t i = 0; i < at.size(); i += lanes) {
            const auto place = hn::LoadU(tag, &at[i]) + hn::LoadU(tag, &face.corners[corner][i]);
            hn::StoreU(place * hn::Set(tag, voxel_size), tag,
                       reinterpret_cast<float*>(positions + corner) + i);
        }
    }
    std::memcpy(static_cast<void*>(normals), face.normals.data(), sizeof(face.normals));
}

/// Writes the vertices and materials of the faces across one axis, from face `first` on.
template <int side, int axis>
void write_faces(const KernelJob& job, std::size_t first, std::size_t count, KernelScratch& scratch,
                 Geometry& out) {
    constexpr int own = strides<side>[axis];
    constexpr std::size_t batch = 64;
    static constexpr std::array faces = {face_of(axis, false), face_of(axis, true)};
    const Steps* const distance = job.grid.distance();
    const std::uint8_t* const material = job.grid.material();
    const float voxel_size = job.voxel_size;
    std::uint16_t* const edges = scratch.edges[axis].data();
    std::fill_n(edges + count, float_lanes, 0);
    Float3* positions = out.positions + 4 * first;
    Float3* normals = out.normals + 4 * first;
    std::uint8_t* materials = scratch.triangle_materials.data() + 2 * first;
    std::array<Float3, batch + 1> voxels{};
    for (std::size_t done = 0; done < count; done += batch) {
        const std::size_t size = std::min(batch, count - done);
        for (std::size_t i = 0; i < size; i += float_lanes)
            store(coordinates_of<side>(edges + done + i), &voxels[i]);
        for (std::size_t i = 0; i < size; ++i, positions += 4, normals += 4) {
            const std::ptrdiff_t voxel = edges[done + i];
            const std::ptrdiff_t from_rock = distance[voxel] >> 7;
            write_face(faces[-from_rock], reinterpret_cast<const float*>(&voxels[i]), voxel_size,
                       positions, normals);
            materials = std::fill_n(materials, 2, material[voxel + own - (from_rock & own)]);
        }
    }
}

/// Two triangles for each four vertices.
void write_indices(Geometry& out) {
    static constexpr auto pattern = [] {
        std::array<std::int32_t, 48> indices{};
        for (int i = 0; i < std::ssize(indices); ++i)
            indices[i] = i / 6 * 4 + std::array{0, 1, 2, 0, 2, 3}[i % 6];
        return indices;
    }();
    static_assert(pattern.size() <= 3 * Geometry::slack);
    auto* indices = reinterpret_cast<std::int32_t*>(out.indices);
    const auto vertices = static_cast<std::int32_t>(out.vertex_count);
    for (std::int32_t first = 0; first < vertices; first += 32, indices += pattern.size()) {
        for (std::size_t i = 0; i < pattern.size(); i += float_lanes)
            hn::StoreU(hn::LoadU(IntTag{}, &pattern[i]) + ints(first), IntTag{}, indices + i);
    }
}

template <int side>
Geometry cube_faces_of(const KernelJob& job, KernelScratch& scratch) {
    Bits<side> rock;
    rock.take_rock(job.grid.distance());
    const std::size_t x = list_edges<side, 0, 0>(rock, scratch.edges[0].data());
    const std::size_t y = list_edges<side, 1, 0>(rock, scratch.edges[1].data());
    const std::size_t z = list_edges<side, 2, 0>(rock, scratch.edges[2].data());
    if (x + y + z == 0) return {};
    Geometry out = make_geometry(4 * (x + y + z), 2 * (x + y + z), job, scratch);
    write_faces<side, 0>(job, 0, x, scratch, out);
    write_faces<side, 1>(job, x, y, scratch, out);
    write_faces<side, 2>(job, x + y, z, scratch, out);
    write_indices(out);
    return out;
}

}  // namespace

Geometry cube_faces(const KernelJob& job, KernelScratch& scratch) {
    const int side = job.grid.box().size().x;
    assert((side == 18 || side == 34) && job.grid.box().size() == job.last + 2);
    return side == 18 ? cube_faces_of<18>(job, scratch) : cube_faces_of<34>(job, scratch);
}

}  // namespace karst::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst::detail {

HWY_EXPORT(cube_faces);

Geometry cube_faces(const KernelJob& job, KernelScratch& scratch) {
    return HWY_DYNAMIC_DISPATCH(cube_faces)(job, scratch);
}

}  // namespace karst::detail
#endif
