#include "slides/slides.hpp"

#include "core/deadline.hpp"
#include "save/format.hpp"
#include "slides/disturbed_grains.hpp"
#include "slides/grain_moves.hpp"
#include "slides/slide_surface.hpp"
#include "volume/grains.hpp"

namespace karst::detail {
namespace {

const std::string slides_key = "slides";

constexpr double rounds_per_second = 30;
/// A round gives each slide one step, or this many if they are cut short.
constexpr double short_steps_per_round = 8;
/// A longer update counts as this many seconds.
constexpr double longest_update = 60;
/// Past this many active slides, a new one joins one of its author's. As many are kept waiting.
constexpr std::size_t most_slides = 256;

/// Moves the slides that `which` picks to the end of another list.
template <class Which>
void move_slides(std::deque<Slide>& from, std::deque<Slide>& to, Which which) {
    const auto picked = std::ranges::stable_partition(from, std::not_fn(which));
    std::ranges::move(picked, std::back_inserter(to));
    from.erase(picked.begin(), picked.end());
}

}  // namespace

Slides::Slides(const VolumeSet& volumes, Diggers& diggers, const ProtectedRegions& regions,
               double budget, StateWriter write)
    : volumes_(volumes),
      diggers_(diggers),
      regions_(regions),
      budget_(budget),
      write_(std::move(write)),
      cones_(std::make_unique<ReposeCones>()) {}

Slides::~Slides() = default;

Result<> Slides::load(const SavedState& saved) {
    const auto found = saved.find(slides_key);
    if (found == saved.end() || budget_ <= 0) return {};
    has_record_ = true;
    const std::map<std::string, VolumeId> ids = volumes_.ids_by_name();
    for (ByteReader in(found->second); !in.at_end();) {
        Slide slide = read_slide(in);
        if (in.failed()) return damaged_save("its sliding ground cannot be read");
        diggers_.assume_no_rule(slide.cause.author);
        const auto id = ids.find(slide.volume_name);
        if (id != ids.end()) slide.volume = id->second;
        (slide.volume ? active_ : waiting_).push_back(std::move(slide));
    }
    return {};
}

void Slides::follow(const Commit& commit) {
    if (budget_ <= 0 || (loose_volumes_ == 0 && active_.empty())) return;
    if (!commit.carves) follow_restoration(commit);
    // A step may have joined another step of history than its cause's.
    if (commit.is_slide) active_.front().cause = commit.cause;
    for (const auto& [id, grains] : find_disturbed_grains(commit, volumes_))
        disturb(volumes_[id], grains, commit.cause);
    if (!commit.is_slide) save();
}

void Slides::follow_restoration(const Commit& commit) {
    const std::uint64_t step = commit.cause.step;
    const auto is_own = [&](const Slide& it) {
        return step != 0 && it.cause.step == step && it.volume;
    };
    std::deque<Slide> redone;
    move_slides(waiting_, redone, is_own);
    move_slides(active_, waiting_, is_own);
    for (const Commit::Chunks& chunks : commit.chunks) {
        for (Slide& slide : active_) {
            if (slide.volume != chunks.volume.id()) continue;
            // A reset is no step, and puts all of the volume back.
            slide.grains =
                step == 0 ? VoxelSet() : without(slide.grains, altered_by(chunks.changes).grown(1));
        }
    }
    std::ranges::move(redone, std::back_inserter(active_));
    std::erase_if(active_, [](const Slide& it) { return it.grains.empty(); });
    trim_waiting();
    is_saved_ = false;
}

void Slides::follow(const VolumeState& volume, VolumeChange change) {
    if (!volume.palette().has_loose()) return;
    if (change == VolumeChange::added) {
        ++loose_volumes_;
        move_slides(waiting_, active_,
                    [&](const Slide& it) { return !it.volume && it.volume_name == volume.name(); });
        for (Slide& slide : active_) slide.volume = slide.volume ? slide.volume : volume.id();
    }
    if (change != VolumeChange::removed) return;
    --loose_volumes_;
    const auto is_own = [&](const Slide& it) { return it.volume == volume.id(); };
    std::erase_if(waiting_, is_own);
    // It may only have been unloaded.
    move_slides(active_, waiting_, is_own);
    for (Slide& slide : waiting_) {
        if (!is_own(slide)) continue;
        slide.volume = {};
        slide.cause.step = 0;
    }
    trim_waiting();
}

Result<> Slides::displace(VolumeId id, const std::function<Result<>()>& call) {
    const VolumeState* volume = volumes_.find(id);
    if (budget_ <= 0 || loose_volumes_ == 0 || volume == nullptr) return call();
    const Result<std::map<VolumeId, VoxelSet>> beside = find_grains_beside(*volume, volumes_);
    Result<> done = beside ? call() : beside.error();
    if (!done) return done;
    for (const auto& [other, grains] : *beside) disturb(volumes_[other], grains, {});
    save();
    return {};
}

void Slides::forget(std::string_view volume) {
    const auto is_own = [&](const Slide& it) { return it.volume_name == volume; };
    if (std::erase_if(waiting_, is_own) == 0) return;
    is_saved_ = false;
    save();
}

void Slides::disturb(const VolumeView& volume, const VoxelSet& grains, const Cause& cause) {
    if (grains.empty()) return;
    const bool is_full = active_.size() >= most_slides;
    auto slide = std::ranges::find_if(active_, [&](const Slide& it) {
        return it.volume == volume.id() && it.cause.author == cause.author &&
               (it.cause.step == cause.step || is_full);
    });
    if (slide == active_.end())
        slide = active_.insert(slide, {volume.name(), volume.id(), cause, {}});
    add_all(slide->grains, grains);
    is_saved_ = false;
}

void Slides::update(double seconds) {
    if (active_.empty() || seconds <= 0) return;
    const Deadline deadline(budget_);
    rounds_due_ += std::min(seconds, longest_update) * rounds_per_second;
    // What cannot be read now cannot be read later in this update either.
    for (std::size_t failures = 0; rounds_due_ > 0 && failures < active_.size();) {
        const Result<double> share = step();
        failures = share ? 0 : failures + 1;
        rounds_due_ -= (share ? *share : 0) / static_cast<double>(active_.size());
        Slide slide = std::move(active_.front());
        active_.pop_front();
        if (!slide.grains.empty()) active_.push_back(std::move(slide));
        if (deadline.passed()) break;
    }
    // Time that the budget did not cover is not made up for.
    rounds_due_ = std::min(rounds_due_, 0.0);
    save();
}

Result<double> Slides::step() {
    Slide& slide = active_.front();
    const VolumeState& volume = volumes_[slide.volume];
    is_saved_ = false;
    if (!can_slide(volume)) slide.grains = {};

    SlideGround ground(volumes_.finder(), volume, slide.cause.author ? &regions_ : nullptr);
    const GrainMoves moves = move_grains(ground, slide.grains, *cones_);
    fit_surface(ground);
    Result<> status = ground.status();
    // First, since the commit disturbs some of them again.
    slide.grains = without(slide.grains, moves.tried);
    if (ChunkChanges changes = status ? std::move(ground).finish() : ChunkChanges();
        !changes.empty()) {
        const Result<EditResult> made =
            diggers_.slide(slide.volume, std::move(changes), Cause(slide.cause));
        if (!made) status = made.error();
    }
    // Grains that the rules hold back stay. Any other failure may pass.
    if (!status && (status.error().code == ErrorCode::not_allowed ||
                    status.error().code == ErrorCode::corrupt_data))
        return 1 / short_steps_per_round;
    add_all(active_.front().grains, status ? moves.undermined : moves.tried);
    if (!status) return status.error();
    return moves.is_cut_short ? 1 / short_steps_per_round : 1;
}

void Slides::trim_waiting() {
    while (waiting_.size() > most_slides) waiting_.pop_front();
}

void Slides::save() {
    if (std::exchange(is_saved_, true)) return;
    ByteWriter out;
    for (const std::deque<Slide>* slides : {&active_, &waiting_}) {
        for (const Slide& slide : *slides) {
            const bool is_undone = slides == &waiting_ && slide.volume;
            // The next run has no callback to ask.
            if (!is_undone && !diggers_.has_slide_rule(slide.cause.author)) write_slide(out, slide);
        }
    }
    const bool had_record = std::exchange(has_record_, !out.bytes().empty());
    if (has_record_ || had_record)
        write_(slides_key, has_record_ ? std::optional(out.take()) : std::nullopt);
}

}  // namespace karst::detail
