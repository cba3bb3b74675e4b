#include "save/pager.hpp"

#include "field/chunk_codec.hpp"
#include "save/format.hpp"

namespace karst::detail {
namespace {

/// Few enough that what a viewer needs next is not long behind them.
constexpr std::size_t reads_in_job = 256;
/// Updates after which nobody is taken to want what was read.
constexpr std::int64_t arrival_life = 60;

Blob blob_of(const std::string& key, Bytes value, const Palette* palette) {
    const std::optional<ByteView> content = unsealed(key, value);
    ByteReader in(content.value_or(ByteView{}));
    const Result<ChunkRef> chunk = palette != nullptr ? read_chunk(in, *palette) : ChunkRef{};
    if (!content || !chunk) return Blob{Blob::State::damaged, {}, std::move(value)};
    const ByteView rest = in.rest();
    return Blob{Blob::State::sound, *chunk, {rest.begin(), rest.end()}};
}

Result<Blob> fetch(Storage& storage, const std::string& key, const Palette* palette) {
    Result<std::optional<Bytes>> found = storage.get(key);
    if (!found && found.error().code != ErrorCode::corrupt_data) return found.error();
    if (!found) return Blob{Blob::State::damaged};
    return *found ? blob_of(key, **std::move(found), palette) : Blob{Blob::State::missing};
}

}  // namespace

std::optional<Blob> Pager::read(const std::string& key,
                                const std::shared_ptr<const Palette>& palette) {
    if (auto arrival = arrived_.extract(key)) return std::move(arrival.mapped().blob);
    if (is_impatient_ && jobs_ != nullptr) {
        if (wanted_.size() < reads_in_job && !under_way_.contains(key)) {
            wanted_.try_emplace(key, palette);
        }
    } else if (!failure_) {
        Result<Blob> blob = fetch(storage_, key, palette.get());
        note_outcome(blob);
        if (blob) return *std::move(blob);
        failure_ = blob.error();
    }
    ++misses_;
    return {};
}

void Pager::provide(const std::string& key, Bytes value) {
    arrived_[key] = {blob_of(key, std::move(value), nullptr), clock_};
}

void Pager::exchange() {
    if (reading_ && reading_->is_done()) collect();
    if (reading_ || wanted_.empty()) return;
    under_way_ = std::exchange(wanted_, {});
    reading_.emplace(jobs_, [&storage = storage_, requests = under_way_] {
        Answers answers;
        for (const auto& [key, palette] : requests) {
            if (!answers.emplace_back(key, fetch(storage, key, palette.get())).second) break;
        }
        return answers;
    });
}

void Pager::forget(std::span<const std::string> keys) {
    if (under_way_.empty() && arrived_.empty()) return;
    for (const std::string& key : keys) {
        under_way_.erase(key);
        arrived_.erase(key);
    }
}

void Pager::forget_under(const std::string& prefix) {
    const auto is_under = [&](const auto& it) { return it.first.starts_with(prefix); };
    std::erase_if(wanted_, is_under);
    std::erase_if(under_way_, is_under);
    std::erase_if(arrived_, is_under);
}

void Pager::tick() {
    ++clock_;
    std::erase_if(arrived_, [&](const auto& it) { return it.second.time < clock_ - arrival_life; });
}

void Pager::collect() {
    for (auto& [key, blob] : reading_->take()) {
        note_outcome(blob);
        if (blob && under_way_.contains(key)) arrived_[key] = {*std::move(blob), clock_};
    }
    under_way_.clear();
    reading_.reset();
}

void Pager::note_outcome(const Result<Blob>& outcome) {
    if (!outcome && !is_failing_)
        report({SaveEvent::Kind::read_failed, {}, outcome.error().message});
    is_failing_ = !outcome;
}

}  // namespace karst::detail
