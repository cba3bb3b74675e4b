#include "persist/saver.hpp"

namespace karst::detail {
namespace {

constexpr std::size_t max_data_bytes = 256'000'000;
// Of a volume, in one save to a storage that is not durable. Each takes about half a millisecond.
constexpr std::size_t chunks_for_worker = 1024;
constexpr std::size_t chunks_for_update = 8;
/// Seconds after a failure, where the interval is longer or is never.
constexpr double longest_retry = 10;

}  // namespace

Saver::Saver(VolumeSet& volumes, const SaveOptions& options, bool is_durable)
    : ChangeListener(volumes),
      interval_((is_durable ? options : SaveOptions{SaveOptions::never}).interval),
      is_shared_(is_durable && !options.shard.empty()),
      is_durable_(is_durable),
      leases_(volumes.pager().storage()) {}

Saver::~Saver() {
    if (is_durable_ && has_changes()) static_cast<void>(save());
}

void Saver::admit(std::shared_ptr<VolumeState> volume, Head head,
                  const std::optional<Head>& stored) {
    Account account(volume, std::move(head), stored, is_durable_);
    if (const auto before = accounts_.extract(volume->def().name)) {
        account.succeed(before.mapped());
        volumes().remove(before.mapped().volume().id());
        is_wanted_ = true;
    }
    accounts_.emplace(volume->def().name, std::move(account));
    volumes().add(std::move(volume));
    start_timer();
}

void Saver::dismiss(VolumeId volume, SavedVolume::State state) {
    const auto found = accounts_.find(volumes()[volume].def().name);
    if (found != accounts_.end()) found->second.standing().state = state;
    is_wanted_ = is_wanted_ || found != accounts_.end();
    volumes().remove(volume);
}

Result<> Saver::see_off(const std::string& name) {
    if (!accounts_.contains(name)) return {};
    if (auto saved = save(); !saved) return saved;
    if (!accounts_.contains(name)) return {};
    return Error{ErrorCode::io, "the lease on " + in_quotes(name) + " cannot be released"};
}

Result<> Saver::set_data(std::string_view key, std::optional<Bytes> value) {
    if (auto checked = Checks().name("the key", key).result(); !checked) return checked;
    if (value && value->size() > max_data_bytes) {
        return Error{ErrorCode::too_large, "the value has " + std::to_string(value->size()) +
                                               " bytes; the limit is " +
                                               std::to_string(max_data_bytes)};
    }
    data_[std::string(key)] = value ? std::make_shared<const Bytes>(*std::move(value)) : nullptr;
    start_timer();
    return {};
}

Result<std::optional<Bytes>> Saver::data(std::string_view key) const {
    if (auto checked = Checks().name("the key", key).result(); !checked) return checked.error();
    const auto found = data_.find(key);
    if (found == data_.end()) return read_sealed(leases_.storage(), game_prefix + std::string(key));
    return found->second ? std::optional(*found->second) : std::nullopt;
}

void Saver::update(double seconds, bool is_pressed) {
    if (writing_ && writing_->is_done()) static_cast<void>(collect());
    if (timer_ && seconds > 0) timer_->seconds_left -= seconds;
    const bool is_due = timer_ && (timer_->seconds_left <= 0 || timer_->deadline.passed());
    if (writing_ || !(is_due || is_wanted_ || (is_pressed && !has_failed_))) return;
    JobSystem* jobs = volumes().pager().jobs();
    begin(jobs, is_durable_ ? SIZE_MAX : jobs != nullptr ? chunks_for_worker : chunks_for_update);
    if (writing_ && jobs == nullptr) static_cast<void>(collect());
}

SaveId Saver::save_soon() {
    const SaveId next{last_.value + 1};
    is_wanted_ = true;
    if (volumes().pager().jobs() != nullptr) update(0, false);
    return next;
}

Result<> Saver::save() {
    if (writing_) static_cast<void>(collect());
    Result<> outcome;
    // When a volume is lost, the others are saved without it.
    for (std::size_t before = SIZE_MAX; before > accounts_.size();) {
        before = accounts_.size();
        begin(nullptr, SIZE_MAX);
        outcome = writing_ ? collect() : Result<>{};
        if (outcome) break;
    }
    if (const std::optional<Error> loss = std::exchange(loss_, {})) return *loss;
    return outcome;
}

bool Saver::has_changes() const {
    return writing_ || !data_.empty() ||
           std::ranges::any_of(accounts_, [](const auto& it) { return it.second.has_changes(); });
}

void Saver::changed(const VolumeState& /*volume*/, const Record& /*record*/,
                    const VoxelEdit* /*edit*/) {
    start_timer();
}

void Saver::rebased(const VolumeState& volume, const VoxelBox& /*box*/) {
    if (!volume.first_tiles()) return;
    Standing& standing = accounts_.at(volume.def().name).standing();
    standing.tiles = volume.tiled()->tiles();
    standing.last_tile = volume.last_tile();
    start_timer();
}

void Saver::listed(const PlantId& id) {
    accounts_.at(volumes()[id.volume].def().name).note_plant(id);
    start_timer();
}

void Saver::posed(const VolumeState& volume) {
    const auto found = accounts_.find(volume.def().name);
    if (found == accounts_.end()) return;
    found->second.standing().pose =
        volume.motion() ? std::optional(volume.frame().transform()) : std::nullopt;
    start_timer();
}

void Saver::placed(const VolumeState& volume, VolumeEvent::Kind how) {
    // By the time that it is back, another world may have changed it.
    if (how == VolumeEvent::Kind::removed)
        volumes().pager().forget_under(volume.chunks().shelf().prefix());
    if (how != VolumeEvent::Kind::moved) return;
    accounts_.at(volume.def().name).standing().moved_to =
        Transform{volume.def().position, volume.def().rotation};
    start_timer();
}

void Saver::start_timer() {
    if (!timer_) timer_ = Timer{interval_};
}

// Where the storage is shared, a save of nothing finds out whether the leases still hold.
void Saver::begin(JobSystem* jobs, std::size_t most_chunks) {
    auto batch = std::make_shared<Batch>();
    for (auto& [name, account] : accounts_) {
        if (account.has_changes()) batch->volumes.push_back(account.snapshot(most_chunks));
    }
    batch->data.insert(data_.begin(), data_.end());
    const bool is_empty = batch->volumes.empty() && batch->data.empty();
    ++last_.value;
    if (std::exchange(is_wanted_, false) && is_empty && is_durable_)
        volumes().pager().report({.kind = SaveEvent::Kind::saved, .save = last_});
    timer_.reset();
    if (is_shared_) start_timer();
    if (is_empty && !is_shared_) return;
    batch->has_format = lacks_format_ && !is_empty;
    batch->follows_failure = has_failed_;
    batch->leases = leases_.all();
    batch_ = std::move(batch);
    writing_.emplace(jobs, [&storage = leases_.storage(), batch = batch_] {
        return write_batch(storage, *batch);
    });
}

Result<> Saver::collect() {
    const Receipt receipt = writing_->take();
    writing_.reset();
    settle(*std::exchange(batch_, nullptr), receipt);
    for (const std::string& name : receipt.lost) give_up(name);
    for (const std::string& name : receipt.released) {
        leases_.forget(name);
        accounts_.erase(name);
    }
    has_failed_ = !receipt.outcome && receipt.lost.empty();
    if (has_failed_) {
        volumes().pager().report(
            {SaveEvent::Kind::write_failed, {}, receipt.outcome.error().message, last_});
    }
    const bool any_leaving =
        std::ranges::any_of(accounts_, [](const auto& it) { return it.second.is_leaving(); });
    if (!receipt.lost.empty() || (any_leaving && !is_durable_)) {
        is_wanted_ = true;
    } else if (has_failed_ || any_leaving) {
        timer_ = Timer{std::min(interval_, longest_retry)};
    }
    return receipt.outcome;
}

void Saver::settle(const Batch& batch, const Receipt& receipt) {
    Pager& pager = volumes().pager();
    pager.forget(receipt.keys);
    for (std::size_t i = 0; i < batch.volumes.size(); ++i) {
        Account& account = accounts_.at(batch.volumes[i].name());
        if (receipt.outcome) account.saved(batch.volumes[i], receipt.notes[i]);
        if (!receipt.outcome) account.failed(batch.volumes[i]);
    }
    if (!receipt.outcome || (batch.volumes.empty() && batch.data.empty())) return;
    lacks_format_ = false;
    for (const auto& [key, value] : batch.data) {
        if (data_.at(key) == value) data_.erase(key);
    }
    for (const SaveEvent& event : receipt.damage) pager.report(event);
    if (is_durable_) pager.report({.kind = SaveEvent::Kind::saved, .save = last_});
}

void Saver::give_up(const std::string& name) {
    leases_.forget(name);
    const auto account = accounts_.extract(name);
    if (!account) return;
    std::string message = "another world has taken over volume " + in_quotes(name);
    // The data may rest on those edits, and the other world may have written it since.
    const bool has_data = !std::exchange(data_, {}).empty();
    if (has_data || account.mapped().has_edits()) {
        message += "; its edits and the game's data since the last save are dropped";
        loss_ = Error{ErrorCode::lease_lost, message};
    }
    if (!account.mapped().is_leaving()) volumes().remove(account.mapped().volume().id());
    volumes().pager().report({SaveEvent::Kind::held_elsewhere, name, std::move(message)});
}

}  // namespace karst::detail
