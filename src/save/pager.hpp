#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <shared_mutex>
#include <utility>

#include <karst/events.hpp>
#include <karst/storage.hpp>

#include "core/background_job.hpp"
#include "field/base_cache.hpp"
#include "field/palette.hpp"

namespace karst::detail {

/// What a storage has under a key.
struct Blob {
    enum class State { sound, missing, damaged };

    State state = State::missing;
    ChunkRef chunk;  ///< From its start, if it was read with a palette.
    Bytes bytes;     ///< The rest of its content; or if it is damaged, all of it.
};

/// With a palette, the blob begins with a chunk.
Result<Blob> read_blob(Storage& storage, const std::string& key, const Palette* palette = nullptr);

/// Where a world's chunks come from when they are not in memory. It is safe on any thread, and
/// views keep it after their world has gone.
class ChunkSource {
public:
    explicit ChunkSource(Storage& storage) : storage_(&storage) {}

    Result<Blob> read(const std::string& key, const Palette* palette);
    /// Waits for the reads under way. Later ones fail.
    void close();
    BaseCache& bases() { return bases_; }

    void report(SaveEvent event);
    std::vector<SaveEvent> take_events();

    /// Counts updates, to tell what was used lately.
    std::int64_t clock() const { return clock_.load(std::memory_order_relaxed); }
    void tick() { ++clock_; }

private:
    std::shared_mutex storage_mutex_;
    Storage* storage_;
    std::atomic<bool> is_failing_ = false;  ///< So that an outage is one event.
    std::atomic<std::int64_t> clock_ = 0;
    std::mutex events_mutex_;
    std::vector<SaveEvent> events_;
    BaseCache bases_;
};

/// Decides who waits for the storage: the host's thread, or a worker.
class Pager {
public:
    /// Says for as long as it lives whether the host's thread may wait. It may, but in an update.
    class WaitScope {
    public:
        WaitScope(Pager& pager, bool may_wait)
            : pager_(pager), before_(std::exchange(pager.may_wait_, may_wait)) {}
        WaitScope(const WaitScope&) = delete;
        WaitScope& operator=(const WaitScope&) = delete;
        ~WaitScope() { pager_.may_wait_ = before_; }

    private:
        Pager& pager_;
        bool before_;
    };

    /// For as long as it lives, the host's thread takes a client's ground as it is: a pin does not
    /// fail for chunks that have yet to come from the server.
    class AsIsScope {
    public:
        explicit AsIsScope(Pager& pager)
            : pager_(pager), before_(std::exchange(pager.takes_as_is_, true)) {}
        AsIsScope(const AsIsScope&) = delete;
        AsIsScope& operator=(const AsIsScope&) = delete;
        ~AsIsScope() { pager_.takes_as_is_ = before_; }

    private:
        Pager& pager_;
        bool before_;
    };

    /// Brings something into memory, and counts down the reads that it may still make.
    using Load = std::function<Result<>(std::int64_t& reads_left)>;

    explicit Pager(Storage& storage, JobSystem* jobs = nullptr) : storage_(storage), jobs_(jobs) {}
    ~Pager() { source_->close(); }

    Storage& storage() const { return storage_; }
    JobSystem* jobs() const { return jobs_; }
    const std::shared_ptr<ChunkSource>& source() const { return source_; }
    std::int64_t clock() const { return source_->clock(); }
    void report(SaveEvent event) const { source_->report(std::move(event)); }
    std::vector<SaveEvent> take_events() const { return source_->take_events(); }

    bool may_wait() const { return may_wait_; }
    bool takes_as_is() const { return takes_as_is_; }
    /// For a thread that may not wait. It leaves the load to a worker and fails with not_loaded, so
    /// ask again in the next update. With no workers it loads now. Smaller ones go first.
    Result<> request(double size, Load load);
    /// Takes in what the worker has done, and gives it what has been requested since.
    void exchange();

private:
    struct Request {
        double size;
        Load load;
    };

    Storage& storage_;
    JobSystem* jobs_;
    std::shared_ptr<ChunkSource> source_ = std::make_shared<ChunkSource>(storage_);
    bool may_wait_ = true, takes_as_is_ = false;
    /// Of a recent load. Requests fail with it, so that an outage costs an update one read.
    std::optional<Error> failure_;
    int exchanges_since_failure_ = 0;
    std::vector<Request> requests_;
    std::optional<BackgroundJob<Result<>>> loading_;
};

/// What a call fails with while a worker reads what it needs.
Error still_loading();
/// Whether it is worth asking for more after this outcome, so that a worker gets it all at once.
inline bool may_go_on(const Result<>& outcome) {
    return outcome || outcome.error().code == ErrorCode::not_loaded;
}
/// Whether a call has failed for want of something from the storage.
inline bool is_unread(const Error& error) {
    return error.code == ErrorCode::not_loaded || error.code == ErrorCode::io;
}

}  // namespace karst::detail
