// The part of ClientChunkState that tells the client which chunks are missing.

#include <algorithm>

#include "net/client_chunk_state.hpp"

namespace karst::detail {
namespace {

constexpr std::size_t bytes_of_notices = 2048;
/// A list of so few cells goes before any chunk.
constexpr std::size_t short_list = 256;
constexpr double before_any_chunk = -0.5;
/// Of the limit: what is left after the furthest cells have been dropped.
constexpr double share_kept = 0.875;

bool is_full(const ByteWriter& out) { return out.bytes().size() >= bytes_of_notices; }

}  // namespace

bool ClientChunkState::lacks_list() const {
    return next_listed_ < cells_.listed().size() || listed_as_told_ != cells_at(volume(), 0);
}

std::optional<double> ClientChunkState::notice_turn() const {
    if (!untold_.empty() || listed_ != listed_as_told_ || kept_ > trim_at_) return before_any_chunk;
    const std::size_t left = cells_.listed().size() - next_listed_;
    if (left == 0 && !(lacks_list() && cells_.is_all_listed())) return {};
    return left <= short_list ? before_any_chunk : client_.def.detail_distance;
}

void ClientChunkState::send_notices() {
    ByteWriter out = message(ToClient::cells);
    const std::size_t header = out.natural(volume().id().value).bytes().size();
    const bool is_only_list = untold_.empty() && listed_ == listed_as_told_;
    if (kept_ > trim_at_) write_forgotten(out);
    write_untold(out);
    if (is_only_list || cells_.listed().size() - next_listed_ <= short_list) write_listed(out);
    if (untold_.empty() && listed_ != listed_as_told_)
        write_notice(out, {CellNotice::Kind::listed, {}, 0, listed_as_told_ = listed_});
    if (out.bytes().size() > header) client_.connection.bulk(out.bytes());
}

void ClientChunkState::write_forgotten(ByteWriter& out) {
    std::vector<std::pair<double, LevelCell>> spare;
    for (const auto& [cell, own] : subscriptions_) {
        const ChunkBox box = cells_.grid().chunks_in(cell.position);
        // Or a query that needs more than the limit would never have it all at once.
        if (own.queued == 0 && !own.owes_answer && !is_watched(own) &&
            !area_->meets(cell.level, box))
            spare.emplace_back(area_->distance_to(cell.level, box) / (1 << cell.level), cell);
    }
    std::ranges::sort(spare, std::greater{});
    const auto wanted = static_cast<std::int64_t>(client_.def.kept_chunks * share_kept);
    for (const auto& [distance, cell] : spare) {
        if (kept_ <= wanted) break;
        if (is_full(out)) return;
        kept_ -= chunks_for_cell + std::popcount(subscriptions_.extract(cell).mapped().held);
        cells_.unsubscribe(cell, *this);
        untold_.erase(cell);
        write_notice(out, {CellNotice::Kind::forget, cell});
        dropped_at_ = client_.connection.last_mark() + 1;
    }
    // The area itself may hold more than the limit.
    trim_at_ = std::max<std::int64_t>(client_.def.kept_chunks, kept_ + kept_ / 8);
}

void ClientChunkState::write_untold(ByteWriter& out) {
    while (!untold_.empty() && !is_full(out)) {
        const LevelCell cell = untold_.extract(untold_.begin()).value();
        Subscription* own = find(cell);
        if (own == nullptr) {
            // Without a subscription, only the list would tell it of a later edit.
            const bool is_unedited = cell.level == 0 && !cells_.is_listed(cell.position);
            write_notice(out, {CellNotice::Kind::answer, cell, is_unedited ? 0 : whole_cell});
            continue;
        }
        const bool answers = own->can_answer();
        own->owes_answer = own->owes_answer && !answers;
        write_notice(out, {answers ? CellNotice::Kind::answer : CellNotice::Kind::missing, cell,
                           own->told = own->missing()});
    }
}

void ClientChunkState::write_listed(ByteWriter& out) {
    const std::vector<CellPos>& listed = cells_.listed();
    for (; next_listed_ < listed.size() && !is_full(out); ++next_listed_) {
        if (const LevelCell cell{0, listed[next_listed_]}; find(cell) == nullptr)
            write_notice(out, {CellNotice::Kind::edited, cell});
    }
    if (next_listed_ == listed.size() && cells_.is_all_listed()) listed_ = cells_at(volume(), 0);
}

}  // namespace karst::detail
