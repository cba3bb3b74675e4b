#pragma once

#include <map>
#include <set>

#include <karst/client.hpp>

#include "bodies/fragment_set.hpp"
#include "net/chunk_receiver.hpp"
#include "net/poses.hpp"
#include "net/smoke_replicator.hpp"
#include "net/water_replica.hpp"

namespace karst::detail {

/// The parts of a client's world that the server keeps up.
struct ReplicaParts {
    VolumeSet& volumes;
    Committer commit;
    VolumeLoader& loader;
    Diggers& diggers;
    EventQueue& events;
    FragmentSet& fragments;
    Clouds& clouds;
    WaterSystem& water;
};

/// Applies one connection's messages to a client's world.
class Replica {
public:
    struct Terms {
        AuthorId author;
        std::string server;  ///< Its identity.
        bool may_fetch = true;
        bool keeps_ground = true;  ///< See ClientDef.
    };

    /// The world loses the volumes that it has.
    Replica(const ReplicaParts& parts, const Terms& terms, AssetCache& cache, ClientStats& stats);

    Predictor& predictor() { return predictor_; }
    const Predictor& predictor() const { return predictor_; }
    PoseTracks& tracks() { return tracks_; }
    ChunkReceiver& chunks() { return chunks_; }
    const ChunkReceiver& chunks() const { return chunks_; }
    WaterReplica& water() { return water_; }
    const WaterReplica& water() const { return water_; }
    const VolumeReceiver& arrivals() const { return arrivals_; }

    /// An error is the reason to leave.
    Result<> handle(ToClient kind, ByteReader& in);
    Result<> receive_rules(ByteReader& in);

    /// What it has to tell the server.
    std::vector<Bytes> take_answers();
    /// The same of the chunks whose edits came out differently here.
    std::vector<Bytes> take_repairs();
    bool wants_repairs() const { return !broken_.empty(); }

private:
    Result<> receive_offer(ByteReader& in);
    Result<> receive_place(ByteReader& in, const VolumeState& volume);
    Result<> receive_plants(ByteReader& in, const VolumeState& volume);
    Result<> receive_cue(ByteReader& in);
    Result<> receive_crumble(ByteReader& in);
    void receive_spread(ByteReader& in);
    void play(const Cue& cue);
    Result<> replay_edit(ByteReader& in, const VolumeState& volume);
    Result<> replay_deltas(ByteReader& in, const VolumeState& volume);
    /// Commits the record if it has that hash, and else asks for the chunks that it was made from.
    Result<> confirm(const VolumeState& volume, ChunkChanges record, ByteView hash,
                     std::span<const ChunkPos> reads);

    ReplicaParts parts_;
    ClientStats& stats_;
    bool keeps_ground_;
    std::shared_ptr<ChunkWishes> wishes_;
    Predictor predictor_;
    VolumeReceiver arrivals_;
    ChunkReceiver chunks_;
    WaterReplica water_;
    PoseTracks tracks_{parts_.volumes};
    SmokeReplica smoke_{parts_.clouds};
    bool crumbles_ = false;  ///< Whether what the next change takes away falls as debris.
    std::optional<Blast> blast_;
    RequestId settling_;  ///< The next edit is its result.
    std::vector<Bytes> answers_;
    std::map<VolumeId, std::set<ChunkPos>> broken_;
};

}  // namespace karst::detail
