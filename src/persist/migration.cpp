#include "persist/migration.hpp"

#include "persist/account.hpp"
#include "persist/overlay.hpp"
#include "persist/stored_volume.hpp"
#include "volume/foliage_checks.hpp"

namespace karst::detail {
namespace {

constexpr std::size_t max_chunks = std::size_t{1} << 24;
/// Bounds the memory, whatever the size of the save.
constexpr std::size_t chunks_in_commit = 2048;

Result<std::vector<ChunkPos>> chunks_to_make(const VolumeState& from, const Overlay& overlay) {
    std::set<ChunkPos> positions;
    std::int64_t outside = 0;
    for (const ChunkPos old : from.chunks().positions()) {
        const ChunkBox reach = overlay.reach_of(old);
        if (static_cast<double>(positions.size()) + reach.count() > max_chunks) {
            return Error{ErrorCode::too_large, "its edits would take more than " +
                                                   std::to_string(max_chunks) + " chunks"};
        }
        outside += reach.empty() ? 1 : 0;
        reach.for_each([&](ChunkPos position) { positions.insert(position); });
    }
    if (outside > 0) {
        from.chunks().pager().report({SaveEvent::Kind::layout_changed, from.def().name,
                                      std::to_string(outside) + " edited chunks of volume " +
                                          in_quotes(from.def().name) +
                                          " lie outside its new size, and are not carried over"});
    }
    return std::vector(positions.begin(), positions.end());
}

// A scattered plant is named by its chunk, so with other voxels there is no such plant to remove.
void carry_plants(const VolumeState& from, const Overlay& overlay, VolumeState& to,
                  Account& account) {
    for (auto [old, listing] : from.plants().all()) {
        ChunkPos chunk = chunk_of(old);
        if (auto* root = std::get_if<Root>(&listing)) {
            root->point = overlay.carry(root->point);
            if (distance_to(to.extent().grown(-1), root->point) > 0) continue;
            chunk = chunk_of(voxel_at(root->point));
        } else if (overlay.scale() != 1 || !to.chunks().extent().contains(chunk)) {
            continue;
        }
        const FoliageId type = find_foliage(to.def(), from.def().foliage[old.type.value - 1U].name);
        if (!type) continue;
        const PlantId id{to.id(), type, chunk.x, chunk.y, chunk.z, old.number};
        to.list_plant(id, listing);
        account.note_plant(id);
    }
}

Result<> flush(Account& account, const Pager& pager, const Leases& leases) {
    if (auto status = pager.status(); !status) return status;
    Batch batch{.volumes = {account.snapshot(SIZE_MAX)}, .leases = leases.all()};
    // The head is written when all is there.
    Batch::Volume& edits = batch.volumes[0];
    edits.definition.reset();
    edits.standing.reset();
    const Receipt receipt = write_batch(leases.storage(), batch);
    if (receipt.outcome) account.saved(edits, receipt.notes[0]);
    return receipt.outcome;
}

Result<> carry_over(VolumeState& from, const SharedVolume& to, const Leases& leases) {
    const Pager& pager = from.chunks().pager();
    const Overlay overlay(from, *to);
    const auto positions = chunks_to_make(from, overlay);
    if (!positions) return positions.error();
    Account account(to, {}, {}, false);
    for (std::size_t i = 0; i < positions->size(); ++i) {
        const ChunkPos at = (*positions)[i];
        const ChunkChange change{at, to->base_chunk(at), overlay.make(at), voxels_of(at)};
        if (const ChunkBits changed = change.differences(); changed.any()) {
            to->take({{at, change.before, change.after, changed.box_in(at)}});
        }
        if ((i + 1) % chunks_in_commit != 0) continue;
        if (auto flushed = flush(account, pager, leases); !flushed) return flushed;
        for (VolumeState* volume : {&from, to.get()}) {
            for (const SpareChunk& chunk : volume->spare_chunks()) volume->drop(chunk);
        }
    }
    carry_plants(from, overlay, *to, account);
    return flush(account, pager, leases);
}

}  // namespace

Result<std::uint32_t> migrate(VolumeState& from, const Blueprint& to, const Leases& leases) {
    const Result<SharedVolume> fresh = begin_volume({1}, to, from.chunks().pager());
    if (!fresh) return fresh.error();
    const Shelf& shelf = (*fresh)->chunks().shelf();
    const Result<> carried = carry_over(from, *fresh, leases);
    if (carried) return shelf.slot();
    // No head leads to what was written, so this only frees the space.
    std::vector<Storage::Write> erasures;
    if (add_erasures(leases.storage(), shelf.prefix(), erasures) && !erasures.empty()) {
        static_cast<void>(leases.storage().commit(erasures, leases.all()));
    }
    return carried.error();
}

}  // namespace karst::detail
