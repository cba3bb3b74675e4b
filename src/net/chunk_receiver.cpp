#include "net/chunk_receiver.hpp"

#include <algorithm>

#include "field/chunk_codec.hpp"

namespace karst::detail {
namespace {

/// Of the open fetches, so that a query never waits behind many.
constexpr std::size_t most_open_for_drawing = 48;

ReceivedLevels& received_of(const VolumeState& volume) {
    return *volume.coarse_levels().received();
}

}  // namespace

Result<> ChunkReceiver::receive_chunks(ByteReader& in, const VolumeState& volume) {
    const auto handled = read_id<RequestId>(in);
    std::vector<LevelPos> changed;
    while (!in.at_end() && !in.failed()) {
        const auto level =
            static_cast<int>(in.natural(CoarseLevels::coarsest_for(volume.bounds())));
        const ChunkIndex& edits = volume.edits();
        const ChunkPos position = read_chunk_position(
            in, level == 0 ? edits.extent() : edits.grid().chunks_in(cells_at(volume, level)));
        if (level == 0) {
            if (auto taken = receive_fine(in, volume, position, handled, changed); !taken)
                return taken;
            continue;
        }
        const auto losses = static_cast<unsigned>(in.natural((2U << level) - 1));
        const ByteView encoded = in.block();
        if (in.failed()) break;
        stats_.chunks_received += encoded.empty() ? 0 : 1;
        received_of(volume).receive({level, position}, {losses, {encoded.begin(), encoded.end()}},
                                    changed);
    }
    return draw_again(volume, {}, std::move(changed));
}

Result<> ChunkReceiver::receive_fine(ByteReader& in, const VolumeState& volume, ChunkPos position,
                                     RequestId handled, std::vector<LevelPos>& changed) {
    const ChunkForm form = in.choice(ChunkForm::authored);
    Result<ChunkRef> chunk = ChunkRef{};
    if (form == ChunkForm::whole) chunk = read_chunk(in, volume.palette());
    if (form == ChunkForm::authored) chunk = arrivals_.authored(volume, position);
    if (in.failed() || !chunk) return not_from_a_server();
    stats_.chunks_received += *chunk ? 1 : 0;

    const CellGrid grid = volume.edits().grid();
    const CellPos cell = grid.cell_of(position);
    if (const ChunkMask before = volume.edits().missing()->in(cell);
        (before & grid.bit_of(position)) != 0) {
        volumes_.change(volume.id()).change_missing().set(cell, before & ~grid.bit_of(position));
        received_of(volume).review(ChunkBox::of(position), changed);
    }
    predictor_.settle(handled, {volume.id(), position});
    return replace(volume, position, *chunk);
}

Result<> ChunkReceiver::receive_notices(ByteReader& in, const VolumeState& volume) {
    Commit commit;
    std::vector<LevelPos> changed;
    while (!in.at_end()) {
        const CellNotice notice = read_notice(in, volume);
        if (in.failed()) break;
        if (notice.kind == CellNotice::Kind::answer) open_.erase({volume.id(), notice.cell});
        if (notice.kind == CellNotice::Kind::listed) {
            volumes_.change(volume.id()).change_missing().set_listed(notice.box);
        } else if (notice.cell.level == 0) {
            if (auto taken = receive_fine(notice, volume, commit, changed); !taken) return taken;
        } else if (notice.kind == CellNotice::Kind::forget) {
            received_of(volume).forget(notice.cell, changed);
        } else {
            received_of(volume).set_missing(notice.cell, notice.missing, changed);
        }
    }
    return draw_again(volume, std::move(commit), std::move(changed));
}

Result<> ChunkReceiver::receive_fine(const CellNotice& notice, const VolumeState& volume,
                                     Commit& commit, std::vector<LevelPos>& changed) {
    const CellGrid grid = volume.edits().grid();
    const CellPos cell = notice.cell.position;
    const ChunkBox chunks = grid.chunks_in(cell) & volume.edits().extent();
    const ChunkMask before = volume.edits().missing()->in(cell);
    const ChunkMask now = notice.missing & grid.part_of(cell, chunks);
    if (now != before) {
        volumes_.change(volume.id()).change_missing().set(cell, now);
        received_of(volume).review(grid.box_around(cell, now ^ before), changed);
    }
    // Drawing them again is what wishes for those that are in sight.
    if (const ChunkMask added = now & ~before)
        commit.missing.push_back({volume, voxels_of(grid.box_around(cell, added))});
    if (notice.kind != CellNotice::Kind::forget) return {};

    predictor_.make_way();
    const Result<std::vector<ChunkPos>> held = volume.edits().positions_in(chunks);
    if (!held) return held.error();
    for (const ChunkPos position : *held) {
        if (auto dropped = replace(volume, position, nullptr); !dropped) return dropped;
    }
    return {};
}

Result<> ChunkReceiver::replace(const VolumeState& volume, ChunkPos position,
                                const ChunkRef& chunk) {
    Commit commit;
    Result<> added =
        add_replacement(commit, volume, position, chunk ? chunk : volume.base_chunk(position));
    return added ? commit_(commit) : added;
}

Result<> ChunkReceiver::draw_again(const VolumeState& volume, Commit commit,
                                   std::vector<LevelPos> changed) {
    std::ranges::sort(changed);
    changed.erase(std::unique(changed.begin(), changed.end()), changed.end());
    for (const LevelPos chunk : changed) commit.received.push_back({volume, chunk});
    return commit.received.empty() && commit.missing.empty() ? Result<>{} : commit_(commit);
}

void ChunkReceiver::forget(VolumeId volume) {
    std::erase_if(open_, [&](const Key& key) { return key.first == volume; });
}

bool ChunkReceiver::is_fetching() const {
    return !open_.empty() || !waiting_[0].empty() || !waiting_[1].empty() || !wishes_->empty();
}

ChunkMask ChunkReceiver::still_missing(const Key& key, ChunkMask chunks) const {
    const auto& [id, cell] = key;
    const VolumeState* volume = volumes_.find(id);
    if (volume == nullptr || !has_cell(*volume, cell)) return 0;
    if (cell.level > 0) return chunks & received_of(*volume).missing_in(cell);
    const ChunkIndex& edits = volume->edits();
    const bool is_rough =
        edits.missing()->is_rough(edits.grid().chunks_in(cell.position) & edits.extent());
    return is_rough ? chunks : chunks & edits.missing()->in(cell.position);
}

std::optional<Bytes> ChunkReceiver::take_fetches() {
    for (const auto& [key, wish] : wishes_->take())
        waiting_[wish.is_for_query ? 0 : 1][key] |= wish.chunks;
    ByteWriter out = message(ToServer::fetch);
    const std::size_t header = out.bytes().size();
    for (std::size_t kind = 0; kind < waiting_.size(); ++kind) {
        const std::size_t most = kind == 0 ? max_open_fetches : most_open_for_drawing;
        auto& waiting = waiting_[kind];
        for (auto next = waiting.begin(); next != waiting.end() && open_.size() < most;) {
            const auto& [key, wished] = *next;
            if (open_.contains(key)) {
                ++next;
                continue;
            }
            if (const ChunkMask chunks = still_missing(key, wished)) {
                write_cell(out.natural(key.first.value), key.second);
                out.natural(chunks);
                open_.insert(key);
            }
            next = waiting.erase(next);
        }
    }
    return out.bytes().size() > header ? std::optional(out.take()) : std::nullopt;
}

}  // namespace karst::detail
