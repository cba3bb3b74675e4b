#pragma once

#include <filesystem>
#include <string>

#include <karst/postgres.hpp>

namespace karst::game {

/// Whether the text has a scheme, and so may hold a password.
bool is_url(std::string_view text);

/// Where a save is: in a file, or in the database of a PostgreSQL URL.
class SavePlace {
public:
    static Result<SavePlace> parse(std::string_view text);
    explicit SavePlace(std::filesystem::path file) : file_(std::move(file)) {}

    bool is_database() const { return !url_.empty(); }
    /// Empty for a database.
    const std::filesystem::path& file() const { return file_; }

    /// Starts a save if there is none.
    Result<std::unique_ptr<Storage>> open(double lease_time = PostgresDef{}.lease_time) const;
    Result<std::unique_ptr<Storage>> open_snapshot() const;

    /// Puts the file's name before a message of the library, which does not know it.
    Error about(Error error) const;

private:
    SavePlace() = default;

    std::filesystem::path file_;
    std::string url_;
};

}  // namespace karst::game
