#include "core/parallel_for.hpp"

#include <algorithm>
#include <atomic>
#include <memory>

namespace karst::detail {
namespace {

struct SharedLoop {
    // A job that comes late finds no index left, and so never touches `work`.
    void run() {
        for (std::size_t index = next++; index < count; index = next++) {
            (*work)(index);
            if (++done == count) done.notify_all();
        }
    }

    const std::function<void(std::size_t)>* work = nullptr;
    std::size_t count = 0;
    std::atomic<std::size_t> next = 0, done = 0;
};

}  // namespace

std::weak_ptr<const void> parallel_for(JobSystem* jobs, std::size_t count,
                                       const std::function<void(std::size_t)>& work) {
    if (jobs == nullptr || count < 2) {
        for (std::size_t index = 0; index < count; ++index) work(index);
        return {};
    }
    const auto loop = std::make_shared<SharedLoop>();
    loop->work = &work;
    loop->count = count;
    const auto helpers = std::min(static_cast<std::size_t>(jobs->worker_count()), count - 1);
    for (std::size_t i = 0; i < helpers; ++i) jobs->submit([loop] { loop->run(); });
    loop->run();
    for (std::size_t done = loop->done; done < count; done = loop->done) loop->done.wait(done);
    return loop;
}

}  // namespace karst::detail
