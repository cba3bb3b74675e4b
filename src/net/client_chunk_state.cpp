#include "net/client_chunk_state.hpp"

#include <algorithm>

namespace karst::detail {
namespace {

/// Edits are replayed this much beyond the area, so that a player who paces gets nothing twice.
constexpr double replay_slack = 1.2;
/// Seconds for which a cell that the client has asked for is kept, and its edits replayed.
constexpr double watch_seconds = 30;
constexpr int max_repairs = 1 << 17;

}  // namespace

ClientChunkState::ClientChunkState(InterestCells& cells, Recipient& client, bool takes_for_unedited)
    : cells_(cells),
      client_(client),
      listed_as_told_(takes_for_unedited ? cells_at(volume(), 0) : CellBox{}),
      trim_at_(client.def.kept_chunks) {
    // It may have been edited since.
    if (cells_.is_all_listed()) listed_ = listed_as_told_;
    cells_.join(*this);
}

ClientChunkState::~ClientChunkState() {
    for (const auto& [cell, subscription] : subscriptions_) cells_.unsubscribe(cell, *this);
    cells_.leave(*this);
}

InterestArea& ClientChunkState::area() {
    if (area_) return *area_;
    area_.emplace(volume(), client_.def, client_.player);
    unscanned_ = (2U << area_->last_level()) - 1;
    unscanned_since_ = client_.now;
    return *area_;
}

void ClientChunkState::follow(const Deadline& deadline) {
    if (!cells_.has_edits()) return;
    const unsigned moved = area().follow(client_.player);
    if ((unscanned_ & 1) == 0) unscanned_since_ = client_.now;
    unscanned_ |= moved;
    for (int level = 0; unscanned_ >> level != 0 && !deadline.passed(); ++level) {
        if ((unscanned_ >> level & 1) != 0 && scan(level)) unscanned_ &= ~(1U << level);
    }
    cells_.list_all();
}

bool ClientChunkState::is_idle() const {
    if (!cells_.has_edits()) return untold_.empty();
    return volume().traits().is_object && area_ && unscanned_ == 0 && queue_.empty() &&
           deferred_.empty() && untold_.empty() && !lacks_list();
}

bool ClientChunkState::scan(int level) {
    requeue(level);
    bool is_complete = true;
    const auto take = [&](CellPos position) {
        const LevelCell cell{level, position};
        if (!area_->meets(level, cells_.grid().chunks_in(position))) return;
        const Result<Subscription*> found = subscribe(cell);
        is_complete = is_complete && found;
        if (!found) return;
        Subscription& own = **found;
        cells_.grid().for_each(position, own.lacking & ~own.queued & ~own.deferred,
                               [&](ChunkPos at) {
                                   // They count as stale all along, for the requests that have
                                   // waited for this.
                                   if (area_->wants({level, at})) enqueue({level, at}, own, 0);
                               });
    };
    const std::vector<ChunkBox> boxes = area_->boxes(level);
    for (const ChunkBox& box : boxes) {
        if (level > 0) {
            cells_.grid().cells_of(box).for_each(take);
            continue;
        }
        const Result<std::vector<CellPos>> edited = cells_.list(box);
        if (!edited) return false;
        std::ranges::for_each(*edited, take);
        if (&box != boxes.data() || listed_ == cells_at(volume(), 0)) continue;
        // The client need not wait for the whole list to know these.
        for (const CellPos position : *edited)
            is_complete = subscribe({0, position}) && is_complete;
        if (is_complete) listed_ = cells_.grid().cells_of(box);
    }
    return is_complete;
}

void ClientChunkState::requeue(int level) {
    std::vector<LevelPos> queued;
    for (const auto& [turn, chunk] : queue_.order()) {
        if (chunk.level == level) queued.push_back(chunk);
    }
    for (const LevelPos chunk : queued) {
        const LevelCell cell = cells_.grid().cell_of(chunk);
        const ChunkMask bit = cells_.grid().bit_of(chunk.position);
        Subscription& own = *find(cell);
        if (((own.asked | own.repairs) & bit) != 0 || area_->wants(chunk)) {
            if (level == 0) enqueue(chunk, own, 0);
            continue;
        }
        queue_.erase(chunk);
        own.queued &= ~bit;
        review(cell, own);
    }
}

void ClientChunkState::note_first_edit(CellPos cell) {
    wake();
    if (!area().meets(0, cells_.grid().chunks_in(cell)) || find({0, cell}) != nullptr) return;
    if (listed_.contains(cell)) {
        subscribe_to_unedited(cell);
    } else {
        unscanned_ |= 1;
    }
}

std::optional<MessageSender::Mark> ClientChunkState::can_replay(
    const EditBroadcast& broadcast) const {
    const auto is_in_watched_cell = [&](const EditBroadcast::Part& part) {
        const Subscription* own = part.changed != 0 ? find({0, part.cell}) : nullptr;
        return own != nullptr && is_watched(*own);
    };
    if (!area_->meets(0, broadcast.box(), replay_slack) &&
        std::ranges::none_of(broadcast.changed(), is_in_watched_cell))
        return {};
    MessageSender::Mark after = dropped_at_;
    for (const EditBroadcast::Part& part : broadcast.reads()) {
        const Subscription* own = find({0, part.cell});
        if (own == nullptr ? (part.changed | part.edited) != 0 : (own->lacking & part.read) != 0)
            return {};
        if (own == nullptr) continue;
        for (const auto& [mark, chunks] : own->sent) {
            if ((chunks & part.read) != 0) after = std::max(after, mark);
        }
    }
    return after;
}

void ClientChunkState::note_replayed(const EditBroadcast& broadcast) {
    for (const EditBroadcast::Part& part : broadcast.changed())
        hold(*find({0, part.cell}), part.changed);
}

std::optional<double> ClientChunkState::mark_stale(const EditBroadcast& broadcast) {
    std::optional<double> last;
    const bool is_near = area_->meets(0, broadcast.box());
    for (const EditBroadcast::Part& part : broadcast.changed()) {
        Subscription* own = find({0, part.cell});
        if (own == nullptr) continue;
        own->lacking |= part.changed;
        cells_.grid().for_each(part.cell, is_near ? part.changed : 0, [&](ChunkPos at) {
            if (area_->wants({0, at}))
                last = std::max(last.value_or(0), enqueue({0, at}, *own, client_.epoch));
        });
        review({0, part.cell}, *own);
    }
    return last;
}

void ClientChunkState::mark_stale(LevelPos coarse_chunk) {
    const LevelCell cell = cells_.grid().cell_of(coarse_chunk);
    const ChunkMask bit = cells_.grid().bit_of(coarse_chunk.position);
    Subscription& own = *find(cell);
    if ((own.lacking & bit) != 0) return;
    own.lacking |= bit;
    if (!area_->wants(coarse_chunk)) return review(cell, own);
    own.deferred |= bit;
    deferred_.add(cell);
    wake();
}

bool ClientChunkState::mark_for_repair(ChunkPos position) {
    const CellPos cell = cells_.grid().cell_of(position);
    Subscription* own = find({0, cell});
    // A repair is no way around the limits of fetching.
    const bool is_near = area().meets(0, ChunkBox::of(position).grown(1), replay_slack);
    if (own == nullptr && is_near && !cells_.is_listed(cell) && listed_.contains(cell))
        own = &subscribe_to_unedited(cell);
    if (own == nullptr) return true;
    const ChunkMask bit = cells_.grid().bit_of(position);
    own->lacking |= bit;
    if (is_near) {
        repairs_ += (own->repairs & bit) == 0 ? 1 : 0;
        own->repairs |= bit;
        enqueue({0, position}, *own, client_.epoch);
    }
    review({0, cell}, *own);
    return repairs_ <= max_repairs;
}

std::optional<int> ClientChunkState::ask(LevelCell cell, ChunkMask chunks) {
    wake();
    if (cell.level == 0 && !cells_.list(cells_.grid().chunks_in(cell.position))) return {};
    if (!cells_.has_edits() ||
        (cell.level == 0 && !cells_.is_listed(cell.position) && find(cell) == nullptr)) {
        untold_.insert(cell);
        return 0;
    }
    area();
    const Result<Subscription*> found = subscribe(cell);
    if (!found) return {};
    Subscription& own = **found;
    const ChunkMask added = chunks & own.lacking & ~own.queued;
    own.asked |= chunks & own.lacking;
    own.owes_answer = true;
    own.asked_at = client_.now;
    cells_.grid().for_each(cell.position, chunks & own.lacking,
                           [&](ChunkPos at) { enqueue({cell.level, at}, own, 0); });
    review(cell, own);
    return std::popcount(added);
}

void ClientChunkState::admit_deferred(double& count) {
    while (count >= 1 && !deferred_.empty()) {
        const LevelCell cell = deferred_.take();
        Subscription* own = find(cell);
        if (own == nullptr) continue;
        cells_.grid().for_each(cell.position, std::exchange(own->deferred, 0), [&](ChunkPos at) {
            if (!area_->wants({cell.level, at})) return;
            enqueue({cell.level, at}, *own, client_.epoch);
            --count;
        });
        review(cell, *own);
    }
}

bool ClientChunkState::is_repair(ChunkPos position) const {
    return (find({0, cells_.grid().cell_of(position)})->repairs & cells_.grid().bit_of(position)) !=
           0;
}

void ClientChunkState::note_sent(LevelPos chunk, MessageSender::Mark mark) {
    const LevelCell cell = cells_.grid().cell_of(chunk);
    const ChunkMask bit = cells_.grid().bit_of(chunk.position);
    Subscription& own = *find(cell);
    queue_.erase(chunk);
    repairs_ -= (own.repairs & bit) != 0 ? 1 : 0;
    for (ChunkMask* mask : {&own.lacking, &own.told, &own.queued, &own.asked, &own.repairs})
        *mask &= ~bit;
    hold(own, bit);
    review(cell, own);
    if (chunk.level > 0) return;
    // An edit that waits for one that has arrived waits for nothing.
    if (own.sent.size() > 1 && own.sent.back().first <= client_.connection.confirmed_mark())
        own.sent = {{own.sent.back().first, whole_cell}};
    for (auto& [earlier, chunks] : own.sent) chunks &= ~bit;
    std::erase_if(own.sent, [](const auto& it) { return it.second == 0; });
    if (own.sent.empty() || own.sent.back().first != mark) own.sent.emplace_back(mark, 0);
    own.sent.back().second |= bit;
}

bool ClientChunkState::owes(ChunkQueue::Epoch epoch, double distance) const {
    if (!cells_.has_edits()) return false;
    const bool is_far = distance > client_.def.detail_distance;
    return !area_ || (unscanned_ & (is_far ? ~0U : 1U)) != 0 || !untold_.empty() ||
           listed_ != listed_as_told_ || (is_far && lacks_list()) ||
           queue_.has_old(epoch, distance + area_->offset());
}

std::optional<double> ClientChunkState::owed_since() const {
    std::optional<double> since;
    if ((unscanned_ & 1) != 0) since = unscanned_since_;
    for (const auto& [turn, chunk] : queue_.order()) {
        if (turn > client_.def.detail_distance) break;
        since = std::min(since.value_or(client_.now), queue_[chunk].since);
    }
    return since;
}

const ClientChunkState::Subscription* ClientChunkState::find(LevelCell cell) const {
    const auto found = subscriptions_.find(cell);
    return found != subscriptions_.end() ? &found->second : nullptr;
}

ClientChunkState::Subscription* ClientChunkState::find(LevelCell cell) {
    const auto found = subscriptions_.find(cell);
    return found != subscriptions_.end() ? &found->second : nullptr;
}

Result<ClientChunkState::Subscription*> ClientChunkState::subscribe(LevelCell cell) {
    if (Subscription* own = find(cell)) return own;
    const Result<InterestCells::Cell*> shared = cells_.subscribe(cell, *this);
    if (!shared) return shared.error();
    kept_ += chunks_for_cell;
    Subscription& own = subscriptions_[cell];
    own.lacking = (*shared)->edited;
    own.owes_answer = untold_.contains(cell);
    // A client takes every coarse chunk for missing, until it gets it or has asked.
    if (cell.level == 0) untold_.insert(cell);
    return &own;
}

ClientChunkState::Subscription& ClientChunkState::subscribe_to_unedited(CellPos cell) {
    cells_.subscribe_to_unedited(cell, *this);
    kept_ += chunks_for_cell;
    return subscriptions_[{0, cell}] = {.told = 0, .owes_answer = untold_.contains({0, cell})};
}

double ClientChunkState::enqueue(LevelPos chunk, Subscription& subscription,
                                 ChunkQueue::Epoch epoch) {
    const ChunkMask bit = cells_.grid().bit_of(chunk.position);
    subscription.queued |= bit;
    subscription.deferred &= ~bit;
    double turn = area_->turn_of(chunk);
    // What is asked for comes after what is near, and before all else. Nearer ones still go first.
    const double near = client_.def.detail_distance;
    if ((subscription.asked & bit) != 0 && turn > near) turn = near + 1 - near / turn;
    queue_.add(chunk, {turn, epoch, client_.now});
    wake();
    return turn;
}

bool ClientChunkState::is_watched(const Subscription& subscription) const {
    return subscription.asked_at && client_.now - *subscription.asked_at < watch_seconds;
}

void ClientChunkState::hold(Subscription& subscription, ChunkMask chunks) {
    kept_ += std::popcount(chunks & ~subscription.held);
    subscription.held |= chunks;
}

void ClientChunkState::review(LevelCell cell, const Subscription& subscription) {
    if ((subscription.missing() & ~subscription.told) == 0 && !subscription.can_answer()) return;
    untold_.insert(cell);
    wake();
}

}  // namespace karst::detail
