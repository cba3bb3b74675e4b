#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include <karst/jobs.hpp>

namespace karst::detail {

/// Calls `work` once for each index below `count`, on this thread and on the workers, if there are
/// any. It waits only for calls that have begun, since the host's jobs may never run. What it gives
/// expires once they all have.
std::weak_ptr<const void> parallel_for(JobSystem* jobs, std::size_t count,
                                       const std::function<void(std::size_t)>& work);

}  // namespace karst::detail
