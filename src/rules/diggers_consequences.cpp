// The part of Diggers that holds what an act causes later to the rules of its author.

#include "rules/diggers.hpp"

namespace karst::detail {

Result<EditResult> Diggers::crack(VolumeId volume, std::vector<Solid> solids, const Cause& cause) {
    return bring_about(editor_.plan_crack(volume, std::move(solids), cause));
}

Result<EditResult> Diggers::drop(VolumeId volume, const VoxelSet& voxels, const Cause& cause) {
    return bring_about(editor_.plan_fall(volume, voxels, cause));
}

Result<EditResult> Diggers::slide(VolumeId volume, ChunkChanges changes, const Cause& cause) {
    Result<PlannedEdit> plan = editor_.plan_slide(volume, std::move(changes), cause);
    if (!plan) return plan.error();
    if (cause.author) {
        const PlaceRules rules(cause.author, last_def(cause.author), volumes_, regions_);
        if (auto allowed = rules.check_slide(*plan); !allowed) return allowed.error();
    }
    return editor_.commit(Build{}, *std::move(plan), false);
}

Result<> Diggers::check_unsettling(AuthorId author, const VolumeState& object) const {
    if (!author) return {};
    return PlaceRules(author, last_def(author), volumes_, regions_).check_unsettling(object);
}

Result<EditResult> Diggers::bring_about(Result<PlannedEdit> plan) {
    if (!plan) return plan.error();
    const Edit shapeless = Dig{};
    if (plan->author) {
        const DiggerDef& def = last_def(plan->author);
        if (auto trimmed = trim_plan(shapeless, def, volumes_, *plan); !trimmed)
            return trimmed.error();
        const PlaceRules rules(plan->author, def, volumes_, regions_);
        if (auto allowed = rules.check_edit(shapeless, *plan); !allowed) return allowed.error();
    }
    return editor_.commit(shapeless, *std::move(plan), false);
}

void Diggers::assume_no_rule(AuthorId author) {
    if (has_rule(author) && !players_.contains(author)) left_.push_back({author});
}

const DiggerDef& Diggers::last_def(AuthorId author) const {
    static const DiggerDef forgotten{.can_dig = [](const Attempt&) { return false; }};
    if (players_.contains(author)) return def(author);
    const auto left = std::ranges::find(left_, author, &Left::author);
    return left != left_.end() ? left->def : forgotten;
}

void Diggers::remember_rules(AuthorId author) {
    constexpr std::size_t most = 256;
    std::erase_if(left_, [&](const Left& left) { return left.author == author; });
    // The game's callback may not outlive the player, so one who had it is allowed nothing more.
    if (def(author).can_dig) return;
    if (left_.size() >= most) left_.erase(left_.begin());
    left_.push_back({author});
    left_.back().def.may_carve = def(author).may_carve;
    if (def(author).can_build) left_.back().def.can_build = [](const Attempt&) { return false; };
}

}  // namespace karst::detail
