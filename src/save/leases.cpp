#include "save/leases.hpp"

namespace karst::detail {

Leases::~Leases() {
    // One that cannot be released runs out by itself.
    for (const Storage::Lease& lease : all()) static_cast<void>(storage_.release(lease));
}

std::vector<Storage::Lease> Leases::all() const {
    std::vector<Storage::Lease> leases;
    leases.reserve(tokens_.size());
    for (const auto& [name, token] : tokens_) leases.push_back({name, token});
    return leases;
}

Result<> Leases::acquire(const std::string& name) {
    if (has(name)) return {};
    const Result<Storage::Lease> lease = storage_.acquire(name);
    if (!lease) return lease.error();
    tokens_[name] = lease->token;
    return {};
}

void Leases::release(const std::string& name) {
    if (const auto held = tokens_.extract(name)) {
        static_cast<void>(storage_.release({name, held.mapped()}));
    }
}

}  // namespace karst::detail
