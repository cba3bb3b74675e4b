#include "persist/edit_transfer.hpp"

#include "field/channels.hpp"
#include "field/sampling.hpp"

namespace karst::detail {
namespace {

/// The distance once an old change from `was` to `now` is made to `base`. Where the old ground gave
/// the change no rock to take or no air to fill, it ends a voxel past the old surface, so that a
/// crater which is now buried has a smooth roof.
float laid_over(float base, float was, float now) {
    if (std::abs(base - was) < 1.0F / steps_per_voxel) return now;
    if (now > was) return std::max(base, base < 0 ? std::min(now, 1 - was) : now);
    return std::min(base, base > 0 ? std::max(now, -1 - was) : now);
}

}  // namespace

struct EditTransfer::Source {
    VoxelCursor now, was;
};

EditTransfer::EditTransfer(const VolumeState& from, const Field& was, const VolumeState& to,
                           const Base& ground, Vec3 shift)
    : from_(from),
      was_(was),
      to_(to),
      ground_(ground),
      centre_(to.frame().centre() + shift),
      scale_(from.frame().voxel_size() / to.frame().voxel_size()) {
    for (std::size_t i = 0; i < from.palette().materials().size(); ++i) {
        materials_[i + 1] = to.palette().find(from.palette().materials()[i].name).value;
    }
}

VoxelBox EditTransfer::reach_of(const VoxelBox& box) const {
    const Vec3 half{0.5, 0.5, 0.5};
    const Frame& frame = from_.frame();
    const auto within_reach = [&](Vec3 point) {
        const Vec3 at = (point - frame.centre()) * scale_;
        const auto cut = [](double v) { return std::clamp(v, -Frame::max_side, Frame::max_side); };
        return voxel_at(Vec3{cut(at.x), cut(at.y), cut(at.z)} + centre_);
    };
    const VoxelBox carried{within_reach(corner_of(box.min) - half),
                           within_reach(corner_of(box.max) + half) + 1};
    return carried & to_.extent();
}

Result<> EditTransfer::lay(const VoxelBox& box, Chunk& chunk) const {
    const VoxelBox read{voxel_at(carry_back(corner_of(box.min))),
                        voxel_at(carry_back(corner_of(box.max)))};
    const Result<PinnedVoxels> now = from_.pin(read.grown(band));
    if (!now) return now.error();
    Source source{VoxelCursor(*now), VoxelCursor(was_)};
    (box & to_.extent()).for_each([&](VoxelPos voxel) { lay(voxel, source, chunk); });
    const ChunkPos position = chunk_of(box.min);
    ground_.clip(voxels_of(position), chunk.distance.data());
    Chunk laid = chunk;
    for (std::size_t i = 0; i < chunk_voxels; ++i) {
        if (chunk.distance[i] >= 0) chunk.material[i] = 0;
        if (is_deep(chunk.distance[i]) && laid.is_sculpted(i)) laid.sculpted[i] = 0;
    }
    carry_channels(laid, chunk);
    return {};
}

float EditTransfer::rescaled(double distance) const {
    const bool is_clamped = std::abs(distance) >= to_voxels(deep_air);
    return static_cast<float>(std::clamp<double>(distance * (is_clamped ? band : scale_),
                                                 to_voxels(deep_rock), to_voxels(deep_air)));
}

void EditTransfer::lay(VoxelPos voxel, Source& source, Chunk& chunk) const {
    const Vec3 point = carry_back(centre_of(voxel));
    const std::size_t i = index_in_chunk(voxel);
    if (distance_to(from_.extent(), point) > 0) return;
    const bool is_bedrock = to_.palette().is_bedrock(chunk.material[i]);
    const Cell now = source.now.cell(Cell::around(point));
    const Cell was = source.was.cell(now.first);
    const double distance = now.distance_at(point);
    if (const double before = was.distance_at(point); distance != before) {
        const auto base = static_cast<float>(to_voxels(chunk.distance[i]));
        const Steps steps = to_steps(laid_over(base, rescaled(before), rescaled(distance)));
        // Bedrock stays. Rock that was built against it has buried it deeper, and a dig that it
        // stopped has bared it.
        const VoxelPos old = voxel_at(point);
        const bool has_held =
            steps < 0 &&
            from_.palette().is_bedrock(source.now.chunk_at(old).material[index_in_chunk(old)]);
        if (is_bedrock && steps > chunk.distance[i] && !has_held) return;
        chunk.distance[i] = to_.bounds().contains(voxel) ? steps : std::max(steps, Steps{0});
    }
    if (chunk.distance[i] >= 0) {
        chunk.material[i] = 0;
        if (!chunk.blend.empty()) chunk.blend[i] = {};
    }
    if (!is_bedrock) paint(point, source, i, chunk);
}

void EditTransfer::paint(Vec3 point, Source& source, std::size_t index, Chunk& chunk) const {
    const bool is_rock = chunk.distance[index] < 0;
    const Cell cell = source.now.cell(Cell::around(point));
    const VoxelPos nearest = is_rock && cell.has_rock()
                                 ? cell.first + Cell::offset(cell.nearest_rock(point))
                                 : voxel_at(point);
    const std::size_t i = index_in_chunk(nearest);
    const Chunk& now = source.now.chunk_at(nearest);
    if (now.is_sculpted(i) && !is_deep(chunk.distance[index])) {
        chunk.sculpted.resize(chunk_voxels);
        chunk.sculpted[index] = 1;
    }
    if (!is_rock) return;

    std::uint8_t& material = chunk.material[index];
    const std::uint8_t old = materials_[now.material[i]];
    const Chunk& was = source.was.chunk_at(nearest);
    const bool is_players = now.material[i] != was.material[i];
    const bool is_painted = is_players || now.blend_at(i) != was.blend_at(i);
    if (old != 0 && (is_players || material == 0)) material = old;
    if (material == 0) material = to_.palette().find(to_.def().fill).value;
    if (material != old) return;
    if (now.wear_at(i) != 0 && now.wear_at(i) < to_.palette().hardness(material)) {
        chunk.wear.resize(chunk_voxels);
        chunk.wear[index] = now.wear[i];
    }
    if (!is_painted) return;
    if (!chunk.blend.empty()) chunk.blend[index] = {};
    Blend blend = now.blend_at(i);
    for (int n = 0; n < 3 && blend.weight[n] > 0; ++n) {
        blend.material[n] = materials_[blend.material[n]];
        if (blend.material[n] == 0) return;
    }
    if (blend == Blend{}) return;
    chunk.blend.resize(chunk_voxels);
    chunk.blend[index] = blend;
}

}  // namespace karst::detail
