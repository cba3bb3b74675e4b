#pragma once

#include <unordered_map>
#include <unordered_set>

#include "volume/volume_state.hpp"

namespace karst::detail {

class ClientChunkState;

/// The cells of one volume that clients subscribe to, so that a change finds those whom it
/// concerns. And a list of the cells of full detail that have edits, which every client gets.
class InterestCells {
public:
    struct Cell {
        ChunkMask edited = 0;  ///< It may have those that no longer are.
        std::vector<ClientChunkState*> subscribers;
        /// Of coarse chunks, by their bits: what its subscribers have, or are to get.
        std::unordered_map<ChunkMask, Bytes> published;
    };

    explicit InterestCells(const VolumeState& volume)
        : volume_(volume), is_all_listed_(!has_edits()) {}

    const VolumeState& volume() const { return volume_; }
    CellGrid grid() const { return volume_.edits().grid(); }
    /// Whether it ever had any.
    bool has_edits() const {
        return volume_.chunks().is_stored() || volume_.chunks().revision() > 0;
    }

    /// Every client that has the volume.
    void join(ClientChunkState& client) { clients_.push_back(&client); }
    void leave(ClientChunkState& client) { std::erase(clients_, &client); }
    const std::vector<ClientChunkState*>& clients() const { return clients_; }

    /// Lists the edited cells that meet the box, and gives them.
    Result<std::vector<CellPos>> list(const ChunkBox& box);
    /// Gives false while that takes a read.
    bool list_all();
    bool is_all_listed() const { return is_all_listed_; }
    bool is_listed(CellPos cell) const { return is_listed_.contains(cell); }
    /// It only grows.
    const std::vector<CellPos>& listed() const { return listed_; }

    /// Null if it has no subscriber.
    Cell* find(LevelCell cell);
    Result<Cell*> subscribe(LevelCell cell, ClientChunkState& client);
    /// To one that is known to have had no edits before the change that is being sent.
    Cell& subscribe_to_unedited(CellPos cell, ClientChunkState& client);
    void unsubscribe(LevelCell cell, ClientChunkState& client);
    template <class Visit>
    void for_each_cell(Visit&& visit) {
        for (auto& [place, cell] : cells_) visit(place, cell);
    }

    /// Notes a change that has been stored, and gives the subscribers of its cells.
    std::vector<ClientChunkState*> follow(const ChunkChanges& record);

private:
    bool add_to_list(CellPos cell);

    const VolumeState& volume_;
    std::vector<ClientChunkState*> clients_;
    std::unordered_map<LevelCell, Cell, LevelHash> cells_;
    std::vector<CellPos> listed_;
    std::unordered_set<CellPos, GridHash> is_listed_;
    bool is_all_listed_;
};

}  // namespace karst::detail
