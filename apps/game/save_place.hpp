#pragma once

#include <filesystem>
#include <string>

#include <karst/postgres.hpp>
#include <karst/sqlite.hpp>

namespace karst::game {

/// Whether the text has a scheme or libpq's KEYWORD=VALUE pairs, and so may hold a password.
bool is_url(std::string_view text);

/// Where a save is: in a file, or in the database of a PostgreSQL connection string.
class SavePlace {
public:
    static Result<SavePlace> parse(std::string_view text);
    explicit SavePlace(std::filesystem::path file) : file_(std::move(file)) {}

    bool is_database() const { return !url_.empty(); }
    /// Empty for a database.
    const std::filesystem::path& file() const { return file_; }

    /// Starts a save if there is none.
    Result<std::unique_ptr<Storage>> open(double lease_time = PostgresDef{}.lease_time,
                                          const SaveFileLog& log = {}) const;
    Result<std::unique_ptr<Storage>> open_snapshot() const;

    /// The same for every way to name this save. It holds no password.
    Result<std::string> identity() const;
    /// For a command that is shown to the user: the file in a shell's quotes, or the word URL.
    std::string argument() const;

    /// Puts the file's name before a message of the library, which does not know it.
    Error about(Error error) const;

private:
    SavePlace() = default;

    std::filesystem::path file_;
    std::string url_;
};

}  // namespace karst::game
