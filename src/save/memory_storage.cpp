#include "save/memory_storage.hpp"

#include "core/checks.hpp"

namespace karst {
namespace detail {
namespace {

std::int64_t memory_for(const std::string& key, const Bytes& value) {
    constexpr std::int64_t bookkeeping = 176;
    return bookkeeping + std::ssize(key) + std::ssize(value);
}

}  // namespace

Result<std::optional<Bytes>> MemoryStorage::get(std::string_view key) {
    const std::lock_guard lock(mutex_);
    const auto found = blobs_.find(key);
    return found == blobs_.end() ? std::nullopt : std::optional(*found->second);
}

Result<> MemoryStorage::scan(std::string_view prefix, const Visitor& visit) {
    for (const auto& [key, value] : snapshot(prefix)) {
        if (auto visited = visit(key, *value); !visited) return visited;
    }
    return {};
}

Result<> MemoryStorage::commit(std::span<const Write> writes, std::span<const Lease> leases) {
    const std::lock_guard lock(mutex_);
    for (const Lease& lease : leases) {
        if (holds(lease)) continue;
        return Error{ErrorCode::lease_lost, "the lease on " + in_quotes(lease.name) + " is lost"};
    }
    for (const auto& [key, value] : writes) {
        const auto blob = blobs_.try_emplace(key).first;
        if (blob->second) bytes_ -= memory_for(key, *blob->second);
        if (value) {
            blob->second = std::make_shared<const Bytes>(*value);
            bytes_ += memory_for(key, *value);
        } else {
            blobs_.erase(blob);
        }
    }
    return {};
}

Result<Storage::Lease> MemoryStorage::acquire(std::string_view name) {
    const std::lock_guard lock(mutex_);
    if (!tokens_.try_emplace(std::string(name), ++last_token_).second)
        return Error{ErrorCode::in_use, in_quotes(name) + " is in use by another world"};
    return Lease{std::string(name), last_token_};
}

Result<> MemoryStorage::release(const Lease& lease) {
    const std::lock_guard lock(mutex_);
    if (holds(lease)) tokens_.erase(lease.name);
    return {};
}

auto MemoryStorage::snapshot(std::string_view prefix)
    -> std::vector<std::pair<std::string, Value>> {
    const std::lock_guard lock(mutex_);
    const auto first = blobs_.lower_bound(prefix);
    auto end = first;
    while (end != blobs_.end() && end->first.starts_with(prefix)) ++end;
    return {first, end};
}

bool MemoryStorage::holds(const Lease& lease) const {
    const auto found = tokens_.find(lease.name);
    return found != tokens_.end() && found->second == lease.token;
}

}  // namespace detail

std::unique_ptr<Storage> make_memory_storage() { return std::make_unique<detail::MemoryStorage>(); }

}  // namespace karst
