#pragma once

#include <gmock/gmock.h>

#include <stdexcept>

#include <karst/sqlite.hpp>

#include "adapters/whole_file.hpp"
#include "support/scratch_folder.hpp"

namespace karst::test {

using Entries = std::vector<std::pair<std::string, std::string>>;

inline std::unique_ptr<Storage> must_open(const std::filesystem::path& file) {
    auto storage = open_sqlite(file);
    if (!storage) throw std::runtime_error(storage.error().message);
    return *std::move(storage);
}

inline Result<> put(Storage& storage, const Entries& entries) {
    std::vector<Storage::Write> writes;
    for (const auto& [key, text] : entries) {
        const ByteView value = std::as_bytes(std::span(text));
        writes.push_back({key, Bytes(value.begin(), value.end())});
    }
    return storage.commit(writes);
}

inline Entries entries_of(Storage& storage, std::string_view prefix = "") {
    Entries entries;
    const auto scanned = storage.scan(prefix, [&](std::string_view key, ByteView value) {
        entries.emplace_back(
            key, std::string_view(reinterpret_cast<const char*>(value.data()), value.size()));
        return Result<>();
    });
    if (!scanned) throw std::runtime_error(scanned.error().message);
    return entries;
}

/// Enough to fill several pages, in the order of their keys.
inline Entries many_entries() {
    Entries entries;
    for (int i = 100; i < 150; ++i) {
        entries.emplace_back("chunk/" + std::to_string(i), std::string(700, 'x'));
    }
    return entries;
}

struct SaveFixture : testing::Test {
    ScratchFolder folder;
    std::filesystem::path file = folder.path() / "world.save";
};

}  // namespace karst::test
