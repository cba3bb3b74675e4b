#include "volume/coarse_levels.hpp"

#include <utility>

#include "core/checks.hpp"
#include "edit/chunk_changes.hpp"
#include "field/chunk_codec.hpp"

namespace karst::detail {
namespace {

/// In an index. The other bits are the losses, of which level 0 has none.
constexpr auto has_blob = static_cast<unsigned>(ChunkIndex::has_blob);

ChunkBits read_lost(ByteReader in) {
    ChunkBits lost;
    for (std::size_t i = 0; !in.at_end();) {
        i += in.natural(chunk_voxels - 1 - i);
        lost.words[i / 64] |= std::uint64_t{1} << i % 64;
    }
    return lost;
}

}  // namespace

CoarseLevels::CoarseLevels(const std::shared_ptr<const Base>& base, const ChunkStore& chunks)
    : chunks_(chunks) {
    set_base(base);
    const ChunkIndex& fine = chunks.index();
    VoxelBox extent = voxels_of(fine.extent());
    for (int level = 1; level <= coarsest() + 1; ++level) {
        extent = resting_on(extent);
        levels_.push_back({{chunks.pager(), fine.keys(), level, fine.palette(), chunks_of(extent),
                            chunks.is_stored()}});
    }
    if (fine.missing() != nullptr) received_.emplace(fine, coarsest());
    const ChunkStore::Snapshot unsaved = chunks.snapshot();
    for (const ChunkStore::Snapshot::Item& item : unsaved.items) mark_changed(item.changed);
    for (const VoxelBox& box : unsaved.rebased) mark_rebased(box);
}

void CoarseLevels::set_base(const std::shared_ptr<const Base>& base) {
    if (!bases_.empty() && bases_[0] == base) return;
    bases_ = {base};
    for (int level = 1; level <= coarsest_for(base->bounds()); ++level)
        bases_.push_back(base->coarser(level));
}

int CoarseLevels::coarsest_for(const VoxelBox& bounds) {
    constexpr int least_voxels = 8;
    const int longest = std::max({bounds.size().x, bounds.size().y, bounds.size().z});
    int level = 0;
    while (level < max_level && longest >> (level + 1) >= least_voxels) ++level;
    return level;
}

VoxelBox CoarseLevels::resting_on(const VoxelBox& box) {
    return coarser<VoxelSpace>(box, 1).grown(coarsen_margin);
}

Result<std::vector<ChunkPos>> CoarseLevels::edited_in(int level, const ChunkBox& box) const {
    if (auto loaded = at(level).stored.load(box, ChunkIndex::Depth::nodes); !loaded)
        return loaded.error();
    std::vector<ChunkPos> positions;
    if (lacks_fine_under(level, box)) {
        box.for_each([&](ChunkPos position) { positions.push_back(position); });
        return positions;
    }
    const int shift = std::min(2, coarsest() + 1 - level);
    coarser<ChunkSpace>(box, shift).for_each([&](ChunkPos group) {
        if (!may_have_edits(level + shift, group)) return;
        (finer<ChunkSpace>(ChunkBox::of(group), shift) & box).for_each([&](ChunkPos position) {
            if (may_have_edits(level, position)) positions.push_back(position);
        });
    });
    return positions;
}

void CoarseLevels::mark_above(int finer_level, VoxelBox box) {
    for (int level = finer_level + 1; level <= coarsest() + 1; ++level) {
        box = resting_on(box);
        chunks_of(box).for_each([&](ChunkPos position) { mark(level, position, box); });
    }
}

Result<> CoarseLevels::mark_rebased_chunks() {
    for (; !rebased_.empty(); rebased_.pop_back()) {
        VoxelBox box = rebased_.back();
        for (int level = 1; level <= coarsest(); ++level) {
            box = resting_on(box);
            const VoxelBox reach = box.grown(band);
            auto positions = at(level).stored.positions_in(chunks_of(reach));
            if (!positions) return positions.error();
            for (const auto& [position, entry] : at(level).entries) {
                if (chunks_of(reach).contains(position)) positions->push_back(position);
            }
            for (const ChunkPos position : *positions) mark(level, position, reach);
        }
    }
    return {};
}

void CoarseLevels::mark(int level, ChunkPos position, const VoxelBox& box) {
    Entry& entry = add_entry(level, position);
    entry.stale = entry.stale | (box & voxels_of(position));
    entry.revision = chunks_.revision();
}

Result<bool> CoarseLevels::has_edits(int level, ChunkPos position) const {
    if (at(level).entries.contains(position) || lacks_fine_under(level, ChunkBox::of(position)))
        return true;
    return chunks_.is_stored() ? at(level).stored.any_in(ChunkBox::of(position)) : false;
}

bool CoarseLevels::may_have_edits(int level, ChunkPos position) const {
    return at(level).entries.contains(position) ||
           (chunks_.is_stored() && at(level).stored.may_have(ChunkBox::of(position)));
}

bool CoarseLevels::may_have_edits(int level, const VoxelBox& box) const {
    return may_have_own_edits(level, box) || lacks_fine_under(level, chunks_of(box));
}

// Every chunk has an entry at the next level too, where there are fewer to look for.
bool CoarseLevels::may_have_own_edits(int level, const VoxelBox& box) const {
    if (!chunks_.is_stored() && chunks_.revision() == 0) return false;
    const int coarse = std::min(level + 2, coarsest() + 1);
    bool any = false;
    chunks_of(coarser<VoxelSpace>(box, coarse - level)).for_each([&](ChunkPos position) {
        any = any || may_have_edits(coarse, position);
    });
    return any;
}

ChunkRef CoarseLevels::find(int level, ChunkPos position) const {
    const bool is_received =
        received_ && level > 0 && received_->shown({level, position}) != nullptr;
    return is_received ? received_->chunk({level, position}) : find_own(level, position);
}

ChunkRef CoarseLevels::find_own(int level, ChunkPos position) const {
    if (level == 0) return chunks_.index().pinned(position);
    const auto found = at(level).entries.find(position);
    return found != at(level).entries.end() ? found->second.chunk : nullptr;
}

Result<unsigned> CoarseLevels::losses_in(int level, const VoxelBox& box) const {
    if (!received_) return own_losses_in(level, chunks_of(box));
    Result<unsigned> losses = 0U;
    chunks_of(box).for_each([&](ChunkPos position) {
        const ReceivedLevels::Content* shown = received_->shown({level, position});
        const Result<unsigned> one =
            shown != nullptr ? shown->losses : own_losses_in(level, ChunkBox::of(position));
        if (losses) losses = one ? *losses | *one : one;
    });
    return losses;
}

Result<CoarseLevels::Content> CoarseLevels::current(LevelPos at, const Deadline& deadline) {
    if (auto made = fetch(at.level, voxels_of(at.position), deadline); !made) return made.error();
    const Result<unsigned> losses = losses_in(at.level, voxels_of(at.position));
    if (!losses) return losses.error();
    return Content{find(at.level, at.position), *losses};
}

Result<CoarseLevels::Content> CoarseLevels::last_saved(LevelPos at, const Deadline& deadline) {
    const ChunkIndex& index = stored(at.level);
    if (auto loaded = index.load(ChunkBox::of(at.position)); !loaded) return loaded.error();
    // Its entry says that it is in use.
    if (const Result<Entry*> entry = read(at.level, at.position); !entry) return entry.error();
    const ChunkIndex::Page* page = index.page(at.position);
    if (page != nullptr && !page->blob.chunk) return current(at, deadline);
    return Content{page != nullptr ? page->blob.chunk : nullptr,
                   static_cast<unsigned>(index.value(at.position).value_or(0)) & ~has_blob};
}

Result<unsigned> CoarseLevels::own_losses_in(int level, const ChunkBox& box) const {
    unsigned losses = 0;
    if (level == 0) return losses;
    if (auto loaded = at(level).stored.load(box, ChunkIndex::Depth::nodes); !loaded)
        return loaded.error();
    box.for_each([&](ChunkPos position) {
        const auto found = at(level).entries.find(position);
        losses |= found != at(level).entries.end() && found->second.is_read
                      ? found->second.losses
                      : static_cast<unsigned>(at(level).stored.value(position).value_or(0));
    });
    return losses & ~has_blob;
}

void CoarseLevels::saved(std::span<const IndexNote> notes) {
    const std::uint64_t saved = chunks_.saved_revision();
    for (const auto& [level, position, value, is_rewritten, blob] : notes) {
        if (level == 0) continue;
        ChunkIndex& index = stored(level);
        const ChunkIndex::Page* page = is_rewritten ? nullptr : index.page(position);
        if (is_rewritten || index.value(position) != value)
            index.note_saved(position, value, page != nullptr ? page->blob : blob);

        // What is stale of one that was never made here is still so of what is stored now.
        const auto found = at(level).entries.find(position);
        Entry* entry = found != at(level).entries.end() ? &found->second : nullptr;
        const bool is_saved = entry != nullptr && entry->revision <= saved;
        if (entry != nullptr && (!entry->is_refreshed || (is_saved && !entry->stale.empty()))) {
            hold(*entry, nullptr, {});
            *entry = {.stale = is_saved ? VoxelBox{} : entry->stale,
                      .revision = entry->revision,
                      .used = entry->used};
        }
        if (index.page(position) != nullptr) static_cast<void>(read(level, position));
    }
}

std::int64_t CoarseLevels::bytes() {
    for (int level = 1; level <= coarsest(); ++level) {
        for (const ChunkPos position : at(level).stored.take_loaded()) {
            if (at(level).stored.page(position) != nullptr)
                static_cast<void>(read(level, position));
        }
    }
    return bytes_;
}

std::int64_t CoarseLevels::index_bytes() const {
    std::int64_t bytes = 0;
    for (const Level& level : levels_) bytes += level.stored.bytes();
    return bytes;
}

void CoarseLevels::list_spare(double share, std::vector<EvictableChunk>& spare) const {
    const std::uint64_t saved = chunks_.saved_revision();
    for (int level = 1; level <= coarsest() + 1; ++level) {
        visit_share(at(level).entries, share, at(level).listed_bucket,
                    [&](ChunkPos position, const Entry& entry) {
                        if (entry.revision <= saved) spare.push_back({level, position, entry.used});
                    });
    }
}

void CoarseLevels::drop_nodes(std::int64_t recent) {
    for (Level& level : levels_) level.stored.drop_nodes(recent);
}

void CoarseLevels::drop(int level, ChunkPos position) {
    hold(at(level).entries.extract(position).mapped(), nullptr, {});
    bytes_ -= entry_bytes;
    if (stored(level).page(position) != nullptr) stored(level).unload(position);
}

CoarseLevels::Entry& CoarseLevels::add_entry(int level, ChunkPos position) {
    const auto [found, is_new] = at(level).entries.try_emplace(position);
    if (is_new) bytes_ += entry_bytes;
    return found->second;
}

Result<> CoarseLevels::prepare(int level, const VoxelBox& box, const Deadline& deadline,
                               bool reads_all) {
    if (level == 0) return chunks_.index().load_to_draw(chunks_of(box));
    if (!received_) return update(level, box, deadline, reads_all);
    const MissingChunks& missing = *chunks_.index().missing();
    const ChunkBox fine = ReceivedLevels::fine_under(level, chunks_of(box));
    bool is_known = missing.is_listed(fine);
    Result<> outcome;
    if (missing.any_in(fine)) {
        chunks_of(box).for_each([&](ChunkPos position) {
            if (received_->wish_for({level, position})) is_known = false;
            // Until one comes, what the client can make is better than the base.
            if (received_->shown({level, position}) == nullptr && outcome)
                outcome = update(level, box & voxels_of(position), deadline, reads_all);
        });
    } else {
        outcome = update(level, box, deadline, reads_all);
    }
    return is_known || chunks_.pager().takes_as_is() ? outcome : missing.failure();
}

Result<> CoarseLevels::update(int level, const VoxelBox& box, const Deadline& deadline,
                              bool reads_all) {
    if (level == 0) return chunks_.index().load(chunks_of(box));
    if (auto marked = mark_rebased_chunks(); !marked) return marked;
    if (!may_have_own_edits(level, box)) return {};
    Result<> outcome;
    bool in_time = true;
    chunks_of(box).for_each([&](ChunkPos position) {
        const auto found = at(level).entries.find(position);
        const bool is_stale =
            found != at(level).entries.end() && !(found->second.stale & box).empty();
        if (!in_time || !may_go_on(outcome) || !(reads_all || is_stale)) return;
        if (auto made = update_chunk(level, position, box, deadline); !made) outcome = made;
        if (is_stale) in_time = !deadline.passed();
    });
    return in_time || !outcome ? outcome : still_loading();
}

Result<> CoarseLevels::update_chunk(int level, ChunkPos position, const VoxelBox& box,
                                    const Deadline& deadline) {
    const Result<Entry*> found = read(level, position);
    if (!found) return found.error();
    if (*found == nullptr || ((*found)->stale & box).empty()) return {};
    Entry& entry = **found;
    auto has_finer = update(level - 1, fine_voxels_read(entry.stale), deadline, true);
    const Result<unsigned> losses =
        own_losses_in(level - 1, finer<ChunkSpace>(ChunkBox::of(position), 1));
    if (!has_finer || !losses) return has_finer ? losses.error() : has_finer.error();
    const VoxelBox part = std::exchange(entry.stale, {});
    entry.is_refreshed = true;
    write(level, part, coarsen(level, part), entry);
    entry.losses = *losses | (entry.lost ? 1U << level : 0);
    return {};
}

Result<CoarseLevels::Entry*> CoarseLevels::read(int level, ChunkPos position) {
    const Pager& pager = chunks_.pager();
    ChunkIndex& stored = at(level).stored;
    const auto found = at(level).entries.find(position);
    const bool is_marked = found != at(level).entries.end();
    if (is_marked) found->second.used = pager.clock();
    const bool is_read = is_marked && found->second.is_read;
    if (auto loaded = is_read ? Result<>{} : stored.load(ChunkBox::of(position)); !loaded)
        return loaded.error();
    if (is_read) return &found->second;
    const ChunkIndex::Page* page = stored.page(position);
    const Blob* blob = page != nullptr ? &page->blob : nullptr;
    if (!is_marked && blob == nullptr) return nullptr;

    Entry& entry = add_entry(level, position);
    entry.is_read = true;
    entry.used = pager.clock();
    entry.losses = static_cast<unsigned>(stored.value(position).value_or(0)) & ~has_blob;
    if (blob != nullptr && blob->chunk)
        hold(entry, blob->chunk, read_lost(ByteReader(blob->bytes)));
    if (blob == nullptr || blob->chunk) return &entry;
    entry.stale = voxels_of(position);
    entry.is_as_stored = false;
    if (blob->state == Blob::State::damaged) {
        const std::string& volume = chunks_.index().keys().volume();
        pager.report(
            {SaveEvent::Kind::damaged, volume,
             damaged_save("a coarse chunk of volume " + in_quotes(volume) + " had to be made again")
                 .message});
    }
    return &entry;
}

CoarseVoxels CoarseLevels::coarsen(int level, const VoxelBox& part) {
    auto& [fine, fine_base, coarse_base] = scratch_;
    coarse_base.reset(part.grown(coarsen_margin));
    bases_[level]->sample(coarse_base.view_with_blend());
    fine_base.reset(fine_voxels_read(part));
    bases_[level - 1]->sample(fine_base.view_with_blend());
    fine.assign(fine_base);
    chunks_of(fine_base.box()).for_each([&](ChunkPos finer_at) {
        const ChunkRef chunk = find_own(level - 1, finer_at);
        if (!chunk) return;
        scratch_.fine.view().copy_from(finer_at, *chunk);
        scratch_.fine.copy_blend_from(finer_at, *chunk);
    });
    return CoarseVoxels(scratch_);
}

VoxelBox CoarseLevels::write(int level, const VoxelBox& part, const CoarseVoxels& voxels,
                             Entry& entry) {
    const bool is_base = voxels.are_base_in(part);
    if (is_base && !entry.chunk) return {};
    const ChunkPos position = chunk_of(part.min);
    const ChunkRef before = entry.chunk ? entry.chunk : bases_[level]->chunk(position);
    const ChunkBits lost_before = entry.lost ? *entry.lost : ChunkBits{};
    const auto chunk = std::make_shared<Chunk>(*before);
    ChunkBits lost = lost_before;
    voxels.write(part, *chunk, lost);
    const ChunkBits changed = ChangedChunk{position, before, chunk}.differences();
    if (!changed.any() && lost.words == lost_before.words) return {};
    entry.is_as_stored = false;
    const bool shows_base = is_base && !lost.any() && *chunk == *bases_[level]->chunk(position);
    hold(entry, shows_base ? nullptr : chunk, lost);
    return changed.any() ? changed.box_in(position) : VoxelBox{};
}

void CoarseLevels::hold(Entry& entry, ChunkRef chunk, const ChunkBits& lost) {
    bytes_ += memory_of(chunk) - memory_of(entry.chunk);
    entry.chunk = std::move(chunk);
    entry.lost = lost.any() ? std::make_unique<ChunkBits>(lost) : nullptr;
}

}  // namespace karst::detail
