#include "net/delta.hpp"

#include "field/channels.hpp"
#include "field/chunk_codec.hpp"

namespace karst::detail {
namespace {

/// Each is a run of equal voxels that begins at one that differs. What falls leaves a few long
/// ones.
Bytes runs_of(const ChangedChunk& change) {
    const Chunk& before = *change.before;
    const Chunk& after = *change.after;
    const auto voxel = [](const Chunk& chunk, std::size_t i) {
        return std::pair(chunk.distance[i], chunk.material[i]);
    };
    ByteWriter out;
    std::size_t end = 0;
    for (std::size_t first = 0; first < chunk_voxels; first = std::max(first + 1, end)) {
        if (voxel(before, first) == voxel(after, first)) continue;
        out.natural(first - end);
        for (end = first; end < chunk_voxels && voxel(after, end) == voxel(after, first);) ++end;
        out.natural(end - first).byte(static_cast<std::uint8_t>(after.distance[first]));
        if (after.distance[first] < 0) out.byte(after.material[first]);
    }
    return out.take();
}

/// Null if they are damaged.
ChunkRef with_runs(const Chunk& before, ByteReader in, const Palette& palette) {
    const auto after = std::make_shared<Chunk>(before);
    Chunk plain{};
    for (std::size_t i = 0; !in.at_end() && !in.failed();) {
        i += static_cast<std::size_t>(in.natural(chunk_voxels - i));
        const std::size_t end = i + static_cast<std::size_t>(in.natural(chunk_voxels - i));
        const auto distance = static_cast<Steps>(in.byte());
        const std::uint8_t material = distance < 0 ? in.byte() : 0;
        if (distance < 0 && (material == 0 || material > palette.materials().size())) return {};
        for (; i < end; ++i) {
            if (after->distance[i] == distance && after->material[i] == material) continue;
            plain.distance[i] = distance;
            plain.material[i] = material;
            copy_voxel(plain, i, *after);
        }
    }
    drop_unused_channels(*after);
    return in.failed() ? nullptr : after;
}

}  // namespace

void write_delta(ByteWriter& out, const ChangedChunk& change, const VolumeState& volume) {
    const auto form = [&](ChunkForm which) -> ByteWriter& {
        return out.natural(static_cast<std::uint64_t>(which));
    };
    if (*change.after == *volume.base_chunk(change.position)) {
        form(ChunkForm::base);
        return;
    }
    ByteWriter whole;
    write_chunk(whole, *change.after, volume.palette());
    const Bytes runs = runs_of(change);
    // Runs say nothing of wear or soft paint.
    if (runs.size() < whole.bytes().size() &&
        *with_runs(*change.before, ByteReader(runs), volume.palette()) == *change.after) {
        form(ChunkForm::runs).block(runs);
    } else {
        form(ChunkForm::whole).raw(whole.bytes());
    }
}

Result<ChunkRef> read_delta(ByteReader& in, ChunkPos position, const VolumeState& volume) {
    const ChunkForm form = in.choice(ChunkForm::runs);
    if (form == ChunkForm::base) return volume.base_chunk(position);
    if (form == ChunkForm::whole) return read_chunk(in, volume.palette());
    const Result<ChunkRef> before = volume.chunk(position);
    if (!before) return before.error();
    const ChunkRef chunk = form == ChunkForm::runs
                               ? with_runs(**before, ByteReader(in.block()), volume.palette())
                               : nullptr;
    if (chunk) return chunk;
    return Error{ErrorCode::corrupt_data, "a delta is damaged"};
}

}  // namespace karst::detail
