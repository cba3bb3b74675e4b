#include "save/leases.hpp"

namespace karst::detail {

Leases::Want::Want(Leases& leases, std::string name) : leases_(leases), name_(std::move(name)) {
    const std::lock_guard lock(leases_.mutex_);
    ++leases_.wants_[name_];
}

Leases::Want::~Want() {
    const std::lock_guard lock(leases_.mutex_);
    if (--leases_.wants_[name_] > 0) return;
    leases_.wants_.erase(name_);
    leases_.has_unwanted_ = leases_.has_unwanted_ || leases_.held_.contains(name_);
}

Leases::~Leases() {
    leaving_.merge(held_);
    // One that cannot be released runs out by itself.
    for (const auto& [name, token] : leaving_) static_cast<void>(storage_.release({name, token}));
}

std::vector<Storage::Lease> Leases::all() const {
    const std::lock_guard lock(mutex_);
    std::vector<Storage::Lease> leases;
    leases.reserve(held_.size());
    for (const auto& [name, token] : held_) leases.push_back({name, token});
    return leases;
}

std::optional<Storage::Lease> Leases::find(const std::string& name) const {
    const std::lock_guard lock(mutex_);
    const auto found = held_.find(name);
    if (found == held_.end()) return std::nullopt;
    return Storage::Lease{name, found->second};
}

bool Leases::has_unwanted() const {
    const std::lock_guard lock(mutex_);
    return has_unwanted_;
}

Result<Storage::Lease> Leases::acquire(const std::string& name) {
    // A save with the leases that it has must not wait behind another that is being taken.
    if (auto lease = find(name)) return *std::move(lease);
    const std::lock_guard calling(calling_);
    if (auto lease = find(name)) return *std::move(lease);
    if (auto given = give_back(name); !given) return given.error();
    Result<Storage::Lease> lease = storage_.acquire(name);
    if (!lease) return lease;
    const std::lock_guard lock(mutex_);
    held_[name] = lease->token;
    has_unwanted_ = has_unwanted_ || !wants_.contains(name);
    return lease;
}

void Leases::release(const std::string& name) {
    const std::lock_guard calling(calling_);
    {
        const std::lock_guard lock(mutex_);
        leaving_.insert(held_.extract(name));
    }
    static_cast<void>(give_back(name));
}

Result<> Leases::release_unwanted() {
    const std::lock_guard calling(calling_);
    {
        const std::lock_guard lock(mutex_);
        has_unwanted_ = false;
        for (auto it = held_.begin(); it != held_.end();) {
            const auto lease = it++;
            if (!wants_.contains(lease->first)) leaving_.insert(held_.extract(lease));
        }
    }
    while (!leaving_.empty()) {
        Result<> given = give_back(std::string(leaving_.begin()->first));
        if (given) continue;
        const std::lock_guard lock(mutex_);
        has_unwanted_ = true;
        return given;
    }
    return {};
}

void Leases::forget(const std::string& name) {
    const std::lock_guard lock(mutex_);
    held_.erase(name);
}

Result<> Leases::give_back(const std::string& name) {
    const auto found = leaving_.find(name);
    if (found == leaving_.end()) return {};
    Result<> given = storage_.release({name, found->second});
    if (given) leaving_.erase(found);
    return given;
}

}  // namespace karst::detail
