#include "save/missing_chunks.hpp"

namespace karst::detail {
namespace {

ChunkPos key_of(CellPos cell) { return coarser<ChunkSpace>(cell, 0); }
ChunkBox keys_of(const CellBox& cells) { return finer<ChunkSpace>(cells, 0); }

}  // namespace

void ChunkWishes::add(VolumeId volume, LevelCell cell, Wish wish) {
    if (!is_answered_) return;
    const std::lock_guard lock(mutex_);
    Wish& all = wishes_[{volume, cell}];
    all = {all.chunks | wish.chunks, all.is_for_query || wish.is_for_query};
}

bool ChunkWishes::empty() const {
    const std::lock_guard lock(mutex_);
    return wishes_.empty();
}

ChunkWishes::All ChunkWishes::take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(wishes_, {});
}

MissingChunks::MissingChunks(Pager& pager, const ChunkIndex& edits, VolumeId volume,
                             std::shared_ptr<ChunkWishes> wishes)
    : volume_(volume),
      grid_(edits.grid()),
      extent_(edits.extent()),
      cells_(pager, edits.keys(), 1, edits.palette(), keys_of(grid_.cells_of(extent_)), false),
      wishes_(std::move(wishes)) {}

void MissingChunks::set(CellPos cell, ChunkMask missing) {
    missing &= grid_.part_of(cell, extent_);
    cells_.set(key_of(cell), missing != 0 ? std::optional(missing) : std::nullopt);
}

ChunkMask MissingChunks::in(CellPos cell) const { return cells_.value(key_of(cell)).value_or(0); }

bool MissingChunks::is_listed(const ChunkBox& box) const {
    const ChunkBox part = box & extent_;
    return part.empty() || listed_.contains(grid_.cells_of(part));
}

template <class Visit>
void MissingChunks::for_each_cell(const ChunkBox& box, Visit&& visit) const {
    const ChunkBox keys = keys_of(grid_.cells_of(box));
    if (!cells_.may_have(keys)) return;
    const Result<std::vector<ChunkPos>> found = cells_.positions_in(keys);
    for (const ChunkPos key : *found) {
        const CellPos cell = coarser<CellSpace>(key, 0);
        if (const ChunkMask chunks = in(cell)&grid_.part_of(cell, box)) visit(cell, chunks);
    }
}

bool MissingChunks::any_in(const ChunkBox& box) const {
    if (cells_.may_have(keys_of(grid_.cells_of(box).grown(-1)))) return true;
    bool any = false;
    for_each_cell(box, [&](CellPos /*cell*/, ChunkMask /*chunks*/) { any = true; });
    return any;
}

Result<> MissingChunks::require(const ChunkBox& box) const {
    Result<> known = require(box, {});
    const ChunkBox rough = rough_ ? rough_(box & extent_) : ChunkBox{};
    if (rough.empty()) return known;
    wishes_->add(volume_, {0, grid_.cell_of(rough.min)}, {whole_cell, true});
    return failure();
}

// A query that goes on, such as a ray, would else wait for a round trip at each chunk.
Result<> MissingChunks::require(const ChunkBox& box,
                                const std::function<bool(ChunkPos)>& counts) const {
    bool is_known = true;
    for_each_cell(box, [&](CellPos cell, ChunkMask chunks) {
        bool any = !counts;
        if (!any) grid_.for_each(cell, chunks, [&](ChunkPos at) { any = any || counts(at); });
        if (any) wishes_->add(volume_, {0, cell}, {whole_cell, true});
        is_known = is_known && !any;
    });
    return is_known && is_listed(box) ? Result<>{} : failure();
}

void MissingChunks::wish_for(const ChunkBox& box) const {
    for_each_cell(box, [&](CellPos cell, ChunkMask chunks) { wish_for({0, cell}, chunks); });
}

void MissingChunks::wish_for(LevelCell cell, ChunkMask chunks) const {
    wishes_->add(volume_, cell, {chunks});
}

Error MissingChunks::failure() const {
    if (wishes_->is_answered())
        return {ErrorCode::not_loaded, "the ground there has yet to come from the server"};
    return {ErrorCode::not_loaded,
            "the ground there has not come from the server, which sends only what is near"};
}

}  // namespace karst::detail
