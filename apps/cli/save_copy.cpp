#include "cli/save_copy.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <karst/saves.hpp>

#include "cli/platform.hpp"
#include "disk/atomic_file.hpp"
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
    return std::ranges::any_of(
        save_suffixes, [&](const char* suffix) { return disk::is_taken(beside(file, suffix)); });
}

Error taken(const fs::path& file) {
    return {ErrorCode::not_allowed,
            printable_path(file) + " or its -wal or -shm file exists; name a new file"};
}

Error cannot_write(const fs::path& file, const Error& cause) {
    return {cause.code, fmt::format("cannot write {}: {}", printable_path(file), cause.message)};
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

/// `make_room` is called once the copy is whole, and before it gets its name.
Result<Losses> copy_to_file(const SavePlace& from, const fs::path& file, OnDamage on_damage,
                            const std::function<Result<>()>& make_room) {
    Result<Losses> losses;
    const auto copy = [&](const fs::path& draft) -> Result<> {
        losses = copy_between(from, SavePlace(draft), on_damage);
        if (!losses) return losses.error();
        if (disk::is_taken(beside(draft, "-wal")))
            return Error{ErrorCode::io, "the copy cannot be finished; the disk may be full"};
        return make_room();
    };
    const Result<> written = disk::write_atomically(file, disk::IfExists::refuse, copy);
    return written || !losses ? losses : cannot_write(file, written.error());
}

}  // namespace

Result<Losses> copy_to_new(const SavePlace& from, const SavePlace& to, OnDamage on_damage) {
    if (to.is_database()) return copy_between(from, to, on_damage);
    if (is_taken(to.file())) return taken(to.file());
    return copy_to_file(from, to.file(), on_damage, [] { return Result<>(); });
}

Result<fs::path> replace_damaged(const SavePlace& backup, const fs::path& file) {
    // Through a link, it is the file at the far end that is meant.
    std::error_code failure;
    const fs::path damaged = fs::is_symlink(file, failure) ? fs::canonical(file, failure) : file;
    if (failure) return cannot_write(file, {ErrorCode::io, failure.message()});
    fs::path kept = beside(damaged, ".damaged");
    for (int number = 2; is_taken(kept); ++number) {
        kept = beside(damaged, fmt::format(".damaged{}", number));
    }
    const auto move_away = [&] {
        Result<> moved;
        for (const char* suffix : save_suffixes) {
            if (moved && disk::is_taken(beside(damaged, suffix)))
                moved = disk::move_to_new(beside(damaged, suffix), beside(kept, suffix));
        }
        return moved;
    };
    const Result<Losses> copied = copy_to_file(backup, damaged, OnDamage::fail, move_away);
    if (!copied) return copied.error();
    return kept;
}

}  // namespace karst::cli
