#include "blob_reader.hpp"

#include <sstream>

#include "save_file.hpp"

namespace karst::sqlite {
namespace {

constexpr const char* one_row = "SELECT key, value FROM blobs WHERE key = ?";

/// Takes a visitor through the keys of a prefix, each once, over as many statements as it takes.
class Walk {
public:
    Walk(Database& database, std::string_view prefix, const Storage::Visitor& visit)
        : database_(database), prefix_(prefix), visit_(visit), next_(prefix) {}

    Result<> through_index() {
        return resume("SELECT key, value FROM blobs WHERE key >= ? ORDER BY key", taker());
    }

    /// Steps over damaged rows by the index alone, and over a damaged index by the rows alone.
    void around_damage() {
        const Result<> listed =
            resume("SELECT key FROM blobs WHERE key >= ? ORDER BY key", [&](const Row& row) {
                if (!row.text(0).starts_with(prefix_)) return false;
                static_cast<void>(database_.query(one_row, {row.bytes(0)}, taker()));
                return static_cast<bool>(visited_);
            });
        if (listed) return;
        static_cast<void>(resume(
            "SELECT key, value FROM blobs NOT INDEXED WHERE key >= ? ORDER BY key", taker()));
    }

    const Result<>& visited() const { return visited_; }

private:
    Result<> resume(const char* sql, const Database::RowVisitor& visit) {
        const std::string from = next_;
        return database_.query(sql, {bytes_of(from)}, visit);
    }

    Database::RowVisitor taker() {
        return [this](const Row& row) {
            const std::string_view key = row.text(0);
            if (!key.starts_with(prefix_)) return false;
            next_.assign(key).push_back('\0');
            visited_ = visit_(key, row.bytes(1));
            return static_cast<bool>(visited_);
        };
    }

    Database& database_;
    std::string_view prefix_;
    const Storage::Visitor& visit_;
    std::string next_;  ///< The least key that is still to come.
    Result<> visited_;
};

}  // namespace

BlobReader::~BlobReader() { spare_on_close(database_, name_.file); }

Result<std::optional<Bytes>> BlobReader::get(std::string_view key) {
    const std::lock_guard lock(mutex_);
    std::optional<Bytes> value;
    const Result<> read = database_.query(one_row, {bytes_of(key)}, [&](const Row& row) {
        const ByteView bytes = row.bytes(1);
        value.emplace(bytes.begin(), bytes.end());
        return false;
    });
    if (!read) return failure(read.error());
    return value;
}

Result<> BlobReader::scan(std::string_view prefix, const Storage::Visitor& visit) {
    const std::lock_guard lock(mutex_);
    Walk walk(database_, prefix, visit);
    const Result<> read = walk.through_index();
    if (read) return walk.visited();
    const Error error = failure(read.error());
    if (error.code == ErrorCode::corrupt_data) walk.around_damage();
    return walk.visited() ? error : walk.visited();
}

Result<std::vector<std::string>> BlobReader::check_pages() {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> faults;
    const Result<> read = database_.query("PRAGMA integrity_check", {}, [&](const Row& row) {
        std::istringstream lines{std::string(row.text(0))};
        for (std::string line; std::getline(lines, line);) {
            // A line of stars only names the database.
            if (line != "ok" && !line.starts_with("***")) faults.push_back("SQLite: " + line);
        }
        return true;
    });
    if (read) return faults;
    const Error error = failure(read.error());
    if (error.code != ErrorCode::corrupt_data) return error;
    faults.push_back(error.message);
    return faults;
}

Error BlobReader::failure(const Error& cause) {
    if (cause.code == ErrorCode::corrupt_data) met_damage_ = true;
    return name_.failed_to("read", cause);
}

}  // namespace karst::sqlite
