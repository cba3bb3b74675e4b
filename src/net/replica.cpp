#include "net/replica.hpp"

#include <algorithm>

#include "edit/edit_codec.hpp"
#include "field/chunk_codec.hpp"
#include "net/delta.hpp"
#include "net/impacts.hpp"
#include "net/rules_codec.hpp"
#include "net/stress_events.hpp"
#include "rules/apply_to_volume.hpp"
#include "save/catalogue.hpp"
#include "volume/plant_codec.hpp"

namespace karst::detail {

Replica::Replica(const ReplicaParts& parts, const Terms& terms, AssetCache& cache,
                 ClientStats& stats)
    : parts_(parts),
      stats_(stats),
      keeps_ground_(terms.keeps_ground),
      wishes_(std::make_shared<ChunkWishes>(terms.may_fetch)),
      predictor_(parts.volumes, parts.commit, parts.diggers, terms.author),
      arrivals_(parts.volumes, parts.commit, parts.loader, cache, terms.server, wishes_),
      chunks_(parts.volumes, parts.commit, predictor_, arrivals_, wishes_, stats),
      water_(parts.water, terms.may_fetch) {
    while (!parts_.volumes.all().empty())
        static_cast<void>(arrivals_.remove(parts_.volumes.all().back().id()));
}

Result<> Replica::handle(ToClient kind, ByteReader& in) {
    if (!keeps_ground_ && kind != ToClient::offer && kind != ToClient::rules) {
        in.rest();
        return {};
    }
    switch (kind) {
        case ToClient::offer: return receive_offer(in);
        case ToClient::asset: return arrivals_.receive_asset(in);
        case ToClient::heights: predictor_.make_way(); return arrivals_.receive_heights(in);
        case ToClient::rules: return receive_rules(in);
        case ToClient::cue: return receive_cue(in);
        case ToClient::crumble: return receive_crumble(in);
        case ToClient::cloud: smoke_.receive_cloud(in); return {};
        case ToClient::spread: receive_spread(in); return {};
        case ToClient::hole: smoke_.receive_hole(in); return {};
        case ToClient::water_state: water_.receive_state(in); return {};
        case ToClient::water_tiles: water_.receive_tiles(in); return {};
        case ToClient::settle: settling_ = read_id<RequestId>(in); return {};
        case ToClient::impacts:
            while (!in.at_end() && !in.failed())
                parts_.events.gathering().impacts.push_back(read_impact(in, parts_.volumes));
            return {};
        case ToClient::stress:
            parts_.events.gathering().stress.push_back(read_stress_event(in, parts_.volumes));
            return {};
        case ToClient::yield:
            parts_.events.gathering().edited.emplace_back(read_edited(in, parts_.volumes)).author =
                predictor_.author();
            return {};
        default: break;
    }
    const VolumeState* volume = read_volume(in, parts_.volumes);
    if (volume == nullptr) return not_from_a_server();
    switch (kind) {
        case ToClient::edit: return replay_edit(in, *volume);
        case ToClient::delta: return replay_deltas(in, *volume);
        case ToClient::chunks: return chunks_.receive_chunks(in, *volume);
        case ToClient::cells: return chunks_.receive_notices(in, *volume);
        case ToClient::plants: return receive_plants(in, *volume);
        case ToClient::place: return receive_place(in, *volume);
        default: return not_from_a_server();
    }
}

Result<> Replica::receive_rules(ByteReader& in) {
    const double supply = in.real();
    const DiggerDef def = read_rules(in);
    if (in.failed() || !parts_.diggers.set_def(predictor_.author(), def))
        return not_from_a_server();
    return !def.supply || parts_.diggers.set_supply(predictor_.author(), supply)
               ? Result<>{}
               : not_from_a_server();
}

std::vector<Bytes> Replica::take_answers() { return std::exchange(answers_, {}); }

std::vector<Bytes> Replica::take_repairs() {
    std::vector<Bytes> messages;
    for (auto& [volume, positions] : std::exchange(broken_, {})) {
        while (!positions.empty()) {
            ByteWriter out = message(ToServer::repair);
            out.natural(volume.value);
            for (std::size_t i = 0; i < max_chunks_in_repair && !positions.empty(); ++i)
                write_chunk_position(out, positions.extract(positions.begin()).value());
            messages.push_back(out.take());
        }
    }
    return messages;
}

Result<> Replica::receive_offer(ByteReader& in) {
    const Result<std::optional<AssetRequest>> need =
        keeps_ground_ ? arrivals_.receive_offer(in) : arrivals_.pass_over_offer(in);
    if (!need || !*need) return need ? Result<>{} : need.error();
    ByteWriter out = message(ToServer::need);
    write_need(out, **need);
    answers_.push_back(out.take());
    return {};
}

Result<> Replica::receive_place(ByteReader& in, const VolumeState& volume) {
    VolumeSet& volumes = parts_.volumes;
    predictor_.make_way();
    if (in.at_end()) {
        chunks_.forget(volume.id());
        tracks_.forget(volume.id());
        return arrivals_.remove(volume.id());
    }
    const Transform place = read_place(in);
    const ToolShape tool = read_tool(in);
    const Result<SharedTiles> tiles =
        volume.traits().has_tiles ? volume.tiled()->with(read_tiles(in)) : SharedTiles{};
    if (in.failed() || !tiles || !volumes.set_tool(volume.id(), tool)) return not_from_a_server();
    if (*tiles) {
        Commit commit{.tiles = {{volume, *tiles}}};
        if (auto made = parts_.commit(commit); !made) return made;
    }
    return tracks_.receive_motion(in, volume, place);
}

Result<> Replica::receive_plants(ByteReader& in, const VolumeState& volume) {
    Commit commit;
    while (!in.at_end()) {
        const auto id = read_plant_id(in, volume);
        if (!id) return not_from_a_server();
        const Listing listing = read_listing(in, *id);
        if (in.failed()) return not_from_a_server();
        commit.plants.emplace_back(*id, listing);
    }
    return parts_.commit(commit);
}

Result<> Replica::receive_cue(ByteReader& in) {
    const VolumeState* volume = parts_.volumes.find(read_id<VolumeId>(in));
    const WorldPos place = read_position(in);
    const Cue cue = read_cue(in, volume, place);
    if (!in.done()) return not_from_a_server();
    play(cue);
    return {};
}

Result<> Replica::receive_crumble(ByteReader& in) {
    crumbles_ = true;
    blast_.reset();
    if (in.at_end()) return {};
    const double speed = in.real();
    blast_ = Blast{read_position(in), speed};
    return std::abs(speed) <= max_coordinate ? Result<>{} : not_from_a_server();
}

void Replica::receive_spread(ByteReader& in) {
    const CloudId wrong = smoke_.receive_spread(in);
    if (!wrong) return;
    answers_.push_back(message(ToServer::smoke_walls).natural(wrong.value).take());
    ++stats_.smoke_repairs;
}

// A cue does not say how large its blast was, and debris is only for show.
void Replica::play(const Cue& cue) {
    parts_.events.gathering().cues.push_back(cue);
    if (cue.kind != Cue::Kind::blast) return;
    parts_.fragments.throw_bodies(
        {cue.place}, {}, [&](VolumeId id) { return !parts_.volumes[id].traits().is_replicated; });
}

Result<> Replica::replay_edit(ByteReader& in, const VolumeState& volume) {
    const VoxelEdit edit = read_edit(in, volume.palette());
    const ByteView hash = in.raw(record_hash_bytes);
    std::optional<Cue> cue;
    if (!in.at_end() && !edit.solids.empty())
        cue = read_cue(in, &volume, volume.frame().to_world(edit.solids[0].centre_in_voxels()));
    if (!in.done() || voxels_covered(edit, volume.extent()) > VoxelEdit::max_voxels)
        return not_from_a_server();
    if (cue) play(*cue);

    predictor_.settle(std::exchange(settling_, {}));
    std::vector<ChunkPos> reads;
    for (const ChunkPart& part : parts_read(edit, volume.extent()))
        predictor_.make_way({volume.id(), reads.emplace_back(part.position)});
    Result<ChunkChanges> record = apply_to_volume(edit, volume);
    if (!record) return record.error();
    return confirm(volume, *std::move(record), hash, reads);
}

Result<> Replica::replay_deltas(ByteReader& in, const VolumeState& volume) {
    const ByteView hash = in.raw(record_hash_bytes);
    predictor_.settle(std::exchange(settling_, {}));
    ChunkChanges record;
    std::vector<ChunkPos> reads;
    while (!in.at_end()) {
        const ChunkPos position = read_chunk_position(in, volume.edits().extent());
        predictor_.make_way({volume.id(), position});
        const Result<ChunkRef> after = read_delta(in, position, volume);
        if (in.failed() || !after || (!reads.empty() && position <= reads.back()))
            return not_from_a_server();
        const Result<ChunkRef> before = volume.chunk(position);
        if (!before) return before.error();
        record.push_back({reads.emplace_back(position), *before, *after, voxels_of(position)});
    }
    return confirm(volume, std::move(record), hash, reads);
}

Result<> Replica::confirm(const VolumeState& volume, ChunkChanges record, ByteView hash,
                          std::span<const ChunkPos> reads) {
    const bool crumbles = std::exchange(crumbles_, false);
    if (!std::ranges::equal(hash_record(record), hash)) {
        broken_[volume.id()].insert(reads.begin(), reads.end());
        ++stats_.repairs;
        return {};
    }
    auto debris = crumbles ? parts_.fragments.describe_debris(volume, record, blast_) : Falls{};
    if (!debris) return debris.error();
    Commit commit{.fallen = *std::move(debris)};
    commit.add(volume, std::move(record));
    ++stats_.edits_replayed;
    return parts_.commit(commit);
}

}  // namespace karst::detail
