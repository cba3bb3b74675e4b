#pragma once

#include <karst/client.hpp>

#include "net/cell_notice.hpp"
#include "net/predictor.hpp"
#include "net/volume_receiver.hpp"

namespace karst::detail {

/// Takes in a client's streamed chunks, keeps track of those that are missing, and fetches the ones
/// that its world wishes for.
class ChunkReceiver {
public:
    ChunkReceiver(VolumeSet& volumes, Committer commit, Predictor& predictor,
                  VolumeReceiver& arrivals, std::shared_ptr<ChunkWishes> wishes, ClientStats& stats)
        : volumes_(volumes),
          commit_(std::move(commit)),
          predictor_(predictor),
          arrivals_(arrivals),
          wishes_(std::move(wishes)),
          stats_(stats) {}

    Result<> receive_chunks(ByteReader& in, const VolumeState& volume);
    Result<> receive_notices(ByteReader& in, const VolumeState& volume);
    /// It is about to be removed.
    void forget(VolumeId volume);

    bool is_fetching() const;
    /// A message with what is wished for and not yet asked for, if there is any.
    std::optional<Bytes> take_fetches();

private:
    using Key = ChunkWishes::All::key_type;

    Result<> receive_fine(ByteReader& in, const VolumeState& volume, ChunkPos position,
                          RequestId handled, std::vector<LevelPos>& changed);
    Result<> receive_fine(const CellNotice& notice, const VolumeState& volume, Commit& commit,
                          std::vector<LevelPos>& changed);
    /// With a null chunk, the base shows again.
    Result<> replace(const VolumeState& volume, ChunkPos position, const ChunkRef& chunk);
    Result<> draw_again(const VolumeState& volume, Commit commit, std::vector<LevelPos> changed);
    /// Those of them that are still worth asking for.
    ChunkMask still_missing(const Key& key, ChunkMask chunks) const;

    VolumeSet& volumes_;
    Committer commit_;
    Predictor& predictor_;
    VolumeReceiver& arrivals_;
    std::shared_ptr<ChunkWishes> wishes_;
    ClientStats& stats_;
    /// For queries, and then for drawing. In each the coarsest go first.
    std::array<std::map<Key, ChunkMask, std::greater<>>, 2> waiting_;
    std::set<Key> open_;
};

}  // namespace karst::detail
