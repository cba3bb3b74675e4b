// The parts of Editor and Diggers that commit an erosion.

#include "rules/diggers.hpp"
#include "rules/erosion_job.hpp"

namespace karst::detail {

Result<PlannedEdit> Editor::plan_erosion(ErosionJob& job, AuthorId author) {
    const VolumeId id = job.volume().id();
    if (auto found = volumes_.require(id); !found) return found.error();
    if (volumes_[id].shared_base() != job.volume().shared_base() ||
        volumes_[id].palette().key() != job.volume().palette().key())
        return Error{ErrorCode::blocked, "the volume has other ground than when the erosion began"};
    if (auto done = job.run(); !done) return done.error();
    UndoStep change;
    change.append(id, job.changes());
    const Result<UndoStep> rebased = author ? restate({}, change) : change.rebased(volumes_);
    if (!rebased) return rebased.error();
    PlannedEdit plan{
        .author = author, .edits = {{id}}, .brush = brushes_[author], .has_shapes = false};
    plan.records.push_back(std::move(rebased->records()[id]));
    return plan;
}

Result<EditResult> Editor::erode(ErosionJob& job) {
    Result<PlannedEdit> plan = plan_erosion(job, {});
    if (!plan) return plan.error();
    if (auto found = plan_collapse(Sculpt{}, *plan); !found) return found.error();
    return commit(Sculpt{}, *std::move(plan), true);
}

Result<EditResult> Diggers::erode(ErosionJob& job, AuthorId author) {
    return make(allow(Sculpt{}, author, Purpose::commit,
                      [&] { return editor_.plan_erosion(job, author); }));
}

}  // namespace karst::detail
