#pragma once

#include <map>

#include <karst/storage.hpp>

namespace karst::test {

/// A storage whose blobs a test can look at and damage.
class MemoryStorage final : public Storage {
public:
    Result<std::optional<Bytes>> get(std::string_view key) override {
        const auto found = blobs.find(std::string(key));
        return found == blobs.end() ? std::nullopt : std::optional(found->second);
    }

    Result<> scan(std::string_view prefix, const Visitor& visit) override {
        for (const auto& [key, value] : blobs) {
            if (!key.starts_with(prefix)) continue;
            if (auto visited = visit(key, value); !visited) return visited;
        }
        return {};
    }

    Result<> commit(std::span<const Write> writes, std::span<const Lease> /*leases*/) override {
        if (is_full) return Error{ErrorCode::io, "the disk is full"};
        for (const Write& write : writes) {
            blobs.erase(write.key);
            if (write.value) blobs[write.key] = *write.value;
        }
        last_writes = writes.size();
        return {};
    }

    std::map<std::string, Bytes> blobs;
    bool is_full = false;
    std::size_t last_writes = 0;
};

}  // namespace karst::test
