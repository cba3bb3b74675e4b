#include "volume/received_levels.hpp"

#include "field/chunk_codec.hpp"
#include "field/coarsen.hpp"

namespace karst::detail {
namespace {

/// 16 MB. Each is decoded when it is first needed, as most lie out of sight.
constexpr std::size_t most_decoded = 2048;

/// In voxels of full detail, by which a box of a level rests on more than its own space.
constexpr int margin_of(int level) { return 2 * coarsen_margin << level; }

}  // namespace

ChunkBox ReceivedLevels::fine_under(int level, const ChunkBox& box) {
    return chunks_of(finer<VoxelSpace>(voxels_of(box), level).grown(margin_of(level)));
}

void ReceivedLevels::receive(LevelPos at, Content content, std::vector<LevelPos>& changed) {
    const LevelCell cell = fine_.grid().cell_of(at);
    const ChunkMask missing = missing_in(cell) & ~fine_.grid().bit_of(at.position);
    missing_[cell] = missing;
    const auto [found, is_new] = received_.try_emplace(at);
    if (!is_new && found->second.content == content) return;
    found->second = {std::move(content), lacks_fine_under(at.level, ChunkBox::of(at.position))};
    decoded_.erase(at);
    if (found->second.is_shown) changed.push_back(at);
}

void ReceivedLevels::set_missing(LevelCell cell, ChunkMask missing,
                                 std::vector<LevelPos>& changed) {
    // Drawing them again is what wishes for those that are in sight.
    fine_.grid().for_each(cell.position, missing & ~missing_in(cell),
                          [&](ChunkPos at) { changed.push_back({cell.level, at}); });
    missing_[cell] = missing;
}

void ReceivedLevels::review(const ChunkBox& fine, std::vector<LevelPos>& changed) {
    for (int level = 1; level <= coarsest_ && !received_.empty(); ++level) {
        const VoxelBox reach = voxels_of(fine).grown(margin_of(level) + chunk_side);
        const ChunkBox above = chunks_of(coarser<VoxelSpace>(reach, level));
        const auto look_at = [&](LevelPos at, Received& chunk) {
            const bool shows = lacks_fine_under(level, ChunkBox::of(at.position));
            if (std::exchange(chunk.is_shown, shows) != shows) changed.push_back(at);
        };
        if (above.count() > static_cast<double>(received_.size())) {
            for (auto& [at, chunk] : received_) {
                if (at.level == level) look_at(at, chunk);
            }
            continue;
        }
        above.for_each([&](ChunkPos position) {
            const auto found = received_.find({level, position});
            if (found != received_.end()) look_at(found->first, found->second);
        });
    }
}

void ReceivedLevels::forget(LevelCell cell, std::vector<LevelPos>& changed) {
    set_missing(cell, whole_cell, changed);
    missing_.erase(cell);
    fine_.grid().chunks_in(cell.position).for_each([&](ChunkPos at) {
        received_.erase({cell.level, at});
        decoded_.erase({cell.level, at});
    });
}

ChunkMask ReceivedLevels::missing_in(LevelCell cell) const {
    const auto found = missing_.find(cell);
    return found != missing_.end() ? found->second : whole_cell;
}

bool ReceivedLevels::wish_for(LevelPos at) const {
    if (!lacks_fine_under(at.level, ChunkBox::of(at.position))) return false;
    const LevelCell cell = fine_.grid().cell_of(at);
    const ChunkMask bit = missing_in(cell) & fine_.grid().bit_of(at.position);
    if (bit != 0) fine_.missing()->wish_for(cell, bit);
    return bit != 0;
}

const ReceivedLevels::Content* ReceivedLevels::shown(LevelPos at) const {
    const auto found = received_.find(at);
    return found != received_.end() && found->second.is_shown ? &found->second.content : nullptr;
}

ChunkRef ReceivedLevels::chunk(LevelPos at) const {
    const Bytes& encoded = received_.at(at).content.encoded;
    if (encoded.empty()) return {};
    if (const auto found = decoded_.find(at); found != decoded_.end()) return found->second;
    if (decoded_.size() >= most_decoded) decoded_.clear();
    ByteReader in(encoded);
    const Result<ChunkRef> chunk = read_chunk(in, *fine_.palette());
    return decoded_[at] = chunk ? *chunk : nullptr;
}

}  // namespace karst::detail
