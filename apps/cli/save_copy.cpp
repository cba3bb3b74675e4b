#include "cli/save_copy.hpp"

#include <algorithm>
#include <random>

#include <fmt/format.h>

#include <karst/saves.hpp>

#include "cli/platform.hpp"
#include "disk/sync.hpp"
#include "scene/user_text.hpp"

namespace karst::cli {
namespace {

namespace fs = std::filesystem;
using game::SavePlace;
using Losses = std::vector<std::string>;

/// A save is its file and SQLite's log, which holds the latest commits after a crash.
constexpr std::array<const char*, 3> save_suffixes = {"", "-wal", "-shm"};

fs::path beside(fs::path file, const std::string& suffix) { return file += suffix; }

bool is_taken(const fs::path& file) {
    return std::ranges::any_of(save_suffixes, [&](const char* suffix) {
        std::error_code ignored;
        return exists(fs::symlink_status(beside(file, suffix), ignored));
    });
}

Error taken(const fs::path& file) {
    return {ErrorCode::not_allowed,
            printable_path(file) + " or its -wal or -shm file exists; name a new file"};
}

Error cannot_move(const fs::path& to, const std::error_code& failure) {
    return {ErrorCode::io,
            fmt::format("cannot write {}: {}", printable_path(to), failure.message())};
}

/// A snapshot that stops on a signal, and passes over damage.
class Source final : public Storage {
public:
    explicit Source(std::unique_ptr<Storage> snapshot) : snapshot_(std::move(snapshot)) {}

    Result<std::optional<Bytes>> get(std::string_view key) override {
        Result<std::optional<Bytes>> value = snapshot_->get(key);
        if (value || !skips(value.error())) return value;
        // A scan finds its way round more damage.
        std::optional<Bytes> found;
        const Result<> scanned = scan(key, [&](std::string_view each, ByteView bytes) {
            if (each == key) found.emplace(bytes.begin(), bytes.end());
            return Result<>();
        });
        if (!scanned) return scanned.error();
        return found;
    }

    Result<> scan(std::string_view prefix, const Visitor& visit) override {
        Result<> visited;
        const Result<> read = snapshot_->scan(prefix, [&](std::string_view key, ByteView value) {
            return visited = stop_requested() ? Error{ErrorCode::io, "the copy was interrupted"}
                                              : visit(key, value);
        });
        return visited && !read && !skips(read.error()) ? read : visited;
    }

    Result<> commit(std::span<const Write> writes, std::span<const Lease> leases) override {
        return snapshot_->commit(writes, leases);
    }

    const std::optional<Error>& damage() const { return damage_; }

private:
    bool skips(const Error& error) {
        if (error.code == ErrorCode::corrupt_data) damage_ = error;
        return error.code == ErrorCode::corrupt_data;
    }

    std::unique_ptr<Storage> snapshot_;
    std::optional<Error> damage_;
};

/// A name beside `file` for a save in the making. What still has that name at the end is removed.
class Draft {
public:
    explicit Draft(const fs::path& file)
        : file_(beside(file, fmt::format(".{}.partial", std::random_device()()))) {}
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() {
        std::error_code ignored;
        for (const char* suffix : save_suffixes) fs::remove(beside(file_, suffix), ignored);
    }

    SavePlace place() const { return SavePlace(file_); }

    Result<> publish_as(const fs::path& file) const {
        std::error_code failure;
        if (fs::exists(beside(file_, "-wal"), failure)) {
            return Error{ErrorCode::io, "cannot finish the copy; the disk may be full"};
        }
        // Unlike renaming, linking never replaces a file. Not every file system has links.
        fs::create_hard_link(file_, file, failure);
        if (failure && is_taken(file)) return taken(file);
        if (failure) fs::rename(file_, file, failure);
        if (!failure) failure = disk::sync(file.parent_path());
        if (failure) return cannot_move(file, failure);
        return {};
    }

private:
    fs::path file_;
};

Result<Losses> copy_between(const SavePlace& from, const SavePlace& to, OnDamage on_damage) {
    Result<std::unique_ptr<Storage>> snapshot = from.open_snapshot();
    if (!snapshot) return snapshot.error();
    Source source(*std::move(snapshot));
    const Result<std::unique_ptr<Storage>> target = to.open();
    if (!target) return target.error();
    if (const Result<> copied = copy_save(source, **target); !copied) return copied.error();
    if (!source.damage()) return Losses{};
    if (on_damage == OnDamage::fail) return *source.damage();
    return Losses{"the source has damaged pages; the copy has all that could be read"};
}

}  // namespace

Result<Losses> copy_to_new(const SavePlace& from, const SavePlace& to, OnDamage on_damage) {
    if (to.is_database()) return copy_between(from, to, on_damage);
    if (is_taken(to.file())) return taken(to.file());
    const Draft draft(to.file());
    Result<Losses> losses = copy_between(from, draft.place(), on_damage);
    if (!losses) return losses;
    if (const Result<> published = draft.publish_as(to.file()); !published)
        return published.error();
    return losses;
}

Result<fs::path> replace_damaged(const SavePlace& backup, const fs::path& file) {
    // Through a link, it is the file at the far end that is meant.
    std::error_code failure;
    const fs::path damaged = fs::is_symlink(file, failure) ? fs::canonical(file, failure) : file;
    if (failure) return cannot_move(file, failure);
    const Draft draft(damaged);
    if (const auto copied = copy_between(backup, draft.place(), OnDamage::fail); !copied) {
        return copied.error();
    }
    fs::path kept = beside(damaged, ".damaged");
    for (int number = 2; is_taken(kept); ++number) {
        kept = beside(damaged, fmt::format(".damaged{}", number));
    }
    for (const char* suffix : save_suffixes) {
        fs::rename(beside(damaged, suffix), beside(kept, suffix), failure);
        if (failure && failure != std::errc::no_such_file_or_directory) {
            return cannot_move(kept, failure);
        }
    }
    if (const Result<> published = draft.publish_as(damaged); !published) return published.error();
    return kept;
}

}  // namespace karst::cli
