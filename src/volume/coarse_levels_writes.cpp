// The part of CoarseLevels that brings the storage's levels up to a save.

#include <utility>

#include "field/chunk_codec.hpp"
#include "volume/coarse_levels.hpp"

namespace karst::detail {
namespace {

/// Coarse voxels along a box that is made in one step.
constexpr int longest_change = 20;

void write_lost(ByteWriter& out, const ChunkBits& lost) {
    std::size_t last = 0;
    lost.for_each([&](std::size_t i) { out.natural(i - std::exchange(last, i)); });
}

/// Whether it is less work to make the two as one box.
bool are_worth_joining(const VoxelBox& a, const VoxelBox& b) {
    const auto work = [](const VoxelBox& box) { return box.grown(coarsen_margin).count(); };
    const VoxelPos size = (a | b).size();
    return std::max({size.x, size.y, size.z}) <= longest_change && work(a | b) <= work(a) + work(b);
}

}  // namespace

// The indexes list every chunk that an edit may have reached, whether or not it has changed.
void CoarseLevels::add_change(const VoxelBox& box) {
    VoxelBox reach = box;
    for (int level = 1; level <= coarsest() + 1; ++level) {
        reach = resting_on(reach);
        chunks_of(reach).for_each([&](ChunkPos position) { mark(level, position, {}); });
    }
    queue_change(0, box);
}

void CoarseLevels::queue_change(int finer_level, const VoxelBox& box) {
    if (box.empty() || finer_level == coarsest()) return;
    std::vector<VoxelBox>& changes = at(finer_level + 1).changes;
    VoxelBox part = resting_on(box);
    const auto joins = [&](const VoxelBox& other) { return are_worth_joining(part, other); };
    for (auto other = std::ranges::find_if(changes, joins); other != changes.end();
         other = std::ranges::find_if(changes, joins)) {
        part = part | *other;
        changes.erase(other);
    }
    changes.push_back(part);
}

bool CoarseLevels::has_changes() const {
    return std::ranges::any_of(levels_, [](const Level& level) { return !level.changes.empty(); });
}

Result<> CoarseLevels::make_next_change() {
    int level = 1;
    while (at(level).changes.empty()) ++level;
    const VoxelBox part = at(level).changes.back();
    at(level).changes.pop_back();

    // Of a chunk that has to be made again, nothing says what it was.
    VoxelBox changed;
    Result<> outcome;
    chunks_of(part).for_each([&](ChunkPos position) {
        const Result<Entry*> entry = outcome ? read(level, position) : outcome.error();
        if (!entry) outcome = entry.error();
        if (!entry || *entry == nullptr || (*entry)->stale.empty()) return;
        changed = changed | (part & voxels_of(position));
        outcome = refresh(level, voxels_of(position), Deadline::never());
    });
    if (outcome) outcome = fetch(level - 1, fine_voxels_read(part), Deadline::never());
    if (!outcome) return outcome;

    const CoarseVoxels voxels = coarsen(level, part);
    chunks_of(part).for_each([&](ChunkPos position) {
        // A box that was joined may reach chunks that no edit does.
        const auto found = at(level).entries.find(position);
        if (found == at(level).entries.end() || found->second.revision == 0) return;
        queue_change(level, write(level, part & voxels_of(position), voxels, found->second));
    });
    queue_change(level, changed);
    return {};
}

Result<> CoarseLevels::begin_writes() {
    if (auto marked = mark_rebased_chunks(); !marked) return marked;
    for (int level = 1; level <= coarsest() + 1; ++level) {
        for (const auto& [position, entry] : at(level).entries) {
            if (entry.revision > 0) unwritten_.emplace_back(level, position);
        }
    }
    std::ranges::sort(unwritten_, std::greater{});
    return {};
}

Result<unsigned> CoarseLevels::value_to_store(int level, ChunkPos position) {
    const ChunkIndex& stored = at(level).stored;
    Entry& entry = at(level).entries.at(position);
    auto loaded = entry.stale.empty()
                      ? stored.load(ChunkBox::of(position), ChunkIndex::Depth::nodes)
                      : refresh(level, voxels_of(position), Deadline::never());
    if (!loaded) return loaded.error();
    if (level > coarsest()) return 0U;
    const Result<unsigned> below = losses_in(level - 1, finer<VoxelSpace>(voxels_of(position), 1));
    if (!below) return below.error();
    const unsigned own_loss = 1U << level;
    if (!entry.is_read) {
        const auto before = stored.value(position).value_or(0);
        return *below | static_cast<unsigned>(before & (own_loss | ChunkIndex::has_blob));
    }
    entry.losses = *below | (entry.lost ? own_loss : 0);
    return entry.losses | static_cast<unsigned>(entry.chunk ? ChunkIndex::has_blob : 0);
}

Result<> CoarseLevels::add_next_write(std::vector<Storage::Write>& writes,
                                      std::vector<IndexNote>& notes) {
    const auto [level, position] = unwritten_.back();
    unwritten_.pop_back();
    const Result<unsigned> value = value_to_store(level, position);
    if (!value) return value.error();
    ChunkIndex& stored = at(level).stored;
    stored.set(position, *value);
    const Entry& entry = at(level).entries.at(position);
    IndexNote& note = notes.emplace_back(IndexNote{level, position, *value, !entry.is_as_stored});
    if (unwritten_.empty() || unwritten_.back().first != level) stored.add_writes(writes);

    if (entry.is_as_stored) return {};
    std::string key = stored.keys().chunk_key(level, position);
    if (!entry.chunk) {
        writes.push_back({std::move(key), std::nullopt});
        return {};
    }
    ByteWriter out, lost;
    keep_encoding(entry.chunk, *stored.palette());
    write_chunk(out, *entry.chunk, *stored.palette());
    if (entry.lost) write_lost(lost, *entry.lost);
    writes.push_back(sealed(std::move(key), out.raw(lost.bytes()).take()));
    note.blob = {Blob::State::sound, entry.chunk, lost.take()};
    return {};
}

}  // namespace karst::detail
