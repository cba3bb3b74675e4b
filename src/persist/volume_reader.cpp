#include "persist/volume_reader.hpp"

namespace karst::detail {
namespace {

constexpr int updates_until_forgotten = 120;

}  // namespace

const VolumeReader::Reading* VolumeReader::ask(const std::string& name) {
    Request& request = requests_.try_emplace(name, leases_, name, ++last_serial_).first->second;
    request.idle_updates = 0;
    if (!request.reading) exchange();
    return request.reading ? &*request.reading : nullptr;
}

VolumeReader::Reading VolumeReader::take(const std::string& name) {
    const auto found = requests_.find(name);
    if (found != requests_.end() && !found->second.reading && reading_) collect();
    auto request = requests_.extract(name);
    const bool is_read = request && request.mapped().reading && *request.mapped().reading;
    return is_read ? *std::move(request.mapped().reading) : read(name);
}

void VolumeReader::update() {
    for (auto it = requests_.begin(); it != requests_.end();)
        it = ++it->second.idle_updates > updates_until_forgotten ? requests_.erase(it) : ++it;
    exchange();
}

VolumeReader::Reading VolumeReader::read(const std::string& name) const {
    const Result<std::string> lease = read_lease_name(leases_.storage(), name);
    if (!lease) return lease.error();
    if (auto held = leases_.acquire(*lease); !held) return held.error();
    Result<Candidate> volume = matcher_.read(name);
    if (!volume) return volume.error();
    const bool is_there = volume->stored && !volume->stored->head.standing.is_removed();
    std::vector<Candidate> family = {*std::move(volume)};
    if (!is_there) return family;
    const auto fragments = read_fragment_names(leases_.storage(), name);
    if (!fragments) return fragments.error();
    for (const std::string& fragment : *fragments) {
        Result<Candidate> candidate = matcher_.read(fragment);
        if (!candidate) return candidate.error();
        family.push_back(*std::move(candidate));
    }
    return family;
}

void VolumeReader::exchange() {
    if (reading_ && reading_->is_done()) collect();
    if (reading_) return;
    std::vector<Answer> wanted;
    for (const auto& [name, request] : requests_) {
        if (!request.reading) wanted.push_back({name, request.serial});
    }
    if (wanted.empty()) return;
    reading_.emplace(jobs_, [this, answers = std::move(wanted)]() mutable {
        for (Answer& answer : answers) answer.reading = read(answer.name);
        return std::move(answers);
    });
    if (jobs_ == nullptr) collect();
}

void VolumeReader::collect() {
    for (Answer& answer : reading_->take()) {
        // One that was forgotten meanwhile may have changed since it was read.
        const auto found = requests_.find(answer.name);
        if (found != requests_.end() && found->second.serial == answer.serial)
            found->second.reading = std::move(answer.reading);
    }
    reading_.reset();
}

}  // namespace karst::detail
