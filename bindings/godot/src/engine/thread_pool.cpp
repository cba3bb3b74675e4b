#include "engine/thread_pool.hpp"

#include <memory>

namespace karst::godot {
namespace {

gd::WorkerThreadPool workers() { return gd::singleton<gd::WorkerThreadPool>(); }

}  // namespace

void ThreadPool::finish() {
    for (const std::int64_t task : std::exchange(tasks_, {}))
        workers().wait_for_task_completion(task);
}

// Godot's physics and rendering wait for tasks of their own in each frame, and so need a thread.
int ThreadPool::worker_count() const {
    return std::max(1, static_cast<int>(gd::singleton<gd::OS>().get_processor_count()) - 1);
}

void ThreadPool::submit(std::function<void()> job) {
    using Job = std::function<void()>;
    const auto run = [](void* data) { (*std::unique_ptr<Job>(static_cast<Job*>(data)))(); };
    tasks_.push_back(gd::api.worker_thread_pool_add_native_task(
        workers().pointer(), run, new Job(std::move(job)), 1, gd::String("Karst").pointer()));
}

void ThreadPool::collect() {
    std::erase_if(tasks_, [](std::int64_t task) {
        if (!workers().is_task_completed(task)) return false;
        workers().wait_for_task_completion(task);
        return true;
    });
}

}  // namespace karst::godot
