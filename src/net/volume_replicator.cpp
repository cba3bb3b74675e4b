#include "net/volume_replicator.hpp"

#include <algorithm>
#include <limits>

#include "core/hash.hpp"
#include "field/chunk_codec.hpp"
#include "net/poses.hpp"
#include "net/rules_codec.hpp"
#include "save/catalogue.hpp"
#include "volume/plant_codec.hpp"

namespace karst::detail {
namespace {

constexpr std::size_t bytes_in_message = 1024;
constexpr double anywhere = 4 * max_coordinate;

}  // namespace

VolumeReplicator::VolumeReplicator(std::shared_ptr<const VolumeState> volume,
                                   const AssetRequest& need, MessageSender& connection,
                                   EncodedChunkCache& chunk_cache, const ServerDef& def)
    : volume_(std::move(volume)),
      connection_(connection),
      chunk_cache_(chunk_cache),
      def_(def),
      client_chunks_(*volume_),
      sculpting_(volume_->def().sculpting ? need.sculpting : AssetRequest::Sculpting::unwanted),
      based_at_(connection.last_mark()) {
    if (const Heightmap* map = parted_map_of(*volume_))
        map_.emplace(*volume_, *map, need.cached_parts);
    for (const auto& listed : volume_->plants().all()) plants_.add(listed.first);
}

void VolumeReplicator::follow(WorldPos player, const Deadline& deadline) {
    player_ = player;
    client_chunks_.follow(volume_->traits().is_object ? Vec3{} : volume_->frame().to_voxels(player),
                          def_, deadline);
}

bool VolumeReplicator::review_pose(double time, double seconds) {
    constexpr double longest_stillness = 0.5;
    pose_time_ = time;
    if (volume_->pose_revision() == pose_placed_) return false;
    const std::optional<Motion>& motion = volume_->motion();
    const bool has_news = volume_->pose_revision() != pose_sent_;
    still_for_ = has_news ? 0 : still_for_ + seconds;
    is_misplaced_ = is_misplaced_ || !motion || !was_free_ || motion->is_resting() ||
                    still_for_ > longest_stillness;
    return has_news && !is_misplaced_;
}

void VolumeReplicator::mark_retiled() {
    is_misplaced_ = is_retiled_ = true;
    client_chunks_.mark_coarse_stale();
}

std::optional<MessageSender::Mark> VolumeReplicator::can_replay(
    const EditBroadcast& broadcast) const {
    if (is_retiled_ || !connection_.keeps_up() || broadcast.message(false).empty()) return {};
    const auto lacks_heights = [&](const EditBroadcast::Read& read) {
        return map_->lacking_under(voxels_of(read.position)).has_value();
    };
    if (map_ && std::ranges::any_of(broadcast.reads(), lacks_heights)) return {};
    const std::optional<MessageSender::Mark> after = client_chunks_.can_replay(broadcast);
    return after ? std::max(*after, based_at_) : after;
}

std::optional<double> VolumeReplicator::next_own_turn() const {
    if (is_misplaced_) return -1;
    const auto* next = client_chunks_.next();
    if (!plants_.empty())
        return std::min(def_.detail_distance, next != nullptr ? next->first : anywhere);
    return next != nullptr ? std::optional(next->first) : std::nullopt;
}

std::optional<double> VolumeReplicator::next_turn() {
    const std::optional<double> own = next_own_turn();
    if (!map_ || map_->is_done()) return own;
    double metres = def_.detail_distance / 2;
    while (metres < anywhere && !map_->lacking_near(player_, metres)) metres *= 2;
    return std::min(own.value_or(anywhere), metres / 2);
}

bool VolumeReplicator::send_next(RequestId handled, const Deadline& deadline) {
    const std::optional<double> turn = next_own_turn();
    const auto* next = client_chunks_.next();
    if (is_misplaced_) {
        send_place();
    } else if (const auto part =
                   map_ ? map_->lacking_near(player_, turn.value_or(anywhere)) : std::nullopt) {
        send_part(*part);
    } else if (next == nullptr || next->first != turn) {
        send_plants();
    } else {
        return send_chunks(handled, deadline);
    }
    return true;
}

bool VolumeReplicator::owes(ClientChunkState::Epoch epoch, double distance) {
    return is_misplaced_ || client_chunks_.is_behind() ||
           client_chunks_.owes(epoch, distance, distance > def_.detail_distance) ||
           (!plants_.empty() && distance >= def_.detail_distance) ||
           (map_ && map_->lacking_near(player_, std::min(distance, def_.volume_distance)));
}

std::optional<std::string> VolumeReplicator::take_wanted_sculpting() {
    if (sculpting_ != AssetRequest::Sculpting::wanted) return {};
    sculpting_ = AssetRequest::Sculpting::unwanted;
    return volume_->checked_def().stored.ground.at("sculpting");
}

void VolumeReplicator::send_place() {
    const VolumeDef& def = volume_->def();
    ByteWriter out = message(ToClient::place);
    write_place(out.natural(volume_->id().value), {def.position, def.rotation});
    write_tool(out, def.tool);
    if (volume_->traits().has_tiles) write_tiles(out, volume_->tiled()->tiles());
    write_motion(out, *volume_, pose_time_);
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

bool VolumeReplicator::send_chunks(RequestId handled, const Deadline& deadline) {
    ByteWriter out = message(ToClient::chunks);
    const std::size_t header =
        out.natural(volume_->id().value).natural(handled.value).bytes().size();
    std::optional<PartPos> part;
    bool is_at_hand = true;
    while (is_at_hand && client_chunks_.next() != nullptr &&
           out.bytes().size() < bytes_in_message) {
        const LevelPos chunk = client_chunks_.next()->second;
        // The client tells an edited chunk from the base, so it needs that first.
        part = map_ && chunk.level == 0 ? map_->lacking_under(voxels_of(chunk.position))
                                        : std::nullopt;
        if (part) break;
        is_at_hand = write_next_chunk(out, deadline) && !deadline.passed();
    }
    if (out.bytes().size() > header) connection_.bulk(out.bytes());
    if (part) send_part(*part);
    return is_at_hand;
}

void VolumeReplicator::write_chunk_at(ByteWriter& out, LevelPos at, ByteView encoded) {
    write_chunk_position(out.natural(at.level), at.position);
    const auto form = [&](ChunkForm which) -> ByteWriter& {
        return out.natural(static_cast<std::uint64_t>(which));
    };
    if (at.level > 0) {
        out.block(encoded);
    } else if (encoded.empty()) {
        form(ChunkForm::base);
    } else if (sculpting_ == AssetRequest::Sculpting::cached &&
               chunk_cache_.is_authored(*volume_, at.position, encoded)) {
        form(ChunkForm::authored);
    } else {
        form(ChunkForm::whole).raw(encoded);
    }
}

bool VolumeReplicator::write_next_chunk(ByteWriter& out, const Deadline& deadline) {
    const LevelPos at = client_chunks_.next()->second;
    const ClientChunkState::Entry& entry = client_chunks_[at];
    const std::optional<ByteView> cached =
        client_chunks_.keeps(at) ? chunk_cache_.encoded(*volume_, at, deadline) : ByteView();
    if (!cached) return false;
    ByteWriter base;
    if (cached->empty() && entry.is_repair && client_chunks_.keeps(at))
        write_chunk(base, *volume_->base_chunk(at.position), volume_->palette());
    const ByteView bytes = cached->empty() ? ByteView(base.bytes()) : *cached;
    const std::uint64_t held = bytes.empty() ? 0 : hash_bytes(bytes) | 1;
    const bool is_news = held != entry.held || (held != 0 && at.level == 0);
    if (is_news) {
        write_chunk_at(out, at, bytes);
        connection_.stats().chunks_sent += held != 0 ? 1 : 0;
    }
    client_chunks_.note_sent(held, connection_.last_mark() + (is_news ? 1 : 0));
    return true;
}

}  // namespace karst::detail
