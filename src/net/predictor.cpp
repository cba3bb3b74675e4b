#include "net/predictor.hpp"

#include <algorithm>

#include "core/checks.hpp"
#include "net/request_validator.hpp"
#include "rules/cues.hpp"
#include "volume/queries.hpp"

namespace karst::detail {

Predictor::Predictor(VolumeSet& volumes, Committer commit, Diggers& diggers, AuthorId author)
    : volumes_(volumes), commit_(std::move(commit)), diggers_(diggers), author_(author) {
    diggers_.adopt(author);
}

Predictor::~Predictor() {
    make_way();
    diggers_.remove(author_);
}

Result<> Predictor::begin(RequestId id, ToolUse& use, bool predicts) {
    const ToolRequest& request = use.request;
    const DiggerDef& def = diggers_.def(author_);
    if (auto due = pace_.check(request.tool, def, use.time); !due) return due;
    if (auto allowed = check_switches(request); !allowed) return allowed;
    const std::optional<PlayerPose>& stance = diggers_.stance(author_);
    if (stance && request.tool <= Tool::sculpt) {
        use.eye = stance->eye;
        double pending = 0;
        for (const Guess& earlier : guesses_) pending += earlier.supply_change;
        Guess guess{id, request, *stance, pace_.advance(stance->eye, def, use.time)};
        const Result<Diggers::Allowed> allowed = rehearse(guess);
        // Digs that are on their way may pay for it. Of ground that is missing, the server decides.
        if (!allowed && allowed.error().code != ErrorCode::not_loaded &&
            (allowed.error().code != ErrorCode::no_supply || pending <= 0))
            return allowed.error();
        if (allowed && allowed->supply_change < 0 &&
            diggers_.supply(author_) + pending + allowed->supply_change < -1e-9) {
            return Error{ErrorCode::no_supply,
                         "the player's supply goes on the builds that are on their way"};
        }
        if (allowed && predicts) {
            use.is_predicted = true;
            if (guess.seen) use.distance = guess.seen->distance;
            guess.supply_change = allowed->supply_change;
            auto cues = cues_of(allowed->edit, author_, allowed->plan.edits, volumes_);
            if (!cues && cues.error().code != ErrorCode::not_loaded) return cues.error();
            show(guesses_.emplace_back(std::move(guess)), allowed->plan,
                 cues ? *std::move(cues) : std::vector<Cue>{});
        }
    }
    pace_.note_use(request.tool, def, use.time);
    if (stance) pace_.note_place(request.tool, stance->eye, use.time);
    return {};
}

void Predictor::settle(RequestId id) {
    if (std::erase_if(guesses_, [&](const Guess& guess) { return guess.id == id; }) > 0) make_way();
}

void Predictor::settle(RequestId last, const ChunkKey& key) {
    make_way(key);
    std::erase_if(guesses_, [&](const Guess& guess) {
        return guess.id <= last && guess.reads.contains(key);
    });
}

void Predictor::make_way(const ChunkKey& key) {
    if (std::ranges::any_of(guesses_,
                            [&](const Guess& guess) { return guess.reads.contains(key); }))
        make_way();
}

void Predictor::make_way() {
    if (!std::exchange(is_shown_, false)) return;
    const Pager::AsIsScope as_is(volumes_.pager());
    // A client's storage is its own memory, and what cannot be read there is repaired later.
    Commit commit;
    for (const VolumeId id : std::exchange(guessed_, {})) {
        if (volumes_.find(id) == nullptr) continue;
        for (const auto& [at, chunk] : std::exchange(volumes_.change(id).change_confirmed(), {}))
            static_cast<void>(add_replacement(commit, volumes_[id], at, chunk));
    }
    static_cast<void>(commit_(commit));
}

void Predictor::restore() {
    if (std::exchange(is_shown_, true)) return;
    for (Guess& guess : guesses_) {
        if (const Result<Diggers::Allowed> allowed = rehearse(guess)) show(guess, allowed->plan);
    }
}

Result<> Predictor::check_switches(const ToolRequest& request) const {
    const DiggerDef& def = diggers_.def(author_);
    const Tool tool = request.tool;
    const bool is_off = (tool == Tool::build && !def.may_build) ||
                        (tool == Tool::paint && !def.may_paint) ||
                        (tool == Tool::sculpt && !def.may_sculpt) ||
                        ((tool == Tool::undo || tool == Tool::redo) && !def.may_undo) ||
                        (tool == Tool::enter && !def.may_enter);
    constexpr std::array<const char*, 7> verbs = {
        "dig", "build", "paint", "sculpt", "undo", "redo", "enter an interior"};
    if (is_off)
        return Error{ErrorCode::not_allowed,
                     std::string("the player may not ") + verbs[static_cast<std::size_t>(tool)]};
    return Checks()
        .choice("the tool", tool, Tool::leave)
        .choice("the brush", request.brush, Brush::terrace)
        .result();
}

// As the RequestValidator will: it lands where it was first seen to, unless rock has come in the
// way.
Result<Diggers::Allowed> Predictor::rehearse(Guess& guess) {
    const auto cast = [&](const Ray& ray) -> Result<std::optional<Hit>> {
        Result<std::optional<Hit>> hit = cast_world_ray(volumes_.finder(), ray);
        if (!hit) return hit;
        if (!guess.seen || volumes_.find(guess.seen->volume) == nullptr) guess.seen = *hit;
        return *hit && (*hit)->distance <= guess.seen->distance + aim_tolerance ? *hit : guess.seen;
    };
    return diggers_.rehearse(author_, guess.request, {guess.stance, cast, guess.advance});
}

void Predictor::show(Guess& guess, const PlannedEdit& plan, std::vector<Cue> cues) {
    Commit commit{.cues = std::move(cues)};
    guess.reads.clear();
    for (std::size_t i = 0; i < plan.edits.size(); ++i) {
        const auto& [volume, edit, reads_neighbours] = plan.edits[i];
        for (const ChunkPart& part : parts_read(edit, volumes_[volume].extent()))
            guess.reads.insert({volume, part.position});
        for (const ChangedChunk& change : plan.records[i])
            volumes_.change(volume).change_confirmed().try_emplace(change.position, change.before);
        guessed_.insert(volume);
        commit.add(volumes_[volume], plan.records[i]);
    }
    static_cast<void>(commit_(commit));  // The plan has pinned all that it changes.
}

Result<> add_replacement(Commit& commit, const VolumeState& volume, ChunkPos position,
                         ChunkRef chunk) {
    const Result<ChunkRef> before = volume.chunk(position);
    if (!before) return before.error();
    if (**before != *chunk)
        commit.add(volume, {{position, *before, std::move(chunk), voxels_of(position)}});
    return {};
}

}  // namespace karst::detail
