#include "net/volume_replicator.hpp"

#include <algorithm>
#include <limits>

#include "field/chunk_codec.hpp"
#include "net/poses.hpp"
#include "net/rules_codec.hpp"
#include "save/catalogue.hpp"
#include "volume/plant_codec.hpp"

namespace karst::detail {
namespace {

constexpr std::size_t bytes_in_message = 1024;
constexpr double anywhere = 4 * max_coordinate;
/// Chunks that are read or encoded ahead, so that the next update finds them ready.
constexpr int look_ahead = 48;
/// Metres of a heightmap that go before all else.
constexpr double first_heights = 4;

}  // namespace

VolumeReplicator::VolumeReplicator(const VolumeSender::Delivered& delivered, ServedVolumes& shared,
                                   Recipient& client)
    : own_(shared.share(delivered.volume)),
      volume_(delivered.volume.get()),
      shared_(shared),
      client_(client),
      connection_(client.connection),
      client_chunks_(own_->cells, client, !delivered.had_edits),
      sculpting_(volume_->def().sculpting ? delivered.need.sculpting
                                          : AssetRequest::Sculpting::unwanted),
      is_misplaced_(volume_->motion() || volume_->is_held() || volume_->traits().has_tiles),
      is_retiled_(is_misplaced_),
      based_at_(connection_.last_mark()),
      pose_sent_(volume_->pose_revision()),
      pose_placed_(pose_sent_) {
    if (const Heightmap* map = parted_map_of(*volume_))
        map_.emplace(*volume_, *map, delivered.need.cached_parts);
    for (const auto& listed : volume_->plants().all()) plants_.add(listed.first);
}

void VolumeReplicator::mark_misplaced() {
    is_misplaced_ = true;
    client_.busy.insert(volume_->id());
}

void VolumeReplicator::mark_retiled() {
    is_retiled_ = true;
    mark_misplaced();
}

void VolumeReplicator::mark_stale(const PlantId& id) {
    plants_.add(id);
    client_.busy.insert(volume_->id());
}

std::optional<int> VolumeReplicator::fetch(LevelCell cell, ChunkMask chunks) {
    if (map_ && cell.level == 0 && rough_cells_.size() < max_open_fetches)
        rough_cells_.insert(cell.position);
    return client_chunks_.ask(cell, chunks);
}

bool VolumeReplicator::is_idle() const {
    return !is_misplaced_ && plants_.empty() && (!map_ || map_->is_done()) &&
           sculpting_ != AssetRequest::Sculpting::wanted && client_chunks_.is_idle();
}

bool VolumeReplicator::review_pose(double seconds) {
    constexpr double longest_stillness = 0.5;
    if (has_exact_pose()) return false;
    const std::optional<Motion>& motion = volume_->motion();
    const bool has_news = volume_->pose_revision() != pose_sent_;
    still_for_ = has_news ? 0 : still_for_ + seconds;
    if (!motion || !was_free_ || motion->is_resting() || still_for_ > longest_stillness)
        mark_misplaced();
    return has_news && !is_misplaced_;
}

std::optional<MessageSender::Mark> VolumeReplicator::can_replay(
    const EditBroadcast& broadcast) const {
    const std::optional<MessageSender::Mark> after =
        is_retiled_ ? std::nullopt : client_chunks_.can_replay(broadcast);
    if (!after || !connection_.keeps_up() || broadcast.message(false).empty() ||
        (map_ && map_->lacking_under(voxels_of(broadcast.box_read()))))
        return {};
    return std::max(*after, based_at_);
}

std::optional<double> VolumeReplicator::next_own_turn() const {
    if (is_misplaced_) return -1;
    std::optional<double> turn = client_chunks_.notice_turn();
    const auto& order = client_chunks_.queue().order();
    if (!order.empty()) turn = std::min(turn.value_or(anywhere), order.begin()->first);
    if (!plants_.empty()) turn = std::min(turn.value_or(anywhere), client_.def.detail_distance);
    return turn;
}

std::optional<PartPos> VolumeReplicator::fetched_part() {
    for (; !rough_cells_.empty(); rough_cells_.erase(rough_cells_.begin())) {
        const ChunkBox chunks = own_->cells.grid().chunks_in(*rough_cells_.begin());
        if (const std::optional<PartPos> part = map_->lacking_under(voxels_of(chunks))) return part;
    }
    return {};
}

std::optional<double> VolumeReplicator::next_turn() {
    const std::optional<double> own = next_own_turn();
    if (!map_ || map_->is_done()) return own;
    double metres = first_heights;
    while (metres < anywhere && !map_->lacking_near(client_.player.position, metres)) metres *= 2;
    if (fetched_part()) metres = std::min(metres, 2 * client_.def.detail_distance);
    return std::min(own.value_or(anywhere), metres / 2);
}

bool VolumeReplicator::send_next(const Moment& moment, const Deadline& deadline) {
    const std::optional<double> turn = next_own_turn();
    std::optional<PartPos> part;
    if (const double metres = turn.value_or(anywhere); map_ && metres >= 0) {
        const double near = client_.def.detail_distance;
        part = map_->lacking_near(client_.player.position, std::min(metres, near));
        if (!part && metres >= near) part = fetched_part();
        if (!part) part = map_->lacking_near(client_.player.position, metres);
    }
    const auto& order = client_chunks_.queue().order();
    if (is_misplaced_) {
        send_place(moment.pose_time);
    } else if (part) {
        send_part(*part);
    } else if (turn && client_chunks_.notice_turn() == turn) {
        client_chunks_.send_notices();
    } else if (order.empty() || order.begin()->first != turn) {
        send_plants();
    } else {
        return send_chunks(moment, deadline);
    }
    return true;
}

bool VolumeReplicator::owes(ChunkQueue::Epoch epoch, double distance) {
    const ServerDef& def = client_.def;
    return is_misplaced_ || client_chunks_.owes(epoch, distance) ||
           (!plants_.empty() && distance >= def.detail_distance) ||
           (map_ && distance > def.detail_distance && fetched_part()) ||
           (map_ &&
            map_->lacking_near(client_.player.position, std::min(distance, def.volume_distance)));
}

std::optional<std::string> VolumeReplicator::take_wanted_sculpting() {
    if (sculpting_ != AssetRequest::Sculpting::wanted) return {};
    sculpting_ = AssetRequest::Sculpting::unwanted;
    return volume_->checked_def().stored.ground.at("sculpting");
}

void VolumeReplicator::send_place(double time) {
    const VolumeDef& def = volume_->def();
    ByteWriter out = message(ToClient::place);
    write_place(out.natural(volume_->id().value), {def.position, def.rotation});
    write_tool(out, def.tool);
    if (volume_->traits().has_tiles) write_tiles(out, volume_->tiled()->tiles());
    write_motion(out, *volume_, time);
    pose_sent_ = pose_placed_ = volume_->pose_revision();
    was_free_ = volume_->motion() && !volume_->is_held();
    const MessageSender::Mark mark = connection_.bulk(out.bytes());
    if (is_retiled_) based_at_ = mark;
    is_misplaced_ = is_retiled_ = false;
}

void VolumeReplicator::send_plants() {
    ByteWriter out = message(ToClient::plants);
    out.natural(volume_->id().value);
    while (!plants_.empty() && out.bytes().size() < bytes_in_message) {
        const PlantId id = plants_.take();
        write_plant_id(out, id, *volume_);
        write_listing(out, volume_->plants().find(id));
    }
    connection_.bulk(out.bytes());
}

void VolumeReplicator::send_part(PartPos part) {
    based_at_ = connection_.bulk(map_->message_of(part));
}

bool VolumeReplicator::send_chunks(const Moment& moment, const Deadline& deadline) {
    ByteWriter out = message(ToClient::chunks);
    const std::size_t header =
        out.natural(volume_->id().value).natural(moment.handled.value).bytes().size();
    const auto& order = client_chunks_.queue().order();
    std::optional<PartPos> part;
    int waiting = 0;
    // One that is not ready holds up none of those behind it.
    for (auto next = order.begin(); next != order.end() && next->first <= moment.last_turn &&
                                    out.bytes().size() < bytes_in_message &&
                                    waiting < look_ahead;) {
        const LevelPos chunk = next++->second;
        // The client tells an edited chunk from the base, so it needs that first.
        part = map_ && chunk.level == 0 ? map_->lacking_under(voxels_of(chunk.position))
                                        : std::nullopt;
        if (part) break;
        if (write_chunk_at(out, chunk, deadline)) {
            client_chunks_.note_sent(chunk, connection_.last_mark() + 1);
        } else {
            ++waiting;
        }
        if (deadline.passed()) break;
    }
    const bool has_any = out.bytes().size() > header;
    if (has_any) connection_.bulk(out.bytes());
    if (part) send_part(*part);
    return has_any || part;
}

bool VolumeReplicator::write_chunk_at(ByteWriter& out, LevelPos at, const Deadline& deadline) {
    const Bytes* coarse = at.level > 0 ? own_->coarse.message(at, deadline) : nullptr;
    std::optional<ChunkRef> fine =
        at.level == 0 ? shared_.encoder.prepare(*volume_, at.position) : std::nullopt;
    if (coarse == nullptr && !fine) return false;
    write_chunk_position(out.natural(at.level), at.position);
    if (coarse != nullptr) {
        // Two bytes say that it has no losses and shows the base.
        connection_.stats().chunks_sent += coarse->size() > 2 ? 1 : 0;
        out.raw(*coarse);
        return true;
    }
    if (!*fine && client_chunks_.is_repair(at.position)) fine = volume_->base_chunk(at.position);
    ByteWriter encoded;
    if (*fine) write_chunk(encoded, **fine, volume_->palette());
    ChunkForm form = *fine ? ChunkForm::whole : ChunkForm::base;
    if (*fine && sculpting_ == AssetRequest::Sculpting::cached &&
        shared_.offers.is_authored(*volume_, at.position, encoded.bytes()))
        form = ChunkForm::authored;
    out.natural(static_cast<std::uint64_t>(form));
    if (form == ChunkForm::whole) out.raw(encoded.bytes());
    connection_.stats().chunks_sent += *fine ? 1 : 0;
    return true;
}

}  // namespace karst::detail
