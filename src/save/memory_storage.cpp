#include <map>
#include <mutex>

#include <karst/storage.hpp>

#include "core/checks.hpp"

namespace karst {
namespace {

class MemoryStorage final : public Storage {
public:
    Result<std::optional<Bytes>> get(std::string_view key) override {
        const std::lock_guard lock(mutex_);
        const auto found = blobs_.find(key);
        return found == blobs_.end() ? std::nullopt : std::optional(*found->second);
    }

    Result<> scan(std::string_view prefix, const Visitor& visit) override {
        for (const auto& [key, value] : snapshot(prefix)) {
            if (auto visited = visit(key, *value); !visited) return visited;
        }
        return {};
    }

    Result<> commit(std::span<const Write> writes, std::span<const Lease> leases) override {
        const std::lock_guard lock(mutex_);
        for (const Lease& lease : leases) {
            if (holds(lease)) continue;
            return Error{ErrorCode::lease_lost,
                         "the lease on " + detail::in_quotes(lease.name) + " is lost"};
        }
        for (const Write& write : writes) {
            if (write.value) {
                blobs_[write.key] = std::make_shared<const Bytes>(*write.value);
            } else {
                blobs_.erase(write.key);
            }
        }
        return {};
    }

    Result<Lease> acquire(std::string_view name) override {
        const std::lock_guard lock(mutex_);
        if (!tokens_.try_emplace(std::string(name), ++last_token_).second) {
            return Error{ErrorCode::in_use,
                         detail::in_quotes(name) + " is in use by another world"};
        }
        return Lease{std::string(name), last_token_};
    }

    Result<> release(const Lease& lease) override {
        const std::lock_guard lock(mutex_);
        if (holds(lease)) tokens_.erase(lease.name);
        return {};
    }

private:
    using Blob = std::shared_ptr<const Bytes>;

    std::vector<std::pair<std::string, Blob>> snapshot(std::string_view prefix) {
        const std::lock_guard lock(mutex_);
        const auto first = blobs_.lower_bound(prefix);
        auto end = first;
        while (end != blobs_.end() && end->first.starts_with(prefix)) ++end;
        return {first, end};
    }

    bool holds(const Lease& lease) const {
        const auto found = tokens_.find(lease.name);
        return found != tokens_.end() && found->second == lease.token;
    }

    std::mutex mutex_;
    std::map<std::string, Blob, std::less<>> blobs_;
    std::map<std::string, std::uint64_t> tokens_;
    std::uint64_t last_token_ = 0;
};

}  // namespace

std::unique_ptr<Storage> make_memory_storage() { return std::make_unique<MemoryStorage>(); }

}  // namespace karst
