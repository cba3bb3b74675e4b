#include "rules/late_falls.hpp"

#include "core/bounds.hpp"
#include "save/format.hpp"
#include "volume/loose_rock.hpp"
#include "volume/neighbours.hpp"

namespace karst::detail {
namespace {

const std::string falls_key = "falls";

/// The chunks that one update searches, and the jobs that it ends.
constexpr std::int64_t chunks_per_update = 48;
constexpr int jobs_per_update = 4;
/// A piece is at most 2 to this power chunks a side.
constexpr int piece_shift = 2;

ChunkBox chunks_around(const VoxelSet& voxels) {
    ChunkBox box;
    for (const auto& [position, bits] : voxels) box = box | ChunkBox::of(position);
    return box;
}

VoxelSet voxels_in(const VoxelBox& box) {
    VoxelSet voxels;
    chunks_of(box).for_each([&](ChunkPos at) { voxels.add(at, ChunkBits::of_box(at, box)); });
    return voxels;
}

}  // namespace

struct LateFalls::Search {
    std::vector<Overlay> before;
    std::optional<LooseRockSearch> search;
    std::vector<Bounds> growth;  ///< Since it began.
};

LateFalls::LateFalls(const VolumeSet& volumes, Diggers& diggers, StateWriter write)
    : volumes_(volumes), diggers_(diggers), write_(std::move(write)) {}

LateFalls::~LateFalls() = default;

Result<> LateFalls::load(const SavedState& saved) {
    const auto found = saved.find(falls_key);
    if (found == saved.end()) return {};
    has_record_ = true;
    const std::map<std::string, VolumeId> ids = volumes_.ids_by_name();
    ByteReader in(found->second);
    const auto coordinate = [&] { return static_cast<std::int32_t>(in.integer(1 << 30)); };
    while (!in.at_end() && !in.failed()) {
        Job& job = jobs_.emplace_back();
        job.cause.author = {static_cast<std::uint32_t>(in.natural(UINT32_MAX))};
        diggers_.assume_no_rule(job.cause.author);
        for (std::size_t left = in.count(); left > 0 && !in.failed(); --left) {
            const auto id = ids.find(in.text());
            const VoxelPos voxel{coordinate(), coordinate(), coordinate()};
            if (id != ids.end()) job.seeds.push_back({id->second, VoxelBox::of(voxel)});
        }
    }
    return in.done() ? Result<>{} : damaged_save("its loose rock cannot be read");
}

void LateFalls::add(std::span<const RockSeed> seeds, const Cause& cause) {
    if (seeds.empty()) return;
    // A volume that moves in every frame must not grow the queue.
    const bool joins = jobs_.size() > 1 && jobs_.back().reversal.empty() &&
                       jobs_.back().cause.author == cause.author &&
                       jobs_.back().cause.step == cause.step;
    std::vector<RockSeed>& all = (joins ? jobs_.back() : jobs_.emplace_back(Job{cause})).seeds;
    all.insert(all.end(), seeds.begin(), seeds.end());
    save();
}

void LateFalls::follow(const Commit& commit) {
    for (std::size_t i = 0; (search_ || !pieces_.empty()) && i < commit.chunks.size(); ++i) {
        const Commit::Chunks& chunks = commit.chunks[i];
        if (is_ground(chunks.volume) && !closed_by(chunks.changes).empty())
            note_growth(chunks.volume.frame().to_world(box_around(chunks.changes)));
    }
    for (const auto& [volume, box] : commit.rebased) note_growth(volume.frame().to_world(box));
    if (commit.undecided.empty()) return;
    UndoStep change;
    for (const Commit::Chunks& chunks : commit.chunks)
        change.append(chunks.volume.id(), chunks.changes);
    // What an earlier job is about to drop was not held before this edit, and yet must fall.
    if (!jobs_.empty()) change = {};
    jobs_.push_back({commit.cause, commit.undecided, change.inverse().records()});
    save();
}

void LateFalls::follow(const VolumeState& volume, VolumeChange change) {
    if (jobs_.empty()) return;
    if ((search_ && search_->search->reads(volume.id())) ||
        jobs_.front().reversal.contains(volume.id()) ||
        std::ranges::count(pieces_, volume.id(), &Piece::volume) > 0)
        return restart();
    if (change != VolumeChange::removed && is_ground(volume))
        note_growth(volume.frame().to_world(volume.bounds()));
}

void LateFalls::update() {
    for (int i = 0; i < jobs_per_update && !jobs_.empty(); ++i) {
        if (!pieces_.empty()) {
            drop_piece();
            break;
        }
        if (!search()) break;
    }
    if (!is_saved_) save();
}

bool LateFalls::search() {
    const Job& job = jobs_.front();
    if (!search_) {
        search_ = std::make_unique<Search>();
        for (const auto& [id, changes] : job.reversal) {
            if (const VolumeState* volume = volumes_.find(id))
                search_->before.push_back({volume, &changes});
        }
        std::optional<std::span<const Overlay>> before;
        if (!job.reversal.empty()) before = search_->before;
        search_->search.emplace(volumes_.finder(), std::span<const Overlay>(), before,
                                SearchLimits{.voxels = INT64_MAX});
        for (const auto& [id, box] : job.seeds) {
            const VolumeState* volume = volumes_.find(id);
            if (volume != nullptr && !volume->traits().is_movable && !volume->motion())
                search_->search->add_seeds(*volume, voxels_in(box & volume->bounds()));
        }
    }
    search_->search->resume(chunks_per_update);
    const Result<LooseRock> loose = search_->search->finish();
    if (!loose && is_unread(loose.error())) return false;
    if (loose) split(loose->islands);
    const std::unique_ptr<Search> ended = std::move(search_);
    if (pieces_.empty()) {
        end_job();
        return true;
    }
    for (const Bounds& box : ended->growth) note_growth(box);
    return false;
}

void LateFalls::split(const std::map<VolumeId, std::vector<VoxelSet>>& islands) {
    std::multimap<double, Piece, std::greater<>> by_height;
    for (const auto& [id, parts] : islands) {
        for (const VoxelSet& part : parts) {
            std::map<ChunkPos, VoxelSet> blocks;
            // Counted from its own corner, so that a thin part is not split into layers.
            const ChunkPos corner = chunks_around(part).min;
            for (const auto& [at, bits] : part)
                blocks[coarser<ChunkSpace>(at - corner, piece_shift)].add(at, bits);
            for (auto& [at, block] : blocks) {
                const Bounds box =
                    volumes_[id].frame().to_world(voxels_of(chunks_around(block)).grown(1));
                falling_ = by_height.empty() ? box : joined(falling_, box);
                by_height.emplace(box.min.y, Piece{id, std::move(block)});
            }
        }
    }
    // From here on the job stands for what is left of these, also after a restart of the program.
    Job& job = jobs_.front();
    job = {job.cause};
    is_saved_ = false;
    for (auto& [height, piece] : by_height) {
        for (const VoxelSet& part : parts_of(piece.voxels)) {
            const auto& [at, bits] = *part.begin();
            job.seeds.push_back({piece.volume, VoxelBox::of(first_voxel(at, bits))});
        }
        pieces_.push_back(std::move(piece));
    }
}

void LateFalls::drop_piece() {
    // A copy, since the commit may begin the job again.
    const Piece piece = pieces_.back();
    const auto fell = diggers_.drop(piece.volume, piece.voxels, jobs_.front().cause);
    // One that the rules forbid stays. Any other failure may pass.
    if (!fell && fell.error().code != ErrorCode::not_allowed &&
        fell.error().code != ErrorCode::corrupt_data)
        return;
    if (pieces_.empty()) return;
    pieces_.pop_back();
    if (pieces_.empty()) end_job();
}

void LateFalls::note_growth(const Bounds& box) {
    if (search_) search_->growth.push_back(box);
    if (!pieces_.empty() && bounds_meet(box, falling_)) restart();
}

void LateFalls::restart() {
    search_.reset();
    pieces_.clear();
}

void LateFalls::end_job() {
    jobs_.pop_front();
    is_saved_ = false;
}

void LateFalls::save() {
    ByteWriter out;
    for (const Job& job : jobs_) {
        // The next run has no callback to ask.
        if (diggers_.has_rule(job.cause.author)) continue;
        std::vector<RockSeed> seeds = job.seeds;
        std::erase_if(seeds,
                      [&](const RockSeed& it) { return volumes_.find(it.volume) == nullptr; });
        out.natural(job.cause.author.value).natural(seeds.size());
        for (const auto& [id, box] : seeds)
            out.text(volumes_[id].name()).integer(box.min.x).integer(box.min.y).integer(box.min.z);
    }
    const bool had_record = std::exchange(has_record_, !out.bytes().empty());
    if (has_record_ || had_record)
        write_(falls_key, has_record_ ? std::optional(out.take()) : std::nullopt);
    is_saved_ = true;
}

}  // namespace karst::detail
