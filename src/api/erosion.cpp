#include <karst/world.hpp>

#include "api/world_parts.hpp"
#include "rules/erosion_job.hpp"

namespace karst {

Result<bool> Erosion::step() const { return job_->step(); }
Result<> Erosion::run() const { return job_->run(); }
double Erosion::progress() const { return job_->progress(); }
void Erosion::cancel() const { job_->cancel(); }

Result<Erosion> World::begin_erosion(VolumeId volume, const ErosionOptions& options) const {
    auto job = parts_->as_authority(
        [&] { return detail::ErosionJob::begin(parts_->volumes, volume, options); });
    if (!job) return job.error();
    return Erosion(*std::move(job));
}

Result<EditResult> World::finish_erosion(const Erosion& erosion, AuthorId author) {
    return parts_->as_authority([&] {
        return author ? parts_->diggers.erode(*erosion.job_, author)
                      : parts_->editor.erode(*erosion.job_);
    });
}

}  // namespace karst
