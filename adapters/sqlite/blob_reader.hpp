#pragma once

#include <atomic>
#include <mutex>

#include "database.hpp"

namespace karst::sqlite {

struct SaveName {
    std::string given;           ///< As the user wrote it.
    std::filesystem::path file;  ///< Absolute.

    Error failed_to(std::string_view verb, const Error& cause) const {
        return {cause.code,
                "cannot " + std::string(verb) + " the save \"" + given + "\": " + cause.message};
    }
};

/// The reading half of a storage, for any thread. It never changes the file, not even by closing.
class BlobReader {
public:
    BlobReader(SaveName name, Database database)
        : name_(std::move(name)), database_(std::move(database)) {}
    ~BlobReader();

    Result<std::optional<Bytes>> get(std::string_view key);
    /// In a damaged file it visits all that it can still reach, and then fails.
    Result<> scan(std::string_view prefix, const Storage::Visitor& visit);
    Result<std::vector<std::string>> check_pages();

    bool met_damage() const { return met_damage_; }

private:
    Error failure(const Error& cause);

    SaveName name_;
    std::mutex mutex_;
    Database database_;
    std::atomic<bool> met_damage_ = false;
};

}  // namespace karst::sqlite
