#include "save/pager.hpp"

#include <algorithm>

#include "field/chunk_codec.hpp"
#include "save/format.hpp"

namespace karst::detail {
namespace {

/// Few enough that what a viewer needs next is not long behind them.
constexpr std::size_t reads_in_job = 256;
/// Those of a world's update and of a server's, so that both hear of a worker's failure.
constexpr int exchanges_in_frame = 4;

}  // namespace

Result<Blob> read_blob(Storage& storage, const std::string& key, const Palette* palette) {
    Result<std::optional<Bytes>> found = storage.get(key);
    if (!found && found.error().code != ErrorCode::corrupt_data) return found.error();
    if (!found) return Blob{Blob::State::damaged};
    if (!*found) return Blob{Blob::State::missing};
    const std::optional<ByteView> content = unsealed(key, **found);
    ByteReader in(content.value_or(ByteView{}));
    const Result<ChunkRef> chunk = palette != nullptr ? read_chunk(in, *palette) : ChunkRef{};
    if (!content || !chunk) return Blob{Blob::State::damaged, {}, **std::move(found)};
    const ByteView rest = in.rest();
    if (*chunk) keep_encoding(*chunk, *palette, content->first(content->size() - rest.size()));
    return Blob{Blob::State::sound, *chunk, {rest.begin(), rest.end()}};
}

Error still_loading() { return {ErrorCode::not_loaded, "the ground there is still being read"}; }

Result<Blob> ChunkSource::read(const std::string& key, const Palette* palette) {
    const std::shared_lock lock(storage_mutex_);
    if (storage_ == nullptr)
        return Error{ErrorCode::not_loaded,
                     "the ground there is not in memory, and its world is gone"};
    Result<Blob> blob = read_blob(*storage_, key, palette);
    if (!is_failing_.exchange(!blob) && !blob)
        report({SaveEvent::Kind::read_failed, {}, blob.error().message});
    if (blob) blob->chunk = share_if_uniform(std::move(blob->chunk));
    return blob;
}

void ChunkSource::close() {
    const std::lock_guard lock(storage_mutex_);
    storage_ = nullptr;
}

void ChunkSource::report(SaveEvent event) {
    const std::lock_guard lock(events_mutex_);
    events_.push_back(std::move(event));
}

std::vector<SaveEvent> ChunkSource::take_events() {
    const std::lock_guard lock(events_mutex_);
    return std::exchange(events_, {});
}

Result<> Pager::request(double size, Load load) {
    if (jobs_ != nullptr) {
        if (requests_.size() < reads_in_job) requests_.push_back({size, std::move(load)});
        return failure_.value_or(still_loading());
    }
    if (failure_) return *failure_;
    std::int64_t reads_left = INT64_MAX;
    Result<> loaded = load(reads_left);
    if (!loaded) failure_ = loaded.error();
    return loaded;
}

void Pager::exchange() {
    if (jobs_ == nullptr || ++exchanges_since_failure_ >= exchanges_in_frame) failure_.reset();
    if (loading_ && loading_->is_done()) {
        const Result<> loaded = loading_->take();
        loading_.reset();
        failure_ = loaded ? std::nullopt : std::optional(loaded.error());
        exchanges_since_failure_ = 0;
    }
    if (loading_ || requests_.empty()) return;
    std::ranges::stable_sort(requests_, {}, &Request::size);
    loading_.emplace(jobs_, [requests = std::exchange(requests_, {})]() -> Result<> {
        std::int64_t reads_left = reads_in_job;
        for (const Request& request : requests) {
            if (Result<> loaded = request.load(reads_left); !may_go_on(loaded)) return loaded;
        }
        return {};
    });
}

}  // namespace karst::detail
