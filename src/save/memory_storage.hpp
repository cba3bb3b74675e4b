#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include <karst/storage.hpp>

namespace karst::detail {

class MemoryStorage final : public Storage {
public:
    Result<std::optional<Bytes>> get(std::string_view key) override;
    Result<> scan(std::string_view prefix, const Visitor& visit) override;
    Result<> commit(std::span<const Write> writes, std::span<const Lease> leases) override;
    Result<Lease> acquire(std::string_view name) override;
    Result<> release(const Lease& lease) override;

    /// About the memory that it takes.
    std::int64_t bytes() const { return bytes_; }

private:
    using Value = std::shared_ptr<const Bytes>;

    std::vector<std::pair<std::string, Value>> snapshot(std::string_view prefix);
    bool holds(const Lease& lease) const;

    std::mutex mutex_;
    std::map<std::string, Value, std::less<>> blobs_;
    std::atomic<std::int64_t> bytes_ = 0;
    std::map<std::string, std::uint64_t> tokens_;
    std::uint64_t last_token_ = 0;
};

}  // namespace karst::detail
