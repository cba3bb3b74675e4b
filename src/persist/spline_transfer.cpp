#include "persist/spline_transfer.hpp"

#include "field/channels.hpp"
#include "volume/retile.hpp"

namespace karst::detail {
namespace {

bool differ_only_in_splines(const VolumeState& a, const VolumeState& b) {
    const auto ground_of = [](const VolumeState& volume) {
        Settings ground = volume.checked_def().stored.ground;
        std::erase_if(ground, [](const auto& it) {
            return it.first.starts_with("spline") || it.first == "sculpting";
        });
        store_place(ground, {});
        return ground;
    };
    const auto is_alike = [](const MaterialDef& one, const MaterialDef& other) {
        return one.name == other.name && one.hardness == other.hardness;
    };
    return ground_of(a) == ground_of(b) &&
           std::ranges::equal(a.palette().materials(), b.palette().materials(), is_alike);
}

const SplineShape* earlier_shape(const SplineBase* splines, const SplineShape& now) {
    for (std::size_t i = 0; splines != nullptr && i < splines->splines().size(); ++i) {
        const SplineShape& was = *splines->splines()[i].shape;
        if (was.def().name == now.def().name && was.has_profile_of(now)) return &was;
    }
    return nullptr;
}

bool is_same_line(const SplineShape& a, const SplineShape& b) {
    return std::ranges::equal(a.stations(), b.stations(), [](const auto& one, const auto& other) {
        return one.position == other.position && one.width == other.width;
    });
}

bool is_same_voxel(const Chunk& a, const Chunk& b, std::size_t i) {
    return a.distance[i] == b.distance[i] && a.material[i] == b.material[i] &&
           a.blend_at(i) == b.blend_at(i);
}

}  // namespace

SplineTransfer::SplineTransfer(const VolumeState& from, const Field& was, const VolumeState& to,
                               const EditTransfer& edits, const Boxes& boxes)
    : from_(from),
      was_(was),
      to_(to),
      edits_(edits),
      boxes_(boxes),
      is_same_ground_(differ_only_in_splines(from, to)) {
    const SplineBase* const splines = splines_of(to.base());
    if (splines == nullptr) return;
    std::vector<PavedSpline> changed, kept;
    for (const PavedSpline& spline : splines->splines()) {
        const SplineShape* const earlier = earlier_shape(splines_of(from.base()), *spline.shape);
        const bool stays = earlier != nullptr && is_same_line(*earlier, *spline.shape);
        (stays ? kept : changed).push_back(spline);
        if (!stays) changes_.push_back({spline.shape.get(), earlier});
    }
    changed_ = splines->with(std::move(changed));
    kept_ = splines->with(std::move(kept));
    if (to.tiled()) kept_ = to.tiled()->over(kept_);
}

Result<ChunkRef> SplineTransfer::carry(ChunkPos position, const ChunkRef& ground) const {
    const auto box = boxes_.find(position);
    if (box == boxes_.end()) return ground;
    if (is_same_ground_ && *was_.chunk(position) == *ground) {
        Result<ChunkRef> edited = from_.edits().peek(position);
        return edited && !*edited ? from_.base_chunk(position) : edited;
    }
    const auto laid = std::make_shared<Chunk>(*ground);
    if (auto done = edits_.lay(box->second, *laid); !done) return done.error();
    return ChunkRef(laid);
}

Result<ChunkRef> SplineTransfer::without_changes(ChunkPos position) {
    constexpr std::size_t most_recent = 256;
    if (const auto found = recent_.find(position); found != recent_.end()) return found->second;
    Result<ChunkRef> chunk = carry(position, kept_->chunk(position));
    if (recent_.size() == most_recent) recent_.clear();
    if (chunk) recent_[position] = *chunk;
    return chunk;
}

std::vector<bool> SplineTransfer::changed_columns(ChunkPos position) const {
    std::vector<bool> changed;
    for (const auto& [now, was] : changes_) {
        const SplineShape::Columns columns = changed_->columns_of(*now, voxels_of(position));
        const SplineShape::Columns before = was != nullptr
                                                ? changed_->columns_of(*was, voxels_of(position))
                                                : SplineShape::Columns(columns.size());
        for (std::size_t i = 0; i < columns.size(); ++i) {
            if (!columns[i] || columns[i] == before[i]) continue;
            changed.resize(columns.size());
            changed[i] = true;
        }
    }
    return changed;
}

Result<ChunkRef> SplineTransfer::chunk(ChunkPos position, const ChunkRef& before) {
    const std::vector<bool> changed = changed_columns(position);
    // Sculpting that the new definition brings was made for its splines.
    if (changed.empty() || to_.def().sculpting) return carry(position, before);
    Result<ChunkRef> edited = without_changes(position);
    if (!edited) return edited;
    Chunk laid = **edited;
    Result<> read;
    changed_->lay(
        [&](const GridView& grid) {
            chunks_of(grid.box).for_each([&](ChunkPos at) {
                const Result<ChunkRef> above = without_changes(at);
                if (!above) read = above.error();
                grid.copy_from(at, above ? **above : *uniform_chunk(0));
            });
        },
        {voxels_of(position), laid.distance.data(), laid.material.data(), &laid.blend});
    if (!read) return read.error();

    const bool has_others = std::ranges::find(changed, false) != changed.end();
    Result<ChunkRef> others = has_others ? carry(position, before) : before;
    if (!others) return others;
    const ChunkRef unedited = kept_->chunk(position);
    const auto room = room_in(to_.base(), position);
    const auto after = std::make_shared<Chunk>(**others);
    for (std::size_t i = 0; i < chunk_voxels; ++i) {
        const VoxelPos voxel = offset_in_chunk(i);
        if (!changed[voxel.z * chunk_side + voxel.x]) continue;
        const bool is_base = is_same_voxel(**edited, *unedited, i) || laid.distance[i] < room[i];
        copy_voxel(is_base ? *before : laid, i, *after);
        if (after->material[i] != (*edited)->material[i] && after->wear_at(i) != 0)
            after->wear[i] = 0;
        if (after->is_sculpted(i) &&
            (is_deep(after->distance[i]) || after->distance[i] == before->distance[i]))
            after->sculpted[i] = 0;
    }
    drop_unused_channels(*after);
    return ChunkRef(after);
}

}  // namespace karst::detail
