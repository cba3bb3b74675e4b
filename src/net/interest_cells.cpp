#include "net/interest_cells.hpp"

#include "net/client_chunk_state.hpp"

namespace karst::detail {

Result<std::vector<CellPos>> InterestCells::list(const ChunkBox& box) {
    Result<std::vector<CellPos>> cells = volume_.edits().cells_in(box);
    if (!cells) return cells;
    for (const CellPos cell : *cells) add_to_list(cell);
    // Clients take one whose edits were all undone for missing, until they subscribe.
    const CellBox all = grid().cells_of(box);
    cells->clear();
    if (all.count() < static_cast<double>(listed_.size())) {
        all.for_each([&](CellPos cell) {
            if (is_listed(cell)) cells->push_back(cell);
        });
    } else {
        std::ranges::copy_if(listed_, std::back_inserter(*cells),
                             [&](CellPos cell) { return all.contains(cell); });
    }
    return cells;
}

bool InterestCells::list_all() {
    return is_all_listed_ = is_all_listed_ || list(volume_.edits().extent());
}

bool InterestCells::add_to_list(CellPos cell) {
    if (!is_listed_.insert(cell).second) return false;
    listed_.push_back(cell);
    return true;
}

InterestCells::Cell* InterestCells::find(LevelCell cell) {
    const auto found = cells_.find(cell);
    return found != cells_.end() ? &found->second : nullptr;
}

Result<InterestCells::Cell*> InterestCells::subscribe(LevelCell cell, ClientChunkState& client) {
    Cell* found = find(cell);
    if (found == nullptr) {
        const ChunkBox box = grid().chunks_in(cell.position);
        const Result<std::vector<ChunkPos>> edited =
            cell.level == 0 ? volume_.edits().positions_in(box)
                            : volume_.coarse_levels().edited_in(cell.level, box);
        if (!edited) return edited.error();
        found = &cells_[cell];
        for (const ChunkPos position : *edited) found->edited |= grid().bit_of(position);
    }
    found->subscribers.push_back(&client);
    return found;
}

InterestCells::Cell& InterestCells::subscribe_to_unedited(CellPos cell, ClientChunkState& client) {
    Cell& found = cells_[{0, cell}];
    found.subscribers.push_back(&client);
    return found;
}

void InterestCells::unsubscribe(LevelCell cell, ClientChunkState& client) {
    std::vector<ClientChunkState*>& subscribers = cells_.at(cell).subscribers;
    std::erase(subscribers, &client);
    if (subscribers.empty()) cells_.erase(cell);
}

std::vector<ClientChunkState*> InterestCells::follow(const ChunkChanges& record) {
    std::map<CellPos, ChunkMask> changed;
    for (const ChangedChunk& change : record)
        changed[grid().cell_of(change.position)] |= grid().bit_of(change.position);
    std::vector<ClientChunkState*> concerned;
    for (const auto& [position, chunks] : changed) {
        if (add_to_list(position)) {
            for (ClientChunkState* client : clients_) client->note_first_edit(position);
        }
        Cell* cell = find({0, position});
        if (cell == nullptr) continue;
        cell->edited |= chunks;
        std::ranges::copy_if(
            cell->subscribers, std::back_inserter(concerned),
            [](ClientChunkState* it) { return !std::exchange(it->is_found, true); });
    }
    for (ClientChunkState* client : concerned) client->is_found = false;
    return concerned;
}

}  // namespace karst::detail
