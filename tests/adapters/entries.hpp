#pragma once

#include <stdexcept>

#include <karst/storage.hpp>

namespace karst::test {

/// Keys and their values.
using Entries = std::vector<std::pair<std::string, std::string>>;

inline std::unique_ptr<Storage> opened(Result<std::unique_ptr<Storage>> storage) {
    if (!storage) throw std::runtime_error(storage.error().message);
    return *std::move(storage);
}

inline Storage::Lease leased(Storage& storage, std::string_view name) {
    const Result<Storage::Lease> lease = storage.acquire(name);
    if (!lease) throw std::runtime_error(lease.error().message);
    return *lease;
}

/// None for a success.
template <class T>
std::optional<ErrorCode> failure_of(const Result<T>& result) {
    return result ? std::nullopt : std::optional(result.error().code);
}

inline Bytes bytes_from(std::string_view text) {
    const ByteView bytes = std::as_bytes(std::span(text));
    return {bytes.begin(), bytes.end()};
}

inline std::vector<Storage::Write> writes_of(const Entries& entries) {
    std::vector<Storage::Write> writes;
    for (const auto& [key, text] : entries) writes.push_back({key, bytes_from(text)});
    return writes;
}

inline Result<> put(Storage& storage, const Entries& entries,
                    const std::vector<Storage::Lease>& leases = {}) {
    return storage.commit(writes_of(entries), leases);
}

inline Result<> put_if(Storage& storage, const std::vector<Storage::Condition>& conditions,
                       const Entries& entries, const std::vector<Storage::Lease>& leases = {}) {
    return storage.commit_if(conditions, writes_of(entries), leases);
}

inline Result<> collect(Storage& storage, std::string_view prefix, Entries& entries) {
    return storage.scan(prefix, [&](std::string_view key, ByteView value) {
        entries.emplace_back(
            key, std::string_view(reinterpret_cast<const char*>(value.data()), value.size()));
        return Result<>();
    });
}

inline Entries entries_of(Storage& storage, std::string_view prefix = "") {
    Entries entries;
    const Result<> scanned = collect(storage, prefix, entries);
    if (!scanned) throw std::runtime_error(scanned.error().message);
    return entries;
}

/// Enough to fill several pages, in the order of their keys.
inline Entries many_entries(int count = 50, char filling = 'x') {
    Entries entries;
    for (int i = 0; i < count; ++i) {
        entries.emplace_back("chunk/" + std::to_string(100'000 + i), std::string(700, filling));
    }
    return entries;
}

}  // namespace karst::test
