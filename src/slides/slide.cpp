#include "slides/slide.hpp"

namespace karst::detail {
namespace {

void write_voxel_set(ByteWriter& out, const VoxelSet& voxels) {
    out.natural(static_cast<std::uint64_t>(std::distance(voxels.begin(), voxels.end())));
    for (const auto& [at, bits] : voxels) {
        std::uint64_t used = 0;
        for (std::size_t i = 0; i < ChunkBits::word_count; ++i)
            used |= std::uint64_t{bits.words[i] != 0 ? 1U : 0U} << i;
        out.integer(at.x).integer(at.y).integer(at.z).fixed(used);
        for (const std::uint64_t word : bits.words) {
            if (word != 0) out.fixed(word);
        }
    }
}

VoxelSet read_voxel_set(ByteReader& in) {
    VoxelSet voxels;
    const auto coordinate = [&] { return static_cast<std::int32_t>(in.integer(1 << 25)); };
    for (std::size_t left = in.count(); left > 0 && !in.failed(); --left) {
        const ChunkPos at{coordinate(), coordinate(), coordinate()};
        const std::uint64_t used = in.fixed();
        ChunkBits bits;
        for (std::size_t i = 0; i < ChunkBits::word_count; ++i)
            bits.words[i] = (used >> i & 1) != 0 ? in.fixed() : 0;
        voxels.add(at, bits);
    }
    return voxels;
}

}  // namespace

void write_slide(ByteWriter& out, const Slide& slide) {
    out.text(slide.volume_name).natural(slide.cause.author.value);
    write_voxel_set(out, slide.grains);
}

Slide read_slide(ByteReader& in) {
    Slide slide;
    slide.volume_name = in.text();
    slide.cause.author = {static_cast<std::uint32_t>(in.natural(UINT32_MAX))};
    slide.grains = read_voxel_set(in);
    return slide;
}

}  // namespace karst::detail
