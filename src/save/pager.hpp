#pragma once

#include <map>
#include <span>
#include <utility>

#include <karst/events.hpp>
#include <karst/storage.hpp>

#include "core/background_job.hpp"
#include "field/chunk.hpp"
#include "field/palette.hpp"

namespace karst::detail {

/// What a storage has under a key.
struct Blob {
    enum class State { sound, missing, damaged };

    State state = State::missing;
    ChunkRef chunk;  ///< From its start, if it was read with a palette.
    Bytes bytes;     ///< The rest of its content; or if it is damaged, all of it.
};

/// The way by which what is not in memory comes from storage. A read that has no answer is a
/// *miss*: the reader goes on as if the base showed, and whoever began the work throws the result
/// away.
class Pager {
public:
    /// While one lives, and if there are workers, reads miss and leave the waiting to those.
    class Impatience {
    public:
        explicit Impatience(Pager& pager, bool is_impatient = true)
            : pager_(pager), before_(std::exchange(pager.is_impatient_, is_impatient)) {}
        Impatience(const Impatience&) = delete;
        Impatience& operator=(const Impatience&) = delete;
        ~Impatience() { pager_.is_impatient_ = before_; }

    private:
        Pager& pager_;
        bool before_;
    };

    /// Tells whether any read has missed since it was made.
    class Watch {
    public:
        explicit Watch(const Pager& pager) : pager_(pager), before_(pager.misses_) {}
        bool missed() const { return pager_.misses_ != before_; }

    private:
        const Pager& pager_;
        std::uint64_t before_;
    };

    explicit Pager(Storage& storage, JobSystem* jobs = nullptr) : storage_(storage), jobs_(jobs) {}

    Storage& storage() const { return storage_; }
    JobSystem* jobs() const { return jobs_; }

    /// None on a miss. With a palette, the blob begins with a chunk.
    std::optional<Blob> read(const std::string& key,
                             const std::shared_ptr<const Palette>& palette = {});

    /// Takes a value, with no chunk in it, that a worker of someone else has read.
    void provide(const std::string& key, Bytes value);

    /// After a failure all reads miss at once, until the next attempt begins.
    void begin_attempt() { failure_.reset(); }
    Result<> status() const { return failure_ ? Result<>{*failure_} : Result<>{}; }

    /// Takes in what the workers have read, and gives them what has been missed since.
    void exchange();
    /// Drops what may have been read from these keys, which a save has changed.
    void forget(std::span<const std::string> keys);
    void forget_under(const std::string& prefix);
    /// Counts updates, to tell what was used lately.
    std::int64_t clock() const { return clock_; }
    void tick();

    void report(SaveEvent event) { events_.push_back(std::move(event)); }
    std::vector<SaveEvent> take_events() { return std::exchange(events_, {}); }

private:
    using Requests = std::map<std::string, std::shared_ptr<const Palette>>;
    using Answers = std::vector<std::pair<std::string, Result<Blob>>>;
    struct Arrival {
        Blob blob;
        std::int64_t time;
    };

    void collect();
    void note_outcome(const Result<Blob>& outcome);

    Storage& storage_;
    JobSystem* jobs_;
    bool is_impatient_ = false;
    bool is_failing_ = false;  ///< So that an outage is one event.
    std::optional<Error> failure_;
    std::uint64_t misses_ = 0;
    std::int64_t clock_ = 0;
    Requests wanted_, under_way_;
    std::map<std::string, Arrival> arrived_;
    std::optional<BackgroundJob<Answers>> reading_;
    std::vector<SaveEvent> events_;
};

}  // namespace karst::detail
