#include "rules/fragments.hpp"

#include "edit/detach.hpp"
#include "stream/whole_surface.hpp"

namespace karst::detail {

Fragment describe_island(const VolumeState& volume, const VoxelSet& island) {
    const std::map<ChunkPos, ChunkRef> chunks = copy_island(volume, island);
    Census census{};
    double densities = 0;
    Vec3 moment;
    for (const auto& [position, bits] : island) {
        const Chunk& chunk = *chunks.at(position);
        const VoxelPos first = voxels_of(position).min;
        count_voxels(chunk, census);
        bits.for_each([&](std::size_t i) {
            const double density = volume.palette()[{chunk.material[i]}].density;
            densities += density;
            moment = moment + centre_of(first + offset_in_chunk(i)) * density;
        });
    }
    const double edge = volume.frame().voxel_size();
    Fragment fragment{.volume = volume.id(),
                      .mass = densities * edge * edge * edge,
                      .centre = volume.frame().to_world(moment / densities),
                      .surface = whole_surface(chunks, volume)};
    volume.report(census, fragment.amounts);
    return fragment;
}

}  // namespace karst::detail
